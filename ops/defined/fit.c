/* Chooses the definition that an op fits: as it is, in pairs of operands, or element by element. */
#include "ops/defined/binder.h"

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
    if (!match_definition(&fit))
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
    for (size_t i = count > 1 ? 1 : 0; i < count; i++) {
        Use pair = *use;
        pair.operands = (Types){(const Type *[]){total, types[i]}, 2};
        pair.operand_hints = (const Type *[]){use->operand_hints[0], use->operand_hints[i]};
        pair.results = (Types){(const Type *[]){NULL}, 1};
        pair.written.count = 0;
        parts[i] = fit_directly(binder, &pair, definition);
        if (!parts[i])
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

/* The type of a constant may be a tensor of that of its definition. */
static const Instance *fit_constant(Binder *binder, const Use *use, const Definition *definition)
{
    Fit fit = {binder, binder->context, use, definition};
    const String *value = match_constant(&fit);
    if (!value)
        return NULL;
    bool is_truth = string_is(*value, "true") || string_is(*value, "false");
    const Type *type = use->results.items[0] ?: use->result_hints[0];
    if (!type && is_truth)
        type = type_bool(fit.context);
    String pattern = definition->types.results.items[0];
    if (!type || !is_type_or_elements(fit.context, pattern, type))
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
    const Instance *lifted = lift_instance(binder, instance, operands, results);
    if (!lifted)
        lifted = loop_over_instance(binder, use->name, instance, operands, results);
    return if_as_written(use, lifted);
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
    const Instance *instance = whole.instance;
    if (!instance && status != STATUS_LIMIT)
        instance = fit_elements(binder, use, model);
    if (instance || status == STATUS_OK)
        return instance;
    context->failure = failure;
    fail_again(context);
}
