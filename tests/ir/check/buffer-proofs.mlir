// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: exits 3 pleat check before.mlir after.mlir --inputs 20 | FileCheck %s
// RUN: pleat check before.mlir after.mlir --inputs 20 --entry swap --no-overlap | grep "proved by"
// RUN: pleat check before.mlir after.mlir --inputs 20 --entry sum --arg 'shape(3)' | grep "proved by"

// CHECK:      @matvec: proved by the solver
// CHECK-NEXT: @padded: proved by the solver
// CHECK-NEXT: @bits: proved by the solver
// CHECK-NEXT: @table: proved by the solver
// CHECK-NEXT: @guarded: proved by the solver
// CHECK-NEXT: @sum: no difference on 20 inputs, 20 defined{{$}}
// CHECK-NEXT: @swap: no difference {{.*}} only for buffers that do not overlap
// CHECK-NEXT: @strided: no difference {{.*}} only sampled, as it depends on strides that vary
// Sampling finds none of these.
// CHECK-NEXT: @needle: differs in result 0 at [1]
// CHECK:      @stray: differs in buffer %m at [3]
// CHECK:      @dangling: differs in how it ends

//--- before.mlir
memref.global "private" constant @squares : memref<4xi32> = dense<[0, 1, 4, 9]>
func.func @matvec(%a: tensor<2x3xf32>, %x: tensor<3xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %r = linalg.matvec ins(%a, %x : tensor<2x3xf32>, tensor<3xf32>) outs(%y : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
func.func @padded(%t: tensor<3xi32>, %fill: i32) -> tensor<4xi32> {
  %r = tensor.pad %t low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %fill : i32
  } : tensor<3xi32> to tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @bits(%t: tensor<5x4xi1>, %n: index) -> tensor<4x5xi1> {
  %room = tensor.empty() : tensor<4x5xi1>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%t : tensor<5x4xi1>) outs(%room : tensor<4x5xi1>) {
  ^bb0(%x: i1, %old: i1):
    %j = linalg.index 1 : index
    %is_near = arith.cmpi ult, %j, %n : index
    %y = arith.andi %x, %is_near : i1
    linalg.yield %y : i1
  } -> tensor<4x5xi1>
  return %r : tensor<4x5xi1>
}
func.func @table(%i: index) -> i32 {
  %squares = memref.get_global @squares : memref<4xi32>
  %r = memref.load %squares[%i] : memref<4xi32>
  return %r : i32
}
func.func @guarded(%m: memref<2xi32>, %x: i32, %c: i1) {
  scf.if %c {
    affine.store %x, %m[1] : memref<2xi32>
  }
  return
}
func.func @sum(%t: tensor<?xi32>) -> tensor<?xi32> {
  %r = arith.addi %t, %t : tensor<?xi32>
  return %r : tensor<?xi32>
}
func.func @swap(%a: memref<i32>, %b: memref<i32>) {
  %x = memref.load %a[] : memref<i32>
  memref.copy %b, %a : memref<i32> to memref<i32>
  memref.store %x, %b[] : memref<i32>
  return
}
func.func @strided(%m: memref<2xi32, strided<[?]>>) -> index {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<2xi32, strided<[?]>> -> memref<i32>, index, index, index
  return %stride : index
}
func.func @needle(%t: tensor<2xi32>) -> tensor<2xi32> {
  return %t : tensor<2xi32>
}
func.func @stray(%m: memref<4xi32>, %x: index) {
  return
}
func.func @dangling(%x: index) {
  return
}

//--- after.mlir
func.func @matvec(%a: memref<2x3xf32, strided<[?, ?], offset: ?>>, %x: memref<3xf32>, %y: memref<2xf32>) {
  affine.for %k = 0 to 3 {
    affine.for %i = 0 to 2 {
      %p = affine.load %a[%i, %k] : memref<2x3xf32, strided<[?, ?], offset: ?>>
      %q = affine.load %x[%k] : memref<3xf32>
      %old = affine.load %y[%i] : memref<2xf32>
      %product = arith.mulf %q, %p : f32
      %new = arith.addf %old, %product : f32
      affine.store %new, %y[%i] : memref<2xf32>
    }
  }
  return
}
func.func @padded(%t: memref<3xi32>, %fill: i32, %r: memref<4xi32>) {
  %zero = arith.constant 0 : index
  %v = vector.transfer_read %t[%zero], %fill : memref<3xi32>, vector<4xi32>
  %room = memref.alloc() : memref<6xi32>
  %part = memref.subview %room[2][4][1] : memref<6xi32> to memref<4xi32, strided<[1], offset: 2>>
  vector.store %v, %part[%zero] : memref<4xi32, strided<[1], offset: 2>>, vector<4xi32>
  memref.copy %part, %r : memref<4xi32, strided<[1], offset: 2>> to memref<4xi32>
  memref.dealloc %room : memref<6xi32>
  return
}
func.func @bits(%t: tensor<5x4xi1>, %n: index) -> tensor<4x5xi1> {
  %r = tensor.generate {
  ^bb0(%i: index, %j: index):
    %is_far = arith.cmpi uge, %j, %n : index
    %y = scf.if %is_far -> i1 {
      %no = arith.constant false
      scf.yield %no : i1
    } else {
      %x = tensor.extract %t[%j, %i] : tensor<5x4xi1>
      scf.yield %x : i1
    }
    tensor.yield %y : i1
  } : tensor<4x5xi1>
  return %r : tensor<4x5xi1>
}
func.func @table(%i: index) -> i32 {
  %x = arith.index_cast %i : index to i32
  %r = arith.muli %x, %x : i32
  return %r : i32
}
func.func @guarded(%m: memref<2xi32>, %x: i32, %c: i1) {
  %old = affine.load %m[1] : memref<2xi32>
  %new = arith.select %c, %x, %old : i32
  affine.store %new, %m[1] : memref<2xi32>
  return
}
func.func @sum(%t: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.add ins(%t, %t : tensor<?xi32>, tensor<?xi32>) outs(%t : tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
func.func @swap(%a: memref<i32>, %b: memref<i32>) {
  %x = memref.load %a[] : memref<i32>
  %y = memref.load %b[] : memref<i32>
  memref.store %y, %a[] : memref<i32>
  memref.store %x, %b[] : memref<i32>
  return
}
func.func @strided(%m: memref<2xi32, strided<[?]>>) -> index {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<2xi32, strided<[?]>> -> memref<i32>, index, index, index
  return %stride : index
}
func.func @needle(%t: tensor<2xi32>) -> tensor<2xi32> {
  %r = linalg.map ins(%t : tensor<2xi32>) outs(%t : tensor<2xi32>) (%x: i32, %old: i32) {
    %factor = arith.constant 1000003 : i32
    %wanted = arith.constant 77777 : i32
    %hash = arith.muli %x, %factor : i32
    %is_needle = arith.cmpi eq, %hash, %wanted : i32
    %i = linalg.index 0 : index
    %is_second = arith.index_cast %i : index to i1
    %is_wrong = arith.andi %is_needle, %is_second : i1
    %y = arith.select %is_wrong, %hash, %x : i32
    linalg.yield %y : i32
  }
  return %r : tensor<2xi32>
}
func.func @stray(%m: memref<4xi32>, %x: index) {
  %factor = arith.constant 1000003 : index
  %three = arith.constant 3 : index
  %i = arith.muli %x, %factor : index
  %is_last = arith.cmpi eq, %i, %three : index
  scf.if %is_last {
    %one = arith.constant 1 : i32
    memref.store %one, %m[%i] : memref<4xi32>
  }
  return
}
func.func @dangling(%x: index) {
  %factor = arith.constant 1000003 : index
  %five = arith.constant 5 : index
  %i = arith.muli %x, %factor : index
  %is_past = arith.cmpi eq, %i, %five : index
  %m = memref.alloca() : memref<4xindex>
  scf.if %is_past {
    memref.store %i, %m[%i] : memref<4xindex>
  }
  return
}
