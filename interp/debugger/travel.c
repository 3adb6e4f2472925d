/* Going back: to a given step, or to the last at which something happened. */
#include "interp/debugger/bodies.h"
#include "interp/debugger/drive.h"

void travel_to(Debugger *debugger, uint64_t step)
{
    const Snapshot *snapshot = snapshot_before(debugger, step);
    clear_traps(debugger);
    leave_body(debugger);
    if (debugger->is_torn || debugger->now.step > step ||
        debugger->now.step < snapshot->progress.step)
        restore_snapshot(debugger, snapshot);
    if (debugger->now.step < step)
        drive(debugger, (RunOptions){.limit = step, .policy = AS_BEFORE});
}

static bool look(Debugger *debugger, void *data)
{
    PastSearch *search = data;
    search->look(debugger, search);
    return false;
}

static void replay(Debugger *debugger, PastSearch *search, const Snapshot *snapshot)
{
    search->start = snapshot->progress.step;
    restore_snapshot(debugger, snapshot);
    if (search->begin)
        search->begin(debugger, search);
    search->look(debugger, search);
    RunOptions options = {search->end, AS_BEFORE, .may_pause = true, .sees = look, .data = search};
    search->was_paused =
        search->start < search->end && drive(debugger, options) == PLEAT_STOP_PAUSED;
}

/* Each replay starts twice as far back as the last, and runs to the end again, so that a search
 * may depend on what came before. That at most doubles the work. */
bool search_back(Debugger *debugger, PastSearch *search)
{
    search->end = search->start = debugger->now.step;
    search->found = NEVER;
    do {
        uint64_t span = 2 * (search->end - search->start) + 1;
        replay(debugger, search,
               snapshot_before(debugger, search->end > span ? search->end - span : 0));
    } while (search->found == NEVER && search->start > 0 && !search->was_paused);
    if (search->found == NEVER || search->was_paused)
        return false;
    travel_to(debugger, search->found);
    return true;
}
