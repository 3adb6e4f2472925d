/* linalg.pack and linalg.unpack, which go between a plain tensor and a packed one.
 *
 * A packed tensor has an outer axis for each plain one, perhaps in another order, which counts
 * tiles. Then it has an inner axis for each plain one that is tiled. It is a strided view of the
 * plain tensor, once that has been padded to whole tiles. */
#include "ops/dialects/linalg/unstructured.h"

/* A pack or unpack, with what is known of its sizes. Any of them may be DYNAMIC. */
typedef struct Tiling {
    Integers order, tiled_axes;
    Integers plain, packed, tiles;
} Tiling;

static bool is_pack(const Op *op)
{
    return op_is(op, "linalg.pack");
}

static size_t plain_operand(const Op *op)
{
    return is_pack(op) ? INPUT : DESTINATION;
}

static size_t packed_operand(const Op *op)
{
    return is_pack(op) ? DESTINATION : INPUT;
}

static MixedList tiles_of(Context *context, const Op *op)
{
    return op_mixed(context, op, "inner_tiles", "static_inner_tiles");
}

static Tiling declared_tiling(const Op *op)
{
    return (Tiling){op_integers(op, "outer_dims_perm"), op_integers(op, "inner_dims_pos"),
                    type_extents(op->operands[plain_operand(op)]->type),
                    type_extents(op->operands[packed_operand(op)]->type),
                    op_integers(op, "static_inner_tiles")};
}

/* The plain axis that an outer axis stands for. */
static size_t plain_axis(const Tiling *tiling, size_t outer)
{
    return tiling->order.count > 0 ? (size_t)tiling->order.items[outer] : outer;
}

/* 1 for a plain axis that is not tiled. */
static int64_t tile_along(const Tiling *tiling, size_t axis)
{
    for (size_t i = 0; i < tiling->tiled_axes.count; i++)
        if (tiling->tiled_axes.items[i] == (int64_t)axis)
            return tiling->tiles.items[i];
    return 1;
}

static bool has_whole_tiles(const Tiling *tiling)
{
    for (size_t axis = 0; axis < tiling->plain.count; axis++) {
        int64_t extent = tiling->plain.items[axis];
        int64_t tile = tile_along(tiling, axis);
        if (tile != 1 && (extent == DYNAMIC || tile <= 0 || extent % tile != 0))
            return false;
    }
    return true;
}

/* Syntax and verification. */

static void verify_tiling(Verify *verify, const Op *op)
{
    Tiling tiling = declared_tiling(op);
    size_t rank = tiling.plain.count;
    require_mixed(verify, "inner_tiles", "static_inner_tiles");
    require_axes(verify, "'inner_dims_pos'", tiling.tiled_axes, (int)rank);
    if (tiling.order.count > 0)
        require_permutation(verify, "'outer_dims_perm'", tiling.order, rank);
    require_count(verify, "tile sizes", tiling.tiles.count, tiling.tiled_axes.count);
    require_count(verify, "dimensions in its packed tensor", tiling.packed.count,
                  rank + tiling.tiles.count);
    REQUIRE(
        verify,
        integers_equal(tiling.tiles, (Integers){tiling.packed.items + rank, tiling.tiles.count}),
        "needs a packed type that ends in its tile sizes, with '?' for each operand");
    const Value *padding = op_operand(op, "padding_value");
    if (padding)
        require_type(verify, "its padding value", padding->type,
                     op->operands[INPUT]->type->element);
}

#define TILING_SCHEMA(padding_operand, padding_format)                                            \
    {                                                                                             \
        .operands =                                                                               \
            "source: ranked_tensor, dest: ranked_tensor, " padding_operand "inner_tiles*: index", \
        .results = "result: =dest",                                                               \
        .attributes = "outer_dims_perm?: i64_array, inner_dims_pos: i64_array, "                  \
                      "static_inner_tiles: i64_array",                                            \
        .format = "$source " padding_format "{outer_dims_perm = $outer_dims_perm} "               \
                  "inner_dims_pos = $inner_dims_pos inner_tiles = @mixed($inner_tiles, "          \
                  "$static_inner_tiles) into $dest attrs : type($source) -> type($dest)",         \
        .verify = verify_tiling,                                                                  \
    }

static const Schema pack_schema = TILING_SCHEMA(
    "padding_value?: any, ", "{padding_value($padding_value : type($padding_value))} ");
static const Schema unpack_schema = TILING_SCHEMA("", "");

/* The shape rule. */

