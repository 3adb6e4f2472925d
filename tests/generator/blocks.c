/* Graphs of blocks. Each block is reached from an earlier one, so its dominators come before it.
 * Each also takes a count of the blocks so far, which ends the cycles. */
#include "tests/generator/writer.h"

enum { MOST_BLOCKS = 7, MOST_EDGES = 3 };

typedef struct Vertex {
    size_t targets[MOST_EDGES], target_count;
    Tuple parameters;
    /* A bit for each block that dominates it. */
    unsigned dominators;
    Variables defined;
} Vertex;

typedef struct Graph {
    unsigned number;
    Vertex vertices[MOST_BLOCKS];
    size_t count;
} Graph;

/* Only the first of two edges may go backwards. It may make the graph irreducible. */
static void choose_edges(Writer *writer, Graph *graph)
{
    unsigned reached = 0;
    for (size_t n = 0; n + 1 < graph->count; n++) {
        Vertex *vertex = &graph->vertices[n];
        bool must_reach_next = !(reached >> (n + 1) & 1);
        vertex->target_count = (size_t[]){must_reach_next, 1, 2, 2, 2, 2, 3}[below(writer, 7)];
        for (size_t k = 0; k < vertex->target_count; k++)
            vertex->targets[k] = n + 1 + below(writer, graph->count - n - 1);
        if (must_reach_next)
            vertex->targets[vertex->target_count - 1] = n + 1;
        if (n > 0 && vertex->target_count == 2 && one_in(&writer->random, 2))
            vertex->targets[0] = 1 + below(writer, n);
        for (size_t k = 0; k < vertex->target_count; k++)
            reached |= 1U << vertex->targets[k];
    }
}

static void find_dominators(Graph *graph)
{
    for (size_t n = 0; n < graph->count; n++)
        graph->vertices[n].dominators = n == 0 ? 1 : ~0U;
    for (size_t visit = 0; visit < graph->count * graph->count; visit++) {
        const Vertex *vertex = &graph->vertices[visit % graph->count];
        for (size_t k = 0; k < vertex->target_count; k++)
            graph->vertices[vertex->targets[k]].dominators &=
                vertex->dominators | 1U << vertex->targets[k];
    }
}

static const char *edge_to(Writer *writer, const Graph *graph, size_t target)
{
    const Tuple *parameters = &graph->vertices[target].parameters;
    return formatted(writer, "^b%u_%zu(~n, %s : index, %s)", graph->number, target,
                     uses_of(writer, parameters), types_in(writer, parameters));
}

static const char *branch_of(Writer *writer, const Graph *graph, size_t n)
{
    const Vertex *vertex = &graph->vertices[n];
    const char *edges[MOST_EDGES] = {0};
    for (size_t k = 0; k < vertex->target_count; k++)
        edges[k] = edge_to(writer, graph, vertex->targets[k]);
    if (vertex->target_count == 1)
        return formatted(writer, "cf.br %s", edges[0]);
    if (vertex->target_count == 3)
        return formatted(writer, "cf.switch %%($E) : $E, [default: %s, 0: %s, `1|-1`: %s]",
                         edges[0], edges[1], edges[2]);
    if (vertex->targets[0] > n)
        return formatted(writer, "cf.cond_br %%(i1), %s, %s", edges[0], edges[1]);
    return formatted(writer,
                     "~c = arith.cmpi `ult|slt`, ~n, %%[9] : index\n"
                     "~b = arith.andi ~c, `~c|%%(i1)` : i1\n"
                     "cf.cond_br ~b, %s, %s",
                     edges[0], edges[1]);
}

static const char *write_label(Writer *writer, const Graph *graph, size_t n)
{
    const char *count = declare(writer, "index");
    if (n == 0)
        put_format(&writer->text, "%s = arith.constant 0 : index\n", count);
    else
        write_template(writer, formatted(writer, "^b%u_%zu(%s: index%s):", graph->number, n, count,
                                         parameters_of(writer, &graph->vertices[n].parameters)));
    return count;
}

static void write_block(Writer *writer, Graph *graph, size_t n)
{
    Vertex *vertex = &graph->vertices[n];
    for (size_t earlier = 0; earlier < n; earlier++)
        if (vertex->dominators >> earlier & 1)
            bring_into_scope(writer, graph->vertices[earlier].defined);
    uint32_t first = writer->scope.count;
    const char *count = write_label(writer, graph, n);
    write_statements(writer, 3);
    if (vertex->target_count > 0)
        write_template(writer, formatted(writer,
                                         "~o = arith.constant 1 : index\n"
                                         "~n = arith.addi %s, ~o : index\n%s",
                                         count, branch_of(writer, graph, n)));
    vertex->defined.count = writer->scope.count - first;
    vertex->defined.items =
        COPY_ARRAY(writer->arena, writer->scope.items + first, vertex->defined.count);
}

void write_blocks(Writer *writer, const char *terminator, const Tuple *results)
{
    Graph graph = {writer->name_count++, .count = 2 + below(writer, MOST_BLOCKS - 1)};
    for (size_t n = 0; n < graph.count; n++)
        graph.vertices[n].parameters = any_tuple(writer, passed_type(writer), 1 + below(writer, 2));
    choose_edges(writer, &graph);
    find_dominators(&graph);
    uint32_t outer = writer->scope.count;
    for (size_t n = 0; n < graph.count; n++) {
        write_block(writer, &graph, n);
        if (graph.vertices[n].target_count == 0)
            write_exit(writer, terminator, results);
        writer->scope.count = outer;
    }
}

void write_region_of_blocks(Writer *writer)
{
    Tuple results = any_tuple(writer, passed_type(writer), 1 + below(writer, 2));
    const char *names[2];
    for (size_t i = 0; i < results.count; i++) {
        names[i] = formatted(writer, "%%r%u", writer->name_count++);
        put_separator(&writer->text, i);
        put(&writer->text, names[i]);
    }
    put_format(&writer->text, " = scf.execute_region -> (%s) {\n", types_in(writer, &results));
    write_blocks(writer, "scf.yield", &results);
    put(&writer->text, "}\n");
    for (size_t i = 0; i < results.count; i++)
        LIST_PUSH(writer->arena, &writer->scope, (Variable){names[i], results.types[i]});
}
