/* Reading modules from text, bytecode and logs of IR dumps. */
#include "attrs/array/paging.h"
#include "interp/api/api.h"
#include "ops/defined/definitions.h"
#include "ops/eval/verifier.h"
#include "ops/ir/foreign.h"
#include "ops/syntax/bytecode/bytecode.h"
#include "ops/syntax/parser.h"

String text_of_source(const pleat_source *source)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t mark_length = sizeof byte_order_mark - 1;
    size_t skipped = strncmp(source->text, byte_order_mark, mark_length) == 0 ? mark_length : 0;
    return (String){source->text + skipped, source->length - skipped};
}

static const char *name_of(const pleat_source *source)
{
    return source->name ? source->name : "<input>";
}

static uint32_t first_line_of(const pleat_source *source)
{
    return source->first_line ? source->first_line : 1;
}

void forget_log(pleat_context *root, const char *text)
{
    if (root->log_source.text != text)
        return;
    root->log_source = (pleat_source){0};
    root->log = (Log){0};
    arena_free(&root->log_arena);
}

/* The last log is remembered, so that reading all of its dumps scans it once. */
static void find_log(pleat_context *root, const pleat_source *source)
{
    const pleat_source *last = &root->log_source;
    if (last->text != source->text || last->length != source->length ||
        last->first_line != source->first_line) {
        forget_log(root, last->text);
        if (!is_bytecode(source->text))
            root->log =
                log_of(&root->log_arena, NULL, text_of_source(source), first_line_of(source));
        root->log_source = *source;
    }
    root->log.name = name_of(source);
}
DEFINE_JOB_2(find_log, pleat_context *, const pleat_source *)

static const char *keep_string(Context *context, String text)
{
    return text.length > 0 ? arena_string(&context->arena, text).bytes : "";
}

static void list_dumps(pleat_context *owner, const pleat_source *source, const pleat_dump **list,
                       size_t *count)
{
    static const pleat_dump_time times[] = {[DUMP_BEFORE] = PLEAT_DUMP_BEFORE,
                                            [DUMP_AFTER] = PLEAT_DUMP_AFTER,
                                            [DUMP_AFTER_FAILURE] = PLEAT_DUMP_AFTER_FAILURE};
    Context *context = owner->context;
    find_log(owner, source);
    const Log *log = &owner->log;
    pleat_dump *dumps = NEW_ARRAY(&context->arena, pleat_dump, log->dumps.count);
    for (uint32_t i = 0; i < log->dumps.count; i++) {
        const Dump *dump = &log->dumps.items[i];
        dumps[i] = (pleat_dump){.time = times[dump->time],
                                .pass = keep_string(context, dump->pass),
                                .argument = keep_string(context, dump->argument),
                                .op = keep_string(context, dump->op),
                                .symbol = keep_string(context, dump->symbol),
                                .offset = (size_t)(dump->text.bytes - source->text),
                                .length = dump->text.length,
                                .line = dump->line};
    }
    *list = dumps;
    *count = log->dumps.count;
}
DEFINE_JOB_4(list_dumps, pleat_context *, const pleat_source *, const pleat_dump **, size_t *)

pleat_status pleat_list_dumps(pleat_context *context, const pleat_source *source,
                              const pleat_dump **dumps, size_t *count)
{
    *dumps = NULL;
    *count = 0;
    return api_attempt(context, JOB(list_dumps, context, source, dumps, count));
}

static void check_dump_number(Context *context, const Log *log, unsigned number)
{
    if (number > 0 && log->dumps.count == 0)
        fail(context, STATUS_USAGE, NOWHERE, "%s is not a log of IR dumps", log->name);
    if (number > log->dumps.count)
        fail(context, STATUS_USAGE, NOWHERE, "there is no dump %u: the last of %s is %u", number,
             log->name, log->dumps.count);
}

static void read_source(pleat_context *owner, const pleat_source *given, pleat_module **module)
{
    Context *context = owner->context;
    const Log *log = &owner->root->log;
    check_dump_number(context, log, given->dump);
    pleat_module *handle = NEW(&context->arena, pleat_module);
    handle->owner = owner;
    handle->text = given->text;
    if (given->is_mapped)
        page_from_input(context, (String){given->text, given->length});
    if (is_bytecode(given->text)) {
        String bytes = {given->text, given->length};
        handle->module = read_bytecode(context, name_of(given), bytes, &handle->source);
    } else if (log->dumps.count > 0) {
        size_t index = (given->dump ? given->dump : log->dumps.count) - 1;
        handle->source = dump_source(context, log, index);
        handle->module = read_dump(context, log, index, handle->source);
    } else {
        handle->source =
            source_add(context, name_of(given), text_of_source(given), first_line_of(given));
        handle->module = read_module(context, handle->source);
    }
    bind_definitions(handle->module, handle->module->top);
    verify_module(handle->module);
    if (is_bytecode(given->text))
        mark_verified(handle->source);
    isolate_foreign_symbols(handle->module);
    *module = handle;
}
DEFINE_JOB_3(read_source, pleat_context *, const pleat_source *, pleat_module **)

bool pleat_is_bytecode(const char *text)
{
    return is_bytecode(text);
}

pleat_status read_into(pleat_context *owner, const pleat_source *source, pleat_module **module)
{
    pleat_status status = api_attempt(owner->root, JOB(find_log, owner->root, source));
    if (status == PLEAT_OK)
        status = api_attempt(owner, JOB(read_source, owner, source, module));
    if (status != PLEAT_OK)
        forget_log(owner->root, source->text);
    return status;
}

pleat_status pleat_read(pleat_context *context, const pleat_source *source, pleat_module **module)
{
    *module = NULL;
    pleat_context *owner;
    pleat_status status = owner_start(context, &owner);
    if (status == PLEAT_OK)
        status = read_into(owner, source, module);
    if (status != PLEAT_OK)
        owner_release(owner);
    return status;
}
