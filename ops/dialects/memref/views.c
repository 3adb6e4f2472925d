/* The extents of a memref, and the same elements under another type, shape or order of axes. */
#include "ops/common/casts.h"
#include "ops/common/dims.h"
#include "ops/common/reshapes.h"

static void verify_space_cast(Verify *verify, const Op *op)
{
    Type expected = *op->operands[0]->type;
    expected.space = op_type(op)->space;
    require_type(verify, "the result", op_type(op), type_intern(verify->context, &expected));
}

/* Transposing. */

static void parse_permutation(Parser *parser, OpState *state, const char *const *fields)
{
    add_attr(state, fields[0], attr_map(parser->context, parse_affine_map(parser)));
}

static void print_permutation(Printer *printer, const Op *op, const char *const *fields)
{
    put_affine_map(printer->text, op_attr(op, fields[0])->map);
}

static const CustomDirective permutation_directive = {"permutation", parse_permutation,
                                                      print_permutation};

static const AffineMap *permutation_of(const Op *op)
{
    return op_attr(op, "permutation")->map;
}

static size_t source_axis(const Op *op, size_t axis)
{
    return (size_t)permutation_of(op)->results[axis]->value;
}

static void verify_transpose(Verify *verify, const Op *op)
{
    Context *context = verify->context;
    const Type *type = op->operands[0]->type;
    const AffineMap *map = permutation_of(op);
    Layout source = require_strided(verify, type);
    REQUIRE(verify,
            affine_is_projected_permutation(map) && map->dimension_count == source.rank &&
                map->result_count == source.rank,
            "needs a permutation of %zu axes", source.rank);
    Layout expected = {.offset = source.offset};
    for (size_t axis = 0; axis < source.rank; axis++)
        layout_add_axis(&expected, source.extents[source_axis(op, axis)],
                        source.strides[source_axis(op, axis)]);
    Layout found = require_strided(verify, op_type(op));
    require_type(verify, "the result", type_with_layout(context, op_type(op), &found),
                 type_with_layout(context, type, &expected));
}

static void eval_transpose(Eval *eval)
{
    const Array *source = eval_array_at(eval, 0);
    int64_t permutation[MAX_RANK];
    for (size_t axis = 0; axis < source->rank; axis++)
        permutation[axis] = (int64_t)source_axis(eval->op, axis);
    eval_return(eval, array_transpose(eval->context, source, permutation));
}

static void transpose_rule(Rule *rule)
{
    for (int axis = 0; axis < op_type(rule->op)->rank; axis++)
        rule->extents[axis] = rule_extent(rule, 0, source_axis(rule->op, (size_t)axis));
}

static Folded fold_transpose(Eval *eval, UNUSED size_t result)
{
    return forward(affine_is_identity(permutation_of(eval->op)) ? eval->op->operands[0] : NULL);
}

static bool merge_transposes(Rewriter *rewriter, Op *op)
{
    const Op *earlier = defined_by(op->operands[0], "memref.transpose");
    if (!earlier || earlier == op)
        return false;
    size_t rank = (size_t)op_type(op)->rank;
    const AffineExpr *axes[MAX_RANK];
    for (size_t axis = 0; axis < rank; axis++)
        axes[axis] = permutation_of(earlier)->results[source_axis(op, axis)];
    Context *context = rewriter->context;
    op_set_attr(op, "permutation", attr_map(context, affine_map(context, rank, 0, axes, rank)));
    set_operand(op, 0, earlier->operands[0]);
    return true;
}

static const Schema dim_schema = {DIM_SCHEMA("memref")};
static const Schema rank_schema = {RANK_SCHEMA("memref")};
static const Schema cast_schema = {CAST_SCHEMA("memref"), .verify = verify_cast};
static const Schema space_cast_schema = {CAST_SCHEMA("memref"), .verify = verify_space_cast};
static const Schema reshape_schema = {RESHAPE_SCHEMA("memref")};
static const Schema expand_schema = {EXPAND_SCHEMA("ranked_memref")};
static const Schema collapse_schema = {COLLAPSE_SCHEMA("ranked_memref")};

static const Schema transpose_schema = {
    .operands = "in: ranked_memref",
    .results = "result: ranked_memref",
    .attributes = "permutation: map",
    .format = "$in @permutation($permutation) attrs : type($in) to type($result)",
    .custom = CUSTOM(&permutation_directive),
    .verify = verify_transpose,
};

const OpDef memref_view_rows[] = {
    {"memref.dim", &dim_schema, DIM_HOOKS},
    {"memref.rank", &rank_schema, PURE, RANK_HOOKS},
    {"memref.cast", &cast_schema, PURE | CASTS, CAST_HOOKS},
    {"memref.reshape", &reshape_schema, READS | RESHAPES, RESHAPE_HOOKS},
    {"memref.expand_shape", &expand_schema, PURE | RESHAPES, EXPAND_HOOKS},
    {"memref.collapse_shape", &collapse_schema, PURE | RESHAPES, COLLAPSE_HOOKS},
    {"memref.memory_space_cast", &space_cast_schema, PURE, .eval = eval_cast, .fold = fold_chain,
     .shape = like_first_operand, .rewrite = skip_like_op},
    {"memref.transpose", &transpose_schema, PURE | MOVES_ELEMENTS, .eval = eval_transpose,
     .fold = fold_transpose, .shape = transpose_rule, .rewrite = merge_transposes},
    {0},
};
