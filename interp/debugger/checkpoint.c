#include "interp/debugger/checkpoint.h"

#include <stdlib.h>

/* The second is a generous guess at the size of an object without its elements. */
enum { PAGE_BYTES = 16 << 10, OBJECT_BYTES = 128 };

/* NULL stands for a page of zeros, which is what a buffer that was never written consists of. */
typedef struct Page {
    size_t references, size;
    uint8_t bytes[];
} Page;

typedef struct Image {
    Storage *storage;
    Storage fields;
    /* For a buffer that can change: those of its bytes, and then any of `defined`. */
    Page **pages;
    size_t page_count;
} Image;

typedef struct Global {
    Fact *place;
    Fact fact;
} Global;

typedef LIST(Object *) ObjectList;
typedef LIST(Global) GlobalList;

struct Checkpoint {
    Frame *frames;
    uint64_t *stack;
    uint8_t *marks;
    size_t depth, slot_count;
    uint64_t op_count;
    /* Once for each slot that owns it. */
    Object **objects;
    Global *globals;
    Image *images;
    size_t object_count, global_count, image_count;
};

static void list_frame_objects(const Machine *machine, const Frame *frame, ObjectList *objects)
{
    Arena *scratch = &machine->host.context->scratch;
    const Routine *routine = frame->routine;
    const uint64_t *slots = machine->stack + frame->base;
    for (uint32_t i = 0; i < routine->object_slots.count; i++)
        if (slots[routine->object_slots.items[i]])
            LIST_PUSH(scratch, objects,
                      (Fact){.word = slots[routine->object_slots.items[i]]}.object);
    for (Slot slot = 0; frame->marked_count > 0 && slot < routine->slot_count; slot++) {
        Fact marked = {machine->marks[frame->base + slot], .word = slots[slot]};
        bool is_listed = slot < routine->code->slot_count && holds_object(routine->code, slot);
        if (fact_has_object(marked) && marked.object && !is_listed)
            LIST_PUSH(scratch, objects, marked.object);
    }
}

static ObjectList list_objects(const Machine *machine)
{
    ObjectList objects = {0};
    for (size_t i = 0; i < machine->depth; i++)
        list_frame_objects(machine, &machine->frames[i], &objects);
    return objects;
}

static GlobalList list_globals(Host *host)
{
    GlobalList globals = {0};
    for (uint32_t i = 0; i < host->state.capacity; i++) {
        Fact *place = host_state_at(host, i);
        if (place && place->kind != FACT_UNREACHED)
            LIST_PUSH(&host->context->scratch, &globals, (Global){place, *place});
    }
    return globals;
}

/* Compares items that start with the address of a storage. */
static int compare_addresses(const void *a, const void *b)
{
    uintptr_t first = (uintptr_t) * (Storage *const *)a;
    uintptr_t second = (uintptr_t) * (Storage *const *)b;
    return (first > second) - (first < second);
}

static StorageList storage_among(Arena *scratch, ObjectList objects, GlobalList globals)
{
    StorageList all = {0};
    for (uint32_t i = 0; i < objects.count; i++)
        if (objects.items[i]->kind == FACT_ARRAY)
            LIST_PUSH(scratch, &all, ((Array *)objects.items[i])->storage);
    for (uint32_t i = 0; i < globals.count; i++)
        if (globals.items[i].fact.kind == FACT_ARRAY)
            LIST_PUSH(scratch, &all, globals.items[i].fact.array->storage);
    if (all.count > 0)
        qsort(all.items, all.count, sizeof(Storage *), compare_addresses);
    StorageList distinct = {all.items, 0, all.capacity};
    for (uint32_t i = 0; i < all.count; i++)
        if (distinct.count == 0 || LIST_LAST(distinct) != all.items[i])
            distinct.items[distinct.count++] = all.items[i];
    return distinct;
}

StorageList reachable_storage(Machine *machine)
{
    return storage_among(&machine->host.context->scratch, list_objects(machine),
                         list_globals(&machine->host));
}

