// Each function leaves compiled code in another way. The arguments keep the compiler from knowing.

func.func @past_the_end(%n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %buffer = memref.alloc() : memref<4x100xf32>
  affine.for %row = 0 to 4 {
    scf.for %i = %c0 to %n step %c1 {
      %column = arith.addi %i, %row : index
      memref.store %one, %buffer[%row, %column] : memref<4x100xf32>
    }
    vector.print %row : index
  }
  %last = memref.load %buffer[%c1, %c1] : memref<4x100xf32>
  return %last : f32
}

// The test of the last trip fails, but that trip does not touch the buffer.
func.func @guarded(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %zero = arith.constant 0 : i32
  %table = arith.constant dense<3> : tensor<10xi32>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %zero) -> i32 {
    %is_inside = arith.cmpi ult, %i, %c10 : index
    %term = scf.if %is_inside -> i32 {
      %element = tensor.extract %table[%i] : tensor<10xi32>
      scf.yield %element : i32
    } else {
      scf.yield %zero : i32
    }
    %next = arith.addi %so_far, %term : i32
    scf.yield %next : i32
  }
  return %sum : i32
}

// The counter wraps past its bound, and so indexes below the buffer.
func.func @wrapping(%bound: i8) {
  %first = arith.constant 1 : i8
  %step = arith.constant 100 : i8
  %buffer = memref.alloc() : memref<128xi8>
  cf.br ^head(%first : i8)
^head(%i: i8):
  %goes_on = arith.cmpi slt, %i, %bound : i8
  cf.cond_br %goes_on, ^body, ^done
^body:
  %index = arith.index_cast %i : i8 to index
  memref.store %i, %buffer[%index] : memref<128xi8>
  %next = arith.addi %i, %step : i8
  cf.br ^head(%next : i8)
^done:
  return
}

func.func @overflow(%n: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %large = arith.constant 100000000 : i32
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%unused = %c0) -> i32 : i32 {
    %product = arith.muli %i, %large overflow<nsw> : i32
    scf.yield %product : i32
  }
  return %last : i32
}

func.func @unwritten(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %buffer = memref.alloc() : memref<50xi32>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %one, %buffer[%i] : memref<50xi32>
  }
  %sum = affine.for %i = 0 to 50 iter_args(%so_far = %one) -> i32 {
    %term = affine.load %buffer[%i] : memref<50xi32>
    %next = arith.addi %so_far, %term : i32
    affine.yield %next : i32
  }
  return %sum : i32
}

func.func @freed(%when: index) {
  %one = arith.constant 1 : i32
  %buffer = memref.alloc() : memref<50xi32>
  affine.for %i = 0 to 50 {
    affine.store %one, %buffer[%i] : memref<50xi32>
    %is_time = arith.cmpi eq, %i, %when : index
    scf.if %is_time {
      memref.dealloc %buffer : memref<50xi32>
    }
  }
  return
}

func.func @descend(%n: i64, %floor: i64) -> i64 {
  %c1 = arith.constant 1 : i64
  %c100 = arith.constant 100 : i64
  %has_arrived = arith.cmpi eq, %n, %floor : i64
  cf.cond_br %has_arrived, ^bottom, ^deeper
^bottom:
  %quotient = arith.divsi %c100, %n : i64
  return %quotient : i64
^deeper:
  %less = arith.subi %n, %c1 : i64
  %rest = call @descend(%less, %floor) : (i64, i64) -> i64
  %sum = arith.addi %rest, %n : i64
  return %sum : i64
}

