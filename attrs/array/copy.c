/* Whole-array copies and comparisons, over one walk of two strided views. */
#include "attrs/array/observer.h"
#include "attrs/array/stream.h"

/* The elements that are worth a thread. */
enum { COPY_GRAIN = 1 << 15 };

/* Two views of equal extents, with adjacent axes merged where both allow it. The last axis is a
 * row, and the others are counted by a cursor. Strides are in bytes. */
typedef struct Rows {
    size_t outer_rank;
    int64_t extents[MAX_RANK + 1];
    int64_t strides[2][MAX_RANK + 1];
    int64_t first[2];
} Rows;

static bool merges_with_last(const Rows *rows, size_t last, const Array *const *views, size_t axis)
{
    for (size_t side = 0; side < 2; side++) {
        int64_t stride = views[side]->strides[axis] * views[side]->element->size;
        if (rows->strides[side][last] != stride * views[side]->extents[axis])
            return false;
    }
    return true;
}

/* An axis along which neither view moves is skipped, so that huge splats cost nothing. */
static void plan_rows(Rows *rows, const Array *a, const Array *b)
{
    const Array *views[] = {a, b};
    size_t rank = 0;
    for (size_t axis = 0; axis < a->rank; axis++) {
        if (a->extents[axis] == 1 || (a->strides[axis] == 0 && b->strides[axis] == 0))
            continue;
        if (rank > 0 && merges_with_last(rows, rank - 1, views, axis))
            rows->extents[rank - 1] *= a->extents[axis];
        else
            rows->extents[rank++] = a->extents[axis];
        for (size_t side = 0; side < 2; side++)
            rows->strides[side][rank - 1] = views[side]->strides[axis] * views[side]->element->size;
    }
    rows->outer_rank = rank > 0 ? rank - 1 : 0;
    if (rank == 0)
        rows->extents[0] = 1;
    for (size_t side = 0; side < 2; side++) {
        rows->first[side] = (int64_t)array_byte(views[side], views[side]->offset);
        if (rank == 0)
            rows->strides[side][0] = views[side]->element->size;
    }
}

typedef struct Row {
    Storage *storage;
    int64_t start, stride, length;
} Row;

static Row row_at(const Rows *rows, size_t side, const Array *array, const int64_t *position)
{
    size_t last = rows->outer_rank;
    Row row = {array->storage, rows->first[side], rows->strides[side][last], rows->extents[last]};
    for (size_t axis = 0; axis < last; axis++)
        row.start += position[axis] * rows->strides[side][axis];
    return row;
}

static Integers outer_extents(const Rows *rows)
{
    return (Integers){rows->extents, rows->outer_rank};
}

INLINE void copy_elements(Row to, Row from, size_t size)
{
    uint8_t *target = to.storage->bytes + to.start;
    const uint8_t *source = from.storage->bytes + from.start;
    for (int64_t i = 0; i < to.length; i++)
        memcpy(target + i * to.stride, source + i * from.stride, size);
}

static void copy_bytes(Row to, Row from, int64_t size)
{
    if (to.stride == size)
        pack_elements(to.storage->bytes + to.start, from.storage->bytes + from.start, from.stride,
                      (size_t)to.length, (size_t)size);
    else if (size == 1)
        copy_elements(to, from, 1);
    else if (size == 2)
        copy_elements(to, from, 2);
    else if (size == 4)
        copy_elements(to, from, 4);
    else if (size == 8)
        copy_elements(to, from, 8);
    else
        copy_elements(to, from, (size_t)size);
}

static bool is_defined_at(Row row, int64_t i, int64_t byte)
{
    return !row.storage->defined || row.storage->defined[row.start + i * row.stride + byte];
}

static bool has_poison_at(Row row, int64_t i, int64_t size)
{
    const uint8_t *defined = row.storage->defined;
    return defined && memchr(defined + row.start + i * row.stride, 0, (size_t)size);
}

