// RUN: round-trip %s | FileCheck %s
// RUN: pleat fmt --generic %s | FileCheck %s --check-prefix=BODY

!square = tensor<4x4xf32>

// CHECK-LABEL: @generic
// CHECK: linalg.generic {doc = "sum", indexing_maps = [{{.*}}], iterator_types = ["parallel", "reduction"]} ins(%a : memref<4x?xf32>) outs(%b : memref<4xf32>) attrs = {note} {
// CHECK: linalg.index 1 : index
#rows = {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
         iterator_types = ["parallel", "reduction"], doc = "sum"}
func.func @generic(%a: memref<4x?xf32>, %b: memref<4xf32>) {
  linalg.generic #rows ins(%a : memref<4x?xf32>) outs(%b : memref<4xf32>) attrs = {note} {
  ^bb0(%x: f32, %total: f32):
    %j = linalg.index 1 : index
    linalg.yield %x : f32
  }
  return
}

// CHECK-LABEL: @short_forms
// CHECK: linalg.map { arith.addf } ins(%a, %a :
// CHECK: linalg.map ins(%a, %a : {{.*}}) outs({{.*}}) (%x: f32, %y: f32, %old: f32) {
// CHECK: linalg.reduce { arith.subf } ins({{.*}}) outs({{.*}}) dimensions = [1]
// CHECK: linalg.transpose ins({{.*}}) outs({{.*}}) permutation = [1, 0] {note}
// CHECK: linalg.broadcast ins({{.*}}) outs({{.*}}) dimensions = [0]
// BODY: "linalg.reduce"
// BODY-NEXT: ^bb0([[IN:%.*]]: f32, [[OUT:%.*]]: f32)
// BODY-NEXT: "arith.subf"([[OUT]], [[IN]])
func.func @short_forms(%a: !square, %v: tensor<4xf32>) {
  %sum = linalg.map { arith.addf } ins(%a, %a : !square, !square) outs(%a : !square)
  %swapped = linalg.map ins(%a, %a : !square, !square) outs(%a : !square) (%x: f32, %y: f32, %old: f32) {
    %d = arith.subf %y, %x : f32
    linalg.yield %d : f32
  }
  %rest = linalg.reduce { arith.subf } ins(%a : !square) outs(%v : tensor<4xf32>) dimensions = [1]
  %turned = linalg.transpose ins(%a : !square) outs(%a : !square) permutation = [1, 0] {note}
  %wide = linalg.broadcast ins(%v : tensor<4xf32>) outs(%a : !square) dimensions = [0]
  return
}

// Maps are printed only where they are not the usual ones.
// CHECK-LABEL: @named
// CHECK: linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(
// CHECK: linalg.matmul indexing_maps = [
// CHECK: linalg.elementwise kind=#linalg.elementwise_kind<square> ins(
// BODY: "linalg.matmul"
// BODY: "arith.uitofp"
// BODY-NEXT: "arith.mulf"
// BODY-NEXT: "arith.addf"
func.func @named(%a: !square, %bytes: tensor<4x4xi8>) {
  %mixed = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%bytes, %a : tensor<4x4xi8>, !square) outs(%a : !square) -> !square
  %turned = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>,
      affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %a : !square, !square) outs(%a : !square) -> !square
  %squares = linalg.elementwise kind=#linalg.elementwise_kind<square>
      ins(%a : !square) outs(%a : !square) -> !square
  return
}
