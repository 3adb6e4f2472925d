/* Lays the code of a function out as instructions. */
#include "interp/executor/routine.h"

/* Beyond this many presets, a constant outside any loop is cheaper as an instruction. */
enum { USUAL_PRESETS = 16 };

typedef struct Emitter {
    Context *context;
    Routine *routine;
    const Code *code;
    /* The instruction at which each label stands. The first labels are the nodes. */
    LIST(uint32_t) labels;
    /* By slot: the parallel move, counted from 1, that has written it. */
    uint32_t *written_by;
    uint32_t move_count;
    /* By step: a constant that is written when the frame is made. */
    bool *is_preset;
    /* The node whose steps are being emitted, and the one that will be laid out next. */
    uint32_t node, next_node;
    /* The ops since the last DO_COUNT, and whether the next instruction starts one. */
    uint8_t uncounted;
    bool starts_op;
} Emitter;

static void emit(Emitter *emitter, Instruction instruction)
{
    Routine *routine = emitter->routine;
    LIST_PUSH(&routine->arena, &routine->instructions, instruction);
    if (routine->is_debug)
        LIST_PUSH(&routine->arena, &routine->starts, emitter->starts_op ? emitter->uncounted : 0);
    emitter->starts_op = false;
}

static void emit_exit(Emitter *emitter, InstructionKind kind, Instruction instruction)
{
    instruction.kind = kind;
    instruction.origin = emitter->node;
    emit(emitter, instruction);
}

static void place_label(Emitter *emitter, int32_t label)
{
    emitter->labels.items[label] = emitter->routine->instructions.count;
}

static void emit_move(Emitter *emitter, Slot to, Slot from, bool is_object, bool is_last_use)
{
    InstructionKind object_kind = is_last_use ? DO_TAKE : DO_SHARE;
    if (to != from)
        emit_exit(emitter, is_object ? object_kind : DO_MOVE,
                  (Instruction){.result = to, .a = from});
}

static Slot new_slot(Emitter *emitter, bool is_object)
{
    Routine *routine = emitter->routine;
    if (is_object)
        LIST_PUSH(&routine->arena, &routine->object_slots, routine->slot_count);
    return routine->slot_count++;
}

/* All sources are read before any is overwritten. Without `is_last_use`, every one is the last. */
static void emit_parallel_move(Emitter *emitter, Slots parameters, const Slot *sources,
                               const bool *is_last_use)
{
    const Slot *locations = emitter->routine->locations;
    Slot *saved = SCRATCH(emitter->context, Slot, parameters.count);
    emitter->move_count++;
    for (size_t i = 0; i < parameters.count; i++) {
        Slot to = locations[parameters.items[i]];
        bool is_object = holds_object(emitter->code, to);
        if (emitter->written_by[sources[i]] == emitter->move_count) {
            saved[i] = new_slot(emitter, is_object);
            emit_move(emitter, saved[i], sources[i], is_object, false);
        }
        if (to != sources[i])
            emitter->written_by[to] = emitter->move_count;
    }
    for (size_t i = 0; i < parameters.count; i++) {
        Slot to = locations[parameters.items[i]];
        /* A source that is also a target may have been passed to itself. */
        bool is_kept = false;
        for (size_t k = 0; holds_object(emitter->code, to) && k < i && !is_kept; k++)
            is_kept = locations[parameters.items[k]] == sources[i];
        emit_move(emitter, to, saved[i] ? saved[i] : sources[i], holds_object(emitter->code, to),
                  saved[i] || (!is_kept && (!is_last_use || is_last_use[i])));
    }
}

static void emit_edge_moves(Emitter *emitter, const Edge *edge)
{
    const Routine *routine = emitter->routine;
    Slots parameters = node_parameters(emitter->code, &emitter->code->nodes[edge->target]);
    parameters.count = edge->argument_count;
    emit_parallel_move(emitter, parameters, routine->operands + edge->first_argument,
                       routine->is_last_use + edge->first_argument);
}

/* Whether a tensor that may have been made by now dies from time `start` up to `end`. */
static bool has_deaths(const Emitter *emitter, uint32_t start, uint32_t end)
{
    const Routine *routine = emitter->routine;
    if (!routine->dead_before)
        return false;
    for (uint32_t i = routine->dead_before[start]; i < routine->dead_before[end]; i++)
        if (routine->dying[i].node <= emitter->node)
            return true;
    return false;
}

static void emit_drop(Emitter *emitter, uint32_t start, uint32_t end)
{
    const uint32_t *dead_before = emitter->routine->dead_before;
    if (has_deaths(emitter, start, end))
        emit_exit(emitter, DO_DROP, (Instruction){.a = dead_before[start], .b = dead_before[end]});
}

