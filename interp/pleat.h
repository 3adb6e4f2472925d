/* Pleat: reads MLIR, and folds or runs it.
 *
 * A context owns everything that is made in it, and frees it all when it is destroyed. Contexts
 * share nothing, so each may be used on a thread of its own. No function exits or prints: one that
 * fails returns a status, and pleat_diagnostics says why. */
#ifndef PLEAT_H
#define PLEAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#define PLEAT_VERSION "0.1.0"

typedef struct pleat_context pleat_context;
typedef struct pleat_module pleat_module;

/* All but the last are also the exit codes of the `pleat` command. */
typedef enum pleat_status {
    PLEAT_OK,
    /* The input cannot be read, or is not valid. */
    PLEAT_INVALID,
    /* The entry or the arguments do not fit the module. */
    PLEAT_USAGE,
    /* The program failed: undefined behaviour, an assertion or a shape constraint. */
    PLEAT_FAILED,
    /* A limit was reached, or an op without semantics had to be run. */
    PLEAT_LIMIT,
    /* pleat_cancel has stopped the call. */
    PLEAT_CANCELLED,
} pleat_status;

typedef enum pleat_compiling {
    PLEAT_COMPILE_NEVER,
    /* Loops and functions that take long, in the background. The compiler is `cc`, or the command
     * in the environment's PLEAT_CC. Without one, the interpreter does the work. */
    PLEAT_COMPILE_HOT,
    /* Each of them, before it first runs. It is slow, and is for testing the compiled code. */
    PLEAT_COMPILE_ALWAYS,
} pleat_compiling;

/* Zero means the default for each. */
typedef struct pleat_options {
    /* The width of `index`, up to 64. By default it is 64, and ops of the `index` dialect fold
     * only where 32 bits would give the same. */
    unsigned index_bits;
    /* What scalable vectors are scaled by when running. By default 1. */
    unsigned vscale;
    /* The most threads that large modules and arrays use. By default one for each processor. */
    unsigned threads;
    /* In bytes. By default 16 GiB. */
    size_t memory_limit;
    /* Folding makes a constant above 64 KiB only if it is at most so many times the size of the
     * constants that it replaces. By default 1. */
    unsigned growth;
    /* May be NULL: see pleat_poll. It must not call the library. */
    bool (*should_cancel)(void *target);
    void *cancel_target;
    /* Whether a run or a check uses the system's C compiler. By default it does not. */
    pleat_compiling compiling;
} pleat_options;

/* `options` may be NULL. Returns NULL if memory is short or an option is out of range. */
pleat_context *pleat_context_create(const pleat_options *options);
void pleat_context_destroy(pleat_context *context);

/* Makes the context's long calls stop soon with PLEAT_CANCELLED: the one in progress, and each
 * later one until pleat_uncancel. Any thread, a callback or a signal handler may call these two. */
void pleat_cancel(pleat_context *context);
void pleat_uncancel(pleat_context *context);
/* Has a long call soon ask `should_cancel` once, on the thread that made the call. True is as
 * pleat_cancel. Any thread or a signal handler may call this too. */
void pleat_poll(pleat_context *context);

typedef struct pleat_diagnostic {
    /* The first of a list is the error, and the rest are notes. */
    const char *message;
    /* NULL if it is not about a place in some text. Lines and columns count from 1, in bytes. A
     * note with the column 0 gives a line of the program that the IR was made from, as in a
     * pleat_location. Its `source_line` is empty. */
    const char *file;
    unsigned line, column;
    /* The whole line, which does not end in a NUL. */
    const char *source_line;
    size_t source_line_length;
} pleat_diagnostic;

/* Why the last call that failed did so. They last until another fails, or its module is freed. */
const pleat_diagnostic *pleat_diagnostics(const pleat_context *context, size_t *count);
/* So that it can be seen whether any of the next calls fails, even one that returns no status. */
void pleat_clear_diagnostics(pleat_context *context);

typedef struct pleat_source {
    /* For diagnostics. */
    const char *name;
    /* UTF-8 or bytecode, followed by a NUL. It is not copied, and must outlive the module. */
    const char *text;
    size_t length;
    /* The line that the text starts on, if it is part of a larger file. */
    unsigned first_line;
    /* If the text is a log of IR dumps, the one to read, counting from 1. By default the last. */
    unsigned dump;
    /* The text is a read-only mapping of a file. If it is large, Pleat then gives back the pages
     * that it has read, and keeps large constants in temporary files: see docs/models.md. */
    bool is_mapped;
} pleat_source;

/* Whether it starts as MLIR bytecode does. It must end in a NUL. */
bool pleat_is_bytecode(const char *text);

typedef enum pleat_dump_time {
    PLEAT_DUMP_BEFORE,
    PLEAT_DUMP_AFTER,
    PLEAT_DUMP_AFTER_FAILURE,
} pleat_dump_time;

/* What `--mlir-print-ir-after-all` or one of its kin printed at one pass. */
typedef struct pleat_dump {
    pleat_dump_time time;
    /* Such as "Canonicalizer" and "canonicalize". The second is empty if the log lacks it. */
    const char *pass, *argument;
    /* The outermost op as it is written, such as "module" or "func.func", and its symbol or "". */
    const char *op, *symbol;
    /* Its bytes in the source's text, from its header to the end of its IR, and its first line. */
    size_t offset, length;
    unsigned line;
} pleat_dump;

/* The dumps of a log, in order. A module has none. The list lasts as long as the context. */
pleat_status pleat_list_dumps(pleat_context *context, const pleat_source *source,
                              const pleat_dump **dumps, size_t *count);

/* Reads and verifies a module, or one dump of a log. */
pleat_status pleat_read(pleat_context *context, const pleat_source *source, pleat_module **module);

/* Frees a module before its context does, with all that came from it: handles, strings, results,
 * reports, analyses, debuggers and its builder. `module` may be NULL. */
void pleat_module_free(pleat_module *module);

pleat_context *pleat_context_of(const pleat_module *module);

/* Receives output, piece by piece. */
typedef struct pleat_sink {
    void (*write)(void *target, const char *bytes, size_t length);
    void *target;
} pleat_sink;

enum { PLEAT_PRINT_GENERIC = 1, PLEAT_PRINT_LOCATIONS = 2 };

