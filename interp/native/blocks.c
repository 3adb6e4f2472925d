/* Blocks, and the edges between them. */
#include "interp/native/translator.h"

/* Edges. */

typedef struct EdgeJob {
    Translator *translator;
    uint32_t from;
    const Edge *edge;
    /* In place of the first argument, or NULL. */
    CScalar *counter;
} EdgeJob;

static void pass_to(Translator *translator, uint32_t node, Slot slot, const CValue *value)
{
    CFunction *function = translator->function;
    Emitter *emitter = &translator->emitter;
    const Type *type = function->code->types[slot];
    unsigned depth = emitter->indices ? emitter->spot.depth : function->depths[node];
    if (!function->values[slot])
        set_value(translator, slot,
                  is_alias(translator, slot) ? alias_of(emitter, type, value)
                                             : new_parameter(emitter, type, depth));
    if (!is_alias(translator, slot))
        assign_parameter(emitter, type, function->values[slot], value);
}

/* Whether assigning some parameter could change the value before it is read. Lanes are assigned
 * first, so only other lanes can change those. */
static bool may_be_overwritten(const Translator *translator, const Type *type, const CValue *value,
                               Slots parameters)
{
    for (size_t i = 0; value->array && i < parameters.count; i++) {
        const CValue *parameter = translator->function->values[parameters.items[i]];
        if (parameter->array == value->array || parameter->members)
            return true;
    }
    return form_of(type) != AS_LANES;
}

/* Only a back edge may pass the parameters of its own target. */
static void assign_parameters(const EdgeJob *job, CValue *values)
{
    Translator *translator = job->translator;
    Emitter *emitter = &translator->emitter;
    const Code *code = emitter->code;
    uint32_t target = job->edge->target;
    Slots parameters = node_parameters(code, &code->nodes[target]);
    DECLINE_UNLESS(emitter, parameters.count == job->edge->argument_count);
    for (size_t i = 0; target <= job->from && i < parameters.count; i++) {
        const Type *type = code->types[parameters.items[i]];
        if (is_alias(translator, parameters.items[i]) ||
            !may_be_overwritten(translator, type, &values[i], parameters))
            continue;
        CValue copy = new_parameter(emitter, type, emitter->spot.depth);
        assign_parameter(emitter, type, &copy, &values[i]);
        values[i] = copy;
    }
    for (int is_lanes = 1; is_lanes >= 0; is_lanes--) {
        for (size_t i = 0; i < parameters.count; i++)
            if ((form_of(code->types[parameters.items[i]]) == AS_LANES) == is_lanes)
                pass_to(translator, target, parameters.items[i], &values[i]);
    }
}

/* The references that are live here, and not in a block that follows. UINT32_MAX stands for none.
 */
static void owe_references(Translator *translator, uint32_t target)
{
    const CFunction *function = translator->function;
    for (uint32_t i = 0; i < translator->defined.count; i++) {
        Slot slot = translator->defined.items[i];
        if (function->values[slot]->is_counted &&
            is_read_from(translator, slot, translator->step) &&
            (target == UINT32_MAX || !is_live_in(function, target, slot)))
            LIST_PUSH(translator->emitter.arena, &translator->emitter.owed,
                      function->values[slot]->storage);
    }
}

static void write_jump(void *data)
{
    const EdgeJob *job = data;
    Translator *translator = job->translator;
    Emitter *emitter = &translator->emitter;
    uint32_t target = job->edge->target;
    if (target <= job->from && !ends_soon(translator, target))
        require_not_cancelled(emitter);
    if (!emitter->indices)
        owe_references(translator, target);
    Slots arguments = edge_arguments(emitter->code, job->edge);
    CValue *values = pass_values(translator, arguments, job->counter);
    for (size_t i = 0; emitter->indices && i < arguments.count; i++)
        DECLINE_UNLESS(emitter, !values[i].storage);
    pay_fuel(translator, unpaid_along(translator, job->edge));
    assign_parameters(job, values);
    bool enters_loop =
        target > job->from && emitter->code->nodes[target].loop_end && !emitter->indices;
    if (enters_loop)
        translator->function->entering[target] =
            translator->function->is_reached[target] ? NULL : values;
    emit_line(emitter, "goto %s_%u;", enters_loop ? "enter" : "block", target);
}

static void write_edge(Translator *translator, uint32_t from, const Edge *edge, CScalar *counter)
{
    Emitter *emitter = &translator->emitter;
    CFunction *function = translator->function;
    EdgeJob job = {translator, from, edge, counter};
    CExit *exit = emitter->spot.exit;
    if (emitter->indices) {
        write_jump(&job);
        function->is_reached[edge->target] = true;
        return;
    }
    emitter->has_effect = false;
    if (edge->target < function->first || edge->target >= function->end) {
        leave_along(translator, edge);
    } else if (try_emitting(emitter, write_jump, &job)) {
        function->is_reached[edge->target] = true;
        note_jump(translator, edge->target);
    } else {
        leave_here(translator);
    }
    emitter->spot.exit = exit;
}

