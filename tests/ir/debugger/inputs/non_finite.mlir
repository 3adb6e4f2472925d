func.func @scalars(%x: f64, %n: index) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%y = %x) -> f64 {
    %square = arith.mulf %y, %y : f64
    scf.yield %square : f64
  }
  %nothing = arith.subf %r, %r : f64
  return %nothing : f64
}
func.func @body(%x: tensor<2x40xf32>, %by: tensor<40x2xf32>) -> tensor<2x40xf32> {
  %hidden = arith.constant 0xFF800000 : f32
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>], iterator_types = ["parallel", "parallel"]} ins(%by : tensor<40x2xf32>) outs(%x : tensor<2x40xf32>) {
  ^bb0(%divisor: f32, %old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %is_seen = arith.cmpi ugt, %i, %j : index
    %quotient = arith.divf %old, %divisor : f32
    %masked = arith.select %is_seen, %quotient, %hidden : f32
    linalg.yield %masked : f32
  } -> tensor<2x40xf32>
  return %r : tensor<2x40xf32>
}
func.func @called(%x: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%x : tensor<3xf32>) {
  ^bb0(%old: f32):
    %root = func.call @root(%old) : (f32) -> f32
    linalg.yield %root : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
func.func private @root(%x: f32) -> f32 {
  %root = math.sqrt %x : f32
  return %root : f32
}
func.func @buffers(%a: memref<2x2xf32>, %b: memref<2x2xf32>, %c: memref<2x2xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  linalg.matmul ins(%a, %b : memref<2x2xf32>, memref<2x2xf32>) outs(%c : memref<2x2xf32>)
  %last = memref.load %c[%c1, %c1] : memref<2x2xf32>
  return %last : f32
}
func.func @narrow(%x: tensor<3xf32>) -> (tensor<3xbf16>, tensor<3xf16>, tensor<3xf8E4M3FN>, tensor<3xf8E5M2FNUZ>) {
  %brain = arith.truncf %x : tensor<3xf32> to tensor<3xbf16>
  %half = arith.truncf %x : tensor<3xf32> to tensor<3xf16>
  %fn = arith.truncf %x : tensor<3xf32> to tensor<3xf8E4M3FN>
  %fnuz = arith.truncf %x : tensor<3xf32> to tensor<3xf8E5M2FNUZ>
  return %brain, %half, %fn, %fnuz : tensor<3xbf16>, tensor<3xf16>, tensor<3xf8E4M3FN>, tensor<3xf8E5M2FNUZ>
}
func.func @wide(%x: tensor<2xf128>, %z: tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>> {
  %one = arith.divf %x, %x : tensor<2xf128>
  %square = stablehlo.multiply %z, %z : tensor<2xcomplex<f32>>
  return %square : tensor<2xcomplex<f32>>
}
func.func @names(%x: i32) -> i32 {
  %low, %high = arith.mului_extended %x, %x : i32
  %quotient = arith.divui %low, %high : i32
  return %quotient : i32
}
