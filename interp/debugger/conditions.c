/* Testing the condition of a breakpoint. */
#include "interp/debugger/expression.h"

void release_condition(Context *context, const Condition *condition)
{
    for (; condition; condition = condition->next)
        fact_release(context, condition->literal);
}

static Order order_of_sign(int sign)
{
    if (sign == 0)
        return EQUAL;
    return sign < 0 ? BELOW : ABOVE;
}

/* Integers compare as they are printed. */
static Order compare(Context *context, const Type *type, Fact a, Fact b)
{
    if (type->format) {
        double left = number_to_double(type, a);
        double right = number_to_double(type, b);
        return __builtin_isunordered(left, right) ? UNORDERED
                                                  : order_of_sign((left > right) - (left < right));
    }
    bool is_signed = prints_signed(type);
    if (type->is_word && is_signed) {
        int64_t left = word_signed(a.word, type->width);
        int64_t right = word_signed(b.word, type->width);
        return order_of_sign((left > right) - (left < right));
    }
    mpz_srcptr left = number_to_big(context, type, a, is_signed);
    return order_of_sign(mpz_cmp(left, number_to_big(context, type, b, is_signed)));
}

static bool is_nan(const Type *type, Fact fact)
{
    return type && type->format && fact_is_number(fact) &&
           __builtin_isnan(number_to_double(type, fact));
}

/* The literals `poison` and `nan` equal what they name. */
static bool comparison_holds(Debugger *debugger, const Condition *condition)
{
    const Frame *frame = top_frame(&debugger->machine);
    Selection left = select_in(debugger, frame, &condition->left);
    Fact right = condition->right.value ? select_in(debugger, frame, &condition->right).fact
                                        : condition->literal;
    if (right.kind == FACT_POISON && !condition->right.value && fact_is_constant(left.fact))
        return condition->relation & (left.fact.kind == FACT_POISON ? EQUAL : UNORDERED);
    if (!condition->right.value && is_nan(left.type, right) && is_nan(left.type, left.fact))
        return condition->relation & EQUAL;
    return fact_is_number(left.fact) && fact_is_number(right) &&
           condition->relation & compare(debugger->context, left.type, left.fact, right);
}

bool condition_holds(Debugger *debugger, const Condition *condition)
{
    Temporaries mark = temporaries_mark(debugger->context);
    while (condition && comparison_holds(debugger, condition))
        condition = condition->next;
    temporaries_drop(debugger->context, mark);
    return !condition;
}

static bool tests_one_word(const Debugger *debugger, const Condition *condition)
{
    const Value *value = condition->left.value;
    return type_is_integer_or_index(value->type) && condition->literal.kind == FACT_WORD &&
           !binding_of(debugger, value);
}

/* The guard may pass too much, which is harmless: for `<` it includes the literal itself. */
bool condition_guard(const Debugger *debugger, const Condition *condition, Guard *guard)
{
    while (condition && !tests_one_word(debugger, condition))
        condition = condition->next;
    if (!condition)
        return false;
    const Value *value = condition->left.value;
    uint64_t mask = word_mask(value->type->width);
    uint64_t least = prints_signed(value->type) ? mask / 2 + 1 : 0;
    uint64_t literal = condition->literal.word;
    uint64_t first = condition->relation & BELOW ? least : literal;
    uint64_t last = condition->relation & ABOVE ? least - 1 : literal;
    if (condition->relation & UNORDERED) {
        first = literal + 1;
        last = literal - 1;
    }
    *guard =
        (Guard){.slot = value->slot, .first = first, .span = (last - first) & mask, .mask = mask};
    return true;
}
