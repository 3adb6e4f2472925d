/* Builds a module op by op. The builder writes each op in generic form, and the reader makes the
 * module: so a built module is checked as any other is, and its diagnostics can show their op. */
#include "interp/api/api.h"
#include "interp/api/data.h"

struct pleat_builder {
    pleat_context *owner;
    Context *context;
    Text text;
    /* By id. */
    TypeList types;
    /* For each op that is open, what follows its regions. */
    LIST(String) endings;
    /* The status of the first call that failed. */
    pleat_status status;
    bool is_finished;
};

static void refuse_after_end(void *context)
{
    fail(context, STATUS_USAGE, NOWHERE, "this builder has finished");
}

/* Returns the id of the first value that the job defines. */
static pleat_id add(pleat_builder *builder, void (*job)(void *data), void *data)
{
    pleat_id first = builder->types.count;
    if (builder->status == PLEAT_OK)
        builder->status = builder->is_finished
                              ? api_attempt(builder->owner, refuse_after_end, builder->context)
                              : api_attempt(builder->owner, job, data);
    return first;
}

static const Type *define_value(pleat_builder *builder, const char *type)
{
    put_format(&builder->text, "%%%u", builder->types.count);
    LIST_PUSH(&builder->context->arena, &builder->types, type_of_text(builder->context, type));
    return LIST_LAST(builder->types);
}

static void put_numbered(Text *text, const char *prefix, const uint32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        put_separator(text, i);
        put(text, prefix);
        put_unsigned(text, numbers[i]);
    }
}

/* Writes the part of an op that comes before its regions. */
static void write_head(pleat_builder *builder, const pleat_new_op *op)
{
    Text *text = &builder->text;
    for (size_t i = 0; i < op->result_count; i++) {
        define_value(builder, op->result_types[i]);
        put(text, i + 1 < op->result_count ? ", " : " = ");
    }
    put_quoted(text, string_of(op->name ? op->name : ""));
    put_char(text, '(');
    put_numbered(text, "%", op->operands, op->operand_count);
    put_char(text, ')');
    if (op->successor_count > 0) {
        put_char(text, '[');
        put_numbered(text, "^bb", op->successors, op->successor_count);
        put_char(text, ']');
    }
}

/* The part after its regions, in scratch memory. The op's results are the latest values. */
static String ending_of(const pleat_builder *builder, const pleat_new_op *op)
{
    Context *context = builder->context;
    size_t first_result = builder->types.count - op->result_count;
    const Type **inputs = SCRATCH(context, const Type *, op->operand_count);
    for (size_t i = 0; i < op->operand_count; i++) {
        if (op->operands[i] >= first_result)
            fail(context, STATUS_USAGE, NOWHERE, "operand #%zu of '%s' has not been built", i,
                 op->name);
        inputs[i] = builder->types.items[op->operands[i]];
    }
    Types results = {op->result_count ? builder->types.items + first_result : NULL,
                     op->result_count};
    Text text = text_in(&context->scratch);
    if (op->attributes)
        put_format(&text, " {%s}", op->attributes);
    put_format(&text, " : %s\n",
               type_text(type_function(context, (Types){inputs, op->operand_count}, results)));
    return text_string(&text);
}

static void write_op(pleat_builder *builder, const pleat_new_op *op)
{
    write_head(builder, op);
    put_string(&builder->text, ending_of(builder, op));
}
DEFINE_JOB_2(write_op, pleat_builder *, const pleat_new_op *)

pleat_id pleat_build_op(pleat_builder *builder, const pleat_new_op *op)
{
    return add(builder, JOB(write_op, builder, op));
}

static void write_opening(pleat_builder *builder, const pleat_new_op *op)
{
    Arena *arena = &builder->context->arena;
    write_head(builder, op);
    put(&builder->text, " ({\n");
    LIST_PUSH(arena, &builder->endings, arena_string(arena, ending_of(builder, op)));
}
DEFINE_JOB_2(write_opening, pleat_builder *, const pleat_new_op *)

pleat_id pleat_build_open(pleat_builder *builder, const pleat_new_op *op)
{
    return add(builder, JOB(write_opening, builder, op));
}

