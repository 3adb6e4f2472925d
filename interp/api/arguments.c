/* Finds the entry function, and reads the values that it is given. */
#include "interp/api/api.h"
#include "interp/api/archive.h"
#include "interp/api/data.h"
#include "interp/api/symbols.h"
#include "ops/ir/foreign.h"
#include "ops/ir/symbol_table.h"
#include "ops/syntax/parser.h"

bool is_public_function(const Op *op)
{
    return op_has(op, FUNCTION) && has_body(op) && !symbol_is_private(op) && !op_is_initializer(op);
}

static bool is_public_foreign_function(const Op *op)
{
    return is_foreign_function(op) && !symbol_is_private(op);
}

/* NULL if there is none. */
static const Op *only_member(const Module *module, bool (*is_candidate)(const Op *))
{
    const Op *only = NULL;
    EACH_OP (op, op_body(module->top, 0)) {
        if (!is_candidate(op))
            continue;
        if (only)
            fail(module->context, STATUS_USAGE, op->position,
                 "there is no @main and more than one public function; choose one with --entry");
        only = op;
    }
    return only;
}

static const Op *entry_op(Module *module, const char *name)
{
    Context *context = module->context;
    const Op *entry = symbol_in(context, module->top, string_of(name ? name : "main"));
    if (!entry && !name)
        entry = only_member(module, is_public_function)
                    ?: only_member(module, is_public_foreign_function);
    if (!entry && !name)
        fail(context, STATUS_USAGE, NOWHERE, "there is no public function to use as the entry");
    if (!entry || !op_has(entry, FUNCTION | FOREIGN) || !has_body(entry))
        fail(context, STATUS_USAGE, entry ? entry->position : NOWHERE,
             "there is no function @%s with a body", name ? name : "main");
    return entry;
}

Function *find_any_entry(Module *module, const char *name)
{
    return function_of(module->context, entry_op(module, name));
}

Function *find_entry(Module *module, const char *name)
{
    Function *entry = find_any_entry(module, name);
    if (op_has(entry->op, FOREIGN))
        fail(module->context, STATUS_LIMIT, entry->op->position,
             "'%s' has no known meaning, so it can be the entry only of analyze and shapes",
             op_name(entry->op));
    return entry;
}

static void find_entry_op(Module *module, const char *name, const pleat_op **function)
{
    *function = op_handle(entry_op(module, name));
}
DEFINE_JOB_3(find_entry_op, Module *, const char *, const pleat_op **)

pleat_status pleat_find_entry(pleat_module *module, const char *entry, const pleat_op **function)
{
    *function = NULL;
    return api_attempt(module->owner, JOB(find_entry_op, module->module, entry, function));
}

const char *pleat_function_result_type(const pleat_op *function, size_t index)
{
    const Op *op = op_of(function);
    Types results = op_has(op, FUNCTION) ? function_type_of(op)->results : (Types){0};
    return index < results.count ? type_text(results.items[index]) : NULL;
}

typedef struct Literal {
    Module *module;
    const Type *type;
    int64_t vscale;
    Fact fact;
} Literal;

/* Narrows the parameter's type to one that the user wrote, which must be able to stand for it. */
static const Type *parse_refinement(Parser *parser, const Type *parameter)
{
    const char *start = parser->at;
    const Type *given = parse_type(parser);
    if (given == parameter)
        return given;
    Type open = *parameter;
    open.scalable = 0;
    if (!type_is_shaped(given) || given->element != parameter->element ||
        (!parameter->scalable && !type_shape_fits(given, &open)))
        parse_fail_at(parser, start, "the parameter has type '%s'", type_text(parameter));
    if (given->rank == UNRANKED || parameter->scalable)
        return parameter;
    int64_t *extents = COPY_ARRAY(&parser->context->scratch, given->extents, given->rank);
    for (int axis = 0; axis < parameter->rank; axis++)
        if (extents[axis] == DYNAMIC)
            extents[axis] = parameter->extents[axis];
    return type_with_extents(parser->context, parameter, (Integers){extents, (size_t)given->rank});
}

