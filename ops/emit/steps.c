#include "ops/emit/steps.h"

#include "ops/common/movement.h"
#include "ops/common/tensor_flow.h"
#include "ops/eval/addresses.h"
#include "ops/eval/dispatch.h"
#include "ops/ir/symbol_table.h"
#include "ops/scalar/loops.h"

/* Callbacks. */

static Callback *add_callback(Emitter *emitter, const char **operands, uint32_t *result_cells)
{
    const Step *step = emitter->step;
    Parcel *parcels = NEW_ARRAY(emitter->kept, Parcel, step->operand_count + step->result_count);
    *operands = c_text(emitter, "c%u", emitter->name_count++);
    uint32_t count = 0;
    for (size_t i = 0; i < step->operand_count; i++)
        parcels[i] = store_parcel(emitter, emitter->operand_types[i], &emitter->operands[i],
                                  *operands, &count);
    put_format(emitter->declarations, "CCell %s[%u];\n", *operands, count + 1);
    emitter->frame_size += count * sizeof(CCell);
    for (size_t i = 0; i < step->result_count; i++)
        parcels[step->operand_count + i] = next_parcel(emitter->result_types[i], result_cells);
    Callback callback = {emitter->code,      step,           parcels, parcels + step->operand_count,
                         emitter->last_uses, emitter->unpaid};
    LIST_PUSH(emitter->kept, &emitter->callbacks, COPY_ARRAY(emitter->kept, &callback, 1));
    return LIST_LAST(emitter->callbacks);
}

/* After a failure the interpreter goes on from this very step, so it has an exit of its own. */
static void call_back(Emitter *emitter, const char *operands, const char *results)
{
    emitter->spot.exit = NULL;
    emit_line(emitter, "if (UNLIKELY(!run->evaluate(run, %u, %s, %s))) %s",
              emitter->callbacks.count - 1, operands, results, c_leave(emitter));
}

static void load_results(Emitter *emitter, const Callback *callback, const char *cells)
{
    for (size_t i = 0; i < emitter->step->result_count; i++) {
        emitter->results[i] = load_parcel(emitter, &callback->results[i], cells);
        emitter->results[i].may_hold_poison = true;
    }
}

void emit_kernel_call(Emitter *emitter)
{
    DECLINE_UNLESS(emitter, !emitter->indices);
    const char *operands;
    uint32_t count = 0;
    const Callback *callback = add_callback(emitter, &operands, &count);
    const char *results = declare_cells(emitter, count);
    call_back(emitter, operands, results);
    emit_effect(emitter, ";");
    load_results(emitter, callback, results);
}

static void emit_callback(void *emitter)
{
    emit_kernel_call(emitter);
}

/* The run's own state holds the result, so the C counts no reference. */
void emit_once(Emitter *emitter)
{
    DECLINE_UNLESS(emitter, !emitter->indices);
    const char *operands;
    uint32_t count = 0;
    const Callback *callback = add_callback(emitter, &operands, &count);
    ((Parcel *)callback->results)->is_counted = false;
    const char *cache = c_text(emitter, "k%u", emitter->name_count++);
    put_format(emitter->declarations, "static CCell %s[%u], %s_serial;\n", cache, count, cache);
    emit_line(emitter, "if (UNLIKELY(%s_serial != run->serial)) {", cache);
    call_back(emitter, operands, cache);
    emit_line(emitter, "%s_serial = run->serial; }", cache);
    load_results(emitter, callback, cache);
}

static const char *part_call_text(Emitter *emitter, const Step *step, KernelPart *part,
                                  const CScalar *argument, const char *result)
{
    Callback callback = {emitter->code, step, .part = part};
    LIST_PUSH(emitter->kept, &emitter->callbacks, COPY_ARRAY(emitter->kept, &callback, 1));
    return c_text(emitter, "run->evaluate_part(run, %u, %s, %s)", emitter->callbacks.count - 1,
                  argument->text, result);
}

