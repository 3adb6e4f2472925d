/* Nothing may unwind through a user's hook. So whatever it calls back makes an attempt of its own,
 * and a failure is raised once the hook has returned. */
#include "interp/api/hooks.h"

#include "interp/api/data.h"
#include "ops/ir/import.h"

/* One call of a user's hook. */
typedef struct Invocation {
    pleat_eval shown;
    const Eval *eval;
    Values operands;
    Folded *results;
    /* The first thing to go wrong. */
    Failure failure;
    /* Whether it is `run`, and what a region of the op last yielded. */
    bool is_running;
    Arena yielded;
} Invocation;
STARTS_WITH(Invocation, shown);

/* What a hook has asked for. */
typedef struct HookRequest {
    Invocation *invocation;
    size_t result, operand;
    const char *text;
    pleat_data *data;
    /* For running a region. */
    size_t region;
    pleat_results arguments, *yielded;
} HookRequest;

static pleat_status serve(pleat_eval *shown, void (*job)(void *request), HookRequest request)
{
    Invocation *invocation = request.invocation = (Invocation *)shown;
    Context *context = invocation->eval->context;
    if (invocation->failure.status == STATUS_OK && attempt(context, job, &request) != STATUS_OK)
        invocation->failure = context->failure;
    return (pleat_status)invocation->failure.status;
}

static void require_usage(const Invocation *invocation, bool condition, const char *complaint)
{
    const Eval *eval = invocation->eval;
    if (!condition)
        fail(eval->context, STATUS_USAGE, eval->op->position, "the hook for this '%s' %s",
             op_name(eval->op), complaint);
}

static const Type *result_type(const HookRequest *request)
{
    const Op *op = request->invocation->eval->op;
    require_usage(request->invocation, request->result < op->result_count,
                  "names a result that is not there");
    return op->results[request->result].type;
}

static Value *operand_value(const HookRequest *request)
{
    Values operands = request->invocation->operands;
    require_usage(request->invocation, request->operand < operands.count,
                  "names an operand that is not there");
    return operands.items[request->operand];
}

static Fact operand_fact(const Eval *eval, Value *const *operand)
{
    return eval->host->is_folding ? known(eval, *operand)
                                  : eval->operands[operand - eval->op->operands];
}

static void set_result(void *data)
{
    const HookRequest *request = data;
    const Eval *eval = request->invocation->eval;
    const Type *type = result_type(request);
    /* No constant can stand for one of these. */
    if (eval->host->is_folding && (type->scalable || type->kind == TYPE_MEMREF))
        return;
    request->invocation->results[request->result] = folded_to(
        fact_of_data(eval->context, type, request->data, eval->host->vscale, eval->op->position));
}

pleat_status pleat_set_result(pleat_eval *eval, size_t result, pleat_data data)
{
    return serve(eval, set_result, (HookRequest){.result = result, .data = &data});
}

static void forward_operand(void *data)
{
    const HookRequest *request = data;
    Invocation *invocation = request->invocation;
    Value *operand = operand_value(request);
    require_usage(invocation, operand->type == result_type(request),
                  "forwards an operand to a result of another type");
    invocation->results[request->result] = (Folded){
        operand_fact(invocation->eval, &invocation->operands.items[request->operand]), operand};
}

pleat_status pleat_forward(pleat_eval *eval, size_t result, size_t operand)
{
    return serve(eval, forward_operand, (HookRequest){.result = result, .operand = operand});
}

static void set_buffer(void *data)
{
    const HookRequest *request = data;
    const Invocation *invocation = request->invocation;
    const Eval *eval = invocation->eval;
    const Type *type = operand_value(request)->type;
    require_usage(invocation, type->kind == TYPE_MEMREF && !eval->host->is_folding,
                  "writes to what is not a buffer");
    size_t skipped = eval->op->operand_count - invocation->operands.count;
    const Array *buffer = eval_writable_at(eval, skipped + request->operand);
    type = type_shaped(eval->context, TYPE_TENSOR, array_extents(buffer), buffer->element);
    Fact contents = fact_of_data(eval->context, type, request->data, 1, eval->op->position);
    array_copy(eval->context, buffer, contents.array);
}

