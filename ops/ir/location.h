/* Where an op came from in the program that the IR was made from. */
#pragma once

#include "ops/ir/ir.h"

/* A line of that program. */
typedef struct SourceFrame {
    String file;
    /* Empty if the location does not name one. */
    String function;
    uint32_t line, column;
} SourceFrame;

typedef struct SourceStack {
    /* The op's own line, and then the call sites that led there. */
    LIST(SourceFrame) frames;
    /* The name that the location gives the op, such as "jit(f)/sqrt". May be empty. */
    String label;
} SourceStack;

/* The op's location or, if that names no line, that of the nearest op around it in its function.
 * NULL if there is none. */
const Location *op_location(const Op *op);

/* In scratch memory. Of fused locations it takes the first that names a line. NULL gives none. */
SourceStack source_stack(Context *context, const Location *location);

/* Calls `visit` with each line that a location names, call sites and fused ones too. */
typedef void LineVisitor(const Location *line, void *data);
void visit_lines(const Location *location, LineVisitor *visit, void *data);
