/* Changing a value, or some elements of one. */
#include "interp/debugger/bodies.h"
#include "interp/debugger/breakpoints.h"
#include "interp/executor/handlers.h"

static void write_elements(Debugger *debugger, const Array *view, Fact fact)
{
    if (!view || !array_is_backed(view))
        refuse(debugger, "its elements are not known, so none can be set");
    if (view->storage->is_read_only)
        refuse(debugger, "that buffer is constant");
    if (!fact_is_constant(fact))
        refuse(debugger, "an element cannot be made unknown");
    bool is_whole = fact.kind == FACT_ARRAY && fact.array->element == view->element;
    if (is_whole && !integers_equal(array_extents(view), array_extents(fact.array)))
        refuse(debugger, "the extents are %s",
               integers_text(debugger->context, array_extents(view)));
    if (is_whole)
        array_copy(debugger->context, view, fact.array);
    else
        array_set(debugger->context, view, view->offset, fact);
}

static bool may_be_below(Context *context, const Type *type, Counter counter, Fact a, Fact b)
{
    Scalar less = {counter.is_unsigned ? MEANS_less_unsigned : MEANS_less_signed, .from = type,
                   .to = type_bool(context)};
    Fact holds = fact_word(true);
    if (fact_is_constant(a) && fact_is_constant(b))
        scalar_apply(context, &less, (Fact[]){a, b}, &holds);
    return fact_is_word(holds, true);
}

static bool keeps_counting(const Debugger *debugger, const Frame *frame, Counter counter,
                           Slot edited, Fact fact)
{
    enum { INDEX, UPPER, STEP };
    Context *context = debugger->context;
    const Type *type = frame->routine->code->types[counter.index];
    Slot slots[] = {counter.index, counter.upper, counter.step};
    Fact facts[COUNT_OF(slots)];
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        facts[i] = slots[i] == edited ? fact : machine_read(&debugger->machine, frame, slots[i]);
    return may_be_below(context, type, counter, facts[INDEX], facts[UPPER]) &&
           may_be_below(context, type, counter, number_from_integer(context, type, 0), facts[STEP]);
}

/* A loop's test relies on its counter being below its bound. */
static void check_loops(Debugger *debugger, const Frame *frame, Slot edited, Fact fact)
{
    const Code *code = frame->routine->code;
    const Op *op = frame_op(frame);
    for (const Node *head = code->nodes; head < code->nodes + code->node_count; head++) {
        Counter counter = head->counter;
        bool is_involved =
            edited == counter.index || edited == counter.upper || edited == counter.step;
        if (is_involved && op != head->owner && op_is_within(op, head->owner) &&
            !keeps_counting(debugger, frame, counter, edited, fact))
            refuse(debugger,
                   "the loop on line %u needs a positive step, and its counter below its bound",
                   line_of(debugger->context, head->owner->position));
    }
}

static void write_value(Debugger *debugger, Frame *frame, const Value *value, Fact fact)
{
    TypedValue *binding = binding_of(debugger, value);
    if (binding) {
        fact_assign(debugger->context, &binding->fact, fact);
        return;
    }
    check_loops(debugger, frame, value->slot, fact);
    machine_write(&debugger->machine, frame, value->slot, fact);
    debugger->now.has_unknowns |= !fact_is_constant(fact);
}

/* A vector or tensor may be shared, so the edit is made to a copy. */
static Fact with_elements(Debugger *debugger, const Expression *expression, Fact elements)
{
    Frame *frame = selected_frame(debugger);
    Fact whole = stored_fact(debugger, frame, expression->value);
    if (whole.kind == FACT_ARRAY)
        whole = fact_array(array_clone(debugger->context, whole.array));
    write_elements(debugger, select_from(debugger, frame, expression, whole).view, elements);
    return whole;
}

static void edit(Debugger *debugger, const char *target, const char *literal)
{
    Expression expression;
    Selection selection = parse_and_select(debugger, target, &expression);
    const Value *value = expression.value;
    bool has_subscripts = expression.subscripts.count > 0;
    bool is_memref = value->type->kind == TYPE_MEMREF;
    if (selection.type->kind == TYPE_FUNCTION)
        refuse(debugger, "a function cannot be set");
    Fact fact = parse_literal_of(debugger, literal, selection.type);
    if (is_memref && !has_subscripts)
        selection.view = selection.fact.kind == FACT_ARRAY ? selection.fact.array : NULL;
    if (is_memref)
        write_elements(debugger, selection.view, fact);
    else
        write_value(debugger, selected_frame(debugger), value,
                    has_subscripts ? with_elements(debugger, &expression, fact) : fact);
    if (debugger->entry && (is_memref || !binding_of(debugger, value))) {
        history_note_edit(debugger, value, selected_depth(debugger));
        prime_watches(debugger);
    }
}
DEFINE_JOB_3(edit, Debugger *, const char *, const char *)

/* Inside a kernel, the edit holds from the kernel's start. */
static void edit_anywhere(Debugger *debugger, const char *target, const char *literal)
{
    require_outer_value(debugger, target, "set a value of");
    with_kernel_undone(debugger, JOB(edit, debugger, target, literal));
}
DEFINE_JOB_3(edit_anywhere, Debugger *, const char *, const char *)

pleat_status pleat_debug_set(pleat_debugger *debugger, const char *expression, const char *value)
{
    return debugger_attempt(debugger, JOB(edit_anywhere, debugger, expression, value));
}
