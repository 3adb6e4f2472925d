/* Text with variables in it, as the definitions of a user's ops and types have.
 *
 * A variable looks like an alias: `!T` stands for a type, and `#n` for any other piece of text.
 * `#(2 * n + 1)` is integer arithmetic on variables. Lists and results are in scratch memory. */
#pragma once

#include "attrs/types/type.h"

typedef struct Variable {
    /* With its sigil. */
    String name;
    String text;
} Variable;

typedef LIST(Variable) Variables;
typedef LIST(String) StringList;

/* `!my.fixed<#bits> = i#bits` */
typedef struct Representation {
    String pattern, replacement;
} Representation;

/* The variable or formula that starts exactly there; empty if none does. */
String variable_at(const char *at, const char *end);

INLINE bool is_formula(String variable)
{
    return variable.bytes[1] == '(';
}

/* NULL if the name is not bound. */
const String *variable_text(const Variables *variables, String name);
void bind_variable(Context *context, Variables *variables, String name, String text);
/* Adds the names that the text mentions and the list lacks. */
void add_variable_names(Context *context, String text, StringList *names);
/* The first name that the text mentions and that is not bound; empty if there is none. */
String unbound_variable(Context *context, String text, const Variables *variables);

/* These bind the pattern's other variables, or change nothing and give false. Spacing is ignored.
 * In a type, `?` matches any extent, and `*x` any list of them. */
bool match_type(Context *context, String pattern, String text, Variables *variables);
/* Whether the pattern matches the type or, of a vector or tensor, its elements. */
bool is_type_or_elements(Context *context, String pattern, const Type *type);
/* `%` matches one or more of them with commas between, and `word?` matches the word or nothing. */
bool match_syntax(Context *context, String pattern, String text, Variables *variables);

/* Every variable must be bound. Lines stay as they are. */
String substitute(Context *context, String text, const Variables *variables);
/* The table has a String for each alias, by its name. Lines stay as they are. */
String expand_aliases(Context *context, String text, const Table *aliases);

/* The end of the string, comment or bracketed text that starts at `at`, or else the next byte. */
const char *skip_unit(const char *at, const char *end);
String trimmed(String text);
/* Splits at the commas that are outside all brackets. Blank text has no parts. */
StringList split_list(Context *context, String text);
/* The same, inside the parentheses that may surround it. */
StringList split_tuple(Context *context, String text);
/* The first occurrence outside all brackets, or NULL. */
const char *find_outside(String text, const char *wanted);

INLINE const char *string_end(String text)
{
    return text.bytes + text.length;
}
