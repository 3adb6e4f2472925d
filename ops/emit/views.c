/* Makes views of views, and new arrays. */
#include "ops/emit/views.h"

#include "ops/common/layout.h"

/* A tensor is cheaper to view than to copy sooner than a vector, which is always copied. */
enum { MOST_TENSOR_LANES = 256, MOST_VECTOR_LANES = 2048, MOST_MEMBERS = 64 };
/* The bytes of the arrays in one function of the C. */
enum { LARGEST_FRAME = 256 << 10 };

static bool has_lanes(const Type *type, int64_t most)
{
    return type_is_static(type) && !type->scalable && type->element->is_word &&
           type->element->size > 0 && type_element_count(type) > 0 &&
           type_element_count(type) <= most;
}

static bool has_plain_members(const Type *type)
{
    if (type->member_count <= 0 || type->member_count > MOST_MEMBERS)
        return false;
    for (size_t i = 0; i < type->inputs.count; i++) {
        Form form = form_of(type->inputs.items[i]);
        if (form == AS_VIEW || form == AS_OBJECT)
            return false;
    }
    return true;
}

Form form_of(const Type *type)
{
    Layout layout;
    if (type->is_word)
        return type->size > 0 ? AS_WORD : AS_OBJECT;
    if (type->kind == TYPE_VECTOR)
        return has_lanes(type, MOST_VECTOR_LANES) ? AS_LANES : AS_OBJECT;
    if (!type_is_ranked(type))
        return has_plain_members(type) ? AS_MEMBERS : AS_OBJECT;
    Form element = form_of(type->element);
    if (type->kind == TYPE_MEMREF)
        return (element == AS_WORD || type->element->kind == TYPE_VECTOR) && element != AS_OBJECT &&
                       layout_of(type, &layout)
                   ? AS_VIEW
                   : AS_OBJECT;
    if (element != AS_WORD || type->encoding)
        return AS_OBJECT;
    return has_lanes(type, MOST_TENSOR_LANES) ? AS_LANES : AS_VIEW;
}

/* Operands. */

CValue *emit_operand(Emitter *emitter, const char *name)
{
    Values group = op_group(emitter->eval.op, name);
    return group.count > 0 ? &emitter->operands[group.items - emitter->eval.op->operands] : NULL;
}

CScalar **emit_indices(Emitter *emitter, size_t first, size_t count)
{
    CScalar **indices = EMITTER_ARRAY(emitter, CScalar *, count);
    for (size_t i = 0; i < count; i++)
        indices[i] = c_widen(emitter, emitter->operands[first + i].scalar);
    return indices;
}

CScalar **c_numbers(Emitter *emitter, Integers numbers)
{
    CScalar **scalars = EMITTER_ARRAY(emitter, CScalar *, numbers.count);
    for (size_t i = 0; i < numbers.count; i++)
        scalars[i] = c_number(emitter, numbers.items[i]);
    return scalars;
}

CScalar **c_extents(Emitter *emitter, Shape shape)
{
    DECLINE_UNLESS(emitter, shape.rank != UNRANKED);
    CScalar **extents = EMITTER_ARRAY(emitter, CScalar *, shape.rank);
    for (int axis = 0; axis < shape.rank; axis++)
        extents[axis] = c_extent(emitter, shape.extents[axis]);
    return extents;
}

/* Views. */

CValue c_view(Emitter *emitter, const CValue *source, size_t rank, CScalar **extents)
{
    DECLINE_UNLESS(emitter, source->element);
    CScalar *zero = c_number(emitter, 0);
    CValue view = *source;
    view.origin = view.origin ?: zero;
    view.offset = view.offset ?: zero;
    view.rank = rank;
    view.extents = COPY_ARRAY(emitter->arena, extents, rank);
    view.strides = EMITTER_ARRAY(emitter, CScalar *, rank);
    for (size_t axis = 0; axis < rank; axis++)
        view.strides[axis] = zero;
    return view;
}

CValue c_packed_view(Emitter *emitter, const CValue *source, size_t rank, CScalar **extents)
{
    CValue view = c_view(emitter, source, rank, extents);
    for (size_t axis = rank; axis-- > 0;)
        view.strides[axis] = axis + 1 == rank
                                 ? c_number(emitter, 1)
                                 : c_multiply(emitter, view.strides[axis + 1], extents[axis + 1]);
    return view;
}

CValue c_splat(Emitter *emitter, CScalar *number, size_t rank, CScalar **extents)
{
    CValue word = c_word(number);
    return c_view(emitter, &word, rank, extents);
}

CValue c_spread(Emitter *emitter, const CValue *source, size_t rank, CScalar **extents,
                const int64_t *axes)
{
    CValue view = c_view(emitter, source, rank, extents);
    for (size_t axis = 0; axis < source->rank; axis++)
        view.strides[axes ? (size_t)axes[axis] : rank - source->rank + axis] =
            source->strides[axis];
    return view;
}

