/* The past of a run, and how the debugger goes back to it.
 *
 * A run depends only on its arguments, on the sides that were chosen at unknown conditions, and on
 * the user's edits. Choices are logged and each edit is a snapshot, so any earlier step is reached
 * by restoring a snapshot and running on. */
#pragma once

#include "interp/debugger/checkpoint.h"
#include "interp/pleat.h"

typedef pleat_debugger Debugger;

/* A step that is never reached. */
#define NEVER UINT64_MAX

/* The part of the state of a run that is not the machine's. */
typedef struct Progress {
    /* How many ops came before the one that is next, or in progress. */
    uint64_t step;
    uint32_t choices_made;
    bool is_finished;
    /* Some value is not a constant, so the fast loop is of no more use. */
    bool has_unknowns;
    /* Something that could not be run may have written to any global. */
    bool globals_escaped;
} Progress;

typedef struct Snapshot {
    Progress progress;
    Checkpoint *checkpoint;
    size_t cost;
    /* No replay gives this state, so it is kept, and restored when a run reaches its step. */
    bool is_edit;
    /* If the edit was to a value: which, and the depth of its frame. */
    const Value *edited;
    size_t depth;
} Snapshot;

typedef enum BranchChoice { CHOOSE_FALSE, CHOOSE_TRUE, CHOOSE_BOTH } BranchChoice;
typedef LIST(BranchChoice) BranchChoices;

typedef struct History {
    /* In order of their steps. The first is the start. Empty if no history is kept. */
    LIST(Snapshot) snapshots;
    BranchChoices choices;
    size_t bytes, limit;
    /* All output before this step has been delivered. */
    uint64_t furthest_step;
    /* So have that many bytes of the op at `partial_step`, which may have stopped halfway. */
    uint64_t partial_step;
    size_t partial_output;
    /* The most steps between two snapshots. Usually the clock calls for one sooner. */
    uint64_t spacing;
    /* The interval since the last snapshot: its first step, then its deadline and length in
     * nanoseconds. */
    uint64_t interval_start, interval_deadline, interval_duration;
} History;

/* history.c */

void history_start(Debugger *debugger);
void history_finish(Debugger *debugger);
/* Takes a checkpoint, if one is due. */
void history_note_progress(Debugger *debugger, uint64_t clock);
/* Records the present state as an edit by the user. `value` may be NULL. */
void history_note_edit(Debugger *debugger, const Value *value, size_t depth);
/* Logs what is chosen at the next unknown condition. */
void history_note_choice(Debugger *debugger, BranchChoice choice);
/* The present step has been reached. */
void history_note_step(Debugger *debugger);
/* The step of the next edit, or NEVER. */
uint64_t history_next_edit(const Debugger *debugger);
/* The last edit at the present step, or NULL. */
const Snapshot *present_edit(const Debugger *debugger);
/* The last snapshot at or before a step. */
const Snapshot *snapshot_before(const Debugger *debugger, uint64_t step);
void restore_snapshot(Debugger *debugger, const Snapshot *snapshot);
void history_restart(Debugger *debugger);

/* travel.c */

/* Goes to a step that has been reached before. */
void travel_to(Debugger *debugger, uint64_t step);

/* A search of the past, up to and including the present. The caller sets the traps. */
typedef struct PastSearch {
    /* Called, if it is not NULL, where each replay begins. */
    void (*begin)(Debugger *debugger, struct PastSearch *search);
    /* Called there too, and then at each trap in turn. It sets `found` to the best step so far. */
    void (*look)(Debugger *debugger, struct PastSearch *search);
    uint64_t start, end, found;
    bool was_paused;
} PastSearch;

/* Goes to the step that is found. If there is none, it returns false and may stand at any step. */
bool search_back(Debugger *debugger, PastSearch *search);
