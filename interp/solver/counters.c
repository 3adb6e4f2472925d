/* Induction variables. A loop of branches hides its counter among the parameters of its head. Once
 * that is found, the loop needs no more passes than one with a Counter. */
#include "interp/solver/activation.h"
#include "ops/eval/dispatch.h"
#include "ops/scalar/ranges.h"

static const Node *latch_of(const Code *code, const OpenLoop *loop)
{
    return &code->nodes[loop->end - 1];
}

/* What the last block gives to the head, if it is a branch or a jump that goes there. */
static Slots passed_back(const Code *code, const OpenLoop *loop)
{
    const Node *latch = latch_of(code, loop);
    for (size_t k = 0; k < exit_edge_count(latch->exit) && latch->exit != EXIT_NEXT; k++)
        if (latch->edges[k].target == loop->head)
            return edge_arguments(code, &latch->edges[k]);
    return (Slots){0};
}

/* The step that adds to a parameter of the head, or takes from it, for the next iteration. */
static const Step *sum_for(const Code *code, const OpenLoop *loop, uint32_t parameter)
{
    Slots passed = passed_back(code, loop);
    const Step *step =
        parameter < passed.count ? scalar_writer(code, passed.items[parameter]) : NULL;
    return step && (step->meaning == MEANS_add || step->meaning == MEANS_subtract) ? step : NULL;
}

/* A sum that changes once almost always goes on changing, so widening it at once saves a pass. A
 * wrong guess costs only precision. */
bool widen_sums(Activation *activation, const OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    Slots parameters = node_parameters(activation->code, head);
    if (latch_of(activation->code, loop)->exit != EXIT_JUMP)
        return false;
    bool has_sums = false;
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (i == loop->counter || !sum_for(activation->code, loop, i))
            continue;
        /* The widened facts cover the pass just made, so the sum counts from before that. */
        Fact first = activation->facts[parameters.items[i]];
        fact_assign(activation->context, &activation->loop_starts[head->first_parameter + i],
                    first);
        set_incoming(activation, head, i,
                     fact_widen(activation->context, parameter_type(activation->code, head, i),
                                first, incoming_of(activation, head)[i]));
        has_sums = true;
    }
    return has_sums;
}

/* The comparison of integers on which a block either stays in the loop or leaves it. */
static const Step *exit_test(const Code *code, const OpenLoop *loop, const Node *node)
{
    if (node->exit != EXIT_BRANCH ||
        loop_holds(loop, node->edges[0].target) == loop_holds(loop, node->edges[1].target))
        return NULL;
    const Step *test = scalar_writer(code, node->condition);
    return test && is_integer_predicate(test->meaning) ? test : NULL;
}

/* Which parameter of the head the slot is, or their count if it is none. */
static uint32_t parameter_number(const Code *code, const Node *head, Slot slot)
{
    uint32_t number = 0;
    while (number < head->parameter_count && node_parameters(code, head).items[number] != slot)
        number++;
    return number;
}

/* Of a block that has an exit test. */
static const Edge *staying_edge(const OpenLoop *loop, const Node *node)
{
    return &node->edges[!loop_holds(loop, node->edges[0].target)];
}

/* The head may pass a value to the body as an argument. Maps such a slot back to the head's. */
static Slot slot_in_head(const Code *code, const OpenLoop *loop, Slot slot)
{
    const Edge *edge = staying_edge(loop, &code->nodes[loop->head]);
    const Node *body = &code->nodes[edge->target];
    uint32_t number = parameter_number(code, body, slot);
    bool is_passed = body->guard && !body->loop_end && number < edge->argument_count;
    return is_passed ? edge_arguments(code, edge).items[number] : slot;
}

static const LiveRange *live_ranges(const Activation *activation)
{
    Function *function = activation->function;
    if (!function->live_ranges)
        function->live_ranges = find_live_ranges(activation->context, activation->code);
    return function->live_ranges;
}

/* Loops with constant bounds. */

