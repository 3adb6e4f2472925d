/* Attempts, diagnostics and printing. */
#include "interp/api/api.h"

#include "attrs/lattice/memo.h"
#include "ops/syntax/printer.h"

const pleat_diagnostic *pleat_diagnostics(const pleat_context *context, size_t *count)
{
    const pleat_context *failed = context->root->last_failed;
    *count = failed ? failed->diagnostic_count : 0;
    return (failed ? failed : context)->diagnostics;
}

void pleat_clear_diagnostics(pleat_context *context)
{
    owner_hold_diagnostics(context->root, NULL);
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

void require_intact(Context *context, const pleat_context *owner)
{
    if (owner->is_half_folded)
        fail(context, STATUS_USAGE, NOWHERE,
             "a fold of this module stopped half way, so it can only be freed");
}

typedef void AnyJob(void *data);

static void run_job(pleat_context *owner, AnyJob *job, void *data)
{
    Context *context = owner->context;
    require_intact(context, owner);
    context->user_functions = context->root->user_functions;
    context->calls_user_code = context->root->calls_user_code;
    job(data);
}
DEFINE_JOB_3(run_job, pleat_context *, AnyJob *, void *)

static void keep_failure(pleat_context *owner)
{
    arena_free(&owner->notes);
    owner->failure = owner->context->failure;
    owner->diagnostics[0] = (pleat_diagnostic){.message = owner->failure.message};
    owner->diagnostic_count = 1;
    /* If even this runs out of memory, the message stands without its place. */
    Temporaries mark = temporaries_mark(owner->context);
    attempt(owner->context, api_locate_failure, owner);
    temporaries_drop(owner->context, mark);
    owner_hold_diagnostics(owner->root, owner);
}

pleat_status api_attempt_in(pleat_context *owner, Arena *working, void (*job)(void *data),
                            void *data)
{
    Context *context = owner->context;
    Arena *outer = context->working;
    context->working = working;
    Temporaries mark = temporaries_mark(context);
    pleat_status status = (pleat_status)attempt(context, JOB(run_job, owner, job, data));
    temporaries_drop(context, mark);
    memo_clear(context);
    context->working = outer;
    /* The job may have caught that failure, and gone on without what had failed. */
    if (context->was_interrupted) {
        status = PLEAT_CANCELLED;
        context->failure = (Failure){STATUS_LIMIT, NOWHERE, "the call was cancelled"};
        /* A callback's call leaves it set for the call that is around it. */
        context->was_interrupted = context->handler != NULL;
    }
    if (status != PLEAT_OK)
        keep_failure(owner);
    return status;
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
    return module->owner->root;
}

DEFINE_JOB_3(print_module, const Module *, PrintOptions, Sink)

pleat_status pleat_print(pleat_module *module, unsigned flags, pleat_sink sink)
{
    PrintOptions options = {flags & PLEAT_PRINT_GENERIC, flags & PLEAT_PRINT_LOCATIONS};
    return api_attempt(module->owner,
                       JOB(print_module, module->module, options, {sink.write, sink.target}));
}
