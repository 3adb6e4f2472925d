#include "interp/debugger/journal.h"

enum { MOST_ENTRIES = 1 << 21 };

/* MARKED_IF_WRITTEN is for an element that may still be the zero that its array was made with, as
 * a total may. It is no loss if no write explains that. */
typedef enum Mark { UNMARKED, MARKED_IF_WRITTEN, MARKED } Mark;

/* A storage that the journal has seen, and retains. */
typedef struct TrackedStorage {
    Storage *storage;
    /* Its size then: a buffer may be freed by the op. */
    size_t size;
    /* One for each byte. NULL until one is marked. */
    uint8_t *marks;
} TrackedStorage;

/* An ArrayWrite, with copies of its views. One that sets a single element has its `value`. */
typedef struct JournalEntry {
    Array *views;
    uint32_t target_count, source_count;
    Fact value;
} JournalEntry;

struct Journal {
    ArrayObserver observer;
    Context *context;
    Arena arena;
    /* By the address of the storage. */
    Table storages;
    LIST(JournalEntry) entries;
    bool has_overflowed;
    /* The element that was last read, and its value, which is retained. */
    Array last_read;
    Fact last_value;
    /* The scalars that were spread over elements which got a mark. */
    LIST(Fact) scalars;
};

/* Recording. */

static TrackedStorage *find_tracked(const Journal *journal, const Storage *storage)
{
    return table_find(&journal->storages, KEY_AT(&storage));
}

static TrackedStorage *track(Journal *journal, Storage *storage)
{
    TrackedStorage *tracked = find_tracked(journal, storage);
    if (tracked)
        return tracked;
    tracked = COPY_ARRAY(&journal->arena, (&(TrackedStorage){storage, storage->size}), 1);
    table_insert(&journal->arena, &journal->storages, KEY_AT(&tracked->storage))->value = tracked;
    object_retain(&storage->object);
    return tracked;
}

/* A kernel may go on to change its views. */
static Array keep_view(Journal *journal, const Array *view)
{
    Array kept = *view;
    track(journal, view->storage);
    if (view->rank > 0) {
        kept.extents = COPY_ARRAY(&journal->arena, view->extents, view->rank);
        kept.strides = COPY_ARRAY(&journal->arena, view->strides, view->rank);
    }
    return kept;
}

static void add_entry(Journal *journal, const ArrayWrite *write, Fact value)
{
    journal->has_overflowed |= journal->entries.count == MOST_ENTRIES;
    if (journal->has_overflowed)
        return;
    size_t count = write->target_count;
    Array *views = NEW_ARRAY(&journal->arena, Array, count + write->source_count);
    for (size_t i = 0; i < count + write->source_count; i++)
        views[i] = keep_view(journal, i < count ? write->targets[i] : write->sources[i - count]);
    LIST_PUSH(&journal->arena, &journal->entries,
              (JournalEntry){views, (uint32_t)count, (uint32_t)write->source_count, value});
    fact_retain(value);
}

static void record_write(ArrayObserver *observer, const ArrayWrite *write)
{
    add_entry((Journal *)observer, write, UNREACHED);
}

static void record_get(ArrayObserver *observer, const Array *element, Fact value)
{
    Journal *journal = (Journal *)observer;
    journal->last_read = keep_view(journal, element);
    fact_assign(journal->context, &journal->last_value, value);
}

static bool was_just_read(const Journal *journal, const Type *type, Fact value)
{
    return journal->last_read.element == type && fact_equal(value, journal->last_value);
}

/* To set an element to what was just read is to copy it. */
static void record_set(ArrayObserver *observer, const Array *element, Fact value)
{
    Journal *journal = (Journal *)observer;
    const Array *source = &journal->last_read;
    add_entry(journal,
              &(ArrayWrite){&element, &source, 1, was_just_read(journal, element->element, value)},
              value);
}

Journal *journal_start(Context *context)
{
    Journal *journal = block_allocate(context, sizeof(Journal));
    *journal = (Journal){{record_write, record_get, record_set}, context, .arena.context = context};
    context->observer = &journal->observer;
    return journal;
}

void journal_stop(Journal *journal)
{
    journal->context->observer = NULL;
}

void journal_free(Journal *journal)
{
    Context *context = journal->context;
    journal_stop(journal);
    for (uint32_t i = 0; i < journal->storages.count; i++) {
        TrackedStorage *tracked = journal->storages.entries[i].value;
        block_free(context, tracked->marks);
        object_release(context, &tracked->storage->object);
    }
    for (uint32_t i = 0; i < journal->entries.count; i++)
        fact_release(context, journal->entries.items[i].value);
    fact_release(context, journal->last_value);
    arena_free(&journal->arena);
    block_free(context, journal);
}

/* Marks. Each byte has one, since views may cut a storage into elements of different sizes. */

static Mark mark_in(const TrackedStorage *tracked, const Array *view, int64_t place)
{
    const uint8_t *marks = tracked->marks + array_byte(view, place);
    uint8_t greatest = UNMARKED;
    for (size_t i = 0; i < view->element->size; i++)
        greatest = marks[i] > greatest ? marks[i] : greatest;
    return greatest;
}

