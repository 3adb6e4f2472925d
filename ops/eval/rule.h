/* Shape rules. An op says once, in its `shape` hook, what it demands of its operands' extents and
 * what its results' are. That one function is applied in six ways:
 *
 * - to types, by the verifier;
 * - to values, before the kernel runs, which may then rely on all that the rule demands;
 * - to facts, to infer the results' shapes, fold `dim` and refine types;
 * - to facts, to state the constraints that `pleat shapes` reports;
 * - to facts, to say when an access is in bounds;
 * - to the variables of compiled code, which then tests each demand.
 *
 * Each way also demands that the results fit their types. */
#pragma once

#include "ops/eval/eval.h"
#include "ops/ir/verify.h"

/* A number in a rule: an extent, or an offset, stride or count that goes with one. */
typedef struct Extent {
    /* Of type index, but a constant is sign-extended to 64 bits. */
    Fact fact;
    /* Where the IR has it already: in an index, or along `axis` of a shaped value. Or NULL. */
    Value *value;
    uint32_t axis;
    /* Unless this is 0, the number is vscale times it. */
    uint32_t lanes;
} Extent;

/* In scratch memory, and the rule's to change. */
typedef struct Shape {
    Extent *extents;
    /* May be UNRANKED, and there are then no extents. */
    int rank;
    /* The value whose shape it is, or NULL. */
    Value *value;
} Shape;

typedef enum RuleUse { VERIFYING, RUNNING, INFERRING, CONSTRAINING, BOUNDING, EMITTING } RuleUse;

/* What the host does for EMITTING. Its numbers are words and variables: see ops/emit/rules.c. */
typedef struct RuleEmitter {
    Fact (*extent)(const Rule *rule, size_t operand, size_t axis);
    Fact (*item)(const Rule *rule, size_t operand, size_t n);
    Fact (*compute)(const Rule *rule, Meaning meaning, const Type *type, Fact a, Fact b);
    void (*demand)(const Rule *rule, Fact truth);
} RuleEmitter;

struct Rule {
    RuleUse use;
    Context *context;
    const Op *op;
    /* The first while verifying, and the second otherwise. */
    const Verify *verify;
    const Eval *eval;

    /* One for each result. The extents are unknown until the rule sets them. */
    Shape *results;
    /* Those of the first result, if its type is ranked. */
    Extent *extents;
    /* What a failed demand is called, such as "is out of bounds". May be NULL. */
    const char *fault;
    /* Whether a demand is known not to hold. Verifying and running stop at the first. */
    bool has_failed;
    /* The demand that is being made is more than the op needs. */
    bool asks_too_much;
    /* What the rule has worked out and the kernel needs too. */
    void *notes;
};

/* Numbers. */

#define UNKNOWN_EXTENT ((Extent){UNKNOWN})

INLINE Extent extent_of(int64_t number)
{
    return (Extent){fact_word((uint64_t)number)};
}

INLINE bool extent_is_known(Extent extent)
{
    return extent.fact.kind == FACT_WORD;
}

/* DYNAMIC unless it is known. */
INLINE int64_t extent_number(Extent extent)
{
    return extent_is_known(extent) ? (int64_t)extent.fact.word : DYNAMIC;
}

INLINE bool extent_is(Extent extent, int64_t number)
{
    return fact_is_word(extent.fact, (uint64_t)number);
}

/* Of two that are equal, the better known. Otherwise it comes from where the first does. */
Extent extent_better(Extent a, Extent b);
/* With DYNAMIC for what is not known. In scratch memory. */
Integers shape_numbers(Context *context, Shape shape);

/* Between these and facts of type index. */
Extent extent_of_fact(const Rule *rule, Fact index);
Fact extent_as_fact(const Rule *rule, Extent extent);

/* Operands. */

Extent rule_extent(Rule *rule, size_t operand, size_t axis);
Shape rule_shape(Rule *rule, size_t operand);
/* An operand of type index. */
Extent rule_index(Rule *rule, size_t operand);
/* A list of numbers in which each DYNAMIC stands for the next operand of a group. */
Shape rule_mixed(Rule *rule, const char *operands, Integers numbers);
/* Element `n` of an operand that is a tensor of integers. */
Extent rule_operand_item(Rule *rule, size_t operand, size_t n);
/* What holds of every element of such an operand. Only where rule_reports_demands. */
Extent rule_any_item(Rule *rule, size_t operand);
/* As rule_operand_item, of any such tensor that dominates the op. */
Extent rule_element(Rule *rule, const Value *value, size_t n);
/* Entry `n` of a list that is an attribute of a static op, and an operand of the dynamic one. */
Extent rule_item(Rule *rule, const char *list, size_t n);
/* A number of lanes that is multiplied by vscale, or is not. */
Extent rule_lanes(const Rule *rule, int64_t lanes, bool is_scalable);

/* Arithmetic, which is exact: the op is undefined where it overflows. */

Extent rule_compute(Rule *rule, Meaning meaning, Extent a, Extent b);
#define rule_add(rule, a, b) rule_compute(rule, MEANS_add, a, b)
#define rule_subtract(rule, a, b) rule_compute(rule, MEANS_subtract, a, b)
#define rule_multiply(rule, a, b) rule_compute(rule, MEANS_multiply, a, b)
#define rule_max(rule, a, b) rule_compute(rule, MEANS_max_signed, a, b)
#define rule_min(rule, a, b) rule_compute(rule, MEANS_min_signed, a, b)
/* Unknown if the shape is unranked. */
Extent rule_product(Rule *rule, Shape shape);
/* How far the last of `count` elements is from the first. */
Extent rule_reach(Rule *rule, Extent count, Extent stride);

