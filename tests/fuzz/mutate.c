/* Changes text by whole words and lines. A changed byte seldom gets past the reader, but a type
 * that is replaced wherever it stands, or a number that is made extreme, often gives a valid
 * program. */
#include <ctype.h>

#include "attrs/support/basics.h"
#include "attrs/support/random.h"
#include "tests/fuzz/fuzz.h"

static const char *const numbers[] = {"0",
                                      "1",
                                      "2",
                                      "3",
                                      "7",
                                      "-1",
                                      "?",
                                      "63",
                                      "64",
                                      "65",
                                      "255",
                                      "65536",
                                      "2147483647",
                                      "-2147483648",
                                      "4294967296",
                                      "4611686018427387904",
                                      "9223372036854775807",
                                      "-9223372036854775808"};
static const char *const types[] = {
    "i0",   "i1",        "i7",       "i8",           "i32",          "i64",          "i65", "i128",
    "ui8",  "si32",      "index",    "f16",          "bf16",         "f32",          "f64", "f80",
    "f128", "f8E8M0FNU", "f4E2M1FN", "complex<f32>", "vector<2xi8>", "tensor<*xf32>"};

typedef struct Mutation {
    String old;
    char *bytes;
    size_t length, capacity;
    uint64_t random;
} Mutation;

static void append(Mutation *mutation, String piece)
{
    size_t room = mutation->capacity - mutation->length;
    size_t length = piece.length < room ? piece.length : room;
    memcpy(mutation->bytes + mutation->length, piece.bytes, length);
    mutation->length += length;
}

/* Each of these gives the piece of the text that starts at an offset. */
typedef String Cutter(String text, size_t start);

static String line_at(String text, size_t start)
{
    const char *end = memchr(text.bytes + start, '\n', text.length - start);
    return string_between(text.bytes + start, end ? end + 1 : text.bytes + text.length);
}

static bool is_in_name(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '.';
}

/* The extents in `4x8xf32` are words, and so is each `x`. */
static String word_at(String text, size_t start)
{
    char first = text.bytes[start];
    bool is_name = (is_in_name(first) && first != 'x') || strchr("%@^#!", first);
    size_t end = start + 1;
    while (is_name && end < text.length &&
           (is_digit(first) ? is_digit(text.bytes[end]) : is_in_name(text.bytes[end])))
        end++;
    return (String){text.bytes + start, end - start};
}

typedef enum WordKind { OTHER, NUMBER, TYPE, VALUE, NAME } WordKind;

static WordKind kind_of(String word)
{
    if (is_digit(word.bytes[0]) || word.bytes[0] == '?')
        return NUMBER;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (string_is(word, types[i]))
            return TYPE;
    return word.length == 1 ? OTHER : word.bytes[0] == '%' ? VALUE : NAME;
}

/* The first piece from a random place on, or the last one. A kind other than OTHER narrows it. */
static String choose(Mutation *mutation, Cutter *cut, WordKind kind)
{
    size_t place = random_below(&mutation->random, mutation->old.length);
    String chosen = cut(mutation->old, 0);
    for (size_t at = 0; at < mutation->old.length;) {
        String piece = cut(mutation->old, at);
        at += piece.length;
        if (kind != OTHER && kind_of(piece) != kind)
            continue;
        chosen = piece;
        if (at > place)
            break;
    }
    return chosen;
}

static void replace(Mutation *mutation, Cutter *cut, String old, String fresh, bool everywhere)
{
    for (size_t at = 0; at < mutation->old.length;) {
        String piece = cut(mutation->old, at);
        at += piece.length;
        bool is_old = everywhere ? string_equal(piece, old) : piece.bytes == old.bytes;
        append(mutation, is_old ? fresh : piece);
    }
}

static void change_word(Mutation *mutation)
{
    WordKind kind = NUMBER + random_below(&mutation->random, NAME);
    String fresh = choose(mutation, word_at, kind);
    if (kind == NUMBER)
        fresh = string_of(numbers[random_below(&mutation->random, COUNT_OF(numbers))]);
    if (kind == TYPE)
        fresh = string_of(types[random_below(&mutation->random, COUNT_OF(types))]);
    bool everywhere = kind != VALUE && !one_in(&mutation->random, 3);
    replace(mutation, word_at, choose(mutation, word_at, kind), fresh, everywhere);
}

/* Drops a line, or puts another before it. */
static void change_line(Mutation *mutation)
{
    String line = choose(mutation, line_at, OTHER);
    append(mutation, string_between(mutation->old.bytes, line.bytes));
    if (one_in(&mutation->random, 2)) {
        append(mutation, choose(mutation, line_at, OTHER));
        append(mutation, line);
    }
    append(mutation,
           string_between(line.bytes + line.length, mutation->old.bytes + mutation->old.length));
}

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t capacity);

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed)
{
    enum { WAYS = 8, BY_BYTES = 2 };
    Mutation mutation = {.bytes = (char *)bytes, .capacity = capacity, .random = seed};
    size_t way = random_below(&mutation.random, WAYS);
    if (length == 0 || way < BY_BYTES)
        return LLVMFuzzerMutate(bytes, length, capacity);
    char *old = memcpy(malloc(length), bytes, length);
    mutation.old = (String){old, length};
    (way == BY_BYTES ? change_line : change_word)(&mutation);
    free(old);
    return mutation.length;
}
