/* Greedy shrinking: first the circumstances, then the dynamic extents, then each number in turn. */
#include "interp/equivalence/check.h"

enum { MOST_TRIES = 5000, MOST_CLEARED_BITS = 128, MOST_STEPS = 16000000 };

typedef struct Shrinker {
    Context *context;
    const Pair *pair;
    const Sampler *sampler;
    Types types;
    TrialInput *input;
    int64_t tries_left, steps_left;
} Shrinker;

/* A number in the input: an argument, or one of its elements. */
typedef struct InputNumber {
    const Type *type;
    Fact *argument;
    int64_t place;
} InputNumber;

static bool is_spent(const Shrinker *shrinker)
{
    return shrinker->tries_left <= 0 || shrinker->steps_left < 0;
}

static bool still_differs(Shrinker *shrinker, const TrialInput *input)
{
    if (is_spent(shrinker))
        return false;
    Temporaries mark = temporaries_mark(shrinker->context);
    Finding finding = try_input(shrinker->pair, input);
    temporaries_drop(shrinker->context, mark);
    shrinker->tries_left--;
    shrinker->steps_left -= finding.steps;
    return finding.verdict == DIFFERS;
}

static bool try_instead(Shrinker *shrinker, const TrialInput *input)
{
    if (!still_differs(shrinker, input))
        return false;
    *shrinker->input = *input;
    return true;
}

static void shrink_circumstances(Shrinker *shrinker)
{
    TrialInput plainer = *shrinker->input;
    plainer.gap = 0;
    if (shrinker->input->gap)
        try_instead(shrinker, &plainer);
    plainer = *shrinker->input;
    plainer.changes_globals = false;
    if (shrinker->input->changes_globals)
        try_instead(shrinker, &plainer);
    plainer = *shrinker->input;
    plainer.shift = 0;
    if (shrinker->input->shift)
        try_instead(shrinker, &plainer);
}

static bool is_dynamic(const Shrinker *shrinker, size_t i, size_t axis)
{
    const Type *type = shrinker->types.items[i];
    Fact given = given_value(shrinker->sampler, i);
    return type_is_shaped(type) && type->kind != TYPE_VECTOR &&
           (fact_rank(type, given) == UNRANKED ||
            fact_static_extent(shrinker->context, type, given, axis) == DYNAMIC);
}

/* Axes that are equally long often must be, so they are all cut at once. */
static bool cut_axes(Shrinker *shrinker, int64_t extent, int64_t shorter)
{
    static const int64_t origin[MAX_RANK];
    Context *context = shrinker->context;
    TrialInput input = *shrinker->input;
    input.values = COPY_ARRAY(&context->scratch, input.values, shrinker->types.count);
    for (size_t i = 0; i < shrinker->types.count; i++) {
        if (input.values[i].kind != FACT_ARRAY)
            continue;
        const Array *array = input.values[i].array;
        int64_t *extents = COPY_ARRAY(&context->scratch, array->extents, array->rank);
        for (size_t axis = 0; axis < array->rank; axis++)
            if (extents[axis] == extent && is_dynamic(shrinker, i, axis))
                extents[axis] = shorter;
        input.values[i].array = array_slice(context, array, origin, extents, NULL);
    }
    return try_instead(shrinker, &input);
}

static void shrink_extents(Shrinker *shrinker, size_t i)
{
    for (size_t axis = 0; axis < shrinker->input->values[i].array->rank; axis++) {
        int64_t extent = shrinker->input->values[i].array->extents[axis];
        for (int64_t cut = extent; cut > 0 && is_dynamic(shrinker, i, axis);) {
            if (cut <= extent && cut_axes(shrinker, extent, extent - cut))
                extent -= cut;
            else
                cut /= 2;
        }
    }
}

static Fact read_cell(Context *context, InputNumber cell)
{
    return cell.argument->kind == FACT_ARRAY ? array_get(context, cell.argument->array, cell.place)
                                             : *cell.argument;
}

static void write_cell(Context *context, InputNumber cell, Fact number)
{
    if (cell.argument->kind == FACT_ARRAY)
        array_set(context, cell.argument->array, cell.place, number);
    else
        *cell.argument = number;
}

