/* The intrinsics that only tell an optimiser or a debugger something. */
#include "ops/dialects/llvm/llvm.h"

/* These do nothing, but stay. */

#define DESCRIBES(class)                                                           \
    .operands = "value: " class, .attributes = "varInfo: any, locationExpr?: any", \
    .format = "$varInfo {$locationExpr} = $value : type($value) attrs"

static const Schema variable_value_schema = {DESCRIBES("any")};
static const Schema variable_address_schema = {DESCRIBES("address")};
static const Schema label_schema = {.attributes = "label: any", .format = "$label attrs"};
static const Schema scope_schema = {.attributes = "scope: any", .format = "$scope attrs"};

static void flow_nothing(UNUSED Flow *flow, UNUSED const Op *op)
{
}

/* These give their first operand. */

static const Schema expect_schema = {
    .operands = "value: =result, expected: =result",
    .results = "result: integer",
    .format = "$value, $expected attrs : type($result)",
};

static const Schema probability_schema = {
    .operands = "value: =result, expected: =result",
    .results = "result: integer",
    .attributes = "prob: f64",
    .format = "$value, $expected, $prob attrs : type($result)",
};

static const Schema same_value_schema = {
    .operands = "value: =result",
    .results = "result: any",
    .format = "$value attrs : type($result)",
};

static const Schema thread_local_schema = {.operands = "global: address",
                                           .results = "result: address"};

static void flow_first_operand(Flow *flow, const Op *op)
{
    flow_copy(flow, op->results[0].slot, op->operands[0]->slot);
}

/* With a kernel, only a run follows the flow. So `fold` leaves the result as it is, since the
 * optimiser that follows must not take it for the operand. */
static void eval_first_operand(Eval *eval)
{
    eval->results[0] = eval->operands[0];
}

#define OPAQUE_COPY RUN_ONLY, .eval = eval_first_operand, .flow = flow_first_operand

// clang-format off
const OpDef llvm_hint_rows[] = {
    {"llvm.intr.dbg.value",   &variable_value_schema,   .flow = flow_nothing},
    {"llvm.intr.dbg.declare", &variable_address_schema, .flow = flow_nothing},
    {"llvm.intr.dbg.label",   &label_schema,            .flow = flow_nothing},
    {"llvm.intr.experimental.noalias.scope.decl", &scope_schema, .flow = flow_nothing},

    {"llvm.intr.expect",                  &expect_schema,       PURE, .flow = flow_first_operand},
    {"llvm.intr.expect.with.probability", &probability_schema,  PURE, .flow = flow_first_operand},
    {"llvm.intr.launder.invariant.group", &same_value_schema,   OPAQUE_COPY},
    {"llvm.intr.strip.invariant.group",   &same_value_schema,   OPAQUE_COPY},
    {"llvm.intr.threadlocal.address",     &thread_local_schema, OPAQUE_COPY},
    {0},
};
// clang-format on
