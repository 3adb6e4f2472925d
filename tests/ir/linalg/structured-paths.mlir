// Tiles and the matrix kernel give what the executor does, bit for bit. An op in place of each
// marker makes its body one that only the executor can run. The extents fill no block evenly.
// RUN: pleat run %s > %t.quick
// RUN: sed 's|// MARKER|scf.execute_region { scf.yield }|' %s | pleat run - > %t.general
// RUN: cmp %t.quick %t.general

#same = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

func.func private @noise(%rows: index, %columns: index) -> tensor<?x?xf32> {
  %room = tensor.empty(%rows, %columns) : tensor<?x?xf32>
  %r = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]}
      outs(%room : tensor<?x?xf32>) {
  ^bb0(%old: f32):
    // MARKER
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %mixed = affine.apply affine_map<(i, j) -> ((i * 37 - j * 11) mod 1009)>(%i, %j)
    %integer = arith.index_cast %mixed : index to i32
    %angle = arith.sitofp %integer : i32 to f32
    %x = math.sin %angle : f32
    linalg.yield %x : f32
  } -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @main() -> (tensor<?x?xf32>, tensor<101xf32>, tensor<101xf32>, tensor<101xindex>) {
  %m = arith.constant 101 : index
  %n = arith.constant 201 : index
  %k = arith.constant 131 : index
  %a = call @noise(%m, %k) : (index, index) -> tensor<?x?xf32>
  %b = call @noise(%n, %k) : (index, index) -> tensor<?x?xf32>
  %c = call @noise(%m, %n) : (index, index) -> tensor<?x?xf32>
  %product = linalg.generic {iterator_types = ["parallel", "parallel", "reduction"],
      indexing_maps = [affine_map<(m, n, k) -> (m, 130 - k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]}
      ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) {
  ^bb0(%x: f32, %y: f32, %total: f32):
    // MARKER
    %negated = arith.negf %y : f32
    %term = arith.mulf %x, %negated : f32
    %sum = arith.addf %term, %total : f32
    linalg.yield %sum : f32
  } -> tensor<?x?xf32>

  %zeros = arith.constant dense<0.0> : tensor<101xf32>
  %alternating = linalg.generic {indexing_maps = [#same, #row], iterator_types = ["parallel", "reduction"]}
      ins(%product : tensor<?x?xf32>) outs(%zeros : tensor<101xf32>) {
  ^bb0(%x: f32, %total: f32):
    // MARKER
    %difference = arith.subf %x, %total : f32
    linalg.yield %difference : f32
  } -> tensor<101xf32>

  %firsts = arith.constant dense<0> : tensor<101xindex>
  %best:2 = linalg.generic {indexing_maps = [#same, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%product : tensor<?x?xf32>) outs(%zeros, %firsts : tensor<101xf32>, tensor<101xindex>) {
  ^bb0(%x: f32, %largest: f32, %where: index):
    // MARKER
    %j = linalg.index 1 : index
    %is_larger = arith.cmpf ogt, %x, %largest : f32
    %new_largest = arith.select %is_larger, %x, %largest : f32
    %new_where = arith.select %is_larger, %j, %where : index
    linalg.yield %new_largest, %new_where : f32, index
  } -> (tensor<101xf32>, tensor<101xindex>)
  return %product, %alternating, %best#0, %best#1
      : tensor<?x?xf32>, tensor<101xf32>, tensor<101xf32>, tensor<101xindex>
}

// The loops are not in the order of the output's axes, and each total has few terms.
// RUN: pleat run %s --entry depthwise > %t.quick
// RUN: sed 's|// MARKER|scf.execute_region { scf.yield }|' %s | pleat run - --entry depthwise > %t.general
// RUN: cmp %t.quick %t.general
func.func @depthwise() -> tensor<?x?xf32> {
  %channels = arith.constant 7 : index
  %wide = arith.constant 1303 : index
  %narrow = arith.constant 1299 : index
  %taps = arith.constant 3 : index
  %image = call @noise(%channels, %wide) : (index, index) -> tensor<?x?xf32>
  %filter = call @noise(%channels, %taps) : (index, index) -> tensor<?x?xf32>
  %start = call @noise(%channels, %narrow) : (index, index) -> tensor<?x?xf32>
  %r = linalg.generic {iterator_types = ["parallel", "reduction", "parallel"],
      indexing_maps = [affine_map<(w, x, c) -> (c, w + 2 * x)>, affine_map<(w, x, c) -> (c, x)>, affine_map<(w, x, c) -> (c, w)>]}
      ins(%image, %filter : tensor<?x?xf32>, tensor<?x?xf32>) outs(%start : tensor<?x?xf32>) {
  ^bb0(%x: f32, %weight: f32, %total: f32):
    // MARKER
    %c = linalg.index 2 : index
    %integer = arith.index_cast %c : index to i32
    %bias = arith.sitofp %integer : i32 to f32
    %biased = arith.addf %weight, %bias : f32
    %term = arith.mulf %x, %biased : f32
    %sum = arith.addf %total, %term : f32
    linalg.yield %sum : f32
  } -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// The windows are so long that a tile holds only a part of each, and some of the totals.
// RUN: pleat run %s --entry pooling > %t.quick
// RUN: sed 's|// MARKER|scf.execute_region { scf.yield }|' %s | pleat run - --entry pooling > %t.general
// RUN: cmp %t.quick %t.general
func.func @pooling() -> tensor<71xf32> {
  %rows = arith.constant 73 : index
  %columns = arith.constant 301 : index
  %image = call @noise(%rows, %columns) : (index, index) -> tensor<?x?xf32>
  %window = tensor.empty() : tensor<3x301xf32>
  %zeros = arith.constant dense<0.0> : tensor<71xf32>
  %r = linalg.generic {iterator_types = ["reduction", "parallel", "reduction"],
      indexing_maps = [affine_map<(y, h, x) -> (h + y, x)>, affine_map<(y, h, x) -> (y, x)>, affine_map<(y, h, x) -> (h)>]}
      ins(%image, %window : tensor<?x?xf32>, tensor<3x301xf32>) outs(%zeros : tensor<71xf32>) {
  ^bb0(%x: f32, %unread: f32, %total: f32):
    // MARKER
    %sum = arith.addf %total, %x : f32
    linalg.yield %sum : f32
  } -> tensor<71xf32>
  return %r : tensor<71xf32>
}

// Every pattern of bits is widened, and some sums are subnormal or overflow.
// RUN: pleat run %s --entry halves > %t.quick
// RUN: sed 's|// MARKER|scf.execute_region { scf.yield }|' %s | pleat run - --entry halves > %t.general
// RUN: cmp %t.quick %t.general
// RUN: sed 's|f16|bf16|g' %s | pleat run - --entry halves > %t.quick
// RUN: sed 's|f16|bf16|g; s|// MARKER|scf.execute_region { scf.yield }|' %s | pleat run - --entry halves > %t.general
// RUN: cmp %t.quick %t.general
func.func @halves() -> tensor<65536xf16> {
  %factors = arith.constant dense<[0.3, -0.7, 1.9]> : tensor<3xf16>
  %zeros = arith.constant dense<0.0> : tensor<65536xf16>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j)>, #row], iterator_types = ["parallel", "reduction"]}
      ins(%factors : tensor<3xf16>) outs(%zeros : tensor<65536xf16>) {
  ^bb0(%factor: f16, %total: f16):
    // MARKER
    %i = linalg.index 0 : index
    %bits = arith.index_cast %i : index to i16
    %x = arith.bitcast %bits : i16 to f16
    %term = arith.mulf %x, %factor : f16
    %sum = arith.addf %total, %term : f16
    linalg.yield %sum : f16
  } -> tensor<65536xf16>
  %is_nan = arith.cmpf uno, %r, %r : tensor<65536xf16>
  %numbers = arith.select %is_nan, %zeros, %r : tensor<65536xi1>, tensor<65536xf16>
  return %numbers : tensor<65536xf16>
}
