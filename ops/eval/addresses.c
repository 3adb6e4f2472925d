#include "ops/eval/addresses.h"

#include "ops/eval/races.h"
#include "ops/eval/undef.h"

enum { FIRST_CAPACITY = 1024, ENTRY_WORDS = sizeof(Allocation) / sizeof(uint64_t) };

/* What is kept in the host's state. Each entry of the table has a place that owns its buffer. */
typedef enum StateKey { TABLE_KEY, FIRST_OWNER_KEY } StateKey;

/* It follows the entries of the table. */
typedef struct Numbering {
    uint64_t last, skipped_in_lap;
} Numbering;

/* No op or array has so high an address, so the keys are free. */
static Fact *state_at(const Eval *eval, uint64_t key)
{
    return host_state(eval->host, (Fact){.word = ~key}.object);
}

static uint64_t capacity_of(const Array *table)
{
    return (uint64_t)table->extents[0];
}

static Allocation *entry_in(const Array *table, uint64_t number)
{
    return (Allocation *)table->storage->bytes + (number & (capacity_of(table) - 1));
}

static Numbering *numbering_of(const Array *table)
{
    return (Numbering *)((Allocation *)table->storage->bytes + capacity_of(table));
}

static Fact *owner_in(const Eval *eval, const Array *table, uint64_t number)
{
    return state_at(eval, FIRST_OWNER_KEY + number % capacity_of(table));
}

static void move_entry(const Eval *eval, const Array *from, const Array *to, Allocation entry)
{
    Fact *old_owner = owner_in(eval, from, entry.number);
    Fact *new_owner = owner_in(eval, to, entry.number);
    *entry_in(to, entry.number) = entry;
    if (new_owner != old_owner) {
        *new_owner = *old_owner;
        *old_owner = UNREACHED;
    }
}

static void grow_table(const Eval *eval, Fact *place)
{
    Context *context = eval->context;
    const Array *old = place->kind == FACT_ARRAY ? place->array : NULL;
    int64_t capacity = old ? 2 * old->extents[0] : FIRST_CAPACITY;
    Array *table = array_new(context, type_integer(context, 64),
                             (Integers){(int64_t[]){capacity + 1, ENTRY_WORDS}, 2});
    table->extents[0] = capacity;
    table->storage->is_buffer = true;
    numbering_of(table)->last = old ? numbering_of(old)->last : 0;
    for (uint64_t i = 0; old && i < capacity_of(old); i++)
        if (entry_in(old, i)->number)
            move_entry(eval, old, table, *entry_in(old, i));
    fact_assign(context, place, fact_array(table));
}

static void find_table(const Eval *eval)
{
    if (!eval->host->allocations)
        eval->host->allocations = state_at(eval, TABLE_KEY);
}

/* The table grows when half of one lap has been skipped. */
static uint64_t next_number(const Eval *eval)
{
    find_table(eval);
    Fact *table = eval->host->allocations;
    for (;;) {
        if (table->kind != FACT_ARRAY ||
            numbering_of(table->array)->skipped_in_lap > capacity_of(table->array) / 2)
            grow_table(eval, table);
        Numbering *numbering = numbering_of(table->array);
        numbering->last = numbering->last % word_mask(64 - OFFSET_BITS) + 1;
        const Allocation *entry = entry_in(table->array, numbering->last);
        if (entry == entry_in(table->array, 0))
            numbering->skipped_in_lap = 0;
        if (!entry->number || entry->storage->is_freed)
            return numbering->last;
        numbering->skipped_in_lap++;
    }
}

/* A run has no other use for `allocated_at`, so it keeps the address. */
static void enter_buffer(const Eval *eval, uint64_t number, const Array *buffer, const Op *maker)
{
    const Array *table = eval->host->allocations->array;
    *entry_in(table, number) = (Allocation){number, buffer->storage, maker};
    fact_assign(eval->context, owner_in(eval, table, number), fact_array((Array *)buffer));
    buffer->storage->allocated_at = number << OFFSET_BITS;
}

uint64_t address_of(const Eval *eval, const Array *buffer, const Op *maker)
{
    const Storage *storage = buffer->storage;
    if (storage->allocated_at == 0) {
        if (storage->size >> (OFFSET_BITS - 1))
            unsupported(eval, "needs the address of a buffer that is too large to have one");
        enter_buffer(eval, next_number(eval), buffer, maker);
    }
    return storage->allocated_at + (uint64_t)buffer->origin;
}

typedef Array *ArrayMaker(Context *context, const Type *element, Integers extents);

static Array *new_bytes(const Eval *eval, ArrayMaker *make, int64_t size)
{
    if (size < 0)
        unsupported(eval, "allocates more memory than there is");
    Array *buffer = make(eval->context, type_integer(eval->context, 8), (Integers){&size, 1});
    buffer->storage->is_buffer = true;
    return buffer;
}

Array *allocate_bytes(const Eval *eval, int64_t size, const Op *maker, uint64_t *address)
{
    Array *buffer = new_bytes(eval, array_new, size);
    *address = address_of(eval, buffer, maker);
    return buffer;
}

