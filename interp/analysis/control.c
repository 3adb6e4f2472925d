/* Control dependence, by post-dominators: see Ferrante, Ottenstein and Warren (1987). The tree is
 * found as Cooper, Harvey and Kennedy find dominators, on the graph with its edges reversed. */
#include "interp/analysis/control.h"

typedef LIST(uint32_t) NodeList;

typedef struct Tree {
    Arena *arena;
    const Code *code;
    const bool *may_take;
    /* The node that stands for leaving. It has the highest number. */
    uint32_t end;
    /* By node. Its rank is its place in `order`, counted from 1. */
    NodeList *successors, *predecessors;
    uint32_t *ranks, *parents;
    /* The order in which a search from the end finishes the nodes. */
    NodeList order;
} Tree;

static void add_way(Tree *tree, uint32_t from, uint32_t to)
{
    LIST_PUSH(tree->arena, &tree->successors[from], to);
    LIST_PUSH(tree->arena, &tree->predecessors[to], from);
}

/* Control always goes on past a region that a kernel runs, so the way into one is left out. */
static void list_ways(Tree *tree)
{
    for (uint32_t i = 0; i < tree->end; i++) {
        const Node *node = &tree->code->nodes[i];
        for (size_t k = node->exit == EXIT_PAST_REGION; k < exit_edge_count(node->exit); k++)
            if (tree->may_take[2 * (size_t)i + k])
                add_way(tree, i, node->edges[k].target);
        if (tree->successors[i].count == 0)
            add_way(tree, i, tree->end);
    }
}

/* This uses up the lists of predecessors. */
static void rank_from(Tree *tree, uint32_t start, bool *is_seen)
{
    NodeList stack = {0};
    LIST_PUSH(tree->arena, &stack, start);
    is_seen[start] = true;
    while (stack.count > 0) {
        NodeList *waiting = &tree->predecessors[LIST_LAST(stack)];
        if (waiting->count == 0) {
            LIST_PUSH(tree->arena, &tree->order, LIST_POP(stack));
            tree->ranks[LIST_LAST(tree->order)] = tree->order.count;
            continue;
        }
        uint32_t next = LIST_POP(*waiting);
        if (!is_seen[next])
            LIST_PUSH(tree->arena, &stack, next);
        is_seen[next] = true;
    }
}

/* A loop that never ends is taken to end after its last node. */
static void rank_nodes(Tree *tree)
{
    bool *is_seen = NEW_ARRAY(tree->arena, bool, tree->end + 1);
    rank_from(tree, tree->end, is_seen);
    tree->order.count--;
    for (uint32_t i = tree->end; i-- > 0;) {
        if (is_seen[i])
            continue;
        add_way(tree, i, tree->end);
        rank_from(tree, i, is_seen);
    }
    tree->ranks[tree->end] = tree->end + 1;
}

static uint32_t common_ancestor(const Tree *tree, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (tree->ranks[a] < tree->ranks[b])
            a = tree->parents[a];
        else
            b = tree->parents[b];
    }
    return a;
}

#define NO_PARENT UINT32_MAX

static bool update_parent(const Tree *tree, uint32_t node)
{
    uint32_t parent = NO_PARENT;
    for (uint32_t k = 0; k < tree->successors[node].count; k++) {
        uint32_t next = tree->successors[node].items[k];
        if (tree->parents[next] != NO_PARENT)
            parent = parent == NO_PARENT ? next : common_ancestor(tree, parent, next);
    }
    bool has_changed = parent != tree->parents[node];
    tree->parents[node] = parent;
    return has_changed;
}

static void find_parents(Tree *tree)
{
    for (uint32_t i = 0; i < tree->end; i++)
        tree->parents[i] = NO_PARENT;
    tree->parents[tree->end] = tree->end;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = tree->order.count; i-- > 0;)
            has_changed |= update_parent(tree, tree->order.items[i]);
    }
}

static void add_run(const Tree *tree, DependenceList *list, uint32_t decider, uint32_t first,
                    uint32_t end)
{
    for (uint32_t node = first; node != end; node = tree->parents[node])
        LIST_PUSH(tree->arena, list, (ControlDependence){node, decider});
}

DependenceList control_dependences(Arena *arena, const Code *code, const bool *may_take)
{
    uint32_t count = code->node_count + 1;
    Tree tree = {arena,
                 code,
                 may_take,
                 code->node_count,
                 NEW_ARRAY(arena, NodeList, count),
                 NEW_ARRAY(arena, NodeList, count),
                 NEW_ARRAY(arena, uint32_t, count),
                 NEW_ARRAY(arena, uint32_t, count)};
    list_ways(&tree);
    rank_nodes(&tree);
    find_parents(&tree);
    DependenceList list = {0};
    add_run(&tree, &list, tree.end, 0, tree.end);
    for (uint32_t i = 0; i < tree.end; i++) {
        for (uint32_t k = 0; k < tree.successors[i].count; k++)
            add_run(&tree, &list, i, tree.successors[i].items[k], tree.parents[i]);
        if (code->nodes[i].exit == EXIT_PAST_REGION)
            add_run(&tree, &list, i, code->nodes[i].edges[0].target, tree.end);
    }
    return list;
}