/* True if the cell now holds that number. */
static bool try_number(Shrinker *shrinker, InputNumber cell, Fact number)
{
    mpz_ptr bound = value_bound(shrinker->context, cell.type);
    if (bound && mpz_cmp(number_to_big(shrinker->context, cell.type, number, false), bound) >= 0)
        return false;
    Fact old = read_cell(shrinker->context, cell);
    write_cell(shrinker->context, cell, number);
    if (fact_equal(old, number) || still_differs(shrinker, shrinker->input))
        return true;
    write_cell(shrinker->context, cell, old);
    return false;
}

static Fact small_number(Context *context, const Type *type, int value)
{
    return type->kind == TYPE_FLOAT ? number_from_double(context, type, value)
                                    : number_from_integer(context, type, value);
}

static void clear_bits(Shrinker *shrinker, InputNumber cell)
{
    Context *context = shrinker->context;
    for (int64_t bit = smaller(cell.type->width, MOST_CLEARED_BITS); bit-- > 0;) {
        mpz_ptr bits = number_to_big(context, cell.type, read_cell(context, cell), false);
        mpz_clrbit(bits, (mp_bitcnt_t)bit);
        try_number(shrinker, cell, number_from_big(context, cell.type, bits));
    }
}

/* Of the powers of two, the least that will do. */
static bool try_powers(Shrinker *shrinker, InputNumber cell)
{
    Context *context = shrinker->context;
    size_t length =
        mpz_sizeinbase(number_to_big(context, cell.type, read_cell(context, cell), false), 2);
    for (size_t bit = 1; bit < length && bit < MOST_CLEARED_BITS; bit++) {
        mpz_ptr power = big_new(context);
        mpz_ui_pow_ui(power, 2, bit);
        if (try_number(shrinker, cell, number_from_big(context, cell.type, power)))
            return true;
    }
    return false;
}

static void shrink_cell(Shrinker *shrinker, InputNumber cell)
{
    static const int simplest[] = {0, 1, -1};
    bool is_integer = type_is_integer_or_index(cell.type);
    if (!is_integer && cell.type->kind != TYPE_FLOAT)
        return;
    for (size_t i = 0; i < COUNT_OF(simplest); i++)
        if (try_number(shrinker, cell, small_number(shrinker->context, cell.type, simplest[i])))
            return;
    if (fact_is_number(read_cell(shrinker->context, cell)) &&
        !(is_integer && try_powers(shrinker, cell)))
        clear_bits(shrinker, cell);
}

/* Zeroes a run of elements if it can, and else each half of it in turn. */
static void shrink_run(Shrinker *shrinker, Fact *argument, int64_t first, int64_t count)
{
    if (count == 0 || is_spent(shrinker))
        return;
    Context *context = shrinker->context;
    Array *array = argument->array;
    if (count == 1) {
        shrink_cell(shrinker, (InputNumber){array->element, argument, first});
        return;
    }
    Temporaries mark = temporaries_mark(context);
    Array *run = array_view(context, array, (Integers){&count, 1}, (int64_t[]){1});
    run->offset = first;
    Array *saved = array_clone(context, run);
    array_copy(context, run, array_new(context, array->element, array_extents(run)));
    bool is_zeroed = still_differs(shrinker, shrinker->input);
    if (!is_zeroed)
        array_copy(context, run, saved);
    temporaries_drop(context, mark);
    if (is_zeroed)
        return;
    shrink_run(shrinker, argument, first, count / 2);
    shrink_run(shrinker, argument, first + count / 2, count - count / 2);
}

static void shrink_value(Shrinker *shrinker, size_t i)
{
    Fact *value = &shrinker->input->values[i];
    if (!type_is_shaped(shrinker->types.items[i])) {
        shrink_cell(shrinker, (InputNumber){shrinker->types.items[i], value});
        return;
    }
    value->array = array_clone(shrinker->context, value->array);
    shrink_run(shrinker, value, 0, array_count(value->array));
}

void shrink_input(const Pair *pair, const Sampler *sampler, TrialInput *input)
{
    Types types = subject_type(&pair->before)->inputs;
    Shrinker shrinker = {sampler->context, pair, sampler, types, input, MOST_TRIES, MOST_STEPS};
    shrink_circumstances(&shrinker);
    for (size_t i = 0; i < types.count; i++)
        if (input->values[i].kind == FACT_ARRAY)
            shrink_extents(&shrinker, i);
    if (try_input(pair, input).exceeds_rounding)
        return;
    /* Other numbers may be extreme. */
    input->is_tame = false;
    for (size_t i = 0; i < types.count; i++)
        if (!fact_is_constant(given_value(sampler, i)))
            shrink_value(&shrinker, i);
}
