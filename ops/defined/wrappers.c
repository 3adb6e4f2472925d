/* Functions that Pleat writes around an instance, for an op that does not fit it as it stands. */
#include "ops/defined/binder.h"

static Text start_function(Context *context, Types operands, Types results)
{
    Text text = text_in(&context->scratch);
    put(&text, "func.func @wrapper(");
    for (size_t i = 0; i < operands.count; i++) {
        put_separator(&text, i);
        put_format(&text, "%%operand%zu: %s", i, type_text(operands.items[i]));
    }
    put(&text, ") -> (");
    put_types(&text, results);
    put(&text, ") {\n");
    return text;
}

/* Such as `%x0, %x1`. */
static void put_names(Text *text, const char *prefix, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        put_separator(text, i);
        put_format(text, "%s%zu", prefix, i);
    }
}

static void put_terminator(Text *text, const char *name, const char *prefix, Types types)
{
    put_format(text, "%s ", name);
    put_names(text, prefix, types.count);
    put(text, " : ");
    put_types(text, types);
    put(text, "\n}\n");
}

static const char *signature_of(Context *context, const Instance *instance)
{
    return type_text(type_function(context, instance->operands, instance->results));
}

const Instance *chain_instances(Binder *binder, String name, Types operands,
                                const Instance *const *parts, const Instance *model)
{
    size_t last = operands.count - 1;
    Types results = last > 0 ? parts[last - 1]->results : operands;
    Text text = start_function(binder->context, operands, results);
    for (size_t i = 0; i < last; i++) {
        put_format(&text, "%%total%zu = ", i + 1);
        put_quoted(&text, name);
        put_format(&text, "(%%%s%zu, %%operand%zu) : %s\n", i > 0 ? "total" : "operand", i, i + 1,
                   signature_of(binder->context, parts[i]));
    }
    put_format(&text, "return %%%s%zu : %s\n}", last > 0 ? "total" : "operand", last,
               type_text(results.items[0]));
    return read_wrapper(binder, text_string(&text), parts, model);
}

/* A nest of loops over the elements. */

typedef struct LoopWriter {
    Context *context;
    Text text;
    Types operands, results;
    /* The first result's type. Every vector or tensor has its shape. */
    const Type *shape;
} LoopWriter;

static void put_extent(LoopWriter *writer, size_t axis)
{
    Text *text = &writer->text;
    if (writer->shape->extents[axis] != DYNAMIC) {
        put_format(text, "%%extent%zu = arith.constant %lld : index\n", axis,
                   (long long)writer->shape->extents[axis]);
        return;
    }
    put_format(text, "%%axis%zu = arith.constant %zu : index\n", axis, axis);
    bool is_first = true;
    for (size_t i = 0; i < writer->operands.count; i++) {
        const char *type = type_text(writer->operands.items[i]);
        if (!type_is_shaped(writer->operands.items[i]))
            continue;
        if (is_first)
            put_format(text, "%%extent%zu = tensor.dim %%operand%zu, %%axis%zu : %s\n", axis, i,
                       axis, type);
        else
            put_format(
                text,
                "%%other%1$zu_%2$zu = tensor.dim %%operand%2$zu, %%axis%1$zu : %3$s\n"
                "%%same%1$zu_%2$zu = arith.cmpi eq, %%other%1$zu_%2$zu, %%extent%1$zu : index\n"
                "cf.assert %%same%1$zu_%2$zu, \"the operands differ in shape\"\n",
                axis, i, type);
        is_first = false;
    }
}

static void put_empty_result(LoopWriter *writer, size_t number)
{
    Text *text = &writer->text;
    put_format(text, "%%partial0_%zu = ", number);
    put(text, writer->shape->kind == TYPE_TENSOR ? "tensor.empty(" : "ub.poison");
    for (size_t axis = 0, count = 0; axis < (size_t)writer->shape->rank; axis++) {
        if (writer->shape->extents[axis] != DYNAMIC)
            continue;
        put_separator(text, count++);
        put_format(text, "%%extent%zu", axis);
    }
    put(text, writer->shape->kind == TYPE_TENSOR ? ")" : "");
    put_format(text, " : %s\n", type_text(writer->results.items[number]));
}

