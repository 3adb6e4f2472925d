/* A copy of all the state of a machine that stands between two ops.
 *
 * Values never change, so a checkpoint only retains them. Buffers are copied in pages, and a page
 * that has not changed is shared with the checkpoint before. A buffer is restored in place, so
 * each checkpoint is whole in itself, though a replay allocates other buffers than the run did. */
#pragma once

#include "interp/executor/machine.h"

typedef struct Checkpoint Checkpoint;

/* `previous` may be NULL. */
Checkpoint *checkpoint_take(Machine *machine, const Checkpoint *previous);
void checkpoint_restore(Machine *machine, const Checkpoint *checkpoint);
void checkpoint_free(Context *context, Checkpoint *checkpoint);

/* The bytes that it holds and `previous`, which may be NULL, does not. */
size_t checkpoint_cost(const Checkpoint *checkpoint, const Checkpoint *previous);
/* Whether a buffer or a global differs from those of the checkpoint that it was taken after. */
bool checkpoint_changes_memory(const Checkpoint *checkpoint, const Checkpoint *previous);

typedef LIST(Storage *) StorageList;

/* All that the frames and globals can reach, in order of address and in scratch memory. */
StorageList reachable_storage(Machine *machine);
