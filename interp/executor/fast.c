/* The fast loop. Each handler is stamped out from the same lines as every other use of a meaning.
 *
 * This is the one place where macros jump and use locals: `at` is the instruction, and `slots` the
 * frame. A handler that gives up must not have changed anything.
 *
 * A result that went through its slot would reach the next op about ten cycles later. So it is also
 * *carried* there, in `word`, `real` or `single`. */
#include "interp/executor/handlers.h"
#include "interp/executor/machine.h"
#include "ops/scalar/words.h"

/* The element's first byte in its storage, or false if the careful interpreter should look. */
INLINE bool locate(const Routine *routine, const Instruction *at, const uint64_t *slots,
                   AccessRank rank, size_t size, size_t *byte)
{
    const Array *array = (Fact){.word = slots[at->a]}.array;
    const Slot *indices = rank == RANK_ANY ? routine->operands + at->b : (Slot[]){at->b, at->c};
    uint64_t place = (uint64_t)array->offset;
    for (size_t axis = 0; axis < (rank == RANK_ANY ? at->c : rank); axis++) {
        uint64_t index = slots[indices[axis]];
        if (UNLIKELY(index >= (uint64_t)array->extents[axis]))
            return false;
        place += index * (uint64_t)array->strides[axis];
    }
    *byte = (size_t)array->origin + place * size;
    return *byte < array->storage->size && *byte + size <= array->storage->size;
}

INLINE Storage *storage_of(const Instruction *at, const uint64_t *slots)
{
    return (Fact){.word = slots[at->a]}.array->storage;
}

INLINE bool is_defined(const Storage *storage, size_t byte, size_t size)
{
    return !storage->defined ||
           word_load(storage->defined + byte, size) == (0x0101010101010101 & word_mask(8 * size));
}

INLINE bool load(const Routine *routine, const Instruction *at, uint64_t *slots, AccessRank rank,
                 size_t size)
{
    const Storage *storage = storage_of(at, slots);
    size_t byte;
    if (UNLIKELY(!locate(routine, at, slots, rank, size, &byte) ||
                 !is_defined(storage, byte, size)))
        return false;
    slots[at->result] = word_load(storage->bytes + byte, size);
    return true;
}

INLINE bool store(const Routine *routine, const Instruction *at, const uint64_t *slots,
                  AccessRank rank, size_t size)
{
    Storage *storage = storage_of(at, slots);
    size_t byte;
    if (UNLIKELY(!locate(routine, at, slots, rank, size, &byte) || storage->is_read_only))
        return false;
    word_store(storage->bytes + byte, size, slots[at->result]);
    if (UNLIKELY(!is_defined(storage, byte, size)))
        storage_mark(routine->arena.context, storage, byte, size, true);
    return true;
}

static bool convert(const Routine *routine, const Instruction *at, uint64_t *slots)
{
    Scalar scalar = step_scalar(routine->code, &routine->code->steps[at->origin]);
    uint64_t word;
    if (!convert_word(&scalar, slots[at->a], &word))
        return false;
    slots[at->result] = word;
    return true;
}

/* Pushes the callee's frame, if it has run before and there is room. */
INLINE bool call(Machine *machine, Frame *caller, const Instruction *at, uint64_t *slots)
{
    const Function *callee = at->callee;
    const Routine *routine = callee->routine;
    size_t size = caller->routine->slot_count;
    if (UNLIKELY(!routine || machine->depth == machine->frame_capacity ||
                 caller->base + size + routine->slot_count > machine->stack_capacity))
        return false;
    /* A function's arguments are its first slots after the empty one. */
    const Slot *arguments = caller->routine->operands + at->c;
    for (uint32_t i = 0; i < callee->argument_count; i++)
        slots[size + 1 + i] = slots[arguments[i]];
    prepare_slots(routine, slots + size);
    caller->at = at;
    caller[1] = (Frame){routine, NULL, caller->base + size, 0};
    machine->depth++;
    return true;
}

INLINE const void *guarded_handler(const Guard *guard, const Instruction *at, const uint64_t *slots,
                                   const void *careful)
{
    while (guard->at != at)
        guard++;
    return ((slots[guard->slot] - guard->first) & guard->mask) <= guard->span ? careful
                                                                              : guard->handler;
}

#define GO(distance)        \
    do {                    \
        at += (distance);   \
        goto * at->handler; \
    } while (0)

#define GO_ON_IF(is_done)         \
    do {                          \
        if (UNLIKELY(!(is_done))) \
            goto carefully;       \
        DROP_FLOATS;              \
        GO(1);                    \
    } while (0)

/* Two jumps, so that the processor predicts the guest's branch instead of waiting for it. */
#define BRANCH_ON(condition) \
    do {                     \
        if (condition)       \
            GO(at->target);  \
        GO(at->otherwise);   \
    } while (0)

