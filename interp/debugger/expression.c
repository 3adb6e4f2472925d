#include "interp/debugger/expression.h"

#include <stdlib.h>

#include "attrs/partial.h"

typedef struct Scanner {
    Debugger *debugger;
    const Op *op;
    Arena *arena;
    const char *at;
} Scanner;

static char peek_byte(Scanner *scanner)
{
    scanner->at += strspn(scanner->at, " \t\r\n");
    return *scanner->at;
}

static bool scan(Scanner *scanner, const char *text)
{
    peek_byte(scanner);
    if (strncmp(scanner->at, text, strlen(text)) != 0)
        return false;
    scanner->at += strlen(text);
    return true;
}

static _Noreturn void expected(Scanner *scanner, const char *what)
{
    if (peek_byte(scanner) == '\0')
        refuse(scanner->debugger, "expected %s", what);
    refuse(scanner->debugger, "expected %s at '%s'", what, scanner->at);
}

static int64_t scan_index(Scanner *scanner)
{
    char *end;
    if (!is_digit(peek_byte(scanner)))
        expected(scanner, "an index");
    int64_t index = strtoll(scanner->at, &end, 10);
    scanner->at = end;
    return index;
}

static const Value *scan_value(Scanner *scanner)
{
    if (peek_byte(scanner) != '%')
        expected(scanner, "a value, such as %x");
    const char *start = scanner->at;
    String name = string_between(start, scanner->at = skip_suffix_name(start + 1));
    size_t number = *scanner->at == '#' && scan(scanner, "#") ? (size_t)scan_index(scanner) : 0;
    const Value *value = find_value(scanner->debugger, scanner->op, name, number);
    if (!value)
        refuse(scanner->debugger, "there is no %.*s in scope here",
               SPREAD(string_between(start, scanner->at)));
    return value;
}

/* value | index | index? `:` index? */
static Subscript scan_subscript(Scanner *scanner)
{
    if (peek_byte(scanner) == '%')
        return (Subscript){scan_value(scanner)};
    Subscript subscript = {.start = peek_byte(scanner) == ':' ? 0 : scan_index(scanner)};
    subscript.is_range = scan(scanner, ":");
    subscript.end =
        subscript.is_range && is_digit(peek_byte(scanner)) ? scan_index(scanner) : DYNAMIC;
    return subscript;
}

/* value (`[` subscript, ... `]`)* */
static Expression scan_expression(Scanner *scanner)
{
    Expression expression = {scan_value(scanner)};
    while (scan(scanner, "[")) {
        if (expression.subscripts.count > 0 && LIST_LAST(expression.subscripts).is_range)
            refuse(scanner->debugger, "after a range, write the other subscripts in its brackets");
        do
            LIST_PUSH(scanner->arena, &expression.subscripts, scan_subscript(scanner));
        while (scan(scanner, ","));
        if (!scan(scanner, "]"))
            expected(scanner, "']'");
    }
    return expression;
}

Expression parse_expression(Debugger *debugger, const char *text, const Op *op)
{
    Scanner scanner = {debugger, op, &debugger->context->scratch, text};
    Expression expression = scan_expression(&scanner);
    if (peek_byte(&scanner) != '\0')
        expected(&scanner, "the end");
    return expression;
}

/* The part of an array that some subscripts pick. */
typedef struct Window {
    int64_t offsets[MAX_RANK], extents[MAX_RANK];
    /* The axes that stay, because they have a range or no subscript. */
    size_t kept[MAX_RANK];
    size_t rank;
} Window;

static const char *narrow_axis(Debugger *debugger, const Frame *frame, Subscript subscript,
                               size_t axis, Window *window)
{
    int64_t extent = window->extents[axis];
    const Value *index = subscript.value;
    if (index &&
        !(type_is_integer_or_index(index->type) &&
          number_to_integer(index->type, stored_fact(debugger, frame, index), &subscript.start)))
        return "a subscript is not a known integer";
    int64_t end = subscript.end == DYNAMIC ? extent : subscript.end;
    bool fits = subscript.is_range ? subscript.start <= end && end <= extent
                                   : subscript.start >= 0 && subscript.start < extent;
    if (!fits) {
        Text problem = text_in(&debugger->context->scratch);
        put_format(&problem, "subscript %zu is out of bounds: the extent is ", axis);
        put_size(&problem, extent);
        return text_string(&problem).bytes;
    }
    window->offsets[axis] = subscript.start;
    window->extents[axis] = subscript.is_range ? end - subscript.start : 1;
    if (subscript.is_range)
        window->kept[window->rank++] = axis;
    return NULL;
}

static Integers of_kept_axes(Context *context, const Window *window, const int64_t *by_axis)
{
    int64_t *kept = SCRATCH(context, int64_t, window->rank);
    for (size_t i = 0; i < window->rank; i++)
        kept[i] = by_axis[window->kept[i]];
    return (Integers){kept, window->rank};
}

static Fact element_of_partial(Context *context, Selection whole, const Window *window, int rank)
{
    int64_t n = 0;
    for (size_t axis = 0; axis < (size_t)rank; axis++)
        n = size_add(size_multiply(n, fact_static_extent(context, whole.type, whole.fact, axis)),
                     window->offsets[axis]);
    return fact_element(context, whole.fact, n);
}

