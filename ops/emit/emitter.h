/* Writes steps out as C: this header for scalars, and views.h for the rest.
 *
 * The C does only the usual case of a step. It tests for that first, and otherwise *leaves*: it
 * hands its live values to the interpreter, which does that step or an earlier one again. So every
 * test of a step comes before its first effect, and no error is ever reported from here.
 *
 * What is the same on every trip of a loop is written in the loop's preheader. So is the test of a
 * number that is linear in the loop's counter, which need only hold on the first and last trips.
 * Nothing of the module's text is written: all names are numbered, and all constants are bits. */
#pragma once

#include "attrs/lattice/range.h"
#include "ops/emit/runtime.h"
#include "ops/eval/rule.h"
#include "ops/lower/code.h"

typedef struct CLoop CLoop;
typedef struct CValue CValue;

/* How a number moves from trip to trip, if it does not overflow. It may move either way. */
typedef enum Slope { IS_FLAT = 0, MAY_RISE = 1, MAY_FALL = 2 } Slope;

/* A variable of the C that is assigned in one place, or a literal. Its type is a word. */
typedef struct CScalar {
    const char *text;
    const Type *type;
    /* A constant, poison, or unknown. */
    Fact known;
    /* How many loops are around the place where it is assigned. */
    unsigned depth;
    /* How it was computed, if by a meaning. */
    Scalar scalar;
    struct CScalar *operands[2];
    /* The loop in whose counter it is linear, and its values on the first and last trips. */
    const CLoop *linear_in;
    struct CScalar *ends[2];
    Slope slope;
    /* NULL, or where it lies wherever the C uses it. */
    const Range *range;
    /* An address whose allocation has been seen to hold no poison, but for its margins. */
    bool is_clean;
    /* A storage or an address of which nothing has been seen. Until the C reads its memory, that is
     * taken to be fresh, and so to hold poison. */
    bool is_unseen;
    /* Of an address that does not exist: see virtual.h. */
    struct VirtualAlloca *alloca;
} CScalar;

/* A place at which the interpreter can take over. */
typedef struct CExit {
    unsigned number;
    bool is_used;
    /* Leaving there is no sign that the C has assumed too much. */
    bool is_expected;
} CExit;

/* Where the C is being written. */
typedef struct Spot {
    Text *text;
    unsigned depth;
    /* The innermost loop. A preheader is not in its own. */
    CLoop *loop;
    /* Whether every trip of that loop comes here. */
    bool is_certain;
    /* How many braces are open, of loops over elements or of a branch. */
    unsigned nesting;
    /* NULL until a test needs one, and after an effect. */
    CExit *exit;
    bool is_preheader;
    /* What the block or the preheader has computed and tested, by its text. It may be NULL. */
    Table *written;
} Spot;

struct CLoop {
    Spot preheader;
    /* Nothing in it frees memory or writes poison. */
    bool is_quiet;
    /* If there is a bound, each trip has the counter below it, and one step above the last. */
    CScalar *counter, *first, *bound, *step;
    bool includes_bound, is_unsigned;
    /* NULL, or the counter's range at the head, where it may have passed the bound. */
    const Range *head_range;
    /* The loop would also go on above its bound, or tests a counter that has been advanced. */
    bool must_meet_bound, may_overflow;
    /* Its counter has been found to index memory, so it ends soon. */
    bool is_short;
    /* Some trip may leave, or looks at the marks of poison. */
    bool needs_exact_marks;
    /* Otherwise the preheader ends with this text, which marks all that the trips write. A constant
     * of the C with this name says whether it does. */
    Text early_marks;
    const char *marks_early;
};

/* How much the C assumes. It is written again with the next of these if it keeps leaving. */
typedef enum Caution {
    /* Memory holds poison only where that has been seen. */
    HOPEFUL,
    EXPECTS_POISON,
    /* Each test is made in its place, and an op with an unusual case is left to its kernel. */
    CAUTIOUS,
} Caution;

typedef struct Callback Callback;
typedef LIST(CScalar *) CScalarList;

