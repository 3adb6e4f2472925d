/* Chooses the definition that an op fits, and binds its variables. */
#include "ops/defined/binder.h"

/* One definition being tried on one use. */
typedef struct Fit {
    Binder *binder;
    Context *context;
    const Use *use;
    const Definition *definition;
    Variables variables;
    /* The definition's syntax has accounted for the types in the op's text too. */
    bool has_read_types;
} Fit;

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
    const char *at = keywords && attr->kind == ATTR_INTEGER ? keywords->bytes : "";
    for (int64_t number = 0; *(at += strspn(at, " ")); number++) {
        String word = {at, strcspn(at, " ")};
        if (number == attr_number(attr) && !string_is(word, "_"))
            return word;
        at += word.length;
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

static bool excuse(const Fit *fit, const char *complaint, String subject)
{
    Text text = text_in(&fit->context->scratch);
    put_format(&text, "the one at %s:%u %s '%.*s'", fit->definition->file->name,
               fit->definition->line, complaint, SPREAD(subject));
    fit->binder->excuse = arena_string(&fit->binder->reader.arena, text_string(&text)).bytes;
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
    return fit->has_read_types || excuse(fit, "has the syntax", syntax);
}

static bool meets_conditions(Fit *fit)
{
    const Definition *definition = fit->definition;
    for (uint32_t i = 0; i < definition->keywords.count; i++) {
        const String *word = variable_text(&fit->variables, definition->keywords.items[i].name);
        if (word && !lists_word(definition->keywords.items[i].text.bytes, *word))
            return excuse(fit, "has no keyword", *word);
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

/* A formula is no hint's to match, so the operands' hints come first. */
static bool binds_all(Fit *fit)
{
    const Definition *definition = fit->definition;
    take_hints(fit, definition->types.inputs.items, fit->use->operands, fit->use->operand_hints);
    take_hints(fit, definition->types.results.items, fit->use->results, fit->use->result_hints);
    bind_attributes(fit, definition->file->helper_variables);
    inherit_variables(fit);
    for (uint32_t i = 0; i < definition->variables.count; i++)
        if (!variable_text(&fit->variables, definition->variables.items[i]))
            return excuse(fit, "is given no", definition->variables.items[i]);
    return true;
}

static bool may_cast(const Type *a, const Type *b)
{
    return a == b || ((a->kind == TYPE_TENSOR || a->kind == TYPE_MEMREF) && a->kind == b->kind &&
                      a->element == b->element && !a->representation && !b->representation &&
                      type_shapes_compatible(a, b));
}

/* The types that the op has with an instance of these. False if a known one rules that out. */
static bool settle_types(Context *context, Types given, const Type **hints, Types *types)
{
    const Type **settled = SCRATCH(context, const Type *, given.count);
    for (size_t i = 0; i < given.count; i++) {
        const Type *hint = hints[i] && may_cast(hints[i], types->items[i]) ? hints[i] : NULL;
        settled[i] = given.items[i] ?: hint ?: types->items[i];
        if (!may_cast(settled[i], types->items[i]))
            return false;
    }
    types->items = settled;
    return true;
}

static bool has_type(Types types, const Type *type)
{
    for (size_t i = 0; i < types.count; i++)
        if (types.items[i] == type)
            return true;
    return false;
}

/* Else a definition on i32 could give its type to an op that says `: i64`. */
static const Instance *if_as_written(const Use *use, const Instance *instance)
{
    if (!instance || !(has_type(use->operands, NULL) || has_type(use->results, NULL)))
        return instance;
    for (uint32_t i = 0; i < use->written.count; i++)
        if (!has_type(instance->operands, use->written.items[i]) &&
            !has_type(instance->results, use->written.items[i]))
            return NULL;
    return instance;
}

/* The ways to fit. */

static const Instance *fit_directly(Binder *binder, const Use *use, const Definition *definition)
{
    Fit fit = {binder, binder->context, use, definition};
    bind_attributes(&fit, definition->variables);
    if (!match_types(&fit) || !has_syntax(&fit) || !meets_conditions(&fit) || !binds_all(&fit))
        return NULL;
    const Instance *instance =
        instantiate(binder, definition, &fit.variables, op_region_count(use->op));
    Types operands = instance->operands;
    Types results = instance->results;
    if (!settle_types(fit.context, use->operands, use->operand_hints, &operands) ||
        !settle_types(fit.context, use->results, use->result_hints, &results))
        return NULL;
    if (!types_equal(operands, instance->operands) || !types_equal(results, instance->results))
        instance = cast_instance(binder, instance, operands, results);
    return fit.has_read_types ? instance : if_as_written(use, instance);
}

/* A lone operand is tried with itself, to see that it fits, and is then the result. */
static const Instance *fit_in_pairs(Binder *binder, const Use *use, const Definition *definition)
{
    size_t count = use->operands.count;
    const Instance **parts = SCRATCH(binder->context, const Instance *, count);
    const Type **types = COPY_ARRAY(&binder->context->scratch, use->operands.items, count);
    const Type *total = types[0];
    for (size_t i = count > 1; i < count; i++) {
        Use pair = *use;
        pair.operands = (Types){(const Type *[]){total, types[i]}, 2};
        pair.operand_hints = (const Type *[]){use->operand_hints[0], use->operand_hints[i]};
        pair.results = (Types){(const Type *[]){NULL}, 1};
        pair.written.count = 0;
        if (!(parts[i] = fit_directly(binder, &pair, definition)))
            return NULL;
        types[0] = types[0] ?: parts[i]->operands.items[0];
        types[i] = parts[i]->operands.items[1];
        total = count > 1 ? parts[i]->results.items[0] : types[0];
    }
    if (use->results.items[0] && use->results.items[0] != total)
        return NULL;
    return if_as_written(use, chain_instances(binder, use->name, (Types){types, count}, parts + 1,
                                              parts[count - 1]));
}

/* A constant's definition is on scalars, but the constant of a tensor is not that of each element.
 */
static const Instance *fit_constant(Binder *binder, const Use *use, const Definition *definition)
{
    Fit fit = {binder, binder->context, use, definition};
    bind_attributes(&fit, definition->variables);
    if (use->operands.count > 0 || use->results.count != 1 || op_region_count(use->op) > 0 ||
        !has_syntax(&fit))
        return NULL;
    const String *value = variable_text(&fit.variables, string_of("#value"));
    bool is_truth = value && (string_is(*value, "true") || string_is(*value, "false"));
    const Type *type = use->results.items[0] ?: use->result_hints[0] ?: is_truth ? type_bool(fit.context) : NULL;
    String pattern = definition->types.results.items[0];
    if (!value || !type || !is_type_or_elements(fit.context, pattern, type))
        return NULL;
    Text text = text_in(&fit.context->scratch);
    put_format(&text, "func.func @constant() -> %s { %%value = arith.constant ", type_text(type));
    put_string(&text, is_truth ? string_of(string_is(*value, "true") ? "1" : "0") : *value);
    put_format(&text, " : %s return %%value : %s }", type_text(type), type_text(type));
    Definition written = *definition;
    written.text = text_string(&text);
    return instantiate(binder, &written, &(Variables){0}, 0);
}

static const Instance *fit_any(Binder *binder, const Use *use)
{
    DefinitionList definitions = definitions_of(binder->context, use->name);
    const Instance *instance = NULL;
    for (uint32_t i = 0; i < definitions.count && !instance; i++) {
        const Definition *definition = definitions.items[i];
        bool is_chain = definition->is_variadic && use->operands.count != 2 &&
                        use->operands.count > 0 && use->results.count == 1 &&
                        op_region_count(use->op) == 0;
        if (definition->is_constant)
            instance = fit_constant(binder, use, definition);
        else if (is_chain)
            instance = fit_in_pairs(binder, use, definition);
        else if (!definition->is_terminator)
            instance = fit_directly(binder, use, definition);
    }
    return instance;
}

/* Element by element. */

static bool is_container(const Type *type)
{
    return type && type_is_aggregate(type) && !type->representation;
}

static const Type *first_container(Types types, const Type **hints)
{
    for (size_t i = 0; i < types.count; i++)
        if (is_container(types.items[i] ?: hints[i]))
            return types.items[i] ?: hints[i];
    return NULL;
}

static const Type **elements_of(Context *context, const Type *const *types, size_t count)
{
    const Type **elements = SCRATCH(context, const Type *, count);
    for (size_t i = 0; i < count; i++)
        elements[i] = is_container(types[i]) ? types[i]->element : types[i];
    return elements;
}

/* The types of the op, from those of the instance on scalars. An operand may stay a scalar. */
static bool lift_types(Context *context, const Type *model, Types given, bool allows_scalars,
                       Types *types)
{
    const Type **lifted = SCRATCH(context, const Type *, given.count);
    for (size_t i = 0; i < given.count; i++) {
        if (types->items[i]->size == 0 || type_is_shaped(types->items[i]))
            return false;
        bool is_scalar = allows_scalars && given.items[i] == types->items[i];
        lifted[i] = is_scalar ? given.items[i] : type_with_element(context, model, types->items[i]);
        if (given.items[i] && given.items[i] != lifted[i])
            return false;
    }
    types->items = lifted;
    return true;
}

static const Instance *fit_elements(Binder *binder, const Use *use, const Type *model)
{
    Context *context = binder->context;
    Use scalar = *use;
    scalar.operands.items = elements_of(context, use->operands.items, use->operands.count);
    scalar.results.items = elements_of(context, use->results.items, use->results.count);
    scalar.operand_hints = elements_of(context, use->operand_hints, use->operands.count);
    scalar.result_hints = elements_of(context, use->result_hints, use->results.count);
    scalar.written.count = 0;
    const Instance *instance = fit_any(binder, &scalar);
    if (!instance)
        return NULL;
    Types operands = instance->operands;
    Types results = instance->results;
    if (!lift_types(context, model, use->operands, true, &operands) ||
        !lift_types(context, model, use->results, false, &results))
        return NULL;
    return if_as_written(use,
                         lift_instance(binder, instance, operands, results)
                             ?: loop_over_instance(binder, use->name, instance, operands, results));
}

typedef struct WholeFit {
    Binder *binder;
    const Use *use;
    const Instance *instance;
} WholeFit;

static void fit_whole(void *data)
{
    WholeFit *whole = data;
    whole->instance = fit_any(whole->binder, whole->use);
}

/* `!T` matches a tensor too, but a function that was meant for scalars may be invalid on one. */
const Instance *find_instance(Binder *binder, const Use *use)
{
    Context *context = binder->context;
    const Type *model = first_container(use->operands, use->operand_hints);
    if (!model || use->results.count == 0 || op_region_count(use->op) > 0)
        return fit_any(binder, use);
    WholeFit whole = {binder, use};
    Status status = attempt(context, fit_whole, &whole);
    Failure failure = context->failure;
    const Instance *instance = whole.instance
                                   ?: status != STATUS_LIMIT ? fit_elements(binder, use, model)
                                                             : NULL;
    if (instance || status == STATUS_OK)
        return instance;
    context->failure = failure;
    fail_again(context);
}
