#include "interp/debugger/breakpoints.h"

Breakpoint *new_breakpoint(Debugger *debugger, const char *location, const char *condition)
{
    Breakpoint *breakpoint = NEW(&debugger->arena, Breakpoint);
    breakpoint->description.location = arena_string(&debugger->arena, string_of(location)).bytes;
    breakpoint->description.condition = arena_string(&debugger->arena, string_of(condition)).bytes;
    return breakpoint;
}

void add_site(Debugger *debugger, Breakpoint *breakpoint, Site site)
{
    Site *kept = arena_copy(&debugger->arena, &site, sizeof site);
    LIST_PUSH(&debugger->arena, &breakpoint->sites, kept);
    table_insert(&debugger->arena, &breakpoint->by_op, KEY_AT(&kept->op))->value = kept;
}

pleat_breakpoint add_breakpoint(Debugger *debugger, Breakpoint *breakpoint)
{
    pleat_breakpoint *description = &breakpoint->description;
    description->number = ++debugger->breakpoints_made;
    description->op_count = breakpoint->sites.count;
    if (!description->is_watchpoint)
        description->line = line_of(debugger->context, breakpoint->sites.items[0]->op->position);
    LIST_PUSH(&debugger->arena, &debugger->breakpoints, breakpoint);
    return *description;
}

static void read_condition(Debugger *debugger, const char *text, Site *site)
{
    site->condition = text[0] != '\0' ? parse_condition(debugger, text, site->op) : NULL;
}
DEFINE_JOB_3(read_condition, Debugger *, const char *, Site *)

/* A condition need not make sense at every op of a name, but it must at one. */
static void set_breakpoint(Debugger *debugger, const char *location, const char *condition,
                           pleat_breakpoint *description)
{
    Stops stops = stops_at(debugger, location, condition[0] != '\0');
    OpList ops = stops.ops;
    Breakpoint *breakpoint = new_breakpoint(debugger, location, condition);
    if (stops.line) {
        breakpoint->description.own_file = arena_string(&debugger->arena, stops.line->text).bytes;
        breakpoint->description.own_line = stops.line->numbers[0];
    }
    for (uint32_t i = 0; i < ops.count; i++) {
        Temporaries mark = temporaries_mark(debugger->context);
        Site site = {ops.items[i]};
        if (attempt(debugger->context, JOB(read_condition, debugger, condition, &site)) ==
            STATUS_OK)
            add_site(debugger, breakpoint, site);
        else if (debugger->context->failure.status == STATUS_LIMIT)
            fail_again(debugger->context);
        temporaries_drop(debugger->context, mark);
    }
    if (breakpoint->sites.count == 0)
        fail_again(debugger->context);
    *description = add_breakpoint(debugger, breakpoint);
}
DEFINE_JOB_4(set_breakpoint, Debugger *, const char *, const char *, pleat_breakpoint *)

pleat_status pleat_debug_break(pleat_debugger *debugger, const char *location,
                               const char *condition, pleat_breakpoint *breakpoint)
{
    return debugger_attempt(
        debugger, JOB(set_breakpoint, debugger, location, condition ? condition : "", breakpoint));
}

void release_breakpoint(Debugger *debugger, Breakpoint *breakpoint)
{
    for (uint32_t i = 0; i < breakpoint->sites.count; i++)
        release_condition(debugger->context, breakpoint->sites.items[i]->condition);
    forget_storage(debugger->context, &breakpoint->element);
    fact_release(debugger->context, breakpoint->seen);
}

static void delete_breakpoint(Debugger *debugger, unsigned number)
{
    Breakpoint **all = debugger->breakpoints.items;
    uint32_t i = 0;
    while (i < debugger->breakpoints.count && all[i]->description.number != number)
        i++;
    if (i == debugger->breakpoints.count)
        refuse(debugger, "there is no breakpoint %u", number);
    release_breakpoint(debugger, all[i]);
    memmove(all + i, all + i + 1, (--debugger->breakpoints.count - i) * sizeof(Breakpoint *));
}
DEFINE_JOB_2(delete_breakpoint, Debugger *, unsigned)

pleat_status pleat_debug_delete(pleat_debugger *debugger, unsigned number)
{
    return api_attempt(debugger->owner, JOB(delete_breakpoint, debugger, number));
}

const pleat_breakpoint *pleat_debug_breakpoint(const pleat_debugger *debugger, size_t index)
{
    return index < debugger->breakpoints.count ? &debugger->breakpoints.items[index]->description
                                               : NULL;
}

static void set_site_trap(Debugger *debugger, const Site *site)
{
    Guard guard;
    if (start_of(debugger, site->op) && condition_guard(debugger, site->condition, &guard))
        set_guarded_trap(debugger, site->op, guard);
    else
        set_trap(debugger, site->op);
}

void set_breakpoint_traps(Debugger *debugger)
{
    for (uint32_t i = 0; i < debugger->breakpoints.count; i++) {
        const Breakpoint *breakpoint = debugger->breakpoints.items[i];
        for (uint32_t k = 0; k < breakpoint->sites.count; k++)
            set_site_trap(debugger, breakpoint->sites.items[k]);
    }
}

const Site *site_here(const Debugger *debugger, const Breakpoint *breakpoint)
{
    const Op *op = next_op(debugger);
    if (breakpoint->sites.count == 1)
        return breakpoint->sites.items[0]->op == op ? breakpoint->sites.items[0] : NULL;
    return table_find(&breakpoint->by_op, KEY_AT(&op));
}

void clear_hit(Context *context, Hit *hit)
{
    fact_release(context, hit->before);
    fact_release(context, hit->after);
    *hit = (Hit){0};
}

bool check_breakpoints(Debugger *debugger, Hit *hit)
{
    for (uint32_t i = 0; i < debugger->breakpoints.count; i++) {
        Breakpoint *breakpoint = debugger->breakpoints.items[i];
        const Site *site =
            breakpoint->description.is_watchpoint ? NULL : site_here(debugger, breakpoint);
        if (site && condition_holds(debugger, site->condition)) {
            clear_hit(debugger->context, hit);
            hit->breakpoint = breakpoint;
            return true;
        }
    }
    return false;
}
