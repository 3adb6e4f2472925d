/* Frames, and the slow path, which gives every instruction its full meaning. */
#include "interp/executor/machine.h"

#include "interp/executor/plans.h"
#include "interp/executor/stop_on.h"
#include "ops/eval/dispatch.h"
#include "ops/eval/elementwise.h"
#include "ops/eval/undef.h"
#include "ops/ir/symbol_table.h"

static void make_room(Machine *machine, size_t slot_count)
{
    Context *context = machine->host.context;
    if (machine->depth == MAX_CALL_DEPTH)
        fail(context, STATUS_LIMIT, NOWHERE, "calls are nested deeper than the limit of %d",
             MAX_CALL_DEPTH);
    if (machine->depth == machine->frame_capacity) {
        size_t capacity = (size_t)smaller(4 * (int64_t)machine->depth + 64, MAX_CALL_DEPTH);
        machine->frames = block_grow(context, machine->frames, machine->depth * sizeof(Frame),
                                     capacity * sizeof(Frame));
        machine->frame_capacity = capacity;
    }
    if (slot_count > machine->stack_capacity) {
        size_t old = machine->stack_capacity;
        size_t capacity = 2 * slot_count + 1024;
        machine->stack = block_grow(context, machine->stack, old * sizeof(uint64_t),
                                    capacity * sizeof(uint64_t));
        machine->marks = block_grow(context, machine->marks, old, capacity);
        machine->stack_capacity = capacity;
    }
}

Frame *machine_push(Machine *machine, Function *function)
{
    const Routine *routine = function_routine(machine->host.module, function);
    const Frame *caller = machine->depth > 0 ? top_frame(machine) : NULL;
    size_t base = caller ? caller->base + caller->routine->slot_count : 0;
    make_room(machine, base + routine->slot_count);
    machine->frames[machine->depth++] = (Frame){routine, routine->instructions.items, base, 0};
    prepare_slots(routine, machine->stack + base);
    return top_frame(machine);
}

static void empty_slot(Context *context, uint64_t *slot)
{
    if (*slot)
        object_release(context, object_in(*slot));
    *slot = 0;
}

static void unmark(Machine *machine, Frame *frame, Slot location)
{
    size_t at = frame->base + location;
    if (!machine->marks[at])
        return;
    if (fact_has_object((Fact){.kind = machine->marks[at]}))
        empty_slot(machine->host.context, &machine->stack[at]);
    machine->marks[at] = 0;
    frame->marked_count--;
}

void machine_pop(Machine *machine)
{
    Frame *frame = top_frame(machine);
    for (Slot location = 0; UNLIKELY(frame->marked_count > 0); location++)
        unmark(machine, frame, location);
    for (uint32_t i = 0; i < frame->routine->object_slots.count; i++)
        empty_slot(machine->host.context,
                   &machine->stack[frame->base + frame->routine->object_slots.items[i]]);
    machine->depth--;
}

static Fact read_slot(const Machine *machine, const Frame *frame, Slot location, bool is_object)
{
    assert(location < frame->routine->slot_count);
    uint64_t word = machine->stack[frame->base + location];
    if (UNLIKELY(frame->marked_count > 0) && machine->marks[frame->base + location])
        return (Fact){.kind = machine->marks[frame->base + location], .word = word};
    if (!is_object)
        return fact_word(word);
    return word ? (Fact){.kind = object_in(word)->kind, .word = word} : UNKNOWN;
}

static void write_slot(Machine *machine, Frame *frame, Slot location, bool is_object, Fact fact)
{
    assert(location < frame->routine->slot_count);
    uint8_t *marks = machine->marks + frame->base;
    uint64_t *slot = &machine->stack[frame->base + location];
    fact_retain(fact);
    if (UNLIKELY(frame->marked_count > 0))
        unmark(machine, frame, location);
    if (is_object)
        empty_slot(machine->host.context, slot);
    /* Undef has a word, which is no object. */
    *slot = is_object && fact.kind == FACT_POISON ? 0 : fact.word;
    if (UNLIKELY(fact.kind == FACT_POISON || fact.kind == FACT_ERROR || !fact_is_constant(fact))) {
        if (frame->marked_count++ == 0)
            memset(marks, 0, frame->routine->slot_count);
        marks[location] = (uint8_t)fact.kind;
    }
}

