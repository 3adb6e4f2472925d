/* Loads and stores in the fast loop. Each gives false, and changes nothing, if the slow path should
 * look. */
#pragma once

#include "interp/executor/machine.h"
#include "ops/eval/addresses.h"
#include "ops/eval/races.h"

INLINE const Array *array_of(const Instruction *at, const uint64_t *slots)
{
    return (Fact){.word = slots[at->a]}.array;
}

/* Where the element starts in its storage. False if it is out of bounds. */
INLINE bool find_element(const Instruction *at, const uint64_t *slots, size_t *byte)
{
    const Array *array = array_of(at, slots);
    uint64_t place = (uint64_t)array->offset;
    for (size_t axis = 0; axis < at->operands.count; axis++) {
        uint64_t index = slots[at->operands.items[axis]];
        if (UNLIKELY(index >= (uint64_t)array->extents[axis]))
            return false;
        place += index * (uint64_t)array->strides[axis];
    }
    *byte = (size_t)array->origin + place * at->size;
    return *byte < array->storage->size && *byte + at->size <= array->storage->size;
}

INLINE bool is_free_of_races(Races *races, const Frame *frame, const Instruction *at,
                             Storage *storage, size_t byte, AccessKind kind)
{
    return !races || try_access(races, frame->routine->code->steps[at->origin].op, storage, byte,
                                at->size, kind);
}

INLINE uint64_t all_defined(size_t size)
{
    return 0x0101010101010101 & word_mask(8 * size);
}

INLINE bool load_element(const Machine *machine, const Frame *frame, const Instruction *at,
                         uint64_t *slots)
{
    Storage *storage = array_of(at, slots)->storage;
    size_t byte;
    if (!find_element(at, slots, &byte) ||
        !is_free_of_races(machine->host.races, frame, at, storage, byte, ACCESS_READ))
        return false;
    if (UNLIKELY(storage->defined) &&
        word_load(storage->defined + byte, at->size) != all_defined(at->size))
        return false;
    slots[at->result] = word_load(storage->bytes + byte, at->size);
    return true;
}

/* The slow path writes the last element that is poison, and drops the marks. */
INLINE bool define(Storage *storage, size_t byte, size_t size)
{
    uint8_t *marks = storage->defined + byte;
    if (word_load(marks, size) == all_defined(size))
        return true;
    if (word_load(marks, size) != 0 || storage->poison_count == size)
        return false;
    word_store(marks, size, all_defined(size));
    storage->poison_count -= size;
    return true;
}

INLINE bool store_element(const Machine *machine, const Frame *frame, const Instruction *at,
                          const uint64_t *slots)
{
    Storage *storage = array_of(at, slots)->storage;
    size_t byte;
    if (!find_element(at, slots, &byte) || storage->is_read_only)
        return false;
    Races *races = machine->host.races;
    bool is_rewrite = races && word_load(storage->bytes + byte, at->size) == slots[at->result];
    if (!is_free_of_races(races, frame, at, storage, byte,
                          is_rewrite ? ACCESS_REWRITE : ACCESS_WRITE) ||
        (storage->defined && !define(storage, byte, at->size)))
        return false;
    word_store(storage->bytes + byte, at->size, slots[at->result]);
    return true;
}

/* The storage that holds the bytes at an address, or NULL. */
INLINE Storage *storage_holding(const Host *host, uint64_t address, size_t size)
{
    const Allocation *allocation = allocation_at(host, address);
    if (UNLIKELY(!allocation))
        return NULL;
    Storage *storage = allocation->storage;
    int64_t offset = address_offset(address);
    bool is_inside = offset >= 0 && (size_t)offset + size <= storage->size;
    return is_inside && !storage->defined && !storage->holds_buffers ? storage : NULL;
}

INLINE bool load_address(const Host *host, const Instruction *at, uint64_t *slots)
{
    const Storage *storage = storage_holding(host, slots[at->a], at->size);
    if (UNLIKELY(!storage))
        return false;
    slots[at->result] = word_load(storage->bytes + address_offset(slots[at->a]), at->size);
    return true;
}

INLINE bool store_address(const Host *host, const Instruction *at, const uint64_t *slots)
{
    const Storage *storage = storage_holding(host, slots[at->a], at->size);
    if (UNLIKELY(!storage || storage->is_read_only))
        return false;
    word_store(storage->bytes + address_offset(slots[at->a]), at->size, slots[at->result]);
    return true;
}
