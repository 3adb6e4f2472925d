/* Recognises the comparators that only compare keys, as those of JAX, PyTorch and TensorFlow do. */
#pragma once

#include "ops/kernels/body.h"
#include "ops/kernels/key_sort.h"

typedef LIST(SortKey) SortKeys;

/* The keys of every element, the most significant first, or none if it is any other comparator.
 * It takes two arguments for each of the inputs, which have the sorted axis last. */
SortKeys comparator_keys(ScalarBody *comparator, Array *const *inputs);