static void write_branch(Translator *translator, uint32_t from, CScalar *condition,
                         CScalar *counter)
{
    const Edge *edges = translator->function->code->nodes[from].edges;
    Emitter *emitter = &translator->emitter;
    if (guards_loop(emitter->code, from) && !c_is(condition, false) &&
        hopes_for(emitter, condition))
        condition = c_constant(emitter, condition->type, true);
    if (c_is_constant(condition)) {
        write_edge(translator, from, &edges[!condition->known.word],
                   condition->known.word ? counter : NULL);
        return;
    }
    emit_line(&translator->emitter, "if (%s) {", condition->text);
    translator->emitter.spot.nesting++;
    write_edge(translator, from, &edges[0], counter);
    translator->emitter.spot.nesting--;
    emit_line(&translator->emitter, "}");
    write_edge(translator, from, &edges[1], NULL);
}

/* A compiler knows most about a loop that compares its counter with its bound. */
static bool cannot_overflow(const CScalar *upper, const CScalar *step)
{
    uint64_t half = word_mask(upper->type->width - 1) / 2;
    return c_is(step, 1) || (c_is_constant(upper) && c_is_constant(step) &&
                             upper->known.word <= half && step->known.word <= half);
}

static void write_next(Translator *translator, uint32_t from)
{
    Emitter *emitter = &translator->emitter;
    const Code *code = emitter->code;
    Counter counter = code->nodes[code->nodes[from].edges[0].target].counter;
    CScalar *index = value_in(translator, counter.index)->scalar;
    CScalar *upper = value_in(translator, counter.upper)->scalar;
    CScalar *step = value_in(translator, counter.step)->scalar;
    CScalar *next = c_add(emitter, index, step);
    CScalar *goes_on =
        cannot_overflow(upper, step)
            ? c_apply(emitter, counter.is_unsigned ? MEANS_less_unsigned : MEANS_less_signed, next,
                      upper)
            : c_apply(emitter, MEANS_greater_unsigned,
                      c_apply(emitter, MEANS_subtract, upper, index), step);
    write_branch(translator, from, goes_on, next);
}

static bool is_number(Translator *translator, Slot slot)
{
    const CScalar *scalar = value_in(translator, slot)->scalar;
    return scalar && scalar->known.kind != FACT_POISON && scalar->type->width > 0;
}

/* False if the interpreter must take it. */
static bool write_jumps(Translator *translator, uint32_t from)
{
    const Code *code = translator->function->code;
    const Node *node = &code->nodes[from];
    Counter counter = code->nodes[node->edges[0].target].counter;
    if (node->exit == EXIT_JUMP || node->exit == EXIT_PAST_REGION)
        write_edge(translator, from, &node->edges[node->exit == EXIT_PAST_REGION], NULL);
    else if (node->exit == EXIT_BRANCH && is_number(translator, node->condition))
        write_branch(translator, from, value_in(translator, node->condition)->scalar, NULL);
    else if (node->exit == EXIT_NEXT && is_number(translator, counter.upper) &&
             is_number(translator, counter.step))
        write_next(translator, from);
    else
        return false;
    return true;
}

static void write_whole_return(void *data)
{
    owe_references(data, UINT32_MAX);
    write_return(data);
}

static void write_block_exit(Translator *translator)
{
    Emitter *emitter = &translator->emitter;
    const CFunction *function = translator->function;
    bool returns =
        function->code->nodes[translator->node].exit == EXIT_RETURN && function->number > 0;
    emitter->has_effect = false;
    if (!(returns ? try_emitting(emitter, write_whole_return, translator)
                  : write_jumps(translator, translator->node)))
        leave_here(translator);
}

/* Blocks. */

static void read_at_exit(Slot slot, void *data)
{
    const Translator *translator = data;
    const CFunction *function = translator->function;
    function->read_until[slot] = function->code->nodes[translator->node].end_step + 1;
}

/* If a later step of an op fails, the message shows operands that only earlier steps have read. */
static void keep_for_message(const CFunction *function, const Op *op, uint32_t step)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (form_of(op->operands[i]->type) == AS_WORD)
            function->read_until[op->operands[i]->slot] = step + 1;
}

static void find_last_reads(Translator *translator, const Node *node)
{
    const CFunction *function = translator->function;
    const Code *code = function->code;
    for (uint32_t i = 0; i < translator->defined.count; i++)
        function->read_until[translator->defined.items[i]] = 0;
    for (uint32_t i = node->first_step; i < node->end_step; i++) {
        const Step *step = &code->steps[i];
        for (uint32_t k = 0; step->kind != STEP_NOTE && k < step->operand_count; k++)
            function->read_until[step_operands(code, step).items[k]] = i + 1;
        if (step->kind != STEP_NOTE && step->op->info->def.flow)
            keep_for_message(function, step->op, i);
    }
    each_exit_operand(code, node, read_at_exit, translator);
    for (size_t k = 0; k < exit_edge_count(node->exit); k++) {
        const SlotList *live = &function->liveness.live_in[node->edges[k].target];
        for (uint32_t i = 0; i < live->count; i++)
            read_at_exit(live->items[i], translator);
    }
}

