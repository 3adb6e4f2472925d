/* Reads and prints an op by its format. Each kind of directive has its two halves side by side. */
#include "ops/syntax/format.h"
#include "ops/syntax/op_bounds.h"
#include "ops/syntax/spellings.h"

/* An enumeration. */

static bool has_angle_brackets(const Directive *directive)
{
    const char *prefix = directive->field->enumeration->prefix;
    return directive->kind == DIRECTIVE_FIELD && prefix && !strchr(prefix, '<');
}

static const Attr *parse_enum_field(Parser *parser, const Directive *directive)
{
    if (peek(parser) == '#')
        return parse_attr(parser);
    bool is_bracketed = has_angle_brackets(directive);
    if (is_bracketed)
        expect(parser, "<");
    const Attr *attr = parse_enum(parser, directive->field->enumeration);
    if (is_bracketed)
        expect(parser, ">");
    return attr;
}

static void print_enum_field(Printer *printer, const Directive *directive, const Attr *attr)
{
    bool is_bracketed = has_angle_brackets(directive);
    put(printer->text, is_bracketed ? "<" : "");
    put_enum(printer->text, attr->enumeration, attr->choice);
    put(printer->text, is_bracketed ? ">" : "");
}

/* An attribute. */

static const Type *constrained_type(Context *context, const AttrConstraint *constraint)
{
    if (strcmp(constraint->type, "index") == 0)
        return type_index(context);
    if (strcmp(constraint->type, "f64") == 0)
        return type_float(context, constraint->type);
    if (strcmp(constraint->type, "i1") == 0)
        return type_bool(context);
    return type_integer(context, strcmp(constraint->type, "i32") == 0 ? 32 : 64);
}

static const Attr *parse_short_array(Parser *parser, const Type *type)
{
    IntegerList values = {0};
    expect(parser, "[");
    while (list_continues(parser, values.count, "]")) {
        uint64_t word = parse_number(parser, type).word;
        LIST_PUSH(&parser->context->scratch, &values,
                  type->width == 1 ? (int64_t)word : word_signed(word, type->width));
    }
    return attr_dense_array(parser->context, type, LIST_AS(Integers, values));
}

static void print_short_array(Printer *printer, const Attr *array)
{
    put_char(printer->text, '[');
    for (size_t i = 0; i < array->integers.count; i++) {
        put_separator(printer->text, i);
        put_number(printer->text, array->type,
                   number_from_integer(printer->context, array->type, array->integers.items[i]));
    }
    put_char(printer->text, ']');
}

const Attr *parse_attribute(Parser *parser, const Directive *directive)
{
    Context *context = parser->context;
    const AttrConstraint *constraint = directive->field->attribute;
    if (directive->kind == DIRECTIVE_FULL)
        return parse_attr(parser);
    if (!constraint)
        return parse_enum_field(parser, directive);
    if (constraint->syntax == WRITTEN_AS_NOTHING)
        return attr_unit(context);
    if (peek(parser) == '#')
        return parse_attr(parser);
    switch (constraint->syntax) {
    case WRITTEN_AS_NUMBER: {
        const Type *type = constrained_type(context, constraint);
        return attr_constant(context, type, parse_number(parser, type));
    }
    case WRITTEN_AS_LIST:
        return parse_short_array(parser, constrained_type(context, constraint));
    case WRITTEN_AS_SYMBOL:
        return attr_string(context, parse_symbol_name(parser));
    case WRITTEN_AS_STRING:
        return attr_string(context, parse_string(parser));
    default:
        return parse_attr(parser);
    }
}

static void print_attribute(Printer *printer, const Directive *directive, const Attr *attr)
{
    const AttrConstraint *constraint = directive->field->attribute;
    if (!constraint && directive->kind != DIRECTIVE_FULL) {
        print_enum_field(printer, directive, attr);
        return;
    }
    switch (directive->kind == DIRECTIVE_FULL ? WRITTEN_IN_FULL : constraint->syntax) {
    case WRITTEN_AS_NOTHING:
        break;
    case WRITTEN_AS_NUMBER:
        put_number(printer->text, attr->type, attr->value);
        break;
    case WRITTEN_AS_LIST:
        print_short_array(printer, attr);
        break;
    case WRITTEN_AS_SYMBOL:
        put_symbol(printer->text, attr->text);
        break;
    case WRITTEN_AS_STRING:
        put_quoted(printer->text, attr->text);
        break;
    default:
        put_attr(printer->text, attr);
    }
}

