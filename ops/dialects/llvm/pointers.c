/* `getelementptr`. */
#include "ops/dialects/llvm/llvm.h"

/* Among the constant indices, this stands for the next operand. */
enum { DYNAMIC_INDEX = INT32_MIN };

typedef enum WrapFlags {
    IN_BOUNDS = 1,
    NO_SIGNED_OFFSET_WRAP = 2,
    NO_UNSIGNED_OFFSET_WRAP = 4
} WrapFlags;

/* `inbounds` implies `nusw`, so it comes first. */
static const struct {
    const char *keyword;
    int64_t bits;
} wrap_keywords[] = {
    {"inbounds", IN_BOUNDS | NO_SIGNED_OFFSET_WRAP},
    {"inbounds_flag", IN_BOUNDS},
    {"nusw", NO_SIGNED_OFFSET_WRAP},
    {"nuw", NO_UNSIGNED_OFFSET_WRAP},
};

static void parse_wrap_flags(Parser *parser, OpState *state, const char *const *fields)
{
    int64_t flags = 0;
    do
        for (size_t i = 0; i < COUNT_OF(wrap_keywords); i++)
            flags |= take(parser, wrap_keywords[i].keyword) ? wrap_keywords[i].bits : 0;
    while (take(parser, "|"));
    if (flags)
        add_attr(state, fields[0],
                 attr_integer(parser->context, type_integer(parser->context, 32), flags));
}

static void print_wrap_flags(Printer *printer, const Op *op, const char *const *fields)
{
    int64_t rest = op_number(op, fields[0]);
    for (size_t i = 0, printed = 0; i < COUNT_OF(wrap_keywords); i++) {
        if ((rest & wrap_keywords[i].bits) != wrap_keywords[i].bits)
            continue;
        print(printer, printed++ > 0 ? "|%s" : "%s", wrap_keywords[i].keyword);
        rest &= ~wrap_keywords[i].bits;
    }
}

static void parse_gep_indices(Parser *parser, OpState *state, const char *const *fields)
{
    Context *context = parser->context;
    IntegerList indices = {0};
    expect(parser, "[");
    while (list_continues(parser, indices.count, "]")) {
        bool is_dynamic = peek(parser) == '%';
        if (is_dynamic)
            add_operand(state, fields[0], parse_operand(parser));
        int64_t index = is_dynamic ? DYNAMIC_INDEX : parse_integer(parser);
        if (!is_dynamic && (index <= INT32_MIN || index > INT32_MAX))
            parse_fail_at(parser, parser->last_end, "this index does not fit 32 bits");
        LIST_PUSH(&context->scratch, &indices, index);
    }
    add_attr(state, fields[1],
             attr_dense_array(context, type_integer(context, 32), LIST_AS(Integers, indices)));
}

static void print_gep_indices(Printer *printer, const Op *op, const char *const *fields)
{
    Integers indices = op_integers(op, fields[1]);
    Value *const *next = op_group(op, fields[0]).items;
    print(printer, "[");
    for (size_t i = 0; i < indices.count; i++) {
        put_separator(printer->text, i);
        if (indices.items[i] == DYNAMIC_INDEX)
            print_value(printer, *next++);
        else
            put_signed(printer->text, indices.items[i]);
    }
    print(printer, "]");
}

static const CustomDirective wrap_directive = {"wrap", parse_wrap_flags, print_wrap_flags};
static const CustomDirective indices_directive = {"indices", parse_gep_indices, print_gep_indices};

static const Type *gep_element(const Op *op)
{
    return op_attributes(op)[1]->type;
}

/* What an index after the first selects in a type. NULL if it selects nothing. */
static const Type *selected_type(const Type *type, int64_t index)
{
    if (is_llvm_struct(type))
        return index >= 0 && index < type->member_count ? type->inputs.items[index] : NULL;
    return type->variety == LLVM_ARRAY ? type_member(type, 0) : type->element;
}