/* Truths, which are facts of type i1. */

#define rule_compare(rule, comparison, a, b) rule_compute(rule, comparison, a, b).fact
#define rule_proves(rule, comparison, a, b) fact_is_word(rule_compare(rule, comparison, a, b), true)
Fact rule_both(Rule *rule, Fact p, Fact q);
Fact rule_either(Rule *rule, Fact p, Fact q);
/* Whether 0 <= index < end. */
Fact rule_is_below(Rule *rule, Extent index, Extent end);
/* Whether the two are known to be equal, also by where they come from. */
bool rule_agree(Rule *rule, Extent a, Extent b);

/* Demands. */

/* Costly demands may be left out where this is false, since no one would hear of them. */
INLINE bool rule_checks(const Rule *rule)
{
    return rule->use != INFERRING;
}

/* Whether each demand goes to the host. The rule then states those that its kernel checks, too. */
INLINE bool rule_reports_demands(const Rule *rule)
{
    return rule->use == CONSTRAINING || rule->use == BOUNDING;
}

/* For messages: "at most". */
const char *relation_text(Meaning comparison);
/* `what` names the two numbers, as in "the joined extents". */
void rule_demand(Rule *rule, Meaning comparison, Extent a, Extent b, const char *what);
void rule_demand_at_least(Rule *rule, Extent number, int64_t least, const char *what);
/* `what` is a sentence, such as an assertion's message. */
void rule_demand_truth(Rule *rule, Fact truth, const char *what);
/* For a condition that is enough for the op, but more than it needs. It is proved or open. */
void rule_demand_unless(Rule *rule, Fact enough, const char *what);
/* That a list has this many entries. */
void rule_demand_length(Rule *rule, const char *list, size_t length);
/* That the indices which follow this operand lie inside it. */
void rule_demand_position(Rule *rule, size_t operand);
/* That an index names an axis. It only counts where that is in doubt. */
void rule_demand_axis(Rule *rule, Fact axis, int rank);
/* That an extent can be broadcast to another: it is 1, or they are equal. */
void rule_demand_stretch(Rule *rule, Extent from, Extent to);

/* For MLIR's stricter verifiers: that a type has these very extents, and `?` for the unknown. */
void rule_require_exactly(Rule *rule, const char *what, const Type *type, Shape shape);

/* These demand that two things are equal, and return the better known. */
Extent rule_common(Rule *rule, Extent a, Extent b, const char *what);
Shape rule_common_shape(Rule *rule, Shape a, Shape b);
/* The shape that a run of operands must all have. */
Shape rule_shared_shape(Rule *rule, size_t first, size_t count);
/* One of `count` equal parts. `what` names the remainder, which must be zero. */
Extent rule_share(Rule *rule, Extent extent, Extent count, const char *what);
/* What two extents broadcast to, as they must. */
Extent rule_broadcast(Rule *rule, Extent a, Extent b);

/* Results. */

/* An op that updates a shared output has no result, but its rule and kernel give one. */
INLINE size_t given_count(const Op *op)
{
    return op->result_count + op_has(op, UPDATES_SHARED);
}

INLINE const Type *given_type(const Op *op, size_t result)
{
    return op->result_count > 0 ? op->results[result].type : op->operands[1]->type;
}

/* Unknown extents. */
Shape shape_new(Context *context, size_t rank);
/* Does nothing if the op has no such result, or if that is not shaped. */
void rule_give(Rule *rule, size_t result, Shape shape);
/* Gives every result the same shape. */
void rule_give_all(Rule *rule, Shape shape);

/* Whole rules. */

/* The results' types say all. */
void as_typed(Rule *rule);
/* The first result is shaped like the first operand, or like the second. */
void like_first_operand(Rule *rule);
void like_second_operand(Rule *rule);
/* Each result is shaped like the operand of its number. */
void like_each_operand(Rule *rule);
/* All operands and results have one shape. */
void like_all_operands(Rule *rule);
/* Its kernel checks more than can be said here, so its constraint is always open. */
void demands_unknown(Rule *rule);

/* Applying rules. */

/* The rule of a row, or the one that its traits imply. NULL if it has neither. */
ShapeRule *rule_of(const Op *op, const OpDef *def);
void verify_by_rule(const Verify *verify, ShapeRule *shape);
/* `use` is not VERIFYING. */
void apply_rule(Rule *rule, RuleUse use, const Eval *eval, ShapeRule *shape);

/* For a kernel whose op has a rule. The extents are in scratch memory. */
Integers result_extents(const Eval *eval, size_t result);
/* A zeroed array for a result. */
Array *new_result(const Eval *eval, size_t result);

/* What the op's rule implies of its results, where they are still unknown. */
void infer_shapes(Eval *eval, size_t result_count);
/* The same for one result. Unknown if its type says as much. */
Fact infer_extents(const Eval *eval, size_t result);
/* The first result's type, with the extents that are known. NULL if the op must fail. */
const Type *refined_result(const Eval *eval);
