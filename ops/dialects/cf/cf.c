#include "ops/dialects/cf/cf.h"
#include "ops/emit/views.h"

Values *passed_to_each(Context *context, const Op *branch)
{
    enum { FIRST = 1, REST };
    const Field *groups = branch->info->signature->operands.items;
    size_t count = branch->extras->successor_count;
    Values *passed = SCRATCH_ROOM(context, Values, count);
    passed[0] = is_jump(branch) ? op_operands(branch) : field_operands(branch, &groups[FIRST]);
    if (count == 1)
        return passed;
    Values rest = field_operands(branch, &groups[REST]);
    Integers sizes = count > 2 ? op_integers(branch, "case_operand_segments") : (Integers){0};
    for (size_t i = 1; i < count; i++) {
        passed[i] = (Values){rest.items, count > 2 ? (size_t)sizes.items[i - 1] : rest.count};
        rest = values_from(rest, passed[i].count);
    }
    return passed;
}

static const Attr *segments_attr(Context *context, Integers sizes)
{
    return attr_dense_array(context, type_integer(context, 32), sizes);
}

void keep_passed(Context *context, Op *branch, const bool *const *keep)
{
    size_t count = branch->extras->successor_count;
    const Values *old = passed_to_each(context, branch);
    int64_t *sizes = SCRATCH(context, int64_t, count);
    ValueList kept = {0};
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < old[k].count; i++) {
            if (keep[k][i])
                LIST_PUSH(&context->scratch, &kept, old[k].items[i]);
            sizes[k] += keep[k][i];
        }
    }
    Values first = {kept.items, (size_t)sizes[0]};
    if (count > 1 && op_group(branch, "rest").count > 0)
        splice_operands(context, branch, op_group(branch, "rest"),
                        values_from(LIST_AS(Values, kept), first.count));
    if (old[0].count > 0)
        splice_operands(context, branch, op_group(branch, "first"), first);
    if (op_attr(branch, "case_operand_segments"))
        op_set_attr(branch, "case_operand_segments",
                    segments_attr(context, (Integers){sizes + 1, count - 1}));
}

void verify_branch(Verify *verify, const Op *op)
{
    const Values *passed = passed_to_each(verify->context, op);
    for (size_t i = 0; i < op->extras->successor_count; i++)
        require_types(verify, "values passed to its successor", passed[i],
                      types_of(verify->context, block_arguments(op->extras->successors[i])));
}

static Target target_of(const Flow *flow, const Op *op, size_t successor)
{
    return flow_block(flow, op->extras->successors[successor]);
}

static bool always_go_to(Rewriter *rewriter, Op *op, size_t successor)
{
    Text name = text_in(&rewriter->context->scratch);
    put_format(&name, "%s.br", op->info->dialect->name);
    const OpDef *row = dialect_row(op->info->dialect, text_string(&name));
    OpState *jump = new_op_state(rewriter, row->name);
    add_operands(jump, "first", passed_to_each(rewriter->context, op)[successor]);
    add_successor(jump, op->extras->successors[successor]);
    op->block->region->order = NULL;
    return replace_op_with(rewriter, op, jump);
}

static bool goes_only_one_way(Context *context, const Op *op)
{
    const Values *passed = passed_to_each(context, op);
    Values first = passed[0];
    for (size_t i = 1; i < op->extras->successor_count; i++)
        if (op->extras->successors[i] != op->extras->successors[0] ||
            (first.count > 0 &&
             memcmp(first.items, passed[i].items, first.count * sizeof(void *)) != 0))
            return false;
    return true;
}

/* cf.br */

static const Schema jump_schema = {
    .operands = "first*: any",
    .successors = "target",
    .format = "$target{($first : type($first))} attrs",
    .verify = verify_branch,
};

void flow_jump_op(Flow *flow, const Op *op)
{
    flow_jump(flow, target_of(flow, op, 0), flow_slots(flow, op_operands(op)));
}

/* cf.cond_br */

static void verify_weights(Verify *verify, const Op *op)
{
    Integers weights = op_integers(op, "branch_weights");
    if (weights.count == 0)
        return;
    require_count(verify, "branch weights", weights.count, 2);
    REQUIRE(verify, weights.items[0] || weights.items[1], "cannot have weights that are all zero");
}

