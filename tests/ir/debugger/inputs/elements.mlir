func.func @moved(%x: tensor<2x3xi32>, %start: tensor<i32>, %indices: tensor<2x1xi32>) -> tensor<2xi32> {
  %turned = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %flat = stablehlo.reshape %turned : (tensor<3x2xi32>) -> tensor<6xi32>
  %back = stablehlo.reverse %flat, dims = [0] : tensor<6xi32>
  %filler = stablehlo.constant dense<9> : tensor<i32>
  %padded = stablehlo.pad %back, %filler, low = [1], high = [0], interior = [0] : (tensor<6xi32>, tensor<i32>) -> tensor<7xi32>
  %part = stablehlo.dynamic_slice %padded, %start, sizes = [4] : (tensor<7xi32>, tensor<i32>) -> tensor<4xi32>
  %both = stablehlo.concatenate %part, %flat, dim = 0 : (tensor<4xi32>, tensor<6xi32>) -> tensor<10xi32>
  %taken = "stablehlo.gather"(%both, %indices) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1>}> : (tensor<10xi32>, tensor<2x1xi32>) -> tensor<2xi32>
  %scattered = "stablehlo.scatter"(%flat, %indices, %taken) <{scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) : (tensor<6xi32>, tensor<2x1xi32>, tensor<2xi32>) -> tensor<6xi32>
  return %taken : tensor<2xi32>
}
func.func @combined(%a: tensor<40x50xbf16>, %b: tensor<50x60xbf16>, %image: tensor<1x8x8x2xf32>, %filter: tensor<3x3x2x4xf32>) {
  %product = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<40x50xbf16>, tensor<50x60xbf16>) -> tensor<40x60xbf16>
  %square = stablehlo.dot_general %a, %a, contracting_dims = [0] x [0] : (tensor<40x50xbf16>, tensor<40x50xbf16>) -> tensor<50x50xbf16>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sums = stablehlo.reduce(%image init: %zero) applies stablehlo.add across dimensions = [0, 1, 3] : (tensor<1x8x8x2xf32>, tensor<f32>) -> tensor<8xf32>
  %features = stablehlo.convolution(%image, %filter) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {pad = [[1, 1], [1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x8x2xf32>, tensor<3x3x2x4xf32>) -> tensor<1x8x8x4xf32>
  %pooled = "stablehlo.reduce_window"(%image, %zero) <{window_dimensions = array<i64: 1, 2, 2, 1>, window_strides = array<i64: 1, 2, 2, 1>, padding = dense<[[0, 0], [1, 1], [0, 0], [0, 0]]> : tensor<4x2xi64>}> ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %max = stablehlo.maximum %p, %q : tensor<f32>
    stablehlo.return %max : tensor<f32>
  }) : (tensor<1x8x8x2xf32>, tensor<f32>) -> tensor<1x5x4x2xf32>
  %rows = tosa.reduce_sum %image {axis = 2 : i32} : (tensor<1x8x8x2xf32>) -> tensor<1x8x1x2xf32>
  %soft = linalg.softmax dimension(1) ins(%image : tensor<1x8x8x2xf32>) outs(%image : tensor<1x8x8x2xf32>) -> tensor<1x8x8x2xf32>
  %more = linalg.matmul ins(%a, %b : tensor<40x50xbf16>, tensor<50x60xbf16>) outs(%product : tensor<40x60xbf16>) -> tensor<40x60xbf16>
  %waves = stablehlo.fft %sums, type = RFFT, length = [8] : (tensor<8xf32>) -> tensor<5xcomplex<f32>>
  return
}
func.func @copied(%x: tensor<4xi32>, %big: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %over = arith.addi %big, %big overflow<nsw> : i32
  %changed = tensor.insert %over into %x[%c2] : tensor<4xi32>
  %first = bufferization.to_buffer %changed : tensor<4xi32> to memref<4xi32>
  %second = memref.alloc() : memref<4xi32>
  memref.copy %first, %second : memref<4xi32> to memref<4xi32>
  %pair = vector.transfer_read %second[%c1], %big : memref<4xi32>, vector<2xi32>
  memref.dealloc %second : memref<4xi32>
  %third = memref.alloc() : memref<2x2xi32>
  vector.transfer_write %pair, %third[%c1, %c0] : vector<2xi32>, memref<2x2xi32>
  %result = bufferization.to_tensor %third : memref<2x2xi32> to tensor<2x2xi32>
  memref.dealloc %third : memref<2x2xi32>
  %element = tensor.extract %result[%c1, %c1] : tensor<2x2xi32>
  return %element : i32
}
func.func @carried(%x: tensor<1000xf32>) -> tensor<1000xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 1000 : index
  %middle = arith.constant 300.0 : f32
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%t = %x) -> tensor<1000xf32> {
    %whole = arith.index_cast %i : index to i32
    %real = arith.sitofp %whole : i32 to f32
    %offset = arith.subf %real, %middle : f32
    %inverse = arith.divf %middle, %offset : f32
    %one = arith.mulf %inverse, %offset : f32
    %next = tensor.insert %one into %t[%i] : tensor<1000xf32>
    scf.yield %next : tensor<1000xf32>
  }
  return %all : tensor<1000xf32>
}
