/* Reads the function that a definition's text becomes, and makes its body an expansion. */
#include "ops/defined/binder.h"
#include "ops/eval/verifier.h"

enum { DEEPEST_INSTANCE = 64, LARGEST_INSTANCE = 1 << 20 };

static void read_function(Parser *parser, void *function)
{
    Block *block = parser->block = block_new(parser->context, parser_position(parser));
    parse_op(parser);
    scope_close(parser);
    resolve_placeholders(parser, block->first);
    *(Op **)function = block->first;
    op_remove(block->first);
}

Op *parse_function_source(Binder *binder, const Source *source)
{
    Op *function;
    if (parse_aside(&binder->reader, source, read_function, &function) != STATUS_OK)
        fail_again(binder->context);
    return function;
}

static Op *parse_function(Binder *binder, const char *file, uint32_t line, String text)
{
    Context *context = binder->context;
    return parse_function_source(
        binder, source_add(context, file, arena_string(&context->arena, text), line));
}

/* Regions. */

typedef struct RegionCalls {
    Binder *binder;
    const Op *function;
    /* The parameters that stand for regions, and whether each has been called. */
    Values parameters;
    bool *is_called;
} RegionCalls;

/* A kernel would not know of the values that the region uses from around the op. */
static void require_control_flow(const RegionCalls *calls, const Op *call)
{
    for (const Op *outer = op_parent(call); outer != calls->function; outer = op_parent(outer))
        if (!outer->info->def.flow || outer->info->def.eval)
            fail(calls->binder->context, STATUS_INVALID, call->position,
                 "a region cannot be called from inside '%s'; use the loops of scf",
                 op_name(outer));
}

static void convert_region_call(Op *op, void *data)
{
    const RegionCalls *calls = data;
    Context *context = calls->binder->context;
    size_t first = calls->parameters.items[0]->number;
    for (size_t i = op->operand_count; i-- > 0;) {
        const Value *value = op->operands[i];
        if (!is_argument_of(value, op_body(calls->function, 0)) || value->number < first)
            continue;
        size_t region = value->number - first;
        if (i > 0 || !op_is(op, "func.call_indirect") || calls->is_called[region])
            fail(context, STATUS_INVALID, op->position,
                 "%.*s is a region, so it can only be called, and in one place; to run it again, "
                 "use a loop",
                 SPREAD(value_name(context, value)));
        require_control_flow(calls, op);
        calls->is_called[region] = true;
        op->info = region_call_row(calls->binder, region);
        op->operands++;
        op->operand_count--;
    }
}

static void take_region_parameters(Binder *binder, Op *function, size_t count)
{
    Block *entry = op_body(function, 0);
    RegionCalls calls = {binder, function,
                         values_from(block_arguments(entry), entry->arguments.count - count),
                         SCRATCH(binder->context, bool, count)};
    op_walk(function, convert_region_call, &calls);
    entry->arguments.count -= (uint32_t)count;
}

/* What follows from the body. */

static bool holds_buffer(const Op *op)
{
    bool holds = takes_buffer(op);
    for (size_t i = 0; i < op->result_count; i++)
        holds |= op->results[i].type->kind == TYPE_MEMREF;
    return holds;
}

static void survey_op(Op *op, void *data)
{
    Instance *instance = data;
    instance->size++;
    /* Branches may make a loop that does not end. */
    bool is_pure = op_has(op, PURE) && !op_has(op, MAY_NOT_END) && op->extras->successor_count == 0;
    instance->is_pure &= op == instance->function || (is_pure && !holds_buffer(op));
}

static Types stored_types(Binder *binder, Types types)
{
    return (Types){COPY_ARRAY(&binder->reader.arena, types.items, types.count), types.count};
}

Instance *new_instance(Binder *binder, Op *function, Types results, Types regions)
{
    Context *context = binder->context;
    Instance *instance = NEW(&binder->reader.arena, Instance);
    Types operands = types_of(context, block_arguments(op_body(function, 0)));
    *instance = (Instance){.function = function,
                           .operands = stored_types(binder, operands),
                           .results = stored_types(binder, results),
                           .regions = regions,
                           .is_pure = true};
    op_walk_expanded(function, survey_op, instance);
    if (instance->size > LARGEST_INSTANCE)
        fail(context, STATUS_LIMIT, function->position,
             "this definition, with all that it uses, is longer than the limit of %d ops",
             LARGEST_INSTANCE);
    return instance;
}

