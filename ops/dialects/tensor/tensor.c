/* Tensors from scalars, and scalars from tensors. */
#include "ops/dialects/tensor/tensor.h"

#include "ops/common/casts.h"
#include "ops/common/dims.h"
#include "ops/emit/steps.h"

/* tensor.empty and tensor.splat */

static const Schema empty_schema = {
    .operands = "sizes*: index",
    .results = "result: ranked_tensor",
    .format = "($sizes) attrs : type($result)",
    .verify = verify_sizes,
};

static const Schema splat_schema = {
    .operands = "input: =element(result), sizes*: index",
    .results = "result: ranked_tensor",
    .format = "$input{[$sizes]} attrs : type($result)",
    .verify = verify_sizes,
};

void eval_empty(Eval *eval)
{
    Context *context = eval->context;
    const Type *type = op_type(eval->op);
    Fact element = POISON;
    if (type_is_sparse(type) && type->element->size > 0)
        element = array_get(context, array_new(context, type->element, (Integers){0}), 0);
    eval_return(eval, array_splat(context, type->element, result_extents(eval, 0), element));
}

static void eval_splat(Eval *eval)
{
    eval_return(eval, array_splat(eval->context, op_type(eval->op)->element,
                                  result_extents(eval, 0), eval->operands[0]));
}

static void emit_splat(Emitter *emitter)
{
    emit_rule(emitter);
    Shape shape = emitter->eval.rule->results[0];
    give(emitter, 0,
         c_view(emitter, &emitter->operands[0], (size_t)shape.rank, c_extents(emitter, shape)));
}

static bool trace_to_input(Eval *eval, Trace *trace)
{
    return trace_to_position(trace, eval->op->operands[0], (MixedList){0});
}

/* tensor.from_elements */

static const Schema from_elements_schema = {
    .operands = "elements*: =element(result)",
    .results = "result: ranked_tensor",
    .format = "$elements attrs : type($result)",
    .verify = verify_from_elements,
};

/* For `splat` too, whose one element is followed by its sizes. */
static void infer_from_scalars(Eval *eval)
{
    infer_elements(eval, op_operand(eval->op, "input") ? 1 : eval->op->operand_count,
                   eval->operands);
}

/* tensor.extract */

static const Schema extract_schema = {
    .operands = "tensor: ranked_tensor, indices*: index",
    .results = "result: =element(tensor)",
    .format = "$tensor[$indices] attrs : type($tensor)",
    .verify = verify_indices,
};

/* An empty position names the whole tensor, so a trace stops short at rank 0. */
static Folded fold_only_element(const Eval *eval, const Value *tensor)
{
    const Op *op = value_definition(tensor);
    if (op_is(op, "tensor.from_elements") || op_is(op, "tensor.splat") ||
        op_is(op, "tensor.insert"))
        return forward(op->operands[0]);
    return folded_to(fact_every_element(eval->context, known(eval, tensor)));
}

static Folded fold_extract(Eval *eval, UNUSED size_t result)
{
    Trace start = {.value = eval->op->operands[0], .position = op_indices(eval->context, eval->op)};
    Fact at_start = start.position.count > 0 ? fold_traced_element(eval, start).fact : UNKNOWN;
    if (fact_is_constant(at_start) && at_start.kind != FACT_POISON)
        return folded_to(at_start);
    Trace trace = trace_element(eval, start.value, start.position);
    if (trace.value->type->kind == TYPE_TENSOR && trace.position.count == 0)
        return fold_only_element(eval, trace.value);
    return fold_traced_element(eval, trace);
}

/* tensor.insert */

static const Schema insert_schema = {
    .operands = "scalar: =element(dest), dest: ranked_tensor, indices*: index",
    .results = "result: =dest",
    .format = "$scalar into $dest[$indices] attrs : type($dest)",
    .verify = verify_indices,
};

enum { SCALAR, DESTINATION };

