#include "ops/table.h"

Dialect memref_dialect = {NULL};
