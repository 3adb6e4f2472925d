#include "ops/common/regions.h"

Types take_result_arrow(Parser *parser, OpState *state)
{
    Types types = take(parser, "->") ? parse_result_types(parser) : (Types){0};
    set_all_results(state, types);
    return types;
}

void print_result_arrow(Printer *printer, const Op *op)
{
    if (op->result_count > 0)
        print(printer, " -> (%T)", op_result_types(printer->context, op));
}

static void parse_arrow_field(Parser *parser, OpState *state, UNUSED const char *const *fields)
{
    take_result_arrow(parser, state);
}

static void print_arrow_field(Printer *printer, const Op *op, UNUSED const char *const *fields)
{
    print_result_arrow(printer, op);
}

const CustomDirective arrow_directive = {"arrow", parse_arrow_field, print_arrow_field};

Region *parse_body(Parser *parser, OpState *state, const ParameterList *parameters)
{
    Region *region = parse_region(parser, state, parameters);
    ensure_terminator(state, region);
    return region;
}

void print_body(Printer *printer, const Op *op, size_t region)
{
    print_space(printer);
    print_region(printer, op_region(op, region), WITHOUT_ENTRY_ARGUMENTS | WITHOUT_BARE_TERMINATOR);
}

ParameterList parse_indices(Parser *parser)
{
    ParameterList indices = {0};
    expect(parser, "(");
    while (list_continues(parser, indices.count, ")"))
        LIST_PUSH(&parser->context->scratch, &indices,
                  parse_parameter(parser, type_index(parser->context)));
    return indices;
}

void take_carried(Parser *parser, OpState *state, const char *keyword, const char *group,
                  ParameterList *parameters)
{
    if (!take(parser, keyword))
        return;
    size_t first = parameters->count;
    Values initial = parse_assignments(parser, parameters);
    Types types = take_result_arrow(parser, state);
    expect_types(parser, initial, types);
    add_operands(state, group, initial);
    for (size_t i = 0; i < types.count; i++)
        parameters->items[first + i].type = types.items[i];
}

void print_carried(Printer *printer, const Op *op, const char *keyword, Values initial)
{
    if (initial.count == 0)
        return;
    Values arguments = block_arguments(op_body(op, 0));
    print(printer, " %s", keyword);
    print_assignments(printer, values_from(arguments, arguments.count - initial.count), initial);
    print_result_arrow(printer, op);
}

void verify_branches(Verify *verify, const Op *op)
{
    for (size_t i = 0; i < op_region_count(op); i++) {
        const Block *body = op_body(op, i);
        REQUIRE(verify, body || op->result_count == 0, "has results, so no region may be empty");
        if (!body)
            continue;
        require_count(verify, "arguments of a region", body->arguments.count, 0);
        require_result_types(verify, "yielded values", block_yields(body));
    }
}

void require_indices(const Verify *verify, Values indices)
{
    for (size_t i = 0; i < indices.count; i++)
        require_type(verify, "each induction variable", indices.items[i]->type,
                     type_index(verify->context));
}

void require_carried(const Verify *verify, Values initial)
{
    const Block *body = op_body(verify->op, 0);
    REQUIRE(verify, body->arguments.count > 0, "expects its body to take the induction variable");
    require_result_types(verify, "initial values", initial);
    require_result_types(verify, "carried arguments", values_from(block_arguments(body), 1));
    require_result_types(verify, "yielded values", block_yields(body));
}

Slot flow_mixed(Flow *flow, Mixed mixed)
{
    return mixed.value ? mixed.value->slot
                       : flow_constant(flow, type_index(flow_context(flow)), mixed.number);
}

void flow_arm(Flow *flow, const Op *op, size_t region, Target exit)
{
    const Block *body = op_body(op, region);
    flow_jump(flow, exit, body ? flow_body(flow, body) : NO_SLOTS);
}

