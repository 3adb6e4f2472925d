#include <stdlib.h>

#include "ops/eval/eval.h"
#include "ops/lower/decoder.h"

Context *flow_context(const Flow *flow)
{
    return flow->context;
}

Slots flow_slots(Flow *flow, Values values)
{
    Slot *slots = SCRATCH_ROOM(flow->context, Slot, values.count);
    for (size_t i = 0; i < values.count; i++)
        slots[i] = values.items[i]->slot;
    return (Slots){slots, values.count};
}

Slots flow_results(Flow *flow, const Op *op)
{
    return flow_slots(flow, op_results(flow->context, op));
}

Slots flow_arguments(Flow *flow, const Block *block)
{
    return flow_slots(flow, block_arguments(block));
}

Slots flow_join_slots(Flow *flow, Slots first, Slots second)
{
    Slot *slots = SCRATCH(flow->context, Slot, first.count + second.count);
    for (size_t i = 0; i < first.count + second.count; i++)
        slots[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    return (Slots){slots, first.count + second.count};
}

Slot flow_temporary(Flow *flow, const Type *type)
{
    LIST_PUSH(&flow->context->scratch, &flow->types, type);
    return flow->types.count - 1;
}

Slots flow_temporaries(Flow *flow, Slots models)
{
    Slot *slots = SCRATCH(flow->context, Slot, models.count);
    for (size_t i = 0; i < models.count; i++)
        slots[i] = flow_temporary(flow, flow->types.items[models.items[i]]);
    return (Slots){slots, models.count};
}

static uint32_t add_operands(Flow *flow, Slots slots)
{
    uint32_t first = flow->operands.count;
    for (size_t i = 0; i < slots.count; i++)
        LIST_PUSH(&flow->context->scratch, &flow->operands, slots.items[i]);
    return first;
}

/* Appends a step for the current op. The pointer lasts until the next step is added. */
static Step *flow_add_step(Flow *flow, StepKind kind, Slots operands)
{
    uint32_t first_operand = add_operands(flow, operands);
    Step *step = LIST_EXTEND(&flow->context->scratch, &flow->steps);
    *step = (Step){.op = flow->op,
                   .kind = kind,
                   .is_detached = flow->is_detached,
                   .first_operand = first_operand,
                   .operand_count = (uint32_t)operands.count};
    return step;
}

static Slot give_result(Flow *flow, Step *step, const Type *type)
{
    step->result_count = type != NULL;
    step->first_result = type ? flow_temporary(flow, type) : 0;
    return step->first_result;
}

void flow_give_constant(Flow *flow, Step *step, Fact number)
{
    int64_t value;
    const Type *type = flow->types.items[step->first_result];
    step->word = number.word;
    if (!number_to_integer(type, number, &value) || value <= 0)
        return;
    while (flow->is_positive.count <= step->first_result)
        LIST_PUSH(&flow->context->scratch, &flow->is_positive, false);
    flow->is_positive.items[step->first_result] = true;
}

Slot flow_number(Flow *flow, const Type *type, Fact number)
{
    Step *step = flow_add_step(flow, STEP_CONSTANT, NO_SLOTS);
    give_result(flow, step, type);
    /* A wide number must last as long as the code does, as an attribute's value would. */
    flow_give_constant(flow, step, fact_retain(number));
    return step->first_result;
}

Slot flow_constant(Flow *flow, const Type *type, int64_t value)
{
    return flow_number(flow, type, number_from_integer(flow->context, type, value));
}

Slot flow_flagged(Flow *flow, Meaning meaning, uint8_t flags, Slot a, Slot b)
{
    Step *step = flow_add_step(flow, STEP_SCALAR, (Slots){(Slot[]){a, b}, 2});
    step->meaning = meaning;
    step->flags = flags;
    bool is_comparison = meaning_laws[meaning].family == INTEGER_COMPARISON;
    return give_result(flow, step, is_comparison ? type_bool(flow->context) : flow->types.items[a]);
}

Slot flow_scalar(Flow *flow, Meaning meaning, Slot a, Slot b)
{
    return flow_flagged(flow, meaning, 0, a, b);
}

Slot flow_without_overflow(Flow *flow, Meaning meaning, Slot a, Slot b)
{
    return flow_flagged(flow, meaning, flow->module->wraps_maps ? 0 : NO_SIGNED_WRAP, a, b);
}

bool flow_trusts_hints(const Flow *flow)
{
    return flow->module->trusts_hints && flow->purpose == FOR_RUNNING;
}

Slot flow_convert(Flow *flow, Meaning meaning, Slot from, const Type *to)
{
    Step *step = flow_add_step(flow, STEP_SCALAR, (Slots){&from, 1});
    step->meaning = meaning;
    return give_result(flow, step, to);
}

void flow_copy(Flow *flow, Slot to, Slot from)
{
    Step *step = flow_add_step(flow, STEP_COPY, (Slots){&from, 1});
    step->first_result = to;
    step->result_count = 1;
}

Slot flow_step(Flow *flow, const Op *op, const OpDef *def, Slots operands, const Type *result)
{
    Step *step = flow_add_step(flow, STEP_EVALUATE, operands);
    step->op = op;
    step->def = def;
    return give_result(flow, step, result);
}

void flow_kernel(Flow *flow, const Op *op)
{
    Step *step = flow_add_step(flow, STEP_EVALUATE, flow_slots(flow, op_operands(op)));
    step->def = &op->info->def;
    step->result_count = op->result_count;
    step->first_result = op->result_count > 0 ? op->results[0].slot : 0;
}

void flow_call(Flow *flow, const Op *callee, Slots arguments)
{
    Step *step = flow_add_step(flow, STEP_CALL, arguments);
    step->callee = callee;
    step->result_count = flow->op->result_count;
    step->first_result = step->result_count > 0 ? flow->op->results[0].slot : 0;
}

void flow_call_for_effect(Flow *flow, const Op *callee, Slots arguments)
{
    flow_add_step(flow, STEP_CALL, arguments)->callee = callee;
}

Target flow_target(Flow *flow, Slots parameters)
{
    Arena *scratch = &flow->context->scratch;
    *LIST_EXTEND(scratch, &flow->targets) = (Node){.first_parameter = flow->parameters.count,
                                                   .parameter_count = (uint32_t)parameters.count,
                                                   .exit = EXIT_NOWHERE,
                                                   .owner = flow->op};
    for (size_t i = 0; i < parameters.count; i++)
        LIST_PUSH(scratch, &flow->parameters, parameters.items[i]);
    return flow->targets.count - 1;
}

Target flow_block(UNUSED const Flow *flow, const Block *block)
{
    return block->index;
}

void flow_place(Flow *flow, Target target)
{
    flow->targets.items[target].first_step = flow->steps.count;
    LIST_PUSH(&flow->context->scratch, &flow->placed, target);
}

Node *flow_end_node(Flow *flow, ExitKind exit)
{
    Node *node = &flow->targets.items[LIST_LAST(flow->placed)];
    node->end_step = flow->steps.count;
    node->exit = exit;
    node->exit_op = flow->op;
    return node;
}

Edge flow_edge(Flow *flow, Target target, Slots arguments)
{
    return (Edge){target, add_operands(flow, arguments), (uint32_t)arguments.count};
}

void flow_jump(Flow *flow, Target target, Slots arguments)
{
    flow_end_node(flow, EXIT_JUMP)->edges[0] = flow_edge(flow, target, arguments);
}

void flow_branch(Flow *flow, Slot condition, Target on_true, Slots true_arguments, Target on_false,
                 Slots false_arguments)
{
    Node *node = flow_end_node(flow, EXIT_BRANCH);
    node->condition = condition;
    node->edges[0] = flow_edge(flow, on_true, true_arguments);
    node->edges[1] = flow_edge(flow, on_false, false_arguments);
}

static void test_each_case(Flow *flow, Slot flag, const Case *const *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Slot value = flow_number(flow, flow->types.items[flag], cases[i]->value);
        Target next = flow_target(flow, NO_SLOTS);
        flow_branch(flow, flow_scalar(flow, MEANS_equal, flag, value), cases[i]->target,
                    cases[i]->arguments, next, NO_SLOTS);
        flow_place(flow, next);
    }
}