static bool is_certain(const Translator *translator)
{
    return translator->loops.count == 0 ||
           LIST_LAST(translator->loops)->furthest <= translator->node;
}

/* A parameter that nothing reads still has its reference, which the block releases first. */
static void start_block(Translator *translator, const Node *node)
{
    Emitter *emitter = &translator->emitter;
    const CFunction *function = translator->function;
    const SlotList *live = &function->liveness.live_in[translator->node];
    Slots parameters = node_parameters(function->code, node);
    translator->step = node->first_step;
    translator->defined.count = 0;
    for (size_t i = 0; i < live->count + parameters.count; i++)
        LIST_PUSH(emitter->arena, &translator->defined,
                  i < live->count ? live->items[i] : parameters.items[i - live->count]);
    find_last_reads(translator, node);
    for (size_t i = 0; i < parameters.count; i++) {
        const CValue *parameter = function->values[parameters.items[i]];
        if (parameter->is_counted &&
            !is_read_from(translator, parameters.items[i], node->first_step))
            LIST_PUSH(emitter->arena, &emitter->owed, parameter->storage);
    }
    translator->paid_until = present_instruction(translator);
    emitter->spot.is_certain = is_certain(translator);
    if (node->loop_end)
        start_loop(translator);
    emit_line(emitter, "block_%u:;", translator->node);
    emitter->spot.exit = NULL;
    emitter->spot.written = NEW(emitter->arena, Table);
    emitter->spot.is_certain = is_certain(translator);
    settle_references(emitter);
    require_fuel(translator, translator->paid_until);
}

static void write_block(Translator *translator)
{
    const Code *code = translator->function->code;
    const Node *node = &code->nodes[translator->node];
    start_block(translator, node);
    while (translator->step < node->end_step)
        if (!write_step(translator, &code->steps[translator->step]))
            return;
    if (node->loop_end)
        finish_head(translator);
    write_block_exit(translator);
}

/* The blocks of a region that an op runs are written with that op. */
static uint32_t block_after(const Code *code, uint32_t n)
{
    return code->nodes[n].exit == EXIT_PAST_REGION ? code->nodes[n].edges[1].target : n + 1;
}

void translate_blocks(Translator *translator)
{
    const CFunction *function = translator->function;
    for (uint32_t n = function->first; n < function->end; n = block_after(function->code, n)) {
        while (translator->loops.count > 0 && LIST_LAST(translator->loops)->end <= n)
            finish_loop(translator);
        translator->node = n;
        if (function->is_reached[n])
            write_block(translator);
    }
    while (translator->loops.count > 0)
        finish_loop(translator);
}

/* Regions. */

static void write_yield(Translator *translator, const Node *node, uint32_t entry, CScalar **results)
{
    Emitter *emitter = &translator->emitter;
    Slots yields = edge_arguments(emitter->code, &node->edges[0]);
    for (size_t i = 0; i < yields.count; i++) {
        const CScalar *yield = value_in(translator, yields.items[i])->scalar;
        DECLINE_UNLESS(emitter, yield && yield->known.kind != FACT_POISON &&
                                    emitter->code->types[yields.items[i]]->is_word);
        results[i] = results[i] ?: c_variable(emitter, emitter->code->types[yields.items[i]]);
        emit_line(emitter, "%s = %s;", results[i]->text, yield->text);
    }
    emit_line(emitter, "goto after_%u;", entry);
}

static void write_inner_block(Translator *translator, uint32_t n, uint32_t entry, CScalar **results)
{
    const Code *code = translator->function->code;
    const Node *node = &code->nodes[n];
    emit_line(&translator->emitter, "block_%u:;", n);
    for (uint32_t i = node->first_step; i < node->end_step; i++)
        write_inner_step(translator, &code->steps[i]);
    if (node->exit == EXIT_YIELD)
        write_yield(translator, node, entry, results);
    else
        DECLINE_UNLESS(&translator->emitter,
                       node->exit != EXIT_PAST_REGION && write_jumps(translator, n));
}

void write_region(Emitter *emitter, const Region *region, CScalar **arguments, CScalar **results)
{
    Translator *translator = (Translator *)emitter;
    const CFunction *function = translator->function;
    const Code *code = function->code;
    uint32_t entry = region->entry_node;
    Slots parameters = node_parameters(code, &code->nodes[entry]);
    for (size_t i = 0; i < parameters.count; i++)
        set_value(translator, parameters.items[i], c_word(arguments[i]));
    Emitter outer = *emitter;
    function->is_reached[entry] = true;
    for (uint32_t n = entry; n < block_after(code, entry - 1); n++)
        if (function->is_reached[n])
            write_inner_block(translator, n, entry, results);
    emit_line(emitter, "after_%u:;", entry);
    emitter->step = outer.step;
    emitter->eval = outer.eval;
    emitter->operands = outer.operands;
    emitter->operand_types = outer.operand_types;
    emitter->results = outer.results;
    emitter->result_types = outer.result_types;
}