// An update in place must not be seen through the tensor as it was, nor through a slice of it.
func.func @updates(%n: index) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %start = tensor.splat %one[%n] : tensor<?xi32>
  %new, %old, %seen = scf.for %i = %c1 to %n step %c1
      iter_args(%now = %start, %before = %start, %sum = %zero) -> (tensor<?xi32>, tensor<?xi32>, i32) {
    %slice = tensor.extract_slice %now[%i] [%c1] [1] : tensor<?xi32> to tensor<?xi32>
    %number = arith.index_cast %i : index to i32
    %next = tensor.insert %number into %now[%i] : tensor<?xi32>
    %again = tensor.insert %number into %next[%c0] : tensor<?xi32>
    %kept = tensor.extract %slice[%c0] : tensor<?xi32>
    %total = arith.addi %sum, %kept : i32
    scf.yield %again, %next, %total : tensor<?xi32>, tensor<?xi32>, i32
  }
  %a = tensor.extract %new[%c0] : tensor<?xi32>
  %b = tensor.extract %old[%c0] : tensor<?xi32>
  return %a, %b, %seen : i32, i32, i32
}

// The vectors change places, and one is passed to itself transposed.
func.func @swaps(%n: index) -> (vector<2x2xi32>, vector<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %second = arith.constant dense<[[5, 6], [7, 8]]> : vector<2x2xi32>
  %x, %y = scf.for %i = %c0 to %n step %c1 iter_args(%a = %first, %b = %second)
      -> (vector<2x2xi32>, vector<2x2xi32>) {
    %turned = vector.transpose %a, [1, 0] : vector<2x2xi32> to vector<2x2xi32>
    scf.yield %b, %turned : vector<2x2xi32>, vector<2x2xi32>
  }
  return %x, %y : vector<2x2xi32>, vector<2x2xi32>
}

func.func @tails(%n: index) -> (vector<4xi32>, vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %pad = arith.constant -1 : i32
  %poison = ub.poison : i32
  %sevens = arith.constant dense<7> : vector<4xi32>
  %buffer = memref.alloc(%n) : memref<?xi32>
  %x, %y = scf.for %i = %c0 to %n step %c4 iter_args(%a = %sevens, %b = %sevens)
      -> (vector<4xi32>, vector<4xi32>) {
    %left = arith.subi %n, %i : index
    %mask = vector.create_mask %left : vector<4xi1>
    vector.transfer_write %sevens, %buffer[%i], %mask {in_bounds = [true]} : vector<4xi32>, memref<?xi32>
    %padded = vector.transfer_read %buffer[%i], %pad : memref<?xi32>, vector<4xi32>
    %open = vector.transfer_read %buffer[%i], %poison : memref<?xi32>, vector<4xi32>
    scf.yield %padded, %open : vector<4xi32>, vector<4xi32>
  }
  return %x, %y : vector<4xi32>, vector<4xi32>
}

// A body that reads another tensor, and fails part of the way through.
func.func @gather(%shift: index) -> tensor<4xi32> {
  %table = arith.constant dense<[10, 20, 30, 40, 50]> : tensor<5xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %picked = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%empty : tensor<4xi32>) {
  ^bb0(%out: i32):
    %i = linalg.index 0 : index
    %place = arith.addi %i, %shift : index
    %element = tensor.extract %table[%place] : tensor<5xi32>
    linalg.yield %element : i32
  } -> tensor<4xi32>
  return %picked : tensor<4xi32>
}

// The input is the output, shifted, so each iteration reads what the last one wrote.
func.func @overlapping(%value: i32) -> i32 {
  %c5 = arith.constant 5 : index
  %buffer = memref.alloc() : memref<6xi32>
  linalg.fill ins(%value : i32) outs(%buffer : memref<6xi32>)
  %early = memref.subview %buffer[0] [5] [1] : memref<6xi32> to memref<5xi32, strided<[1]>>
  %late = memref.subview %buffer[1] [5] [1] : memref<6xi32> to memref<5xi32, strided<[1], offset: 1>>
  linalg.add ins(%early, %early : memref<5xi32, strided<[1]>>, memref<5xi32, strided<[1]>>)
      outs(%late : memref<5xi32, strided<[1], offset: 1>>)
  %last = memref.load %buffer[%c5] : memref<6xi32>
  return %last : i32
}

llvm.func @malloc(i64) -> !llvm.ptr

