/* Lays the code of a function out as instructions. */
#include "interp/executor/routine.h"

/* Beyond these, a constant outside any loop costs less as an instruction than as a preset. */
enum { USUAL_PRESETS = 16, LONGEST_COPIED_TEST = 3 };

typedef struct Builder {
    Context *context;
    Routine *routine;
    const Code *code;
    /* The instruction at which each label stands. The first labels are the nodes. */
    LIST(uint32_t) labels;
    /* By slot: the parallel move, counted from 1, that has written it. */
    uint32_t *written_by;
    uint32_t move_count;
    uint32_t node, loops_end;
    /* The ops since the last DO_COUNT, and whether the next instruction starts one. */
    uint8_t uncounted;
    bool starts_op;
} Builder;

static void emit(Builder *builder, Instruction instruction)
{
    Routine *routine = builder->routine;
    LIST_PUSH(&routine->arena, &routine->instructions, instruction);
    if (routine->is_plain)
        LIST_PUSH(&routine->arena, &routine->starts, builder->starts_op ? builder->uncounted : 0);
    builder->starts_op = false;
}

static void emit_exit(Builder *builder, InstructionKind kind, Instruction instruction)
{
    instruction.kind = kind;
    instruction.origin = builder->node;
    emit(builder, instruction);
}

static void place_label(Builder *builder, int32_t label)
{
    builder->labels.items[label] = builder->routine->instructions.count;
}

static void emit_move(Builder *builder, Slot to, Slot from, bool is_object, bool is_last_use)
{
    InstructionKind object_kind = is_last_use ? DO_TAKE : DO_SHARE;
    if (to != from)
        emit_exit(builder, is_object ? object_kind : DO_MOVE,
                  (Instruction){.result = to, .a = from});
}

static Slot new_slot(Builder *builder, bool is_object)
{
    Routine *routine = builder->routine;
    if (is_object)
        LIST_PUSH(&routine->arena, &routine->object_slots, routine->slot_count);
    return routine->slot_count++;
}

/* All sources are read before any is overwritten. Without `is_last_use`, every one is the last. */
static void emit_parallel_move(Builder *builder, Slots parameters, const Slot *sources,
                               const bool *is_last_use)
{
    const Slot *homes = builder->routine->homes;
    Slot *saved = SCRATCH(builder->context, Slot, parameters.count);
    builder->move_count++;
    for (size_t i = 0; i < parameters.count; i++) {
        Slot to = homes[parameters.items[i]];
        bool is_object = holds_object(builder->code, to);
        if (builder->written_by[sources[i]] == builder->move_count) {
            saved[i] = new_slot(builder, is_object);
            emit_move(builder, saved[i], sources[i], is_object, false);
        }
        if (to != sources[i])
            builder->written_by[to] = builder->move_count;
    }
    for (size_t i = 0; i < parameters.count; i++) {
        Slot to = homes[parameters.items[i]];
        /* A source that is also a target may have been passed to itself. */
        bool is_kept = false;
        for (size_t k = 0; holds_object(builder->code, to) && k < i && !is_kept; k++)
            is_kept = homes[parameters.items[k]] == sources[i];
        emit_move(builder, to, saved[i] ? saved[i] : sources[i], holds_object(builder->code, to),
                  saved[i] || (!is_kept && (!is_last_use || is_last_use[i])));
    }
}

static void emit_edge_moves(Builder *builder, const Edge *edge)
{
    const Routine *routine = builder->routine;
    Slots parameters = node_parameters(builder->code, &builder->code->nodes[edge->target]);
    parameters.count = edge->argument_count;
    emit_parallel_move(builder, parameters, routine->operands + edge->first_argument,
                       routine->is_last_use + edge->first_argument);
}

