/* `tensor.pad` */
#include "ops/common/checks.h"
#include "ops/common/movement.h"
#include "ops/dialects/tensor/generate.h"
#include "ops/emit/steps.h"

enum { LOW, HIGH, SIDES };

static const struct {
    const char *operands, *numbers;
} sides[SIDES] = {{"low", "static_low"}, {"high", "static_high"}};

static void verify_pad(Verify *verify, const Op *op)
{
    size_t rank = (size_t)op->operands[0]->type->rank;
    for (size_t side = 0; side < SIDES; side++) {
        require_mixed(verify, sides[side].operands, sides[side].numbers);
        require_count(verify, "paddings on each side", op_integers(op, sides[side].numbers).count,
                      rank);
    }
    require_count(verify, "axes of its result", (size_t)op_type(op)->rank, rank);
    require_same_element(verify);
    verify_element_body(verify, op);
}

static const Schema pad_schema = {
    .operands = "source: ranked_tensor, low*: index, high*: index",
    .results = "result: ranked_tensor",
    .attributes = "static_low: i64_array, static_high: i64_array, nofold?: unit",
    .regions = "body: block",
    .terminator = "tensor.yield",
    .format = "$source {nofold $nofold} low@mixed($low, $static_low) "
              "high@mixed($high, $static_high) $body attrs : type($source) to type($result)",
    .verify = verify_pad,
};

static const Extent *paddings(Rule *rule, size_t side)
{
    return rule_mixed(rule, sides[side].operands, op_integers(rule->op, sides[side].numbers))
        .extents;
}

static void pad_rule(Rule *rule)
{
    const Extent *low = paddings(rule, LOW);
    const Extent *high = paddings(rule, HIGH);
    for (size_t axis = 0; axis < (size_t)op_type(rule->op)->rank; axis++) {
        Extent extent =
            rule_add(rule, rule_extent(rule, 0, axis), rule_add(rule, low[axis], high[axis]));
        rule->extents[axis] = extent;
        /* MLIR's verifier allows a negative padding, and wants the type to say what it can. */
        if (rule->use != VERIFYING)
            rule_demand_at_least(rule, rule_min(rule, low[axis], high[axis]), 0, "the padding");
        else if (extent_is_known(extent))
            REQUIRE(rule->verify, op_type(rule->op)->extents[axis] != DYNAMIC,
                    "expects axis %zu of its result to have the extent %lld", axis,
                    (long long)extent_number(extent));
    }
}

/* The body fills the rest. */
static void map_pad(Map *map)
{
    const Extent *low = paddings(map->rule, LOW);
    const Extent *high = paddings(map->rule, HIGH);
    Piece *piece = move_part(map, 0);
    piece->reaches_end = true;
    for (int axis = 0; axis < map->shape.rank; axis++) {
        piece->to[axis].start = low[axis];
        piece->reaches_end &= extent_is(high[axis], 0);
    }
}

/* Only the padding of small tiles is compiled. */
static void emit_pad(Emitter *emitter)
{
    const Op *op = emitter->eval.op;
    DECLINE_UNLESS(emitter, form_of(op_type(op)) == AS_LANES && has_uniform_body(op));
    emit_rule(emitter);
    Map map = map_of(&emitter->eval, 0);
    size_t rank = (size_t)map.shape.rank;
    CScalar **extents = c_numbers(emitter, type_extents(op_type(op)));
    CScalar *padding = NULL;
    /* The body does not look at its position. */
    emitter->indices = extents;
    emitter->emit_region(emitter, op_region(op, 0), extents, &padding);
    emitter->indices = NULL;
    CValue filling = c_word(padding);
    filling = c_view(emitter, &filling, rank, extents);
    emit_pieces_into(emitter, &map, c_clone(emitter, &filling));
}

static void eval_pad(Eval *eval)
{
    if (eval->host->is_folding && op_attr(eval->op, "nofold"))
        unsupported(eval, "is marked 'nofold'");
    Array *filling =
        generate_around(eval, eval_array_at(eval, 0), eval_mixed(eval, "low", "static_low").items);
    Map map = map_of(eval, 0);
    eval_return(eval, move_pieces(eval, &map, filling));
}

static void infer_pad(Eval *eval)
{
    Context *context = eval->context;
    Fact element =
        fact_join(context, fact_every_element(context, eval->operands[0]), generated_fact(eval));
    if (!op_attr(eval->op, "nofold"))
        infer_elements(eval, 1, &element);
}

static Value *unpadded(const Eval *eval)
{
    return op_attr(eval->op, "nofold") ? NULL : unmoved_operand(eval, 0);
}

static Folded fold_pad(Eval *eval, UNUSED size_t result)
{
    return forward(unpadded(eval));
}

static bool trace_pad(Eval *eval, Trace *trace)
{
    Eval definition = eval_of(eval, eval->op);
    Map map = map_of(&definition, 0);
    Whereabouts whereabouts = trace_in_map(&map, trace);
    return whereabouts == OUTSIDE ? trace_to_generated(eval, trace) : whereabouts == INSIDE;
}

static bool simplify_pad(Rewriter *rewriter, Op *op)
{
    const Eval *eval = rewriter->eval;
    const Type *type = refined_result(eval);
    if (!type)
        return false;
    OpState *state = copy_with_result(rewriter, op, type);
    bool is_changed = type != op_type(op);
    for (size_t side = 0; side < SIDES; side++) {
        MixedList given = op_mixed(eval->context, op, sides[side].operands, sides[side].numbers);
        set_mixed(state, sides[side].operands, sides[side].numbers,
                  mixed_with_constants(eval, given, 0, &is_changed));
    }
    if (is_changed)
        return replace_op_with(rewriter, op, state);
    bool is_cast = unpadded(eval) && attr_equal(op->operands[0]->type->encoding, type->encoding);
    return is_cast && replace_op(rewriter, op, VALUES(build_cast(rewriter, op->operands[0], type)));
}

const OpDef tensor_pad_rows[] = {
    {"tensor.pad", &pad_schema, PURE | MOVES_ELEMENTS, .eval = eval_pad, .emit = emit_pad,
     .shape = pad_rule, .infer = infer_pad, .fold = fold_pad, .trace_element = trace_pad,
     .rewrite = simplify_pad, .data = &(const Movement){map_pad, 1}},
    {0},
};
