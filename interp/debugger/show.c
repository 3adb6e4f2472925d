/* Values as text. */
#include "attrs/lattice/partial.h"
#include "attrs/lattice/range.h"
#include "attrs/lattice/symbolic_facts.h"
#include "interp/debugger/expression.h"
#include "ops/kernels/non_finite.h"

/* An array of more than MOST_SHOWN elements is shown in part. One of more than MOST_READ, which may
 * be a broadcast of very few, is never shown whole. */
enum { MOST_SHOWN = 64, MOST_READ = 1 << 24 };

static void put_scalar(Text *text, const Type *type, Fact fact, unsigned flags)
{
    if (!(flags & PLEAT_SHOW_HEX) || !fact_is_number(fact) || type->kind == TYPE_COMPLEX ||
        type->kind == TYPE_FUNCTION) {
        put_readable(text, type, fact);
        return;
    }
    mpz_srcptr bits = number_to_big(text->arena->context, type, fact, false);
    put(text, "0x");
    text->length +=
        strlen(mpz_get_str(text_reserve(text, mpz_sizeinbase(bits, 16) + 2), -16, bits));
}

typedef struct Columns {
    unsigned flags;
    /* How many items are shown from each end of every axis. With 0, all are. */
    int64_t edge;
    /* What each element is padded to. With 0, all of them go on one line. */
    size_t width;
    /* The length of the longest element so far. */
    size_t widest;
} Columns;

static void put_element(Text *text, const Array *element, Columns *columns)
{
    size_t start = text->length;
    put_scalar(text, element->element, array_get(text->arena->context, element, element->offset),
               columns->flags);
    size_t length = text->length - start;
    columns->widest = length > columns->widest ? length : columns->widest;
    if (length >= columns->width)
        return;
    size_t padding = columns->width - length;
    text_reserve(text, padding);
    memmove(text->bytes + start + padding, text->bytes + start, length);
    memset(text->bytes + start, ' ', padding);
    text->length += padding;
}

/* Between the items of an array whose bracket is in that column. */
static void put_gap(Text *text, const Array *array, const Columns *columns, size_t column)
{
    if (columns->width > 0 && array->rank > 1)
        put_format(text, ",\n%*s", (int)column + 1, "");
    else
        put(text, ", ");
}

static void put_rows(Text *text, const Array *array, Columns *columns, size_t column)
{
    if (array->rank == 0) {
        put_element(text, array, columns);
        return;
    }
    int64_t extent = array->extents[0];
    Array row = *array;
    row.rank--;
    row.extents++;
    row.strides++;
    put_char(text, '[');
    for (int64_t i = 0; i < extent; i++) {
        if (i > 0)
            put_gap(text, array, columns, column);
        if (columns->edge > 0 && i == columns->edge && extent > 2 * columns->edge) {
            put(text, "...");
            put_gap(text, array, columns, column);
            i = extent - columns->edge;
        }
        row.offset = array->offset + i * array->strides[0];
        put_rows(text, &row, columns, column + 1);
    }
    put_char(text, ']');
}

bool is_elided(Fact fact, unsigned flags)
{
    int64_t count = is_readable(fact) ? array_count(fact.array) : 0;
    return (count < 0 || count > (flags & PLEAT_SHOW_ALL ? MOST_READ : MOST_SHOWN)) &&
           !array_is_splat(fact.array);
}

bool needs_summary(Context *context, Fact fact, unsigned flags)
{
    if (is_elided(fact, flags))
        return true;
    return is_readable(fact) && array_count(fact.array) > MOST_SHOWN &&
           array_is_splat(fact.array) &&
           non_finite_in(context, (TypedFact){fact.array->element, fact}, A_NAN | AN_INFINITY);
}

/* To align the rows, it writes them once just to measure the elements. */
static void put_array(Text *text, const Type *type, const Array *array, Columns columns)
{
    enum { MOST_AXES = 8 };
    static const char opening[] = "dense<";
    Array shown = *array;
    shown.rank =
        array_is_splat(array) || (!columns.edge && array_is_uniform(array)) ? 0 : array->rank;
    put(text, opening);
    size_t start = text->length;
    if (columns.edge > 0 && array->rank > MOST_AXES)
        put(text, "...");
    else
        put_rows(text, &shown, &columns, 0);
    if (columns.flags & SHOW_ALIGNED && shown.rank > 1 && columns.widest > 0) {
        text->length = start;
        columns.width = columns.widest;
        put_rows(text, &shown, &columns, strlen(opening));
    }
    put(text, "> : ");
    bool has_extents = type_is_shaped(type) && !type->scalable;
    put_type(text, has_extents ? type_with_extents(text->arena->context, type, array_extents(array))
                               : type);
}

void put_shown(Text *text, const Type *type, Fact fact, unsigned flags)
{
    bool is_plain_array = is_readable(fact) && array_count(fact.array) != 0 &&
                          ((type_is_shaped(type) && !type->scalable) || flags & PLEAT_SHOW_HEX);
    if (is_elided(fact, flags)) {
        put_array(text, type, fact.array, (Columns){flags, fact.array->rank <= 2 ? 3 : 1});
    } else if (is_plain_array) {
        put_array(text, type, fact.array, (Columns){flags});
    } else if (fact_is_number(fact) && (flags & PLEAT_SHOW_HEX || may_be_non_finite(type))) {
        put_scalar(text, type, fact, flags);
        put_format(text, " : %s", type_text(type));
    } else {
        put_typed_fact(text, type, fact);
    }
}

/* A type cannot show these. */
static void put_symbolic_extents(Text *text, const Partial *partial)
{
    bool has_symbol = false;
    for (size_t axis = 0; axis < partial->rank; axis++)
        has_symbol |= fact_symbolic(partial->facts[axis]) != NULL;
    if (!has_symbol)
        return;
    put(text, "shape(");
    for (size_t axis = 0; axis < partial->rank; axis++) {
        put_separator(text, axis);
        put_fact(text, type_index(text->arena->context), partial->facts[axis]);
    }
    put_char(text, ')');
}

void put_remark(Text *text, Fact fact)
{
    if (fact.kind == FACT_RANGE)
        put_range(text, &fact.range->range);
    else if (fact.kind == FACT_PARTIAL)
        put_symbolic_extents(text, fact.partial);
    else if (fact.kind == FACT_ARRAY && !array_is_backed(fact.array))
        put(text, fact.array->storage->is_freed ? "freed" : "outside its allocation");
}
