/* Where ops and regions start in text whose syntax is not known. A machine prints one op a line,
 * and people mostly do. */
#pragma once

#include "ops/syntax/parser.h"

/* Whether the op that starts at `op` ends at `last_end`, outside any brackets. */
bool op_ends_at(Parser *parser, const char *op, const char *last_end);
/* Whether a new line starts with the results of another op, which look like an operand of this. */
bool peek_next_op(const Parser *parser);
/* Whether the `{` opens a region that has something in it. If not, it is plain text. */
bool opens_region(const Parser *parser, const char *brace);

bool has_line_break(const char *from, const char *to);
/* Of the line that holds `at`. */
size_t indentation_at(const Parser *parser, const char *at);
