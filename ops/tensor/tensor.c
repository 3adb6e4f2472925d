#include "ops/table.h"

Dialect tensor_dialect = {NULL};
