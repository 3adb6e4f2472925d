#include "ops/kernels/body.h"

#include "ops/eval/dispatch.h"
#include "ops/eval/elementwise.h"
#include "ops/kernels/non_finite.h"

/* Building. */

ScalarBody *body_new(const Eval *eval, Types arguments)
{
    ScalarBody *body = SCRATCH(eval->context, ScalarBody, 1);
    *body = (ScalarBody){eval, SCRATCH(eval->context, BodyNode, arguments.count), arguments.count};
    for (size_t i = 0; i < arguments.count; i++)
        body->arguments[i].type = type_scalar(arguments.items[i]);
    return body;
}

BodyNode *body_constant(ScalarBody *body, const Type *type, Fact value)
{
    BodyNode node = {type, .value = value};
    return COPY_ARRAY(&body->eval->context->scratch, &node, 1);
}

static BodyNode *add_step(ScalarBody *body, BodyNode step, BodyNode *const *inputs)
{
    Arena *scratch = &body->eval->context->scratch;
    for (size_t i = 0; i < step.input_count; i++) {
        step.inputs[i] = inputs[i];
        inputs[i]->use_count++;
    }
    LIST_PUSH(scratch, &body->steps, COPY_ARRAY(scratch, &step, 1));
    return LIST_LAST(body->steps);
}

BodyNode *body_counter(ScalarBody *body, size_t loop)
{
    return add_step(body, (BodyNode){type_index(body->eval->context), .loops = axis_bit(loop)},
                    NULL);
}

BodyNode *body_step(ScalarBody *body, Scalar scalar, BodyNode *const *inputs)
{
    BodyNode step = {scalar.to, scalar, body->eval->op,
                     .input_count = meaning_laws[scalar.meaning].arity};
    return add_step(body, step, inputs);
}

void body_yield(ScalarBody *body, BodyNode *node)
{
    node->use_count++;
    LIST_PUSH(&body->eval->context->scratch, &body->yields, node);
}

/* Reading. */

static bool holds_one_scalar(const Type *type)
{
    const Type *scalar = type->kind == TYPE_TENSOR && type->rank == 0 ? type->element : type;
    return scalar->size > 0 && !type_is_shaped(scalar);
}

static Fact unboxed(Context *context, Fact value)
{
    return value.kind == FACT_ARRAY ? array_nth(context, value.array, 0) : value;
}

static BodyNode *read_constant(ScalarBody *body, const Type *type, Fact value)
{
    if (!fact_is_constant(value) || !holds_one_scalar(type))
        return NULL;
    return body_constant(body, type_scalar(type), unboxed(body->eval->context, value));
}

typedef struct BodyReader {
    ScalarBody *body;
    /* The node of each value that the block defines. */
    Table nodes;
    OpReader *read_other;
    void *data;
} BodyReader;

static void define_node(BodyReader *reader, const Value *value, BodyNode *node)
{
    Arena *scratch = &reader->body->eval->context->scratch;
    const Value **key = COPY_ARRAY(scratch, &value, 1);
    table_insert(scratch, &reader->nodes, KEY_AT(key))->value = node;
}

/* NULL if one of the op's operands has no node. */
static BodyNode **read_operands(const BodyReader *reader, const Op *op)
{
    const Eval *eval = reader->body->eval;
    BodyNode **nodes = SCRATCH(eval->context, BodyNode *, op->operand_count + 1);
    for (size_t i = 0; i < op->operand_count; i++) {
        const Value *value = op->operands[i];
        nodes[i] = table_find(&reader->nodes, KEY_AT(&value));
        if (!nodes[i])
            nodes[i] = read_constant(reader->body, value->type, known(eval, value));
        if (!nodes[i])
            return NULL;
    }
    return nodes;
}

static bool is_scalar_step(const Eval *eval, const Op *op)
{
    const OpDef *def = &op->info->def;
    return is_meaning_alone(op) && op->operand_count <= MOST_NODE_INPUTS && may_fold(op, def) &&
           !computes_quantized(op) && !(op_has(op, PORTABLE) && eval->host->demands_portability);
}

