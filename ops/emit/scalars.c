/* Scalar meanings as C. Each is its line of the .def files, with the operands as local names. */
#include <math.h>

#include "ops/emit/emitter.h"
#include "ops/emit/source.h"
#include "ops/scalar/loops.h"
#include "ops/scalar/words.h"

enum { WRAP_FLAGS = NO_SIGNED_WRAP | NO_UNSIGNED_WRAP };

static bool is_native_float(const Type *type)
{
    return is_single(type) || is_double(type);
}

static const char *bits_type(const Type *type)
{
    return type->size == 8 ? "uint64_t" : "uint32_t";
}

const char *c_bits(Emitter *emitter, const CScalar *number)
{
    if (!is_native_float(number->type))
        return number->text;
    return c_text(emitter, "PUN(%s, %s, %s)", c_type(number->type), bits_type(number->type),
                  number->text);
}

const char *c_from_bits(Emitter *emitter, const Type *type, const char *bits)
{
    if (is_native_float(type))
        return c_text(emitter, "PUN(%s, %s, %s)", bits_type(type), c_type(type), bits);
    /* A word without a width, such as a complex number, may use all of its bytes. */
    if (type->width == 8 * type->size || type->width == 0)
        return c_text(emitter, "(%s)(%s)", c_type(type), bits);
    return c_text(emitter, "(%s)(%s) & %#llx", c_type(type), bits,
                  (unsigned long long)word_mask(type->width));
}

static const char *in_view(Emitter *emitter, const CScalar *number, View view)
{
    unsigned width = number->type->width;
    if (view != VIEW_signed)
        return view == VIEW_float ? number->text : c_bits(emitter, number);
    if (width == 8 * number->type->size)
        return c_text(emitter, "(int%u_t)%s", width, number->text);
    return c_text(emitter, "SIGN_EXTENDED(%s, %u)", number->text, width);
}

/* Declares `a` and `b` as integers that are wide enough for any exact result. */
static const char *integer_operands(Emitter *emitter, const Scalar *scalar, View view,
                                    CScalar *const *operands)
{
    static const char *const carriers[2][2] = {{"uint64_t", "int64_t"},
                                               {"unsigned __int128", "__int128"}};
    size_t last = meaning_laws[scalar->meaning].arity - 1;
    return c_text(emitter, "enum { w = %u }; %s a = %s, b = %s;", scalar->from->width,
                  carriers[scalar->from->width > 32][view == VIEW_signed],
                  in_view(emitter, operands[0], view), in_view(emitter, operands[last], view));
}

static bool may_be_undefined(const Scalar *scalar)
{
    const char *defined = meaning_texts[scalar->meaning].defined;
    return defined && strcmp(defined, meaning_texts[MEANS_add].defined) != 0;
}

static const char *test_of(Emitter *emitter, const Scalar *scalar)
{
    if (!may_be_undefined(scalar))
        return "";
    return c_text(emitter, "if (UNLIKELY(!(%s))) %s", meaning_texts[scalar->meaning].defined,
                  c_leave(emitter));
}

static const char *integer_text(Emitter *emitter, const Scalar *scalar, CScalar *const *operands)
{
    return c_text(emitter, "({ %s %s %s; })",
                  integer_operands(emitter, scalar, meaning_laws[scalar->meaning].view, operands),
                  test_of(emitter, scalar),
                  c_from_bits(emitter, scalar->to, meaning_texts[scalar->meaning].result));
}

/* Serves floats and `select`. */
static const char *plain_text(Emitter *emitter, const Scalar *scalar, CScalar *const *operands)
{
    Text text = text_in(emitter->arena);
    for (size_t i = 0; i < meaning_laws[scalar->meaning].arity; i++)
        put_format(&text, "%s %c = %s; ", c_type(operands[i]->type), (char)('a' + i),
                   operands[i]->text);
    return c_text(emitter, "({ %s%s; })", text_string(&text).bytes,
                  meaning_texts[scalar->meaning].result);
}

/* What a conversion from a float to an integer needs to know of the integer's range. */
static const char *range_text(Emitter *emitter, unsigned width, bool is_signed)
{
    double half = ldexp(1, (int)width - 1);
    double least = is_signed ? -half : 0;
    uint64_t greatest = word_mask(width - is_signed);
    return c_text(
        emitter,
        "const To greatest = %#llx, least = %s; const double too_small = %s, too_large = %s;",
        (unsigned long long)greatest, is_signed ? "-greatest - 1" : "0",
        c_text(emitter, "PUN(uint64_t, double, %#llx)",
               (unsigned long long)double_to_bits(fmin(least - 1, nextafter(least, -INFINITY)))),
        c_text(emitter, "PUN(uint64_t, double, %#llx)",
               (unsigned long long)double_to_bits(least + 2 * half)));
}

