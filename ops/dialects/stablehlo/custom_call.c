/* `custom_call`, and the targets that have no family of their own. */
#include "ops/dialects/stablehlo/custom_call.h"
#include "ops/common/casts.h"

const Attr *call_setting(const Op *op, const char *name)
{
    const Attr *settings = op_attr(op, "mhlo.backend_config") ?: op_attr(op, "backend_config");
    return settings && settings->kind == ATTR_DICTIONARY ? attr_find(settings, name) : NULL;
}

int64_t call_number(const Op *op, const char *name)
{
    const Attr *setting = call_setting(op, name);
    return setting && setting->kind == ATTR_INTEGER ? attr_number(setting) : 0;
}

const Block *called_body(Context *context, const Op *op)
{
    const Attr *callees = op_attr(op, "called_computations");
    bool is_one = callees && callees->count == 1 && callees->items[0]->kind == ATTR_SYMBOL;
    const Op *function = is_one ? symbol_resolve(context, op, callees->items[0]) : NULL;
    const Block *body = op_is(function, "func.func") ? op_body(function, 0) : NULL;
    return body && body->last && !body->next ? body : NULL;
}

ScalarBody *called_scalar_body(const Eval *eval)
{
    ScalarBody *body = body_of_block(eval, called_body(eval->context, eval->op), NULL, NULL);
    if (!body)
        unsupported(eval, "can only run a function of constants and elementwise ops");
    return body;
}

/* @shape_assertion. `{0}` in its message stands for the first operand after the predicate. */

static void verify_assertion(Verify *verify, const Op *op)
{
    REQUIRE(verify, op->operand_count > 0 && op->result_count == 0,
            "expects a shape assertion to have a predicate and no results");
    for (size_t i = 0; i < op->operand_count; i++) {
        const Type *type = op->operands[i]->type;
        require_rank(verify, "each operand of a shape assertion", type, 0);
        REQUIRE(verify, i == 0 ? domain_of(type) == BOOLEANS : is_integral(type),
                "expects a shape assertion to take a predicate and then integers");
    }
    const Attr *message = op_attr(op, "error_message");
    REQUIRE(verify, !message || message->kind == ATTR_STRING, "expects a string as its message");
}

/* The operand that a placeholder at the start of the text names, or 0. Sets where it ends. */
static size_t placeholder_at(const Op *op, String text, size_t *length)
{
    size_t number = 0;
    size_t at = 1;
    while (at < text.length && is_digit(text.bytes[at]) && number < op->operand_count)
        number = 10 * number + (size_t)(text.bytes[at++] - '0');
    bool is_whole = text.bytes[0] == '{' && at > 1 && at < text.length && text.bytes[at] == '}';
    *length = is_whole && number + 1 < op->operand_count ? at + 1 : 1;
    return *length > 1 ? number + 1 : 0;
}

static const char *assertion_message(const Eval *eval)
{
    const Op *op = eval->op;
    const Attr *message = op_attr(op, "error_message");
    String rest = message ? message->text : string_of("a shape assertion does not hold");
    Text text = text_in(&eval->context->scratch);
    for (size_t length; rest.length > 0;
         rest = (String){rest.bytes + length, rest.length - length}) {
        size_t operand = placeholder_at(op, rest, &length);
        if (operand)
            put_fact(&text, operand_element(op, operand),
                     fact_element(eval->context, eval->operands[operand], 0));
        else
            put_char(&text, rest.bytes[0]);
    }
    return text_string(&text).bytes;
}

static void eval_assertion(Eval *eval)
{
    DEMAND(eval, fact_is_word(eval_scalar_at(eval, 0), true), "failed: %s",
           assertion_message(eval));
}

static void assertion_rule(Rule *rule)
{
    const Eval *eval = rule->eval;
    rule_demand_truth(rule, fact_element(eval->context, eval->operands[0], 0),
                      assertion_message(eval));
}

static bool drop_true_assertion(Rewriter *rewriter, Op *op)
{
    return fact_is_word(fact_element(rewriter->context, rewriter->eval->operands[0], 0), true) &&
           replace_op(rewriter, op, (Values){0});
}

/* Annotations, which say where a value lives and give it back as it is. */

static void verify_annotation(Verify *verify, const Op *op)
{
    require_passable(verify, "operands", op_operands(op), op_result_types(verify->context, op));
}

#define ANNOTATION \
    PURE | RUN_ONLY, .eval = eval_passed_on, .shape = like_each_operand, .verify = verify_annotation

