// RUN: exits 1 pleat fmt --split-input-file %s | FileCheck %s

func.func @f(%v: vector<4xf32>) {
  // CHECK: error: {{.*}}has the index 4, which is outside axis 0
  %r = vector.extract %v[4] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // CHECK: error: {{.*}}has 2 indices, too many for
  %r = vector.extract %v[0, 0] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %row: vector<3xf32>) {
  // CHECK: error: {{.*}}which do not name a 'vector<3xf32>'
  %r = vector.insert %row, %v[0] : vector<3xf32> into vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<[1]xf32>) {
  // CHECK: error: {{.*}}cannot broadcast
  %r = vector.broadcast %v : vector<[1]xf32> to vector<[4]xf32>
  return
}

// -----

func.func @f(%v: vector<[4]xf32>) {
  // CHECK: error: {{.*}}needs as many lanes and scalable axes
  %r = vector.shape_cast %v : vector<[4]xf32> to vector<[2]x[2]xf32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>) {
  // CHECK: error: {{.*}}expects its result to have type 'vector<3x2xf32>'
  %r = vector.transpose %v, [1, 0] : vector<2x3xf32> to vector<2x3xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // CHECK: error: {{.*}}has 4 in its mask
  %r = vector.shuffle %v, %v [0, 4] : vector<2xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // CHECK: error: {{.*}}reaches outside axis 0
  %r = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]}
      : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<[4]xf32>, %part: vector<[2]xf32>) {
  // CHECK: error: {{.*}}must span the scalable axis 0
  %r = vector.insert_strided_slice %part, %v {offsets = [0], strides = [1]}
      : vector<[2]xf32> into vector<[4]xf32>
  return
}

// -----

func.func @f(%v: vector<[8]xf32>) {
  // CHECK: error: {{.*}}expects its position to be a multiple
  %r = vector.scalable.extract %v[3] : vector<2xf32> from vector<[8]xf32>
  return
}

// -----

func.func @f(%v: vector<3xf32>) {
  // CHECK: error: {{.*}}with its last extent doubled
  %r:2 = vector.deinterleave %v : vector<3xf32> -> vector<1xf32>
  return
}

// -----

func.func @f(%v: vector<3xi8>) {
  // CHECK: error: {{.*}}expects as many bits in a row
  %r = vector.bitcast %v : vector<3xi8> to vector<1xi16>
  return
}

// -----

func.func @f(%x: f32) {
  // CHECK: error: {{.*}}cannot make a scalable vector
  %r = vector.from_elements %x : vector<[1]xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // CHECK: error: {{.*}}prints a string without a value
  vector.print %x : f32 str "x"
  return
}
