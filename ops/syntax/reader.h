/* What the files of the reader share, and custom syntax does not need. */
#pragma once

#include "ops/ir/kept.h"
#include "ops/syntax/parser.h"

/* The end of the bracketed text at `open`, which may hold strings and other brackets. */
const char *skip_brackets(const Parser *parser, const char *open);
/* The end of the string whose quote is at `open`. */
const char *skip_string(const Parser *parser, const char *open);
/* Reads `#dialect.name<...>` or `!dialect<...>` as text, with any aliases in it expanded. */
String parse_dialect_text(Parser *parser);
/* The first text that the reader has met with the same tokens as this one. */
String first_spelling(Parser *parser, String text);
/* Whether the `#name` or `!name` at the cursor is an alias, and not a dialect's. */
bool peek_alias(const Parser *parser);

/* Runs a job on another text, which it must read to its end, with the spellings of `outer`. */
Status parse_aside(Parser *outer, const Source *source, void (*job)(Parser *parser, void *data),
                   void *data);
/* NULL if the text is not a type. The context's failure then says why. */
const Type *parse_type_aside(Parser *outer, String text);
/* NULL unless the user has defined the type of that name, which starts at `start`. */
const Type *represented_type(Parser *parser, const char *start, String name);

/* Whether the text names an alias anywhere. */
bool mentions_alias(String text);

/* Reads `#name = ...` or `!name = ...`. */
void parse_alias_definition(Parser *parser);
/* If what has been read since `start` names an alias, it will be printed as it was written. */
void note_type_aliases(Parser *parser, const Type *type, const char *start);
void note_attr_aliases(Parser *parser, const Attr *attr, const char *start);
void adopt_alias_uses(Parser *parser, const Parser *part);

/* What `#name` stands for, ready to be printed. NULL if it is not defined. */
const Attr *aliased_attr(Parser *parser, String name);

/* As parse_dictionary, but a short one that repeats an earlier one is not read again. */
const Attr *parse_likely_dictionary(Parser *parser);
/* `array<...>`, whose keyword has been read. */
const Attr *parse_dense_array(Parser *parser, const char *start);
/* Text that is kept as it was written, from `start` up to the cursor. */
Attr *attr_as_written(Parser *parser, AttrKind kind, const char *start);
/* The end of the number at `at`, and whether it has a decimal point. */
const char *skip_number(const char *at, bool *is_float);

/* `"0x..."`. Gives the digits alone. */
String parse_hex_digits(Parser *parser);
/* Reads so many bytes from their digits. */
void decode_into(Parser *parser, uint8_t *bytes, const char *digits, size_t count);
/* The digits must be those of exactly the type's elements. */
Array *decode_elements(Parser *parser, const Type *type, String digits);
/* The digits may also be those of a splat, or of packed booleans. */
Array *decode_raw(Parser *parser, const Type *type, String digits);

/* The end of a run of digits and capitals from A to F. */
const char *skip_upper_hex(const char *at, const char *end);
/* For a `dense<"0x...">` of such digits, with its type. */
bool is_worth_deferring(const Attr *attr);

/* As read_module, for a module that exists. It replaces its `top`. */
void parse_into(Module *module, const Source *source);

void parse_file_metadata(Parser *parser);
void bind_resources(Parser *parser);
/* NULL unless an alias of that name has been defined as a location. */
const Location *defined_location(const Parser *parser, String name);
/* Reads `loc(...)`, if it is there, as the definition of an alias. */
bool take_location_definition(Parser *parser, String name);
/* Copies the location, unless it is another alias. */
void define_location_alias(Parser *parser, String name, const Location *location);
/* Fails unless its aliases are all defined by now, and it can be printed. */
void check_location(Parser *parser, const Location *location);
void check_location_aliases(Parser *parser);
/* Makes the aliases that a part has named stand for the reader's own. */
void adopt_location_aliases(Parser *parser, const Parser *part);

