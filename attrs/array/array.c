/* Making arrays, and reading and writing single elements. */
#include "attrs/array/array.h"

#include "attrs/array/observer.h"

/* Storage this small shares its object's allocation. */
enum { INLINE_STORAGE = 256 };

typedef void *Allocator(Context *context, size_t size);

static size_t storage_size(Context *context, const Type *element, int64_t count)
{
    if (element->size == 0)
        fail(context, STATUS_LIMIT, NOWHERE, "elements of type %s cannot be stored",
             type_text(element));
    int64_t size = size_multiply(count, element->size);
    if (size < 0 || (size_t)size > context->heap.largest_array)
        fail(context, STATUS_LIMIT, NOWHERE, "an array of %lld elements is too large",
             (long long)count);
    return (size_t)size;
}

static Storage *storage_new(Context *context, const Type *element, int64_t count,
                            Allocator *allocate)
{
    size_t size = storage_size(context, element, count);
    bool is_inline = size <= INLINE_STORAGE;
    Storage *storage = object_new(context, 0, sizeof(Storage) + (is_inline ? size : 0));
    storage->bytes = is_inline ? (uint8_t *)(storage + 1) : allocate(context, size);
    storage->size = size;
    return storage;
}

void storage_drop_marks(Context *context, Storage *storage)
{
    if (storage->defined != storage->own_marks)
        block_free(context, storage->defined);
    storage->defined = NULL;
    storage->poison_count = 0;
}

void storage_set_shadow(Context *context, Storage *storage, Storage *shadow)
{
    if (shadow)
        object_retain(&shadow->object);
    if (storage->shadow)
        object_release(context, &storage->shadow->object);
    storage->shadow = shadow;
}

static bool has_own_block(const Storage *storage)
{
    return storage->bytes != (const uint8_t *)(storage + 1) && !storage->is_lent;
}

uint8_t *storage_start(Context *context, Storage *storage)
{
    if (storage->bytes == (uint8_t *)(storage + 1))
        storage->bytes = block_allocate_dirty(context, storage->pending->size);
    return storage->bytes;
}

void storage_finish(Context *context, Storage *storage)
{
    Pending *pending = storage->pending;
    storage->pending = NULL;
    storage->size = pending->size;
    for (size_t i = 0; i < COUNT_OF(pending->operands) && pending->operands[i]; i++)
        object_release(context, &pending->operands[i]->object);
}

void storage_free(Context *context, Storage *storage)
{
    if (storage->pending)
        storage_finish(context, storage);
    storage_set_shadow(context, storage, NULL);
    if (has_own_block(storage))
        block_free(context, storage->bytes);
    storage_drop_marks(context, storage);
    storage->bytes = (uint8_t *)(storage + 1);
    storage->size = 0;
    storage->is_freed = true;
}

void *storage_give_up_block(Context *context, Storage *storage)
{
    if (!has_own_block(storage) || storage->is_in_file)
        return NULL;
    void *block = storage->bytes;
    storage->bytes = NULL;
    storage_free(context, storage);
    return block;
}

/* Each mark is 0 or 1, so a product adds up eight of them in its top byte. */
static size_t count_marks(const uint8_t *marks, size_t length)
{
    size_t count = 0;
    size_t i = 0;
    for (; i + sizeof(uint64_t) <= length; i += sizeof(uint64_t))
        count += word_load(marks + i, sizeof(uint64_t)) * 0x0101010101010101 >> 56;
    for (; i < length; i++)
        count += marks[i];
    return count;
}

void storage_mark(Context *context, Storage *storage, size_t start, size_t length, bool is_defined)
{
    if (!storage->defined) {
        if (is_defined || length == 0)
            return;
        storage->defined = storage->own_marks ?: block_allocate(context, storage->size);
        memset(storage->defined, 1, storage->size);
    }
    size_t were_defined = length == storage->size ? length - storage->poison_count
                                                  : count_marks(storage->defined + start, length);
    memset(storage->defined + start, is_defined, length);
    storage->poison_count += were_defined;
    storage->poison_count -= is_defined ? length : 0;
    if (storage->poison_count == 0)
        storage_drop_marks(context, storage);
}

int64_t storage_first_margin(const Storage *storage)
{
    enum { WIDEST_MARGINS = 256 };
    size_t count = storage->poison_count;
    if (count == 0)
        return 0;
    if (count > WIDEST_MARGINS || count == storage->size)
        return -1;
    size_t first =
        (size_t)((uint8_t *)memchr(storage->defined, true, count + 1) - storage->defined);
    size_t last = count - first;
    return memchr(storage->defined + storage->size - last, true, last) ? -1 : (int64_t)first;
}

/* With NULL for `strides`, they are all zero. */
static Array *view_of_storage(Context *context, Storage *storage, const Type *element,
                              Integers extents, const int64_t *strides)
{
    if (extents.count > MAX_RANK)
        fail(context, STATUS_LIMIT, NOWHERE, "a rank is above the limit of %d", MAX_RANK);
    size_t size = sizeof(Array) + 2 * extents.count * sizeof(int64_t);
    Array *array = object_new(context, FACT_ARRAY, size);
    object_retain(&storage->object);
    array->storage = storage;
    array->element = element;
    array->rank = extents.count;
    array->extents = (int64_t *)(array + 1);
    array->strides = array->extents + extents.count;
    for (size_t axis = 0; axis < extents.count; axis++) {
        array->extents[axis] = extents.items[axis];
        array->strides[axis] = strides ? strides[axis] : 0;
    }
    return array;
}

