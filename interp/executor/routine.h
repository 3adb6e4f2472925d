/* A function, ready to run: flat instructions over a frame of untagged slots.
 *
 * Each instruction has a kind, which the slow path follows in full, and a handler for
 * the fast loop. A handler covers only the usual case, and otherwise leaves the instruction to the
 * slow path.
 *
 * A debug routine is for the debugger. Each value keeps its own slot until it is next defined,
 * each op starts with an instruction of its own, and ops are counted as they pass. */
#pragma once

#include "interp/executor/function.h"

typedef enum InstructionKind {
    /* A step of the code: `origin` is its index. */
    DO_STEP,
    /* Only in a debug routine: adds `a` ops to the machine's count. It stands for the note at
     * `origin` if it starts an op, and else follows that step. */
    DO_COUNT,
    /* result = a. TAKE empties `a`, and the other two leave it. */
    DO_MOVE,
    DO_SHARE,
    DO_TAKE,
    /* For the rest, `origin` is the index of the node whose exit it is. */
    /* Counts down the passes through the block `origin`: see hot_spot_end.
     * At 0 the slow path looks whether to stop, or to enter compiled code. */
    DO_PASS,
    /* Empties the slots from `a` up to `b` of Routine.dying. */
    DO_DROP,
    DO_JUMP,
    /* On `a`: to `target` if it is true, else to `otherwise`. */
    DO_BRANCH,
    /* Advances `result` by `b` and goes to `target`, unless that would reach `a`. */
    DO_NEXT,
    DO_RETURN,
    DO_YIELD,
    DO_STOP,
} InstructionKind;

INLINE bool is_move(InstructionKind kind)
{
    return kind == DO_MOVE || kind == DO_SHARE || kind == DO_TAKE;
}

INLINE bool has_target(InstructionKind kind)
{
    return kind == DO_JUMP || kind == DO_BRANCH || kind == DO_NEXT;
}

typedef struct Instruction {
    /* A HandlerId and an InstructionKind. */
    uint16_t handler;
    uint8_t kind;
    /* Of a scalar step. */
    uint8_t width, result_width, flags;
    /* The bytes that a load or store moves. */
    uint8_t size;
    uint32_t origin;
    union {
        Slot a;
        uint32_t countdown;
    };
    Slot b, c, result;
    union {
        /* Labels while they are being built; then distances from here, in instructions. */
        struct {
            int32_t target, otherwise;
        };
        uint64_t word;
        Function *callee;
        struct HotSpot *spot;
    };
    /* The indices of an access, the arguments of a call, or the results of a return. */
    Slots operands;
} Instruction;

typedef struct Preset {
    Slot slot;
    uint64_t word;
} Preset;

typedef struct Dying {
    Slot slot;
    /* The node that defines it. */
    uint32_t node;
} Dying;

/* The most ops that one DO_COUNT adds. */
enum { LONGEST_COUNT = 200 };
/* What a DO_PASS counts down from at first, and where nothing is compiled. */
enum { FIRST_PERIOD = 1, USUAL_PERIOD = 4096 };

struct Routine {
    Arena arena;
    bool is_debug;
    Code *code;
    LIST(Instruction) instructions;
    uint32_t slot_count;

    /* By slot of the code: its location in the frame. Coalesced slots share one, and need no move.
     */
    Slot *locations;
    /* Code.operands, as locations. */
    Slot *operands;
    /* For each of those, whether nothing reads that object afterwards. */
    bool *is_last_use;
    /* The tensors and vectors that may be large, in the order in which they die. */
    Dying *dying;
    /* By time: how many of those die before it. NULL if there are none. */
    uint32_t *dead_before;
    /* Where each node starts. */
    uint32_t *entries;
    /* By time: the first instruction that is run from then on. */
    uint32_t *instruction_at;

    /* Constants are written when the frame is made, and take no instructions. */
    LIST(Preset) presets;
    /* The slots that own an object, or are NULL. */
    LIST(Slot) object_slots;

    /* In a debug routine, by instruction: 0 unless an op starts there, else one more than the
     * number of ops that have passed and are not yet counted. */
    LIST(uint8_t) starts;

    /* By step, and NULL until an op is evaluated: see plans.h. */
    struct StepPlan *plans;
};

const Routine *function_routine(Module *module, Function *function);
void routine_free(Context *context, Routine *routine);

/* The stages of making one, in order. */
void assign_slots(Context *context, Routine *routine);
void find_last_uses(Context *context, Routine *routine);
void choose_handlers(Routine *routine);

/* Times count steps, and a node's exit comes after its steps. */
INLINE uint32_t step_time(uint32_t step, uint32_t node)
{
    return step + node + 1;
}

INLINE uint32_t exit_time(const Code *code, uint32_t node)
{
    return step_time(code->nodes[node].end_step, node);
}

INLINE bool holds_object(const Code *code, Slot slot)
{
    return !code->types[slot]->is_word;
}

INLINE Object *object_in(uint64_t word)
{
    return (Fact){.word = word}.object;
}

INLINE Slots routine_slots(const Routine *routine, uint32_t first, uint32_t count)
{
    return (Slots){routine->operands + first, count};
}

INLINE void prepare_slots(const Routine *routine, uint64_t *slots)
{
    for (uint32_t i = 0; i < routine->presets.count; i++)
        slots[routine->presets.items[i].slot] = routine->presets.items[i].word;
    for (uint32_t i = 0; i < routine->object_slots.count; i++)
        slots[routine->object_slots.items[i]] = 0;
}