static const char *conversion_text(Emitter *emitter, const Scalar *scalar, const CScalar *operand)
{
    const Laws *laws = &meaning_laws[scalar->meaning];
    const char *result = meaning_texts[scalar->meaning].result;
    bool is_signed = laws->result_view == VIEW_signed;
    bool gives_float = laws->result_view == VIEW_float;
    const char *to = gives_float ? c_type(scalar->to)
                                 : c_text(emitter, "%sint%d_t", is_signed ? "" : "u",
                                          scalar->to->size == 8 ? 64 : 32);
    const char *range = laws->view == VIEW_float && !gives_float
                            ? range_text(emitter, scalar->to->width, is_signed)
                            : "";
    return c_text(emitter, "({ typedef %s To; %s __auto_type a = %s; %s %s; })", to, range,
                  in_view(emitter, operand, laws->view), test_of(emitter, scalar),
                  gives_float ? result : c_from_bits(emitter, scalar->to, result));
}

/* The run computes on the floats that C does not have. */
static const char *computed_text(Emitter *emitter, const Scalar *scalar, CScalar *const *operands)
{
    Text text = text_in(emitter->arena);
    for (size_t i = 0; i < meaning_laws[scalar->meaning].arity; i++)
        put_format(&text, "%s, ", c_bits(emitter, operands[i]));
    LIST_PUSH(emitter->kept, &emitter->scalars, *scalar);
    return c_text(emitter,
                  "({ CCell r; if (UNLIKELY(!run->compute(run, %u, (CCell[]){%s}, &r))) %s %s; })",
                  emitter->scalars.count - 1, text_string(&text).bytes, c_leave(emitter),
                  c_from_bits(emitter, scalar->to, "r"));
}

static bool is_native(const Scalar *scalar)
{
    const Laws *laws = &meaning_laws[scalar->meaning];
    if (scalar->from->width == 0 || scalar->to->width == 0)
        return false;
    return (laws->view != VIEW_float || is_native_float(scalar->from)) &&
           (laws->result_view != VIEW_float ||
            (is_native_float(scalar->to) && scalar->rounding == ROUND_NEAREST_EVEN));
}

static const char *scalar_text(Emitter *emitter, const Scalar *scalar, CScalar *const *operands)
{
    if (!is_native(scalar))
        return computed_text(emitter, scalar, operands);
    if (meaning_is(scalar->meaning, OF_INTEGERS))
        return integer_text(emitter, scalar, operands);
    if (meaning_is(scalar->meaning, CONVERSION))
        return conversion_text(emitter, scalar, operands[0]);
    return plain_text(emitter, scalar, operands);
}

/* f16 and bf16. */

static CScalar *convert_half(Emitter *emitter, const char *direction, const Type *half,
                             const Type *to, const CScalar *operand)
{
    emitter->has_halves = true;
    return c_derive(
        emitter, to, operand, false,
        c_text(emitter, "%s_%s(%s)", direction, is_bf16(half) ? "bf16" : "f16", operand->text));
}

/* Whether it gives the same when f32 takes the place of a half. */
static bool goes_through_singles(Emitter *emitter, const Scalar *scalar, const CScalar *operand)
{
    enum { EXACT_IN_SINGLES = 1 << 24 };
    const Laws *laws = &meaning_laws[scalar->meaning];
    if ((!is_half(scalar->from) && !is_half(scalar->to)) || scalar->rounding != ROUND_NEAREST_EVEN)
        return false;
    if (laws->family != CONVERSION)
        return may_round_twice(scalar->meaning);
    if (laws->view == VIEW_bits)
        return false;
    if (laws->view == VIEW_float)
        return is_half(scalar->from) ? is_single(scalar->to) || laws->result_view != VIEW_float
                                     : is_single(scalar->from);
    Interval exact_ones = {exact(laws->view == VIEW_signed ? -EXACT_IN_SINGLES : 0),
                           exact(EXACT_IN_SINGLES)};
    return interval_within(c_bounds(emitter, operand), exact_ones);
}

