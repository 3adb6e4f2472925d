/* Prints a whole module. The functions of a large one are printed on several threads. */
#include "attrs/array/paging.h"
#include "attrs/support/parallel.h"
#include "attrs/support/thread_pool.h"
#include "ops/ir/chunks.h"
#include "ops/syntax/printer.h"

/* What jobs print must wait in memory, so a round takes only so much of the module for each thread.
 */
enum { BYTES_PER_THREAD = 10 * JOB_BYTES };

typedef struct Sheet {
    Arena arena;
    String text;
} Sheet;

typedef struct Round {
    const Printer *whole;
    const OpChunk *chunks;
    Sheet *sheets;
} Round;

static void use_aliases(Text *text, const Aliases *aliases)
{
    text->type_aliases = aliases->types.count > 0 ? &aliases->types : NULL;
    text->attribute_aliases = aliases->attributes.count > 0 ? &aliases->attributes : NULL;
}

static void print_chunk(Printer *printer, OpChunk chunk)
{
    EACH_IN_CHUNK (op, chunk) {
        print_newline(printer);
        print_op(printer, op);
    }
}

static void print_sheet(Context *context, size_t index, void *data)
{
    const Round *round = data;
    Sheet *sheet = &round->sheets[index];
    sheet->arena.context = context;
    Text text = text_in(&sheet->arena);
    use_aliases(&text, &round->whole->shared->aliases);
    Printer printer = {context, &text, round->whole->options, round->whole->indent, {context}};
    /* Growing step by step would copy the text, and take several times its size. */
    text_reserve(&text, (size_t)round->chunks[index].bytes * 3 / 2);
    /* A printer looks at the last character before it writes. */
    put_char(&text, '{');
    print_chunk(&printer, round->chunks[index]);
    arena_free(&printer.arena);
    sheet->text = (String){text.bytes + 1, text.length - 1};
}

static void print_round(Printer *printer, const OpChunk *chunks, size_t count)
{
    Round round = {printer, chunks, SCRATCH(printer->context, Sheet, count)};
    share_jobs(printer->context, count, print_sheet, &round);
    for (size_t i = 0; i < count; i++) {
        print_no_space(printer);
        put_long_string(printer->text, round.sheets[i].text);
        arena_free(&round.sheets[i].arena);
    }
    page_out_all_input(printer->context);
}

/* Its text is most likely just copied, and a job would copy it once more. */
static bool is_one_large_global(OpChunk chunk)
{
    return chunk.bytes >= JOB_BYTES && chunk.first && op_has(chunk.first, DEFERS_ELEMENTS) &&
           chunk.first->next == chunk.end;
}

void print_members(Printer *printer)
{
    Context *context = printer->context;
    OpChunks chunks = module_chunks(printer->shared);
    int64_t most = BYTES_PER_THREAD * (int64_t)thread_count(context);
    /* The first place that is looked up indexes the lines of its source. */
    if (printer->options.has_locations)
        source_place(context, printer->shared->top->position);
    for (size_t first = 0, count; first < chunks.count; first += count) {
        const OpChunk *next = chunks.items + first;
        int64_t bytes = 0;
        for (count = 0; first + count < chunks.count && !is_one_large_global(next[count]); count++)
            if ((bytes += next[count].bytes) > most)
                break;
        if (count > 1) {
            print_round(printer, next, count);
        } else {
            print_chunk(printer, *next);
            count = 1;
        }
    }
}

/* In text, a blob starts with its alignment. */
static void print_blob(Text *text, const Resource *resource)
{
    put(text, "\"0x");
    put_hex_bytes(text, (const uint8_t *)&resource->alignment, sizeof resource->alignment);
    if (resource->elements)
        put_hex_elements(text, resource->elements);
    else
        put_hex_bytes(text, (const uint8_t *)resource->blob.bytes, resource->blob.length);
    put_char(text, '"');
}

static void print_resources(Text *text, const Resource *resources, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Resource *entry = &resources[i];
        bool opens_section = i == 0 || !string_equal(entry[-1].section, entry->section);
        bool opens_owner = opens_section || !string_equal(entry[-1].owner, entry->owner);
        if (opens_section)
            put_format(text, "%s\n  %.*s: {", i == 0 ? "\n{-#" : "\n    }\n  },",
                       SPREAD(entry->section));
        else
            put(text, opens_owner ? "\n    }," : ",");
        if (opens_owner)
            put_format(text, "\n    %.*s: {", SPREAD(entry->owner));
        put_format(text, "\n      %.*s: ", SPREAD(entry->name));
        if (entry->blob.bytes || entry->elements)
            print_blob(text, entry);
        else
            put_long_string(text, entry->value);
        page_out_input(text->arena->context, entry->blob.bytes ? entry->blob : entry->value);
    }
    if (count > 0)
        put(text, "\n    }\n  }\n#-}\n");
}

/* A definition may have several lines, and the output has no carriage returns. */
static void print_definition(Text *text, String definition)
{
    const char *at = definition.bytes;
    const char *end = at + definition.length;
    for (const char *cr; (cr = memchr(at, '\r', (size_t)(end - at))); at = cr + 1)
        put_string(text, string_between(at, cr));
    put_string(text, string_between(at, end));
    put_char(text, '\n');
}

static void print_definitions(Text *text, const Aliases *aliases)
{
    for (uint32_t i = 0; i < aliases->definitions.count; i++)
        if (!aliases->definitions.items[i].is_location || aliases->names_locations)
            print_definition(text, aliases->definitions.items[i].text);
}

void print_module(const Module *module, PrintOptions options, Sink sink)
{
    Printer printer = {.context = module->context, .options = options};
    printer.arena.context = module->context;
    Text text = text_to(&printer.arena, sink);
    printer.text = &text;
    if (module->size > JOB_BYTES && can_share_jobs(module->context))
        printer.shared = module;
    print_definitions(&text, &module->aliases);
    use_aliases(&text, &module->aliases);
    print_op(&printer, module->top);
    put_char(&text, '\n');
    print_resources(&text, module->resources.items, module->resources.count);
    text_flush(&text);
    arena_free(&printer.arena);
}
