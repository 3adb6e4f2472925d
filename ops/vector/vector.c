#include "ops/table.h"

Dialect vector_dialect = {NULL};
