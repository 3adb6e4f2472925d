// RUN: pleat analyze %s | grep -v '^ *//' | FileCheck %s

// CHECK-LABEL: @tiles
func.func @tiles(%m: memref<?xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c16 {
    %size = affine.min affine_map<(i)[n] -> (n - i, 16)>(%i)[%n]
    // CHECK: memref.subview{{.*}}// in bounds
    %tile = memref.subview %m[%i] [%size] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    scf.for %j = %c0 to %size step %c1 {
      %at = arith.addi %i, %j : index
      // CHECK: %m[%at]{{.*}}// in bounds
      memref.store %v, %m[%at] : memref<?xf32>
      // CHECK: %tile[%j]{{.*}}// in bounds
      memref.store %v, %tile[%j] : memref<?xf32, strided<[1], offset: ?>>
      // CHECK: %tile[%size]{{.*}}// out of bounds
      memref.store %v, %tile[%size] : memref<?xf32, strided<[1], offset: ?>>
    }
  }
  return
}

// An open condition covers every iteration, where some condition could.
// CHECK-LABEL: @conditions
func.func @conditions(%a: memref<?xi32>, %b: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = memref.dim %a, %c0 : memref<?xi32>
  scf.for %i = %c0 to %end step %c1 {
    // CHECK: %b[%i]{{.*}}// may be out of bounds unless b_0 >= a_0{{$}}
    %x = memref.load %b[%i] : memref<?xi32>
    %next = arith.addi %i, %c1 : index
    // CHECK: %a[%next]{{.*}}// may be out of bounds unless a_0 >= %i + 2{{$}}
    memref.store %x, %a[%next] : memref<?xi32>
    %k = arith.index_cast %x : i32 to index
    // CHECK: %a[%k]{{.*}}// may be out of bounds unless %x >= 0 and a_0 >= %x + 1{{$}}
    memref.store %x, %a[%k] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    // CHECK: %a[%i * 2 + 1]{{.*}}// may be out of bounds unless a_0 >= 2*n{{$}}
    %x = affine.load %a[%i * 2 + 1] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: @guards
func.func @guards(%m: memref<?xi8>, %i: index, %j: index, %hash: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xi8>
  %inside = arith.cmpi ult, %i, %n : index
  scf.if %inside {
    // CHECK: %m[%i]{{.*}}// in bounds
    %x = memref.load %m[%i] : memref<?xi8>
  } else {
    // CHECK: %m[%i]{{.*}}// may be out of bounds
    %x = memref.load %m[%i] : memref<?xi8>
  }
  %bucket = arith.remui %hash, %n : index
  // CHECK: %m[%bucket]{{.*}}// in bounds
  %y = memref.load %m[%bucket] : memref<?xi8>
  // The greatest index passes both of these tests.
  %next = arith.addi %j, %c1 : index
  %low = arith.cmpi sge, %j, %c0 : index
  %high = arith.cmpi sle, %next, %n : index
  cf.assert %low, "low"
  cf.assert %high, "high"
  // CHECK: %m[%j]{{.*}}// may be out of bounds
  %z = memref.load %m[%j] : memref<?xi8>
  return
}

// CHECK-LABEL: @search
func.func @search(%m: memref<?xi32>, %key: i32) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = memref.dim %m, %c0 : memref<?xi32>
  cf.br ^head(%c0, %n : index, index)
^head(%lo: index, %hi: index):
  %more = arith.cmpi slt, %lo, %hi : index
  cf.cond_br %more, ^probe, ^done
^probe:
  %span = arith.subi %hi, %lo : index
  %half = arith.divsi %span, %c2 : index
  %mid = arith.addi %lo, %half : index
  // CHECK: %m[%mid]{{.*}}// in bounds
  %x = memref.load %m[%mid] : memref<?xi32>
  %less = arith.cmpi slt, %x, %key : i32
  %past = arith.addi %mid, %c1 : index
  cf.cond_br %less, ^head(%past, %hi : index, index), ^head(%lo, %mid : index, index)
^done:
  return %lo : index
}

// CHECK-LABEL: @compact
func.func @compact(%m: memref<?xi1>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xi1>
  %out = memref.alloc(%n) : memref<?xindex>
  %count = scf.for %i = %c0 to %n step %c1 iter_args(%k = %c0) -> index {
    %keep = memref.load %m[%i] : memref<?xi1>
    %next = scf.if %keep -> index {
      // CHECK: %out[%k]{{.*}}// in bounds
      memref.store %i, %out[%k] : memref<?xindex>
      %more = arith.addi %k, %c1 : index
      scf.yield %more : index
    } else {
      scf.yield %k : index
    }
    scf.yield %next : index
  }
  // CHECK: memref.subview{{.*}}// in bounds
  %kept = memref.subview %out[0] [%count] [1] : memref<?xindex> to memref<?xindex, strided<[1]>>
  return %count : index
}

// The test is at the bottom, and is for equality, as an optimiser leaves it.
// CHECK-LABEL: @rotated
func.func @rotated(%m: memref<?xi8>, %v: i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xi8>
  %empty = arith.cmpi eq, %n, %c0 : index
  cf.cond_br %empty, ^done, ^up(%c0 : index)
^up(%i: index):
  // CHECK: %m[%i]{{.*}}// in bounds
  memref.store %v, %m[%i] : memref<?xi8>
  %next = arith.addi %i, %c1 : index
  %last = arith.cmpi eq, %next, %n : index
  cf.cond_br %last, ^down(%n : index), ^up(%next : index)
^down(%j: index):
  %before = arith.subi %j, %c1 : index
  // CHECK: %m[%before]{{.*}}// in bounds
  memref.store %v, %m[%before] : memref<?xi8>
  %more = arith.cmpi sgt, %before, %c0 : index
  cf.cond_br %more, ^down(%before : index), ^done
^done:
  return
}

// CHECK-LABEL: @flat
func.func @flat(%t: tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %t, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %t, %c1 : tensor<?x?xf32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      %at = affine.apply affine_map<(i, j)[n] -> (i * n + j)>(%i, %j)[%columns]
      // CHECK: %flat[%at]{{.*}}// in bounds
      %x = tensor.extract %flat[%at] : tensor<?xf32>
    }
  }
  %count = tensor.dim %flat, %c0 : tensor<?xf32>
  affine.for %k = 0 to %count {
    %at:2 = affine.delinearize_index %k into (%rows, %columns) : index, index
    // CHECK: %t[%at#0, %at#1]{{.*}}// in bounds
    %x = tensor.extract %t[%at#0, %at#1] : tensor<?x?xf32>
  }
  return
}

