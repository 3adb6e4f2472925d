#include "ops/table.h"

Dialect shape_dialect = {NULL};
