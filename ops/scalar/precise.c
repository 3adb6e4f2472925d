#include "ops/scalar/precise.h"

void precise_set(Context *context, mpfr_ptr precise, const Type *type, Fact number)
{
    Unpacked unpacked = float_unpack(type->format, number_float_bits(number));
    if (unpacked.class == FLOAT_NAN) {
        mpfr_set_nan(precise);
    } else if (unpacked.class == FLOAT_INFINITE) {
        mpfr_set_inf(precise, 1);
    } else {
        mpz_ptr significand = big_new(context);
        mpz_import(significand, 1, -1, sizeof(FloatBits), 0, 0, &unpacked.significand);
        mpfr_set_z_2exp(precise, significand, unpacked.exponent, MPFR_RNDZ);
    }
    mpfr_setsign(precise, precise, unpacked.is_negative, MPFR_RNDZ);
}

Fact precise_round(Context *context, const Type *type, mpfr_srcptr precise, int ternary,
                   Rounding rounding)
{
    Unpacked number = {.is_negative = !mpfr_nan_p(precise) && mpfr_signbit(precise)};
    if (mpfr_regular_p(precise)) {
        mpz_ptr significand = big_new(context);
        number.exponent = mpfr_get_z_2exp(significand, precise);
        mpz_export(&number.significand, NULL, -1, sizeof(FloatBits), 0, 0, significand);
        number.significand |= ternary != 0;
    } else if (!mpfr_zero_p(precise)) {
        number.class = mpfr_nan_p(precise) ? FLOAT_NAN : FLOAT_INFINITE;
    }
    return number_from_float_bits(context, type, float_pack(type->format, number, rounding));
}
