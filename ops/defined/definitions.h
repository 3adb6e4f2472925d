/* Ops and types that a user defines in MLIR: see docs/defining.md.
 *
 * A *definition* is the text of a function, which may have variables. An op that *fits* it binds
 * them, and the text that results is read as an *instance*. The op then gets a copy of the
 * instance's body as its *expansion*, and a flow that goes through that. So whatever follows
 * control flow treats the op as it does an `scf.execute_region`, and whatever walks the IR sees
 * only the op. */
#pragma once

#include "ops/ir/ir.h"

/* Adds a file's definitions to those of a root context. The text must last as long as that does. */
void add_definitions(Context *context, const Source *source);
/* The name of a file, counting from 0. */
const char *definition_file_name(const Context *context, size_t number);
/* Takes back the last file that was added. */
void drop_last_definitions(Context *context);
/* Reads those of the last file as far as it can without an op, so that faults show at once. */
void check_last_definitions(Context *context);

/* Gives each op within `top` the definition that it fits, and any types that it lacks. Call it
 * before verifying. */
void bind_definitions(Module *module, Op *top);

/* A defined op whose values have been given more exact types. `old` has the types that its operands
 * and then its results had. */

/* Whether it still fits a definition and, if it is kept as text, that can say the new types. */
bool can_retype_defined(Module *module, const Op *op, Types old);
/* Puts the new types in its text, if it has one. */
void retype_kept_text(Context *context, Op *op, Types old);
