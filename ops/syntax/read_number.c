/* Integer and float literals. */
#include "attrs/number/decimal.h"
#include "ops/syntax/reader.h"

static bool is_hex_at(const char *at)
{
    return at[0] == '0' && at[1] == 'x' && is_hex_digit(at[2]);
}

static const char *skip_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

const char *skip_number(const char *at, bool *is_float)
{
    *is_float = false;
    if (is_hex_at(at)) {
        for (at += 2; is_hex_digit(*at);)
            at++;
        return at;
    }
    at = skip_digits(at);
    if (*at != '.')
        return at;
    *is_float = true;
    at = skip_digits(at + 1);
    if ((*at | ' ') != 'e')
        return at;
    const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
    return is_digit(*exponent) ? skip_digits(exponent) : at;
}

/* An integer without its sign: a word or, if it may be too long for one, a GMP integer. */
typedef struct Magnitude {
    uint64_t word;
    mpz_ptr big;
} Magnitude;

static Magnitude parse_magnitude(Parser *parser)
{
    enum { WORD_DECIMAL_DIGITS = 19, WORD_HEX_DIGITS = 16 };
    const char *start = parser->at;
    bool is_float;
    const char *end = skip_number(start, &is_float);
    if (!is_digit(*start) || is_float)
        parse_expected(parser, "an integer");
    parser_move_to(parser, end);

    bool is_hex = is_hex_at(start);
    unsigned base = is_hex ? 16 : 10;
    String digits = string_between(start + (is_hex ? 2 : 0), end);
    Magnitude magnitude = {0};
    if (digits.length > (is_hex ? WORD_HEX_DIGITS : WORD_DECIMAL_DIGITS)) {
        magnitude.big = big_new(parser->context);
        const char *terminated = arena_string(&parser->context->scratch, digits).bytes;
        prove_room_for_number(parser->context, digits.length / 2);
        mpz_set_str(magnitude.big, terminated, (int)base);
        return magnitude;
    }
    for (size_t i = 0; i < digits.length; i++)
        magnitude.word = magnitude.word * base + hex_digit_value(digits.bytes[i]);
    return magnitude;
}

static size_t bit_length(Magnitude magnitude)
{
    if (magnitude.big)
        return mpz_sgn(magnitude.big) ? mpz_sizeinbase(magnitude.big, 2) : 0;
    return magnitude.word ? 64 - (size_t)__builtin_clzll(magnitude.word) : 0;
}

/* A signless type takes both the signed and the unsigned numbers of its width. */
static bool fits(Magnitude magnitude, bool is_negative, const Type *type)
{
    size_t length = bit_length(magnitude);
    if (length < type->width || length == 0)
        return true;
    if (length > type->width)
        return false;
    if (!is_negative)
        return type->signedness != SIGNED && (type->kind != TYPE_INDEX || type->width < 64);
    return magnitude.big ? mpz_popcount(magnitude.big) == 1
                         : __builtin_popcountll(magnitude.word) == 1;
}

static Fact wrap(Context *context, Magnitude magnitude, bool is_negative, const Type *type)
{
    if (!magnitude.big && type->is_word)
        return fact_word((is_negative ? -magnitude.word : magnitude.word) & word_mask(type->width));
    if (!magnitude.big) {
        magnitude.big = big_new(context);
        mpz_set_ui(magnitude.big, magnitude.word);
    }
    if (is_negative)
        mpz_neg(magnitude.big, magnitude.big);
    return number_from_big(context, type, magnitude.big);
}

/* Most integers are a few decimal digits, and far inside their type. Half of those in a list may be
 * negative, so the sign takes no branch. */
