#include "interp/debugger/checkpoint.h"

#include <stdlib.h>

#include "interp/debugger/image.h"
#include "ops/eval/races.h"

/* A generous guess at the size of an object without its elements. */
enum { OBJECT_BYTES = 128 };

/* A reference that the machine owns: that of a global, or with no place that of a slot. */
typedef struct Root {
    Fact *place;
    Fact fact;
} Root;

typedef LIST(Root) RootList;

struct Checkpoint {
    Frame *frames;
    uint64_t *stack;
    uint8_t *marks;
    size_t depth, slot_count;
    uint64_t op_count;
    Root *roots;
    Image *images;
    size_t root_count, global_count, image_count;
};

static RootList list_roots(const Machine *machine)
{
    RootList roots = {0};
    ObjectFacts objects = {0};
    for (size_t i = 0; i < machine->depth; i++)
        list_frame_objects(machine, &machine->frames[i], &objects);
    for (uint32_t i = 0; i < objects.count; i++)
        LIST_PUSH(&machine->host.context->scratch, &roots, (Root){.fact = objects.items[i]});
    for (uint32_t i = 0; i < machine->host.state.count; i++) {
        Fact *place = host_state_at(&machine->host, i);
        if (place->kind != FACT_UNREACHED)
            LIST_PUSH(&machine->host.context->scratch, &roots, (Root){place, *place});
    }
    return roots;
}

/* Compares items that start with the address of a storage. */
static int compare_addresses(const void *a, const void *b)
{
    uintptr_t first = (uintptr_t) * (Storage *const *)a;
    uintptr_t second = (uintptr_t) * (Storage *const *)b;
    return (first > second) - (first < second);
}

/* A thread that waits keeps its buffers in a tuple. */
static void list_storage(Arena *scratch, Fact fact, StorageList *all)
{
    for (uint32_t i = 0; fact.kind == FACT_TUPLE && i < fact.partial->element_count; i++)
        list_storage(scratch, fact.partial->facts[i], all);
    if (fact.kind != FACT_ARRAY)
        return;
    LIST_PUSH(scratch, all, fact.array->storage);
    if (fact.array->storage->shadow)
        LIST_PUSH(scratch, all, fact.array->storage->shadow);
}

StorageList reachable_storage(Machine *machine)
{
    RootList roots = list_roots(machine);
    StorageList all = {0};
    for (uint32_t i = 0; i < roots.count; i++)
        list_storage(&machine->host.context->scratch, roots.items[i].fact, &all);
    if (all.count > 0)
        qsort(all.items, all.count, sizeof(Storage *), compare_addresses);
    StorageList distinct = {all.items, 0, all.capacity};
    for (uint32_t i = 0; i < all.count; i++)
        if (distinct.count == 0 || LIST_LAST(distinct) != all.items[i])
            distinct.items[distinct.count++] = all.items[i];
    return distinct;
}

static const Image *image_in(const Checkpoint *checkpoint, const Storage *storage)
{
    return checkpoint ? bsearch(&storage, checkpoint->images, checkpoint->image_count,
                                sizeof(Image), compare_addresses)
                      : NULL;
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

Checkpoint *checkpoint_take(Machine *machine, const Checkpoint *previous)
{
    Context *context = machine->host.context;
    Temporaries mark = temporaries_mark(context);
    RootList roots = list_roots(machine);
    StorageList storage = reachable_storage(machine);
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
        .roots = copy_of(context, roots.items, roots.count * sizeof(Root)),
        .images = block_allocate(context, storage.count * sizeof(Image)),
        .root_count = roots.count,
        .image_count = storage.count,
    };
    for (uint32_t i = 0; i < storage.count; i++)
        checkpoint->images[i] =
            take_image(context, storage.items[i], image_in(previous, storage.items[i]));
    for (uint32_t i = 0; i < roots.count; i++) {
        fact_retain(roots.items[i].fact);
        checkpoint->global_count += roots.items[i].place != NULL;
    }
    temporaries_drop(context, mark);
    return checkpoint;
}

/* The machine's stack and frames never shrink, so they have room for what they once held. */
void checkpoint_restore(Machine *machine, const Checkpoint *checkpoint)
{
    while (machine->depth > 0)
        machine_pop(machine);
    host_release_state(&machine->host);
    machine->host.indices = (Integers){0};
    machine->kernel_depth = 0;
    machine->depth = checkpoint->depth;
    machine->op_count = checkpoint->op_count;
    copy_bytes(machine->frames, checkpoint->frames, checkpoint->depth * sizeof(Frame));
    copy_bytes(machine->stack, checkpoint->stack, checkpoint->slot_count * sizeof(uint64_t));
    copy_bytes(machine->marks, checkpoint->marks, checkpoint->slot_count);
    for (size_t i = 0; i < checkpoint->root_count; i++) {
        Fact fact = fact_retain(checkpoint->roots[i].fact);
        if (checkpoint->roots[i].place)
            *checkpoint->roots[i].place = fact;
    }
    for (size_t i = 0; i < checkpoint->image_count; i++)
        restore_image(machine->host.context, &checkpoint->images[i]);
    find_races_again(&machine->host);
}

void checkpoint_free(Context *context, Checkpoint *checkpoint)
{
    if (!checkpoint)
        return;
    for (size_t i = 0; i < checkpoint->image_count; i++)
        free_image(context, &checkpoint->images[i]);
    for (size_t i = 0; i < checkpoint->root_count; i++)
        fact_release(context, checkpoint->roots[i].fact);
    void *blocks[] = {checkpoint->frames, checkpoint->stack,  checkpoint->marks,
                      checkpoint->roots,  checkpoint->images, checkpoint};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        block_free(context, blocks[i]);
}

size_t checkpoint_cost(const Checkpoint *checkpoint, const Checkpoint *previous)
{
    size_t cost = sizeof(Checkpoint) + checkpoint->depth * sizeof(Frame) +
                  checkpoint->slot_count * (sizeof(uint64_t) + 1) +
                  checkpoint->root_count * OBJECT_BYTES;
    for (size_t i = 0; i < checkpoint->image_count; i++) {
        const Image *image = &checkpoint->images[i];
        cost += image_cost(image, image_in(previous, image->storage));
    }
    return cost;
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
