#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @sums(%x: tensor<2x3xi32>, %by: i32) -> tensor<2xi32> {
  %zeros = arith.constant dense<0> : tensor<2xi32>
  %sums = linalg.generic {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"]} ins(%x : tensor<2x3xi32>) outs(%zeros : tensor<2xi32>) {
  ^bb0(%term: i32, %total: i32):
    %one = arith.constant 1 : i32
    %part = arith.divsi %by, %term : i32
    %next = arith.addi %total, %part : i32
    linalg.yield %next : i32
  } -> tensor<2xi32>
  return %sums : tensor<2xi32>
}
func.func @buffers(%m: memref<3xf32>) -> f32 {
  %c2 = arith.constant 2 : index
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<3xf32>) {
  ^bb0(%old: f32):
    vector.print %old : f32
    %new = func.call @root(%old) : (f32) -> f32
    linalg.yield %new : f32
  }
  %last = memref.load %m[%c2] : memref<3xf32>
  return %last : f32
}
func.func private @root(%x: f32) -> f32 {
  %root = math.sqrt %x : f32
  return %root : f32
}
func.func @reducer(%x: tensor<1x20x2xf32>) -> tensor<1x2xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %norms = stablehlo.reduce(%x init: %zero) across dimensions = [1] : (tensor<1x20x2xf32>, tensor<f32>) -> tensor<1x2xf32>
   reducer(%a: tensor<f32>, %b: tensor<f32>) {
    %size = stablehlo.abs %b : tensor<f32>
    %sum = stablehlo.add %a, %size : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }
  %sorted = "stablehlo.sort"(%norms) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %is_less = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %is_less : tensor<i1>
  }) {dimension = 1 : i64} : (tensor<1x2xf32>) -> tensor<1x2xf32>
  return %sorted : tensor<1x2xf32>
}
func.func @rounds(%x: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %last = scf.for %round = %c0 to %c3 step %c1 iter_args(%t = %x) -> tensor<4xi32> {
    %doubled = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%t : tensor<4xi32>) {
    ^bb0(%e: i32):
      %i = linalg.index 0 : index
      %is_first = arith.cmpi eq, %i, %c0 : index
      %new = scf.if %is_first -> i32 {
        scf.yield %e : i32
      } else {
        %before = arith.subi %i, %c1 : index
        %left = tensor.extract %t[%before] : tensor<4xi32>
        %sum = arith.addi %e, %left : i32
        scf.yield %sum : i32
      }
      linalg.yield %new : i32
    } -> tensor<4xi32>
    scf.yield %doubled : tensor<4xi32>
  }
  return %last : tensor<4xi32>
}
