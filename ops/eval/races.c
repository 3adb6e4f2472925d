/* Shadows, and the check of each access against them. */
#include "ops/eval/races.h"

/* An access that has been made. Its time is 0 if there is none. */
typedef struct Record {
    /* An AccessKind, up to ACCESS_WRITE. */
    uint64_t kind : 2;
    uint64_t site : SITE_BITS;
    uint64_t thread : THREAD_BITS;
    uint64_t time : 62 - SITE_BITS - THREAD_BITS;
} Record;

/* One read would do if each strand ran to its end at once, but the lanes of a subgroup take turns.
 * Atomic updates are kept among the reads. */
typedef struct Cell {
    Record write, reads[2];
} Cell;

/* The fork in another strand of which the access was made, or NULL if it comes before this one. */
INLINE const Fork *separating_fork(const Races *races, Record record)
{
    if (record.time < races->forks[0].start)
        return NULL;
    const Fork *fork = &races->forks[races->depth - 1];
    while (record.time < fork->start)
        fork--;
    if (fork->kind == FORK_THREADS)
        return record.thread != races->thread ? fork : NULL;
    return record.time < fork->strand_start ? fork : NULL;
}

/* A site is free once the forks that used it have all ended. Site 0 stands for any op. */
INLINE unsigned site_of(Races *races, const Op *op)
{
    enum { MOST_PROBES = 64, ODD_STRIDE = 37 };
    unsigned site = (unsigned)((uintptr_t)op / sizeof(Op));
    for (int probe = 0; probe < MOST_PROBES; probe++) {
        site = (site + ODD_STRIDE) % COUNT_OF(races->sites);
        AccessSite *entry = &races->sites[site];
        if (site > 0 && (entry->op == op || entry->last_used < races->forks[0].start)) {
            *entry = (AccessSite){op, races->clock};
            return site;
        }
    }
    return 0;
}

/* A read stays for as long as it is unordered, since all that races with a later read does with it
 * too. An atomic read races only with writes, as the other kinds do, so it gives way to them. */
INLINE const Record *add_read(const Races *races, Cell *cell, Record read)
{
    if (separating_fork(races, cell->write))
        return &cell->write;
    Record *spare = NULL;
    Record *weaker = NULL;
    for (Record *old = cell->reads + COUNT_OF(cell->reads); old-- > cell->reads;) {
        bool is_alike = old->kind == read.kind;
        if (!separating_fork(races, *old))
            spare = is_alike || !spare ? old : spare;
        else if (!is_alike && old->kind == ACCESS_ATOMIC_READ)
            weaker = old;
        else if (!is_alike && read.kind != ACCESS_ATOMIC_READ)
            return old;
    }
    if (spare || weaker)
        *(spare ?: weaker) = read;
    return NULL;
}

INLINE const Record *add_write(const Races *races, Cell *cell, Record write, bool is_rewrite)
{
    bool is_contested = separating_fork(races, cell->write);
    if (is_contested && !is_rewrite)
        return &cell->write;
    for (size_t i = 0; i < COUNT_OF(cell->reads); i++)
        if (separating_fork(races, cell->reads[i]))
            return &cell->reads[i];
    if (!is_contested)
        cell->write = write;
    return NULL;
}

INLINE AccessKind kind_for(const Op *op, AccessKind kind)
{
    if (op_has(op, ACCESSES_ADDRESS) && op_attr(op, "ordering"))
        return kind == ACCESS_READ ? ACCESS_ATOMIC_READ : ACCESS_ATOMIC;
    return op_has(op, ATOMIC) ? ACCESS_ATOMIC : kind;
}

/* The earlier access that this one races with, or NULL. */
INLINE const Record *add_access(Races *races, const Op *op, const Storage *storage, size_t first,
                                size_t size, AccessKind kind)
{
    kind = kind_for(op, kind);
    bool is_write = kind == ACCESS_WRITE || kind == ACCESS_REWRITE;
    Record record = {is_write ? ACCESS_WRITE : kind, site_of(races, op), races->thread,
                     races->clock};
    Cell *cell = (Cell *)storage->shadow->bytes + (first >> storage->shadow_shift);
    for (Cell *end = cell + (size >> storage->shadow_shift); cell < end; cell++) {
        const Record *rival = is_write ? add_write(races, cell, record, kind == ACCESS_REWRITE)
                                       : add_read(races, cell, record);
        if (rival)
            return rival;
    }
    return NULL;
}

INLINE bool fits_shadow(const Storage *storage, size_t first, size_t size)
{
    return storage->shadow && __builtin_ctzll(first | size) >= storage->shadow_shift;
}

bool try_access(Races *races, const Op *op, Storage *storage, size_t first, size_t size,
                AccessKind kind)
{
    if (!storage->is_buffer || storage->is_read_only)
        return true;
    return fits_shadow(storage, first, size) && !add_access(races, op, storage, first, size, kind);
}

