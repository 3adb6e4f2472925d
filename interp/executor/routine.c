/* Lays the code of a function out as instructions. */
#include "interp/executor/routine.h"

/* Beyond this many presets, a constant outside any loop is cheaper as an instruction. */
enum { USUAL_PRESETS = 16 };

typedef struct Assembler {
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
} Assembler;

static void emit(Assembler *assembler, Instruction instruction)
{
    Routine *routine = assembler->routine;
    LIST_PUSH(&routine->arena, &routine->instructions, instruction);
    if (routine->is_debug)
        LIST_PUSH(&routine->arena, &routine->starts,
                  assembler->starts_op ? assembler->uncounted : 0);
    assembler->starts_op = false;
}

static void emit_exit(Assembler *assembler, InstructionKind kind, Instruction instruction)
{
    instruction.kind = kind;
    instruction.origin = assembler->node;
    emit(assembler, instruction);
}

static void place_label(Assembler *assembler, int32_t label)
{
    assembler->labels.items[label] = assembler->routine->instructions.count;
}

static void emit_move(Assembler *assembler, Slot to, Slot from, bool is_object, bool is_last_use)
{
    InstructionKind object_kind = is_last_use ? DO_TAKE : DO_SHARE;
    if (to != from)
        emit_exit(assembler, is_object ? object_kind : DO_MOVE,
                  (Instruction){.result = to, .a = from});
}

static Slot new_slot(Assembler *assembler, bool is_object)
{
    Routine *routine = assembler->routine;
    if (is_object)
        LIST_PUSH(&routine->arena, &routine->object_slots, routine->slot_count);
    return routine->slot_count++;
}

/* All sources are read before any is overwritten. Without `is_last_use`, every one is the last. */
static void emit_parallel_move(Assembler *assembler, Slots parameters, const Slot *sources,
                               const bool *is_last_use)
{
    const Slot *locations = assembler->routine->locations;
    Slot *saved = SCRATCH(assembler->context, Slot, parameters.count);
    assembler->move_count++;
    for (size_t i = 0; i < parameters.count; i++) {
        Slot to = locations[parameters.items[i]];
        bool is_object = holds_object(assembler->code, to);
        if (assembler->written_by[sources[i]] == assembler->move_count) {
            saved[i] = new_slot(assembler, is_object);
            emit_move(assembler, saved[i], sources[i], is_object, false);
        }
        if (to != sources[i])
            assembler->written_by[to] = assembler->move_count;
    }
    for (size_t i = 0; i < parameters.count; i++) {
        Slot to = locations[parameters.items[i]];
        /* A source that is also a target may have been passed to itself. */
        bool is_kept = false;
        for (size_t k = 0; holds_object(assembler->code, to) && k < i && !is_kept; k++)
            is_kept = locations[parameters.items[k]] == sources[i];
        emit_move(assembler, to, saved[i] ? saved[i] : sources[i],
                  holds_object(assembler->code, to),
                  saved[i] || (!is_kept && (!is_last_use || is_last_use[i])));
    }
}

static void emit_edge_moves(Assembler *assembler, const Edge *edge)
{
    const Routine *routine = assembler->routine;
    Slots parameters = node_parameters(assembler->code, &assembler->code->nodes[edge->target]);
    parameters.count = edge->argument_count;
    emit_parallel_move(assembler, parameters, routine->operands + edge->first_argument,
                       routine->is_last_use + edge->first_argument);
}

/* Whether a tensor that may have been made by now dies from time `start` up to `end`. */
static bool has_deaths(const Assembler *assembler, uint32_t start, uint32_t end)
{
    const Routine *routine = assembler->routine;
    if (!routine->dead_before)
        return false;
    for (uint32_t i = routine->dead_before[start]; i < routine->dead_before[end]; i++)
        if (routine->dying[i].node <= assembler->node)
            return true;
    return false;
}

static void emit_drop(Assembler *assembler, uint32_t start, uint32_t end)
{
    const uint32_t *dead_before = assembler->routine->dead_before;
    if (has_deaths(assembler, start, end))
        emit_exit(assembler, DO_DROP,
                  (Instruction){.a = dead_before[start], .b = dead_before[end]});
}

static uint32_t entry_time(const Code *code, uint32_t node)
{
    return step_time(code->nodes[node].first_step, node);
}

