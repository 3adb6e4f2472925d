/* Counterexamples, which spare the prover its longest searches: those that fail.
 *
 * A sample gives a number to each integer of unknown origin, and computes the others from those,
 * with every loop in its first iteration. If it passes the guards of a step, then nothing can be
 * proved there that it contradicts. A sample only ever stops a search, so no result rests on it. */
#include "interp/relations/relations.h"

enum { DEEPEST_SAMPLE = 200 };

struct SampledValue {
    int64_t number;
    /* It holds only before this block, as it comes from a loop that ends there. 0 if untried. */
    uint32_t end;
    bool is_known;
};

static const SampledValue no_value = {.end = UINT32_MAX};

typedef struct SampleWalk {
    Relations *relations;
    unsigned sample, depth;
} SampleWalk;

static SampledValue slot_value(SampleWalk walk, Slot slot);

static SampledValue known_value(__int128 number, uint32_t end)
{
    return (SampledValue){(int64_t)number, end, number == (int64_t)number};
}

static SampledValue derived(__int128 number, SampledValue a, SampledValue b)
{
    return a.is_known && b.is_known ? known_value(number, (uint32_t)smaller(a.end, b.end))
                                    : no_value;
}

static SampledValue value_of_word(const Type *type, Fact fact, uint32_t end)
{
    if (fact.kind != FACT_WORD)
        return no_value;
    return known_value(type->width == 1 ? (int64_t)fact.word : word_signed(fact.word, type->width),
                       end);
}

static bool is_sampled(const Type *type)
{
    return has_expressions(type) || type_is_signless(type, 1);
}

/* Whether it is computed from other slots here, and not from its expression. */
static bool is_computed(const Relations *relations, Slot slot)
{
    const Step *step = writer_of(relations, slot);
    if (step && step->kind == STEP_SCALAR)
        return is_sampled(step_scalar(relations->code, step).from);
    if (step)
        return step->kind == STEP_COPY;
    return relations->slots[slot].node && follows_edges(relations, slot);
}

/* Expressions. */

/* The first two samples make all unknowns equal, so that they pass tests that extents agree. */
static SampledValue chosen_value(SampleWalk walk, const SlotVariable *variable)
{
    enum { LARGE = 3 << 12, SPREAD = 13 };
    const Symbolic *name = variable->name;
    int64_t choices[SAMPLE_COUNT] = {1, LARGE, name->number * (SPREAD / 2) % SPREAD};
    int64_t units = (choices[walk.sample] + name->divisor - 1) / name->divisor;
    return known_value(larger(name->limits.min, smaller(units * name->divisor, name->limits.max)),
                       UINT32_MAX);
}

static SampledValue variable_value(SampleWalk walk, SlotVariable *variable)
{
    if (variable->quantity.axis == ITS_VALUE &&
        is_computed(walk.relations, variable->quantity.slot))
        return slot_value(walk, variable->quantity.slot);
    bool is_free =
        variable->kind == VARIABLE_FREE && variable_lemmas(walk.relations, variable)->count == 0;
    return is_free ? chosen_value(walk, variable) : no_value;
}

/* Only sums, minima and maxima are worked out. */
static SampledValue expression_value(SampleWalk walk, const Symbolic *a)
{
    if (variable_of(a))
        return variable_value(walk, variable_of(a));
    if (a->kind == SYMBOLIC_MIN || a->kind == SYMBOLIC_MAX) {
        SampledValue left = expression_value(walk, left_of(a));
        SampledValue right = expression_value(walk, right_of(a));
        return derived((a->kind == SYMBOLIC_MIN ? smaller : larger)(left.number, right.number),
                       left, right);
    }
    SampledValue total = a->kind == SYMBOLIC_SUM ? known_value(a->constant, UINT32_MAX) : no_value;
    for (uint32_t i = 0; total.is_known && i < a->count; i++) {
        SampledValue term = expression_value(walk, a->parts[i].of);
        total = derived(total.number + (__int128)term.number * a->parts[i].factor, total, term);
    }
    return total;
}

/* Guards. */

/* A test that comes from a loop which has ended is taken to pass in some later iteration. */
static bool passes_guards(SampleWalk walk, PathGuard *guard)
{
    uint8_t bit = (uint8_t)(1 << walk.sample);
    if (!guard || guard->tried_samples & bit)
        return !guard || guard->passed_samples & bit;
    guard->tried_samples |= bit;
    if (++walk.depth > DEEPEST_SAMPLE || !passes_guards(walk, guard->outer))
        return false;
    SampledValue truth = slot_value(walk, guard->condition);
    bool passes = truth.is_known && (truth.number == guard->holds || truth.end <= guard->node);
    guard->passed_samples |= passes ? bit : 0;
    return passes;
}

