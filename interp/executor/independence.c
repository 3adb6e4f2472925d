/* Proves, as a parallel loop starts, that its iterations cannot race, so that it needs no shadows.
 *
 * By then the buffers, the bounds and all else that the body takes from outside are known. One pass
 * over the body expresses each index in terms of the iteration, and lists the accesses. Two of them
 * are independent if they can reach one element only from the same iteration. An index that is out
 * of bounds stops the run anyway, so each axis of a buffer can be judged alone. */
#include "interp/executor/machine.h"
#include "ops/common/slices.h"
#include "ops/eval/races.h"
#include "ops/lower/flow.h"

/* Past these, a loop is left to the shadows. Its accesses are compared in pairs, which a loop with
 * many of them and few iterations would not repay. */
enum { MOST_LOOP_AXES = 8, MOST_ACCESSES_PER_ITERATION = 16 };

/* An integer that is the sum of each factor times the number of the iteration along that axis, plus
 * some number from `low` to `high`. NULL stands for any integer. */
typedef struct Linear {
    int64_t factors[MOST_LOOP_AXES];
    int64_t low, high;
} Linear;

/* The elements that a memref or an access may reach. */
typedef struct Reach {
    /* NULL for a buffer that the iteration has allocated itself. */
    const Array *buffer;
    /* One for each axis. NULL for a memref that is the buffer, index for index. */
    const Linear **indices;
} Reach;

/* What is known of a slot. */
typedef struct Estimate {
    const Linear *value;
    /* The value is at most either of these. */
    const Linear *ceilings[2];
    const Reach *reach;
} Estimate;

typedef struct BufferAccess {
    Reach reach;
    AccessKind kind;
} BufferAccess;

typedef struct Independence {
    Context *context;
    const Machine *machine;
    const Code *code;
    const ForkAxis *axes;
    size_t rank, axes_met;
    int64_t counts[MOST_LOOP_AXES];
    /* By slot. One that is missing is from outside the loop. */
    Table estimates;
    LIST(BufferAccess) accesses;
} Independence;

/* Linear forms. */

/* The least or the greatest value. DYNAMIC if it overflows. */
static int64_t extreme(const Independence *proof, const Linear *linear, bool is_greatest)
{
    int64_t sum = is_greatest ? linear->high : linear->low;
    for (size_t axis = 0; axis < proof->rank; axis++) {
        int64_t factor = linear->factors[axis];
        if (factor == DYNAMIC || (factor > 0) == is_greatest)
            sum = size_add(sum, size_multiply(factor, proof->counts[axis] - 1));
    }
    return sum;
}

/* NULL unless every value fits that many bits, so that nothing has wrapped. */
static const Linear *if_fits(const Independence *proof, const Linear *linear, unsigned width)
{
    if (!linear)
        return NULL;
    int64_t largest = (int64_t)word_mask(smaller(width, 64) - 1);
    int64_t greatest = extreme(proof, linear, true);
    bool fits = extreme(proof, linear, false) >= -largest && greatest != DYNAMIC;
    return fits && greatest <= largest ? linear : NULL;
}

static const Linear *new_linear(const Independence *proof, const Linear *model)
{
    return if_fits(proof, COPY_ARRAY(&proof->context->scratch, model, 1), 64);
}

static const Linear *between(const Independence *proof, int64_t low, int64_t high)
{
    return new_linear(proof, &(Linear){.low = low, .high = high});
}

/* DYNAMIC if it may vary. */
static int64_t constant_of(const Independence *proof, const Linear *linear)
{
    bool is_constant = linear && extreme(proof, linear, false) == extreme(proof, linear, true);
    return is_constant ? linear->low : DYNAMIC;
}

