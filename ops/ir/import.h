/* Copies from one context to another.
 *
 * Equal types are one pointer only within a context, so whatever holds a type is made again. Text,
 * elements, maps and locations are borrowed: the first context must outlive the second. */
#pragma once

#include "ops/ir/ir.h"

const Type *type_import(Context *context, const Type *type);

/* Its sources are added to the context too. `source` is one of them, and is set to its copy. */
Module *module_import(Context *context, const Module *module, const Source **source);
