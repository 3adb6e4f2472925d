#include "attrs/support/table.h"

#include <endian.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* Most keys are names this short. Such a key is its own tag, and is never looked at again. */
enum { LONGEST_PACKED = 7 };

INLINE uint64_t four_bytes(const char *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return le32toh(word);
}

INLINE uint64_t packed_bytes(String key)
{
    const uint8_t *bytes = (const uint8_t *)key.bytes;
    size_t last = key.length - 1;
    if (key.length >= 4)
        return four_bytes(key.bytes) | four_bytes(key.bytes + last - 3) << 8 * (last - 3);
    return key.length > 0 ? (uint64_t)bytes[0] | bytes[last / 2] << 8 | bytes[last] << 16 : 0;
}

/* Equal tags mean equal lengths. No tag is zero. */
INLINE uint64_t tag_of(String key)
{
    if (key.length <= LONGEST_PACKED)
        return packed_bytes(key) << 8 | (key.length + 1) << 1;
    return XXH3_64bits(key.bytes, key.length) << 33 | key.length << 1 | 1;
}

INLINE size_t home_of(const Table *table, uint64_t tag)
{
    return mix_word(mix_word(0, tag), 0) >> 32 & (table->capacity - 1);
}

INLINE TableEntry *probe(const Table *table, String key, uint64_t tag)
{
    for (size_t i = home_of(table, tag);; i = (i + 1) & (table->capacity - 1)) {
        TableEntry *entry = &table->entries[i];
        if (entry->tag == tag &&
            (key.length <= LONGEST_PACKED || string_equal((String){entry->key, key.length}, key)))
            return entry;
        if (!entry->tag)
            return entry;
    }
}

__attribute__((noinline)) static void grow(Arena *arena, Table *table, uint32_t capacity)
{
    Table grown = {.count = table->count, .capacity = capacity};
    grown.entries = NEW_ARRAY(arena, TableEntry, grown.capacity);
    for (uint32_t k = 0; k < table->capacity; k++) {
        const TableEntry *old = &table->entries[k];
        if (!old->tag)
            continue;
        size_t i = home_of(&grown, old->tag);
        while (grown.entries[i].tag)
            i = (i + 1) & (grown.capacity - 1);
        grown.entries[i] = *old;
    }
    *table = grown;
}

INLINE uint32_t room_in(uint32_t capacity)
{
    return capacity / 8 * 5;
}

/* Growing takes a pass over every entry, so a table takes long strides while it is small. */
INLINE uint32_t next_capacity(uint32_t capacity)
{
    return capacity == 0 ? 16 : capacity * (capacity < 1 << 16 ? 4 : 2);
}

void table_reserve(Arena *arena, Table *table, size_t count)
{
    uint32_t capacity = table->capacity ? table->capacity : next_capacity(0);
    while (room_in(capacity) < count && capacity < 1U << 31)
        capacity *= 2;
    if (capacity > table->capacity)
        grow(arena, table, capacity);
}

__attribute__((flatten)) void *table_find(const Table *table, String key)
{
    return table->count ? probe(table, key, tag_of(key))->value : NULL;
}

void table_prefetch(const Table *table, String key)
{
    enum { CACHED_ENTRIES = 1 << 13 };
    if (table->capacity > CACHED_ENTRIES)
        __builtin_prefetch(&table->entries[home_of(table, tag_of(key))]);
}

INLINE TableEntry *insert(Arena *arena, Table *table, String key)
{
    if (UNLIKELY(table->count >= room_in(table->capacity)))
        grow(arena, table, next_capacity(table->capacity));
    uint64_t tag = tag_of(key);
    TableEntry *entry = probe(table, key, tag);
    if (!entry->tag) {
        *entry = (TableEntry){tag, key.bytes, NULL};
        table->count++;
    }
    return entry;
}

__attribute__((flatten, noinline)) static TableEntry *insert_long(Arena *arena, Table *table,
                                                                  String key)
{
    return insert(arena, table, key);
}

TableEntry *table_insert(Arena *arena, Table *table, String key)
{
    return key.length <= LONGEST_PACKED ? insert(arena, table, key)
                                        : insert_long(arena, table, key);
}
