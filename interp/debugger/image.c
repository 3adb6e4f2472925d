#include "interp/debugger/image.h"

enum { PAGE_BYTES = 16 << 10 };

/* NULL stands for a page of zeros, which is what a buffer that was never written consists of. */
typedef struct BufferPage {
    size_t references, size;
    uint8_t bytes[];
} BufferPage;

static BufferPage *page_in(const Image *image, size_t number)
{
    return image && number < image->page_count ? image->pages[number] : NULL;
}

static size_t pages_for(size_t size)
{
    return (size + PAGE_BYTES - 1) / PAGE_BYTES;
}

/* The bytes that a page of an image stands for. */
static uint8_t *page_bytes(const Storage *storage, size_t number, size_t *size)
{
    size_t count = pages_for(storage->size);
    size_t start = (number < count ? number : number - count) * PAGE_BYTES;
    *size = (size_t)smaller(PAGE_BYTES, (int64_t)(storage->size - start));
    return (number < count ? storage->bytes : storage->defined) + start;
}

static bool page_holds(const BufferPage *page, const uint8_t *bytes, size_t size)
{
    if (!page)
        return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
    return page->size == size && memcmp(page->bytes, bytes, size) == 0;
}

static BufferPage *copy_page(Context *context, const Storage *storage, size_t number,
                             BufferPage *earlier)
{
    size_t size;
    const uint8_t *bytes = page_bytes(storage, number, &size);
    if (earlier && page_holds(earlier, bytes, size)) {
        earlier->references++;
        return earlier;
    }
    if (page_holds(NULL, bytes, size))
        return NULL;
    BufferPage *page = block_allocate(context, sizeof(BufferPage) + size);
    *page = (BufferPage){1, size};
    memcpy(page->bytes, bytes, size);
    return page;
}

static bool can_change(const Storage *storage)
{
    return storage->is_buffer && (!storage->is_read_only || storage->is_dormant);
}

Image take_image(Context *context, Storage *storage, const Image *earlier)
{
    Image image = {storage, *storage};
    if (storage->shadow)
        object_retain(&storage->shadow->object);
    if (!can_change(storage))
        return image;
    image.page_count = pages_for(storage->size) * (storage->defined ? 2 : 1);
    image.pages = block_allocate(context, image.page_count * sizeof(BufferPage *));
    for (size_t i = 0; i < image.page_count; i++)
        image.pages[i] = copy_page(context, storage, i, page_in(earlier, i));
    return image;
}

static void restore_fields(Context *context, Storage *storage, const Storage *fields)
{
    if (fields->is_freed)
        storage_free(context, storage);
    else if (storage->is_freed)
        storage->bytes = block_allocate(context, fields->size);
    if (!fields->defined)
        storage_drop_marks(context, storage);
    else if (!storage->defined)
        storage->defined = block_allocate(context, fields->size);
    storage_set_shadow(context, storage, fields->shadow);
    Storage restored = *fields;
    restored.object = storage->object;
    restored.bytes = storage->bytes;
    restored.defined = storage->defined;
    restored.own_marks = storage->own_marks;
    *storage = restored;
}

void restore_image(Context *context, const Image *image)
{
    if (can_change(image->storage))
        restore_fields(context, image->storage, &image->fields);
    for (size_t i = 0; i < image->page_count; i++) {
        size_t size;
        uint8_t *bytes = page_bytes(image->storage, i, &size);
        if (image->pages[i])
            memcpy(bytes, image->pages[i]->bytes, size);
        else if (!page_holds(NULL, bytes, size))
            memset(bytes, 0, size);
    }
}

void free_image(Context *context, const Image *image)
{
    for (size_t i = 0; i < image->page_count; i++)
        if (image->pages[i] && --image->pages[i]->references == 0)
            block_free(context, image->pages[i]);
    block_free(context, image->pages);
    if (image->fields.shadow)
        object_release(context, &image->fields.shadow->object);
}

/* Storage that the program has let go is kept alive by the checkpoint, so it counts too. */
size_t image_cost(const Image *image, const Image *earlier)
{
    size_t cost = sizeof(Image) + image->page_count * sizeof(BufferPage *);
    if (!earlier)
        cost += image->fields.size * (image->fields.defined ? 2 : 1);
    for (size_t i = 0; i < image->page_count; i++)
        if (image->pages[i] && image->pages[i] != page_in(earlier, i))
            cost += sizeof(BufferPage) + image->pages[i]->size;
    return cost;
}

bool images_differ(const Image *image, const Image *earlier)
{
    if (!earlier || image->page_count != earlier->page_count ||
        image->fields.has_escaped != earlier->fields.has_escaped)
        return true;
    for (size_t i = 0; i < image->page_count; i++)
        if (image->pages[i] != earlier->pages[i])
            return true;
    return false;
}
