#include "ops/table.h"

Dialect affine_dialect = {NULL};
