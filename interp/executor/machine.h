/* The executor. All of its state is here: guest calls take frames on the heap, not the C stack.
 *
 * Slots are untagged. A slot that holds poison, a shape error or, under the debugger, a fact that
 * is no constant is marked beside the stack. While a frame has such a slot, only the slow path runs
 * it. */
#pragma once

#include "interp/executor/handlers.h"
#include "interp/executor/routine.h"
#include "ops/eval/eval.h"

typedef struct Frame {
    const Routine *routine;
    /* The instruction that is next, or that is in progress. */
    const Instruction *at;
    size_t base;
    /* How many slots are marked. The marks mean nothing while this is zero. */
    uint32_t marked_count;
} Frame;

/* A function that the library's user defines: an entry of Context.user_functions. */
typedef struct UserFunction {
    void (*call)(const struct UserFunction *function, Eval *eval, const Op *declaration);
} UserFunction;

struct Machine;

/* Is called before each instruction of a machine that is metered or folding. */
typedef struct Watcher {
    void (*watch)(const struct Machine *machine, void *data);
    void *data;
} Watcher;

/* For a conditional breakpoint. The instruction takes the slow path if the slot's value is in
 * `first` to `first + span`, modulo `mask + 1`. */
typedef struct Guard {
    const Instruction *at;
    uint16_t handler;
    Slot slot;
    uint64_t first, span, mask;
} Guard;

/* A step whose operands are not in the top frame, since compiled code holds them. */
typedef struct StepApart {
    const Code *code;
    const Step *step;
    const Fact *operands;
} StepApart;

typedef struct Machine {
    Host host;
    uint64_t *stack;
    /* For each slot, the kind of its fact if it is marked, and else 0. */
    uint8_t *marks;
    size_t stack_capacity;
    Frame *frames;
    size_t depth, frame_capacity;
    unsigned kernel_depth;
    Watcher watcher;
    /* Unless it is NULL, it stands in for each function that has no body and no other definition.
     */
    void (*call_declared)(Eval *eval, const Op *declaration);
    /* What debug routines have counted, and the count at which the fast loop stops. */
    uint64_t op_count, pause_at;
    /* One for each instruction whose handler is HANDLE_GUARD. */
    const Guard *guards;
    /* How many steps have been looked at for the host's `stop_on`. */
    uint64_t checked_steps;
    /* Unless it is NULL, it is called after a DO_PASS that has counted down, and sets it again. */
    void (*visit_hot_spot)(struct Machine *machine, Instruction *pass);
    struct Native *native;
    /* NULL unless a step is being evaluated apart. */
    const StepApart *apart;
    /* Whether ops on tensors are fused and planned. A slot may then hold a pending array, whose
     * storage has the size 0. machine_read computes it. */
    bool fuses;
} Machine;
STARTS_WITH(Machine, host);

/* Fills in the host's context, module and callbacks. */
void machine_start(Machine *machine, Module *module);
void machine_finish(Machine *machine);

/* Runs a function on constants. The results are retained. After a failure the frames are still
 * there, and say where it happened. */
void machine_call(Machine *machine, Function *function, const Fact *arguments, Fact *results);
/* Runs the module's initializers, in order. Call it once, before any other function. */
void machine_initialize(Machine *machine);

/* A frame whose slots are empty but for its constants. */
Frame *machine_push(Machine *machine, Function *function);
void machine_pop(Machine *machine);

/* Runs whatever the fast loop may, which can be nothing. */
void machine_run_to_slow_path(Machine *machine);
/* Runs the next instruction on the slow path. Returns false instead if that instruction is the
 * return or yield of the frame at `depth`. */
bool machine_advance(Machine *machine, size_t depth);

/* These take a slot's location: see Routine.locations. */
Fact machine_read(const Machine *machine, const Frame *frame, Slot location);
void machine_write(Machine *machine, Frame *frame, Slot location, Fact fact);
/* For a slot that holds an object. */
void machine_empty(Machine *machine, Frame *frame, Slot location);

/* Sets the results of `machine->apart`, which is no call of a function with a body. */
void machine_evaluate_apart(Machine *machine, Eval *eval);
/* Gives the top frame's step these results, and goes on to the next. */
void machine_finish_step(Machine *machine, const Fact *results);

/* The callbacks of its host. They act on the innermost frame. */
Fact machine_known(Host *host, const Value *value);
Body machine_open_body(Host *host, const Region *region);
void machine_run_body(Body body, const Fact *arguments, Fact *results);
void machine_run_on_devices(const Eval *eval, int64_t count);
bool machine_proves_no_race(Host *host, const ForkAxis *axes, size_t rank);

extern const Coroutines machine_coroutines;

typedef LIST(Fact) ObjectFacts;

/* Appends the objects that a frame's slots own. The list is in scratch memory. */
void list_frame_objects(const Machine *machine, const Frame *frame, ObjectFacts *objects);

/* The op that a frame is executing. */
const Op *frame_op(const Frame *frame);
/* False once that op has begun one of its regions, since the slots of its operands are then reused.
 */
bool frame_has_operands(const Frame *frame);

INLINE Frame *top_frame(const Machine *machine)
{
    return &machine->frames[machine->depth - 1];
}

/* Runs handlers until one leaves its instruction to the slow path. */
void run_fast(Machine *machine);
