#include "ops/eval/elementwise.h"

#include <stdatomic.h>

#include "attrs/array/observer.h"
#include "attrs/support/parallel.h"
#include "ops/ir/fields.h"
#include "ops/scalar/fast_math.h"
#include "ops/scalar/words.h"

enum { MOST_OPERANDS = 3, CHUNK = 2048, THREAD_GRAIN = 1 << 18 };

static int64_t number_at(const Op *op, int attribute)
{
    return attribute >= 0 && op_attributes(op)[attribute]
               ? attr_number(op_attributes(op)[attribute])
               : 0;
}

static bool has_unit(const Op *op, int attribute)
{
    return attribute >= 0 && op_attributes(op)[attribute];
}

Scalar op_scalar(const Op *op)
{
    const OpDef *def = &op->info->def;
    const Signature *signature = op->info->signature;
    int64_t fast_math = number_at(op, signature->fast_math);
    return (Scalar){
        .meaning = def->choose_meaning ? def->choose_meaning(op) : def->meaning,
        .flags = (uint8_t)(number_at(op, signature->overflow_flags) |
                           (has_unit(op, signature->exact_flag) ? IS_EXACT : 0) |
                           (has_unit(op, signature->clear_bits_flag) ? HAS_CLEAR_BITS : 0) |
                           (fast_math & FAST_NNAN ? NO_NANS : 0) |
                           (fast_math & FAST_NSZ ? NO_SIGNED_ZEROS : 0) |
                           (fast_math & FAST_REASSOC ? MAY_REASSOCIATE : 0)),
        .rounding = (uint8_t)number_at(op, signature->rounding_mode),
        .from = type_scalar(op->operands[op->operand_count - 1]->type),
        .to = type_scalar(op_type(op)),
    };
}

/* One application of either kind of function. */
typedef struct Mapping {
    const Eval *eval;
    const Scalar *scalar;
    const Fact *operands;
    size_t operand_count, result_count;
    /* One of the operands that are arrays. */
    const Array *model;
    bool is_splat;
    /* Whether the operands are the op's own, and it has no other use for them. */
    bool may_overwrite;
} Mapping;

static _Noreturn void undefined_division(const Mapping *mapping, const Fact *operands)
{
    const Eval *eval = mapping->eval;
    const Type *type = mapping->scalar->from;
    undefined(eval, "is undefined: it divides %s by %s",
              fact_text(eval->context, type, operands[0]),
              fact_text(eval->context, type, operands[1]));
}

static void apply_once(const Mapping *mapping, const Fact *operands, Fact *results)
{
    const Eval *eval = mapping->eval;
    if (mapping->scalar) {
        if (!scalar_apply(eval->context, mapping->scalar, operands, results))
            undefined_division(mapping, operands);
        return;
    }
    bool is_poison = false;
    for (size_t i = 0; i < mapping->operand_count; i++)
        is_poison |= operands[i].kind == FACT_POISON;
    if (!is_poison || op_has(eval->op, TAKES_POISON))
        eval->op->info->def.element((Eval *)eval, operands, results);
    else
        for (size_t i = 0; i < mapping->result_count; i++)
            results[i] = POISON;
}

static void find_model(Mapping *mapping)
{
    mapping->is_splat = true;
    for (size_t i = 0; i < mapping->operand_count; i++) {
        if (mapping->operands[i].kind != FACT_ARRAY)
            continue;
        const Array *array = mapping->operands[i].array;
        if (array->storage->is_buffer)
            unsupported(mapping->eval, "has no meaning on a buffer");
        if (mapping->model)
            demand_same_extents(mapping->eval, mapping->model, array);
        mapping->model = array;
        mapping->is_splat &= array_is_splat(array);
    }
}

static const Type *result_element(const Mapping *mapping, size_t result)
{
    return mapping->scalar ? mapping->scalar->to
                           : type_scalar(mapping->eval->op->results[result].type);
}

/* The general way, which deals with poison, flags and every type. */
static void map_one_by_one(const Mapping *mapping, Fact *results)
{
    Context *context = mapping->eval->context;
    Integers extents = mapping->is_splat ? (Integers){0} : array_extents(mapping->model);
    Fact *scalars = SCRATCH(context, Fact, mapping->operand_count + mapping->result_count);
    Fact *outputs = scalars + mapping->operand_count;
    for (size_t i = 0; i < mapping->result_count; i++)
        results[i] = fact_array(array_new(context, result_element(mapping, i), extents));
    EACH_POSITION (cursor, extents) {
        Temporaries mark = temporaries_mark(context);
        for (size_t i = 0; i < mapping->operand_count; i++) {
            Fact operand = mapping->operands[i];
            if (operand.kind != FACT_ARRAY)
                scalars[i] = operand;
            else if (mapping->is_splat)
                scalars[i] = array_get(context, operand.array, operand.array->offset);
            else
                scalars[i] = array_at(context, operand.array, cursor.position);
        }
        apply_once(mapping, scalars, outputs);
        for (size_t i = 0; i < mapping->result_count; i++)
            array_set(context, results[i].array, cursor.count, outputs[i]);
        temporaries_drop(context, mark);
    }
    for (size_t i = 0; mapping->is_splat && mapping->model->rank > 0 && i < mapping->result_count;
         i++)
        results[i].array =
            array_broadcast(context, results[i].array, array_extents(mapping->model), NULL);
}

