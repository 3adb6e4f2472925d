/* The constant of `chlo`. */
#include "ops/stablehlo/stablehlo.h"

static const OpDef rows[] = {
    {"chlo.constant", &hlo_constant_form, PURE | CONSTANT, .eval = eval_hlo_constant},
    {0},
};

Dialect chlo_dialect = {rows, NULL};