Array *array_view(Context *context, const Array *source, Integers extents, const int64_t *strides)
{
    Array *view = view_of_storage(context, source->storage, source->element, extents, strides);
    view->origin = source->origin;
    view->offset = source->offset;
    return view;
}

static Array *packed_view(Context *context, Storage *storage, const Type *element, Integers extents)
{
    Array *array = view_of_storage(context, storage, element, extents, NULL);
    extents_strides(extents, array->strides);
    return array;
}

static Array *packed_array(Context *context, const Type *element, Integers extents,
                           Allocator *allocate)
{
    Storage *storage = storage_new(context, element, extents_product(extents), allocate);
    return packed_view(context, storage, element, extents);
}

Array *array_lent(Context *context, const Type *element, Integers extents, String bytes)
{
    Storage *storage = storage_new(context, element, 0, block_allocate);
    storage->bytes = (uint8_t *)bytes.bytes;
    storage->size = bytes.length;
    storage->is_lent = true;
    return packed_view(context, storage, element, extents);
}

Array *array_borrowing(Context *context, const Type *element, Integers extents, String bytes)
{
    Array *array = array_lent(context, element, extents, bytes);
    object_make_permanent(&array->storage->object);
    return array;
}

Array *array_new_pending(Context *context, const Type *element, Integers extents, size_t size)
{
    size_t bytes = storage_size(context, element, extents_product(extents));
    Storage *storage = object_new(context, 0, sizeof(Storage) + size);
    storage->bytes = (uint8_t *)(storage + 1);
    storage->pending = (Pending *)(storage + 1);
    storage->pending->size = bytes;
    return packed_view(context, storage, element, extents);
}

Array *array_new(Context *context, const Type *element, Integers extents)
{
    return packed_array(context, element, extents, block_allocate);
}

Array *array_new_dirty(Context *context, const Type *element, Integers extents)
{
    return packed_array(context, element, extents, block_allocate_dirty);
}

Storage *storage_new_poison(Context *context, const Type *element, int64_t count)
{
    size_t size = storage_size(context, element, count);
    bool is_inline = size <= INLINE_STORAGE;
    Storage *storage = object_new(context, 0, sizeof(Storage) + (is_inline ? 2 * size : 0));
    storage->bytes = is_inline ? (uint8_t *)(storage + 1) : block_allocate(context, size);
    storage->size = size;
    storage->own_marks = is_inline ? storage->bytes + size : NULL;
    if (size > 0)
        storage->defined = storage->own_marks ?: block_allocate(context, size);
    storage->poison_count = size;
    return storage;
}

Array *array_new_poison(Context *context, const Type *element, Integers extents)
{
    return packed_view(context, storage_new_poison(context, element, extents_product(extents)),
                       element, extents);
}

Array *array_splat(Context *context, const Type *element, Integers extents, Fact value)
{
    Array *array = view_of_storage(context, storage_new(context, element, 1, block_allocate),
                                   element, extents, NULL);
    array_set(context, array, 0, value);
    return array;
}

Array *array_of_indices(Context *context, Integers indices)
{
    int64_t count = (int64_t)indices.count;
    Array *array = array_new(context, type_index(context), (Integers){&count, 1});
    for (int64_t i = 0; i < count; i++)
        array_set(context, array, i, fact_index(context, indices.items[i]));
    return array;
}

/* The lanes of one element of an array of vectors. */
static Array *view_of_lanes(Context *context, const Array *array, int64_t place)
{
    const Type *vector = array->element;
    Array *lanes = packed_view(context, array->storage, vector->element, type_extents(vector));
    lanes->origin = (int64_t)array_byte(array, place);
    return lanes;
}

static void observe_element(ArrayObserver *observer, ElementReport *report, const Array *array,
                            int64_t place, Fact value)
{
    Array element = element_of(array, place);
    if (report)
        report(observer, &element, value);
}

Fact array_get(Context *context, const Array *array, int64_t place)
{
    if (UNLIKELY(array->element->kind == TYPE_VECTOR))
        return fact_array(array_clone(context, view_of_lanes(context, array, place)));
    array_compute(context, array);
    const Storage *storage = array->storage;
    size_t byte = array_byte(array, place);
    bool is_poison = storage->defined && memchr(storage->defined + byte, 0, array->element->size);
    Fact value = is_poison ? POISON : number_load(context, array->element, storage->bytes + byte);
    if (UNLIKELY(context->observer))
        observe_element(context->observer, context->observer->get, array, place, value);
    return value;
}

void array_set(Context *context, const Array *array, int64_t place, Fact value)
{
    if (UNLIKELY(value.kind == FACT_ARRAY)) {
        array_copy(context, view_of_lanes(context, array, place), value.array);
        return;
    }
    if (UNLIKELY(context->observer))
        observe_element(context->observer, context->observer->set, array, place, value);
    Storage *storage = array->storage;
    size_t byte = array_byte(array, place);
    bool is_defined = fact_is_number(value);
    if (is_defined)
        number_store(array->element, value, storage->bytes + byte);
    else
        memset(storage->bytes + byte, 0, array->element->size);
    if (storage->defined || !is_defined)
        storage_mark(context, storage, byte, array->element->size, is_defined);
}

void keep_only_arrays(Context *context, Temporaries mark, Array *const *arrays, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (arrays[i])
            object_retain(&arrays[i]->object);
    temporaries_drop(context, mark);
    for (size_t i = 0; i < count; i++)
        if (arrays[i])
            fact_temporary(context, fact_array(arrays[i]));
}
