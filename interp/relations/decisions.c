/* Decides the comparisons, minima, maxima and masks that the solver has left open.
 *
 * Most functions have none that relations could decide, and must not pay for them. So one quick
 * pass first follows which values come from something that has lemmas. */
#include "interp/relations/relations.h"

typedef enum Kinship {
    /* It comes from a loop's parameter, an extent, or what a condition has tested. */
    IS_BOUNDED = 1 << 0,
    /* It comes from a choice, a division, or arithmetic that does not wrap. */
    IS_DERIVED = 1 << 1,
} Kinship;

typedef struct Decider {
    const Host *host;
    Function *function;
    Algebra *algebra;
    /* By slot: a set of Kinship. */
    uint8_t *kinships;
    /* Started when it is first needed. */
    Relations relations;
    bool has_constant;
} Decider;

static Relations *relations_of(Decider *decider)
{
    if (!decider->relations.code)
        relations_start(&decider->relations, decider->host, decider->function, decider->algebra);
    return &decider->relations;
}

/* Deciding. */

static void decide(Decider *decider, const Step *step, StepDecision decision)
{
    Function *function = decider->function;
    if (!function->decisions)
        function->decisions = block_allocate(decider->host->context, function->code->step_count);
    function->decisions[step - function->code->steps] = (uint8_t)decision;
    decider->has_constant |=
        decision == ALWAYS_FALSE || decision == ALWAYS_TRUE ||
        fact_is_constant(solved_operand(function, step, decision == ALWAYS_SECOND));
}

/* Whether a sample shows that the slot may be outside these bounds at the step. */
static bool is_seen_outside(Relations *relations, const Step *step, Slot slot, Bounds bounds)
{
    int64_t number;
    for (unsigned sample = 0; sample < SAMPLE_COUNT; sample++)
        if (sample_at(relations, sample, step, slot, &number) &&
            (number < bounds.min || number > bounds.max))
            return true;
    return false;
}

/* Whether a sample shows that the step's result may differ from that operand. */
static bool is_seen_to_differ(Relations *relations, const Step *step, size_t operand)
{
    Slot slot = step_operands(relations->code, step).items[operand];
    int64_t numbers[2];
    for (unsigned sample = 0; sample < SAMPLE_COUNT; sample++)
        if (sample_at(relations, sample, step, step->first_result, &numbers[0]) &&
            sample_at(relations, sample, step, slot, &numbers[1]) && numbers[0] != numbers[1])
            return true;
    return false;
}

static void decide_comparison(Decider *decider, const Step *step)
{
    Relations *relations = relations_of(decider);
    for (int outcome = true; outcome >= false; outcome--) {
        if (is_seen_outside(relations, step, step->first_result, (Bounds){outcome, outcome}))
            continue;
        const Symbolic *condition = condition_of(relations, step->first_result);
        if (proves(relations, point_of_step(relations, step),
                   outcome ? condition : symbolic_not(condition))) {
            decide(decider, step, outcome ? ALWAYS_TRUE : ALWAYS_FALSE);
            return;
        }
    }
}

static void decide_extremum(Decider *decider, const Step *step)
{
    static const Meaning comparisons[2][2] = {
        {MEANS_less_equal_unsigned, MEANS_greater_equal_unsigned},
        {MEANS_less_equal_signed, MEANS_greater_equal_signed}};
    bool is_signed = meaning_laws[step->meaning].view == VIEW_signed;
    bool is_max = step->meaning == MEANS_max_signed || step->meaning == MEANS_max_unsigned;
    Relations *relations = relations_of(decider);
    /* A constant is the better choice, and as a rule comes second. */
    for (int operand = 1; operand >= 0; operand--) {
        Meaning comparison = comparisons[is_signed][is_max != operand];
        if (!is_seen_to_differ(relations, step, (size_t)operand) &&
            proves(relations, point_of_step(relations, step),
                   operands_compare(relations, step, comparison))) {
            decide(decider, step, operand ? ALWAYS_SECOND : ALWAYS_FIRST);
            return;
        }
    }
}