static void add_mark(Journal *journal, const Array *view, int64_t place, Mark mark)
{
    TrackedStorage *tracked = track(journal, view->storage);
    if (!tracked->marks)
        tracked->marks = block_allocate(journal->context, tracked->size);
    if (mark > mark_in(tracked, view, place))
        memset(tracked->marks + array_byte(view, place), (int)mark, view->element->size);
}

void journal_mark(Journal *journal, const Array *element)
{
    add_mark(journal, element, element->offset, MARKED);
}

bool journal_mark_scalar(Journal *journal, Fact scalar)
{
    bool is_read = journal->last_read.storage && fact_equal(scalar, journal->last_value);
    if (is_read)
        journal_mark(journal, &journal->last_read);
    return is_read;
}

/* A marked element of a target, at the first of the positions that write it. */
typedef struct Taken {
    const Array *target;
    int64_t *position;
    Mark mark;
} Taken;

typedef LIST(Taken) TakenList;

/* The extents along which a view moves or, if `repeating`, stays. The others are 1. */
static Integers extents_where(const Array *view, bool repeating, int64_t *extents)
{
    for (size_t axis = 0; axis < view->rank; axis++)
        extents[axis] = (view->strides[axis] == 0) == repeating ? view->extents[axis]
                                                                : smaller(view->extents[axis], 1);
    return (Integers){extents, view->rank};
}

static void take_marks(Journal *journal, const Array *target, TakenList *taken)
{
    Arena *scratch = &journal->context->scratch;
    const TrackedStorage *tracked = find_tracked(journal, target->storage);
    int64_t extents[MAX_RANK];
    if (!tracked->marks)
        return;
    EACH_POSITION (cursor, extents_where(target, false, extents)) {
        int64_t place = array_place(target, cursor.position);
        Mark mark = mark_in(tracked, target, place);
        if (mark == UNMARKED)
            continue;
        memset(tracked->marks + array_byte(target, place), UNMARKED, target->element->size);
        LIST_PUSH(scratch, taken,
                  (Taken){target, COPY_ARRAY(scratch, cursor.position, target->rank), mark});
    }
}

static void mark_source(Journal *journal, const JournalEntry *entry, const Array *source,
                        Taken taken)
{
    bool may_be_unwritten =
        source->storage == taken.target->storage || fact_is_word(entry->value, 0);
    int64_t first = array_place(source, taken.position) - source->offset;
    int64_t extents[MAX_RANK];
    EACH_POSITION (cursor, extents_where(taken.target, true, extents))
        add_mark(journal, source, first + array_place(source, cursor.position),
                 may_be_unwritten ? MARKED_IF_WRITTEN : taken.mark);
}

/* A storage of one element is a splat, and stands for a scalar. */
static bool is_splat_storage(const Journal *journal, const Array *view)
{
    return find_tracked(journal, view->storage)->size == view->element->size;
}

static bool carry_through(Journal *journal, const JournalEntry *entry)
{
    Temporaries mark = temporaries_mark(journal->context);
    TakenList taken = {0};
    for (uint32_t i = 0; i < entry->target_count; i++)
        take_marks(journal, &entry->views[i], &taken);
    for (uint32_t k = 0; k < taken.count; k++)
        for (uint32_t i = 0; i < entry->source_count; i++)
            mark_source(journal, entry, &entry->views[entry->target_count + i], taken.items[k]);
    temporaries_drop(journal->context, mark);
    if (taken.count == 0 || entry->source_count > 0)
        return true;
    LIST_PUSH(&journal->arena, &journal->scalars, entry->value);
    return is_splat_storage(journal, entry->views);
}

static bool is_of_operand(const Storage *storage, const Fact *operands, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (operands[i].kind == FACT_ARRAY && operands[i].array->storage == storage)
            return true;
    return false;
}

/* Zeros that nothing has written are padding. */
static bool has_lost_marks(const TrackedStorage *tracked)
{
    for (size_t i = 0; tracked->marks && i < tracked->size && i < tracked->storage->size; i++)
        if (tracked->marks[i] == MARKED && tracked->storage->bytes[i] != 0)
            return true;
    return false;
}

bool journal_carry_back(Journal *journal, const Fact *operands, size_t count)
{
    if (journal->has_overflowed)
        return false;
    for (uint32_t i = journal->entries.count; i-- > 0;)
        if (!carry_through(journal, &journal->entries.items[i]))
            return false;
    for (uint32_t i = 0; i < journal->storages.count; i++) {
        const TrackedStorage *tracked = journal->storages.entries[i].value;
        if (!is_of_operand(tracked->storage, operands, count) && has_lost_marks(tracked))
            return false;
    }
    return true;
}

bool journal_has_marks(const Journal *journal, const Array *array)
{
    const TrackedStorage *tracked = find_tracked(journal, array->storage);
    return tracked && tracked->marks;
}

bool journal_is_marked(const Journal *journal, const Array *array, int64_t place)
{
    return mark_in(find_tracked(journal, array->storage), array, place) != UNMARKED;
}

bool journal_used_scalar(const Journal *journal, Fact scalar)
{
    for (uint32_t i = 0; i < journal->scalars.count; i++)
        if (fact_equal(journal->scalars.items[i], scalar))
            return true;
    return false;
}