static bool reaches_point(SampleWalk walk, Point point)
{
    return passes_guards(walk, point.branches) && passes_guards(walk, point.assertions);
}

/* Slots. */

/* What an edge gives to a parameter, if the sample takes that edge, or leaves a loop by it. */
static SampledValue value_passed(SampleWalk walk, const Entrance *entrance, Slot parameter)
{
    const Relations *relations = walk.relations;
    const Node *source = &relations->code->nodes[entrance->source];
    if (source->exit == EXIT_NEXT || !reaches_point(walk, relations->nodes[entrance->source].end))
        return no_value;
    SampledValue argument = slot_value(walk, argument_for(relations, entrance, parameter));
    if (source->exit != EXIT_BRANCH)
        return argument;
    SampledValue truth = slot_value(walk, source->condition);
    if (truth.is_known && truth.end <= entrance->edge->target)
        return argument;
    return truth.number == (entrance->edge == source->edges)
               ? derived(argument.number, argument, truth)
               : no_value;
}

static SampledValue parameter_value(SampleWalk walk, Slot slot)
{
    const Relations *relations = walk.relations;
    uint32_t node = relations->slots[slot].node - 1;
    SampledValue value = no_value;
    for (const Entrance *entrance = relations->nodes[node].entrances; entrance && !value.is_known;
         entrance = entrance->next)
        if (entrance->source < node)
            value = value_passed(walk, entrance, slot);
    if (relations->code->nodes[node].loop_end)
        value.end = (uint32_t)smaller(value.end, relations->code->nodes[node].loop_end);
    return value;
}

static SampledValue step_value(SampleWalk walk, const Step *step)
{
    const Code *code = walk.relations->code;
    Slots slots = step_operands(code, step);
    if (step->kind == STEP_COPY)
        return slot_value(walk, slots.items[0]);
    Fact operands[3];
    uint32_t end = UINT32_MAX;
    for (size_t i = 0; i < slots.count; i++) {
        SampledValue operand = slot_value(walk, slots.items[i]);
        if (!operand.is_known)
            return no_value;
        operands[i] =
            fact_word((uint64_t)operand.number & word_mask(code->types[slots.items[i]]->width));
        end = (uint32_t)smaller(end, operand.end);
    }
    Scalar scalar = step_scalar(code, step);
    Fact result;
    return scalar_apply(walk.relations->host.context, &scalar, operands, &result)
               ? value_of_word(scalar.to, result, end)
               : no_value;
}

static SampledValue find_value(SampleWalk walk, Slot slot)
{
    Relations *relations = walk.relations;
    const Type *type = relations->code->types[slot];
    Fact fact = solved_fact(relations, slot);
    if (!is_sampled(type))
        return no_value;
    if (fact_is_constant(fact))
        return value_of_word(type, fact, UINT32_MAX);
    if (!is_computed(relations, slot))
        return type->width > 1 ? expression_value(walk, expression_of(relations, slot))
                               : known_value(walk.sample % 2, UINT32_MAX);
    const Step *step = writer_of(relations, slot);
    SampledValue value = step ? step_value(walk, step) : parameter_value(walk, slot);
    /* The solver may know what the guards do not say, as of a function's callers. */
    Bounds limits = fact_limits(type->width, fact);
    value.is_known &=
        type->width == 1 || (limits.min <= value.number && value.number <= limits.max);
    return value;
}

static SampledValue slot_value(SampleWalk walk, Slot slot)
{
    SampledValue *place = &walk.relations->samples[walk.sample][slot];
    if (place->end == 0) {
        *place = no_value;
        if (slot && ++walk.depth <= DEEPEST_SAMPLE)
            *place = find_value(walk, slot);
    }
    return *place;
}

bool sample_at(Relations *relations, unsigned sample, const Step *step, Slot slot, int64_t *number)
{
    if (relations->algebra->names.count > 0)
        return false;
    if (!relations->samples[sample])
        relations->samples[sample] =
            NEW_ARRAY(&relations->arena, SampledValue, relations->code->slot_count);
    SampleWalk walk = {relations, sample};
    const StepFacts *place = &relations->steps[step - relations->code->steps];
    if (!reaches_point(walk, place->point))
        return false;
    SampledValue value = slot_value(walk, slot);
    *number = value.number;
    return value.is_known && place->node < value.end;
}