/* Whether `sign` times an operand is at least so much. */
static bool proves_of_operand(Relations *relations, const Step *step, size_t operand, int sign,
                              int64_t least)
{
    Slot slot = step_operands(relations->code, step).items[operand];
    Bounds bounds = sign > 0 ? (Bounds){least, INT64_MAX} : (Bounds){INT64_MIN, -least};
    return !is_seen_outside(relations, step, slot, bounds) &&
           proves_at_least(relations, point_of_step(relations, step), sign,
                           expression_of(relations, slot), least);
}

/* An operand that counts the lanes of a mask may as well be all of them, or none. */
static void decide_lanes(Decider *decider, const Step *step, uint32_t axis)
{
    const Type *mask = op_type(step->op);
    Relations *relations = relations_of(decider);
    int64_t lanes = mask->rank > 0 ? mask->extents[axis] : 1;
    Context *context = decider->host->context;
    Range range = range_full(context, type_index(context)->width);
    if (!type_is_scalable_at(mask, axis) && proves_of_operand(relations, step, axis, 1, lanes))
        range.as_signed.min = exact(lanes);
    else if (proves_of_operand(relations, step, axis, -1, 0))
        range.as_signed.max = exact(0);
    else
        return;
    fact_assign(context, &decider->function->summary.uses[step->first_operand + axis],
                range_fact(context, range));
}

/* The quick pass. */

static uint8_t operand_kinships(const Decider *decider, const Step *step)
{
    Slots operands = step_operands(decider->function->code, step);
    uint8_t kinships = 0;
    for (size_t i = 0; i < operands.count; i++)
        kinships |= decider->kinships[operands.items[i]];
    return kinships;
}

/* Whether the step is the test that ends a loop, which would not be a loop if that were decided. */
static bool ends_loop(const Code *code, const Node *node, const Step *step)
{
    if (node->exit != EXIT_BRANCH || node->condition != step->first_result)
        return false;
    uint32_t index = (uint32_t)(node - code->nodes);
    uint32_t targets[] = {node->edges[0].target, node->edges[1].target};
    return smaller(targets[0], targets[1]) <= index ||
           (node->loop_end && !node->counter.index &&
            larger(targets[0], targets[1]) >= node->loop_end);
}

/* Whether the step compares numbers that are both far from the ends of their type. */
static bool has_static_operands(const Function *function, const Step *step, unsigned width)
{
    int64_t near = (int64_t)(word_mask(width) >> 2);
    Bounds a = fact_limits(width, solved_operand(function, step, 0));
    Bounds b = fact_limits(width, solved_operand(function, step, 1));
    return smaller(a.min, b.min) > -near && larger(a.max, b.max) < near &&
           (a.min == a.max || b.min == b.max);
}

/* Of the steps with which a loop op starts, only a choice of bounds can go. For static tiles, the
 * solver's ranges have said whether it does. */
static bool may_be_decided(const Decider *decider, const Node *node, const Step *step)
{
    const Code *code = decider->function->code;
    const Op *op = step->op;
    bool is_of_loop =
        op_region_count(op) > 0 && op_body(op, 0) && op_body(op, 0)->arguments.count > 0;
    const Type *type = step_scalar(code, step).from;
    if (!has_expressions(type) || (op_has(op, PORTABLE) && decider->host->demands_portability))
        return false;
    if (is_of_loop)
        return is_extremum(step->meaning) &&
               !has_static_operands(decider->function, step, type->width);
    return !ends_loop(code, node, step);
}

/* What a comparison has tested is related to the other side from then on, and so is what that was
 * computed from. */
static void note_tested(Decider *decider, const Step *step, int depth)
{
    enum { DEEPEST = 3 };
    const Code *code = decider->function->code;
    Slots operands = step_operands(code, step);
    for (size_t i = 0; i < operands.count; i++) {
        Slot slot = operands.items[i];
        if (decider->kinships[slot] & IS_BOUNDED ||
            fact_is_constant(decider->function->summary.facts[slot]))
            continue;
        decider->kinships[slot] |= IS_BOUNDED;
        if (depth < DEEPEST && scalar_writer(code, slot))
            note_tested(decider, scalar_writer(code, slot), depth + 1);
    }
}

