/* Values as bytes. */
#include "ops/dialects/llvm/memory.h"

#include "ops/common/bits.h"
#include "ops/eval/races.h"

/* Bits. */

static Integers lane_extents(const Eval *eval, const Type *type)
{
    return type->kind == TYPE_VECTOR ? eval_extents(eval, type, (Integers){0}) : (Integers){0};
}

static int64_t bit_count(const Eval *eval, const Type *type)
{
    if (!is_llvm_scalar(type_scalar(type)) || type->kind == TYPE_TENSOR ||
        type->kind == TYPE_MEMREF)
        unsupported(eval, "needs the bits of '%s', which are not known", type_text(type));
    return size_multiply(extents_product(lane_extents(eval, type)), type_scalar(type)->width);
}

Fact reinterpret_value(const Eval *eval, Fact value, const Type *from, const Type *to)
{
    Context *context = eval->context;
    if (bit_count(eval, from) != bit_count(eval, to))
        unsupported(eval, "casts between types of different sizes");
    const Array *source = value.kind == FACT_ARRAY ? value.array
                                                   : array_splat(context, type_scalar(from),
                                                                 lane_extents(eval, from), value);
    if (to->kind != TYPE_VECTOR)
        return gather_lane(context, source, to, 0);
    Array *lanes = array_new(context, to->element, lane_extents(eval, to));
    eval_spend(eval, array_count(lanes));
    for (int64_t n = 0; n < array_count(lanes); n++)
        array_set(context, lanes, n, gather_lane(context, source, to->element, n));
    return fact_array(lanes);
}

/* The integer as which a vector is stored, if its lanes do not fill bytes. Otherwise NULL. */
static const Type *packed_lanes(const Eval *eval, const Type *vector)
{
    int64_t bits = bit_count(eval, vector);
    if (vector->element->width % 8 == 0)
        return NULL;
    if (bits < 0 || bits > MAX_INTEGER_WIDTH)
        unsupported(eval, "packs too many lanes");
    return type_integer(eval->context, (unsigned)bits);
}

/* Bytes. */

enum { POISON_BYTE = 0xff };

Fact missing_bytes(Bytes bytes, size_t size)
{
    const uint8_t *defined = bytes.storage->defined;
    Fact missing = fact_word(0);
    for (size_t i = bytes.start; defined && i < bytes.start + size; i++) {
        if (!defined[i] && bytes.storage->bytes[i] != 0)
            return POISON;
        if (!defined[i])
            missing = (Fact){FACT_POISON, .word = UINT8_MAX};
    }
    return missing;
}

static void note_write(const Eval *eval, Bytes to, size_t size, bool is_same)
{
    check_bytes(eval, to.storage, to.start, size, is_same ? ACCESS_REWRITE : ACCESS_WRITE);
}

/* It does not change which bytes are marked as poison. */
static void move_bytes(const Eval *eval, Bytes to, const void *data, size_t size)
{
    if (is_watched(eval, to.storage))
        note_write(eval, to, size, memcmp(bytes_data(to), data, size) == 0);
    memmove(bytes_data(to), data, size);
}

void write_memory(const Eval *eval, Fact target, const void *data, size_t size)
{
    Bytes to = writable_bytes(eval, target, (int64_t)size);
    move_bytes(eval, to, data, size);
    storage_mark(eval->context, to.storage, to.start, size, true);
}

void demand_alignment(const Eval *eval, const Type *type, Fact address)
{
    uint64_t alignment = stated_alignment(eval->op);
    if (address.kind != FACT_WORD || (!alignment && type->is_word && address.word % 8 == 0))
        return;
    if (!alignment) {
        DataLayout layout = eval_data_layout(eval);
        alignment = (uint64_t)larger(footprint_of(&layout, type).alignment, 1);
    }
    DEMAND(eval, address.word % alignment == 0,
           "needs an alignment of %llu, but is given offset %lld of an allocation",
           (unsigned long long)alignment, (long long)address_offset(address.word));
}

/* Scalars. */

static size_t stored_size(const Type *scalar)
{
    return (scalar->width + 7) / 8;
}

