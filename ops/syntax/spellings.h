/* Older spellings of ops, which are read as today's ops and never printed. */
#pragma once

#include "ops/syntax/parser.h"

typedef struct Spelling Spelling;

const Spelling *spelling_named(String name);

/* Reads what follows the name. Where the name is also an op of today, `info`, that goes first. */
Draft *parse_spelling(Parser *parser, const Spelling *spelling, const OpInfo *info,
                      Position position);
