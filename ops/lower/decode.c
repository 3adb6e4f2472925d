/* Turns the ops of a function into Code. All is built in scratch memory and then copied out. */
#include "ops/eval/elementwise.h"
#include "ops/ir/cfg.h"
#include "ops/lower/decoder.h"

typedef struct CodeSize {
    uint32_t blocks, ops, operands;
} CodeSize;

/* Before any op is decoded, since a graph region may use a value before it defines it. */
static void number_values(Flow *flow, const Region *region, CodeSize *size)
{
    EACH_BLOCK (block, region) {
        size->blocks++;
        for (uint32_t i = 0; i < block->arguments.count; i++)
            block->arguments.items[i]->slot = flow_temporary(flow, block->arguments.items[i]->type);
        EACH_OP (op, block) {
            size->ops++;
            size->operands += op->operand_count;
            if (flow->purpose == FOR_SOLVING)
                op->step = 0;
            for (size_t i = 0; i < op->result_count; i++)
                op->results[i].slot = flow_temporary(flow, op->results[i].type);
            for (size_t i = 0; i < expanded_region_count(op) && !op_has(op, ISOLATED); i++)
                number_values(flow, expanded_region(op, i), size);
        }
    }
}

/* The one step of each op that has all of its operands. */
static Step *add_op_step(Flow *flow, Op *op, StepKind kind)
{
    Arena *scratch = &flow->context->scratch;
    uint32_t result_count = kind == STEP_NOTE ? 0 : op->result_count;
    flow->op = op;
    Step *step = LIST_EXTEND(scratch, &flow->steps);
    *step = (Step){.op = op,
                   .first_operand = flow->operands.count,
                   .operand_count = op->operand_count,
                   .first_result = result_count > 0 ? op->results[0].slot : 0,
                   .result_count = result_count,
                   .kind = kind,
                   .is_detached = flow->is_detached};
    for (size_t i = 0; i < op->operand_count; i++)
        LIST_PUSH(scratch, &flow->operands, op->operands[i]->slot);
    if (flow->purpose == FOR_SOLVING)
        op->step = flow->steps.count;
    return step;
}

static bool has_flow(const Flow *flow, const Op *op)
{
    const OpDef *def = &op->info->def;
    return def->flow && (flow->purpose == FOR_RUNNING || !def->eval);
}

static bool is_scalar_op(const Op *op)
{
    const OpDef *def = &op->info->def;
    return (def->meaning || def->choose_meaning) && op_type(op)->size > 0 &&
           !type_is_shaped(op_type(op));
}

static const Attr *scalar_constant(const Op *op)
{
    const Attr *value = constant_attribute(op);
    if (!value || (value->kind != ATTR_INTEGER && value->kind != ATTR_FLOAT))
        return NULL;
    return value->type->width == op_type(op)->width ? value : NULL;
}

static void decode_blocks(Flow *flow, const Region *region, Target entry, const Target *exit);

static void decode_sealed(Op *op, void *data)
{
    add_op_step(data, op, STEP_CAPTURE);
}

/* The regions of an op that runs them itself, or whose behaviour is unknown. */
static void decode_detached(Flow *flow, const Op *op, Region *region)
{
    if (op_has(op, SEALED)) {
        EACH_BLOCK (block, region)
            EACH_OP (inner, block)
                op_walk(inner, decode_sealed, flow);
        return;
    }
    flow->op = op;
    Target entry = flow_target(flow, flow_arguments(flow, region->first));
    Target after = flow_target(flow, NO_SLOTS);
    Node *node = flow_end_node(flow, EXIT_PAST_REGION);
    node->edges[0].target = entry;
    node->edges[1].target = after;
    if (flow->purpose == FOR_RUNNING)
        region->entry_node = flow->placed.count;
    bool was_detached = flow->is_detached;
    flow->is_detached = true;
    decode_blocks(flow, region, entry, NULL);
    flow->is_detached = was_detached;
    flow_place(flow, after);
}

bool is_slow_nest(const Op *op)
{
    if (!op_has(op, IS_LOOP_NEST))
        return false;
    EACH_OP (inner, op_body(op, 0))
        if (op_has(inner, LOADS) || op_region_count(inner) > 0)
            return true;
    return false;
}

static void start_slow_nest(Flow *flow, const Op *op)
{
    flow->op = op;
    Target target = flow_target(flow, NO_SLOTS);
    flow_jump(flow, target, NO_SLOTS);
    flow->targets.items[target].is_slow_nest = true;
    flow_place(flow, target);
}

