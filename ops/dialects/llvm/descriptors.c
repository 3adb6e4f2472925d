#include "ops/dialects/llvm/descriptors.h"

#include "ops/dialects/llvm/llvm.h"

/* The scalars and vectors in a value, in order. */

typedef struct Leaves {
    LIST(Fact) facts;
    TypeList types;
} Leaves;

static void add_leaves(Context *context, Leaves *leaves, const Type *type, Fact value)
{
    if (!has_members(type)) {
        LIST_PUSH(&context->scratch, &leaves->facts, value);
        LIST_PUSH(&context->scratch, &leaves->types, type);
    }
    for (size_t i = 0; i < (size_t)type->member_count; i++)
        add_leaves(context, leaves, type_member(type, i),
                   value.kind == FACT_TUPLE ? value.partial->facts[i] : POISON);
}

static Leaves operand_leaves(const Eval *eval, const TypeConversion *cast)
{
    Leaves leaves = {0};
    for (size_t i = 0; i < cast->from.count; i++)
        add_leaves(eval->context, &leaves, cast->from.items[i], cast->operands[i]);
    return leaves;
}

/* Without values: each is poison, for the caller to set. */
static Leaves result_leaves(const Eval *eval, const TypeConversion *cast)
{
    Leaves leaves = {0};
    for (size_t i = 0; i < cast->to.count; i++)
        add_leaves(eval->context, &leaves, cast->to.items[i], POISON);
    return leaves;
}

static Fact from_leaves(Context *context, const Type *type, const Fact **next)
{
    if (!has_members(type))
        return *(*next)++;
    Fact *members = SCRATCH(context, Fact, type->member_count);
    for (size_t i = 0; i < (size_t)type->member_count; i++)
        members[i] = from_leaves(context, type_member(type, i), next);
    return fact_tuple(context, (size_t)type->member_count, members);
}

static bool give_leaves(const Eval *eval, const TypeConversion *cast, const Leaves *leaves)
{
    const Fact *next = leaves->facts.items;
    for (size_t i = 0; i < cast->to.count; i++)
        cast->results[i] = from_leaves(eval->context, cast->to.items[i], &next);
    return true;
}

/* Whether each leaf is a pointer where `pattern` has `p`, and else an integer. */
static bool leaves_are(const Leaves *leaves, const char *pattern, size_t count)
{
    for (size_t i = 0; i < leaves->types.count; i++) {
        const Type *type = leaves->types.items[i];
        bool wants_pointer = i < strlen(pattern) && pattern[i] == 'p';
        if (wants_pointer ? !type_is_address(type)
                          : !type_is_integer_or_index(type) || !type->is_word)
            return false;
    }
    return leaves->types.count == count;
}

/* From descriptors to memrefs. */

static Descriptor descriptor_of(const Eval *eval, const Fact *fields, size_t rank, unsigned width)
{
    int64_t *numbers = SCRATCH(eval->context, int64_t, field_count(rank));
    for (size_t i = ALIGNED_FIELD; i < field_count(rank); i++) {
        DEMAND(eval, fields[i].kind == FACT_WORD, "is given a descriptor that holds poison");
        numbers[i] = word_signed(fields[i].word, width);
    }
    Integers sizes = {numbers + FIRST_SIZE_FIELD, rank};
    demand_extents(eval, sizes);
    return (Descriptor){fields[ALIGNED_FIELD], numbers[OFFSET_FIELD], sizes, sizes.items + rank};
}

Descriptor load_descriptor(const Eval *eval, Fact rank, Fact address)
{
    DEMAND(eval, rank.kind == FACT_WORD && rank.word <= MAX_RANK,
           "is given a descriptor without a valid rank");
    const Type *word = type_integer(eval->context, 64);
    Fact *fields = SCRATCH(eval->context, Fact, field_count(rank.word));
    load_words(eval, address, field_count(rank.word), fields);
    return descriptor_of(eval, fields, rank.word, word->width);
}

/* Whether an element takes the bytes in LLVM's memory that it takes in an array. */
static bool is_laid_out_alike(const Eval *eval, const Type *element)
{
    if (element->kind == TYPE_COMPLEX)
        return is_laid_out_alike(eval, element->element);
    bool has_odd_lanes =
        element->kind == TYPE_VECTOR && element->element->width != 8 * element->element->size;
    return !has_odd_lanes && element->size == eval_size(eval, element);
}

static _Noreturn void unshareable(const Eval *eval, const Type *element)
{
    unsupported(eval, "shares elements of '%s' with lowered ops, which lay them out differently",
                type_text(element));
}

