/* Stable sorting by keys that are numbers, with no comparator to call. */
#pragma once

#include "ops/eval/eval.h"

typedef struct SortKey {
    /* Words without poison, with the sorted axis last. */
    const Array *values;
    /* How their bits are ordered: as signed or unsigned integers, or as floats in total order. */
    View view;
    bool is_descending;
} SortKey;

/* Whether keys of this type can be sorted in rows of this length. */
bool can_sort_by_key(const Type *element, int64_t length);

/* For each row, the positions of its first `wanted` elements, as a packed array of i32. Each key
 * decides between the elements that those before it leave equal. */
Array *order_by_keys(Context *context, const SortKey *keys, size_t key_count, int64_t wanted);
/* The elements of each row in that order, packed. They are without poison. */
Array *take_in_order(Context *context, const Array *rows, const Array *order);