static const Schema conditional_schema = {
    .operands = "condition: i1, first*: any, rest*: any",
    .attributes = "branch_weights?: i32_array",
    .successors = "on_true, on_false",
    .format = "$condition {weights($branch_weights)}, $on_true{($first : type($first))}, "
              "$on_false{($rest : type($rest))} attrs",
    .verify = verify_branch,
};

void flow_conditional(Flow *flow, const Op *op)
{
    const Values *passed = passed_to_each(flow_context(flow), op);
    flow_branch(flow, op->operands[0]->slot, target_of(flow, op, 0), flow_slots(flow, passed[0]),
                target_of(flow, op, 1), flow_slots(flow, passed[1]));
}

bool decide_conditional(Rewriter *rewriter, Op *op)
{
    Fact condition = rewriter->eval->operands[0];
    if (condition.kind == FACT_WORD)
        return always_go_to(rewriter, op, !condition.word);
    return goes_only_one_way(rewriter->context, op) && always_go_to(rewriter, op, 0);
}

/* cf.switch */

static size_t parse_destination(Parser *parser, OpState *state, const char *group)
{
    add_successor(state, parse_successor(parser));
    if (!take(parser, "("))
        return 0;
    Values values = parse_typed_operands(parser);
    expect(parser, ")");
    add_operands(state, group, values);
    return values.count;
}

void parse_cases(Parser *parser, OpState *state)
{
    Context *context = parser->context;
    const Type *type = state_type_of(state, "flag");
    LIST(Fact) cases = {0};
    IntegerList sizes = {0};
    for (bool has_more = true; has_more && peek(parser) != ']'; has_more = take(parser, ",")) {
        /* MLIR prints a negative case of 64 bits without its sign. */
        bool is_signless_word = type == type_integer(context, 64);
        int64_t value =
            is_signless_word ? (int64_t)parse_number(parser, type).word : parse_integer(parser);
        if (type->kind == TYPE_INTEGER)
            LIST_PUSH(&context->scratch, &cases, number_from_integer(context, type, value));
        expect(parser, ":");
        LIST_PUSH(&context->scratch, &sizes, (int64_t)parse_destination(parser, state, "rest"));
    }
    expect(parser, "]");
    add_attr(state, "case_operand_segments", segments_attr(context, LIST_AS(Integers, sizes)));
    if (cases.count == 0)
        return;
    const Type *list =
        type_shaped(context, TYPE_VECTOR, (Integers){&(int64_t){cases.count}, 1}, type);
    add_attr(
        state, "case_values",
        attr_constant(context, list, fact_with_elements(context, list, cases.count, cases.items)));
}

static void parse_switch(Parser *parser, OpState *state)
{
    add_operand(state, "flag", parse_operand(parser));
    expect(parser, ":");
    add_type(state, "flag", parse_type(parser));
    expect(parser, ",");
    expect(parser, "[");
    expect(parser, "default");
    expect(parser, ":");
    parse_destination(parser, state, "first");
    if (peek(parser) != ']')
        expect(parser, ",");
    parse_cases(parser, state);
    take_attrs(parser, state);
}

static Fact case_value(Context *context, const Op *op, size_t successor)
{
    return array_nth(context, op_attr(op, "case_values")->value.array, (int64_t)successor - 1);
}

void print_cases(Printer *printer, const Op *op, size_t first)
{
    Type as_signed = *op->operands[0]->type;
    as_signed.signedness = SIGNED;
    const Values *all_passed = passed_to_each(printer->context, op);
    printer->indent++;
    for (size_t i = first; i < op->extras->successor_count; i++) {
        print(printer, i > first ? "," : "");
        print_newline(printer);
        if (i == 0)
            print(printer, "default");
        else
            put_number(printer->text, &as_signed, case_value(printer->context, op, i));
        Values passed = all_passed[i];
        print(printer, passed.count > 0 ? ": %b(%V : %Y)" : ": %b", op->extras->successors[i],
              passed, passed);
    }
    printer->indent--;
    print_newline(printer);
    print(printer, "]");
}

