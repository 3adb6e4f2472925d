/* Taking vectors apart and putting them together: `extract`, `insert`, `from_elements` and
 * `to_elements`. A position outside the vector, -1 among them, gives poison. */
#include "ops/common/storage.h"
#include "ops/dialects/vector/lanes.h"
#include "ops/dialects/vector/masks.h"
#include "ops/emit/steps.h"

enum { POISON_INDEX = -1 };

/* What `extract` and `insert` share. */

static MixedList position_of(Context *context, const Op *op)
{
    return mixed_list(context, values_from(op_operands(op), vector_operand(op) + 1),
                      op_first_integers(op));
}

/* `extract` may give a single lane as a vector. No trace goes through that. */
static bool wraps_lane(const Op *op)
{
    const Type *type = op_type(op);
    const Type *vector = op->operands[0]->type;
    return op_first_integers(op).count == axis_count(vector) && type->kind == TYPE_VECTOR &&
           type->rank == 1 && is_unit_axis(type, 0) && type->element == vector->element;
}

static void verify_position(Verify *verify, const Op *op)
{
    const Type *vector = op->operands[vector_operand(op)]->type;
    Integers position = op_first_integers(op);
    require_count(verify, "dynamic indices", op->operand_count - vector_operand(op) - 1,
                  count_dynamic(position));
    REQUIRE(verify, position.count <= axis_count(vector), "has %zu indices, too many for '%s'",
            position.count, type_text(vector));
    for (size_t axis = 0; axis < position.count; axis++) {
        int64_t index = position.items[axis];
        REQUIRE(verify,
                index == DYNAMIC || (index >= POISON_INDEX && index < vector->extents[axis]),
                "has the index %lld, which is outside axis %zu of '%s'", (long long)index, axis,
                type_text(vector));
    }
    bool is_extract = vector_operand(op) == 0;
    const Type *part = is_extract ? op_type(op) : op->operands[0]->type;
    size_t rank = axis_count(vector) - position.count;
    bool is_row = part->kind == TYPE_VECTOR && part->element == vector->element &&
                  axis_count(part) == rank && last_axes_equal(part, vector, rank);
    REQUIRE(verify, rank > 0 ? is_row : part == vector->element || (is_extract && wraps_lane(op)),
            "has %zu indices into '%s', which do not name a '%s'", position.count,
            type_text(vector), type_text(part));
}

/* A position outside the vector gives poison, so this demands something only for `analyze`. */
static void position_rule(Rule *rule)
{
    Integers position = op_first_integers(rule->op);
    size_t vector = vector_operand(rule->op);
    const Type *type = rule->op->operands[vector]->type;
    for (size_t axis = 0, next = vector + 1; rule->use == BOUNDING && axis < position.count;
         axis++) {
        Extent index = position.items[axis] == DYNAMIC ? rule_index(rule, next++)
                                                       : extent_of(position.items[axis]);
        (type_is_scalable_at(type, axis) ? rule_demand_unless : rule_demand_truth)(
            rule, rule_is_below(rule, index, extent_of(type->extents[axis])),
            "an index must be inside the vector");
    }
}

/* False if the position is poison or outside the array. */
static bool eval_indices(const Eval *eval, const Array *array, int64_t *indices)
{
    Integers position = op_first_integers(eval->op);
    const Fact *dynamic = eval->operands + vector_operand(eval->op) + 1;
    for (size_t axis = 0; axis < position.count; axis++) {
        indices[axis] = position.items[axis];
        if (indices[axis] == DYNAMIC &&
            !number_to_integer(type_index(eval->context), *dynamic++, &indices[axis]))
            return false;
        if (indices[axis] < 0 || indices[axis] >= array->extents[axis])
            return false;
    }
    return true;
}

/* The row of a vector that the op's position names, once that has been tested. */
static CValue emit_named_row(Emitter *emitter, const CValue *vector)
{
    Integers position = op_first_integers(emitter->eval.op);
    size_t next = vector_operand(emitter->eval.op) + 1;
    CScalar **indices = c_numbers(emitter, position);
    DECLINE_UNLESS(emitter, vector->element);
    for (size_t axis = 0; axis < position.count; axis++) {
        if (position.items[axis] == DYNAMIC)
            indices[axis] = *emit_indices(emitter, next++, 1);
        require_below(emitter, indices[axis], vector->extents[axis]);
    }
    return c_row(emitter, vector, indices, position.count);
}