static void verify_gep(Verify *verify, const Op *op)
{
    Integers indices = op_first_integers(op);
    require_count(verify, "dynamic indices", op->operand_count - 1,
                  count_equal(indices, DYNAMIC_INDEX));
    const Type *type = gep_element(op);
    for (size_t i = 1; i < indices.count; i++) {
        REQUIRE(verify, selected_type(type, indices.items[i]),
                "has an index #%zu that selects nothing in '%s'", i, type_text(type));
        type = selected_type(type, indices.items[i]);
    }
}

static const Schema gep_schema = {
    .operands = "base: like<address>, indices*: like<integer>",
    .results = "result: like<address>",
    .attributes = "rawConstantIndices: i32_array, elem_type: type, noWrapFlags?: i32",
    .format = "@wrap($noWrapFlags) $base@indices($indices, $rawConstantIndices) attrs : "
              "functional-type, $elem_type",
    .custom = CUSTOM(&wrap_directive, &indices_directive),
    .verify = verify_gep,
};

/* The offset in bytes: a constant, plus each dynamic index times its scale. It wraps. */
typedef struct Offset {
    bool is_known;
    uint64_t constant;
    int64_t *scales;
} Offset;

static Offset gep_offset(Context *context, const DataLayout *layout, const Op *op)
{
    Integers indices = op_first_integers(op);
    Offset offset = {true, 0, SCRATCH(context, int64_t, indices.count)};
    int64_t *next_scale = offset.scales;
    const Type *type = gep_element(op);
    for (size_t i = 0; i < indices.count; i++) {
        int64_t index = indices.items[i];
        bool is_field = i > 0 && is_llvm_struct(type);
        const Type *selected = i > 0 ? selected_type(type, index) : type;
        int64_t scale =
            is_field ? member_offset(layout, type, index) : footprint_of(layout, selected).size;
        offset.is_known &= scale != DYNAMIC || index == 0;
        if (index == DYNAMIC_INDEX)
            *next_scale++ = scale;
        else
            offset.constant += (uint64_t)scale * (uint64_t)(is_field ? 1 : index);
        type = selected;
    }
    return offset;
}

static bool has_wrap_flag(const Op *op, WrapFlags flag)
{
    const Attr *flags = op_attributes(op)[2];
    return flags && attr_number(flags) & flag;
}

/* The flags of each product of an index and its scale. Under `nuw`, adding one that is negative
 * wraps anyway. */
static ScalarFlags product_flags(const Op *op)
{
    if (has_wrap_flag(op, NO_SIGNED_OFFSET_WRAP))
        return NO_SIGNED_WRAP;
    return has_wrap_flag(op, NO_UNSIGNED_OFFSET_WRAP) ? NO_UNSIGNED_WRAP : 0;
}

static ScalarFlags sum_flags(const Op *op)
{
    return has_wrap_flag(op, NO_UNSIGNED_OFFSET_WRAP) ? NO_UNSIGNED_WRAP : 0;
}

/* Operands that are scalars serve every lane. */
static Fact operand_lane(const Eval *eval, size_t operand, int64_t n)
{
    Fact fact = eval->operands[operand];
    return fact.kind == FACT_ARRAY ? lane_of(eval, operand, n) : fact;
}

static Fact gep_lane(const Eval *eval, const Offset *offset, int64_t n)
{
    Context *context = eval->context;
    const Op *op = eval->op;
    const Type *word = type_integer(context, 64);
    Scalar product = {MEANS_multiply, product_flags(op), .from = word, .to = word};
    Scalar sum = {MEANS_add, sum_flags(op), .from = word, .to = word};
    Fact base = operand_lane(eval, 0, n);
    Fact address = scalar_result(context, &sum, base, fact_word(offset->constant));
    for (size_t i = 1; i < op->operand_count; i++) {
        Scalar resize = {MEANS_resize_signed, .from = type_scalar(op->operands[i]->type),
                         .to = word};
        Fact term = scalar_result(context, &resize, operand_lane(eval, i, n), UNKNOWN);
        term = scalar_result(context, &product, term, fact_word((uint64_t)offset->scales[i - 1]));
        address = scalar_result(context, &sum, address, term);
    }
    return has_wrap_flag(op, IN_BOUNDS) ? address_in_bounds(eval, base, address) : address;
}

