/* What pleat.h says of one value. */
#include "attrs/lattice/range.h"
#include "interp/analysis/analysis.h"
#include "interp/api/data.h"

/* A description spells out no more elements than this, and no longer a number. */
enum { MOST_DESCRIBED = 16, MOST_DESCRIBED_BITS = 256 };

typedef struct Query {
    pleat_analysis *analysis;
    const Value *value;
    Fact fact;
} Query;

static Query query_of(pleat_analysis *analysis, const pleat_value *value)
{
    return (Query){analysis, value_of(value), analysis_fact(analysis, value_of(value))};
}

bool pleat_value_is_reachable(pleat_analysis *analysis, const pleat_value *value)
{
    return !analysis_has_value(analysis, value) ||
           analysis_fact(analysis, value_of(value)).kind != FACT_UNREACHED;
}

/* Buffers and functions have no literals. */
static bool has_literal(const Type *type, Fact fact)
{
    return fact_is_constant(fact) && type->kind != TYPE_MEMREF && type->kind != TYPE_FUNCTION;
}

bool pleat_value_is_constant(pleat_analysis *analysis, const pleat_value *value)
{
    return analysis_has_value(analysis, value) &&
           has_literal(value_of(value)->type, analysis_fact(analysis, value_of(value)));
}

static void write_constant(Text *text, const void *data)
{
    const Query *query = data;
    put_typed_fact(text, query->value->type, query->fact);
}

const char *pleat_value_constant(pleat_analysis *analysis, const pleat_value *value)
{
    if (!analysis_has_value(analysis, value))
        return NULL;
    Query query = query_of(analysis, value);
    bool is_constant = has_literal(query.value->type, query.fact);
    return is_constant ? api_lend(analysis->owner, write_constant, &query) : NULL;
}

static int64_t literal_elements(Fact fact)
{
    int64_t count = 0;
    for (size_t i = 0; fact.kind == FACT_TUPLE && i < fact.partial->element_count; i++)
        count += literal_elements(fact.partial->facts[i]);
    if (fact.kind == FACT_ARRAY && !array_is_uniform(fact.array))
        return array_count(fact.array);
    return larger(count, 1);
}

int64_t pleat_value_constant_elements(pleat_analysis *analysis, const pleat_value *value)
{
    if (!analysis_has_value(analysis, value))
        return 0;
    Query query = query_of(analysis, value);
    return has_literal(query.value->type, query.fact) ? literal_elements(query.fact) : 0;
}

const pleat_value *pleat_value_forwards(pleat_analysis *analysis, const pleat_value *value)
{
    if (!analysis_has_value(analysis, value))
        return NULL;
    const Block *block = value_block(value_of(value));
    return value_handle(solved_around(analysis, block)->forwards[value_of(value)->slot]);
}

/* Ranges. */

/* NULL unless the value is an integer, or a vector or tensor of them. */
static const Type *integer_type(const Type *type)
{
    type = type_is_aggregate(type) ? type->element : type;
    bool is_integer = type_is_integer_or_index(type) || type->kind == TYPE_SIZE;
    return is_integer && type->width > 0 ? type : NULL;
}

static Range range_in(const Query *query)
{
    Context *context = query->analysis->context;
    const Type *type = query->value->type;
    Fact fact =
        type_is_aggregate(type) ? fact_element_range(context, type, query->fact) : query->fact;
    return range_of(context, integer_type(type)->width, fact);
}

typedef struct Ranging {
    Query query;

    pleat_wide_range *wide;
} Ranging;

static void find_range(const Query *query, pleat_range *narrow)
{
    range_of_fact(query->analysis->context, query->value->type, query->fact, narrow);
}
DEFINE_JOB_2(find_range, const Query *, pleat_range *)

bool pleat_value_range(pleat_analysis *analysis, const pleat_value *value, pleat_range *range)
{
    if (!analysis_has_value(analysis, value))
        return false;
    const Type *type = integer_type(value_of(value)->type);
    Query query = query_of(analysis, value);
    return type && type->width <= 64 &&
           api_attempt(analysis->owner, JOB(find_range, &query, range)) == PLEAT_OK;
}

/* The seven numbers are lent as one text, with a NUL after each. Equal ones share their digits. */
static void write_wide_range(Text *text, const void *data)
{
    const Ranging *ranging = data;
    Range range = range_in(&ranging->query);
    size_t starts[COUNT_OF(range.parts)] = {0};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        size_t same = 0;
        while (!exact_equal(range.parts[same], range.parts[i]))
            same++;
        starts[i] = same < i ? starts[same] : text->length;
        if (same < i)
            continue;
        put_exact(text, range.parts[i]);
        put_char(text, '\0');
    }
    const char *all = text_string(text).bytes;
    *ranging->wide =
        (pleat_wide_range){all + starts[0], all + starts[1], all + starts[2], all + starts[3],
                           all + starts[4], all + starts[5], all + starts[6]};
}