void c_advance(Emitter *emitter, CValue *view, CScalar *count, CScalar *stride)
{
    view->offset = c_add(emitter, view->offset, c_multiply(emitter, count, stride));
}

static CValue lanes_of_element(Emitter *emitter, CValue element)
{
    const Type *vector = element.element;
    element.origin = c_add(emitter, element.origin,
                           c_multiply(emitter, element.offset, c_number(emitter, vector->size)));
    element.offset = c_number(emitter, 0);
    element.element = vector->element;
    return c_packed_view(emitter, &element, (size_t)vector->rank,
                         c_numbers(emitter, type_extents(vector)));
}

CValue c_row(Emitter *emitter, const CValue *source, CScalar **indices, size_t count)
{
    CValue row = c_view(emitter, source, source->rank - count, source->extents + count);
    for (size_t axis = 0; axis < source->rank; axis++) {
        if (axis < count)
            c_advance(emitter, &row, indices[axis], source->strides[axis]);
        else
            row.strides[axis - count] = source->strides[axis];
    }
    return row.rank == 0 && row.element->kind == TYPE_VECTOR ? lanes_of_element(emitter, row) : row;
}

CScalar *c_count(Emitter *emitter, size_t rank, CScalar **extents)
{
    CScalar *count = c_number(emitter, 1);
    for (size_t axis = 0; axis < rank; axis++)
        count = c_exactly(emitter, MEANS_multiply, count, extents[axis]);
    return count;
}

CScalar *c_is_packed(Emitter *emitter, const CValue *view)
{
    CValue packed = c_packed_view(emitter, view, view->rank, view->extents);
    CScalar *truth = c_constant(emitter, type_bool(emitter->host.context), !view->scalar);
    for (size_t axis = 0; axis < view->rank; axis++)
        if (!c_is(view->extents[axis], 1))
            truth =
                c_apply(emitter, MEANS_and, truth,
                        c_apply(emitter, MEANS_equal, view->strides[axis], packed.strides[axis]));
    return truth;
}

/* Each stride is at least what the later axes span. */
CScalar *c_has_distinct_places(Emitter *emitter, const CValue *view)
{
    CScalar *truth = c_constant(emitter, type_bool(emitter->host.context), true);
    CScalar *span = c_number(emitter, 1);
    for (size_t axis = view->rank; axis-- > 0;) {
        if (c_is(view->extents[axis], 1))
            continue;
        truth = c_apply(emitter, MEANS_and, truth,
                        c_apply(emitter, MEANS_greater_equal_signed, view->strides[axis], span));
        span = c_multiply(emitter, view->strides[axis], view->extents[axis]);
    }
    return truth;
}

/* New values. */

static CValue packed_in(Emitter *emitter, CValue holder, size_t rank, CScalar **extents)
{
    DECLINE_UNLESS(emitter, form_of(holder.element) == AS_WORD);
    holder.is_new = true;
    return c_packed_view(emitter, &holder, rank, extents);
}

/* The expression gives a new reference, or 0 if memory is short. */
static CScalar *new_reference(Emitter *emitter, const char *expression)
{
    CScalar *storage = c_variable(emitter, emitter->wide);
    emit_line(emitter, "if (UNLIKELY(!(%s = %s))) %s", storage->text, expression, c_leave(emitter));
    LIST_PUSH(emitter->arena, &emitter->made, storage);
    LIST_PUSH(emitter->arena, &emitter->owed, storage);
    return storage;
}

static CScalar *size_of(Emitter *emitter, const Type *element, size_t rank, CScalar **extents)
{
    return c_exactly(emitter, MEANS_multiply, c_count(emitter, rank, extents),
                     c_number(emitter, element->size));
}

CValue c_new_buffer(Emitter *emitter, const Type *element, size_t rank, CScalar **extents,
                    bool is_deallocatable)
{
    const char *call = c_text(emitter, "run->allocate_buffer(run, %s, %d)",
                              size_of(emitter, element, rank, extents)->text, is_deallocatable);
    CValue holder = {.storage = new_reference(emitter, call),
                     .element = element,
                     .is_buffer = true,
                     .may_hold_poison = true,
                     .is_counted = true};
    return c_packed_view(emitter, &holder, rank, extents);
}

CValue c_new_storage(Emitter *emitter, const Type *element, size_t rank, CScalar **extents)
{
    CScalar *size = size_of(emitter, element, rank, extents);
    CScalar *storage =
        new_reference(emitter, c_text(emitter, "run->allocate(run, %s)", size->text));
    return packed_in(emitter, (CValue){.storage = storage, .element = element, .is_counted = true},
                     rank, extents);
}

