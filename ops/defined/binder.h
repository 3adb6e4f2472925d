/* What the files of this folder share. */
#pragma once

#include "ops/defined/definitions.h"
#include "ops/syntax/patterns.h"
#include "ops/syntax/reader.h"

/* Patterns for the types of a function, or of a region. */
typedef struct Patterns {
    StringList inputs, results;
} Patterns;

typedef struct Definition {
    /* The next of the same name in its file. */
    struct Definition *next;
    String name;
    /* The whole function, with the file's aliases expanded. */
    String text;
    const struct DefinitionFile *file;
    uint32_t line;
    /* Its last parameters are the op's regions, if the op has any. */
    Patterns types;
    /* All that its text and its attributes mention. */
    StringList variables;
    /* Empty if it has none. */
    String syntax;
    /* By a variable of the syntax, the words that it may be; and the pattern that it must match. */
    Variables keywords, conditions;
    bool is_variadic, is_constant, is_terminator;
} Definition;

typedef struct DefinitionFile {
    /* The first definition of each name, in the order of the file. */
    Table by_name;
    const char *name;
    /* The variables of its helpers. An op's attributes bind these too, to be handed on. */
    StringList helper_variables;
    /* How many representations the context had before it. */
    uint32_t first_representation;
} DefinitionFile;

typedef struct Instance {
    /* A `func.func`, whose body is ready to be an expansion. */
    Op *function;
    /* The types of the op, of which each region has a function type. */
    Types operands, results, regions;
    /* How many ops a copy has. */
    int64_t size;
    bool is_pure, is_constant;
} Instance;

/* An op that is looking for its definition. A type that is not known is NULL. */
typedef struct Use {
    String name;
    const Op *op;
    Types operands, results;
    /* For an op that is kept as text: the types that the text lists, and for each operand and
     * result the one that it probably has. */
    TypeList written;
    const Type **operand_hints, **result_hints;
    /* Its text after the name and without its attributes; the same without its types; and those
     * attributes. */
    String text, head;
    const Attr *attributes;
    /* For a call, the variables of the definition that it is in. */
    const Variables *inherited;
} Use;

typedef struct Binder {
    Context *context;
    Module *module;
    /* Only for its arena, its spellings and its module, in which instances are read. So they leave
     * no trace in the user's. */
    Parser reader;
    /* The user's, as for expand_aliases. */
    Table aliases;
    /* Instances by all that a use shows, and by their definition and variables. */
    Table by_use, by_variables;
    /* Keyed as `by_variables`: why there is no instance. An op on tensors is tried whole and then
     * by element, so without these a fault would be met twice as often at each level of use. */
    Table failures;
    /* Rows by the row that they stand in for and their traits. */
    Table rows;
    /* It reads definitions for no op, so a helper may lack a variable that an op would bind. */
    bool is_checking;
    /* How many instances are being read. */
    unsigned depth;
    /* Why the latest use has no instance, if more can be said than that none fits. */
    const char *mismatch;
} Binder;

/* Adds to one of the binder's tables, with a copy of the key. */
void remember(Binder *binder, Table *table, String key, const void *value);

/* Each file's definitions of a name come before those of later files. In scratch memory. */
typedef LIST(const Definition *) DefinitionList;
DefinitionList definitions_of(Context *context, String name);

/* kept.c */

/* Puts the operands in the order of the text. False if it is not sure what they are. */
bool order_kept_operands(Context *context, Op *op);
void put_kept_text(Text *text, const Op *op);
/* Whether retype_kept_text would leave no old type standing for a new one. */
bool can_retype_kept_text(const Op *op, Types old);
/* Fills in what the text of the use's op says. */
void read_kept_text(Binder *binder, Use *use);

/* match.c */

/* One definition being tried on one use. */
typedef struct Fit {
    Binder *binder;
    Context *context;
    const Use *use;
    const Definition *definition;
    Variables variables;
    /* The definition's syntax has accounted for the types in the op's text too. */
    bool has_read_types;
} Fit;

/* True if the use matches, and all the definition's variables are then bound. */
bool match_definition(Fit *fit);
/* For the definition of a constant: the text of the value, or NULL if the use does not match. */
const String *match_constant(Fit *fit);
/* What a variable is bound to: a number or elements without their type, a string without quotes. */
String attribute_text(Context *context, const Attr *attr);
/* NULL for a type that the reader could not tell. */
const Type *if_known(const Type *type);
/* Whether it hands values to the op around its region. */
bool leaves_region(const Op *last);

/* fit.c */

/* NULL if no definition fits. */
const Instance *find_instance(Binder *binder, const Use *use);

/* instance.c */

Op *parse_function_source(Binder *binder, const Source *source);
const Instance *instantiate(Binder *binder, const Definition *definition,
                            const Variables *variables, size_t region_count);
/* Reads a function that Pleat has written. Its ops in generic form get the parts, in order. */
const Instance *read_wrapper(Binder *binder, String text, const Instance *const *parts,
                             const Instance *model);
/* Works out the rest from the function's body. */
Instance *new_instance(Binder *binder, Op *function, Types results, Types regions);

/* names.c */

/* Fails if the text misspells the name of a value, a block or an op, whatever its variables are. */
void check_names(Binder *binder, const Definition *definition);

/* wrappers.c and lift.c. Each gives an instance with the types that it is given. */

/* Applies the first part to the first two operands, and each other to that result and the next. */
const Instance *chain_instances(Binder *binder, String name, Types operands,
                                const Instance *const *parts, const Instance *model);
/* These two apply an instance on scalars to each element. They may give NULL. */
const Instance *lift_instance(Binder *binder, const Instance *scalar, Types operands,
                              Types results);
const Instance *loop_over_instance(Binder *binder, String name, const Instance *scalar,
                                   Types operands, Types results);
/* The types differ from the instance's only in what they say of extents. */
const Instance *cast_instance(Binder *binder, const Instance *instance, Types operands,
                              Types results);

/* bind.c */

/* `variables` are those of the instance that the ops are in, or NULL. */
void bind_within(Binder *binder, Op *top, const Variables *variables);
void expand_op(Binder *binder, Op *op, const Instance *instance);

/* rows.c */

/* The op's row, for when it has an expansion, or is a terminator. */
const OpInfo *defined_row(Binder *binder, const OpInfo *info, Traits traits);
/* The same for an op that fits no definition. The reason is a message. */
const OpInfo *unfit_row(Binder *binder, const OpInfo *info, const char *reason);
/* Of the op in an expansion that runs a region of the expanded op. */
const OpInfo *region_call_row(Binder *binder, size_t region);
/* Of an op that repeats its first operand in the shape of its second. */
const OpInfo *splat_row(Binder *binder);
/* Of the constants that `fold` makes with a definition. */
const OpInfo *constant_row(Binder *binder, String name);
