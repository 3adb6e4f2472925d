#include "ops/kernels/non_finite.h"

#include "ops/kernels/kernels.h"

/* Scanning. */

/* The bits of a float pass if those under the mask are from `low` to `low + span`. */
typedef struct BitTest {
    uint64_t mask, low, span;
} BitTest;

static BitTest test_for(const FloatFormat *format, NonFinite kinds)
{
    static const BitTest never = {.mask = 0, .low = 1, .span = 0};
    uint64_t magnitude = word_mask(format->exponent_bits + format->fraction_bits);
    uint64_t infinity = magnitude & ~word_mask(format->fraction_bits);
    if (format->specials == SPECIALS_IEEE) {
        uint64_t low = kinds & AN_INFINITY ? infinity : infinity + 1;
        return (BitTest){magnitude, low, kinds & A_NAN ? magnitude - low : 0};
    }
    if (format->specials == SPECIALS_NONE || !(kinds & A_NAN))
        return never;
    if (format->specials == SPECIALS_NAN_ALL_ONES)
        return (BitTest){magnitude, magnitude, 0};
    return (BitTest){2 * magnitude + 1, magnitude + 1, 0};
}

/* Whether any float passes. Unless `marks` is NULL, it also sets the mark of each that does. */
#define DEFINE_SCAN(name, Word)                                                             \
    VECTORISED static bool name(const uint8_t *restrict floats, size_t count, BitTest test, \
                                uint8_t *restrict marks)                                    \
    {                                                                                       \
        typedef Word Bits __attribute__((aligned(1), may_alias));                           \
        const Bits *bits = (const Bits *)floats;                                            \
        Word mask = (Word)test.mask;                                                        \
        Word low = (Word)test.low;                                                          \
        Word span = (Word)test.span;                                                        \
        Word any = 0;                                                                       \
        for (size_t i = 0; i < count; i++)                                                  \
            any |= (Word)((bits[i] & mask) - low) <= span;                                  \
        for (size_t i = 0; any && marks && i < count; i++)                                  \
            marks[i] |= (Word)((bits[i] & mask) - low) <= span;                             \
        return any;                                                                         \
    }

DEFINE_SCAN(scan_8, uint8_t)
DEFINE_SCAN(scan_16, uint16_t)
DEFINE_SCAN(scan_32, uint32_t)
DEFINE_SCAN(scan_64, uint64_t)

static bool is_of_kinds(Context *context, const Type *type, Fact number, NonFinite kinds)
{
    if (!fact_is_number(number))
        return false;
    if (type->kind == TYPE_COMPLEX)
        return is_of_kinds(context, type->element, complex_part(context, type, number, 0), kinds) ||
               is_of_kinds(context, type->element, complex_part(context, type, number, 1), kinds);
    if (type->is_word) {
        BitTest test = test_for(type->format, kinds);
        return (number.word & test.mask) - test.low <= test.span;
    }
    FloatClass class = float_unpack(type->format, number_float_bits(number)).class;
    return class != FLOAT_FINITE && kinds & (class == FLOAT_NAN ? A_NAN : AN_INFINITY);
}

static bool scan_one_by_one(Context *context, const Array *array, NonFinite kinds, uint8_t *marks)
{
    bool any = false;
    EACH_POSITION (cursor, array_extents(array)) {
        Temporaries mark = temporaries_mark(context);
        bool passes =
            is_of_kinds(context, array->element, array_at(context, array, cursor.position), kinds);
        any |= passes;
        if (marks)
            marks[cursor.count] |= passes;
        temporaries_drop(context, mark);
    }
    return any;
}

/* As a transposed tensor does. The view has no repeats. */
static bool fills_its_span(const Array *array)
{
    PlaceRange places = array_places(array);
    return places.highest - places.lowest + 1 == array_count(array) &&
           !array_may_overlap_itself(array);
}

