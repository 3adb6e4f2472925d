/* Simplifies the control-flow graph of a region. */
#include "ops/dialects/cf/cf.h"

/* One incoming value of a block argument, other than itself, and whether it has others too. */
typedef struct Incoming {
    Value *value;
    bool is_varied;
} Incoming;

/* A summary of the edges into a block. */
typedef struct Predecessors {
    size_t edge_count;
    /* Some op of another dialect branches here, so that its arguments must stay as they are. */
    bool is_pinned;
    /* One entry for each argument. */
    Incoming *sources;
    bool *keep;
    bool loses_arguments;
    /* The last edge that was seen is a jump from this block. Otherwise NULL. */
    Block *jumper;
} Predecessors;

typedef struct CfgCleanup {
    Rewriter *rewriter;
    Context *context;
    BlockOrder order;
    Predecessors *predecessors;
    bool loses_arguments, loses_blocks;
} CfgCleanup;

static void drop_unreachable(Region *region)
{
    Block **link = &region->first;
    EACH_BLOCK (block, region) {
        if (block->dominates_to == 0)
            continue;
        *link = region->last = block;
        link = &block->next;
    }
    *link = NULL;
    drop_from_order(region);
}

static void note_edge(const CfgCleanup *cleanup, const Op *branch, const Block *target,
                      Values passed)
{
    Predecessors *edges = &cleanup->predecessors[target->index];
    edges->edge_count++;
    edges->is_pinned |= !is_branch(branch);
    edges->jumper = is_jump(branch) ? branch->block : NULL;
    for (size_t i = 0; i < passed.count; i++) {
        Value *value = current_value(cleanup->rewriter, passed.items[i]);
        if (value == target->arguments.items[i])
            continue;
        Incoming *incoming = &edges->sources[i];
        incoming->is_varied |= incoming->value && incoming->value != value;
        incoming->value = value;
    }
}

static void gather_predecessors(CfgCleanup *cleanup)
{
    cleanup->predecessors = SCRATCH(cleanup->context, Predecessors, cleanup->order.count);
    cleanup->predecessors[0].is_pinned = true;
    for (size_t i = 0; i < cleanup->order.count; i++) {
        size_t count = cleanup->order.blocks[i]->arguments.count;
        cleanup->predecessors[i].sources = SCRATCH(cleanup->context, Incoming, count);
        cleanup->predecessors[i].keep = SCRATCH_ROOM(cleanup->context, bool, count);
    }
    for (size_t i = 0; i < cleanup->order.count; i++) {
        const Op *branch = visit_block(&cleanup->order, i, FORWARDS)->last;
        const Values *passed = is_branch(branch) ? passed_to_each(cleanup->context, branch) : NULL;
        for (size_t k = 0; k < branch->extras->successor_count; k++)
            note_edge(cleanup, branch, branch->extras->successors[k],
                      passed ? passed[k] : (Values){0});
    }
}

/* A value that is passed on every edge dominates the block, so it can replace the argument. */
static void choose_arguments(CfgCleanup *cleanup, Block *block, Predecessors *edges)
{
    Host *host = cleanup->rewriter->host;
    for (uint32_t i = 0; i < block->arguments.count; i++) {
        Value *argument = block->arguments.items[i];
        Incoming incoming = edges->sources[i];
        if (!edges->is_pinned && incoming.value && !incoming.is_varied)
            replace_value(cleanup->rewriter, argument, incoming.value);
        /* Every use of a scalar constant is replaced, which is not so for a shaped one. */
        bool is_constant =
            !type_is_shaped(argument->type) &&
            can_build_constant(host->module, argument->type, host->known(host, argument));
        edges->keep[i] =
            edges->is_pinned || !(is_constant || is_unused(cleanup->rewriter, argument));
        edges->loses_arguments |= !edges->keep[i];
    }
    keep_arguments(block, 0, edges->keep);
    cleanup->loses_arguments |= edges->loses_arguments;
}

static void update_branch(CfgCleanup *cleanup, Op *branch)
{
    const bool **keep =
        SCRATCH_ROOM(cleanup->context, const bool *, branch->extras->successor_count);
    bool loses_arguments = false;
    for (size_t k = 0; is_branch(branch) && k < branch->extras->successor_count; k++) {
        const Predecessors *edges = &cleanup->predecessors[branch->extras->successors[k]->index];
        keep[k] = edges->keep;
        loses_arguments |= edges->loses_arguments;
    }
    if (loses_arguments)
        keep_passed(cleanup->context, branch, keep);
}

/* Appends a block to the only one that jumps to it, or to where that has gone. It has lost its
 * arguments by now. */
static void absorb(CfgCleanup *cleanup, size_t place)
{
    Predecessors *edges = &cleanup->predecessors[place];
    if (edges->edge_count != 1 || !edges->jumper || place == 0)
        return;
    if (edges->jumper->dominates_to == 0)
        edges->jumper = cleanup->predecessors[edges->jumper->index].jumper;
    Block *block = visit_block(&cleanup->order, place, FORWARDS);
    op_remove(edges->jumper->last);
    EACH_OP (op, block) {
        op_remove(op);
        op_insert(edges->jumper, NULL, op);
    }
    block->dominates_to = 0;
    cleanup->loses_blocks = true;
}

bool simplify_blocks(Rewriter *rewriter, Region *region)
{
    BlockOrder order = region_order(rewriter->context, region);
    CfgCleanup cleanup = {rewriter, rewriter->context, order, .loses_blocks = order.omits_blocks};
    /* An op whose rules are not known may need such a block, as a loop may need its merge block. */
    if (order.omits_blocks && op_has(region->op, FOREIGN))
        return false;
    gather_predecessors(&cleanup);
    for (size_t i = 0; i < order.count; i++)
        choose_arguments(&cleanup, visit_block(&order, i, FORWARDS), &cleanup.predecessors[i]);
    for (size_t i = 0; cleanup.loses_arguments && i < order.count; i++)
        update_branch(&cleanup, visit_block(&order, i, FORWARDS)->last);
    for (size_t i = 0; i < order.count; i++)
        absorb(&cleanup, i);
    if (cleanup.loses_blocks)
        drop_unreachable(region);
    return cleanup.loses_blocks;
}