static uint32_t entry_time(const Code *code, uint32_t node)
{
    return step_time(code->nodes[node].first_step, node);
}

/* It lets go of the tensors whose last uses it passes over. */
static void emit_jump(Emitter *emitter, uint32_t target)
{
    emit_drop(emitter, exit_time(emitter->code, emitter->node), entry_time(emitter->code, target));
    if (target != emitter->next_node)
        emit_exit(emitter, DO_JUMP, (Instruction){.target = (int32_t)target});
}

static void emit_edge(Emitter *emitter, const Edge *edge)
{
    emit_edge_moves(emitter, edge);
    emit_jump(emitter, edge->target);
}

static int32_t new_label(Emitter *emitter)
{
    LIST_PUSH(&emitter->context->scratch, &emitter->labels, 0);
    return (int32_t)emitter->labels.count - 1;
}

static bool has_moves(const Emitter *emitter, const Edge *edge)
{
    const Routine *routine = emitter->routine;
    Slots parameters = node_parameters(emitter->code, &emitter->code->nodes[edge->target]);
    for (uint32_t i = 0; i < edge->argument_count; i++)
        if (routine->locations[parameters.items[i]] != routine->operands[edge->first_argument + i])
            return true;
    return has_deaths(emitter, exit_time(emitter->code, emitter->node),
                      entry_time(emitter->code, edge->target));
}

/* An edge that needs moves gets a detour, which follows the branch. */
static void emit_branch(Emitter *emitter, const Node *node)
{
    bool has_detour[2];
    int32_t labels[2];
    for (size_t k = 0; k < 2; k++) {
        has_detour[k] = has_moves(emitter, &node->edges[k]);
        labels[k] = has_detour[k] ? new_label(emitter) : (int32_t)node->edges[k].target;
    }
    emit_exit(emitter, DO_BRANCH,
              (Instruction){.a = emitter->routine->locations[node->condition],
                            .target = labels[0],
                            .otherwise = labels[1]});
    uint32_t next_node = emitter->next_node;
    for (size_t k = 0; k < 2; k++) {
        if (!has_detour[k])
            continue;
        emitter->next_node = k == 0 && has_detour[1] ? UINT32_MAX : next_node;
        place_label(emitter, labels[k]);
        emit_edge(emitter, &node->edges[k]);
    }
}

/* The yielded values go to the head either way, and the results are taken from there. */
static void emit_next(Emitter *emitter, const Node *node)
{
    const Code *code = emitter->code;
    const Slot *locations = emitter->routine->locations;
    const Node *head = &code->nodes[node->edges[0].target];
    emit_edge_moves(emitter, &node->edges[0]);
    emit_exit(
        emitter, DO_NEXT,
        (Instruction){.result = head->counter.index,
                      .a = locations[head->counter.upper],
                      .b = locations[head->counter.step],
                      .target = (int32_t)node->edges[0].target,
                      .width = (uint8_t)smaller(code->types[head->counter.index]->width, 64)});
    emit_parallel_move(emitter, node_parameters(code, &code->nodes[node->edges[1].target]),
                       node_parameters(code, head).items + 1, NULL);
    emit_jump(emitter, node->edges[1].target);
}

static void emit_node_exit(Emitter *emitter, const Node *node)
{
    switch (node->exit) {
    case EXIT_JUMP:
        emit_edge(emitter, &node->edges[0]);
        break;
    case EXIT_BRANCH:
        emit_branch(emitter, node);
        break;
    case EXIT_NEXT:
        emit_next(emitter, node);
        break;
    case EXIT_PAST_REGION:
        emit_jump(emitter, node->edges[1].target);
        break;
    case EXIT_RETURN:
    case EXIT_YIELD:
        emit_exit(emitter, node->exit == EXIT_RETURN ? DO_RETURN : DO_YIELD, (Instruction){0});
        break;
    default:
        emit_exit(emitter, DO_STOP, (Instruction){0});
    }
}

static void emit_step(Emitter *emitter, uint32_t index)
{
    Routine *routine = emitter->routine;
    const Step *step = &emitter->code->steps[index];
    Slot result = routine->locations[step->first_result];
    if (step->kind == STEP_NOTE || step->kind == STEP_CAPTURE || emitter->is_preset[index])
        return;
    if (step->kind == STEP_COPY)
        emit_move(emitter, result, routine->operands[step->first_operand],
                  holds_object(emitter->code, result), routine->is_last_use[step->first_operand]);
    else
        emit(emitter, (Instruction){.kind = DO_STEP, .origin = index, .result = result});
}

static void emit_count(Emitter *emitter, uint32_t step)
{
    if (emitter->uncounted > 0)
        emit(emitter, (Instruction){.kind = DO_COUNT, .origin = step, .a = emitter->uncounted});
    emitter->uncounted = 0;
}

