/* Constants, and the members of structs and arrays. */
#include "ops/dialects/llvm/llvm.h"
#include "ops/emit/parcels.h"
#include "ops/syntax/raw_elements.h"

/* A larger array can be in memory, but is not held as a value. */
enum { MOST_MEMBERS = 1 << 24 };

static Fact *new_members(const Eval *eval, const Type *type)
{
    if (type->member_count > MOST_MEMBERS)
        unsupported(eval, "makes a value of more than %d members", MOST_MEMBERS);
    eval_spend(eval, type->member_count / 8);
    return SCRATCH(eval->context, Fact, type->member_count);
}

static Fact tuple_of(const Eval *eval, const Type *type, const Fact *members)
{
    return fact_tuple(eval->context, (size_t)type->member_count, members);
}

/* Constants. */

/* Zero or poison throughout. Poison has members too, as the executor is slow on bare poison. */
static Fact uniform_value(const Eval *eval, const Type *type, bool is_poison)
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

/* llvm.extractvalue and llvm.insertvalue */

static Integers position_of(const Op *op)
{
    return op_attributes(op)[0]->integers;
}

static Integers position_from(Integers position, size_t first)
{
    return (Integers){position.items + first, position.count - first};
}

/* NULL if there is no such member. */
static const Type *type_at(const Type *type, Integers position)
{
    for (size_t i = 0; i < position.count; i++) {
        if (!has_members(type) || position.items[i] < 0 || position.items[i] >= type->member_count)
            return NULL;
        type = type_member(type, (size_t)position.items[i]);
    }
    return type;
}

/* Gives the member its type. It is the value of an insertion, or the result of an extraction. */
static void parse_member_type(Parser *parser, OpState *state, const char *const *fields)
{
    const Type *type = type_at(state_type_of(state, "container"), state->attributes[0]->integers);
    if (!type)
        parse_fail_at(parser, parser->last_end, "this type has no member at that position");
    add_type(state, fields[0], type);
}

static void print_nothing(UNUSED Printer *printer, UNUSED const Op *op,
                          UNUSED const char *const *fields)
{
}

static const CustomDirective member_directive = {"member", parse_member_type, print_nothing};

static void verify_member(Verify *verify, const Op *op)
{
    const Type *expected = type_at(op->operands[0]->type, position_of(op));
    REQUIRE(verify, expected, "has a position that is not in '%s'",
            type_text(op->operands[0]->type));
    require_type(verify, "the member", op->operand_count > 1 ? op->operands[1]->type : op_type(op),
                 expected);
}

#define MEMBER_ACCESS                                                         \
    .attributes = "position: i64_array", .custom = CUSTOM(&member_directive), \
    .verify = verify_member

static const Schema extract_schema = {
    .operands = "container: any",
    .results = "result: any",
    .format = "$container$position attrs : type($container)@member($result)",
    MEMBER_ACCESS,
};

static const Schema insert_schema = {
    .operands = "container: any, value: any",
    .results = "result: =container",
    .format = "$value, $container$position attrs : type($container)@member($value)",
    MEMBER_ACCESS,
};

static Fact member_at(const Eval *eval, Fact container, Integers position)
{
    for (size_t i = 0; i < position.count && container.kind == FACT_TUPLE; i++)
        container = container.partial->facts[position.items[i]];
    return container.kind == FACT_POISON ? eval_poison(eval, op_type(eval->op)) : container;
}

static void eval_extract(Eval *eval)
{
    eval->results[0] = member_at(eval, eval->operands[0], position_of(eval->op));
}

static Fact with_member(const Eval *eval, const Type *type, Fact container, Integers position)
{
    if (position.count == 0)
        return eval->operands[1];
    if (container.kind != FACT_TUPLE)
        container = uniform_value(eval, type, true);
    Fact *members = memcpy(new_members(eval, type), container.partial->facts,
                           (size_t)type->member_count * sizeof(Fact));
    size_t at = (size_t)position.items[0];
    members[at] = with_member(eval, type_member(type, at), members[at], position_from(position, 1));
    return tuple_of(eval, type, members);
}

