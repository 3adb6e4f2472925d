/* The C that moves values to and from cells, and into parameters. */
#include "ops/emit/parcels.h"

#include "ops/common/layout.h"

/* The numbers of a view, in the order of its cells. */
static CScalar **view_number(const CValue *view, size_t n)
{
    CValue *numbers = (CValue *)view;
    CScalar **first[] = {&numbers->storage, &numbers->origin, &numbers->offset};
    if (n < COUNT_OF(first))
        return first[n];
    n -= COUNT_OF(first);
    return n < view->rank ? &view->extents[n] : &view->strides[n - view->rank];
}

/* A view or an object with the numbers that its type fixes. The others are NULL. */
static CValue blank_view(Emitter *emitter, const Type *type, Form form)
{
    CValue view = {.is_counted = true, .may_hold_poison = emitter->expects_poison};
    if (form == AS_OBJECT)
        return view;
    view.element = type->element;
    view.is_buffer = type->kind == TYPE_MEMREF;
    view.rank = (size_t)type->rank;
    view.extents = EMITTER_ARRAY(emitter, CScalar *, view.rank);
    view.strides = EMITTER_ARRAY(emitter, CScalar *, view.rank);
    Layout layout = {.offset = DYNAMIC};
    for (size_t axis = 0; axis < view.rank; axis++)
        layout_add_axis(&layout, type->extents[axis], axis + 1 == view.rank ? 1 : DYNAMIC);
    if (view.is_buffer)
        layout_of(type, &layout);
    view.offset = layout.offset == DYNAMIC ? NULL : c_number(emitter, layout.offset);
    for (size_t axis = 0; axis < view.rank; axis++) {
        if (type->extents[axis] != DYNAMIC)
            view.extents[axis] = c_number(emitter, type->extents[axis]);
        if (layout.strides[axis] != DYNAMIC)
            view.strides[axis] = c_number(emitter, layout.strides[axis]);
    }
    return view;
}

const char *declare_cells(Emitter *emitter, size_t count)
{
    const char *name = c_text(emitter, "c%u", emitter->name_count++);
    put_format(emitter->declarations, "CCell %s[%zu];\n", name, count + 1);
    emitter->frame_size += count * sizeof(CCell);
    return name;
}

static CValue lanes_in(Emitter *emitter, const Type *type, CArray *array, size_t first_cell)
{
    CValue holder = {.array = array,
                     .element = type->element,
                     .origin = c_number(emitter, (int64_t)(first_cell * sizeof(CCell)))};
    return c_packed_view(emitter, &holder, (size_t)type->rank,
                         c_numbers(emitter, type_extents(type)));
}

/* Storing. */

static void store_number(Emitter *emitter, CArray *cells, size_t cell, const CScalar *number)
{
    if (number->known.kind == FACT_POISON)
        memset(cells->poison + cell * sizeof(CCell), true, number->type->size);
    else
        emit_line(emitter, "%s[%zu] = %s;", cells->name, cell, c_bits(emitter, number));
}

static Form form_held(const Type *type, const CValue *value)
{
    return value->storage && value->element ? AS_VIEW : form_of(type);
}

static void store_value(Emitter *emitter, const Type *type, const CValue *value, CArray *cells,
                        size_t first)
{
    Form form = form_held(type, value);
    if (form == AS_WORD) {
        store_number(emitter, cells, first, value->scalar);
    } else if (form == AS_LANES) {
        CValue target = lanes_in(emitter, type, cells, first);
        target.is_new = true;
        copy_elements(emitter, target, *value);
    } else if (form == AS_MEMBERS) {
        for (size_t i = 0; i < (size_t)type->member_count; i++) {
            const Type *member = type_member(type, i);
            store_value(emitter, member, &value->members[i], cells, first);
            first += parcel_length(member, form_of(member));
        }
    } else {
        for (size_t n = 0; n < parcel_length(type, form); n++)
            store_number(emitter, cells, first + n, *view_number(value, n));
    }
}

Parcel store_parcel(Emitter *emitter, const Type *type, const CValue *value, const char *cells,
                    uint32_t *count)
{
    Parcel parcel = {type, form_held(type, value), *count, .is_counted = value->is_counted};
    size_t size = parcel_length(type, parcel.form) * sizeof(CCell);
    CArray own = {c_text(emitter, "(%s + %u)", cells, *count),
                  EMITTER_ARRAY(emitter, uint8_t, size), size};
    store_value(emitter, type, value, &own, 0);
    if (memchr(own.poison, true, size))
        parcel.poison = arena_copy(emitter->kept, own.poison, size);
    *count += (uint32_t)(size / sizeof(CCell));
    return parcel;
}

/* Loading. */

static CScalar *load_number(Emitter *emitter, const Type *type, const CArray *cells, size_t cell)
{
    if (cells->poison && cells->poison[cell * sizeof(CCell)])
        return c_poison(emitter, type);
    return c_define(emitter, type,
                    c_from_bits(emitter, type, c_text(emitter, "%s[%zu]", cells->name, cell)));
}