static Fact parse_shape(Parser *parser)
{
    Context *context = parser->context;
    LIST(Fact) extents = {0};
    expect(parser, "[");
    while (list_continues(parser, extents.count, "]"))
        LIST_PUSH(&context->scratch, &extents,
                  take(parser, "?") ? UNKNOWN : parse_number(parser, type_index(context)));
    return fact_of_indices(context, extents.count, extents.items);
}

Array *as_buffer(Context *context, const Type *type, const Array *elements)
{
    int64_t strides[MAX_RANK];
    int64_t offset = 0;
    Array *buffer = array_clone(context, elements);
    if (type->rank != UNRANKED && type->layout && type_strides(type, strides, &offset)) {
        int64_t size = size_add(larger(offset, 0), 1);
        for (size_t axis = buffer->rank; axis-- > 0;) {
            strides[axis] = strides[axis] < 0 ? size : strides[axis];
            size =
                size_add(size, size_multiply(larger(buffer->extents[axis] - 1, 0), strides[axis]));
        }
        buffer = array_view(context, array_new_poison(context, type->element, (Integers){&size, 1}),
                            array_extents(elements), strides);
        buffer->offset = larger(offset, 0);
        array_copy(context, buffer, elements);
    }
    buffer->storage->is_buffer = buffer->storage->is_deallocatable = true;
    return buffer;
}

static const Type *with_vscale(Context *context, const Type *type, int64_t vscale)
{
    Type fixed = *type;
    int64_t *extents = COPY_ARRAY(&context->scratch, type->extents, type_extents(type).count);
    for (size_t axis = 0; axis < type_extents(type).count; axis++)
        if (type_is_scalable_at(type, axis))
            extents[axis] = extents_product((Integers){(int64_t[]){extents[axis], vscale}, 2});
    fixed.scalable = 0;
    fixed.extents = extents;
    return type_intern(context, &fixed);
}

static Fact parse_shaped(Parser *parser, const Type *type, int64_t vscale)
{
    Context *context = parser->context;
    if (take(parser, "?") || peek(parser) == '\0')
        return type_is_ranked(type) && !type->scalable
                   ? fact_with_extents(context, type_extents(type))
                   : UNKNOWN;
    bool is_wrapped = take(parser, "dense");
    if (is_wrapped)
        expect(parser, "<");
    Array *array = parse_elements(parser, with_vscale(context, type, vscale));
    if (is_wrapped)
        expect(parser, ">");
    return fact_array(type->kind == TYPE_MEMREF ? as_buffer(context, type, array) : array);
}

static Fact parse_value(Parser *parser, const Type *type, int64_t vscale)
{
    if (type_is_shaped(type))
        return parse_shaped(parser, type, vscale);
    if (take(parser, "?") || peek(parser) == '\0')
        return UNKNOWN;
    if ((type->kind == TYPE_SHAPE || type->kind == TYPE_SIZE) && take(parser, "invalid"))
        return SHAPE_ERROR;
    return type->kind == TYPE_SHAPE ? parse_shape(parser) : parse_number(parser, type);
}

static bool peek_type(const Parser *parser)
{
    static const char *const values[] = {"true",    "false", "dense", "poison",
                                         "invalid", "nan",   "inf"};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (string_is(peek_word(parser), values[i]))
            return false;
    return starts_identifier(peek(parser)) || peek(parser) == '!';
}

/* type | value (`:` type)? */
static void parse_literal(Parser *parser, void *data)
{
    Literal *literal = data;
    const Type *type = literal->type;
    const char *start = parser->at;
    const char *colon = strchr(start, ':');
    parser->is_lenient = true;
    if (peek(parser) == '\0')
        parse_expected(parser, "a value");
    if (peek_type(parser)) {
        type = parse_refinement(parser, type);
        colon = NULL;
    } else if (colon) {
        parser_move_to(parser, colon + 1);
        type = parse_refinement(parser, type);
        if (peek(parser) != '\0')
            parse_expected(parser, "the end of the value");
        parser_move_to(parser, start);
    }
    literal->fact = parse_value(parser, type, literal->vscale);
    if (colon ? parser->at != colon : peek(parser) != '\0')
        parse_expected(parser, "the end of the value");
}

