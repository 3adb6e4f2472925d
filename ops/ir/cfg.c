#include "ops/ir/cfg.h"

#include "ops/ir/fields.h"

enum { UNVISITED = UINT32_MAX };

/* The edges of a region, by the places of its blocks in the source. A search of these stays in the
 * cache, as one of the blocks themselves would not. */
typedef struct SourceEdges {
    BlockOrder source;
    /* By block, and for one more: where its successors start. */
    uint32_t *starts;
    LIST(uint32_t) successors;
} SourceEdges;

/* A reached block. Nodes are numbered in reverse postorder. */
typedef struct Vertex {
    Block *block;
    uint32_t source_place;
    /* Latest first, which keeps the dominator search short when many blocks share one exit. */
    LIST(uint32_t) predecessors;
    uint32_t dominator;
    /* The head of the innermost loop around it, its own loop aside. The entry stands for none. */
    uint32_t loop;
    /* The outermost loop found so far that holds it, for union-find. */
    uint32_t outermost;
} Vertex;

typedef struct Graph {
    Context *context;
    Vertex *nodes;
    uint32_t count;
    bool is_reducible, omits_blocks;
} Graph;

static BlockOrder list_blocks(Context *context, Region *region)
{
    LIST(Block *) blocks = {0};
    EACH_BLOCK (block, region) {
        block->index = blocks.count;
        block->dominates_from = block->dominates_to = 0;
        LIST_PUSH(&context->scratch, &blocks, block);
    }
    return (BlockOrder){blocks.items, blocks.count};
}

static SourceEdges list_edges(Context *context, Region *region)
{
    SourceEdges edges = {list_blocks(context, region)};
    edges.starts = SCRATCH(context, uint32_t, edges.source.count + 1);
    for (size_t i = 0; i < edges.source.count; i++) {
        const Op *last = visit_block(&edges.source, i, FORWARDS)->last;
        const OpExtras *exits = last ? last->extras : &no_extras;
        for (uint32_t k = 0; k < exits->successor_count; k++)
            LIST_PUSH(&context->scratch, &edges.successors, exits->successors[k]->index);
        edges.starts[i + 1] = edges.successors.count;
    }
    return edges;
}

typedef struct Visit {
    uint32_t source_place;
    /* Of the successors that are still to be taken. */
    uint32_t end;
} Visit;

/* Successors are taken from last to first, so that the order follows the source where it can. */
static Graph find_postorder(Context *context, const SourceEdges *edges)
{
    size_t total = edges->source.count;
    Vertex *end = SCRATCH_ROOM(context, Vertex, total) + total;
    Vertex *first = end;
    Visit *stack = SCRATCH_ROOM(context, Visit, total);
    bool *is_visited = SCRATCH(context, bool, total);
    uint32_t depth = 0;
    stack[depth++] = (Visit){0, edges->starts[1]};
    is_visited[0] = true;
    while (depth > 0) {
        Visit *visit = &stack[depth - 1];
        if (visit->end == edges->starts[visit->source_place]) {
            *--first = (Vertex){edges->source.blocks[visit->source_place], visit->source_place};
            depth--;
            continue;
        }
        uint32_t next = edges->successors.items[--visit->end];
        if (!is_visited[next])
            stack[depth++] = (Visit){next, edges->starts[next + 1]};
        is_visited[next] = true;
    }
    return (Graph){context, first, (uint32_t)(end - first), .omits_blocks = first + total != end};
}

static void find_predecessors(Graph *graph, const SourceEdges *edges)
{
    Vertex **by_source = SCRATCH_ROOM(graph->context, Vertex *, edges->source.count);
    for (uint32_t i = 0; i < graph->count; i++)
        by_source[graph->nodes[i].source_place] = &graph->nodes[i];
    for (uint32_t i = graph->count; i-- > 0;) {
        const uint32_t *starts = edges->starts + graph->nodes[i].source_place;
        for (uint32_t k = starts[0]; k < starts[1]; k++) {
            Vertex *successor = by_source[edges->successors.items[k]];
            LIST_PUSH(&graph->context->scratch, &successor->predecessors, i);
        }
    }
}

