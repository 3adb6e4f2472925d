/* The same bits under another type: `bitcast` of a vector, and `type_cast` of a buffer. */
#include "ops/common/casts.h"
#include "ops/common/bits.h"
#include "ops/common/checks.h"
#include "ops/dialects/vector/lanes.h"
#include "ops/emit/views.h"

/* vector.bitcast. The first lane of a row holds its lowest bits. */

static void verify_bitcast(Verify *verify, const Op *op)
{
    const Type *source = op->operands[0]->type;
    const Type *type = op_type(op);
    require_count(verify, "axes in its result", axis_count(type), axis_count(source));
    size_t leading = last_axis(type);
    REQUIRE(verify,
            type->scalable == source->scalable &&
                integers_equal((Integers){type->extents, leading},
                               (Integers){source->extents, leading}),
            "can only change the length of the last axis");
    bool is_opaque = type->element->kind == TYPE_OPAQUE || source->element->kind == TYPE_OPAQUE;
    REQUIRE(verify, is_opaque || (row_bits(type) == row_bits(source) && row_bits(type) != DYNAMIC),
            "expects as many bits in a row of '%s' as in one of '%s'", type_text(type),
            type_text(source));
}

static const Schema bitcast_schema = {CAST_SCHEMA("vector"), .verify = verify_bitcast};

/* What every lane of the result is, given a splat; unknown if they differ. One period of the
 * pattern is enough to tell. */
static Fact cast_splat(const Eval *eval, Fact fact)
{
    Context *context = eval->context;
    const Type *from = eval->op->operands[0]->type->element;
    const Type *to = op_type(eval->op)->element;
    if (fact.kind != FACT_ARRAY || !array_is_splat(fact.array) || to->width == 0)
        return UNKNOWN;
    int64_t divisor = (int64_t)mpn_gcd_1(&(mp_limb_t){from->width}, 1, to->width);
    int64_t source_lanes = to->width / divisor;
    int64_t result_lanes = from->width / divisor;
    if (larger(source_lanes, result_lanes) > MAX_TRACKED_ELEMENTS)
        return UNKNOWN;
    const Array *period = array_view(context, fact.array, (Integers){&source_lanes, 1}, NULL);
    Fact first = gather_lane(context, period, to, 0);
    for (int64_t n = 1; n < result_lanes; n++)
        if (!fact_equal(first, gather_lane(context, period, to, n)))
            return UNKNOWN;
    return first;
}

static void eval_bitcast(Eval *eval)
{
    const Type *element = op_type(eval->op)->element;
    Integers extents = eval_result_extents(eval);
    if (element->size == 0)
        unsupported(eval, "does not know the bits of '%s'", type_text(element));
    Fact lane = cast_splat(eval, eval->operands[0]);
    eval_return(eval, lane.kind == FACT_UNKNOWN
                          ? cast_bits(eval, eval_array_at(eval, 0), extents)
                          : array_splat(eval->context, element, extents, lane));
}

static void infer_bitcast(Eval *eval)
{
    Fact lane = cast_splat(eval, eval->operands[0]);
    if (lane.kind != FACT_UNKNOWN)
        eval->results[0] = fact_with_elements(eval->context, op_type(eval->op), 1, &lane);
}

static bool skip_inner_bitcast(Rewriter *rewriter, Op *op)
{
    return op->operands[0]->type->element->kind != TYPE_OPAQUE && skip_like_op(rewriter, op);
}

/* vector.type_cast */

/* The extents of a memref, and then those of its elements. */
static Integers lane_extents(Context *context, const Type *memref)
{
    IntegerList extents = {0};
    for (const Type *type = memref; type_is_shaped(type); type = type->element)
        for (int axis = 0; axis < type->rank; axis++)
            LIST_PUSH(&context->scratch, &extents, type->extents[axis]);
    return LIST_AS(Integers, extents);
}

static bool is_row_major(const Type *memref)
{
    int64_t strides[MAX_RANK];
    int64_t packed[MAX_RANK];
    int64_t offset;
    extents_strides(type_extents(memref), packed);
    return type_is_static(memref) && type_strides(memref, strides, &offset) && offset == 0 &&
           memcmp(strides, packed, (size_t)memref->rank * sizeof(int64_t)) == 0;
}

static void verify_type_cast(Verify *verify, const Op *op)
{
    const Type *from = op->operands[0]->type;
    const Type *to = op_type(op);
    REQUIRE(verify, is_row_major(from) && is_row_major(to),
            "expects memrefs of static shape and the identity layout");
    require_same_space(verify);
    REQUIRE(verify, from->element->kind != TYPE_MEMREF && to->element->kind != TYPE_MEMREF,
            "cannot cast memrefs of memrefs");
    require_type(verify, "the lanes", type_scalar(to->element), type_scalar(from->element));
    REQUIRE(verify,
            integers_equal(lane_extents(verify->context, from), lane_extents(verify->context, to)),
            "expects the same extents on both sides, with those of the vectors appended");
}

static const Schema type_cast_schema = {CAST_SCHEMA("ranked_memref"), .verify = verify_type_cast};

static void eval_type_cast(Eval *eval)
{
    const Type *type = op_type(eval->op);
    if (type->element->size == 0)
        unsupported(eval, "cannot store elements of '%s'", type_text(type->element));
    eval_return(eval, view_bytes_as(eval->context, eval_array_at(eval, 0), type->element,
                                    type_extents(type)));
}

static void emit_type_cast(Emitter *emitter)
{
    const Type *type = emitter->result_types[0];
    DECLINE_UNLESS(emitter, form_of(type) == AS_VIEW && type_is_static(type) &&
                                emitter->operands[0].element);
    CValue source = emitter->operands[0];
    source.origin =
        c_add(emitter, source.origin,
              c_multiply(emitter, source.offset, c_number(emitter, source.element->size)));
    source.offset = c_number(emitter, 0);
    source.element = type->element;
    CValue view =
        c_packed_view(emitter, &source, (size_t)type->rank, c_numbers(emitter, type_extents(type)));
    require_backed(emitter, &view);
    give(emitter, 0, view);
}

const OpDef vector_cast_rows[] = {
    {"vector.bitcast", &bitcast_schema, PURE, .eval = eval_bitcast, .infer = infer_bitcast,
     .fold = fold_chain, .rewrite = skip_inner_bitcast},
    {"vector.type_cast", &type_cast_schema, PURE, .eval = eval_type_cast, .emit = emit_type_cast,
     .fold = fold_chain},
    {0},
};
