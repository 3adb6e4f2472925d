/* A radix sort, from the least digit up. Each item is 32 bits of a key above its position, so that
 * items compare as a stable sort would have them. Wider and further keys take further rounds. */
#include "ops/kernels/key_sort.h"

enum {
    HALF = 32,
    /* A row this short is sorted by insertion. */
    SHORT_ROW = 48,
    /* One this long is sorted by wide digits. */
    LONG_ROW = 2048,
    NARROW_DIGIT = 8,
    WIDE_DIGIT = 11,
    MOST_DIGITS = HALF / NARROW_DIGIT,
    /* Keeping the best so far in order is quickest for up to this many. */
    FEW_WANTED = 128,
    THREAD_GRAIN = 1 << 13,
};

/* Up to 32 bits of a key. */
typedef struct KeyPart {
    SortKey key;
    const uint8_t *values;
    unsigned shift;
} KeyPart;

typedef struct KeySort {
    /* The most significant first. */
    LIST(KeyPart) parts;
    size_t length, wanted;
    uint32_t *order;
} KeySort;

bool can_sort_by_key(const Type *element, int64_t length)
{
    bool has_sign_bit =
        element->kind != TYPE_FLOAT ||
        (!element->format->is_scale && element->format->specials != SPECIALS_NAN_NEGATIVE_ZERO);
    return element->is_word && element->width > 0 && has_sign_bit && length <= INT32_MAX;
}

/* Maps the bits to keys that compare as unsigned. NULL for `order` stands for 0, 1, 2 and so on. */
INLINE void make_sized_items(const KeyPart *part, const uint8_t *row, const uint32_t *order,
                             uint64_t *items, size_t count, size_t size)
{
    unsigned width = part->key.values->element->width;
    uint64_t sign = 1ULL << (width - 1);
    uint64_t flipped = (part->key.view == VIEW_unsigned ? 0 : sign) ^
                       (part->key.is_descending ? word_mask(width) : 0);
    uint64_t if_negative = part->key.view == VIEW_float ? sign - 1 : 0;
    unsigned shift = part->shift;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = word_load(row + (order ? order[i] : i) * size, size);
        uint64_t sign_mask = -(bits >> (width - 1));
        uint64_t key = bits ^ flipped ^ (sign_mask & if_negative);
        items[i] = key >> shift << HALF | i;
    }
}

VECTORISED static void make_items(const KeyPart *part, size_t first, const uint32_t *order,
                                  uint64_t *restrict items, size_t count)
{
    size_t size = part->key.values->element->size;
    if (size == sizeof(uint32_t) && !order)
        make_sized_items(part, part->values + first * size, NULL, items, count, sizeof(uint32_t));
    else
        make_sized_items(part, part->values + first * size, order, items, count, size);
}