pleat_status pleat_print(pleat_module *module, unsigned flags, pleat_sink sink);

typedef struct pleat_bytes {
    const void *bytes;
    size_t length;
} pleat_bytes;

/* A constant, laid out as C would hold it. An integer or float takes 1, 2, 4 or a multiple of 8
 * bytes, the fewest that hold it; spare bits are zero on the way out, and ignored on the way in. A
 * complex number is two of those, and a `!shape.shape` is a list of indices. */
typedef struct pleat_data {
    /* In row-major order. NULL in data from Pleat if the value is not known, or has no such form.
     */
    const void *elements;
    /* In bytes, of them all. */
    size_t size;
    /* In data for Pleat, both may be zero if the type says what they are. */
    size_t rank;
    const int64_t *extents;
    /* One for each element, or NULL if none is poison. */
    const bool *is_poison;
} pleat_data;

typedef struct pleat_argument {
    /* Such as "%n". With NULL it is for the first parameter that has no argument yet. */
    const char *name;
    /* A literal, a type or "?", as docs/commands.md describes. */
    const char *text;
    /* The contents of a NumPy file, or NULL bytes. With them, `text` is only the file's name. An
     * .npz or .safetensors file without a `name` gives several parameters their arguments. */
    pleat_bytes npy;
    /* Unless it is NULL, it is copied and stands in for both. */
    const pleat_data *data;
    /* Lets `data` or `npy` be read where it is. Pleat never writes to it, and it must stay as it is
     * until a run returns or, after any other call, until the module is freed. */
    bool is_lent;
} pleat_argument;

enum { PLEAT_NAN = 1, PLEAT_INFINITY = 2 };

typedef struct pleat_call {
    /* Without the `@`. With NULL it is `main`, or else the only public function. */
    const char *entry;
    /* A parameter that is given none is unknown. */
    const pleat_argument *arguments;
    size_t argument_count;
    /* Conditions on the symbols of the arguments, such as "p >= 1". */
    const char *const *assumptions;
    size_t assumption_count;
    /* For running and debugging: PLEAT_NAN, PLEAT_INFINITY or both. The first op that makes one
     * from operands that have none fails. To run so, every argument must be a constant. */
    unsigned stop_on;
} pleat_call;

/* Folds all that is known into the module. Unless `call` is NULL, its entry is first specialised
 * to its arguments. If those violate a shape constraint, the status is PLEAT_FAILED and nothing is
 * folded. After PLEAT_LIMIT or PLEAT_CANCELLED the module may be half rewritten: it can then only
 * be freed, and other calls give PLEAT_USAGE. */
pleat_status pleat_fold(pleat_module *module, const pleat_call *call);

/* Runs the entry. The sink receives what the program prints, and then one line for each result. If
 * an argument is not a constant, nothing is run, and the results are what is still known. */
pleat_status pleat_run(pleat_module *module, const pleat_call *call, pleat_sink sink);

/* Receives each result as the contents of a NumPy file, in two pieces. Returns the name that it
 * gave the file, which must last until the next call, or NULL to stop with PLEAT_INVALID. */
typedef struct pleat_saver {
    const char *(*save)(void *target, size_t result, pleat_bytes header, pleat_bytes elements);
    void *target;
} pleat_saver;

/* As pleat_run, but the results are also saved, and a long one's line has only its file and type.
 * None is saved if one is unknown or of a type that NumPy lacks (PLEAT_USAGE), or if one holds
 * poison (PLEAT_FAILED). */
pleat_status pleat_run_and_save(pleat_module *module, const pleat_call *call, pleat_sink sink,
                                pleat_saver saver);

typedef struct pleat_results {
    const pleat_data *items;
    size_t count;
    /* One for each parameter: what a memref holds after the run. Any other has NULL elements. */
    const pleat_data *buffers;
    size_t buffer_count;
} pleat_results;

/* As pleat_run, but the sink, which may be zeroed, receives only what the program prints. The
 * results last until the next such call in the context, and may be copied as its arguments. */
pleat_status pleat_run_for_data(pleat_module *module, const pleat_call *call, pleat_sink sink,
                                pleat_results *results);
/* Hands over the elements of one of those items or buffers, which is left with NULL. They may be
 * written to, and last until pleat_free_elements, which needs no context. */
void *pleat_take_elements(pleat_module *module, const pleat_data *data);
void pleat_free_elements(void *elements);

/* Runs each public function that takes no arguments, in order, until one fails. */
pleat_status pleat_run_all(pleat_module *module, pleat_sink sink);
/* The same, with the `stop_on` of a pleat_call. */
pleat_status pleat_run_all_until(pleat_module *module, unsigned stop_on, pleat_sink sink);

/* Walking a module.
 *
 * A fold may remove what a handle stands for. Such a handle can still be walked, as part of a
 * module that is no more, and an analysis refuses it. An index that is out of range gives NULL, as
 * does the end of a list. A string from a function that takes a module or an analysis is *lent*: it
 * lasts until 15 more have been asked for in that context, and is NULL if memory is short. Any
 * other lasts as long as the module. */

typedef struct pleat_op pleat_op;
typedef struct pleat_region pleat_region;
typedef struct pleat_block pleat_block;
typedef struct pleat_value pleat_value;

/* What it was read from, less any byte-order mark. For bytecode it is the listing that places
 * refer to: the module as it was read, printed without its weights. */
pleat_source pleat_module_source(const pleat_module *module);
/* The `builtin.module` that holds all else. */
const pleat_op *pleat_module_op(const pleat_module *module);
/* False, with a diagnostic, for NULL, a part of another module, or one that a fold has removed. */
bool pleat_module_has_op(pleat_module *module, const pleat_op *op);
bool pleat_module_has_block(pleat_module *module, const pleat_block *block);
bool pleat_module_has_value(pleat_module *module, const pleat_value *value);
/* The function that a call with this `entry` would run. */
pleat_status pleat_find_entry(pleat_module *module, const char *entry, const pleat_op **function);
/* NULL if it has no such result, or is not a function of a dialect that Pleat knows. */
const char *pleat_function_result_type(const pleat_op *function, size_t index);
/* Visits an op, and then each op inside it, in order. */
void pleat_walk(const pleat_op *op, void (*visit)(const pleat_op *op, void *data), void *data);

