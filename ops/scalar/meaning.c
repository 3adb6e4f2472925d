/* Applies a meaning to constants, and its laws to anything. */
#include "ops/scalar/ranges.h"
#include "ops/scalar/words.h"

const Laws meaning_laws[MEANING_COUNT] = {
#define INTEGER(name, arity, view, outcome, defined, exact, ...) \
    [MEANS_##                                                    \
        name] = {#name, INTEGER_ARITHMETIC, arity, VIEW_##view, .failure = outcome, __VA_ARGS__},
#define COMPARE(name, view, holds, when) \
    [MEANS_##name] = {#name, INTEGER_COMPARISON, 2, VIEW_##view, .orders = when},
#include "ops/scalar/integer.def"
#define FLOAT(name, arity, result, ...) \
    [MEANS_##name] = {#name, FLOAT_ARITHMETIC, arity, .view = VIEW_float, __VA_ARGS__},
#define FLOAT_COMPARE(name, ...) [MEANS_##name] = {#name, FLOAT_COMPARISON, 2, .view = VIEW_float},
#include "ops/scalar/float.def"
#define CONVERT(name, from, to, ...) \
    [MEANS_##name] = {#name, CONVERSION, 1, VIEW_##from, .result_view = VIEW_##to},
#define CHOICE(name, ...) [MEANS_##name] = {#name, SELECTION, .arity = 3},
#include "ops/scalar/convert.def"
};

#define CONVERT(...)
#define CHOICE(name, result)                            \
    INLINE Fact on_facts_##name(bool a, Fact b, Fact c) \
    {                                                   \
        return result;                                  \
    }
#include "ops/scalar/convert.def"

/* A poison or error operand is the result, unless some number in its place would be undefined. A
 * division that fails on any dividend fails on the least. */
static bool spread(Context *context, const Scalar *scalar, const Fact *operands, size_t culprit,
                   Fact *result)
{
    *result = operands[culprit];
    if (meaning_laws[scalar->meaning].failure != IS_UNDEFINED || result->kind == FACT_ERROR)
        return true;
    if (!fact_is_number(operands[1]))
        return operands[1].kind != FACT_POISON;
    Fact worst[] = {special_value(context, scalar->from, SIGNED_MIN), operands[1]};
    return apply_integer(context, scalar, worst, &(Fact){0}) != IS_UNDEFINED;
}

static bool has_clear_bits(Context *context, const Scalar *scalar, const Fact *operands)
{
    const Type *type = scalar->from;
    Fact mask =
        scalar->meaning == MEANS_or ? operands[1] : special_value(context, type, SIGNED_MIN);
    Scalar both = {MEANS_and, .from = type, .to = type};
    return fact_equal(scalar_result(context, &both, operands[0], mask),
                      number_from_integer(context, type, 0));
}

bool scalar_apply(Context *context, const Scalar *scalar, const Fact *operands, Fact *result)
{
    const Laws *laws = &meaning_laws[scalar->meaning];
    if (laws->family == SELECTION) {
        *result = operands[0].kind == FACT_WORD
                      ? on_facts_select(operands[0].word, operands[1], operands[2])
                      : POISON;
        return true;
    }
    for (size_t i = 0; i < laws->arity; i++)
        if (UNLIKELY(!fact_is_number(operands[i])))
            return spread(context, scalar, operands, i, result);
    if (UNLIKELY(scalar->flags & HAS_CLEAR_BITS) && !has_clear_bits(context, scalar, operands)) {
        *result = POISON;
        return true;
    }
    if (laws->family & OF_INTEGERS) {
        Outcome outcome = apply_integer(context, scalar, operands, result);
        if (outcome != NEVER)
            *result = POISON;
        return outcome != IS_UNDEFINED;
    }
    *result = laws->family == CONVERSION ? apply_conversion(context, scalar, operands[0])
                                         : apply_float(context, scalar, operands);
    return true;
}

bool scalar_on_words(Context *context, const Scalar *scalar, const uint64_t *operands,
                     uint64_t *result)
{
    Fact facts[3];
    for (size_t i = 0; i < meaning_laws[scalar->meaning].arity; i++)
        facts[i] = fact_word(operands[i]);
    Fact number;
    if (!scalar_apply(context, scalar, facts, &number) || number.kind != FACT_WORD)
        return false;
    *result = number.word;
    return true;
}

/* Unknown unless the format has exactly this value, with this sign. */
static Fact exact_float(Context *context, const Type *type, double value)
{
    Fact number = number_from_double(context, type, value);
    double held = number_to_double(type, number);
    bool is_exact = isnan(value) ? isnan(held) : double_to_bits(held) == double_to_bits(value);
    return is_exact ? number : UNKNOWN;
}

static Fact signed_bound(Context *context, const Type *type, bool is_maximum)
{
    if (type->width == 0)
        return fact_word(0);
    if (type->is_word)
        return fact_word((1ULL << (type->width - 1)) - is_maximum);
    prove_room_for_number(context, type->size);
    mpz_ptr bound = big_new(context);
    mpz_set_ui(bound, 0);
    mpz_setbit(bound, type->width - 1);
    mpz_sub_ui(bound, bound, is_maximum);
    return number_from_big(context, type, bound);
}

Fact special_value(Context *context, const Type *type, Special special)
{
    static const double floats[] = {[ZERO] = 0.0,
                                    [ONE_VALUE] = 1.0,
                                    [NEGATIVE_ZERO] = -0.0,
                                    [POSITIVE_INFINITY] = INFINITY,
                                    [NEGATIVE_INFINITY] = -INFINITY,
                                    [NOT_A_NUMBER] = NAN};
    if (special == NO_LAW || special == ITSELF)
        return UNKNOWN;
    if (type->kind == TYPE_FLOAT)
        return exact_float(context, type, floats[special]);
    if (special == SIGNED_MIN || special == SIGNED_MAX)
        return signed_bound(context, type, special == SIGNED_MAX);
    if (special == ZERO || special == ONE_VALUE)
        return number_from_integer(context, type, special == ONE_VALUE);
    return special == ALL_ONES ? number_from_integer(context, type, -1) : UNKNOWN;
}

static bool is_special(Context *context, const Scalar *scalar, Fact fact, Special special)
{
    const Type *type = scalar->from;
    if (special == NO_LAW || !fact_is_number(fact))
        return false;
    if (special == NOT_A_NUMBER)
        return isnan(number_to_double(type, fact));
    if (scalar->flags & NO_SIGNED_ZEROS && (special == ZERO || special == NEGATIVE_ZERO))
        return fact_equal(fact, special_value(context, type, ZERO)) ||
               fact_equal(fact, special_value(context, type, NEGATIVE_ZERO));
    return fact_equal(fact, special_value(context, type, special));
}

static Consequence is_operand(int operand)
{
    return (Consequence){UNKNOWN, operand};
}

static Consequence is_fact(Fact fact)
{
    return (Consequence){fact_copy(fact), -1};
}

/* What follows from a constant on one side, whatever the other side is. */
static Consequence one_sided(Context *context, const Scalar *scalar, const Fact *operands)
{
    const Laws *laws = &meaning_laws[scalar->meaning];
    int side = fact_is_number(operands[1]);
    Fact constant = operands[side];
    if (!fact_is_number(constant))
        return is_fact(UNKNOWN);
    if (side == 0 && !laws->commutes)
        return is_fact(is_special(context, scalar, constant, laws->left_absorbing) ? constant
                                                                                   : UNKNOWN);
    if (is_special(context, scalar, constant, laws->neutral))
        return is_operand(1 - side);
    if (is_special(context, scalar, constant, laws->absorbing))
        return is_fact(constant);
    if (is_special(context, scalar, constant, laws->zeroed_by))
        return is_fact(special_value(context, scalar->to, ZERO));
    const unsigned finite = NO_NANS | NO_SIGNED_ZEROS;
    if (scalar->meaning == MEANS_float_multiply && (scalar->flags & finite) == finite &&
        is_special(context, scalar, constant, ZERO))
        return is_fact(constant);
    return is_fact(UNKNOWN);
}

/* A comparison with one constant side is decided if it is the same for the most extreme values of
 * the other side, and for the constant itself. */
static Fact compare_with_anything(Context *context, const Scalar *scalar, Fact constant, int side)
{
    static const Special integers[] = {ZERO, ALL_ONES, SIGNED_MIN, SIGNED_MAX};
    static const Special floats[] = {NOT_A_NUMBER, POSITIVE_INFINITY, NEGATIVE_INFINITY, ZERO};
    const Special *extremes = scalar->from->kind == TYPE_FLOAT ? floats : integers;
    Fact verdict = scalar_result(context, scalar, constant, constant);
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        Fact other = special_value(context, scalar->from, extremes[i]);
        if (!fact_is_number(other) ||
            !fact_equal(verdict, side == 0 ? scalar_result(context, scalar, constant, other)
                                           : scalar_result(context, scalar, other, constant)))
            return UNKNOWN;
    }
    return verdict;
}

static Fact comparison_laws(Context *context, const Scalar *scalar, const Fact *operands,
                            bool are_same)
{
    if (scalar->meaning == MEANS_never || scalar->meaning == MEANS_always)
        return fact_word(scalar->meaning == MEANS_always);
    for (int side = 0; side < 2; side++)
        if (fact_is_number(operands[side]) && !scalar_has_ranges(scalar))
            return compare_with_anything(context, scalar, operands[side], side);
    if (!are_same)
        return UNKNOWN;
    bool is_float = scalar->from->kind == TYPE_FLOAT;
    Fact usual = special_value(context, scalar->from, is_float ? ONE_VALUE : ZERO);
    Fact extreme = special_value(context, scalar->from, is_float ? NOT_A_NUMBER : ALL_ONES);
    Fact verdict = scalar_result(context, scalar, usual, usual);
    if (!fact_is_number(extreme))
        return verdict;
    return fact_join(context, verdict, scalar_result(context, scalar, extreme, extreme));
}

static Consequence selection_laws(Context *context, const Type *type, const Fact *operands,
                                  bool are_same)
{
    if (operands[0].kind == FACT_POISON)
        return is_fact(POISON);
    if (operands[0].kind == FACT_WORD)
        return is_operand(operands[0].word ? 1 : 2);
    if (are_same || operands[2].kind == FACT_POISON)
        return is_operand(1);
    if (operands[1].kind == FACT_POISON)
        return is_operand(2);
    return is_fact(fact_join_as(context, type, operands[1], operands[2]));
}

Consequence scalar_laws(Context *context, const Scalar *scalar, const Fact *operands, bool are_same)
{
    const Laws *laws = &meaning_laws[scalar->meaning];
    if (laws->family == SELECTION)
        return selection_laws(context, fact_is_shaped(operands[1]) ? NULL : scalar->to, operands,
                              are_same);
    if (laws->arity != 2)
        return is_fact(UNKNOWN);
    /* An unknown size may be an error, which nothing absorbs. */
    bool is_size = scalar->to->kind == TYPE_SIZE;
    if (operands[0].kind == FACT_POISON || operands[1].kind == FACT_POISON)
        return is_fact(laws->failure == IS_UNDEFINED || is_size ? UNKNOWN : POISON);
    if (laws->family & COMPARISON)
        return is_fact(comparison_laws(context, scalar, operands, are_same));
    if (are_same && laws->on_itself == ITSELF)
        return is_operand(0);
    if (are_same)
        return is_fact(special_value(context, scalar->to, laws->on_itself));
    Consequence consequence = one_sided(context, scalar, operands);
    int operand = consequence.operand;
    if (operand < 0 && consequence.fact.kind == FACT_UNKNOWN)
        operand = range_forward(context, scalar, operands);
    return operand >= 0 || is_size ? is_operand(operand) : is_fact(consequence.fact);
}
