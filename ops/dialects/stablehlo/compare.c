/* `compare`, and the orders of elements that it shares with sorting and checking. */
#include "ops/dialects/stablehlo/operation.h"

static bool complex_precedes(Context *context, const Type *type, Fact a, Fact b)
{
    const Type *truth = type_bool(context);
    Fact a_real = complex_part(context, type, a, 0);
    Fact b_real = complex_part(context, type, b, 0);
    unsigned part =
        compute_scalar(context, MEANS_ordered_equal, type->element, truth, a_real, b_real).word;
    return compute_scalar(context, MEANS_ordered_less, type->element, truth,
                          complex_part(context, type, a, part),
                          complex_part(context, type, b, part))
        .word;
}

__int128 float_order(const Type *type, Fact number)
{
    FloatBits bits = number_float_bits(number);
    FloatBits sign = (FloatBits)1 << (type->width - 1);
    if (type->format->is_scale || !(bits & sign))
        return (__int128)bits;
    /* This NaN has the bits of a negative zero, but its place is below every number. */
    if (bits == sign && type->format->specials == SPECIALS_NAN_NEGATIVE_ZERO)
        return -(__int128)sign - 1;
    return -(__int128)(bits ^ sign) - 1;
}

bool element_precedes(Context *context, const Type *type, Fact a, Fact b)
{
    Domain domain = domain_of(type);
    if (domain == FLOATS)
        return float_order(type, a) < float_order(type, b);
    if (domain == COMPLEXES)
        return complex_precedes(context, type, a, b);
    Meaning less = domain == SIGNED_INTEGERS ? MEANS_less_signed : MEANS_less_unsigned;
    return compute_scalar(context, less, type, type_bool(context), a, b).word;
}

/* stablehlo.compare. Its two attributes come first, here and in `chlo`. */

typedef enum Ordering { BY_TYPE, AS_FLOATS, IN_TOTAL_ORDER, AS_SIGNED, AS_UNSIGNED } Ordering;

static const Enum direction_enum = {"direction", "#stablehlo<comparison_direction",
                                    .keywords = COMPARISON_DIRECTIONS};
static const Enum ordering_enum = {"ordering", "#stablehlo<comparison_type",
                                   .keywords = COMPARISON_TYPES};

/* The meanings of each of the COMPARISON_DIRECTIONS. */
static const struct Direction {
    Meaning as_unsigned, as_signed, as_floats;
} directions[] = {
    {MEANS_equal, MEANS_equal, MEANS_ordered_equal},
    {MEANS_not_equal, MEANS_not_equal, MEANS_unordered_not_equal},
    {MEANS_greater_equal_unsigned, MEANS_greater_equal_signed, MEANS_ordered_greater_equal},
    {MEANS_greater_unsigned, MEANS_greater_signed, MEANS_ordered_greater},
    {MEANS_less_equal_unsigned, MEANS_less_equal_signed, MEANS_ordered_less_equal},
    {MEANS_less_unsigned, MEANS_less_signed, MEANS_ordered_less},
};

static Meaning choose_comparison(const Op *op)
{
    struct Direction direction = directions[op_attributes(op)[0]->choice];
    Ordering ordering = (Ordering)attr_number(op_attributes(op)[1]);
    switch (domain_of(op->operands[0]->type)) {
    case BOOLEANS:
        return direction.as_unsigned;
    case UNSIGNED_INTEGERS:
        return ordering == AS_SIGNED ? direction.as_signed : direction.as_unsigned;
    case SIGNED_INTEGERS:
        return ordering == AS_UNSIGNED ? direction.as_unsigned : direction.as_signed;
    case FLOATS:
        return ordering == IN_TOTAL_ORDER ? NO_MEANING : direction.as_floats;
    default:
        return NO_MEANING;
    }
}

bool read_comparison(const Op *op, Comparison *comparison)
{
    if (op->info->def.data != &hlo_compare || !op_has(op, ELEMENTWISE))
        return false;
    Domain domain = domain_of(op->operands[0]->type);
    Meaning meaning = choose_comparison(op);
    *comparison = (Comparison){
        meaning_laws[directions[op_attributes(op)[0]->choice].as_signed].orders,
        domain == FLOATS ? VIEW_float : meaning_laws[meaning].view, domain != FLOATS || !meaning};
    return domain == FLOATS || meaning;
}

/* Of complex numbers, and of floats in their total order. */
static Fact compare_elements(const Eval *eval, const Type *type, const Fact *operands)
{
    Context *context = eval->context;
    bool is_less = element_precedes(context, type, operands[0], operands[1]);
    bool is_greater = element_precedes(context, type, operands[1], operands[0]);
    bool is_equal = type->kind == TYPE_COMPLEX
                        ? complex_apply(context, COMPLEX_EQUAL, type, operands).word
                        : !is_less && !is_greater;
    Orders wanted = meaning_laws[directions[op_attributes(eval->op)[0]->choice].as_signed].orders;
    if (wanted == (IF_LESS | IF_GREATER))
        return fact_word(!is_equal);
    return fact_word(
        (wanted & (is_less * IF_LESS | is_equal * IF_EQUAL | is_greater * IF_GREATER)) != 0);
}

const Operation hlo_compare = {.choose = choose_comparison,
                               .computed = ALL_NUMBERS,
                               .compute = compare_elements,
                               .gives = GIVES_BOOL};

static const Schema compare_schema = {
    .operands = "lhs: tensor, rhs: tensor",
    .results = "result: tensor<i1>",
    .attributes = "comparison_direction: direction, compare_type?: ordering",
    .enums = ENUMS(&direction_enum, &ordering_enum),
    .format = "$comparison_direction, $lhs, $rhs{, $compare_type}" ALL_TYPES,
};

const OpDef hlo_compare_rows[] = {
    {"stablehlo.compare", &compare_schema, OPERATION(&hlo_compare)},
    {0},
};