Fact machine_read(const Machine *machine, const Frame *frame, Slot location)
{
    Fact fact = read_slot(machine, frame, location, holds_object(frame->routine->code, location));
    compute_facts(machine->host.context, &fact, 1);
    return fact;
}

void machine_write(Machine *machine, Frame *frame, Slot location, Fact fact)
{
    write_slot(machine, frame, location, holds_object(frame->routine->code, location), fact);
}

void machine_empty(Machine *machine, Frame *frame, Slot location)
{
    empty_slot(machine->host.context, &machine->stack[frame->base + location]);
}

/* These may be pending. */
static void read_slots(const Machine *machine, const Frame *frame, Slots locations, Fact *facts)
{
    for (size_t i = 0; i < locations.count; i++)
        facts[i] = read_slot(machine, frame, locations.items[i],
                             holds_object(frame->routine->code, locations.items[i]));
}

/* In a region that a kernel runs, a terminator has no instruction but those of the exit. */
static const Op *op_of_exit(const Code *code, const Node *node)
{
    const Step *last = node->end_step > node->first_step ? &code->steps[node->end_step - 1] : NULL;
    return last && last->is_detached && op_has(last->op, TERMINATOR) ? last->op : node->exit_op;
}

static bool is_of_step(const Instruction *at)
{
    return at->kind == DO_STEP || at->kind == DO_COUNT;
}

const Op *frame_op(const Frame *frame)
{
    const Code *code = frame->routine->code;
    const Instruction *at = frame->at;
    return is_of_step(at) ? code->steps[at->origin].op : op_of_exit(code, &code->nodes[at->origin]);
}

bool frame_has_operands(const Frame *frame)
{
    const Code *code = frame->routine->code;
    const Instruction *at = frame->at;
    const Op *op = frame_op(frame);
    if (op_region_count(op) == 0)
        return true;
    uint32_t n = is_of_step(at) ? node_of_step(code, at->origin) : at->origin;
    for (uint32_t i = 0; i < code->nodes[n].end_step; i++)
        if (code->steps[i].op != op && op_is_within(code->steps[i].op, op))
            return false;
    return true;
}

static Eval eval_in(Machine *machine, const Frame *frame)
{
    return (Eval){.context = machine->host.context, .host = &machine->host, .op = frame_op(frame)};
}

static void release_last_uses(Machine *machine, const Frame *frame, const Step *step)
{
    const Routine *routine = frame->routine;
    for (uint32_t i = step->first_operand; i < step->first_operand + step->operand_count; i++)
        if (routine->is_last_use[i])
            empty_slot(machine->host.context, &machine->stack[frame->base + routine->operands[i]]);
}

static void write_results(Machine *machine, Frame *frame, const Step *step, const Fact *results)
{
    for (uint32_t i = 0; i < step->result_count; i++)
        machine_write(machine, frame, frame->routine->locations[step->first_result + i],
                      results[i]);
    frame->at++;
}

static void pass_arguments(Machine *machine, Frame *frame, uint32_t node, const Fact *arguments)
{
    const Code *code = frame->routine->code;
    Slots parameters = node_parameters(code, &code->nodes[node]);
    for (size_t i = 0; i < parameters.count; i++)
        machine_write(machine, frame, parameters.items[i], arguments[i]);
}

static const Op *callee_of(const Step *step, const Eval *eval)
{
    if (step->callee)
        return step->callee;
    DEMAND(eval, eval->operands[0].kind == FACT_WORD, "calls poison");
    return (const Op *)eval->operands[0].object;
}

static void enter_callee(Machine *machine, const Step *step, const Eval *eval)
{
    Frame *frame = machine_push(machine, function_of(eval->context, callee_of(step, eval)));
    pass_arguments(machine, frame, 0, step->callee ? eval->operands : eval->operands + 1);
    release_last_uses(machine, frame - 1, step);
}