/* a + b * scale */
static const Linear *add_multiple(const Independence *proof, const Linear *a, const Linear *b,
                                  int64_t scale)
{
    if (!a || !b || scale == DYNAMIC)
        return NULL;
    Linear sum = {.low = size_add(a->low, size_multiply(scale < 0 ? b->high : b->low, scale)),
                  .high = size_add(a->high, size_multiply(scale < 0 ? b->low : b->high, scale))};
    for (size_t axis = 0; axis < proof->rank; axis++)
        sum.factors[axis] = size_add(a->factors[axis], size_multiply(b->factors[axis], scale));
    return new_linear(proof, &sum);
}

static const Linear *product(const Independence *proof, const Linear *a, const Linear *b)
{
    const Linear *zero = between(proof, 0, 0);
    return add_multiple(proof, zero, a, constant_of(proof, b))
               ?: add_multiple(proof, zero, b, constant_of(proof, a));
}

/* Estimates. */

static Estimate of_value(const Linear *value)
{
    return (Estimate){value, {value}};
}

static Estimate of_reach(const Independence *proof, Reach reach)
{
    return (Estimate){.reach = COPY_ARRAY(&proof->context->scratch, &reach, 1)};
}

static Estimate of_number(const Independence *proof, int64_t number)
{
    return of_value(between(proof, number, number));
}

static Estimate of_fact(const Independence *proof, const Type *type, Fact fact)
{
    if (fact.kind == FACT_WORD && type_is_integer_or_index(type))
        return of_number(proof, word_signed(fact.word, type->width));
    if (fact.kind == FACT_ARRAY && type->kind == TYPE_MEMREF)
        return of_reach(proof, (Reach){fact.array});
    return (Estimate){0};
}

static void set_estimate(Independence *proof, Slot slot, Estimate estimate)
{
    Arena *scratch = &proof->context->scratch;
    const Slot *key = COPY_ARRAY(scratch, &slot, 1);
    table_insert(scratch, &proof->estimates, KEY_AT(key))->value =
        COPY_ARRAY(scratch, &estimate, 1);
}

static Estimate estimate_of(const Independence *proof, Slot slot)
{
    const Estimate *estimate = table_find(&proof->estimates, KEY_AT(&slot));
    if (estimate || slot == 0)
        return estimate ? *estimate : (Estimate){0};
    const Frame *frame = top_frame(proof->machine);
    return of_fact(proof, proof->code->types[slot],
                   machine_read(proof->machine, frame, frame->routine->locations[slot]));
}

static Estimate of_mixed(const Independence *proof, Mixed mixed)
{
    return mixed.value ? estimate_of(proof, mixed.value->slot) : of_number(proof, mixed.number);
}

static const Linear *linear_result(const Independence *proof, Meaning meaning, const Linear *a,
                                   const Linear *b)
{
    switch (meaning) {
    case MEANS_add:
        return add_multiple(proof, a, b, 1);
    case MEANS_subtract:
        return add_multiple(proof, a, b, -1);
    case MEANS_multiply:
        return product(proof, a, b);
    case MEANS_resize_signed:
        return a;
    case MEANS_resize_unsigned:
        return a && extreme(proof, a, false) >= 0 ? a : NULL;
    default:
        return NULL;
    }
}

static Estimate of_scalar(const Independence *proof, const Step *step)
{
    Slots operands = step_operands(proof->code, step);
    const Type *type = proof->code->types[step->first_result];
    if (!type_is_integer_or_index(type))
        return (Estimate){0};
    Estimate a = estimate_of(proof, operands.items[0]);
    Estimate b = estimate_of(proof, operands.items[operands.count - 1]);
    if (step->meaning == MEANS_min_signed)
        return (Estimate){.ceilings = {a.ceilings[0], b.ceilings[0]}};
    return of_value(
        if_fits(proof, linear_result(proof, step->meaning, a.value, b.value), type->width));
}

/* By how much a value may exceed a form, at most. DYNAMIC if that is not known. */
static int64_t most_above(const Independence *proof, Estimate value, const Linear *base)
{
    int64_t most = DYNAMIC;
    for (size_t i = 0; i < COUNT_OF(value.ceilings); i++) {
        const Linear *excess = add_multiple(proof, value.ceilings[i], base, -1);
        if (excess && (most == DYNAMIC || extreme(proof, excess, true) < most))
            most = extreme(proof, excess, true);
    }
    return most;
}

