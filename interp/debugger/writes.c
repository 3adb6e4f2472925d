/* Finds the last op that wrote an element of a buffer. */
#include "interp/debugger/origins.h"

bool last_access(const Debugger *debugger, Traits kind, Element *element)
{
    const Frame *frame = top_frame(&debugger->machine);
    const Op *op = frame_op(frame)->previous;
    const Instruction *at = op && op_region_count(op) == 0 ? start_of(debugger, op) : NULL;
    for (; at && at < frame->at; at++) {
        const Step *step = at->kind == DO_STEP ? step_at(frame, at) : NULL;
        if (!step || step->kind != STEP_EVALUATE || !(step->def->traits & kind))
            continue;
        const Slot *slots = step_operands(frame->routine->code, step).items + (kind == STORES);
        Fact buffer = machine_read(&debugger->machine, frame, slots[0]);
        int64_t position[MAX_RANK];
        bool is_known = is_buffer(buffer) && !buffer.array->storage->holds_buffers;
        for (size_t axis = 0; is_known && axis < buffer.array->rank; axis++)
            is_known = number_to_integer(type_index(debugger->context),
                                         machine_read(&debugger->machine, frame, slots[1 + axis]),
                                         &position[axis]);
        if (!is_known || !array_contains(buffer.array, position))
            return false;
        *element = element_at(buffer.array, array_place(buffer.array, position));
        return true;
    }
    return false;
}

static bool has_just_stored(const Inquiry *inquiry)
{
    Element stored;
    return last_access(inquiry->debugger, STORES, &stored) &&
           stored.serial == inquiry->element.serial && stored.byte == inquiry->element.byte;
}

bool view_holds(const Array *view, const Element *element, int64_t *position)
{
    if (view->storage->serial != element->serial || element->byte < view->origin)
        return false;
    return array_find_place(view, (element->byte - view->origin) / view->element->size, position);
}

static void observe_set(ArrayObserver *observer, const Array *target, UNUSED Fact value)
{
    WriteObserver *writes = (WriteObserver *)observer;
    int64_t position[MAX_RANK];
    writes->has_seen_write |= view_holds(target, writes->element, position);
}

static void observe_write(ArrayObserver *observer, const ArrayWrite *write)
{
    for (size_t i = 0; i < write->target_count; i++)
        observe_set(observer, write->targets[i], UNKNOWN);
}

static void begin_watching(Debugger *debugger, PastSearch *search)
{
    Inquiry *inquiry = (Inquiry *)search;
    fact_assign(debugger->context, &inquiry->seen, read_element(debugger, &inquiry->element));
    inquiry->writes = (WriteObserver){{observe_write, .set = observe_set}, &inquiry->element};
    debugger->context->observer = &inquiry->writes.observer;
}

/* A store, a copy or a fill counts even if it changes nothing. */
static void look_for_write(Debugger *debugger, PastSearch *search)
{
    Inquiry *inquiry = (Inquiry *)search;
    Temporaries mark = temporaries_mark(debugger->context);
    Fact fact = read_element(debugger, &inquiry->element);
    if (!fact_equal(fact, inquiry->seen) || inquiry->writes.has_seen_write ||
        has_just_stored(inquiry))
        search->found = debugger->now.step;
    inquiry->writes.has_seen_write = false;
    fact_assign(debugger->context, &inquiry->seen, fact);
    temporaries_drop(debugger->context, mark);
}

/* The op has just made the buffer. It may have filled it from an operand, as a clone does. */
static void explain_making(Inquiry *inquiry, Provenance *finding, const Op *op)
{
    Debugger *debugger = inquiry->debugger;
    OpOutput output = {op, debugger->machine.depth, inquiry->element.type};
    int64_t position[MAX_RANK];
    for (size_t i = 0; i < op->result_count && may_be_rerun(op) && !output.result; i++) {
        Fact made = read_value(debugger, top_frame(&debugger->machine), op_result(op, i));
        if (is_buffer(made) && view_holds(made.array, &inquiry->element, position)) {
            output.result = op_result(op, i);
            output.position = (Integers){position, made.array->rank};
        }
    }
    put_op(debugger, finding, output.result ? "was written by" : "was never written since", op);
    if (!output.result)
        return;
    travel_to(debugger, debugger->now.step - 1);
    add_sources(debugger, finding, output);
}

static void explain_write(Inquiry *inquiry, Provenance *finding)
{
    Debugger *debugger = inquiry->debugger;
    const Op *op = next_op(debugger)->previous;
    size_t depth = debugger->machine.depth;
    bool is_store = has_just_stored(inquiry);
    if (!op || (!is_store && present_edit(debugger))) {
        put(&finding->line, "was changed by hand");
        return;
    }
    if (serial_date(inquiry->element.serial) == debugger->now.step) {
        explain_making(inquiry, finding, op);
        return;
    }
    put_op(debugger, finding, "was written by", op);
    put_format(&finding->line, ", step %llu", (unsigned long long)debugger->now.step - 1);
    if (is_store) {
        add_cause(debugger, finding, present_value(debugger, op->operands[0], depth));
    } else if (may_be_rerun(op)) {
        travel_to(debugger, debugger->now.step - 1);
        read_element(debugger, &inquiry->element);
        add_sources(debugger, finding,
                    (OpOutput){op, depth, inquiry->element.type, .element = &inquiry->element});
    } else {
        add_whole_operands(debugger, finding, op, depth);
    }
}

void explain_element(Inquiry *inquiry, Provenance *finding, Element element)
{
    Debugger *debugger = inquiry->debugger;
    travel_to(debugger, debugger->now.step);
    forget_storage(debugger->context, &inquiry->element);
    inquiry->element = element;
    OpList ops = ops_after_writes(debugger);
    for (uint32_t i = 0; i < ops.count; i++)
        set_trap(debugger, ops.items[i]);
    bool is_found = search_or_stop(inquiry, (PastSearch){begin_watching, look_for_write});
    debugger->context->observer = NULL;
    if (is_found)
        explain_write(inquiry, finding);
    else
        put(&finding->line, "was not written by the program");
}