struct Emitter {
    /* Shape rules see it as their host. */
    Host host;
    /* For what is needed until the C is written, and for what the run of it needs. */
    Arena *arena, *kept;
    /* The type of extents, offsets and pointers. */
    const Type *wide;
    Caution caution;
    /* Whether memory of which nothing was seen is likely to hold poison, or may be freed. */
    bool expects_poison, expects_frees;
    /* See lane_marks.h. */
    bool needs_whole_lanes, has_missed_marks;
    /* See virtual.h. */
    bool needs_real_allocas;
    struct VirtualScope *virtual_scope;

    /* Of the function that is being written. */
    Text *declarations;
    size_t frame_size;
    unsigned name_count;
    Spot spot;

    /* The step that is being written. */
    const Code *code;
    const Step *step;
    Eval eval;
    const Type *const *operand_types, *const *result_types;
    CValue *operands, *results;
    /* Bit i is set if operand i has no use but this one from here on. */
    uint64_t last_uses;
    /* Its result is used before anything else uses its first operand. */
    bool is_used_at_once;
    bool has_effect;
    /* Before how many loops a test is being made at both ends. Each doubles its size. */
    unsigned doublings;
    /* The fuel that a callback pays first. */
    uint32_t unpaid;
    /* The references that are released if the step leaves; and when it is done, taken or released.
     */
    CScalarList made, retained, owed;
    /* The counters of the op whose region is being written. */
    CScalar **indices;

    /* Whether the C needs half_bits.h. */
    bool has_halves;
    /* By their numbers in runtime.h. */
    LIST(Callback *) callbacks;
    LIST(Scalar) scalars;

    /* The place before the present step. */
    CExit *(*exit_here)(struct Emitter *emitter);
    /* Writes a region of the present op, whose arguments and results are scalars. */
    void (*emit_region)(struct Emitter *emitter, const Region *region, CScalar **arguments,
                        CScalar **results);
};

#define EMITTER_ARRAY(emitter, Type, count) NEW_ARRAY((emitter)->arena, Type, count)

/* Text. */

const char *c_text(Emitter *emitter, const char *format, ...) PRINTF_LIKE(2);
void emit_line(Emitter *emitter, const char *format, ...) PRINTF_LIKE(2);
/* The same for a line that changes something other than the step's own results. */
void emit_effect(Emitter *emitter, const char *format, ...) PRINTF_LIKE(2);
const char *c_type(const Type *type);
/* Expressions for the bits of a number, and for the number that has some bits. */
const char *c_bits(Emitter *emitter, const CScalar *number);
const char *c_from_bits(Emitter *emitter, const Type *type, const char *bits);
/* The statement that leaves from here. */
const char *c_leave(Emitter *emitter);

/* Gives up writing the step as C. Its kernel is called instead. */
_Noreturn void decline_step(Emitter *emitter);
#define DECLINE_UNLESS(emitter, condition) ((condition) ? (void)0 : decline_step(emitter))

/* Variables. */

CScalar *c_constant(Emitter *emitter, const Type *type, uint64_t word);
CScalar *c_poison(Emitter *emitter, const Type *type);
/* Of the wide type. */
CScalar *c_number(Emitter *emitter, int64_t number);
/* The caller assigns it. */
CScalar *c_variable(Emitter *emitter, const Type *type);
/* Assigns an expression, which must not leave. */
CScalar *c_define(Emitter *emitter, const Type *type, const char *expression);
/* The same for one that depends only on a variable, and perhaps on the header of a storage that may
 * be freed. It is assigned before as many loops as it can be. */
CScalar *c_derive(Emitter *emitter, const Type *type, const CScalar *source, bool reads_header,
                  const char *expression);

/* The place for what has this text, which holds NULL unless that has been written on the way here.
 * What is put there inside braces is forgotten. */
void **written_as(Emitter *emitter, const char *text);

INLINE bool c_is_constant(const CScalar *scalar)
{
    return scalar->known.kind == FACT_WORD;
}

INLINE bool c_is(const CScalar *scalar, uint64_t word)
{
    return fact_is_word(scalar->known, word);
}

INLINE bool c_are_same(const CScalar *a, const CScalar *b)
{
    return a == b || (c_is_constant(a) && c_is(b, a->known.word));
}

INLINE bool c_is_invariant(const Emitter *emitter, const CScalar *scalar)
{
    return emitter->spot.loop && scalar->depth < emitter->spot.depth;
}

/* Whether the header of a storage is also the same on every trip. */
INLINE bool c_is_settled(const Emitter *emitter, const CScalar *storage)
{
    return c_is_invariant(emitter, storage) && emitter->spot.loop->is_quiet;
}

