#include "ops/eval/extents.h"

#include "attrs/lattice/symbolic_facts.h"
#include "ops/eval/dispatch.h"

static Fact compute(const Eval *eval, const Type *type, Meaning meaning, ScalarFlags flags, Fact a,
                    Fact b)
{
    bool is_comparison = meaning_laws[meaning].family == INTEGER_COMPARISON;
    Scalar scalar = {meaning, .from = type, .to = is_comparison ? type_bool(eval->context) : type};
    scalar.flags = flags;
    Fact operands[] = {a, b};
    Fact result;
    if (!fact_is_constant(a) || !fact_is_constant(b))
        result = infer_scalar(eval->host, eval->op, &scalar, operands, false);
    else if (!scalar_apply(eval->context, &scalar, operands, &result))
        return UNKNOWN;
    return result.kind == FACT_POISON ? UNKNOWN : result;
}

Fact extent_compute(const Eval *eval, Meaning meaning, Fact a, Fact b)
{
    return compute(eval, type_index(eval->context), meaning,
                   meaning_may_wrap(meaning) ? IS_SHAPE_RULE | NO_SIGNED_WRAP : 0, a, b);
}

Fact index_compute(const Eval *eval, Meaning meaning, Fact a, Fact b)
{
    return compute(eval, type_index(eval->context), meaning, 0, a, b);
}

Fact truth_compute(const Eval *eval, Meaning meaning, Fact a, Fact b)
{
    return compute(eval, type_bool(eval->context), meaning, 0, a, b);
}

Fact broadcast_extent(const Eval *eval, Fact a, Fact b, Fact *fits)
{
    if (a.kind == FACT_WORD && b.kind == FACT_WORD &&
        (a.word == b.word || a.word == 1 || b.word == 1))
        return a.word == 1 ? b : a;
    Fact one = fact_word(1);
    Fact a_is_one = extent_compute(eval, MEANS_equal, a, one);
    Fact b_is_one = extent_compute(eval, MEANS_equal, b, one);
    Fact are_equal = extent_compute(eval, MEANS_equal, a, b);
    Fact holds =
        truth_compute(eval, MEANS_or, truth_compute(eval, MEANS_or, are_equal, a_is_one), b_is_one);
    *fits = truth_compute(eval, MEANS_and, *fits, holds);
    if (fact_is_word(a_is_one, true) || (fact_is_word(b_is_one, false) && !fact_is_number(a)))
        return b;
    if (fact_is_word(b_is_one, true) || fact_is_word(a_is_one, false) ||
        fact_is_word(are_equal, true))
        return a;
    if (!fact_symbolic(a) || !fact_symbolic(b))
        return UNKNOWN;
    /* An extent of 1 also stretches to 0. */
    Fact has_elements =
        extent_compute(eval, MEANS_min_signed, extent_compute(eval, MEANS_min_signed, a, b), one);
    return extent_compute(eval, MEANS_multiply, extent_compute(eval, MEANS_max_signed, a, b),
                          has_elements);
}

bool has_sign(const Type *type)
{
    return type->signedness != UNSIGNED && !type_is_signless(type, 1);
}

Fact resize_integer(const Eval *eval, const Type *from, const Type *to, Fact fact)
{
    Scalar scalar = {has_sign(from) ? MEANS_resize_signed : MEANS_resize_unsigned, .from = from,
                     .to = to};
    if (fact_is_number(fact))
        return scalar_result(eval->context, &scalar, fact, fact);
    return fact.kind == FACT_POISON ? UNKNOWN
                                    : infer_scalar(eval->host, eval->op, &scalar, &fact, false);
}

int64_t element_as_index(const Eval *eval, const Type *type, Fact number)
{
    DEMAND(eval, fact_is_number(number), "needs an integer, but is given poison");
    mpz_srcptr value = number_to_big(eval->context, type, number, has_sign(type));
    if (mpz_fits_slong_p(value))
        return mpz_get_si(value);
    return mpz_sgn(value) < 0 ? INT64_MIN : INT64_MAX;
}
