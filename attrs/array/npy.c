#include "attrs/array/npy.h"

#include <float.h>
#include <stdio.h>

static const char magic[] = "\x93NUMPY";

/* The magic string is followed by two bytes of version, and then by the header's length. */
enum { MAGIC_SIZE = sizeof magic - 1, LENGTH_AT = MAGIC_SIZE + 2, ALIGNMENT = 64, X87_SIZE = 10 };

/* Types. NumPy names one by a letter for its kind and its size in bytes, such as `f4`. */

/* NumPy's widest float is the `long double` of the machine. */
static bool is_numpy_float(const Type *type)
{
    return string_is(type->text, "f16") || string_is(type->text, "f32") ||
           string_is(type->text, "f64") ||
           (type->kind == TYPE_FLOAT && type->format->fraction_bits == LDBL_MANT_DIG - 1);
}

/* NUL if NumPy has no such type. */
static char kind_of(const Type *element)
{
    if (element->kind == TYPE_COMPLEX)
        return is_numpy_float(element->element) && element->element->width > 16 ? 'c' : '\0';
    if (is_numpy_float(element))
        return 'f';
    if (type_is_signless(element, 1))
        return 'b';
    if (!element->is_word || element->width == 0)
        return '\0';
    /* NumPy saves the floats of ml_dtypes, such as JAX's bfloat16, as plain bytes. */
    if (element->kind == TYPE_FLOAT)
        return element->size == 1 || element->width == 8 * element->size ? 'V' : '\0';
    if (!type_is_integer_or_index(element) && !element->quantization)
        return '\0';
    return element->signedness == UNSIGNED ? 'u' : 'i';
}

static bool has_spare_bits(const Type *element)
{
    return element->is_word && element->kind != TYPE_COMPLEX && kind_of(element) != 'b' &&
           element->width < 8 * element->size;
}

bool npy_can_hold(const Type *element)
{
    return kind_of(element) != '\0';
}

static const char *code_of(Context *context, char kind, const Type *element)
{
    Text text = text_in(&context->scratch);
    put_format(&text, "%c%u", kind, element->size);
    return text_string(&text).bytes;
}

/* Writing. Version 1 has room for the header of any rank that an array can have. */

String npy_header(Context *context, const Array *array)
{
    const Type *element = array->element;
    Text text = text_in(&context->scratch);
    put(&text, magic);
    put_string(&text, (String){"\1\0\0\0", 4});
    size_t start = text.length;
    put_format(&text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
               element->size == 1 ? '|' : '<', code_of(context, kind_of(element), element));
    for (size_t axis = 0; axis < array->rank; axis++) {
        put_separator(&text, axis);
        put_signed(&text, array->extents[axis]);
    }
    put(&text, array->rank == 1 ? ",), }" : "), }");
    while ((text.length + 1) % ALIGNMENT != 0)
        put_char(&text, ' ');
    put_char(&text, '\n');
    word_store(text.bytes + LENGTH_AT, 2, text.length - start);
    return text_string(&text);
}

const Array *npy_widened(Context *context, const Array *packed)
{
    const Type *element = packed->element;
    if (!has_spare_bits(element) || kind_of(element) != 'i')
        return packed;
    Array *wide = array_clone(context, packed);
    uint8_t *bytes = array_data(wide);
    for (size_t at = 0; at < wide->storage->size; at += element->size)
        word_store(bytes + at, element->size,
                   (uint64_t)word_signed(word_load(bytes + at, element->size), element->width));
    return wide;
}

/* Reading. */

typedef struct Reader {
    Context *context;
    const NpyFile *file;
    /* What is left of the header. The elements start at its end. */
    const char *at, *end;

    String code;
    bool is_big_endian, is_column_major;
    IntegerList extents;
} Reader;

