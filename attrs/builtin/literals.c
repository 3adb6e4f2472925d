/* Prints constants and partly known values as MLIR literals. */
#include "attrs/array/paging.h"
#include "attrs/builtin/attr.h"
#include "attrs/lattice/symbolic_facts.h"

enum { MOST_IN_DECIMAL = 100, MOST_IN_MESSAGE = 16 };

static void put_scalar(Text *text, const Type *type, Fact fact)
{
    if (fact_is_number(fact) && type->kind != TYPE_FUNCTION)
        put_number(text, type, fact);
    else if (fact.kind == FACT_POISON)
        put(text, "poison");
    else if (fact.kind == FACT_ERROR)
        put(text, "invalid");
    else if (fact_symbolic(fact))
        put_symbolic(text, fact_symbolic(fact));
    else
        put_char(text, '?');
}

static void put_element(Text *text, const Type *element, Fact fact)
{
    if (fact.kind == FACT_ARRAY)
        put_dense(text, fact.array, false);
    else
        put_scalar(text, element, fact);
}

/* Opens a bracket for each axis that starts at this element, and closes one for each that ends. */
static void put_brackets(Text *text, const Cursor *cursor, char bracket)
{
    for (size_t axis = cursor->extents.count; axis-- > 0;) {
        if (cursor->position[axis] != (bracket == '[' ? 0 : cursor->extents.items[axis] - 1))
            return;
        put_char(text, bracket);
    }
}

static void put_nested(Text *text, const Type *element, Integers extents, Fact fact)
{
    Context *context = text->arena->context;
    EACH_POSITION (cursor, extents) {
        put_separator(text, (size_t)cursor.count);
        put_brackets(text, &cursor, '[');
        put_element(text, element,
                    fact.kind == FACT_ARRAY ? array_at(context, fact.array, cursor.position)
                                            : fact_element(context, fact, cursor.count));
        put_brackets(text, &cursor, ']');
    }
}

bool has_raw_layout(const Type *element)
{
    const Type *part = type_part(element);
    return part->width == part->size * 8 && (part->kind != TYPE_INDEX || part->width == 64);
}

void put_written_elements(Text *text, const Attr *attr)
{
    put_long_string(text, attr->text);
    page_out_input(text->arena->context, attr->text);
}

void put_hex_elements(Text *text, const Array *array)
{
    Context *context = text->arena->context;
    uint32_t held = temporaries_mark(context).count;
    put_hex_bytes(text, array_data(array_pack(context, array)),
                  (size_t)array_count(array) * array->element->size);
    page_out(context, array);
    /* The packed copy goes, but not scratch memory, where the text may be. */
    temporaries_drop(context, (Temporaries){held, arena_mark(&context->scratch)});
}

void put_dense(Text *text, const Array *array, bool may_be_hex)
{
    Context *context = text->arena->context;
    int64_t count = array_count(array);
    put(text, "dense<");
    if (array_is_uniform(array)) {
        put_element(text, array->element, array_get(context, array, array->offset));
    } else if (may_be_hex && count > MOST_IN_DECIMAL && has_raw_layout(array->element)) {
        put(text, "\"0x");
        put_hex_elements(text, array);
        put_char(text, '"');
    } else {
        put_nested(text, array->element, array_extents(array), fact_array((Array *)array));
    }
    put_char(text, '>');
}

void put_dense_in_full(Text *text, const Array *array)
{
    put(text, "dense<");
    put_nested(text, array->element, array_extents(array), fact_array((Array *)array));
    put_char(text, '>');
}

/* The extents that the fact knows, with DYNAMIC for the others. */
static Integers known_extents(const Context *context, const Type *type, Fact fact, int64_t *extents)
{
    if (fact.kind == FACT_ARRAY)
        return array_extents(fact.array);
    size_t rank = (size_t)fact_rank(type, fact);
    for (size_t axis = 0; axis < rank; axis++)
        extents[axis] = fact_static_extent(context, type, fact, axis);
    return (Integers){extents, rank};
}

static void put_shaped(Text *text, const Type *type, Fact fact)
{
    Context *context = text->arena->context;
    int64_t sizes[MAX_RANK];
    Integers extents = known_extents(context, type, fact, sizes);
    bool is_static = count_dynamic(extents) == 0;
    if (type->kind == TYPE_SHAPE && is_static) {
        if (extents_product(extents) == 0)
            put(text, "[]");
        put_nested(text, type_index(context), extents, fact);
    } else if (fact.kind == FACT_ARRAY && array_is_backed(fact.array)) {
        put_dense(text, fact.array, false);
    } else if (fact.kind == FACT_PARTIAL && fact.partial->element_count > 1 && is_static &&
               type->element) {
        put(text, "dense<");
        put_nested(text, type->element, extents, fact);
        put_char(text, '>');
    } else {
        put_char(text, '?');
    }
}

static void put_tuple(Text *text, const Type *type, const Partial *members)
{
    put_char(text, '(');
    for (size_t i = 0; i < members->element_count; i++) {
        put_separator(text, i);
        put_typed_fact(text, type_member(type, i), members->facts[i]);
    }
    put_char(text, ')');
}

void put_fact(Text *text, const Type *type, Fact fact)
{
    if (fact.kind == FACT_TUPLE)
        put_tuple(text, type, fact.partial);
    else if (fact.kind == FACT_ARRAY || fact.kind == FACT_PARTIAL)
        put_shaped(text, type, fact);
    else
        put_scalar(text, type, fact);
}

void put_readable(Text *text, const Type *type, Fact scalar)
{
    Context *context = text->arena->context;
    if (fact_is_number(scalar) && type->kind == TYPE_COMPLEX) {
        for (unsigned part = 0; part < 2; part++) {
            put_char(text, part == 0 ? '(' : ',');
            put_readable(text, type->element, complex_part(context, type, scalar, part));
        }
        put_char(text, ')');
        return;
    }
    Unpacked number = {FLOAT_FINITE};
    if (fact_is_number(scalar) && type->kind == TYPE_FLOAT)
        number = float_unpack(type->format, number_float_bits(scalar));
    if (number.class == FLOAT_FINITE)
        put_fact(text, type, scalar);
    else if (number.class == FLOAT_NAN)
        put(text, "nan");
    else
        put(text, number.is_negative ? "-inf" : "inf");
}

static const Type *refined_type(Context *context, const Type *type, Fact fact)
{
    bool has_extents = fact.kind == FACT_ARRAY || fact.kind == FACT_PARTIAL;
    if (!has_extents || !type_is_shaped(type) || (type->scalable && fact.kind != FACT_ARRAY))
        return type;
    int64_t extents[MAX_RANK];
    Type fixed = *type;
    fixed.scalable = 0;
    if (type->scalable && array_is_uniform(fact.array))
        return type;
    return type_with_extents(context, &fixed, known_extents(context, type, fact, extents));
}

void put_typed_fact(Text *text, const Type *type, Fact fact)
{
    put_fact(text, type, fact);
    if (fact.kind == FACT_WORD && type_is_signless(type, 1))
        return;
    put(text, " : ");
    put_type(text, refined_type(text->arena->context, type, fact));
}

const char *fact_text(Context *context, const Type *type, Fact fact)
{
    Text text = text_in(&context->scratch);
    bool is_long = fact.kind == FACT_ARRAY && array_count(fact.array) > MOST_IN_MESSAGE;
    if (is_long || type->kind == TYPE_MEMREF || type->kind == TYPE_TUPLE || type->member_count > 0)
        put_type(&text, refined_type(context, type, fact));
    else
        put_typed_fact(&text, type, fact);
    return text_string(&text).bytes;
}
