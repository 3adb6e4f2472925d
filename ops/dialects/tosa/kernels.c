#include "ops/dialects/tosa/kernels.h"

#include "attrs/array/observer.h"

void refuse_type(const Eval *eval, const Type *type)
{
    unsupported(eval, "has no semantics in Pleat for '%s'", type_text(type));
}

static const Type *plain_element(const Eval *eval, const Type *type)
{
    const Type *element = type_scalar(type);
    if (!element->is_word || element->width == 0 || element->kind == TYPE_COMPLEX)
        refuse_type(eval, type);
    return element;
}

Array *tensor_operand(const Eval *eval, size_t operand)
{
    plain_element(eval, eval->op->operands[operand]->type);
    return eval_array_at(eval, operand);
}

const Type *result_element(const Eval *eval, size_t result)
{
    return plain_element(eval, eval->op->results[result].type);
}

Array *zero_point(const Eval *eval, size_t operand)
{
    const Array *array = tensor_operand(eval, operand);
    const Type *type = array->element;
    Fact value = array_nth(eval->context, array, 0);
    bool is_zero = fact_is_number(value) &&
                   (holds_floats(array) ? number_to_double(type, value) == 0 : value.word == 0);
    DEMAND(eval, is_zero || (!holds_floats(array) && type->width == 8),
           "has the zero point %s, but that of '%s' must be 0",
           fact_text(eval->context, type, value), type_text(type));
    return scalar_array(eval, type, value);
}

Array *scalar_array(const Eval *eval, const Type *type, Fact value)
{
    return array_splat(eval->context, type, (Integers){0}, value);
}

Array *number_like(const Eval *eval, const Array *model, int64_t number)
{
    const Type *type = model->element;
    return scalar_array(eval, type,
                        holds_floats(model)
                            ? number_from_double(eval->context, type, (double)number)
                            : number_from_integer(eval->context, type, number));
}

static Integers joint_extents(Context *context, Arrays arrays)
{
    size_t rank = 0;
    for (size_t i = 0; i < arrays.count; i++)
        rank = (size_t)larger((int64_t)rank, (int64_t)arrays.items[i]->rank);
    int64_t *extents = SCRATCH_ROOM(context, int64_t, rank);
    for (size_t axis = 0; axis < rank; axis++) {
        extents[axis] = 1;
        for (size_t i = 0; i < arrays.count; i++) {
            const Array *array = arrays.items[i];
            if (axis + array->rank >= rank && extents[axis] == 1)
                extents[axis] = array->extents[axis + array->rank - rank];
        }
    }
    return (Integers){extents, rank};
}

Array *compute(const Eval *eval, Meaning meaning, Arrays operands)
{
    Context *context = eval->context;
    Integers extents = joint_extents(context, operands);
    Fact facts[MOST_ARRAYS];
    for (size_t i = 0; i < operands.count; i++)
        facts[i] = fact_array(array_broadcast(context, operands.items[i], extents, NULL));
    const Type *from = operands.items[operands.count - 1]->element;
    const Type *to = meaning_is(meaning, COMPARISON) ? type_bool(context) : from;
    return map_scalar(eval, &(Scalar){meaning, .from = from, .to = to}, facts).array;
}

Array *arithmetic(const Eval *eval, Meaning meaning, Array *a, Array *b)
{
    if (holds_floats(a))
        meaning = meaning == MEANS_add        ? MEANS_float_add
                  : meaning == MEANS_subtract ? MEANS_float_subtract
                                              : MEANS_float_multiply;
    return compute(eval, meaning, ARRAYS(a, convert_array(eval, b, a->element)));
}

Meaning with_nan_mode(const Op *op, Meaning meaning)
{
    bool is_extreme = meaning == MEANS_maximum || meaning == MEANS_minimum;
    if (!is_extreme || !has_keyword(op, "nan_mode", "IGNORE"))
        return meaning;
    return meaning == MEANS_maximum ? MEANS_maximum_number : MEANS_minimum_number;
}

Meaning extreme_meaning(const Op *op, const Type *element, bool is_maximum)
{
    if (element->kind == TYPE_FLOAT)
        return with_nan_mode(op, is_maximum ? MEANS_maximum : MEANS_minimum);
    if (element->signedness == UNSIGNED || element->width == 1)
        return is_maximum ? MEANS_max_unsigned : MEANS_min_unsigned;
    return is_maximum ? MEANS_max_signed : MEANS_min_signed;
}

/* Sums. */

const Type *accumulator_type(Context *context, const Type *element, int64_t bits)
{
    if (element->kind == TYPE_FLOAT)
        return element->width < 32 ? type_float(context, "f32") : element;
    return type_integer(context, bits < 32 ? 32 : 64);
}

Array *centered_operand(const Eval *eval, size_t operand, size_t zero, const Type *accumulator)
{
    Array *array = convert_array(eval, tensor_operand(eval, operand), accumulator);
    Array *center = zero_point(eval, zero);
    if (holds_floats(center) || first_integer(eval, center) == 0)
        return array;
    return arithmetic(eval, MEANS_subtract, array, center);
}

