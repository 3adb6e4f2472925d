/* What an op's hooks see: its operands' facts, and the host that is evaluating it. The hooks do
 * not know whether that is the solver, the executor or the rewriter. */
#pragma once

#include "ops/ir/fields.h"

typedef struct Host Host;
typedef struct ForkAxis ForkAxis;

/* A region that is ready to be run as a function of its entry block's arguments. */
typedef struct Body {
    Host *host;
    uint32_t entry;
} Body;

/* A step that a run is at, with the calls and the kernels that are around it. */
typedef struct ProgramPoint {
    const void *step;
    size_t depth, kernel_depth;
} ProgramPoint;

/* How guest threads take turns. Only a step without operands or results may suspend or resume. The
 * run then goes on after the step that it has been moved to. */
typedef struct Coroutines {
    ProgramPoint (*here)(Host *host);
    /* Moves the run to `home`, and gives a continuation with all from that frame inwards. */
    Fact (*suspend)(Host *host, ProgramPoint home);
    void (*resume)(Host *host, Fact continuation);
} Coroutines;

/* What relations between values say of a comparison, or of which operand a `min` or `max` gives. */
typedef enum StepDecision {
    UNDECIDED,
    ALWAYS_FALSE,
    ALWAYS_TRUE,
    ALWAYS_FIRST,
    ALWAYS_SECOND
} StepDecision;

struct Host {
    Context *context;
    Module *module;
    /* Evaluating at compile time: no effects, bounded work, and nothing assumed of the machine. */
    bool is_folding;
    /* Running for real, but on fuel. */
    bool is_metered;
    /* Whether PORTABLE ops must give the same result with 32-bit indices. */
    bool demands_portability;
    /* Set by a kernel that has given one result where the op allows any. */
    bool has_chosen_freely;
    /* A loop nest must call `run_body` for each iteration, in order. */
    bool runs_every_body;
    /* In a module that `varies_loop_order`: which way parallel loops go, and whether one has. */
    bool runs_backwards, has_run_parallel_loop;
    /* The kinds of number whose making stops the run, and whether one has: see non_finite.h. While
     * any is set, each op must be run by itself, and not compiled. */
    unsigned stop_on;
    bool has_stopped_on;
    /* 1 while folding, when no kernel sees a scalable vector. */
    int64_t vscale;
    /* The work that may still be done while folding or metered, in steps of about one scalar op.
     * A metered run that has run out leaves it negative. */
    int64_t fuel;
    /* Some op has asked for more than was left. */
    bool has_lacked_fuel;
    /* Unless it is 0, the most bytes that folding puts in one array. */
    size_t largest_array;
    /* Where the program prints. NULL while folding. */
    Text *output;
    /* The position in the innermost loop nest that a kernel is running, for ops in its body. */
    Integers indices;
    /* NULL unless the debugger is looking into a kernel's body: see inspector.h. */
    struct Inspector *inspector;
    /* What lasts from one op to the next, such as globals: see host_state. */
    Table state;
    /* Holds that table. If it is NULL, the working arena of the context does. */
    Arena *state_arena;
    /* The place in that table of the allocations that have addresses: see addresses.h. */
    Fact *allocations;
    /* The program has asked to end, with success. The failure that unwinds it is none. */
    bool has_exited;
    /* It has asked to end in failure, as a lowered assertion does. */
    bool has_aborted;
    /* NULL except in the rewriter's top-down pass. */
    struct Shortcuts *shortcuts;
    /* NULL unless parallel work that may race is running: see races.h. */
    struct Races *races;
    /* Some values are not known, so neither is what the program touches. */
    bool ignores_races;
    const Coroutines *coroutines;
    /* NULL except in code that several devices run: see devices.h. */
    struct Devices *devices;

    /* NULL unless C is being written: see rule.h. */
    const struct RuleEmitter *rule_emitter;