static uint32_t common_dominator(const Graph *graph, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (a > b)
            a = graph->nodes[a].dominator;
        else
            b = graph->nodes[b].dominator;
    }
    return a;
}

static bool improve_dominator(Graph *graph, Vertex *node)
{
    uint32_t dominator = UNVISITED;
    for (uint32_t k = 0; k < node->predecessors.count; k++) {
        uint32_t from = node->predecessors.items[k];
        if (graph->nodes[from].dominator != UNVISITED)
            dominator = dominator == UNVISITED ? from : common_dominator(graph, dominator, from);
    }
    bool is_changed = dominator != node->dominator;
    node->dominator = dominator;
    return is_changed;
}

/* One round of Cooper, Harvey and Kennedy's iteration. */
static bool improve_dominators(Graph *graph)
{
    bool is_changed = false;
    for (uint32_t i = 1; i < graph->count; i++)
        is_changed |= improve_dominator(graph, &graph->nodes[i]);
    return is_changed;
}

typedef struct SubtreeSpan {
    uint32_t start, size, next_free;
} SubtreeSpan;

/* Lays a tree out so that each subtree is one interval, which starts with its root. */
static SubtreeSpan *lay_out_tree(const Graph *graph, uint32_t (*parent_of)(const Vertex *))
{
    SubtreeSpan *intervals = SCRATCH(graph->context, SubtreeSpan, graph->count);
    for (uint32_t i = graph->count; i-- > 0;) {
        intervals[i].size++;
        if (i > 0)
            intervals[parent_of(&graph->nodes[i])].size += intervals[i].size;
    }
    intervals[0].next_free = 1;
    for (uint32_t i = 1; i < graph->count; i++) {
        SubtreeSpan *parent = &intervals[parent_of(&graph->nodes[i])];
        intervals[i].start = parent->next_free;
        intervals[i].next_free = intervals[i].start + 1;
        parent->next_free += intervals[i].size;
    }
    return intervals;
}

static uint32_t dominator_of(const Vertex *node)
{
    return node->dominator;
}

static uint32_t loop_of(const Vertex *node)
{
    return node->loop;
}

static void number_dominators(Graph *graph)
{
    const SubtreeSpan *tree = lay_out_tree(graph, dominator_of);
    for (uint32_t i = 0; i < graph->count; i++) {
        graph->nodes[i].block->dominates_from = tree[i].start;
        graph->nodes[i].block->dominates_to = tree[i].start + tree[i].size;
    }
}

static bool block_dominates(const Block *a, const Block *b)
{
    return a->dominates_from <= b->dominates_from && b->dominates_from < a->dominates_to;
}

/* Whether each edge that goes backwards leads to a block that dominates its source. */
static bool is_reducible(const Graph *graph)
{
    for (uint32_t head = 0; head < graph->count; head++) {
        const Vertex *node = &graph->nodes[head];
        for (uint32_t k = 0; k < node->predecessors.count; k++) {
            uint32_t from = node->predecessors.items[k];
            if (from >= head && !block_dominates(node->block, graph->nodes[from].block))
                return false;
        }
    }
    return true;
}

/* The first round sees only the edges that go forwards, and in a reducible graph the others change
 * nothing. Following them all the same would take quadratic time. */
static Graph analyze(Context *context, Region *region)
{
    SourceEdges edges = list_edges(context, region);
    Graph graph = find_postorder(context, &edges);
    find_predecessors(&graph, &edges);
    for (uint32_t i = 1; i < graph.count; i++) {
        graph.nodes[i].dominator = UNVISITED;
        graph.nodes[i].outermost = i;
    }
    improve_dominators(&graph);
    number_dominators(&graph);
    graph.is_reducible = is_reducible(&graph);
    if (graph.is_reducible)
        return graph;
    while (improve_dominators(&graph))
        continue;
    number_dominators(&graph);
    return graph;
}

