/* The parts of a program that no template can say: functions, calls and graphs of blocks. */
#include "tests/generator/generator.h"
#include "tests/generator/writer.h"

enum { MOST_BLOCKS = 7, MOST_EDGES = 3 };

/* MLIR's bufferization crashes or hangs on tensors that are passed to functions and blocks. */
static char passed_class(const Writer *writer)
{
    return writer->for_runner ? 'K' : 'X';
}

static Tuple any_tuple(Writer *writer, char class, size_t count)
{
    Tuple tuple = {.count = count};
    for (size_t i = 0; i < count; i++)
        tuple.types[i] = any_type(writer, class);
    return tuple;
}

const char *joined(Writer *writer, const Tuple *tuple, const char *before, const char *after)
{
    Text text = text_in(writer->arena);
    for (size_t i = 0; i < tuple->count; i++) {
        put_separator(&text, i);
        put_format(&text, "%s%s%s", before, tuple->types[i], after);
    }
    return text_string(&text).bytes;
}

static const char *types_of(Writer *writer, const Tuple *tuple)
{
    return joined(writer, tuple, "", "");
}

/* These three give parts of templates. */

static const char *uses_of(Writer *writer, const Tuple *tuple)
{
    return joined(writer, tuple, "%(", ")");
}

static const char *results_of(Writer *writer, const Tuple *tuple)
{
    return joined(writer, tuple, "%=(", ")");
}

static const char *parameters_of(Writer *writer, const Tuple *tuple)
{
    Text text = text_in(writer->arena);
    for (size_t i = 0; i < tuple->count; i++)
        put_format(&text, ", %%:(%s): %s", tuple->types[i], tuple->types[i]);
    return text_string(&text).bytes;
}

static void write_exit(Writer *writer, const char *terminator, const Tuple *results)
{
    write_template(writer, formatted(writer, "%s %s : %s", terminator, uses_of(writer, results),
                                     types_of(writer, results)));
}

/* Calls. */

static const char *call_of(Writer *writer, const Callee *callee, const char *depth)
{
    const char *type =
        formatted(writer, "(index, %s) -> (%s)", types_of(writer, &callee->parameters),
                  types_of(writer, &callee->results));
    const char *arguments =
        formatted(writer, "(%s, %s)", depth, uses_of(writer, &callee->parameters));
    const char *results = joined(writer, &callee->results, "%:(", ")");
    if (one_in(&writer->random, 8))
        return formatted(writer, "~f = func.constant %s : %s\n%s = func.call_indirect ~f%s : %s",
                         callee->name, type, results, arguments, type);
    return formatted(writer, "%s = func.call %s%s : %s", results, callee->name, arguments, type);
}

/* A call that could close a cycle is made only while `%depth` counts down. The entry may
 * start the count afresh, so no other function calls it. */
void write_call(Writer *writer)
{
    bool is_entry = writer->current == writer->callee_count - 1;
    size_t chosen = below(writer, writer->callee_count - !is_entry);
    const Callee *callee = &writer->callees[chosen];
    if (chosen < writer->current) {
        write_template(writer, call_of(writer, callee, is_entry ? "`%[4]|%depth`" : "%depth"));
        return;
    }
    const char *types = types_of(writer, &callee->results);
    const char *yield =
        formatted(writer, "scf.yield %s : %s", uses_of(writer, &callee->results), types);
    write_template(writer, formatted(writer,
                                     "~o = arith.constant 1 : index\n"
                                     "~l = arith.constant `2|3` : index\n"
                                     "~d = arith.subi %%depth, ~o : index\n"
                                     "~c = arith.cmpi ult, ~d, ~l : index\n"
                                     "%s = scf.if ~c -> (%s) {\n%s\n%s\n} else {\n%s\n}",
                                     results_of(writer, &callee->results), types,
                                     call_of(writer, callee, "~d"), yield, yield));
}

/* Graphs of blocks. Each block is reached from an earlier one, so its dominators come before it.
 * Each also takes a count of the blocks so far, which ends the cycles. */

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
                     uses_of(writer, parameters), types_of(writer, parameters));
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

