/* Lists and describes the values of a frame. */
#include "interp/api/data.h"
#include "interp/debugger/bodies.h"
#include "interp/debugger/drive.h"
#include "interp/debugger/expression.h"

/* One more flag beside PLEAT_SHOW's. A summary reads every element, which is too much for the
 * parameters, which are asked for whenever a frame is shown. */
enum { WITHOUT_SUMMARY = SHOW_ALIGNED << 1 };

const char *shown_text(Debugger *debugger, const Type *type, Fact fact, unsigned flags)
{
    Text text = text_in(&debugger->replies);
    if (fact.kind != FACT_UNREACHED)
        put_shown(&text, type, fact, flags);
    return text_string(&text).bytes;
}

static pleat_variable describe(Debugger *debugger, const char *name, const Type *type, Fact fact,
                               unsigned flags)
{
    Text remark = text_in(&debugger->replies);
    put_remark(&remark, fact);
    if (!(flags & WITHOUT_SUMMARY) && needs_summary(debugger->context, fact, flags))
        put_summary(&remark, fact.array);
    size_t rank = is_readable(fact) ? fact.array->rank : 0;
    const char *value = shown_text(debugger, type, fact, flags);
    return (pleat_variable){
        name, value, text_string(&remark).bytes, rank > 0 ? (size_t)fact.array->extents[0] : 0,
        rank > 1 ? shown_text(debugger, type, fact, flags | SHOW_ALIGNED) : value};
}

static pleat_variables describe_each(Debugger *debugger, const Frame *frame, Values values,
                                     unsigned flags)
{
    pleat_variable *items = NEW_ARRAY(&debugger->replies, pleat_variable, values.count);
    for (size_t i = 0; i < values.count; i++) {
        const Value *value = values.items[i];
        Fact fact = as_far_as_known(debugger->context, stored_fact(debugger, frame, value));
        items[i] =
            describe(debugger, source_name(&debugger->replies, value), value->type, fact, flags);
    }
    return (pleat_variables){items, values.count};
}

pleat_variables describe_values(Debugger *debugger, const Frame *frame, Values values)
{
    return describe_each(debugger, frame, values, 0);
}

static pleat_variables describe_results(Debugger *debugger)
{
    Types types = function_type_of(debugger->entry->op)->results;
    pleat_variable *items = NEW_ARRAY(&debugger->replies, pleat_variable, types.count);
    for (size_t i = 0; i < types.count; i++)
        items[i] = describe(debugger, "", types.items[i],
                            as_far_as_known(debugger->context, *entry_result(debugger, i)), 0);
    return (pleat_variables){items, types.count};
}

Values produced_values(const Debugger *debugger, const Frame *frame)
{
    const Op *op = frame_op(frame);
    bool begins_run = debugger->visit.is_inside && debugger->visit.place.time.op == 0;
    return op->previous && !(begins_run && op->block == debugger->visit.block)
               ? op_results(debugger->context, op->previous)
               : block_arguments(op->block);
}

/* The element that an argument of a body is given. */
static void put_source(Text *text, const Debugger *debugger, const Value *value)
{
    const ArgumentSource *source = source_of_argument(debugger, value, debugger->machine.depth);
    if (!source)
        return;
    put(text, "for ");
    put_source_name(text, source->operand);
    if (source->rank > 0)
        put_integers(text, (Integers){source->position, source->rank});
}

static pleat_variables describe_produced(Debugger *debugger, const Frame *frame)
{
    Values values = produced_values(debugger, frame);
    pleat_variables variables = describe_values(debugger, frame, values);
    for (size_t i = 0; i < values.count && debugger->selected == 0; i++) {
        pleat_variable *variable = (pleat_variable *)&variables.items[i];
        Text remark = text_in(&debugger->replies);
        put_fold(&remark, debugger, values.items[i]);
        put_source(&remark, debugger, values.items[i]);
        put(&remark, remark.length > 0 && variable->remark[0] != '\0' ? "; " : "");
        put(&remark, variable->remark);
        variable->remark = text_string(&remark).bytes;
    }
    return variables;
}