/* Unknown unless the slot holds the same on every trip. */
static Fact invariant_in(const Activation *activation, const OpenLoop *loop, Slot slot)
{
    const Code *code = activation->code;
    const Step *writer = code->writers[slot] ? &code->steps[code->writers[slot] - 1] : NULL;
    if (writer && writer->kind == STEP_CONSTANT)
        return step_constant(code, writer);
    Fact fact = fact_in(activation, slot);
    return fact.kind == FACT_WORD && live_ranges(activation)[slot].first < loop->head ? fact
                                                                                      : UNKNOWN;
}

static Fact bound_of(const Activation *activation, const OpenLoop *loop, const Step *test)
{
    return invariant_in(activation, loop, step_operands(activation->code, test).items[1]);
}

static int64_t word_value(const Type *type, bool is_signed, Fact word)
{
    return is_signed ? word_signed(word.word, type->width) : (int64_t)word.word;
}

/* The value after so many steps, or DYNAMIC if it would not fit the type with room to spare. */
static int64_t advanced(const Type *type, Progression values, int64_t count)
{
    int64_t most = (int64_t)(word_mask(type->width) >> values.is_signed);
    int64_t value = size_add(values.first, size_multiply(values.step, count));
    return value >= (values.is_signed ? -most : 0) && value < most ? value : DYNAMIC;
}

static Fact progression_range(Context *context, const Type *type, Progression values)
{
    int64_t least = smaller(values.first, values.last);
    int64_t most = larger(values.first, values.last);
    return range_of_counter(context, type, values.is_signed,
                            number_from_integer(context, type, least),
                            number_from_integer(context, type, most + 1),
                            number_from_integer(context, type, larger(values.step, -values.step)));
}

/* An exit test, with the values that it compares with its bound. Their last is not known. */
typedef struct Countdown {
    Scalar test;
    bool stays_if;
    Progression values;
    Fact bound;
} Countdown;

/* Whether the test surely has that outcome on each of some trips. */
static bool tests_give(Context *context, const Countdown *countdown, int64_t from, int64_t to,
                       bool outcome)
{
    const Scalar *test = &countdown->test;
    Progression values = countdown->values;
    values.first = advanced(test->from, countdown->values, from);
    values.last = advanced(test->from, countdown->values, to);
    if (values.first == DYNAMIC || values.last == DYNAMIC)
        return false;
    Fact sides[] = {number_from_integer(context, test->from, values.first), countdown->bound};
    if (from == to)
        return fact_is_word(scalar_result(context, test, sides[0], sides[1]), outcome);
    sides[0] = progression_range(context, test->from, values);
    return fact_is_word(scalar_range(context, test, sides), outcome);
}

/* How often the test passes before it fails; 0 if that is not known. A division comes within one of
 * the answer, whatever the predicate, and the predicate then confirms it. */
static int64_t count_passes(Context *context, const Countdown *countdown)
{
    Progression values = countdown->values;
    int64_t bound = word_value(countdown->test.from, values.is_signed, countdown->bound);
    int64_t distance = values.first == DYNAMIC ? DYNAMIC : size_add(bound, -values.first);
    if (distance == DYNAMIC)
        return 0;
    int64_t count = distance / values.step;
    if (count >= 0 && !tests_give(context, countdown, count, count, !countdown->stays_if))
        count = size_add(count, 1);
    bool is_right = count > 0 &&
                    tests_give(context, countdown, count, count, !countdown->stays_if) &&
                    tests_give(context, countdown, 0, count - 1, countdown->stays_if);
    return is_right ? count : 0;
}

/* A parameter to which each trip adds a constant, and which an exit test looks at. */
typedef struct Recurrence {
    const Step *test, *sum;
    int64_t step;
    /* The test looks at the next value. */
    bool tests_sum;
} Recurrence;