static _Noreturn PRINTF_LIKE(2) void refuse(const Reader *reader, const char *format, ...)
{
    char problem[sizeof reader->context->failure.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    fail(reader->context, STATUS_USAGE, reader->file->position, "%s %s", reader->file->name,
         problem);
}

static void find_header(Reader *reader)
{
    String bytes = reader->file->bytes;
    if (bytes.length >= 2 && memcmp(bytes.bytes, "PK", 2) == 0)
        refuse(reader, "is an archive, which is given without the name of a parameter");
    if (bytes.length < LENGTH_AT || memcmp(bytes.bytes, magic, MAGIC_SIZE) != 0)
        refuse(reader, "is not a NumPy file");
    unsigned major = (uint8_t)bytes.bytes[MAGIC_SIZE];
    unsigned minor = (uint8_t)bytes.bytes[MAGIC_SIZE + 1];
    if (major < 1 || major > 3 || minor != 0)
        refuse(reader, "has version %u.%u of the format, and only 1.0 to 3.0 are read", major,
               minor);
    size_t length_size = major == 1 ? 2 : 4;
    size_t start = LENGTH_AT + length_size;
    size_t length = bytes.length < start ? 0 : word_load(bytes.bytes + LENGTH_AT, length_size);
    if (bytes.length < start + length)
        refuse(reader, "is cut short in its header");
    reader->at = bytes.bytes + start;
    reader->end = reader->at + length;
}

/* Skips spaces. NUL at the end. */
static char peek(Reader *reader)
{
    while (reader->at < reader->end && string_contains(string_of(" \t\r\n"), *reader->at))
        reader->at++;
    return reader->at < reader->end ? *reader->at : '\0';
}

static bool take(Reader *reader, const char *word)
{
    size_t length = strlen(word);
    peek(reader);
    if ((size_t)(reader->end - reader->at) < length || memcmp(reader->at, word, length) != 0)
        return false;
    reader->at += length;
    return true;
}

static void check_header(const Reader *reader, bool is_well_formed)
{
    if (!is_well_formed)
        refuse(reader, "has a malformed header");
}

/* Reads what follows an item of a dictionary or a tuple. False if that closes it. */
static bool continues(Reader *reader, const char *close)
{
    bool has_comma = take(reader, ",");
    if (take(reader, close))
        return false;
    check_header(reader, has_comma);
    return true;
}

/* Python 2 wrote a u before a Unicode string. */
static String read_string(Reader *reader)
{
    take(reader, "u");
    char quote = peek(reader);
    check_header(reader, quote == '\'' || quote == '"');
    const char *start = reader->at + 1;
    const char *end = memchr(start, quote, (size_t)(reader->end - start));
    check_header(reader, end != NULL);
    reader->at = end + 1;
    return string_between(start, end);
}

/* The format allows any spelling that `numpy.dtype` takes. A C `long` is as on Linux. */
static String usual_code(String spelling)
{
    static const char *const spellings[][5] = {
        {"b1", "?", "bool", "bool_"},
        {"i1", "b", "int8", "byte"},
        {"u1", "B", "uint8", "ubyte"},
        {"i2", "h", "int16", "short"},
        {"u2", "H", "uint16", "ushort"},
        {"i4", "i", "int32", "intc"},
        {"u4", "I", "uint32", "uintc"},
        {"i8", "q", "int64", "longlong"},
        {"u8", "Q", "uint64", "ulonglong"},
        {"i8", "l", "int", "int_", "long"},
        {"u8", "L", "uint", "ulong"},
        {"i8", "p", "intp"},
        {"u8", "P", "uintp"},
        {"f2", "e", "float16", "half"},
        {"f4", "f", "float32", "single"},
        {"c8", "F", "complex64", "csingle"},
        {"f8", "d", "float64", "double", "float"},
        {"c16", "D", "complex128", "cdouble", "complex"},
        {"f16", "g", "float128", "longdouble"},
        {"c32", "G", "complex256", "clongdouble"},
    };
    for (size_t row = 0; row < COUNT_OF(spellings); row++)
        for (size_t i = 1; i < COUNT_OF(*spellings) && spellings[row][i]; i++)
            if (string_is(spelling, spellings[row][i]))
                return string_of(spellings[row][0]);
    return spelling;
}

static void read_type(Reader *reader)
{
    if (peek(reader) == '[' || peek(reader) == '(')
        refuse(reader, "holds a structured array; save one field at a time");
    String code = read_string(reader);
    check_header(reader, code.length > 0);
    size_t skipped = string_contains(string_of("<>|="), code.bytes[0]);
    reader->code = usual_code((String){code.bytes + skipped, code.length - skipped});
    reader->is_big_endian = code.bytes[0] == '>';
    if (reader->code.length > 0 && reader->code.bytes[0] == 'O')
        refuse(reader, "holds Python objects; save an array of numbers");
}

static void read_order(Reader *reader)
{
    reader->is_column_major = take(reader, "True");
    check_header(reader, reader->is_column_major || take(reader, "False"));
}

/* Python 2 wrote an L after a long integer. */
static int64_t read_extent(Reader *reader)
{
    int64_t extent = 0;
    check_header(reader, is_digit(peek(reader)));
    for (; reader->at < reader->end && is_digit(*reader->at); reader->at++)
        extent = size_add(size_multiply(extent, 10), *reader->at - '0');
    take(reader, "L");
    check_header(reader, extent != DYNAMIC);
    return extent;
}

static void read_shape(Reader *reader)
{
    reader->extents.count = 0;
    check_header(reader, take(reader, "("));
    for (bool more = !take(reader, ")"); more; more = continues(reader, ")")) {
        if (reader->extents.count == MAX_RANK)
            fail(reader->context, STATUS_LIMIT, reader->file->position,
                 "%s has a rank above the limit of %d", reader->file->name, MAX_RANK);
        LIST_PUSH(&reader->context->scratch, &reader->extents, read_extent(reader));
    }
}

static void read_header(Reader *reader)
{
    static const struct {
        const char *key;
        void (*read)(Reader *reader);
    } entries[] = {{"descr", read_type}, {"fortran_order", read_order}, {"shape", read_shape}};
    unsigned seen = 0;
    check_header(reader, take(reader, "{"));
    do {
        String key = read_string(reader);
        size_t i = 0;
        while (i < COUNT_OF(entries) && !string_is(key, entries[i].key))
            i++;
        check_header(reader, i < COUNT_OF(entries) && take(reader, ":"));
        entries[i].read(reader);
        seen |= 1U << i;
    } while (continues(reader, "}"));
    check_header(reader, seen == (1U << COUNT_OF(entries)) - 1 && peek(reader) == '\0');
}

/* A signless integer accepts both signed and unsigned data. ml_dtypes saves int4 and its kin as
 * plain bytes. */
static void check_type(const Reader *reader, const Type *element)
{
    char kind = kind_of(element);
    if (!kind)
        refuse(reader, "cannot give '%s', for which NumPy has no type", type_text(element));
    const char *wanted = code_of(reader->context, kind, element);
    bool takes_unsigned = kind == 'i' && element->signedness == SIGNLESS;
    bool takes_bytes = element->width < 8 && has_spare_bits(element);
    if (!string_is(reader->code, wanted) && !(takes_bytes && string_is(reader->code, "V1")) &&
        !(takes_unsigned && string_is(reader->code, code_of(reader->context, 'u', element))))
        refuse(reader, "has the dtype '%.*s', but '%s' needs '%s'", SPREAD(reader->code),
               type_text(element), wanted);
}

static void reverse_bytes(uint8_t *bytes, size_t size)
{
    for (size_t low = 0, high = size - 1; low < high; low++, high--) {
        uint8_t byte = bytes[low];
        bytes[low] = bytes[high];
        bytes[high] = byte;
    }
}

/* Stored scalars are little-endian, and any bits beyond their width are clear. */
static void normalise(const Reader *reader, const Type *part, uint8_t *bytes, size_t size)
{
    for (size_t at = 0; reader->is_big_endian && at < size; at += part->size)
        reverse_bytes(bytes + at, part->size);
    for (size_t at = 0; kind_of(part) == 'b' && at < size; at++)
        bytes[at] = bytes[at] != 0;
    for (size_t at = 0; part->width == 8 * X87_SIZE && at < size; at += part->size)
        memset(bytes + at + X87_SIZE, 0, part->size - X87_SIZE);
}

/* A number in a wider type must fit. In plain bytes, only the low bits count. */
static void clear_spare_bits(const Reader *reader, const Type *element, uint8_t *bytes, size_t size)
{
    char kind = reader->code.bytes[0];
    for (size_t at = 0; at < size; at += element->size) {
        uint64_t word = word_load(bytes + at, element->size);
        uint64_t kept = word & word_mask(element->width);
        int64_t number = kind == 'i' ? word_signed(word, 8 * element->size) : (int64_t)word;
        bool fits_signed = kind == 'i' && word_signed(kept, element->width) == number;
        bool fits_unsigned = element->signedness != SIGNED && kept == word;
        if (kind != 'V' && !fits_signed && !fits_unsigned)
            refuse(reader, "holds %lld, which does not fit '%s'", (long long)number,
                   type_text(element));
        word_store(bytes + at, element->size, kept);
    }
}

static void make_column_major(Array *array)
{
    int64_t stride = 1;
    for (size_t axis = 0; axis < array->rank; axis++) {
        array->strides[axis] = stride;
        stride *= array->extents[axis];
    }
}

static bool is_stored_as_read(const Reader *reader, const Type *element)
{
    const Type *part = type_part(element);
    return !reader->is_big_endian && !reader->is_column_major && type_fills_word(part) &&
           (uintptr_t)reader->end % part->size == 0;
}

/* Like NumPy, this ignores whatever follows the elements. */
static Array *read_elements(const Reader *reader, Integers extents, const Type *element)
{
    Context *context = reader->context;
    String bytes = reader->file->bytes;
    check_type(reader, element);
    size_t available = (size_t)(bytes.bytes + bytes.length - reader->end);
    if ((size_t)extents_product(extents) > available / element->size)
        refuse(reader, "is cut short: its extents are %s, but it holds only %zu elements",
               integers_text(context, extents), available / element->size);
    size_t size = (size_t)extents_product(extents) * element->size;
    if (reader->file->is_lent && is_stored_as_read(reader, element))
        return array_lent(context, element, extents, (String){reader->end, size});
    Array *array = array_new_dirty(context, element, extents);
    memcpy(array_data(array), reader->end, size);
    normalise(reader, type_part(element), array_data(array), size);
    if (has_spare_bits(element))
        clear_spare_bits(reader, element, array_data(array), size);
    if (!reader->is_column_major || size == 0)
        return array;
    make_column_major(array);
    return array_pack(context, array);
}

Array *npy_read(Context *context, const NpyFile *file, const Type *element)
{
    Reader reader = {.context = context, .file = file};
    find_header(&reader);
    read_header(&reader);
    return read_elements(&reader, LIST_AS(Integers, reader.extents), element);
}

Array *npy_read_elements(Context *context, const NpyFile *file, const char *code, Integers extents,
                         const Type *element)
{
    Reader reader = {context, file, .end = file->bytes.bytes, .code = string_of(code)};
    return read_elements(&reader, extents, element);
}
