#include "attrs/builtin/attr.h"

static bool put_as_written(Text *text, const Attr *attr)
{
    return text->attribute_aliases && put_aliased(text, text->attribute_aliases, attr);
}

void put_symbol(Text *text, String name)
{
    put_char(text, '@');
    put_name(text, name);
}

void put_named_attr(Text *text, NamedAttr entry)
{
    put_name(text, entry.name);
    if (entry.value->kind != ATTR_UNIT) {
        put(text, " = ");
        if (entry.value->kind != ATTR_DICTIONARY || !put_as_written(text, entry.value))
            put_attr(text, entry.value);
    }
}

static void put_container(Text *text, const Attr *attr)
{
    bool is_list = attr->kind == ATTR_LIST;
    put_char(text, is_list ? '[' : '{');
    for (size_t i = 0; i < attr->count; i++) {
        put_separator(text, i);
        if (!is_list)
            put_named_attr(text, attr->entries[i]);
        else if (!put_as_written(text, attr->items[i]))
            put_attr_eliding(text, attr->items[i]);
    }
    put_char(text, is_list ? ']' : '}');
}

static void put_dense_array(Text *text, const Attr *array)
{
    put(text, "array<");
    put_type(text, array->type);
    for (size_t i = 0; i < array->integers.count; i++) {
        put(text, i == 0 ? ": " : ", ");
        uint64_t bits = (uint64_t)array->integers.items[i] & word_mask(array->type->width);
        put_number(text, array->type, fact_word(bits));
    }
    put_char(text, '>');
}

static void put_strided(Text *text, const Attr *layout)
{
    put(text, "strided<");
    put_sizes(text, layout->integers);
    if (layout->offset != 0) {
        put(text, ", offset: ");
        put_size(text, layout->offset);
    }
    put_char(text, '>');
}

static void put_enum_attr(Text *text, const Attr *attr)
{
    const Enum *enumeration = attr->enumeration;
    if (!enumeration->prefix) {
        put_format(text, "%llu : i%u", (unsigned long long)attr->choice, enumeration->width);
        return;
    }
    put(text, enumeration->prefix);
    put_char(text, strchr(enumeration->prefix, '<') ? ' ' : '<');
    put_enum(text, enumeration, attr->choice);
    put_char(text, '>');
}

static void put_location_body(Text *text, const Location *location);

static void put_children(Text *text, const char *open, const Location *location,
                         const char *separator, const char *close)
{
    put(text, open);
    for (size_t i = 0; i < location->children.count; i++) {
        put(text, i > 0 ? separator : "");
        put_location_body(text, location->children.items[i]);
    }
    put(text, close);
}

static void put_file_location(Text *text, const Location *location)
{
    put_quoted(text, location->text);
    for (size_t i = 0; i < location->number_count; i++) {
        bool is_end_column_alone = i == 2 && location->number_count == 3;
        put(text, i != 2 ? ":" : is_end_column_alone ? " to :" : " to ");
        put_unsigned(text, location->numbers[i]);
    }
}

static void put_fused_location(Text *text, const Location *location)
{
    put(text, "fused");
    if (location->metadata) {
        put_char(text, '<');
        put_attr(text, location->metadata);
        put_char(text, '>');
    }
    put_children(text, "[", location, ", ", "]");
}

static void put_location_body(Text *text, const Location *location)
{
    switch (location->kind) {
    case LOCATION_UNKNOWN:
        if (location->metadata)
            put_attr(text, location->metadata);
        else
            put(text, "unknown");
        break;
    case LOCATION_FILE:
        put_file_location(text, location);
        break;
    case LOCATION_NAME:
        put_quoted(text, location->text);
        if (location->children.count > 0)
            put_children(text, "(", location, "", ")");
        break;
    case LOCATION_CALL_SITE:
        put_children(text, "callsite(", location, " at ", ")");
        break;
    case LOCATION_FUSED:
        put_fused_location(text, location);
        break;
    case LOCATION_ALIAS:
        put_location_body(text, location->children.items[0]);
        break;
    }
}

void put_location(Text *text, const Location *location)
{
    put(text, "loc(");
    put_location_body(text, location);
    put_char(text, ')');
}

static void put_attr_body(Text *text, const Attr *attr)
{
    switch (attr->kind) {
    case ATTR_UNIT:
        put(text, "unit");
        break;
    case ATTR_INTEGER:
    case ATTR_FLOAT:
        put_number(text, attr->type, attr->value);
        break;
    case ATTR_STRING:
        put_quoted(text, attr->text);
        break;
    case ATTR_TYPE:
        put_type(text, attr->type);
        break;
    case ATTR_SYMBOL:
        for (const Attr *part = attr; part; part = part->nested) {
            put(text, part == attr ? "" : "::");
            put_symbol(text, part->text);
        }
        break;
    case ATTR_LIST:
    case ATTR_DICTIONARY:
        put_container(text, attr);
        break;
    case ATTR_DENSE:
        put_dense(text, attr->value.array, true);
        break;
    case ATTR_DENSE_ARRAY:
        put_dense_array(text, attr);
        break;
    case ATTR_MAP:
    case ATTR_SET:
        put(text, attr->kind == ATTR_MAP ? "affine_map<" : "affine_set<");
        put_affine_map(text, attr->map);
        put_char(text, '>');
        break;
    case ATTR_STRIDED:
        put_strided(text, attr);
        break;
    case ATTR_ENUM:
        put_enum_attr(text, attr);
        break;
    case ATTR_LOCATION:
        put_location(text, attr->location);
        break;
    case ATTR_ELEMENTS:
        put_written_elements(text, attr);
        break;
    case ATTR_OPAQUE:
        put_string(text, attr->text);
        break;
    }
}

void put_attr(Text *text, const Attr *attr)
{
    /* Where custom syntax has a dictionary, it takes no alias for one. */
    if (attr->kind != ATTR_DICTIONARY && put_as_written(text, attr))
        return;
    put_attr_body(text, attr);
    bool is_bool = attr->kind == ATTR_INTEGER && type_is_signless(attr->type, 1);
    if (attr->type && !is_bool && attr->kind != ATTR_TYPE && attr->kind != ATTR_DENSE_ARRAY) {
        put(text, " : ");
        put_type(text, attr->type);
    }
}

void put_attr_eliding(Text *text, const Attr *attr)
{
    if (attr->kind == ATTR_INTEGER && type_is_signless(attr->type, 64))
        put_attr_body(text, attr);
    else
        put_attr(text, attr);
}
