/* The reader, and the pieces that custom syntax is built from.
 *
 * There are no tokens. The cursor always rests on something other than space or a comment, and
 * each function moves it past what it reads. `take_...` reads something if it is there;
 * `expect...` and `parse_...` fail if it is not. */
#pragma once

#include "ops/ir/builder.h"

typedef struct Scope Scope;
typedef struct Parts Parts;

struct Parser {
    Context *context;
    Module *module;
    const Source *source;
    const char *at, *end;
    /* Where the last piece ended, which is where something missing belongs. */
    const char *last_end;
    /* For values on the command line: `5` may be a float, and `poison` is a number. */
    bool is_lenient;

    /* Lives until the reader is done, unlike scratch memory, which is rewound after each op. */
    Arena arena;
    Table values, attribute_aliases, type_aliases, location_aliases, distinct_attrs;
    /* By their text: some of the short dictionaries and maps that have been read. */
    Table short_attrs;
    /* By their text: the types that have another dialect's type or attribute in them. */
    Table dialect_types;
    /* The first spelling of each dialect type or attribute, by its text and by its tokens. */
    Table spellings;
    /* Unless it is NULL, the reader whose table that is instead. */
    Parser *speller;
    Scope *scope;
    /* How many have been opened so far. */
    size_t scope_count;
    const Type *last_type;
    /* Whose ops may leave out their prefix here. */
    const Dialect *default_dialect;
    /* The block that is being filled. */
    Block *block;
    /* Values that were used before their definitions, and whether each has been defined since. */
    LIST(struct EarlyUse *) early_uses;
    size_t undefined_count;
    /* The values of kept ops. */
    LIST(struct UntypedValue {
        Value *value;
        const Type *fallback;
    }) untyped_values;
    /* In the context's arena: `dense_resource` attributes, and location aliases as first named. */
    LIST(struct ResourceUse *) resource_uses;
    LIST(struct LocationAlias *) named_locations;
    Table resources;
    /* In the context's arena too: those first spellings. */
    LIST(String) first_spellings;
    /* And, for the reader of a part, the types and attributes that were written with aliases. */
    LIST(struct AliasUse *) alias_uses;
    /* Whether the cursor is in the definition of an alias. */
    bool is_in_definition;
    /* Whether the op that is being read has the trait DEFERS_ELEMENTS. */
    bool defers_elements;

    /* What other threads have read ahead: see read_parts.c. */
    Parts *parts;
    /* For the reader of a part: the reader of the whole, and the start of the next part. */
    const Parser *whole;
    const char *fence;
};

/* Reads a whole source. The caller verifies it. */
Module *read_module(Context *context, const Source *source);

/* Runs `job` on a parser that is at the start of the source, and frees the parser afterwards. */
void with_parser(Module *module, const Source *source, void (*job)(Parser *, void *), void *data);

/* Characters and words. */

const char *skip_space(const Parser *parser, const char *at);

INLINE void parser_move_to(Parser *parser, const char *end)
{
    parser->last_end = end;
    end += *end == ' ';
    parser->at =
        UNLIKELY((unsigned char)*end <= ' ' || *end == '/') ? skip_space(parser, end) : end;
}

INLINE char peek(const Parser *parser)
{
    return *parser->at;
}

INLINE Position parser_position_of(const Parser *parser, const char *at)
{
    return parser->source->start + (Position)(at - parser->source->text.bytes);
}

INLINE Position parser_position(const Parser *parser)
{
    return parser_position_of(parser, parser->at);
}

/* A keyword matches only a whole word. */
INLINE bool peek_string(const Parser *parser, String text)
{
    for (size_t i = 0; i < text.length; i++)
        if (parser->at[i] != text.bytes[i])
            return false;
    return !(starts_identifier(text.bytes[0]) && continues_identifier(parser->at[text.length]));
}

INLINE bool take_string(Parser *parser, String text)
{
    if (!peek_string(parser, text))
        return false;
    parser_move_to(parser, parser->at + text.length);
    return true;
}

INLINE bool take(Parser *parser, const char *text)
{
    return take_string(parser, string_of(text));
}

_Noreturn void parse_fail_at(const Parser *parser, const char *at, const char *format, ...)
    PRINTF_LIKE(3);
/* "expected WHAT", at the cursor. */
_Noreturn void parse_expected(const Parser *parser, const char *what);
_Noreturn void parse_expected_literal(const Parser *parser, String text);

INLINE void expect(Parser *parser, const char *text)
{
    if (!take(parser, text))
        parse_expected_literal(parser, string_of(text));
}

/* Drives a list with commas whose opening bracket has been read, and reads the closing one:
 *
 *     for (size_t i = 0; list_continues(parser, i, "]"); i++) */
INLINE bool list_continues(Parser *parser, size_t count, const char *close)
{
    if (count > 0 && take(parser, ","))
        return true;
    if (count == 0)
        return !take(parser, close);
    expect(parser, close);
    return false;
}

