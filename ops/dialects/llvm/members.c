/* The members of structs and arrays. */
#include "ops/dialects/llvm/llvm.h"
#include "ops/emit/views.h"

/* A larger array can be in memory, but is not held as a value. */
enum { MOST_MEMBERS = 1 << 24 };

Fact *new_members(const Eval *eval, const Type *type)
{
    if (type->member_count > MOST_MEMBERS)
        unsupported(eval, "makes a value of more than %d members", MOST_MEMBERS);
    eval_spend(eval, type->member_count / 8);
    return SCRATCH(eval->context, Fact, type->member_count);
}

Fact tuple_of(const Eval *eval, const Type *type, const Fact *members)
{
    return fact_tuple(eval->context, (size_t)type->member_count, members);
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
    const Type *expected = type_at(op->operands[0]->type, op_first_integers(op));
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
    eval->results[0] = member_at(eval, eval->operands[0], op_first_integers(eval->op));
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
        with_member(eval, op_type(eval->op), eval->operands[0], op_first_integers(eval->op));
}

/* The member that the op names. Those on the way to it are copied, so it may be changed. */
static CValue *emit_named_member(Emitter *emitter, CValue *container)
{
    const Type *type = emitter->operand_types[0];
    Integers position = op_first_integers(emitter->eval.op);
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
    AggregateMember member = {extraction->operands[0], op_first_integers(extraction)};
    for (int steps = 0; steps < MOST_FOLLOWED && member.position.count > 0; steps++) {
        const Op *insertion = defined_by(member.container, "llvm.insertvalue");
        if (!insertion)
            break;
        Integers put_at = op_first_integers(insertion);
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

const OpDef llvm_member_rows[] = {
    {"llvm.extractvalue", &extract_schema, PURE, .eval = eval_extract, .emit = emit_extract,
     .flow = flow_extract, .fold = fold_extract},
    {"llvm.insertvalue", &insert_schema, PURE, .eval = eval_insert, .emit = emit_insert},
    {0},
};