/* A cell covers as many bytes as every access so far has. A finer access splits all the cells. */
static void refine_shadow(Host *host, Storage *storage, size_t first, size_t size)
{
    uint8_t shift = (uint8_t)__builtin_ctzll(first | size);
    size_t count = storage->size >> shift;
    Storage *shadow = host_memory(host, (count + 1) * sizeof(Cell))->storage;
    if (storage->shadow) {
        const Cell *coarse = (const Cell *)storage->shadow->bytes;
        for (size_t i = 0; i < count; i++)
            ((Cell *)shadow->bytes)[i] = coarse[i >> (storage->shadow_shift - shift)];
    }
    storage_set_shadow(host->context, storage, shadow);
    storage->shadow_shift = shift;
}

void put_op_and_place(Text *text, Context *context, const Op *op)
{
    put_format(text, "'%s'", op_name(op));
    if (op->position == NOWHERE)
        return;
    Place place = source_place(context, op->position);
    put_format(text, " at %s:%u:%u", place.file, place.line, place.column);
}

static _Noreturn void report_race(const Eval *eval, const Storage *storage, const Record *rival,
                                  AccessKind kind)
{
    static const struct {
        const char *present, *past;
    } verbs[] = {
        [ACCESS_READ] = {"reads", "read"},
        [ACCESS_ATOMIC_READ] = {"atomically reads", "atomically read"},
        [ACCESS_ATOMIC] = {"atomically updates", "atomically updated"},
        [ACCESS_WRITE] = {"writes", "wrote"},
        [ACCESS_REWRITE] = {"writes"},
    };
    const Races *races = eval->host->races;
    const Fork *fork = separating_fork(races, *rival);
    size_t offset = (size_t)((const uint8_t *)rival - storage->shadow->bytes);
    Text text = text_in(&eval->context->scratch);
    if (races->sites[rival->site].op)
        put_op_and_place(&text, eval->context, races->sites[rival->site].op);
    else
        put(&text, "another op");
    put(&text, ": ");
    put_strand(&text, races, fork, races->clock, races->thread);
    if (fork->kind == FORK_ITERATIONS)
        put_format(&text, " of '%s'", op_name(fork->op));
    put_format(&text, " %s byte %zu of a buffer, which ", verbs[kind_for(eval->op, kind)].present,
               offset / sizeof(Cell) << storage->shadow_shift);
    put_strand(&text, races, fork, rival->time, rival->thread);
    undefined(eval, "races with %s %s", text_string(&text).bytes, verbs[rival->kind].past);
}

void check_bytes(const Eval *eval, Storage *storage, size_t first, size_t size, AccessKind kind)
{
    if (size == 0)
        return;
    if (!fits_shadow(storage, first, size))
        refine_shadow(eval->host, storage, first, size);
    const Record *rival = add_access(eval->host->races, eval->op, storage, first, size, kind);
    if (rival)
        report_race(eval, storage, rival, kind);
}

void note_free(const Eval *eval, Storage *storage)
{
    if (is_watched(eval, storage) && storage->shadow)
        check_bytes(eval, storage, 0, storage->size, ACCESS_WRITE);
}

/* Elements that lie side by side are one access, and those that coincide are checked once. */
void check_array(const Eval *eval, const Array *array, AccessKind kind)
{
    int64_t extents[MAX_RANK];
    int64_t run = 1;
    for (size_t axis = array->rank; axis-- > 0;) {
        extents[axis] = array->extents[axis];
        bool continues_run = array->strides[axis] == run;
        if (continues_run)
            run *= extents[axis];
        if (continues_run || array->strides[axis] == 0)
            extents[axis] = smaller(extents[axis], 1);
    }
    EACH_POSITION (cursor, ((Integers){extents, array->rank}))
        check_bytes(eval, array->storage, array_byte(array, array_place(array, cursor.position)),
                    (size_t)run * array->element->size, kind);
}

void check_store(const Eval *eval, const Array *array, int64_t place, Fact value)
{
    bool is_same = fact_equal(array_get(eval->context, array, place), value);
    note_element(eval, array, place, is_same ? ACCESS_REWRITE : ACCESS_WRITE);
}

static const uint8_t *bytes_at(const Array *array, const int64_t *position)
{
    return array->storage->bytes + array_byte(array, array_place(array, position));
}

/* Most copies change their first element, and are then one plain write. */
void check_copy(const Eval *eval, const Array *target, const Array *source)
{
    AccessKind kind = ACCESS_REWRITE;
    EACH_POSITION (cursor, array_extents(target)) {
        if (memcmp(bytes_at(target, cursor.position), bytes_at(source, cursor.position),
                   target->element->size) != 0) {
            kind = ACCESS_WRITE;
            break;
        }
    }
    check_array(eval, target, kind);
}