static void eval_insert(Eval *eval)
{
    Array *tensor = eval_writable_at(eval, DESTINATION);
    int64_t place = eval_place(eval, tensor, eval_position(eval, DESTINATION));
    array_set(eval->context, tensor, place, eval->operands[SCALAR]);
    eval_return(eval, tensor);
}

static void infer_insert(Eval *eval)
{
    Context *context = eval->context;
    const Value *tensor = eval->op->operands[DESTINATION];
    Fact old = eval->operands[DESTINATION];
    Fact scalar = eval->operands[SCALAR];
    int64_t count = extents_product(known_extents(eval, tensor));
    if (count == 0 || count > MAX_TRACKED_ELEMENTS) {
        Fact common = fact_join(context, fact_every_element(context, old), scalar);
        infer_elements(eval, 1, &common);
        return;
    }
    int64_t written;
    bool is_known = known_row(eval, tensor, op_indices(context, eval->op), &written);
    Fact elements[MAX_TRACKED_ELEMENTS];
    for (int64_t i = 0; i < count; i++) {
        elements[i] = is_known && i == written ? scalar : fact_element(context, old, i);
        if (!is_known)
            elements[i] = fact_join(context, elements[i], scalar);
    }
    infer_elements(eval, (size_t)count, elements);
}

static Folded fold_insert(Eval *eval, UNUSED size_t result)
{
    Value *tensor = eval->op->operands[DESTINATION];
    const Op *extract = defined_by(eval->op->operands[SCALAR], "tensor.extract");
    bool puts_back = extract && extract->operands[0] == tensor &&
                     mixed_lists_equal(eval, op_indices(eval->context, extract),
                                       op_indices(eval->context, eval->op));
    return forward(puts_back ? tensor : NULL);
}

static bool trace_insert_element(Eval *eval, Trace *trace)
{
    return trace_insertion(eval, trace, op_indices(eval->context, eval->op));
}

/* tensor.bitcast */

static void verify_bitcast(Verify *verify, const Op *op)
{
    REQUIRE(verify, op->operands[0]->type->element->width == op_type(op)->element->width,
            "cannot change the width of the elements");
}

static const Schema bitcast_schema = {CAST_SCHEMA("tensor<integer|float>"),
                                      .verify = verify_bitcast};

/* Unlike that of other elementwise ops, its result type may say more of the shape. */
static void eval_bitcast(Eval *eval)
{
    Scalar scalar = op_scalar(eval->op);
    eval->results[0] = map_operands(eval, &scalar);
    demand_type(eval, eval->results[0].array, op_type(eval->op));
}

static const OpDef rows[] = {
    {"tensor.empty", &empty_schema, PURE, .eval = eval_empty, SIZED_HOOKS},
    {"tensor.splat", &splat_schema, PURE | MOVES_ELEMENTS, .eval = eval_splat, .emit = emit_splat,
     .infer = infer_from_scalars, .trace_element = trace_to_input, SIZED_HOOKS},
    {"tensor.from_elements", &from_elements_schema, PURE | MOVES_ELEMENTS,
     .eval = eval_from_elements, .emit = emit_from_elements, .infer = infer_from_scalars,
     .trace_element = trace_from_elements},
    {"tensor.extract", &extract_schema, PURE | LOADS, .eval = eval_load, .fold = fold_extract,
     .rewrite = extract_from_generate},
    {"tensor.insert", &insert_schema, PURE | INSERTS | CHECKS_ITSELF | ACCESSES,
     .eval = eval_insert, .infer = infer_insert, .fold = fold_insert,
     .trace_element = trace_insert_element, .shape = update_rule},
    {"tensor.bitcast", &bitcast_schema, PURE | ELEMENTWISE, MEANS_reinterpret, .eval = eval_bitcast,
     .fold = fold_chain},
    {0},
};

const Dialect tensor_dialect = {
    "tensor",
    .rows = ROWS(rows, tensor_generate_rows, tensor_pad_rows, tensor_gather_rows, tensor_view_rows,
                 tensor_slice_rows),
    .cast_op = "tensor.cast",
    .cast_kind = TYPE_TENSOR,
};