/* A jump back to a short test repeats the test instead. */
static bool copy_test(Builder *builder, uint32_t target)
{
    const Routine *routine = builder->routine;
    uint32_t first = builder->labels.items[target];
    uint32_t end = (uint32_t)smaller(first + LONGEST_COPIED_TEST, routine->instructions.count);
    for (uint32_t last = first; last < end; last++) {
        InstructionKind kind = routine->instructions.items[last].kind;
        if (kind == DO_STEP)
            continue;
        for (uint32_t i = first; kind == DO_BRANCH && i <= last; i++)
            emit(builder, routine->instructions.items[i]);
        return kind == DO_BRANCH;
    }
    return false;
}

static void emit_jump(Builder *builder, uint32_t target, bool may_fall_through)
{
    if (may_fall_through && target == builder->node + 1)
        return;
    if (target > builder->node || builder->routine->is_plain || !copy_test(builder, target))
        emit_exit(builder, DO_JUMP, (Instruction){.target = (int32_t)target});
}

static int32_t new_label(Builder *builder)
{
    LIST_PUSH(&builder->context->scratch, &builder->labels, 0);
    return (int32_t)builder->labels.count - 1;
}

static void emit_branch(Builder *builder, const Node *node)
{
    int32_t labels[] = {new_label(builder), new_label(builder)};
    emit_exit(builder, DO_BRANCH,
              (Instruction){.a = builder->routine->homes[node->condition],
                            .target = labels[0],
                            .otherwise = labels[1]});
    for (size_t k = 0; k < 2; k++) {
        place_label(builder, labels[k]);
        emit_edge_moves(builder, &node->edges[k]);
        emit_exit(builder, DO_JUMP, (Instruction){.target = (int32_t)node->edges[k].target});
    }
}

/* The yielded values go to the head either way, and the results are taken from there. */
static void emit_next(Builder *builder, const Node *node)
{
    const Code *code = builder->code;
    const Slot *homes = builder->routine->homes;
    const Node *head = &code->nodes[node->edges[0].target];
    emit_edge_moves(builder, &node->edges[0]);
    emit_exit(
        builder, DO_NEXT,
        (Instruction){.result = head->counter.index,
                      .a = homes[head->counter.upper],
                      .b = homes[head->counter.step],
                      .target = (int32_t)node->edges[0].target,
                      .width = (uint8_t)smaller(code->types[head->counter.index]->width, 64)});
    emit_parallel_move(builder, node_parameters(code, &code->nodes[node->edges[1].target]),
                       node_parameters(code, head).items + 1, NULL);
    emit_jump(builder, node->edges[1].target, true);
}

static void emit_node_exit(Builder *builder, const Node *node)
{
    switch (node->exit) {
    case EXIT_JUMP:
        emit_edge_moves(builder, &node->edges[0]);
        emit_jump(builder, node->edges[0].target, true);
        break;
    case EXIT_BRANCH:
        emit_branch(builder, node);
        break;
    case EXIT_NEXT:
        emit_next(builder, node);
        break;
    case EXIT_PAST_REGION:
        emit_jump(builder, node->edges[1].target, true);
        break;
    case EXIT_RETURN:
    case EXIT_YIELD:
        emit_exit(builder, node->exit == EXIT_RETURN ? DO_RETURN : DO_YIELD, (Instruction){0});
        break;
    default:
        emit_exit(builder, DO_STOP, (Instruction){0});
    }
}

static void emit_step(Builder *builder, uint32_t index)
{
    Routine *routine = builder->routine;
    const Step *step = &builder->code->steps[index];
    Slot result = routine->homes[step->first_result];
    bool is_repeated = builder->node < builder->loops_end || step->is_detached;
    if (step->kind == STEP_NOTE || step->kind == STEP_CAPTURE)
        return;
    if (step->kind == STEP_COPY)
        emit_move(builder, result, routine->operands[step->first_operand],
                  holds_object(builder->code, result), routine->is_last_use[step->first_operand]);
    else if (step->kind == STEP_CONSTANT && !holds_object(builder->code, result) &&
             (is_repeated || routine->presets.count < USUAL_PRESETS))
        LIST_PUSH(&routine->arena, &routine->presets, (Preset){result, step->word});
    else
        emit(builder, (Instruction){.kind = DO_STEP, .origin = index, .result = result});
}

