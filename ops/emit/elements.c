/* Reads and writes the elements of views. */
#include "ops/emit/lane_marks.h"

static const char *place_text(Emitter *emitter, const CValue *view, CScalar **position)
{
    Text text = text_in(emitter->arena);
    put_format(&text, "%s + %u * (%s", view->origin->text, view->element->size, view->offset->text);
    for (size_t axis = 0; axis < view->rank; axis++)
        if (!c_is(position[axis], 0) && !c_is(view->strides[axis], 0))
            put_format(&text, " + %s * %s", position[axis]->text, view->strides[axis]->text);
    put_char(&text, ')');
    return text_string(&text).bytes;
}

static const char *element_text(Emitter *emitter, const CValue *view, CScalar **position)
{
    return c_text(emitter, "FIELD(any_%s, %s, %s)", c_type(view->element),
                  view->array ? view->array->name : view->bytes->text,
                  place_text(emitter, view, position));
}

/* The arguments of the preamble's functions on marks. */
static const char *marks_text(Emitter *emitter, const CValue *view, CScalar **position)
{
    return c_text(emitter, "%s, %s, %u", view->storage->text, place_text(emitter, view, position),
                  view->element->size);
}

CScalar *c_read(Emitter *emitter, const CValue *view, CScalar **position)
{
    if (view->scalar)
        return view->scalar;
    return c_define(emitter, view->element, element_text(emitter, view, position));
}

void c_write(Emitter *emitter, const CValue *view, CScalar **position, CScalar *element)
{
    DECLINE_UNLESS(emitter, element->known.kind != FACT_POISON);
    (view->is_new ? emit_line : emit_effect)(emitter, "%s = %s;",
                                             element_text(emitter, view, position), element->text);
    if (view->storage && view->may_hold_poison)
        emit_line(emitter, "define(run, %s);", marks_text(emitter, view, position));
}

/* Loops. */

/* The compiler would unroll a short loop before it looks for vectors. */
static bool is_worth_vectors(const CScalar *extent)
{
    enum { FEWEST_LANES = 4 };
    return c_is_constant(extent) && extent->known.word >= FEWEST_LANES;
}

CScalar **open_loops(Emitter *emitter, size_t rank, CScalar **extents)
{
    CScalar **counters = EMITTER_ARRAY(emitter, CScalar *, rank);
    size_t innermost = 0;
    for (size_t axis = 0; axis < rank; axis++)
        innermost = c_is(extents[axis], 1) ? innermost : axis;
    for (size_t axis = 0; axis < rank; axis++) {
        if (c_is(extents[axis], 1)) {
            counters[axis] = c_number(emitter, 0);
            continue;
        }
        counters[axis] = c_variable(emitter, emitter->wide);
        if (axis == innermost && is_worth_vectors(extents[axis]))
            emit_line(emitter, "KEEP_LOOP");
        const char *counter = counters[axis]->text;
        emit_line(emitter, "for (%s = 0; %s < %s; %s++) {", counter, counter, extents[axis]->text,
                  counter);
    }
    emitter->spot.nesting++;
    return counters;
}

CScalar **open_loops_for(Emitter *emitter, const CValue *target)
{
    size_t order[MAX_RANK];
    size_t count = 0;
    for (int moves = 0; moves < 2; moves++)
        for (size_t axis = 0; axis < target->rank; axis++)
            if (c_is(target->strides[axis], 0) != moves)
                order[count++] = axis;
    CScalar **extents = EMITTER_ARRAY(emitter, CScalar *, count);
    for (size_t i = 0; i < count; i++)
        extents[i] = target->extents[order[i]];
    CScalar **counters = open_loops(emitter, count, extents);
    CScalar **position = EMITTER_ARRAY(emitter, CScalar *, count);
    for (size_t i = 0; i < count; i++)
        position[order[i]] = counters[i];
    return position;
}

void close_loops(Emitter *emitter, size_t rank, CScalar **extents)
{
    for (size_t axis = 0; axis < rank; axis++)
        if (!c_is(extents[axis], 1))
            emit_line(emitter, "}");
    emitter->spot.nesting--;
}

/* Poison in arrays of the C. */

