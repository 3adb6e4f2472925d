func.func @main(%t: tensor<?x3xf32>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %n = tensor.dim %t, %c0 : tensor<?x3xf32>
  scf.for %i = %c0 to %n step %c16 {
    %rows = affine.min affine_map<(i)[n] -> (n - i, 16)>(%i)[%n]
    %strip = tensor.extract_slice %t[%i, 0] [%rows, 3] [1, 1] : tensor<?x3xf32> to tensor<?x3xf32>
  }
  return
}