    Fact (*known)(Host *host, const Value *value);
    /* NULL unless someone is collecting constraints: see rule.h. */
    void (*note_demand)(const Eval *eval, Meaning comparison, Fact a, Fact b, const char *what);
    /* NULL unless someone wants to know of each op that combines floats in an order of its choice.
     */
    void (*note_reordering)(const Eval *eval);
    /* NULL unless globals are inputs: see eval_outside_contents. */
    Fact (*outside_contents)(const Eval *eval, const Op *global, bool is_external);
    /* NULL unless shapes are being analysed. What the op's one region yields for these arguments.
     */
    Fact (*infer_body)(const Eval *eval, const Fact *arguments);
    /* May be NULL: see known_decision. */
    StepDecision (*decision)(Host *host, const Op *op, size_t number);
    Body (*open_body)(Host *host, const Region *region);
    void (*run_body)(Body body, const Fact *arguments, Fact *results);
    void (*run_on_devices)(const Eval *eval, int64_t count);
    /* At the step that starts a parallel loop: whether its iterations surely do not race. */
    bool (*proves_no_race)(Host *host, const ForkAxis *axes, size_t rank);
};

struct Eval {
    Context *context;
    Host *host;
    const Op *op;
    const Fact *operands;
    /* Unknown until a hook sets them. */
    Fact *results;
    /* Bit i is set if nothing reads operand i after this op. */
    uint64_t last_uses;
    /* While the kernel of an op with a shape rule runs: that rule, as it has been applied. */
    Rule *rule;
    /* Whether operands and results may be pending: see FUSES. */
    bool may_defer;
};

/* The state stored for an owner, such as a global's buffer: unreached at first. The place owns its
 * fact, so write it with fact_assign. */
Fact *host_state(Host *host, const void *owner);
/* The same for an owner that has many. Item 0 is its host_state. */
Fact *host_item(Host *host, const void *owner, size_t number);
/* A zeroed buffer of bytes. A struct that is kept in one is saved with the rest of the state. */
Array *host_memory(Host *host, size_t size);
/* The places, for each index below state.count. */
Fact *host_state_at(const Host *host, uint32_t index);
/* The same for a symbol, and the symbol that a place is for, or NULL. */
Fact *host_global(Host *host, const Op *symbol);
const Op *host_global_at(const Host *host, uint32_t index);
void host_release_state(Host *host);

/* Failing. While folding, either one only leaves the op as it is. */

/* The program is at fault: "'dialect.name' op MESSAGE". The report adds the operands. */
_Noreturn void undefined(const Eval *eval, const char *format, ...) PRINTF_LIKE(2);
/* Pleat has no semantics for this case. */
_Noreturn void unsupported(const Eval *eval, const char *format, ...) PRINTF_LIKE(2);

/* The message's arguments are only evaluated when the condition fails. */
#define DEMAND(eval, condition, ...) ((condition) ? (void)0 : undefined(eval, __VA_ARGS__))

/* Announces work that is not bounded by the size of the result, such as a contraction's. Folding
 * gives up if it is too much. Count a vectorised operation as 1/64 of a step. */
void eval_spend(const Eval *eval, int64_t steps);

/* Announces that the op leaves open the order in which it combines its terms. */
INLINE void eval_note_reordering(const Eval *eval)
{
    if (eval->host->note_reordering)
        eval->host->note_reordering(eval);
}

/* What other modules have left in a global that the run is about to use for the first time. An
 * external one has no initial value here. Unknown unless the host says. */
INLINE Fact eval_outside_contents(const Eval *eval, const Op *global, bool is_external)
{
    const Host *host = eval->host;
    return host->outside_contents ? host->outside_contents(eval, global, is_external) : UNKNOWN;
}

/* Operands, by their names in the signature. */

INLINE const Fact *eval_facts(const Eval *eval, const char *group)
{
    return eval->operands + (op_group(eval->op, group).items - eval->op->operands);
}

INLINE Fact eval_fact(const Eval *eval, const char *name)
{
    return *eval_facts(eval, name);
}