CScalar *emit_part(Emitter *emitter, KernelPart *part, const CScalar *argument, const Type *type)
{
    DECLINE_UNLESS(emitter, !emitter->indices);
    const char *result = declare_cells(emitter, 0);
    emit_effect(emitter, "if (UNLIKELY(!%s)) %s",
                part_call_text(emitter, emitter->step, part, argument, result), c_leave(emitter));
    return c_define(emitter, type, c_text(emitter, "%s[0]", result));
}

void emit_late_part(Emitter *emitter, const Step *step, KernelPart *part)
{
    emit_effect(
        emitter, "%s;",
        part_call_text(emitter, step, part, c_number(emitter, 0), declare_cells(emitter, 0)));
}

/* The others move control, or look at the frame. */
static bool may_call_back(const Emitter *emitter)
{
    const Step *step = emitter->step;
    if (step->kind != STEP_EVALUATE)
        return true;
    const OpDef *def = step->def;
    if (def != &step->op->info->def)
        return def != &fork_step && def->traits & (PURE | READS | WRITES);
    return op_region_count(step->op) == 0 && !(def->traits & COLLECTIVE);
}

static bool is_noisy(const Step *step)
{
    if (step->kind != STEP_EVALUATE)
        return step->kind == STEP_CALL;
    bool is_own = step->def == &step->op->info->def;
    return is_own ? !has_no_effect(step->op, step->def) : !(step->def->traits & READS);
}

/* Steps that need no hook. */

static void emit_constant(Emitter *emitter, Fact fact)
{
    const Type *type = emitter->result_types[0];
    if (fact.kind == FACT_WORD && form_of(type) == AS_WORD) {
        emitter->results[0] = c_word(c_constant(emitter, type, fact.word));
        return;
    }
    uint32_t count = 0;
    Parcel parcel = next_parcel(type, &count);
    CCell *cells = EMITTER_ARRAY(emitter, CCell, count);
    uint8_t *poison = EMITTER_ARRAY(emitter, uint8_t, count * sizeof(CCell));
    DECLINE_UNLESS(emitter, !parcel.is_counted &&
                                pack_fact(emitter->host.context, &parcel, fact, cells, poison));
    parcel.poison = poison;
    const char *name = c_text(emitter, "k%u", emitter->name_count++);
    put_format(emitter->declarations, "static const CCell %s[] = {", name);
    for (uint32_t i = 0; i < count; i++)
        put_format(emitter->declarations, "%#llx, ", (unsigned long long)cells[i]);
    put(emitter->declarations, "};\n");
    emitter->results[0] = load_parcel(emitter, &parcel, name);
}

static bool gives_constant(const Step *step)
{
    const OpDef *def = step->def;
    return step->operand_count == 0 && step->result_count == 1 && def == &step->op->info->def &&
           def->traits & PURE && op_region_count(step->op) == 0 && may_fold(step->op, def);
}

Fact constant_of_step(Emitter *emitter, const Step *step)
{
    Fact fact = UNKNOWN;
    if (step->kind == STEP_CONSTANT)
        return step_constant(emitter->code, step);
    if (step->kind != STEP_EVALUATE || !gives_constant(step))
        return fact;
    Form form = form_of(emitter->code->types[step->first_result]);
    if (form != AS_VIEW && form != AS_OBJECT)
        evaluate(&(Eval){emitter->host.context, &emitter->host, step->op, NULL, &fact}, step->def,
                 0, 1);
    return fact;
}

static void emit_scalar_step(Emitter *emitter, Scalar scalar)
{
    CScalar *operands[3];
    for (size_t i = 0; i < meaning_laws[scalar.meaning].arity; i++) {
        operands[i] = emitter->operands[i].scalar;
        DECLINE_UNLESS(emitter, operands[i]);
    }
    emitter->results[0] = c_word(emit_scalar(emitter, scalar, operands));
}

