/* Matches a function's signature with what lowering makes of it: tensors become buffers, and
 * results become out-parameters, or are dropped because they are one of the arguments. In the end a
 * calling convention takes the buffers apart. */
#include "interp/equivalence/check.h"
#include "ops/ir/symbol_table.h"

typedef enum ResultFate { RETURNED_STILL, MADE_PARAMETER, DROPPED, FATE_COUNT } ResultFate;

bool is_exported(const Op *symbol)
{
    const Convention *convention = convention_of(symbol);
    return !symbol_is_private(symbol) && !(convention && convention->is_internal(symbol));
}

String unlowered_name(const Op *function)
{
    String name = symbol_name(function);
    if (convention_of(function))
        take_prefix(&name, convention_of(function)->wrapper_prefix);
    return name;
}

static bool is_tensor_or_buffer(const Type *type)
{
    return type->kind == TYPE_TENSOR || type->kind == TYPE_MEMREF;
}

bool types_correspond(const Type *before, const Type *after)
{
    return before == after || (is_tensor_or_buffer(before) && is_tensor_or_buffer(after) &&
                               before->element == after->element && before->rank == after->rank &&
                               integers_equal(type_extents(before), type_extents(after)));
}

bool takes_same_values(Types given, Types taken)
{
    for (size_t i = 0; i < given.count && i < taken.count; i++)
        if (given.items[i] != taken.items[i] && !type_is_integer_or_index(given.items[i]))
            return false;
    return given.count == taken.count;
}

static bool is_buffer_for(const Type *result, const Type *parameter)
{
    return parameter->kind == TYPE_MEMREF && types_correspond(result, parameter);
}

static bool has_buffer_for(const Type *result, Types parameters)
{
    for (size_t i = 0; i < parameters.count; i++)
        if (is_buffer_for(result, parameters.items[i]))
            return true;
    return false;
}

static const Type *bufferized(Context *context, const Type *type)
{
    if (type->kind != TYPE_TENSOR)
        return type;
    return type_intern(context, &(Type){.kind = TYPE_MEMREF,
                                        .element = type->element,
                                        .rank = type->rank,
                                        .extents = type->extents});
}

/* With buffers for tensors, and with the same fate for each result that is one. */
static const Type *bufferized_signature(Context *context, const Type *type, ResultFate fate)
{
    TypeList inputs = {0};
    TypeList results = {0};
    for (size_t i = 0; i < type->inputs.count; i++)
        LIST_PUSH(&context->scratch, &inputs, bufferized(context, type->inputs.items[i]));
    for (size_t i = 0; i < type->results.count; i++) {
        const Type *result = bufferized(context, type->results.items[i]);
        if (result->kind != TYPE_MEMREF || fate == RETURNED_STILL)
            LIST_PUSH(&context->scratch, &results, result);
        else if (fate == MADE_PARAMETER)
            LIST_PUSH(&context->scratch, &inputs, result);
    }
    return type_function(context, LIST_AS(Types, inputs), LIST_AS(Types, results));
}

const Type *lowered_signature(Context *context, const Type *type, const Op *function)
{
    for (ResultFate fate = RETURNED_STILL; fate < FATE_COUNT; fate++) {
        const Type *signature = bufferized_signature(context, type, fate);
        if (convention_of(function)->fits(context, signature, function))
            return signature;
    }
    return NULL;
}

/* One that takes and gives the values as they are needs no signature. */
static void choose_signature(Subject *subject, const Op *prototype)
{
    const Type *own = function_type_of(subject->function);
    if (!convention_of(subject->function) || convention_of(prototype))
        return;
    const Type *signature =
        lowered_signature(subject->module->context, function_type_of(prototype), subject->function);
    if (signature && !(types_equal(signature->inputs, own->inputs) &&
                       types_equal(signature->results, own->results)))
        subject->signature = signature;
}

bool match_signatures(Pair *pair)
{
    choose_signature(&pair->before, pair->prototype);
    choose_signature(&pair->after, pair->prototype);
    const Type *before = subject_type(&pair->before);
    const Type *after = subject_type(&pair->after);
    if (after->inputs.count < before->inputs.count ||
        before->inputs.count != function_type_of(pair->prototype)->inputs.count)
        return false;
    for (size_t i = 0; i < before->inputs.count; i++)
        if (!types_correspond(before->inputs.items[i], after->inputs.items[i]))
            return false;
    Outlet *outlets = SCRATCH(pair->before.module->context, Outlet, before->results.count);
    size_t result = 0;
    size_t parameter = before->inputs.count;
    for (size_t i = 0; i < before->results.count; i++) {
        const Type *type = before->results.items[i];
        if (parameter < after->inputs.count && is_buffer_for(type, after->inputs.items[parameter]))
            outlets[i] = (Outlet){IN_NEW_PARAMETER, parameter++};
        else if (result < after->results.count &&
                 types_correspond(type, after->results.items[result]))
            outlets[i] = (Outlet){AS_RESULT, result++};
        else if (has_buffer_for(type, after->inputs))
            outlets[i] = (Outlet){IN_SOME_ARGUMENT};
        else
            return false;
    }
    pair->outlets = outlets;
    return result == after->results.count && parameter == after->inputs.count;
}

/* If the first version gave no array, any that the type allows will do. */
static Integers extents_for(Context *context, const Type *type, Fact result)
{
    if (result.kind == FACT_ARRAY)
        return array_extents(result.array);
    Integers declared = type_extents(type);
    int64_t *extents = SCRATCH(context, int64_t, declared.count);
    for (size_t axis = 0; axis < declared.count; axis++)
        extents[axis] = larger(declared.items[axis], 0);
    return (Integers){extents, declared.count};
}

TrialInput with_out_parameters(const Pair *pair, const TrialInput *input, const Behaviour *before)
{
    Context *context = pair->before.module->context;
    const Type *type = subject_type(&pair->before);
    TrialInput extended = *input;
    extended.values = SCRATCH(context, Fact, subject_type(&pair->after)->inputs.count);
    for (size_t i = 0; i < type->inputs.count; i++)
        extended.values[i] = input->values[i];
    for (size_t i = 0; i < type->results.count; i++) {
        const Type *result = type->results.items[i];
        if (pair->outlets[i].kind == IN_NEW_PARAMETER)
            extended.values[pair->outlets[i].number] = fact_array(array_new_poison(
                context, result->element, extents_for(context, result, before->results[i])));
    }
    return extended;
}