/* A pointer to no allocation gives a buffer that any access is outside of. */
Array *described_buffer(const Eval *eval, const Descriptor *descriptor, const Type *element)
{
    const Array *whole = buffer_at(eval, descriptor->aligned.word);
    if (!whole) {
        whole = array_new(eval->context, element, (Integers){&(int64_t){0}, 1});
        whole->storage->is_buffer = true;
    }
    if (!is_laid_out_alike(eval, element)) {
        if (element->kind != TYPE_VECTOR)
            unshareable(eval, element);
        whole->storage->has_foreign_vectors = true;
    }
    Array *buffer = array_view(eval->context, whole, descriptor->sizes, descriptor->strides);
    buffer->element = element;
    buffer->origin = address_offset(descriptor->aligned.word);
    buffer->offset = descriptor->offset;
    return buffer;
}

/* A bare pointer stands for a memref whose type says all the rest. */
static bool describe_bare_pointer(const Eval *eval, Fact pointer, const Type *type,
                                  Descriptor *descriptor)
{
    int64_t *strides = SCRATCH(eval->context, int64_t, type->rank);
    DEMAND(eval, pointer.kind == FACT_WORD, "is given a pointer that is poison");
    *descriptor = (Descriptor){pointer, 0, type_extents(type), strides};
    return type_is_static(type) && type_strides(type, strides, &descriptor->offset) &&
           descriptor->offset != DYNAMIC &&
           count_dynamic((Integers){strides, (size_t)type->rank}) == 0;
}

static const Array *given_buffer(const Eval *eval, const TypeConversion *cast)
{
    DEMAND(eval, cast->operands[0].kind == FACT_ARRAY, "is given poison in place of a buffer");
    return cast->operands[0].array;
}

static bool is_one_memref(Types types)
{
    return types.count == 1 && types.items[0]->kind == TYPE_MEMREF;
}

/* Two memrefs of one rank and element have the same descriptor. */
static bool cast_between_memrefs(const Eval *eval, const TypeConversion *cast)
{
    const Type *from = cast->from.items[0];
    const Type *to = cast->to.items[0];
    if (from->rank != to->rank || from->element != to->element)
        return false;
    demand_type(eval, given_buffer(eval, cast), to);
    cast->results[0] = cast->operands[0];
    return true;
}

static bool cast_to_memref(const Eval *eval, const TypeConversion *cast)
{
    if (is_one_memref(cast->from))
        return cast_between_memrefs(eval, cast);
    const Type *type = cast->to.items[0];
    Leaves leaves = operand_leaves(eval, cast);
    const Fact *fields = leaves.facts.items;
    size_t rank = type_extents(type).count;
    Descriptor descriptor;
    if (type->rank == UNRANKED && leaves_are(&leaves, "ip", 2))
        descriptor = load_descriptor(eval, fields[0], fields[1]);
    else if (type->rank != UNRANKED && leaves_are(&leaves, "pp", field_count(rank)))
        descriptor = descriptor_of(eval, fields, rank, leaves.types.items[OFFSET_FIELD]->width);
    else if (type->rank == UNRANKED || !type_is_address(cast->from.items[0]) ||
             leaves.types.count != 1 || !describe_bare_pointer(eval, fields[0], type, &descriptor))
        return false;
    cast->results[0] = fact_array(described_buffer(eval, &descriptor, type->element));
    return true;
}

/* From memrefs to descriptors. */

static Fact *fields_of(const Eval *eval, const Array *buffer, unsigned width)
{
    if (!is_laid_out_alike(eval, buffer->element) && !buffer->storage->has_foreign_vectors)
        unshareable(eval, buffer->element);
    uint64_t aligned = address_of(eval, buffer, eval->op);
    Fact *fields = SCRATCH(eval->context, Fact, field_count(buffer->rank));
    fields[ALLOCATED_FIELD] = fact_word(aligned - (uint64_t)buffer->origin);
    fields[ALIGNED_FIELD] = fact_word(aligned);
    fields[OFFSET_FIELD] = fact_word((uint64_t)buffer->offset & word_mask(width));
    for (size_t axis = 0; axis < buffer->rank; axis++) {
        Fact *size = &fields[FIRST_SIZE_FIELD + axis];
        size[0] = fact_word((uint64_t)buffer->extents[axis] & word_mask(width));
        size[buffer->rank] = fact_word((uint64_t)buffer->strides[axis] & word_mask(width));
    }
    return fields;
}

/* An unranked descriptor points to a ranked one, which lasts until the run ends. */
static Fact store_descriptor(const Eval *eval, const Array *buffer)
{
    const Type *word = type_integer(eval->context, 64);
    const Fact *fields = fields_of(eval, buffer, word->width);
    uint64_t address;
    allocate_bytes(eval, (int64_t)(field_count(buffer->rank) * word->size), eval->op, &address);
    for (size_t i = 0; i < field_count(buffer->rank); i++)
        store_value(eval, word, fields[i], fact_word(address + i * word->size));
    return fact_word(address);
}