/* A region that a kernel runs is part of that op. */
static bool is_counted(const Step *step)
{
    const OpDef *def = &step->op->info->def;
    bool is_own = step->kind != STEP_EVALUATE || step->def == def;
    bool is_op = step->kind == STEP_NOTE || (is_own && !def->flow);
    return is_op && !step->is_detached && step->kind != STEP_CAPTURE && step->kind != STEP_COPY;
}

/* Every loop and call passes a note, so counting there costs no further instruction. */
static void emit_debug_step(Emitter *emitter, uint32_t index)
{
    const Step *step = &emitter->code->steps[index];
    if (!is_counted(step)) {
        emit_step(emitter, index);
        return;
    }
    if (emitter->uncounted == LONGEST_COUNT)
        emit_count(emitter, index - 1);
    emitter->uncounted++;
    emitter->starts_op = true;
    if (step->kind == STEP_NOTE)
        emit_count(emitter, index);
    else
        emit(emitter,
             (Instruction){.kind = DO_STEP, .origin = index, .result = step->first_result});
}

static void emit_node(Emitter *emitter, uint32_t index)
{
    const Routine *routine = emitter->routine;
    const Node *node = &emitter->code->nodes[index];
    emitter->node = index;
    for (uint32_t i = node->first_step; i < node->end_step; i++) {
        (routine->is_debug ? emit_debug_step : emit_step)(emitter, i);
        emit_drop(emitter, step_time(i, index), step_time(i + 1, index));
    }
    emit_count(emitter, node->end_step - 1);
    emit_node_exit(emitter, node);
}

static void choose_presets(Emitter *emitter)
{
    Routine *routine = emitter->routine;
    const Code *code = emitter->code;
    uint32_t loops_end = 0;
    for (uint32_t n = 0; n < code->node_count; n++) {
        loops_end = (uint32_t)larger(loops_end, code->nodes[n].loop_end);
        for (uint32_t i = code->nodes[n].first_step; i < code->nodes[n].end_step; i++) {
            const Step *step = &code->steps[i];
            emitter->is_preset[i] =
                step->kind == STEP_CONSTANT && !holds_object(code, step->first_result) &&
                !(routine->is_debug && is_counted(step)) &&
                (n < loops_end || step->is_detached || routine->presets.count < USUAL_PRESETS);
            if (emitter->is_preset[i])
                LIST_PUSH(&routine->arena, &routine->presets,
                          (Preset){step->first_result, step->word});
        }
    }
}

static void resolve_labels(const Emitter *emitter)
{
    const uint32_t *labels = emitter->labels.items;
    for (uint32_t i = 0; i < emitter->routine->instructions.count; i++) {
        Instruction *at = &emitter->routine->instructions.items[i];
        if (has_target(at->kind))
            at->target = (int32_t)(labels[at->target] - i);
        if (at->kind == DO_BRANCH)
            at->otherwise = (int32_t)(labels[at->otherwise] - i);
    }
}

static void lay_out(Context *context, Routine *routine)
{
    const Code *code = routine->code;
    Emitter emitter = {context, routine, code,
                       .written_by = SCRATCH(context, uint32_t, code->slot_count),
                       .is_preset = SCRATCH(context, bool, code->step_count)};
    choose_presets(&emitter);
    LIST_RESERVE(&routine->arena, &routine->instructions, code->step_count + code->node_count);
    for (uint32_t n = 0; n < code->node_count; n++)
        new_label(&emitter);
    for (uint32_t n = 0; n < code->node_count; n++) {
        emitter.next_node = n + 1;
        place_label(&emitter, (int32_t)n);
        emit_node(&emitter, n);
    }
    resolve_labels(&emitter);
    routine->entries = COPY_ARRAY(&routine->arena, emitter.labels.items, code->node_count);
}

const Routine *function_routine(Module *module, Function *function)
{
    if (function->routine)
        return function->routine;
    Context *context = module->context;
    Temporaries mark = temporaries_mark(context);
    Routine *routine = block_allocate(context, sizeof(Routine));
    routine->arena.context = context;
    routine->is_debug = function->is_stepped;
    routine->code = decode(module, function->op, FOR_RUNNING);
    routine->slot_count = routine->code->slot_count;
    for (Slot slot = 0; slot < routine->slot_count; slot++)
        if (holds_object(routine->code, slot))
            LIST_PUSH(&routine->arena, &routine->object_slots, slot);
    assign_slots(context, routine);
    find_last_uses(context, routine);
    lay_out(context, routine);
    choose_handlers(routine);
    temporaries_drop(context, mark);
    function->routine = routine;
    return routine;
}

void routine_free(Context *context, Routine *routine)
{
    if (!routine)
        return;
    block_free(context, routine->code);
    arena_free(&routine->arena);
    block_free(context, routine);
}