/* The identifier at the cursor, which is empty if there is none. */
String peek_word(const Parser *parser);
String parse_word(Parser *parser, const char *what);
/* These three return text that lives as long as the context. */
String parse_string(Parser *parser);
/* An identifier or a string. */
String parse_name(Parser *parser, const char *what);
/* `@name` */
String parse_symbol_name(Parser *parser);
/* `%name`, `^name`, `#name` or `!name`, with the sigil. */
INLINE String parse_prefixed_name(Parser *parser, char sigil, const char *what)
{
    const char *start = parser->at;
    const char *end = *start == sigil ? skip_suffix_name(start + 1) : start;
    if (end <= start + 1)
        parse_expected(parser, what);
    parser_move_to(parser, end);
    return string_between(start, end);
}

bool peek_integer(const Parser *parser);
int64_t parse_integer(Parser *parser);
/* `[1, 2]`, in scratch memory. */
Integers parse_integer_list(Parser *parser);

/* Types. Lists are in scratch memory. */

/* It is quicker if the guess is right. With NULL, the guess is the type that was read last. */
const Type *parse_likely_type(Parser *parser, const Type *likely);

INLINE const Type *parse_type(Parser *parser)
{
    return parse_likely_type(parser, NULL);
}

/* A type that is probably that of the nth value. This does not check that it is. */
INLINE const Type *parse_type_of(Parser *parser, Values values, size_t n)
{
    return parse_likely_type(parser, n < values.count ? values.items[n]->type : NULL);
}

/* One or more, with commas. */
Types parse_types(Parser *parser);
/* What follows `->`: one type, or any number in parentheses. */
Types parse_result_types(Parser *parser);
const Type *parse_function_type(Parser *parser);
/* The inputs and results of a function type, without interning it. The inputs are probably the
 * types of the operands. */
Types parse_function_parts(Parser *parser, Values operands, Types *results);

/* Attributes. */

const Attr *parse_attr(Parser *parser);
/* A number, `true`, `false` or `(real, imaginary)`, of a type that is known beforehand. */
Fact parse_number(Parser *parser, const Type *type);
/* What stands inside `dense<...>`. Extents that the type leaves open come from the literal. */
Array *parse_elements(Parser *parser, const Type *type);
/* `dense<...>`, `sparse<...>` or `dense_resource<...>`; NULL if none is there. A type follows,
 * unless a static one is given. */
const Attr *take_elements(Parser *parser, const Type *given);
const Attr *parse_dictionary(Parser *parser);
/* Bare keywords, with commas between flags. */
const Attr *parse_enum(Parser *parser, const Enum *enumeration);
/* `(d0)[s0] -> (...)` or `(d0)[s0] : (...)` */
const AffineMap *parse_affine_map(Parser *parser);
/* `loc(...)`; NULL if it is not there. */
const Location *take_location(Parser *parser);

/* Reads a dimension or symbol inside an affine expression. */
typedef struct AffineLeaves {
    const AffineExpr *(*parse)(Parser *parser, void *data);
    void *data;
} AffineLeaves;

const AffineExpr *parse_affine_expr(Parser *parser, const AffineLeaves *leaves);

/* Parts of ops. */

/* A value that is not defined yet has no type until it is given one: by the types of its group in
 * the state, by the signature, or by expect_type. */
Value *parse_operand(Parser *parser);
/* None or more, with commas. A comma that no operand follows is left. */
Values parse_operands(Parser *parser);
void parse_operands_into(Parser *parser, ValueList *values);
/* The same between brackets, such as "(" and ")". */
Values parse_operands_in(Parser *parser, const char *open, const char *close);
/* `%a, %b : i32, f32`, or nothing. */
Values parse_typed_operands(Parser *parser);
void expect_type(Parser *parser, Value *value, const Type *type);
void expect_types(Parser *parser, Values values, Types types);

Block *parse_successor(Parser *parser);
/* `<{name = value, ...}>`, if it is there. Gives the sizes of the operand groups, or NULL. */
const Attr *take_properties(Parser *parser, OpState *state);
/* `{name = value, ...}`, if it is there. */
void take_attrs(Parser *parser, OpState *state);
/* `attributes {...}`, if it is there. */
void take_keyword_attrs(Parser *parser, OpState *state);

/* An argument of a region's entry block that the op's own syntax names. */
typedef struct Parameter {
    String name;
    const Type *type;
    const Location *location;
} Parameter;

typedef LIST(Parameter) ParameterList;

/* `%name`, and any location after it. */
Parameter parse_parameter(Parser *parser, const Type *type);
/* `%name: type`, and any location after it. */
Parameter parse_typed_parameter(Parser *parser);
/* `(%a = %x, %b = %y)`. The parameters have no types yet. */
Values parse_assignments(Parser *parser, ParameterList *parameters);

/* Appends a region to the state. `parameters` may be NULL. */
Region *parse_region(Parser *parser, OpState *state, const ParameterList *parameters);
/* Adds the form's terminator where it was left out, and a block if there is none. */
void ensure_terminator(OpState *state, Region *region);
