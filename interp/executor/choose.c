/* Gives each instruction the quickest handler that fits it. */
#include "interp/executor/handlers.h"
#include "interp/executor/machine.h"

typedef struct Chooser {
    Routine *routine;
    /* By slot: the value of a constant, where it is a power of two. */
    uint64_t *powers_of_two;
} Chooser;

static Slot add_preset(Routine *routine, uint64_t word)
{
    LIST_PUSH(&routine->arena, &routine->presets, (Preset){routine->slot_count, word});
    return routine->slot_count++;
}

/* The careful interpreter still sees the division, since it reads the step. */
static Meaning avoid_division(const Chooser *chooser, Instruction *at, Meaning meaning)
{
    uint64_t divisor = chooser->powers_of_two[at->b];
    bool is_positive = word_signed(divisor, at->width) > 0;
    bool is_floor = meaning == MEANS_floor_divide_signed && is_positive;
    if (divisor && (meaning == MEANS_divide_unsigned || is_floor)) {
        at->b = add_preset(chooser->routine, (uint64_t)__builtin_ctzll(divisor));
        return is_floor ? MEANS_shift_right_signed : MEANS_shift_right_unsigned;
    }
    if ((divisor && meaning == MEANS_remainder_unsigned) ||
        (is_positive && meaning == MEANS_floor_modulo)) {
        at->b = add_preset(chooser->routine, divisor - 1);
        return MEANS_and;
    }
    return meaning;
}

static Handler choose_conversion(const Scalar *scalar)
{
    bool has_flags = scalar->flags & (NO_SIGNED_WRAP | NO_UNSIGNED_WRAP);
    if (has_flags || scalar->meaning > MEANS_reinterpret)
        return HANDLE_CONVERT;
    return scalar->meaning == MEANS_resize_signed ? HANDLE_EXTEND_SIGN : HANDLE_KEEP_LOW_BITS;
}

static Handler choose_scalar(const Chooser *chooser, Instruction *at, const Step *step)
{
    Scalar scalar = step_scalar(chooser->routine->code, step);
    const Slot *operands = chooser->routine->operands + step->first_operand;
    Family family = meaning_laws[scalar.meaning].family;
    if (!scalar.from->is_word || !scalar.to->is_word || scalar.flags & IS_EXACT)
        return HANDLE_CAREFULLY;
    at->a = operands[0];
    at->b = operands[step->operand_count > 1];
    at->c = operands[step->operand_count - 1];
    at->width = (uint8_t)scalar.from->width;
    at->result_width = (uint8_t)scalar.to->width;
    at->flags = scalar.flags & (NO_SIGNED_WRAP | NO_UNSIGNED_WRAP);
    if (family >= CONVERSION)
        return family == SELECTION ? HANDLE_SELECT : choose_conversion(&scalar);

    bool is_native = (at->width == 64 || at->width == 32) && !at->flags;
    if (!is_native && family > INTEGER_COMPARISON)
        return HANDLE_CAREFULLY;
    Variant variant = at->width == 64 ? AT_64 : AT_32;
    if (!is_native)
        variant = AT_ANY;
    bool is_comparison = family == INTEGER_COMPARISON || family == FLOAT_COMPARISON;
    if (is_comparison && at[1].kind == DO_BRANCH && at[1].a == at->result)
        variant += BRANCH_AT_64;
    Meaning meaning = is_native ? avoid_division(chooser, at, scalar.meaning) : scalar.meaning;
    return SCALAR_HANDLER(meaning, variant);
}

static Handler choose_access(const Routine *routine, Instruction *at, const Step *step)
{
    const Slot *operands = routine->operands + step->first_operand;
    bool is_store = step->def->traits & STORES;
    if (is_store)
        at->result = *operands++;
    size_t rank = step->operand_count - 1 - is_store;
    const Type *element = routine->code->types[at->result];
    if (!element->is_word || element != routine->code->types[operands[0]]->element)
        return HANDLE_CAREFULLY;
    bool is_short = rank == 1 || rank == 2;
    at->a = operands[0];
    at->b = is_short ? operands[1] : (Slot)(operands + 1 - routine->operands);
    at->c = is_short ? operands[rank] : (Slot)rank;
    return ACCESS_HANDLER(is_store ? FIRST_STORE : FIRST_LOAD, is_short ? (int)rank : RANK_ANY,
                          __builtin_ctz(element->size));
}