/* Such as "arith.addi". */
const char *pleat_op_name(const pleat_op *op);
/* Whether it only states a constant, as `arith.constant` does. */
bool pleat_op_is_constant(const pleat_op *op);
/* Whether nothing is known of what it does: it is neither one of Pleat's ops, nor defined. */
bool pleat_op_is_unknown(const pleat_op *op);
const pleat_op *pleat_op_next(const pleat_op *op);
const pleat_block *pleat_op_block(const pleat_op *op);
const pleat_op *pleat_op_parent(const pleat_op *op);
/* The innermost function that is the op or holds it; NULL if there is none. */
const pleat_op *pleat_op_function(const pleat_op *op);
/* Without the `@`; NULL if the op is not a symbol. */
const char *pleat_op_symbol(pleat_module *module, const pleat_op *op);
size_t pleat_op_operand_count(const pleat_op *op);
size_t pleat_op_result_count(const pleat_op *op);
size_t pleat_op_region_count(const pleat_op *op);
const pleat_value *pleat_op_operand(const pleat_op *op, size_t index);
const pleat_value *pleat_op_result(const pleat_op *op, size_t index);
const pleat_region *pleat_op_region(const pleat_op *op, size_t index);
const pleat_block *pleat_op_successor(const pleat_op *op, size_t index);
/* The names of the attributes that the op has, and the text of one; NULL if it is absent. */
const char *pleat_op_attribute_name(pleat_module *module, const pleat_op *op, size_t index);
const char *pleat_op_attribute(pleat_module *module, const pleat_op *op, const char *name);

const pleat_block *pleat_region_first_block(const pleat_region *region);

const pleat_block *pleat_block_next(const pleat_block *block);
const pleat_op *pleat_block_parent(const pleat_block *block);
const pleat_op *pleat_block_first_op(const pleat_block *block);
const pleat_op *pleat_block_last_op(const pleat_block *block);
size_t pleat_block_argument_count(const pleat_block *block);
const pleat_value *pleat_block_argument(const pleat_block *block, size_t index);
/* As in the source, such as "^exit"; empty if it has no label there. */
const char *pleat_block_name(pleat_module *module, const pleat_block *block);

/* NULL for a block's argument. */
const pleat_op *pleat_value_op(const pleat_value *value);
const pleat_block *pleat_value_block(const pleat_value *value);
/* Which result or argument it is. */
size_t pleat_value_index(const pleat_value *value);
const char *pleat_value_type(const pleat_value *value);
/* As a use in the source would name it, such as "%n" or "%r#1"; empty if it has no name there. */
const char *pleat_value_name(pleat_module *module, const pleat_value *value);

/* Where something stands in the text that was read. All is zero for what stands nowhere. */
typedef struct pleat_place {
    const char *file;
    unsigned line, column;
    /* The whole line, which does not end in a NUL. It is part of the source's own text. */
    const char *source_line;
    size_t source_line_length;
} pleat_place;

pleat_place pleat_op_place(pleat_module *module, const pleat_op *op);
pleat_place pleat_block_place(pleat_module *module, const pleat_block *block);
/* Of its name or, if it has none, of its op or block. */
pleat_place pleat_value_place(pleat_module *module, const pleat_value *value);

/* A line of the program that the IR was made from, as an op's `loc` gives it. */
typedef struct pleat_location {
    const char *file;
    /* As they were written. Some tools count columns from 0. */
    unsigned line, column;
    /* The function that the line is in, and the op's name there, such as "jit(f)/sqrt". Either may
     * be empty. */
    const char *function, *label;
    /* The call site that led here, or NULL. */
    const struct pleat_location *caller;
} pleat_location;

/* An op whose location names no line has that of the op around it. NULL if there is none. It lasts
 * as long as the module. */
const pleat_location *pleat_op_location(pleat_module *module, const pleat_op *op);

/* Facts.
 *
 * A fact holds each time that the value is computed, unless the value is poison.
 *
 * An analysis is stale once its module is folded. A query of a stale analysis, or about a part that
 * the module does not have, sets the diagnostics and says that nothing is known: it gives
 * PLEAT_USAGE, NULL, or whichever of true and false promises nothing. */

typedef struct pleat_analysis pleat_analysis;

/* Solves the module without changing it. `call` is as for pleat_fold. The module may be run or
 * analysed again while the analysis is in use. */
pleat_status pleat_analyze(pleat_module *module, const pleat_call *call, pleat_analysis **analysis);
/* Frees its memory before the module does. */
void pleat_analysis_release(pleat_analysis *analysis);

/* False only for what can never run, or be computed. */
bool pleat_op_is_reachable(pleat_analysis *analysis, const pleat_op *op);
bool pleat_block_is_reachable(pleat_analysis *analysis, const pleat_block *block);
bool pleat_value_is_reachable(pleat_analysis *analysis, const pleat_value *value);
/* Whether, on some path that may be taken, the op is given constants on which it fails. */
bool pleat_op_may_fail(pleat_analysis *analysis, const pleat_op *op);
/* Whether it, or what it calls, may do more than give results. Ops in its regions do not count. */
bool pleat_op_has_effect(pleat_analysis *analysis, const pleat_op *op);

bool pleat_value_is_constant(pleat_analysis *analysis, const pleat_value *value);
/* A literal, such as "5 : i32"; NULL unless the value is a constant. */
const char *pleat_value_constant(pleat_analysis *analysis, const pleat_value *value);
/* How many elements that literal spells out: 1 for a scalar or a splat, and 0 if there is none. */
int64_t pleat_value_constant_elements(pleat_analysis *analysis, const pleat_value *value);
/* An earlier value that this one always equals, and that may replace it; or NULL. */
const pleat_value *pleat_value_forwards(pleat_analysis *analysis, const pleat_value *value);
/* All that is known in one line, such as "in [0, 16] multiple of 8"; empty if nothing is. */
const char *pleat_value_describe(pleat_analysis *analysis, const pleat_value *value);

/* What holds of an integer, or of each element of a vector or tensor of integers. */
typedef struct pleat_range {
    int64_t smin, smax;
    uint64_t umin, umax;
    /* Masks of the bits that are known. */
    uint64_t known_zero, known_one;
    /* The signed value is a multiple of this. Only zero is a multiple of 0. */
    uint64_t multiple_of;
} pleat_range;