static Instance *finish_function(Binder *binder, Op *function, size_t region_count)
{
    verify_op(binder->reader.module, function);
    if (region_count > 0)
        take_region_parameters(binder, function, region_count);
    EACH_BLOCK (block, op_region(function, 0))
        if (op_is(block->last, "func.return"))
            block->last->info = defined_row(binder, block->last->info, TERMINATOR | PURE);
        else if (block->last->extras->successor_count == 0 && !op_has(block->last, TERMINATOR))
            fail(binder->context, STATUS_INVALID, block->last->position,
                 "this block does not end in a terminator");
    const Type *type = function_type_of(function);
    Types regions = {type->inputs.items + type->inputs.count - region_count, region_count};
    return new_instance(binder, function, type->results, regions);
}

/* Instances. */

typedef struct Instantiation {
    Binder *binder;
    const Definition *definition;
    const Variables *variables;
    size_t region_count;
    Instance *instance;
} Instantiation;

static void read_instance(void *data)
{
    Instantiation *job = data;
    Binder *binder = job->binder;
    const Definition *definition = job->definition;
    String text = substitute(binder->context, definition->text, job->variables);
    Op *function = parse_function(binder, definition->file->name, definition->line, text);
    if (binder->depth > DEEPEST_INSTANCE)
        fail(binder->context, STATUS_INVALID, function->position,
             "definitions use one another more than %d deep; to repeat something, use a loop",
             DEEPEST_INSTANCE);
    bind_within(binder, function, job->variables);
    job->instance = finish_function(binder, function, job->region_count);
    job->instance->is_constant = definition->is_constant;
}

static String key_of(const Instantiation *job)
{
    Text key = text_in(&job->binder->context->scratch);
    put_string(&key, KEY_AT(&job->region_count));
    /* A constant's text is written anew for each use. */
    put_string(&key,
               job->definition->is_constant ? job->definition->text : KEY_AT(&job->definition));
    for (uint32_t i = 0; i < job->variables->count; i++)
        put_format(&key, "%.*s\n%.*s\n", SPREAD(job->variables->items[i].name),
                   SPREAD(job->variables->items[i].text));
    return text_string(&key);
}

/* For a fault in the variables, which comes before there is a source to point into. */
static Position start_of(Context *context, const Definition *definition)
{
    Source *source =
        source_add(context, definition->file->name, definition->text, definition->line);
    return source->start + (Position)strspn(definition->text.bytes, " ");
}

const Instance *instantiate(Binder *binder, const Definition *definition,
                            const Variables *variables, size_t region_count)
{
    Context *context = binder->context;
    Instantiation job = {binder, definition, variables, region_count};
    String key = key_of(&job);
    const Instance *known = table_find(&binder->by_variables, key);
    if (known)
        return known;
    const Failure *failure = table_find(&binder->failures, key);
    if (failure) {
        context->failure = *failure;
        fail_again(context);
    }
    binder->depth++;
    Status status = attempt(context, read_instance, &job);
    binder->depth--;
    if (status != STATUS_OK) {
        if (context->failure.position == NOWHERE && !definition->is_constant)
            context->failure.position = start_of(context, definition);
        remember(binder, &binder->failures, key,
                 COPY_ARRAY(&binder->reader.arena, &context->failure, 1));
        fail_again(context);
    }
    remember(binder, &binder->by_variables, key, job.instance);
    return job.instance;
}

typedef struct Wrapping {
    Binder *binder;
    const Instance *const *next_part;
    Position position;
} Wrapping;

/* What Pleat has written is in no file, so each op stands at the definition that it serves. */
static void wrap_op(Op *op, void *data)
{
    Wrapping *wrapping = data;
    op->position = wrapping->position;
    if (op_has(op, FOREIGN))
        expand_op(wrapping->binder, op, *wrapping->next_part++);
}

const Instance *read_wrapper(Binder *binder, String text, const Instance *const *parts,
                             const Instance *model)
{
    Op *function = parse_function(binder, "<definition>", 1, text);
    op_walk(function, wrap_op, &(Wrapping){binder, parts, model->function->position});
    return finish_function(binder, function, 0);
}