static void parse_source(const Source *source, void *literal)
{
    with_parser(((Literal *)literal)->module, source, parse_literal, literal);
}

static void read_literal(Literal *literal, const char *source_name, const char *text)
{
    with_temporary_source(literal->module->context, source_name, text, parse_source, literal);
}
DEFINE_JOB_3(read_literal, Literal *, const char *, const char *)

Fact read_literal_as(Module *module, const char *source_name, const char *text, const Type *type,
                     int64_t vscale)
{
    Context *context = module->context;
    Literal literal = {module, type, vscale, UNKNOWN};
    Status status = attempt(context, JOB(read_literal, &literal, source_name, text));
    if (status == STATUS_INVALID)
        context->failure.status = STATUS_USAGE;
    if (status != STATUS_OK)
        fail_again(context);
    return literal.fact;
}

/* `what` is the array's name in a message. */
static Fact fit_array(Context *context, const Type *type, Array *array, int64_t vscale,
                      const char *what, Position position)
{
    Integers extents = array_extents(array);
    Type given = {.kind = TYPE_TENSOR, .rank = (int)array->rank, .extents = array->extents};
    if (type_is_shaped(type) ? !type_shape_fits(&given, with_vscale(context, type, vscale))
                             : array->rank != (type->kind == TYPE_SHAPE))
        fail(context, STATUS_USAGE, position, "%s has extents %s, which do not fit '%s'", what,
             integers_text(context, extents), type_text(type));
    if (!type_is_shaped(type) && array->rank == 0)
        return array_get(context, array, 0);
    return fact_array(type->kind == TYPE_MEMREF ? as_buffer(context, type, array) : array);
}

Fact fact_of_data(Context *context, const Type *type, const pleat_data *data, int64_t vscale,
                  Position position)
{
    const Type *fixed = type->scalable ? with_vscale(context, type, vscale) : type;
    return fit_array(context, type, array_of_data(context, fixed, data, position), vscale,
                     "the data", position);
}

static Fact load_argument(Context *context, const pleat_argument *argument, const Value *parameter,
                          int64_t vscale)
{
    const Type *type = parameter->type;
    if (argument->data && argument->is_lent && !type->scalable) {
        Array *array = array_over_data(context, type, argument->data, parameter->name);
        return fit_array(context, type, array, vscale, "the data", parameter->name);
    }
    if (argument->data)
        return fact_of_data(context, type, argument->data, vscale, parameter->name);
    NpyFile file = {argument->text,
                    parameter->name,
                    {argument->npy.bytes, argument->npy.length},
                    argument->is_lent};
    return fit_array(context, type, npy_read(context, &file, type_scalar(type)), vscale, file.name,
                     file.position);
}

static bool is_archive(const pleat_argument *argument)
{
    String bytes = {argument->npy.bytes, argument->npy.length};
    return !argument->data && bytes.bytes && !argument->name &&
           (is_npz(bytes) || is_safetensors(bytes));
}

static Fact load_member(Context *context, const NpyFile *archive, const Member *member,
                        const Value *parameter, int64_t vscale)
{
    Text name = text_in(&context->scratch);
    put_format(&name, "'%s' in %s", member->name.bytes, archive->name);
    NpyFile file = {text_string(&name).bytes, parameter->name, archive->bytes};
    Array *array = (member->dtype ? safetensors_read : npz_read)(context, &file, member,
                                                                 type_scalar(parameter->type));
    return fit_array(context, parameter->type, array, vscale, file.name, file.position);
}