void flow_branches(Flow *flow, const Op *op, Slot condition)
{
    Target arms[] = {flow_target(flow, NO_SLOTS), flow_target(flow, NO_SLOTS)};
    Target exit = flow_target(flow, flow_results(flow, op));
    flow_branch(flow, condition, arms[0], NO_SLOTS, arms[1], NO_SLOTS);
    for (size_t i = 0; i < 2; i++) {
        flow_place(flow, arms[i]);
        flow_arm(flow, op, i, exit);
    }
    flow_place(flow, exit);
}

void flow_counted_loop(Flow *flow, const Op *op, Counter counter, Values initial)
{
    const Block *body = op_body(op, 0);
    Slots arguments = flow_arguments(flow, body);
    counter.index = arguments.items[0];
    Loop loop = flow_loop_begin(flow, counter, slots_from(arguments, 1), flow_slots(flow, initial),
                                flow_results(flow, op));
    flow_loop_end(flow, loop, flow_scope_body(flow, body));
}

bool is_defined_outside(const Value *value, const Op *op)
{
    const Block *block = value_block(value);
    return block && !op_is_within(block->region->op, op);
}

Folded fold_common_yield(Eval *eval, size_t result)
{
    const Op *op = eval->op;
    Value *common = block_yields(op_body(op, 0)).items[result];
    for (size_t i = 1; i < op_region_count(op); i++)
        if (block_yields(op_body(op, i)).items[result] != common)
            return unchanged();
    return forward(is_defined_outside(common, op) ? common : NULL);
}

bool replace_with_region(Rewriter *rewriter, Op *op, size_t region, Values arguments)
{
    Block *body = op_body(op, region);
    return replace_op(rewriter, op, body ? inline_block(rewriter, body, arguments) : (Values){0});
}

bool inline_one_trip(Rewriter *rewriter, Op *op, Value *index)
{
    Value **arguments = SCRATCH(rewriter->context, Value *, op->result_count + 1);
    arguments[0] = index;
    for (size_t i = 0; i < op->result_count; i++)
        arguments[i + 1] = op_group(op, "initial").items[i];
    return replace_with_region(rewriter, op, 0, (Values){arguments, op->result_count + 1});
}

bool drop_unused_results(Rewriter *rewriter, Op *op)
{
    bool *keep = SCRATCH(rewriter->context, bool, op->result_count);
    bool keeps_all = true;
    for (size_t i = 0; i < op->result_count; i++) {
        keep[i] = !is_unused(rewriter, &op->results[i]);
        keeps_all &= keep[i];
    }
    if (keeps_all)
        return false;
    for (size_t i = 0; i < op_region_count(op); i++)
        keep_operands(op_body(op, i)->last, 0, keep);
    return keep_results(rewriter, op, op_state_copy(rewriter->module, op), keep);
}

bool simplify_branches(Rewriter *rewriter, Op *op)
{
    const Block *otherwise = op_body(op, 1);
    if (op->result_count == 0 && otherwise && otherwise->first == otherwise->last) {
        *op_region(op, 1) = (Region){.op = op};
        return true;
    }
    return drop_unused_results(rewriter, op);
}

void keep_in_group(OpState *state, const char *group, const bool *keep)
{
    ValueList *values = &state_group(state, group)->values;
    uint32_t count = 0;
    for (uint32_t i = 0; i < values->count; i++)
        if (keep[i])
            values->items[count++] = values->items[i];
    values->count = count;
}

/* Finds the carried values that always equal their initial ones. Such a value is yielded its
 * initial value, or another invariant argument with the same initial value. So a chain of arguments
 * is invariant if its end is, and a cycle always is. */
