/* Windows and reductions in compiled code. */
#include "ops/dialects/vector/emit.h"

#include "attrs/array/axes.h"
#include "ops/dialects/vector/transfers.h"
#include "ops/emit/lane_marks.h"

CValue *emit_outer_mask(Emitter *emitter)
{
    size_t extra = emitter->step->operand_count - emitter->eval.op->operand_count;
    bool is_masked = op_is(op_parent(emitter->eval.op), "vector.mask");
    DECLINE_UNLESS(emitter, !is_masked || extra == 1);
    return is_masked ? &emitter->operands[emitter->eval.op->operand_count] : NULL;
}

/* Windows: see access.h. Here the axes are the vector's. */

typedef struct CWindow {
    size_t base;
    CScalar **start;
    size_t rank;
    CScalar **extents;
    /* For each axis, the base's that it runs along, or BROADCAST. */
    int64_t along[MAX_RANK];
    Axes may_leave;
    /* Without an element if there is none. */
    CValue mask;
} CWindow;

static CWindow window_at(Emitter *emitter, size_t base, const Type *vector)
{
    const CValue *whole = &emitter->operands[base];
    DECLINE_UNLESS(emitter, form_of(vector) == AS_LANES && whole->element == vector->element);
    return (CWindow){base, emit_indices(emitter, base + 1, whole->rank), (size_t)vector->rank,
                     c_numbers(emitter, type_extents(vector))};
}

static CWindow window_of_last_axes(Emitter *emitter, size_t base, const Type *vector)
{
    CWindow window = window_at(emitter, base, vector);
    size_t rank = emitter->operands[base].rank;
    DECLINE_UNLESS(emitter, window.rank <= rank);
    for (size_t axis = 0; axis < window.rank; axis++)
        window.along[axis] = (int64_t)(rank - window.rank + axis);
    return window;
}

static CValue view_through(Emitter *emitter, const CWindow *window, const CValue *base)
{
    CValue corner = c_row(emitter, base, window->start, base->rank);
    CValue view = c_view(emitter, &corner, window->rank, window->extents);
    for (size_t axis = 0; axis < window->rank; axis++)
        if (window->along[axis] != BROADCAST)
            view.strides[axis] = base->strides[window->along[axis]];
    return view;
}

/* Whether a lane is inside the base, along some of the window's axes. */
static CScalar *is_inside(Emitter *emitter, const CWindow *window, Axes axes, CScalar **lane)
{
    CScalar *truth = c_constant(emitter, type_bool(emitter->host.context), true);
    for (size_t axis = 0; axis < window->rank; axis++) {
        int64_t along = window->along[axis];
        if (has_axis(axes, axis) && along != BROADCAST)
            truth = c_apply(emitter, MEANS_and, truth,
                            c_apply(emitter, MEANS_less_unsigned,
                                    c_add(emitter, window->start[along], lane[axis]),
                                    emitter->operands[window->base].extents[along]));
    }
    return truth;
}

static CScalar *is_all_inside(Emitter *emitter, const CWindow *window, Axes axes)
{
    CScalar **corners[2];
    for (size_t end = 0; end < 2; end++) {
        corners[end] = EMITTER_ARRAY(emitter, CScalar *, window->rank);
        for (size_t axis = 0; axis < window->rank; axis++)
            corners[end][axis] =
                c_number(emitter, end ? (int64_t)window->extents[axis]->known.word - 1 : 0);
    }
    return c_apply(emitter, MEANS_and, is_inside(emitter, window, axes, corners[0]),
                   is_inside(emitter, window, axes, corners[1]));
}

static void require_other_axes(Emitter *emitter, const CWindow *window)
{
    const CValue *base = &emitter->operands[window->base];
    for (size_t axis = 0; axis < base->rank; axis++)
        if (count_equal((Integers){window->along, window->rank}, (int64_t)axis) == 0)
            require_below(emitter, window->start[axis], base->extents[axis]);
}

static CScalar *is_moved(Emitter *emitter, const CWindow *window, CScalar **lane)
{
    CScalar *truth = is_inside(emitter, window, window->may_leave, lane);
    if (!window->mask.element)
        return truth;
    return c_apply(emitter, MEANS_and, truth, c_read(emitter, &window->mask, lane));
}

/* Opens the loops over the lanes, and a block for those that are moved. */
static CScalar **open_moved_lanes(Emitter *emitter, const CWindow *window)
{
    CScalar **lane = open_loops(emitter, window->rank, window->extents);
    emit_line(emitter, "if (%s) {", is_moved(emitter, window, lane)->text);
    return lane;
}

static void close_moved_lanes(Emitter *emitter, const CWindow *window)
{
    emit_line(emitter, "}");
    close_loops(emitter, window->rank, window->extents);
}

