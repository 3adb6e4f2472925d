/* Matches one definition against one op, and binds its variables. */
#include "ops/defined/binder.h"

const Type *if_known(const Type *type)
{
    return type && !string_is(type->text, "?") ? type : NULL;
}

/* Attributes. */

String attribute_text(Context *context, const Attr *attr)
{
    if (attr->kind == ATTR_STRING)
        return attr->text;
    Text text = text_in(&context->scratch);
    if (attr->kind == ATTR_DENSE_ARRAY && type_is_integer_or_index(attr->type))
        put_integers(&text, attr->integers);
    else if (attr->kind == ATTR_INTEGER || attr->kind == ATTR_FLOAT)
        put_fact(&text, attr->type, attr->value);
    else if (attr->kind == ATTR_DENSE)
        put_dense(&text, attr->value.array, false);
    else
        put_attr(&text, attr);
    return text_string(&text);
}

static const Attr *attribute_of(const Use *use, String name)
{
    const Attr *written = attr_entry(use->attributes, name);
    return written || op_is_kept(use->op) ? written : op_attr_named(use->op, name);
}

/* An enumeration is stored as the number of its keyword. */
static String keyword_for(const String *keywords, const Attr *attr, String text)
{
    if (!keywords || attr->kind != ATTR_INTEGER)
        return text;
    const char *at = keywords->bytes + strspn(keywords->bytes, " ");
    for (int64_t number = 0; *at; number++) {
        String word = {at, strcspn(at, " ")};
        if (number == attr_number(attr) && !string_is(word, "_"))
            return word;
        at += word.length + strspn(string_end(word), " ");
    }
    return text;
}

static void bind_attributes(Fit *fit, StringList names)
{
    const Definition *definition = fit->definition;
    for (uint32_t i = 0; i < names.count; i++) {
        String name = names.items[i];
        String bare = name;
        const Attr *attr = take_prefix(&bare, "#") ? attribute_of(fit->use, bare) : NULL;
        if (attr && !variable_text(&fit->variables, name))
            bind_variable(fit->context, &fit->variables, name,
                          keyword_for(variable_text(&definition->keywords, name), attr,
                                      attribute_text(fit->context, attr)));
    }
}

/* Says why, and returns false. */
static bool reject(const Fit *fit, const char *complaint, String subject)
{
    Text text = text_in(&fit->context->scratch);
    put_format(&text, "the one at %s:%u %s '%.*s'", fit->definition->file->name,
               fit->definition->line, complaint, SPREAD(subject));
    fit->binder->mismatch = arena_string(&fit->binder->reader.arena, text_string(&text)).bytes;
    return false;
}

static bool has_syntax(Fit *fit)
{
    String syntax = fit->definition->syntax;
    if (syntax.length == 0 || !op_is_kept(fit->use->op))
        return true;
    if (match_syntax(fit->context, syntax, fit->use->head, &fit->variables))
        return true;
    fit->has_read_types = match_syntax(fit->context, syntax, fit->use->text, &fit->variables);
    return fit->has_read_types || reject(fit, "has the syntax", syntax);
}

static bool meets_conditions(Fit *fit)
{
    const Definition *definition = fit->definition;
    for (uint32_t i = 0; i < definition->keywords.count; i++) {
        const String *word = variable_text(&fit->variables, definition->keywords.items[i].name);
        if (word && !lists_word(definition->keywords.items[i].text.bytes, *word))
            return reject(fit, "has no keyword", *word);
    }
    for (uint32_t i = 0; i < definition->conditions.count; i++) {
        Variable condition = definition->conditions.items[i];
        const String *text = variable_text(&fit->variables, condition.name);
        if (!text || !match_syntax(fit->context, condition.text, *text, &fit->variables))
            return false;
    }
    return true;
}

/* Types. */

static bool match_known(Fit *fit, const String *patterns, Types types)
{
    for (size_t i = 0; i < types.count; i++)
        if (if_known(types.items[i]) &&
            !match_type(fit->context, patterns[i], types.items[i]->text, &fit->variables))
            return false;
    return true;
}

static void take_hints(Fit *fit, const String *patterns, Types types, const Type **hints)
{
    for (size_t i = 0; i < types.count; i++)
        if (!types.items[i] && hints[i] &&
            unbound_variable(fit->context, patterns[i], &fit->variables).length > 0)
            match_type(fit->context, patterns[i], hints[i]->text, &fit->variables);
}

bool leaves_region(const Op *last)
{
    return last && op_has(last, TERMINATOR) && last->extras->successor_count == 0 &&
           !last->info->def.flow;
}

/* What the region yields is checked later, once the ops in it have their types. */
static bool match_region(Fit *fit, String pattern, const Region *region)
{
    Context *context = fit->context;
    const char *arrow = find_outside(pattern, "->");
    if (!arrow)
        return false;
    StringList inputs = split_tuple(context, string_between(pattern.bytes, arrow));
    StringList results = split_tuple(context, string_between(arrow + 2, string_end(pattern)));
    const Block *entry = region->first;
    if (!entry)
        return inputs.count == 0 && results.count == 0;
    const Op *last = region->last->last;
    bool shows_results = leaves_region(last) && last->operand_count == results.count;
    return entry->arguments.count == inputs.count &&
           match_known(fit, inputs.items, types_of(context, block_arguments(entry))) &&
           (!shows_results ||
            match_known(fit, results.items, types_of(context, op_operands(last))));
}

static void inherit_variables(Fit *fit)
{
    const Variables *inherited = fit->use->inherited;
    for (uint32_t i = 0; inherited && i < inherited->count; i++)
        if (!variable_text(&fit->variables, inherited->items[i].name))
            bind_variable(fit->context, &fit->variables, inherited->items[i].name,
                          inherited->items[i].text);
}

static bool match_types(Fit *fit)
{
    const Use *use = fit->use;
    Patterns patterns = fit->definition->types;
    size_t region_count = op_region_count(use->op);
    if (patterns.inputs.count != use->operands.count + region_count ||
        patterns.results.count != use->results.count ||
        !match_known(fit, patterns.inputs.items, use->operands) ||
        !match_known(fit, patterns.results.items, use->results))
        return false;
    for (size_t i = 0; i < region_count; i++)
        if (!match_region(fit, patterns.inputs.items[use->operands.count + i],
                          op_region(use->op, i)))
            return false;
    return true;
}

/* A hint cannot bind a variable inside a formula, as a result may have, so operands come first. */
static bool binds_all(Fit *fit)
{
    const Definition *definition = fit->definition;
    take_hints(fit, definition->types.inputs.items, fit->use->operands, fit->use->operand_hints);
    take_hints(fit, definition->types.results.items, fit->use->results, fit->use->result_hints);
    bind_attributes(fit, definition->file->helper_variables);
    inherit_variables(fit);
    for (uint32_t i = 0; i < definition->variables.count; i++)
        if (!variable_text(&fit->variables, definition->variables.items[i]))
            return reject(fit, "is given no", definition->variables.items[i]);
    return true;
}

bool match_definition(Fit *fit)
{
    bind_attributes(fit, fit->definition->variables);
    return match_types(fit) && has_syntax(fit) && meets_conditions(fit) && binds_all(fit);
}

const String *match_constant(Fit *fit)
{
    const Use *use = fit->use;
    bind_attributes(fit, fit->definition->variables);
    if (use->operands.count > 0 || use->results.count != 1 || op_region_count(use->op) > 0 ||
        !has_syntax(fit))
        return NULL;
    return variable_text(&fit->variables, string_of("#value"));
}