/* Operands, regions and successors. */

static bool peek_type(const Parser *parser)
{
    return starts_identifier(peek(parser)) || peek(parser) == '!' || peek(parser) == '(';
}

static bool peek_field(const Parser *parser, const Field *field)
{
    if (field->kind == FIELD_OPERAND)
        return peek(parser) == '%' && !peek_next_op(parser);
    if (field->kind != FIELD_ATTRIBUTE)
        return peek(parser) == (field->kind == FIELD_REGION ? '{' : '^');
    if (!field->attribute) {
        uint64_t choice;
        return peek(parser) == '<' || peek(parser) == '#' ||
               enum_find(field->enumeration, peek_word(parser), &choice);
    }
    if (field->attribute->syntax == WRITTEN_AS_SYMBOL)
        return peek(parser) == '@';
    if (field->attribute->syntax == WRITTEN_AS_STRING)
        return peek(parser) == '"';
    return peek_integer(parser) || (peek(parser) && strchr("\"#@[", peek(parser)));
}

static void parse_item(Parser *parser, OpState *state, const Field *field)
{
    if (field->kind == FIELD_SUCCESSOR) {
        add_successor(state, parse_successor(parser));
        return;
    }
    Region *region = parse_region(parser, state, NULL);
    if (state->info->def.schema->terminator)
        ensure_terminator(state, region);
}

static void parse_field(Parser *parser, OpState *state, const Directive *directive)
{
    const Field *field = directive->field;
    if (field->kind == FIELD_OPERAND) {
        ValueList *values = &state_field(state, field)->values;
        if (field->arity == MANY)
            parse_operands_into(parser, values);
        else if (field->arity == ONE || peek(parser) == '%')
            LIST_PUSH(&parser->context->scratch, values, parse_operand(parser));
    } else if (field->kind == FIELD_ATTRIBUTE) {
        add_field_attr(state, field, parse_attribute(parser, directive));
    } else if (field->arity != MANY) {
        parse_item(parser, state, field);
    } else {
        for (bool more = peek_field(parser, field); more; more = take(parser, ","))
            parse_item(parser, state, field);
    }
}

static void print_field(Printer *printer, const Op *op, const Directive *directive)
{
    const Field *field = directive->field;
    Span span = field_in(op, field);
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        put_separator(printer->text, i - span.first);
        if (field->kind == FIELD_OPERAND)
            print_value(printer, op->operands[i]);
        else if (field->kind == FIELD_ATTRIBUTE)
            print_attribute(printer, directive, op_attributes(op)[i]);
        else if (field->kind == FIELD_REGION)
            print_region(printer, op_region(op, i),
                         op->info->def.schema->terminator ? WITHOUT_BARE_TERMINATOR
                                                          : REGION_IN_FULL);
        else
            print_block_name(printer, op->extras->successors[i]);
    }
}

/* Types. */

static void parse_field_types(Parser *parser, OpState *state, const Field *field)
{
    Group *group = state_field(state, field);
    size_t most = field->arity == MANY ? SIZE_MAX : 1;
    if (field->kind == FIELD_OPERAND && field->arity != ONE)
        most = group->values.count;
    else if (field->arity != ONE && !peek_type(parser))
        return;
    while (group->types.count < most && (group->types.count == 0 || take(parser, ",")))
        LIST_PUSH(&parser->context->scratch, &group->types,
                  parse_type_of(parser, LIST_AS(Values, group->values), group->types.count));
}

static void print_field_types(Printer *printer, const Op *op, const Field *field)
{
    Span span = field_in(op, field);
    for (uint32_t n = 0; n < span.count; n++) {
        put_separator(printer->text, n);
        put_type(printer->text, field_type_at(op, field, span.first + n));
    }
}

