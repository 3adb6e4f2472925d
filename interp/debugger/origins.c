#include "interp/debugger/origins.h"

bool search_or_stop(Inquiry *inquiry, PastSearch search)
{
    inquiry->search = search;
    bool is_found = search_back(inquiry->debugger, &inquiry->search);
    if (inquiry->search.was_paused)
        fail(inquiry->debugger->context, STATUS_LIMIT, NOWHERE, "the search was interrupted");
    return is_found;
}

static bool is_just_defined(const Debugger *debugger, PastValue origin)
{
    return debugger->machine.depth == origin.depth &&
           next_op(debugger) == op_after_definition(origin.value);
}

static void look_for_definition(Debugger *debugger, PastSearch *search)
{
    if (is_just_defined(debugger, ((Inquiry *)search)->origin))
        search->found = debugger->now.step;
}

/* Looks back from an origin at each definition of its value, and moves it to the one found. */
static bool search_definitions(Inquiry *inquiry, PastValue *origin, PastSearch search)
{
    inquiry->origin = *origin;
    travel_to(inquiry->debugger, origin->step);
    set_trap(inquiry->debugger, op_after_definition(origin->value));
    bool is_found = search_or_stop(inquiry, search);
    if (is_found)
        origin->step = inquiry->debugger->now.step;
    return is_found;
}

static void record_move(const Instruction *at, void *data)
{
    Inquiry *inquiry = data;
    LIST_PUSH(&inquiry->debugger->replies, &inquiry->moves, at);
}

/* A call or a return gives its last operands to the values of another frame. */
static const Value *operand_across_frames(const Op *giver, const Value *value)
{
    size_t count =
        value->is_argument ? value_block(value)->arguments.count : result_op(value)->result_count;
    if (giver->operand_count < count || !op_has(giver, CALLS | TERMINATOR) ||
        giver->extras->successor_count > 0)
        return NULL;
    return giver->operands[giver->operand_count - count + value->number];
}

/* Which of the next op's operands it hands on to a value. NULL if it is none of them. */
static const Value *handed_operand(Inquiry *inquiry, PastValue origin)
{
    Debugger *debugger = inquiry->debugger;
    const Op *giver = next_op(debugger);
    const Value *value = origin.value;
    if (debugger->machine.depth != origin.depth)
        return operand_across_frames(giver, value);
    inquiry->moves.count = 0;
    drive(debugger, (RunOptions){origin.step, AS_BEFORE, .data = inquiry, .follow = record_move});
    Slot slot = value->slot;
    bool was_moved = false;
    while (inquiry->moves.count > 0) {
        const Instruction *at = LIST_POP(inquiry->moves);
        if (is_move(at->kind) && at->result == slot) {
            slot = at->a;
            was_moved = true;
        }
    }
    travel_to(debugger, origin.step - 1);
    /* The arguments of an expansion share the slots of its op's operands. */
    was_moved |= value->is_argument && value_block(value)->region == giver->extras->expansion;
    for (size_t i = 0; i < giver->operand_count; i++)
        if (giver->operands[i]->slot == slot && (was_moved || giver->operands[i] == value))
            return giver->operands[i];
    return NULL;
}

/* The cause is the same part of the operand as the origin is of its value. */
static void add_handed(Debugger *debugger, Provenance *finding, const Op *giver,
                       const Value *operand, size_t depth)
{
    PastValue cause = present_value(debugger, operand, depth);
    PastValue origin = finding->subject;
    put_op(debugger, finding, ", passed by", giver);
    if (origin.position && !origin.ends)
        cause = with_position(debugger, cause, (Integers){origin.position, origin.rank});
    add_cause(debugger, finding, cause);
    finding->is_minor |= cause.position != NULL;
}

static const Op *owner_of(const Value *value)
{
    return value->is_argument ? value_block(value)->region->op : result_op(value);
}

/* A block argument, or the result of a call or of an op whose regions are spelled out. */
static bool is_handed(const Value *value)
{
    const Op *op = value_definition(value);
    return !op || (op->info->def.flow && (expanded_region_count(op) > 0 || op_has(op, CALLS)));
}

