/* Finds the op of a kernel's body at which the kernel has failed. */
#include "interp/debugger/bodies.h"

static bool sees_nothing(UNUSED Debugger *debugger, UNUSED void *data)
{
    return false;
}

static bool has_run_too_long(Debugger *debugger, UNUSED const Fact *yields, UNUSED void *data)
{
    enum { MOST_RUNS = 1 << 22 };
    return debugger->visit.place.time.run >= MOST_RUNS;
}

/* Fails as the kernel did, but at an op of its body, if that can be found in a few seconds. The
 * runs before the one that fails need no watching. */
static void fail_inside(Debugger *debugger, unsigned stop_on)
{
    BodyWalk walk = {
        {next_op(debugger)}, .has_run = has_run_too_long, .may_pause = true, .stop_on = stop_on};
    if (walk_body(debugger, walk) == WALK_FAILED && next_op(debugger) != walk.from.kernel) {
        walk = (BodyWalk){
            {walk.from.kernel, {debugger->visit.place.time.run}}, sees_nothing, .stop_on = stop_on};
        if (walk_body(debugger, walk) == WALK_FAILED)
            fail_again(debugger->context);
    }
    travel_to(debugger, debugger->now.step);
}
DEFINE_JOB_2(fail_inside, Debugger *, unsigned)
DEFINE_JOB_2(go_inside, Debugger *, BodyPlace)

pleat_status stop_inside_failure(Debugger *debugger, const pleat_stop *stop)
{
    const Op *op = next_op(debugger);
    if (stop->failure != PLEAT_FAILED || !has_visible_body(op) ||
        debugger->owner->failure.position == op->position)
        return PLEAT_OK;
    unsigned stop_on = stop->reason == PLEAT_STOP_NON_FINITE ? debugger->stop_on : 0;
    pleat_status status = debugger_attempt(debugger, JOB(fail_inside, debugger, stop_on));
    debugger->machine.host.has_stopped_on = false;
    if (status == PLEAT_OK || !debugger->visit.is_inside)
        return status;
    explain_failure(debugger->owner, &debugger->machine);
    return debugger_attempt(debugger, JOB(go_inside, debugger, debugger->visit.place));
}