/* Packed operands. One that is the same throughout is a single chunk that is read again. */
typedef struct Packed {
    const Scalar *scalar;
    DenseLoop *loop;
    size_t operand_count;
    const uint8_t *operands[MOST_OPERANDS];
    size_t steps[MOST_OPERANDS];
    uint8_t *result;
    /* An operand, or a packed copy of one, that can become the result. */
    Array *spare;
    /* Whether the loop is the one for f64, and the operands are narrower floats. */
    bool is_widened;
    atomic_bool has_failed;
} Packed;

static bool convert_chunk(const Scalar *scalar, size_t count, const uint8_t *from, uint8_t *to)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t word = word_load(from + i * scalar->from->size, scalar->from->size);
        if (!convert_word(scalar, word, &word))
            return false;
        word_store(to + i * scalar->to->size, scalar->to->size, word);
    }
    return true;
}

static bool select_chunk(size_t size, size_t count, const void *const *operands, uint8_t *to)
{
    const uint8_t *conditions = operands[0];
    for (size_t i = 0; i < count; i++) {
        const uint8_t *chosen = operands[conditions[i] ? 1 : 2];
        word_store(to + i * size, size, word_load(chosen + i * size, size));
    }
    return true;
}

static bool widened_chunk(const Packed *packed, size_t count, const void *const *operands,
                          uint8_t *to)
{
    const Type *type = packed->scalar->from;
    double wide[3][CHUNK];
    for (size_t k = 0; k < packed->operand_count; k++)
        floats_to_doubles(type->format, type->size, count, operands[k], wide[k]);
    const void *widened[] = {wide[0], wide[1]};
    if (packed->scalar->to != type)
        return packed->loop(count, widened, to);
    packed->loop(count, widened, wide[2]);
    floats_from_doubles(type->format, type->size, count, wide[2], to);
    return true;
}

static bool map_chunk(const Packed *packed, size_t count, const void *const *operands, uint8_t *to)
{
    if (packed->is_widened)
        return widened_chunk(packed, count, operands, to);
    if (packed->loop)
        return packed->loop(count, operands, to);
    if (packed->scalar->meaning == MEANS_select)
        return select_chunk(packed->scalar->to->size, count, operands, to);
    return convert_chunk(packed->scalar, count, operands[0], to);
}

static void map_range(void *data, size_t first, size_t end)
{
    Packed *packed = data;
    for (; first < end; first += CHUNK) {
        const void *operands[MOST_OPERANDS] = {0};
        for (size_t i = 0; i < packed->operand_count; i++)
            operands[i] = packed->operands[i] + first * packed->steps[i];
        size_t count = end - first < CHUNK ? end - first : CHUNK;
        uint8_t *result = packed->result + first * packed->scalar->to->size;
        /* The loops rely on their result being apart from their operands. */
        _Alignas(uint64_t) uint8_t staged[CHUNK * sizeof(uint64_t)];
        if (!map_chunk(packed, count, operands, packed->spare ? staged : result))
            packed->has_failed = true;
        else if (packed->spare)
            memcpy(result, staged, count * packed->scalar->to->size);
    }
}

/* If the loop gave up halfway, the general way would need the operand as it was. */
static bool may_overwrite(const Mapping *mapping, size_t operand)
{
    const Laws *laws = &meaning_laws[mapping->scalar->meaning];
    return mapping->may_overwrite && laws->failure == NEVER && laws->family != CONVERSION &&
           eval_owns(mapping->eval, operand);
}

/* A float narrower than f64 is computed as one, and rounded. Only fma would be rounded wrongly. */
static DenseLoop *widened_loop(Context *context, const Scalar *scalar)
{
    const Laws *laws = &meaning_laws[scalar->meaning];
    bool is_float = laws->family & OF_FLOATS;
    if (!is_float || !scalar->from->is_word || laws->arity > 2)
        return NULL;
    return scalar_dense_loop(&(Scalar){scalar->meaning, .from = type_float(context, "f64")});
}

static bool pack_operand(const Mapping *mapping, Packed *packed, size_t i)
{
    Context *context = mapping->eval->context;
    Fact operand = mapping->operands[i];
    if (operand.kind == FACT_ARRAY && !array_is_splat(operand.array)) {
        bool is_spare = !array_is_packed(operand.array) || may_overwrite(mapping, i);
        Array *array = array_pack(context, operand.array);
        if (array->element == mapping->scalar->to && is_spare)
            packed->spare = array;
        packed->operands[i] = array_data(array);
        packed->steps[i] = operand.array->element->size;
        return !array_has_poison(operand.array);
    }
    bool is_condition = mapping->scalar->meaning == MEANS_select && i == 0;
    int64_t length = smaller(CHUNK, array_count(mapping->model));
    Array *chunk = array_new(context, is_condition ? type_bool(context) : mapping->scalar->from,
                             (Integers){&length, 1});
    Fact element = operand.kind == FACT_ARRAY
                       ? array_get(context, operand.array, operand.array->offset)
                       : operand;
    array_fill(context, chunk, element);
    packed->operands[i] = array_data(chunk);
    return fact_is_number(element);
}

