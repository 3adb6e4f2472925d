/* Collects the causes of one line of an answer, and finds those that are tainted. */
#include "interp/debugger/origins.h"
#include "ops/kernels/kernels.h"
#include "ops/kernels/non_finite.h"

enum { MOST_LISTED = 4 };

static bool is_poison_or_unknown(Fact fact)
{
    if (fact.kind != FACT_ARRAY)
        return !fact_is_number(fact);
    return is_buffer(fact) ? fact.array->storage->has_escaped : array_has_poison(fact.array);
}

Taint taint_of(Context *context, const Type *type, Fact fact)
{
    if (fact.kind == FACT_TUPLE)
        return UNTAINTED;
    if (is_poison_or_unknown(fact))
        return POISON_OR_UNKNOWN;
    NonFinite kinds = non_finite_in(context, (TypedFact){type, fact}, A_NAN | AN_INFINITY);
    if (kinds & A_NAN)
        return TAINT_NAN;
    return kinds ? TAINT_INFINITY : UNTAINTED;
}

void find_tainted(Context *context, const Array *array, Taint taint, int64_t *position)
{
    if (taint != POISON_OR_UNKNOWN) {
        find_non_finite(context, array, taint == TAINT_NAN ? A_NAN : AN_INFINITY, position);
        return;
    }
    EACH_POSITION (cursor, array_extents(array_without_repeats(context, array))) {
        memcpy(position, cursor.position, array->rank * sizeof(int64_t));
        if (array_at(context, array, position).kind == FACT_POISON)
            return;
    }
}

PastValue present_value(Debugger *debugger, const Value *value, size_t depth)
{
    PastValue present = {value, debugger->now.step, depth};
    if (is_of_visit(debugger, value, depth))
        present.inside = COPY_ARRAY(&debugger->replies, &debugger->visit.place, 1);
    return present;
}

static const int64_t *kept_indices(Debugger *debugger, const int64_t *indices, size_t rank)
{
    int64_t *kept = NEW_ARRAY(&debugger->replies, int64_t, rank + 1);
    for (size_t axis = 0; axis < rank; axis++)
        kept[axis] = indices[axis];
    return kept;
}

PastValue with_position(Debugger *debugger, PastValue whole, Integers position)
{
    Fact fact = read_value(debugger, &debugger->machine.frames[whole.depth - 1], whole.value);
    if (fact.kind != FACT_ARRAY || fact.array->rank != position.count)
        return whole;
    whole.position = kept_indices(debugger, position.items, position.count);
    whole.rank = position.count;
    return whole;
}

PastValue with_box(Debugger *debugger, PastValue whole, const int64_t *corner, Integers extents)
{
    int64_t ends[MAX_RANK];
    for (size_t axis = 0; axis < extents.count; axis++)
        ends[axis] = corner[axis] + extents.items[axis];
    whole.rank = extents.count;
    whole.position = kept_indices(debugger, corner, whole.rank);
    whole.ends = kept_indices(debugger, ends, whole.rank);
    whole.count = extents_product(extents);
    return whole;
}

Fact fact_of_origin(Debugger *debugger, PastValue origin)
{
    Fact whole = read_value(debugger, &debugger->machine.frames[origin.depth - 1], origin.value);
    if (!origin.position || origin.ends)
        return whole;
    whole = as_far_as_known(debugger->context, whole);
    if (!is_readable(whole) || whole.array->rank != origin.rank ||
        !array_contains(whole.array, origin.position))
        return fact_is_constant(whole) ? POISON : UNKNOWN;
    return array_at(debugger->context, whole.array, origin.position);
}

Taint taint_of_origin(Debugger *debugger, PastValue origin)
{
    Temporaries mark = temporaries_mark(debugger->context);
    Taint taint = taint_of(debugger->context, origin.value->type, fact_of_origin(debugger, origin));
    temporaries_drop(debugger->context, mark);
    return taint;
}

bool is_same_part(PastValue a, PastValue b)
{
    return a.value == b.value && a.depth == b.depth && !a.ends && !b.ends &&
           !a.position == !b.position &&
           integers_equal((Integers){a.position, a.rank}, (Integers){b.position, b.rank});
}

static void list_cause(Debugger *debugger, Provenance *finding, PastValue cause)
{
    for (uint32_t i = 0; i < finding->causes.count; i++)
        if (is_same_part(finding->causes.items[i], cause))
            return;
    LIST_PUSH(&debugger->replies, &finding->causes, cause);
}

void add_cause(Debugger *debugger, Provenance *finding, PastValue cause)
{
    list_cause(debugger, finding, cause);
    Taint taint = finding->taint ? taint_of_origin(debugger, cause) : UNTAINTED;
    if (taint && !finding->tainted[taint].value)
        finding->tainted[taint] = cause;
}

void add_whole_operands(Debugger *debugger, Provenance *finding, const Op *op, size_t depth)
{
    for (size_t i = 0; i < op->operand_count; i++)
        add_cause(debugger, finding, present_value(debugger, op->operands[i], depth));
}

void put_op(Debugger *debugger, Provenance *finding, const char *verb, const Op *op)
{
    finding->op = op;
    put_format(&finding->line, "%s %s at line %u", verb, op_name(op),
               line_of(debugger->context, op->position));
    if (expanded_op(op))
        put_format(&finding->line, " of %s", source_place(debugger->context, op->position).file);
}

void add_to_set(Debugger *debugger, ElementSet *set, Integers position, Fact element)
{
    for (size_t axis = 0; axis < position.count; axis++) {
        int64_t index = position.items[axis];
        set->firsts[axis] = set->count == 0 ? index : smaller(set->firsts[axis], index);
        set->ends[axis] = larger(set->ends[axis], index + 1);
    }
    set->whole.rank = position.count;
    if (set->count++ < MOST_LISTED)
        LIST_PUSH(&debugger->replies, &set->few, with_position(debugger, set->whole, position));
    Taint taint = taint_of(debugger->context, set->whole.value->type, element);
    if (taint && !set->tainted[taint].value)
        set->tainted[taint] = with_position(debugger, set->whole, position);
}

/* An element may have been added again and again, as one that is broadcast along a sum is. */
void add_set(Debugger *debugger, Provenance *finding, ElementSet *set)
{
    int64_t sizes[MAX_RANK];
    Integers extents = {sizes, set->whole.rank};
    for (size_t axis = 0; axis < extents.count; axis++)
        sizes[axis] = set->ends[axis] - set->firsts[axis];
    if (set->count <= MOST_LISTED || extents_product(extents) == 1) {
        for (uint32_t i = 0; i < set->few.count; i++)
            list_cause(debugger, finding, set->few.items[i]);
    } else {
        PastValue box = with_box(debugger, set->whole, set->firsts, extents);
        box.count = smaller(box.count, set->count);
        list_cause(debugger, finding, box);
    }
    for (Taint taint = POISON_OR_UNKNOWN; taint < TAINT_COUNT; taint++)
        if (!finding->tainted[taint].value)
            finding->tainted[taint] = set->tainted[taint];
}