static bool is_known_outside(const Eval *eval, MixedList position)
{
    const Type *vector = eval->op->operands[vector_operand(eval->op)]->type;
    for (size_t axis = 0; axis < position.count; axis++) {
        Mixed index = position.items[axis];
        int64_t lane;
        if (!mixed_known(eval, index, &lane)) {
            if (known(eval, index.value).kind == FACT_POISON)
                return true;
        } else if (lane < 0 ||
                   (lane >= vector->extents[axis] && !type_is_scalable_at(vector, axis))) {
            return true;
        }
    }
    return false;
}

/* Moves the op to a vector and a position in it, with numbers for the indices that are known. */
static bool reposition(Rewriter *rewriter, Op *op, Trace trace)
{
    bool is_changed = trace.value != op->operands[vector_operand(op)];
    Mixed *indices =
        COPY_ARRAY(&rewriter->context->scratch, trace.position.items, trace.position.count);
    for (size_t axis = 0; axis < trace.position.count; axis++) {
        int64_t lane;
        if (known_index(rewriter->eval, trace.value, axis, indices[axis], &lane)) {
            is_changed |= indices[axis].value != NULL;
            indices[axis] = (Mixed){.number = lane};
        } else if (!indices[axis].value) {
            return false;
        }
    }
    if (!is_changed)
        return false;
    OpState *state = op_state_copy(rewriter->module, op);
    state->groups[vector_operand(op)].values.items[0] = trace.value;
    set_mixed(state, "dynamic_position", "static_position",
              (MixedList){indices, trace.position.count});
    return replace_op_with(rewriter, op, state);
}

/* extract */

static const Schema extract_schema = {
    .operands = "source: vector, dynamic_position*: index",
    .results = "result: any",
    .attributes = "static_position: i64_array",
    .format = "$source@mixed($dynamic_position, $static_position) attrs : type($result) from "
              "type($source)",
    .verify = verify_position,
};

static void eval_extract(Eval *eval)
{
    Context *context = eval->context;
    const Array *source = eval_array_at(eval, 0);
    int64_t indices[MAX_RANK];
    if (!eval_indices(eval, source, indices)) {
        eval->results[0] = eval_poison(eval, op_type(eval->op));
    } else if (op_type(eval->op)->kind != TYPE_VECTOR) {
        eval->results[0] = array_at(context, source, indices);
    } else {
        Array *row =
            array_row(context, source, (Integers){indices, op_first_integers(eval->op).count});
        eval_return(eval, row->rank ? row : array_reshape(context, row, eval_result_extents(eval)));
    }
}

static void emit_extract(Emitter *emitter)
{
    give(emitter, 0, emit_named_row(emitter, &emitter->operands[0]));
}

static bool trace_extract(Eval *eval, Trace *trace)
{
    const Op *op = eval->op;
    MixedList outer = position_of(eval->context, op);
    if (wraps_lane(op) || is_known_outside(eval, outer))
        return false;
    size_t count = outer.count + trace->position.count;
    Mixed *indices = SCRATCH(eval->context, Mixed, count);
    for (size_t i = 0; i < count; i++)
        indices[i] = i < outer.count ? outer.items[i] : trace->position.items[i - outer.count];
    return trace_to_position(trace, op->operands[0], (MixedList){indices, count});
}