static void print_switch(Printer *printer, const Op *op)
{
    print(printer, " %v : %t, [", op->operands[0], op->operands[0]->type);
    print_cases(printer, op, 0);
    print_attrs(printer, op, "case_values case_operand_segments");
}

/* Custom syntax has 64 bits for a case. */
bool has_wide_cases(const Op *op)
{
    return op->operands[0]->type->width > 64 && op_attr(op, "case_values");
}

void verify_switch(Verify *verify, const Op *op)
{
    const Attr *values = op_attr(op, "case_values");
    Integers sizes = op_integers(op, "case_operand_segments");
    size_t case_count = op->extras->successor_count - 1;
    require_count(verify, "case values", values ? (size_t)type_element_count(values->type) : 0,
                  case_count);
    require_count(verify, "case operand segments", sizes.count, case_count);
    if (values)
        require_type(verify, "its case values", values->type->element, op->operands[0]->type);
    size_t total = 0;
    for (size_t i = 0; i < sizes.count; i++)
        total += (uint32_t)sizes.items[i];
    require_count(verify, "case operands", op_group(op, "rest").count, total);
    verify_branch(verify, op);
}

static const Schema switch_schema = {
    .operands = "flag: integer, first*: any, rest*: any",
    .attributes = "case_values?: dense, case_operand_segments: i32_array",
    .successors = "fallback, cases*",
    .parse = parse_switch,
    .print = print_switch,
    .needs_generic = has_wide_cases,
    .verify = verify_switch,
};

void flow_switch(Flow *flow, const Op *op)
{
    Context *context = flow_context(flow);
    const Values *passed = passed_to_each(context, op);
    size_t count = op->extras->successor_count - 1;
    Case *cases = SCRATCH(context, Case, count);
    for (size_t i = 1; i <= count; i++)
        cases[i - 1] =
            (Case){case_value(context, op, i), target_of(flow, op, i), flow_slots(flow, passed[i])};
    flow_cases(flow, op->operands[0]->slot, cases, count);
    flow_jump(flow, target_of(flow, op, 0), flow_slots(flow, passed[0]));
}

bool decide_switch(Rewriter *rewriter, Op *op)
{
    Fact flag = rewriter->eval->operands[0];
    for (size_t i = 1; fact_is_number(flag) && i < op->extras->successor_count; i++)
        if (fact_equal(flag, case_value(rewriter->context, op, i)))
            return always_go_to(rewriter, op, i);
    return (fact_is_number(flag) || goes_only_one_way(rewriter->context, op)) &&
           always_go_to(rewriter, op, 0);
}

/* cf.assert */

static const Schema assert_schema = {
    .operands = "arg: i1", .attributes = "msg: string", .format = "$arg, $msg attrs"};

static void eval_assert(Eval *eval)
{
    DEMAND(eval, eval_integer(eval, "arg"), "fails: %.*s", SPREAD(op_attr(eval->op, "msg")->text));
}

static void emit_assert(Emitter *emitter)
{
    require(emitter, emitter->operands[0].scalar);
}

static void assert_rule(Rule *rule)
{
    String message = arena_string(&rule->context->scratch, op_attr(rule->op, "msg")->text);
    rule_demand_truth(rule, rule->eval->operands[0], message.bytes);
}

static bool drop_assert(Rewriter *rewriter, Op *op)
{
    return fact_is_word(rewriter->eval->operands[0], true) && replace_op(rewriter, op, (Values){0});
}

static const OpDef rows[] = {
    {"cf.br", &jump_schema, TERMINATOR | PURE, .flow = flow_jump_op},
    {"cf.cond_br", &conditional_schema, TERMINATOR | PURE, .flow = flow_conditional,
     .rewrite = decide_conditional, .verify = verify_weights},
    {"cf.switch", &switch_schema, TERMINATOR | PURE, .flow = flow_switch, .rewrite = decide_switch},
    {"cf.assert", &assert_schema, CHECKS | CHECKS_ITSELF, .eval = eval_assert, .emit = emit_assert,
     .shape = assert_rule, .rewrite = drop_assert},
    {0},
};

const Dialect cf_dialect = {"cf", .rows = ROWS(rows), .simplify_region = simplify_blocks};