// Only the middle of the allocation is written.
llvm.func @margins(%first: i64, %end: i64) -> i32 {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %c2 = llvm.mlir.constant(2 : i64) : i64
  %c8 = llvm.mlir.constant(8 : i64) : i64
  %size = llvm.mlir.constant(40 : i64) : i64
  %one = llvm.mlir.constant(1 : i32) : i32
  %memory = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.br ^write(%c2 : i64)
^write(%i: i64):
  %to = llvm.getelementptr inbounds %memory[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  llvm.store %one, %to : i32, !llvm.ptr
  %after_i = llvm.add %i, %c1 : i64
  %is_written = llvm.icmp "eq" %after_i, %c8 : i64
  llvm.cond_br %is_written, ^read(%first, %one : i64, i32), ^write(%after_i : i64)
^read(%j: i64, %sum: i32):
  %from = llvm.getelementptr inbounds %memory[%j] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %term = llvm.load %from : !llvm.ptr -> i32
  %total = llvm.add %sum, %term : i32
  %after_j = llvm.add %j, %c1 : i64
  %is_read = llvm.icmp "eq" %after_j, %end : i64
  llvm.cond_br %is_read, ^done, ^read(%after_j, %total : i64, i32)
^done:
  llvm.return %total : i32
}

func.func @long(%n: i64) -> i64 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %c0) -> i64 : i64 {
    %next = arith.addi %so_far, %i : i64
    scf.yield %next : i64
  }
  return %sum : i64
}

// A loop that cannot leave marks its stores before it starts, and must mark no others.
func.func @marks(%first: index, %end: index, %probe: index) -> i32 {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %buffer = memref.alloc() : memref<64xi32>
  scf.for %i = %first to %end step %c1 {
    memref.store %seven, %buffer[%i] : memref<64xi32>
  }
  %read = memref.load %buffer[%probe] : memref<64xi32>
  return %read : i32
}

// Each trip reads the element that the next one writes.
func.func @marks_in_turn(%end: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %buffer = memref.alloc() : memref<64xi32>
  scf.for %i = %c0 to %end step %c1 {
    %next = arith.addi %i, %c1 : index
    %read = memref.load %buffer[%next] : memref<64xi32>
    memref.store %read, %buffer[%i] : memref<64xi32>
  }
  %first = memref.load %buffer[%c0] : memref<64xi32>
  return %first : i32
}

// The counter's range holds in the body, but not after the loop.
func.func @after_the_loop() -> i1 {
  %c0 = arith.constant 0 : i8
  %c3 = arith.constant 3 : i8
  %c100 = arith.constant 100 : i8
  cf.br ^head(%c0 : i8)
^head(%i: i8):
  %goes_on = arith.cmpi slt, %i, %c100 : i8
  cf.cond_br %goes_on, ^body, ^done
^body:
  %next = arith.addi %i, %c3 overflow<nsw> : i8
  cf.br ^head(%next : i8)
^done:
  %is_past = arith.cmpi sgt, %i, %c100 : i8
  return %is_past : i1
}

// Only the last trip of the nest is out of bounds, and the index falls with the inner counter.
func.func @falling(%shift: index) {
  %one = arith.constant 1 : i32
  %buffer = memref.alloc() : memref<20xi32>
  affine.for %i = 0 to 10 {
    affine.for %j = 0 to 10 {
      affine.store %one, %buffer[symbol(%shift) - %i - %j] : memref<20xi32>
    }
  }
  return
}

func.func @scratch(%size: index, %probe: index) -> i32 {
  %zero = arith.constant 0 : i32
  %c0 = arith.constant 0 : index
  %sum = affine.for %i = 0 to 5 iter_args(%so_far = %zero) -> i32 {
    %buffer = memref.alloc(%size) : memref<?xi32>
    %term = arith.index_cast %i : index to i32
    memref.store %term, %buffer[%c0] : memref<?xi32>
    %read = memref.load %buffer[%probe] : memref<?xi32>
    memref.dealloc %buffer : memref<?xi32>
    %next = arith.addi %so_far, %read : i32
    affine.yield %next : i32
  }
  return %sum : i32
}

