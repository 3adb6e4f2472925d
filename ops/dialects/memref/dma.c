/* `dma_start` and `dma_wait`. A transfer is over as soon as it starts. */
#include "ops/dialects/memref/memref.h"

/* The operands are one flat list, which the ranks of the buffers divide. Each buffer is followed by
 * its indices, and the stride by the number of elements in each stride. */
typedef struct Dma {
    size_t source, target, count, tag, stride;
} Dma;

/* Where the operand after a buffer's indices is. Past any operand if this one is no buffer. */
static size_t after_buffer(const Op *op, size_t operand)
{
    const Type *type = operand < op->operand_count ? op->operands[operand]->type : NULL;
    if (!type || type->kind != TYPE_MEMREF || type->rank == UNRANKED)
        return op->operand_count + 1;
    return operand + 1 + (size_t)type->rank;
}

static Dma dma_of(const Op *op)
{
    Dma dma = {.target = after_buffer(op, 0)};
    dma.count = after_buffer(op, dma.target);
    dma.tag = dma.count + 1;
    dma.stride = after_buffer(op, dma.tag);
    return dma;
}

static Value *parse_indexed(Parser *parser, OpState *state)
{
    Value *buffer = parse_operand(parser);
    Values indices = parse_operands_in(parser, "[", "]");
    for (size_t i = 0; i < indices.count; i++)
        expect_type(parser, indices.items[i], type_index(parser->context));
    add_operand(state, "operands", buffer);
    add_operands(state, "operands", indices);
    return buffer;
}

static void parse_next_index(Parser *parser, OpState *state)
{
    expect(parser, ",");
    Value *index = parse_operand(parser);
    expect_type(parser, index, type_index(parser->context));
    add_operand(state, "operands", index);
}

static void parse_dma_start(Parser *parser, OpState *state)
{
    Value *source = parse_indexed(parser, state);
    expect(parser, ",");
    Value *target = parse_indexed(parser, state);
    parse_next_index(parser, state);
    expect(parser, ",");
    Value *tag = parse_indexed(parser, state);
    while (peek(parser) == ',')
        parse_next_index(parser, state);
    take_attrs(parser, state);
    expect(parser, ":");
    expect_types(parser, VALUES(source, target, tag), parse_types(parser));
}

static void print_dma_start(Printer *printer, const Op *op)
{
    Dma dma = dma_of(op);
    Value *const *at = op->operands;
    print(printer, " %v[%V], %v[%V], %v, %v[%V]", at[0], (Values){at + 1, dma.target - 1},
          at[dma.target], (Values){at + dma.target + 1, dma.count - dma.target - 1}, at[dma.count],
          at[dma.tag], (Values){at + dma.tag + 1, dma.stride - dma.tag - 1});
    if (dma.stride < op->operand_count)
        print(printer, ", %V", values_from(op_operands(op), dma.stride));
    print_attrs(printer, op, "");
    print(printer, " : %Y", VALUES(at[dma.source], at[dma.target], at[dma.tag]));
}

static void verify_dma_start(Verify *verify, const Op *op)
{
    Dma dma = dma_of(op);
    REQUIRE(verify, dma.stride == op->operand_count || dma.stride + 2 == op->operand_count,
            "expects a source, a target, a count, a tag, and then two stride operands or none; "
            "each buffer with one index for each axis");
    for (size_t i = 1; i < op->operand_count; i++)
        if (i != dma.target && i != dma.tag)
            require_type(verify, "each index, count and stride", op->operands[i]->type,
                         type_index(verify->context));
}

static const Schema dma_start_schema = {
    .operands = "operands*: any",
    .parse = parse_dma_start,
    .print = print_dma_start,
    .verify = verify_dma_start,
};

/* One end of a transfer. It counts elements in row-major order. */
typedef struct End {
    const Array *buffer;
    int64_t first, stride, per_stride;
} End;

/* The operands may be a step's, whose types the op does not give. */
static int64_t index_at(const Eval *eval, size_t operand)
{
    int64_t index;
    DEMAND(eval, number_to_integer(type_index(eval->context), eval->operands[operand], &index),
           "is given poison as a count or stride");
    return index;
}

static End end_at(const Eval *eval, const Array *buffer, size_t operand)
{
    Integers position = eval_position(eval, operand);
    eval_place(eval, buffer, position);
    End end = {buffer, .stride = 1, .per_stride = 1};
    for (size_t axis = 0; axis < buffer->rank; axis++)
        end.first = size_add(size_multiply(end.first, buffer->extents[axis]), position.items[axis]);
    return end;
}

static int64_t nth_place(const Eval *eval, End end, int64_t n)
{
    int64_t skipped = size_add(size_multiply(n / end.per_stride, end.stride), n % end.per_stride);
    int64_t element = size_add(end.first, skipped);
    DEMAND(eval, element >= 0 && element < array_count(end.buffer),
           "is out of bounds: element %lld, extents %s", (long long)element,
           integers_text(eval->context, array_extents(end.buffer)));
    return array_nth_place(end.buffer, element);
}

static int64_t space_number(const Type *buffer)
{
    return buffer->space && buffer->space->kind == ATTR_INTEGER ? attr_number(buffer->space) : 0;
}

void transfer_by_dma(Eval *eval, const Type *source, const Type *target, bool is_strided)
{
    Dma dma = {.target = 1 + (size_t)source->rank};
    dma.count = dma.target + 1 + (size_t)target->rank;
    dma.tag = dma.count + 1;
    dma.stride = dma.tag + 1 + eval_array_at(eval, dma.tag)->rank;
    End from = end_at(eval, eval_readable_at(eval, dma.source), dma.source);
    End to = end_at(eval, eval_writable_at(eval, dma.target), dma.target);
    DEMAND(eval, from.buffer->element == to.buffer->element, "cannot change the element type");
    if (is_strided) {
        End *slower = space_number(target) < space_number(source) ? &to : &from;
        slower->stride = index_at(eval, dma.stride);
        slower->per_stride = index_at(eval, dma.stride + 1);
        DEMAND(eval, slower->per_stride > 0, "needs a positive number of elements per stride");
    }
    int64_t count = index_at(eval, dma.count);
    DEMAND(eval, count >= 0, "is given the negative count %lld", (long long)count);
    eval_spend(eval, count);
    for (int64_t n = 0; n < count; n++) {
        Temporaries mark = temporaries_mark(eval->context);
        note_element(eval, from.buffer, nth_place(eval, from, n), ACCESS_READ);
        Fact element = array_get(eval->context, from.buffer, nth_place(eval, from, n));
        note_store(eval, to.buffer, nth_place(eval, to, n), element);
        array_set(eval->context, to.buffer, nth_place(eval, to, n), element);
        temporaries_drop(eval->context, mark);
    }
}

static void eval_dma_start(Eval *eval)
{
    const Op *op = eval->op;
    Dma dma = dma_of(op);
    transfer_by_dma(eval, op->operands[dma.source]->type, op->operands[dma.target]->type,
                    dma.stride < op->operand_count);
}

static const Schema dma_wait_schema = {
    .operands = "tag: ranked_memref, indices*: index, count: index",
    .format = "$tag[$indices], $count attrs : type($tag)",
    .verify = verify_indices,
};

/* RUN_ONLY, since on a real machine the target's contents are in doubt until the wait. */
const OpDef memref_dma_rows[] = {
    {"memref.dma_start", &dma_start_schema, WRITES | RUN_ONLY | ACCESSES, .eval = eval_dma_start,
     .shape = demands_unknown},
    {"memref.dma_wait", &dma_wait_schema, .eval = eval_nothing},
    {0},
};
