/* The places at which a unit leaves. Each stores the live values in cells, and says which it is. */
#include "interp/native/translator.h"

bool is_live_in(const CFunction *function, uint32_t node, Slot slot)
{
    const SlotList *live = &function->liveness.live_in[node];
    uint32_t low = 0;
    for (uint32_t high = live->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (live->items[middle] < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low < live->count && live->items[low] == slot;
}

static PendingExit *new_exit(Translator *translator, uint32_t instruction)
{
    Emitter *emitter = &translator->emitter;
    Unit *unit = translator->unit;
    PendingExit *pending = NEW(emitter->arena, PendingExit);
    pending->label.number = unit->exits.count;
    pending->exit = NEW(&unit->arena, UnitExit);
    *pending->exit = (UnitExit){translator->function->function, instruction};
    LIST_PUSH(&unit->arena, &unit->exits, pending->exit);
    LIST_PUSH(emitter->arena, &translator->function->exits, pending);
    return pending;
}

static void add_value(Translator *translator, PendingExit *pending, Slot slot, const Type *type,
                      CValue value)
{
    LIST_PUSH(&translator->unit->arena, &pending->exit->values, (PassedValue){slot, {type}});
    LIST_PUSH(translator->emitter.arena, &pending->values, value);
}

PendingExit *exit_with_values(Translator *translator, uint32_t from)
{
    const CFunction *function = translator->function;
    PendingExit *pending = new_exit(translator, present_instruction(translator));
    pending->exit->unpaid = from == translator->step ? unpaid_before(translator) : 0;
    SlotList *defined = &translator->defined;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < defined->count; i++) {
        Slot slot = defined->items[i];
        if (is_read_from(translator, slot, from))
            add_value(translator, pending, slot, function->code->types[slot],
                      *function->values[slot]);
        if (is_read_from(translator, slot, translator->step))
            defined->items[kept++] = slot;
    }
    defined->count = kept;
    return pending;
}

CExit *exit_at_step(Emitter *emitter)
{
    Translator *translator = (Translator *)emitter;
    return &exit_with_values(translator, translator->step)->label;
}

static void leave_by(Translator *translator, PendingExit *pending)
{
    pending->label.is_expected = pending->label.is_used = true;
    emit_line(&translator->emitter, "goto exit_%u;", pending->label.number);
}

void leave_here(Translator *translator)
{
    need_exact_marks(&translator->emitter);
    leave_by(translator, exit_with_values(translator, translator->step));
}

void leave_along(Translator *translator, const Edge *edge)
{
    const CFunction *function = translator->function;
    const Code *code = function->code;
    PendingExit *pending = new_exit(translator, function->routine->entries[edge->target]);
    pending->exit->unpaid = unpaid_along(translator, edge);
    for (uint32_t i = 0; i < translator->defined.count; i++) {
        Slot slot = translator->defined.items[i];
        bool is_needed = is_live_in(function, edge->target, slot);
        if (is_needed || (function->values[slot]->is_counted &&
                          is_read_from(translator, slot, translator->step)))
            add_value(translator, pending, is_needed ? slot : 0, code->types[slot],
                      *function->values[slot]);
    }
    for (uint32_t i = 0; i < edge->argument_count; i++) {
        Slot parameter = node_parameters(code, &code->nodes[edge->target]).items[i];
        CValue argument = *value_in(translator, edge_arguments(code, edge).items[i]);
        argument.is_counted = false;
        add_value(translator, pending, parameter, code->types[parameter], argument);
    }
    leave_by(translator, pending);
}

static void write_exit(Translator *translator, const PendingExit *pending)
{
    Emitter *emitter = &translator->emitter;
    UnitExit *exit = pending->exit;
    exit->is_expected = pending->label.is_expected;
    emit_line(emitter, "exit_%u: COLD;", pending->label.number);
    for (uint32_t i = 0; i < pending->values.count; i++) {
        PassedValue *passed = &exit->values.items[i];
        const CValue *value = &pending->values.items[i];
        if (passed->parcel.type->is_word && value->scalar && c_is_constant(value->scalar))
            passed->constant = value->scalar->known;
        else
            passed->parcel =
                store_parcel(emitter, passed->parcel.type, value, "run->cells", &exit->cell_count);
    }
    emit_line(emitter, "run->leave(run, %u);", pending->label.number);
    if (translator->function->number == 0)
        emit_line(emitter, "return;");
    else
        emit_line(emitter, "return (Results%u){.has_returned = false};",
                  translator->function->number);
    translator->unit->exit_cells = (uint32_t)larger(translator->unit->exit_cells, exit->cell_count);
}

void write_exits(Translator *translator)
{
    CFunction *function = translator->function;
    translator->emitter.spot = (Spot){&function->body};
    for (uint32_t i = 0; i < function->exits.count; i++)
        if (function->exits.items[i]->label.is_used)
            write_exit(translator, function->exits.items[i]);
}
