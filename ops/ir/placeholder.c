#include "ops/ir/placeholder.h"

static void replace_operands(Op *op, UNUSED void *data)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (op->operands[i]->is_placeholder)
            op->operands[i] = ((Placeholder *)op->operands[i])->definition ?: op->operands[i];
}

void replace_placeholders(Op *op)
{
    op_walk(op, replace_operands, NULL);
}