/* False unless the integers have 1 to 64 bits. */
bool pleat_value_range(pleat_analysis *analysis, const pleat_value *value, pleat_range *range);

/* The same at any width, as lent decimal strings. */
typedef struct pleat_wide_range {
    const char *smin, *smax, *umin, *umax, *known_zero, *known_one, *multiple_of;
} pleat_wide_range;

bool pleat_value_wide_range(pleat_analysis *analysis, const pleat_value *value,
                            pleat_wide_range *range);

/* Relations between values, which are read as signed numbers.
 *
 * Expressions are in Python's notation. A parameter of the function is `n`, or `m_0` for an extent,
 * as in an assumption. Any other value is `%i`, or `dim(%t, 0)`. */

/* It always holds, neither is known, or it never holds. */
typedef enum pleat_verdict { PLEAT_PROVED, PLEAT_OPEN, PLEAT_VIOLATED } pleat_verdict;

/* An integer of 2 to 64 bits or one extent of a shaped value, plus an offset, which does not wrap.
 * Without a value it is the offset alone. */
typedef struct pleat_quantity {
    const pleat_value *value;
    int64_t offset;
    bool is_extent;
    unsigned axis;
} pleat_quantity;

typedef enum pleat_order {
    PLEAT_LESS,
    PLEAT_AT_MOST,
    PLEAT_EQUAL,
    PLEAT_UNEQUAL,
    PLEAT_AT_LEAST,
    PLEAT_GREATER,
} pleat_order;

typedef struct pleat_relation {
    pleat_quantity left;
    pleat_order order;
    pleat_quantity right;
} pleat_relation;

/* Whether the relation holds each time that the op is reached. The op must be able to use its
 * values. */
pleat_status pleat_compare(pleat_analysis *analysis, const pleat_op *at,
                           const pleat_relation *relation, pleat_verdict *verdict);

typedef struct pleat_bound_request {
    pleat_quantity of;
    bool is_upper;
    /* All that the bound may speak of. They have no offsets. */
    const pleat_quantity *terms;
    size_t term_count;
} pleat_bound_request;

/* It includes its end. */
typedef struct pleat_bound {
    /* A lent expression, such as "min(n - 1, 15)". NULL if no bound was found. */
    const char *text;
    /* If it is a constant plus a multiple of each term: one factor for each. Otherwise NULL. They
     * last until the next question about relations or accesses. */
    const int64_t *factors;
    int64_t constant;
} pleat_bound;

pleat_status pleat_find_bound(pleat_analysis *analysis, const pleat_op *at,
                              const pleat_bound_request *request, pleat_bound *bound);

typedef struct pleat_access {
    /* Whether it is in bounds, or out of bounds, each time that it is reached. One that is never
     * reached is in bounds. */
    pleat_verdict verdict;
    /* If it is open: what would keep it in bounds, such as "m_0 >= 8", or NULL if that cannot be
     * said. It lasts as long as the analysis. */
    const char *condition;
} pleat_access;

/* False unless the op loads, stores, extracts, inserts, slices, transfers, gathers or scatters. */
bool pleat_op_access(pleat_analysis *analysis, const pleat_op *op, pleat_access *access);

/* Control flow, with that of ops such as `scf.for` spelled out as branches. */

typedef struct pleat_flow_edge {
    size_t target;
    bool may_be_taken;
} pleat_flow_edge;

/* A run of ops that control enters only at the top. */
typedef struct pleat_flow_node {
    /* NULL in a node that only joins or steers. */
    const pleat_op *first, *last;
    /* The op, or the function, whose control flow made the node. */
    const pleat_op *owner;
    bool is_reachable, starts_loop;
    /* It ends in a test: the first edge is for true, and the second for false. */
    bool has_condition;
    size_t edge_count;
    pleat_flow_edge edges[2];
} pleat_flow_node;

/* The nodes of a function with a body, in an order in which only loops go back. They last as long
 * as the analysis. NULL for any other op. */
const pleat_flow_node *pleat_flow_graph(pleat_analysis *analysis, const pleat_op *function,
                                        size_t *count);

/* Why a value is not a constant. */

typedef enum pleat_cause_kind {
    /* An argument that was not given, or that callers set to different constants. */
    PLEAT_CAUSE_ARGUMENT,
    /* A buffer, or a read of one whose contents are not known. */
    PLEAT_CAUSE_MEMORY,
    /* An op of another dialect, a function without a body, or an op that only runs. */
    PLEAT_CAUSE_OPAQUE,
    /* An op that fails on the constants that it is given. */
    PLEAT_CAUSE_FAILURE,
    /* A loop, a call or a kernel that would take too much work or memory. */
    PLEAT_CAUSE_FUEL,
    /* It takes several values, as a loop's counter does. */
    PLEAT_CAUSE_VARIATION,
} pleat_cause_kind;

/* One of the values between a cause and the value that was asked about, which comes last. */
typedef struct pleat_link {
    const pleat_value *value;
    const struct pleat_link *next;
} pleat_link;

typedef struct pleat_cause {
    pleat_cause_kind kind;
    /* The value at which knowledge stops, if there is one, and the op that is to blame. */
    const pleat_value *value;
    const pleat_op *op;
    /* Follows the name of the value or, without one, of the op: "is read from memory ...". */
    const char *reason;
    /* A shortest chain, without `value` itself. */
    const pleat_link *chain;
} pleat_cause;

/* Visits each cause, the nearest first. There is none for a value that is a constant or
 * unreachable. A cause and its chain last until the visitor returns. */
pleat_status pleat_why(pleat_analysis *analysis, const pleat_value *value,
                       void (*visit)(const pleat_cause *cause, void *data), void *data);

/* Checking one module against another. */

typedef enum pleat_check_verdict {
    /* No input shows a difference: all were tried, or a solver has ruled one out. */
    PLEAT_CHECK_PROVED,
    /* None of the inputs that were tried shows one. */
    PLEAT_CHECK_NO_DIFFERENCE,
    PLEAT_CHECK_DIFFERS,
    PLEAT_CHECK_NOT_COMPARED,
} pleat_check_verdict;