static void parse_functional_type(Parser *parser, OpState *state)
{
    ValueList operands = {0};
    for (uint32_t i = 0; i < state->info->signature->operands.count; i++)
        for (uint32_t n = 0; n < state->groups[i].values.count; n++)
            LIST_PUSH(&parser->context->scratch, &operands, state->groups[i].values.items[n]);
    Types results;
    Values given = LIST_AS(Values, operands);
    expect_types(parser, given, parse_function_parts(parser, given, &results));
    set_all_results(state, results);
}

/* Optional groups. */

static bool peek_group(const Parser *parser, const Directive *group)
{
    const Directive *first = group + 1;
    if (first->kind == DIRECTIVE_LITERAL)
        return peek_string(parser, first->literal);
    if (first->kind == DIRECTIVE_TYPE)
        return peek_type(parser);
    return peek_field(parser, first->field);
}

static bool has_field(const Op *op, const Field *field)
{
    Span span = field_in(op, field);
    return span.count > 0 && (field->kind != FIELD_REGION || op_body(op, span.first));
}

/* The walks. */

void format_parse(Parser *parser, OpState *state, const Directive *directives)
{
    for (const Directive *directive = directives;; directive++) {
        switch (directive->kind) {
        case DIRECTIVE_END:
            return;
        case DIRECTIVE_LITERAL:
            if (!take_string(parser, directive->literal))
                parse_expected_literal(parser, directive->literal);
            break;
        case DIRECTIVE_FIELD:
        case DIRECTIVE_FULL:
        case DIRECTIVE_KEYWORD:
            parse_field(parser, state, directive);
            break;
        case DIRECTIVE_TYPE:
            parse_field_types(parser, state, directive->field);
            break;
        case DIRECTIVE_FUNCTIONAL_TYPE:
            parse_functional_type(parser, state);
            break;
        case DIRECTIVE_ATTRS:
            if (UNLIKELY(starts_identifier(peek(parser))) && take_marked_spelling(parser, state))
                return;
            if (peek(parser) == '{')
                take_attrs(parser, state);
            break;
        case DIRECTIVE_KEYWORD_ATTRS:
            take_keyword_attrs(parser, state);
            break;
        case DIRECTIVE_CUSTOM:
            directive->custom->parse(parser, state, directive->custom_fields);
            break;
        case DIRECTIVE_OPTIONAL:
            if (peek_group(parser, directive))
                break;
            if (directive->field->kind == FIELD_REGION && directive->field->arity != MANY)
                add_region(state);
            directive += directive->length;
        }
    }
}

static bool hugs_what_precedes(const Directive *directive)
{
    char first = directive->kind == DIRECTIVE_LITERAL ? directive->literal.bytes[0] : ' ';
    return first == ',' || first == '(' || first == '[' || first == ')' || first == ']';
}

void format_print(Printer *printer, const Op *op)
{
    const Directive *directive = op_syntax(printer->context, op->info)->directives;
    if (!hugs_what_precedes(directive))
        print_space(printer);
    for (;; directive++) {
        if (directive->follows_space)
            print_space(printer);
        switch (directive->kind) {
        case DIRECTIVE_END:
            return;
        case DIRECTIVE_LITERAL:
            if (directive->literal.bytes[0] == ',')
                print_no_space(printer);
            put_string(printer->text, directive->literal);
            break;
        case DIRECTIVE_FIELD:
        case DIRECTIVE_FULL:
        case DIRECTIVE_KEYWORD:
            print_field(printer, op, directive);
            break;
        case DIRECTIVE_TYPE:
            print_field_types(printer, op, directive->field);
            break;
        case DIRECTIVE_FUNCTIONAL_TYPE:
            print(printer, "(%Y) -> %R", op_operands(op), op_result_types(printer->context, op));
            break;
        case DIRECTIVE_ATTRS:
            if (op->info->signature->attributes.count > 0 || op->extras->discardable)
                print_dictionary(printer, op, " {", directive->elided);
            break;
        case DIRECTIVE_KEYWORD_ATTRS:
            print_dictionary(printer, op, " attributes {", directive->elided);
            break;
        case DIRECTIVE_CUSTOM:
            directive->custom->print(printer, op, directive->custom_fields);
            break;
        case DIRECTIVE_OPTIONAL:
            if (!has_field(op, directive->field))
                directive += directive->length;
        }
    }
}