static const bool *find_invariants(const Rewriter *rewriter, const Block *body, Values initial)
{
    Context *context = rewriter->context;
    bool *is_invariant = SCRATCH(context, bool, initial.count);
    bool *is_seen = SCRATCH(context, bool, initial.count);
    LIST(size_t) chain = {0};
    for (size_t first = 0; first < initial.count; first++) {
        size_t i = first;
        while (!is_seen[i]) {
            is_seen[i] = true;
            LIST_PUSH(&context->scratch, &chain, i);
            const Value *yielded = current_value(rewriter, block_yields(body).items[i]);
            bool is_carried = is_argument_of(yielded, body) && yielded->number > 0;
            size_t source = is_carried ? (size_t)yielded->number - 1 : i;
            is_invariant[i] = (is_carried ? initial.items[source] : yielded) == initial.items[i];
            i = is_invariant[i] ? source : i;
        }
        while (chain.count > 0)
            is_invariant[LIST_POP(chain)] = is_invariant[i];
    }
    return is_invariant;
}

bool simplify_carried(Rewriter *rewriter, Op *op, bool runs)
{
    Block *body = op_body(op, 0);
    Values initial = op_group(op, "initial");
    const bool *is_invariant = find_invariants(rewriter, body, initial);
    bool *keep = SCRATCH(rewriter->context, bool, initial.count);
    bool keeps_all = true;
    for (size_t i = 0; i < initial.count; i++) {
        Value *argument = body->arguments.items[i + 1];
        Value *yielded = current_value(rewriter, block_yields(body).items[i]);
        if (is_invariant[i]) {
            replace_value(rewriter, argument, initial.items[i]);
            yielded = initial.items[i];
        }
        if ((runs || yielded == initial.items[i]) && is_defined_outside(yielded, op))
            replace_value(rewriter, &op->results[i], yielded);
        keep[i] = !is_unused(rewriter, argument) || !is_unused(rewriter, &op->results[i]);
        keeps_all &= keep[i];
    }
    if (keeps_all)
        return false;
    OpState *state = op_state_copy(rewriter->module, op);
    keep_in_group(state, "initial", keep);
    keep_arguments(body, 1, keep);
    keep_operands(body->last, 0, keep);
    return keep_results(rewriter, op, state, keep);
}

const Schema yield_schema = {.operands = "operands*: any",
                             .format = "attrs {$operands : type($operands)}"};
const Schema yield_one_schema = {.operands = "result: any",
                                 .format = "$result attrs : type($result)"};

void parse_while_do(Parser *parser, OpState *state)
{
    ParameterList parameters = {0};
    Values initial = peek(parser) == '(' ? parse_assignments(parser, &parameters) : (Values){0};
    set_all_operands(state, initial, NULL);
    expect(parser, ":");
    Types results;
    expect_types(parser, initial, parse_function_parts(parser, initial, &results));
    set_all_results(state, results);
    for (size_t i = 0; i < initial.count; i++)
        parameters.items[i].type = initial.items[i]->type;
    for (size_t i = 0; i < 2; i++) {
        if (i > 0)
            expect(parser, "do");
        Region *region = parse_region(parser, state, i == 0 ? &parameters : NULL);
        if (state->info->def.schema->terminator)
            ensure_terminator(state, region);
    }
    take_keyword_attrs(parser, state);
}

void print_while_do(Printer *printer, const Op *op)
{
    print_space(printer);
    if (op->operand_count > 0)
        print_assignments(printer, block_arguments(op_body(op, 0)), op_operands(op));
    print(printer, " : (%Y) -> %R ", op_operands(op), op_result_types(printer->context, op));
    print_region(printer, op_region(op, 0), WITHOUT_ENTRY_ARGUMENTS);
    print(printer, " do ");
    print_region(printer, op_region(op, 1), REGION_IN_FULL);
    print_keyword_attrs(printer, op, "");
}

void print_parameters_and_body(Printer *printer, const Op *op, const char *opening)
{
    Values arguments = written_arguments(op_body(op, 0));
    print(printer, opening);
    for (size_t i = 0; i < arguments.count; i++) {
        put_separator(printer->text, i);
        print(printer, "%v: %t", arguments.items[i], arguments.items[i]->type);
        print_argument_location(printer, arguments.items[i]);
    }
    print(printer, ") ");
    print_region(printer, op_region(op, 0), WITHOUT_ENTRY_ARGUMENTS);
}
