#include "ops/table.h"

extern const OpDef memref_view_rows[];

Dialect memref_dialect = {memref_view_rows, NULL};