pleat_status pleat_set_buffer(pleat_eval *eval, size_t operand, pleat_data data)
{
    return serve(eval, set_buffer, (HookRequest){.operand = operand, .data = &data});
}

static void get_attribute(void *data)
{
    const HookRequest *request = data;
    const Eval *eval = request->invocation->eval;
    const Attr *attr = op_attr(eval->op, request->text);
    if (!attr || !attr_is_typed_value(attr) || !fact_is_constant(attr->value))
        fail(eval->context, STATUS_INVALID, eval->op->position,
             "'%s' op needs a number or dense elements as '%s'", op_name(eval->op), request->text);
    *request->data = data_of_fact(eval->context, attr->type, attr->value);
}

pleat_status pleat_get_attribute(pleat_eval *eval, const char *name, pleat_data *data)
{
    *data = (pleat_data){0};
    return serve(eval, get_attribute, (HookRequest){.text = name, .data = data});
}

/* The terminator that says what the region yields. */
static const Op *region_exit(const Invocation *invocation, size_t number)
{
    const Op *op = invocation->eval->op;
    require_usage(invocation,
                  invocation->is_running && number < op_region_count(op) && op_body(op, number),
                  "runs a region that is not there, or does so outside `run`");
    const Op *exit = NULL;
    EACH_BLOCK (block, op_region(op, number)) {
        if (block->last->extras->successor_count > 0)
            continue;
        if (!op_has(block->last, TERMINATOR))
            unsupported(invocation->eval,
                        "has a region that ends in '%s', which is not defined as a terminator",
                        op_name(block->last));
        exit = block->last;
    }
    return exit;
}

static void run_region(void *data)
{
    const HookRequest *request = data;
    Invocation *invocation = request->invocation;
    const Eval *eval = invocation->eval;
    Context *context = eval->context;
    const Op *exit = region_exit(invocation, request->region);
    Values parameters = block_arguments(op_body(eval->op, request->region));
    Values yields = exit ? op_operands(exit) : (Values){0};
    require_usage(invocation, request->arguments.count == parameters.count,
                  "gives a region the wrong number of arguments");
    Temporaries mark = temporaries_mark(context);
    Fact *facts = SCRATCH(context, Fact, parameters.count + yields.count);
    for (size_t i = 0; i < parameters.count; i++)
        facts[i] = fact_of_data(context, parameters.items[i]->type, &request->arguments.items[i],
                                eval->host->vscale, eval->op->position);
    body_run(eval_body(eval, request->region), facts, facts + parameters.count);
    arena_free(&invocation->yielded);
    pleat_data *items = NEW_ARRAY(&invocation->yielded, pleat_data, yields.count);
    for (size_t i = 0; i < yields.count; i++)
        items[i] = data_copy(&invocation->yielded, data_of_fact(context, yields.items[i]->type,
                                                                facts[parameters.count + i]));
    *request->yielded = (pleat_results){items, yields.count};
    temporaries_drop(context, mark);
}

pleat_status pleat_run_region(pleat_eval *eval, size_t region, const pleat_data *arguments,
                              size_t argument_count, pleat_results *yielded)
{
    pleat_results given = {arguments, argument_count};
    pleat_results result = {0};
    pleat_status status = serve(
        eval, run_region, (HookRequest){.region = region, .arguments = given, .yielded = &result});
    *yielded = result;
    return status;
}

static void raise_failure(void *data)
{
    const HookRequest *request = data;
    undefined(request->invocation->eval, "%s", request->text);
}

pleat_status pleat_fail(pleat_eval *eval, const char *message)
{
    return serve(eval, raise_failure, (HookRequest){.text = message});
}

static pleat_data needed_data(const Eval *eval, Value *const *operand)
{
    size_t number = (size_t)(operand - eval->op->operands);
    if (eval->operands[number].kind == FACT_ARRAY)
        eval_spend(eval, array_count(eval_readable_at(eval, number)) / 64);
    pleat_data data = data_of_fact(eval->context, (*operand)->type, eval->operands[number]);
    if (!data.elements)
        unsupported(eval, "is given a '%s' that data cannot stand for",
                    type_text((*operand)->type));
    return data;
}

