/* Where a value, or one element of it, came from.
 *
 * The operands of an op that dominates the present one are still in their slots, so most of a
 * value's past needs no replay. It takes one to find the edge that passed a block argument or a
 * region's result, and the op that wrote to a buffer. */
#pragma once

#include "attrs/array/observer.h"
#include "interp/debugger/bodies.h"
#include "interp/debugger/breakpoints.h"

/* What `why` follows to where it began, in order of precedence. */
typedef enum Taint { UNTAINTED, POISON_OR_UNKNOWN, TAINT_NAN, TAINT_INFINITY, TAINT_COUNT } Taint;

/* A value as it was at a step, in the frame of some depth. */
typedef struct PastValue {
    const Value *value;
    uint64_t step;
    size_t depth;
    /* Set if it is about one element, or about `count` of those from there up to `ends`. */
    const int64_t *position, *ends;
    size_t rank;
    int64_t count;
    /* Set for a value of a kernel's body. */
    const BodyPlace *inside;
} PastValue;

typedef LIST(PastValue) PastValueList;

/* One line of the answer. */
typedef struct Provenance {
    Text line;
    PastValue subject;
    Taint taint;
    /* The op that the line names, or NULL. */
    const Op *op;
    PastValueList causes;
    /* For each taint, the first cause that has it, if any. It may be one element of a cause. */
    PastValue tainted[TAINT_COUNT];
    /* An element was only handed on or moved, or the op is part of a body. */
    bool is_minor;
    /* It is about one element, but the causes are whole operands. */
    bool has_whole_causes;
} Provenance;

/* Watches for a write to the inquiry's element, which may leave it as it was. */
typedef struct WriteObserver {
    ArrayObserver observer;
    const Element *element;
    bool has_seen_write;
} WriteObserver;

typedef struct Inquiry {
    PastSearch search;
    Debugger *debugger;
    const char *text;
    Text output;
    /* What the current search is for. */
    PastValue origin;
    Taint taint;
    Element element;
    WriteObserver writes;
    Fact seen;
    bool was_sound;
    LIST(const Instruction *) moves;
    /* The values whose causes have been shown. */
    PastValueList expanded;
    size_t line_count;
    /* Those that were shown last. */
    String call_sites;
} Inquiry;
STARTS_WITH(Inquiry, search);

/* causes.c. All are about the present state. */

/* Of an array, the first taint that any element has. Unwritten memory in a buffer is none. */
Taint taint_of(Context *context, const Type *type, Fact fact);
/* The position of the first element with a taint that the array has. */
void find_tainted(Context *context, const Array *array, Taint taint, int64_t *position);
/* A value of the frame at `depth`, and then some elements of that. The indices are copied. */
PastValue present_value(Debugger *debugger, const Value *value, size_t depth);
PastValue with_position(Debugger *debugger, PastValue whole, Integers position);
PastValue with_box(Debugger *debugger, PastValue whole, const int64_t *corner, Integers extents);
/* Of the whole value, or of its one element. */
Fact fact_of_origin(Debugger *debugger, PastValue origin);
Taint taint_of_origin(Debugger *debugger, PastValue origin);
bool is_same_part(PastValue a, PastValue b);

void add_cause(Debugger *debugger, Provenance *finding, PastValue cause);
void add_whole_operands(Debugger *debugger, Provenance *finding, const Op *op, size_t depth);
/* Such as ", from arith.addi at line 4". */
void put_op(Debugger *debugger, Provenance *finding, const char *verb, const Op *op);

/* The elements of one operand that were read. A few are each a cause, and many are one together. */
typedef struct ElementSet {
    PastValue whole;
    PastValueList few;
    int64_t count;
    int64_t firsts[MAX_RANK], ends[MAX_RANK];
    PastValue tainted[TAINT_COUNT];
} ElementSet;

void add_to_set(Debugger *debugger, ElementSet *set, Integers position, Fact element);
void add_set(Debugger *debugger, Provenance *finding, ElementSet *set);

/* sources.c */

/* One element that an op gives, or writes to a buffer. */
typedef struct OpOutput {
    const Op *op;
    size_t depth;
    const Type *type;
    /* NULL for a buffer's element. */
    const Value *result;
    Integers position;
    const Element *element;
} OpOutput;

/* Whether add_sources may run the op again, and so must be called in the op's own frame. */
bool may_be_rerun(const Op *op);
/* Adds the causes of an output. The op's operands must be as they were before it. */
void add_sources(Debugger *debugger, Provenance *finding, OpOutput output);

/* Each of the rest leaves the debugger at any step. */

/* writes.c */

/* The plain load or store that the op before has just done, if it did one on a buffer. */
bool last_access(const Debugger *debugger, Traits kind, Element *element);
/* Whether a view of a buffer has the element, and where. */
bool view_holds(const Array *view, const Element *element, int64_t *position);
/* Ends a line such as "... an element that " with the last op to write it. */
void explain_element(Inquiry *inquiry, Provenance *finding, Element element);

/* origins.c */

/* Fails if it is interrupted. */
bool search_or_stop(Inquiry *inquiry, PastSearch search);
Provenance examine_origin(Inquiry *inquiry, PastValue origin);
/* Moves an origin back to the definition since which it has had that taint. */
bool find_onset(Inquiry *inquiry, PastValue *origin, Taint taint);