static Folded fold_extract(Eval *eval, size_t result)
{
    const Op *op = eval->op;
    Value *repeated = broadcast_source(op->operands[0]);
    if (repeated && repeated->type == op_type(op))
        return forward(repeated);
    MixedList position = position_of(eval->context, op);
    if (is_known_outside(eval, position))
        return folded_to(eval_poison(eval, op_type(op)));
    Fact bit = known_mask_part(eval, op->operands[0], position);
    if (bit.kind == FACT_WORD)
        return fold_to_uniform(eval, bit);
    Trace trace = trace_lanes(eval, op->operands[0], position);
    if (op_type(op)->kind == TYPE_VECTOR)
        return trace.position.count == 0 ? forward(trace.value) : fold_lanes(eval, result);
    Folded folded = fold_traced_lane(eval, trace);
    if (!folded.value && folded.fact.kind == FACT_UNKNOWN)
        folded.fact = fact_every_element(eval->context, eval->operands[0]);
    return folded;
}

static bool rewrite_extract(Rewriter *rewriter, Op *op)
{
    if (wraps_lane(op))
        return false;
    Value *source = op->operands[0];
    Trace trace = trace_lanes(rewriter->eval, source, position_of(rewriter->context, op));
    return become_broadcast(rewriter, op, broadcast_source(source)) ||
           (trace.value->type->kind == TYPE_VECTOR && reposition(rewriter, op, trace));
}

/* insert */

static const Schema insert_schema = {
    .operands = "valueToStore: any, dest: vector, dynamic_position*: index",
    .results = "result: =dest",
    .attributes = "static_position: i64_array",
    .format = "$valueToStore, $dest @mixed($dynamic_position, $static_position) attrs : "
              "type($valueToStore) into type($dest)",
    .verify = verify_position,
};

static void eval_insert(Eval *eval)
{
    Context *context = eval->context;
    int64_t indices[MAX_RANK];
    Integers position = {indices, op_first_integers(eval->op).count};
    Array *target = eval_array_at(eval, 1);
    if (!eval_indices(eval, target, indices)) {
        eval->results[0] = eval_poison(eval, op_type(eval->op));
        return;
    }
    eval_return(eval, target);
    if (array_is_splat(target) &&
        is_splat_of(context, eval->operands[0], array_nth(context, target, 0)))
        return;
    target = eval_writable_at(eval, 1);
    if (position.count == target->rank)
        array_set(context, target, array_place(target, indices), eval->operands[0]);
    else
        array_copy(context, array_row(context, target, position), eval_array_at(eval, 0));
    eval_return(eval, target);
}

static void emit_insert(Emitter *emitter)
{
    CValue lanes = c_writable(emitter, 1);
    copy_elements(emitter, emit_named_row(emitter, &lanes), emitter->operands[0]);
    give(emitter, 0, lanes);
}

static bool trace_insert(Eval *eval, Trace *trace)
{
    MixedList written = position_of(eval->context, eval->op);
    return !is_known_outside(eval, written) && trace_insertion(eval, trace, written);
}

/* What infer_movement would find, without a trace for each lane: inserts come in long chains. */
static void infer_insert(Eval *eval)
{
    Context *context = eval->context;
    const Type *type = op_type(eval->op);
    int64_t count = type_element_count(type);
    int64_t n;
    if (type->scalable || count > MAX_TRACKED_ELEMENTS ||
        eval->op->operands[0]->type->kind == TYPE_VECTOR ||
        !known_row(eval, eval->op->operands[1], position_of(context, eval->op), &n)) {
        infer_movement(eval);
    } else if (eval->operands[0].kind != FACT_UNKNOWN || eval->operands[1].kind != FACT_UNKNOWN) {
        Fact lanes[MAX_TRACKED_ELEMENTS];
        for (int64_t i = 0; i < count; i++)
            lanes[i] = i == n ? eval->operands[0] : fact_element(context, eval->operands[1], i);
        eval->results[0] = fact_with_elements(context, type, (size_t)count, lanes);
    }
}

static Folded fold_insert(Eval *eval, size_t result)
{
    const Op *op = eval->op;
    Value *stored = op->operands[0];
    MixedList position = position_of(eval->context, op);
    if (is_known_outside(eval, position))
        return folded_to(eval_poison(eval, op_type(op)));
    Value *same = value_with_same_order(op, result);
    if (same)
        return forward(same);
    if (may_replace_lanes(eval, (Trace){.value = stored},
                          (Trace){.value = op->operands[1], .position = position}))
        return forward(op->operands[1]);
    /* It may be the last step in copying a whole vector. */
    int64_t row;
    if (!known_row(eval, op->operands[1], position, &row))
        return unchanged();
    int64_t lane = size_multiply(row, extents_product(type_extents(stored->type)));
    return forward(value_with_same_lanes(eval, op_result(op, result), lane));
}

