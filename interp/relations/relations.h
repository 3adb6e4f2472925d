/* Relations between the integers and extents of one function, once the solver has finished it.
 *
 * Each integer has an expression over *variables*, which its signed value equals exactly. A value
 * that is not such a function of earlier ones is a variable itself: an argument, a loop's counter,
 * a choice, or a sum that may wrap. What is known of the variables are *lemmas*. They come from
 * their definitions, and from the branches and assertions that dominate a point.
 *
 * Everything is worked out on demand and kept. Each question gets a bounded effort, and each
 * function one in proportion to its size. As with facts, nothing is promised of poison. */
#pragma once

#include "attrs/lattice/symbolic_facts.h"
#include "attrs/symbolic/sum.h"
#include "interp/executor/function.h"
#include "ops/eval/rule.h"

/* `slack >= least`, wherever the proviso holds too. The proviso is a condition, or NULL. */
typedef struct Lemma {
    const Symbolic *slack, *proviso;
    /* It is apart from the slack, since the ends of a type are too large for an expression. */
    int64_t least;
    /* The slack is exactly zero. */
    bool is_equation;
} Lemma;

typedef LIST(Lemma) Lemmas;

/* A branch that was taken, or an assertion that has passed. Without a condition, its lemmas have
 * been set by whoever made it. */
typedef struct PathGuard {
    struct PathGuard *outer;
    Slot condition;
    bool holds;
    /* A bit for each sample. One that has passed has also passed the outer guards. */
    uint8_t tried_samples, passed_samples;
    /* The first block in which it holds. */
    uint32_t node;
    /* What the lemmas were made from. The expression of the slot may be worked out again. */
    const Symbolic *source;
    Lemmas lemmas;
} PathGuard;

/* A place in the code, as the guards that dominate it, innermost first. The two kinds are apart so
 * that a long run of assertions does not hide the branches around it. */
typedef struct Point {
    PathGuard *branches, *assertions;
} Point;

/* An edge that may be taken, in the list of those into one block. */
typedef struct Entrance {
    const struct Entrance *next;
    uint32_t source;
    const Edge *edge;
} Entrance;

typedef struct NodeFacts {
    const Entrance *entrances;
    Point start, end;
    bool is_reached;
} NodeFacts;

typedef struct StepFacts {
    Point point;
    uint32_t node;
} StepFacts;

typedef struct SlotFacts {
    /* NULL until they are asked for. The expression of an i1 is a condition. */
    const Symbolic *expression, **extents;
    /* The step that writes it or the block whose parameter it is, counted from 1. One is 0. */
    uint32_t step, node;
    uint32_t parameter;
} SlotFacts;

/* In place of an axis: the integer itself. */
enum { ITS_VALUE = -1 };

/* An integer, or one extent of a shaped value. */
typedef struct SlotQuantity {
    Slot slot;
    int axis;
} SlotQuantity;

typedef enum VariableKind {
    /* Only its lemmas say anything of it. */
    VARIABLE_FREE,
    /* `unwrapped`, wrapped to the width of its slot. */
    VARIABLE_WRAPPED,
    /* The result of a `select`. */
    VARIABLE_SELECTED,
    /* A parameter of a block that is not the head of a loop. */
    VARIABLE_JOINED,
    /* A parameter of the head of a loop. */
    VARIABLE_CARRIED,
} VariableKind;

/* The subject of a name in the algebra. */
typedef struct SlotVariable {
    VariableKind kind;
    SlotQuantity quantity;
    const Symbolic *name, *unwrapped;
    /* Its place in the order of definition: see rank_of. */
    uint64_t rank;
    /* Of a wrapped variable: it is no longer being proved to fit, since that has failed. */
    bool may_wrap;
    bool has_lemmas;
    Lemmas lemmas;
    /* Unless the stride is 0, it is `start` plus a multiple of `stride`. */
    const Symbolic *start;
    int64_t stride;
} SlotVariable;

typedef enum Standing { ALWAYS_MET, MAY_BE_MET, NEVER_MET } Standing;

/* Of all the demands that have been made at a point. */
typedef struct Judgement {
    struct Relations *relations;
    Point point;
    Standing standing;
    /* If they may be met: what is still needed, or NULL if some of that cannot be said. */
    const Symbolic *condition;
} Judgement;

/* Whether `sign * subject >= least` at a point. */
typedef struct BoundQuestion {
    const Symbolic *subject;
    Point point;
    int64_t least;
    int sign;
    bool is_proved;
} BoundQuestion;

enum { RECENT_QUESTIONS = 31, SAMPLE_COUNT = 3 };

typedef struct SampledValue SampledValue;

