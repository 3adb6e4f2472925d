#include "ops/linalg/unstructured.h"

Dialect linalg_dialect = {linalg_pack_rows, linalg_softmax_rows, linalg_winograd_rows, NULL};
