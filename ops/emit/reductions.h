/* Combines the elements of views into totals, in row-major order. All views have the same extents,
 * and the totals have a stride of 0 along the axes that are reduced. */
#pragma once

#include "ops/emit/views.h"
#include "ops/kernels/body.h"

/* totals = combiner(totals, terms * factors). `factors` and `mask` may be NULL. */
void reduce_elements(Emitter *emitter, Meaning combiner, CValue totals, CValue terms,
                     CValue *factors, CValue *mask);
/* There is a view for each argument of the body. The totals come first, and are new arrays. */
void reduce_by_body(Emitter *emitter, const ScalarBody *body, CValue *views);