/* Any of `count` values that start at `first`. */
static const Linear *progression(const Independence *proof, const Linear *first, int64_t step,
                                 int64_t count)
{
    return count == DYNAMIC
               ? NULL
               : add_multiple(proof, first, between(proof, 0, larger(count, 1) - 1), step);
}

/* The first loops that are met are the axes of the parallel loop itself. */
static const Linear *index_of_axis(Independence *proof)
{
    size_t number = proof->axes_met++;
    ForkAxis axis = proof->axes[number];
    Linear index = {.low = axis.first, .high = axis.first};
    index.factors[number] = axis.count > 1 ? axis.step : 0;
    return new_linear(proof, &index);
}

static const Linear *index_of_inner_loop(const Independence *proof, Counter counter)
{
    const Linear *lower = estimate_of(proof, counter.lower).value;
    int64_t span = most_above(proof, estimate_of(proof, counter.upper), lower);
    int64_t step = larger(constant_of(proof, estimate_of(proof, counter.step).value), 1);
    if (counter.is_unsigned || span == DYNAMIC)
        return NULL;
    return progression(proof, lower, step, (span - 1) / step + 1);
}

static void visit_parameters(Independence *proof, const Node *node)
{
    Slots parameters = node_parameters(proof->code, node);
    for (size_t i = 0; i < parameters.count; i++)
        set_estimate(proof, parameters.items[i], (Estimate){0});
    Slot index = node->counter.index;
    if (!index)
        return;
    const Linear *value = proof->axes_met < proof->rank ? index_of_axis(proof)
                                                        : index_of_inner_loop(proof, node->counter);
    set_estimate(proof, index, of_value(if_fits(proof, value, proof->code->types[index]->width)));
}

/* Views and accesses. */

/* The same elements, with indices that are yet to be narrowed if it had none. */
static Reach with_indices(const Independence *proof, Reach reach)
{
    if (reach.buffer && !reach.indices)
        reach.indices = SCRATCH(proof->context, const Linear *, reach.buffer->rank + 1);
    return reach;
}

static Reach reach_of_slice(const Independence *proof, const Op *op, Reach whole)
{
    Slice slice = op_slice(proof->context, op);
    Reach part = with_indices(proof, whole);
    for (size_t axis = 0; part.indices != whole.indices && axis < slice.sizes.count; axis++)
        part.indices[axis] = progression(
            proof, of_mixed(proof, slice.offsets.items[axis]).value,
            constant_of(proof, of_mixed(proof, slice.strides.items[axis]).value),
            most_above(proof, of_mixed(proof, slice.sizes.items[axis]), between(proof, 0, 0)));
    return part;
}

static Estimate of_memref(const Independence *proof, const Step *step)
{
    Slots operands = step_operands(proof->code, step);
    Traits traits = step->def->traits;
    if (traits & ALLOCATES)
        return of_reach(proof, (Reach){0});
    Estimate source = operands.count > 0 ? estimate_of(proof, operands.items[0]) : (Estimate){0};
    if (!source.reach || !(traits & PURE))
        return (Estimate){0};
    if (step->def->shape == slice_rule)
        return of_reach(proof, reach_of_slice(proof, step->op, *source.reach));
    if (traits & RESHAPES)
        return of_reach(proof, with_indices(proof, *source.reach));
    return traits & CASTS ? source : (Estimate){0};
}

static AccessKind access_kind(const Step *step, Traits traits, size_t operand)
{
    if (traits & ATOMIC)
        return ACCESS_ATOMIC;
    bool is_input = (traits & COPIES && operand != 1) ||
                    (traits & IS_LOOP_NEST && operand < op_group(step->op, "inputs").count);
    return traits & WRITES && !is_input ? ACCESS_WRITE : ACCESS_READ;
}