/* Whether every lane is on, and inside the base. */
static CScalar *is_whole(Emitter *emitter, CWindow *window)
{
    CScalar *truth = is_all_inside(emitter, window, ~(Axes)0);
    CValue *mask = &window->mask;
    if (!mask->element)
        return truth;
    ready_to_read(emitter, mask);
    if (mask->is_full)
        return c_apply(emitter, MEANS_and, truth, mask->is_full);
    CValue all = c_word(truth);
    all = c_clone(emitter, &all);
    reduce_elements(emitter, MEANS_and, c_view(emitter, &all, mask->rank, mask->extents), *mask,
                    NULL, NULL);
    return c_read(emitter, &all, NULL);
}

/* Gives a truth from which it follows that all were moved. */
static CScalar *move_some_lanes(Emitter *emitter, CWindow *window, CValue target, CValue source)
{
    CScalar *whole =
        c_apply(emitter, MEANS_and, is_whole(emitter, window), c_is_clean(emitter, &source));
    ready_to_read_some(emitter, &source);
    ready_to_write(emitter, &target);
    emit_line(emitter, "if (!%s) {", source.may_hold_poison ? "false" : whole->text);
    CScalar **lane = open_moved_lanes(emitter, window);
    require(emitter, is_inside(emitter, window, ~window->may_leave, lane));
    require_defined(emitter, &source, lane);
    close_moved_lanes(emitter, window);
    lane = open_moved_lanes(emitter, window);
    c_write(emitter, &target, lane, c_read(emitter, &source, lane));
    close_moved_lanes(emitter, window);
    emit_line(emitter, "} else {");
    lane = open_loops(emitter, window->rank, window->extents);
    c_write(emitter, &target, lane, c_read(emitter, &source, lane));
    close_loops(emitter, window->rank, window->extents);
    emit_line(emitter, "}");
    return whole;
}

/* The lanes that are skipped get marks. What is broadcast is read once. */
static CValue read_with_marks(Emitter *emitter, const CWindow *window, CValue source)
{
    CWindow once = *window;
    once.extents = COPY_ARRAY(emitter->arena, window->extents, window->rank);
    for (size_t axis = 0; axis < window->rank; axis++)
        if (window->along[axis] == BROADCAST)
            once.extents[axis] = c_number(emitter, 1);
    CValue zero = c_splat(emitter, c_constant(emitter, source.element, 0), once.rank, once.extents);
    CValue lanes = c_clone(emitter, &zero);
    CScalar *whole = move_some_lanes(emitter, &once, lanes, source);
    CScalar **lane = open_unless_clean(emitter, &lanes, whole);
    mark_lane(emitter, &lanes, lane, is_moved(emitter, &once, lane), whole);
    close_unless_clean(emitter, &lanes);
    for (size_t axis = 0; axis < window->rank; axis++)
        if (window->along[axis] == BROADCAST)
            lanes.strides[axis] = c_number(emitter, 0);
    lanes.extents = window->extents;
    return lanes;
}

/* Most windows of a tiled loop are whole, so those at its edges are left to the interpreter. */
static void require_whole(Emitter *emitter, CWindow *window)
{
    if (window->mask.element || window->may_leave)
        hand_over_unless(emitter, is_whole(emitter, window));
    else
        require(emitter, is_whole(emitter, window));
}

/* Without a mask, it first hopes that no window leaves its base. */
static bool moves_all_lanes(Emitter *emitter, const CWindow *window)
{
    require_other_axes(emitter, window);
    if (window->mask.element || (window->may_leave && emitter->caution != HOPEFUL))
        return false;
    require(emitter, is_all_inside(emitter, window, ~(Axes)0));
    return true;
}

/* `fallback` is NULL if the lanes that are skipped are poison. */
static void read_window(Emitter *emitter, CWindow *window, const CValue *fallback)
{
    CValue source = view_through(emitter, window, &emitter->operands[window->base]);
    if (!fallback)
        require_other_axes(emitter, window);
    if (!fallback && window->mask.element && !emitter->needs_whole_lanes && !emitter->indices) {
        give(emitter, 0, read_with_marks(emitter, window, source));
        return;
    }
    if (!fallback)
        require_whole(emitter, window);
    if (!fallback || moves_all_lanes(emitter, window)) {
        give(emitter, 0, source);
        return;
    }
    CValue lanes = c_spread(emitter, fallback, window->rank, window->extents, NULL);
    ready_to_read(emitter, &lanes);
    lanes = c_clone(emitter, &lanes);
    move_some_lanes(emitter, window, lanes, source);
    give(emitter, 0, lanes);
}

