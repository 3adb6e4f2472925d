/* Writes a unit: its functions, and what its first one takes from the frame. */
#include "interp/native/carried.h"
#include "interp/native/translator.h"
#include "ops/emit/source.h"
#include "ops/emit/virtual.h"
#include "ops/eval/addresses.h"

/* A compiler takes some seconds over this many. */
enum { MOST_STEPS = 20000 };

/* Functions. */

static bool is_reducible(const Code *code, uint32_t first, uint32_t end)
{
    for (const Node *node = code->nodes + first; node < code->nodes + end; node++)
        if (node->is_irreducible || node->dominated_end < node->loop_end)
            return false;
    return true;
}

static unsigned *find_depths(Arena *arena, const Code *code, uint32_t first, uint32_t end)
{
    unsigned *depths = NEW_ARRAY(arena, unsigned, code->node_count + 1);
    for (uint32_t n = first, depth = 0; n < end; n++) {
        bool is_head = code->nodes[n].loop_end > 0;
        depths[code->nodes[n].loop_end] -= is_head;
        depths[n] = depth += depths[n] + is_head;
    }
    return depths;
}

static CFunction *add_function(Translator *translator, Function *function, uint32_t first)
{
    Arena *arena = translator->emitter.arena;
    const Routine *routine = function_routine(translator->machine->host.module, function);
    const Code *code = routine->code;
    uint32_t end = hot_spot_end(code, first);
    uint32_t step_count = code->nodes[end - 1].end_step - code->nodes[first].first_step;
    if (translator->step_count + step_count > MOST_STEPS || !is_reducible(code, first, end))
        return NULL;
    if (translator->emitter.host.is_metered && !can_be_metered(code, first, end))
        return NULL;
    translator->step_count += step_count;
    CFunction added = {
        .function = function,
        .routine = routine,
        .code = code,
        .number = translator->functions.count,
        .call_depth = translator->function ? depth_in_unit(translator) : 0,
        .first = first,
        .end = end,
        .liveness = find_liveness(arena, code, first, end),
        .is_carried = find_carried(arena, code, first, end),
        .values = NEW_ARRAY(arena, CValue *, code->slot_count),
        .read_until = NEW_ARRAY(arena, uint32_t, code->slot_count),
        .depths = find_depths(arena, code, first, end),
        .is_reached = NEW_ARRAY(arena, bool, code->node_count),
        .entering = NEW_ARRAY(arena, const CValue *, code->node_count),
        .declarations = text_in(arena),
        .prologue = text_in(arena),
        .body = text_in(arena),
    };
    LIST_PUSH(arena, &translator->functions, COPY_ARRAY(arena, &added, 1));
    return LIST_LAST(translator->functions);
}

CFunction *callee_of_unit(Translator *translator, const Op *callee)
{
    for (uint32_t i = 1; i < translator->functions.count; i++)
        if (translator->functions.items[i]->function->op == callee)
            return translator->functions.items[i];
    return add_function(translator, function_of(translator->emitter.host.context, callee), 0);
}

/* Inputs. */

/* Apart from margins. */
static bool has_poison(const Allocation *allocation)
{
    return allocation->number != 0 && storage_first_margin(allocation->storage) < 0;
}

static bool any_allocation_has_poison(const Host *host)
{
    if (!host->allocations || host->allocations->kind != FACT_ARRAY)
        return false;
    const Array *table = host->allocations->array;
    for (int64_t i = 0; i < table->extents[0]; i++)
        if (has_poison((const Allocation *)table->storage->bytes + i))
            return true;
    return false;
}

/* Memory that holds no poison now will probably hold none later. */
static void note_seen(Translator *translator, const Type *type, Fact fact, CValue *value)
{
    bool is_hopeful = translator->emitter.caution == HOPEFUL;
    if (value->members) {
        for (size_t i = 0; i < (size_t)type->member_count; i++)
            note_seen(translator, type_member(type, i),
                      fact.kind == FACT_TUPLE ? fact.partial->facts[i] : UNKNOWN,
                      &value->members[i]);
    } else if (translator->is_ahead && (value->storage || type_is_address(type))) {
        value->may_hold_poison = false;
        (value->storage ?: value->scalar)->is_unseen = true;
    } else if (type_is_address(type) && fact.kind == FACT_WORD) {
        const Allocation *allocation = allocation_at(&translator->machine->host, fact.word);
        value->scalar->is_clean = is_hopeful && allocation && !has_poison(allocation);
    } else if (value->storage && fact.kind == FACT_ARRAY) {
        value->may_hold_poison = !is_hopeful || fact.array->storage->defined;
        translator->findings->sees_poison |= fact.array->storage->defined != NULL;
    }
}