/* Meanings. These leave on poison and on undefined behaviour. */

CScalar *emit_scalar(Emitter *emitter, Scalar scalar, CScalar *const *operands);
/* An operation or comparison of two numbers of one type. */
CScalar *c_apply(Emitter *emitter, Meaning meaning, CScalar *a, CScalar *b);
CScalar *c_with_flags(Emitter *emitter, Meaning meaning, unsigned flags, CScalar *a, CScalar *b);
CScalar *c_convert(Emitter *emitter, Meaning meaning, CScalar *a, const Type *to);
CScalar *c_select(Emitter *emitter, CScalar *condition, CScalar *a, CScalar *b);
/* It leaves on a signed overflow. */
#define c_exactly(emitter, meaning, a, b) c_with_flags(emitter, meaning, NO_SIGNED_WRAP, a, b)
#define c_add(emitter, a, b) c_apply(emitter, MEANS_add, a, b)
#define c_multiply(emitter, a, b) c_apply(emitter, MEANS_multiply, a, b)
#define c_widen(emitter, a) c_convert(emitter, MEANS_resize_signed, a, (emitter)->wide)

/* Tests. */

void require(Emitter *emitter, CScalar *truth);
/* The same for a case that more caution would not help with. */
void hand_over_unless(Emitter *emitter, CScalar *truth);
/* Tests an invariant in the preheader, and says so. Otherwise it does nothing. */
bool hopes_for(Emitter *emitter, CScalar *truth);
void require_that(Emitter *emitter, Meaning comparison, CScalar *a, CScalar *b);
/* That 0 <= index < end. */
void require_below(Emitter *emitter, CScalar *index, CScalar *end);
/* For a power of two. */
void require_multiple(Emitter *emitter, CScalar *number, uint64_t factor);

/* Ranges. */

const Range *c_interval(Emitter *emitter, const Type *type, __int128 least, __int128 greatest);
/* With a sign. */
Interval c_bounds(Emitter *emitter, const CScalar *number);
/* NULL if it has no bounds. */
const Range *range_of_result(Emitter *emitter, const Scalar *scalar, CScalar *const *operands);
/* For one of the two flags of wrapping. There are two operands, if need be the same one twice. */
bool cannot_wrap(Emitter *emitter, const Scalar *scalar, CScalar *const *operands, unsigned flag);
/* The same number with a range, if that can be tested before the loop. */
CScalar *c_hope_below(Emitter *emitter, CScalar *number, uint64_t end);

/* Every address is so small until a run has made 2^26 allocations. */
INLINE CScalar *c_usual_address(Emitter *emitter, CScalar *address)
{
    return address->type->width == 64 ? c_hope_below(emitter, address, 1ULL << 62) : address;
}

/* Loops. */

/* Whether a test made here may be made in the preheader instead. */
INLINE bool may_test_early(const Emitter *emitter)
{
    return emitter->spot.loop && emitter->spot.is_certain && emitter->spot.nesting == 0 &&
           emitter->caution != CAUTIOUS;
}

/* Returns the spot to come back to. */
Spot move_to_preheader(Emitter *emitter);
/* For the present loop, and those around it. */
void need_exact_marks(Emitter *emitter);
bool is_linear(const Emitter *emitter, const Scalar *scalar, CScalar *const *operands);
/* Of the result of a linear meaning. */
Slope slope_of(Emitter *emitter, Meaning meaning, CScalar *const *operands);
/* What such a number gains on each trip, or DYNAMIC if that is not a small constant. */
int64_t pace_of(const Emitter *emitter, const CScalar *number);
/* Whether each is invariant, or linear in a counter whose last value is known. */
bool have_ends(const Emitter *emitter, CScalar *const *numbers, size_t count);
/* For a caller that is in the preheader. */
CScalar *first_counter(Emitter *emitter, const CLoop *loop);
/* Of such a number. It also tests that the number does not overflow on any trip. */
CScalar **ends_of(Emitter *emitter, CScalar *number);

/* Shape rules. */

/* Applies the step's rule, if it has one, so that the C tests all that the rule demands. */
void emit_rule(Emitter *emitter);
/* A number of that rule. */
CScalar *c_extent(Emitter *emitter, Extent extent);
