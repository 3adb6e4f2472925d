/* Vectors of transcendental functions, through SLEEF.
 *
 * On floats narrower than f64, each of these is defined as the C library's f64 result, rounded.
 * SLEEF's f64 result is so close to that one that both nearly always round to the same number. The
 * few elements that lie too near a tie to tell are done again by the definition: Ziv's method. So
 * the bits do not depend on SLEEF's release, or on the vectors that the processor has. */
#include <stdio.h>

#include "ops/scalar/loops.h"
#include "ops/scalar/words.h"

#define SLEEF "libsleef.so.3"
/* Far more than the few last places of an f64 by which the two libraries can differ. */
#define GREATEST_ERROR 0x1p-44

static const struct Function {
    const char *name;
    /* SLEEF's bound on its error, in tenths of a last place. */
    int error;
} functions[MEANING_COUNT] = {
    [MEANS_exp] = {"exp", 10}, [MEANS_logistic] = {"exp", 10}, [MEANS_expm1] = {"expm1", 10},
    [MEANS_log] = {"log", 35}, [MEANS_log1p] = {"log1p", 10},  [MEANS_power] = {"pow", 10},
    [MEANS_sin] = {"sin", 35}, [MEANS_cos] = {"cos", 35},      [MEANS_tanh] = {"tanh", 35},
    [MEANS_erf] = {"erf", 10}, [MEANS_erfc] = {"erfc", 15},
};

#define VECTOR_CALLS(lanes, ...)                                                                \
    __VA_ARGS__ static void call_by_##lanes(const ElementLoop *loop, size_t count, double *x,   \
                                            const double *y)                                    \
    {                                                                                           \
        typedef double Lanes __attribute__((vector_size((lanes) * sizeof(double)), may_alias)); \
        Lanes (*of_one)(Lanes) = (Lanes(*)(Lanes))loop->on_vectors;                             \
        Lanes (*of_two)(Lanes, Lanes) = (Lanes(*)(Lanes, Lanes))loop->on_vectors;               \
        for (size_t i = 0; i < count; i += (lanes)) {                                           \
            Lanes *at = (Lanes *)(x + i);                                                       \
            *at = loop->arity == 1 ? of_one(*at) : of_two(*at, *(const Lanes *)(y + i));        \
        }                                                                                       \
    }

VECTOR_CALLS(2, )
VECTOR_CALLS(4, FOR_32_BYTE_VECTORS)
VECTOR_CALLS(8, FOR_64_BYTE_VECTORS)

void call_on_vectors(const ElementLoop *loop, size_t count, double *x, double *y)
{
    memset(x + count, 0, (PADDED_BLOCK - LOOP_BLOCK) * sizeof(double));
    if (loop->arity > 1)
        memset(y + count, 0, (PADDED_BLOCK - LOOP_BLOCK) * sizeof(double));
    size_t bytes = vector_bytes();
    if (bytes == 64)
        call_by_8(loop, count, x, y);
    else if (bytes == 32)
        call_by_4(loop, count, x, y);
    else
        call_by_2(loop, count, x, y);
}

VECTORISED static size_t round_counting_near_ties(size_t count, const double *restrict estimates,
                                                  double error, float *restrict singles)
{
    uint32_t near_ties = 0;
    for (size_t i = 0; i < count; i++) {
        float low = (float)(estimates[i] * (1 - error));
        float high = (float)(estimates[i] * (1 + error));
        singles[i] = low == high ? low : NAN;
        near_ties += low != high;
    }
    return near_ties;
}

bool round_estimates(size_t count, const double *estimates, double error, float *singles)
{
    return round_counting_near_ties(count, estimates, error, singles) == 0;
}

DENSE_LOOP(finish_logistic, double, double, 1, out[i] = 1 / (1 + x[i]))

/* exp is 0 or infinite in f32 beyond these, and in f64 it would be slow with subnormal numbers. */
#define CLAMPED(x) ((x) < -200 ? -200 : (x) > 200 ? 200 : (x))
DENSE_LOOP(start_exp, float, double, 1, out[i] = CLAMPED(x[i]))
DENSE_LOOP(start_logistic, float, double, 1, out[i] = CLAMPED(-x[i]))
DENSE_LOOP(start_other, float, double, 1, out[i] = x[i])