bool lies_in_few_lanes(Emitter *emitter, size_t rank, CScalar **extents)
{
    for (size_t axis = 0; axis < rank; axis++)
        if (!c_is_constant(extents[axis]))
            return false;
    return c_count(emitter, rank, extents)->known.word <= MOST_VECTOR_LANES;
}

CValue c_new_array(Emitter *emitter, const Type *element, size_t rank, CScalar **extents)
{
    if (!lies_in_few_lanes(emitter, rank, extents))
        return c_new_storage(emitter, element, rank, extents);
    CArray array = {c_text(emitter, "m%u", emitter->name_count++), NULL,
                    c_count(emitter, rank, extents)->known.word * element->size};
    DECLINE_UNLESS(emitter, emitter->frame_size + array.size <= LARGEST_FRAME);
    emitter->frame_size += array.size;
    put_format(emitter->declarations, "CCell %s[%zu];\n", array.name,
               array.size / sizeof(CCell) + 1);
    return packed_in(emitter,
                     (CValue){.array = COPY_ARRAY(emitter->arena, &array, 1), .element = element},
                     rank, extents);
}

CValue c_snapshot(Emitter *emitter, const CValue *source)
{
    CValue distinct = c_spread(emitter, source, source->rank, source->extents, NULL);
    for (size_t axis = 0; axis < source->rank; axis++)
        if (c_is(source->strides[axis], 0))
            distinct.extents[axis] = c_number(emitter, 1);
    CValue lanes = c_new_array(emitter, source->element, source->rank, distinct.extents);
    copy_elements(emitter, lanes, distinct);
    for (size_t axis = 0; axis < source->rank; axis++)
        if (c_is(source->strides[axis], 0))
            lanes.strides[axis] = source->strides[axis];
    lanes.extents = source->extents;
    return lanes;
}

static const char *clone_text(Emitter *emitter, const CValue *view)
{
    Text cells = text_in(emitter->arena);
    put_format(&cells, "%s, %s, %s", view->storage->text, view->origin->text, view->offset->text);
    for (size_t i = 0; i < 2 * view->rank; i++)
        put_format(&cells, ", %s",
                   (i < view->rank ? view->extents[i] : view->strides[i - view->rank])->text);
    return c_text(emitter, "run->clone(run, (CCell[]){%s}, %zu, %u)", text_string(&cells).bytes,
                  view->rank, view->element->size);
}

static CValue packed_like(Emitter *emitter, const CValue *model, CScalar *storage)
{
    CValue holder = {.storage = storage,
                     .element = model->element,
                     .is_counted = true,
                     .may_hold_poison = model->may_hold_poison};
    return packed_in(emitter, holder, model->rank, model->extents);
}

CValue c_clone(Emitter *emitter, const CValue *source)
{
    bool may_copy_poison = source->storage && source->may_hold_poison && !source->is_buffer;
    if (may_copy_poison)
        return packed_like(emitter, source, new_reference(emitter, clone_text(emitter, source)));
    CValue copy = c_new_array(emitter, source->element, source->rank, source->extents);
    copy_elements(emitter, copy, *source);
    return copy;
}

/* The operand's own storage if nothing else can see it, and else a copy. */
static CValue owned(Emitter *emitter, const CValue *source, CScalar **owed)
{
    CScalar *is_whole =
        c_apply(emitter, MEANS_equal, c_apply(emitter, MEANS_or, source->origin, source->offset),
                c_number(emitter, 0));
    CScalar *is_plain = c_apply(emitter, MEANS_and, is_whole, c_is_packed(emitter, source));
    const char *old = source->storage->text;
    CScalar *copy = c_define(emitter, emitter->wide, "0");
    emit_line(emitter, "if (UNLIKELY(!is_owned(%s) || !%s) && !(%s = %s)) %s", old, is_plain->text,
              copy->text, clone_text(emitter, source), c_leave(emitter));
    CScalar *storage =
        c_define(emitter, emitter->wide, c_text(emitter, "%s ?: %s", copy->text, old));
    *owed = c_define(emitter, emitter->wide, c_text(emitter, "%s ? %s : 0", copy->text, old));
    LIST_PUSH(emitter->arena, &emitter->made, copy);
    LIST_PUSH(emitter->arena, &emitter->owed, storage);
    CValue view = packed_like(emitter, source, storage);
    view.is_new = false;
    return view;
}

static CScalar **find_owed(const Emitter *emitter, const CScalar *storage)
{
    for (uint32_t i = 0; i < emitter->owed.count; i++)
        if (emitter->owed.items[i] == storage)
            return &emitter->owed.items[i];
    return NULL;
}

/* A view that the step has from the same variable would see the update. */
static bool is_only_view(const Emitter *emitter, size_t operand)
{
    for (size_t i = 0; i < emitter->step->operand_count; i++)
        if (i != operand && emitter->operands[i].storage == emitter->operands[operand].storage)
            return false;
    return operand < 64 && emitter->last_uses >> operand & 1;
}

