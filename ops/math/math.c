#include "ops/table.h"

Dialect math_dialect = {NULL};