/* The names of the values and blocks of one region. */
struct Scope {
    Scope *outer;
    bool is_closed;
    /* Whether it, or one around it, has defined a value. */
    bool sees_values;
    /* It is a region of a kept op; its values may be used before they are defined. */
    bool is_kept, may_be_graph;
    /* Where it opens, and where the nearest region of a kept op does, itself included. */
    Position start, kept_start;
    /* The outer values that its own hide, which only an isolated region's may. */
    struct HiddenBinding *hidden;
    Table blocks;
    LIST(Block *) named_blocks;
    Block *spare_blocks;
    uint32_t spare_block_count;
};

void scope_open(Parser *parser);
void scope_close(Parser *parser);
/* Gives a name to `count` consecutive results, or to one argument. */
void define_values(Parser *parser, String name, Value *first, size_t count);
bool is_in_scope(Parser *parser, String name);
/* Whether the name has been used, and is still to be defined. */
bool is_awaited(Parser *parser, String name);
/* As parse_operand, for a name in the source that has been read already. */
Value *value_named(Parser *parser, String name, size_t number);
/* Takes back the uses that made all but the first `count` placeholders. */
void forget_placeholders(Parser *parser, size_t count);
/* The value gets its type from its uses, or else the fallback, which may be NULL. */
void await_type(Parser *parser, Value *value, const Type *fallback);
/* If a value of that name is defined later where the kept op could see it, it becomes an operand.
 */
void await_namesake(Parser *parser, Op *op, FreeName *name);
/* Reads a label, and appends its block to the region. */
Block *define_block(Parser *parser, Region *region);
/* For an op that has just been read, while it is in the cache: if the placeholders after the first
 * `count` have all been defined inside it, replaces them. */
void resolve_placeholders_in(Parser *parser, Op *op, size_t count);
/* Points every use of a placeholder, from `first` to the end of its block, at the real value,
 * and gives a type to each value that still has none. */
void resolve_placeholders(Parser *parser, Op *first);

/* Skips the ops that other threads have read. `model` is the start of the function just read. */
void take_parts(Parser *parser, const char *model);

/* The op of a name in generic form, which may be of an unknown dialect. */
const OpInfo *generic_op_info(Module *module, String name, Position position);
/* Whether its properties are kept whole, as no row declares them. */
bool keeps_properties(const OpInfo *info);
/* These two return the sizes of the operand groups, if they are among the entries. */
const Attr *add_attrs(OpState *state, const Attr *dictionary, bool are_properties);
const Attr *add_properties(OpState *state, const Attr *properties);

Module *module_new(Context *context);
/* The state of a module whose one block takes the ops of a file. */
OpState *start_top_level(Module *module, Position position);
/* Makes that the top op, unless all that it holds is a module. */
void finish_top_level(OpState *state);

/* Reads one op, and appends it to the current block. */
void parse_op(Parser *parser);
/* Checks the types of a state's operands, and appends the op to the current block. */
Op *parser_emit(Parser *parser, OpState *state);
/* Reads what follows an op's name. */
OpState *parse_custom(Parser *parser, const OpInfo *info, Position position);
/* The same in whichever spelling fits. NULL if neither a row nor a spelling has the name. */
OpState *parse_known(Parser *parser, String name, const OpInfo *info);
/* The op that a name in custom form stands for here, or NULL. */
const OpInfo *custom_op_info(Parser *parser, String name);

/* These two also read what follows an op's name. A state that is kept has no results yet. */
OpState *parse_kept(Parser *parser, String name);
OpState *parse_known_or_kept(Parser *parser, String name, const OpInfo *info);
/* These two read what follows the name in generic form. The second is for `keeps_misfits`. */
OpState *parse_generic_parts(Parser *parser, const OpInfo *info, Position position);
OpState *parse_known_or_unknown(Parser *parser, const OpInfo *info, Position position);
Op *emit_kept(Parser *parser, OpState *state, size_t result_count);