/* False if the memref may be any. The indices of a load or a store follow it. */
static bool note_access(Independence *proof, const Step *step, Traits traits, size_t operand)
{
    const Slot *memref = step_operands(proof->code, step).items + operand;
    const Reach *whole = estimate_of(proof, *memref).reach;
    if (!whole || !whole->buffer)
        return whole;
    Reach reach = with_indices(proof, *whole);
    size_t index_count = traits & (LOADS | STORES) && !whole->indices ? reach.buffer->rank : 0;
    for (size_t axis = 0; axis < index_count; axis++)
        reach.indices[axis] = estimate_of(proof, memref[axis + 1]).value;
    LIST_PUSH(&proof->context->scratch, &proof->accesses,
              (BufferAccess){reach, access_kind(step, traits, operand)});
    return true;
}

/* False if it is not known what the step touches. A buffer of buffers hides that. */
static bool note_accesses(Independence *proof, const Step *step, Traits traits)
{
    if (traits & (PURE | CHECKS))
        return true;
    Slots operands = step_operands(proof->code, step);
    for (size_t i = 0; i < operands.count; i++) {
        const Type *type = proof->code->types[operands.items[i]];
        bool is_stored = traits & STORES && i == 0;
        if (type->kind == TYPE_MEMREF && (is_stored || !note_access(proof, step, traits, i)))
            return false;
    }
    return traits & (READS | WRITES | ALLOCATES);
}

static Estimate of_step(const Independence *proof, const Step *step)
{
    const Code *code = proof->code;
    const Type *type = code->types[step->first_result];
    if (step->kind == STEP_CONSTANT)
        return of_fact(proof, type, step_constant(code, step));
    if (step->kind == STEP_COPY)
        return estimate_of(proof, step_operands(code, step).items[0]);
    if (step->kind == STEP_SCALAR)
        return of_scalar(proof, step);
    bool is_memref = step->kind == STEP_EVALUATE && type->kind == TYPE_MEMREF;
    return is_memref && step->result_count == 1 ? of_memref(proof, step) : (Estimate){0};
}

static bool visit_step(Independence *proof, const Step *step)
{
    for (uint32_t i = 0; i < step->result_count; i++)
        set_estimate(proof, step->first_result + i, of_step(proof, step));
    if (step->kind == STEP_EVALUATE)
        return note_accesses(proof, step, step->def->traits);
    if (step->kind == STEP_CAPTURE)
        return note_accesses(proof, step, step->op->info->def.traits);
    return step->kind != STEP_CALL;
}

/* The node that has the step is the first that ends after it. */
static const Node *node_of(const Code *code, uint32_t step)
{
    uint32_t first = 0;
    for (uint32_t last = code->node_count - 1; first < last;) {
        uint32_t middle = (first + last) / 2;
        if (code->nodes[middle].end_step > step)
            last = middle;
        else
            first = middle + 1;
    }
    return &code->nodes[first];
}

/* From the step that forks to the one that joins. */
static bool visit_loop(Independence *proof, uint32_t fork)
{
    const Step *steps = proof->code->steps;
    const Node *node = node_of(proof->code, fork);
    for (uint32_t i = fork + 1;; i++) {
        while (i == node->end_step)
            visit_parameters(proof, ++node);
        if (steps[i].op == steps[fork].op && steps[i].def == &join_step)
            return true;
        if (!visit_step(proof, &steps[i]))
            return false;
    }
}

/* Comparing accesses. */

static int64_t absolute(int64_t number)
{
    return larger(number, size_multiply(number, -1));
}

static Axes first_axes(size_t count)
{
    return count > 0 ? word_mask((unsigned)count) : 0;
}

/* Two sums of factors times numbers below the counts are at most `slack` apart. Adds to `equal` the
 * axes along which the numbers must then be the same, as the other axes cannot make up one step. */