static BodyNode *read_op(const BodyReader *reader, const Op *op)
{
    ScalarBody *body = reader->body;
    const Eval *eval = body->eval;
    if (op->result_count != 1 || !holds_one_scalar(op_type(op)))
        return NULL;
    if (op->extras->expansion)
        return NULL;
    if (op_has(op, CONSTANT)) {
        Fact value = UNKNOWN;
        evaluate(&(Eval){eval->context, eval->host, op, NULL, &value}, &op->info->def, 0, 1);
        return read_constant(body, op_type(op), value);
    }
    BodyNode **inputs = read_operands(reader, op);
    if (!inputs)
        return NULL;
    if (!is_scalar_step(eval, op))
        return reader->read_other ? reader->read_other(body, op, inputs, reader->data) : NULL;
    BodyNode step = {type_scalar(op_type(op)), op_scalar(op), op, .input_count = op->operand_count};
    return step.scalar.meaning || op->info->def.element ? add_step(body, step, inputs) : NULL;
}

ScalarBody *body_of_block(const Eval *eval, const Block *block, OpReader *read_other, void *data)
{
    Values arguments = block_arguments(block);
    ScalarBody *body = body_new(eval, types_of(eval->context, arguments));
    BodyReader reader = {body, .read_other = read_other, .data = data};
    for (size_t i = 0; i < arguments.count; i++) {
        if (!holds_one_scalar(arguments.items[i]->type))
            return NULL;
        define_node(&reader, arguments.items[i], &body->arguments[i]);
    }
    for (const Op *op = block->first; op != block->last; op = op->next) {
        BodyNode *node = read_op(&reader, op);
        if (!node)
            return NULL;
        define_node(&reader, op_result(op, 0), node);
    }
    BodyNode **yields = read_operands(&reader, block->last);
    for (size_t i = 0; yields && i < block->last->operand_count; i++)
        body_yield(body, yields[i]);
    return yields ? body : NULL;
}

ScalarBody *body_of_region(const Eval *eval, size_t region)
{
    const Block *block = op_body(eval->op, region);
    ScalarBody *body = eval->host->inspector ? NULL : body_of_block(eval, block, NULL, NULL);
    if (body)
        return body;
    body = body_new(eval, types_of(eval->context, block_arguments(block)));
    body->region = eval_body(eval, region);
    for (size_t i = 0; i < block->last->operand_count; i++)
        body_yield(body, body_constant(body, type_scalar(block->last->operands[i]->type), UNKNOWN));
    return body;
}

ptrdiff_t body_argument_number(const ScalarBody *body, const BodyNode *node)
{
    for (size_t i = 0; i < body->argument_count; i++)
        if (node == &body->arguments[i])
            return (ptrdiff_t)i;
    return -1;
}

BodyNode *body_term(const ScalarBody *body, size_t result, size_t total)
{
    const BodyNode *yield = body->yields.items[result];
    const BodyNode *argument = &body->arguments[total];
    if (!yield->scalar.meaning || yield->input_count != 2 || yield->use_count != 1 ||
        argument->use_count != 1)
        return NULL;
    if (yield->inputs[0] == argument)
        return yield->inputs[1];
    return yield->inputs[1] == argument ? yield->inputs[0] : NULL;
}

/* Computing. */

/* Copies a value that lies in a buffer, which may change and which scalar ops refuse. */
static Fact detached_value(Context *context, BodyNode *node)
{
    if (node->value.kind == FACT_ARRAY && node->value.array->storage->is_buffer)
        node->value.array = array_clone(context, node->value.array);
    return node->value;
}

/* Broadcasts the arrays among some values to the same extents. */
static void align(Context *context, Fact *values, size_t count)
{
    int64_t extents[MAX_RANK] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t axis = 0; values[i].kind == FACT_ARRAY && axis < values[i].array->rank; axis++)
            extents[axis] = larger(extents[axis], values[i].array->extents[axis]);
    for (size_t i = 0; i < count; i++)
        if (values[i].kind == FACT_ARRAY)
            values[i].array = array_broadcast(context, values[i].array,
                                              (Integers){extents, values[i].array->rank}, NULL);
}