static uint32_t find_outermost(Graph *graph, uint32_t i)
{
    Vertex *nodes = graph->nodes;
    while (nodes[i].outermost != i) {
        nodes[i].outermost = nodes[nodes[i].outermost].outermost;
        i = nodes[i].outermost;
    }
    return i;
}

/* Gathers the blocks that reach `latch` without passing `head`. Inner loops are already found. */
static void gather_loop(Graph *graph, uint32_t head, uint32_t latch)
{
    Arena *scratch = &graph->context->scratch;
    LIST(uint32_t) pending = {0};
    LIST_PUSH(scratch, &pending, latch);
    while (pending.count > 0) {
        uint32_t member = find_outermost(graph, LIST_POP(pending));
        if (member == head)
            continue;
        Vertex *node = &graph->nodes[member];
        node->loop = node->outermost = head;
        for (uint32_t k = 0; k < node->predecessors.count; k++)
            LIST_PUSH(scratch, &pending, node->predecessors.items[k]);
    }
}

static void find_loops(Graph *graph)
{
    for (uint32_t head = graph->count; head-- > 0;) {
        const Vertex *node = &graph->nodes[head];
        for (uint32_t k = 0; k < node->predecessors.count; k++) {
            uint32_t from = node->predecessors.items[k];
            if (from < head)
                break;
            gather_loop(graph, head, from);
        }
    }
}

static void find_order(Context *context, Region *region)
{
    Temporaries mark = temporaries_mark(context);
    Graph graph = analyze(context, region);
    BlockOrder *order = NEW(&context->arena, BlockOrder);
    *order = (BlockOrder){NEW_ARRAY(&context->arena, Block *, graph.count), graph.count,
                          !graph.is_reducible, graph.omits_blocks};
    if (graph.is_reducible)
        find_loops(&graph);
    const SubtreeSpan *loops = order->is_irreducible ? NULL : lay_out_tree(&graph, loop_of);
    for (uint32_t i = 0; i < graph.count; i++)
        order->blocks[loops ? loops[i].start : i] = graph.nodes[i].block;
    region->order = order;
    temporaries_drop(context, mark);
}

BlockOrder region_order(Context *context, Region *region)
{
    if (!region->order)
        find_order(context, region);
    for (uint32_t i = 0; i < region->order->count; i++)
        region->order->blocks[i]->index = i;
    return *region->order;
}

void drop_from_order(Region *region)
{
    BlockOrder *order = region->order;
    size_t count = 0;
    for (size_t i = 0; i < order->count; i++)
        if (order->blocks[i]->dominates_to > 0)
            order->blocks[count++] = order->blocks[i];
    order->count = count;
    order->omits_blocks = false;
}

static bool block_is_reachable(Context *context, Block *block)
{
    if (block == block->region->first)
        return true;
    if (!block->region->order)
        find_order(context, block->region);
    return block->dominates_to > 0;
}

static bool comes_before(const Op *first, const Op *second)
{
    Block *block = first->block;
    if (!block->is_numbered) {
        uint32_t order = 0;
        EACH_OP (op, block)
            op->order = order++;
        block->is_numbered = true;
    }
    return first->order < second->order;
}

bool value_dominates(Context *context, const Value *value, const Op *user)
{
    Block *home = value_block(value);
    while (user->block->region != home->region) {
        user = op_parent(user);
        if (!user->block || op_has(user, ISOLATED))
            return false;
    }
    if (user->block == home && (value->is_argument || comes_before(result_op(value), user)))
        return true;
    if (region_is_graph(home->region) || !block_is_reachable(context, user->block))
        return true;
    return user->block != home && block_dominates(home, user->block);
}