static CScalar *emit_through_singles(Emitter *emitter, Scalar scalar, CScalar *const *operands)
{
    const Type *single = type_float(emitter->host.context, "f32");
    const Type *to = scalar.to;
    CScalar *wide[3];
    for (size_t i = 0; i < meaning_laws[scalar.meaning].arity; i++)
        wide[i] = is_half(scalar.from)
                      ? convert_half(emitter, "from", scalar.from, single, operands[i])
                      : operands[i];
    scalar.from = wide[0]->type;
    scalar.to = is_half(to) ? single : to;
    CScalar *result =
        scalar.meaning == MEANS_resize_float ? wide[0] : emit_scalar(emitter, scalar, wide);
    return is_half(to) ? convert_half(emitter, "to", to, to, result) : result;
}

/* Flags. */

static bool is_resize(Meaning meaning)
{
    return meaning == MEANS_resize_signed || meaning == MEANS_resize_unsigned;
}

static void require_fit(Emitter *emitter, const Scalar *scalar, CScalar *const *operands, View view)
{
    const char *exact = is_resize(scalar->meaning) ? "a" : meaning_texts[scalar->meaning].result;
    const char *fits =
        c_text(emitter, "({ %s c_fits(%s, %u); })",
               integer_operands(emitter, scalar, view, operands), exact, scalar->to->width);
    if (scalar->to->width <= scalar->from->width)
        require(emitter, c_define(emitter, type_bool(emitter->host.context), fits));
}

static void require_no_wrap(Emitter *emitter, CScalar *result)
{
    enum { MOST_DOUBLINGS = 3 };
    const Scalar *scalar = &result->scalar;
    bool may_wrap_signed = scalar->flags & NO_SIGNED_WRAP &&
                           !cannot_wrap(emitter, scalar, result->operands, NO_SIGNED_WRAP);
    bool may_wrap_unsigned = scalar->flags & NO_UNSIGNED_WRAP &&
                             !cannot_wrap(emitter, scalar, result->operands, NO_UNSIGNED_WRAP);
    if (!may_wrap_signed && !may_wrap_unsigned)
        return;
    if (result->linear_in && have_ends(emitter, &result, 1) &&
        emitter->doublings < MOST_DOUBLINGS) {
        ends_of(emitter, result);
        return;
    }
    if (may_wrap_signed)
        require_fit(emitter, scalar, result->operands, VIEW_signed);
    if (may_wrap_unsigned)
        require_fit(emitter, scalar, result->operands, VIEW_unsigned);
}

static void require_flags(Emitter *emitter, CScalar *result)
{
    const Scalar *scalar = &result->scalar;
    CScalar *a = result->operands[0];
    CScalar *b = result->operands[1];
    CScalar *zero = c_constant(emitter, a->type, 0);
    if (scalar->flags & HAS_CLEAR_BITS && scalar->meaning == MEANS_or)
        require_that(emitter, MEANS_equal, c_apply(emitter, MEANS_and, a, b), zero);
    else if (scalar->flags & HAS_CLEAR_BITS)
        require_that(emitter, MEANS_greater_equal_signed, a, zero);
    if (scalar->flags & IS_EXACT && meaning_is(scalar->meaning, OF_INTEGERS)) {
        bool is_shift = meaning_laws[scalar->meaning].failure == GIVES_POISON;
        require_that(emitter, MEANS_equal, a,
                     c_apply(emitter, is_shift ? MEANS_shift_left : MEANS_multiply, result, b));
    }
    require_no_wrap(emitter, result);
}

/* A constant or an operand that the result plainly is, or NULL. */
static CScalar *simplified(Emitter *emitter, const Scalar *scalar, CScalar *const *operands)
{
    Context *context = emitter->host.context;
    const Laws *laws = &meaning_laws[scalar->meaning];
    Fact facts[3];
    for (size_t i = 0; i < laws->arity; i++) {
        facts[i] = operands[i]->known;
        DECLINE_UNLESS(emitter, facts[i].kind != FACT_POISON);
    }
    if (facts_are_constant(facts, laws->arity)) {
        Fact result;
        DECLINE_UNLESS(emitter,
                       scalar_apply(context, scalar, facts, &result) && result.kind == FACT_WORD);
        return c_constant(emitter, scalar->to, result.word);
    }
    const Range *outcome =
        is_integer_predicate(scalar->meaning) ? range_of_result(emitter, scalar, operands) : NULL;
    if (outcome && exact_equal(outcome->as_unsigned.min, outcome->as_unsigned.max))
        return c_constant(emitter, scalar->to, outcome->as_unsigned.min.low);
    if (is_resize(scalar->meaning) && scalar->from->width == scalar->to->width &&
        !(scalar->flags & HAS_CLEAR_BITS))
        return operands[0];
    if (!(laws->family & (OF_INTEGERS | SELECTION)) || laws->failure != NEVER ||
        scalar->flags & HAS_CLEAR_BITS)
        return NULL;
    bool are_same = laws->arity > 1 && operands[laws->arity - 1] == operands[laws->arity - 2];
    Consequence law = scalar_laws(context, scalar, facts, are_same);
    if (law.operand >= 0)
        return operands[law.operand];
    return law.fact.kind == FACT_WORD ? c_constant(emitter, scalar->to, law.fact.word) : NULL;
}

