/* The op table. An op is one row, an OpDef, and ops that look alike share a Schema.
 * docs/adding-an-op.md explains the notation and when to use each hook. */
#pragma once

#include "ops/scalar/meaning.h"

typedef struct Op Op;
typedef struct OpInfo OpInfo;
typedef struct Parser Parser;
typedef struct Printer Printer;
typedef struct OpState OpState;
typedef struct Verify Verify;
typedef struct Eval Eval;
typedef struct Folded Folded;
typedef struct OpPlan OpPlan;
typedef struct Trace Trace;
typedef struct Rule Rule;
typedef void ShapeRule(Rule *rule);
typedef struct Flow Flow;
typedef struct Rewriter Rewriter;
typedef struct Emitter Emitter;

typedef enum Traits {
    /* Effects, beyond those of the ops in its regions. An op with none of these may do anything. */

    PURE = 1 << 0,
    /* Only reads the buffers that it is given. */
    READS = 1 << 1,
    /* Only reads, writes or frees the buffers that it is given. Given none, it is pure. */
    WRITES = 1 << 2,
    /* Makes a new buffer, and at most reads the ones that it is given. */
    ALLOCATES = 1 << 3,
    /* Its regions may run for ever, so it stays even when nothing uses it. */
    MAY_NOT_END = 1 << 4,
    /* Its accesses do not race with those of another op that has this trait. */
    ATOMIC = 1ULL << 37,

    /* Structure. */

    TERMINATOR = 1 << 5,
    /* Its blocks need no terminator. */
    NO_TERMINATOR = 1 << 6,
    /* Its regions do not use outer values. */
    ISOLATED = 1 << 7,
    /* The constants that its regions use are made inside them. */
    KEEPS_CONSTANTS = 1ULL << 38,
    SYMBOL_TABLE = 1 << 8,
    /* Its first region is a function's body, and it has a `function_type`. */
    FUNCTION = 1 << 9,
    /* Its result is always the same, and `fold` leaves it as it is. */
    CONSTANT = 1 << 10,
    /* Of a dialect that Pleat does not know. */
    FOREIGN = 1 << 11,
    /* Its regions are not run, and their values may be used before they are defined. */
    GRAPH = 1 << 12,

    /* Evaluation. */

    /* Operands and results that are vectors or tensors have the same shape. */
    ELEMENTWISE = 1 << 13,
    /* Its `element` hook is given poison, which otherwise makes the results poison. */
    TAKES_POISON = 1 << 14,
    /* Folds only where 32-bit and 64-bit indices agree, unless the width has been chosen. */
    PORTABLE = 1 << 15,
    /* Its result depends on the machine, or on when it runs, so `fold` never calls its kernel. */
    RUN_ONLY = 1 << 16,
    /* The executor may do it as a plain access. A load's operands are an array and its indices,
     * and a store's are a value, a buffer and its indices. */
    LOADS = 1 << 17,
    STORES = 1 << 18,
    /* An operand that holds poison, or is a shape error, is every result; its kernel sees neither.
     */
    SPREADS_ERRORS = 1 << 19,
    /* The ops in its regions only have meaning as parts of it, and are not evaluated alone. */
    SEALED = 1 << 20,
    /* The function that it names is called by its flow, and does not escape. */
    CALLS = 1 << 21,
    /* Its result is its one operand, under a type that says more or less of the shape. */
    CASTS = 1 << 22,
    /* Its only effect is to fail. It has none if its kernel passes, or its result is true.
     * If it has one operand, an i1, that holds afterwards. */
    CHECKS = 1 << 23,
    /* It stands in `scf.forall.in_parallel`, and its second operand is a shared output. It has no
     * result, but its kernel gives that output's new value as one. */
    UPDATES_SHARED = 1 << 24,
    /* Ops of its dialect may leave out their prefix inside it. */
    HAS_DEFAULT_DIALECT = 1 << 25,
    /* Of the buffers that it is given, it writes only to its second operand. */
    COPIES = 1 << 26,
    /* The arguments of its body are a position in its result. */
    GENERATES = 1 << 27,
    /* The buffer that it makes lasts until its scope ends, as `memref.alloca`'s does. */
    ON_STACK = 1 << 28,
    /* Its result is its second operand with the first put at the position that the others give. */
    INSERTS = 1 << 29,
    /* Its kernel checks what its rule demands, index by index, so neither verifying nor running
     * applies the rule. */
    CHECKS_ITSELF = 1 << 30,
    /* Its result is the extent of its first operand along the axis that its second gives. */
    GIVES_EXTENT = 1ULL << 31,
    /* Its result has the elements of its first operand, in the same row-major order. */
    RESHAPES = 1ULL << 32,
    /* It only moves the lanes of vectors, and can trace one that has no indices. */
    MOVES_LANES = 1ULL << 33,
    /* It is a nest of loops around its body, as `linalg.generic` is. */
    IS_LOOP_NEST = 1ULL << 34,
    /* It exchanges values with other devices: see devices.h. */
    COLLECTIVE = 1ULL << 35,
    /* The executor may do it as a plain access. Its last operand is an address. It loads its
     * result or, if it has none, stores its first operand. */
    ACCESSES_ADDRESS = 1ULL << 36,
    /* What it writes to its buffers it has computed, and not only moved. */
    COMPUTES_OUTPUTS = 1ULL << 39,
    /* It only copies or views elements by their positions, or makes room for them. Where they go
     * depends on its indices and masks alone. A body that it runs is given a position. */
    MOVES_ELEMENTS = 1ULL << 40,
    /* It reads or writes at a position, and is in bounds where the demands of its rule hold. An op
     * that LOADS, STORES or ACCESSES_ADDRESS need not say so. */
    ACCESSES = 1ULL << 41,
    /* It makes a mask, and each operand counts the lanes that are on along one axis. */
    COUNTS_LANES = 1ULL << 42,
    /* Its large constants stay text until they are read, which must be by elements_value. */
    DEFERS_ELEMENTS = 1ULL << 43,
    /* Its kernel reaches elements only through functions that compute pending arrays first, so it
     * may be given them and give them: see fusion.h. */
    FUSES = 1ULL << 44,
} Traits;