/* Leaves the least `wanted` items at the start, in order. */
static void insert_items(uint64_t *items, size_t count, size_t wanted)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t item = items[i];
        if (i >= wanted && item > items[wanted - 1])
            continue;
        size_t at = i < wanted ? i : wanted - 1;
        for (; at > 0 && items[at - 1] > item; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* Gives whichever of the two arrays they end up in. */
INLINE uint64_t *sort_by_digits(uint64_t *items, uint64_t *spare, size_t count, unsigned bits)
{
    const size_t digits = (HALF + bits - 1) / bits;
    const size_t radix = (size_t)1 << bits;
    uint32_t counts[MOST_DIGITS << WIDE_DIGIT];
    memset(counts, 0, digits * radix * sizeof *counts);
    for (size_t i = 0; i < count; i++)
        for (size_t digit = 0; digit < digits; digit++)
            counts[digit * radix + (items[i] >> (HALF + digit * bits) & (radix - 1))]++;
    for (size_t digit = 0; digit < digits; digit++) {
        uint32_t *places = counts + digit * radix;
        size_t shift = HALF + digit * bits;
        if (places[items[0] >> shift & (radix - 1)] == count)
            continue;
        for (uint32_t value = 0, before = 0; value < radix; value++) {
            before += places[value];
            places[value] = before - places[value];
        }
        for (size_t i = 0; i < count; i++)
            spare[places[items[i] >> shift & (radix - 1)]++] = items[i];
        uint64_t *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}

static uint64_t *sort_items(uint64_t *items, uint64_t *spare, size_t count, size_t wanted)
{
    if (count <= SHORT_ROW || (wanted <= FEW_WANTED && wanted * wanted <= count)) {
        insert_items(items, count, wanted);
        return items;
    }
    return count < LONG_ROW ? sort_by_digits(items, spare, count, NARROW_DIGIT)
                            : sort_by_digits(items, spare, count, WIDE_DIGIT);
}

/* The workspace has two items for each element and, if there are several rounds, a position. */
static void sort_row(const KeySort *sort, uint64_t *workspace, size_t row)
{
    size_t length = sort->length;
    uint32_t *order = NULL;
    for (size_t part = sort->parts.count; part-- > 0;) {
        size_t wanted = part == 0 ? sort->wanted : length;
        make_items(&sort->parts.items[part], row * length, order, workspace, length);
        uint64_t *items = sort_items(workspace, workspace + length, length, wanted);
        for (size_t i = 0; order && i < wanted; i++)
            items[i] = order[(uint32_t)items[i]];
        order = part == 0 ? sort->order + row * wanted : (uint32_t *)(workspace + 2 * length);
        for (size_t i = 0; i < wanted; i++)
            order[i] = (uint32_t)items[i];
    }
}

static void sort_rows(void *data, void *workspace, size_t first, size_t end)
{
    for (size_t row = first; row < end; row++)
        sort_row(data, workspace, row);
}

Array *order_by_keys(Context *context, const SortKey *keys, size_t key_count, int64_t wanted)
{
    const Array *model = keys[0].values;
    int64_t *extents = COPY_ARRAY(&context->scratch, model->extents, model->rank);
    KeySort sort = {.length = (size_t)extents[model->rank - 1], .wanted = (size_t)wanted};
    extents[model->rank - 1] = wanted;
    for (const SortKey *key = keys; key < keys + key_count; key++) {
        const uint8_t *values = array_data(array_pack(context, key->values));
        if (key->values->element->width > HALF)
            LIST_PUSH(&context->scratch, &sort.parts, (KeyPart){*key, values, HALF});
        LIST_PUSH(&context->scratch, &sort.parts, (KeyPart){*key, values, 0});
    }
    Array *order =
        array_new_dirty(context, type_integer(context, HALF), (Integers){extents, model->rank});
    sort.order = array_data(order);
    size_t per_element = 2 * sizeof(uint64_t) + (sort.parts.count > 1 ? sizeof(uint32_t) : 0);
    parallel_for_with_workspace(context, (size_t)array_count(model) / sort.length,
                                THREAD_GRAIN / sort.length, per_element * sort.length, sort_rows,
                                &sort);
    return order;
}

typedef struct RowGather {
    const uint8_t *rows;
    const uint32_t *order;
    uint8_t *results;
    size_t size, length, wanted;
} RowGather;

static void take_elements(void *data, size_t first, size_t end)
{
    const RowGather gather = *(const RowGather *)data;
    size_t size = gather.size;
    for (size_t row = first / gather.wanted; first < end; row++) {
        const uint8_t *source = gather.rows + row * gather.length * size;
        for (; first < end && first < (row + 1) * gather.wanted; first++) {
            if (size == sizeof(uint32_t))
                memcpy(gather.results + first * size, source + gather.order[first] * size,
                       sizeof(uint32_t));
            else
                memcpy(gather.results + first * size, source + gather.order[first] * size, size);
        }
    }
}

Array *take_in_order(Context *context, const Array *rows, const Array *order)
{
    Array *results = array_new_dirty(context, rows->element, array_extents(order));
    RowGather gather = {.rows = array_data(array_pack(context, rows)),
                        .order = array_data(order),
                        .results = array_data(results),
                        .size = rows->element->size,
                        .length = (size_t)rows->extents[rows->rank - 1],
                        .wanted = (size_t)order->extents[rows->rank - 1]};
    parallel_for(context, (size_t)array_count(order), 4 * (size_t)THREAD_GRAIN, take_elements,
                 &gather);
    return results;
}