INLINE bool take_small_integer(Parser *parser, const Type *type, uint64_t *word)
{
    enum { MOST_DIGITS = 18 };
    uint64_t is_negative = (peek(parser) == '-') & (type->signedness != UNSIGNED);
    const char *start = parser->at + is_negative;
    const char *at = start;
    uint64_t magnitude = 0;
    for (; is_digit(*at); at++)
        magnitude = magnitude * 10 + (uint64_t)(*at - '0');
    if (at == start || at - start > MOST_DIGITS || *at == '.' || *at == 'x' || !type->is_word ||
        magnitude >= word_mask(type->width) / 2)
        return false;
    *word = ((magnitude ^ -is_negative) + is_negative) & word_mask(type->width);
    parser_move_to(parser, at);
    return true;
}

static Fact parse_bits(Parser *parser, const Type *type)
{
    const char *start = parser->at;
    uint64_t word;
    if (type->kind != TYPE_FLOAT && take_small_integer(parser, type, &word))
        return fact_word(word);
    bool is_negative = take(parser, "-");
    if (is_negative && (type->signedness == UNSIGNED || type->kind == TYPE_FLOAT))
        parse_fail_at(parser, start, "this literal of type '%s' cannot be negative",
                      type_text(type));
    Magnitude magnitude = parse_magnitude(parser);
    if (!fits(magnitude, is_negative, type))
        parse_fail_at(parser, start, "this literal is out of range for '%s'", type_text(type));
    return wrap(parser->context, magnitude, is_negative, type);
}

static Fact parse_float(Parser *parser, const Type *type)
{
    const char *start = parser->at;
    bool is_negative = take(parser, "-");
    const char *end = parser->at;
    if (is_hex_at(end)) {
        parser->at = start;
        return parse_bits(parser, type);
    }
    if (parser->is_lenient && take(parser, "nan"))
        return number_from_double(parser->context, type, __builtin_nan(""));
    if (parser->is_lenient && take(parser, "inf"))
        return number_from_double(parser->context, type,
                                  is_negative ? -__builtin_inf() : __builtin_inf());
    if (!is_digit(*end))
        parse_expected(parser, "a float");
    if (*skip_digits(end) != '.' && !parser->is_lenient)
        parse_fail_at(parser, start, "a literal of type '%s' needs a decimal point",
                      type_text(type));
    double value = decimal_read(&parser->context->scratch, &end);
    parser_move_to(parser, end);
    return number_from_double(parser->context, type, is_negative ? -value : value);
}

static Fact parse_complex(Parser *parser, const Type *type)
{
    expect(parser, "(");
    Fact real = parse_number(parser, type->element);
    expect(parser, ",");
    Fact imaginary = parse_number(parser, type->element);
    expect(parser, ")");
    return complex_from_parts(parser->context, type, real, imaginary);
}

Fact parse_number(Parser *parser, const Type *type)
{
    const char *start = parser->at;
    if (parser->is_lenient && take(parser, "poison"))
        return POISON;
    if (type->kind == TYPE_FLOAT)
        return parse_float(parser, type);
    if (type->kind == TYPE_COMPLEX)
        return parse_complex(parser, type);
    if (type_is_shaped(type) || type->size == 0)
        parse_fail_at(parser, start, "a number cannot have type '%s'", type_text(type));
    if (!take(parser, "true") && !take(parser, "false"))
        return parse_bits(parser, type);
    if (type->width != 1)
        parse_fail_at(parser, start, "'true' and 'false' have type 'i1', not '%s'",
                      type_text(type));
    return fact_word(*start == 't');
}

bool peek_integer(const Parser *parser)
{
    return is_digit(parser->at[peek(parser) == '-']);
}

int64_t parse_integer(Parser *parser)
{
    static const Type signed_word = {
        .signedness = SIGNED, .width = 64, .is_word = true, .text = {"si64", sizeof "si64" - 1}};
    return (int64_t)parse_bits(parser, &signed_word).word;
}

Integers parse_integer_list(Parser *parser)
{
    IntegerList list = {0};
    expect(parser, "[");
    while (list_continues(parser, list.count, "]"))
        LIST_PUSH(&parser->context->scratch, &list, parse_integer(parser));
    return LIST_AS(Integers, list);
}
