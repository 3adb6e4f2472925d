/* What stands behind the handles of pleat.h. */
#pragma once

#include "attrs/symbolic/symbolic.h"
#include "interp/api/job.h"
#include "interp/executor/machine.h"
#include "interp/native/native.h"
#include "interp/pleat.h"
#include "ops/syntax/dumps.h"

enum { MOST_DIAGNOSTICS = 64, LENT_STRINGS = 16, MOST_LENDERS = 4 };

/* An *owner* of memory. The one that the user holds is the *root*, and has the definitions. Each
 * module has another, with a Context of its own, so that it can be freed alone. */
struct pleat_context {
    Context *context;
    pleat_context *root;
    /* A list of all the owners, which starts at the root. */
    pleat_context *newer, *older;
    /* Its module, the root's diagnostics and each owner that borrows from it hold one. */
    unsigned references;
    /* The owners of the modules that it has copies of. */
    pleat_context *lenders[MOST_LENDERS];
    size_t lender_count;
    /* Only a root has it: the owner whose diagnostics the user sees, or NULL. */
    pleat_context *last_failed;
    /* A fold has failed part way, so the module can only be freed. */
    bool is_half_folded;
    unsigned open_debuggers;
    /* Once its module has been folded: the ops and blocks that it still has, listed on demand. */
    Table parts;
    Arena parts_arena;
    bool knows_parts;
    pleat_options options;
    Toolchain toolchain;
    pleat_diagnostic diagnostics[MOST_DIAGNOSTICS];
    size_t diagnostic_count;
    /* The text of the first diagnostic, which must not need memory. */
    Failure failure;
    Arena notes;
    /* What pleat_run_for_data last gave: the results, and then the buffers. The elements of each
     * are a block, and all else is in the arena. */
    Arena results;
    pleat_data *kept;
    size_t kept_count;
    /* A ring of the strings that api_lend has returned. */
    Text lent[LENT_STRINGS];
    unsigned lent_count;
    /* Only a root has these: the source that was last searched for dumps, and what was found. */
    pleat_source log_source;
    Log log;
    Arena log_arena;
    /* What pleat_op_location has given, by the address of the Location. */
    Table locations;
};

struct pleat_module {
    pleat_context *owner;
    Module *module;
    /* NULL unless it was read. */
    const Source *source;
    /* The user's text, which holds that source. */
    const char *text;
    unsigned fold_count;
};

/* A new owner under the root of `any`. Release it even if this fails. */
pleat_status owner_start(pleat_context *any, pleat_context **started);
void owner_release(pleat_context *owner);
/* Makes an owner's diagnostics, or with NULL none, the ones that the user sees. */
void owner_hold_diagnostics(pleat_context *root, pleat_context *owner);
/* Replaces each module that is not NULL with a copy. The copies have one new owner, so they share
 * their types. If this succeeds, the caller releases that owner. */
pleat_status gather_modules(pleat_module **modules, size_t count);
void require_intact(Context *context, const pleat_context *owner);
/* Without any byte-order mark. */
String text_of_source(const pleat_source *source);
/* As pleat_read, but into the memory of an owner that exists. */
pleat_status read_into(pleat_context *owner, const pleat_source *source, pleat_module **module);
/* The text may be about to be freed, and another put at its address. */
void forget_log(pleat_context *root, const char *text);
void forget_parts(pleat_context *owner);

/* Runs a job, drops its temporaries, and turns a failure into the first diagnostic. */
pleat_status api_attempt(pleat_context *owner, void (*job)(void *data), void *data);
/* The same, with function state in `working`. The caller forgets every Function, then frees it. */
pleat_status api_attempt_in(pleat_context *owner, Arena *working, void (*job)(void *data),
                            void *data);
/* A job on a pleat_context: gives its first diagnostic the position of its failure. */
void api_locate_failure(void *data);
/* Copies the message. */
void api_add_note(pleat_context *owner, Position position, String message);
/* Adds a note for each line of the user's program that a location, which may be NULL, names. */
void api_note_location(pleat_context *owner, const Location *location);
/* As pleat_op_location, in an arena. */
const pleat_location *api_location(Arena *arena, const Op *op);
/* After a run has failed: flushes its output, and adds notes on the operands and the call stack of
 * the op that was running. A failure without a position is given that op's. */
void explain_failure(pleat_context *owner, Machine *machine);
/* For a run with unknown arguments, which could end without a stop and show nothing by that. */
void refuse_stop_on(Context *context, unsigned stop_on);
typedef void TextWriter(Text *text, const void *data);
/* Lends the caller the text that `write` puts. NULL if that fails. */
const char *api_lend(pleat_context *owner, TextWriter *write, const void *data);

/* A handle to a part of the IR is the part's own address. */
#define DEFINE_HANDLE(Part, part)                              \
    INLINE const Part *part##_of(const pleat_##part *handle)   \
    {                                                          \
        return (const Part *)handle;                           \
    }                                                          \
    INLINE const pleat_##part *part##_handle(const Part *part) \
    {                                                          \
        return (const pleat_##part *)part;                     \
    }

DEFINE_HANDLE(Op, op)
DEFINE_HANDLE(Region, region)
DEFINE_HANDLE(Block, block)
DEFINE_HANDLE(Value, value)

/* The first of the results that share a result's name. */
size_t first_of_group(const Value *result);
/* As a use in the source would name it, with any `#1`. */
void put_source_name(Text *text, const Value *value);

/* 0 for NOWHERE. */
INLINE unsigned line_of(Context *context, Position position)
{
    return position == NOWHERE ? 0 : source_place(context, position).line;
}

/* A buffer of the memref's own layout, which holds the elements. */
Array *as_buffer(Context *context, const Type *type, const Array *elements);
bool is_public_function(const Op *op);
Function *find_entry(Module *module, const char *name);
/* The same, but it may be a function of another dialect. */
Function *find_any_entry(Module *module, const char *name);
/* Reads a value in the syntax of `--arg`. The fact is a temporary. */
Fact read_literal_as(Module *module, const char *source_name, const char *text, const Type *type,
                     int64_t vscale);
/* One fact for each parameter, as temporaries. */
Fact *bind_arguments(Module *module, const Function *entry, const pleat_call *call, int64_t vscale);

/* As a temporary. Data that does not fit the type is a usage error at that position. */
Fact fact_of_data(Context *context, const Type *type, const pleat_data *data, int64_t vscale,
                  Position position);
/* Keeps them in place of those of the last run. The facts are temporaries that are not used again.
 * The arguments are NULL if nothing was run. */
pleat_results keep_results_as_data(pleat_context *owner, const Function *entry,
                                   const Fact *arguments, const Fact *results);
/* As bind_arguments, in a given algebra. With `names_unknowns`, each unknown size gets a symbol. */
Fact *bind_in_algebra(Algebra *algebra, Module *module, const Function *entry,
                      const pleat_call *call, int64_t vscale, bool names_unknowns);

/* Fails unless a NumPy file can hold the type of each result. */
void check_savable_types(Context *context, const Function *entry);
/* Prints one line for each result and, unless `saver` is NULL, saves it. */
void deliver_results(Text *output, const Function *entry, const Fact *results,
                     const pleat_saver *saver);
