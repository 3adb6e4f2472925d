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

static bool is_represented_by(const Type *before, const Type *after)
{
    if (before == after || before->representation == after)
        return true;
    return before->kind == TYPE_VECTOR && after->kind == TYPE_VECTOR &&
           before->element->representation == after->element &&
           before->scalable == after->scalable &&
           integers_equal(type_extents(before), type_extents(after));
}

static bool hold_like_elements(const Type *before, const Type *after)
{
    return is_tensor_or_buffer(before) && is_tensor_or_buffer(after) &&
           is_represented_by(before->element, after->element);
}

bool types_correspond(const Type *before, const Type *after)
{
    return is_represented_by(before, after) ||
           (hold_like_elements(before, after) && before->rank == after->rank &&
            integers_equal(type_extents(before), type_extents(after)));
}

/* One may say more of the shape than the other does. */
static bool types_overlap(const Type *before, const Type *after)
{
    return is_represented_by(before, after) ||
           (hold_like_elements(before, after) && type_shapes_compatible(before, after));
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
        if (!types_overlap(before->inputs.items[i], after->inputs.items[i]))
            return false;
    Outlet *outlets = SCRATCH(pair->before.module->context, Outlet, before->results.count);
    size_t result = 0;
    size_t parameter = before->inputs.count;
    for (size_t i = 0; i < before->results.count; i++) {
        const Type *type = before->results.items[i];
        if (parameter < after->inputs.count && is_buffer_for(type, after->inputs.items[parameter]))
            outlets[i] = (Outlet){IN_NEW_PARAMETER, parameter++};
        else if (result < after->results.count && types_overlap(type, after->results.items[result]))
            outlets[i] = (Outlet){AS_RESULT, result++};
        else if (has_buffer_for(type, after->inputs))
            outlets[i] = (Outlet){IN_SOME_ARGUMENT};
        else
            return false;
    }
    pair->outlets = outlets;
    return result == after->results.count && parameter == after->inputs.count;
}

const Type *narrowed_parameter(const Pair *pair, size_t i)
{
    Context *context = pair->before.module->context;
    const Type *before = subject_type(&pair->before)->inputs.items[i];
    const Type *after = subject_type(&pair->after)->inputs.items[i];
    if (!is_tensor_or_buffer(after) || after->rank == UNRANKED)
        return NULL;
    int64_t *extents = COPY_ARRAY(&context->scratch, after->extents, (size_t)after->rank);
    for (int axis = 0; axis < before->rank; axis++)
        extents[axis] = larger(extents[axis], before->extents[axis]);
    const Type *common = type_shaped(context, before->kind,
                                     (Integers){extents, (size_t)after->rank}, before->element);
    return types_correspond(before, common) ? NULL : common;
}

bool second_accepts(const Pair *pair, const TrialInput *input)
{
    for (size_t i = 0; i < subject_type(&pair->before)->inputs.count; i++) {
        const Type *type = subject_type(&pair->after)->inputs.items[i];
        if (!is_tensor_or_buffer(type) || type->rank == UNRANKED ||
            input->values[i].kind != FACT_ARRAY)
            continue;
        Integers extents = array_extents(input->values[i].array);
        if (extents.count != (size_t)type->rank)
            return false;
        for (size_t axis = 0; axis < extents.count; axis++)
            if (type->extents[axis] != DYNAMIC && type->extents[axis] != extents.items[axis])
                return false;
    }
    return true;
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

/* An array knows the type of its elements, which may have been lowered. */
static Fact as_value_of(Context *context, const Type *type, Fact value)
{
    if (value.kind != FACT_ARRAY || !type_is_shaped(type) || value.array->element == type->element)
        return value;
    Array *view =
        array_view(context, value.array, array_extents(value.array), value.array->strides);
    view->element = type->element;
    return fact_array(view);
}

TrialInput with_out_parameters(const Pair *pair, const TrialInput *input, const Behaviour *before)
{
    Context *context = pair->before.module->context;
    const Type *type = subject_type(&pair->before);
    TrialInput extended = *input;
    extended.values = SCRATCH(context, Fact, subject_type(&pair->after)->inputs.count);
    Types parameters = subject_type(&pair->after)->inputs;
    for (size_t i = 0; i < type->inputs.count; i++)
        extended.values[i] = as_value_of(context, parameters.items[i], input->values[i]);
    for (size_t i = 0; i < type->results.count; i++) {
        const Type *result = type->results.items[i];
        if (pair->outlets[i].kind == IN_NEW_PARAMETER)
            extended.values[pair->outlets[i].number] = fact_array(
                array_new_poison(context, parameters.items[pair->outlets[i].number]->element,
                                 extents_for(context, result, before->results[i])));
    }
    return extended;
}
