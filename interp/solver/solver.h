/* The solver: an abstract interpreter over decoded functions.
 *
 * It walks a function's blocks in order, with a fact in each slot, and visits only the blocks that
 * an edge has made pending. At the end of a loop it has a choice. If every branch so far was
 * decided, it *follows* the back edge as an execution would, which takes fuel. Otherwise it widens
 * the head's facts until they hold, narrows them, and makes one last pass that covers every later
 * iteration. Facts that hold without being widened past a join need neither of those two steps, so
 * most nests take a number of passes that does not multiply with their depth. Calls are solved on
 * their own arguments in the same way.
 *
 * Whatever it sees is joined into the function's summary, which is what the rewriter reads. */
#pragma once

#include "interp/executor/machine.h"

typedef struct Activation Activation;
typedef LIST(Function *) FunctionList;

/* Lets a client, such as shape analysis, see what the solver meets and choose how it solves calls.
 */
typedef struct SolverObserver {
    /* Takes the place of answer_call. The callee may be NULL, or have no body. */
    const Answer *(*answer_call)(Activation *caller, const Step *step, const Op *callee,
                                 const Fact *arguments);
    void (*after_kernel)(const Eval *eval, Status status);
    void (*before_inference)(Eval *eval, const OpDef *def);
} SolverObserver;

/* All that a solver may use up. Its fields of these names say what each is for. */
typedef struct Fuel {
    int64_t path, join, kernel, spare_bytes;
} Fuel;

typedef struct Solver {
    /* Its host is the solver's. The machine itself runs the regions of kernels. */
    Machine machine;
    Context *context;
    Module *module;
    /* Every isolated op with a body, in the order of the text. */
    FunctionList functions;
    /* The functions that must still be solved for any arguments. */
    FunctionList worklist;
    /* An attribute of another dialect may name a function in a way that cannot be read. */
    bool names_are_hidden;

    /* If not NULL, it is called once a function's summary is final, and may rewrite the function.
     */
    void (*take_solved)(struct Solver *solver, Function *function);

    /* May be NULL. */
    const SolverObserver *observer;

    Activation *active;
    unsigned depth;
    /* The steps left for following loops and calls, and those left for reaching fixpoints. */
    int64_t path_fuel, join_fuel;
    /* What it started with. */
    Fuel given;
    /* If path fuel ran out, a lower bound on how much was needed. */
    int64_t least_wanted;
    /* How many bytes of large constants may still be kept past their last use. */
    int64_t spare_bytes;
    /* How many ops were left when each function was first rewritten. */
    int64_t kept_ops;
    /* Counts side effects and failures. A call that adds to it cannot be removed. */
    uint64_t effect_count;
    /* Counts the times that fuel was lacking. */
    uint64_t shortage_count;

    /* Advances with each block that is entered. A buffer's `birth` is a time on it. */
    uint64_t clock;
    /* How many buffers have known contents, and the birth of the oldest one that the current pass
     * over a loop has changed. */
    int64_t tracked_buffers;
    uint64_t oldest_change;
} Solver;
STARTS_WITH(Solver, machine);

/* `demands_portability` is as in Host. */
void solver_start(Solver *solver, Module *module, bool demands_portability);
void solver_finish(Solver *solver);

Fuel solver_fuel(const Solver *solver);
void solver_give_fuel(Solver *solver, Fuel fuel);

/* Starts a solver with no functions, and with the fuel for `bytes` of the module. To finish it,
 * finish only its machine. */
void solver_start_share(Solver *part, Module *view, const Solver *whole, int64_t bytes);
/* Adds all the fuel that the whole has left to that of a part which has just been started. */
void solver_lend_fuel(const Solver *whole, Solver *part);
/* Charges the whole for the fuel that a part has used, and adds the part's `kept_ops`. */
void solver_charge(Solver *whole, const Solver *part);

/* Lists the functions, the module itself first, and finds those that are externally callable. */
void build_call_graph(Solver *solver);
/* The representative of the function's connected component in the call graph. Nesting and symbol
 * references count as edges too. */
Function *component_of(Function *function);

/* Solves a function for any arguments, unless that has been done. */
void solve_for_any_arguments(Solver *solver, Function *function);
/* Solves it as if callers from outside the module only ever passed these arguments. The results
 * are valid until it is next solved. */
const Fact *solve_specialised(Solver *solver, Function *entry, const Fact *arguments);
/* Solves each function that may be entered with any arguments. */
void solve_entry_points(Solver *solver);
/* Solves whatever is left, so that every summary is final. */
void solve_remaining(Solver *solver);
