/* Functions and calls, which no template can say. */
#include "tests/generator/generator.h"
#include "tests/generator/writer.h"

/* MLIR's bufferization crashes or hangs on tensors that are passed to functions and blocks. */
const char *passed_type(const Writer *writer)
{
    return writer->for_runner ? "$K" : "$X";
}

Tuple any_tuple(Writer *writer, const char *type, size_t count)
{
    Tuple tuple = {.count = count};
    for (size_t i = 0; i < count; i++)
        tuple.types[i] = expanded(writer, type);
    return tuple;
}

/* The types with commas between them, and each between two pieces of text. */
static const char *joined(Writer *writer, const Tuple *tuple, const char *before, const char *after)
{
    Text text = text_in(writer->arena);
    for (size_t i = 0; i < tuple->count; i++) {
        put_separator(&text, i);
        put_format(&text, "%s%s%s", before, tuple->types[i], after);
    }
    return text_string(&text).bytes;
}

const char *types_in(Writer *writer, const Tuple *tuple)
{
    return joined(writer, tuple, "", "");
}

const char *uses_of(Writer *writer, const Tuple *tuple)
{
    return joined(writer, tuple, "%(", ")");
}

const char *results_of(Writer *writer, const Tuple *tuple)
{
    return joined(writer, tuple, "%=(", ")");
}

const char *parameters_of(Writer *writer, const Tuple *tuple)
{
    Text text = text_in(writer->arena);
    for (size_t i = 0; i < tuple->count; i++)
        put_format(&text, ", %%:(%s): %s", tuple->types[i], tuple->types[i]);
    return text_string(&text).bytes;
}

void write_exit(Writer *writer, const char *terminator, const Tuple *results)
{
    write_template(writer, formatted(writer, "%s %s : %s", terminator, uses_of(writer, results),
                                     types_in(writer, results)));
}

/* Calls. */

static const char *call_of(Writer *writer, const Callee *callee, const char *depth)
{
    const char *type =
        formatted(writer, "(index, %s) -> (%s)", types_in(writer, &callee->parameters),
                  types_in(writer, &callee->results));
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
    const char *types = types_in(writer, &callee->results);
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
                                     types_in(writer, &function->results)));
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
            any_tuple(&writer, passed_type(&writer), 1 + below(&writer, MOST_PARAMETERS)),
            any_tuple(&writer, i == entry && for_runner ? "$S" : passed_type(&writer),
                      1 + below(&writer, i == entry ? 8 : 2))};
    write_globals(&writer);
    for (; writer.current <= entry; writer.current++)
        write_function(&writer, writer.current == entry, writer.current == entry ? size : size / 3);
    if (for_runner)
        write_driver(&writer, &writer.callees[entry]);
    return text_string(&writer.text);
}