static void explain_handing(Inquiry *inquiry, Provenance *finding, PastValue origin)
{
    Debugger *debugger = inquiry->debugger;
    const Op *owner = owner_of(origin.value);
    if (origin.step == 0) {
        put(&finding->line, ", an argument of the entry");
        return;
    }
    travel_to(debugger, origin.step - 1);
    const Op *giver = next_op(debugger);
    const Value *operand = handed_operand(inquiry, origin);
    if (operand) {
        add_handed(debugger, finding, giver, operand, debugger->machine.depth);
        return;
    }
    put_op(debugger, finding, ", from", owner);
    travel_to(debugger, origin.step);
    if (!op_has(owner, FUNCTION))
        add_whole_operands(debugger, finding, owner, origin.depth);
    finding->has_whole_causes = origin.position && finding->causes.count > 0;
}

/* The last step up to the origin's at which the user set its value, or NEVER. */
static uint64_t last_edit(const Debugger *debugger, PastValue origin, bool *has_edits)
{
    uint64_t last = NEVER;
    for (uint32_t i = 0; i < debugger->history.snapshots.count; i++) {
        const Snapshot *snapshot = &debugger->history.snapshots.items[i];
        *has_edits |= snapshot->is_edit;
        if (snapshot->edited == origin.value && snapshot->depth == origin.depth &&
            snapshot->progress.step <= origin.step)
            last = snapshot->progress.step;
    }
    return last;
}

/* A scalar counts as its own one element. */
static bool is_one_element(PastValue origin)
{
    return origin.position ? !origin.ends : !type_is_shaped(origin.value->type);
}

static void explain_computing(Debugger *debugger, Provenance *finding, PastValue origin)
{
    const Op *op = result_op(origin.value);
    put_op(debugger, finding, ", from", op);
    if (!is_one_element(origin)) {
        add_whole_operands(debugger, finding, op, origin.depth);
        return;
    }
    OpOutput output = {op, origin.depth, type_scalar(origin.value->type), origin.value,
                       .position = {origin.position, origin.rank}};
    add_sources(debugger, finding, output);
}

static bool needs_its_time(Debugger *debugger, PastValue origin)
{
    const Op *op = result_op(origin.value);
    return takes_buffer(op) || (is_one_element(origin) && may_be_rerun(op) &&
                                (origin.depth != debugger->machine.depth ||
                                 !depends_only_on_operands(debugger->context, op)));
}

static void explain_origin(Inquiry *inquiry, Provenance *finding, PastValue origin)
{
    Debugger *debugger = inquiry->debugger;
    const Op *op = value_definition(origin.value);
    bool has_edits = false;
    uint64_t edit = last_edit(debugger, origin, &has_edits);
    bool is_given =
        !op && origin.depth == 1 && value_block(origin.value) == op_body(debugger->entry->op, 0);
    bool is_found = false;
    if (is_given)
        origin.step = 0;
    else if (is_handed(origin.value) || has_edits || needs_its_time(debugger, origin))
        is_found = search_definitions(inquiry, &origin, (PastSearch){.look = look_for_definition});
    Element element;
    if (edit != NEVER && edit >= origin.step) {
        put_format(&finding->line, ", set by hand at step %llu", (unsigned long long)edit);
    } else if (is_handed(origin.value)) {
        explain_handing(inquiry, finding, origin);
    } else if (takes_buffer(op) && last_access(debugger, LOADS, &element)) {
        put_op(debugger, finding, ", read by", op);
        put(&finding->line, " from an element that ");
        explain_element(inquiry, finding, element);
    } else {
        bool may_have_written = may_be_rerun(op) && !has_no_side_effects(debugger->context, op);
        travel_to(debugger, origin.step - (is_found && may_have_written));
        explain_computing(debugger, finding, origin);
    }
}

/* Values of a body. They are all in their slots, but for those of calls that have returned. */

static bool is_leaving(Debugger *debugger, void *data)
{
    const PastValue *origin = data;
    const Op *op = next_op(debugger);
    const Frame *frames = debugger->machine.frames;
    if (!op_has(op, TERMINATOR) || op->extras->successor_count > 0)
        return false;
    if (debugger->machine.depth == origin->depth)
        return op_parent(op) == result_op(origin->value);
    return debugger->machine.depth == origin->depth + 1 && op_has(op_parent(op), FUNCTION) &&
           frame_op(&frames[origin->depth - 1]) == result_op(origin->value);
}

