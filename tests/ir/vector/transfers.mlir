// RUN: round-trip %s > /dev/null
// RUN: pleat run %s --entry read --arg 1 --arg 1 | FileCheck %s --check-prefix=INSIDE
// RUN: pleat run %s --entry read --arg -1 --arg 2 | FileCheck %s --check-prefix=EDGE
// RUN: pleat run %s --entry read --arg -9223372036854775808 --arg 9223372036854775807 \
// RUN:   | FileCheck %s --check-prefix=FAR
// RUN: pleat run %s --entry masked | FileCheck %s --check-prefix=MASKED
// RUN: pleat run %s --entry write | FileCheck %s --check-prefix=WRITE
// RUN: pleat run %s --entry of_vectors | FileCheck %s --check-prefix=VECTORS
// RUN: pleat run %s --entry scalable --vscale 2 | FileCheck %s --check-prefix=SCALABLE
// RUN: exits 3 pleat run %s --entry promise --arg 0 --arg 2 | FileCheck %s --check-prefix=BROKEN
// RUN: exits 3 pleat run %s --entry promise --arg 2 --arg 0 | FileCheck %s --check-prefix=ROW
// RUN: pleat fold %s | pleat run --entry masked | FileCheck %s --check-prefix=MASKED
// RUN: pleat fold %s | pleat run --entry write | FileCheck %s --check-prefix=WRITE
// RUN: pleat fold %s | pleat run --entry scalable --vscale 2 | FileCheck %s --check-prefix=SCALABLE

#swap = affine_map<(i, j) -> (j, i)>

// INSIDE{LITERAL}: dense<[[5, 6], [8, 9]]>
// INSIDE-NEXT{LITERAL}: dense<[[5, 8], [6, 9]]>
// EDGE{LITERAL}: dense<[[0, 0], [3, 0]]>
// EDGE-NEXT{LITERAL}: dense<[[0, 3], [0, 0]]>
// FAR-COUNT-2: dense<0>
func.func @read(%i: index, %j: index) -> (vector<2x2xi8>, vector<2x2xi8>) {
  %grid = arith.constant dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]> : tensor<3x3xi8>
  %pad = arith.constant 0 : i8
  %plain = vector.transfer_read %grid[%i, %j], %pad : tensor<3x3xi8>, vector<2x2xi8>
  %swapped = vector.transfer_read %grid[%i, %j], %pad {permutation_map = #swap}
    : tensor<3x3xi8>, vector<2x2xi8>
  return %plain, %swapped : vector<2x2xi8>, vector<2x2xi8>
}

// A mask is in the order of the base, and a disabled lane may be out of bounds.
// MASKED{LITERAL}: dense<[[1, 0], [2, 0], [0, 0]]>
// MASKED-NEXT{LITERAL}: dense<[[1, 1], [3, 3], [0, 0]]>
// MASKED-NEXT{LITERAL}: dense<[[1, 7], [2, 7], [7, 7]]>
func.func @masked() -> (vector<3x2xi8>, vector<3x2xi8>, vector<3x2xi8>) {
  %grid = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>
  %pad = arith.constant 0 : i8
  %zero = arith.constant 0 : index
  %sevens = arith.constant dense<7> : vector<3x2xi8>
  %row = vector.constant_mask [1, 2] : vector<2x3xi1>
  %two = vector.constant_mask [2] : vector<3xi1>
  %swapped = vector.transfer_read %grid[%zero, %zero], %pad, %row
    {in_bounds = [true, true], permutation_map = #swap} : tensor<2x2xi8>, vector<3x2xi8>
  %repeated = vector.transfer_read %grid[%zero, %zero], %pad, %two
    {permutation_map = affine_map<(i, j) -> (i, 0)>} : tensor<2x2xi8>, vector<3x2xi8>
  %passed = vector.mask %row, %sevens {
    vector.transfer_read %grid[%zero, %zero], %pad {permutation_map = #swap}
      : tensor<2x2xi8>, vector<3x2xi8>
  } : vector<2x3xi1> -> vector<3x2xi8>
  return %swapped, %repeated, %passed : vector<3x2xi8>, vector<3x2xi8>, vector<3x2xi8>
}

// Writing to a tensor leaves the old one as it was.
// WRITE{LITERAL}: dense<[[0, 0, 1], [0, 0, 2]]>
// WRITE-NEXT{LITERAL}: dense<[[1, 0, 1], [3, 0, 2]]>
func.func @write() -> (tensor<2x3xi8>, tensor<2x3xi8>) {
  %blank = arith.constant dense<0> : tensor<2x3xi8>
  %tile = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi8>
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %column = vector.constant_mask [2, 1] : vector<2x2xi1>
  %first = vector.transfer_write %tile, %blank[%zero, %two] {permutation_map = #swap}
    : vector<2x2xi8>, tensor<2x3xi8>
  %second = vector.mask %column {
    vector.transfer_write %tile, %first[%zero, %zero] : vector<2x2xi8>, tensor<2x3xi8>
  } : vector<2x2xi1> -> tensor<2x3xi8>
  return %first, %second : tensor<2x3xi8>, tensor<2x3xi8>
}

// VECTORS{LITERAL}: dense<[[3, 4], [8, 9]]>
func.func @of_vectors() -> vector<2x2xi8> {
  %buffer = memref.alloca() : memref<2xvector<2xi8>>
  %tile = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi8>
  %pad = arith.constant dense<[8, 9]> : vector<2xi8>
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  vector.transfer_write %tile, %buffer[%zero] : vector<2x2xi8>, memref<2xvector<2xi8>>
  %tail = vector.transfer_read %buffer[%one], %pad : memref<2xvector<2xi8>>, vector<2x2xi8>
  return %tail : vector<2x2xi8>
}

// SCALABLE: 13 : i8
func.func @scalable() -> i8 {
  %row = arith.constant dense<[1, 1, 1]> : tensor<3xi8>
  %pad = arith.constant 10 : i8
  %zero = arith.constant 0 : index
  %lanes = vector.transfer_read %row[%zero], %pad : tensor<3xi8>, vector<[2]xi8>
  %sum = vector.reduction <add>, %lanes : vector<[2]xi8> into i8
  return %sum : i8
}

// BROKEN: 'vector.transfer_read' op is out of bounds: position [0, 2], lanes [1, 2], extents [2, 3]
// ROW: 'vector.transfer_read' op is out of bounds: position [2, 0], lanes [1, 2], extents [2, 3]
func.func @promise(%i: index, %j: index) -> vector<2xi8> {
  %grid = arith.constant dense<1> : tensor<2x3xi8>
  %pad = arith.constant 0 : i8
  %lanes = vector.transfer_read %grid[%i, %j], %pad {in_bounds = [true]}
    : tensor<2x3xi8>, vector<2xi8>
  return %lanes : vector<2xi8>
}
