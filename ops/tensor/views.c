#include "ops/shaped/casts.h"
#include "ops/shaped/dims.h"
#include "ops/shaped/elements.h"

static const Form dim_form = {DIM_FORM("tensor")};
static const Form rank_form = {RANK_FORM("tensor")};
static const Form cast_form = {CAST_FORM("tensor"), .verify = verify_cast};

const OpDef tensor_view_rows[] = {
    {"tensor.dim", &dim_form, PURE, DIM_HOOKS},
    {"tensor.rank", &rank_form, PURE, RANK_HOOKS},
    {"tensor.cast", &cast_form, PURE | CASTS, .eval = eval_cast, .infer = infer_same_elements,
     .fold = fold_chain, .trace_extent = trace_to_first_operand,
     .trace_element = trace_cast_element, .rewrite = merge_casts},
    {0},
};
