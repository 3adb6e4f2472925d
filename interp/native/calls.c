/* Calls and returns. Arguments and results are records, which are passed by value. A word has a
 * field of its own type there, so that it stays in a register; all else lies in cells. */
#include "interp/native/translator.h"

static Types slot_types(Emitter *emitter, const Code *code, Slots slots)
{
    const Type **types = EMITTER_ARRAY(emitter, const Type *, slots.count);
    for (size_t i = 0; i < slots.count; i++)
        types[i] = code->types[slots.items[i]];
    return (Types){types, slots.count};
}

/* Records. */

static void put_fields(Text *text, Types types)
{
    uint32_t cell_count = 0;
    for (size_t i = 0; i < types.count; i++) {
        if (form_of(types.items[i]) == AS_WORD)
            put_format(text, "%s word_%zu; ", c_type(types.items[i]), i);
        else
            next_parcel(types.items[i], &cell_count);
    }
    put_format(text, "CCell cells[%u]; ", cell_count);
}

static const char *declare_record(Emitter *emitter, const char *kind, const CFunction *callee,
                                  Types types)
{
    const char *name = c_text(emitter, "r%u", emitter->name_count++);
    put_format(emitter->declarations, "%s%u %s;\n", kind, callee->number, name);
    for (size_t i = 0; i < types.count; i++)
        emitter->frame_size +=
            2 * sizeof(CCell) * parcel_length(types.items[i], form_of(types.items[i]));
    return name;
}

static void store_record(Emitter *emitter, const char *record, Types types, const CValue *values)
{
    uint32_t cell_count = 0;
    for (size_t i = 0; i < types.count; i++) {
        if (form_of(types.items[i]) == AS_WORD)
            emit_line(emitter, "%s.word_%zu = %s;", record, i, values[i].scalar->text);
        else
            store_parcel(emitter, types.items[i], &values[i], c_text(emitter, "%s.cells", record),
                         &cell_count);
    }
}

static void load_record(Emitter *emitter, const char *record, Types types, CValue *values)
{
    uint32_t cell_count = 0;
    for (size_t i = 0; i < types.count; i++) {
        const Type *type = types.items[i];
        if (form_of(type) == AS_WORD) {
            values[i] = c_word(c_define(emitter, type, c_text(emitter, "%s.word_%zu", record, i)));
        } else {
            Parcel parcel = next_parcel(type, &cell_count);
            values[i] = load_parcel(emitter, &parcel, c_text(emitter, "%s.cells", record));
        }
    }
}

/* The callee's side. */

static Slots parameters_of(const CFunction *callee)
{
    return node_parameters(callee->code, &callee->code->nodes[0]);
}

static Types results_of(const CFunction *callee)
{
    return function_type_of(callee->function->op)->results;
}

void put_records(Translator *translator, Text *text, const CFunction *callee)
{
    put(text, "typedef struct { ");
    put_fields(text, slot_types(&translator->emitter, callee->code, parameters_of(callee)));
    put_format(text, "} Arguments%u;\ntypedef struct { ", callee->number);
    put_fields(text, results_of(callee));
    put_format(text, "bool has_returned; } Results%u;\n", callee->number);
}

void write_callee_parameters(Translator *translator)
{
    Emitter *emitter = &translator->emitter;
    const CFunction *callee = translator->function;
    Slots slots = parameters_of(callee);
    CValue *values = EMITTER_ARRAY(emitter, CValue, slots.count);
    load_record(emitter, "arguments", slot_types(emitter, callee->code, slots), values);
    for (size_t i = 0; i < slots.count; i++)
        set_value(translator, slots.items[i], values[i]);
}

void write_return(Translator *translator)
{
    Emitter *emitter = &translator->emitter;
    const CFunction *callee = translator->function;
    Slots slots = edge_arguments(callee->code, &callee->code->nodes[translator->node].edges[0]);
    Types types = slot_types(emitter, callee->code, slots);
    DECLINE_UNLESS(emitter, types_equal(types, results_of(callee)));
    const char *results = declare_record(emitter, "Results", callee, types);
    store_record(emitter, results, types, pass_values(translator, slots, NULL));
    pay_fuel(translator, unpaid_before(translator) + 1);
    emit_line(emitter, "%s.has_returned = true; return %s;", results, results);
}

/* The caller's side. */

void write_unit_call(void *data)
{
    Translator *translator = data;
    Emitter *emitter = &translator->emitter;
    const Step *step = emitter->step;
    Types inputs = {emitter->operand_types, step->operand_count};
    Types outputs = {emitter->result_types, step->result_count};
    const CFunction *callee = emitter->indices ? NULL : callee_of_unit(translator, step->callee);
    DECLINE_UNLESS(
        emitter, callee && types_equal(outputs, results_of(callee)) &&
                     types_equal(inputs, slot_types(emitter, callee->code, parameters_of(callee))));
    require_text(emitter, "room > 0");
    /* Every cycle of calls has one that goes back to a function that was met earlier. */
    if (callee->number <= translator->function->number)
        require_not_cancelled(emitter);
    const char *arguments = declare_record(emitter, "Arguments", callee, inputs);
    const char *results = declare_record(emitter, "Results", callee, outputs);
    store_record(emitter, arguments, inputs,
                 pass_values(translator, step_operands(emitter->code, step), NULL));
    pay_fuel(translator, unpaid_before(translator) + 1);
    PendingExit *suspension = exit_with_values(translator, translator->step + 1);
    suspension->label.is_used = true;
    emit_effect(emitter, "%s = function_%u(run, room - 1, %s);", results, callee->number,
                arguments);
    emit_line(emitter, "if (UNLIKELY(!%s.has_returned)) goto exit_%u;", results,
              suspension->label.number);
    load_record(emitter, results, outputs, emitter->results);
    note_noise(translator);
}