static void decode_op(Flow *flow, Op *op)
{
    const Attr *constant = scalar_constant(op);
    if (has_flow(flow, op)) {
        add_op_step(flow, op, STEP_NOTE);
        op->info->def.flow(flow, op);
    } else if (is_scalar_op(op)) {
        Scalar scalar = op_scalar(op);
        Step *step = add_op_step(flow, op, STEP_SCALAR);
        step->meaning = scalar.meaning;
        step->flags = scalar.flags;
        step->rounding = scalar.rounding;
    } else if (constant) {
        flow_give_constant(flow, add_op_step(flow, op, STEP_CONSTANT), constant->value);
    } else {
        if (flow->purpose == FOR_RUNNING && is_slow_nest(op))
            start_slow_nest(flow, op);
        add_op_step(flow, op, STEP_EVALUATE)->def = &op->info->def;
        if (flow->keeps_allocas)
            flow_keep_if_alloca(flow, op);
        for (size_t i = 0; i < op_region_count(op) && !op_has(op, ISOLATED); i++)
            if (op_body(op, i))
                decode_detached(flow, op, op_region(op, i));
    }
}

Slots flow_body(Flow *flow, const Block *block)
{
    const Op *outer = flow->op;
    EACH_OP (op, block) {
        if (op->next || !op_has(op, TERMINATOR))
            decode_op(flow, op);
        else
            add_op_step(flow, op, STEP_NOTE);
    }
    flow->op = outer;
    return flow_slots(flow, block_yields(block));
}

static void branch_anywhere(Flow *flow, const Op *op)
{
    for (uint32_t i = 0; i < op->extras->successor_count; i++) {
        Target rest = flow_target(flow, NO_SLOTS);
        Node *node = flow_end_node(flow, EXIT_EITHER);
        node->edges[0].target = flow_block(flow, op->extras->successors[i]);
        node->edges[1].target = rest;
        flow_place(flow, rest);
    }
}

/* A terminator of another dialect may leave the region, with any values. */
static void leave_anyhow(Flow *flow, const Target *exit)
{
    if (!exit) {
        flow_end_node(flow, flow->is_detached ? EXIT_NOWHERE : EXIT_RETURN);
        return;
    }
    size_t count = flow->targets.items[*exit].parameter_count;
    flow_jump(flow, *exit, (Slots){SCRATCH(flow->context, Slot, count), count});
}

static void decode_block(Flow *flow, const Block *block, const Target *exit)
{
    Op *last = block->last;
    bool is_terminated = last && op_has(last, TERMINATOR);
    bool leaves_by_flow = is_terminated && has_flow(flow, last);
    EACH_OP (op, block)
        if (op != last || leaves_by_flow || !is_terminated)
            decode_op(flow, op);
    if (leaves_by_flow)
        return;
    if (is_terminated) {
        add_op_step(flow, last, STEP_NOTE);
        Slots yields = flow_slots(flow, op_operands(last));
        if (exit)
            flow_jump(flow, *exit, yields);
        else if (op_has(op_parent(last), FUNCTION))
            flow_return(flow, yields);
        else
            flow_end_node(flow, EXIT_YIELD)->edges[0] = flow_edge(flow, 0, yields);
    } else if (last && last->extras->successor_count > 0) {
        branch_anywhere(flow, last);
        flow_stop(flow);
    } else {
        leave_anyhow(flow, exit);
    }
}

static void decode_blocks(Flow *flow, const Region *region, Target entry, const Target *exit)
{
    Block *only = region->first;
    BlockOrder order = {.blocks = &only, .count = 1};
    if (region->first != region->last)
        order = region_order(flow->context, (Region *)region);
    region->first->index = entry;
    for (size_t i = 1; i < order.count; i++) {
        Block *block = order.blocks[i];
        block->index = flow_target(flow, flow_arguments(flow, block));
        flow->targets.items[block->index].is_irreducible = order.is_irreducible;
    }
    for (size_t i = 0; i < order.count; i++) {
        flow_place(flow, order.blocks[i]->index);
        if (i == 0 && op_has(region->op, FUNCTION))
            flow_open_scope(flow, region->op);
        decode_block(flow, visit_block(&order, i, FORWARDS), exit);
    }
}