static Extent count_tiles(Rule *rule, Extent extent, Extent tile, Extent count)
{
    Extent implied = rule_compute(rule, MEANS_ceil_divide_signed, extent, tile);
    if (!is_pack(rule->op) || op_operand(rule->op, "padding_value"))
        return rule_common(rule, count, implied, "an outer extent and the number of tiles");
    int64_t factor = extent_number(extent_is_known(tile) ? tile : count);
    if (extent_is_known(extent) && factor > 0 && extent_number(extent) % factor != 0)
        rule_demand_truth(rule, fact_word(false),
                          "needs a padding value, since its tiles do not divide its source");
    rule_common(rule, extent, rule_multiply(rule, count, tile),
                "an extent and that of its tiles together");
    return extent_better(count, implied);
}

/* Its notes are a Tiling, with the sizes that one tensor implies of the other. */
static void tiling_rule(Rule *rule)
{
    const Op *op = rule->op;
    Tiling tiling = declared_tiling(op);
    Shape plain = rule_shape(rule, plain_operand(op));
    Shape packed = rule_shape(rule, packed_operand(op));
    Shape tiles = rule_mixed(rule, "inner_tiles", tiling.tiles);
    Extent *inner = packed.extents + plain.rank;
    Extent along[MAX_RANK];
    for (int axis = 0; axis < plain.rank; axis++)
        along[axis] = extent_of(1);
    for (int i = 0; i < tiles.rank; i++) {
        rule_demand(rule, MEANS_greater_signed, tiles.extents[i], extent_of(0), "a tile size");
        inner[i] =
            rule_common(rule, tiles.extents[i], inner[i], "a tile size and its inner extent");
        along[tiling.tiled_axes.items[i]] = inner[i];
    }
    for (size_t outer = 0; outer < tiling.plain.count; outer++) {
        size_t axis = plain_axis(&tiling, outer);
        packed.extents[outer] =
            count_tiles(rule, plain.extents[axis], along[axis], packed.extents[outer]);
        if (extent_is(along[axis], 1))
            plain.extents[axis] = extent_better(plain.extents[axis], packed.extents[outer]);
    }
    rule_give(rule, 0, is_pack(op) ? packed : plain);
    tiling.plain = shape_numbers(rule->context, plain);
    tiling.packed = shape_numbers(rule->context, packed);
    tiling.tiles.items = tiling.packed.items + plain.rank;
    rule->notes = COPY_ARRAY(&rule->context->scratch, &tiling, 1);
}

/* Kernels. */

static Tiling eval_tiling(const Eval *eval)
{
    shared_element(eval);
    eval_array_at(eval, DESTINATION);
    return *(const Tiling *)eval->rule->notes;
}

/* Room for the plain tensor in whole tiles. */
static Array *new_padded(const Eval *eval, const Tiling *tiling)
{
    int64_t extents[MAX_RANK];
    for (size_t outer = 0; outer < tiling->plain.count; outer++) {
        size_t axis = plain_axis(tiling, outer);
        extents[axis] = size_multiply(tiling->packed.items[outer], tile_along(tiling, axis));
        if (extents[axis] == DYNAMIC)
            unsupported(eval, "has tiles that are too large");
    }
    return array_new(eval->context, shared_element(eval), (Integers){extents, tiling->plain.count});
}

static Array *view_as_packed(Context *context, const Tiling *tiling, const Array *padded)
{
    int64_t strides[MAX_RANK];
    for (size_t outer = 0; outer < padded->rank; outer++) {
        size_t axis = plain_axis(tiling, outer);
        strides[outer] = size_multiply(padded->strides[axis], tile_along(tiling, axis));
    }
    for (size_t i = 0; i < tiling->tiled_axes.count; i++)
        strides[padded->rank + i] = padded->strides[tiling->tiled_axes.items[i]];
    return array_view(context, padded, tiling->packed, strides);
}

static void eval_pack(Eval *eval)
{
    Context *context = eval->context;
    Tiling tiling = eval_tiling(eval);
    Array *source = eval_array_at(eval, INPUT);
    if (has_whole_tiles(&tiling)) {
        eval_return(eval, view_as_packed(context, &tiling, source));
        return;
    }
    Fact padding = eval_fact(eval, "padding_value");
    if (array_is_splat(source) && fact_equal(array_nth(context, source, 0), padding)) {
        eval_return(eval, array_view(context, source, tiling.packed, NULL));
        return;
    }
    Array *padded = new_padded(eval, &tiling);
    array_fill(context, padded, padding);
    array_copy(context, array_view(context, padded, tiling.plain, padded->strides), source);
    eval_return(eval, view_as_packed(context, &tiling, padded));
}

static void eval_unpack(Eval *eval)
{
    Context *context = eval->context;
    Tiling tiling = eval_tiling(eval);
    const Array *source = eval_array_at(eval, INPUT);
    if (array_is_splat(source)) {
        eval_return(eval, array_view(context, source, tiling.plain, NULL));
        return;
    }
    Array *padded = new_padded(eval, &tiling);
    array_copy(context, view_as_packed(context, &tiling, padded), source);
    eval_return(eval, array_view(context, padded, tiling.plain, padded->strides));
}