static void enter_block(Writer *writer, const Graph *graph, size_t n)
{
    const Vertex *vertex = &graph->vertices[n];
    for (size_t earlier = 0; earlier < n; earlier++) {
        Variables defined = graph->vertices[earlier].defined;
        for (uint32_t i = 0; vertex->dominators >> earlier & 1 && i < defined.count; i++)
            LIST_PUSH(writer->arena, &writer->scope, defined.items[i]);
    }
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
    enter_block(writer, graph, n);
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

static void write_blocks(Writer *writer, const char *terminator, const Tuple *results)
{
    Graph graph = {writer->name_count++, .count = 2 + below(writer, MOST_BLOCKS - 1)};
    for (size_t n = 0; n < graph.count; n++)
        graph.vertices[n].parameters =
            any_tuple(writer, passed_class(writer), 1 + below(writer, 2));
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
    Tuple results = any_tuple(writer, passed_class(writer), 1 + below(writer, 2));
    const char *names[2];
    for (size_t i = 0; i < results.count; i++) {
        names[i] = formatted(writer, "%%r%u", writer->name_count++);
        put_separator(&writer->text, i);
        put(&writer->text, names[i]);
    }
    put_format(&writer->text, " = scf.execute_region -> (%s) {\n", types_of(writer, &results));
    write_blocks(writer, "scf.yield", &results);
    put(&writer->text, "}\n");
    for (size_t i = 0; i < results.count; i++)
        LIST_PUSH(writer->arena, &writer->scope, (Variable){names[i], results.types[i]});
}

/* Functions. */

static void write_function(Writer *writer, bool is_public, int size)
{
    const Callee *function = &writer->callees[writer->current];
    writer->scope.count = 0;
    writer->budget = size;
    LIST_PUSH(writer->arena, &writer->scope, (Variable){"%depth", "index"});
    write_template(writer, formatted(writer, "func.func %s%s(%%depth: index%s) -> (%s) {",
                                     is_public ? "" : "private ", function->name,
                                     parameters_of(writer, &function->parameters),
                                     types_of(writer, &function->results)));
    bool has_blocks = one_in(&writer->random, 4);
    while (writer->budget > (has_blocks ? size * 2 / 3 : 0))
        write_statements(writer, 4);
    if (has_blocks)
        write_blocks(writer, "return", &function->results);
    else
        write_exit(writer, "return", &function->results);
    put(&writer->text, "}\n");
}

static void write_driver(Writer *writer, const Callee *entry)
{
    writer->scope.count = 0;
    put_format(&writer->text, "func.func @main_%llu() {\n", (unsigned long long)writer->seed);
    for (int call = 0; call < 3; call++) {
        write_template(writer, call_of(writer, entry, "%[4]"));
        for (uint32_t i = writer->scope.count - (uint32_t)entry->results.count;
             i < writer->scope.count; i++)
            put_format(&writer->text, "vector.print %s : %s\n", writer->scope.items[i].name,
                       writer->scope.items[i].type);
        writer->scope.count = 0;
    }
    put(&writer->text, "return\n}\n");
}

static void write_globals(Writer *writer)
{
    write_template(writer,
                   "memref.global \"private\" constant @constant_$Z : memref<4x$N> = "
                   "dense<`1|[1, 0, -1, -2]`>\n"
                   "memref.global \"private\" @variable_$Z : memref<4x$N> = dense<[0, 1, 0, -1]>");
}

String generate_program(Context *context, uint64_t seed, bool for_runner)
{
    Arena *arena = &context->scratch;
    Writer writer = {arena, seed, seed, for_runner, .text = text_in(arena)};
    choose_types(&writer);
    choose_weights(&writer);
    int size = 2 << below(&writer, 5);
    size_t entry = one_in(&writer.random, 2) ? 0 : below(&writer, MOST_FUNCTIONS);
    writer.callee_count = entry + 1;
    for (size_t i = 0; i <= entry; i++)
        writer.callees[i] = (Callee){
            formatted(&writer, "@%c_%llu", 'f' + (int)(entry - i), (unsigned long long)seed),
            any_tuple(&writer, passed_class(&writer), 1 + below(&writer, MOST_PARAMETERS)),
            any_tuple(&writer, i == entry && for_runner ? 'S' : passed_class(&writer),
                      1 + below(&writer, i == entry ? 8 : 2))};
    write_globals(&writer);
    for (; writer.current <= entry; writer.current++)
        write_function(&writer, writer.current == entry, writer.current == entry ? size : size / 3);
    if (for_runner)
        write_driver(&writer, &writer.callees[entry]);
    return text_string(&writer.text);
}
