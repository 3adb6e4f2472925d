/* A dialect is a record, and this is all that the core knows of one. */
#pragma once

#include "ops/def/op_def.h"

typedef struct Module Module;
typedef struct Region Region;
struct Field;

/* For a dialect whose ops are another's rows under its own prefix. Hooks know such an op by the
 * other's name, and see its attributes as the other writes them. */
typedef struct Twin {
    const Dialect *dialect;
    const Attr *(*attr_as_twins)(Context *context, const struct Field *field, const Attr *attr);
    const Attr *(*attr_as_own)(Context *context, const Attr *attr);
    /* Whether it has the other's custom syntax for an op. If not, that is printed generically. */
    bool (*shares_syntax)(const Op *op);
} Twin;

struct Dialect {
    const char *name;
    /* Lists of rows, each ending in a zeroed row. Build it with ROWS. */
    const OpDef *const *rows;
    const Twin *twin;
    /* It may have ops that its rows lack. Such an op is then not an error, but unknown. */
    bool is_open;
    /* An op of its own that has no row, or whose custom syntax does not parse, is kept as text. */
    bool keeps_unread;
    /* Its ops' fields differ between releases too. One that lacks a field of its row, or has
     * another, is then unknown, in generic form as well. Its `complete` hooks must add no
     * attribute. */
    bool keeps_misfits;
    /* Its ops may leave out their prefix anywhere. */
    bool is_implied;
    /* The library's user has defined it, so its ops keep whatever properties they are given. */
    bool is_users;
    /* Its ops never work in place, and a region of theirs may have to keep its one op. */
    bool is_functional;
    /* The symbols in its attributes, which are kept as text, are never functions. */
    bool names_no_functions;
    /* Its type that only orders effects. The one value of that type is an empty tuple. */
    const char *token_type;

    /* Reads a type of its own. If none is at the cursor, it gives NULL and reads nothing. */
    const Type *(*take_type)(Parser *parser);

    /* The name of its op that stands for this constant, or NULL. With an unknown value: whether it
     * has any constants of the type. */
    const char *(*constant_op)(const Type *type, Fact value);
    /* That op's first attribute, where it is not simply the value with its type. */
    const Attr *(*constant_attr)(Context *context, const Type *type, Fact value);
    /* Its op that changes what a type of this kind says of the shape. */
    const char *cast_op;
    TypeKind cast_kind;
    /* Whoever consumes its ops expects the constants and casts of this dialect beside them. Those
     * of a dialect that is its own home are used nowhere else. */
    const Dialect *home;

    /* For a dialect that functions are lowered to: see ops/eval/convention.h. */
    const struct Convention *convention;

    /* How bytecode stores it, and the dialects that travel with it. Build the list with ENCODINGS:
     * see ops/syntax/bytecode/encoding.h. */
    const struct DialectEncoding *const *encodings;

    /* Fills in what is known of one of its types, whose description has only the text. */
    void (*describe_type)(Module *module, Type *description);
    /* Evaluates one of its ops in another way than by its row's kernel. False if it has not. */
    bool (*evaluate_instead)(Eval *eval);

    /* Checks the attributes with its prefix that an op of any dialect may carry. */
    void (*verify_attributes)(Verify *verify, const Op *op);
    /* A declaration of the symbol that its op names, for input that lacks one. It may give NULL. */
    Op *(*declare_symbol)(Module *module, const Op *user);
    /* Tidies a function's body before its ops are folded, in a module whose home it is. True if it
     * changed anything. */
    bool (*simplify_function)(Rewriter *rewriter, Region *body);
    /* Tidies a region of several blocks. True if it changed anything. */
    bool (*simplify_region)(Rewriter *rewriter, Region *region);
    /* Calls a function of its runtime library through a declaration. False if it has no such one.
     */
    bool (*call_runtime)(const Eval *eval, const Op *declaration);
};

#define ROWS(...) ((const OpDef *const[]){__VA_ARGS__, NULL})

/* The record must last as long as the context. Add it before any module uses its ops. */
void add_dialect(Context *context, const Dialect *dialect);
/* The one whose prefix an op's name has, or NULL. */
const Dialect *dialect_of_name(const Context *context, String op_name);
/* `a.op` as `b.op`, in scratch memory. */
String name_in_dialect(Context *context, const Dialect *dialect, String op_name);
const OpDef *dialect_row(const Dialect *dialect, String op_name);
/* Of an attribute that is kept as text: whether it may name a function. */
bool may_hide_function(const Context *context, String attr_text);
bool type_is_token(const Context *context, const Type *type);
/* The rows of every dialect, in a fixed order. */
void visit_op_table(const Context *context, void (*visit)(const OpDef *def, void *data),
                    void *data);

#define EACH_DIALECT(dialect, context)                                             \
    for (const Dialect *const *dialect##_at = (context)->dialects.items, *dialect; \
         dialect##_at < (context)->dialects.items + (context)->dialects.count &&   \
         (dialect = *dialect##_at, true);                                          \
         dialect##_at++)

/* NULL unless the op is a row of another dialect than its own. */
INLINE const Twin *twin_of(const OpInfo *info)
{
    return info->dialect && !(info->def.traits & FOREIGN) ? info->dialect->twin : NULL;
}

/* NULL if the name has no row, unless `may_be_foreign`. */
const OpInfo *op_info_compile(Context *context, String name, bool may_be_foreign);