/* The quick way. NULL where it does not apply, or where some element needs the general one. */
static Array *map_packed(const Mapping *mapping)
{
    Context *context = mapping->eval->context;
    const Scalar *scalar = mapping->scalar;
    Packed packed = {scalar, scalar_dense_loop(scalar), .operand_count = mapping->operand_count};
    if (!packed.loop) {
        packed.loop = widened_loop(context, scalar);
        packed.is_widened = packed.loop != NULL;
    }
    bool has_own_loop = meaning_is(scalar->meaning, CONVERSION | SELECTION);
    if (!packed.loop && !(has_own_loop && scalar->from->is_word && scalar->to->is_word))
        return NULL;
    for (size_t i = 0; i < mapping->operand_count; i++)
        if (!pack_operand(mapping, &packed, i))
            return NULL;
    Array *result = packed.spare
                        ? packed.spare
                        : array_new_dirty(context, scalar->to, array_extents(mapping->model));
    packed.result = array_data(result);
    parallel_for(context, (size_t)array_count(result), THREAD_GRAIN, map_range, &packed);
    return packed.has_failed ? NULL : result;
}

static void map(Mapping *mapping, Fact *results);

/* Out of line, so that it costs the usual way nothing. */
static __attribute__((noinline)) void map_observed(Mapping *mapping, Fact *results)
{
    Context *context = mapping->eval->context;
    ArrayObserver *observer = pause_observer(context);
    const Array **arrays =
        SCRATCH(context, const Array *, mapping->operand_count + mapping->result_count);
    ArrayWrite write = {arrays + mapping->operand_count, arrays};
    for (size_t i = 0; i < mapping->operand_count; i++)
        if (mapping->operands[i].kind == FACT_ARRAY)
            arrays[write.source_count++] = mapping->operands[i].array;
    map(mapping, results);
    for (size_t i = 0; i < mapping->result_count; i++)
        if (results[i].kind == FACT_ARRAY)
            arrays[mapping->operand_count + write.target_count++] = results[i].array;
    resume_observer(context, observer, write);
}

static void map(Mapping *mapping, Fact *results)
{
    if (UNLIKELY(mapping->eval->context->observer)) {
        map_observed(mapping, results);
        return;
    }
    find_model(mapping);
    if (!mapping->model) {
        apply_once(mapping, mapping->operands, results);
        return;
    }
    Array *array = mapping->scalar && !mapping->is_splat ? map_packed(mapping) : NULL;
    if (array)
        results[0] = fact_array(array);
    else
        map_one_by_one(mapping, results);
}

static Fact map_meaning(const Eval *eval, const Scalar *scalar, const Fact *operands, bool are_own)
{
    Fact result;
    if (scalar->meaning == MEANS_select && operands[0].kind == FACT_WORD)
        return operands[operands[0].word ? 1 : 2];
    if (scalar->meaning == MEANS_select && operands[0].kind == FACT_POISON &&
        (operands[1].kind != FACT_ARRAY || operands[1].array->storage->is_buffer))
        return POISON;
    map(&(Mapping){eval, scalar, operands, meaning_laws[scalar->meaning].arity, .result_count = 1,
                   .may_overwrite = are_own},
        &result);
    return result;
}

Fact map_scalar(const Eval *eval, const Scalar *scalar, const Fact *operands)
{
    return map_meaning(eval, scalar, operands, false);
}

Fact map_operands(const Eval *eval, const Scalar *scalar)
{
    return map_meaning(eval, scalar, eval->operands, true);
}

/* Whether a `select` takes some element from an operand that has extents. */
static bool chooses_array(const Eval *eval, bool condition)
{
    if (eval->operands[condition ? 1 : 2].kind != FACT_ARRAY)
        return false;
    const Array *conditions = eval->operands[0].array;
    int64_t count = array_is_splat(conditions) ? 1 : array_count(conditions);
    for (int64_t n = 0; n < count; n++)
        if (fact_is_word(array_nth(eval->context, conditions, n), condition))
            return true;
    return false;
}

bool has_poison_extents(const Eval *eval)
{
    const Op *op = eval->op;
    if (op_type(op)->kind != TYPE_TENSOR)
        return false;
    bool is_select = op->info->def.meaning == MEANS_select;
    if (is_select && eval->operands[0].kind != FACT_ARRAY)
        return eval->operands[0].kind == FACT_POISON;
    for (size_t i = 0; i < op->operand_count; i++)
        if (eval->operands[i].kind == FACT_POISON && type_is_shaped(op->operands[i]->type))
            return !is_select || !(chooses_array(eval, true) || chooses_array(eval, false));
    return false;
}

void map_element_hook(Eval *eval)
{
    map(&(Mapping){eval, NULL, eval->operands, eval->op->operand_count,
                   .result_count = eval->op->result_count},
        eval->results);
}
