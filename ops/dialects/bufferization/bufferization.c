/* Between tensors and buffers. A tensor is a value, so a crossing is a copy, unless it undoes
 * one. */
#include "ops/common/casts.h"
#include "ops/common/checks.h"
#include "ops/dialects/memref/memref.h"
#include "ops/dialects/tensor/tensor.h"
#include "ops/emit/views.h"

/* How far a fold looks along a block. */
enum { MOST_SKIPPED = 32 };

/* alloc_tensor and dealloc_tensor */

static void verify_alloc_tensor(Verify *verify, const Op *op)
{
    if (op_operand(op, "copy"))
        require_count(verify, "dynamic sizes beside 'copy'", op_group(op, "sizes").count, 0);
    else
        verify_sizes(verify, op);
}

static const Schema alloc_tensor_schema = {
    .operands = "sizes*: index, copy?: =result, size_hint?: index",
    .results = "result: tensor",
    .attributes = "memory_space?: any",
    .format = "($sizes) {copy($copy)} {size_hint = $size_hint} attrs : type($result)",
    .verify = verify_alloc_tensor,
};

static void eval_alloc_tensor(Eval *eval)
{
    if (op_operand(eval->op, "copy"))
        eval->results[0] = eval->operands[0];
    else if (op_type(eval->op)->rank == UNRANKED)
        unsupported(eval, "has no shape to allocate");
    else
        eval_empty(eval);
}

static void alloc_tensor_rule(Rule *rule)
{
    if (op_operand(rule->op, "copy"))
        like_first_operand(rule);
    else if (type_is_ranked(op_type(rule->op)))
        sized_rule(rule);
}

static const Schema dealloc_tensor_schema = {
    .operands = "tensor: tensor",
    .format = "$tensor attrs : type($tensor)",
};

/* to_tensor and to_buffer. Other dialects may bring their own kinds of tensor and buffer. */

static void verify_crossing(Verify *verify, const Op *op)
{
    const Type *tensor = (op_operand(op, "tensor") ?: op_result(op, 0))->type;
    const Type *buffer = (op_operand(op, "buffer") ?: op_result(op, 0))->type;
    if (tensor->kind == TYPE_OPAQUE || buffer->kind == TYPE_OPAQUE)
        return;
    REQUIRE(verify, tensor->kind == TYPE_TENSOR && buffer->kind == TYPE_MEMREF,
            "expects a tensor and a buffer, not '%s' and '%s'", type_text(tensor),
            type_text(buffer));
    require_same_shape(verify, tensor, buffer);
}

static const Schema to_tensor_schema = {
    .operands = "buffer: any",
    .results = "result: any",
    .attributes = "restrict?: unit, writable?: unit",
    .format = "$buffer {restrict $restrict} {writable $writable} attrs : type($buffer) to "
              "type($result)",
    .verify = verify_crossing,
};

static const Schema to_buffer_schema = {
    .operands = "tensor: any",
    .results = "result: any",
    .attributes = "read_only?: unit",
    .format = "$tensor {read_only $read_only} attrs : type($tensor) to type($result)",
    .verify = verify_crossing,
};

static const Array *eval_source(const Eval *eval)
{
    if (!type_is_shaped(op_type(eval->op)) || !type_is_shaped(eval->op->operands[0]->type))
        unsupported(eval, "works on a type of another dialect");
    const Array *source = eval_readable_at(eval, 0);
    demand_type(eval, source, op_type(eval->op));
    note_array(eval, source, ACCESS_READ);
    return source;
}

static void eval_to_tensor(Eval *eval)
{
    Array *tensor = array_clone(eval->context, eval_source(eval));
    tensor->storage->is_copy_of_buffer = true;
    eval_return(eval, tensor);
}

static Value *original_buffer(const Op *to_buffer)
{
    const Op *to_tensor = defined_by(to_buffer->operands[0], "bufferization.to_tensor");
    Value *buffer = to_tensor ? to_tensor->operands[0] : NULL;
    return buffer && buffer->type == op_type(to_buffer) ? buffer : NULL;
}