/* The array has no repeats. The marks, which may be NULL, are in row-major order. */
static bool scan(Context *context, const Array *array, NonFinite kinds, uint8_t *marks)
{
    static bool (*const loops[])(const uint8_t *, size_t, BitTest, uint8_t *) = {
        [1] = scan_8, [2] = scan_16, [4] = scan_32, [8] = scan_64};
    const Type *type = array->element;
    if (type->kind == TYPE_COMPLEX) {
        bool in_real = scan(context, array_part(context, array, 0), kinds, marks);
        return scan(context, array_part(context, array, 1), kinds, marks) || in_real;
    }
    if (!type->is_word || array_has_poison(array))
        return scan_one_by_one(context, array, kinds, marks);
    if (marks || !fills_its_span(array))
        array = array_pack(context, array);
    const uint8_t *first = array->storage->bytes + array_byte(array, array_places(array).lowest);
    return loops[type->size](first, (size_t)array_count(array), test_for(type->format, kinds),
                             marks);
}

bool may_be_non_finite(const Type *type)
{
    return type_part(type_scalar(type))->kind == TYPE_FLOAT;
}

static bool has_any(Context *context, TypedFact value, NonFinite kinds)
{
    if (!may_be_non_finite(value.type))
        return false;
    if (value.fact.kind != FACT_ARRAY)
        return is_of_kinds(context, type_scalar(value.type), value.fact, kinds);
    const Array *array = value.fact.array;
    return array_count(array) > 0 && array_is_backed(array) &&
           scan(context, array_without_repeats(context, array), kinds, NULL);
}

NonFinite non_finite_in(Context *context, TypedFact value, NonFinite kinds)
{
    if (!kinds || !has_any(context, value, kinds))
        return 0;
    if (kinds != (A_NAN | AN_INFINITY))
        return kinds;
    return non_finite_in(context, value, A_NAN) | non_finite_in(context, value, AN_INFINITY);
}

/* Finding the element. */

/* Which elements are of the kind, as booleans. An axis along which they repeat has extent 1. */
static Array *marks_of(Context *context, const Array *array, NonFinite kind)
{
    const Array *stored = array_without_repeats(context, array);
    Array *marks = array_new(context, type_bool(context), array_extents(stored));
    scan(context, stored, kind, array_data(marks));
    return marks;
}

static bool find_first_mark(const Array *marks, int64_t *position)
{
    const uint8_t *all = array_data(marks);
    const uint8_t *first = memchr(all, true, (size_t)array_count(marks));
    if (first)
        nth_position(array_extents(marks), first - all, position);
    return first;
}

void find_non_finite(Context *context, const Array *array, NonFinite kind, int64_t *position)
{
    find_first_mark(marks_of(context, array, kind), position);
}

static bool broadcasts_to(Fact input, Fact result)
{
    return input.kind == FACT_ARRAY && result.kind == FACT_ARRAY &&
           array_stretches_to(input.array, result.array);
}

VECTORISED static void clear_marks(uint8_t *restrict marks, const uint8_t *restrict cleared,
                                   size_t count)
{
    for (size_t i = 0; i < count; i++)
        marks[i] &= (uint8_t)~cleared[i];
}

/* The marks that are not among the others, in an array that repeats only where both do. */
static Array *without_marks(Context *context, const Array *marks, const Array *others)
{
    int64_t sizes[MAX_RANK];
    for (size_t axis = 0; axis < marks->rank; axis++)
        sizes[axis] = larger(marks->extents[axis], others->extents[axis]);
    Integers extents = {sizes, marks->rank};
    Array *left = array_pack(context, array_broadcast(context, marks, extents, NULL));
    others = array_pack(context, array_broadcast(context, others, extents, NULL));
    clear_marks(array_data(left), array_data(others), (size_t)array_count(left));
    return left;
}