/* How a verdict was reached. */
typedef enum pleat_check_method {
    /* Nothing was run, as when the two types do not match. */
    PLEAT_BY_INSPECTION,
    PLEAT_BY_SAMPLING,
    PLEAT_BY_ENUMERATION,
    PLEAT_BY_SOLVER,
} pleat_check_method;

/* An argument or a result of a run. */
typedef struct pleat_check_value {
    /* Such as "%n", and empty for a result. */
    const char *name;
    const char *type;
    pleat_data data;
} pleat_check_value;

typedef struct pleat_check_values {
    const pleat_check_value *items;
    size_t count;
} pleat_check_values;

/* What was found out about one function. */
typedef struct pleat_comparison {
    /* Without the `@`. */
    const char *function;
    pleat_check_verdict verdict;
    /* The verdict in words, such as "differs in result 0". */
    const char *summary;
    /* How many inputs were run, and on how many of those the two were defined and agreed. */
    int64_t tried, defined;
    /* The rest are NULL where they do not apply. The input that shows the difference, with items
     * such as "%n = 5 : i32", and what else it takes, such as buffers that overlap. */
    const char *const *input;
    size_t input_count;
    const char *circumstances;
    /* What each version made of it, and a shell command that steps through the second. */
    const char *before, *after, *replay;
    pleat_check_method method;
    /* How many of the inputs showed neither agreement nor a difference. */
    int64_t undecided;
    /* That input as data, and the results of each version that returned on it. */
    pleat_check_values arguments, before_results, after_results;
} pleat_comparison;

/* What a check is about to do. */
typedef struct pleat_check_progress {
    /* The pass is NULL outside pleat_bisect. */
    const char *pass, *function;
    /* Which of the module's functions it is, from 1. */
    size_t number, count;
    int64_t tried;
    /* "sampling", "proving" or "shrinking" */
    const char *activity;
} pleat_check_progress;

/* Zero means the default for each. */
typedef struct pleat_check_options {
    /* The one function to check, without the `@`. By default, every public one. */
    const char *entry;
    /* The most inputs that a function is tried on. By default it gets all of them if there are at
     * most 131,072, and else 1,000. */
    unsigned inputs;
    /* The most steps that one run of the first version takes. By default that follows its cost. */
    unsigned steps;
    unsigned seed;
    /* Whether poison is among the inputs. */
    bool tries_poison;
    /* Whether each buffer argument always has memory of its own. */
    bool forbids_overlap;
    /* Whether to sample where a solver could have been asked. */
    bool skips_proofs;
    /* A float may differ by this times the largest magnitude in its value. */
    double tolerance;
    /* These fix inputs, or their shapes, as in a pleat_call. With any, one function is checked. */
    const pleat_argument *arguments;
    size_t argument_count;
    /* The start of the pipeline that both versions are from. Arguments that are tensors there never
     * overlap, and a signature that cannot be matched is no difference, but is not compared. */
    const pleat_module *origin;
    /* Receives each long argument of a counterexample. It may decline with NULL. */
    pleat_saver saver;
    /* The file that the replay command names. By default, the name of the second's source. */
    const char *replay_file;
    /* Receives each comparison, which lasts until it returns. */
    void (*report)(const pleat_comparison *comparison, void *target);
    void *report_target;
    /* Called before each input is run, with the same target. */
    void (*progress)(const pleat_check_progress *progress, void *target);
    /* If `before` is in the llvm dialect: the last version whose functions were not, and so say
     * which buffers their pointers stand for. */
    const pleat_module *unlowered;
    /* Receives a module in which a function takes the counterexample's buffers, and passes them to
     * the lowered second version. Returns the file for the replay command, or NULL. It has the
     * target of `report`, and the module lasts until it returns. */
    const char *(*save_harness)(pleat_module *harness, void *target);
} pleat_check_options;

/* Compares each function of `before` with its namesake in `after`. The two must be in one context,
 * and `options` may be NULL. The sink, which may be zeroed, receives a report on each function. The
 * status is PLEAT_FAILED if one differs, and else PLEAT_LIMIT if one was not compared. */
pleat_status pleat_check(pleat_module *before, pleat_module *after,
                         const pleat_check_options *options, pleat_sink sink);

/* A copy of `whole` in which the symbol of that name is the one that `part` has. This puts the dump
 * of one function back in its module. The two must be in one context. It borrows their text, and
 * keeps their memory until it is freed too. */
pleat_status pleat_with_symbol(pleat_module *whole, pleat_module *part, const char *name,
                               pleat_module **result);

/* What one pass did. */
typedef struct pleat_step {
    /* The pass's argument, or the name of a source that is no log. The symbol is NULL unless the
     * pass ran on that one alone. */
    const char *pass, *symbol;
    /* What pleat_check gives for it. A step that changes nothing has no comparisons. */
    pleat_status status;
    const pleat_comparison *comparisons;
    size_t comparison_count;
} pleat_step;

/* It lasts as long as the context. */
typedef struct pleat_bisection {
    /* In order. If a pass is wrong, its step is the last. */
    const pleat_step *steps;
    size_t step_count;
    /* The first pass that is wrong, and the first that was not compared; or NULL. */
    const char *wrong_pass, *uncompared_pass;
    /* The versions on either side of the wrong pass. The caller may free them. */
    pleat_module *before, *after;
    /* NULL unless the first version is a dump from after this pass, whose input is thus unseen. */
    const char *first_pass;
} pleat_bisection;

/* Reads modules and logs of dumps in order, and checks each version against the one before, up to
 * the first that differs. It sets `origin` and `unlowered` in the options, which may be NULL. The
 * sink is as for pleat_check. The status is PLEAT_FAILED if a pass is wrong, and else PLEAT_LIMIT
 * if one was not compared. Whatever it is, the bisection has the steps that were taken. */
pleat_status pleat_bisect(pleat_context *context, const pleat_source *sources, size_t source_count,
                          const pleat_check_options *options, pleat_sink sink,
                          pleat_bisection *bisection);

/* Analyses of your own.
 *
 * Each value has a state, an element of your lattice. States move along the branches, loops, calls
 * and returns that may be taken, and you say what the other ops do to them. The callbacks may walk
 * the module and query facts. */

