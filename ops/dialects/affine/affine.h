/* What the ops of the affine dialect share: a map together with the operands it is applied to. */
#pragma once

#include "ops/common/regions.h"

extern const OpDef affine_for_rows[], affine_parallel_rows[], affine_memory_rows[],
    affine_index_rows[];

typedef struct AppliedMap {
    /* The attribute that holds the map, or the set. */
    const char *name;
    const AffineMap *map;
    /* The dimensions, then the symbols. They are a run of the op's own operands. */
    Values operands;
} AppliedMap;

/* A map whose operands start at `first`. Until the op is verified, there may be too few. */
AppliedMap applied_at(const Op *op, const char *name, size_t first);
/* A map whose operands are a whole group. */
AppliedMap applied_to(const Op *op, const char *name, const char *group);

/* The number of the first operand after the map's. */
INLINE size_t applied_end(const Op *op, AppliedMap applied)
{
    return (size_t)(applied.operands.items - op->operands) + applied.operands.count;
}

/* The number of the operand that a dimension or symbol stands for. */
INLINE size_t input_number(const AffineMap *map, const AffineExpr *leaf)
{
    return (size_t)leaf->value + (leaf->kind == AFFINE_SYMBOL ? map->dimension_count : 0);
}

/* The position of a value in a list, or the list's length if it is not there. */
size_t position_in(Values values, const Value *value);
/* The same, but a value that is not there is appended. */
size_t find_or_append(Context *context, ValueList *list, Value *value);

/* A map under construction, in scratch memory. */
typedef struct MapBuilder {
    Context *context;
    ValueList dimensions, symbols;
    AffineList results;
} MapBuilder;

/* The dimension or symbol for a value, which is added if it is new. */
const AffineExpr *map_input(MapBuilder *map, AffineKind kind, Value *value);
void map_add_result(MapBuilder *map, const AffineExpr *result);
/* Appends the map's operands to a group, and sets the attribute. */
void add_applied_map(OpState *state, const char *group, const char *name, const MapBuilder *map);
/* Edits the op in place. A set stays a set, with the same number of constraints. */
void replace_map(Op *op, AppliedMap old, const MapBuilder *map);

/* Syntax. */

/* `#map(%i)[%n]` */
const AffineMap *parse_applied(Parser *parser, OpState *state, const char *group, const char *name);
void print_applied(Printer *printer, const Op *op, AppliedMap applied);
/* Appends results such as `%i + symbol(%n)` to the map. After an opening bracket, it reads a list
 * up to `close`. With NULL for that, it reads one. */
void parse_subscripts(Parser *parser, MapBuilder *map, const char *close);
void print_subscripts(Printer *printer, AppliedMap applied, size_t first, size_t count);
/* MLIR cannot read `%r#0 + %r#1` as subscripts, so this gives such operands names of their own. It
 * is the `repair` of each op that has subscripts, and its verifier calls it too. */
void name_subscripts(Rewriter *rewriter, Op *op);

/* Verification. */

/* What a value may be used as, as a set of bits: every symbol may be a dimension too. */
typedef enum Role { NO_ROLE = 0, DIMENSION = 1, SYMBOL = DIMENSION | 2 } Role;

Role role_of(Context *context, const Value *value, const Op *user);
void require_input_count(const Verify *verify, AppliedMap applied);
/* Checks the count, and that each operand is a valid dimension or symbol. */
void require_inputs(const Verify *verify, AppliedMap applied);

/* Flow. */

/* The scalar meaning of an affine operator. */
Meaning affine_meaning(AffineKind kind);

/* The operands of a step. A sum with a negation is one subtraction, which does not overflow where
 * only the negation would. */
typedef struct AffineOperands {
    const AffineExpr *left, *right;
    bool subtracts;
} AffineOperands;

AffineOperands affine_operands(const AffineExpr *expr);
Slot flow_result(Flow *flow, AppliedMap applied, size_t result);
Slots flow_map(Flow *flow, AppliedMap applied);
/* Combines one or more slots, from the left. */
Slot flow_reduce(Flow *flow, Meaning meaning, Slots slots);
/* For rewrites: drops the results that such a reduction is known never to choose. `first` is the
 * number of its first choice, as for known_decision. */
bool drop_decided_results(Rewriter *rewriter, Op *op, AppliedMap applied, size_t first);

/* Rewriting. */

/* Whether it is `linearize_index` or `delinearize_index`. */
bool is_index_op(const Op *op);

/* Which of a map's results matter to its user. */
typedef enum WantedResults { EVERY_RESULT, LEAST_RESULT, GREATEST_RESULT } WantedResults;

/* Composes and simplifies a map of the op, in place. True if that changed it. */
bool simplify_map(Rewriter *rewriter, Op *op, AppliedMap applied, WantedResults wanted);
/* A constant or an existing value for the one result that matters. */
Folded fold_map(const Eval *eval, AppliedMap applied, WantedResults wanted);
