/* Steps, with the references that they take and release. */
#include "interp/native/translator.h"

/* Rough costs in the interpreter's instructions. A kernel on large tensors costs as much when it is
 * called back, but is then not fused with its neighbours. */
enum { SCALAR_GAIN = 1, KERNEL_GAIN = 20, CALLBACK_LOSS = 10, TENSOR_LOSS = 1000, EXIT_LOSS = 100 };

unsigned depth_in_unit(const Translator *translator)
{
    return translator->function->call_depth + translator->emitter.spot.depth;
}

static uint64_t weighted(const Translator *translator, uint64_t cost)
{
    enum { TRIPS_LOG = 3, DEEPEST = 8 };
    return cost << TRIPS_LOG * smaller(depth_in_unit(translator), DEEPEST);
}

static uint64_t callback_loss(const Emitter *emitter)
{
    uint64_t loss = CALLBACK_LOSS;
    for (size_t i = 0; i < emitter->step->operand_count; i++) {
        const Type *type = emitter->operand_types[i];
        bool is_large = type->kind == TYPE_TENSOR && form_of(type) != AS_LANES;
        loss += is_large ? TENSOR_LOSS : form_of(type) == AS_LANES ? CALLBACK_LOSS : 0;
    }
    return loss;
}

static void account(Translator *translator, Emission emission)
{
    const Emitter *emitter = &translator->emitter;
    const Step *step = emitter->step;
    if (emission == EMITTED) {
        bool is_kernel = step->kind == STEP_EVALUATE &&
                         !(step->def->traits & (LOADS | STORES | ACCESSES_ADDRESS));
        translator->gain += weighted(translator, is_kernel ? KERNEL_GAIN : SCALAR_GAIN);
    } else if (emitter->spot.is_certain) {
        translator->loss +=
            weighted(translator, emission == NOT_EMITTED ? EXIT_LOSS : callback_loss(emitter));
    }
    if (emission == CALLED_BACK_NOISILY)
        note_noise(translator);
    bool allocates = step->kind != STEP_EVALUATE || step->def->traits & ALLOCATES;
    bool is_fresh = emission != EMITTED || (step->kind == STEP_EVALUATE && allocates);
    for (size_t i = 0; is_fresh && i < step->result_count; i++) {
        const Type *type = emitter->result_types[i];
        const CScalar *address = type_is_address(type) ? emitter->results[i].scalar : NULL;
        translator->findings->sees_poison |=
            form_of(type) == AS_VIEW || (allocates && address && !address->alloca);
    }
}

/* Passing values. */

CValue *pass_values(Translator *translator, Slots slots, CScalar *first)
{
    Emitter *emitter = &translator->emitter;
    CValue *values = EMITTER_ARRAY(emitter, CValue, slots.count);
    for (size_t i = 0; i < slots.count; i++) {
        CValue value = i == 0 && first ? c_word(first) : *value_in(translator, slots.items[i]);
        values[i] = as_parameter(emitter, emitter->code->types[slots.items[i]], value);
        if (values[i].storage)
            keep_reference(emitter, &values[i]);
    }
    if (!emitter->indices)
        settle_references(emitter);
    return values;
}

void require_text(Emitter *emitter, const char *truth)
{
    if (!*written_as(emitter, truth))
        emit_line(emitter, "if (UNLIKELY(!(%s))) %s", truth, c_leave(emitter));
    *written_as(emitter, truth) = emitter;
}

void require_not_cancelled(Emitter *emitter)
{
    require_text(emitter, "!*run->may_be_cancelled");
}

/* Steps. */

static size_t count_reads(const Code *code, const Step *step, Slot slot)
{
    size_t count = 0;
    for (size_t i = 0; step->kind != STEP_NOTE && i < step->operand_count; i++)
        count += step_operands(code, step).items[i] == slot;
    return count;
}

static bool is_used_at_once(const Translator *translator, const Step *step)
{
    enum { MOST_STEPS_AHEAD = 16 };
    const CFunction *function = translator->function;
    const Code *code = function->code;
    if (step->result_count != 1 || step->operand_count == 0)
        return false;
    uint32_t end = function->read_until[step->first_result];
    if (end > code->nodes[translator->node].end_step || end > translator->step + MOST_STEPS_AHEAD)
        return false;
    for (uint32_t i = translator->step + 1; i < end; i++)
        if (count_reads(code, &code->steps[i], step_operands(code, step).items[0]) > 0)
            return false;
    return true;
}