void flow_region(Flow *flow, const Region *region, Slots arguments, Target exit)
{
    const Op *outer = flow->op;
    Target entry = flow_target(flow, flow_arguments(flow, region->first));
    flow_jump(flow, entry, arguments);
    decode_blocks(flow, region, entry, &exit);
    flow->op = outer;
}

static void place_nodes(const Flow *flow, Node *nodes)
{
    uint32_t *places = SCRATCH(flow->context, uint32_t, flow->targets.count);
    for (uint32_t i = 0; i < flow->placed.count; i++)
        places[flow->placed.items[i]] = i;
    for (uint32_t i = 0; i < flow->placed.count; i++) {
        Node *node = &nodes[i];
        *node = flow->targets.items[flow->placed.items[i]];
        for (size_t k = 0; k < exit_edge_count(node->exit); k++) {
            uint32_t target = node->edges[k].target = places[node->edges[k].target];
            if (target <= i)
                nodes[target].loop_end = i + 1;
        }
    }
}

static void *carve(char **cursor, const void *items, size_t size)
{
    void *start = *cursor;
    if (items)
        memcpy(start, items, size);
    *cursor += size;
    return start;
}

static Code *copy_out(const Flow *flow, const Op *function)
{
    size_t nodes_size = flow->placed.count * sizeof(Node);
    size_t steps_size = flow->steps.count * sizeof(Step);
    size_t types_size = flow->types.count * sizeof(void *);
    size_t operands_size = flow->operands.count * sizeof(Slot);
    size_t parameters_size = flow->parameters.count * sizeof(Slot);
    size_t writers_size = flow->types.count * sizeof(uint32_t);
    Code *code = block_allocate(flow->context, sizeof(Code) + nodes_size + steps_size + types_size +
                                                   operands_size + parameters_size + writers_size);
    char *cursor = (char *)(code + 1);
    Node *nodes = carve(&cursor, NULL, nodes_size);
    place_nodes(flow, nodes);
    find_structure(flow->context, nodes, flow->placed.count);
    *code = (Code){.function = function,
                   .node_count = flow->placed.count,
                   .step_count = flow->steps.count,
                   .operand_count = flow->operands.count,
                   .parameter_count = flow->parameters.count,
                   .slot_count = flow->types.count,
                   .nodes = nodes};
    code->steps = carve(&cursor, flow->steps.items, steps_size);
    code->types = carve(&cursor, flow->types.items, types_size);
    code->operands = carve(&cursor, flow->operands.items, operands_size);
    code->parameters = carve(&cursor, flow->parameters.items, parameters_size);
    uint32_t *writers = carve(&cursor, NULL, writers_size);
    for (uint32_t i = 0; i < code->step_count; i++)
        writers[code->steps[i].first_result] = code->steps[i].result_count > 0 ? i + 1 : 0;
    code->writers = writers;
    return code;
}

/* Flows add to what the ops themselves need. */
static void reserve_lists(Flow *flow, CodeSize size)
{
    enum { SPARE = 16 };
    Arena *scratch = &flow->context->scratch;
    LIST_RESERVE(scratch, &flow->targets, size.blocks * 3 / 2 + SPARE);
    LIST_RESERVE(scratch, &flow->placed, size.blocks * 3 / 2 + SPARE);
    LIST_RESERVE(scratch, &flow->parameters, size.blocks + SPARE);
    LIST_RESERVE(scratch, &flow->steps, size.ops + 2 * size.blocks + SPARE);
    LIST_RESERVE(scratch, &flow->operands, size.operands + 4 * size.blocks + SPARE);
    LIST_RESERVE(scratch, &flow->is_positive, flow->types.count + SPARE);
}

Code *decode(Module *module, const Op *function, Purpose purpose)
{
    enum { USUAL_SLOTS = 256 };
    Context *context = module->context;
    Temporaries mark = temporaries_mark(context);
    Flow flow = {.context = context, .module = module, .purpose = purpose, .op = function};
    const Region *body = op_region(function, 0);
    CodeSize size = {0};
    LIST_RESERVE(&context->scratch, &flow.types, USUAL_SLOTS);
    flow_temporary(&flow, type_index(context));
    number_values(&flow, body, &size);
    reserve_lists(&flow, size);
    decode_blocks(&flow, body, flow_target(&flow, flow_arguments(&flow, body->first)), NULL);
    Code *code = copy_out(&flow, function);
    temporaries_drop(context, mark);
    return code;
}