static Fact fact_in_frame(Translator *translator, Slot slot)
{
    const Frame *frame = top_frame(translator->machine);
    if (!translator->is_ahead)
        return machine_read(translator->machine, frame, frame->routine->locations[slot]);
    const Code *code = frame->routine->code;
    uint32_t writer = code->writers[slot];
    return writer ? constant_of_step(&translator->emitter, &code->steps[writer - 1]) : UNKNOWN;
}

static const uint8_t *poison_seen(Translator *translator, Parcel parcel, Fact fact)
{
    Emitter *emitter = &translator->emitter;
    size_t count = parcel_length(parcel.type, parcel.form);
    uint8_t *poison = NEW_ARRAY(emitter->kept, uint8_t, count * sizeof(CCell));
    parcel.first_cell = 0;
    pack_fact(emitter->host.context, &parcel, fact, EMITTER_ARRAY(emitter, CCell, count), poison);
    return memchr(poison, true, count * sizeof(CCell)) ? poison : NULL;
}

/* The frame keeps a value that the unit does not define, so the C need not count it. */
static CValue take_input(Translator *translator, Slot slot)
{
    Unit *unit = translator->unit;
    const Type *type = translator->function->code->types[slot];
    Fact fact = fact_in_frame(translator, slot);
    Parcel parcel = next_parcel(type, &unit->input_cells);
    if (!translator->function->liveness.is_inside[slot]) {
        parcel.is_counted = false;
        parcel.poison = poison_seen(translator, parcel, fact);
    }
    LIST_PUSH(&unit->arena, &unit->inputs, (PassedValue){slot, parcel});
    CValue value = load_parcel(&translator->emitter, &parcel, "arguments");
    note_seen(translator, type, fact, &value);
    return value;
}

void set_value(Translator *translator, Slot slot, CValue value)
{
    translator->function->values[slot] = COPY_ARRAY(translator->emitter.arena, &value, 1);
}

/* The region of an op may be written more than once, each time with other values. */
bool is_alias(const Translator *translator, Slot parameter)
{
    const CFunction *function = translator->function;
    return function->is_carried[parameter] && !translator->emitter.indices &&
           never_changes(function->code->types[parameter]);
}

CValue *value_in(Translator *translator, Slot slot)
{
    Emitter *emitter = &translator->emitter;
    CFunction *function = translator->function;
    if (function->values[slot])
        return function->values[slot];
    const Code *code = function->code;
    DECLINE_UNLESS(emitter, slot != 0 && !function->liveness.is_inside[slot]);
    const Step *writer = constant_writer(code, slot);
    Spot here = emitter->spot;
    emitter->spot = (Spot){&function->prologue};
    bool is_constant = writer && form_of(code->types[slot]) == AS_WORD;
    set_value(translator, slot,
              is_constant ? c_word(c_constant(emitter, code->types[slot], writer->word))
                          : take_input(translator, slot));
    emitter->spot = here;
    return function->values[slot];
}

static void write_unit_parameters(Translator *translator)
{
    Emitter *emitter = &translator->emitter;
    CFunction *function = translator->function;
    const Code *code = function->code;
    Slots parameters = node_parameters(code, &code->nodes[function->first]);
    for (size_t i = 0; i < parameters.count; i++) {
        const Type *type = code->types[parameters.items[i]];
        CValue given = take_input(translator, parameters.items[i]);
        if (function->first > 0 && !is_alias(translator, parameters.items[i])) {
            CValue parameter = new_parameter(emitter, type, 1);
            assign_parameter(emitter, type, &parameter, &given);
            parameter.may_hold_poison = given.may_hold_poison;
            given = parameter;
        }
        set_value(translator, parameters.items[i], given);
    }
}

/* The whole. */

static void write_function(Translator *translator, CFunction *function)
{
    Emitter *emitter = &translator->emitter;
    translator->function = function;
    emitter->code = function->code;
    emitter->declarations = &function->declarations;
    emitter->frame_size = 0;
    emitter->spot = (Spot){&function->prologue};
    if (function->number == 0)
        write_unit_parameters(translator);
    else
        write_callee_parameters(translator);
    emitter->spot = (Spot){&function->body};
    function->is_reached[function->first] = true;
    translate_blocks(translator);
    write_exits(translator);
    translator->unit->frame_size =
        (size_t)larger((int64_t)translator->unit->frame_size, (int64_t)emitter->frame_size);
}

