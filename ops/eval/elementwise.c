#include "ops/eval/elementwise.h"

#include "attrs/array/axes.h"
#include "attrs/array/observer.h"
#include "attrs/array/stream.h"
#include "ops/eval/fusion.h"
#include "ops/ir/fields.h"
#include "ops/scalar/fast_math.h"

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

/* The quick ways. */

static Array *run_short_loop(Context *context, const ElementLoop *loop, Array *const *operands,
                             Array *target)
{
    _Alignas(CACHE_LINE) uint8_t rooms[MOST_LOOP_OPERANDS][LOOP_BLOCK * LARGEST_LOOP_ELEMENT];
    const void *blocks[MOST_LOOP_OPERANDS];
    size_t count = (size_t)array_count(target);
    for (size_t i = 0; i < loop->arity; i++) {
        if (array_is_packed(operands[i]) && !operands[i]->storage->pending) {
            blocks[i] = array_data(operands[i]);
        } else {
            ArrayStream stream = stream_of(context, operands[i]);
            blocks[i] = stream_read(&stream, 0, count, rooms[i]);
        }
    }
    return run_element_loop(loop, count, blocks, array_data(target)) ? target : NULL;
}

/* An operand that can become the result, or NULL. If the loop gave up halfway, the general way
 * would need the operand as it was. */
static Array *spare_operand(const Eval *eval, const ElementLoop *loop, Array *const *operands)
{
    for (size_t i = 0; !loop->may_fail && i < loop->arity && i < eval->op->operand_count; i++) {
        Array *array = operands[i];
        if (eval->last_uses && eval->operands[i].array == array &&
            array->element == loop->scalar.to && !array->storage->pending &&
            array_is_packed(array) && eval_owns(eval, i))
            return array;
    }
    return NULL;
}

static Array *run_loop_now(const Eval *eval, const ElementLoop *loop, Array *const *operands,
                           bool may_overwrite)
{
    Context *context = eval->context;
    Array *target = may_overwrite ? spare_operand(eval, loop, operands) : NULL;
    target = target ?: array_new_dirty(context, loop->scalar.to, array_extents(operands[0]));
    if (array_count(target) <= LOOP_BLOCK)
        return run_short_loop(context, loop, operands, target);
    return run_loop_into(context, loop, operands, target) ? target : NULL;
}

/* What is the same along an axis in every operand is computed once. */
static Array *defer_without_repeats(const Eval *eval, const ElementLoop *loop,
                                    Array *const *operands)
{
    Context *context = eval->context;
    Integers whole = array_extents(operands[0]);
    Axes moving = 0;
    for (size_t i = 0; i < loop->arity; i++)
        for (size_t axis = 0; axis < whole.count; axis++)
            moving |= operands[i]->strides[axis] != 0 ? axis_bit(axis) : 0;
    if ((axes_longer_than_one(whole) & ~moving) == 0)
        return defer_loop(context, loop, operands);
    Array *parts[MOST_LOOP_OPERANDS] = {0};
    for (size_t i = 0; i < loop->arity; i++)
        parts[i] = array_view(context, operands[i], extents_along(context, whole, moving),
                              operands[i]->strides);
    return array_broadcast(context, map_loop(eval, loop, parts, false), whole, NULL);
}

Array *map_loop(const Eval *eval, const ElementLoop *loop, Array *const *operands,
                bool may_overwrite)
{
    int64_t count = array_count(operands[0]);
    for (size_t i = 0; i < loop->arity; i++)
        if (count == 0 || array_has_poison(operands[i]))
            return NULL;
    if (eval->may_defer && !loop->may_fail && count >= LEAST_DEFERRED)
        return defer_without_repeats(eval, loop, operands);
    return run_loop_now(eval, loop, operands, may_overwrite);
}

/* NULL where no loop applies, or where some element needs the general way. */
static Array *map_by_loop(const Mapping *mapping)
{
    Context *context = mapping->eval->context;
    const Scalar *scalar = mapping->scalar;
    ElementLoop loop;
    if (!find_element_loop(context, scalar, array_count(mapping->model), &loop))
        return NULL;
    Array *operands[MOST_LOOP_OPERANDS] = {0};
    for (size_t i = 0; i < loop.arity; i++) {
        Fact operand = mapping->operands[i];
        bool is_condition = scalar->meaning == MEANS_select && i == 0;
        operands[i] = operand.kind == FACT_ARRAY
                          ? operand.array
                          : array_splat(context, is_condition ? type_bool(context) : scalar->from,
                                        array_extents(mapping->model), operand);
    }
    return map_loop(mapping->eval, &loop, operands, mapping->may_overwrite);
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
    Array *array = mapping->scalar && !mapping->is_splat ? map_by_loop(mapping) : NULL;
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
