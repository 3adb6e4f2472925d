/* Watchpoints. One on a value looks where that value has just been defined, and one on an element
 * of a buffer looks after every op that may write. */
#include "interp/debugger/bodies.h"
#include "interp/debugger/breakpoints.h"
#include "ops/ir/cfg.h"

Element element_at(const Array *array, int64_t place)
{
    return (Element){array->storage->serial, (int64_t)array_byte(array, place), array->element};
}

void forget_storage(Context *context, Element *element)
{
    if (element->storage)
        object_release(context, &element->storage->object);
    element->storage = NULL;
}

static void find_storage(Debugger *debugger, Element *element)
{
    forget_storage(debugger->context, element);
    if (serial_date(element->serial) > debugger->now.step)
        return;
    element->found_in = debugger->restore_count + 1;
    StorageList all = reachable_storage(&debugger->machine);
    for (uint32_t i = 0; i < all.count && !element->storage; i++)
        if (all.items[i]->serial == element->serial)
            object_retain(&(element->storage = all.items[i])->object);
}

Fact read_element(Debugger *debugger, Element *element)
{
    if (element->found_in != debugger->restore_count + 1)
        find_storage(debugger, element);
    if (!element->storage)
        return UNREACHED;
    Array view = {.storage = element->storage, .element = element->type, .origin = element->byte};
    if (!array_is_backed(&view))
        return POISON;
    return view.storage->has_escaped ? UNKNOWN : array_get(debugger->context, &view, 0);
}

/* A region that a kernel runs may write to anything. So may one that is stepped over. */
static bool may_write(const Op *op)
{
    return (!op_has(op, PURE | READS) && takes_buffer(op)) || gives_buffer(op) ||
           op_region_count(op) > 0;
}

OpList ops_after_writes(Debugger *debugger)
{
    OpList all = ops_within(debugger->context, debugger->module->top);
    OpList following = {0};
    for (uint32_t i = 0; i < all.count; i++)
        if (may_write(all.items[i]) && start_of(debugger, all.items[i]->next))
            LIST_PUSH(&debugger->context->scratch, &following, all.items[i]->next);
    return following;
}

static Fact read_watched(Debugger *debugger, Breakpoint *watch)
{
    if (watch->element.type)
        return read_element(debugger, &watch->element);
    return select_in(debugger, top_frame(&debugger->machine), &watch->expression).fact;
}

/* The innermost frame in which a watched value is in scope says what it last was. */
static Fact last_seen(Debugger *debugger, Breakpoint *watch)
{
    enum { MOST_FRAMES = 64 };
    const Machine *machine = &debugger->machine;
    for (size_t up = 0; up < machine->depth && up < MOST_FRAMES; up++) {
        const Frame *frame = top_frame(machine) - up;
        if (value_dominates(debugger->context, watch->expression.value, frame_op(frame)))
            return select_in(debugger, frame, &watch->expression).fact;
    }
    return UNREACHED;
}

static void prime(Debugger *debugger, Breakpoint *watch)
{
    fact_assign(debugger->context, &watch->seen,
                watch->element.type ? read_watched(debugger, watch) : last_seen(debugger, watch));
}

void prime_watches(Debugger *debugger)
{
    for (uint32_t i = 0; i < debugger->breakpoints.count; i++)
        if (debugger->breakpoints.items[i]->description.is_watchpoint)
            prime(debugger, debugger->breakpoints.items[i]);
}

static bool check_watch(Debugger *debugger, Breakpoint *watch, Hit *hit)
{
    Context *context = debugger->context;
    Temporaries mark = temporaries_mark(context);
    Fact fact = read_watched(debugger, watch);
    bool is_allocation = watch->element.type && watch->seen.kind == FACT_UNREACHED;
    bool is_hit = fact.kind != FACT_UNREACHED && !fact_equal(fact, watch->seen) &&
                  !(is_allocation && fact.kind == FACT_POISON);
    if (is_hit) {
        clear_hit(context, hit);
        *hit = (Hit){watch, fact_retain(watch->seen), fact_retain(fact)};
    }
    fact_assign(context, &watch->seen, fact);
    temporaries_drop(context, mark);
    return is_hit;
}

bool check_watches(Debugger *debugger, Hit *hit)
{
    bool is_hit = false;
    for (uint32_t i = debugger->breakpoints.count; i-- > 0;) {
        Breakpoint *watch = debugger->breakpoints.items[i];
        if (watch->description.is_watchpoint && site_here(debugger, watch))
            is_hit |= check_watch(debugger, watch, hit);
    }
    return is_hit;
}

static void watch_element(Debugger *debugger, Breakpoint *watch, const Array *view)
{
    if (!view || view->rank > 0)
        refuse(debugger, "of a buffer, only one element that is known can be watched");
    watch->element = element_at(view, view->offset);
    OpList ops = ops_after_writes(debugger);
    for (uint32_t i = 0; i < ops.count; i++)
        add_site(debugger, watch, (Site){ops.items[i]});
}

/* Subscripts mean what they do now. */
static void watch_value(Debugger *debugger, Breakpoint *watch, Expression expression)
{
    watch->expression.value = expression.value;
    for (uint32_t i = 0; i < expression.subscripts.count; i++) {
        Selector subscript = expression.subscripts.items[i];
        if (subscript.value)
            number_to_integer(subscript.value->type,
                              stored_fact(debugger, selected_frame(debugger), subscript.value),
                              &subscript.start);
        subscript.value = NULL;
        LIST_PUSH(&debugger->arena, &watch->expression.subscripts, subscript);
    }
    add_site(debugger, watch, (Site){op_after_definition(expression.value)});
}

static void set_watch(Debugger *debugger, const char *text, pleat_breakpoint *description)
{
    Expression expression;
    Selection selection = parse_and_select(debugger, text, &expression);
    if (binding_of(debugger, expression.value))
        refuse(debugger, "only the program's own values can be watched");
    Breakpoint *watch = new_breakpoint(debugger, text, "");
    watch->description.is_watchpoint = true;
    watch->type = selection.type;
    if (expression.value->type->kind == TYPE_MEMREF)
        watch_element(debugger, watch, selection.view);
    else
        watch_value(debugger, watch, expression);
    prime(debugger, watch);
    *description = add_breakpoint(debugger, watch);
}
DEFINE_JOB_3(set_watch, Debugger *, const char *, pleat_breakpoint *)

static void watch_anywhere(Debugger *debugger, const char *text, pleat_breakpoint *description)
{
    require_program(debugger);
    require_outer_value(debugger, text, "watch a value of");
    with_kernel_undone(debugger, JOB(set_watch, debugger, text, description));
}
DEFINE_JOB_3(watch_anywhere, Debugger *, const char *, pleat_breakpoint *)

pleat_status pleat_debug_watch(pleat_debugger *debugger, const char *expression,
                               pleat_breakpoint *breakpoint)
{
    return debugger_attempt(debugger, JOB(watch_anywhere, debugger, expression, breakpoint));
}