static bool lies_at_constants(const CValue *view)
{
    bool is_constant = c_is_constant(view->origin) && c_is_constant(view->offset);
    for (size_t axis = 0; axis < view->rank; axis++)
        is_constant &= c_is_constant(view->extents[axis]) && c_is_constant(view->strides[axis]);
    return is_constant;
}

static uint8_t *poison_at(const CValue *view, const int64_t *position)
{
    uint64_t place = view->offset->known.word;
    for (size_t axis = 0; axis < view->rank; axis++)
        place += (uint64_t)position[axis] * view->strides[axis]->known.word;
    return view->array->poison + view->origin->known.word + place * view->element->size;
}

static Integers constant_extents(Emitter *emitter, const CValue *view)
{
    DECLINE_UNLESS(emitter, lies_at_constants(view));
    int64_t *extents = EMITTER_ARRAY(emitter, int64_t, view->rank);
    for (size_t axis = 0; axis < view->rank; axis++)
        extents[axis] = (int64_t)view->extents[axis]->known.word;
    return (Integers){extents, view->rank};
}

static bool has_marks(const CValue *view)
{
    return view->array && view->array->poison &&
           memchr(view->array->poison, true, view->array->size);
}

static bool is_poison_at(const CValue *view, const int64_t *position)
{
    if (view->scalar)
        return view->scalar->known.kind == FACT_POISON;
    return view->array && view->array->poison && *poison_at(view, position);
}

static bool is_known_to_hold_poison(Emitter *emitter, const CValue *view)
{
    if (!has_marks(view))
        return view->scalar && is_poison_at(view, NULL);
    EACH_POSITION (cursor, constant_extents(emitter, view))
        if (is_poison_at(view, cursor.position))
            return true;
    return false;
}

static void copy_marks(Emitter *emitter, const CValue *target, const CValue *source)
{
    CArray *array = target->array;
    array->poison = array->poison ?: EMITTER_ARRAY(emitter, uint8_t, array->size);
    EACH_POSITION (cursor, constant_extents(emitter, target))
        memset(poison_at(target, cursor.position), is_poison_at(source, cursor.position),
               target->element->size);
}

/* Tests. */

static CScalar *storage_field(Emitter *emitter, const CValue *view, const Type *type,
                              const char *field)
{
    return c_derive(emitter, type, view->storage, view->is_buffer,
                    c_text(emitter, "FIELD(%s, %s, %s)", c_type(type), view->storage->text, field));
}

static void require_unset(Emitter *emitter, const CValue *view, const Type *type, const char *field)
{
    require_that(emitter, MEANS_equal, storage_field(emitter, view, type, field),
                 c_constant(emitter, type, 0));
}

CScalar *c_last_place(Emitter *emitter, const CValue *view)
{
    CScalar *last = view->offset;
    for (size_t axis = 0; axis < view->rank; axis++) {
        require_that(emitter, MEANS_greater_equal_signed, view->strides[axis],
                     c_number(emitter, 0));
        CScalar *steps = c_add(emitter, view->extents[axis], c_number(emitter, -1));
        last = c_exactly(emitter, MEANS_add, last,
                         c_exactly(emitter, MEANS_multiply, steps, view->strides[axis]));
    }
    return last;
}

void require_backed(Emitter *emitter, const CValue *view)
{
    DECLINE_UNLESS(emitter, emitter->caution != CAUTIOUS);
    CScalar *zero = c_number(emitter, 0);
    CScalar *last = c_last_place(emitter, view);
    CScalar *room = c_apply(emitter, MEANS_subtract,
                            storage_field(emitter, view, emitter->wide, "SIZE"), view->origin);
    require_that(emitter, MEANS_greater_equal_signed, view->origin, zero);
    require_that(emitter, MEANS_greater_equal_signed, view->offset, zero);
    require_that(
        emitter, MEANS_less_signed, last,
        c_apply(emitter, MEANS_divide_signed, room, c_number(emitter, view->element->size)));
}