static void call_external(Eval *eval, const Op *declaration)
{
    const UserFunction *function =
        table_find(&eval->context->user_functions, symbol_name(declaration));
    const Dialect *dialect = declaration->info->dialect;
    const Machine *machine = (Machine *)eval->host;
    bool may_call = !eval->host->is_folding;
    if (may_call && function) {
        function->call(function, eval, declaration);
        return;
    }
    if (may_call && dialect->call_runtime && dialect->call_runtime(eval, declaration))
        return;
    if (!machine->call_declared)
        unsupported(eval, "calls a function that has no body");
    machine->call_declared(eval, declaration);
}

/* A view would keep its tensor from being updated in place. */
static Fact without_view(Context *context, Fact result)
{
    if (result.kind != FACT_ARRAY || result.array->storage->copy_budget == 0)
        return result;
    Storage *storage = result.array->storage;
    size_t count = (size_t)array_count(result.array);
    if (storage->is_buffer || count > storage->copy_budget / 2 / result.array->element->size)
        return result;
    storage->copy_budget -= count * result.array->element->size;
    return fact_array(array_clone(context, result.array));
}

static void evaluate_step(const Code *code, const Step *step, Eval *eval)
{
    if (step->kind == STEP_CONSTANT) {
        eval->results[0] = step_constant(code, step);
    } else if (step->kind == STEP_CALL) {
        compute_facts(eval->context, eval->operands, step->operand_count);
        call_external(eval, callee_of(step, eval));
    } else if (step->kind == STEP_SCALAR) {
        Scalar scalar = step_scalar(code, step);
        /* The general way to apply it is the one that can say what went wrong. */
        if (!evaluate_scalar(eval->host, step->op, &scalar, eval->operands, eval->results))
            map_scalar(eval, &scalar, eval->operands);
    } else {
        if (eval->host->is_folding && !may_fold(step->op, step->def))
            unsupported(eval, "cannot be folded");
        if (((const Machine *)eval->host)->fuses)
            evaluate_with_plan((Machine *)eval->host, code, step, eval);
        else
            evaluate(eval, step->def, step->operand_count, step->result_count);
        if (step->result_count == 1)
            eval->results[0] = without_view(eval->context, eval->results[0]);
    }
    for (uint32_t i = 0; i < step->result_count; i++)
        if (!fact_is_constant(eval->results[i]))
            unsupported(eval, "has a result whose value is not known");
}

static void evaluate_and_check(Machine *machine, const Step *step, Eval *eval)
{
    StepCheck check = start_check(machine, step, eval);
    evaluate_step(top_frame(machine)->routine->code, step, eval);
    finish_check(machine, step, eval, check);
}

static void flush_output(const Machine *machine)
{
    if (machine->host.output)
        text_flush(machine->host.output);
}

void machine_evaluate_apart(Machine *machine, Eval *eval)
{
    evaluate_step(machine->apart->code, machine->apart->step, eval);
    flush_output(machine);
}

/* A result may be an operand. */
void machine_finish_step(Machine *machine, const Fact *results)
{
    Frame *frame = top_frame(machine);
    const Step *step = &frame->routine->code->steps[frame->at->origin];
    for (uint32_t i = 0; i < step->result_count; i++)
        fact_retain(results[i]);
    release_last_uses(machine, frame, step);
    write_results(machine, frame, step, results);
    for (uint32_t i = 0; i < step->result_count; i++)
        fact_release(machine->host.context, results[i]);
}

static uint64_t last_uses_of(const Routine *routine, const Step *step)
{
    uint64_t last_uses = 0;
    for (uint32_t i = 0; i < step->operand_count && i < 64; i++)
        last_uses |= (uint64_t)routine->is_last_use[step->first_operand + i] << i;
    return last_uses;
}

