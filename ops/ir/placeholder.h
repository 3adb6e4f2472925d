/* A value that is used before it is defined. Readers hand one out, and put the real value in its
 * place once they have read the function around it. */
#pragma once

#include "ops/ir/ir.h"

typedef struct Placeholder {
    Value value;
    /* NULL until it has been read. */
    Value *definition;
} Placeholder;

/* In the op and in all that is inside it. One that has no definition yet stays. */
void replace_placeholders(Op *op);