/* The result has one of the kind. False if each is owed to an input. */
static bool find_made(Context *context, const Computed *computed, NonFinite kind, int64_t *position)
{
    Fact result = computed->result.fact;
    TypedFacts marked = {0};
    for (uint32_t i = 0; i < computed->inputs.count; i++) {
        TypedFact input = computed->inputs.items[i];
        if (!has_any(context, input, kind))
            continue;
        if (!computed->is_elementwise || !broadcasts_to(input.fact, result))
            return false;
        LIST_PUSH(&context->scratch, &marked, input);
    }
    if (result.kind != FACT_ARRAY)
        return true;
    Array *marks = marks_of(context, result.array, kind);
    for (uint32_t i = 0; i < marked.count; i++)
        marks = without_marks(context, marks, marks_of(context, marked.items[i].fact.array, kind));
    return find_first_mark(marks, position);
}

/* The message. */

static Fact element_at(Context *context, Fact fact, const int64_t *position)
{
    if (fact.kind != FACT_ARRAY)
        return fact;
    int64_t own[MAX_RANK];
    array_unstretch(fact.array, position, own);
    return array_at(context, fact.array, own);
}

static void put_inputs(Text *text, const Computed *computed, const int64_t *position)
{
    Context *context = text->arena->context;
    TypedFacts inputs = computed->inputs;
    for (uint32_t i = 0; i < inputs.count; i++) {
        Fact fact = inputs.items[i].fact;
        if (fact.kind == FACT_ARRAY && array_count(fact.array) != 1 &&
            !broadcasts_to(fact, computed->result.fact))
            return;
    }
    for (uint32_t i = 0; i < inputs.count; i++) {
        put(text, i == 0 ? ", from " : i + 1 == inputs.count ? " and " : ", ");
        put_readable(text, type_scalar(inputs.items[i].type),
                     element_at(context, inputs.items[i].fact, position));
    }
}

static void put_iteration(Text *text, const Op *op, Integers indices)
{
    while (op && !op_has(op, IS_LOOP_NEST))
        op = op_parent(op);
    put(text, " in iteration ");
    put_integers(text, indices);
    put_format(text, " of %s", op ? op_name(op) : "a loop nest");
}

static void put_position(Text *text, const Eval *eval, const Computed *computed,
                         const int64_t *position)
{
    Fact result = computed->result.fact;
    size_t rank = result.kind == FACT_ARRAY ? result.array->rank : 0;
    if (computed->origin) {
        int64_t indices[MAX_RANK];
        for (size_t loop = 0; loop < computed->origin->count; loop++)
            indices[loop] = computed->origin->items[loop] + position[loop];
        put_iteration(text, eval->op, (Integers){indices, computed->origin->count});
        return;
    }
    if (rank > 0) {
        put(text, " at ");
        put_integers(text, (Integers){position, rank});
    }
    if (computed->name)
        put_format(text, " %s %s", rank > 0 ? "of" : "as", computed->name);
    if (eval->host->indices.count > 0)
        put_iteration(text, eval->op, eval->host->indices);
}

static void stop_if_made_of_kind(const Eval *eval, const Computed *computed, NonFinite kind)
{
    int64_t position[MAX_RANK] = {0};
    if (!find_made(eval->context, computed, kind, position))
        return;
    Text text = text_in(&eval->context->scratch);
    put_position(&text, eval, computed, position);
    if (computed->is_elementwise)
        put_inputs(&text, computed, position);
    eval->host->has_stopped_on = true;
    undefined(eval, "makes %s%s", kind == AN_INFINITY ? "an infinity" : "a NaN",
              text_string(&text).bytes);
}

void stop_if_made(const Eval *eval, const Computed *computed, NonFinite kinds)
{
    NonFinite found = non_finite_in(eval->context, computed->result, kinds);
    if (found & A_NAN)
        stop_if_made_of_kind(eval, computed, A_NAN);
    if (found & AN_INFINITY)
        stop_if_made_of_kind(eval, computed, AN_INFINITY);
}
