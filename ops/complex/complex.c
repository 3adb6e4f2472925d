#include "ops/table.h"

Dialect complex_dialect = {NULL};