static bool find_recurrence(const Activation *activation, const OpenLoop *loop, const Node *tester,
                            uint32_t parameter, Recurrence *recurrence)
{
    const Code *code = activation->code;
    const Step *test = exit_test(code, loop, tester);
    const Step *sum = test ? sum_for(code, loop, parameter) : NULL;
    if (!sum || op_has(sum->op, PORTABLE) || op_has(test->op, PORTABLE))
        return false;
    Slot counter = node_parameters(code, head_of(activation, loop)).items[parameter];
    Slot tested = step_operands(code, test).items[0];
    const Slot *terms = step_operands(code, sum).items;
    if ((tested != counter && tested != sum->first_result) ||
        slot_in_head(code, loop, terms[0]) != counter)
        return false;
    Fact term = invariant_in(activation, loop, terms[1]);
    int64_t step = term.kind == FACT_WORD ? word_value(code->types[counter], true, term) : 0;
    if (step == 0 || step == DYNAMIC)
        return false;
    *recurrence =
        (Recurrence){test, sum, sum->meaning == MEANS_add ? step : -step, tested != counter};
    return true;
}

static bool find_progression(const Activation *activation, OpenLoop *loop, const Node *tester,
                             uint32_t parameter, bool is_signed)
{
    const Code *code = activation->code;
    Fact start = incoming_of(activation, head_of(activation, loop))[parameter];
    Recurrence recurrence;
    if (start.kind != FACT_WORD ||
        !find_recurrence(activation, loop, tester, parameter, &recurrence))
        return false;
    const Type *type = code->types[recurrence.sum->first_result];
    Progression values = {word_value(type, is_signed, start), 0, recurrence.step, is_signed};
    Countdown countdown = {step_scalar(code, recurrence.test),
                           staying_edge(loop, tester) == tester->edges, values,
                           bound_of(activation, loop, recurrence.test)};
    if (advanced(type, values, 0) == DYNAMIC)
        return false;
    countdown.values.first = advanced(type, values, recurrence.tests_sum);
    int64_t count = count_passes(activation->context, &countdown);
    values.last = advanced(type, values, count);
    loop->progression = values;
    return count > 0 && values.last != DYNAMIC;
}

static void find_counter_by(const Activation *activation, OpenLoop *loop, const Node *tester)
{
    const Step *test =
        loop->counter == NO_COUNTER ? exit_test(activation->code, loop, tester) : NULL;
    if (!test || bound_of(activation, loop, test).kind != FACT_WORD)
        return;
    for (uint32_t i = 0; i < head_of(activation, loop)->parameter_count; i++) {
        if (find_progression(activation, loop, tester, i, true) ||
            find_progression(activation, loop, tester, i, false)) {
            loop->counter = i;
            loop->tester = tester;
            return;
        }
    }
}

void find_counter(const Activation *activation, OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    loop->counter = head->counter.index ? 0 : NO_COUNTER;
    if (!head->has_one_latch || head->is_irreducible)
        return;
    find_counter_by(activation, loop, head);
    find_counter_by(activation, loop, latch_of(activation->code, loop));
}

int64_t trips_left(const Activation *activation, const OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    const Type *type = parameter_type(activation->code, head, loop->counter);
    Fact index = incoming_of(activation, head)[loop->counter];
    if (!fact_is_number(index))
        return -1;
    if (!head->counter.index) {
        Progression values = loop->progression;
        int64_t count = (values.last - word_value(type, values.is_signed, index)) / values.step;
        /* A head that leaves at once is hardly a trip. */
        return larger(
            1, smaller(count + (loop->tester == latch_of(activation->code, loop)), INT32_MAX));
    }
    Fact upper = fact_in(activation, head->counter.upper);
    Fact step = fact_in(activation, head->counter.step);
    if (!fact_is_number(upper) || !fact_is_number(step))
        return -1;
    if (!type->is_word)
        return SHORT_LOOP;
    uint64_t span = (upper.word - index.word) & word_mask(type->width);
    uint64_t trips = step.word ? (span - 1) / step.word + 1 : UINT64_MAX;
    return trips > INT32_MAX ? INT32_MAX : (int64_t)trips;
}

