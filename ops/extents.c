#include "ops/extents.h"

#include "ops/transfer.h"

Fact extent_compute(const Eval *eval, Meaning meaning, Fact a, Fact b)
{
    const Type *index = type_index(eval->context);
    bool is_comparison = meaning_laws[meaning].family == INTEGER_COMPARISON;
    Scalar scalar = {meaning, .from = index,
                     .to = is_comparison ? type_bool(eval->context) : index};
    Fact operands[] = {a, b};
    Fact result;
    if (!fact_is_constant(a) || !fact_is_constant(b))
        result = infer_scalar(eval->host, eval->op, &scalar, operands, false);
    else if (!scalar_apply(eval->context, &scalar, operands, &result))
        return UNKNOWN;
    return result.kind == FACT_POISON ? UNKNOWN : result;
}

void demand_relation(const Eval *eval, Meaning comparison, Fact a, Fact b, const char *what)
{
    if (eval->host->note_demand)
        eval->host->note_demand(eval, comparison, a, b, what);
}

Fact common_extent(const Eval *eval, Fact a, Fact b, const char *what)
{
    demand_relation(eval, MEANS_equal, a, b, what);
    return a.kind == FACT_UNKNOWN || (b.kind == FACT_WORD && a.kind != FACT_WORD) ? b : a;
}