bool pleat_value_wide_range(pleat_analysis *analysis, const pleat_value *value,
                            pleat_wide_range *range)
{
    if (!analysis_has_value(analysis, value))
        return false;
    Ranging ranging = {query_of(analysis, value), range};
    return integer_type(value_of(value)->type) &&
           api_lend(analysis->owner, write_wide_range, &ranging);
}

/* Descriptions. */

static void start_clause(Text *text, const char *opening)
{
    put_separator(text, text->length);
    put(text, opening);
}

static void describe_part(Text *text, const Type *type, Fact fact)
{
    if (fact.kind == FACT_RANGE)
        put_range(text, &fact.range->range);
    else
        put_fact(text, type, fact);
}

static void describe_scalar(Text *text, const Type *type, Fact fact)
{
    if (fact.kind == FACT_RANGE) {
        put_range_after(text, "in ", &fact.range->range);
        return;
    }
    put(text, "= ");
    put_fact(text, type, fact);
}

/* Every extent is at least 0, which is not worth saying. */
static Fact telling_extent(Context *context, const Query *query, size_t axis)
{
    Fact extent = fact_extent(context, query->value->type, query->fact, axis);
    return fact_equal(extent, any_extent(context)) ? UNKNOWN : extent;
}

static void describe_extents(Text *text, const Query *query)
{
    Context *context = query->analysis->context;
    const Type *type = query->value->type;
    int rank = fact_rank(type, query->fact);
    bool is_news = type->rank != rank;
    for (int axis = 0; axis < rank && !is_news; axis++)
        is_news = type->extents[axis] == DYNAMIC &&
                  telling_extent(context, query, (size_t)axis).kind != FACT_UNKNOWN;
    if (!is_news)
        return;
    start_clause(text, "shape (");
    for (size_t axis = 0; axis < (size_t)rank; axis++) {
        put_separator(text, axis);
        describe_part(text, type_index(context), telling_extent(context, query, axis));
    }
    put_char(text, ')');
}

static void describe_elements(Text *text, const Query *query)
{
    Context *context = query->analysis->context;
    const Type *type = query->value->type;
    const Type *element = type_is_shaped(type) ? type->element : type_index(context);
    size_t count = query->fact.kind == FACT_PARTIAL ? query->fact.partial->element_count : 0;
    if (count > 1 && count <= MOST_DESCRIBED) {
        start_clause(text, "elements (");
        for (size_t i = 0; i < count; i++) {
            put_separator(text, i);
            describe_part(text, element, fact_element(context, query->fact, (int64_t)i));
        }
        put_char(text, ')');
        return;
    }
    Fact each = count > 0 ? fact_element_range(context, type, query->fact) : UNKNOWN;
    if (each.kind != FACT_UNKNOWN) {
        start_clause(text, "each ");
        describe_scalar(text, element, each);
    }
}

static unsigned significant_bits(const Query *query)
{
    const Type *type = query->value->type;
    if (query->fact.kind != FACT_WIDE || !integer_type(type))
        return 0;
    Range range = range_in(query);
    Exact number = range_view(&range, type->signedness != UNSIGNED)->min;
    return exact_bit_length(exact_absolute(query->analysis->context, number));
}

static void describe_constant(Text *text, const Query *query)
{
    Fact fact = query->fact;
    unsigned bits = significant_bits(query);
    if (bits > MOST_DESCRIBED_BITS)
        put_format(text, "a constant of %u bits", bits);
    else if (literal_elements(fact) > MOST_DESCRIBED)
        put_format(text, "a constant of %lld elements", (long long)literal_elements(fact));
    else
        describe_scalar(text, query->value->type, fact);
}

static void describe_partial(Text *text, const Query *query)
{
    const Value *value = query->value;
    const Solved *solved = solved_around(query->analysis, value_block(value));
    const Value *equal = solved->forwards[value->slot];
    if (equal && equal->name != NOWHERE) {
        put(text, "= ");
        put_source_name(text, equal);
    }
    if (query->fact.kind == FACT_RANGE) {
        start_clause(text, "");
        describe_scalar(text, value->type, query->fact);
    } else if (fact_is_shaped(query->fact) && type_is_shaped(value->type)) {
        describe_extents(text, query);
        describe_elements(text, query);
    } else if (fact_is_shaped(query->fact) && value->type->kind == TYPE_SHAPE) {
        describe_elements(text, query);
    } else if (was_let_go(solved->function, value->slot)) {
        start_clause(text, "folds, but is too large to keep");
    }
}

static void write_description(Text *text, const void *data)
{
    const Query *query = data;
    if (query->fact.kind == FACT_UNREACHED)
        put(text, "unreachable");
    else if (has_literal(query->value->type, query->fact))
        describe_constant(text, query);
    else
        describe_partial(text, query);
}

const char *pleat_value_describe(pleat_analysis *analysis, const pleat_value *value)
{
    if (!analysis_has_value(analysis, value))
        return NULL;
    Query query = query_of(analysis, value);
    const Solved *solved = solved_around(analysis, value_block(query.value));
    if (query.fact.kind == FACT_UNKNOWN && !solved->forwards[query.value->slot] &&
        !was_let_go(solved->function, query.value->slot))
        return "";
    return api_lend(analysis->owner, write_description, &query);
}