static void apply_step(const Eval *outer, BodyNode *step, const Fact *operands)
{
    Eval eval = {outer->context, outer->host, step->op, operands, &step->value};
    eval.may_defer = outer->may_defer;
    if (step->scalar.meaning)
        step->value = map_scalar(&eval, &step->scalar, operands);
    else
        map_element_hook(&eval);
}

static void run_region(const ScalarBody *body, const Fact *arguments, Fact *results)
{
    Context *context = body->eval->context;
    Fact *tensors = SCRATCH(context, Fact, body->argument_count);
    for (size_t i = 0; i < body->argument_count; i++)
        tensors[i] =
            fact_array(array_splat(context, body->arguments[i].type, (Integers){0}, arguments[i]));
    body_run(body->region, tensors, results);
    for (size_t i = 0; i < body->yields.count; i++)
        results[i] = unboxed(context, results[i]);
}

void body_apply(ScalarBody *body, const Fact *arguments, Fact *results)
{
    eval_spend(body->eval, larger(1, body->steps.count));
    if (body->region.host) {
        run_region(body, arguments, results);
        return;
    }
    for (size_t i = 0; i < body->argument_count; i++)
        body->arguments[i].value = arguments[i];
    for (size_t i = 0; i < body->steps.count; i++) {
        BodyNode *step = body->steps.items[i];
        Fact operands[MOST_NODE_INPUTS];
        for (size_t k = 0; k < step->input_count; k++)
            operands[k] = step->inputs[k]->value;
        if (!step->scalar.meaning ||
            !scalar_apply(body->eval->context, &step->scalar, operands, &step->value))
            apply_step(body->eval, step, operands);
    }
    for (size_t i = 0; i < body->yields.count; i++)
        results[i] = body->yields.items[i]->value;
}

static Fact count_along(Context *context, size_t loop, const int64_t *origin, Integers tile)
{
    Array *counters =
        array_new(context, type_index(context), extents_along(context, tile, axis_bit(loop)));
    for (int64_t i = 0; i < tile.items[loop]; i++)
        array_set(context, counters, i, fact_index(context, origin[loop] + i));
    return fact_array(counters);
}

/* Only for a body that the user wrote, and whose loops the user knows. Any other is checked by
 * what its op gives. */
static void check_step(const ScalarBody *body, const BodyNode *step, const Fact *operands,
                       Integers origin)
{
    const Eval *eval = body->eval;
    if (!op_has(eval->op, IS_LOOP_NEST) || step->op == eval->op || step->op->block->is_implied)
        return;
    Computed computed = {{step->type, step->value}, .is_elementwise = true, .origin = &origin};
    for (size_t k = 0; k < step->input_count; k++)
        LIST_PUSH(&eval->context->scratch, &computed.inputs,
                  (TypedFact){step->inputs[k]->type, operands[k]});
    stop_if_made(&(Eval){eval->context, eval->host, step->op}, &computed, eval->host->stop_on);
}

void body_compute_tile(ScalarBody *body, const int64_t *origin, Integers extents)
{
    Context *context = body->eval->context;
    for (size_t i = 0; i < body->steps.count; i++) {
        BodyNode *step = body->steps.items[i];
        if (step->input_count == 0) {
            step->value =
                count_along(context, (size_t)__builtin_ctzll(step->loops), origin, extents);
        } else if (!step->is_deferred) {
            Fact operands[MOST_NODE_INPUTS];
            for (size_t k = 0; k < step->input_count; k++)
                operands[k] = detached_value(context, step->inputs[k]);
            align(context, operands, step->input_count);
            apply_step(body->eval, step, operands);
            if (UNLIKELY(body->eval->host->stop_on))
                check_step(body, step, operands, (Integers){origin, extents.count});
        }
    }
}

Array *node_over_tile(Context *context, const BodyNode *node, Integers extents)
{
    if (node->value.kind == FACT_ARRAY)
        return array_broadcast(context, node->value.array, extents, NULL);
    return array_splat(context, node->type, extents, node->value);
}