typedef struct Relations {
    /* The hooks and rules that are run here see this as their host. */
    Host host;
    Arena arena;
    Algebra *algebra;
    const Function *function;
    const Code *code;
    /* No extent of unknown origin is above this. */
    int64_t largest_extent;

    NodeFacts *nodes;
    StepFacts *steps;
    SlotFacts *slots;
    /* By slot, once one has been wanted: see value_in_slot. */
    const Value **values;
    /* The lemmas of the algebra's premises. */
    Lemmas premises;
    /* The wrapped variables, by all that defines them. */
    Table wrapped;
    /* The slots that have been given expressions, in that order. */
    LIST(Slot) expressed;
    /* A cache, since the slices, masks and accesses of one tile all ask the same. */
    BoundQuestion questions[RECENT_QUESTIONS];
    /* By slot, once they have been wanted: see samples.c. */
    SampledValue *samples[SAMPLE_COUNT];

    /* The steps of search that are left, and how deep the recursion is. */
    int64_t fuel;
    unsigned depth;
    /* Hears of the demands of the rule that is being applied. May be NULL. */
    Judgement *judgement;
} Relations;
STARTS_WITH(Relations, host);

/* points.c */

/* The function's summary must be final. If its facts have symbols that are to be understood,
 * `algebra` is theirs, and otherwise NULL. The struct must not move until it is finished. */
void relations_start(Relations *relations, const Host *host, const Function *function,
                     Algebra *algebra);
void relations_finish(Relations *relations);
/* Restores the effort that may be spent, for a client whose questions are not bounded in number. */
void relations_refuel(Relations *relations);
/* Where the slot has just been written. */
Point point_of_slot(const Relations *relations, Slot slot);
/* Grows in the order of the code. A slot that nothing writes comes first. */
uint32_t position_of(const Relations *relations, Slot slot);
/* NULL for a temporary of a flow. */
const Value *value_in_slot(Relations *relations, Slot slot);
/* The step that writes a slot, or NULL. */
const Step *writer_of(const Relations *relations, Slot slot);
/* What an edge passes for a parameter. Slot 0 if that is not known. */
Slot argument_for(const Relations *relations, const Entrance *entrance, Slot parameter);

INLINE Point point_of_step(const Relations *relations, const Step *step)
{
    return relations->steps[step - relations->code->steps].point;
}

INLINE Fact solved_fact(const Relations *relations, Slot slot)
{
    return fact_or_unknown(relations->function->summary.facts[slot]);
}

/* NULL if it has not been worked out yet. */
INLINE const Symbolic *known_expression(const Relations *relations, SlotQuantity quantity)
{
    const SlotFacts *facts = &relations->slots[quantity.slot];
    if (quantity.axis == ITS_VALUE)
        return facts->expression;
    return facts->extents ? facts->extents[quantity.axis] : NULL;
}

INLINE Fact solved_operand(const Function *function, const Step *step, size_t operand)
{
    return fact_or_unknown(function->summary.uses[step->first_operand + operand]);
}

/* Whether there is room to recurse. If so, the caller takes 1 from the depth when it is done. */
INLINE bool relations_descend(Relations *relations)
{
    enum { DEEPEST = 400 };
    return relations->depth < DEEPEST && ++relations->depth;
}

/* variables.c */

INLINE bool has_expressions(const Type *type)
{
    return type_is_integer_or_index(type) && type->width > 1 && type->width <= 64;
}

/* NULL for any other expression, and for a symbol that the user has named. */
INLINE SlotVariable *variable_of(const Symbolic *a)
{
    return a->kind == SYMBOLIC_NAME ? a->subject : NULL;
}

/* A constant, or an expression over the user's symbols, if the solver has found one. Or NULL. */
const Symbolic *solved_expression(const Relations *relations, SlotQuantity quantity);
SlotVariable *variable_new(Relations *relations, VariableKind kind, SlotQuantity quantity);
/* The variable for a slot that holds `unwrapped` modulo a power of two. Equal ones are shared. */
const Symbolic *wrapped_variable(Relations *relations, Slot slot, const Symbolic *unwrapped);
/* An expression ranks above its parts, and a variable above those that are defined before it. */
uint64_t rank_of(const Symbolic *a);
/* Whether all of the variables in it are defined before the block. */
bool precedes_node(const Relations *relations, const Symbolic *a, uint32_t node);

/* expressions.c. None of these gives NULL. */

const Symbolic *expression_of(Relations *relations, Slot slot);
/* Of an i1. */
const Symbolic *condition_of(Relations *relations, Slot slot);
const Symbolic *quantity_expression(Relations *relations, SlotQuantity quantity);
/* When a comparison of two operands of the step holds. NULL if that cannot be said. */
const Symbolic *operands_compare(Relations *relations, const Step *step, Meaning comparison);

