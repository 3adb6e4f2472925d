/* A log of passes on single functions changes a module one function at a time. Each step is then
 * checked on an *excerpt*, which has only the members that the function concerns. */
#pragma once

#include "interp/api/api.h"
#include "interp/equivalence/references.h"
#include "ops/syntax/dumps.h"

typedef struct Splice {
    Op *old, *new;
} Splice;

/* Puts the part's symbol of that name in place of the whole's. The two modules have one context.
 * It adds any declarations that only the part has. */
Splice splice_symbol(Module *whole, Module *part, String name, bool is_flat);
/* A caller that knows this to hold may say that the module `is_flat`, which saves a search. */
bool has_no_inner_module(const Module *module);

/* Some dumps that share a source, since each copy of a module lists all the sources of its context.
 */
typedef struct DumpRange {
    /* In the log. */
    String text;
    const Source *source;
} DumpRange;

/* Reads the dump of one function, to be spliced into the module. The range starts zeroed, and is
 * kept for the log's next dump. */
Module *read_function_dump(const Module *whole, const Log *log, size_t index, DumpRange *range);
/* NULL if there is none, in the module or in one inside it. */
Op *find_symbol(const Module *module, String name);
void replace_symbol(Context *context, Op *old, Op *new);

/* Whether the references tell all about who uses the members of a module. */
bool can_excerpt(const Module *module);
/* The entries that a change of this member may show in, and all that they name. */
MemberSet members_concerned(const References *references, const Op *member);
/* The members of the module that have those names, and all that they name. It shares their regions,
 * and serves only to be copied by gather_modules. NULL gives NULL. */
pleat_module *excerpt_of(Arena *arena, const pleat_module *module, const MemberSet *names);