/* Copies the poison of one element, a run of equal bytes at a time. */
static void copy_element_poison(Context *context, Row to, Row from, int64_t i, int64_t size)
{
    for (int64_t start = 0, end = 0; start < size; start = end) {
        bool is_defined = is_defined_at(from, i, start);
        while (end < size && is_defined_at(from, i, end) == is_defined)
            end++;
        storage_mark(context, to.storage, (size_t)(to.start + i * to.stride + start),
                     (size_t)(end - start), is_defined);
    }
}

static void copy_poison(Context *context, Row to, Row from, int64_t size)
{
    const Storage *source = from.storage;
    bool is_uniform = !source->defined || source->poison_count == source->size;
    if (is_uniform && to.stride == size) {
        storage_mark(context, to.storage, (size_t)to.start, (size_t)(to.length * size),
                     !source->defined);
        return;
    }
    for (int64_t i = 0; i < to.length; i++)
        copy_element_poison(context, to, from, i, size);
}

/* A large copy without poison, as pieces of rows for several threads. */
typedef struct LargeCopy {
    const Rows *rows;
    const Array *target, *source;
    int64_t row_count, pieces_in_row, piece_length;
    /* If so, the first piece of every row is copied before the second of any. */
    bool is_transposing;
} LargeCopy;

static Row piece_of_row(const LargeCopy *copy, Row row, int64_t piece)
{
    row.start += piece * copy->piece_length * row.stride;
    row.length = smaller(copy->piece_length, row.length - piece * copy->piece_length);
    return row;
}

static void copy_pieces(void *data, size_t first, size_t end)
{
    const LargeCopy *copy = data;
    const Rows *rows = copy->rows;
    int64_t number = (int64_t)first;
    int64_t row = copy->is_transposing ? number % copy->row_count : number / copy->pieces_in_row;
    int64_t piece = copy->is_transposing ? number / copy->row_count : number % copy->pieces_in_row;
    Cursor cursor = cursor_start(outer_extents(rows));
    nth_position(cursor.extents, row, cursor.position);
    for (; first < end; first++) {
        copy_bytes(piece_of_row(copy, row_at(rows, 0, copy->target, cursor.position), piece),
                   piece_of_row(copy, row_at(rows, 1, copy->source, cursor.position), piece),
                   copy->target->element->size);
        if (!copy->is_transposing && ++piece < copy->pieces_in_row)
            continue;
        cursor_advance(&cursor);
        piece = copy->is_transposing ? piece + cursor.is_done : 0;
        cursor.is_done = false;
    }
}

/* A row that steps across cache lines is cut short, so that the next rows find those lines. */
static void copy_in_parallel(Context *context, const Rows *rows, const Array *target,
                             const Array *source)
{
    enum { LONG_PIECE = 1 << 14, SHORT_PIECE = 64 };
    size_t last = rows->outer_rank;
    LargeCopy copy = {rows, target, source, .row_count = extents_product(outer_extents(rows))};
    copy.is_transposing = last > 0 && rows->strides[1][last] >= CACHE_LINE;
    copy.piece_length =
        smaller(rows->extents[last], copy.is_transposing ? SHORT_PIECE : LONG_PIECE);
    copy.pieces_in_row = divide_up(rows->extents[last], copy.piece_length);
    parallel_for(context, (size_t)(copy.row_count * copy.pieces_in_row),
                 (size_t)(COPY_GRAIN / copy.piece_length), copy_pieces, &copy);
}

void array_copy(Context *context, const Array *target, const Array *source)
{
    int64_t count = array_count(target);
    if (count == 0)
        return;
    array_compute(context, source);
    if (target->storage == source->storage)
        source = array_clone(context, source);
    report_write(context, (ArrayWrite){&target, &source, 1, 1});
    Rows rows;
    plan_rows(&rows, target, source);
    /* A buffer's elements may overlap one another, and then their order matters. */
    if (count >= COPY_GRAIN && !target->storage->is_buffer && !target->storage->defined &&
        !source->storage->defined) {
        copy_in_parallel(context, &rows, target, source);
        return;
    }
    EACH_POSITION (cursor, outer_extents(&rows)) {
        Row to = row_at(&rows, 0, target, cursor.position);
        Row from = row_at(&rows, 1, source, cursor.position);
        copy_bytes(to, from, target->element->size);
        if (to.storage->defined || from.storage->defined)
            copy_poison(context, to, from, target->element->size);
    }
}