void ready_to_read_some(Emitter *emitter, CValue *view)
{
    DECLINE_UNLESS(emitter, view->element && form_of(view->element) == AS_WORD);
    if (!view->storage || view->bytes)
        return;
    if (view->is_buffer && !view->is_bounded && emitter->expects_frees)
        require_unset(emitter, view, type_bool(emitter->host.context), "IS_FREED");
    if (!view->may_hold_poison && !view->is_new)
        require_unset(emitter, view, emitter->wide, "DEFINED");
    view->storage->is_unseen &= view->may_hold_poison;
    view->bytes = storage_field(emitter, view, emitter->wide, "BYTES");
}

void require_defined(Emitter *emitter, const CValue *view, CScalar **position)
{
    DECLINE_UNLESS(emitter, !is_known_to_hold_poison(emitter, view));
    if (has_lane_marks(view) && position)
        require(emitter, c_is_defined(emitter, view, position));
    else
        emitter->has_missed_marks |= has_lane_marks(view);
    if (view->storage && view->may_hold_poison)
        emit_line(emitter, "if (UNLIKELY(!is_defined(%s))) %s", marks_text(emitter, view, position),
                  c_leave(emitter));
}

/* Opens a block that runs if the storage has marks, and in it loops over the view's rows of
 * adjacent elements. It gives the arguments of a function on one row's marks. */
static const char *open_marked_rows(Emitter *emitter, const CValue *view, CValue *rows)
{
    CScalar *size = c_number(emitter, view->element->size);
    *rows = *view;
    while (rows->rank > 0 &&
           (c_is(view->extents[rows->rank - 1], 1) ||
            (c_is_constant(size) &&
             c_is(view->strides[rows->rank - 1], size->known.word / view->element->size))))
        size = c_multiply(emitter, size, view->extents[--rows->rank]);
    emit_line(emitter, "if (FIELD(char *, %s, DEFINED)) {", view->storage->text);
    CScalar **position = open_loops(emitter, rows->rank, rows->extents);
    return c_text(emitter, "%s, %s, %s", view->storage->text, place_text(emitter, rows, position),
                  size->text);
}

static void close_marked_rows(Emitter *emitter, const CValue *rows)
{
    close_loops(emitter, rows->rank, rows->extents);
    emit_line(emitter, "}");
}

void ready_to_read(Emitter *emitter, CValue *view)
{
    ready_to_read_some(emitter, view);
    if (!view->storage || !view->may_hold_poison || view->rank == 0) {
        require_defined(emitter, view, NULL);
        return;
    }
    CValue rows;
    const char *row = open_marked_rows(emitter, view, &rows);
    emit_line(emitter, "if (UNLIKELY(!are_defined(%s))) %s", row, c_leave(emitter));
    close_marked_rows(emitter, &rows);
}

void ready_to_write(Emitter *emitter, CValue *view)
{
    view->may_hold_poison |= view->storage && view->storage->is_unseen;
    ready_to_read_some(emitter, view);
    if (view->is_buffer && !view->is_writable)
        require_unset(emitter, view, type_bool(emitter->host.context), "IS_READ_ONLY");
    view->is_writable = true;
}

/* Whole views. */

/* If each trip writes the bytes that follow those of the last, they can all be marked at once. It
 * gives a constant of the C that says whether they are. */
static const char *mark_before_loop(Emitter *emitter, const CValue *view)
{
    CLoop *loop = emitter->spot.loop;
    CScalar *parts[] = {view->origin, view->offset};
    bool is_row = view->rank == 0 ||
                  (view->rank == 1 && c_is_constant(view->extents[0]) && c_is(view->strides[0], 1));
    if (!is_row || !have_ends(emitter, parts, 2) || !c_is_settled(emitter, view->storage) ||
        loop->needs_exact_marks)
        return "false";
    int64_t size = (int64_t)(view->rank ? view->extents[0]->known.word : 1) * view->element->size;
    if (size_add(pace_of(emitter, view->origin),
                 size_multiply(pace_of(emitter, view->offset), view->element->size)) != size)
        return "false";
    const char *places[2];
    for (size_t end = 0; end < 2; end++)
        places[end] = c_text(emitter, "(%s + %u * %s)", ends_of(emitter, view->origin)[end]->text,
                             view->element->size, ends_of(emitter, view->offset)[end]->text);
    put_format(&loop->early_marks, "run->define(run, %s, %s, %s - %s + %lld);\n",
               view->storage->text, places[0], places[1], places[0], (long long)size);
    return loop->marks_early;
}

