#include "interp/native/heat.h"

#include "interp/native/induction.h"

/* The last is for a loop of which it is not known how often it goes round, or whether it runs. */
enum { KERNEL_HEAT = 100, ITERATION_HEAT = 40, INNER_LOOP_HEAT = 50 };
/* Heats stop here, so that their products do not overflow. */
enum { MOST_HEAT = INT32_MAX };
/* Deeper loops are not looked into. */
enum { DEEPEST = 16 };

typedef struct Estimator {
    const Code *code;
    /* NULL, or a frame that has done the steps before `reached`. */
    const Frame *frame;
    const Machine *machine;
    uint32_t reached;
} Estimator;

static bool find_number(const Estimator *estimator, Slot slot, int64_t *number)
{
    const Code *code = estimator->code;
    const Type *type = code->types[slot];
    if (!slot || !type->is_word || type->width == 0)
        return false;
    uint32_t writer = code->writers[slot];
    if (writer && code->steps[writer - 1].kind == STEP_COPY)
        return find_number(estimator, step_operands(code, &code->steps[writer - 1]).items[0],
                           number);
    /* Most tiles are whole. */
    const Step *least = scalar_writer(code, slot);
    for (size_t i = 0; least && least->meaning == MEANS_min_signed && i < 2; i++)
        if (constant_writer(code, step_operands(code, least).items[i]))
            return find_number(estimator, step_operands(code, least).items[i], number);
    bool is_past = writer ? writer <= estimator->reached : slot <= code->nodes[0].parameter_count;
    Fact fact = UNKNOWN;
    if (constant_writer(code, slot))
        fact = step_constant(code, constant_writer(code, slot));
    else if (estimator->frame && is_past)
        fact = machine_read(estimator->machine, estimator->frame,
                            estimator->frame->routine->locations[slot]);
    *number = word_signed(fact.word, type->width);
    return fact.kind == FACT_WORD;
}

/* 0 if it is not known. */
static uint64_t trips_of(const Estimator *estimator, uint32_t head)
{
    Induction induction = find_induction(estimator->code, head);
    int64_t first;
    int64_t bound;
    int64_t step;
    if (!find_number(estimator, induction.first, &first) ||
        !find_number(estimator, induction.bound, &bound) ||
        !find_number(estimator, induction.step, &step) || step <= 0 || bound <= first)
        return 0;
    uint64_t trips = ((uint64_t)bound - (uint64_t)first - 1) / (uint64_t)step + 1;
    return trips < MOST_HEAT ? trips : MOST_HEAT;
}

static uint64_t heat_of_block(const Code *code, const Node *node)
{
    uint64_t heat = 1;
    for (const Step *step = code->steps + node->first_step; step < code->steps + node->end_step;
         step++) {
        bool is_kernel = step->kind == STEP_EVALUATE &&
                         !(step->def->traits & (LOADS | STORES | ACCESSES_ADDRESS));
        heat += is_kernel ? KERNEL_HEAT : step->kind != STEP_NOTE;
    }
    return heat;
}

/* The furthest block before `end` to which this one may skip, or 0. */
static uint32_t skips_to(const Code *code, uint32_t n, uint32_t end)
{
    const Node *node = &code->nodes[n];
    uint32_t furthest = node->exit == EXIT_RETURN ? end : 0;
    for (size_t k = 0; !guards_loop(code, n) && k < exit_edge_count(node->exit); k++)
        if (node->edges[k].target < end)
            furthest = (uint32_t)larger(furthest, node->edges[k].target);
    return furthest;
}

static Heat heat_of_loop(const Estimator *estimator, uint32_t head, int depth)
{
    const Code *code = estimator->code;
    uint32_t end = hot_spot_end(code, head);
    uint64_t pass = 1;
    uint32_t skipped_to = 0;
    for (uint32_t n = head; n < end; n++) {
        if (n == head || !code->nodes[n].loop_end) {
            pass += heat_of_block(code, &code->nodes[n]);
            skipped_to = (uint32_t)larger(skipped_to, skips_to(code, n, end));
            continue;
        }
        bool is_counted = skipped_to <= n && depth < DEEPEST;
        pass += INNER_LOOP_HEAT + (is_counted ? heat_of_loop(estimator, n, depth + 1).whole : 0);
        n = code->nodes[n].loop_end - 1;
    }
    pass = (uint64_t)smaller((int64_t)pass, MOST_HEAT);
    uint64_t trips = code->nodes[head].loop_end ? trips_of(estimator, head) : 1;
    return (Heat){pass, (uint64_t)smaller((int64_t)(pass * (trips ?: 1)), MOST_HEAT)};
}

/* A nest has about as many iterations as its largest operand has elements. */
static Heat heat_of_nest(const Machine *machine, const Frame *frame, const Node *node)
{
    const Step *step = &frame->routine->code->steps[node->first_step];
    int64_t iterations = 1;
    for (uint32_t i = 0; i < step->operand_count; i++) {
        Fact operand =
            machine_read(machine, frame, frame->routine->operands[step->first_operand + i]);
        if (operand.kind == FACT_ARRAY)
            iterations = larger(iterations, smaller(array_count(operand.array), MOST_HEAT));
    }
    uint64_t heat = (uint64_t)iterations * ITERATION_HEAT;
    return (Heat){heat, heat};
}

/* A function's loops are hot spots of their own, so they add little to its heat. */
Heat heat_of_spot(const Machine *machine, const Frame *frame, const Code *code, uint32_t node)
{
    if (frame && code->nodes[node].is_slow_nest)
        return heat_of_nest(machine, frame, &code->nodes[node]);
    Estimator estimator = {code, frame, machine, code->nodes[node].first_step};
    return heat_of_loop(&estimator, node, code->nodes[node].loop_end ? 0 : DEEPEST);
}

uint32_t next_loop_with(const Code *code, uint32_t first, uint64_t heat)
{
    uint32_t skipped_to = 0;
    for (uint32_t n = first; n < code->node_count; n++) {
        if (!code->nodes[n].loop_end)
            skipped_to = (uint32_t)larger(skipped_to, skips_to(code, n, code->node_count));
        else if (skipped_to <= n && heat_of_loop(&(Estimator){code}, n, 0).whole >= heat)
            return n;
        else
            n = code->nodes[n].loop_end - 1;
    }
    return 0;
}
