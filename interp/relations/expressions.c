/* The expressions of integers and the conditions of truths, from the scalar steps that write them.
 */
#include "interp/relations/relations.h"
#include "ops/scalar/symbolic.h"

static Slot operand_slot(const Relations *relations, const Step *step, size_t operand)
{
    return relations->code->operands[step->first_operand + operand];
}

/* The operands of a step with one or two. */
typedef struct OperandPair {
    const Symbolic *a, *b;
} OperandPair;

static OperandPair operands_of(Relations *relations, const Step *step)
{
    const Symbolic *a = expression_of(relations, operand_slot(relations, step, 0));
    return (OperandPair){
        a, expression_of(relations, operand_slot(relations, step, step->operand_count - 1))};
}

static Bounds operand_limits(const Relations *relations, const Step *step, size_t operand)
{
    return fact_limits(relations->code->types[operand_slot(relations, step, operand)]->width,
                       solved_operand(relations->function, step, operand));
}

static bool is_never_negative(Relations *relations, const Step *step, size_t operand)
{
    return operand_limits(relations, step, operand).min >= 0 ||
           proves_at_least(relations, point_of_step(relations, step), 1,
                           expression_of(relations, operand_slot(relations, step, operand)), 0);
}

static bool are_never_negative(Relations *relations, const Step *step)
{
    return is_never_negative(relations, step, step->operand_count - 1) &&
           (step->operand_count == 1 || is_never_negative(relations, step, 0));
}

/* Arithmetic that may wrap. */

static bool fits_by_ranges(const Relations *relations, const Step *step, unsigned width)
{
    Bounds a = operand_limits(relations, step, 0);
    Bounds b = operand_limits(relations, step, step->operand_count - 1);
    Bounds room = fact_limits(width, UNKNOWN);
    bool fits = step->meaning != MEANS_shift_left;
    for (int corner = 0; corner < 4 && fits; corner++) {
        __int128 result = corner & 1 ? a.min : a.max;
        int64_t other = corner & 2 ? b.min : b.max;
        if (step->meaning == MEANS_multiply)
            result *= other;
        else if (step->operand_count == 2)
            result += step->meaning == MEANS_add ? other : -(__int128)other;
        fits = room.min <= result && result <= room.max;
    }
    return fits;
}

/* What an operand is congruent to, so that a sum may wrap on the way and still end up right. */
static const Symbolic *unwrapped(const Relations *relations, const Symbolic *a, unsigned width)
{
    enum { LARGEST_UNWRAPPED = 12 };
    const SlotVariable *variable = variable_of(a);
    bool is_congruent = variable && variable->kind == VARIABLE_WRAPPED &&
                        relations->code->types[variable->quantity.slot]->width >= width;
    return is_congruent && variable->unwrapped->size <= LARGEST_UNWRAPPED ? variable->unwrapped : a;
}

/* Has the recent expressions that mention a variable worked out again, now that it is not needed.
 */
static void forget_mentions(Relations *relations, uint32_t first, const Symbolic *variable)
{
    for (uint32_t i = first; i < relations->expressed.count; i++) {
        SlotFacts *facts = &relations->slots[relations->expressed.items[i]];
        if (facts->step && symbolic_mentions(facts->expression, variable))
            facts->expression = NULL;
    }
}

static const Symbolic *wrapping_result(Relations *relations, const Step *step)
{
    Slot slot = step->first_result;
    unsigned width = relations->code->types[slot]->width;
    SymbolicOperator *function = symbolic_rule(step->meaning).function;
    OperandPair operands = operands_of(relations, step);
    const Symbolic *direct = function(operands.a, operands.b);
    if (!direct || step->flags & NO_SIGNED_WRAP || fits_by_ranges(relations, step, width))
        return direct;
    if (step->meaning != MEANS_shift_left)
        operands.b = unwrapped(relations, operands.b, width);
    const Symbolic *whole = function(unwrapped(relations, operands.a, width), operands.b) ?: direct;
    /* The proof may go round a loop and come back to this slot. */
    const Symbolic *wrapped = wrapped_variable(relations, slot, whole);
    relations->slots[slot].expression = wrapped;
    uint32_t first = relations->expressed.count;
    Point point = point_of_step(relations, step);
    bool is_whole = proves_fit(relations, point, whole, width);
    if (!is_whole && (whole == direct || !proves_fit(relations, point, direct, width))) {
        variable_of(wrapped)->may_wrap = true;
        return wrapped;
    }
    forget_mentions(relations, first, wrapped);
    return is_whole ? whole : direct;
}

/* Other arithmetic. */

static bool is_power_of_two(const Symbolic *a)
{
    return symbolic_is_constant(a) && a->constant > 0 && !(a->constant & (a->constant - 1));
}