static void write_window(Emitter *emitter, CWindow *window, const CValue *lanes)
{
    bool moves_all = moves_all_lanes(emitter, window);
    CValue base = c_writable(emitter, window->base);
    CValue target = view_through(emitter, window, &base);
    if (moves_all) {
        copy_elements(emitter, target, *lanes);
    } else {
        if (target.array)
            ready_to_read(emitter, &base);
        move_some_lanes(emitter, window, target, *lanes);
    }
    if (emitter->step->result_count > 0)
        give_whole(emitter, 0, base);
}

static CValue transfer_mask(Emitter *emitter, const Transfer *transfer, const CWindow *window)
{
    const CValue *outer = emit_outer_mask(emitter);
    const CValue *mask = outer ?: emit_operand(emitter, "mask");
    if (!mask)
        return (CValue){0};
    Integers axes = stored_axes(emitter->host.context, transfer->map);
    DECLINE_UNLESS(emitter, !(outer && transfer->mask) && axes.count == mask->rank);
    return c_spread(emitter, mask, window->rank, window->extents, axes.items);
}

void emit_transfer(Emitter *emitter)
{
    Transfer transfer = transfer_of(emitter->eval.op);
    bool is_write = op_has(emitter->eval.op, WRITES);
    CWindow window = window_at(emitter, is_write, transfer.vector);
    for (size_t axis = 0; axis < window.rank; axis++) {
        window.along[axis] = base_axis(transfer.map, axis);
        window.may_leave |=
            is_promised(&transfer, axis) || window.along[axis] == BROADCAST ? 0 : axis_bit(axis);
    }
    window.mask = transfer_mask(emitter, &transfer, &window);
    const CValue *padding = emit_operand(emitter, "padding");
    if (is_write)
        write_window(emitter, &window, &emitter->operands[0]);
    else
        read_window(emitter, &window, padding->scalar->known.kind == FACT_POISON ? NULL : padding);
}

void emit_vector_load(Emitter *emitter)
{
    CWindow window = window_of_last_axes(emitter, 0, emitter->result_types[0]);
    read_window(emitter, &window, NULL);
}

void emit_vector_store(Emitter *emitter)
{
    CWindow window = window_of_last_axes(emitter, 1, emitter->operand_types[0]);
    write_window(emitter, &window, &emitter->operands[0]);
}

/* The lanes that are stored, or passed through, are the last operand. */
void emit_masked_access(Emitter *emitter)
{
    size_t last = emitter->step->operand_count - 1;
    CWindow window = window_of_last_axes(emitter, 0, emitter->operand_types[last]);
    window.mask = *emit_operand(emitter, "mask");
    if (op_has(emitter->eval.op, WRITES))
        write_window(emitter, &window, &emitter->operands[last]);
    else
        read_window(emitter, &window, &emitter->operands[last]);
}

/* Only from a base with one axis, or a packed one, where an index may run on into the next rows. */
void emit_gather(Emitter *emitter)
{
    CValue base = emitter->operands[0];
    DECLINE_UNLESS(emitter, base.element && base.rank > 0 &&
                                form_of(emitter->result_types[0]) == AS_LANES &&
                                !emit_outer_mask(emitter));
    CScalar **offsets = emit_indices(emitter, 1, base.rank);
    CScalar *first = offsets[0];
    for (size_t axis = 1; axis < base.rank; axis++) {
        require_below(emitter, offsets[axis - 1], base.extents[axis - 1]);
        first =
            c_exactly(emitter, MEANS_add,
                      c_exactly(emitter, MEANS_multiply, first, base.extents[axis]), offsets[axis]);
    }
    CScalar *count = c_count(emitter, base.rank, base.extents);
    if (base.rank > 1) {
        require(emitter, c_is_packed(emitter, &base));
        base = c_packed_view(emitter, &base, 1, &count);
    }
    CValue indices = *emit_operand(emitter, "indices");
    DECLINE_UNLESS(emitter, indices.element && indices.element->signedness != UNSIGNED);
    CValue mask = *emit_operand(emitter, "mask");
    CValue lanes = c_clone(emitter, emit_operand(emitter, "pass_thru"));
    ready_to_read(emitter, &indices);
    ready_to_read(emitter, &mask);
    ready_to_read(emitter, &lanes);
    ready_to_read_some(emitter, &base);
    CScalar **lane = open_loops(emitter, lanes.rank, lanes.extents);
    emit_line(emitter, "if (%s) {", c_read(emitter, &mask, lane)->text);
    CScalar *place =
        c_exactly(emitter, MEANS_add, first, c_widen(emitter, c_read(emitter, &indices, lane)));
    require_below(emitter, place, count);
    require_defined(emitter, &base, &place);
    c_write(emitter, &lanes, lane, c_read(emitter, &base, &place));
    emit_line(emitter, "}");
    close_loops(emitter, lanes.rank, lanes.extents);
    give(emitter, 0, lanes);
}