static void put_loop_head(LoopWriter *writer, size_t axis)
{
    Text *text = &writer->text;
    put_format(text,
               "%%filled%1$zu:%2$zu = scf.for %%index%1$zu = %%zero to %%extent%1$zu step %%one "
               "iter_args(",
               axis, writer->results.count);
    for (size_t i = 0; i < writer->results.count; i++) {
        put_separator(text, i);
        put_format(text, "%%partial%zu_%zu = %%partial%zu_%zu", axis + 1, i, axis, i);
    }
    put(text, ") -> (");
    put_types(text, writer->results);
    put(text, ") {\n");
}

/* `[%index0, %index1] : TYPE`, as the dialect of that type has it. */
static void put_position(LoopWriter *writer, const Type *type, const char *preposition)
{
    Text *text = &writer->text;
    put_char(text, '[');
    put_names(text, "%index", (size_t)type->rank);
    put(text, "] : ");
    if (type->kind == TYPE_VECTOR)
        put_format(text, "%s %s ", type_text(type->element), preposition);
    put_format(text, "%s\n", type_text(type));
}

static void put_loop_body(LoopWriter *writer, String name, const Instance *scalar)
{
    Text *text = &writer->text;
    bool is_tensor = writer->shape->kind == TYPE_TENSOR;
    const char *dialect = is_tensor ? "tensor" : "vector";
    Text arguments = text_in(&writer->context->scratch);
    for (size_t i = 0; i < writer->operands.count; i++) {
        bool is_shaped = type_is_shaped(writer->operands.items[i]);
        put_separator(&arguments, i);
        put_format(&arguments, "%%%s%zu", is_shaped ? "element" : "operand", i);
        if (!is_shaped)
            continue;
        put_format(text, "%%element%zu = %s.extract %%operand%zu", i, dialect, i);
        put_position(writer, writer->operands.items[i], "from");
    }
    put_format(text, "%%result:%zu = ", writer->results.count);
    put_quoted(text, name);
    put_format(text, "(%s) : %s\n", text_string(&arguments).bytes,
               signature_of(writer->context, scalar));
    for (size_t i = 0; i < writer->results.count; i++) {
        put_format(text, "%%updated%zu = %s.insert %%result#%zu%s %%partial%d_%zu", i, dialect, i,
                   is_tensor ? " into" : ",", writer->shape->rank, i);
        put_position(writer, writer->results.items[i], "into");
    }
}

const Instance *loop_over_instance(Binder *binder, String name, const Instance *scalar,
                                   Types operands, Types results)
{
    Context *context = binder->context;
    const Type *shape = results.items[0];
    if (shape->rank == UNRANKED || shape->scalable)
        return NULL;
    size_t rank = (size_t)shape->rank;
    LoopWriter writer = {context, start_function(context, operands, results), operands, results,
                         shape};
    put(&writer.text, "%zero = arith.constant 0 : index\n%one = arith.constant 1 : index\n");
    for (size_t axis = 0; axis < rank; axis++)
        put_extent(&writer, axis);
    for (size_t i = 0; i < results.count; i++)
        put_empty_result(&writer, i);
    for (size_t axis = 0; axis < rank; axis++)
        put_loop_head(&writer, axis);
    put_loop_body(&writer, name, scalar);
    put_terminator(&writer.text, rank > 0 ? "scf.yield" : "return", "%updated", results);
    for (size_t axis = rank; axis-- > 0;) {
        Text prefix = text_in(&context->scratch);
        put_format(&prefix, "%%filled%zu#", axis);
        put_terminator(&writer.text, axis > 0 ? "scf.yield" : "return", text_string(&prefix).bytes,
                       results);
    }
    return read_wrapper(binder, text_string(&writer.text), &scalar, scalar);
}