static const Symbolic *resized(Relations *relations, const Step *step, Scalar scalar)
{
    enum { WIDEST_MODULUS = 32 };
    if (scalar.to->width < scalar.from->width)
        return wrapping_result(relations, step);
    const Symbolic *a = operands_of(relations, step).a;
    if (scalar.meaning != MEANS_resize_unsigned || scalar.to->width == scalar.from->width ||
        scalar.flags & HAS_CLEAR_BITS || is_never_negative(relations, step, 0))
        return a;
    if (scalar.from->width > WIDEST_MODULUS)
        return NULL;
    return symbolic_modulo(a, symbolic_constant(relations->algebra, 1LL << scalar.from->width));
}

static const Symbolic *arithmetic_result(Relations *relations, const Step *step)
{
    SymbolicRule rule = symbolic_rule(step->meaning);
    bool is_sum = step->meaning == MEANS_or && step->flags & HAS_CLEAR_BITS;
    if ((!rule.function && !is_sum) || step->meaning == MEANS_absolute)
        return NULL;
    OperandPair operands = operands_of(relations, step);
    if (is_sum)
        return symbolic_add(operands.a, operands.b);
    if (step->meaning == MEANS_remainder_unsigned && is_power_of_two(operands.b))
        return symbolic_modulo(operands.a, operands.b);
    bool is_quotient =
        step->meaning == MEANS_divide_signed || step->meaning == MEANS_divide_unsigned;
    bool is_remainder =
        step->meaning == MEANS_remainder_signed || step->meaning == MEANS_remainder_unsigned;
    if (!rule.is_unsigned && !is_quotient && !is_remainder)
        return rule.function(operands.a, operands.b);
    if (!are_never_negative(relations, step))
        return rule.is_unsigned ? NULL : rule.function(operands.a, operands.b);
    if (is_quotient || is_remainder)
        return (is_quotient ? symbolic_floor_divide : symbolic_modulo)(operands.a, operands.b);
    return rule.function(operands.a, operands.b);
}

/* Some results are from 0 up to an operand that is not negative, whatever the other one is. */
static const Symbolic *bounded_result(Relations *relations, const Step *step)
{
    enum { FIRST = 1, SECOND = 2 };
    static const uint8_t bounding[MEANING_COUNT] = {
        [MEANS_and] = FIRST | SECOND,         [MEANS_min_unsigned] = FIRST | SECOND,
        [MEANS_divide_unsigned] = FIRST,      [MEANS_remainder_unsigned] = FIRST | SECOND,
        [MEANS_shift_right_unsigned] = FIRST, [MEANS_shift_right_signed] = FIRST};
    SlotVariable *variable = NULL;
    for (size_t i = 0; i < 2; i++) {
        if (!(bounding[step->meaning] >> i & 1) || !is_never_negative(relations, step, i))
            continue;
        const Symbolic *operand = expression_of(relations, operand_slot(relations, step, i));
        bool is_divisor = step->meaning == MEANS_remainder_unsigned && i == 1;
        variable = variable
                       ?: variable_new(relations, VARIABLE_FREE,
                                       (SlotQuantity){step->first_result, ITS_VALUE});
        bound_position(relations, variable, symbolic_linear(operand, 1, !is_divisor));
    }
    return variable ? variable->name : NULL;
}

static const Symbolic *selected(Relations *relations, const Step *step)
{
    const Symbolic *condition = condition_of(relations, operand_slot(relations, step, 0));
    Point point = point_of_step(relations, step);
    if (proves(relations, point, condition))
        return expression_of(relations, operand_slot(relations, step, 1));
    if (proves(relations, point, symbolic_not(condition)))
        return expression_of(relations, operand_slot(relations, step, 2));
    return variable_new(relations, VARIABLE_SELECTED, (SlotQuantity){step->first_result, ITS_VALUE})
        ->name;
}

static const Symbolic *scalar_expression(Relations *relations, const Step *step)
{
    Scalar scalar = step_scalar(relations->code, step);
    if (!has_expressions(scalar.from))
        return NULL;
    if (scalar.meaning == MEANS_select)
        return selected(relations, step);
    if (meaning_may_wrap(scalar.meaning))
        return wrapping_result(relations, step);
    if (scalar.meaning == MEANS_resize_signed || scalar.meaning == MEANS_resize_unsigned)
        return resized(relations, step, scalar);
    return arithmetic_result(relations, step) ?: bounded_result(relations, step);
}

/* Conditions. */

/* A remainder is zero, or is not, whichever way its division rounds. NULL if it is none. */
static const Symbolic *as_modulo(Relations *relations, Slot slot)
{
    const Step *step = writer_of(relations, slot);
    if (!step || step->kind != STEP_SCALAR || step->meaning != MEANS_remainder_signed)
        return NULL;
    OperandPair operands = operands_of(relations, step);
    return symbolic_is_constant(operands.b) ? symbolic_modulo(operands.a, operands.b) : NULL;
}

