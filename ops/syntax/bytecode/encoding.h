/* What bytecode leaves to each dialect: how its attributes, its types and the properties of its
 * ops are stored. A dialect's record lists its encodings, and most need none.
 *
 * Properties are stored without their names. As a rule they are the attributes that the op's row
 * declares, sorted by name, and then the sizes of its operand groups. */
#pragma once

#include "ops/ir/builder.h"
#include "ops/syntax/bytecode/stream.h"

/* The properties of an op for which the rule does not hold. */
typedef struct PropertyLayout {
    /* One or more, with spaces between. */
    const char *op;
    /* In the order in which they are stored, with spaces between. `name?` may be absent, `name!` is
     * a unit that is stored as a byte, and `name#` is an i32 that is stored as a varint. */
    const char *properties;
    /* The last release of MLIR that stored them so, or 0. Older layouts come first. */
    int until;
    /* For an op without a row: how many groups of operands have their sizes stored. */
    uint32_t group_count;
} PropertyLayout;

/* An attribute that older releases of MLIR did not store. */
typedef struct LaterProperty {
    const char *name;
    int since;
    /* NULL for every op of the dialect. */
    const char *op;
} LaterProperty;

/* An op as the file has it. */
typedef struct StoredOp {
    String name;
    /* A dictionary, or NULL. */
    const Attr *properties;
    /* NULL at the top level. */
    const OpInfo *parent;
    Position position;
} StoredOp;

typedef struct DialectEncoding {
    const char *dialect;
    /* An entry starts with a code for its kind. These read the rest, or give NULL if they do not
     * know the code. */
    const Attr *(*attr)(Stream *stream, uint64_t code);
    const Type *(*type)(Stream *stream, uint64_t code);
    /* Each list ends in a zeroed item. */
    const PropertyLayout *layouts;
    const LaterProperty *later;
    /* For a dialect that only stores another one: the op that is meant, with its attributes. */
    OpState *(*translate)(Module *module, const StoredOp *op);
} DialectEncoding;

#define ENCODINGS(...) ((const DialectEncoding *const[]){__VA_ARGS__, NULL})