static bool cast_from_memref(const Eval *eval, const TypeConversion *cast)
{
    const Type *type = cast->from.items[0];
    Leaves leaves = result_leaves(eval, cast);
    const Array *buffer = given_buffer(eval, cast);
    if (type->rank == UNRANKED && leaves_are(&leaves, "ip", 2)) {
        leaves.facts.items[0] = fact_word(buffer->rank);
        leaves.facts.items[1] = store_descriptor(eval, buffer);
    } else if (type->rank != UNRANKED && leaves_are(&leaves, "pp", field_count(buffer->rank))) {
        leaves.facts.items = fields_of(eval, buffer, leaves.types.items[OFFSET_FIELD]->width);
    } else if (leaves_are(&leaves, "p", 1)) {
        leaves.facts.items[0] = fields_of(eval, buffer, 64)[ALIGNED_FIELD];
    } else {
        return false;
    }
    return give_leaves(eval, cast, &leaves);
}

/* Other types keep their scalars, in order: a vector of several axes becomes arrays of vectors, a
 * complex number a struct, an index an integer, and a small float the integer of its bits. */

static bool is_lowered_scalar(const Type *from, const Type *to)
{
    if (type_is_integer_or_index(from) && type_is_integer_or_index(to))
        return from->width == to->width || from->kind == TYPE_INDEX || to->kind == TYPE_INDEX;
    if (type_is_address(from) && type_is_address(to))
        return true;
    return from == to || (from->width == to->width && from->width > 0 && from->width <= 8);
}

static Leaves scalars_of(const Eval *eval, const Leaves *leaves)
{
    Context *context = eval->context;
    Leaves scalars = {0};
    for (uint32_t i = 0; i < leaves->types.count; i++) {
        const Type *type = leaves->types.items[i];
        Fact value = leaves->facts.items[i];
        if (type->kind == TYPE_COMPLEX) {
            for (unsigned part = 0; part < 2; part++)
                add_leaves(context, &scalars, type->element,
                           complex_part(context, type, value, part));
        } else if (type->kind == TYPE_VECTOR) {
            eval_spend(eval, lane_count(eval, type));
            for (int64_t n = 0, count = lane_count(eval, type); n < count; n++)
                add_leaves(context, &scalars, type->element,
                           value.kind == FACT_ARRAY ? array_nth(context, value.array, n) : POISON);
        } else {
            add_leaves(context, &scalars, type, value);
        }
    }
    return scalars;
}

static Fact from_scalars(const Eval *eval, const Type *type, const Fact **next)
{
    const Fact *scalars = *next;
    if (type->kind == TYPE_COMPLEX) {
        *next += 2;
        return complex_from_parts(eval->context, type, scalars[0], scalars[1]);
    }
    if (type->kind != TYPE_VECTOR)
        return *(*next)++;
    Array *lanes = array_new(eval->context, type->element, eval_extents(eval, type, (Integers){0}));
    for (int64_t n = 0; n < array_count(lanes); n++)
        array_set(eval->context, lanes, n, *(*next)++);
    return fact_array(lanes);
}

static bool cast_scalars(const Eval *eval, const TypeConversion *cast)
{
    Leaves operands = operand_leaves(eval, cast);
    Leaves results = result_leaves(eval, cast);
    Leaves given = scalars_of(eval, &operands);
    Leaves wanted = scalars_of(eval, &results);
    if (given.types.count != wanted.types.count)
        return false;
    for (uint32_t i = 0; i < given.types.count; i++) {
        Scalar resize = {MEANS_resize_signed, .from = given.types.items[i],
                         .to = wanted.types.items[i]};
        Fact *scalar = &given.facts.items[i];
        if (!is_lowered_scalar(resize.from, resize.to))
            return false;
        if (resize.from->width != resize.to->width)
            *scalar = scalar_result(eval->context, &resize, *scalar, *scalar);
    }
    const Fact *next = given.facts.items;
    for (uint32_t i = 0; i < results.types.count; i++)
        results.facts.items[i] = from_scalars(eval, results.types.items[i], &next);
    return give_leaves(eval, cast, &results);
}

bool convert_values(const Eval *eval, const TypeConversion *conversion)
{
    if (is_one_memref(conversion->to))
        return cast_to_memref(eval, conversion);
    if (is_one_memref(conversion->from))
        return cast_from_memref(eval, conversion);
    return cast_scalars(eval, conversion);
}

bool cast_as_lowering_does(const Eval *eval)
{
    const Op *op = eval->op;
    bool is_one_sided = op->operand_count == 1 || op->result_count == 1;
    if (op->operand_count == 0 || !is_one_sided || eval->host->is_folding)
        return false;
    return convert_values(eval, &(TypeConversion){types_of(eval->context, op_operands(op)),
                                                  op_result_types(eval->context, op),
                                                  eval->operands, eval->results});
}