static Selection look_through(Context *context, Selection whole, const Window *window, int rank)
{
    const Type *element =
        whole.type->kind == TYPE_SHAPE ? type_index(context) : whole.type->element;
    Integers extents = of_kept_axes(context, window, window->extents);
    bool is_element = window->rank == 0;
    TypeKind kind = whole.type->kind == TYPE_MEMREF ? TYPE_MEMREF : TYPE_TENSOR;
    Selection part = {is_element ? element : type_shaped(context, kind, extents, element), UNKNOWN};
    if (whole.fact.kind != FACT_ARRAY) {
        if (is_element)
            part.fact = element_of_partial(context, whole, window, rank);
        return part;
    }
    Array *slice = array_slice(context, whole.fact.array, window->offsets, window->extents, NULL);
    part.view =
        array_view(context, slice, extents, of_kept_axes(context, window, slice->strides).items);
    if (!array_is_backed(part.view))
        return (Selection){.problem = "that was freed, or lies outside its allocation"};
    part.fact =
        is_element ? array_get(context, part.view, part.view->offset) : fact_array(part.view);
    return part;
}

static Selection select_part(Debugger *debugger, const Frame *frame, const Expression *expression,
                             Selection whole)
{
    int rank = fact_rank(whole.type, whole.fact);
    if (rank < (int)expression->subscripts.count)
        return (Selection){.problem = "there are more subscripts than axes"};
    Window window = {0};
    for (size_t axis = 0; axis < (size_t)rank; axis++) {
        window.extents[axis] =
            whole.fact.kind == FACT_ARRAY
                ? whole.fact.array->extents[axis]
                : fact_static_extent(debugger->context, whole.type, whole.fact, axis);
        Subscript subscript = axis < expression->subscripts.count
                                  ? expression->subscripts.items[axis]
                                  : (Subscript){.end = DYNAMIC, .is_range = true};
        const char *problem = narrow_axis(debugger, frame, subscript, axis, &window);
        if (problem)
            return (Selection){.problem = problem};
    }
    return look_through(debugger->context, whole, &window, rank);
}

Selection select_from(Debugger *debugger, const Frame *frame, const Expression *expression,
                      Fact fact)
{
    Selection whole = {expression->value->type, as_far_as_known(debugger->context, fact)};
    return expression->subscripts.count > 0 ? select_part(debugger, frame, expression, whole)
                                            : whole;
}

Selection select_in(Debugger *debugger, const Frame *frame, const Expression *expression)
{
    return select_from(debugger, frame, expression,
                       stored_fact(debugger, frame, expression->value));
}

Selection parse_and_select(Debugger *debugger, const char *text, Expression *expression)
{
    const Frame *frame = selected_frame(debugger);
    *expression = parse_expression(debugger, text, frame ? frame_op(frame) : NULL);
    Selection selection = select_in(debugger, frame, expression);
    if (selection.problem)
        refuse(debugger, "%s", selection.problem);
    return selection;
}

Fact parse_literal_of(Debugger *debugger, const char *text, const Type *type)
{
    return read_literal_as(debugger->module, "<value>", text, type, debugger->machine.host.vscale);
}

static Order scan_relation(Scanner *scanner)
{
    static const struct {
        const char *spelling;
        Order relation;
    } relations[] = {{"==", EQUAL},         {"!=", BELOW | ABOVE | UNORDERED},
                     {"<=", BELOW | EQUAL}, {">=", ABOVE | EQUAL},
                     {"<", BELOW},          {">", ABOVE}};
    for (size_t i = 0; i < COUNT_OF(relations); i++)
        if (scan(scanner, relations[i].spelling))
            return relations[i].relation;
    expected(scanner, "one of == != < <= > >=");
}

static const Type *compared_type(Scanner *scanner, const Expression *expression)
{
    const Type *type = expression->value->type;
    if (type_is_shaped(type) && type->rank == (int)expression->subscripts.count)
        type = type->element;
    for (uint32_t i = 0; i < expression->subscripts.count; i++)
        if (expression->subscripts.items[i].is_range)
            type = expression->value->type;
    if (!type_is_integer_or_index(type) && !type->format && type->kind != TYPE_SIZE)
        refuse(scanner->debugger, "only integers and floats can be compared, not '%s'",
               type_text(type));
    return type;
}

static void scan_right_side(Scanner *scanner, Condition *condition, const Type *type)
{
    Debugger *debugger = scanner->debugger;
    if (peek_byte(scanner) == '%') {
        condition->right = scan_expression(scanner);
        if (compared_type(scanner, &condition->right) != type)
            refuse(debugger, "the two sides have different types");
        return;
    }
    String literal = {scanner->at, strcspn(scanner->at, "&")};
    scanner->at += literal.length;
    condition->literal = fact_retain(
        parse_literal_of(debugger, arena_string(&debugger->context->scratch, literal).bytes, type));
}

/* expression (relation (expression | literal))? */
static Condition *scan_comparison(Scanner *scanner)
{
    Condition *condition = NEW(scanner->arena, Condition);
    condition->left = scan_expression(scanner);
    const Type *type = compared_type(scanner, &condition->left);
    if (type_is_signless(type, 1) && (peek_byte(scanner) == '\0' || peek_byte(scanner) == '&')) {
        condition->relation = EQUAL;
        condition->literal = fact_word(true);
    } else {
        condition->relation = scan_relation(scanner);
        scan_right_side(scanner, condition, type);
    }
    return condition;
}

const Condition *parse_condition(Debugger *debugger, const char *text, const Op *op)
{
    Scanner scanner = {debugger, op, &debugger->arena, text};
    const Condition *all = NULL;
    do {
        Condition *condition = scan_comparison(&scanner);
        condition->next = all;
        all = condition;
    } while (scan(&scanner, "&&"));
    if (peek_byte(&scanner) != '\0')
        expected(&scanner, "'&&' or the end");
    return all;
}