llvm.func @records(%count: i64) -> i64 {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %c4 = llvm.mlir.constant(4 : i64) : i64
  %tag = llvm.mlir.constant(9 : i8) : i8
  %blank = llvm.mlir.poison : !llvm.struct<(i8, i64)>
  %tagged = llvm.insertvalue %tag, %blank[0] : !llvm.struct<(i8, i64)>
  %records = llvm.alloca %c4 x !llvm.struct<(i8, i64)> : (i64) -> !llvm.ptr
  llvm.br ^head(%c0, %c0 : i64, i64)
^head(%i: i64, %sum: i64):
  %goes_on = llvm.icmp "slt" %i, %count : i64
  llvm.cond_br %goes_on, ^body, ^done
^body:
  %place = llvm.getelementptr %records[%i] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i8, i64)>
  %record = llvm.insertvalue %i, %tagged[1] : !llvm.struct<(i8, i64)>
  llvm.store %record, %place : !llvm.struct<(i8, i64)>, !llvm.ptr
  %read = llvm.load %place : !llvm.ptr -> !llvm.struct<(i8, i64)>
  %term = llvm.extractvalue %read[1] : !llvm.struct<(i8, i64)>
  %more = llvm.add %sum, %term : i64
  %next = llvm.add %i, %c1 : i64
  llvm.br ^head(%next, %more : i64, i64)
^done:
  llvm.return %sum : i64
}

// The second loop is long enough to be written before the run has made its buffer.
func.func @ahead(%written: index) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %buffer = memref.alloc() : memref<1000xi32>
  affine.for %i = 0 to %written {
    affine.store %one, %buffer[%i] : memref<1000xi32>
  }
  %sum = affine.for %round = 0 to 20000 iter_args(%outer = %zero) -> i32 {
    %row = affine.for %i = 0 to 999 iter_args(%inner = %outer) -> i32 {
      %term = affine.load %buffer[%i] : memref<1000xi32>
      %next = arith.addi %inner, %term : i32
      affine.yield %next : i32
    }
    affine.yield %row : i32
  }
  return %sum : i32
}

// Clang sums two lanes like this.
llvm.func @spare_lane(%pair: vector<2xf64>) -> vector<2xf64> {
  %high = llvm.shufflevector %pair, %pair [1, -1] : vector<2xf64>
  %sum = llvm.fadd %pair, %high : vector<2xf64>
  llvm.return %sum : vector<2xf64>
}

// A small complex number is a word, though it has no width.
func.func @powers(%z: complex<f32>, %keeps: i1) -> complex<f32> {
  %buffer = memref.alloca() : memref<complex<f32>>
  %cube = affine.for %i = 0 to 2 iter_args(%power = %z) -> complex<f32> {
    %next = complex.mul %power, %z : complex<f32>
    memref.store %next, %buffer[] : memref<complex<f32>>
    %read = memref.load %buffer[] : memref<complex<f32>>
    %chosen = arith.select %keeps, %read, %z : complex<f32>
    affine.yield %chosen : complex<f32>
  }
  return %cube : complex<f32>
}

func.func @padded(%size: index, %high: index) -> tensor<4xi32> {
  %numbers = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %padding = arith.index_cast %high : index to i32
  %part = tensor.extract_slice %numbers[0] [%size] [1] : tensor<4xi32> to tensor<?xi32>
  %whole = tensor.pad %part low[1] high[%high] {
  ^element(%i: index):
    tensor.yield %padding : i32
  } : tensor<?xi32> to tensor<4xi32>
  return %whole : tensor<4xi32>
}

func.func @gathered(%row: index, %indices: vector<3xi8>, %mask: vector<3xi1>) -> vector<3xi32> {
  %c1 = arith.constant 1 : index
  %table = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %others = arith.constant dense<-1> : vector<3xi32>
  %lanes = vector.gather %table[%row, %c1] [%indices], %mask, %others
    : tensor<2x3xi32>, vector<3xi8>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  return %lanes : vector<3xi32>
}