/* It lets go of the tensors whose last uses it passes over. */
static void emit_jump(Assembler *assembler, uint32_t target)
{
    emit_drop(assembler, exit_time(assembler->code, assembler->node),
              entry_time(assembler->code, target));
    if (target != assembler->next_node)
        emit_exit(assembler, DO_JUMP, (Instruction){.target = (int32_t)target});
}

static void emit_edge(Assembler *assembler, const Edge *edge)
{
    emit_edge_moves(assembler, edge);
    emit_jump(assembler, edge->target);
}

static int32_t new_label(Assembler *assembler)
{
    LIST_PUSH(&assembler->context->scratch, &assembler->labels, 0);
    return (int32_t)assembler->labels.count - 1;
}

static bool has_moves(const Assembler *assembler, const Edge *edge)
{
    const Routine *routine = assembler->routine;
    Slots parameters = node_parameters(assembler->code, &assembler->code->nodes[edge->target]);
    for (uint32_t i = 0; i < edge->argument_count; i++)
        if (routine->locations[parameters.items[i]] != routine->operands[edge->first_argument + i])
            return true;
    return has_deaths(assembler, exit_time(assembler->code, assembler->node),
                      entry_time(assembler->code, edge->target));
}

/* An edge that needs moves gets a detour, which follows the branch. */
static void emit_branch(Assembler *assembler, const Node *node)
{
    bool has_detour[2];
    int32_t labels[2];
    for (size_t k = 0; k < 2; k++) {
        has_detour[k] = has_moves(assembler, &node->edges[k]);
        labels[k] = has_detour[k] ? new_label(assembler) : (int32_t)node->edges[k].target;
    }
    emit_exit(assembler, DO_BRANCH,
              (Instruction){.a = assembler->routine->locations[node->condition],
                            .target = labels[0],
                            .otherwise = labels[1]});
    uint32_t next_node = assembler->next_node;
    for (size_t k = 0; k < 2; k++) {
        if (!has_detour[k])
            continue;
        assembler->next_node = k == 0 && has_detour[1] ? UINT32_MAX : next_node;
        place_label(assembler, labels[k]);
        emit_edge(assembler, &node->edges[k]);
    }
}

/* The yielded values go to the head either way, and the results are taken from there. */
static void emit_next(Assembler *assembler, const Node *node)
{
    const Code *code = assembler->code;
    const Slot *locations = assembler->routine->locations;
    const Node *head = &code->nodes[node->edges[0].target];
    emit_edge_moves(assembler, &node->edges[0]);
    emit_exit(
        assembler, DO_NEXT,
        (Instruction){.result = head->counter.index,
                      .a = locations[head->counter.upper],
                      .b = locations[head->counter.step],
                      .target = (int32_t)node->edges[0].target,
                      .width = (uint8_t)smaller(code->types[head->counter.index]->width, 64)});
    emit_parallel_move(assembler, node_parameters(code, &code->nodes[node->edges[1].target]),
                       node_parameters(code, head).items + 1, NULL);
    emit_jump(assembler, node->edges[1].target);
}

static void emit_node_exit(Assembler *assembler, const Node *node)
{
    switch (node->exit) {
    case EXIT_JUMP:
        emit_edge(assembler, &node->edges[0]);
        break;
    case EXIT_BRANCH:
        emit_branch(assembler, node);
        break;
    case EXIT_NEXT:
        emit_next(assembler, node);
        break;
    case EXIT_PAST_REGION:
        emit_jump(assembler, node->edges[1].target);
        break;
    case EXIT_RETURN:
    case EXIT_YIELD:
        emit_exit(assembler, node->exit == EXIT_RETURN ? DO_RETURN : DO_YIELD, (Instruction){0});
        break;
    default:
        emit_exit(assembler, DO_STOP, (Instruction){0});
    }
}

static void emit_step(Assembler *assembler, uint32_t index)
{
    Routine *routine = assembler->routine;
    const Step *step = &assembler->code->steps[index];
    Slot result = routine->locations[step->first_result];
    if (step->kind == STEP_NOTE || step->kind == STEP_CAPTURE || assembler->is_preset[index])
        return;
    if (step->kind == STEP_COPY)
        emit_move(assembler, result, routine->operands[step->first_operand],
                  holds_object(assembler->code, result), routine->is_last_use[step->first_operand]);
    else
        emit(assembler, (Instruction){.kind = DO_STEP, .origin = index, .result = result});
}

