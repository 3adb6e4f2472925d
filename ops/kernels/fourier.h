/* The discrete Fourier transform, in time n log n at every length. */
#pragma once

#include "ops/eval/eval.h"

typedef double _Complex Double;

/* `complex<f64>` */
const Type *double_type(Context *context);

/* Transforms along one axis, in f64. The inverse divides by the length. The arrays hold real or
 * complex numbers of f32 or f64 and no poison. They are not empty, and may be the same array.
 * If one is shorter, it is the first half of a real signal's spectrum. A real output receives the
 * real parts. */
void fourier_transform(const Eval *eval, const Array *input, const Array *output, size_t axis,
                       bool is_inverse);