static void write_inside_op(pleat_builder *builder, const char *text)
{
    if (builder->endings.count == 0)
        fail(builder->context, STATUS_USAGE, NOWHERE, "no op is open");
    put(&builder->text, text);
}
DEFINE_JOB_2(write_inside_op, pleat_builder *, const char *)

void pleat_build_region(pleat_builder *builder)
{
    add(builder, JOB(write_inside_op, builder, "}, {\n"));
}

static void write_closing(void *data)
{
    pleat_builder *builder = data;
    write_inside_op(builder, "})");
    put_string(&builder->text, LIST_POP(builder->endings));
}

void pleat_build_close(pleat_builder *builder)
{
    add(builder, write_closing, builder);
}

static void write_block(pleat_builder *builder, uint32_t label, const char *const *types,
                        size_t count)
{
    write_inside_op(builder, "^bb");
    put_format(&builder->text, "%u(", label);
    for (size_t i = 0; i < count; i++) {
        put_separator(&builder->text, i);
        const Type *type = define_value(builder, types[i]);
        put_format(&builder->text, ": %s", type_text(type));
    }
    put(&builder->text, "):\n");
}
DEFINE_JOB_4(write_block, pleat_builder *, uint32_t, const char *const *, size_t)

pleat_id pleat_build_block(pleat_builder *builder, uint32_t label, const char *const *types,
                           size_t count)
{
    return add(builder, JOB(write_block, builder, label, types, count));
}

static void write_constant(pleat_builder *builder, const char *spelling, const pleat_data *data)
{
    Context *context = builder->context;
    const Type *type = type_of_text(context, spelling);
    bool is_dense = type_is_aggregate(type) && type_is_static(type) && !type->scalable;
    bool is_number = type_is_integer_or_index(type) || type->kind == TYPE_FLOAT;
    if (data->is_poison || !(is_dense || is_number))
        fail(context, STATUS_USAGE, NOWHERE, "arith.constant cannot stand for this '%s'",
             type_text(type));
    Fact value = fact_of_data(context, type, data, 1, NOWHERE);
    AttrKind scalar_kind = type->kind == TYPE_FLOAT ? ATTR_FLOAT : ATTR_INTEGER;
    Text attributes = text_in(&context->scratch);
    put(&attributes, "value = ");
    put_attr(&attributes,
             &(Attr){.kind = is_dense ? ATTR_DENSE : scalar_kind, .type = type, .value = value});
    write_op(builder, &(pleat_new_op){.name = "arith.constant",
                                      .attributes = text_string(&attributes).bytes,
                                      .result_types = &spelling,
                                      .result_count = 1});
}
DEFINE_JOB_3(write_constant, pleat_builder *, const char *, const pleat_data *)

pleat_id pleat_build_constant(pleat_builder *builder, const char *type, pleat_data data)
{
    return add(builder, JOB(write_constant, builder, type, &data));
}

static void start(pleat_context *owner, pleat_builder **builder)
{
    Context *context = owner->context;
    *builder = NEW(&context->arena, pleat_builder);
    **builder = (pleat_builder){owner, context, text_in(&context->arena)};
}
DEFINE_JOB_2(start, pleat_context *, pleat_builder **)

pleat_status pleat_build_start(pleat_context *context, pleat_builder **builder)
{
    *builder = NULL;
    pleat_context *owner;
    pleat_status status = owner_start(context, &owner);
    if (status == PLEAT_OK)
        status = api_attempt(owner, JOB(start, owner, builder));
    if (status != PLEAT_OK)
        owner_release(owner);
    return status;
}

static void write_end(void *data)
{
    pleat_builder *builder = data;
    if (builder->endings.count > 0)
        fail(builder->context, STATUS_USAGE, NOWHERE, "an op is still open");
    text_string(&builder->text);
    builder->is_finished = true;
}

pleat_status pleat_build_finish(pleat_builder *builder, pleat_module **module)
{
    *module = NULL;
    add(builder, write_end, builder);
    if (builder->status != PLEAT_OK)
        return builder->status;
    pleat_source source = {"<built>", builder->text.bytes, builder->text.length};
    return read_into(builder->owner, &source, module);
}