static void emit_count(Assembler *assembler, uint32_t step)
{
    if (assembler->uncounted > 0)
        emit(assembler, (Instruction){.kind = DO_COUNT, .origin = step, .a = assembler->uncounted});
    assembler->uncounted = 0;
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
static void emit_debug_step(Assembler *assembler, uint32_t index)
{
    const Step *step = &assembler->code->steps[index];
    if (!is_counted(step)) {
        emit_step(assembler, index);
        return;
    }
    if (assembler->uncounted == LONGEST_COUNT)
        emit_count(assembler, index - 1);
    assembler->uncounted++;
    assembler->starts_op = true;
    if (step->kind == STEP_NOTE)
        emit_count(assembler, index);
    else
        emit(assembler,
             (Instruction){.kind = DO_STEP, .origin = index, .result = step->first_result});
}

static void emit_node(Assembler *assembler, uint32_t index)
{
    const Routine *routine = assembler->routine;
    const Node *node = &assembler->code->nodes[index];
    assembler->node = index;
    if (!routine->is_debug && hot_spot_end(assembler->code, index))
        emit_exit(assembler, DO_PASS, (Instruction){.countdown = FIRST_PERIOD});
    for (uint32_t i = node->first_step; i < node->end_step; i++) {
        routine->instruction_at[step_time(i, index)] = routine->instructions.count;
        (routine->is_debug ? emit_debug_step : emit_step)(assembler, i);
        emit_drop(assembler, step_time(i, index), step_time(i + 1, index));
    }
    emit_count(assembler, node->end_step - 1);
    routine->instruction_at[exit_time(assembler->code, index)] = routine->instructions.count;
    emit_node_exit(assembler, node);
}

static void choose_presets(Assembler *assembler)
{
    Routine *routine = assembler->routine;
    const Code *code = assembler->code;
    uint32_t loops_end = 0;
    for (uint32_t n = 0; n < code->node_count; n++) {
        loops_end = (uint32_t)larger(loops_end, code->nodes[n].loop_end);
        for (uint32_t i = code->nodes[n].first_step; i < code->nodes[n].end_step; i++) {
            const Step *step = &code->steps[i];
            assembler->is_preset[i] =
                step->kind == STEP_CONSTANT && !holds_object(code, step->first_result) &&
                !(routine->is_debug && is_counted(step)) &&
                (n < loops_end || step->is_detached || routine->presets.count < USUAL_PRESETS);
            if (assembler->is_preset[i])
                LIST_PUSH(&routine->arena, &routine->presets,
                          (Preset){step->first_result, step->word});
        }
    }
}

static void resolve_labels(const Assembler *assembler)
{
    const uint32_t *labels = assembler->labels.items;
    for (uint32_t i = 0; i < assembler->routine->instructions.count; i++) {
        Instruction *at = &assembler->routine->instructions.items[i];
        if (has_target(at->kind))
            at->target = (int32_t)(labels[at->target] - i);
        if (at->kind == DO_BRANCH)
            at->otherwise = (int32_t)(labels[at->otherwise] - i);
    }
}

static void lay_out(Context *context, Routine *routine)
{
    const Code *code = routine->code;
    Assembler assembler = {context, routine, code,
                           .written_by = SCRATCH(context, uint32_t, code->slot_count),
                           .is_preset = SCRATCH(context, bool, code->step_count)};
    choose_presets(&assembler);
    routine->instruction_at =
        NEW_ARRAY(&routine->arena, uint32_t, exit_time(code, code->node_count - 1) + 1);
    LIST_RESERVE(&routine->arena, &routine->instructions, code->step_count + code->node_count);
    for (uint32_t n = 0; n < code->node_count; n++)
        new_label(&assembler);
    for (uint32_t n = 0; n < code->node_count; n++) {
        assembler.next_node = n + 1;
        place_label(&assembler, (int32_t)n);
        emit_node(&assembler, n);
    }
    resolve_labels(&assembler);
    routine->entries = COPY_ARRAY(&routine->arena, assembler.labels.items, code->node_count);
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
