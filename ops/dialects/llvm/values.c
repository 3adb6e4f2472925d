/* Constants, and `freeze`. */
#include "ops/dialects/llvm/llvm.h"
#include "ops/emit/parcels.h"
#include "ops/syntax/raw_elements.h"

Fact uniform_value(const Eval *eval, const Type *type, bool is_poison)
{
    Context *context = eval->context;
    if (has_members(type)) {
        Fact *members = new_members(eval, type);
        for (size_t i = 0; i < (size_t)type->member_count; i++)
            members[i] = i < type->inputs.count
                             ? uniform_value(eval, type_member(type, i), is_poison)
                             : members[0];
        return tuple_of(eval, type, members);
    }
    if (is_poison)
        return eval_poison(eval, type);
    const Type *lane = type->kind == TYPE_VECTOR ? type->element : type;
    if (!is_llvm_scalar(lane))
        unsupported(eval, "gives a '%s', which has no known values", type_text(type));
    Fact zero = number_load(context, lane, SCRATCH(context, uint8_t, lane->size));
    if (lane == type)
        return zero;
    return fact_array(array_splat(context, lane, eval_extents(eval, type, (Integers){0}), zero));
}

static _Noreturn void unreadable(const Eval *eval, const Type *type)
{
    unsupported(eval, "has a value that cannot be read as '%s'", type_text(type));
}

/* An integer may be given at another width, and a small float as the integer of its bits. */
static Fact number_as(const Eval *eval, Fact number, const Type *from, const Type *to)
{
    if (!is_llvm_scalar(from) || !is_llvm_scalar(to) || !fact_is_number(number))
        unreadable(eval, to);
    if (from->width == to->width)
        return number;
    if (!type_is_integer_or_index(from) || to->kind != TYPE_INTEGER)
        unreadable(eval, to);
    Meaning meaning = from->signedness == UNSIGNED ? MEANS_resize_unsigned : MEANS_resize_signed;
    return scalar_result(eval->context, &(Scalar){meaning, .from = from, .to = to}, number, number);
}

/* The elements of an attribute, as they fill the scalars of a type in order. */
typedef struct Elements {
    const Array *array;
    bool is_splat;
    int64_t next;
} Elements;

static Fact take_element(const Eval *eval, Elements *elements, const Type *type)
{
    Context *context = eval->context;
    const Type *element = elements->array->element;
    int64_t parts = element->kind == TYPE_COMPLEX ? 2 : 1;
    int64_t n = elements->is_splat ? 0 : elements->next / parts;
    if (n >= array_count(elements->array))
        unreadable(eval, type);
    Fact number = array_nth(context, elements->array, n);
    unsigned part = (unsigned)(elements->next++ % parts);
    if (parts == 1)
        return number_as(eval, number, element, type);
    return number_as(eval, complex_part(context, element, number, part), element->element, type);
}

static Fact take_value(const Eval *eval, Elements *elements, const Type *type)
{
    if (has_members(type)) {
        Fact *members = new_members(eval, type);
        for (size_t i = 0; i < (size_t)type->member_count; i++)
            members[i] = take_value(eval, elements, type_member(type, i));
        return tuple_of(eval, type, members);
    }
    if (type->kind != TYPE_VECTOR)
        return take_element(eval, elements, type);
    Integers extents = eval_extents(eval, type, (Integers){0});
    if (elements->is_splat)
        return fact_array(array_splat(eval->context, type->element, extents,
                                      take_element(eval, elements, type->element)));
    Array *lanes = array_new(eval->context, type->element, extents);
    for (int64_t n = 0; n < array_count(lanes); n++)
        array_set(eval->context, lanes, n, take_element(eval, elements, type->element));
    return fact_array(lanes);
}

static Fact listed_value(const Eval *eval, const Type *type, const Attr *list)
{
    if (!has_members(type) || list->count != (size_t)type->member_count)
        unreadable(eval, type);
    Fact *members = new_members(eval, type);
    for (size_t i = 0; i < list->count; i++)
        members[i] = constant_value(eval, type_member(type, i), list->items[i]);
    return tuple_of(eval, type, members);
}