/* Cases with the same value stay in their order. */
static int compare_cases(const void *left, const void *right)
{
    const Case *a = *(const Case *const *)left;
    const Case *b = *(const Case *const *)right;
    if (a->value.word != b->value.word)
        return a->value.word < b->value.word ? -1 : 1;
    return a < b ? -1 : a > b;
}

/* A binary search of sorted cases, which ends in a jump. */
static void search_cases(Flow *flow, Slot flag, const Case *const *cases, size_t count, Target none)
{
    size_t half = count / 2;
    if (half == 0) {
        test_each_case(flow, flag, cases, count);
        flow_jump(flow, none, NO_SLOTS);
        return;
    }
    Target low = flow_target(flow, NO_SLOTS);
    Target high = flow_target(flow, NO_SLOTS);
    Slot last_low = flow_number(flow, flow->types.items[flag], cases[half - 1]->value);
    flow_branch(flow, flow_scalar(flow, MEANS_less_unsigned, last_low, flag), high, NO_SLOTS, low,
                NO_SLOTS);
    flow_place(flow, low);
    search_cases(flow, flag, cases, half, none);
    flow_place(flow, high);
    search_cases(flow, flag, cases + half, count - half, none);
}

/* The solver looks at every case anyway, and learns most from a test of each in turn. */
void flow_cases(Flow *flow, Slot flag, const Case *cases, size_t count)
{
    enum { FEW_CASES = 8 };
    const Case **order = SCRATCH(flow->context, const Case *, count);
    for (size_t i = 0; i < count; i++)
        order[i] = &cases[i];
    if (count <= FEW_CASES || flow->purpose == FOR_SOLVING || !flow->types.items[flag]->is_word) {
        test_each_case(flow, flag, order, count);
        return;
    }
    qsort((void *)order, count, sizeof(Case *), compare_cases);
    Target none = flow_target(flow, NO_SLOTS);
    search_cases(flow, flag, order, count, none);
    flow_place(flow, none);
}