static void visit_scalar(Decider *decider, const Node *node, const Step *step)
{
    const Laws *laws = &meaning_laws[step->meaning];
    uint8_t kinships = operand_kinships(decider, step);
    if (is_integer_predicate(step->meaning)) {
        if (kinships && may_be_decided(decider, node, step))
            decide_comparison(decider, step);
        note_tested(decider, step, 0);
        return;
    }
    if (is_extremum(step->meaning) && kinships & IS_BOUNDED && may_be_decided(decider, node, step))
        decide_extremum(decider, step);
    bool may_wrap = meaning_may_wrap(step->meaning) && !(step->flags & NO_SIGNED_WRAP) &&
                    decider->function->summary.facts[step->first_result].kind != FACT_RANGE;
    if (step->meaning != MEANS_xor && !(laws->family & OF_FLOATS))
        decider->kinships[step->first_result] = kinships | (may_wrap ? 0 : IS_DERIVED);
}

static void visit_step(Decider *decider, const Node *node, const Step *step)
{
    const Summary *summary = &decider->function->summary;
    Fact result = summary->facts[step->first_result];
    if (step->result_count == 0 || result.kind == FACT_UNREACHED || fact_is_constant(result))
        return;
    if (step->kind == STEP_SCALAR) {
        visit_scalar(decider, node, step);
    } else if (step->kind == STEP_COPY) {
        decider->kinships[step->first_result] = operand_kinships(decider, step);
    } else if (step->kind == STEP_EVALUATE && step->def->traits & COUNTS_LANES) {
        for (uint32_t i = 0; i < step->operand_count; i++)
            if (decider->kinships[decider->function->code->operands[step->first_operand + i]] &&
                !fact_is_constant(summary->uses[step->first_operand + i]))
                decide_lanes(decider, step, i);
    } else if (step->kind == STEP_EVALUATE &&
               (step->def->traits & GIVES_EXTENT || step->def->position_length)) {
        decider->kinships[step->first_result] = IS_BOUNDED;
    }
}

static void visit_node(Decider *decider, const Node *node)
{
    const Code *code = decider->function->code;
    Slots parameters = node_parameters(code, node);
    uint8_t kinship = node == code->nodes ? 0 : IS_DERIVED;
    for (size_t i = 0; i < parameters.count; i++)
        decider->kinships[parameters.items[i]] |=
            node->loop_end || decider->algebra ? IS_BOUNDED : kinship;
    for (uint32_t i = node->first_step; i < node->end_step; i++)
        visit_step(decider, node, &code->steps[i]);
    for (size_t k = 0; k < exit_edge_count(node->exit); k++) {
        Slots arguments = edge_arguments(code, &node->edges[k]);
        Slots targets = node_parameters(code, &code->nodes[node->edges[k].target]);
        for (size_t i = 0; i < arguments.count && i < targets.count; i++)
            decider->kinships[targets.items[i]] |= decider->kinships[arguments.items[i]];
    }
}

static bool is_question(const Function *function, const Step *step)
{
    if (step->kind == STEP_EVALUATE)
        return step->def->traits & COUNTS_LANES;
    return is_decidable(step) && !fact_is_constant(function->summary.facts[step->first_result]);
}

bool decide_by_relations(const Host *host, Function *function, Algebra *algebra)
{
    const Code *code = function->code;
    const Step *step = code->steps;
    while (step < code->steps + code->step_count && !is_question(function, step))
        step++;
    if (step == code->steps + code->step_count)
        return false;
    Temporaries mark = temporaries_mark(host->context);
    Decider decider = {host, function, algebra, SCRATCH(host->context, uint8_t, code->slot_count)};
    for (uint32_t i = 0; i < code->node_count; i++)
        visit_node(&decider, &code->nodes[i]);
    if (decider.relations.code)
        relations_finish(&decider.relations);
    temporaries_drop(host->context, mark);
    return decider.has_constant;
}
