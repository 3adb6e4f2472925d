/* An analysis: the solver's summaries, kept after it has finished.
 *
 * Its functions are taken off their ops, so that the module can be solved or run again meanwhile.
 * Decoding always numbers values and ops alike, so their slots and steps still index these. */
#pragma once

#include "interp/api/api.h"
#include "interp/relations/relations.h"
#include "interp/solver/solver.h"

typedef struct Solved {
    /* With its code and its summary. */
    Function *function;
    /* By slot: the earliest value that it is known to equal, or NULL. */
    const Value **forwards;
    /* Made on demand: see graph.h. */
    const struct FlowGraph *graph;
    /* The pleat_access of each op that has been judged. */
    Table accesses;
} Solved;

/* Functions that share no counted fact with any others, so that a thread can work on them. */
typedef struct SolvedPart {
    FunctionList functions;
    /* Holds their forwards and verdicts. */
    Arena arena;
    /* Those of the function that is being judged. */
    Relations relations;
} SolvedPart;

struct pleat_analysis {
    pleat_context *owner;
    Context *context;
    Module *module;
    Arena arena;
    /* Every function, in the order of the text. `by_op` finds one by its op, or by any op with
     * regions inside it. */
    Solved *solved;
    size_t solved_count;
    Table by_op;
    SolvedPart *parts;
    size_t part_count;
    /* The last one that was looked up. */
    const Solved *recent;
    /* The function that was given arguments, if any. */
    const Function *entry;
    /* That of the symbols in those arguments, or NULL if there are none. */
    Algebra *algebra;

    /* The solver's, for the hooks that are run later. */
    Host host;
    /* See relating.h. `related` is the function whose relations may be asked further, or NULL. */
    Relations relations;
    const Solved *related;
    bool has_verdicts;
    /* It is stale once the module's `fold_count` differs from this one. */
    pleat_module *handle;
    unsigned fold_count;
};

/* Each call of pleat.h asks one of these about its handles first. If the analysis is stale or has
 * been released, or the handle is not to a part of its module, they set the diagnostics. */
bool analysis_is_current(pleat_analysis *analysis);
bool analysis_has_op(pleat_analysis *analysis, const pleat_op *op);
bool analysis_has_value(pleat_analysis *analysis, const pleat_value *value);

/* Solves the functions that the analysis has listed, with a solver that has just been started. */
void solve_parts(pleat_analysis *analysis, const pleat_call *call, Solver *solver);

/* Any thread may ask this. */
INLINE Solved *solved_of(const pleat_analysis *analysis, const Function *function)
{
    return table_find(&analysis->by_op, KEY_AT(&function->op));
}

/* The function of an isolated op with a body, or else the innermost one around the op. */
const Solved *solved_function(pleat_analysis *analysis, const Op *op);
/* The innermost function around a block. */
const Solved *solved_around(pleat_analysis *analysis, const Block *block);

/* Unreached for a value that is never computed. */
Fact analysis_fact(pleat_analysis *analysis, const Value *value);
/* A set of StepMark. */
uint8_t analysis_marks(pleat_analysis *analysis, const Op *op);
/* Whether its fact is unknown only because it was a constant too large to keep. */
bool was_let_go(const Function *function, Slot slot);

/* Whether it is the one step that stands for its op, and not one of a flow. */
INLINE bool is_op_step(const Code *code, const Step *step)
{
    return step->op != code->function && step->op->step == step - code->steps + 1;
}