Array *allocate_undef(const Eval *eval, int64_t size, uint64_t *address)
{
    Array *buffer = new_bytes(eval, array_new_poison, size);
    *address = address_of(eval, buffer, eval->op);
    return buffer;
}

/* One alloca that has been freed is like another, so an entry that has one keeps it. */
void skip_address(const Eval *eval)
{
    uint64_t number = next_number(eval);
    Allocation *entry = entry_in(eval->host->allocations->array, number);
    if (entry->number && !entry->storage->is_deallocatable) {
        *entry = (Allocation){number, entry->storage, eval->op};
        return;
    }
    Array *buffer = new_bytes(eval, array_new, 0);
    enter_buffer(eval, number, buffer, eval->op);
    storage_free(eval->context, buffer->storage);
}

static const Allocation *find_allocation(const Eval *eval, uint64_t address)
{
    find_table(eval);
    return allocation_at(eval->host, address);
}

Fact address_in_bounds(const Eval *eval, Fact base, Fact moved)
{
    find_table(eval);
    bool strays = moved.kind == FACT_WORD && !stays_in_bounds(eval->host, base.word, moved.word);
    return strays ? POISON : moved;
}

static void eval_in_bounds(Eval *eval)
{
    eval->results[0] = address_in_bounds(eval, eval->operands[0], eval->operands[1]);
}

const OpDef in_bounds_step = {"in_bounds", .traits = PURE | RUN_ONLY, .eval = eval_in_bounds};

Array *buffer_at(const Eval *eval, uint64_t address)
{
    const Allocation *allocation = find_allocation(eval, address);
    if (!allocation)
        return NULL;
    return owner_in(eval, eval->host->allocations->array, allocation->number)->array;
}

/* `by 'dialect.name' at file:1:2` */
static const char *origin_text(Context *context, const Allocation *allocation)
{
    Text text = text_in(&context->scratch);
    put(&text, "by ");
    put_op_and_place(&text, context, allocation->maker);
    return text_string(&text).bytes;
}

static const Allocation *demand_allocation(const Eval *eval, Fact address, const char *verb)
{
    DEMAND(eval, address.kind == FACT_WORD, "%s a pointer that is %s", verb, poison_name(address));
    const Allocation *allocation = find_allocation(eval, address.word);
    DEMAND(eval, allocation || address_offset(address.word) != (int64_t)address.word,
           "%s a null pointer, at offset %lld", verb, (long long)address.word);
    DEMAND(eval, allocation, "%s the address 0x%llx, which is in no allocation that is alive", verb,
           (unsigned long long)address.word);
    return allocation;
}

static Bytes checked_bytes(const Eval *eval, Fact address, int64_t size, bool is_write)
{
    Context *context = eval->context;
    const char *verb = is_write ? "writes" : "reads";
    const Allocation *allocation =
        demand_allocation(eval, address, is_write ? "writes through" : "reads through");
    Storage *storage = allocation->storage;
    int64_t offset = address_offset(address.word);
    DEMAND(eval, !storage->is_freed, "%s memory %s, which was allocated %s", verb,
           storage->is_deallocatable ? "after it is freed" : "after its scope has ended",
           origin_text(context, allocation));
    DEMAND(eval, offset >= 0 && size >= 0 && size <= (int64_t)storage->size - offset,
           "is out of bounds: it %s %llu bytes at offset %lld of the %zu allocated %s", verb,
           (unsigned long long)size, (long long)offset, storage->size,
           origin_text(context, allocation));
    DEMAND(eval, !is_write || !storage->is_dormant,
           "writes memory after its lifetime has ended, which was allocated %s",
           origin_text(context, allocation));
    DEMAND(eval, !is_write || !storage->is_read_only, "writes to a constant, which was defined %s",
           origin_text(context, allocation));
    if (storage->holds_buffers)
        unsupported(eval, "%s a buffer of buffers by its address", verb);
    return (Bytes){storage, (size_t)offset};
}

Bytes readable_bytes(const Eval *eval, Fact address, int64_t size)
{
    Bytes bytes = checked_bytes(eval, address, size, false);
    if (is_watched(eval, bytes.storage))
        check_bytes(eval, bytes.storage, bytes.start, (size_t)size, ACCESS_READ);
    return bytes;
}

Bytes writable_bytes(const Eval *eval, Fact address, int64_t size)
{
    return checked_bytes(eval, address, size, true);
}

void free_address(const Eval *eval, Fact address)
{
    Context *context = eval->context;
    const Allocation *allocation = demand_allocation(eval, address, "frees");
    Storage *storage = allocation->storage;
    DEMAND(eval, storage->is_deallocatable, "frees memory that is not on the heap: it was made %s",
           origin_text(context, allocation));
    DEMAND(eval, !storage->is_freed, "frees memory twice, which was allocated %s",
           origin_text(context, allocation));
    DEMAND(eval, address_offset(address.word) == 0,
           "frees offset %lld, and not the start, of what was allocated %s",
           (long long)address_offset(address.word), origin_text(context, allocation));
    note_free(eval, storage);
    storage_free(context, storage);
}