static void put_signature(Text *text, const CFunction *function)
{
    unsigned n = function->number;
    if (n == 0)
        put(text, "void function_0(Runtime *restrict run, int64_t room, const CCell *restrict "
                  "arguments)");
    else
        put_format(text,
                   "static inline Results%u function_%u(Runtime *restrict run, int64_t room, "
                   "Arguments%u arguments)",
                   n, n, n);
}

static String whole_source(Translator *translator)
{
    Text text = text_in(&translator->unit->arena);
    put_preamble(&text, translator->emitter.has_halves);
    for (uint32_t i = 1; i < translator->functions.count; i++) {
        put_records(translator, &text, translator->functions.items[i]);
        put_signature(&text, translator->functions.items[i]);
        put(&text, ";\n");
    }
    for (uint32_t i = 0; i < translator->functions.count; i++) {
        CFunction *function = translator->functions.items[i];
        put_signature(&text, function);
        put_format(&text, "\n{\n%s%s%s}\n", text_string(&function->declarations).bytes,
                   text_string(&function->prologue).bytes, text_string(&function->body).bytes);
    }
    return text_string(&text);
}

static void list_own_objects(Unit *unit, const CFunction *function)
{
    for (Slot slot = 0; slot < function->code->slot_count; slot++)
        if (function->liveness.is_inside[slot] && holds_object(function->code, slot))
            LIST_PUSH(&unit->arena, &unit->own_objects, slot);
}

typedef struct UnitRequest {
    Machine *machine;
    uint32_t node;
    Caution caution;
    bool is_ahead;
    Arena arena;
    Findings findings;
    Unit *unit;
} UnitRequest;

static Fact knows_nothing(UNUSED Host *host, UNUSED const Value *value)
{
    return UNKNOWN;
}

static void translate(UnitRequest *request)
{
    const Host *host = &request->machine->host;
    Unit *unit = request->unit;
    arena_free(&unit->arena);
    *unit = (Unit){.arena = {host->context}};
    Emitter emitter = {
        .host = {host->context, host->module, .is_metered = host->is_metered,
                 .vscale = host->vscale, .known = knows_nothing},
        .arena = &request->arena,
        .kept = &unit->arena,
        .wide = type_integer(host->context, 64),
        .caution = request->caution,
        .expects_poison = request->findings.sees_poison || request->caution != HOPEFUL,
        .expects_frees = request->findings.has_noise,
        .needs_whole_lanes = request->findings.needs_whole_lanes,
        .needs_real_allocas = request->findings.needs_real_allocas,
        .exit_here = exit_at_step,
        .emit_region = write_region,
    };
    Translator translator = {emitter, request->machine, unit, &request->findings,
                             request->is_ahead};
    Function *function =
        function_of(host->context, top_frame(request->machine)->routine->code->function);
    DECLINE_UNLESS(&emitter, add_function(&translator, function, request->node));
    for (uint32_t i = 0; i < translator.functions.count; i++)
        write_function(&translator, translator.functions.items[i]);
    list_own_objects(unit, translator.functions.items[0]);
    unit->callbacks = translator.emitter.callbacks.items;
    unit->scalars = translator.emitter.scalars.items;
    unit->is_worthwhile = translator.gain > translator.loss;
    unit->source = whole_source(&translator);
    request->findings.needs_real_allocas |= uses_virtual_address(unit->source);
    request->findings.needs_whole_lanes |= translator.emitter.has_missed_marks;
}

static size_t count_findings(const Findings *findings)
{
    return findings->noisy_loops.count + findings->has_noise + findings->sees_poison +
           findings->needs_real_allocas + findings->needs_whole_lanes;
}

static void write_unit(void *data)
{
    UnitRequest *request = data;
    request->findings.sees_poison =
        !request->is_ahead && any_allocation_has_poison(&request->machine->host);
    for (size_t known = SIZE_MAX; known != count_findings(&request->findings);) {
        known = count_findings(&request->findings);
        translate(request);
    }
}

Unit *unit_new(Machine *machine, uint32_t node, Caution caution, bool is_ahead)
{
    Context *context = machine->host.context;
    UnitRequest request = {machine,  node,      caution,
                           is_ahead, {context}, .unit = block_allocate(context, sizeof(Unit))};
    request.unit->arena.context = context;
    Temporaries mark = temporaries_mark(context);
    Status status = attempt(context, write_unit, &request);
    temporaries_drop(context, mark);
    arena_free(&request.arena);
    if (status == STATUS_OK)
        return request.unit;
    unit_free(context, request.unit);
    return NULL;
}

void unit_free(Context *context, Unit *unit)
{
    if (!unit)
        return;
    arena_free(&unit->arena);
    block_free(context, unit);
}