static void eval_insert(Eval *eval)
{
    eval->results[0] =
        with_member(eval, op_type(eval->op), eval->operands[0], position_of(eval->op));
}

/* The member that the op names. Those on the way to it are copied, so it may be changed. */
static CValue *emit_named_member(Emitter *emitter, CValue *container)
{
    const Type *type = emitter->operand_types[0];
    Integers position = position_of(emitter->eval.op);
    DECLINE_UNLESS(emitter, container->members);
    for (size_t i = 0; i < position.count; i++) {
        container->members = COPY_ARRAY(emitter->arena, container->members, type->member_count);
        container = &container->members[position.items[i]];
        type = type_member(type, (size_t)position.items[i]);
    }
    return container;
}

static void emit_extract(Emitter *emitter)
{
    CValue container = emitter->operands[0];
    give(emitter, 0, *emit_named_member(emitter, &container));
}

static void emit_insert(Emitter *emitter)
{
    CValue container = emitter->operands[0];
    *emit_named_member(emitter, &container) = emitter->operands[1];
    give(emitter, 0, container);
}

/* Where an extraction reads: a member of a value, or the value itself if the position is empty. */
typedef struct AggregateMember {
    Value *container;
    Integers position;
} AggregateMember;

/* Follows the insertions that made the container. */
static AggregateMember trace_member(const Op *extraction)
{
    enum { MOST_FOLLOWED = 128 };
    AggregateMember member = {extraction->operands[0], position_of(extraction)};
    for (int steps = 0; steps < MOST_FOLLOWED && member.position.count > 0; steps++) {
        const Op *insertion = defined_by(member.container, "llvm.insertvalue");
        if (!insertion)
            break;
        Integers put_at = position_of(insertion);
        size_t shared = (size_t)smaller((int64_t)put_at.count, (int64_t)member.position.count);
        if (!integers_equal((Integers){put_at.items, shared},
                            (Integers){member.position.items, shared}))
            member.container = insertion->operands[0];
        else if (shared == put_at.count)
            member =
                (AggregateMember){insertion->operands[1], position_from(member.position, shared)};
        else
            break;
    }
    return member;
}

static Folded fold_extract(Eval *eval, UNUSED size_t result)
{
    AggregateMember member = trace_member(eval->op);
    if (member.position.count == 0)
        return forward(member.container);
    Fact container = known(eval, member.container);
    return container.kind == FACT_TUPLE ? folded_to(member_at(eval, container, member.position))
                                        : unchanged();
}

/* Lowered loops read their descriptors again on every trip, which should cost nothing. */
static void flow_extract(Flow *flow, const Op *op)
{
    AggregateMember member = trace_member(op);
    if (member.position.count == 0)
        flow_copy(flow, op->results[0].slot, member.container->slot);
    else
        flow_kernel(flow, op);
}

// clang-format off
const OpDef llvm_value_rows[] = {
    {"llvm.mlir.constant", &constant_schema, PURE | CONSTANT, .eval = eval_constant},
    {"llvm.mlir.zero",     &uniform_schema,  PURE | CONSTANT, .eval = eval_zero},
    {"llvm.mlir.undef",    &uniform_schema,  PURE | CONSTANT, .eval = eval_undef},
    {"llvm.mlir.poison",   &uniform_schema,  PURE | CONSTANT, .eval = eval_poison_value},
    {"llvm.freeze",        &freeze_schema,   PURE | RUN_ONLY, .eval = eval_freeze, .emit = emit_freeze},
    {"llvm.extractvalue",  &extract_schema,  PURE, .eval = eval_extract, .emit = emit_extract, .flow = flow_extract, .fold = fold_extract},
    {"llvm.insertvalue",   &insert_schema,   PURE, .eval = eval_insert, .emit = emit_insert},
    {0},
};
// clang-format on
