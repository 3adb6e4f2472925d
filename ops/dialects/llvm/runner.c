/* The functions of MLIR's runner libraries, as lowered programs call them. */
#include "ops/dialects/func/func.h"
#include "ops/dialects/llvm/descriptors.h"
#include "ops/dialects/llvm/library.h"

/* The function's data names the float that the bits are, or is "u" for an integer without a sign.
 */
static uint64_t run_print_number(const LibraryCall *call)
{
    const Eval *eval = call->eval;
    const char *kind = call->function->data;
    bool is_unsigned = kind && *kind == 'u';
    const Type *type =
        kind && !is_unsigned ? type_float(eval->context, kind) : call->types.items[0];
    put_as_runner(eval->host->output, type, eval->operands[0], is_unsigned);
    return 0;
}

static uint64_t run_print_data(const LibraryCall *call)
{
    put(call->eval->host->output, call->function->data);
    return 0;
}

/* Output is the same on every run, so this clock moves on by a second each time that it is read. */
static uint64_t run_clock(const LibraryCall *call)
{
    Fact *seconds = host_state(call->eval->host, call->function);
    *seconds = fact_word(seconds->word + 1);
    return double_to_bits((double)seconds->word);
}

/* It writes to standard error, which a program does not have. */
static uint64_t run_print_flops(UNUSED const LibraryCall *call)
{
    return 0;
}

/* The address is that of a rank and a pointer to a descriptor. */
static Descriptor load_unranked(const Eval *eval, Fact address)
{
    Fact fields[2];
    load_words(eval, address, COUNT_OF(fields), fields);
    return load_descriptor(eval, fields[0], fields[1]);
}

static Fact element_address(const Descriptor *descriptor, const int64_t *position, uint64_t size)
{
    uint64_t place = (uint64_t)descriptor->offset;
    for (size_t axis = 0; axis < descriptor->sizes.count; axis++)
        place += (uint64_t)position[axis] * (uint64_t)descriptor->strides[axis];
    return address_plus(descriptor->aligned, (int64_t)(place * size));
}

static bool is_same_view(const Descriptor *a, const Descriptor *b)
{
    size_t rank = a->sizes.count;
    return fact_is_same(a->aligned, b->aligned) && a->offset == b->offset &&
           integers_equal((Integers){a->strides, rank}, (Integers){b->strides, rank});
}

/* Whether the last axis of both can be copied as one run of bytes. */
static bool has_rows(const Descriptor *source, const Descriptor *target)
{
    size_t rank = source->sizes.count;
    bool may_overlap = source->aligned.word >> OFFSET_BITS == target->aligned.word >> OFFSET_BITS &&
                       !is_same_view(source, target);
    return rank > 0 && source->strides[rank - 1] == 1 && target->strides[rank - 1] == 1 &&
           source->sizes.items[rank - 1] > 0 && !may_overlap;
}

static uint64_t run_copy(const LibraryCall *call)
{
    const Eval *eval = call->eval;
    uint64_t size = argument_bits(call, 0);
    Descriptor source = load_unranked(eval, eval->operands[1]);
    Descriptor target = load_unranked(eval, eval->operands[2]);
    DEMAND(eval, integers_equal(source.sizes, target.sizes),
           "copies between mismatched extents: %s and %s",
           integers_text(eval->context, source.sizes), integers_text(eval->context, target.sizes));
    eval_spend(eval, extents_product(source.sizes));
    int64_t length = (int64_t)size;
    if (has_rows(&source, &target)) {
        length = size_multiply(length, source.sizes.items[source.sizes.count - 1]);
        source.sizes.count = --target.sizes.count;
    }
    EACH_POSITION (cursor, source.sizes)
        copy_memory(eval, element_address(&target, cursor.position, size),
                    element_address(&source, cursor.position, size), length);
    return 0;
}

