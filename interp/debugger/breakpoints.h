/* Breakpoints and watchpoints. Each has a set of ops at which it looks. */
#pragma once

#include "interp/debugger/drive.h"
#include "interp/debugger/expression.h"

/* One element of a buffer, named in a way that a replay keeps. */
typedef struct Element {
    uint64_t serial;
    int64_t byte;
    const Type *type;
    /* A retained cache, or NULL. It is valid while `found_in` is Debugger.restore_count + 1. */
    Storage *storage;
    uint64_t found_in;
} Element;

Element element_at(const Array *array, int64_t place);
/* Unreached before its buffer is made, and poison once that is freed. */
Fact read_element(Debugger *debugger, Element *element);
void forget_storage(Context *context, Element *element);
/* The ops before which an element may have changed, in scratch memory. */
OpList ops_after_writes(Debugger *debugger);

typedef struct Site {
    const Op *op;
    const Condition *condition;
} Site;

typedef struct Breakpoint {
    pleat_breakpoint description;
    LIST(Site *) sites;
    Table by_op;

    /* What a watchpoint watches: an element of a buffer, if that has a type, else an expression. */
    Element element;
    Expression expression;
    const Type *type;
    /* What it was when it was last looked at; unreached if that is not known. */
    Fact seen;
} Breakpoint;

typedef struct Hit {
    /* NULL for none. */
    Breakpoint *breakpoint;
    /* Of a watchpoint. Both are retained. */
    Fact before, after;
} Hit;

/* places.c. Its lists are in scratch memory. */

typedef struct Stops {
    OpList ops;
    /* For a line of the program that the IR was made from: the one that was found. Else NULL. */
    const Location *line;
} Stops;

/* Fails if there are none. Of consecutive ops that come from one line it gives only the first,
 * unless it `wants_all`. */
Stops stops_at(Debugger *debugger, const char *place, bool wants_all);

/* breakpoints.c and watches.c */

void set_breakpoint_traps(Debugger *debugger);
/* Makes each watchpoint take note of the present state. */
void prime_watches(Debugger *debugger);
/* Each replaces `hit` if it finds one at the next op. */
bool check_breakpoints(Debugger *debugger, Hit *hit);
bool check_watches(Debugger *debugger, Hit *hit);
void clear_hit(Context *context, Hit *hit);
void release_breakpoint(Debugger *debugger, Breakpoint *breakpoint);

/* For watches.c: a breakpoint is made, given its sites, and then added. */
Breakpoint *new_breakpoint(Debugger *debugger, const char *location, const char *condition);
void add_site(Debugger *debugger, Breakpoint *breakpoint, Site site);
pleat_breakpoint add_breakpoint(Debugger *debugger, Breakpoint *breakpoint);
/* NULL unless the breakpoint looks at the next op. */
const Site *site_here(const Debugger *debugger, const Breakpoint *breakpoint);
