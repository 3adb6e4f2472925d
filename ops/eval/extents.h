/* Arithmetic on facts about extents. It works alike on constants, ranges and symbols. */
#pragma once

#include "ops/eval/eval.h"

/* An integer operation or comparison on two facts of type index. It does not wrap. */
Fact extent_compute(const Eval *eval, Meaning meaning, Fact a, Fact b);
/* The same for a number that the program gets to see, and which may wrap. */
Fact index_compute(const Eval *eval, Meaning meaning, Fact a, Fact b);
/* `and` or `or` of two facts of type i1. */
Fact truth_compute(const Eval *eval, Meaning meaning, Fact a, Fact b);
/* What two extents broadcast to, if they do. Whether they do is added to the truth `fits`. */
Fact broadcast_extent(const Eval *eval, Fact a, Fact b, Fact *fits);

/* Between an integer of a tensor and an index. */
Fact resize_integer(const Eval *eval, const Type *from, const Type *to, Fact fact);
/* An integer element, read as its type says and clamped to the range of the result. */
int64_t element_as_index(const Eval *eval, const Type *type, Fact number);
/* A signless integer counts as signed, unless it is a truth. */
bool has_sign(const Type *type);