/* Read as unsigned, the negative numbers come after the others. */
static const Symbolic *unsigned_below(Relations *relations, const Step *step, size_t lesser)
{
    OperandPair operands = operands_of(relations, step);
    const Symbolic *a = lesser == 0 ? operands.a : operands.b;
    const Symbolic *b = lesser == 0 ? operands.b : operands.a;
    const Symbolic *zero = symbolic_constant(relations->algebra, 0);
    const Symbolic *a_is_low =
        symbolic_at_least(is_never_negative(relations, step, lesser) ? zero : a, zero);
    const Symbolic *b_is_high =
        symbolic_below(is_never_negative(relations, step, 1 - lesser) ? zero : b, zero);
    const Symbolic *is_below = symbolic_below(a, b);
    return symbolic_either(symbolic_both(a_is_low, symbolic_either(b_is_high, is_below)),
                           symbolic_both(b_is_high, is_below));
}

const Symbolic *operands_compare(Relations *relations, const Step *step, Meaning comparison)
{
    SymbolicRule rule = symbolic_rule(comparison);
    if (rule.is_unsigned) {
        Orders orders = meaning_laws[comparison].orders;
        bool is_strict = !(orders & IF_EQUAL);
        const Symbolic *below = unsigned_below(relations, step, !(orders & IF_LESS) == is_strict);
        return is_strict ? below : symbolic_not(below);
    }
    OperandPair operands = operands_of(relations, step);
    if (is_equality_test(comparison) && symbolic_is(operands.b, 0))
        operands.a = as_modulo(relations, operand_slot(relations, step, 0)) ?: operands.a;
    return rule.function(operands.a, operands.b);
}

static const Symbolic *scalar_condition(Relations *relations, const Step *step)
{
    Scalar scalar = step_scalar(relations->code, step);
    if (is_integer_predicate(scalar.meaning) && has_expressions(scalar.from))
        return operands_compare(relations, step, scalar.meaning);
    if (!type_is_signless(scalar.from, 1))
        return NULL;
    const Symbolic *operands[3];
    for (size_t i = 0; i < step->operand_count; i++)
        operands[i] = condition_of(relations, operand_slot(relations, step, i));
    return logic_expression(&scalar, operands);
}

/* Slots. */

static const Symbolic *defined_expression(Relations *relations, Slot slot, bool is_truth)
{
    if (relations->slots[slot].node)
        return parameter_expression(relations, (SlotQuantity){slot, ITS_VALUE});
    const Step *step = writer_of(relations, slot);
    if (!step)
        return NULL;
    if (step->kind == STEP_COPY)
        return quantity_expression(relations,
                                   (SlotQuantity){operand_slot(relations, step, 0), ITS_VALUE});
    if (step->kind == STEP_SCALAR)
        return (is_truth ? scalar_condition : scalar_expression)(relations, step);
    return step->kind == STEP_EVALUATE && !is_truth ? result_expression(relations, slot) : NULL;
}

/* NULL if the slot has to be a variable. */
static const Symbolic *find_expression(Relations *relations, Slot slot, bool is_truth)
{
    const Symbolic *found = solved_expression(relations, (SlotQuantity){slot, ITS_VALUE});
    if (found || !relations_descend(relations))
        return found;
    found = defined_expression(relations, slot, is_truth);
    relations->depth--;
    LIST_PUSH(&relations->arena, &relations->expressed, slot);
    /* A question about a loop may have come back to the slot, and given it a variable. */
    return found ?: relations->slots[slot].expression;
}

static const Symbolic *free_name(Relations *relations, Slot slot)
{
    return variable_new(relations, VARIABLE_FREE, (SlotQuantity){slot, ITS_VALUE})->name;
}

const Symbolic *expression_of(Relations *relations, Slot slot)
{
    const Symbolic **place = &relations->slots[slot].expression;
    /* Slot 0 stands for another unknown at each use. */
    if (!*place || slot == 0)
        *place =
            (slot ? find_expression(relations, slot, false) : NULL) ?: free_name(relations, slot);
    return *place;
}

const Symbolic *condition_of(Relations *relations, Slot slot)
{
    const Symbolic **place = &relations->slots[slot].expression;
    if (!*place)
        *place = find_expression(relations, slot, true)
                     ?: symbolic_above(free_name(relations, slot),
                                       symbolic_constant(relations->algebra, 0));
    return *place;
}

const Symbolic *quantity_expression(Relations *relations, SlotQuantity quantity)
{
    if (quantity.axis != ITS_VALUE)
        return extent_expression(relations, quantity.slot, quantity.axis);
    return relations->code->types[quantity.slot]->width == 1
               ? condition_of(relations, quantity.slot)
               : expression_of(relations, quantity.slot);
}