void flow_return(Flow *flow, Slots results)
{
    flow_close_scope(flow, flow->keeps_allocas, results);
    flow_end_node(flow, EXIT_RETURN)->edges[0] = flow_edge(flow, 0, results);
}

void flow_stop(Flow *flow)
{
    flow_end_node(flow, EXIT_NOWHERE);
}

void flow_bind(Flow *flow, Slots parameters, Slots values)
{
    for (size_t i = 0; i < parameters.count; i++)
        flow_copy(flow, parameters.items[i], values.items[i]);
}

static void demand_positive_step(Eval *eval)
{
    DEMAND(eval, fact_is_word(eval->operands[0], true), "needs a positive step");
}

const OpDef positive_step = {"step", .traits = PURE, .eval = demand_positive_step};

static Meaning order_of(Counter counter)
{
    return counter.is_unsigned ? MEANS_less_unsigned : MEANS_less_signed;
}

/* The body comes first and the test last, so that a loop which surely runs gives only what its body
 * yields. It is skipped if any of the counters is empty. Else a nest could go round for ever
 * without an op, where nothing counts steps or can pause. */
static Loop begin_loop(Flow *flow, const Counter *counters, size_t depth, Slots carried,
                       Slots initial, Slots results)
{
    Counter counter = counters[0];
    Meaning less = order_of(counter);
    Loop loop = {flow_target(flow, flow_join_slots(flow, (Slots){&counter.index, 1}, carried)),
                 flow_target(flow, results)};
    flow->targets.items[loop.head].counter = counter;
    for (const Counter *each = counters; each < counters + depth; each++) {
        Target entry = flow_target(flow, NO_SLOTS);
        flow_branch(flow, flow_scalar(flow, order_of(*each), each->lower, each->upper), entry,
                    NO_SLOTS, loop.exit, initial);
        flow_place(flow, entry);
    }
    if (counter.step >= flow->is_positive.count || !flow->is_positive.items[counter.step]) {
        Slot zero = flow_constant(flow, flow->types.items[counter.step], 0);
        Slot is_positive = flow_scalar(flow, less, zero, counter.step);
        flow_step(flow, flow->op, &positive_step, (Slots){&is_positive, 1}, NULL);
    }
    flow_jump(flow, loop.head, flow_join_slots(flow, (Slots){&counter.lower, 1}, initial));
    flow_place(flow, loop.head);
    return loop;
}