/* The op that handed the value on. The debugger is left in its frame, or in a deeper one. */
static const Op *find_giver_in_body(Debugger *debugger, PastValue origin, size_t *depth)
{
    const Op *owner = owner_of(origin.value);
    if (origin.value->is_argument) {
        *depth = origin.depth - 1;
        bool is_parameter =
            op_has(owner, FUNCTION) && value_block(origin.value) == op_body(owner, 0);
        return is_parameter ? frame_op(&debugger->machine.frames[*depth - 1]) : NULL;
    }
    BodyPlace from = *origin.inside;
    from.time.op = 0;
    if (go_to_last_seen(debugger, (BodyWalk){from, is_leaving, .data = &origin},
                        origin.inside->time) != WALK_STOPPED)
        return NULL;
    *depth = debugger->machine.depth;
    return next_op(debugger);
}

static void explain_in_body(Debugger *debugger, Provenance *finding, PastValue origin)
{
    const Op *owner = owner_of(origin.value);
    finding->is_minor = true;
    if (!is_handed(origin.value)) {
        explain_computing(debugger, finding, origin);
        return;
    }
    size_t depth;
    const Op *giver = find_giver_in_body(debugger, origin, &depth);
    const Value *operand = giver ? operand_across_frames(giver, origin.value) : NULL;
    if (operand)
        add_handed(debugger, finding, giver, operand, depth);
    else if (source_of_argument(debugger, origin.value, origin.depth))
        put_op(debugger, finding, ", left by an earlier iteration of", owner);
    else
        put_op(debugger, finding, origin.value->is_argument ? ", an argument of" : ", from", owner);
}

/* Lines. */

static bool is_standing_at(const Debugger *debugger, PastValue origin)
{
    const BodyPlace *here = &debugger->visit.place;
    const BodyPlace *there = origin.inside;
    return debugger->visit.is_inside && debugger->now.step == origin.step &&
           here->kernel == there->kernel && here->position == there->position &&
           here->time.run == there->time.run && here->time.op == there->time.op;
}

static void go_to_origin(Debugger *debugger, PastValue origin)
{
    if (is_asked_to_pause(debugger, coarse_clock()))
        fail(debugger->context, STATUS_LIMIT, NOWHERE, "the search was interrupted");
    if (origin.inside && is_standing_at(debugger, origin))
        return;
    travel_to(debugger, origin.step);
    if (origin.inside)
        go_inside(debugger, *origin.inside);
}

static Fact unboxed_scalar(Context *context, Fact fact)
{
    return fact.kind == FACT_ARRAY && fact.array->rank == 0 ? array_nth(context, fact.array, 0)
                                                            : fact;
}

/* A body's argument stands for the operand's element, unless an earlier iteration changed that. */
static PastValue past_argument(Debugger *debugger, PastValue origin)
{
    Context *context = debugger->context;
    const ArgumentSource *source = source_of_argument(debugger, origin.value, origin.depth);
    if (!source)
        return origin;
    Fact given = fact_temporary(context, fact_retain(fact_of_origin(debugger, origin)));
    PastValue element =
        with_position(debugger, present_value(debugger, source->operand, origin.depth),
                      (Integers){source->position, source->rank});
    go_to_origin(debugger, element);
    if (fact_equal(unboxed_scalar(context, given), fact_of_origin(debugger, element)))
        return element;
    go_to_origin(debugger, origin);
    return origin;
}

/* A whole array stands for its first tainted element, or for its only one. */
static PastValue narrowed(Debugger *debugger, PastValue origin)
{
    Context *context = debugger->context;
    Fact fact = as_far_as_known(context, fact_of_origin(debugger, origin));
    if (origin.position || !is_readable(fact) || !type_is_shaped(origin.value->type))
        return origin;
    int64_t position[MAX_RANK];
    Taint taint = taint_of(context, origin.value->type, fact);
    if (taint)
        find_tainted(context, fact.array, taint, position);
    bool is_narrowed = taint || (fact.array->rank == 0 && !is_buffer(fact));
    return is_narrowed ? with_position(debugger, origin, (Integers){position, fact.array->rank})
                       : origin;
}