// clang-format off
const LibraryFunction runner_functions[] = {
    {"printI64",     "i:",   run_print_number},
    {"printU64",     "i:",   run_print_number, "u"},
    {"printF16",     "i:",   run_print_number, "f16"},
    {"printBF16",    "i:",   run_print_number, "bf16"},
    {"printF32",     "f:",   run_print_number},
    {"printF64",     "d:",   run_print_number},
    {"printOpen",    ":",    run_print_data, "( "},
    {"printClose",   ":",    run_print_data, " )"},
    {"printComma",   ":",    run_print_data, ", "},
    {"printNewline", ":",    run_print_data, "\n"},
    {"printFlops",   "d:",   run_print_flops},
    {"rtclock",      ":d",   run_clock},
    {"memrefCopy",   "ipp:", run_copy},
    {0},
};
// clang-format on

/* The families that take buffers. A name ends in the element's type, after any rank. */

static const Type *named_element(Context *context, String name)
{
    static const struct {
        const char *ending, *float_name;
        unsigned width;
    } elements[] = {{"I8", .width = 8},
                    {"I16", .width = 16},
                    {"I32", .width = 32},
                    {"I64", .width = 64},
                    {"BF16", "bf16"},
                    {"F16", "f16"},
                    {"F32", "f32"},
                    {"F64", "f64"},
                    {"C32", "f32"},
                    {"C64", "f64"},
                    {"Ind"}};
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        size_t length = strlen(elements[i].ending);
        if (name.length < length ||
            memcmp(name.bytes + name.length - length, elements[i].ending, length) != 0)
            continue;
        if (!elements[i].float_name)
            return elements[i].width ? type_integer(context, elements[i].width)
                                     : type_index(context);
        const Type *real = type_float(context, elements[i].float_name);
        return elements[i].ending[0] == 'C'
                   ? type_intern(context, &(Type){.kind = TYPE_COMPLEX, .element = real})
                   : real;
    }
    return NULL;
}

/* As in `printMemref2dF32`. */
static int named_rank(String name)
{
    for (size_t i = 0; i + 1 < name.length; i++)
        if (is_digit(name.bytes[i]) && name.bytes[i + 1] == 'd')
            return name.bytes[i] - '0';
    return UNRANKED;
}

/* Through the C interface, each buffer is one pointer. Otherwise it is a rank and a pointer. */
static Descriptor buffer_argument(const LibraryCall *call, size_t number, bool is_c_interface)
{
    const Eval *eval = call->eval;
    int rank = named_rank(call->name);
    if (!is_c_interface)
        return load_descriptor(eval, eval->operands[2 * number], eval->operands[2 * number + 1]);
    return rank == UNRANKED
               ? load_unranked(eval, eval->operands[number])
               : load_descriptor(eval, fact_word((uint64_t)rank), eval->operands[number]);
}

/* The utility is run as if it had been called with the memrefs themselves. */
bool call_buffer_utility(const LibraryCall *call)
{
    enum { MOST_BUFFERS = 2 };
    const Eval *eval = call->eval;
    Context *context = eval->context;
    String prefix = string_of("_mlir_ciface_");
    String name = call->name;
    bool is_c_interface =
        name.length > prefix.length && memcmp(name.bytes, prefix.bytes, prefix.length) == 0;
    if (is_c_interface)
        name = string_between(name.bytes + prefix.length, name.bytes + name.length);
    size_t count = is_c_interface ? call->types.count : call->types.count / 2;
    const Type *element = named_element(context, name);
    if (!element || count == 0 || count > MOST_BUFFERS ||
        !type_is_address(call->types.items[call->types.count - 1]))
        return false;
    Value buffer = {
        type_intern(context, &(Type){.kind = TYPE_MEMREF,
                                     .element = element,
                                     .rank = named_rank(name) == UNRANKED ? UNRANKED : 0})};
    Types inputs = {(const Type *[]){buffer.type, buffer.type}, count};
    const OpDef *utility =
        buffer_utility(name, type_function(context, inputs, op_result_types(context, eval->op)));
    if (!utility)
        return false;
    Fact buffers[MOST_BUFFERS];
    for (size_t i = 0; i < count; i++) {
        Descriptor descriptor = buffer_argument(call, i, is_c_interface);
        buffers[i] = fact_array(described_buffer(eval, &descriptor, element));
    }
    Op *direct = op_copy_head(&context->scratch, eval->op);
    direct->operands = (Value *[]){&buffer, &buffer};
    direct->operand_count = (uint32_t)count;
    utility->eval(&(Eval){context, eval->host, direct, buffers, eval->results});
    return true;
}