// CHECK-LABEL: @vectors
func.func @vectors(%t: tensor<?xf32>, %pad: f32, %lanes: vector<4xi8>, %on: vector<4xi1>, %v: vector<4xf32>, %table: memref<256xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%u = %t) -> tensor<?xf32> {
    // CHECK: %padded = {{.*}}// in bounds
    %padded = vector.transfer_read %u[%i], %pad : tensor<?xf32>, vector<4xf32>
    %back = arith.subi %i, %c4 : index
    // CHECK: %early = {{.*}}// may be out of bounds
    %early = vector.transfer_read %u[%back], %pad : tensor<?xf32>, vector<4xf32>
    // CHECK: %promised = {{.*}}// may be out of bounds unless
    %promised = vector.transfer_read %u[%i], %pad {in_bounds = [true]} : tensor<?xf32>, vector<4xf32>
    %left = arith.subi %n, %i : index
    %mask = vector.create_mask %left : vector<4xi1>
    // CHECK: vector.mask{{.*}}// in bounds
    %w = vector.mask %mask { vector.transfer_write %padded, %u[%i] {in_bounds = [true]} : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
    scf.yield %w : tensor<?xf32>
  }
  %wide = arith.extui %lanes : vector<4xi8> to vector<4xi32>
  // CHECK: [%wide]{{.*}}// in bounds
  %a = vector.gather %table[%c0] [%wide], %on, %v : memref<256xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  // CHECK: [%lanes]{{.*}}// may be out of bounds
  %b = vector.gather %table[%c0] [%lanes], %on, %v : memref<256xf32>, vector<4xi8>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  // CHECK: %a[%n]{{.*}}// may be out of bounds unless t_0 <= 3
  %c = vector.extract %a[%n] : f32 from vector<4xf32>
  // CHECK: %a[3] : f32 from vector<4xf32>{{$}}
  %d = vector.extract %a[3] : f32 from vector<4xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @bodies
func.func @bodies(%t: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %reversed = tensor.generate %n {
  ^bb0(%i: index):
    %j = affine.apply affine_map<(i)[n] -> (n - 1 - i)>(%i)[%n]
    // CHECK: %t[%j]{{.*}}// in bounds
    %x = tensor.extract %t[%j] : tensor<?xf32>
    tensor.yield %x : f32
  } : tensor<?xf32>
  %copy = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%reversed : tensor<?xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    // CHECK: %t[%i]{{.*}}// in bounds
    %x = tensor.extract %t[%i] : tensor<?xf32>
    linalg.yield %x : f32
  } -> tensor<?xf32>
  %joined = scf.forall (%i) = (0) to (%n) step (8) shared_outs(%out = %copy) -> tensor<?xf32> {
    %size = affine.min affine_map<(i)[n] -> (n - i, 8)>(%i)[%n]
    // CHECK: tensor.extract_slice{{.*}}// in bounds
    %part = tensor.extract_slice %t[%i] [%size] [1] : tensor<?xf32> to tensor<?xf32>
    scf.forall.in_parallel {
      // CHECK: tensor.parallel_insert_slice{{.*}}// in bounds
      tensor.parallel_insert_slice %part into %out[%i] [%size] [1] : tensor<?xf32> into tensor<?xf32>
    }
  }
  return %reversed, %joined : tensor<?xf32>, tensor<?xf32>
}

// Nothing is known of what a pointer points to.
// CHECK-LABEL: @pointer
llvm.func @pointer(%p: !llvm.ptr) -> i32 {
  // CHECK: llvm.load{{.*}}// may be out of bounds{{$}}
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.return %x : i32
}
