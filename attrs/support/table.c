#include "attrs/support/table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

INLINE uint32_t hash_of(String key)
{
    return (uint32_t)XXH3_64bits(key.bytes, key.length);
}

INLINE TableEntry *probe(const Table *table, String key, uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        TableEntry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->key)
            return entry;
        if (entry->hash == hash && string_equal((String){entry->key, entry->length}, key))
            return entry;
    }
}

static void grow(Arena *arena, Table *table)
{
    uint32_t growth = table->capacity < 1 << 16 ? 4 : 2;
    Table grown = {.count = table->count,
                   .capacity = table->capacity ? table->capacity * growth : 16};
    grown.entries = NEW_ARRAY(arena, TableEntry, grown.capacity);
    for (uint32_t i = 0; i < table->capacity; i++) {
        TableEntry entry = table->entries[i];
        if (entry.key)
            *probe(&grown, (String){entry.key, entry.length}, entry.hash) = entry;
    }
    *table = grown;
}

void *table_find(const Table *table, String key)
{
    return table->count ? probe(table, key, hash_of(key))->value : NULL;
}

void table_prefetch(const Table *table, String key)
{
    enum { CACHED_ENTRIES = 1 << 13 };
    if (table->capacity > CACHED_ENTRIES)
        __builtin_prefetch(&table->entries[hash_of(key) & (table->capacity - 1)]);
}

TableEntry *table_insert(Arena *arena, Table *table, String key)
{
    if (table->count >= table->capacity / 8 * 5)
        grow(arena, table);
    uint32_t hash = hash_of(key);
    TableEntry *entry = probe(table, key, hash);
    if (!entry->key) {
        *entry = (TableEntry){key.bytes ? key.bytes : "", (uint32_t)key.length, hash, NULL};
        table->count++;
    }
    return entry;
}
