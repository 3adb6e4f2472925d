#include "ops/table.h"

Dialect linalg_dialect = {NULL};
