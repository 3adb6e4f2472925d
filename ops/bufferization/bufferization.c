#include "ops/table.h"

Dialect bufferization_dialect = {NULL};
