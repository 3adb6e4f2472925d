#include "ops/dialects/vector/access.h"

#include "ops/common/casts.h"
#include "ops/common/storage.h"
#include "ops/dialects/vector/lanes.h"
#include "ops/dialects/vector/masks.h"

/* An array of vectors, as an array of their lanes. */
static Array *view_as_lanes(const Eval *eval, const Array *array)
{
    const Type *vector = array->element;
    size_t rank = array->rank + (size_t)vector->rank;
    int64_t lane_count = type_element_count(vector);
    int64_t extents[2 * MAX_RANK];
    int64_t strides[2 * MAX_RANK];
    for (size_t axis = 0; axis < rank; axis++)
        extents[axis] =
            axis < array->rank ? array->extents[axis] : vector->extents[axis - array->rank];
    for (size_t axis = 0; axis < array->rank; axis++)
        strides[axis] = extents[axis] > 1 ? size_multiply(array->strides[axis], lane_count) : 0;
    extents_strides(type_extents(vector), strides + array->rank);
    Array *lanes = array_view(eval->context, array, (Integers){extents, rank}, strides);
    lanes->element = vector->element;
    lanes->offset = size_multiply(array->offset, lane_count);
    return lanes;
}

Array *window_open(const Eval *eval, Window *window, size_t base, const Type *lane)
{
    Array *array = (op_has(eval->op, WRITES) ? eval_writable_at : eval_readable_at)(eval, base);
    Integers start = eval_position(eval, base);
    window->base = array->element->kind == TYPE_VECTOR ? view_as_lanes(eval, array) : array;
    window->may_leave = 0;
    window->mask = NULL;
    if (window->base->element != lane)
        unsupported(eval, "has no meaning for lanes of '%s' in elements of '%s'", type_text(lane),
                    type_text(array->element));
    for (size_t axis = 0; axis < window->base->rank; axis++) {
        window->start[axis] = axis < start.count ? start.items[axis] : 0;
        window->extents[axis] = axis < start.count ? 1 : window->base->extents[axis];
    }
    return array;
}

static void add_unit_axes(Context *context, Window *window, size_t count)
{
    size_t rank = count + window->base->rank;
    int64_t extents[MAX_RANK];
    for (size_t axis = rank; axis-- > 0;) {
        extents[axis] = axis < count ? 1 : window->base->extents[axis - count];
        window->start[axis] = axis < count ? 0 : window->start[axis - count];
    }
    window->base = array_broadcast(context, window->base, (Integers){extents, rank}, NULL);
}

void window_open_for(const Eval *eval, Window *window, size_t base, const Array *vector)
{
    window_open(eval, window, base, vector->element);
    if (vector->rank > window->base->rank)
        add_unit_axes(eval->context, window, vector->rank - window->base->rank);
    for (size_t i = 0; i < vector->rank; i++)
        window->extents[window->base->rank - vector->rank + i] = vector->extents[i];
}

static _Noreturn void out_of_bounds(const Eval *eval, const Window *window)
{
    Context *context = eval->context;
    undefined(eval, "is out of bounds: position %s, lanes %s, extents %s",
              integers_text(context, (Integers){window->start, window->base->rank}),
              integers_text(context, window_extents(window)),
              integers_text(context, array_extents(window->base)));
}

/* The part of a window that lies inside the base. */
typedef struct Overlap {
    /* Its first corner, in the window and in the base. */
    int64_t in_window[MAX_RANK], in_base[MAX_RANK];
    int64_t extents[MAX_RANK];
    /* Bit i is set if the window is cut, or lies wholly outside, along axis i. */
    uint64_t cut, missed;
} Overlap;

/* Returns whether any lane is moved. Without a mask, it also checks the bounds. */
static bool find_overlap(const Eval *eval, const Window *window, Overlap *overlap)
{
    overlap->cut = overlap->missed = 0;
    for (size_t axis = 0; axis < window->base->rank; axis++) {
        int64_t wanted = window->extents[axis];
        int64_t start = larger(window->start[axis], -wanted);
        overlap->in_window[axis] = larger(-start, 0);
        overlap->in_base[axis] = larger(start, 0);
        int64_t room = window->base->extents[axis] - overlap->in_base[axis];
        overlap->extents[axis] = larger(smaller(wanted - overlap->in_window[axis], room), 0);
        overlap->cut |= (uint64_t)(overlap->extents[axis] < wanted) << axis;
        overlap->missed |= (uint64_t)(overlap->extents[axis] == 0) << axis;
        /* The ops speak only of lanes past the end, and their lowerings look for no others. */
        eval->host->has_chosen_freely |= start < 0 && window->may_leave >> axis & 1;
    }
    if (mask_is_off(eval, window->mask))
        return false;
    if (overlap->missed & window->may_leave) {
        eval->host->has_chosen_freely |= (overlap->cut & ~window->may_leave) != 0;
        return false;
    }
    if (!window->mask && overlap->cut & ~window->may_leave)
        out_of_bounds(eval, window);
    return true;
}