Fact counter_range(const Activation *activation, const OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    const Type *type = parameter_type(activation->code, head, loop->counter);
    Counter counter = head->counter;
    if (!counter.index)
        return progression_range(activation->context, type, loop->progression);
    Fact range = range_of_counter(
        activation->context, type, !counter.is_unsigned, fact_in(activation, counter.lower),
        fact_in(activation, counter.upper), fact_in(activation, counter.step));
    return range.kind == FACT_POISON ? UNKNOWN : range;
}

/* A sum that wraps lands within one step of the far end of its type. */
static bool may_wrap(const Activation *activation, const Recurrence *recurrence)
{
    Context *context = activation->context;
    Slot sum = recurrence->sum->first_result;
    unsigned width = activation->code->types[sum]->width;
    Interval seen = range_of(context, width, fact_in(activation, sum)).as_signed;
    Interval safe = interval_of_width(context, width, true);
    Exact *far_end = recurrence->step > 0 ? &safe.min : &safe.max;
    *far_end = exact_add(context, *far_end, exact(recurrence->step));
    return !interval_within(seen, safe);
}

bool is_sure_to_end(const Activation *activation, const OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    if (loop->counter != NO_COUNTER)
        return true;
    Recurrence recurrence;
    for (uint32_t i = 0; head->has_one_latch && !head->is_irreducible && i < head->parameter_count;
         i++)
        if (find_recurrence(activation, loop, head, i, &recurrence) &&
            !may_wrap(activation, &recurrence))
            return true;
    return false;
}

/* Values that are used after a loop. */

typedef struct LiveOuts {
    const Activation *activation;
    const OpenLoop *loop;
    const LiveRange *ranges;
    bool must_be_known;
} LiveOuts;

/* Before the first pass, what an earlier run of the loop has left in a slot is the best guess. */
static bool is_wanted(const LiveOuts *live, Slot slot)
{
    const Activation *activation = live->activation;
    const Code *code = activation->code;
    const Node *head = head_of(activation, live->loop);
    uint32_t number = parameter_number(code, head, slot);
    if (!live->must_be_known)
        return true;
    if (number == head->parameter_count)
        return activation->facts[slot].kind == FACT_UNREACHED ||
               is_knowledge(activation->facts[slot]);
    if (is_knowledge(incoming_of(activation, head)[number]))
        return true;
    /* The first trip is sure to happen, so what the loop starts with is not what it ends with. */
    Slots passed = passed_back(code, live->loop);
    return live->loop->passes == 0 && number < passed.count &&
           activation->facts[passed.items[number]].kind != FACT_UNKNOWN;
}

static bool is_wanted_live_out(const LiveOuts *live, Slot slot)
{
    return live->ranges[slot].last >= live->loop->end && is_wanted(live, slot);
}

static bool defines_live_out(const LiveOuts *live, const Node *node)
{
    const Code *code = live->activation->code;
    for (uint32_t i = 0; i < node->parameter_count; i++)
        if (is_wanted_live_out(live, node_parameters(code, node).items[i]))
            return true;
    for (uint32_t i = node->first_step; i < node->end_step; i++)
        for (uint32_t k = 0; k < code->steps[i].result_count; k++)
            if (is_wanted_live_out(live, code->steps[i].first_result + k))
                return true;
    return false;
}

bool has_live_out(const Activation *activation, const OpenLoop *loop, bool must_be_known)
{
    LiveOuts live = {activation, loop, live_ranges(activation), must_be_known};
    const Edge *edges = loop->tester->edges;
    Slots given = edge_arguments(activation->code, &edges[loop_holds(loop, edges[0].target)]);
    for (size_t i = 0; i < given.count; i++)
        if (live.ranges[given.items[i]].first >= loop->head && is_wanted(&live, given.items[i]))
            return true;
    /* A block after the one exit does not dominate it. */
    for (const Node *node = head_of(activation, loop); node <= loop->tester; node++)
        if (defines_live_out(&live, node))
            return true;
    return false;
}

/* Loops with unknown bounds. */

/* The comparison, if all that the head does is to branch on it, and nothing else leaves the loop.
 */
