/* Walks some ops, and gives each that has a definition its expansion. */
#include "ops/defined/binder.h"

void remember(Binder *binder, Table *table, String key, const void *value)
{
    Arena *arena = &binder->reader.arena;
    table_insert(arena, table, arena_string(arena, key))->value = (void *)value;
}

/* Inside a kept op, one of the same dialect may leave out its prefix. */
static String full_name(Context *context, const Op *op)
{
    String name = op->info->written_name;
    for (const Op *outer = op_parent(op); outer && !string_contains(name, '.');
         outer = op_parent(outer)) {
        String model = outer->info->written_name;
        const char *dot = memchr(model.bytes, '.', model.length);
        if (!dot)
            continue;
        Text text = text_in(&context->scratch);
        put_format(&text, "%.*s%.*s", SPREAD(string_between(model.bytes, dot + 1)), SPREAD(name));
        name = text_string(&text);
    }
    return name;
}

static Types known_types(Types types)
{
    const Type **items = (const Type **)types.items;
    for (size_t i = 0; i < types.count; i++)
        items[i] = if_known(items[i]);
    return types;
}

static Use use_of(Context *context, const Op *op, String name, const Variables *inherited)
{
    return (Use){.name = name,
                 .op = op,
                 .operands = known_types(types_of(context, op_operands(op))),
                 .results = known_types(op_result_types(context, op)),
                 .operand_hints = SCRATCH(context, const Type *, op->operand_count),
                 .result_hints = SCRATCH(context, const Type *, op->result_count),
                 .inherited = inherited};
}

/* Ops without regions that have the same key have the same instance. */
static String key_of(Context *context, const Use *use)
{
    const Op *op = use->op;
    Text key = text_in(&context->scratch);
    const void *parts[] = {op->info, op->extras->properties, op->extras->discardable};
    put_string(&key, KEY_AT(&parts));
    put_string(&key, KEY_AT(&op->operand_count));
    put_string(&key, KEY_AT(&op->result_count));
    put_string(&key,
               (String){(const char *)use->operands.items, use->operands.count * sizeof(Type *)});
    put_string(&key,
               (String){(const char *)use->results.items, use->results.count * sizeof(Type *)});
    put_string(&key, use->name);
    if (op_is_kept(op))
        put_kept_text(&key, op);
    return text_string(&key);
}

typedef struct InstanceSearch {
    Binder *binder;
    Use *use;
    const Instance *instance;
} InstanceSearch;

static void search(void *data)
{
    InstanceSearch *it = data;
    if (op_is_kept(it->use->op))
        read_kept_text(it->binder, it->use);
    it->binder->mismatch = NULL;
    it->instance = find_instance(it->binder, it->use);
}

/* The place of a fault is in the definition, so the message says which op it was read for. */
static _Noreturn void fail_for_use(const Binder *binder, const Use *use)
{
    Context *context = binder->context;
    Failure failure = context->failure;
    DefinitionList definitions = definitions_of(context, use->name);
    if (failure.position == NOWHERE || definitions.items[0]->is_constant)
        fail(context, failure.status, use->op->position, "%s", failure.message);
    if (binder->depth > 0)
        fail_again(context);
    Place place = source_place(context, use->op->position);
    fail(context, failure.status, failure.position, "%s, as defined for the '%.*s' at %s:%u:%u",
         failure.message, SPREAD(use->name), place.file, place.line, place.column);
}

static const Instance *instance_for(Binder *binder, Use *use)
{
    bool may_share = op_region_count(use->op) == 0 && !use->inherited;
    String key = key_of(binder->context, use);
    InstanceSearch job = {binder, use, may_share ? table_find(&binder->by_use, key) : NULL};
    if (job.instance)
        return job.instance;
    if (attempt(binder->context, search, &job) != STATUS_OK)
        fail_for_use(binder, use);
    if (may_share && job.instance)
        remember(binder, &binder->by_use, key, job.instance);
    return job.instance;
}

static void give_types(Values values, Types types)
{
    for (size_t i = 0; i < values.count; i++)
        if (!if_known(values.items[i]->type))
            values.items[i]->type = types.items[i];
}

