/* A hash table from strings to pointers. It borrows its keys, and entries are never removed. */
#pragma once

#include "attrs/support/arena.h"

typedef struct TableEntry {
    /* Stands for the key, and is zero in an empty entry. */
    uint64_t tag;
    const char *key;
    void *value;
} TableEntry;

/* A zeroed Table is empty. */
typedef struct Table {
    TableEntry *entries;
    uint32_t count, capacity;
} Table;

void *table_find(const Table *table, String key);

/* Makes room for so many entries in all. */
void table_reserve(Arena *arena, Table *table, size_t count);
/* Starts to fetch the place of a key that will soon be inserted. */
void table_prefetch(const Table *table, String key);
/* The entry for a key, with a NULL value if it is new. Valid until the next insertion. */
TableEntry *table_insert(Arena *arena, Table *table, String key);
