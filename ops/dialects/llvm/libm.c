/* The functions of libm, each of which is a scalar meaning. */
#include "ops/dialects/llvm/library.h"
#include "ops/dialects/llvm/llvm.h"

// clang-format off
/* The functions of libm whose names are not those of their meanings. */
static const struct {
    const char *name;
    Meaning meaning;
} renamed_meanings[] = {
    {"fabs", MEANS_float_absolute}, {"fmod", MEANS_float_remainder}, {"pow", MEANS_power},
    {"fmax", MEANS_maximum_number}, {"fmin", MEANS_minimum_number},  {"copysign", MEANS_copy_sign},
    {"trunc", MEANS_round_to_zero}, {"fma", MEANS_fused_multiply_add},
    {"rint", MEANS_round_even},     {"nearbyint", MEANS_round_even}, {"roundeven", MEANS_round_even},
};
// clang-format on

static Meaning libm_meaning(String name)
{
    static const char *const same_names =
        "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin asin sinh asinh cos acos cosh acosh tan "
        "atan tanh atanh atan2 erf erfc ceil floor round";
    for (size_t i = 0; i < COUNT_OF(renamed_meanings); i++)
        if (string_is(name, renamed_meanings[i].name))
            return renamed_meanings[i].meaning;
    if (!lists_word(same_names, name))
        return NO_MEANING;
    Meaning meaning = NO_MEANING + 1;
    while (!string_is(name, meaning_laws[meaning].name))
        meaning++;
    return meaning;
}

/* The name of a function of f32 ends in `f`. */
bool call_libm(const LibraryCall *call)
{
    const Op *op = call->eval->op;
    if (op->result_count != 1 || !lists_word("f32 f64", op_type(op)->text))
        return false;
    const Type *type = op_type(op);
    String name = call->name;
    if (type->width == 32 && (name.length == 0 || name.bytes[--name.length] != 'f'))
        return false;
    Meaning meaning = libm_meaning(name);
    bool fits = meaning && call->types.count == meaning_laws[meaning].arity;
    for (size_t i = 0; i < call->types.count; i++)
        fits &= call->types.items[i] == type;
    return fits && scalar_apply(call->eval->context, &(Scalar){meaning, .from = type, .to = type},
                                call->eval->operands, call->eval->results);
}