static int64_t lane_place(const Eval *eval, const Window *window, const Overlap *overlap,
                          const int64_t *lane)
{
    int64_t position[MAX_RANK];
    uint64_t left = 0;
    for (size_t axis = 0; axis < window->base->rank; axis++) {
        int64_t index = lane[axis] - overlap->in_window[axis];
        bool is_inside = index >= 0 && index < overlap->extents[axis];
        left |= (uint64_t)!is_inside << axis;
        position[axis] = is_inside ? overlap->in_base[axis] + index : 0;
    }
    if (left && !(left & window->may_leave))
        out_of_bounds(eval, window);
    return left ? NO_PLACE : array_place(window->base, position);
}

static const int64_t *masked_places(const Eval *eval, const Window *window, const Overlap *overlap)
{
    int64_t *places = places_new(eval, extents_product(window_extents(window)));
    EACH_POSITION (cursor, window_extents(window))
        if (lane_is_on(eval, window->mask, cursor.count))
            places[cursor.count] = lane_place(eval, window, overlap, cursor.position);
    return places;
}

/* A copy, so that the base can still be written in place. A splat stays one element. */
static Array *snapshot(Context *context, const Array *view)
{
    if (!array_is_splat(view))
        return array_clone(context, view);
    return array_splat(context, view->element, array_extents(view), array_nth(context, view, 0));
}

Array *window_read(const Eval *eval, const Window *window, const Array *fallback)
{
    Context *context = eval->context;
    Overlap overlap;
    if (!find_overlap(eval, window, &overlap))
        return array_reshape(context, fallback, window_extents(window));
    if (window->mask)
        return read_places(eval, window->base, masked_places(eval, window, &overlap),
                           array_reshape(context, fallback, window_extents(window)));
    Array *inside = array_slice(context, window->base, overlap.in_base, overlap.extents, NULL);
    note_array(eval, inside, ACCESS_READ);
    if (!overlap.cut)
        return snapshot(context, inside);
    Array *vector = array_clone(context, array_reshape(context, fallback, window_extents(window)));
    array_copy(context, array_slice(context, vector, overlap.in_window, overlap.extents, NULL),
               inside);
    return vector;
}

void window_write(const Eval *eval, const Window *window, const Array *vector)
{
    Context *context = eval->context;
    Overlap overlap;
    if (!find_overlap(eval, window, &overlap))
        return;
    if (window->mask) {
        write_places(eval, window->base, masked_places(eval, window, &overlap), vector);
        return;
    }
    Array *lanes = array_reshape(context, vector, window_extents(window));
    if (overlap.cut)
        lanes = array_slice(context, lanes, overlap.in_window, overlap.extents, NULL);
    Array *inside = array_slice(context, window->base, overlap.in_base, overlap.extents, NULL);
    note_copy(eval, inside, lanes);
    array_copy(context, inside, lanes);
}

int64_t *places_new(const Eval *eval, int64_t count)
{
    if (count > MAX_EXPANSION)
        unsupported(eval, "has %lld lanes to move one by one, which is too many", (long long)count);
    eval_spend(eval, count);
    int64_t *places = arena_allocate(&eval->context->scratch, (size_t)count * sizeof(int64_t));
    for (int64_t lane = 0; lane < count; lane++)
        places[lane] = NO_PLACE;
    return places;
}

Array *read_places(const Eval *eval, const Array *base, const int64_t *places,
                   const Array *fallback)
{
    Context *context = eval->context;
    Array *vector = array_clone(context, fallback);
    for (int64_t lane = 0, count = array_count(vector); lane < count; lane++) {
        if (places[lane] == NO_PLACE)
            continue;
        note_element(eval, base, places[lane], ACCESS_READ);
        array_set(context, vector, lane, array_get(context, base, places[lane]));
    }
    return vector;
}

void write_places(const Eval *eval, const Array *base, const int64_t *places, const Array *vector)
{
    Context *context = eval->context;
    for (int64_t lane = 0, count = array_count(vector); lane < count; lane++) {
        if (places[lane] == NO_PLACE)
            continue;
        Fact value = array_nth(context, vector, lane);
        note_store(eval, base, places[lane], value);
        array_set(context, base, places[lane], value);
    }
}

