/* What an expression means in a frame. */
#include "attrs/lattice/partial.h"
#include "interp/debugger/expression.h"

/* The part of an array that some subscripts pick. */
typedef struct SubArray {
    int64_t offsets[MAX_RANK], extents[MAX_RANK];
    /* The axes that stay, because they have a range or no subscript. */
    size_t kept[MAX_RANK];
    size_t rank;
} SubArray;

static const char *narrow_axis(Debugger *debugger, const Frame *frame, Selector subscript,
                               size_t axis, SubArray *window)
{
    int64_t extent = window->extents[axis];
    const Value *index = subscript.value;
    if (index &&
        !(type_is_integer_or_index(index->type) &&
          number_to_integer(index->type, stored_fact(debugger, frame, index), &subscript.start)))
        return "a subscript is not a known integer";
    int64_t end = subscript.end == DYNAMIC ? extent : subscript.end;
    bool fits = subscript.is_range ? subscript.start <= end && end <= extent
                                   : subscript.start >= 0 && subscript.start < extent;
    if (!fits) {
        Text problem = text_in(&debugger->context->scratch);
        put_format(&problem, "subscript %zu is out of bounds: the extent is ", axis);
        put_size(&problem, extent);
        return text_string(&problem).bytes;
    }
    window->offsets[axis] = subscript.start;
    window->extents[axis] = subscript.is_range ? end - subscript.start : 1;
    if (subscript.is_range)
        window->kept[window->rank++] = axis;
    return NULL;
}

static Integers of_kept_axes(Context *context, const SubArray *window, const int64_t *by_axis)
{
    int64_t *kept = SCRATCH(context, int64_t, window->rank);
    for (size_t i = 0; i < window->rank; i++)
        kept[i] = by_axis[window->kept[i]];
    return (Integers){kept, window->rank};
}

static Fact element_of_partial(Context *context, Selection whole, const SubArray *window, int rank)
{
    int64_t n = 0;
    for (size_t axis = 0; axis < (size_t)rank; axis++)
        n = size_add(size_multiply(n, fact_static_extent(context, whole.type, whole.fact, axis)),
                     window->offsets[axis]);
    return fact_element(context, whole.fact, n);
}

static Selection look_through(Context *context, Selection whole, const SubArray *window, int rank)
{
    const Type *element =
        whole.type->kind == TYPE_SHAPE ? type_index(context) : whole.type->element;
    Integers extents = of_kept_axes(context, window, window->extents);
    bool is_element = window->rank == 0;
    TypeKind kind = whole.type->kind == TYPE_MEMREF ? TYPE_MEMREF : TYPE_TENSOR;
    Selection part = {is_element ? element : type_shaped(context, kind, extents, element), UNKNOWN};
    if (whole.fact.kind != FACT_ARRAY) {
        if (is_element)
            part.fact = element_of_partial(context, whole, window, rank);
        return part;
    }
    Array *slice = array_slice(context, whole.fact.array, window->offsets, window->extents, NULL);
    part.box = slice;
    part.corner = COPY_ARRAY(&context->scratch, window->offsets, MAX_RANK);
    part.view =
        array_view(context, slice, extents, of_kept_axes(context, window, slice->strides).items);
    if (!array_is_backed(part.view))
        return (Selection){.problem = "that was freed, or lies outside its allocation"};
    part.fact =
        is_element ? array_get(context, part.view, part.view->offset) : fact_array(part.view);
    return part;
}

static Selection select_part(Debugger *debugger, const Frame *frame, const Expression *expression,
                             Selection whole)
{
    /* The type of a `!shape.value_shape` does not say what its elements are. */
    int rank = whole.type->kind == TYPE_VALUE_SHAPE ? 0 : fact_rank(whole.type, whole.fact);
    if (rank < (int)expression->subscripts.count)
        return (Selection){.problem = "there are more subscripts than axes"};
    SubArray window = {0};
    for (size_t axis = 0; axis < (size_t)rank; axis++) {
        window.extents[axis] =
            whole.fact.kind == FACT_ARRAY
                ? whole.fact.array->extents[axis]
                : fact_static_extent(debugger->context, whole.type, whole.fact, axis);
        Selector subscript = axis < expression->subscripts.count
                                 ? expression->subscripts.items[axis]
                                 : (Selector){.end = DYNAMIC, .is_range = true};
        const char *problem = narrow_axis(debugger, frame, subscript, axis, &window);
        if (problem)
            return (Selection){.problem = problem};
    }
    return look_through(debugger->context, whole, &window, rank);
}

Selection select_from(Debugger *debugger, const Frame *frame, const Expression *expression,
                      Fact fact)
{
    Selection whole = {expression->value->type, as_far_as_known(debugger->context, fact)};
    return expression->subscripts.count > 0 ? select_part(debugger, frame, expression, whole)
                                            : whole;
}

Selection select_in(Debugger *debugger, const Frame *frame, const Expression *expression)
{
    return select_from(debugger, frame, expression,
                       stored_fact(debugger, frame, expression->value));
}