static Folded fold_to_tensor(Eval *eval, UNUSED size_t result)
{
    const Op *to_buffer = defined_by(eval->op->operands[0], "bufferization.to_buffer");
    if (!to_buffer || original_buffer(to_buffer))
        return unchanged();
    bool is_unwritten = to_buffer->next == eval->op || op_attr(to_buffer, "read_only");
    return forward(is_unwritten ? to_buffer->operands[0] : NULL);
}

/* Where the type leaves the layout open, folding may not choose one. */
static void eval_clone(Eval *eval)
{
    const Type *type = op_type(eval->op);
    const Array *source = eval_source(eval);
    if (eval->host->is_folding && (type->layout || type->rank == UNRANKED))
        unsupported(eval, "has a layout that is chosen later");
    Array *buffer = copy_to_buffer(eval, type, source);
    buffer->storage->is_deallocatable = true;
    eval_return(eval, buffer);
}

static void eval_to_buffer(Eval *eval)
{
    /* If the tensor is that of a buffer, this could just as well have been the buffer. */
    eval->host->has_chosen_freely |= eval_source(eval)->storage->is_copy_of_buffer;
    eval_clone(eval);
}

/* The second operand is the buffer that the tensor was made from. */
static void eval_back_to_buffer(Eval *eval)
{
    const Array *buffer = eval_array_at(eval, 1);
    if (!buffer->storage->is_freed &&
        array_equal(eval_source(eval), array_clone(eval->context, buffer)))
        eval->results[0] = eval->operands[1];
    else
        eval_clone(eval);
}

static void infer_to_buffer(Eval *eval)
{
    eval->results[0] = infer_extents(eval, 0);
}

static bool cannot_write(const Op *op)
{
    return op_has(op, PURE | READS | ALLOCATES) && op_region_count(op) == 0;
}

/* The original buffer, if it plainly still holds what the tensor does. */
static Value *unchanged_buffer(const Op *to_buffer)
{
    Value *buffer = original_buffer(to_buffer);
    const Op *op = buffer ? to_buffer->previous : NULL;
    for (int skipped = 0; op && skipped < MOST_SKIPPED && cannot_write(op); skipped++) {
        if (op == result_op(to_buffer->operands[0]))
            return buffer;
        op = op->previous;
    }
    return NULL;
}

static void flow_to_buffer(Flow *flow, const Op *op)
{
    static const OpDef copy = {
        .traits = ALLOCATES | MOVES_ELEMENTS, .eval = eval_to_buffer, .infer = infer_to_buffer};
    static const OpDef back = {
        .traits = ALLOCATES | RUN_ONLY, .eval = eval_back_to_buffer, .infer = infer_to_buffer};
    const Value *original = original_buffer(op);
    Slot operands[] = {op->operands[0]->slot, original ? original->slot : 0};
    Slot buffer = operands[1];
    if (!unchanged_buffer(op))
        buffer = flow_step(flow, op, original ? &back : &copy, (Slots){operands, original ? 2 : 1},
                           op_type(op));
    flow_copy(flow, op_result(op, 0)->slot, buffer);
}

static bool simplify_to_buffer(Rewriter *rewriter, Op *op)
{
    if (!original_buffer(op) || op_type(op)->kind != TYPE_MEMREF)
        return false;
    if (!rewriter->notes.items[op->results[0].slot].is_touched) {
        Value *buffer = unchanged_buffer(op);
        return buffer && replace_op(rewriter, op, VALUES(current_value(rewriter, buffer)));
    }
    /* Folding has brought the two together. This was a copy, which later writes must not reach. */
    OpState *copy = new_op_state(rewriter, "bufferization.alloc_tensor");
    add_operand(copy, "copy", op->operands[0]);
    add_type(copy, "result", op->operands[0]->type);
    set_operand(op, 0, op_result(rewriter_insert(rewriter, copy), 0));
    return true;
}

/* clone */

static const Schema clone_schema = {CAST_SCHEMA("memref"), .verify = verify_same_shape};

