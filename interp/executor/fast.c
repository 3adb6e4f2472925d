/* The fast loop. Each handler does the usual case of an instruction, and gives the next one. If it
 * gives NULL instead, it has changed nothing, and the slow path does that instruction. */
#include <limits.h>

#include "interp/executor/access.h"
#include "ops/scalar/words.h"

/* A function's arguments are its first slots after the empty one. */
enum { FIRST_ARGUMENT = 1 };

INLINE const Instruction *next_if(const Instruction *at, bool is_done)
{
    return is_done ? at + 1 : NULL;
}

INLINE const Instruction *give(const Instruction *at, uint64_t *slots, uint64_t word)
{
    slots[at->result] = word;
    return at + 1;
}

/* Scalars. */

#define INTEGER(name, ...)                                                                        \
    INLINE const Instruction *do_##name(const Instruction *at, uint64_t *slots)                   \
    {                                                                                             \
        uint64_t word;                                                                            \
        bool is_usual =                                                                           \
            on_words_##name(at->width, slots[at->a], slots[at->b], &word) &&                      \
            !(at->flags && wraps_words_##name(at->width, slots[at->a], slots[at->b], at->flags)); \
        return is_usual ? give(at, slots, word) : NULL;                                           \
    }
#define COMPARE(...)
#include "ops/scalar/integer.def"

static const Instruction *do_scalar(const Frame *frame, const Instruction *at, uint64_t *slots)
{
    const Routine *routine = frame->routine;
    Scalar scalar = step_scalar(routine->code, &routine->code->steps[at->origin]);
    uint64_t words[] = {slots[at->a], slots[at->b], slots[at->c]};
    return next_if(at, scalar_on_words(routine->arena.context, &scalar, words, &slots[at->result]));
}

/* Control. */

INLINE const Instruction *do_next(const Instruction *at, uint64_t *slots)
{
    uint64_t mask = word_mask(at->width);
    if (!counter_continues(slots[at->result], slots[at->a], slots[at->b], mask))
        return at + 1;
    slots[at->result] = (slots[at->result] + slots[at->b]) & mask;
    return at + at->target;
}

INLINE const Instruction *do_count(Machine *machine, const Instruction *at)
{
    if (machine->op_count >= machine->pause_at)
        return NULL;
    machine->op_count += at->a;
    return at + 1;
}

INLINE const Instruction *do_pass(Instruction *at)
{
    if (UNLIKELY(at->countdown == 1))
        return NULL;
    at->countdown--;
    return at + 1;
}

static uint16_t guarded_handler(const Guard *guard, const Instruction *at, const uint64_t *slots)
{
    while (guard->at != at)
        guard++;
    bool may_stop = ((slots[guard->slot] - guard->first) & guard->mask) <= guard->span;
    return may_stop ? HANDLE_SLOW_PATH : guard->handler;
}

/* Calls. Each of the two gives false, or changes the top frame. */

INLINE void copy_words(uint64_t *target, const uint64_t *slots, Slots sources)
{
    for (size_t i = 0; i < sources.count; i++)
        target[i] = slots[sources.items[i]];
}

/* Bit i of `c` is set if argument i is a buffer. */
INLINE bool do_call(Machine *machine, Frame *caller, const uint64_t *slots)
{
    const Instruction *at = caller->at;
    const Routine *callee = at->callee->routine;
    size_t base = caller->base + caller->routine->slot_count;
    if (!callee || machine->depth == machine->frame_capacity ||
        base + callee->slot_count > machine->stack_capacity)
        return false;
    uint64_t *arguments = machine->stack + base + FIRST_ARGUMENT;
    prepare_slots(callee, machine->stack + base);
    copy_words(arguments, slots, at->operands);
    for (uint32_t rest = at->c; rest; rest &= rest - 1)
        object_retain(object_in(arguments[__builtin_ctz(rest)]));
    machine->frames[machine->depth++] = (Frame){callee, callee->instructions.items, base, 0};
    return true;
}

INLINE bool do_return(Machine *machine, Frame *frame, const uint64_t *slots)
{
    if (machine->depth == 1 || frame[-1].marked_count > 0)
        return false;
    Frame *caller = frame - 1;
    copy_words(machine->stack + caller->base + caller->at++->result, slots, frame->at->operands);
    machine_pop(machine);
    return true;
}

#define ON_DOUBLES(function, ...) \
    function(double_from_bits(slots[at->a]), double_from_bits(slots[at->b]), ##__VA_ARGS__)
#define ON_SINGLES(function, ...) \
    function(single_from_bits(slots[at->a]), single_from_bits(slots[at->b]), ##__VA_ARGS__)

// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity)
INLINE const Instruction *handle(Machine *machine, const Frame *frame, const Instruction *at,
                                 uint64_t *slots)
{
    switch (UNLIKELY(at->handler == HANDLE_GUARD) ? guarded_handler(machine->guards, at, slots)
                                                  : at->handler) {
    case HANDLE_COUNT:
        return do_count(machine, at);
    case HANDLE_PASS:
        return do_pass((Instruction *)at);
    case HANDLE_CONSTANT:
        return give(at, slots, at->word);
    case HANDLE_MOVE:
        return give(at, slots, slots[at->a]);
    case HANDLE_JUMP:
        return at + at->target;
    case HANDLE_BRANCH:
        /* The hint keeps this a jump, which the processor predicts instead of waiting for. */
        return __builtin_expect_with_probability(slots[at->a] != 0, 1, 0.999) ? at + at->target
                                                                              : at + at->otherwise;
    case HANDLE_NEXT:
        return do_next(at, slots);
    case HANDLE_ITERATION:
        return next_if(at, !machine->host.races || fork_advance_at_once(machine->host.races));
    case HANDLE_IN_BOUNDS:
        return stays_in_bounds(&machine->host, slots[at->a], slots[at->b])
                   ? give(at, slots, slots[at->b])
                   : NULL;
    case HANDLE_LOAD:
        return next_if(at, load_element(machine, frame, at, slots));
    case HANDLE_STORE:
        return next_if(at, store_element(machine, frame, at, slots));
    case HANDLE_ADDRESS_LOAD:
        return next_if(at, load_address(machine, frame, at, slots));
    case HANDLE_ADDRESS_STORE:
        return next_if(at, store_address(machine, frame, at, slots));
    case HANDLE_SELECT:
        return give(at, slots, slots[slots[at->a] ? at->b : at->c]);
    case HANDLE_EXTEND_SIGN:
        return give(at, slots,
                    (uint64_t)word_signed(slots[at->a], at->width) & word_mask(at->result_width));
    case HANDLE_KEEP_LOW_BITS:
        return give(at, slots, slots[at->a] & word_mask(at->result_width));
    case HANDLE_SCALAR:
        return do_scalar(frame, at, slots);

#define INTEGER(name, ...)              \
    case HANDLE_MEANING + MEANS_##name: \
        return do_##name(at, slots);
#define COMPARE(name, ...)              \
    case HANDLE_MEANING + MEANS_##name: \
        return give(at, slots, holds_words_##name(at->width, slots[at->a], slots[at->b]));
#include "ops/scalar/integer.def"

#define FLOAT(name, ...)                                                                    \
    case HANDLE_MEANING + MEANS_##name:                                                     \
        return give(                                                                        \
            at, slots,                                                                      \
            double_to_bits(ON_DOUBLES(on_doubles_##name, double_from_bits(slots[at->c])))); \
    case HANDLE_MEANING_OF_SINGLES + MEANS_##name:                                          \
        return give(                                                                        \
            at, slots,                                                                      \
            single_to_bits(ON_SINGLES(on_singles_##name, single_from_bits(slots[at->c]))));
#define FLOAT_COMPARE(name, ...)                                  \
    case HANDLE_MEANING + MEANS_##name:                           \
        return give(at, slots, ON_DOUBLES(holds_doubles_##name)); \
    case HANDLE_MEANING_OF_SINGLES + MEANS_##name:                \
        return give(at, slots, ON_SINGLES(holds_doubles_##name));
#include "ops/scalar/float.def"

    default:
        return NULL;
    }
}

/* Runs the top frame up to an instruction that `handle` does not do. */
static void run_frame(Machine *machine, Frame *frame, uint64_t *slots)
{
    const Instruction *at = frame->at;
    for (const Instruction *next = at; next; next = handle(machine, frame, at, slots))
        at = next;
    frame->at = at;
}

/* NULL unless the instruction is a scalar step that gives a float. */
INLINE const FloatFormat *format_given(const Routine *routine, const Instruction *at)
{
    const Code *code = routine->code;
    bool is_scalar = at->kind == DO_STEP && code->steps[at->origin].kind == STEP_SCALAR;
    return is_scalar && code->types[at->result]->kind == TYPE_FLOAT
               ? code->types[at->result]->format
               : NULL;
}

/* The formats of a byte or less have NaNs in other places. */
INLINE bool is_surely_finite(const FloatFormat *format, uint64_t bits)
{
    uint64_t ones = word_mask(format->exponent_bits);
    return format->exponent_bits + format->fraction_bits > CHAR_BIT &&
           (bits >> format->fraction_bits & ones) != ones;
}

/* The same for a host with `stop_on`. A step that gives a NaN or an infinity is taken back, so that
 * the slow path can judge it. */
static void run_frame_while_finite(Machine *machine, Frame *frame, uint64_t *slots)
{
    machine->checked_steps++;
    for (const Instruction *next = frame->at; next;) {
        const Instruction *at = frame->at = next;
        const FloatFormat *format = format_given(frame->routine, at);
        uint64_t old = format ? slots[at->result] : 0;
        next = handle(machine, frame, at, slots);
        if (next && format && !is_surely_finite(format, slots[at->result])) {
            slots[at->result] = old;
            return;
        }
    }
}

void run_fast(Machine *machine)
{
    for (bool goes_on = true; goes_on;) {
        Frame *frame = top_frame(machine);
        uint64_t *slots = machine->stack + frame->base;
        if (UNLIKELY(machine->host.stop_on))
            run_frame_while_finite(machine, frame, slots);
        else
            run_frame(machine, frame, slots);
        if (frame->at->handler == HANDLE_CALL)
            goes_on = do_call(machine, frame, slots);
        else
            goes_on = frame->at->handler == HANDLE_RETURN && do_return(machine, frame, slots);
    }
}
