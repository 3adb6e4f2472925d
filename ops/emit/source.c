#include "ops/emit/source.h"

#include "ops/eval/addresses.h"
#include "ops/scalar/language.h"

#define EMBED(name, path)                                                             \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name ":\n" \
            ".incbin \"" path "\"\n.byte 0\n.popsection");                            \
    extern const char name[] // NOLINT(bugprone-macro-parentheses)

EMBED(runtime_text, "ops/emit/runtime.h");
EMBED(halves_text, "ops/scalar/half_bits.h");
EMBED(preamble_text, "ops/emit/preamble.h");

void put_preamble(Text *text, bool has_halves)
{
    static const struct {
        const char *name;
        size_t number;
    } constants[] = {
        {"REFERENCES", offsetof(Object, references)},
        {"BYTES", offsetof(Storage, bytes)},
        {"SIZE", offsetof(Storage, size)},
        {"DEFINED", offsetof(Storage, defined)},
        {"POISON_COUNT", offsetof(Storage, poison_count)},
        {"HOLDS_BUFFERS", offsetof(Storage, holds_buffers)},
        {"IS_LENT", offsetof(Storage, is_lent)},
        {"IS_FREED", offsetof(Storage, is_freed)},
        {"IS_READ_ONLY", offsetof(Storage, is_read_only)},
        {"NUMBER", offsetof(Allocation, number)},
        {"STORAGE", offsetof(Allocation, storage)},
        {"ALLOCATION_SIZE", sizeof(Allocation)},
        {"OFFSET_BITS", OFFSET_BITS},
    };
    put(text, runtime_text);
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        put_format(text, "#define %s %zu\n", constants[i].name, constants[i].number);
    put(text, preamble_text);
    if (has_halves)
        put(text, halves_text);
}

#define PRIMITIVE(name, a) c_##name
#define LIBRARY(name, ...) c_library(name, __VA_ARGS__)
#define LOGIC(name) c_##name
#define SELECT(p, x, y) ((p) ? (x) : (y))
#define TEXT_OF(...) #__VA_ARGS__

const MeaningText meaning_texts[MEANING_COUNT] = {
#define INTEGER(name, arity, view, failure, defined, exact, ...) \
    [MEANS_##name] = {TEXT_OF(defined), TEXT_OF(exact)},
#define COMPARE(name, view, holds, ...) [MEANS_##name] = {NULL, TEXT_OF(holds)},
#include "ops/scalar/integer.def"
#define FLOAT(name, arity, result, ...) [MEANS_##name] = {NULL, TEXT_OF(result)},
#define FLOAT_COMPARE(name, holds) [MEANS_##name] = {NULL, TEXT_OF(holds)},
#include "ops/scalar/float.def"
#define CONVERT(name, from, to, defined, result) \
    [MEANS_##name] = {TEXT_OF(defined), TEXT_OF(result)},
#define CHOICE(name, result) [MEANS_##name] = {NULL, TEXT_OF(result)},
#include "ops/scalar/convert.def"
};
