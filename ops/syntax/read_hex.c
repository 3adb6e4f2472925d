/* Elements as MLIR's raw bytes, in hexadecimal. */
#include "attrs/array/paging.h"
#include "attrs/support/parallel.h"
#include "attrs/support/thread_pool.h"
#include "ops/syntax/raw_elements.h"
#include "ops/syntax/reader.h"

/* True if all were hex digits. It does not stop early, so that it vectorises. */
VECTORISED static bool decode_hex(uint8_t *restrict bytes, const char *restrict digits,
                                  size_t count)
{
    uint8_t invalid = 0;
    for (size_t i = 0; i < count; i++) {
        char high = digits[2 * i];
        char low = digits[2 * i + 1];
        invalid |=
            (uint8_t)((uint8_t)(high - '0') > 9) & (uint8_t)((uint8_t)((high | ' ') - 'a') > 5);
        invalid |=
            (uint8_t)((uint8_t)(low - '0') > 9) & (uint8_t)((uint8_t)((low | ' ') - 'a') > 5);
        bytes[i] = (uint8_t)(hex_digit_value(high) << 4 | hex_digit_value(low));
    }
    return !invalid;
}

typedef struct HexDecoding {
    uint8_t *bytes;
    const char *digits;
    atomic_bool has_failed;
} HexDecoding;

static void decode_range(void *data, size_t first, size_t end)
{
    HexDecoding *decoding = data;
    if (!decode_hex(decoding->bytes + first, decoding->digits + 2 * first, end - first))
        decoding->has_failed = true;
}

static bool decode_digits(Context *context, uint8_t *bytes, const char *digits, size_t count)
{
    enum { THREAD_GRAIN = 1 << 20 };
    HexDecoding decoding = {.digits = digits};
    decoding.bytes = bytes;
    if (count < THREAD_GRAIN)
        decode_range(&decoding, 0, count);
    else
        parallel_for(context, count, THREAD_GRAIN, decode_range, &decoding);
    page_out_input(context, (String){digits, 2 * count});
    return !decoding.has_failed;
}

void decode_into(Parser *parser, uint8_t *bytes, const char *digits, size_t count)
{
    if (!decode_digits(parser->context, bytes, digits, count))
        parse_fail_at(parser, digits, "expected only hexadecimal digits in this string");
}

static String decoded(Parser *parser, String digits)
{
    char *bytes = SCRATCH_ROOM(parser->context, char, digits.length / 2);
    decode_into(parser, (uint8_t *)bytes, digits.bytes, digits.length / 2);
    return (String){bytes, digits.length / 2};
}

Array *decode_elements(Parser *parser, const Type *type, String digits)
{
    Context *context = parser->context;
    if (!is_stored_raw(type->element))
        return array_of_raw(context, type->element, type_extents(type), decoded(parser, digits));
    Array *array = array_new_dirty(context, type->element, type_extents(type));
    decode_into(parser, array->storage->bytes, digits.bytes, array->storage->size);
    page_out(context, array);
    return array;
}

Array *decode_raw(Parser *parser, const Type *type, String digits)
{
    size_t size = digits.length / 2;
    if (is_stored_raw(type->element) && fills_raw(type, size))
        return decode_elements(parser, type, digits);
    Array *array = dense_of_raw(parser->context, type, decoded(parser, digits));
    if (!array)
        parse_fail_at(parser, digits.bytes, "%zu bytes do not fit '%s'", size, type_text(type));
    return array;
}

String parse_hex_digits(Parser *parser)
{
    const char *start = parser->at;
    const char *end = *start == '"' ? strchr(start + 1, '"') : NULL;
    if (!end || start[1] != '0' || start[2] != 'x' || (end - start) % 2 == 0)
        parse_expected(parser, "a string of whole hexadecimal bytes that starts with 0x");
    parser_move_to(parser, end + 1);
    return string_between(start + 3, end);
}

/* Elements that stay text. */

VECTORISED static const char *skip_runs_of_upper_hex(const char *at, const char *end)
{
    enum { RUN = 256, AHEAD = 8192 };
    for (; end - at >= RUN; at += RUN) {
        /* The processor itself does not look past the end of a page. */
        prefetch_bytes(at + smaller(end - at, AHEAD), RUN);
        uint8_t invalid = 0;
        for (size_t i = 0; i < RUN; i++)
            invalid |=
                (uint8_t)((uint8_t)(at[i] - '0') > 9) & (uint8_t)((uint8_t)(at[i] - 'A') > 5);
        if (invalid)
            break;
    }
    return at;
}

const char *skip_upper_hex(const char *at, const char *end)
{
    at = skip_runs_of_upper_hex(at, end);
    return at + strspn(at, "0123456789ABCDEF");
}

static String digits_of(const Attr *attr)
{
    return string_between(attr->text.bytes + strlen(HEX_OPENING),
                          attr->text.bytes + attr->text.length - strlen("\">"));
}

/* The text must be what printing the elements would give, so they are not all the same. */
bool is_worth_deferring(const Attr *attr)
{
    enum { FEWEST_ELEMENTS = 2048 };
    if (!attr_is_deferred(attr))
        return false;
    const Type *element = attr->type->element;
    String digits = digits_of(attr);
    size_t period = 2 * (size_t)element->size;
    return type_element_count(attr->type) >= FEWEST_ELEMENTS && is_stored_raw(element) &&
           has_raw_layout(element) && digits.length % 2 == 0 &&
           fills_raw(attr->type, digits.length / 2) &&
           memcmp(digits.bytes, digits.bytes + period, digits.length - period) != 0;
}

typedef struct DeferredDecoding {
    Context *context;
    Attr *attr;
    Fact value;
} DeferredDecoding;

/* The limit that folding sets is for what it computes, and not for what the module holds. */
static void decode_deferred(void *data)
{
    DeferredDecoding *decoding = data;
    Context *context = decoding->context;
    Attr *attr = decoding->attr;
    if (attr->value.kind != FACT_ARRAY) {
        size_t limit = context->heap.largest_array;
        context->heap.largest_array = SIZE_MAX;
        Array *array = array_new_dirty(context, attr->type->element, type_extents(attr->type));
        context->heap.largest_array = limit;
        decode_digits(context, array->storage->bytes, digits_of(attr).bytes, array->storage->size);
        page_out(context, array);
        attr_hold(attr, fact_array(array));
    }
    decoding->value = attr->value;
}

Fact elements_value(Context *context, const Attr *attr)
{
    if (!attr_is_deferred(attr))
        return attr->value;
    DeferredDecoding decoding = {context, (Attr *)attr};
    with_parent_lock(context, decode_deferred, &decoding);
    return decoding.value;
}