static Integer same_integer(IntegerCall *call)
{
    return call->x[0];
}

void return_sums(const Eval *eval, Array *sums)
{
    const Type *element = result_element(eval, 0);
    if (holds_floats(sums) || sums->element == element)
        sums = convert_array(eval, sums, element);
    else
        sums = map_integers(eval, same_integer, NULL, ARRAYS(sums));
    eval_return(eval, array_reshape(eval->context, sums, result_extents(eval, 0)));
}

/* Integers. */

Integer exact_sum(IntegerCall *call)
{
    return call->x[0] + call->x[1];
}

Integer saturated(Integer value, unsigned width, bool is_unsigned)
{
    Integer greatest = word_mask(width - !is_unsigned);
    Integer least = is_unsigned ? 0 : -greatest - 1;
    return value < least ? least : value > greatest ? greatest : value;
}

Integer shift_rounding(Integer value, Integer shift)
{
    return shift == 0 ? value : ((value >> (shift - 1)) + 1) >> 1;
}

Integer first_integer(const Eval *eval, const Array *array)
{
    Fact element = array_nth(eval->context, array, 0);
    DEMAND(eval, element.kind == FACT_WORD, "needs an integer, but is given poison");
    return integer_of(array->element, element.word);
}

static _Noreturn void report_broken(const Eval *eval, const char *requirement, Arrays operands,
                                    int64_t n)
{
    Context *context = eval->context;
    Integers extents = array_extents(operands.items[0]);
    int64_t position[MAX_RANK];
    for (size_t axis = extents.count; axis-- > 0; n /= extents.items[axis])
        position[axis] = n % extents.items[axis];
    Text values = text_in(&context->scratch);
    for (size_t i = 0; i < operands.count; i++) {
        put_separator(&values, i);
        put_fact(&values, operands.items[i]->element,
                 array_at(context, operands.items[i], position));
    }
    undefined(eval, "requires that %s, but has %s at %s", requirement, text_string(&values).bytes,
              integers_text(context, (Integers){position, extents.count}));
}

static bool has_poison_at(Context *context, Arrays operands, int64_t n)
{
    for (size_t i = 0; i < operands.count; i++)
        if (array_nth(context, operands.items[i], n).kind == FACT_POISON)
            return true;
    return false;
}

/* The operands are packed, or are splats. */
static void map_packed(const Eval *eval, IntegerFunction *function, IntegerCall *call,
                       Arrays operands, const Array *result)
{
    const uint8_t *starts[MOST_ARRAYS];
    size_t steps[MOST_ARRAYS];
    bool has_poison = false;
    for (size_t i = 0; i < operands.count; i++) {
        array_compute(eval->context, operands.items[i]);
        starts[i] = array_data(operands.items[i]);
        steps[i] = array_is_splat(operands.items[i]) ? 0 : operands.items[i]->element->size;
        has_poison |= array_has_poison(operands.items[i]);
    }
    uint8_t *results = array_data(result);
    size_t size = call->result->size;
    for (int64_t n = 0, count = array_count(result); n < count; n++) {
        if (has_poison && has_poison_at(eval->context, operands, n)) {
            array_set(eval->context, result, n, POISON);
            continue;
        }
        for (size_t i = 0; i < operands.count; i++) {
            const Type *type = operands.items[i]->element;
            call->x[i] = integer_of(type, word_load(starts[i] + n * steps[i], type->size));
        }
        Integer value = function(call);
        if (call->broken || wrapped(call, value) != value)
            report_broken(eval, call->broken ?: "the result fits its type", operands, n);
        word_store(results + n * size, size, (uint64_t)value & word_mask(call->result->width));
    }
}

Array *map_integers(const Eval *eval, IntegerFunction *function, const void *data, Arrays operands)
{
    Context *context = eval->context;
    IntegerCall call = {.result = result_element(eval, 0), .data = data};
    Integers extents = joint_extents(context, operands);
    Array *packed[MOST_ARRAYS];
    bool is_splat = true;
    for (size_t i = 0; i < operands.count; i++) {
        if (holds_floats(operands.items[i]) || call.result->kind == TYPE_FLOAT)
            unsupported(eval, "has no semantics in Pleat for floats mixed with integers");
        packed[i] = array_broadcast(context, operands.items[i], extents, NULL);
        if (!array_is_splat(packed[i])) {
            packed[i] = array_pack(context, packed[i]);
            is_splat = false;
        }
    }
    Array *result = array_new(context, call.result, is_splat ? (Integers){0} : extents);
    map_packed(eval, function, &call, (Arrays){packed, operands.count}, result);
    result = array_broadcast(context, result, extents, NULL);
    report_write(context, (ArrayWrite){(const Array *[]){result}, (const Array **)packed, 1,
                                       operands.count});
    return result;
}
