#include "ops/shaped/casts.h"
#include "ops/shaped/dims.h"
#include "ops/shaped/elements.h"

static const Form dim_form = {DIM_FORM("memref")};
static const Form rank_form = {RANK_FORM("memref")};
static const Form cast_form = {CAST_FORM("memref"), .verify = verify_cast};

const OpDef memref_view_rows[] = {
    {"memref.dim", &dim_form, PURE, DIM_HOOKS},
    {"memref.rank", &rank_form, PURE, RANK_HOOKS},
    {"memref.cast", &cast_form, PURE | CASTS, .eval = eval_cast, .infer = infer_same_elements,
     .fold = fold_chain, .trace_extent = trace_to_first_operand,
     .trace_element = trace_cast_element, .rewrite = merge_casts},
    {0},
};