CValue spread_operand(Emitter *emitter, size_t operand)
{
    const Type *type = emitter->result_types[0];
    const Type *given = emitter->operand_types[operand];
    bool fits = form_of(given) == AS_LANES &&
                (given->rank == 0 || integers_equal(type_extents(given), type_extents(type)));
    DECLINE_UNLESS(emitter, form_of(type) == AS_LANES && (fits || form_of(given) == AS_WORD));
    return c_spread(emitter, &emitter->operands[operand], (size_t)type->rank,
                    c_numbers(emitter, type_extents(type)), NULL);
}

/* The C would call the library once for each element. */
static bool is_quicker_in_kernel(const Type *type, const Scalar *scalar)
{
    enum { MOST_CALLS = 16 };
    return type->kind == TYPE_TENSOR && has_vector_function(scalar) &&
           type_element_count(type) > MOST_CALLS;
}

CValue mapped_lanes(Emitter *emitter, Scalar scalar, const CValue *operands)
{
    DECLINE_UNLESS(emitter,
                   scalar.meaning && !is_quicker_in_kernel(emitter->result_types[0], &scalar));
    CValue result = c_new_array(emitter, scalar.to, operands[0].rank, operands[0].extents);
    map_elements(emitter, result, scalar, operands);
    return result;
}

void emit_elementwise(Emitter *emitter)
{
    const Op *op = emitter->step->op;
    Scalar scalar = op_scalar(op);
    DECLINE_UNLESS(emitter,
                   scalar.meaning && op->operand_count == meaning_laws[scalar.meaning].arity);
    CValue operands[3];
    for (size_t i = 0; i < op->operand_count; i++)
        operands[i] = spread_operand(emitter, i);
    give(emitter, 0, mapped_lanes(emitter, scalar, operands));
}

static void emit_only_element(Emitter *emitter)
{
    const Type *type = emitter->operand_types[0];
    DECLINE_UNLESS(emitter, form_of(type) == AS_LANES && type_element_count(type) == 1);
    give(emitter, 0, c_view(emitter, &emitter->operands[0], 0, NULL));
}

static void emit_extent(Emitter *emitter)
{
    const CValue *shaped = &emitter->operands[0];
    const CScalar *axis = emitter->operands[1].scalar;
    DECLINE_UNLESS(emitter, shaped->element && axis && c_is_constant(axis) &&
                                axis->known.word < shaped->rank);
    give(emitter, 0,
         c_word(c_convert(emitter, MEANS_resize_signed, shaped->extents[axis->known.word],
                          emitter->result_types[0])));
}

static void emit_cast(Emitter *emitter)
{
    emit_rule(emitter);
    give_whole(emitter, 0, emitter->operands[0]);
}

static void emit_buffer_copy(Emitter *emitter)
{
    DECLINE_UNLESS(emitter, emitter->operands[0].is_buffer && emitter->operands[1].is_buffer);
    emit_rule(emitter);
    copy_between_buffers(emitter, emitter->operands[1], emitter->operands[0]);
}

static void emit_by_traits(Emitter *emitter, const OpDef *def)
{
    const Step *step = emitter->step;
    bool is_own = def == &step->op->info->def;
    if (def->traits & (LOADS | STORES | INSERTS))
        emit_element_access(emitter);
    else if (def == &in_bounds_step)
        emit_in_bounds(emitter);
    else if (def == &only_element_step)
        emit_only_element(emitter);
    else if (def == &positive_step)
        require(emitter, emitter->operands[0].scalar);
    else if (def == &iteration_step || def == &join_step)
        return;
    else if (gives_constant(step))
        emit_constant(emitter, constant_of_step(emitter, step));
    else if (is_own && def->traits & GIVES_EXTENT)
        emit_extent(emitter);
    else if (is_own && def->traits & CASTS)
        emit_cast(emitter);
    else if (is_own && def->traits & COPIES)
        emit_buffer_copy(emitter);
    else if (is_own && def->trace_element == trace_movement)
        emit_movement(emitter);
    else if (is_own && def->traits & ELEMENTWISE && !def->eval)
        emit_elementwise(emitter);
    else
        decline_step(emitter);
}