static void eval_gep(Eval *eval)
{
    DataLayout layout = eval_data_layout(eval);
    Offset offset = gep_offset(eval->context, &layout, eval->op);
    if (!offset.is_known)
        unsupported(eval, "steps over a type whose size is not known");
    if (op_type(eval->op)->kind != TYPE_VECTOR) {
        eval->results[0] = gep_lane(eval, &offset, 0);
        return;
    }
    Array *lanes = new_lanes(eval);
    for (int64_t n = 0; n < array_count(lanes); n++)
        array_set(eval->context, lanes, n, gep_lane(eval, &offset, n));
    eval_return(eval, lanes);
}

/* Whether a load or a store soon uses the result, and so checks that it is in bounds. */
static bool is_accessed_soon(const Op *gep)
{
    enum { MOST_OPS_AHEAD = 16 };
    const Op *op = gep->next;
    for (int ahead = 0; op && ahead < MOST_OPS_AHEAD; ahead++, op = op->next)
        if (op_has(op, ACCESSES_ADDRESS) && op->operands[op->operand_count - 1] == gep->results)
            return true;
    return false;
}

/* For the executor, it is plain arithmetic on the address. */
static void flow_gep(Flow *flow, const Op *op)
{
    Context *context = flow_context(flow);
    DataLayout layout = data_layout_at(op);
    Offset offset = gep_offset(context, &layout, op);
    if (!offset.is_known || !is_llvm_scalar(op_type(op)) || !data_layout_is_supported(&layout)) {
        flow_kernel(flow, op);
        return;
    }
    const Type *word = type_integer(context, 64);
    Slot address = op->operands[0]->slot;
    for (size_t i = 1; i < op->operand_count; i++) {
        Slot term = op->operands[i]->slot;
        if (op->operands[i]->type != word)
            term = flow_convert(flow, MEANS_resize_signed, term, word);
        if (offset.scales[i - 1] != 1)
            term = flow_flagged(flow, MEANS_multiply, product_flags(op), term,
                                flow_constant(flow, word, offset.scales[i - 1]));
        address = flow_flagged(flow, MEANS_add, sum_flags(op), address, term);
    }
    if (offset.constant != 0)
        address = flow_flagged(flow, MEANS_add, sum_flags(op), address,
                               flow_constant(flow, word, (int64_t)offset.constant));
    Slot base = op->operands[0]->slot;
    if (address != base && has_wrap_flag(op, IN_BOUNDS) && !is_accessed_soon(op))
        address = flow_step(flow, op, &in_bounds_step, (Slots){(Slot[]){base, address}, 2}, word);
    flow_copy(flow, op->results[0].slot, address);
}

bool known_gep_offset(const Rewriter *rewriter, const DataLayout *layout, const Op *op,
                      int64_t *bytes)
{
    Offset offset = gep_offset(rewriter->context, layout, op);
    for (size_t i = 1; i < op->operand_count; i++) {
        const Value *index = current_value(rewriter, op->operands[i]);
        Fact fact = rewriter->host->known(rewriter->host, index);
        offset.is_known &= fact.kind == FACT_WORD;
        offset.constant +=
            (uint64_t)word_signed(fact.word, (unsigned)smaller(index->type->width, 64)) *
            (uint64_t)offset.scales[i - 1];
    }
    *bytes = (int64_t)offset.constant;
    return offset.is_known && type_is_address(op_type(op));
}

static Folded fold_gep(Eval *eval, UNUSED size_t result)
{
    const Op *op = eval->op;
    size_t zeros = count_equal(op_first_integers(op), 0);
    for (size_t i = 1; i < op->operand_count; i++)
        zeros += known_to_be(eval, op->operands[i], 0);
    return forward(zeros == op_first_integers(op).count ? op->operands[0] : NULL);
}

// clang-format off
const OpDef llvm_pointer_rows[] = {
    {"llvm.getelementptr", &gep_schema, PURE | ELEMENTWISE | RUN_ONLY, .eval = eval_gep, .flow = flow_gep, .fold = fold_gep},
    {0},
};
// clang-format on