static bool rewrite_insert(Rewriter *rewriter, Op *op)
{
    Trace dest = {.value = op->operands[1], .position = position_of(rewriter->context, op)};
    const Op *earlier = defined_by(dest.value, "vector.insert");
    if (earlier &&
        mixed_lists_equal(rewriter->eval, position_of(rewriter->context, earlier), dest.position))
        dest.value = earlier->operands[1];
    return rewrite_as_splat(rewriter, op) || reposition(rewriter, op, dest);
}

/* from_elements */

static const Schema from_elements_schema = {
    .operands = "elements*: =element(dest)",
    .results = "dest: vector",
    .format = "$elements attrs : type($dest)",
    .verify = verify_from_elements,
};

/* to_elements */

static void complete_to_elements(OpState *state)
{
    const Type *source = state_type_of(state, "source");
    if (!source || source->kind != TYPE_VECTOR || state_group(state, "elements")->types.count > 0)
        return;
    int64_t count = type_element_count(source);
    if (count > MAX_EXPANSION)
        state_fail(state, "cannot have %lld results", (long long)count);
    for (int64_t n = 0; n < count; n++)
        add_type(state, "elements", source->element);
}

static void verify_to_elements(Verify *verify, const Op *op)
{
    require_count(verify, "results", op->result_count,
                  (size_t)type_element_count(op->operands[0]->type));
}

static const Schema to_elements_schema = {
    .operands = "source: vector",
    .results = "elements*: =element(source)",
    .format = "$source attrs : type($source)",
    .complete = complete_to_elements,
    .verify = verify_to_elements,
};

static void eval_to_elements(Eval *eval)
{
    const Array *source = eval_array_at(eval, 0);
    if (array_count(source) != eval->op->result_count)
        unsupported(eval, "has fewer results than the scalable vector has lanes");
    for (int64_t n = 0; n < eval->op->result_count; n++)
        eval->results[n] = array_nth(eval->context, source, n);
}

static bool trace_to_elements(Eval *eval, Trace *trace)
{
    Value *source = eval->op->operands[0];
    const Type *type = source->type;
    MixedList position = row_position(eval->context, type, axis_count(type), trace->value->number);
    return !type->scalable && trace_to_position(trace, source, position);
}

static Folded fold_to_elements(Eval *eval, size_t result)
{
    Trace trace = {.value = op_result(eval->op, result)};
    if (!trace_to_elements(eval, &trace))
        return unchanged();
    return fold_traced_lane(eval, trace_lanes(eval, trace.value, trace.position));
}

const OpDef vector_element_rows[] = {
    {"vector.extract", &extract_schema, PURE | MOVES_LANES | ACCESSES | CHECKS_ITSELF,
     TRACES_LANES(eval_extract, trace_extract, 1), .infer = infer_movement, .emit = emit_extract,
     .fold = fold_extract, .rewrite = rewrite_extract, .shape = position_rule},
    {"vector.insert", &insert_schema, PURE | INSERTS | MOVES_LANES | ACCESSES | CHECKS_ITSELF,
     TRACES_LANES(eval_insert, trace_insert, 2), .infer = infer_insert, .emit = emit_insert,
     .fold = fold_insert, .rewrite = rewrite_insert, .shape = position_rule},
    {"vector.from_elements", &from_elements_schema, PURE | MOVES_LANES,
     TRACES_LANES(eval_from_elements, trace_from_elements, EVERY_OPERAND), .infer = infer_movement,
     .emit = emit_from_elements, .fold = fold_lanes, .rewrite = rewrite_as_splat},
    {"vector.to_elements", &to_elements_schema, PURE | MOVES_LANES,
     TRACES_LANES(eval_to_elements, trace_to_elements, 1), .fold = fold_to_elements},
    {0},
};