/* The kernels of these spend no fuel, and note nothing in their host. */
static bool is_plain_step(const Step *step)
{
    const OpDef *def = step->def;
    /* But that of an access spends some on a struct. */
    bool accesses_word =
        def->traits & ACCESSES_ADDRESS &&
        (step->result_count > 0 ? op_type(step->op) : step->op->operands[0]->type)->is_word;
    return def->traits & (LOADS | STORES) || accesses_word || def == &in_bounds_step ||
           def == &positive_step || def == &iteration_step || def == &join_step ||
           (def->emit && def->traits & CHECKS);
}

/* The user's own function of that name comes before the dialect's. */
static void emit_library_call(Emitter *emitter, const Step *step)
{
    const Table *own = &emitter->host.context->user_functions;
    DECLINE_UNLESS(emitter, step->op->info->def.emit && !emitter->host.is_metered &&
                                !table_find(own, symbol_name(step->callee)));
    step->op->info->def.emit(emitter);
}

static void emit_natively(void *data)
{
    Emitter *emitter = data;
    const Step *step = emitter->step;
    switch (step->kind) {
    case STEP_CONSTANT:
        emit_constant(emitter, step_constant(emitter->code, step));
        break;
    case STEP_SCALAR:
        emit_scalar_step(emitter, step_scalar(emitter->code, step));
        break;
    case STEP_COPY:
        emitter->results[0] = emitter->operands[0];
        if (emitter->operands[0].is_counted)
            keep_reference(emitter, &emitter->operands[0]);
        break;
    case STEP_EVALUATE:
        DECLINE_UNLESS(emitter, !computes_quantized(step->op));
        DECLINE_UNLESS(emitter, !emitter->host.is_metered || is_plain_step(step));
        if (step->def->emit)
            step->def->emit(emitter);
        else
            emit_by_traits(emitter, step->def);
        break;
    case STEP_CALL:
        emit_library_call(emitter, step);
        break;
    default:
        decline_step(emitter);
    }
}

bool try_emitting(Emitter *emitter, void (*job)(void *data), void *data)
{
    Emitter before = *emitter;
    size_t length = emitter->spot.text->length;
    before.owed.items = COPY_ARRAY(emitter->arena, emitter->owed.items, emitter->owed.count);
    before.owed.capacity = before.owed.count;
    if (attempt(emitter->host.context, job, data) == STATUS_OK)
        return true;
    before.spot.text->length = length;
    before.spot.written = NEW(emitter->arena, Table);
    before.name_count = emitter->name_count;
    before.frame_size = emitter->frame_size;
    before.callbacks = emitter->callbacks;
    before.scalars = emitter->scalars;
    before.has_halves = emitter->has_halves;
    *emitter = before;
    return false;
}

void settle_references(Emitter *emitter)
{
    for (uint32_t i = 0; i < emitter->retained.count; i++)
        emit_effect(emitter, "retain(%s);", emitter->retained.items[i]->text);
    for (uint32_t i = 0; i < emitter->owed.count; i++)
        emit_effect(emitter, "release(run, %s);", emitter->owed.items[i]->text);
    if (emitter->made.count > 0)
        emitter->spot.exit = NULL;
    emitter->made.count = emitter->retained.count = emitter->owed.count = 0;
}

Emission emit_step(Emitter *emitter)
{
    const Step *step = emitter->step;
    emitter->eval = (Eval){emitter->host.context, &emitter->host, step->op};
    if (try_emitting(emitter, emit_natively, emitter))
        return EMITTED;
    if (!may_call_back(emitter) || !try_emitting(emitter, emit_callback, emitter))
        return NOT_EMITTED;
    return is_noisy(step) ? CALLED_BACK_NOISILY : CALLED_BACK;
}
