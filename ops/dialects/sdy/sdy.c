/* Shardy, in which JAX says how a program is spread over devices. */
#include "ops/dialects/sdy/sdy.h"
#include "ops/common/casts.h"

#include "ops/dialects/sdy/encoding.h"

#define SDY_SYNTAX(text) .format = (text), .custom = SDY_DIRECTIVES, .verify = verify_sdy_attributes

static const Schema mesh_schema = {
    .attributes = "sym_name: symbol_name, mesh: any",
    SDY_SYNTAX("$sym_name = @bare($mesh) attrs"),
};

/* Ops that give their operand back. */

#define PASSED_ON .operands = "input: any", .results = "result: =input"
#define ONE_TYPE " attrs : type($input)"

static const Schema constraint_schema = {
    PASSED_ON,
    .attributes = "sharding: any",
    SDY_SYNTAX("$input @bare($sharding)" ONE_TYPE),
};

static const Schema edge_schema = {
    PASSED_ON,
    .attributes = "sharding?: any",
    SDY_SYNTAX("$input @named($sharding)" ONE_TYPE),
};

static const Enum direction_enum = {"direction", NULL, 32, "NONE FORWARD BACKWARD BOTH"};

static const Schema barrier_schema = {
    PASSED_ON,
    .attributes = "allowed_direction: direction",
    .enums = ENUMS(&direction_enum),
    .format = "$input allowed_direction=$allowed_direction" ONE_TYPE,
};

static const Schema permute_schema = {
    PASSED_ON,
    .attributes = "out_sharding: any",
    SDY_SYNTAX("$input @named($out_sharding)" ONE_TYPE),
};

#define ALONG(axes)                                                                     \
    &(const Schema)                                                                     \
    {                                                                                   \
        PASSED_ON, .attributes = axes ": any, out_sharding: any",                       \
                   SDY_SYNTAX("@bare($" axes ") $input @named($out_sharding)" ONE_TYPE) \
    }

/* `fold` keeps them, since the partitioner is still to read them. */
#define ANNOTATES .eval = eval_passed_on, .shape = like_first_operand
#define MOVES PURE | RUN_ONLY, ANNOTATES

static const Schema group_schema = {
    .operands = "input: any",
    .attributes = "group_id: i64",
    .format = "$input group_id=$group_id" ONE_TYPE,
};

/* Computations. */

#define COMPUTATION                                                                     \
    .operands = "operands*: any", .results = "results*: any", .regions = "body: block", \
    .terminator = "sdy.return"
#define SHARDINGS "($operands) @named($in_shardings) @named($out_shardings) "

static const Schema manual_schema = {
    COMPUTATION,
    .attributes = "in_shardings: any, out_shardings: any, manual_axes: any",
    SDY_SYNTAX(SHARDINGS "@named($manual_axes) @body($body)" ALL_TYPES),
};

static const Schema named_schema = {
    COMPUTATION,
    .attributes = "name: string, in_shardings?: any, out_shardings?: any",
    SDY_SYNTAX("<$name>" SHARDINGS "@body($body)" ALL_TYPES),
};

static void verify_named(Verify *verify, const Op *op)
{
    require_types(verify, "the arguments of its body", block_arguments(op_body(op, 0)),
                  types_of(verify->context, op_operands(op)));
    require_result_types(verify, "the returned values", block_yields(op_body(op, 0)));
}

static void flow_named(Flow *flow, const Op *op)
{
    flow_bind(flow, flow_arguments(flow, op_body(op, 0)), flow_slots(flow, op_operands(op)));
    flow_bind(flow, flow_results(flow, op), flow_body(flow, op_body(op, 0)));
}

static const Schema return_schema = {
    .operands = "results*: any",
    .format = "attrs $results {: type($results)}",
};

// clang-format off
static const OpDef rows[] = {
    {"sdy.mesh",                    &mesh_schema,        .parents = "builtin.module"},
    {"sdy.constant",                &hlo_constant_schema, PURE | CONSTANT, .eval = eval_hlo_constant},
    {"sdy.sharding_constraint",     &constraint_schema,  ANNOTATES},
    {"sdy.sharding_group",          &group_schema,       .eval = eval_passed_on},
    {"sdy.data_flow_edge",          &edge_schema,        ANNOTATES},
    {"sdy.propagation_barrier",     &barrier_schema,     MOVES},
    {"sdy.reshard",                 &constraint_schema,  MOVES},
    {"sdy.collective_permute",      &permute_schema,     MOVES},
    {"sdy.all_gather",              ALONG("gathering_axes"),      MOVES},
    {"sdy.all_slice",               ALONG("slicing_axes"),        MOVES},
    {"sdy.all_reduce",              ALONG("reduction_axes"),      MOVES},
    {"sdy.all_to_all",              ALONG("params"),              MOVES},
    {"sdy.reduce_scatter",          ALONG("reduce_scatter_axes"), MOVES},
    {"sdy.replicated_to_unreduced", ALONG("axes"),                MOVES},
    {"sdy.sharded_to_unreduced",    ALONG("axes"),                MOVES},
    {"sdy.manual_computation",      &manual_schema, PURE | RUN_ONLY | KEEPS_CONSTANTS,
     .flow = flow_manual_computation, .verify = verify_manual_computation},
    {"sdy.named_computation",       &named_schema,  PURE | KEEPS_CONSTANTS,
     .flow = flow_named, .verify = verify_named},
    {"sdy.return",                  &return_schema, .traits = TERMINATOR | PURE},
    {0},
};
// clang-format on

const Dialect sdy_dialect = {"sdy",
                             ROWS(rows),
                             LIKE_STABLEHLO,
                             .keeps_unread = true,
                             .names_no_functions = true,
                             .encodings = ENCODINGS(&sdy_encoding)};
