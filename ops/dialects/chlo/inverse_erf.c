/* Blocks of `erf_inv` in f32, which every normal random number passes through. As in
 * transcendentals.c, an estimate stands wherever it must round as inverse_erf does. */
#include <math.h>

#include "ops/dialects/chlo/chlo.h"

/* erf_inv(x) / x is a smooth function of w = -log(1 - x^2), which is below 16 for any f32. This is
 * its Chebyshev interpolant in sqrt(w + 9) - 4, highest power first, with an error under 2^-36. */
static const double coefficients[] = {
    -8.418411016464233e-05,  -4.389431948463122e-05, 0.0007295621714244287, -4.340252295757334e-05,
    -0.002546481584431604,   0.0014808068153797647,  0.003982337383301153,  -0.005007513196687796,
    -0.00037797393876341236, 0.005314140835404638,   -0.007339601252018235, 0.0058647983319133346,
    0.002629837811961507,    -0.016226185153935074,  0.023306002203999768,  -0.011164872804052095,
    -0.021073349560038437,   0.05599730005696173,    -0.06633874870995449,  0.03344452902445169,
    0.045995736080228486,    -0.18638247097578758,   1.4978952994860466,    2.4797721253314857};

#define GREATEST_ERROR 0x1p-35

/* The even and the odd powers are summed apart, which halves the chain of dependent steps. */
INLINE double interpolant(double t)
{
    double odd = coefficients[0];
    double even = coefficients[1];
#pragma GCC unroll 16
    for (size_t k = 2; k < COUNT_OF(coefficients); k += 2) {
        odd = odd * (t * t) + coefficients[k];
        even = even * (t * t) + coefficients[k + 1];
    }
    return odd * t + even;
}

DENSE_LOOP(complements, float, double, 1, out[i] = (1 - (double)x[i]) * (1 + (double)x[i]))
DENSE_LOOP(estimate, float, double, 1,
           out[i] = fabsf(x[i]) < 1 ? x[i] * interpolant(sqrt(9 - out[i]) - 4) : NAN)

static bool run_block(const ElementLoop *loop, size_t count, const void *const *operands,
                      void *result)
{
    const float *numbers = operands[0];
    _Alignas(CACHE_LINE) double wide[PADDED_BLOCK];
    _Alignas(CACHE_LINE) float singles[LOOP_BLOCK];
    complements(count, operands, wide);
    call_on_vectors(loop, count, wide, NULL);
    estimate(count, operands, wide);
    bool is_sure = round_estimates(count, wide, GREATEST_ERROR, singles);
    for (size_t i = 0; !is_sure && i < count; i++)
        if (isnan(singles[i]))
            singles[i] = (float)inverse_erf(numbers[i]);
    memcpy(result, singles, count * sizeof(float));
    return true;
}

bool find_inverse_erf_loop(Context *context, int64_t count, ElementLoop *loop)
{
    Scalar logarithm = {MEANS_log, .from = loop->scalar.from, .to = loop->scalar.to};
    if (logarithm.from->width != 32 || !find_element_loop(context, &logarithm, count, loop) ||
        !loop->on_vectors)
        return false;
    loop->scalar.meaning = NO_MEANING;
    loop->run = run_block;
    return true;
}