#define A slots[at->a]
#define B slots[at->b]
#define C slots[at->c]
#define RESULT slots[at->result]

/* The three ways into a handler, which leave the operands in `first` and `first`_b. */
#define ENTER(label, first, from_bits)             \
    label##_carrying_b : first##_b = first;        \
    first = from_bits(A);                          \
    goto label##_loaded;                           \
    label:                                         \
    first = from_bits(A);                          \
    label##_carrying_a : first##_b = from_bits(B); \
    label##_loaded:

#define ENTER_WORDS(label) ENTER(label, word, (uint64_t))
#define ENTER_DOUBLES(label) ENTER(label, real, double_from_bits)
#define ENTER_SINGLES(label) ENTER(label, single, single_from_bits)

/* No float register survives a call. Saying so keeps the carried floats out of memory. */
#define DROP_FLOATS (real = 0, single = 0)

#define INTEGER_HANDLER(label, is_done) \
    ENTER_WORDS(label)                  \
    if (UNLIKELY(!(is_done)))           \
        goto carefully;                 \
    RESULT = word = result;             \
    DROP_FLOATS;                        \
    GO(1);

#define COMPARISON_HANDLERS(enter, name, W, holds)  \
    enter(name##_##W) RESULT = word = holds;        \
    GO(1);                                          \
    enter(name##_branch_##W) RESULT = word = holds; \
    at++;                                           \
    BRANCH_ON(word);

#define ACCESS_HANDLERS(access, rank)                                           \
    access##_##rank##_0 : GO_ON_IF(access(frame->routine, at, slots, rank, 1)); \
    access##_##rank##_1 : GO_ON_IF(access(frame->routine, at, slots, rank, 2)); \
    access##_##rank##_2 : GO_ON_IF(access(frame->routine, at, slots, rank, 4)); \
    access##_##rank##_3 : GO_ON_IF(access(frame->routine, at, slots, rank, 8));

#define ACCESS_ENTRIES(first, access, rank)                                          \
    [ACCESS_HANDLER(first, rank, 0)] = &&access##_##rank##_0, &&access##_##rank##_1, \
                                 &&access##_##rank##_2, &&access##_##rank##_3

#define ENTRY(name, variant, label)                                                            \
    [SCALAR_HANDLER(MEANS_##name, variant)] = &&name##_##label, &&name##_##label##_carrying_a, \
                                  &&name##_##label##_carrying_b,
#define PLAIN_ENTRIES(name) ENTRY(name, AT_64, 64) ENTRY(name, AT_32, 32)
#define BRANCH_ENTRIES(name) \
    ENTRY(name, BRANCH_AT_64, branch_64) ENTRY(name, BRANCH_AT_32, branch_32)

// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity)
const void *const *run_fast(Machine *machine)
{
    static const void *const handlers[HANDLER_COUNT] = {
        [HANDLE_CAREFULLY] = &&carefully,
        [HANDLE_COUNT] = &&count,
        [HANDLE_GUARD] = &&guard,
        [HANDLE_CONSTANT] = &&constant,
        [HANDLE_MOVE] = &&move,
        [HANDLE_MOVE_TWICE] = &&move_twice,
        [HANDLE_MOVE_AND_JUMP] = &&move_and_jump,
        [HANDLE_JUMP] = &&jump,
        [HANDLE_BRANCH] = &&branch,
        [HANDLE_NEXT] = &&next,
        [HANDLE_NEXT_64] = &&next_64,
        [HANDLE_CALL] = &&enter,
        [HANDLE_RETURN] = &&leave,
        [HANDLE_SELECT] = &&select,
        [HANDLE_EXTEND_SIGN] = &&extend_sign,
        [HANDLE_KEEP_LOW_BITS] = &&keep_low_bits,
        [HANDLE_CONVERT] = &&conversion,
        ACCESS_ENTRIES(FIRST_LOAD, load, RANK_ANY),
        ACCESS_ENTRIES(FIRST_LOAD, load, RANK_1),
        ACCESS_ENTRIES(FIRST_LOAD, load, RANK_2),
        ACCESS_ENTRIES(FIRST_STORE, store, RANK_ANY),
        ACCESS_ENTRIES(FIRST_STORE, store, RANK_1),
        ACCESS_ENTRIES(FIRST_STORE, store, RANK_2),
#define INTEGER(name, ...) PLAIN_ENTRIES(name) ENTRY(name, AT_ANY, any)
#define COMPARE(name, ...) \
    PLAIN_ENTRIES(name)    \
    ENTRY(name, AT_ANY, any) BRANCH_ENTRIES(name) ENTRY(name, BRANCH_AT_ANY, branch_any)
#include "ops/scalar/integer.def"
#define FLOAT(name, ...) PLAIN_ENTRIES(name)
#define FLOAT_COMPARE(name, ...) PLAIN_ENTRIES(name) BRANCH_ENTRIES(name)
#include "ops/scalar/float.def"
    };
    if (!machine)
        return handlers;
    Frame *frame = top_frame(machine);
    uint64_t *slots = machine->stack + frame->base;
    const Instruction *at = frame->at;
    bool follows_step = at > frame->routine->instructions.items && at[-1].kind == DO_STEP;
    uint64_t word = follows_step ? slots[at[-1].result] : 0;
    double real = double_from_bits(word);
    float single = single_from_bits(word);
    uint64_t word_b;
    double real_b;
    float single_b;
    uint64_t result;
    GO(0);

carefully:
    frame->at = at;
    return NULL;

count:
    if (UNLIKELY(machine->op_count >= machine->pause_at))
        goto carefully;
    machine->op_count += at->a;
    GO(1);
guard:
    goto *guarded_handler(machine->guards, at, slots, &&carefully);
constant:
    RESULT = (uint64_t)at->b << 32 | at->a;
    GO(1);
move:
    RESULT = A;
    GO(1);
move_twice:
    RESULT = A;
    at++;
    RESULT = A;
    GO(1);
move_and_jump:
    RESULT = A;
    GO(1 + at[1].target);
jump:
    GO(at->target);
branch:
    BRANCH_ON(A);
next:
    word = UINT64_MAX >> (64 - at->width);
    if (!counter_continues(RESULT, A, B, word))
        GO(1);
    RESULT = (RESULT + B) & word;
    GO(at->target);
next_64:
    if (!counter_continues(RESULT, A, B, UINT64_MAX))
        GO(1);
    RESULT += B;
    GO(at->target);

enter:
    if (!call(machine, frame, at, slots))
        goto carefully;
    slots += frame->routine->slot_count;
    frame++;
    at = frame->routine->instructions.items;
    GO(0);
leave:
    if (UNLIKELY(frame == machine->frames || frame[-1].marked_count > 0))
        goto carefully;
    word = A;
    slots -= frame->base - frame[-1].base;
    frame--;
    machine->depth--;
    at = frame->at;
    RESULT = word;
    GO(1);

select:
    RESULT = A ? B : C;
    GO(1);
extend_sign:
    RESULT = (uint64_t)word_signed(A, at->width) & word_mask(at->result_width);
    GO(1);
keep_low_bits:
    RESULT = A & word_mask(at->result_width);
    GO(1);
conversion:
    GO_ON_IF(convert(frame->routine, at, slots));

    // clang-format off
    ACCESS_HANDLERS(load, RANK_ANY)
    ACCESS_HANDLERS(load, RANK_1)
    ACCESS_HANDLERS(load, RANK_2)
    ACCESS_HANDLERS(store, RANK_ANY)
    ACCESS_HANDLERS(store, RANK_1)
    ACCESS_HANDLERS(store, RANK_2)

#define INTEGER(name, ...)                                                                    \
    INTEGER_HANDLER(name##_64, on_words_##name(64, word, word_b, &result))                    \
    INTEGER_HANDLER(name##_32, on_words_##name(32, word, word_b, &result))                    \
    INTEGER_HANDLER(name##_any, on_words_##name(at->width, word, word_b, &result) &&          \
                    !(at->flags && wraps_words_##name(at->width, word, word_b, at->flags)))
#define COMPARE(name, ...)                                                                    \
    COMPARISON_HANDLERS(ENTER_WORDS, name, 64, holds_words_##name(64, word, word_b))          \
    COMPARISON_HANDLERS(ENTER_WORDS, name, 32, holds_words_##name(32, word, word_b))          \
    COMPARISON_HANDLERS(ENTER_WORDS, name, any, holds_words_##name(at->width, word, word_b))
#include "ops/scalar/integer.def"

#define FLOAT(name, ...)                                                                      \
    ENTER_DOUBLES(name##_64)                                                                  \
    RESULT = double_to_bits(real = on_doubles_##name(real, real_b, double_from_bits(C)));     \
    single = 0;                                                                               \
    GO(1);                                                                                    \
    ENTER_SINGLES(name##_32)                                                                  \
    RESULT = single_to_bits(single = on_singles_##name(single, single_b, single_from_bits(C))); \
    real = 0;                                                                                 \
    GO(1);
#define FLOAT_COMPARE(name, ...)                                                              \
    COMPARISON_HANDLERS(ENTER_DOUBLES, name, 64, holds_doubles_##name(real, real_b))          \
    COMPARISON_HANDLERS(ENTER_SINGLES, name, 32, holds_doubles_##name(single, single_b))
#include "ops/scalar/float.def"
    // clang-format on
}