static bool may_leave(const Scalar *scalar)
{
    return may_be_undefined(scalar) || !is_native(scalar) ||
           scalar->flags & (WRAP_FLAGS | IS_EXACT | HAS_CLEAR_BITS);
}

static const char *key_of(Emitter *emitter, const Scalar *scalar, CScalar *const *operands)
{
    Text key = text_in(emitter->arena);
    put_format(&key, "%d %d %d %p %p", scalar->meaning, scalar->flags, scalar->rounding,
               (void *)scalar->from, (void *)scalar->to);
    for (size_t i = 0; i < meaning_laws[scalar->meaning].arity; i++)
        put_format(&key, " %s", operands[i]->text);
    return text_string(&key).bytes;
}

static CScalar *write_scalar(Emitter *emitter, const Scalar *scalar, CScalar *const *operands)
{
    CScalar *result = c_define(emitter, scalar->to, scalar_text(emitter, scalar, operands));
    result->scalar = *scalar;
    result->operands[0] = operands[0];
    result->operands[1] = operands[meaning_laws[scalar->meaning].arity > 1];
    result->range = range_of_result(emitter, scalar, operands);
    if (is_linear(emitter, scalar, operands)) {
        result->linear_in = emitter->spot.loop;
        result->slope = slope_of(emitter, scalar->meaning, operands);
    }
    if (is_native(scalar))
        require_flags(emitter, result);
    return result;
}

CScalar *emit_scalar(Emitter *emitter, Scalar scalar, CScalar *const *operands)
{
    DECLINE_UNLESS(emitter, scalar.from->is_word && scalar.to->is_word);
    CScalar *result = simplified(emitter, &scalar, operands);
    if (result)
        return result;
    if (goes_through_singles(emitter, &scalar, operands[0]))
        return emit_through_singles(emitter, scalar, operands);
    size_t arity = meaning_laws[scalar.meaning].arity;
    if (scalar.meaning == MEANS_add && type_is_address(operands[0]->type) && operands[1]->range) {
        CScalar *base = c_usual_address(emitter, operands[0]);
        if (base != operands[0])
            return emit_scalar(emitter, scalar, (CScalar *[]){base, operands[1]});
    }
    bool is_invariant = !may_leave(&scalar) || may_test_early(emitter);
    for (size_t i = 0; i < arity; i++)
        is_invariant &= c_is_invariant(emitter, operands[i]);
    if (is_invariant) {
        Spot here = move_to_preheader(emitter);
        result = emit_scalar(emitter, scalar, operands);
        emitter->spot = here;
        return result;
    }
    const char *key = key_of(emitter, &scalar, operands);
    result = *written_as(emitter, key) ?: write_scalar(emitter, &scalar, operands);
    *written_as(emitter, key) = result;
    return result;
}

CScalar *c_with_flags(Emitter *emitter, Meaning meaning, unsigned flags, CScalar *a, CScalar *b)
{
    const Type *to = meaning_is(meaning, COMPARISON) ? type_bool(emitter->host.context) : a->type;
    return emit_scalar(emitter, (Scalar){meaning, (uint8_t)flags, .from = a->type, .to = to},
                       (CScalar *[]){a, b});
}

CScalar *c_apply(Emitter *emitter, Meaning meaning, CScalar *a, CScalar *b)
{
    return c_with_flags(emitter, meaning, 0, a, b);
}

CScalar *c_convert(Emitter *emitter, Meaning meaning, CScalar *a, const Type *to)
{
    return emit_scalar(emitter, (Scalar){meaning, .from = a->type, .to = to}, &a);
}

CScalar *c_select(Emitter *emitter, CScalar *condition, CScalar *a, CScalar *b)
{
    return emit_scalar(emitter, (Scalar){MEANS_select, .from = a->type, .to = a->type},
                       (CScalar *[]){condition, a, b});
}