/* Partial knowledge. */

/* NULL if the op must fail. */
static const Tiling *known_tiling(const Eval *eval)
{
    Rule rule;
    apply_rule(&rule, INFERRING, eval, tiling_rule);
    return rule.has_failed ? NULL : rule.notes;
}

/* The pack that an unpack undoes, or the other way round; else NULL. */
static const Op *inverse_before(const Eval *eval)
{
    const Op *op = eval->op;
    const Op *inverse =
        defined_by(op->operands[INPUT], is_pack(op) ? "linalg.unpack" : "linalg.pack");
    if (!inverse)
        return NULL;
    Tiling own = declared_tiling(op);
    Tiling other = declared_tiling(inverse);
    for (size_t outer = 0; outer < own.plain.count && outer < other.plain.count; outer++)
        if (plain_axis(&own, outer) != plain_axis(&other, outer))
            return NULL;
    bool is_alike =
        integers_equal(own.tiled_axes, other.tiled_axes) &&
        mixed_lists_equal(eval, tiles_of(eval->context, op), tiles_of(eval->context, inverse));
    return is_alike ? inverse : NULL;
}

/* Unpacking drops the padding, which packing would only bring back if there was none. */
static Folded fold_pack(Eval *eval, UNUSED size_t result)
{
    const Op *unpack = inverse_before(eval);
    if (!unpack)
        return unchanged();
    const Tiling *tiling = known_tiling(eval);
    bool is_whole = tiling && (!op_operand(eval->op, "padding_value") || has_whole_tiles(tiling));
    return forward(is_whole ? unpack->operands[INPUT] : NULL);
}

/* The destination says where the last tile is cut off, which need not be where the source ended. */
static Folded fold_unpack(Eval *eval, UNUSED size_t result)
{
    const Op *pack = inverse_before(eval);
    if (!pack)
        return unchanged();
    Tiling tiling = declared_tiling(pack);
    for (size_t axis = 0; axis < tiling.plain.count; axis++)
        if (tile_along(&tiling, axis) != 1 &&
            !traces_agree(eval, (Trace){pack->operands[INPUT], axis},
                          (Trace){eval->op->operands[DESTINATION], axis}))
            return unchanged();
    return forward(pack->operands[INPUT]);
}

static void cast_operand(Rewriter *rewriter, OpState *state, const Op *op, size_t operand,
                         Integers extents)
{
    Value *value = op->operands[operand];
    const Type *type = type_with_extents(rewriter->context, value->type, extents);
    replace_operand(state, operand == INPUT ? "source" : "dest", build_cast(rewriter, value, type));
}

/* Moves known sizes into the tile sizes and the types, and drops padding that is not needed. */
static bool make_sizes_static(Rewriter *rewriter, Op *op)
{
    Context *context = rewriter->context;
    Tiling old = declared_tiling(op);
    const Tiling *known = known_tiling(rewriter->eval);
    Tiling new = known ? *known : old;
    bool drops_padding = op_operand(op, "padding_value") && has_whole_tiles(&new);
    bool is_same = integers_equal(old.plain, new.plain) && integers_equal(old.packed, new.packed);
    if (!known || (is_same && !drops_padding))
        return false;
    MixedList given = tiles_of(context, op);
    Mixed *tiles = SCRATCH(context, Mixed, given.count);
    for (size_t i = 0; i < given.count; i++)
        tiles[i] =
            new.tiles.items[i] == DYNAMIC ? given.items[i] : (Mixed){.number = new.tiles.items[i]};
    OpState *state = op_state_copy(rewriter->module, op);
    set_mixed(state, "inner_tiles", "static_inner_tiles", (MixedList){tiles, given.count});
    cast_operand(rewriter, state, op, plain_operand(op), new.plain);
    cast_operand(rewriter, state, op, packed_operand(op), new.packed);
    *state_group(state, "result") = (Group){0};
    if (drops_padding)
        *state_group(state, "padding_value") = (Group){0};
    return replace_op_with(rewriter, op, state);
}

#define TILES .infer = infer_overwritten, .shape = tiling_rule, .rewrite = make_sizes_static

const OpDef linalg_pack_rows[] = {
    {"linalg.pack", &pack_schema, PURE | MOVES_ELEMENTS, .eval = eval_pack, .fold = fold_pack,
     TILES},
    {"linalg.unpack", &unpack_schema, PURE | MOVES_ELEMENTS, .eval = eval_unpack,
     .fold = fold_unpack, TILES},
    {0},
};
