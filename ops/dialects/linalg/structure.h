/* Every structured op is one nest of loops around a body of scalar ops. The ops differ only in how
 * they say which element of each operand an iteration sees, and this is the common description. */
#pragma once

#include "attrs/array/axes.h"
#include "ops/common/prelude.h"

enum { NO_LOOP = -1 };

/* The index along one axis of an operand, as a function of the loops' counters. */
typedef struct Subscript {
    /* Set if it is nothing but one counter. */
    int loop;
    /* The index is the offset plus each counter times its step. */
    int64_t offset;
    int64_t *steps;
    /* Set if it is no such sum. */
    const AffineExpr *irregular;
} Subscript;

/* A subscript for each axis. A scalar operand has none. */
typedef struct Access {
    Subscript *items;
    size_t count;
} Access;

/* In scratch memory. */
typedef struct Structure {
    Context *context;
    const Op *op;
    size_t loop_count;
    /* The operands are the inputs and then the outputs. */
    size_t input_count, output_count;
    /* One for each operand. */
    Access *accesses;
    /* The length of each loop. Only the shape rule sets it, and leaves the whole as its notes. */
    Shape lengths;
} Structure;

/* The `data` of a structured op's row starts with one of these. It sets the number of loops and
 * the accesses, and may rely on what the schema's verifier checks before verify_structure. */
typedef void (*Describe)(Structure *structure);

Structure structure_of(Context *context, const Op *op);

/* For a Describe. */

Subscript subscript_of_loop(const Structure *structure, size_t loop);
/* The loops in order, but for those whose bits are set in `skipped`. */
Access access_skipping(const Structure *structure, uint64_t skipped);
/* From the attribute `indexing_maps`. */
void describe_by_maps(Structure *structure);

/* The loops that are subscripts by themselves. */
uint64_t access_loops(Access access);
/* Whether each subscript is a loop of its own. */
bool access_is_projection(Access access);
/* Whether, besides, no loop is left out: each element then belongs to exactly one iteration. */
bool access_is_permutation(const Structure *structure, Access access);
/* False if it divides by zero. */
bool subscript_at(const Structure *structure, const Subscript *subscript, const int64_t *counters,
                  int64_t *index);

/* Anything else, even a vector, is given whole to every iteration. */
INLINE bool is_indexed(const Type *type)
{
    return type->kind == TYPE_TENSOR || type->kind == TYPE_MEMREF;
}

/* The type of the body's argument for an operand. */
INLINE const Type *argument_type(const Type *operand)
{
    return is_indexed(operand) ? operand->element : operand;
}

INLINE Integers indexed_extents(const Type *operand)
{
    return is_indexed(operand) ? type_extents(operand) : (Integers){0};
}

INLINE Access output_access(const Structure *structure, size_t output)
{
    return structure->accesses[structure->input_count + output];
}

/* The length of each loop, from the first axis that it runs along. */
Shape first_lengths(Rule *rule, const Structure *structure);

/* What every structured op must meet. The first comes before any Describe is called. */
void verify_operands(Verify *verify, const Op *op);
void verify_maps(Verify *verify, const Op *op, size_t loop_count);
void verify_structure(Verify *verify, const Op *op);

/* The syntax that they all share: `ins(%a : type) outs(%b : type)`. */

/* With any attributes that stand before them. Either list may be left out. Returns the outputs. */
Values parse_ins_and_outs(Parser *parser, OpState *state);
void print_ins_and_outs(Printer *printer, const Op *op);
/* `-> types`, if there are results. */
void print_tensor_results(Printer *printer, const Op *op);

/* What their schemas have in common. */
#define WITH_BODY \
    .results = "results*: ranked_tensor", .regions = "body: block", .terminator = "linalg.yield"

/* The hooks that they all share. */

void eval_structured(Eval *eval);
void emit_structured(Emitter *emitter);
const OpPlan *plan_structured(const Eval *eval, Arena *arena);
void infer_structured(Eval *eval);
void structured_rule(Rule *rule);
Folded fold_structured(Eval *eval, size_t result);
bool trace_structured_element(Eval *eval, Trace *trace);
bool simplify_structured(Rewriter *rewriter, Op *op);

#define STRUCTURED(description)                                                            \
    WRITES | IS_LOOP_NEST | COMPUTES_OUTPUTS,                                              \
        .eval = eval_structured, .emit = emit_structured, .infer = infer_structured,       \
        .fold = fold_structured, .trace_element = trace_structured_element,                \
        .shape = structured_rule, .rewrite = simplify_structured, .plan = plan_structured, \
        .data = description

INLINE bool is_structured(const Op *op)
{
    return op && op_has(op, IS_LOOP_NEST);
}

/* What is known of a loop's length, from any operand; else DYNAMIC. */
int64_t known_loop_extent(const Eval *eval, const Structure *structure, size_t loop);

/* The hook of `linalg.index`. */
void emit_index(Emitter *emitter);

extern const OpDef linalg_named_rows[];
