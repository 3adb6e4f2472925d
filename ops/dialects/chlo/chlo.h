#pragma once

#include "ops/dialects/stablehlo/operation.h"

extern const Operation chlo_zeta, chlo_polygamma, chlo_next_after;
extern const OpDef chlo_broadcast_rows[];

/* The special functions that libm lacks, in double precision. */

/* The inverse of erf. */
double inverse_erf(double x);
/* The logarithm of the absolute value of the gamma function. */
double log_gamma(double x);
/* The derivative of log_gamma, and the nth derivative of that. */
double digamma(double x);
double polygamma(double n, double x);
/* Hurwitz's zeta function: the sum of (q + k)^-s over all k from 0. */
double hurwitz_zeta(double s, double q);
/* The modified Bessel function of the first kind and first order, times e^-|x|. */
double scaled_bessel_i1(double x);

/* Fills in a loop that has its two types, if it is worth having for so many elements. */
bool find_inverse_erf_loop(Context *context, int64_t count, ElementLoop *loop);