/* parameters.c */

/* Whether its edges say all that a parameter can be. */
bool follows_edges(const Relations *relations, Slot parameter);
/* The expression of a block's parameter, or of its extent. */
const Symbolic *parameter_expression(Relations *relations, SlotQuantity quantity);
/* What a joined or carried variable becomes along an edge. May be NULL. */
const Symbolic *value_along(Relations *relations, const SlotVariable *variable,
                            const Entrance *entrance);
/* Whether the counter goes from its lower bound to its upper one as a signed number does. */
bool counts_as_signed(const Relations *relations, Counter counter);
/* Adds that the variable is from 0 up to below a length. */
void bound_position(Relations *relations, SlotVariable *variable, const Symbolic *length);
const Lemmas *variable_lemmas(Relations *relations, SlotVariable *variable);

/* rules.c: what the hooks and shape rules of ops say. */

void use_relations_as_host(Relations *relations);
const Symbolic *extent_expression(Relations *relations, Slot slot, int axis);
/* An integer result of a STEP_EVALUATE. */
const Symbolic *result_expression(Relations *relations, Slot slot);
/* The earlier quantity that the step passes on as this extent. Its slot is 0 if there is none. */
SlotQuantity extent_source(Relations *relations, const Step *step, SlotQuantity extent);
/* Adds the demands of a step, whose row is `def`. The rule is used for CONSTRAINING or BOUNDING. */
void judge_by_rule(Judgement *judgement, const Step *step, const OpDef *def, RuleUse use);

/* demands.c */

/* The condition may be NULL. `is_needed` is false of one that is only enough. */
void judge_demand(Judgement *judgement, const Symbolic *condition, bool is_needed);
/* The demand that an expression, which may be NULL, is not negative. */
INLINE const Symbolic *slack_condition(const Symbolic *slack)
{
    return symbolic_node(SYMBOLIC_NOT_NEGATIVE, slack, NULL);
}

/* lemmas.c */

/* Adds lemmas that follow from a condition, which may be NULL. */
void add_lemmas(Relations *relations, Lemmas *lemmas, const Symbolic *condition);
/* Adds that an expression, which may be NULL, is not negative. */
void add_slack(Relations *relations, Lemmas *lemmas, const Symbolic *slack);
void update_guard(Relations *relations, PathGuard *guard);

INLINE const Lemmas *guard_lemmas(Relations *relations, PathGuard *guard)
{
    if (guard->condition &&
        (!guard->source || guard->source != relations->slots[guard->condition].expression))
        update_guard(relations, guard);
    return &guard->lemmas;
}

/* What holds because the edge is taken, beyond what holds at the end of its source. */
Lemmas entrance_lemmas(Relations *relations, const Entrance *entrance);

/* prover.c. Each expression may be NULL, and nothing is proved of it then. */

bool proves(Relations *relations, Point point, const Symbolic *condition);
/* Whether `sign * a >= least`. */
bool proves_at_least(Relations *relations, Point point, int sign, const Symbolic *a, int64_t least);
/* Whether it is a signed integer of that width. */
bool proves_fit(Relations *relations, Point point, const Symbolic *a, unsigned width);
/* Whether neither is ever negative at the head of the loop. They may be one expression. */
bool proves_invariants(Relations *relations, uint32_t head, const Symbolic *a, const Symbolic *b);

/* Says of a name whether it may stay in a bound. */
typedef bool NameFilter(const Symbolic *name, const void *data);
/* An expression over the names that are kept, which is at most `a`. NULL if none is found. */
const Symbolic *lower_bound(Relations *relations, Point point, const Symbolic *a, NameFilter *keeps,
                            const void *data);

/* samples.c */

/* A signed value, or a truth, that the slot may well have at the step. False if the sample does not
 * get there, or does not tell. */
bool sample_at(Relations *relations, unsigned sample, const Step *step, Slot slot, int64_t *number);

/* decisions.c */

INLINE bool is_extremum(Meaning meaning)
{
    return meaning == MEANS_min_signed || meaning == MEANS_max_signed ||
           meaning == MEANS_min_unsigned || meaning == MEANS_max_unsigned;
}

INLINE bool is_decidable(const Step *step)
{
    return step->kind == STEP_SCALAR &&
           (is_integer_predicate(step->meaning) || is_extremum(step->meaning));
}

/* Sets the function's `decisions`, and says whether any has made a value a constant. It also
 * narrows what the summary says of the operands of masks. The arguments are as for relations_start.
 */
bool decide_by_relations(const Host *host, Function *function, Algebra *algebra);
