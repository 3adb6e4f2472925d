#include "ops/common/planned_moves.h"

#include "ops/eval/plan.h"

typedef struct WindowAxis {
    int64_t start, step;
    /* The axis of the window that moves along it, or NO_AXIS. */
    int along;
    /* If the start varies: its operand, and its greatest value. */
    size_t operand;
    int64_t last_start;
} WindowAxis;

typedef struct WindowPlan {
    OpPlan plan;
    Integers extents;
    /* One for each axis of the whole. */
    WindowAxis *axes;
    Overhang overhang;
    /* Operands. The second is only for an op that inserts. */
    size_t whole, part;
} WindowPlan;

static int64_t read_start(const Eval *eval, size_t operand)
{
    Fact fact = eval->operands[operand];
    const Type *type = type_scalar(eval->op->operands[operand]->type);
    if (fact.kind == FACT_ARRAY)
        array_compute(eval->context, fact.array);
    uint64_t word =
        fact.kind == FACT_WORD ? fact.word : word_load(array_data(fact.array), type->size);
    if (type->signedness == UNSIGNED || type->width == 1)
        return word > INT64_MAX ? INT64_MAX : (int64_t)word;
    return word_signed(word, type->width);
}

static bool find_starts(const WindowPlan *own, const Eval *eval, int64_t *starts)
{
    for (size_t axis = 0; axis < eval->operands[own->whole].array->rank; axis++) {
        const WindowAxis *from = &own->axes[axis];
        int64_t start = from->operand ? read_start(eval, from->operand) : from->start;
        starts[axis] = from->operand ? larger(0, smaller(start, from->last_start)) : start;
        if (starts[axis] != start && own->overhang == IS_AN_ERROR)
            return false;
    }
    return true;
}

static Array *window_of(Context *context, const WindowPlan *own, const Array *whole,
                        const int64_t *starts)
{
    Array *view = array_view(context, whole, own->extents, NULL);
    for (size_t axis = 0; axis < whole->rank; axis++) {
        const WindowAxis *from = &own->axes[axis];
        view->offset += starts[axis] * whole->strides[axis];
        if (from->along != NO_AXIS && view->extents[from->along] > 1)
            view->strides[from->along] = from->step * whole->strides[axis];
    }
    return view;
}

static bool take_window(const OpPlan *plan, Eval *eval)
{
    const WindowPlan *own = (const WindowPlan *)plan;
    int64_t starts[MAX_RANK];
    if (!find_starts(own, eval, starts))
        return false;
    eval_return(eval, window_of(eval->context, own, eval->operands[own->whole].array, starts));
    return true;
}

/* The kernel knows when a splat can stay one. */
static bool put_window(const OpPlan *plan, Eval *eval)
{
    const WindowPlan *own = (const WindowPlan *)plan;
    int64_t starts[MAX_RANK];
    if (array_is_splat(eval->operands[own->whole].array) || !find_starts(own, eval, starts))
        return false;
    Array *whole = eval_writable_at(eval, own->whole);
    array_copy(eval->context, window_of(eval->context, own, whole, starts),
               eval->operands[own->part].array);
    eval_return(eval, whole);
    return true;
}

static bool reshape(const OpPlan *plan, Eval *eval)
{
    eval_return(eval, array_reshape(eval->context, eval->operands[0].array,
                                    ((const WindowPlan *)plan)->extents));
    return true;
}

/* A piece that is put somewhere is a window of the result, with the axes of its source. */
static bool read_insertion(const Piece *piece, size_t rank, WindowAxis *axes)
{
    for (size_t axis = 0; axis < rank; axis++)
        axes[axis] = (WindowAxis){extent_number(piece->to[axis].start),
                                  extent_number(piece->to[axis].step), NO_AXIS};
    for (int axis = 0; axis < piece->source.rank; axis++) {
        if (piece->from[axis].along == NO_AXIS)
            return false;
        axes[piece->from[axis].along].along = axis;
    }
    return true;
}

static void read_extraction(const Piece *piece, WindowAxis *axes)
{
    for (int axis = 0; axis < piece->source.rank; axis++)
        axes[axis] = (WindowAxis){extent_number(piece->from[axis].start),
                                  extent_number(piece->from[axis].step), piece->from[axis].along};
}

static bool bound_starts(const Op *op, WindowPlan *own, const size_t *starts)
{
    Integers whole = type_extents(op->operands[own->whole]->type);
    for (size_t axis = 0; starts && axis < whole.count; axis++) {
        WindowAxis *from = &own->axes[axis];
        int64_t count = from->along == NO_AXIS ? 1 : own->extents.items[from->along];
        if (from->step < 1 || !type_scalar(op->operands[starts[axis]]->type)->is_word)
            return false;
        from->operand = starts[axis];
        from->last_start = whole.items[axis] - 1 - (count - 1) * from->step;
    }
    return true;
}

const OpPlan *plan_window(const Eval *eval, Arena *arena, const size_t *starts, Overhang overhang)
{
    const Op *op = eval->op;
    Map map = map_of(eval, 0);
    const Piece *last = &LIST_LAST(map.pieces);
    WindowPlan own = {{last->is_reshape ? reshape : take_window},
                      .extents = type_extents(op_type(op)),
                      .overhang = overhang,
                      .whole = map.pieces.items[0].operand,
                      .part = last->operand};
    own.axes = NEW_ARRAY(arena, WindowAxis, op->operands[own.whole]->type->rank + 1);
    if (op->operands[own.part]->type->element != op_type(op)->element)
        return NULL;
    if (map.pieces.count == 1) {
        read_extraction(last, own.axes);
    } else {
        own.plan.run = put_window;
        own.extents = type_extents(op->operands[own.part]->type);
        if (!read_insertion(last, (size_t)map.shape.rank, own.axes))
            return NULL;
    }
    return bound_starts(op, &own, starts) ? KEEP_PLAN(arena, &own) : NULL;
}

const OpPlan *plan_view(const Eval *eval, Arena *arena)
{
    return plan_window(eval, arena, NULL, IS_AN_ERROR);
}
