#include "ops/table.h"

extern const OpDef tensor_view_rows[];

Dialect tensor_dialect = {tensor_view_rows, NULL};