static void run_step(Machine *machine, Frame *frame)
{
    Context *context = machine->host.context;
    const Step *step = &frame->routine->code->steps[frame->at->origin];
    Temporaries mark = temporaries_mark(context);
    Fact *facts = SCRATCH(context, Fact, step->operand_count + step->result_count + 1);
    read_slots(machine, frame,
               routine_slots(frame->routine, step->first_operand, step->operand_count), facts);
    Eval eval = {context,
                 &machine->host,
                 step->op,
                 facts,
                 facts + step->operand_count,
                 last_uses_of(frame->routine, step)};
    if (step->kind == STEP_CALL && has_body(callee_of(step, &eval))) {
        enter_callee(machine, step, &eval);
    } else {
        if (UNLIKELY(machine->host.stop_on))
            evaluate_and_check(machine, step, &eval);
        else
            evaluate_step(frame->routine->code, step, &eval);
        machine_finish_step(machine, eval.results);
    }
    flush_output(machine);
    temporaries_drop(context, mark);
}

static Slots exit_locations(const Frame *frame)
{
    const Edge *edge = &frame->routine->code->nodes[frame->at->origin].edges[0];
    return routine_slots(frame->routine, edge->first_argument, edge->argument_count);
}

static void return_to_caller(Machine *machine, Frame *frame)
{
    Context *context = machine->host.context;
    Temporaries mark = temporaries_mark(context);
    Fact *results = SCRATCH(context, Fact, exit_locations(frame).count);
    read_slots(machine, frame, exit_locations(frame), results);
    Frame *caller = frame - 1;
    write_results(machine, caller, &caller->routine->code->steps[caller->at->origin], results);
    machine_pop(machine);
    temporaries_drop(context, mark);
}

static void run_move(Machine *machine, Frame *frame)
{
    const Instruction *at = frame->at++;
    bool is_object = at->kind != DO_MOVE;
    write_slot(machine, frame, at->result, is_object, read_slot(machine, frame, at->a, is_object));
    if (at->kind == DO_TAKE)
        empty_slot(machine->host.context, &machine->stack[frame->base + at->a]);
}

static void run_drop(Machine *machine, Frame *frame)
{
    const Instruction *at = frame->at++;
    uint64_t *slots = machine->stack + frame->base;
    for (uint32_t i = at->a; i < at->b; i++)
        empty_slot(machine->host.context, &slots[frame->routine->dying[i].slot]);
}

static void run_branch(Machine *machine, Frame *frame)
{
    Fact condition = machine_read(machine, frame, frame->at->a);
    Eval eval = eval_in(machine, frame);
    DEMAND(&eval, condition.kind == FACT_WORD, "branches on %s", poison_name(condition));
    frame->at += condition.word ? frame->at->target : frame->at->otherwise;
}

static void run_next(Machine *machine, Frame *frame)
{
    Context *context = machine->host.context;
    const Instruction *at = frame->at;
    Temporaries mark = temporaries_mark(context);
    Fact next = counter_next(
        context, frame->routine->code->types[at->result], machine_read(machine, frame, at->result),
        machine_read(machine, frame, at->a), machine_read(machine, frame, at->b));
    if (fact_is_number(next))
        machine_write(machine, frame, at->result, next);
    frame->at += fact_is_number(next) ? at->target : 1;
    temporaries_drop(context, mark);
}

static void run_pass(Machine *machine, Frame *frame)
{
    Instruction *at = (Instruction *)frame->at++;
    if (--at->countdown > 0)
        return;
    if (machine->visit_hot_spot)
        machine->visit_hot_spot(machine, at);
    else
        at->countdown = USUAL_PERIOD;
}