/* @stablehlo.shape_refinement_operand_wrapper gives a refined argument its old, dynamic type. */

static void verify_wrapper(Verify *verify, const Op *op)
{
    REQUIRE(verify, op->operand_count > 0, "expects an operand to wrap");
    require_passable(verify, "operands", (Values){op->operands, 1},
                     op_result_types(verify->context, op));
}

static bool unwrap(Rewriter *rewriter, Op *op)
{
    return refined_result(rewriter->eval) &&
           replace_op(rewriter, op, VALUES(build_cast(rewriter, op->operands[0], op_type(op))));
}

static const OpDef own_targets[] = {
    {"shape_assertion", NULL, CHECKS | CHECKS_ITSELF, .eval = eval_assertion,
     .shape = assertion_rule, .rewrite = drop_true_assertion, .verify = verify_assertion},
    {"stablehlo.shape_refinement_operand_wrapper", NULL, PURE, .eval = eval_passed_on,
     .shape = like_first_operand, .rewrite = unwrap, .verify = verify_wrapper},
    {"Sharding", NULL, ANNOTATION},
    {"LayoutConstraint", NULL, ANNOTATION},
    {"annotate_device_placement", NULL, ANNOTATION},
    {0},
};

static const OpDef *const targets[] = {own_targets,      check_targets,  chlo_targets,
                                       random_targets,   sort_targets,   window_targets,
                                       callback_targets, lapack_targets, NULL};

/* The op itself. */

static const OpDef *find_target(String name)
{
    for (const OpDef *const *family = targets; *family; family++)
        for (const OpDef *row = *family; row->name; row++)
            if (string_is(name, row->name))
                return row;
    return NULL;
}

/* A call with shape operands has these hooks, which go on to its target's. */

static const OpDef *target_of(const Op *op)
{
    return find_target(op_attr(op, "call_target_name")->text) ?: hlo_custom_call_rows;
}

static void verify_shaped_call(Verify *verify, const Op *op)
{
    verify_shape_operands(verify, op);
    if (target_of(op)->verify)
        target_of(op)->verify(verify, op);
}

static void shaped_call_rule(Rule *rule)
{
    ShapeRule *own = target_of(rule->op)->shape;
    if (own)
        own(rule);
    follow_shape_operands(rule);
}

static bool rewrite_shaped_call(Rewriter *rewriter, Op *op)
{
    const OpDef *target = target_of(op);
    return target->rewrite ? target->rewrite(rewriter, op) : drop_shape_operands(rewriter, op);
}

/* Those of a tuple's members are not followed. */
static bool has_shape_operands(const OpState *state)
{
    const TypeList *results = &state_group(state, "results")->types;
    bool has_them = false;
    for (uint32_t i = 0; i < state->discardable.count; i++)
        has_them |= string_is(state->discardable.items[i].name, SHAPE_OPERANDS);
    for (uint32_t i = 0; has_them && i < results->count; i++)
        has_them = results->items[i]->kind == TYPE_TENSOR && type_is_ranked(results->items[i]);
    return has_them && results->count > 0;
}

static void adopt_target(OpState *state)
{
    const Attr *name = state_attr(state, "call_target_name");
    const OpDef *target = name ? find_target(name->text) : NULL;
    bool is_shaped = has_shape_operands(state);
    if (!target && !is_shaped)
        return;
    OpInfo *info = arena_copy(&state->context->arena, state->info, sizeof(OpInfo));
    info->def = target ? *target : *hlo_custom_call_rows;
    info->def.name = state->info->def.name;
    info->def.schema = state->info->def.schema;
    if (is_shaped) {
        info->def.verify = verify_shaped_call;
        info->def.shape = shaped_call_rule;
        info->def.rewrite = rewrite_shaped_call;
    }
    state->info = info;
}

static const Schema custom_call_schema = {
    .operands = "inputs*: any",
    .results = "results*: any",
    .attributes = "call_target_name: symbol_name, api_version?: i32, backend_config?: any, "
                  "called_computations?: list, has_side_effect?: bool, operand_layouts?: list, "
                  "output_operand_aliases?: list, result_layouts?: list",
    .format = "$call_target_name($inputs)" ALL_TYPES,
    .complete = adopt_target,
};

static void eval_unknown_target(Eval *eval)
{
    unsupported(eval, "calls '@%.*s', which has no semantics in Pleat",
                SPREAD(op_attributes(eval->op)[0]->text));
}

const OpDef hlo_custom_call_rows[] = {
    {"stablehlo.custom_call", &custom_call_schema, .eval = eval_unknown_target},
    {0},
};