static const Step *only_test(const Code *code, const OpenLoop *loop)
{
    const Node *head = &code->nodes[loop->head];
    const Step *test = head->has_one_exit ? exit_test(code, loop, head) : NULL;
    return test == code->steps + head->first_step && head->end_step == head->first_step + 2 ? test
                                                                                            : NULL;
}

/* The step's result on `first` and on its second operand as that is known now. */
static Fact result_given(const Activation *activation, const Step *step, Fact first)
{
    const Host *host = &activation->solver->machine.host;
    Scalar scalar = step_scalar(activation->code, step);
    Fact operands[] = {first, fact_in(activation, step_operands(activation->code, step).items[1])};
    if (!fact_is_constant(first) || !fact_is_constant(operands[1]))
        return infer_scalar(host, step->op, &scalar, operands, false);
    return scalar_result(activation->context, &scalar, first, operands[1]);
}

/* Narrows a fact about the counter by the head's test, as it holds inside the body. */
static Fact past_test(Activation *activation, const OpenLoop *loop, Slot counter, Fact fact)
{
    const Node *head = head_of(activation, loop);
    uint32_t assumption_count = activation->assumptions.count;
    fact_assign(activation->context, &activation->facts[counter], fact);
    fact_assign(activation->context, &activation->facts[head->condition], UNKNOWN);
    assume_from_here(activation, head->condition, staying_edge(loop, head) == head->edges);
    fact = fact_temporary(activation->context, fact_retain(activation->facts[counter]));
    keep_assumptions(activation, assumption_count);
    return fact;
}

/* The first trips may be sure to happen, as inside another loop with the same bound. That is worth
 * knowing only if the loop has something to show for them. */
static bool starts_surely_and_usefully(const Activation *activation, const OpenLoop *loop,
                                       const Step *test, Fact first)
{
    Fact outcome = result_given(activation, test, first);
    if (!fact_is_constant(outcome))
        return false;
    const Node *head = head_of(activation, loop);
    Fact bound = fact_in(activation, step_operands(activation->code, test).items[1]);
    bool is_skipped = !fact_is_word(outcome, staying_edge(loop, head) == head->edges);
    return is_skipped || fact_is_constant(bound) || head->parameter_count > 1 ||
           has_live_out(activation, loop, false) || loop_uses_buffers(activation, loop, ANY_USE);
}

/* What the sum gives back to the head, once the counter is widened from `any` until that holds. A
 * sum that may wrap takes a few rounds, and each would otherwise be a pass over the whole loop. */
static Fact later_values(Activation *activation, const OpenLoop *loop, const Step *sum, Fact any)
{
    enum { MOST_ROUNDS = 4 };
    const Code *code = activation->code;
    Slot counter = step_operands(code, only_test(code, loop)).items[0];
    for (int round = 1;; round++) {
        Fact later = result_given(activation, sum, past_test(activation, loop, counter, any));
        Fact wider = fact_widen(activation->context, code->types[counter], any, later);
        if (round == MOST_ROUNDS || fact_equal(wider, any))
            return later;
        any = wider;
    }
}

bool predict_counter(Activation *activation, OpenLoop *loop)
{
    const Code *code = activation->code;
    const Node *head = head_of(activation, loop);
    const Step *test = only_test(code, loop);
    if (!test)
        return false;
    const Slot *sides = step_operands(code, test).items;
    uint32_t counter = parameter_number(code, head, sides[0]);
    const Step *sum = sum_for(code, loop, counter);
    if (!sum || slot_in_head(code, loop, step_operands(code, sum).items[0]) != sides[0] ||
        parameter_number(code, head, sides[1]) < head->parameter_count)
        return false;
    Fact first = incoming_of(activation, head)[counter];
    loop->tester = head;
    if (!fact_is_number(first) || starts_surely_and_usefully(activation, loop, test, first))
        return false;
    Fact second = result_given(activation, sum, first);
    if (!fact_is_number(second))
        return false;
    const Type *type = code->types[sides[0]];
    Fact any = fact_widen(activation->context, type, first, second);
    Fact later = later_values(activation, loop, sum, any);
    set_incoming(activation, head, counter, fact_join_as(activation->context, type, first, later));
    return true;
}