static void put_subscripts(Text *text, PastValue origin)
{
    for (size_t axis = 0; axis < origin.rank; axis++) {
        put(text, axis == 0 ? "[" : ", ");
        put_signed(text, origin.position[axis]);
        if (origin.ends && origin.ends[axis] != origin.position[axis] + 1)
            put_format(text, ":%lld", (long long)origin.ends[axis]);
    }
    put(text, origin.rank > 0 ? "]" : "");
}

/* Its axes of extent 1 are left out, as they are when it is printed. */
static void put_box(Text *text, PastValue origin, const Array *whole)
{
    Context *context = text->arena->context;
    int64_t sizes[MAX_RANK];
    for (size_t axis = 0; axis < origin.rank; axis++)
        sizes[axis] = origin.ends[axis] - origin.position[axis];
    Array *box = array_slice(context, whole, origin.position, sizes, NULL);
    if (origin.count < array_count(box)) {
        put_format(text, ", %lld of its elements", (long long)origin.count);
    } else if (origin.count > 0) {
        put(text, ", ");
        put_summary(text, box);
    }
}

static Provenance begin_finding(Debugger *debugger, PastValue origin)
{
    Context *context = debugger->context;
    Fact fact = as_far_as_known(context, fact_of_origin(debugger, origin));
    const Type *type = origin.position ? type_scalar(origin.value->type) : origin.value->type;
    Provenance finding = {text_in(&debugger->replies), origin};
    put_source_name(&finding.line, origin.value);
    put_subscripts(&finding.line, origin);
    if (origin.ends) {
        if (is_readable(fact))
            put_box(&finding.line, origin, fact.array);
        return finding;
    }
    finding.taint = taint_of_origin(debugger, origin);
    put(&finding.line, " = ");
    put_shown(&finding.line,
              type->kind == TYPE_SHAPE && origin.position ? type_index(context) : type, fact, 0);
    return finding;
}

/* Many elements together have too many causes to follow. */
static void explain_box(Debugger *debugger, Provenance *finding, PastValue origin)
{
    const Op *owner = owner_of(origin.value);
    if (owner == debugger->entry->op && origin.depth == 1 &&
        value_block(origin.value) == op_body(owner, 0))
        put(&finding->line, ", in an argument of the entry");
    else if (origin.value->type->kind != TYPE_MEMREF)
        put_op(debugger, finding, origin.value->is_argument ? ", in an argument of" : ", from",
               owner);
}

Provenance examine_origin(Inquiry *inquiry, PastValue origin)
{
    Debugger *debugger = inquiry->debugger;
    Temporaries mark = temporaries_mark(debugger->context);
    go_to_origin(debugger, origin);
    origin = narrowed(debugger, past_argument(debugger, origin));
    Provenance finding = begin_finding(debugger, origin);
    Fact whole = read_value(debugger, &debugger->machine.frames[origin.depth - 1], origin.value);
    if (origin.ends) {
        explain_box(debugger, &finding, origin);
    } else if (origin.position && is_buffer(whole)) {
        put(&finding.line, ", which ");
        explain_element(inquiry, &finding,
                        element_at(whole.array, array_place(whole.array, origin.position)));
    } else if (origin.inside) {
        explain_in_body(debugger, &finding, origin);
    } else {
        explain_origin(inquiry, &finding, origin);
    }
    put(&finding.line, finding.has_whole_causes ? ", on whole operands" : "");
    temporaries_drop(debugger->context, mark);
    return finding;
}

/* The onset of a taint. */

static void begin_afresh(UNUSED Debugger *debugger, PastSearch *search)
{
    ((Inquiry *)search)->was_sound = search->start == 0;
}

static void look_for_onset(Debugger *debugger, PastSearch *search)
{
    Inquiry *inquiry = (Inquiry *)search;
    if (!is_just_defined(debugger, inquiry->origin))
        return;
    bool is_sound = taint_of_origin(debugger, inquiry->origin) != inquiry->taint;
    if (inquiry->was_sound && !is_sound)
        search->found = debugger->now.step;
    inquiry->was_sound = is_sound;
}

bool find_onset(Inquiry *inquiry, PastValue *origin, Taint taint)
{
    inquiry->taint = taint;
    return search_definitions(inquiry, origin, (PastSearch){begin_afresh, look_for_onset});
}