static CValue load_value(Emitter *emitter, const Type *type, CArray *cells, size_t first)
{
    Form form = form_of(type);
    if (form == AS_WORD)
        return c_word(load_number(emitter, type, cells, first));
    if (form == AS_LANES)
        return lanes_in(emitter, type, cells, first);
    if (form == AS_MEMBERS) {
        CValue *members = EMITTER_ARRAY(emitter, CValue, type->member_count);
        for (size_t i = 0; i < (size_t)type->member_count; i++) {
            const Type *member = type_member(type, i);
            members[i] = load_value(emitter, member, cells, first);
            first += parcel_length(member, form_of(member));
        }
        return (CValue){.members = members};
    }
    CValue view = blank_view(emitter, type, form);
    for (size_t n = 0; n < parcel_length(type, form); n++)
        if (!*view_number(&view, n))
            *view_number(&view, n) = load_number(emitter, emitter->wide, cells, first + n);
    return view;
}

CValue load_parcel(Emitter *emitter, const Parcel *parcel, const char *cells)
{
    CArray own = {c_text(emitter, "(%s + %u)", cells, parcel->first_cell),
                  (uint8_t *)parcel->poison,
                  parcel_length(parcel->type, parcel->form) * sizeof(CCell)};
    CValue value = load_value(emitter, parcel->type, COPY_ARRAY(emitter->arena, &own, 1), 0);
    value.is_counted = parcel->is_counted;
    return value;
}

/* Parameters. */

CValue as_parameter(Emitter *emitter, const Type *type, CValue value)
{
    Form form = form_of(type);
    for (size_t i = 0; form == AS_MEMBERS && i < (size_t)type->member_count; i++)
        as_parameter(emitter, type_member(type, i), value.members[i]);
    if (form != AS_WORD && form != AS_LANES)
        return value;
    ready_to_read(emitter, &value);
    return value.storage ? c_snapshot(emitter, &value) : value;
}

static CScalar *variable_at(Emitter *emitter, const Type *type, unsigned depth)
{
    CScalar *variable = c_variable(emitter, type);
    variable->depth = depth;
    return variable;
}

CValue new_parameter(Emitter *emitter, const Type *type, unsigned depth)
{
    Form form = form_of(type);
    if (form == AS_WORD)
        return c_word(variable_at(emitter, type, depth));
    if (form == AS_LANES) {
        size_t count = parcel_length(type, form);
        CArray array = {declare_cells(emitter, count), NULL, count * sizeof(CCell)};
        return lanes_in(emitter, type, COPY_ARRAY(emitter->arena, &array, 1), 0);
    }
    if (form == AS_MEMBERS) {
        CValue *members = EMITTER_ARRAY(emitter, CValue, type->member_count);
        for (size_t i = 0; i < (size_t)type->member_count; i++)
            members[i] = new_parameter(emitter, type_member(type, i), depth);
        return (CValue){.members = members};
    }
    CValue view = blank_view(emitter, type, form);
    for (size_t n = 0; n < parcel_length(type, form); n++)
        if (!*view_number(&view, n))
            *view_number(&view, n) = variable_at(emitter, emitter->wide, depth);
    return view;
}

void assign_parameter(Emitter *emitter, const Type *type, const CValue *target,
                      const CValue *source)
{
    Form form = form_of(type);
    if (form == AS_WORD) {
        emit_line(emitter, "%s = %s;", target->scalar->text, source->scalar->text);
    } else if (form == AS_LANES) {
        copy_elements(emitter, *target, *source);
    } else if (form == AS_MEMBERS) {
        for (size_t i = 0; i < (size_t)type->member_count; i++)
            assign_parameter(emitter, type_member(type, i), &target->members[i],
                             &source->members[i]);
    } else {
        for (size_t n = 0; n < parcel_length(type, form); n++)
            if (!c_is_constant(*view_number(target, n)))
                emit_line(emitter, "%s = %s;", (*view_number(target, n))->text,
                          (*view_number(source, n))->text);
    }
}

bool never_changes(const Type *type)
{
    Form form = form_of(type);
    for (size_t i = 0; form == AS_MEMBERS && i < (size_t)type->member_count; i++)
        if (!never_changes(type_member(type, i)))
            return false;
    return form == AS_WORD || form == AS_MEMBERS || (form == AS_VIEW && type->kind == TYPE_MEMREF);
}

CValue alias_of(Emitter *emitter, const Type *type, const CValue *source)
{
    if (form_of(type) != AS_VIEW)
        return *source;
    CValue view = blank_view(emitter, type, AS_VIEW);
    for (size_t n = 0; n < parcel_length(type, AS_VIEW); n++)
        if (!*view_number(&view, n))
            *view_number(&view, n) = *view_number(source, n);
    view.may_hold_poison = source->may_hold_poison;
    return view;
}