/* The `memref.dealloc` of either buffer, if it comes soon, and before anything else can free. */
static Op *next_dealloc(const Rewriter *rewriter, const Op *clone)
{
    Op *op = clone->next;
    for (int skipped = 0; op && skipped < MOST_SKIPPED; skipped++, op = op->next) {
        if (op_is(op, "memref.dealloc")) {
            const Value *freed = current_value(rewriter, op->operands[0]);
            return freed == clone->operands[0] || freed == op_result(clone, 0) ? op : NULL;
        }
        if (!cannot_write(op))
            return NULL;
    }
    return NULL;
}

/* If one of the two is freed before either can change, the original serves for both. */
static bool drop_clone(Rewriter *rewriter, Op *op)
{
    Op *dealloc = op->operands[0]->type == op_type(op) ? next_dealloc(rewriter, op) : NULL;
    if (!dealloc)
        return false;
    op_remove(dealloc);
    return replace_op(rewriter, op, op_operands(op));
}

/* materialize_in_destination */

static void verify_materialize(Verify *verify, const Op *op)
{
    const Type *destination = op->operands[1]->type;
    bool is_buffer = destination->kind == TYPE_MEMREF;
    require_result_types(verify, "destinations that are tensors",
                         (Values){op->operands + 1, !is_buffer});
    REQUIRE(verify, is_buffer || !op_attr(op, "restrict"), "may only be 'restrict' on a buffer");
    REQUIRE(verify, is_buffer == (op_attr(op, "writable") != NULL),
            "must be 'writable' exactly when its destination is a buffer");
    require_same_shape(verify, op->operands[0]->type, destination);
    require_count(verify, "axes of its destination", type_extents(destination).count,
                  type_extents(op->operands[0]->type).count);
}

static const Schema materialize_schema = {
    .operands = "source: tensor, dest: tensor|memref",
    .results = "result?: tensor",
    .attributes = "restrict?: unit, writable?: unit",
    .format = "$source in {restrict $restrict} {writable $writable} $dest attrs : functional-type",
    .verify = verify_materialize,
};

static void materialize_rule(Rule *rule)
{
    rule_give(rule, 0, rule_common_shape(rule, rule_shape(rule, 1), rule_shape(rule, 0)));
}

static void eval_materialize(Eval *eval)
{
    if (eval->op->result_count == 0) {
        eval_copy(eval);
        return;
    }
    if (eval->host->is_folding)
        unsupported(eval, "says where a tensor is kept, which a constant would not");
    eval->results[0] = eval->operands[0];
}

static void emit_materialize(Emitter *emitter)
{
    DECLINE_UNLESS(emitter, emitter->step->result_count == 1);
    emit_rule(emitter);
    give_whole(emitter, 0, emitter->operands[0]);
}

static const OpDef rows[] = {
    /* RUN_ONLY, since it asks for a buffer of its own, which a constant would not have. */
    {"bufferization.alloc_tensor", &alloc_tensor_schema, PURE | MOVES_ELEMENTS | RUN_ONLY,
     .eval = eval_alloc_tensor, .shape = alloc_tensor_rule, .rewrite = move_sizes_into_type},
    {"bufferization.dealloc_tensor", &dealloc_tensor_schema, .eval = eval_nothing},
    {"bufferization.to_tensor", &to_tensor_schema, READS | MOVES_ELEMENTS, .eval = eval_to_tensor,
     .fold = fold_to_tensor, .shape = like_first_operand},
    {"bufferization.to_buffer", &to_buffer_schema, ALLOCATES, .flow = flow_to_buffer,
     .rewrite = simplify_to_buffer, .shape = like_first_operand},
    {"bufferization.clone", &clone_schema, ALLOCATES | MOVES_ELEMENTS, .eval = eval_clone,
     .shape = like_first_operand, .rewrite = drop_clone},
    {"bufferization.materialize_in_destination", &materialize_schema, WRITES | MOVES_ELEMENTS,
     .eval = eval_materialize, .emit = emit_materialize, .shape = materialize_rule},
    {0},
};

extern const OpDef bufferization_dealloc_rows[];

const Dialect bufferization_dialect = {"bufferization",
                                       .rows = ROWS(rows, bufferization_dealloc_rows)};