static Axes find_equal_axes(const int64_t *factors, Integers counts, int64_t slack, Axes equal)
{
    for (size_t axis = 0; axis < counts.count; axis++) {
        int64_t others = slack;
        for (size_t k = 0; k < counts.count; k++)
            if (k != axis && !has_axis(equal, k))
                others = size_add(others, size_multiply(absolute(factors[k]), counts.items[k] - 1));
        bool is_equal =
            counts.items[axis] <= 1 || (others != DYNAMIC && absolute(factors[axis]) > others);
        if (is_equal && !has_axis(equal, axis))
            return find_equal_axes(factors, counts, slack, equal | axis_bit(axis));
    }
    return equal;
}

/* Whether two positions share bytes only if they are the same. */
static bool is_indexed_alike(const Array *a, const Array *b)
{
    return a->element == b->element && array_byte(a, a->offset) == array_byte(b, b->offset) &&
           integers_equal(array_extents(a), array_extents(b)) &&
           integers_equal((Integers){a->strides, a->rank}, (Integers){b->strides, b->rank}) &&
           find_equal_axes(a->strides, array_extents(a), 0, 0) == first_axes(a->rank);
}

static bool ends_before(const Array *a, const Array *b)
{
    return array_is_backed(a) && array_is_backed(b) &&
           array_byte(a, array_places(a).highest) + a->element->size <=
               array_byte(b, array_places(b).lowest);
}

static bool are_apart(const Independence *proof, const Linear *a, const Linear *b)
{
    return extreme(proof, a, true) < extreme(proof, b, false) ||
           extreme(proof, b, true) < extreme(proof, a, false);
}

/* What follows for two iterations in which these two indices are equal. */
static Axes equate_indices(const Independence *proof, const Linear *a, const Linear *b, Axes equal)
{
    if (!a || !b)
        return equal;
    if (are_apart(proof, a, b))
        return first_axes(proof->rank);
    int64_t above = size_add(a->high, -b->low);
    int64_t below = size_add(b->high, -a->low);
    if (above == DYNAMIC || below == DYNAMIC ||
        memcmp(a->factors, b->factors, sizeof a->factors) != 0)
        return equal;
    return find_equal_axes(a->factors, (Integers){proof->counts, proof->rank}, larger(above, below),
                           equal);
}

static bool are_independent(const Independence *proof, const Reach *a, const Reach *b)
{
    if (a->buffer->storage != b->buffer->storage)
        return true;
    if (!is_indexed_alike(a->buffer, b->buffer))
        return ends_before(a->buffer, b->buffer) || ends_before(b->buffer, a->buffer);
    Axes equal = 0;
    Axes before;
    do {
        before = equal;
        for (size_t axis = 0; axis < a->buffer->rank; axis++)
            equal = equate_indices(proof, a->indices[axis], b->indices[axis], equal);
    } while (equal != before);
    return equal == first_axes(proof->rank);
}

static bool are_all_independent(const Independence *proof)
{
    const BufferAccess *accesses = proof->accesses.items;
    int64_t iterations = extents_product((Integers){proof->counts, proof->rank});
    if (proof->accesses.count / MOST_ACCESSES_PER_ITERATION > iterations)
        return false;
    for (uint32_t i = 0; i < proof->accesses.count; i++) {
        for (uint32_t k = 0; k <= i; k++) {
            bool conflict =
                accesses[i].kind != accesses[k].kind || accesses[i].kind == ACCESS_WRITE;
            if (conflict && !are_independent(proof, &accesses[i].reach, &accesses[k].reach))
                return false;
        }
    }
    return true;
}

bool machine_proves_no_race(Host *host, const ForkAxis *axes, size_t rank)
{
    const Machine *machine = (Machine *)host;
    const Frame *frame = top_frame(machine);
    Independence proof = {host->context, machine, frame->routine->code, axes, rank};
    if (rank > MOST_LOOP_AXES)
        return false;
    for (size_t axis = 0; axis < rank; axis++)
        proof.counts[axis] = axes[axis].count;
    return visit_loop(&proof, frame->at->origin) && are_all_independent(&proof);
}