void expand_op(Binder *binder, Op *op, const Instance *instance)
{
    Context *context = binder->context;
    give_types(op_operands(op), instance->operands);
    give_types(op_results(context, op), instance->results);
    for (size_t i = 0; i < op_region_count(op); i++)
        if (op_body(op, i))
            give_types(block_arguments(op_body(op, i)), instance->regions.items[i]->inputs);
    Traits traits =
        FOREIGN | (instance->is_pure ? PURE : 0) | (instance->is_constant ? CONSTANT : 0);
    op->info = defined_row(binder, op->info, traits);
    op_own_extras(context, op)->expansion =
        region_clone(context, op_region(instance->function, 0), op);
}

static const char *why_unfit(const Binder *binder, const Op *op)
{
    Context *context = binder->context;
    Text text = text_in(&context->scratch);
    const Type *type =
        type_function(context, types_of(context, op_operands(op)), op_result_types(context, op));
    put_format(&text, "has the type %s, and fits none of its definitions", type_text(type));
    if (binder->mismatch)
        put_format(&text, ": %s", binder->mismatch);
    return text_string(&text).bytes;
}

static void require_region_types(const Binder *binder, const Op *op, Position position,
                                 const char *verb, Values values, Types types)
{
    Context *context = binder->context;
    if (values.count == types.count)
        give_types(values, types);
    if (types_equal(types_of(context, values), types))
        return;
    Text text = text_in(&context->scratch);
    put_types(&text, types);
    fail(context, STATUS_INVALID, position, "the definition of '%s' needs this region to %s (%s)",
         op_name(op), verb, text_string(&text).bytes);
}

static void check_region(const Binder *binder, const Op *op, const Region *region, const Type *type)
{
    EACH_BLOCK (block, region) {
        const Op *last = block->last;
        if (block == region->first)
            require_region_types(binder, op, block->position, "take", block_arguments(block),
                                 type->inputs);
        if (leaves_region(last))
            require_region_types(binder, op, last->position, "yield", op_operands(last),
                                 type->results);
        else if (type->results.count > 0 &&
                 (!last || (!op_has(last, TERMINATOR) && last->extras->successor_count == 0)))
            fail(binder->context, STATUS_INVALID, last ? last->position : block->position,
                 "this region of '%s' does not end in a terminator; define one with the attribute "
                 "pleat.terminator",
                 op_name(op));
    }
}

/* NULL if the op stays as it is. */
static const Instance *bind_op(Binder *binder, Op *op, const Variables *variables)
{
    Context *context = binder->context;
    bool is_call = variables && op_is(op, "func.call");
    if (!is_call &&
        (!op_has(op, FOREIGN) || op->extras->expansion || op->extras->successor_count > 0))
        return NULL;
    String name = is_call ? op_attributes(op)[0]->text : full_name(context, op);
    DefinitionList definitions = definitions_of(context, name);
    if (definitions.count == 0 && is_call)
        fail(context, STATUS_INVALID, op->position, "there is no definition of @%.*s",
             SPREAD(name));
    if (definitions.count == 0 || (op_is_kept(op) && !order_kept_operands(context, op)))
        return NULL;
    if (definitions.items[0]->is_terminator) {
        if (op->result_count == 0 && op_region_count(op) == 0)
            op->info = defined_row(binder, op->info, FOREIGN | TERMINATOR | PURE);
        return NULL;
    }
    if (is_call)
        op->info = op_info_kept(binder->reader.module, name);
    Use use = use_of(context, op, name, is_call ? variables : NULL);
    const Instance *instance = instance_for(binder, &use);
    bool may_fit_later = binder->is_checking && is_call && binder->mismatch;
    if (instance)
        expand_op(binder, op, instance);
    else if (variables && !may_fit_later)
        fail(context, STATUS_INVALID, op->position, "'%.*s' %s", SPREAD(name),
             why_unfit(binder, op));
    else
        op->info = unfit_row(binder, op->info, why_unfit(binder, op));
    return instance;
}

void bind_within(Binder *binder, Op *top, const Variables *variables)
{
    Context *context = binder->context;
    stop_if_cancelled(context);
    Temporaries mark = temporaries_mark(context);
    const Instance *instance = bind_op(binder, top, variables);
    for (size_t i = 0; i < op_region_count(top); i++) {
        EACH_BLOCK (block, op_region(top, i))
            EACH_OP (op, block)
                bind_within(binder, op, variables);
        if (instance)
            check_region(binder, top, op_region(top, i), instance->regions.items[i]);
    }
    temporaries_drop(context, mark);
}

/* Binders. */

