/* Shape analysis solves the entry on given arguments, for `pleat shapes` or `pleat fold --arg`.
 *
 * It observes the solver, and adds two things. Calls that pass different shapes get different
 * specialisations of their callee, each with its own summary. And each op's shape constraints are
 * judged: an open one that every run must meet becomes a premise for what follows. */
#pragma once

#include "attrs/lattice/symbolic_facts.h"
#include "interp/api/api.h"
#include "interp/relations/relations.h"
#include "interp/solver/activation.h"

typedef struct Specialisation Specialisation;

struct Specialisation {
    Function *function;
    /* The function that it is a copy of. For the entry, this is `function` itself. */
    Function *original;
    /* Its index among all specialisations. */
    uint32_t number;
    /* Its index among the specialisations of `original`. */
    uint32_t place;
    /* By the step of each op: the specialisation that it calls, fixed when the call is first
     * recorded. */
    Specialisation **callees;
    LIST(const Op *) calls;
    /* For a report. */
    LIST(struct Constraint *) constraints;

    /* When specialising: its type, and the name that all of its calls share. */
    const Type *type;
    Attr *reference;
};

typedef struct Constraint {
    const Op *op;
    const Specialisation *specialisation;
    /* Which of the op's constraints it is. */
    uint32_t number;
    pleat_verdict verdict;
    bool is_always_reached;
    /* NULL if it has no symbolic form. */
    const Symbolic *condition;
    const char *message;
} Constraint;

/* A call that is being solved. */
typedef struct Call {
    const struct Call *outer;
    const Op *op;
    const Function *callee;
    bool is_always_reached;
} Call;

typedef struct Remark {
    Position position;
    const char *message;
} Remark;

typedef struct ShapeAnalysis {

    Solver solver;
    pleat_module *handle;
    /* What the user asked for. The report is NULL when folding. */
    const pleat_call *request;
    pleat_shape_report *report;
    Context *context;
    Algebra *algebra;
    /* Whether it is for a report, which needs every constraint and every function. */
    bool is_for_report;
    Function *entry;
    /* These are in scratch memory. */
    const Fact *arguments, *results;

    LIST(Specialisation *) specialisations;
    /* The latest specialisation of each function, and the specialisation for each function and
     * shapes. */
    Table latest_by_op, by_shapes;
    /* How many more steps the specialisations may have between them. */
    int64_t room;

    /* The innermost call. The outermost stands for an external caller, and has no op. */
    const Call *call;
    LIST(Constraint *) constraints;
    /* The same, by their specialisation, op and number. */
    Table by_place;
    /* How many demands the current op has made. */
    uint32_t demand_count;
    /* The first violation, after which nothing is judged, and the notes that go with it. */
    Constraint violation;
    LIST(Remark) remarks;
    /* Of the specialisation whose table is being made. */
    Relations relations;
} ShapeAnalysis;
STARTS_WITH(ShapeAnalysis, solver);

/* shapes.c */

/* Keeps the handle and the request, and starts all else afresh. */
void shapes_start(ShapeAnalysis *shapes, Algebra *algebra, bool is_for_report);
/* When folding, this also solves each externally callable function. The premises that it gathers
 * are dropped at the end. */
void shapes_solve(ShapeAnalysis *shapes, Function *entry, const Fact *arguments);
void shapes_finish(ShapeAnalysis *shapes);
/* Runs a job on the analysis, and then finishes it. The job may end with fail_on_violation. */
pleat_status shapes_attempt(ShapeAnalysis *shapes, void (*job)(void *shapes));

/* specialisations.c */

/* The value's type, with all that the fact says of its shape. */
const Type *type_refined(Context *context, const Type *type, Fact fact);
bool has_dynamic_type(Types types);
Specialisation *specialisation_new(ShapeAnalysis *shapes, Function *original, Function *function);

/* As SolverObserver.answer_call. */
const Answer *shapes_answer_call(Activation *caller, const Step *step, const Op *callee,
                                 const Fact *arguments);

/* constraints.c */

/* Whether every run of the entry comes to where the activation is. */
bool is_always_reached(const ShapeAnalysis *shapes, const Activation *activation);
/* As Host.note_demand. */
void shapes_note_demand(const Eval *eval, Meaning comparison, Fact a, Fact b, const char *what);
/* After an op's kernel has been tried, and before the solver reasons about an op. */
void shapes_after_kernel(const Eval *eval, Status status);
void shapes_before_inference(Eval *eval, const OpDef *def);
/* Records an open constraint for an op that cannot be analysed. */
void shapes_skip(ShapeAnalysis *shapes, const Op *op, const char *why);

/* counters.c. The other two are for the specialisation that was started last. */

/* False if it has no loop. */
bool start_counters(ShapeAnalysis *shapes, const Specialisation *specialisation);
/* Adds the expressions that need a counter to what is known of a value. */
Fact with_counters(ShapeAnalysis *shapes, const Value *value, Fact fact);
/* Proves the open constraints that have no condition, or gives them one. */
void judge_with_counters(ShapeAnalysis *shapes, const Specialisation *specialisation);

/* report.c */

/* `f32[b, 3]`, or the type if it has no known rank. */
void put_shape(Text *text, const Type *type, Fact fact);
/* What is known of an integer, or of a short list of them. False if there is nothing to put. */
bool put_contents(Text *text, const Type *type, Fact fact);
/* Moves what has been written to memory that lasts, and leaves the text empty. */
const char *keep_text(Text *text);

/* blame.c */

/* Notes the operands and the calls that led to the op. */
void describe_violation(ShapeAnalysis *shapes, const Eval *eval);
/* If there is one, adds notes on the arguments that are to blame, and fails. */
void fail_on_violation(ShapeAnalysis *shapes);

/* refine.c. The type of a specialisation whose summary is final. */
const Type *refined_signature(Context *context, const Function *function);