Loop flow_loop_begin(Flow *flow, Counter counter, Slots carried, Slots initial, Slots results)
{
    return begin_loop(flow, &counter, 1, carried, initial, results);
}

void flow_loop_end(Flow *flow, Loop loop, Slots yielded)
{
    Slot index = flow->targets.items[loop.head].counter.index;
    Node *node = flow_end_node(flow, EXIT_NEXT);
    node->edges[0] = flow_edge(flow, loop.head, flow_join_slots(flow, (Slots){&index, 1}, yielded));
    node->edges[1] = flow_edge(flow, loop.exit, yielded);
    flow_place(flow, loop.exit);
}

static Fact apply(Context *context, Meaning meaning, const Type *type, Fact a, Fact b)
{
    bool is_comparison = meaning_laws[meaning].family == INTEGER_COMPARISON;
    Scalar scalar = {meaning, .from = type, .to = is_comparison ? type_bool(context) : type};
    return scalar_result(context, &scalar, a, b);
}

Fact counter_next(Context *context, const Type *type, Fact index, Fact upper, Fact step)
{
    Fact left = apply(context, MEANS_subtract, type, upper, index);
    if (!apply(context, MEANS_greater_unsigned, type, left, step).word)
        return UNREACHED;
    return apply(context, MEANS_add, type, index, step);
}

/* The operands are a loop's index, lower bound, upper bound and step. */
static void eval_direction(Eval *eval)
{
    eval->host->has_run_parallel_loop = true;
    eval->results[0] = eval->operands[0];
    if (eval->op->result_count > 0 && op_type(eval->op)->kind == TYPE_FLOAT)
        eval_note_reordering(eval);
    if (!eval->host->runs_backwards)
        return;
    uint64_t index = eval->operands[0].word;
    uint64_t lower = eval->operands[1].word;
    uint64_t span =
        (eval->operands[2].word - lower - 1) & word_mask(type_index(eval->context)->width);
    uint64_t last = lower + span - span % eval->operands[3].word;
    eval->results[0] = fact_index(eval->context, (int64_t)(last - (index - lower)));
}

/* The same counters, on indices of their own from which those of the body follow. */
static const Counter *hidden_counters(Flow *flow, const Counter *counters, size_t depth)
{
    Counter *hidden = COPY_ARRAY(&flow->context->scratch, counters, depth);
    for (size_t i = 0; i < depth; i++)
        hidden[i].index = flow_temporary(flow, type_index(flow->context));
    return hidden;
}

static void choose_iteration(Flow *flow, Slot index, const Counter *hidden)
{
    static const OpDef direction_step = {"direction", .eval = eval_direction};
    Slots operands = {(Slot[]){hidden->index, hidden->lower, hidden->upper, hidden->step}, 4};
    flow_copy(flow, index,
              flow_step(flow, flow->op, &direction_step, operands, type_index(flow->context)));
}

FlowNest flow_nest_begin(Flow *flow, const Counter *counters, size_t depth, Slots carried,
                         Slots initial, Slots results)
{
    FlowNest nest = {SCRATCH(flow->context, Loop, depth), SCRATCH(flow->context, Slots, depth + 1),
                     depth};
    bool varies = flow->purpose == FOR_RUNNING && flow->module->varies_loop_order;
    const Counter *counted = varies ? hidden_counters(flow, counters, depth) : counters;
    nest.results[0] = results;
    for (size_t i = 0; i < depth; i++) {
        Slots inner = flow_temporaries(flow, carried);
        nest.loops[i] =
            begin_loop(flow, &counted[i], i == 0 ? depth : 1, inner, initial, nest.results[i]);
        nest.results[i + 1] = flow_temporaries(flow, carried);
        initial = inner;
    }
    flow_bind(flow, carried, initial);
    for (size_t i = 0; varies && i < depth; i++)
        choose_iteration(flow, counters[i].index, &counted[i]);
    return nest;
}

void flow_nest_end(Flow *flow, FlowNest nest, Slots yielded)
{
    flow_bind(flow, nest.results[nest.depth], yielded);
    for (size_t i = nest.depth; i-- > 0;)
        flow_loop_end(flow, nest.loops[i], nest.results[i + 1]);
}
