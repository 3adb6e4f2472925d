/* A hash table from strings to pointers. It borrows its keys, and entries are never removed. */
#pragma once

#include "attrs/support/arena.h"

typedef struct TableEntry {
    /* Stands for the key. */
    uint64_t tag;
    const char *key;
    void *value;
} TableEntry;

/* A zeroed Table is empty. Only the places are visited at random, and they are small enough to stay
 * in the cache. Names are mostly used soon after they are defined, when their entries still are. */
typedef struct Table {
    /* Each is zero, or some bits of a hash above the number of an entry, counted from 1. */
    uint32_t *places;
    /* In the order of insertion. */
    TableEntry *entries;
    uint32_t count, capacity;
} Table;

/* An object's bytes as a key. */
#define KEY_AT(pointer) ((String){(const char *)(pointer), sizeof(__typeof__(*(pointer)))})

void *table_find(const Table *table, String key);

/* Makes room for so many entries in all. */
void table_reserve(Arena *arena, Table *table, size_t count);
/* The entry for a key, with a NULL value if it is new. Valid until the next insertion. */
TableEntry *table_insert(Arena *arena, Table *table, String key);