/* For kernels. These read constants, and poison in place of one is undefined behaviour. */

int64_t eval_integer_at(const Eval *eval, size_t operand);
int64_t eval_integer(const Eval *eval, const char *name);
/* In scratch memory. */
Integers eval_integers(const Eval *eval, const char *group);
/* A vector, tensor or shape; or a buffer whose elements will not be touched. */
Array *eval_array_at(const Eval *eval, size_t operand);
Array *eval_array(const Eval *eval, const char *name);
/* A vector, a tensor, or a buffer that has not been freed and lies inside its allocation. */
Array *eval_readable_at(const Eval *eval, size_t operand);
/* Whether nothing can see an operand, which is an array, once this op has run. */
bool eval_owns(const Eval *eval, size_t operand);
/* An array to write into. For a buffer it is the buffer. For a value it is a packed copy, or the
 * operand itself if nothing else can see it. */
Array *eval_writable_at(const Eval *eval, size_t operand);
Array *eval_writable(const Eval *eval, const char *name);
/* The elements of an array of integers, in row-major order and in scratch memory. */
Integers eval_elements(const Eval *eval, const Array *array);
/* A ranked type's extents at run time. The DYNAMIC ones are taken from `dynamic`, in order. */
Integers eval_extents(const Eval *eval, const Type *type, Integers dynamic);

/* Checks that the position is in bounds and that its element exists, and returns its place. */
int64_t eval_place(const Eval *eval, const Array *array, Integers position);
/* That none is negative. */
void demand_extents(const Eval *eval, Integers extents);
void demand_same_extents(const Eval *eval, const Array *a, const Array *b);
/* That the array has a shape which the type allows. */
void demand_type(const Eval *eval, const Array *array, const Type *type);

/* Sets the first result. An op without results may call it too, to no effect. */
INLINE void eval_return(const Eval *eval, Array *array)
{
    eval->results[0] = fact_array(array);
}

/* A value of the type that is poison throughout. */
Fact eval_poison(const Eval *eval, const Type *type);

/* Regions. The values that they capture are constants whenever a kernel runs. */

INLINE Body eval_body(const Eval *eval, size_t region)
{
    return eval->host->open_body(eval->host, op_region(eval->op, region));
}

/* `results` receives the terminator's operands. They stay valid until the body next runs. */
INLINE void body_run(Body body, const Fact *arguments, Fact *results)
{
    body.host->run_body(body, arguments, results);
}

/* For `infer`, `fold` and `rewrite`: what is known of any value that dominates the op. */

Fact known(const Eval *eval, const Value *value);
bool known_integer(const Eval *eval, const Value *value, int64_t *integer);
/* Whether a scalar, or every element, is this integer. */
bool known_to_be(const Eval *eval, const Value *value, int64_t integer);
/* One value, or equal constants. */
bool known_equal(const Eval *eval, const Value *a, const Value *b);
int known_rank(const Eval *eval, const Value *value);
Fact known_extent(const Eval *eval, const Value *value, size_t axis);
/* DYNAMIC if it is not a constant. */
int64_t known_static_extent(const Eval *eval, const Value *value, size_t axis);

/* For `rewrite`: what is known of the nth comparison, minimum or maximum in the op's flow. */
INLINE StepDecision known_decision(const Eval *eval, size_t number)
{
    return eval->host->decision ? eval->host->decision(eval->host, eval->op, number) : UNDECIDED;
}

/* An evaluation of another op, such as one that defines an operand. */
Eval eval_of(const Eval *eval, const Op *op);

/* What `fold` returns. A forwarded value must dominate the op; one of another type is ignored. */
struct Folded {
    Fact fact;
    Value *value;
};

INLINE Folded unchanged(void)
{
    return (Folded){UNKNOWN, NULL};
}

/* NULL means unchanged. */
INLINE Folded forward(Value *value)
{
    return (Folded){UNKNOWN, value};
}

INLINE Folded folded_to(Fact fact)
{
    return (Folded){fact, NULL};
}