typedef struct pleat_transfer {
    const pleat_op *op;
    /* States. Going forward, read the operands' and write the results', which start at the bottom;
     * going backward, the reverse. The lists are the op's own, except for ops with regions or
     * successors, of which docs/library.md says more. */
    void *const *operands, *const *results;
    size_t operand_count, result_count;
    void *user;
    /* The join of the states of all that decides whether the op runs. Without `follows_control` it
     * is the bottom. */
    const void *control;
} pleat_transfer;

typedef struct pleat_dataflow {
    bool is_backward;
    /* A state is plain bytes, aligned to 8. All zero is the bottom. */
    size_t state_size;
    /* Raises `into` to cover `from`, and returns whether it changed. If chains in the lattice are
     * long, it must widen. */
    bool (*join)(void *into, const void *from, void *user);
    /* Any status but PLEAT_OK ends the solving with that status. */
    pleat_status (*transfer)(const pleat_transfer *transfer);
    /* Optional. Writes the state of a value where it meets callers that cannot be seen: going
     * forward, an argument of their function; going backward, a value that it returns. */
    void (*boundary)(const pleat_value *value, void *state, void *user);
    /* Optional, going backward. Writes the state of a value that decides where `op` goes next. */
    void (*control)(const pleat_op *op, void *state, void *user);
    void *user;
    /* Going forward: the state of what decides a branch or bounds a loop is also joined into each
     * value that it chooses, and into the `control` of each op that it may pass by. */
    bool follows_control;
} pleat_dataflow;

typedef struct pleat_states pleat_states;

/* Finds the least states that hold. They last as long as the analysis. */
pleat_status pleat_solve(pleat_analysis *analysis, const pleat_dataflow *dataflow,
                         pleat_states **states);
const void *pleat_value_state(const pleat_states *states, const pleat_value *value);
/* Going forward: the join of the states of what decides where a branch, a loop or another op with
 * control flow goes next. NULL for an op that decides nothing. */
const void *pleat_op_decision(const pleat_states *states, const pleat_op *op);

/* Ops and types of your own, defined in MLIR: see docs/defining.md.
 *
 * They hold for the modules that the context reads from now on. Both calls copy their text. */

/* Adds a file of functions that are named after ops. If it fails, none of them is added. */
pleat_status pleat_define(pleat_context *context, const pleat_source *source);
/* As a line of such a file would: "!my.fixed<#bits>" may be represented by "i#bits". */
pleat_status pleat_define_type(pleat_context *context, const char *type,
                               const char *representation);
/* A lent type, with its representation in place of any such type: "tensor<4xi32>" for
 * "tensor<4x!my.fixed<32>>". Data for the first is data for the second. NULL if it is no type. */
const char *pleat_represented_type(pleat_module *module, const char *type);

/* Ops and functions of your own, defined in C.
 *
 * A hook may walk the module and use the functions below, and must do nothing else with its
 * context. Once one of these fails the hook has failed, whatever it returns. */

typedef struct pleat_eval {
    /* For a function, the call. */
    const pleat_op *op;
    /* They last until the hook returns. */
    const pleat_data *operands;
    size_t operand_count;
    void *user;
    /* Only for `range`: one for each operand, and one for each result, which starts out full. That
     * of a value which pleat_value_range has none for is all zero, and is ignored. */
    const pleat_range *operand_ranges;
    pleat_range *result_ranges;
} pleat_eval;

typedef struct pleat_definition {
    /* Such as "my.clamp", or a function's name without the `@`. */
    const char *name;
    /* Such as "(i32, i32) -> i32". With NULL any will do, and the hooks must check it. */
    const char *type;
    /* Sets every result. Each operand is known. Failing stops a run with that status, and leaves
     * the op as it is when folding. */
    pleat_status (*run)(pleat_eval *eval);
    /* Optional, for an op. Sets or forwards any results that it can, though some operands may be
     * unknown. Failing leaves the op as it is. */
    pleat_status (*fold)(pleat_eval *eval);
    /* For an op that has no effect and touches no buffer: it may be run at compile time, any number
     * of times, and is removed if it is unused. */
    bool is_pure;
    void *user;
    /* Optional, for an op. Narrows any fields of the results' ranges, where `run` is not called.
     * Failing says nothing of them. */
    pleat_status (*range)(pleat_eval *eval);
    /* For an op that has no hooks and no results: it ends a block, and hands its operands to the op
     * whose region that is. */
    bool is_terminator;
} pleat_definition;

/* For the modules that the context reads from now on. The op is of a dialect that Pleat does not
 * know, is written in generic form, and has no successors. */
pleat_status pleat_define_op(pleat_context *context, const pleat_definition *definition);
/* What a run does when it calls a declaration of that name. Folding never calls it. */
pleat_status pleat_define_function(pleat_context *context, const pleat_definition *definition);

/* These copy the data. The second overwrites all of a memref operand. */
pleat_status pleat_set_result(pleat_eval *eval, size_t result, pleat_data data);
pleat_status pleat_set_buffer(pleat_eval *eval, size_t operand, pleat_data data);
/* Says that a result equals an operand. */
pleat_status pleat_forward(pleat_eval *eval, size_t result, size_t operand);
/* In `run`: runs one of the op's regions, with data for each of its arguments. What it yields lasts
 * until the hook returns or runs a region again. */
pleat_status pleat_run_region(pleat_eval *eval, size_t region, const pleat_data *arguments,
                              size_t argument_count, pleat_results *yielded);
/* Reads an attribute or property that is a number or dense elements, and fails on any other. */
pleat_status pleat_get_attribute(pleat_eval *eval, const char *name, pleat_data *data);
/* Blames the program: "'my.op' op MESSAGE". Returns PLEAT_FAILED. */
pleat_status pleat_fail(pleat_eval *eval, const char *message);

/* Building a module.
 *
 * Ops are added in the order of the text. After a call fails the rest do nothing, and
 * pleat_build_finish gives the status. Types and attributes are spelled as in MLIR. */

typedef struct pleat_builder pleat_builder;
/* A value that has been built. An op's results, or a block's arguments, have consecutive ids. */
typedef uint32_t pleat_id;

typedef struct pleat_new_op {
    const char *name;
    const pleat_id *operands;
    size_t operand_count;
    const char *const *result_types;
    size_t result_count;
    /* As between the braces of the generic form, such as "predicate = 2"; or NULL. */
    const char *attributes;
    /* Labels of blocks in the same region, which may come later. */
    const uint32_t *successors;
    size_t successor_count;
} pleat_new_op;