/* A piece of syntax that a format string cannot express: `@name($a, $b)` in the format. The
 * names of the fields are passed on. */
typedef struct CustomDirective {
    const char *name;
    void (*parse)(Parser *parser, OpState *state, const char *const *fields);
    void (*print)(Printer *printer, const Op *op, const char *const *fields);
} CustomDirective;

typedef struct Schema {
    /* The signature. */
    const char *operands, *results, *attributes, *regions, *successors;
    /* The enumerations that `attributes` names. Build the list with ENUMS. */
    const Enum *const *enums;

    /* Either a format, with any hooks that it names, or a pair of functions, or nothing for an op
     * that has only the generic form. */
    const char *format;
    const CustomDirective *const *custom;
    void (*parse)(Parser *parser, OpState *state);
    void (*print)(Printer *printer, const Op *op);
    /* Whether the custom syntax would lose something of this op. */
    bool (*needs_generic)(const Op *op);

    /* The op that ends each block. If it needs no operands, custom syntax may leave it out. */
    const char *terminator;
    /* Adds what follows from the rest, such as a result type. Runs on every op that is made. */
    void (*complete)(OpState *state);
    /* Checks what the signature cannot say. */
    void (*verify)(Verify *verify, const Op *op);
} Schema;

#define ENUMS(...) ((const Enum *const[]){__VA_ARGS__, NULL})
#define CUSTOM(...) ((const CustomDirective *const[]){__VA_ARGS__, NULL})

typedef struct OpDef {
    const char *name;
    const Schema *schema;
    Traits traits;

    /* What it computes. An op that can be run has one of these. */

    /* A scalar operation, applied to each element of vectors and tensors. */
    Meaning meaning;
    /* For an op whose meaning depends on its attributes or types. */
    Meaning (*choose_meaning)(const Op *op);
    /* Any other function of scalars, applied in the same way. */
    void (*element)(Eval *eval, const Fact *operands, Fact *results);
    /* The results, when every operand is a constant. */
    void (*eval)(Eval *eval);
    /* Where control and values go. If there is also a kernel, only the executor follows this. */
    void (*flow)(Flow *flow, const Op *op);

    /* What it demands of its operands' extents, and what its results' are: see rule.h. */
    ShapeRule *shape;

    /* What partial knowledge allows. None of these edits the IR. */

    /* Sets what is known of the results. */
    void (*infer)(Eval *eval);
    /* A constant or an existing value that a result equals. */
    Folded (*fold)(Eval *eval, size_t result);
    /* One step towards where some elements of a result came from: see trace.h. */
    bool (*trace_element)(Eval *eval, Trace *trace);

    /* Replaces the op with simpler ones, once the facts are final. True if it changed anything. */
    bool (*rewrite)(Rewriter *rewriter, Op *op);
    /* For an op whose validity depends on where its operands come from: edits it in place to be
     * valid again, after all rewriting and whether or not it can be reached. */
    void (*repair)(Rewriter *rewriter, Op *op);
    /* The ops that it may be directly inside, separated by spaces. NULL allows any. */
    const char *parents;
    /* A check for this op alone, after its schema's. */
    void (*verify)(Verify *verify, const Op *op);
    /* For hooks that several rows share. Of a FOREIGN op: NULL, or why it cannot be run. */
    const void *data;
    /* For an op with a kernel, each of whose results is a scalar operation on all the operands. */
    const Meaning *result_meanings;
    /* For an op with a kernel whose result combines every element of its operands: by what. */
    Meaning (*choose_combiner)(const Op *op);
    /* Writes the usual case of its kernel as C, where that does not follow from the rest of the
     * row. Without it, compiled code calls the kernel: see ops/emit/views.h. */
    void (*emit)(Emitter *emitter);
    /* For an op whose result is a position, from 0 up to below some length: that length. */
    Fact (*position_length)(Eval *eval);
    /* For an op with a shape rule: a quicker way to run it again and again. See plan.h. */
    const OpPlan *(*plan)(const Eval *eval, Arena *arena);
} OpDef;

typedef struct Dialect Dialect;
typedef struct Signature Signature;

/* A row made ready for use in one module. */
struct OpInfo {
    OpDef def;
    /* The name that hooks know it by, and the one in the text: see spelling.h. */
    String name, written_name;
    /* NULL if no dialect has the name's prefix. */
    const Dialect *dialect;
    const Signature *signature;
    /* NULL in today's spelling. */
    const struct Spelling *spelling;
    /* The first of the other spellings that have its written name, or NULL. */
    const struct Spelling *alternatives;
    /* Bit i is set if declared attribute i is not written. */
    uint64_t hidden;
    /* Worked out when the op is first read or printed: see op_syntax. */
    const struct OpSyntax *_Atomic syntax;
    /* The one whose types and positions its ops have. It is never a worker. */
    Context *context;
};
