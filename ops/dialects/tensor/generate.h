/* `generate`, and what `pad` shares with it: a body that gives an element for each position. */
#pragma once

#include "ops/dialects/tensor/tensor.h"

void verify_element_body(Verify *verify, const Op *op);
/* Whether the body does nothing but yield the same value at every position. */
bool has_uniform_body(const Op *op);
/* The result as the body gives it. It is not run in a box at `corner`, unless that is NULL. */
Array *generate_around(const Eval *eval, const Array *box, const int64_t *corner);
/* What holds of every element that the body gives. */
Fact generated_fact(const Eval *eval);
bool trace_to_generated(Eval *eval, Trace *trace);