static bool passes_only_words(const Code *code, const Step *step)
{
    for (uint32_t i = 0; i < step->operand_count; i++)
        if (holds_object(code, step_operands(code, step).items[i]))
            return false;
    return true;
}

static Handler choose_for_step(const Chooser *chooser, Instruction *at)
{
    const Code *code = chooser->routine->code;
    const Step *step = &code->steps[at->origin];
    switch (step->kind) {
    case STEP_SCALAR:
        return choose_scalar(chooser, at, step);
    case STEP_CONSTANT:
        at->a = (Slot)step->word;
        at->b = (Slot)(step->word >> 32);
        return holds_object(code, at->result) ? HANDLE_CAREFULLY : HANDLE_CONSTANT;
    case STEP_CALL:
        if (!step->callee || !has_body(step->callee) || !passes_only_words(code, step))
            return HANDLE_CAREFULLY;
        at->callee = function_of(chooser->routine->arena.context, step->callee);
        at->c = step->first_operand;
        return HANDLE_CALL;
    default:
        return step->def->traits & (LOADS | STORES) ? choose_access(chooser->routine, at, step)
                                                    : HANDLE_CAREFULLY;
    }
}

static Handler choose_return(const Routine *routine, Instruction *at)
{
    const Edge *edge = &routine->code->nodes[at->origin].edges[0];
    if (routine->object_slots.count > 0 || edge->argument_count > 1)
        return HANDLE_CAREFULLY;
    at->a = edge->argument_count > 0 ? routine->operands[edge->first_argument] : 0;
    return HANDLE_RETURN;
}

static Handler choose(const Chooser *chooser, Instruction *at)
{
    switch (at->kind) {
    case DO_STEP:
        return choose_for_step(chooser, at);
    case DO_COUNT:
        return HANDLE_COUNT;
    case DO_MOVE:
        if (at[1].kind == DO_MOVE)
            return HANDLE_MOVE_TWICE;
        return at[1].kind == DO_JUMP ? HANDLE_MOVE_AND_JUMP : HANDLE_MOVE;
    case DO_JUMP:
        return HANDLE_JUMP;
    case DO_BRANCH:
        return HANDLE_BRANCH;
    case DO_NEXT:
        if (holds_object(chooser->routine->code, at->result))
            return HANDLE_CAREFULLY;
        return at->width == 64 ? HANDLE_NEXT_64 : HANDLE_NEXT;
    case DO_RETURN:
        return choose_return(chooser->routine, at);
    default:
        return HANDLE_CAREFULLY;
    }
}

static bool *find_jump_targets(const Routine *routine)
{
    bool *is_target = SCRATCH(routine->arena.context, bool, routine->instructions.count);
    for (uint32_t i = 0; i < routine->instructions.count; i++) {
        const Instruction *at = &routine->instructions.items[i];
        if (at->kind == DO_BRANCH)
            is_target[i + (uint32_t)at->otherwise] = true;
        if (at->kind >= DO_JUMP && at->kind <= DO_NEXT)
            is_target[i + (uint32_t)at->target] = true;
    }
    return is_target;
}

/* For an instruction that can only be reached from the arithmetic before it. */
static Carry choose_carry(const Instruction *at)
{
    if (at->a == at[-1].result)
        return CARRIES_A;
    return at->b == at[-1].result ? CARRIES_B : CARRIES_NEITHER;
}

void choose_handlers(Routine *routine)
{
    const void *const *handlers = run_fast(NULL);
    Chooser chooser = {routine, SCRATCH(routine->arena.context, uint64_t, routine->slot_count)};
    const Code *code = routine->code;
    for (const Step *step = code->steps; step < code->steps + code->step_count; step++)
        if (step->kind == STEP_CONSTANT && __builtin_popcountll(step->word) == 1)
            chooser.powers_of_two[step->first_result] = step->word;
    const bool *is_target = find_jump_targets(routine);
    bool follows_arithmetic = false;
    for (uint32_t i = 0; i < routine->instructions.count; i++) {
        Instruction *at = &routine->instructions.items[i];
        Handler handler = choose(&chooser, at);
        bool is_arithmetic = handler >= FIRST_SCALAR;
        bool may_carry = is_arithmetic && follows_arithmetic && !is_target[i];
        at->handler = handlers[handler + (may_carry ? choose_carry(at) : CARRIES_NEITHER)];
        follows_arithmetic = is_arithmetic;
    }
}
