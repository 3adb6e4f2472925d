/* Chooses the quickest loop for a meaning, and has the general ones. */
#include "ops/scalar/loops.h"

#include "ops/scalar/words.h"

static bool convert_each(const ElementLoop *loop, size_t count, const void *const *operands,
                         void *result)
{
    const Scalar *scalar = &loop->scalar;
    const uint8_t *from = operands[0];
    for (size_t i = 0; i < count; i++) {
        uint64_t word = word_load(from + i * scalar->from->size, scalar->from->size);
        if (!convert_word(scalar, word, &word))
            return false;
        word_store((uint8_t *)result + i * scalar->to->size, scalar->to->size, word);
    }
    return true;
}

static bool resize_through_doubles(const ElementLoop *loop, size_t count,
                                   const void *const *operands, void *result)
{
    const Scalar *scalar = &loop->scalar;
    double wide[LOOP_BLOCK];
    floats_to_doubles(scalar->from->format, scalar->from->size, count, operands[0], wide);
    floats_from_doubles(scalar->to->format, scalar->to->size, count, wide, result);
    return true;
}

static bool run_on_doubles(const ElementLoop *loop, size_t count, const void *const *operands,
                           void *result)
{
    const Type *type = loop->scalar.from;
    double wide[2][LOOP_BLOCK];
    for (size_t k = 0; k < loop->arity; k++)
        floats_to_doubles(type->format, type->size, count, operands[k], wide[k]);
    const void *widened[] = {wide[0], wide[1]};
    if (loop->scalar.to != type)
        return loop->dense(count, widened, result);
    loop->dense(count, widened, wide[0]);
    floats_from_doubles(type->format, type->size, count, wide[0], result);
    return true;
}

/* A float narrower than f64 is computed as one, and rounded. Only fma would be rounded wrongly. */
static bool find_general_loop(ElementLoop *loop)
{
    const Scalar *scalar = &loop->scalar;
    loop->is_costly = true;
    if (scalar->meaning == MEANS_resize_float && scalar->rounding == ROUND_NEAREST_EVEN) {
        loop->run = resize_through_doubles;
    } else if (meaning_is(scalar->meaning, CONVERSION)) {
        loop->run = convert_each;
        loop->may_fail = scalar->flags || scalar->meaning == MEANS_float_to_signed ||
                         scalar->meaning == MEANS_float_to_unsigned;
    } else if (meaning_is(scalar->meaning, OF_FLOATS) && loop->arity <= 2) {
        loop->dense = dense_loop_of_size(scalar->meaning, sizeof(double));
        loop->run = run_on_doubles;
    }
    return loop->run != NULL;
}

/* Whether the processor does it in an instruction or two. */
static bool is_cheap(Meaning meaning)
{
    const Laws *laws = &meaning_laws[meaning];
    return laws->family & (COMPARISON | CONVERSION | SELECTION) || laws->commutes ||
           meaning == MEANS_subtract || meaning == MEANS_float_subtract ||
           meaning == MEANS_float_negate || meaning == MEANS_float_absolute;
}

bool find_element_loop(Context *context, const Scalar *scalar, int64_t count, ElementLoop *loop)
{
    /* A command that folds a few short vectors should not have to load a library. */
    enum { WORTH_A_LIBRARY = 32 };
    const Laws *laws = &meaning_laws[scalar->meaning];
    *loop = (ElementLoop){*scalar, laws->arity, .may_fail = laws->failure != NEVER,
                          .is_costly = !is_cheap(scalar->meaning)};
    if (count >= WORTH_A_LIBRARY && find_transcendental_loop(context, loop))
        return true;
    loop->dense = scalar_dense_loop(scalar);
    if (loop->dense)
        return true;
    return scalar->from->is_word && scalar->to->is_word &&
           (find_half_loop(loop) || find_general_loop(loop));
}
