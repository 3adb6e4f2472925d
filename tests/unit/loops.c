/* Each loop over a block must give every element the bits that it would get by itself. */

#include <math.h>

#include "interp/equivalence/check.h"
#include "ops/dialects/chlo/chlo.h"
#include "tests/unit/unit.h"

/* Not a whole number of vectors. */
enum { LENGTH = 301 };

static Array *new_block(Context *context, const Type *type)
{
    return array_new(context, type, (Integers){&(int64_t){LENGTH}, 1});
}

/* Every second float is of an everyday size, where functions are neither flat nor infinite. */
static Fact sample(Context *context, const Type *type, int64_t i, uint64_t *state)
{
    if (type->kind == TYPE_COMPLEX)
        return complex_from_parts(context, type, sample(context, type->element, i, state),
                                  sample(context, type->element, i, state));
    if (type->kind != TYPE_FLOAT || i % 2)
        return random_number(context, type, state);
    return number_from_double(context, type, (double)(int32_t)next_random(state) * 0x1p-29);
}

static Array *random_block(Context *context, const Type *type, uint64_t *state)
{
    Array *block = new_block(context, type);
    for (int64_t i = 0; i < LENGTH; i++)
        array_set(context, block, i, sample(context, type, i, state));
    return block;
}

static void check_loop(Context *context, Scalar scalar, uint64_t *state)
{
    ElementLoop loop;
    if (!find_element_loop(context, &scalar, LENGTH, &loop) || loop.may_fail)
        return;
    Array *blocks[] = {
        random_block(context, scalar.meaning == MEANS_select ? type_bool(context) : scalar.from,
                     state),
        random_block(context, scalar.from, state), random_block(context, scalar.from, state)};
    Array *results = new_block(context, scalar.to);
    const void *data[] = {array_data(blocks[0]), array_data(blocks[1]), array_data(blocks[2])};
    bool agrees = run_element_loop(&loop, LENGTH, data, array_data(results));
    for (int64_t i = 0; i < LENGTH; i++) {
        Fact operands[3];
        Fact expected;
        for (size_t k = 0; k < 3; k++)
            operands[k] = array_get(context, blocks[k], i);
        scalar_apply(context, &scalar, operands, &expected);
        agrees &= scalar_refines(context, scalar.to, expected, array_get(context, results, i));
    }
    CHECK(agrees, "%s from %s to %s", meaning_laws[scalar.meaning].name, type_text(scalar.from),
          type_text(scalar.to));
}

enum { TYPE_COUNT = 12, FIRST_FLOAT = 6 };

static const Type *nth_type(Context *context, size_t n)
{
    static const unsigned widths[FIRST_FLOAT] = {1, 4, 8, 16, 32, 64};
    static const char *const floats[] = {"f8E4M3FN", "f8E5M2", "f16", "bf16", "f32", "f64"};
    return n < FIRST_FLOAT ? type_integer(context, widths[n])
                           : type_float(context, floats[n - FIRST_FLOAT]);
}

TEST(loops_agree_with_scalars_at_every_type)
{
    uint64_t state = 1;
    for (Meaning meaning = NO_MEANING + 1; meaning < MEANING_COUNT; meaning++)
        for (size_t n = 0; n < TYPE_COUNT; n++)
            if (meaning_is(meaning, SELECTION | (n < FIRST_FLOAT ? OF_INTEGERS : OF_FLOATS)))
                check_loop(context, scalar_at(context, meaning, nth_type(context, n), 0), &state);
}

static bool suits(View view, size_t n)
{
    return view != VIEW_bits && (view == VIEW_float) == (n >= FIRST_FLOAT);
}

TEST(conversion_loops_agree_with_scalars)
{
    uint64_t state = 2;
    for (Meaning meaning = NO_MEANING + 1; meaning < MEANING_COUNT; meaning++) {
        const Laws *laws = &meaning_laws[meaning];
        for (size_t n = 0; laws->family == CONVERSION && n < (size_t)TYPE_COUNT * TYPE_COUNT; n++)
            if (suits(laws->view, n / TYPE_COUNT) && suits(laws->result_view, n % TYPE_COUNT))
                check_loop(context,
                           (Scalar){meaning, .from = nth_type(context, n / TYPE_COUNT),
                                    .to = nth_type(context, n % TYPE_COUNT)},
                           &state);
    }
}