static void adopt_aliases(Binder *binder)
{
    const Aliases *aliases = &binder->module->aliases;
    Arena *arena = &binder->reader.arena;
    for (uint32_t i = 0; i < aliases->definitions.count; i++) {
        String text = aliases->definitions.items[i].text;
        const char *equals = memchr(text.bytes, '=', text.length);
        String value = trimmed(string_between(equals + 1, string_end(text)));
        table_insert(arena, &binder->aliases, trimmed(string_between(text.bytes, equals)))->value =
            COPY_ARRAY(arena, &value, 1);
    }
}

/* A dialect's type is known by its text, so an instance must space it as the module has. */
static void adopt_spellings(Binder *binder)
{
    const Table *types = &binder->context->types;
    for (uint32_t i = 0; i < types->count; i++) {
        String text = ((const Type *)types->entries[i].value)->text;
        if (*text.bytes == '!')
            first_spelling(&binder->reader, text);
    }
}

#define EACH_DEFINITION(each, file)                                                     \
    for (uint32_t each##_name = 0; each##_name < (file)->by_name.count; each##_name++)  \
        for (const Definition *each = (file)->by_name.entries[each##_name].value; each; \
             (each) = (each)->next)

static void list_constant_ops(Binder *binder)
{
    Context *context = binder->context;
    for (uint32_t i = 0; i < context->definition_files.count; i++)
        EACH_DEFINITION (definition, context->definition_files.items[i])
            if (definition->is_constant && string_is(definition->syntax, "#value"))
                LIST_PUSH(&context->arena, &binder->module->constant_ops,
                          (ConstantOp){constant_row(binder, definition->name),
                                       definition->types.results.items[0]});
}

static void check_representation(Binder *binder, const Representation *rule)
{
    StringList names = {0};
    add_variable_names(binder->context, rule->pattern, &names);
    if (names.count == 0 && !parse_type_aside(&binder->reader, rule->pattern))
        fail(binder->context, STATUS_INVALID, NOWHERE, "%.*s: %s", SPREAD(rule->pattern),
             binder->context->failure.message);
}

static void check_last_file(Binder *binder, UNUSED Op *op)
{
    Context *context = binder->context;
    const DefinitionFile *file = LIST_LAST(context->definition_files);
    binder->is_checking = true;
    for (uint32_t i = file->first_representation; i < context->representations.count; i++)
        check_representation(binder, context->representations.items[i]);
    EACH_DEFINITION (definition, file) {
        if (definition->is_terminator || definition->is_constant)
            continue;
        if (definition->variables.count == 0 && string_contains(definition->name, '.'))
            instantiate(binder, definition, &(Variables){0}, 0);
        else
            check_names(binder, definition);
    }
}

static void bind_module(Binder *binder, Op *top)
{
    adopt_aliases(binder);
    adopt_spellings(binder);
    if (binder->module->constant_ops.count == 0)
        list_constant_ops(binder);
    bind_within(binder, top, NULL);
}

static void require_fit(Binder *binder, Op *op)
{
    adopt_aliases(binder);
    adopt_spellings(binder);
    Use use = use_of(binder->context, op, full_name(binder->context, op), NULL);
    if (!instance_for(binder, &use))
        fail(binder->context, STATUS_INVALID, op->position, "%s", why_unfit(binder, op));
}

typedef struct Session {
    Binder binder;
    void (*job)(Binder *binder, Op *op);
    Op *op;
} Session;

static void run_session(void *data)
{
    Session *session = data;
    session->job(&session->binder, session->op);
}

static Status with_binder(Module *module, void (*job)(Binder *binder, Op *op), Op *op)
{
    Context *context = module->context;
    Parser reader = {.context = context, .module = module_new(context), .arena.context = context};
    Session session = {{.context = context, .module = module, .reader = reader}, job, op};
    Status status = attempt(context, run_session, &session);
    arena_free(&session.binder.reader.arena);
    return status;
}

void bind_definitions(Module *module, Op *top)
{
    if (module->context->definition_files.count > 0 &&
        with_binder(module, bind_module, top) != STATUS_OK)
        fail_again(module->context);
}

void check_last_definitions(Context *context)
{
    if (with_binder(module_new(context), check_last_file, NULL) != STATUS_OK)
        fail_again(context);
}

bool can_retype_defined(Module *module, const Op *op, Types old)
{
    return op_region_count(op) == 0 && (!op_is_kept(op) || can_retype_kept_text(op, old)) &&
           with_binder(module, require_fit, (Op *)op) == STATUS_OK;
}