/* Nothing may be assumed of the lanes that are loaded out of bounds, so they are poison. */
void eval_vector_load(Eval *eval)
{
    const Array *poison =
        array_splat(eval->context, op_type(eval->op)->element, eval_result_extents(eval), POISON);
    Window window;
    window_open_for(eval, &window, 0, poison);
    for (size_t axis = window.base->rank - poison->rank; axis < window.base->rank; axis++)
        window.may_leave |= 1ULL << axis;
    Array *lanes = window_read(eval, &window, poison);
    /* A target need not allow a load that is out of bounds. */
    Overlap overlap;
    find_overlap(eval, &window, &overlap);
    eval->host->has_chosen_freely |= overlap.cut != 0;
    eval_return(eval, array_reshape(eval->context, lanes, array_extents(poison)));
}

void eval_vector_store(Eval *eval)
{
    Window window;
    window_open_for(eval, &window, 1, eval_array_at(eval, 0));
    window_write(eval, &window, eval_array_at(eval, 0));
}

/* What find_overlap checks. */
Fact window_fits(Rule *rule, const RuleWindow *window)
{
    size_t base = window->base;
    size_t mask_axis = 0;
    Fact fits = fact_word(true);
    Fact is_idle = fact_word(false);
    for (size_t axis = 0; axis < (size_t)rule->op->operands[base]->type->rank; axis++) {
        Extent first = extent_of_fact(rule, rule->eval->operands[base + 1 + axis]);
        Extent lanes = extent_of(window->lanes[axis]);
        if (window->covered >> axis & 1)
            lanes = enabled_lanes(rule, mask_of(rule->op), mask_axis++, lanes);
        is_idle = rule_either(rule, is_idle,
                              rule_compare(rule, MEANS_less_equal_signed, lanes, extent_of(0)));
        Extent end = rule_add(rule, first, lanes);
        Extent extent = rule_extent(rule, base, axis);
        Fact is_missed = rule_compare(rule, MEANS_less_equal_signed, rule_min(rule, end, extent),
                                      rule_max(rule, first, extent_of(0)));
        Fact starts_inside = rule_compare(rule, MEANS_greater_equal_signed, first, extent_of(0));
        Fact ends_inside = rule_compare(rule, MEANS_less_equal_signed, end, extent);
        if (!(window->may_leave >> axis & 1)) {
            fits = rule_both(rule, fits, rule_both(rule, starts_inside, ends_inside));
            continue;
        }
        /* A run pads the lanes before the start too, but lowerings access them. */
        if (rule->use == BOUNDING) {
            fits = rule_both(rule, fits, starts_inside);
            is_missed = rule_compare(rule, MEANS_less_equal_signed, extent, first);
        }
        is_idle = rule_either(rule, is_idle, is_missed);
    }
    return rule_either(rule, fits, is_idle);
}

static Fact vector_fits(Rule *rule, size_t base, const Type *vector)
{
    const Type *type = rule->op->operands[base]->type;
    int first = type->element == vector ? type->rank : type->rank - vector->rank;
    if (vector->scalable || first < 0 || !rule_checks(rule))
        return UNKNOWN;
    RuleWindow window = {base};
    for (int axis = 0; axis < type->rank; axis++) {
        window.lanes[axis] = axis < first ? 1 : vector->extents[axis - first];
        window.covered |= (uint64_t)(axis >= first) << axis;
    }
    return window_fits(rule, &window);
}

void vector_load_rule(Rule *rule)
{
    const Value *vector = op_operand(rule->op, "valueToStore") ?: op_result(rule->op, 0);
    /* A plain load out of bounds gives poison. That is no failure, but it has its verdict. */
    bool is_exact = rule->use == BOUNDING && !mask_of(rule->op);
    (is_exact ? rule_demand_truth : rule_demand_unless)(rule, vector_fits(rule, 0, vector->type),
                                                        LANES_INSIDE);
}

void vector_store_rule(Rule *rule)
{
    rule_demand_truth(rule, vector_fits(rule, 1, rule->op->operands[0]->type), LANES_INSIDE);
}

bool skip_base_cast(UNUSED Rewriter *rewriter, Op *op)
{
    bool returns_base = op->result_count > 0 && op_type(op) == op_operand(op, "base")->type;
    return !returns_base && skip_casts(op, "base");
}