static void load_archive(Context *context, const pleat_argument *argument, const Op *function,
                         Fact *facts, int64_t vscale)
{
    NpyFile file = {
        argument->text, function->position, {argument->npy.bytes, argument->npy.length}};
    Members members = (is_npz(file.bytes) ? npz_members : safetensors_members)(context, &file);
    Values parameters = block_arguments(op_body(function, 0));
    bool *is_free = SCRATCH(context, bool, parameters.count);
    for (size_t i = 0; i < parameters.count; i++)
        is_free[i] =
            facts[i].kind == FACT_UNREACHED && !type_is_token(context, parameters.items[i]->type);
    const Member **matches = match_members(context, &file, members, function, is_free);
    for (size_t i = 0; i < parameters.count; i++)
        if (matches[i])
            facts[i] = load_member(context, &file, matches[i], parameters.items[i], vscale);
}

/* A token needs no argument, and is passed over by any but `?` and a type such as its own. */
static bool passes_over(const Context *context, const pleat_argument *argument,
                        const Value *parameter)
{
    bool is_literal = !argument->data && !argument->npy.bytes;
    return type_is_token(context, parameter->type) &&
           !(is_literal && (argument->text[0] == '?' || argument->text[0] == '!'));
}

static size_t choose_parameter(Context *context, const Function *entry, const Fact *facts,
                               const pleat_argument *argument)
{
    const char *name = argument->name;
    Values parameters = block_arguments(op_body(entry->op, 0));
    for (size_t i = 0; i < parameters.count; i++) {
        bool is_free = facts[i].kind == FACT_UNREACHED;
        if (name ? !string_is(value_name(context, parameters.items[i]), name)
                 : !is_free || passes_over(context, argument, parameters.items[i]))
            continue;
        if (!is_free)
            fail(context, STATUS_USAGE, parameters.items[i]->name, "%s is given twice", name);
        return i;
    }
    if (name)
        fail(context, STATUS_USAGE, entry->op->position, "the entry has no parameter %s", name);
    fail(context, STATUS_USAGE, entry->op->position,
         "too many arguments are given: the entry takes %zu", parameters.count);
}

Fact *bind_in_algebra(Algebra *algebra, Module *module, const Function *entry,
                      const pleat_call *call, int64_t vscale, bool names_unknowns)
{
    Context *context = module->context;
    Values parameters = block_arguments(op_body(entry->op, 0));
    Fact *facts = SCRATCH(context, Fact, parameters.count);
    /* Those with names go first, so that the others fill the gaps. */
    for (int is_named = 1; is_named >= 0; is_named--) {
        for (size_t i = 0; i < call->argument_count; i++) {
            const pleat_argument *argument = &call->arguments[i];
            if ((argument->name != NULL) != is_named)
                continue;
            if (is_archive(argument)) {
                load_archive(context, argument, entry->op, facts, vscale);
                continue;
            }
            size_t chosen = choose_parameter(context, entry, facts, argument);
            const Value *parameter = parameters.items[chosen];
            if (argument->data || argument->npy.bytes)
                facts[chosen] = load_argument(context, argument, parameter, vscale);
            else if (is_symbolic_argument(argument->text, parameter->type))
                facts[chosen] = read_symbolic_argument(algebra, argument->text, parameter->type);
            else
                facts[chosen] =
                    read_literal_as(module, "--arg", argument->text, parameter->type, vscale);
        }
    }
    for (size_t i = 0; i < parameters.count; i++)
        if (facts[i].kind == FACT_UNREACHED)
            facts[i] = type_is_token(context, parameters.items[i]->type)
                           ? fact_tuple(context, 0, NULL)
                           : UNKNOWN;
    for (size_t i = 0; i < parameters.count && (names_unknowns || call->assumption_count > 0); i++)
        facts[i] = with_symbols(algebra, parameters.items[i], facts[i]);
    for (size_t i = 0; i < call->assumption_count; i++)
        read_assumption(algebra, call->assumptions[i]);
    for (size_t i = 0; i < parameters.count && algebra->names.count > 0; i++)
        facts[i] = fact_simplified(context, facts[i]);
    return facts;
}

Fact *bind_arguments(Module *module, const Function *entry, const pleat_call *call, int64_t vscale)
{
    return bind_in_algebra(algebra_new(module->context), module, entry, call, vscale, false);
}