/* The marks come in loops of their own, so that those of the elements can use vectors. */
void mark_defined(Emitter *emitter, const CValue *view)
{
    if (!view->storage || !view->may_hold_poison)
        return;
    emit_line(emitter, "if (!%s) {", mark_before_loop(emitter, view));
    if (view->rank == 0) {
        emit_line(emitter, "define(run, %s);", marks_text(emitter, view, NULL));
    } else {
        CValue rows;
        emit_line(emitter, "run->define(run, %s);", open_marked_rows(emitter, view, &rows));
        close_marked_rows(emitter, &rows);
    }
    emit_line(emitter, "}");
}

void copy_elements(Emitter *emitter, CValue target, CValue source)
{
    bool copies_poison = target.array && is_known_to_hold_poison(emitter, &source);
    emitter->has_missed_marks |= has_lane_marks(&source);
    if (!copies_poison)
        ready_to_read(emitter, &source);
    ready_to_write(emitter, &target);
    if (copies_poison || has_marks(&target))
        copy_marks(emitter, &target, &source);
    if (copies_poison && source.scalar)
        source.scalar = c_constant(emitter, source.element, 0);
    CValue unmarked = target;
    unmarked.may_hold_poison = false;
    CScalar **position = open_loops(emitter, target.rank, target.extents);
    c_write(emitter, &unmarked, position, c_read(emitter, &source, position));
    close_loops(emitter, target.rank, target.extents);
    mark_defined(emitter, &target);
}

static bool are_same_view(const CValue *a, const CValue *b)
{
    bool is_same = a->storage == b->storage && c_are_same(a->origin, b->origin) &&
                   c_are_same(a->offset, b->offset);
    for (size_t axis = 0; axis < a->rank; axis++)
        is_same &= c_are_same(a->strides[axis], b->strides[axis]);
    return is_same;
}

/* Bufferization often copies a tile onto itself. */
void copy_between_buffers(Emitter *emitter, CValue target, CValue source)
{
    if (are_same_view(&target, &source)) {
        ready_to_write(emitter, &target);
        return;
    }
    bool is_small = lies_in_few_lanes(emitter, source.rank, source.extents);
    if (is_small) {
        source = c_clone(emitter, &source);
    } else {
        DECLINE_UNLESS(emitter, emitter->caution != CAUTIOUS);
        require_that(emitter, MEANS_not_equal, target.storage, source.storage);
    }
    copy_elements(emitter, target, source);
}

/* Marks the lanes of the target that are poison in the source. The C computes them all the same. */
static CValue pass_poison_on(Emitter *emitter, const CValue *target, CValue source)
{
    CArray *array = target->array;
    array->poison = array->poison ?: EMITTER_ARRAY(emitter, uint8_t, array->size);
    EACH_POSITION (cursor, constant_extents(emitter, target))
        if (is_poison_at(&source, cursor.position))
            memset(poison_at(target, cursor.position), true, target->element->size);
    source.array = COPY_ARRAY(emitter->arena, source.array, 1);
    source.array->poison = NULL;
    return source;
}

void map_elements(Emitter *emitter, CValue target, Scalar scalar, const CValue *operands)
{
    const Laws *laws = &meaning_laws[scalar.meaning];
    bool passes_poison_on =
        target.is_new && target.array && laws->failure == NEVER && scalar.meaning != MEANS_select;
    CValue views[3];
    CScalar *elements[3];
    for (size_t i = 0; i < laws->arity; i++) {
        views[i] = passes_poison_on && has_marks(&operands[i])
                       ? pass_poison_on(emitter, &target, operands[i])
                       : operands[i];
        views[i] = without_lane_marks(emitter, views[i]);
        ready_to_read(emitter, &views[i]);
    }
    ready_to_write(emitter, &target);
    pass_lane_marks_on(emitter, &target, scalar.meaning, operands, laws->arity);
    CScalar **position = open_loops(emitter, target.rank, target.extents);
    for (size_t i = 0; i < laws->arity; i++)
        elements[i] = c_read(emitter, &views[i], position);
    c_write(emitter, &target, position, emit_scalar(emitter, scalar, elements));
    close_loops(emitter, target.rank, target.extents);
}