/* A fold is not shown a buffer, nor a view that would be large if it were written out. */
static pleat_data known_data(const Eval *eval, Value *const *operand)
{
    const Type *type = (*operand)->type;
    Fact fact = known(eval, *operand);
    bool is_costly = fact.kind == FACT_ARRAY && !array_is_packed(fact.array) &&
                     array_count(fact.array) > SMALL_CONSTANT;
    if (is_costly || type->scalable || type->kind == TYPE_MEMREF)
        return (pleat_data){0};
    return data_of_fact(eval->context, type, fact);
}

static Invocation prepare(const Eval *eval, const UserDefinition *definition, Values operands,
                          pleat_data (*data_of)(const Eval *, Value *const *))
{
    pleat_data *data = SCRATCH(eval->context, pleat_data, operands.count);
    for (size_t i = 0; i < operands.count; i++)
        data[i] = data_of(eval, &operands.items[i]);
    return (Invocation){
        .shown = {op_handle(eval->op), data, operands.count, definition->given.user},
        .eval = eval,
        .operands = operands,
        .results = SCRATCH(eval->context, Folded, eval->op->result_count)};
}

static void run_definition(Eval *eval, const UserDefinition *definition, Values operands)
{
    Invocation invocation = prepare(eval, definition, operands, needed_data);
    invocation.is_running = true;
    invocation.yielded.context = eval->context;
    pleat_status status = definition->given.run(&invocation.shown);
    arena_free(&invocation.yielded);
    if (invocation.failure.status != STATUS_OK) {
        eval->context->failure = invocation.failure;
        fail_again(eval->context);
    }
    if (status != PLEAT_OK)
        fail(eval->context, (Status)status, eval->op->position, "'%s' has failed",
             definition->row.name);
    for (size_t i = 0; i < eval->op->result_count; i++) {
        eval->results[i] = invocation.results[i].fact;
        require_usage(&invocation, fact_is_constant(eval->results[i]), "leaves a result unset");
    }
}

void eval_user_op(Eval *eval)
{
    run_definition(eval, eval->op->info->def.data, op_operands(eval->op));
}

Folded fold_user_op(Eval *eval, size_t result)
{
    const UserDefinition *definition = eval->op->info->def.data;
    Invocation invocation = prepare(eval, definition, op_operands(eval->op), known_data);
    if (definition->given.fold(&invocation.shown) != PLEAT_OK || invocation.failure.status)
        return unchanged();
    Folded folded = invocation.results[result];
    if (folded.value || folded.fact.kind == FACT_UNREACHED)
        return forward(folded.value);
    return folded;
}

void infer_user_op(Eval *eval)
{
    const Op *op = eval->op;
    const UserDefinition *definition = op->info->def.data;
    Invocation invocation = prepare(eval, definition, op_operands(op), known_data);
    pleat_range *ranges = SCRATCH(eval->context, pleat_range, op->operand_count + op->result_count);
    for (size_t i = 0; i < op->operand_count; i++)
        range_of_fact(eval->context, op->operands[i]->type, eval->operands[i], &ranges[i]);
    pleat_range *results = ranges + op->operand_count;
    invocation.shown.operand_ranges = ranges;
    invocation.shown.result_ranges = results;
    for (size_t i = 0; i < op->result_count; i++)
        range_of_fact(eval->context, op->results[i].type, UNKNOWN, &results[i]);
    if (definition->given.range(&invocation.shown) != PLEAT_OK || invocation.failure.status)
        return;
    for (size_t i = 0; i < op->result_count; i++)
        eval->results[i] = fact_of_range(eval->context, op->results[i].type, &results[i]);
}

/* The arguments are the op's last operands. */
void call_user_function(const UserFunction *function, Eval *eval, const Op *declaration)
{
    const UserDefinition *definition = (const UserDefinition *)function;
    const Type *type = function_type_of(declaration);
    if (definition->type && type_import(eval->context, definition->type) != type)
        fail(eval->context, STATUS_USAGE, declaration->position, "@%s is defined with type '%s'",
             definition->row.name, type_text(definition->type));
    Values operands = op_operands(eval->op);
    run_definition(eval, definition, values_from(operands, operands.count - type->inputs.count));
}