void array_fill(Context *context, const Array *target, Fact value)
{
    array_copy(context, target,
               array_splat(context, target->element, array_extents(target), value));
}

/* A splat above this size is cloned with copy-on-write pages. A smaller one is quicker to fill. */
enum { HUGE_ARRAY = 256 << 20 };

Array *array_clone(Context *context, const Array *source)
{
    const Storage *storage = source->storage;
    if (storage->defined && storage->poison_count == storage->size)
        return array_new_poison(context, source->element, array_extents(source));
    array_compute(context, source);
    Array *clone = array_new_dirty(context, source->element, array_extents(source));
    if (clone->storage->size >= HUGE_ARRAY && array_is_splat(source) && !storage->defined) {
        memcpy(clone->storage->bytes, array_data(source), source->element->size);
        block_repeat(context, clone->storage->bytes, source->element->size);
    } else {
        array_copy(context, clone, source);
    }
    return clone;
}

Array *array_pack(Context *context, const Array *source)
{
    array_compute(context, source);
    if (!array_is_packed(source))
        return array_clone(context, source);
    return array_view(context, source, array_extents(source), source->strides);
}

static bool rows_equal(Row a, Row b, int64_t size)
{
    const uint8_t *left = a.storage->bytes + a.start;
    const uint8_t *right = b.storage->bytes + b.start;
    if (a.stride == size && b.stride == size && !a.storage->defined && !b.storage->defined)
        return memcmp(left, right, (size_t)(a.length * size)) == 0;
    for (int64_t i = 0; i < a.length; i++) {
        if (memcmp(left + i * a.stride, right + i * b.stride, (size_t)size) != 0)
            return false;
        for (int64_t byte = 0; byte < size; byte++)
            if (is_defined_at(a, i, byte) != is_defined_at(b, i, byte))
                return false;
    }
    return true;
}

static bool same_view(const Array *a, const Array *b)
{
    return a->storage == b->storage && a->origin == b->origin && a->offset == b->offset &&
           integers_equal((Integers){a->strides, a->rank}, (Integers){b->strides, b->rank});
}

static bool elements_equal(const Array *a, const Array *b)
{
    Rows rows;
    plan_rows(&rows, a, b);
    EACH_POSITION (cursor, outer_extents(&rows))
        if (!rows_equal(row_at(&rows, 0, a, cursor.position), row_at(&rows, 1, b, cursor.position),
                        a->element->size))
            return false;
    return true;
}

bool array_equal(const Array *a, const Array *b)
{
    if (a->element != b->element || !integers_equal(array_extents(a), array_extents(b)))
        return false;
    if (same_view(a, b))
        return true;
    if (a->storage->is_buffer || b->storage->is_buffer)
        return false;
    return array_count(a) == 0 || elements_equal(a, b);
}

bool array_is_uniform(const Array *array)
{
    int64_t still[MAX_RANK];
    memset(still, 0, array->rank * sizeof(int64_t));
    Array first = *array;
    first.strides = still;
    return array_count(array) > 0 && elements_equal(array, &first);
}

static bool row_has_poison(Row row, int64_t size)
{
    if (row.stride == size || row.stride == 0)
        return has_poison_at(row, 0, row.stride == 0 ? size : row.length * size);
    for (int64_t i = 0; i < row.length; i++)
        if (has_poison_at(row, i, size))
            return true;
    return false;
}

bool array_has_poison(const Array *array)
{
    if (!array->storage->defined || array_count(array) == 0)
        return false;
    Rows rows;
    plan_rows(&rows, array, array);
    EACH_POSITION (cursor, outer_extents(&rows)) {
        Row row = row_at(&rows, 0, array, cursor.position);
        if (row_has_poison(row, array->element->size))
            return true;
    }
    return false;
}