static const Image *image_in(const Checkpoint *checkpoint, const Storage *storage)
{
    return checkpoint ? bsearch(&storage, checkpoint->images, checkpoint->image_count,
                                sizeof(Image), compare_addresses)
                      : NULL;
}

static Page *page_in(const Image *image, size_t number)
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

static bool page_holds(const Page *page, const uint8_t *bytes, size_t size)
{
    if (!page)
        return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
    return page->size == size && memcmp(page->bytes, bytes, size) == 0;
}

static Page *copy_page(Context *context, const Storage *storage, size_t number, Page *earlier)
{
    size_t size;
    const uint8_t *bytes = page_bytes(storage, number, &size);
    if (earlier && page_holds(earlier, bytes, size)) {
        earlier->references++;
        return earlier;
    }
    if (page_holds(NULL, bytes, size))
        return NULL;
    Page *page = block_allocate(context, sizeof(Page) + size);
    *page = (Page){1, size};
    memcpy(page->bytes, bytes, size);
    return page;
}

static bool can_change(const Storage *storage)
{
    return storage->is_buffer && !storage->is_read_only;
}

static Image take_image(Context *context, Storage *storage, const Image *earlier)
{
    Image image = {storage, *storage};
    if (!can_change(storage))
        return image;
    image.page_count = pages_for(storage->size) * (storage->defined ? 2 : 1);
    image.pages = block_allocate(context, image.page_count * sizeof(Page *));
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
    if (!fields->defined) {
        block_free(context, storage->defined);
        storage->defined = NULL;
    } else if (!storage->defined) {
        storage->defined = block_allocate(context, fields->size);
    }
    Storage restored = *fields;
    restored.object = storage->object;
    restored.bytes = storage->bytes;
    restored.defined = storage->defined;
    *storage = restored;
}

static void restore_image(Context *context, const Image *image)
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

static void copy_bytes(void *to, const void *from, size_t size)
{
    if (size > 0)
        memcpy(to, from, size);
}

static void *copy_of(Context *context, const void *items, size_t size)
{
    void *copy = block_allocate(context, size);
    copy_bytes(copy, items, size);
    return copy;
}

static void retain_objects(const Checkpoint *checkpoint)
{
    for (size_t i = 0; i < checkpoint->object_count; i++)
        object_retain(checkpoint->objects[i]);
    for (size_t i = 0; i < checkpoint->global_count; i++)
        fact_retain(checkpoint->globals[i].fact);
}

Checkpoint *checkpoint_take(Machine *machine, const Checkpoint *previous)
{
    Context *context = machine->host.context;
    Temporaries mark = temporaries_mark(context);
    ObjectList objects = list_objects(machine);
    GlobalList globals = list_globals(&machine->host);
    StorageList storage = storage_among(&context->scratch, objects, globals);
    const Frame *top = machine->depth > 0 ? top_frame(machine) : NULL;
    size_t slot_count = top ? top->base + top->routine->slot_count : 0;
    Checkpoint *checkpoint = block_allocate(context, sizeof(Checkpoint));
    *checkpoint = (Checkpoint){
        .frames = copy_of(context, machine->frames, machine->depth * sizeof(Frame)),
        .stack = copy_of(context, machine->stack, slot_count * sizeof(uint64_t)),
        .marks = copy_of(context, machine->marks, slot_count),
        .depth = machine->depth,
        .slot_count = slot_count,
        .op_count = machine->op_count,
        .objects = copy_of(context, objects.items, objects.count * sizeof(Object *)),
        .globals = copy_of(context, globals.items, globals.count * sizeof(Global)),
        .images = block_allocate(context, storage.count * sizeof(Image)),
        .object_count = objects.count,
        .global_count = globals.count,
        .image_count = storage.count,
    };
    for (uint32_t i = 0; i < storage.count; i++)
        checkpoint->images[i] =
            take_image(context, storage.items[i], image_in(previous, storage.items[i]));
    retain_objects(checkpoint);
    temporaries_drop(context, mark);
    return checkpoint;
}