const Array *constant_elements(Context *context, const Attr *value)
{
    if (value->kind == ATTR_STRING)
        return array_borrowing(context, type_integer(context, 8),
                               (Integers){&(int64_t){(int64_t)value->text.length}, 1}, value->text);
    Fact elements = attr_is_typed_value(value) ? elements_value(context, value) : UNKNOWN;
    return elements.kind == FACT_ARRAY ? elements.array : NULL;
}

Fact constant_value(const Eval *eval, const Type *type, const Attr *value)
{
    if (value->kind == ATTR_INTEGER || value->kind == ATTR_FLOAT)
        return number_as(eval, value->value, value->type, type);
    if (value->kind == ATTR_LIST)
        return listed_value(eval, type, value);
    if (value->kind == ATTR_OPAQUE && lists_word("#llvm.zero #llvm.undef", value->text))
        return uniform_value(eval, type, false);
    const Array *array = constant_elements(eval->context, value);
    if (!array)
        unreadable(eval, type);
    if (value->type == type && type->kind == TYPE_VECTOR && !type->scalable)
        return fact_array((Array *)array);
    return take_value(eval, &(Elements){array, array_is_splat(array)}, type);
}

static void eval_constant(Eval *eval)
{
    eval->results[0] = constant_value(eval, op_type(eval->op), op_attributes(eval->op)[0]);
}

static void verify_constant(Verify *verify, const Op *op)
{
    const Attr *value = op_attributes(op)[0];
    if (value->kind == ATTR_INTEGER || value->kind == ATTR_FLOAT)
        REQUIRE(verify, !type_is_address(op_type(op)), "cannot give a number as a pointer");
}

static const Schema constant_schema = {
    .results = "result: any",
    .attributes = "value: any",
    .format = "($value) attrs : type($result)",
    .verify = verify_constant,
};

static const Schema uniform_schema = {.results = "result: any", .format = "attrs : type($result)"};

static void eval_zero(Eval *eval)
{
    eval->results[0] = uniform_value(eval, op_type(eval->op), false);
}

static void eval_poison_value(Eval *eval)
{
    eval->results[0] = uniform_value(eval, op_type(eval->op), true);
}

static void eval_undef(Eval *eval)
{
    eval->host->has_chosen_freely = true;
    eval_zero(eval);
}

/* llvm.freeze */

static const Schema freeze_schema = {
    .operands = "value: =result",
    .results = "result: any",
    .format = "$value attrs : type($result)",
};

static Fact frozen(const Eval *eval, const Type *type, Fact value)
{
    Context *context = eval->context;
    if (value.kind == FACT_POISON) {
        eval->host->has_chosen_freely = true;
        return uniform_value(eval, type, false);
    }
    if (value.kind == FACT_TUPLE) {
        Fact *members = new_members(eval, type);
        for (size_t i = 0; i < (size_t)type->member_count; i++)
            members[i] = frozen(eval, type_member(type, i), value.partial->facts[i]);
        return tuple_of(eval, type, members);
    }
    if (value.kind != FACT_ARRAY || !array_has_poison(value.array))
        return value;
    Array *lanes = array_clone(context, value.array);
    for (int64_t n = 0; n < array_count(lanes); n++)
        array_set(context, lanes, n, frozen(eval, lanes->element, array_get(context, lanes, n)));
    return fact_array(lanes);
}

static void eval_freeze(Eval *eval)
{
    eval->results[0] = frozen(eval, op_type(eval->op), eval->operands[0]);
}

static void emit_freeze(Emitter *emitter)
{
    give(emitter, 0, as_parameter(emitter, emitter->result_types[0], emitter->operands[0]));
}

// clang-format off
const OpDef llvm_value_rows[] = {
    {"llvm.mlir.constant", &constant_schema, PURE | CONSTANT, .eval = eval_constant},
    {"llvm.mlir.zero",     &uniform_schema,  PURE | CONSTANT, .eval = eval_zero},
    {"llvm.mlir.undef",    &uniform_schema,  PURE | CONSTANT, .eval = eval_undef},
    {"llvm.mlir.poison",   &uniform_schema,  PURE | CONSTANT, .eval = eval_poison_value},
    {"llvm.freeze",        &freeze_schema,   PURE | RUN_ONLY, .eval = eval_freeze, .emit = emit_freeze},
    {0},
};
// clang-format on