/* Whether an op that follows in the block masks a vector or a wide integer. */
static bool masks_large_values(const Op *op)
{
    for (; op; op = op->next) {
        Meaning meaning = op->info->def.meaning;
        if ((meaning == MEANS_and || meaning == MEANS_or) && !op_type(op)->is_word)
            return true;
    }
    return false;
}

/* Bytes that were never written are 0 beside some that were, as padding is. A lane or a wide
 * integer cannot be undef, so it is 0 too if it may hold bit-fields, and else poison. */
static bool is_loaded_as_number(const Eval *eval, const Type *type, Bytes bytes)
{
    size_t size = stored_size(type);
    Fact missing = missing_bytes(bytes, size);
    if (!is_undef(missing))
        return missing.kind == FACT_WORD;
    bool is_large = eval->op->result_count > 0 && !op_type(eval->op)->is_word;
    return memchr(bytes.storage->defined + bytes.start, true, size) ||
           (is_large && type->kind == TYPE_INTEGER && masks_large_values(eval->op));
}

static Fact load_scalar(const Eval *eval, const Type *type, Fact address)
{
    size_t size = stored_size(type);
    Bytes bytes = readable_bytes(eval, address, (int64_t)size);
    if (!is_loaded_as_number(eval, type, bytes))
        return is_undef(missing_bytes(bytes, size)) ? undef_of(type) : POISON;
    uint8_t *copy = memcpy(SCRATCH(eval->context, uint8_t, type->size), bytes_data(bytes), size);
    copy[size - 1] &= (uint8_t)word_mask((type->width - 1) % 8 + 1);
    return number_load(eval->context, type, copy);
}

void load_words(const Eval *eval, Fact address, size_t count, Fact *words)
{
    const Type *word = type_integer(eval->context, 64);
    Bytes bytes = readable_bytes(eval, address, (int64_t)(count * word->size));
    for (size_t i = 0; i < count; i++)
        words[i] = bytes.storage->defined
                       ? load_scalar(eval, word, address_plus(address, (int64_t)(i * word->size)))
                       : fact_word(word_load(bytes_data(bytes) + i * word->size, sizeof(uint64_t)));
}

/* Undef of which some bits have been cleared is stored as 0. */
static void store_scalar(const Eval *eval, const Type *type, Fact value, Fact address)
{
    size_t size = stored_size(type);
    if (is_undef(value) && type->is_word && !fact_is_same(value, undef_of(type)))
        value = fact_word(0);
    if (!fact_is_number(value)) {
        fill_memory(eval, address, value, (int64_t)size);
        return;
    }
    uint8_t *copy = SCRATCH(eval->context, uint8_t, type->size);
    number_store(type, value, copy);
    write_memory(eval, address, copy, size);
}

/* Vectors. */

static Fact load_vector(const Eval *eval, const Type *type, Fact address)
{
    const Type *packed = packed_lanes(eval, type);
    if (packed)
        return reinterpret_value(eval, load_scalar(eval, packed, address), packed, type);
    readable_bytes(eval, address, bit_count(eval, type) / 8);
    Array *lanes = array_new(eval->context, type->element, lane_extents(eval, type));
    for (int64_t n = 0; n < array_count(lanes); n++) {
        Fact lane_address = address_plus(address, n * (type->element->width / 8));
        array_set(eval->context, lanes, n, load_scalar(eval, type->element, lane_address));
    }
    return fact_array(lanes);
}

/* A lane that is poison may have been loaded from memory that was never written. */
static void store_vector(const Eval *eval, const Type *type, Fact value, Fact address)
{
    const Type *packed = packed_lanes(eval, type);
    if (packed) {
        store_scalar(eval, packed, reinterpret_value(eval, value, type, packed), address);
        return;
    }
    writable_bytes(eval, address, bit_count(eval, type) / 8);
    for (int64_t n = 0, count = extents_product(lane_extents(eval, type)); n < count; n++) {
        Fact lane = value.kind == FACT_ARRAY ? array_nth(eval->context, value.array, n) : POISON;
        store_scalar(eval, type->element, fact_is_number(lane) ? lane : undef_of(type->element),
                     address_plus(address, n * (type->element->width / 8)));
    }
}

/* Any value. */