/* The machine's stack and frames never shrink, so they have room for what they once held. */
void checkpoint_restore(Machine *machine, const Checkpoint *checkpoint)
{
    while (machine->depth > 0)
        machine_pop(machine);
    host_release_state(&machine->host);
    machine->host.indices = NULL;
    machine->kernel_depth = 0;
    machine->depth = checkpoint->depth;
    machine->op_count = checkpoint->op_count;
    copy_bytes(machine->frames, checkpoint->frames, checkpoint->depth * sizeof(Frame));
    copy_bytes(machine->stack, checkpoint->stack, checkpoint->slot_count * sizeof(uint64_t));
    copy_bytes(machine->marks, checkpoint->marks, checkpoint->slot_count);
    for (size_t i = 0; i < checkpoint->global_count; i++)
        *checkpoint->globals[i].place = checkpoint->globals[i].fact;
    retain_objects(checkpoint);
    for (size_t i = 0; i < checkpoint->image_count; i++)
        restore_image(machine->host.context, &checkpoint->images[i]);
}

static void free_image(Context *context, const Image *image)
{
    for (size_t i = 0; i < image->page_count; i++)
        if (image->pages[i] && --image->pages[i]->references == 0)
            block_free(context, image->pages[i]);
    block_free(context, image->pages);
}

void checkpoint_free(Context *context, Checkpoint *checkpoint)
{
    if (!checkpoint)
        return;
    for (size_t i = 0; i < checkpoint->image_count; i++)
        free_image(context, &checkpoint->images[i]);
    for (size_t i = 0; i < checkpoint->object_count; i++)
        object_release(context, checkpoint->objects[i]);
    for (size_t i = 0; i < checkpoint->global_count; i++)
        fact_release(context, checkpoint->globals[i].fact);
    void *blocks[] = {checkpoint->frames,  checkpoint->stack,   checkpoint->marks,
                      checkpoint->objects, checkpoint->globals, checkpoint->images,
                      checkpoint};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        block_free(context, blocks[i]);
}

/* Storage that the program has let go is kept alive by the checkpoint, so it counts too. */
static size_t image_cost(const Image *image, const Image *earlier)
{
    size_t cost = sizeof(Image) + image->page_count * sizeof(Page *);
    if (!earlier)
        cost += image->fields.size * (image->fields.defined ? 2 : 1);
    for (size_t i = 0; i < image->page_count; i++)
        if (image->pages[i] && image->pages[i] != page_in(earlier, i))
            cost += sizeof(Page) + image->pages[i]->size;
    return cost;
}

size_t checkpoint_cost(const Checkpoint *checkpoint, const Checkpoint *previous)
{
    size_t cost = sizeof(Checkpoint) + checkpoint->depth * sizeof(Frame) +
                  checkpoint->slot_count * (sizeof(uint64_t) + 1) +
                  (checkpoint->object_count + checkpoint->global_count) * OBJECT_BYTES;
    for (size_t i = 0; i < checkpoint->image_count; i++) {
        const Image *image = &checkpoint->images[i];
        cost += image_cost(image, image_in(previous, image->storage));
    }
    return cost;
}

static bool images_differ(const Image *image, const Image *earlier)
{
    if (!earlier || image->page_count != earlier->page_count ||
        image->fields.is_lost != earlier->fields.is_lost)
        return true;
    for (size_t i = 0; i < image->page_count; i++)
        if (image->pages[i] != earlier->pages[i])
            return true;
    return false;
}

bool checkpoint_changes_memory(const Checkpoint *checkpoint, const Checkpoint *previous)
{
    for (size_t i = 0; i < checkpoint->image_count; i++) {
        const Image *image = &checkpoint->images[i];
        if (images_differ(image, image_in(previous, image->storage)))
            return true;
    }
    return checkpoint->global_count != previous->global_count;
}
