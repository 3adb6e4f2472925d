/* Contexts, diagnostics and printing. */
#include "interp/api/api.h"

#include <stdlib.h>

#include "attrs/lattice/memo.h"
#include "ops/dialects/registry.h"
#include "ops/syntax/printer.h"

pleat_context *pleat_context_create(const pleat_options *options)
{
    pleat_options chosen = options ? *options : (pleat_options){0};
    pleat_context *owner = chosen.index_bits <= 64 ? calloc(1, sizeof(pleat_context)) : NULL;
    Context *context = owner ? context_create(chosen.index_bits ? chosen.index_bits : 64) : NULL;
    if (!context) {
        free(owner);
        return NULL;
    }
    owner->context = context;
    owner->options = chosen;
    owner->notes.context = context;
    context->threads = chosen.threads;
    if (chosen.memory_limit)
        context->blocks.limit = chosen.memory_limit;
    return owner;
}

void pleat_context_destroy(pleat_context *context)
{
    if (context)
        context_destroy(context->context);
    free(context);
}

const pleat_diagnostic *pleat_diagnostics(const pleat_context *context, size_t *count)
{
    *count = context->diagnostic_count;
    return context->diagnostics;
}

static void locate(Context *context, pleat_diagnostic *diagnostic, Position position)
{
    if (position == NOWHERE)
        return;
    Place place = source_place(context, position);
    diagnostic->file = place.file;
    diagnostic->line = place.line;
    diagnostic->column = place.column;
    diagnostic->source_line = place.line_text.bytes;
    diagnostic->source_line_length = place.line_text.length;
}

void api_locate_failure(void *data)
{
    pleat_context *owner = data;
    locate(owner->context, &owner->diagnostics[0], owner->failure.position);
    api_note_location(owner, owner->failure.location);
}

pleat_status api_attempt_in(pleat_context *owner, Arena *working, void (*job)(void *data),
                            void *data)
{
    Context *context = owner->context;
    Arena *outer = context->working;
    context->working = working;
    Temporaries mark = temporaries_mark(context);
    Status status = attempt(context, job, data);
    temporaries_drop(context, mark);
    memo_clear(context);
    context->working = outer;
    if (status != STATUS_OK) {
        arena_free(&owner->notes);
        owner->failure = context->failure;
        owner->diagnostics[0] = (pleat_diagnostic){.message = owner->failure.message};
        owner->diagnostic_count = 1;
        /* If even this runs out of memory, the message stands without its place. */
        attempt(context, api_locate_failure, owner);
        temporaries_drop(context, mark);
    }
    return (pleat_status)status;
}

pleat_status api_attempt(pleat_context *owner, void (*job)(void *data), void *data)
{
    return api_attempt_in(owner, &owner->context->arena, job, data);
}

void api_add_note(pleat_context *owner, Position position, String message)
{
    if (owner->diagnostic_count == MOST_DIAGNOSTICS)
        return;
    pleat_diagnostic note = {.message = arena_string(&owner->notes, message).bytes};
    locate(owner->context, &note, position);
    owner->diagnostics[owner->diagnostic_count++] = note;
}

static void write_lent(Text *text, TextWriter *write, const void *data)
{
    write(text, data);
    text_string(text);
}
DEFINE_JOB_3(write_lent, Text *, TextWriter *, const void *)

const char *api_lend(pleat_context *owner, TextWriter *write, const void *data)
{
    Text *text = &owner->lent[owner->lent_count++ % LENT_STRINGS];
    text->arena = &owner->context->arena;
    text->length = 0;
    pleat_status status = api_attempt(owner, JOB(write_lent, text, write, data));
    return status == PLEAT_OK ? text->bytes : NULL;
}

pleat_context *pleat_context_of(const pleat_module *module)
{
    return module->owner;
}

DEFINE_JOB_3(print_module, const Module *, PrintOptions, Sink)

pleat_status pleat_print(pleat_module *module, unsigned flags, pleat_sink sink)
{
    PrintOptions options = {flags & PLEAT_PRINT_GENERIC, flags & PLEAT_PRINT_LOCATIONS};
    return api_attempt(module->owner,
                       JOB(print_module, module->module, options, {sink.write, sink.target}));
}
