// RUN: exits 1 pleat fmt --split-input-file %s | FileCheck %s

// CHECK: error: 'complex.constant' op {{.*}}parts in its value
%z = complex.constant [1.0] : complex<f64>

// -----
// CHECK: error: 'complex.constant' op expects a number for each part
%z = complex.constant [1.0, "i"] : complex<f64>

// -----
// CHECK: error: 'complex.constant' op {{.*}}each part of its value
%z = complex.constant [1.0, 2.0] : complex<f32>

// -----
// CHECK: error: 'complex.abs' op works on complex numbers whose parts are floats
%z = complex.constant [1, 2] : complex<i64>
%size = complex.abs %z : complex<i64>

// -----
// CHECK: error: 'complex.bitcast' op cannot cast 'complex<f64>' to 'i64'
%z = complex.constant [1.0, 2.0] : complex<f64>
%bits = complex.bitcast %z : complex<f64> to i64

// -----
// CHECK: error: 'complex.bitcast' op must cast between a complex number and an integer or a float
%z = complex.constant [1.0, 2.0] : complex<f64>
%bits = complex.bitcast %z : complex<f64> to complex<i64>
