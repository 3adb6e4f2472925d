#include "ops/emit/lane_marks.h"

bool may_mark_lanes(Emitter *emitter, const CValue *view)
{
    return !emitter->needs_whole_lanes && !emitter->indices && view->is_new && view->array &&
           c_is(view->origin, 0) && c_is(view->offset, 0) &&
           c_is(c_count(emitter, view->rank, view->extents),
                view->array->size / view->element->size);
}

CValue without_lane_marks(Emitter *emitter, CValue view)
{
    if (has_lane_marks(&view)) {
        view.array = COPY_ARRAY(emitter->arena, view.array, 1);
        view.array->marks = NULL;
    }
    return view;
}

static CValue view_of_marks(Emitter *emitter, CValue view, CArray *truths)
{
    view.array = truths;
    view.element = type_bool(emitter->host.context);
    return view;
}

CScalar *c_is_clean(Emitter *emitter, const CValue *view)
{
    return has_lane_marks(view) ? view->array->marks->is_clean
                                : c_constant(emitter, type_bool(emitter->host.context), true);
}

CScalar *c_is_defined(Emitter *emitter, const CValue *view, CScalar **position)
{
    if (!has_lane_marks(view))
        return c_is_clean(emitter, view);
    const LaneMarks *marks = view->array->marks;
    emitter->has_missed_marks |= view->element->size != marks->lane_size || !c_is(view->origin, 0);
    CValue truths = view_of_marks(emitter, *view, marks->truths);
    return c_apply(emitter, MEANS_or, marks->is_clean, c_read(emitter, &truths, position));
}

CScalar **open_unless_clean(Emitter *emitter, const CValue *view, const CScalar *is_clean)
{
    emit_line(emitter, "if (UNLIKELY(!%s)) {", is_clean->text);
    return open_loops(emitter, view->rank, view->extents);
}

void close_unless_clean(Emitter *emitter, const CValue *view)
{
    close_loops(emitter, view->rank, view->extents);
    emit_line(emitter, "}");
}

void mark_lane(Emitter *emitter, const CValue *view, CScalar **position, CScalar *is_defined,
               CScalar *is_clean)
{
    CArray *room = c_new_array(emitter, is_defined->type, view->rank, view->extents).array;
    CValue truths = view_of_marks(emitter, *view, room);
    c_write(emitter, &truths, position, is_defined);
    LaneMarks marks = {is_clean, room, view->element->size};
    view->array->marks = COPY_ARRAY(emitter->arena, &marks, 1);
}

static CScalar *is_result_defined(Emitter *emitter, Meaning meaning, const CValue *operands,
                                  size_t count, CScalar **position)
{
    CScalar *truth = c_is_defined(emitter, &operands[0], position);
    if (meaning == MEANS_select)
        return c_apply(emitter, MEANS_and, truth,
                       c_select(emitter, c_read(emitter, &operands[0], position),
                                c_is_defined(emitter, &operands[1], position),
                                c_is_defined(emitter, &operands[2], position)));
    for (size_t i = 1; i < count; i++)
        truth = c_apply(emitter, MEANS_and, truth, c_is_defined(emitter, &operands[i], position));
    return truth;
}

void pass_lane_marks_on(Emitter *emitter, const CValue *target, Meaning meaning,
                        const CValue *operands, size_t count)
{
    CScalar *is_clean = c_is_clean(emitter, &operands[0]);
    for (size_t i = 1; i < count; i++)
        is_clean = c_apply(emitter, MEANS_and, is_clean, c_is_clean(emitter, &operands[i]));
    if (c_is(is_clean, true))
        return;
    emitter->has_missed_marks |=
        !may_mark_lanes(emitter, target) || meaning_laws[meaning].failure == IS_UNDEFINED;
    if (emitter->has_missed_marks)
        return;
    CScalar **position = open_unless_clean(emitter, target, is_clean);
    mark_lane(emitter, target, position,
              is_result_defined(emitter, meaning, operands, count, position), is_clean);
    close_unless_clean(emitter, target);
}
