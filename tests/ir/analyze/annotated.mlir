// RUN: grep -v '^ *//' %s > %t.mlir
// RUN: pleat analyze %t.mlir | FileCheck %s
// RUN: pleat analyze %t.mlir --entry facts --arg %%n=3 | FileCheck %s --check-prefix=GIVEN

// The output is the same module, on the same lines, however the file was saved.
// RUN: pleat fmt --locations < %t.mlir > %t.expected
// RUN: pleat analyze %t.mlir | pleat fmt --locations | diff - %t.expected
// RUN: pleat analyze %t.mlir > %t.clean
// RUN: (printf '\357\273\277'; sed 's/$/\r/' %t.mlir) | head -c -2 | pleat analyze | diff - %t.clean

// RUN: printf '// \033[2J\n' | pleat analyze | FileCheck %s --check-prefix=CONTROL
// CONTROL: // ?[2J
// RUN: exits 2 pleat analyze %s --json --html

func.func @facts(%n: index, %x: i32, %t: tensor<3x5xf32>, %v: vector<4xi8>) {
  // CHECK: %c0 = arith.constant 0 : index{{$}}
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  // CHECK: // %same = %n{{$}}
  %same = arith.addi %n, %c0 : index
  // CHECK: // %again = %n{{$}}
  %again = arith.ori %same, %c0 : index
  // CHECK: // %even multiple of 2{{$}}
  // GIVEN: // %even = 6{{$}}
  %even = arith.muli %n, %c2 : index
  // CHECK: // %masked in [0, 8] multiple of 8{{$}}
  %masked = arith.andi %n, %c8 : index
  // CHECK: // %odd in [2, 10] multiple of 2 bits ...010{{$}}
  %odd = arith.ori %masked, %c2 : index
  // CHECK: // %extent in [3, 5]
  %extent = tensor.dim %t, %n : tensor<3x5xf32>
  // CHECK: // %empty shape (8, [0, 8] multiple of 8, ?)
  %empty = tensor.empty(%c8, %masked, %n) : tensor<?x?x?xf32>
  %capped = arith.minsi %n, %c8 : index
  %sized = tensor.empty(%capped) : tensor<?xf32>
  // CHECK: // %size = %capped, in [0, 8]{{$}}
  %size = tensor.dim %sized, %c0 : tensor<?xf32>
  // CHECK: // %pair elements (2, ?)
  %pair = tensor.from_elements %c2, %n : tensor<2xindex>
  // CHECK: // %lanes each in [0, 255]
  %lanes = arith.extui %v : vector<4xi8> to vector<4xi32>
  // CHECK: // %width in [32, 64] multiple of 32
  %width = index.sizeof
  %high = index.constant 0x100000001
  // CHECK: // %least in [1, 2]
  %least = index.mins %high, %c2
  %steps = vector.step : vector<300xindex>
  %any = "my.op"() : () -> vector<300xindex>
  // CHECK: // %capped_lanes each in [0, 299]{{$}}
  %capped_lanes = arith.minui %steps, %any : vector<300xindex>
  // CHECK: // arith.divui can fail
  %bad = arith.divui %c2, %c0 : index
  return
}

func.func @dead(%x: i32) {
  %false = arith.constant false
  // CHECK: scf.if %false { "my.op"() : () -> () } // my.op unreachable{{$}}
  scf.if %false { "my.op"() : () -> () }
  cf.cond_br %false, ^never(%x : i32), ^done
// CHECK: ^never(%y: i32): // unreachable{{$}}
// CHECK-NEXT: cf.br ^done // unreachable{{$}}
// CHECK-NEXT: ^done:{{$}}
^never(%y: i32):
  cf.br ^done
^done:
  return
}

// Its type does not say what the elements are, so they are not described.
func.func @value_shape(%x: f32) -> !shape.value_shape {
  %one = arith.constant 1.0 : f32
  %pair = tensor.from_elements %one, %x : tensor<2xf32>
  %shape = shape.const_shape [2] : tensor<1xindex>
  // CHECK: shape.with_shape %pair, %shape : tensor<2xf32>, tensor<1xindex>{{$}}
  %both = shape.with_shape %pair, %shape : tensor<2xf32>, tensor<1xindex>
  return %both : !shape.value_shape
}