pleat_status pleat_build_start(pleat_context *context, pleat_builder **builder);
/* Each of these returns the id of the first value that it defines. */
pleat_id pleat_build_op(pleat_builder *builder, const pleat_new_op *op);
/* An `arith.constant`. */
pleat_id pleat_build_constant(pleat_builder *builder, const char *type, pleat_data data);
/* Adds an op with regions, and goes into the first. */
pleat_id pleat_build_open(pleat_builder *builder, const pleat_new_op *op);
/* Starts a block, under a label of your choice. An entry block without arguments needs none. */
pleat_id pleat_build_block(pleat_builder *builder, uint32_t label, const char *const *types,
                           size_t count);
/* Goes on to the open op's next region, or to what follows the op. */
void pleat_build_region(pleat_builder *builder);
void pleat_build_close(pleat_builder *builder);
/* Verifies the module. Diagnostics show their op in generic form, with ids as names. */
pleat_status pleat_build_finish(pleat_builder *builder, pleat_module **module);
/* Debugging: runs a function op by op, forwards and backwards. See docs/debugger.md.
 *
 * Time is counted in steps, which are ops that have run. Names mean what they do in the selected
 * frame. What a call returns by pointer lasts until the debugger next moves. While a debugger is
 * open its module may be run, analysed or printed, but not folded. Going back replays the program,
 * so an op or function of your own may be run again, and must then do the same. */

typedef struct pleat_debugger pleat_debugger;

typedef struct pleat_debug_options {
    /* Receives what the program prints: once, however often that part is replayed. */
    pleat_sink output;
    /* May be NULL. Asked about every 10 ms while the program runs; true stops it. It must not
     * call the debugger. */
    bool (*should_pause)(void *target);
    void *pause_target;
    /* The bytes that checkpoints may take. By default 200 MiB. */
    size_t history_limit;
} pleat_debug_options;

/* Stops before the entry's first op. With NULL for `call` nothing runs, and there are no frames,
 * but ops can be evaluated. */
pleat_status pleat_debug_open(pleat_module *module, const pleat_call *call,
                              const pleat_debug_options *options, pleat_debugger **debugger);
void pleat_debug_close(pleat_debugger *debugger);

typedef enum pleat_motion {
    /* It goes into calls, and into the body of a kernel such as `linalg.generic`. */
    PLEAT_STEP,
    /* These three step over calls, and take both sides of an unknown condition. */
    PLEAT_NEXT,
    PLEAT_FINISH,
    /* As PLEAT_NEXT, but a jump back is followed until control is past the current op. */
    PLEAT_UNTIL,
    PLEAT_CONTINUE,
    PLEAT_REVERSE_STEP,
    PLEAT_REVERSE_NEXT,
    PLEAT_REVERSE_FINISH,
    PLEAT_REVERSE_CONTINUE,
    /* A step that takes this side of an unknown condition. */
    PLEAT_PICK_TRUE,
    PLEAT_PICK_FALSE,
    /* Forgets all edits and picks, and goes to the start. PLEAT_RUN goes on from there. */
    PLEAT_RESTART,
    PLEAT_RUN,
} pleat_motion;

typedef enum pleat_stop_reason {
    PLEAT_STOP_STEPPED,
    PLEAT_STOP_BREAKPOINT,
    PLEAT_STOP_WATCHPOINT,
    /* The next op has to decide on a condition that is unknown. */
    PLEAT_STOP_UNDECIDED,
    /* The next op fails, and pleat_diagnostics says how. Nothing of it has been done. */
    PLEAT_STOP_FAILED,
    PLEAT_STOP_PAUSED,
    PLEAT_STOP_AT_START,
    PLEAT_STOP_AT_END,
    /* The next op makes a NaN or an infinity, and pleat_diagnostics says where. The next move
     * forwards lets it. */
    PLEAT_STOP_NON_FINITE,
} pleat_stop_reason;

typedef struct pleat_stop {
    pleat_stop_reason reason;
    uint64_t step;
    /* The number of the breakpoint or watchpoint, and what the latter saw, in the order of time. */
    unsigned breakpoint;
    const char *before, *after;
    /* For PLEAT_STOP_FAILED and PLEAT_STOP_NON_FINITE: what pleat_run would return. */
    pleat_status failure;
} pleat_stop;

/* Replaces the `stop_on` of the call. */
void pleat_debug_stop_on(pleat_debugger *debugger, unsigned stop_on);

/* A program that fails has only stopped, so these return PLEAT_OK. Each selects frame 0. */
pleat_status pleat_debug_move(pleat_debugger *debugger, pleat_motion motion, pleat_stop *stop);
/* Runs to a location, as for a breakpoint, or until the selected frame returns. */
pleat_status pleat_debug_run_to(pleat_debugger *debugger, const char *location, pleat_stop *stop);
/* Goes to a step, earlier or later, past any breakpoints. */
pleat_status pleat_debug_go_to(pleat_debugger *debugger, uint64_t step, pleat_stop *stop);

typedef struct pleat_frame {
    /* Without the `@`, and the name of the op that is next or in progress. */
    const char *function, *op;
    /* As in a diagnostic. `source_line` points into the text that was read. */
    const char *file;
    unsigned line, column;
    const char *source_line;
    size_t source_line_length;
    /* Of the op, or NULL. */
    const pleat_location *location;
    /* In a region that a kernel runs, such text as `iteration [2, 5] of linalg.generic`. Elsewhere
     * it is empty. Expressions and conditions call those indices d0, d1 and so on. */
    const char *iteration;
} pleat_frame;

/* Frames count from 0, the innermost. */
size_t pleat_debug_frame_count(const pleat_debugger *debugger);
pleat_status pleat_debug_select(pleat_debugger *debugger, size_t number, pleat_frame *frame);
/* In a GPU kernel, such text as `thread (1, 0, 0) of block (0, 0, 0)`. Elsewhere it is empty. */
pleat_status pleat_debug_thread(pleat_debugger *debugger, const char **thread);

typedef struct pleat_variable {
    /* Such as "%r#1" and "5 : i32". A result of the entry has an empty name. */
    const char *name, *value;
    /* A range, a summary or the fold that gave it. May be empty. */
    const char *remark;
    /* How many values NAME[0], NAME[1] and so on there are. */
    size_t row_count;
    /* As `value`, but an array with several axes has a line for each row, in aligned columns. */
    const char *aligned;
} pleat_variable;