bool machine_advance(Machine *machine, size_t depth)
{
    stop_if_cancelled(machine->host.context);
    Frame *frame = top_frame(machine);
    switch ((InstructionKind)frame->at->kind) {
    case DO_STEP:
        run_step(machine, frame);
        break;
    case DO_COUNT:
        machine->op_count += frame->at++->a;
        break;
    case DO_MOVE:
    case DO_SHARE:
    case DO_TAKE:
        run_move(machine, frame);
        break;
    case DO_PASS:
        run_pass(machine, frame);
        break;
    case DO_DROP:
        run_drop(machine, frame);
        break;
    case DO_JUMP:
        frame->at += frame->at->target;
        break;
    case DO_BRANCH:
        run_branch(machine, frame);
        break;
    case DO_NEXT:
        run_next(machine, frame);
        break;
    case DO_RETURN:
    case DO_YIELD:
        if (machine->depth == depth)
            return false;
        return_to_caller(machine, frame);
        break;
    case DO_STOP: {
        Eval eval = eval_in(machine, frame);
        undefined(&eval, "is reached, but control can go nowhere from it");
    }
    }
    return true;
}

/* Fuel is spent on every instruction, and the fast loop does not count them. */
void machine_run_to_slow_path(Machine *machine)
{
    if (machine->host.is_folding || machine->host.is_metered) {
        if (top_frame(machine)->at->kind == DO_PASS)
            return;
        Eval eval = eval_in(machine, top_frame(machine));
        eval_spend(&eval, 1);
        if (machine->watcher.watch)
            machine->watcher.watch(machine, machine->watcher.data);
    } else if (top_frame(machine)->marked_count == 0) {
        run_fast(machine);
    }
}

static void run(Machine *machine, Fact *results)
{
    size_t depth = machine->depth;
    do
        machine_run_to_slow_path(machine);
    while (machine_advance(machine, depth));
    read_slots(machine, top_frame(machine), exit_locations(top_frame(machine)), results);
    compute_facts(machine->host.context, results, exit_locations(top_frame(machine)).count);
}

void machine_call(Machine *machine, Function *function, const Fact *arguments, Fact *results)
{
    pass_arguments(machine, machine_push(machine, function), 0, arguments);
    run(machine, results);
    for (uint32_t i = 0; i < function->result_count; i++)
        fact_retain(results[i]);
    machine_pop(machine);
}

/* A kernel without regions asks for nothing but its operands. */
static Fact known_apart(const StepApart *apart, const Value *value)
{
    for (uint32_t i = 0; i < apart->step->operand_count; i++)
        if (step_operands(apart->code, apart->step).items[i] == value->slot)
            return apart->operands[i];
    return UNKNOWN;
}

Fact machine_known(Host *host, const Value *value)
{
    const Machine *machine = (Machine *)host;
    if (UNLIKELY(machine->apart))
        return known_apart(machine->apart, value);
    const Frame *frame = top_frame(machine);
    return machine_read(machine, frame, frame->routine->locations[value->slot]);
}

Body machine_open_body(Host *host, const Region *region)
{
    return (Body){host, region->entry_node};
}

void machine_run_body(Body body, const Fact *arguments, Fact *results)
{
    Machine *machine = (Machine *)body.host;
    Frame *frame = top_frame(machine);
    const Instruction *kernel = frame->at;
    if (++machine->kernel_depth > MAX_KERNEL_DEPTH)
        fail(body.host->context, STATUS_LIMIT, NOWHERE,
             "ops run their regions inside one another deeper than the limit of %d",
             MAX_KERNEL_DEPTH);
    pass_arguments(machine, frame, body.entry, arguments);
    frame->at = frame->routine->instructions.items + frame->routine->entries[body.entry];
    run(machine, results);
    top_frame(machine)->at = kernel;
    machine->kernel_depth--;
}

void machine_start(Machine *machine, Module *module)
{
    machine->host.context = module->context;
    machine->host.module = module;
    machine->host.known = machine_known;
    machine->host.open_body = machine_open_body;
    machine->host.run_body = machine_run_body;
    machine->host.coroutines = &machine_coroutines;
    machine->host.run_on_devices = machine_run_on_devices;
    machine->host.proves_no_race = machine_proves_no_race;
}

void machine_finish(Machine *machine)
{
    Context *context = machine->host.context;
    while (machine->depth > 0)
        machine_pop(machine);
    host_release_state(&machine->host);
    block_free(context, machine->stack);
    block_free(context, machine->marks);
    block_free(context, machine->frames);
}