static Fact member_address(const Eval *eval, const Type *type, Fact address, int64_t member)
{
    DataLayout layout = eval_data_layout(eval);
    return address_plus(address, member_offset(&layout, type, member));
}

Fact load_value(const Eval *eval, const Type *type, Fact address)
{
    if (is_llvm_scalar(type))
        return load_scalar(eval, type, address);
    int64_t size = eval_size(eval, type);
    if (type->kind == TYPE_VECTOR)
        return load_vector(eval, type, address);
    eval_spend(eval, larger(size, type->member_count));
    Fact *members = SCRATCH(eval->context, Fact, type->member_count);
    for (int64_t i = 0; i < type->member_count; i++)
        members[i] =
            load_value(eval, type_member(type, (size_t)i), member_address(eval, type, address, i));
    return fact_tuple(eval->context, (size_t)type->member_count, members);
}

void store_value(const Eval *eval, const Type *type, Fact value, Fact address)
{
    if (is_llvm_scalar(type)) {
        store_scalar(eval, type, value, address);
        return;
    }
    eval_spend(eval, eval_size(eval, type));
    if (type->kind == TYPE_VECTOR)
        store_vector(eval, type, value, address);
    for (int64_t i = 0; i < type->member_count; i++)
        store_value(eval, type_member(type, (size_t)i),
                    value.kind == FACT_TUPLE ? value.partial->facts[i] : POISON,
                    member_address(eval, type, address, i));
}

/* Runs of bytes. */

int64_t eval_byte_count(const Eval *eval, size_t operand)
{
    Fact count = eval->operands[operand];
    DEMAND(eval, count.kind != FACT_POISON, "is given poison as a size");
    return count.kind == FACT_WORD ? (int64_t)count.word : eval_integer_at(eval, operand);
}

/* Marks each run of bytes whose entries in `defined` are as wanted. */
static void mark_runs(const Eval *eval, Bytes to, const uint8_t *defined, size_t size, bool wanted)
{
    const uint8_t *end = defined + size;
    for (const uint8_t *run = memchr(defined, wanted, size); run;) {
        const uint8_t *after = memchr(run, !wanted, (size_t)(end - run)) ?: end;
        storage_mark(eval->context, to.storage, to.start + (size_t)(run - defined),
                     (size_t)(after - run), wanted);
        run = memchr(after, wanted, (size_t)(end - after));
    }
}

/* Poison is marked first, so that the target does not drop its marks only to need them again. */
void copy_memory(const Eval *eval, Fact target, Fact source, int64_t size)
{
    if (size == 0)
        return;
    Bytes from = readable_bytes(eval, source, size);
    eval_spend(eval, size / 64);
    if (!from.storage->defined) {
        write_memory(eval, target, bytes_data(from), (size_t)size);
        return;
    }
    Bytes to = writable_bytes(eval, target, size);
    const uint8_t *defined =
        COPY_ARRAY(&eval->context->scratch, from.storage->defined + from.start, size);
    move_bytes(eval, to, bytes_data(from), (size_t)size);
    mark_runs(eval, to, defined, (size_t)size, false);
    mark_runs(eval, to, defined, (size_t)size, true);
}

void copy_distinct_memory(const Eval *eval, Fact target, Fact source, int64_t size)
{
    uint64_t distance =
        target.word > source.word ? target.word - source.word : source.word - target.word;
    copy_memory(eval, target, source, size);
    DEMAND(eval, distance == 0 || distance >= (uint64_t)size, "copies between bytes that overlap");
}

void fill_memory(const Eval *eval, Fact target, Fact byte, int64_t size)
{
    if (size == 0)
        return;
    Bytes to = writable_bytes(eval, target, size);
    eval_spend(eval, size / 64);
    uint8_t *data = bytes_data(to);
    uint8_t bits = is_undef(byte) ? 0 : POISON_BYTE;
    if (byte.kind == FACT_WORD)
        bits = (uint8_t)byte.word;
    if (is_watched(eval, to.storage))
        note_write(eval, to, (size_t)size,
                   data[0] == bits && memcmp(data, data + 1, (size_t)size - 1) == 0);
    memset(data, bits, (size_t)size);
    storage_mark(eval->context, to.storage, to.start, (size_t)size, byte.kind == FACT_WORD);
}
