#include "ops/dialects/tensor/generate.h"

#include "ops/common/regions.h"

static Value *yielded_element(const Op *op)
{
    return block_yields(op_body(op, 0)).items[0];
}

void verify_element_body(Verify *verify, const Op *op)
{
    Values indices = block_arguments(op_body(op, 0));
    require_count(verify, "arguments of its body", indices.count, (size_t)op_type(op)->rank);
    require_indices(verify, indices);
    require_type(verify, "the yielded value", yielded_element(op)->type, op_type(op)->element);
}

bool has_uniform_body(const Op *op)
{
    const Block *body = op_body(op, 0);
    EACH_OP (inner, body)
        if (!op_has(inner, CONSTANT | TERMINATOR))
            return false;
    return !is_argument_of(yielded_element(op), body);
}

static Fact run_at(const Eval *eval, Body body, const Cursor *cursor)
{
    Fact indices[MAX_RANK];
    for (size_t axis = 0; axis < cursor->extents.count; axis++)
        indices[axis] = fact_index(eval->context, cursor->position[axis]);
    Fact element;
    body_run(body, indices, &element);
    return element;
}

Array *generate_around(const Eval *eval, const Array *box, const int64_t *corner)
{
    Body body = eval_body(eval, 0);
    if (has_uniform_body(eval->op)) {
        Cursor first = cursor_start(result_extents(eval, 0));
        return array_splat(eval->context, op_type(eval->op)->element, first.extents,
                           run_at(eval, body, &first));
    }
    Array *array = new_result(eval, 0);
    eval_spend(eval, array_count(array));
    EACH_POSITION (cursor, array_extents(array)) {
        int64_t inside[MAX_RANK];
        for (size_t axis = 0; box && axis < array->rank; axis++)
            inside[axis] = cursor.position[axis] - corner[axis];
        if (box && array_contains(box, inside))
            continue;
        Temporaries mark = temporaries_mark(eval->context);
        array_set(eval->context, array, cursor.count, run_at(eval, body, &cursor));
        temporaries_drop(eval->context, mark);
    }
    return array;
}

Fact generated_fact(const Eval *eval)
{
    const Value *element = yielded_element(eval->op);
    if (is_defined_outside(element, eval->op))
        return known(eval, element);
    const Op *constant = defined_by(element, "arith.constant");
    return constant ? op_attributes(constant)[0]->value : UNKNOWN;
}

bool trace_to_generated(Eval *eval, Trace *trace)
{
    Value *element = yielded_element(eval->op);
    if (is_argument_of(element, op_body(eval->op, 0)))
        element = trace->position.items[element->number].value;
    else if (!is_defined_outside(element, eval->op))
        return false;
    return element && trace_to_position(trace, element, (MixedList){0});
}

/* tensor.generate */

static const Schema generate_schema = {
    .operands = "sizes*: index",
    .results = "result: ranked_tensor",
    .regions = "body: block",
    .terminator = "tensor.yield",
    .format = "$sizes $body attrs : type($result)",
    .verify = verify_sizes,
};

static void eval_generate(Eval *eval)
{
    eval_return(eval, generate_around(eval, NULL, NULL));
}

/* A short list of integers may be a shape, so the body is followed for each of its elements. */
static bool infer_each_element(Eval *eval)
{
    const Type *type = op_type(eval->op);
    if (!eval->host->infer_body || type->rank != 1 || !type_is_integer_or_index(type->element))
        return false;
    int64_t count = fact_static_extent(eval->context, type, infer_extents(eval, 0), 0);
    if (count < 1 || count > MAX_TRACKED_ELEMENTS)
        return false;
    Fact elements[MAX_TRACKED_ELEMENTS];
    for (int64_t n = 0; n < count; n++)
        elements[n] = eval->host->infer_body(eval, (Fact[]){fact_word((uint64_t)n)});
    infer_elements(eval, (size_t)count, elements);
    return true;
}

static void infer_generate(Eval *eval)
{
    if (infer_each_element(eval))
        return;
    Fact element = generated_fact(eval);
    infer_elements(eval, 1, &element);
}

static bool is_cheap_to_copy(const Block *body)
{
    enum { MOST_OPS = 16 };
    size_t count = 0;
    EACH_OP (op, body)
        if (++count > MOST_OPS || !op_has(op, PURE) || op_region_count(op) > 0)
            return false;
    return true;
}

/* A body that is being copied, op by op, to before `extract`. */
typedef struct Copying {
    Rewriter *rewriter;
    const Block *body;
    Values indices;
    LIST(Op *) copies;
} Copying;

static Value *copied_value(const Copying *copying, Value *value)
{
    value = current_value(copying->rewriter, value);
    if (value_block(value) != copying->body)
        return value;
    if (value->is_argument)
        return copying->indices.items[value->number];
    size_t number = 0;
    for (const Op *op = result_op(value)->previous; op; op = op->previous)
        number++;
    return op_result(copying->copies.items[number], value->number);
}

static Op *copy_op(const Copying *copying, const Op *op)
{
    Op *copy = rewriter_insert(copying->rewriter, op_state_copy(copying->rewriter->module, op));
    for (size_t i = 0; i < op->operand_count; i++)
        set_operand(copy, i, copied_value(copying, op->operands[i]));
    return copy;
}

bool extract_from_generate(Rewriter *rewriter, Op *extract)
{
    const Op *generate = defined_by(extract->operands[0], "tensor.generate");
    if (!generate || op_is_within(extract, generate) || !is_cheap_to_copy(op_body(generate, 0)))
        return false;
    Copying copying = {rewriter, op_body(generate, 0), op_group(extract, "indices")};
    for (const Op *op = copying.body->first; op->next; op = op->next)
        LIST_PUSH(&rewriter->context->scratch, &copying.copies, copy_op(&copying, op));
    return replace_op(rewriter, extract, VALUES(copied_value(&copying, yielded_element(generate))));
}

const OpDef tensor_generate_rows[] = {
    {"tensor.yield", &yield_one_schema, .traits = TERMINATOR | PURE,
     .parents = "tensor.generate tensor.pad"},
    {"tensor.generate", &generate_schema, PURE | MOVES_ELEMENTS | GENERATES, .eval = eval_generate,
     .infer = infer_generate, .trace_element = trace_to_generated, SIZED_HOOKS,
     .verify = verify_element_body},
    {0},
};