/* The indices of the loops come first. */
static Values local_values(Debugger *debugger)
{
    const BodyVisit *visit = &debugger->visit;
    ValueList values = {0};
    bool is_in_body = visit->is_inside && selected_depth(debugger) == visit->depth;
    for (size_t loop = 0; is_in_body && loop < visit->loop_count; loop++)
        LIST_PUSH(&debugger->context->scratch, &values, &debugger->loop_indices[loop]);
    append_values(debugger->context, &values, named_values(debugger, selected_op(debugger)));
    return LIST_AS(Values, values);
}

pleat_variables describe_group(Debugger *debugger, pleat_variable_group group)
{
    const Frame *frame = selected_frame(debugger);
    if (group == PLEAT_LOCALS)
        return describe_values(debugger, frame, local_values(debugger));
    require_program(debugger);
    const Op *expanded = expanded_op(selected_op(debugger));
    const Block *entry =
        expanded ? expanded->extras->expansion->first : op_body(frame->routine->code->function, 0);
    if (group == PLEAT_PARAMETERS)
        return describe_each(debugger, frame, block_arguments(entry), WITHOUT_SUMMARY);
    if (group == PLEAT_OPERANDS)
        return describe_values(debugger, frame, op_operands(selected_op(debugger)));
    return debugger->now.is_finished ? describe_results(debugger)
                                     : describe_produced(debugger, frame);
}

static void list_variables(Debugger *debugger, pleat_variable_group group,
                           pleat_variables *variables)
{
    *variables = describe_group(debugger, group);
}
DEFINE_JOB_3(list_variables, Debugger *, pleat_variable_group, pleat_variables *)

pleat_status pleat_debug_variables(pleat_debugger *debugger, pleat_variable_group group,
                                   pleat_variables *variables)
{
    *variables = (pleat_variables){0};
    return api_attempt(debugger->owner, JOB(list_variables, debugger, group, variables));
}

static void show(Debugger *debugger, const char *text, unsigned flags, pleat_variable *variable)
{
    Expression expression;
    Selection selection = parse_and_select(debugger, text, &expression);
    const char *name = arena_string(&debugger->replies, string_of(text)).bytes;
    *variable = describe(debugger, name, selection.type, selection.fact,
                         flags & (PLEAT_SHOW_HEX | PLEAT_SHOW_ALL));
}
DEFINE_JOB_4(show, Debugger *, const char *, unsigned, pleat_variable *)

pleat_status pleat_debug_print(pleat_debugger *debugger, const char *expression, unsigned flags,
                               pleat_variable *variable)
{
    return api_attempt(debugger->owner, JOB(show, debugger, expression, flags, variable));
}

static void select_data(Debugger *debugger, const char *text, pleat_data *data, const char **type)
{
    Expression expression;
    Selection selection = parse_and_select(debugger, text, &expression);
    *type = type_text(selection.type);
    /* A second reference, so that the program's own value is copied and not moved. */
    fact_retain(selection.fact);
    *data = data_in_block(&debugger->replies, selection.type,
                          fact_temporary(debugger->context, selection.fact));
    if (data->elements)
        block_detach(debugger->context, (void *)data->elements);
}
DEFINE_JOB_4(select_data, Debugger *, const char *, pleat_data *, const char **)

pleat_status pleat_debug_data(pleat_debugger *debugger, const char *expression, pleat_data *data,
                              const char **type)
{
    *data = (pleat_data){0};
    return api_attempt(debugger->owner, JOB(select_data, debugger, expression, data, type));
}

static void find(Debugger *debugger, const char *name, const pleat_value **value)
{
    Expression expression;
    parse_and_select(debugger, name, &expression);
    if (expression.subscripts.count > 0 || binding_of(debugger, expression.value) ||
        is_loop_index(debugger, expression.value))
        refuse(debugger, "expected the name of one of the program's values");
    *value = value_handle(expression.value);
}
DEFINE_JOB_3(find, Debugger *, const char *, const pleat_value **)

pleat_status pleat_debug_find(pleat_debugger *debugger, const char *name, const pleat_value **value)
{
    return api_attempt(debugger->owner, JOB(find, debugger, name, value));
}
