// Each function reads %read lanes under a mask, so that the others are poison, and uses %used.

func.func @numbers() -> memref<8xf32> {
  %buffer = memref.alloc() : memref<8xf32>
  %c0 = arith.constant 0 : index
  %numbers = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]> : vector<8xf32>
  vector.store %numbers, %buffer[%c0] : memref<8xf32>, vector<8xf32>
  return %buffer : memref<8xf32>
}

func.func @squares(%read: index, %used: index) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %poison = ub.poison : f32
  %buffer = call @numbers() : () -> memref<8xf32>
  %reads = vector.create_mask %read : vector<4xi1>
  %uses = vector.create_mask %used : vector<4xi1>
  %lanes = vector.transfer_read %buffer[%c0], %poison, %reads : memref<8xf32>, vector<4xf32>
  %squares = arith.mulf %lanes, %lanes : vector<4xf32>
  vector.transfer_write %squares, %buffer[%c0], %uses : vector<4xf32>, memref<8xf32>
  return %buffer : memref<8xf32>
}

// The lanes that are not used are replaced, and then all are written.
func.func @chosen(%read: index, %used: index) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %poison = ub.poison : f32
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %buffer = call @numbers() : () -> memref<8xf32>
  %reads = vector.create_mask %read : vector<4xi1>
  %uses = vector.create_mask %used : vector<4xi1>
  %all = vector.create_mask %c4 : vector<4xi1>
  %lanes = vector.transfer_read %buffer[%c4], %poison, %reads : memref<8xf32>, vector<4xf32>
  %chosen = arith.select %uses, %lanes, %zeros : vector<4xi1>, vector<4xf32>
  vector.transfer_write %chosen, %buffer[%c0], %all : vector<4xf32>, memref<8xf32>
  return %buffer : memref<8xf32>
}

// Each of two totals gets the same terms, and the second starts as poison.
func.func @totals(%read: index, %used: index) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %poison = ub.poison : f32
  %buffer = call @numbers() : () -> memref<8xf32>
  %reads = vector.create_mask %read : vector<4xi1>
  %uses = vector.create_mask %c2, %used : vector<2x4xi1>
  %first = vector.create_mask %c1 : vector<2xi1>
  %terms = vector.mask %reads {
    vector.transfer_read %buffer[%c0], %poison
        {in_bounds = [true, true], permutation_map = affine_map<(i) -> (0, i)>}
        : memref<8xf32>, vector<2x4xf32>
  } : vector<4xi1> -> vector<2x4xf32>
  %starts = vector.transfer_read %buffer[%c6], %poison, %first : memref<8xf32>, vector<2xf32>
  %totals = vector.mask %uses {
    vector.multi_reduction <add>, %terms, %starts [1] : vector<2x4xf32> to vector<2xf32>
  } : vector<2x4xi1> -> vector<2xf32>
  %written = vector.create_mask %read : vector<2xi1>
  vector.transfer_write %totals, %buffer[%c6], %written : vector<2xf32>, memref<8xf32>
  return %buffer : memref<8xf32>
}

func.func @returned(%read: index, %used: index) -> vector<4xf32> {
  %poison = ub.poison : f32
  %buffer = call @numbers() : () -> memref<8xf32>
  %reads = vector.create_mask %read : vector<4xi1>
  %lanes = vector.transfer_read %buffer[%used], %poison, %reads : memref<8xf32>, vector<4xf32>
  %negated = arith.negf %lanes : vector<4xf32>
  return %negated : vector<4xf32>
}
