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

/* From bytes that are in bounds. */
INLINE bool load_bytes(const Machine *machine, const Frame *frame, const Instruction *at,
                       uint64_t *slots, Bytes bytes)
{
    Storage *storage = bytes.storage;
    if (!is_free_of_races(machine->host.races, frame, at, storage, bytes.start, ACCESS_READ))
        return false;
    if (UNLIKELY(storage->defined) &&
        word_load(storage->defined + bytes.start, at->size) != all_defined(at->size))
        return false;
    slots[at->result] = word_load(bytes_data(bytes), at->size);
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

INLINE bool store_bytes(const Machine *machine, const Frame *frame, const Instruction *at,
                        const uint64_t *slots, Bytes bytes)
{
    Storage *storage = bytes.storage;
    Races *races = machine->host.races;
    bool is_rewrite = races && word_load(bytes_data(bytes), at->size) == slots[at->result];
    if (storage->is_read_only ||
        !is_free_of_races(races, frame, at, storage, bytes.start,
                          is_rewrite ? ACCESS_REWRITE : ACCESS_WRITE) ||
        (storage->defined && !define(storage, bytes.start, at->size)))
        return false;
    word_store(bytes_data(bytes), at->size, slots[at->result]);
    return true;
}

INLINE bool load_element(const Machine *machine, const Frame *frame, const Instruction *at,
                         uint64_t *slots)
{
    Bytes bytes = {array_of(at, slots)->storage};
    return find_element(at, slots, &bytes.start) && load_bytes(machine, frame, at, slots, bytes);
}

INLINE bool store_element(const Machine *machine, const Frame *frame, const Instruction *at,
                          const uint64_t *slots)
{
    Bytes bytes = {array_of(at, slots)->storage};
    return find_element(at, slots, &bytes.start) && store_bytes(machine, frame, at, slots, bytes);
}

/* The bytes at an address. `word` has the bits of it that the access's alignment says are 0. */
INLINE bool find_bytes(const Host *host, const Instruction *at, const uint64_t *slots, Bytes *bytes)
{
    uint64_t address = slots[at->a];
    const Allocation *allocation = allocation_at(host, address);
    if (UNLIKELY(!allocation || address & at->word))
        return false;
    int64_t offset = address_offset(address);
    *bytes = (Bytes){allocation->storage, (size_t)offset};
    return offset >= 0 && bytes->start + at->size <= bytes->storage->size &&
           !bytes->storage->holds_buffers;
}

INLINE bool load_address(const Machine *machine, const Frame *frame, const Instruction *at,
                         uint64_t *slots)
{
    Bytes bytes;
    return find_bytes(&machine->host, at, slots, &bytes) &&
           load_bytes(machine, frame, at, slots, bytes);
}

INLINE bool store_address(const Machine *machine, const Frame *frame, const Instruction *at,
                          const uint64_t *slots)
{
    Bytes bytes;
    return find_bytes(&machine->host, at, slots, &bytes) &&
           store_bytes(machine, frame, at, slots, bytes);
}