static void emit_count(Builder *builder, uint32_t step)
{
    if (builder->uncounted > 0)
        emit(builder, (Instruction){.kind = DO_COUNT, .origin = step, .a = builder->uncounted});
    builder->uncounted = 0;
}

/* Every loop and call passes a note, so counting there costs no further instruction. A region that
 * a kernel runs is part of that op, and is not counted. */
static void emit_plain_step(Builder *builder, uint32_t index)
{
    const Step *step = &builder->code->steps[index];
    bool is_op = step->kind == STEP_NOTE || !step->op->info->def.flow;
    if (!is_op || step->is_detached || step->kind == STEP_CAPTURE || step->kind == STEP_COPY) {
        emit_step(builder, index);
        return;
    }
    if (builder->uncounted == LONGEST_COUNT)
        emit_count(builder, index - 1);
    builder->uncounted++;
    builder->starts_op = true;
    if (step->kind == STEP_NOTE)
        emit_count(builder, index);
    else
        emit(builder,
             (Instruction){.kind = DO_STEP, .origin = index, .result = step->first_result});
}

/* The distance to a label, and on through any jumps that stand there. */
static int32_t distance_to(const Builder *builder, uint32_t from, int32_t label)
{
    enum { MOST_JUMPS = 8 };
    const Instruction *instructions = builder->routine->instructions.items;
    uint32_t at = builder->labels.items[label];
    for (int jumps = 0; jumps < MOST_JUMPS && instructions[at].kind == DO_JUMP; jumps++)
        at = at < from ? at + (uint32_t)instructions[at].target
                       : builder->labels.items[instructions[at].target];
    return (int32_t)(at - from);
}

static void resolve_labels(const Builder *builder)
{
    for (uint32_t i = 0; i < builder->routine->instructions.count; i++) {
        Instruction *instruction = &builder->routine->instructions.items[i];
        if (instruction->kind == DO_BRANCH)
            instruction->otherwise = distance_to(builder, i, instruction->otherwise);
        if (instruction->kind >= DO_JUMP && instruction->kind <= DO_NEXT)
            instruction->target = distance_to(builder, i, instruction->target);
    }
}

static void lay_out(Context *context, Routine *routine)
{
    const Code *code = routine->code;
    Builder builder = {context, routine, code,
                       .written_by = SCRATCH(context, uint32_t, code->slot_count)};
    for (uint32_t n = 0; n < code->node_count; n++)
        new_label(&builder);
    for (; builder.node < code->node_count; builder.node++) {
        const Node *node = &code->nodes[builder.node];
        builder.loops_end = (uint32_t)larger(builder.loops_end, node->loop_end);
        place_label(&builder, (int32_t)builder.node);
        for (uint32_t i = node->first_step; i < node->end_step; i++)
            (routine->is_plain ? emit_plain_step : emit_step)(&builder, i);
        emit_count(&builder, node->end_step - 1);
        emit_node_exit(&builder, node);
    }
    resolve_labels(&builder);
    routine->entries = COPY_ARRAY(&routine->arena, builder.labels.items, code->node_count);
}

const Routine *function_routine(Module *module, Function *function)
{
    if (function->routine)
        return function->routine;
    Context *context = module->context;
    Temporaries mark = temporaries_mark(context);
    Routine *routine = block_allocate(context, sizeof(Routine));
    routine->arena.context = context;
    routine->is_plain = function->is_stepped;
    routine->code = decode(module, function->op, FOR_RUNNING);
    routine->slot_count = routine->code->slot_count;
    for (Slot slot = 0; slot < routine->slot_count; slot++)
        if (holds_object(routine->code, slot))
            LIST_PUSH(&routine->arena, &routine->object_slots, slot);
    assign_homes(context, routine);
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
