/* Logs of IR dumps, as `--mlir-print-ir-after-all` and its kin write them. */
#pragma once

#include "ops/ir/ir.h"

typedef enum DumpTime { DUMP_BEFORE, DUMP_AFTER, DUMP_AFTER_FAILURE } DumpTime;

typedef struct Dump {
    DumpTime time;
    /* `Canonicalizer`, and `canonicalize`. Old headers lack the second. */
    String pass, argument;
    /* The outermost op as it is written, and its symbol. Either may be empty. */
    String op, symbol;
    /* From the header to the end of the IR, without the other output that may follow. */
    String text;
    uint32_t line;
} Dump;

typedef struct Log {
    const char *name;
    LIST(Dump) dumps;
} Log;

/* Borrows the text. One that opens with IR is a module, and has no dumps. */
Log log_of(Arena *arena, const char *name, String text, uint32_t first_line);

/* Makes a dump a source, whose lines are numbered as in the log. */
const Source *dump_source(Context *context, const Log *log, size_t index);
/* Reads that source. The symbols that the dump lacks come from those near it. */
Module *read_dump(Context *context, const Log *log, size_t index, const Source *source);
