/* What compiled code is given by the run that it is part of. This text also opens each file of C
 * that is written, so it includes only the compiler's own headers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Values pass in and out of compiled code as runs of cells: see parcels.h. */
typedef uint64_t CCell;

typedef struct Runtime Runtime;

struct Runtime {
    /* Unless it is 0, the code leaves soon, so that the run can look whether to stop. */
    const volatile uint8_t *may_be_cancelled;
    /* Of a run on fuel. */
    int64_t *fuel;
    /* It differs from run to run, and is not 0. */
    CCell serial;
    /* The table of addresses.h, and one less than its length. */
    CCell allocations, allocation_mask;
    /* A storage without bytes, for an address that has no allocation. */
    CCell no_storage;
    /* Where a function puts its live values before it calls `leave`. */
    CCell *cells;

    /* Hands a function back to the interpreter. The function then returns without results. */
    void (*leave)(Runtime *run, unsigned exit);
    /* Has the interpreter do a step. After false, the function must leave at that step. */
    bool (*evaluate)(Runtime *run, unsigned callback, const CCell *operands, CCell *results);
    /* Calls a part of a kernel on a word. After false it has had no effect. */
    bool (*evaluate_part)(Runtime *run, unsigned callback, CCell argument, CCell *result);
    /* Computes a scalar meaning. It has no effect, so the function may leave anywhere. */
    bool (*compute)(Runtime *run, unsigned scalar, const CCell *operands, CCell *result);
    /* A storage with one reference, or 0. The second is a packed copy of a view of that rank. */
    CCell (*allocate)(Runtime *run, int64_t size);
    CCell (*clone)(Runtime *run, const CCell *view, unsigned rank, unsigned element_size);
    /* The same for that of a buffer, which is all poison. */
    CCell (*allocate_buffer)(Runtime *run, int64_t size, bool is_deallocatable);
    /* Marks bytes of a storage as not poison. */
    void (*define)(Runtime *run, CCell storage, int64_t byte, int64_t size);
    /* How many bytes a storage starts with that are poison, or -1: see storage_first_margin. */
    int64_t (*first_margin)(CCell storage);
    /* For an object that has lost its last reference. */
    void (*free)(Runtime *run, CCell object);
};

/* It returns when it has left. `room` is how many more calls may be nested. */
typedef void CompiledFunction(Runtime *run, int64_t room, const CCell *arguments);