/* Every half survives f32, and the f32 on and beside each tie round as they do by themselves. */
static bool rounds_around(const Type *type, uint16_t half)
{
    uint16_t pair[] = {half, half + 1};
    float wide[2];
    widening_loop(type)(2, (const void *[]){pair}, wide);
    float tie = wide[0] / 2 + wide[1] / 2;
    float near[] = {wide[0], tie, nextafterf(tie, 0), nextafterf(tie, INFINITY)};
    uint16_t narrow[COUNT_OF(near)];
    narrowing_loop(type)(COUNT_OF(near), (const void *[]){near}, narrow);
    bool agrees = narrow[0] == half;
    for (size_t i = 0; i < COUNT_OF(near); i++)
        agrees &= isnan(near[i]) || narrow[i] == float_from_double(type->format, near[i]);
    return agrees;
}

TEST(halves_round_at_every_tie)
{
    const Type *types[] = {type_float(context, "f16"), type_float(context, "bf16")};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t wrong = 0;
        for (uint32_t half = 0; half <= UINT16_MAX; half++)
            wrong += !rounds_around(types[i], (uint16_t)half);
        CHECK(wrong == 0, "%zu of %s", wrong, type_text(types[i]));
    }
}

TEST(an_estimate_near_a_tie_is_doubted)
{
    const double estimates[] = {1 + 0x1p-24 + 0x1p-50, 1 + 0x1p-24 + 0x1p-30, 0, INFINITY};
    float singles[COUNT_OF(estimates)];
    CU_ASSERT_FALSE(round_estimates(COUNT_OF(estimates), estimates, 0x1p-44, singles));
    CU_ASSERT(isnan(singles[0]) && singles[1] == 1 + 0x1p-23F);
    CU_ASSERT(singles[2] == 0 && singles[3] == INFINITY);
}

static bool has_same_parts(Context *context, const Type *type, Fact a, Fact b)
{
    if (type->kind != TYPE_COMPLEX)
        return scalar_refines(context, type, a, b);
    for (unsigned part = 0; part < 2; part++)
        if (!has_same_parts(context, type->element, complex_part(context, type, a, part),
                            complex_part(context, type, b, part)))
            return false;
    return true;
}

static void check_complex_loop(Context *context, ComplexFunction function, const Type *part)
{
    uint64_t state = function;
    const Type *type = type_intern(context, &(Type){TYPE_COMPLEX, .element = part});
    Array *left = random_block(context, type, &state);
    Array *right = random_block(context, type, &state);
    bool gives_part = function >= COMPLEX_REAL && function <= COMPLEX_ANGLE;
    Array *results = new_block(context, gives_part ? part : type);
    bool agrees = complex_dense_loop(function, part)(
        LENGTH, (const void *[]){array_data(left), array_data(right)}, array_data(results));
    for (int64_t i = 0; i < LENGTH; i++) {
        Fact pair[] = {array_get(context, left, i), array_get(context, right, i)};
        agrees &=
            has_same_parts(context, results->element, complex_apply(context, function, type, pair),
                           array_get(context, results, i));
    }
    CHECK(agrees, "function %d on %s", function, type_text(type));
}

TEST(complex_loops_agree_with_scalars)
{
    for (ComplexFunction function = 0; function < COMPLEX_FUNCTION_COUNT; function++)
        for (size_t n = FIRST_FLOAT; n < TYPE_COUNT; n++)
            if (complex_dense_loop(function, nth_type(context, n)))
                check_complex_loop(context, function, nth_type(context, n));
}

TEST(inverse_erf_loop_agrees_with_scalars)
{
    const Type *type = type_float(context, "f32");
    ElementLoop loop = {{.from = type, .to = type}};
    CU_ASSERT_FATAL(find_inverse_erf_loop(context, LOOP_BLOCK, &loop));
    float numbers[LOOP_BLOCK] = {0, -0.0F, 1, -1, 0x1p-149F};
    for (int i = 5; i < LOOP_BLOCK; i++)
        numbers[i] = i % 2 ? (float)i / -LOOP_BLOCK : 1 - exp2f((float)i * -24 / LOOP_BLOCK);
    float results[LOOP_BLOCK];
    run_element_loop(&loop, LOOP_BLOCK, (const void *[]){numbers}, results);
    for (int i = 0; i < LOOP_BLOCK; i++)
        CHECK(single_to_bits(results[i]) == single_to_bits((float)inverse_erf(numbers[i])), "of %a",
              numbers[i]);
}
