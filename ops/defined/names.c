/* Finds misspelt names in a definition that has variables, by parsing it with made-up values. */
#include "ops/defined/binder.h"

typedef struct TrialReading {
    Binder *binder;
    const Definition *definition;
    /* Each number is this width, and each type an integer of it. */
    unsigned width;
    const Source *source;
    Failure failure;
} TrialReading;

static String made_up_value(const TrialReading *trial, String name)
{
    const String *keywords = variable_text(&trial->definition->keywords, name);
    const char *word = keywords ? keywords->bytes + strspn(keywords->bytes, "_ ") : NULL;
    if (word)
        return (String){word, strcspn(word, " ")};
    Text text = text_in(&trial->binder->context->scratch);
    put_format(&text, *name.bytes == '!' ? "i%u" : "%u", trial->width);
    return text_string(&text);
}

static void parse_trial(void *data)
{
    TrialReading *trial = data;
    Context *context = trial->binder->context;
    const Definition *definition = trial->definition;
    Variables variables = {0};
    for (uint32_t i = 0; i < definition->variables.count; i++)
        bind_variable(context, &variables, definition->variables.items[i],
                      made_up_value(trial, definition->variables.items[i]));
    String text = arena_string(&context->arena, substitute(context, definition->text, &variables));
    trial->source = source_add(context, definition->file->name, text, definition->line);
    parse_function_source(trial->binder, trial->source);
}

/* Any other fault may be that of the made-up variables. */
static bool finds_wrong_name(TrialReading *trial)
{
    Context *context = trial->binder->context;
    if (attempt(context, parse_trial, trial) != STATUS_INVALID || !trial->source)
        return false;
    trial->failure = context->failure;
    size_t offset = trial->failure.position - trial->source->start;
    if (offset >= trial->source->text.length)
        return false;
    const char *at = trial->source->text.bytes + offset;
    String word = {at, strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_.")};
    const Dialect *dialect = string_contains(word, '.') ? dialect_of_name(context, word) : NULL;
    return *at == '%' || *at == '^' || (dialect && !dialect_row(dialect, word));
}

void check_names(Binder *binder, const Definition *definition)
{
    TrialReading trials[] = {{binder, definition, 16}, {binder, definition, 32}};
    if (finds_wrong_name(&trials[0]) && finds_wrong_name(&trials[1]) &&
        strcmp(trials[0].failure.message, trials[1].failure.message) == 0)
        fail_again(binder->context);
}