// The slot of %first holds the counter by the time that the loop fails.
func.func @stale(%first: i8) -> i8 {
  %c100 = arith.constant 100 : i8
  %last = scf.while (%i = %first) : (i8) -> i8 {
    %goes_on = arith.cmpi ne, %i, %c100 : i8
    scf.condition(%goes_on) %i : i8
  } do {
  ^body(%i: i8):
    %next = arith.addi %i, %c100 overflow<nsw> : i8
    scf.yield %next : i8
  }
  return %last : i8
}

// Both outputs need the same test of their extent.
func.func @two_outputs(%terms: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
  %sum, %product = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
    outs(%terms, %terms : tensor<?xi32>, tensor<?xi32>) {
  ^element(%a: i32, %b: i32):
    %s = arith.addi %a, %b : i32
    %p = arith.muli %a, %b : i32
    linalg.yield %s, %p : i32, i32
  } -> (tensor<?xi32>, tensor<?xi32>)
  return %sum, %product : tensor<?xi32>, tensor<?xi32>
}

// The op is several steps, and the one that fails reads only the last index.
func.func @disjoint(%row: index, %column: index, %width: index) -> index {
  %c1 = arith.constant 1 : index
  %next = arith.addi %row, %c1 : index
  %place = affine.linearize_index disjoint [%next, %column] by (%width) : index
  return %place : index
}

// The condition is poison whatever the index is, and only its first step reads that.
func.func @hopeless(%index: index) {
  affine.if affine_set<(i) : (i + i + 4611686018427387904 * 1073741824 + 1 >= 0)>(%index) {
    vector.print %index : index
  }
  return
}

func.func @calls_hopeless(%index: index) {
  func.call @hopeless(%index) : (index) -> ()
  return
}

// One buffer is only carried along. Two others change places, and a number changes on one path.
func.func @carried(%rounds: index, %length: index) -> (i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1 : i32
  %first = memref.alloc() : memref<4xi32>
  %second = memref.alloc() : memref<4xi32>
  %third = memref.alloc() : memref<4xi32>
  linalg.fill ins(%one : i32) outs(%first : memref<4xi32>)
  linalg.fill ins(%one : i32) outs(%second : memref<4xi32>)
  linalg.fill ins(%one : i32) outs(%third : memref<4xi32>)
  %ends:4 = scf.for %round = %c0 to %rounds step %c1
      iter_args(%same = %first, %front = %second, %back = %third, %term = %one)
      -> (memref<4xi32>, memref<4xi32>, memref<4xi32>, i32) {
    %inner:2 = scf.for %i = %c0 to %length step %c1 iter_args(%buffer = %same, %step = %term)
        -> (memref<4xi32>, i32) {
      %old = memref.load %buffer[%i] : memref<4xi32>
      %new = arith.addi %old, %step : i32
      memref.store %new, %buffer[%i] : memref<4xi32>
      memref.store %new, %front[%i] : memref<4xi32>
      scf.yield %buffer, %step : memref<4xi32>, i32
    }
    %is_third = arith.cmpi eq, %round, %c2 : index
    %next = scf.if %is_third -> i32 {
      %doubled = arith.addi %inner#1, %inner#1 : i32
      scf.yield %doubled : i32
    } else {
      scf.yield %inner#1 : i32
    }
    scf.yield %inner#0, %back, %front, %next : memref<4xi32>, memref<4xi32>, memref<4xi32>, i32
  }
  %a = memref.load %ends#0[%c0] : memref<4xi32>
  %b = memref.load %second[%c0] : memref<4xi32>
  %c = memref.load %third[%c0] : memref<4xi32>
  return %a, %b, %c, %ends#3 : i32, i32, i32, i32
}

// Many short calls make the outer loop hot. The last call is long, and the loop never goes round
// again.
func.func @long_at_last(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %calls = arith.constant 2000 : i64
  %last = arith.constant 1999 : i64
  %short = arith.constant 1000 : i64
  %result = scf.for %call = %zero to %calls step %one iter_args(%unused = %zero) -> i64 : i64 {
    %is_last = arith.cmpi eq, %call, %last : i64
    %trips = arith.select %is_last, %n, %short : i64
    %sum = func.call @long(%trips) : (i64) -> i64
    scf.yield %sum : i64
  }
  return %result : i64
}
