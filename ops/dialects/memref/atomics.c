/* Atomic updates. Nothing runs in parallel, so each is a load and a store. They give the value that
 * the element had before. */
#include "ops/common/regions.h"
#include "ops/dialects/memref/memref.h"

const Enum atomic_kind = {
    .name = "atomic_kind",
    .width = 64,
    .keywords = "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu "
                "mulf muli ori xori",
};

Meaning atomic_meaning(uint64_t kind)
{
    static const Meaning meanings[] = {
        MEANS_float_add,
        MEANS_add,
        MEANS_and,
        NO_MEANING,
        MEANS_maximum,
        MEANS_maximum_number,
        MEANS_max_signed,
        MEANS_max_unsigned,
        MEANS_minimum,
        MEANS_minimum_number,
        MEANS_min_signed,
        MEANS_min_unsigned,
        MEANS_float_multiply,
        MEANS_multiply,
        MEANS_or,
        MEANS_xor,
    };
    return meanings[kind];
}

bool atomic_admits(uint64_t kind, const Type *type)
{
    Meaning meaning = atomic_meaning(kind);
    if (meaning == NO_MEANING)
        return true;
    return meaning_laws[meaning].family == FLOAT_ARITHMETIC ? type->kind == TYPE_FLOAT
                                                            : type_is_integer_or_index(type);
}

/* memref.atomic_rmw */

static void verify_atomic(Verify *verify, const Op *op)
{
    verify_indices(verify, op);
    REQUIRE(verify, atomic_admits((uint64_t)op_number(op, "kind"), op_type(op)),
            "has a kind that does not work on '%s'", type_text(op_type(op)));
}

static const Schema atomic_schema = {
    .operands = "value: =element(memref), memref: ranked_memref<signless|float>, indices*: index",
    .results = "result: =element(memref)",
    .attributes = "kind: atomic_kind",
    .enums = ENUMS(&atomic_kind),
    .format = "$kind $value, $memref[$indices] attrs : (type($value), type($memref)) -> "
              "type($result)",
    .verify = verify_atomic,
};

static void eval_atomic(Eval *eval)
{
    Context *context = eval->context;
    int64_t place = eval_indexed_place(eval, 1);
    const Array *buffer = eval_writable_at(eval, 1);
    Scalar scalar = {.meaning = atomic_meaning((uint64_t)op_number(eval->op, "kind")),
                     .from = buffer->element,
                     .to = buffer->element};
    note_element(eval, buffer, place, ACCESS_WRITE);
    Fact old = eval->results[0] = array_get(context, buffer, place);
    Fact new = eval->operands[0];
    if (scalar.meaning != NO_MEANING)
        scalar_apply(context, &scalar, (Fact[]){old, new}, &new);
    array_set(context, buffer, place, new);
}

/* memref.generic_atomic_rmw */

static void require_no_effect(Op *op, void *data)
{
    const Verify *verify = data;
    REQUIRE(verify, op == verify->op || (op_has(op, PURE) && !op_has(op, FOREIGN)),
            "may not hold '%s', which has effects", op_name(op));
}

static void verify_generic_atomic(Verify *verify, const Op *op)
{
    verify_indices(verify, op);
    require_result_types(verify, "arguments of its body", block_arguments(op_body(op, 0)));
    require_result_types(verify, "yielded values", block_yields(op_body(op, 0)));
    op_walk((Op *)op, require_no_effect, verify);
}

static const Schema generic_atomic_schema = {
    .operands = "memref: ranked_memref<signless|float>, indices*: index",
    .results = "result: =element(memref)",
    .regions = "body: block",
    .terminator = "memref.atomic_yield",
    .format = "$memref[$indices] : type($memref) $body attrs",
    .verify = verify_generic_atomic,
};

static void flow_generic_atomic(Flow *flow, const Op *op)
{
    const Block *body = op_body(op, 0);
    Slots element = flow_slots(flow, op_operands(op));
    Slot old = flow_step(flow, op, &load_step, element, op_type(op));
    flow_bind(flow, flow_arguments(flow, body), (Slots){&old, 1});
    flow_step(flow, op, &store_step, flow_join_slots(flow, flow_body(flow, body), element), NULL);
    flow_bind(flow, flow_results(flow, op), (Slots){&old, 1});
}

const OpDef memref_atomic_rows[] = {
    {"memref.atomic_rmw", &atomic_schema, WRITES | ATOMIC | CHECKS_ITSELF | ACCESSES,
     .eval = eval_atomic, .shape = update_rule},
    {"memref.generic_atomic_rmw", &generic_atomic_schema, WRITES | ATOMIC | ACCESSES,
     .flow = flow_generic_atomic},
    {"memref.atomic_yield", &yield_one_schema, .traits = TERMINATOR | PURE,
     .parents = "memref.generic_atomic_rmw"},
    {0},
};