CValue c_writable(Emitter *emitter, size_t operand)
{
    const CValue *source = &emitter->operands[operand];
    DECLINE_UNLESS(emitter, source->element);
    if (source->is_buffer)
        return *source;
    bool is_large = form_of(emitter->operand_types[operand]) == AS_VIEW;
    if (is_large && source->is_counted && is_only_view(emitter, operand))
        return owned(emitter, source, find_owed(emitter, source->storage));
    return c_clone(emitter, source);
}

/* Results. */

void keep_reference(Emitter *emitter, const CValue *value)
{
    CScalar **owed = find_owed(emitter, value->storage);
    if (owed)
        *owed = LIST_POP(emitter->owed);
    else
        LIST_PUSH(emitter->arena, &emitter->retained, value->storage);
}

/* From here on, the numbers that the type states are constants. */
static CValue as_typed_buffer(Emitter *emitter, CValue view, const Type *type)
{
    Layout layout;
    layout_of(type, &layout);
    view = c_spread(emitter, &view, view.rank, view.extents, NULL);
    for (size_t i = 0; i <= view.rank; i++) {
        int64_t stated = i < view.rank ? layout.strides[i] : layout.offset;
        CScalar **number = i < view.rank ? &view.strides[i] : &view.offset;
        if (stated != DYNAMIC) {
            require_that(emitter, MEANS_equal, *number, c_number(emitter, stated));
            *number = c_number(emitter, stated);
        }
    }
    return view;
}

static CValue in_storage(Emitter *emitter, const CValue *source)
{
    if (source->storage && source->may_hold_poison && !source->is_buffer)
        return c_clone(emitter, source);
    CValue copy = c_new_storage(emitter, source->element, source->rank, source->extents);
    copy_elements(emitter, copy, *source);
    return copy;
}

static bool repeats_elements(const CValue *view)
{
    for (size_t axis = 0; axis < view->rank; axis++)
        if (c_is(view->strides[axis], 0) && !c_is(view->extents[axis], 1))
            return true;
    return false;
}

/* A tensor that another one views cannot be updated in place. The interpreter would not write out a
 * large broadcast, so neither is that done here. */
static CValue as_tensor(Emitter *emitter, CValue view, Form form, bool may_be_view)
{
    enum { LARGEST_BROADCAST = 1 << 16 };
    bool has_unit_stride = view.rank == 0 || c_is(view.strides[view.rank - 1], 1);
    bool stays = view.storage && !view.is_buffer && (may_be_view || !view.is_counted);
    if (form == AS_LANES)
        return !view.storage || stays ? view : c_clone(emitter, &view);
    if (stays && has_unit_stride)
        return view;
    if (repeats_elements(&view))
        require_that(emitter, MEANS_less_equal_signed, c_count(emitter, view.rank, view.extents),
                     c_number(emitter, LARGEST_BROADCAST));
    return in_storage(emitter, &view);
}

static CValue as_result(Emitter *emitter, CValue view, const Type *type, bool may_be_view)
{
    Form form = form_of(type);
    DECLINE_UNLESS(emitter, form != AS_OBJECT);
    if (form == AS_MEMBERS || (form == AS_WORD && view.scalar))
        return form == AS_WORD ? c_word(view.scalar) : view;
    DECLINE_UNLESS(emitter, view.element && view.rank == type_extents(type).count &&
                                view.element->size == type_scalar(type)->size);
    if (form == AS_WORD) {
        ready_to_read(emitter, &view);
        return c_word(c_read(emitter, &view, NULL));
    }
    view = c_spread(emitter, &view, view.rank, view.extents, NULL);
    for (size_t axis = 0; axis < view.rank; axis++)
        if (type->extents[axis] != DYNAMIC)
            view.extents[axis] = c_number(emitter, type->extents[axis]);
    if (type->kind == TYPE_MEMREF)
        return as_typed_buffer(emitter, view, type);
    if (type->kind == TYPE_TENSOR)
        return as_tensor(emitter, view, form, may_be_view);
    return view.storage ? c_snapshot(emitter, &view) : view;
}

static void set_result(Emitter *emitter, size_t result, CValue value, bool may_be_view)
{
    value = as_result(emitter, value, emitter->result_types[result], may_be_view);
    if (value.is_counted)
        keep_reference(emitter, &value);
    value.bytes = NULL;
    value.is_new = value.is_writable = false;
    emitter->results[result] = value;
}

void give(Emitter *emitter, size_t result, CValue value)
{
    set_result(emitter, result, value, emitter->is_used_at_once || value.is_new);
}

void give_whole(Emitter *emitter, size_t result, CValue value)
{
    set_result(emitter, result, value, true);
}
