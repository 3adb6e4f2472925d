#include "interp/native/induction.h"

/* The edges that go back to the head of a loop, and those that go out of it. */
typedef struct LoopEdges {
    unsigned back_count, out_count;
    const Edge *back;
    uint32_t latch, leaver;
    /* Which edge of the leaver's goes out. */
    size_t out;
} LoopEdges;

static LoopEdges find_edges(const Code *code, uint32_t head, uint32_t end)
{
    LoopEdges edges = {0};
    for (uint32_t n = head; n < end; n++) {
        const Node *node = &code->nodes[n];
        edges.out_count += node->exit == EXIT_RETURN;
        for (size_t k = 0; k < exit_edge_count(node->exit); k++) {
            uint32_t target = node->edges[k].target;
            if (target == head) {
                edges.back_count++;
                edges.back = &node->edges[k];
                edges.latch = n;
            } else if (target < head || target >= end) {
                edges.out_count++;
                edges.leaver = n;
                edges.out = k;
            }
        }
    }
    return edges;
}

/* What is added to a parameter of the head to give `next`, or 0. */
static Slot step_of(const Code *code, Slot parameter, Slot next)
{
    const Step *sum = scalar_writer(code, next);
    if (!sum || sum->meaning != MEANS_add)
        return 0;
    const Slot *terms = step_operands(code, sum).items;
    return terms[0] == parameter ? terms[1] : terms[1] == parameter ? terms[0] : 0;
}

/* Only the block before the head is looked at. That is where lowerings enter a loop. */
static Slot first_of(const Code *code, uint32_t head, size_t parameter)
{
    const Node *before = &code->nodes[head - 1];
    for (size_t k = 0; k < exit_edge_count(before->exit); k++)
        if (before->edges[k].target == head && parameter < before->edges[k].argument_count)
            return edge_arguments(code, &before->edges[k]).items[parameter];
    return 0;
}

/* A loop of branches counts if its one way out compares a parameter with a bound at its head, or
 * compares the parameter's next value at its end. */
static Induction induction_of_branches(const Code *code, uint32_t head, LoopEdges edges)
{
    const Node *leaver = &code->nodes[edges.leaver];
    const Step *test = leaver->exit == EXIT_BRANCH ? scalar_writer(code, leaver->condition) : NULL;
    if (!test || !is_integer_predicate(test->meaning))
        return (Induction){0};
    const Laws *laws = &meaning_laws[test->meaning];
    Orders stays =
        edges.out == 1 ? laws->orders : (IF_LESS | IF_EQUAL | IF_GREATER) & ~laws->orders;
    const Slot *sides = step_operands(code, test).items;
    Slots parameters = node_parameters(code, &code->nodes[head]);
    for (size_t i = 0; stays & IF_LESS && i < edges.back->argument_count; i++) {
        Slot next = edge_arguments(code, edges.back).items[i];
        bool is_tested_first =
            edges.leaver == head && edges.latch != head && sides[0] == parameters.items[i];
        bool is_tested_last = edges.leaver == edges.latch && sides[0] == next;
        Slot step = step_of(code, parameters.items[i], next);
        if (step && (is_tested_first || is_tested_last))
            return (Induction){
                .counter = parameters.items[i],
                .first = first_of(code, head, i),
                .bound = sides[1],
                .step = step,
                .is_tested_first = is_tested_first,
                .includes_bound = stays & IF_EQUAL,
                .is_unsigned = laws->view == VIEW_unsigned && !is_equality_test(test->meaning),
                .must_meet_bound = stays & IF_GREATER,
                .may_overflow = true,
            };
    }
    return (Induction){0};
}

Induction find_induction(const Code *code, uint32_t head)
{
    LoopEdges edges = find_edges(code, head, code->nodes[head].loop_end);
    Counter counter = code->nodes[head].counter;
    if (edges.back_count != 1 || edges.out_count != 1)
        return (Induction){0};
    if (!counter.index)
        return induction_of_branches(code, head, edges);
    return (Induction){counter.index, counter.lower, counter.upper, counter.step,
                       .is_unsigned = counter.is_unsigned};
}

bool guards_loop(const Code *code, uint32_t node)
{
    const Node *branch = &code->nodes[node];
    if (branch->exit != EXIT_BRANCH || branch->edges[0].target != node + 1)
        return false;
    const Node *entry = branch + 1;
    const Node *head = &code->nodes[entry->edges[0].target];
    return entry->exit == EXIT_JUMP && head->counter.index &&
           head->loop_end == branch->edges[1].target;
}