typedef struct pleat_variables {
    const pleat_variable *items;
    size_t count;
} pleat_variables;

typedef enum pleat_variable_group {
    /* Every value in scope, and then those of evaluated ops. */
    PLEAT_LOCALS,
    /* Without summaries. */
    PLEAT_PARAMETERS,
    /* Those of the next op. */
    PLEAT_OPERANDS,
    /* The results of the op before, or the arguments of the block that has just been entered. At
     * the end, the results of the entry. */
    PLEAT_PRODUCED,
} pleat_variable_group;

pleat_status pleat_debug_variables(pleat_debugger *debugger, pleat_variable_group group,
                                   pleat_variables *variables);

enum { PLEAT_SHOW_HEX = 1, PLEAT_SHOW_ALL = 2 };

/* An expression is a value with any subscripts: `%x`, `%r#1`, `%t[2, %i]` or `%t[0, 4:8]`. */
pleat_status pleat_debug_print(pleat_debugger *debugger, const char *expression, unsigned flags,
                               pleat_variable *variable);
/* The same as data, with its type. The caller frees the elements with pleat_free_elements. */
pleat_status pleat_debug_data(pleat_debugger *debugger, const char *expression, pleat_data *data,
                              const char **type);
/* For asking an analysis about. */
pleat_status pleat_debug_find(pleat_debugger *debugger, const char *name,
                              const pleat_value **value);
/* The value is written as an argument is. The run from here on is forgotten. */
pleat_status pleat_debug_set(pleat_debugger *debugger, const char *expression, const char *value);
/* Runs an op, which may use the values in scope, and binds its results. A function or another
 * symbol is added to the module. */
pleat_status pleat_debug_evaluate(pleat_debugger *debugger, const char *text,
                                  pleat_variables *results);
/* Writes the ops, operands and stores that a value or an element came from, as an indented tree. */
pleat_status pleat_debug_why(pleat_debugger *debugger, const char *expression, pleat_sink sink);
/* Writes each op name, or if the prefix starts with `%` or `@` each such name, on a line. */
pleat_status pleat_debug_complete(pleat_debugger *debugger, const char *prefix, pleat_sink sink);

typedef struct pleat_breakpoint {
    unsigned number;
    bool is_watchpoint;
    /* As they were given. The condition may be empty. */
    const char *location, *condition;
    /* The first line at which it can stop, and at how many ops it can. */
    unsigned line;
    size_t op_count;
    /* How often it has stopped the program. */
    size_t hit_count;
    /* If it is on a line of the program that the IR was made from, the line that was found. Else
     * NULL and 0. */
    const char *own_file;
    unsigned own_line;
} pleat_breakpoint;

/* A location is a line, `@function`, an op's name, or a line that ops come from, as `model.py:41`.
 * A condition, which may be NULL, is such as `%i == 3 && %t[%i] < 0.5`. */
pleat_status pleat_debug_break(pleat_debugger *debugger, const char *location,
                               const char *condition, pleat_breakpoint *breakpoint);
/* Stops when a value, or one element of a buffer, changes. */
pleat_status pleat_debug_watch(pleat_debugger *debugger, const char *expression,
                               pleat_breakpoint *breakpoint);
pleat_status pleat_debug_delete(pleat_debugger *debugger, unsigned number);
/* NULL past the last. */
const pleat_breakpoint *pleat_debug_breakpoint(const pleat_debugger *debugger, size_t index);

typedef struct pleat_history {
    uint64_t step, furthest_step;
    size_t checkpoint_count, bytes;
} pleat_history;

pleat_history pleat_debug_history(const pleat_debugger *debugger);

/* As pleat_run, but the sink also receives each op with its operands, and then its results. */
pleat_status pleat_trace(pleat_module *module, const pleat_call *call, pleat_sink sink);

/* Shapes. A report lives as long as the module. */

typedef struct pleat_extent {
    /* -1 unless it is a number. */
    int64_t size;
    /* Such as "(h + 1) // 2". NULL for a number, and for an extent of which nothing is known. */
    const char *expression;
} pleat_extent;

typedef struct pleat_shape {
    /* Of the value, as in the source. NULL for a result. */
    const char *name;
    unsigned line;
    /* With all the extents that are numbers filled in. */
    const char *type;
    /* For people to read, such as "f32[b, t + 1, 8]". */
    const char *text;
    /* -1 for a scalar or an unknown rank. */
    int rank;
    const pleat_extent *extents;
    /* What is known of an integer, or of a short list of them, such as "[b, 3]". Else NULL. */
    const char *contents;
} pleat_shape;

/* The values that are reached in one function, in the calls that give it the same shapes. */
typedef struct pleat_shape_table {
    /* Without the `@`. */
    const char *function;
    /* None for the entry. */
    const unsigned *call_lines;
    size_t call_count;
    const pleat_shape *values;
    size_t value_count;
} pleat_shape_table;

typedef struct pleat_constraint {
    pleat_verdict verdict;
    unsigned line;
    /* The index of the table of the function that it is in. */
    size_t table;
    const char *op, *message;
    /* If it is open: when it holds, such as "k == n", or NULL if that cannot be said. */
    const char *condition;
    /* Whether every run comes to it. One that may be passed by is never violated. */
    bool is_always_reached;
} pleat_constraint;

typedef struct pleat_shape_report {
    const pleat_shape *results;
    size_t result_count;
    /* The first is the entry's. */
    const pleat_shape_table *tables;
    size_t table_count;
    /* In the order in which they are met, up to the first that is violated. */
    const pleat_constraint *constraints;
    size_t constraint_count;
    /* Whether the report rests on arithmetic that was only assumed not to overflow: that on extents
     * and on the symbols that the arguments name. */
    bool assumes_no_overflow;
} pleat_shape_report;

/* Works out the shapes of the entry, and of all that it calls. `call` may be NULL. Each extent and
 * integer that the arguments leave open becomes a symbol. If a constraint is violated the status is
 * PLEAT_FAILED, and the report is filled in all the same. The module is not changed. */
pleat_status pleat_shapes(pleat_module *module, const pleat_call *call, pleat_shape_report *report);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