/* NaN where the definition must decide. False if there is any. */
static bool estimate(const ElementLoop *loop, size_t count, const void *const *operands,
                     float *singles)
{
    Meaning meaning = loop->scalar.meaning;
    DenseLoop *start = meaning == MEANS_exp ? start_exp : start_other;
    if (meaning == MEANS_logistic)
        start = start_logistic;
    _Alignas(CACHE_LINE) double wide[2][PADDED_BLOCK];
    for (size_t k = 0; k < loop->arity; k++)
        start(count, &operands[k], wide[k]);
    call_on_vectors(loop, count, wide[0], wide[1]);
    if (meaning == MEANS_logistic)
        finish_logistic(count, (const void *[]){wide[0]}, wide[0]);
    return round_estimates(count, wide[0], GREATEST_ERROR, singles);
}

static uint64_t by_definition(const ElementLoop *loop, const void *const *operands, size_t i)
{
    size_t size = loop->scalar.from->size;
    Fact facts[2];
    for (size_t k = 0; k < loop->arity; k++)
        facts[k] = fact_word(word_load((const uint8_t *)operands[k] + i * size, size));
    return apply_float(NULL, &loop->scalar, facts).word;
}

static bool run_on_singles(const ElementLoop *loop, size_t count, const void *const *operands,
                           void *result)
{
    _Alignas(CACHE_LINE) float singles[LOOP_BLOCK];
    bool is_sure = estimate(loop, count, operands, singles);
    for (size_t i = 0; !is_sure && i < count; i++)
        if (isnan(singles[i]))
            singles[i] = single_from_bits(by_definition(loop, operands, i));
    memcpy(result, singles, count * sizeof(float));
    return true;
}

/* Rounding again is wrong only from a tie, which has few digits and is not itself a half. */
DENSE_LOOP(find_ties, float, uint8_t, 2,
           out[i] = (x[i] != y[i]) &
                    (isnan(x[i]) | (((uint32_t)single_to_bits(x[i]) & 0xfff) == 0)))

static bool run_on_halves(const ElementLoop *loop, size_t count, const void *const *operands,
                          void *result)
{
    DenseLoop *widen = widening_loop(loop->scalar.from);
    _Alignas(CACHE_LINE) float wide[2][LOOP_BLOCK];
    _Alignas(CACHE_LINE) float singles[LOOP_BLOCK];
    uint16_t halves[LOOP_BLOCK];
    uint8_t ties[LOOP_BLOCK];
    for (size_t k = 0; k < loop->arity; k++)
        widen(count, &operands[k], wide[k]);
    estimate(loop, count, (const void *[]){wide[0], wide[1]}, singles);
    narrowing_loop(loop->scalar.from)(count, (const void *[]){singles}, halves);
    widen(count, (const void *[]){halves}, wide[0]);
    find_ties(count, (const void *[]){singles, wide[0]}, ties);
    for (uint8_t *tie = ties; (tie = memchr(tie, 1, count - (size_t)(tie - ties))); tie++)
        halves[tie - ties] = (uint16_t)by_definition(loop, operands, (size_t)(tie - ties));
    memcpy(result, halves, count * sizeof(uint16_t));
    return true;
}

/* Loading it takes nearly as long as the rest of a small command. */
static void *load_function(Meaning meaning)
{
    char name[32];
    snprintf(name, sizeof name, "Sleef_%sd%zu_u%d", functions[meaning].name,
             vector_bytes() / sizeof(double), functions[meaning].error);
    return library_symbol(SLEEF, name);
}

bool has_vector_function(const Scalar *scalar)
{
    return functions[scalar->meaning].name &&
           (is_single(scalar->from) || widening_loop(scalar->from));
}

bool find_transcendental_loop(Context *context, ElementLoop *loop)
{
    Meaning meaning = loop->scalar.meaning;
    const Type *type = loop->scalar.from;
    if (!has_vector_function(&loop->scalar))
        return false;
    if (!context->vector_functions)
        context->vector_functions = NEW_ARRAY(&context->arena, void *, MEANING_COUNT);
    void **function = &context->vector_functions[meaning];
    *function = *function ?: load_function(meaning);
    if (!*function)
        return false;
    loop->on_vectors = (void (*)(void))(*function);
    loop->run = is_single(type) ? run_on_singles : run_on_halves;
    return true;
}