/* The operands that this step reads for the last time are released after it. */
static void note_deaths(Translator *translator, const Step *step)
{
    Emitter *emitter = &translator->emitter;
    const CFunction *function = translator->function;
    Slots slots = step_operands(function->code, step);
    for (size_t i = 0; i < slots.count; i++) {
        Slot slot = slots.items[i];
        if (!emitter->operands[i].is_counted ||
            is_read_from(translator, slot, translator->step + 1))
            continue;
        bool is_repeat = false;
        for (size_t k = 0; k < i; k++)
            is_repeat |= slots.items[k] == slot;
        if (!is_repeat)
            LIST_PUSH(emitter->arena, &emitter->owed, emitter->operands[i].storage);
        if (i < 64 && count_reads(function->code, step, slot) == 1)
            emitter->last_uses |= 1ULL << i;
    }
    emitter->is_used_at_once = is_used_at_once(translator, step);
}

static void start_step(Translator *translator, const Step *step)
{
    Emitter *emitter = &translator->emitter;
    Slots slots = step_operands(emitter->code, step);
    const Type **types = EMITTER_ARRAY(emitter, const Type *, slots.count);
    CValue *operands = EMITTER_ARRAY(emitter, CValue, slots.count);
    for (size_t i = 0; i < slots.count; i++) {
        types[i] = emitter->code->types[slots.items[i]];
        operands[i] = *value_in(translator, slots.items[i]);
    }
    emitter->step = step;
    emitter->operands = operands;
    emitter->operand_types = types;
    emitter->results = EMITTER_ARRAY(emitter, CValue, step->result_count + 1);
    emitter->result_types = emitter->code->types + step->first_result;
    emitter->last_uses = 0;
    emitter->is_used_at_once = false;
}

static Emission emit_any_step(Translator *translator, const Step *step)
{
    bool calls_body = step->kind == STEP_CALL && (!step->callee || has_body(step->callee));
    if (!calls_body)
        return emit_step(&translator->emitter);
    return step->callee && try_emitting(&translator->emitter, write_unit_call, translator)
               ? EMITTED
               : NOT_EMITTED;
}

/* Inside the region of an op, nothing has an effect or a reference. */
void write_inner_step(Translator *translator, const Step *step)
{
    Emitter *emitter = &translator->emitter;
    if (step->kind == STEP_NOTE)
        return;
    start_step(translator, step);
    DECLINE_UNLESS(emitter, emit_any_step(translator, step) == EMITTED && !emitter->has_effect);
    for (size_t i = 0; i < step->result_count; i++) {
        DECLINE_UNLESS(emitter, !emitter->results[i].is_counted);
        set_value(translator, step->first_result + i, emitter->results[i]);
    }
}

static void finish_step(Translator *translator, const Step *step)
{
    Emitter *emitter = &translator->emitter;
    for (size_t i = 0; i < step->result_count; i++) {
        Slot slot = step->first_result + i;
        set_value(translator, slot, emitter->results[i]);
        LIST_PUSH(emitter->arena, &translator->defined, slot);
        if (emitter->results[i].is_counted && !is_read_from(translator, slot, translator->step + 1))
            LIST_PUSH(emitter->arena, &emitter->owed, emitter->results[i].storage);
    }
    settle_references(emitter);
}

/* An op that fails is done again from its start, so that all of its operands can be shown. */
static void write_note(Translator *translator, const Step *step)
{
    Emitter *emitter = &translator->emitter;
    if (!emitter->spot.exit && step->op->info->def.flow)
        emitter->spot.exit = exit_at_step(emitter);
}

static Emission write_outer_step(Translator *translator, const Step *step)
{
    Emitter *emitter = &translator->emitter;
    start_step(translator, step);
    emitter->has_effect = false;
    emitter->unpaid = unpaid_before(translator) + 1;
    note_deaths(translator, step);
    Emission emission = step->kind == STEP_CAPTURE ? EMITTED : emit_any_step(translator, step);
    account(translator, emission);
    return emission;
}

bool write_step(Translator *translator, const Step *step)
{
    if (step->kind == STEP_NOTE) {
        write_note(translator, step);
        translator->step++;
        return true;
    }
    uint32_t before = present_instruction(translator);
    Emission emission = write_outer_step(translator, step);
    if (emission == NOT_EMITTED) {
        translator->emitter.owed.count = 0;
        leave_here(translator);
        return false;
    }
    finish_step(translator, step);
    translator->step++;
    if (emission != EMITTED || step->kind == STEP_CALL)
        require_fuel(translator, before + 1);
    return true;
}
