#include "ops/vector/access.h"
#include "ops/vector/combining.h"

Dialect vector_dialect = {vector_memory_rows,    vector_transfer_rows, vector_mask_rows,
                          vector_reduction_rows, vector_product_rows,  NULL};
