/* Gives each instruction its handler, and copies into it what that handler needs. */
#include "interp/executor/machine.h"
#include "ops/eval/addresses.h"
#include "ops/lower/flow.h"
#include "ops/scalar/words.h"

static HandlerId choose_conversion(const Scalar *scalar)
{
    const Laws *laws = &meaning_laws[scalar->meaning];
    if (scalar->flags & (NO_SIGNED_WRAP | NO_UNSIGNED_WRAP) || laws->view == VIEW_float ||
        laws->result_view == VIEW_float)
        return HANDLE_SCALAR;
    return scalar->meaning == MEANS_resize_signed ? HANDLE_EXTEND_SIGN : HANDLE_KEEP_LOW_BITS;
}

static HandlerId choose_scalar(const Routine *routine, Instruction *at, const Step *step)
{
    Scalar scalar = step_scalar(routine->code, step);
    const Slot *operands = routine->operands + step->first_operand;
    Family family = meaning_laws[scalar.meaning].family;
    if (!scalar.from->is_word || !scalar.to->is_word)
        return HANDLE_SLOW_PATH;
    at->a = operands[0];
    at->b = operands[step->operand_count > 1];
    at->c = operands[step->operand_count - 1];
    at->width = (uint8_t)scalar.from->width;
    at->result_width = (uint8_t)scalar.to->width;
    at->flags = scalar.flags & (NO_SIGNED_WRAP | NO_UNSIGNED_WRAP);
    if (scalar.flags & (IS_EXACT | HAS_CLEAR_BITS))
        return HANDLE_SCALAR;
    if (family & (CONVERSION | SELECTION))
        return family == SELECTION ? HANDLE_SELECT : choose_conversion(&scalar);
    if (family & OF_INTEGERS || is_double(scalar.from))
        return (HandlerId)(HANDLE_MEANING + scalar.meaning);
    return is_single(scalar.from) ? (HandlerId)(HANDLE_MEANING_OF_SINGLES + scalar.meaning)
                                  : HANDLE_SCALAR;
}

static HandlerId choose_access(const Routine *routine, Instruction *at, const Step *step)
{
    const Slot *operands = routine->operands + step->first_operand;
    bool is_store = step->def->traits & STORES;
    if (is_store)
        at->result = *operands++;
    const Type *element = routine->code->types[at->result];
    if (!element->is_word || element != routine->code->types[operands[0]]->element)
        return HANDLE_SLOW_PATH;
    at->a = operands[0];
    at->operands = (Slots){operands + 1, step->operand_count - 1 - is_store};
    at->size = (uint8_t)element->size;
    return is_store ? HANDLE_STORE : HANDLE_LOAD;
}

static HandlerId choose_address_access(const Routine *routine, Instruction *at, const Step *step)
{
    const Slot *operands = routine->operands + step->first_operand;
    bool is_store = step->result_count == 0;
    const Type *type = is_store ? step->op->operands[0]->type : op_type(step->op);
    if (!type->is_word || type->size == 0 || type->width != 8 * type->size)
        return HANDLE_SLOW_PATH;
    if (is_store)
        at->result = operands[0];
    at->a = operands[step->operand_count - 1];
    at->size = (uint8_t)type->size;
    at->word = (stated_alignment(step->op) ?: type->size) - 1;
    return is_store ? HANDLE_ADDRESS_STORE : HANDLE_ADDRESS_LOAD;
}

/* Objects other than buffers are left to the slow path, which lets a callee own them. */
static HandlerId choose_call(const Routine *routine, Instruction *at, const Step *step)
{
    enum { MOST_ARGUMENTS = 32 };
    if (!step->callee || !has_body(step->callee) || step->operand_count > MOST_ARGUMENTS)
        return HANDLE_SLOW_PATH;
    at->callee = function_of(routine->arena.context, step->callee);
    at->operands = routine_slots(routine, step->first_operand, step->operand_count);
    for (uint32_t i = 0; i < step->operand_count; i++) {
        const Type *type = routine->code->types[at->operands.items[i]];
        if (!type->is_word && type->kind != TYPE_MEMREF)
            return HANDLE_SLOW_PATH;
        at->c |= (uint32_t)!type->is_word << i;
    }
    return HANDLE_CALL;
}

static HandlerId choose_for_step(const Routine *routine, Instruction *at)
{
    const Step *step = &routine->code->steps[at->origin];
    if (step->kind == STEP_EVALUATE && step->def == &iteration_step)
        return HANDLE_ITERATION;
    if (step->kind == STEP_EVALUATE && step->def == &in_bounds_step) {
        at->a = routine->operands[step->first_operand];
        at->b = routine->operands[step->first_operand + 1];
        return HANDLE_IN_BOUNDS;
    }
    switch (step->kind) {
    case STEP_SCALAR:
        return choose_scalar(routine, at, step);
    case STEP_CONSTANT:
        at->word = step->word;
        return holds_object(routine->code, at->result) ? HANDLE_SLOW_PATH : HANDLE_CONSTANT;
    case STEP_CALL:
        return choose_call(routine, at, step);
    default:
        if (step->def->traits & ACCESSES_ADDRESS)
            return choose_address_access(routine, at, step);
        return step->def->traits & (LOADS | STORES) ? choose_access(routine, at, step)
                                                    : HANDLE_SLOW_PATH;
    }
}

/* The debugger may stop at a return, and show what is in the frame. */
static HandlerId choose_return(const Routine *routine, Instruction *at)
{
    const Edge *edge = &routine->code->nodes[at->origin].edges[0];
    at->operands = routine_slots(routine, edge->first_argument, edge->argument_count);
    if (routine->is_debug && routine->object_slots.count > 0)
        return HANDLE_SLOW_PATH;
    for (size_t i = 0; i < at->operands.count; i++)
        if (holds_object(routine->code, at->operands.items[i]))
            return HANDLE_SLOW_PATH;
    return HANDLE_RETURN;
}

static HandlerId choose(const Routine *routine, Instruction *at)
{
    switch (at->kind) {
    case DO_STEP:
        return choose_for_step(routine, at);
    case DO_COUNT:
        return HANDLE_COUNT;
    case DO_PASS:
        return HANDLE_PASS;
    case DO_MOVE:
        return HANDLE_MOVE;
    case DO_JUMP:
        return HANDLE_JUMP;
    case DO_BRANCH:
        return HANDLE_BRANCH;
    case DO_NEXT:
        return holds_object(routine->code, at->result) ? HANDLE_SLOW_PATH : HANDLE_NEXT;
    case DO_RETURN:
        return choose_return(routine, at);
    default:
        return HANDLE_SLOW_PATH;
    }
}

void choose_handlers(Routine *routine)
{
    for (uint32_t i = 0; i < routine->instructions.count; i++) {
        Instruction *at = &routine->instructions.items[i];
        at->handler = choose(routine, at);
    }
}
