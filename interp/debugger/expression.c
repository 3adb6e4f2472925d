/* Reading expressions and conditions. */
#include "interp/debugger/expression.h"

#include <stdlib.h>

#include "interp/debugger/bodies.h"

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

/* Before a kernel runs, only a bound is known: each loop runs along some axis of an operand. */
static int64_t most_loops(const Debugger *debugger, const Op *op)
{
    const Op *kernel = step_of(debugger, op);
    if (debugger->visit.is_inside && (kernel == op || kernel == debugger->visit.place.kernel))
        return (int64_t)debugger->visit.loop_count;
    int64_t count = kernel != op && op_has(kernel, GENERATES) ? op_type(kernel)->rank : 0;
    for (size_t i = 0; kernel != op && i < kernel->operand_count; i++)
        count += type_extents(kernel->operands[i]->type).count;
    return smaller(count, MAX_RANK);
}

/* Whether `d0` or one of its kin is next. */
static bool peek_loop_index(Scanner *scanner)
{
    return peek_byte(scanner) == 'd' && is_digit(scanner->at[1]);
}

static bool peek_value(Scanner *scanner)
{
    return peek_byte(scanner) == '%' || peek_loop_index(scanner);
}

static const Value *scan_loop_index(Scanner *scanner)
{
    Debugger *debugger = scanner->debugger;
    scanner->at++;
    int64_t loop = scan_index(scanner);
    if (!scanner->op || loop >= most_loops(debugger, scanner->op))
        refuse(debugger, "there is no loop d%lld here", (long long)loop);
    return &debugger->loop_indices[loop];
}

static const Value *scan_value(Scanner *scanner)
{
    if (peek_loop_index(scanner))
        return scan_loop_index(scanner);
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
static Selector scan_subscript(Scanner *scanner)
{
    if (peek_value(scanner))
        return (Selector){scan_value(scanner)};
    Selector subscript = {.start = peek_byte(scanner) == ':' ? 0 : scan_index(scanner)};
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

Selection parse_and_select(Debugger *debugger, const char *text, Expression *expression)
{
    Scanner scanner = {debugger, selected_op(debugger), &debugger->context->scratch, text};
    *expression = scan_expression(&scanner);
    if (peek_byte(&scanner) != '\0')
        expected(&scanner, "the end");
    Selection selection = select_in(debugger, selected_frame(debugger), expression);
    if (selection.problem)
        refuse(debugger, "%s", selection.problem);
    return selection;
}

static bool is_of_body(const Debugger *debugger, const Value *value)
{
    return is_loop_index(debugger, value) ||
           (!binding_of(debugger, value) && is_of_visit(debugger, value, selected_depth(debugger)));
}

void require_outer_value(Debugger *debugger, const char *text, const char *action)
{
    Expression expression;
    parse_and_select(debugger, text, &expression);
    bool is_inner =
        is_of_body(debugger, expression.value) || selected_depth(debugger) > debugger->visit.depth;
    for (uint32_t i = 0; i < expression.subscripts.count; i++)
        is_inner |= expression.subscripts.items[i].value &&
                    is_of_body(debugger, expression.subscripts.items[i].value);
    if (is_inner)
        require_outside(debugger, action);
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
    bool is_element = type_is_shaped(type) && type->rank == (int)expression->subscripts.count;
    for (uint32_t i = 0; i < expression->subscripts.count; i++)
        is_element &= !expression->subscripts.items[i].is_range;
    type = is_element ? type->element : type;
    if (!type_is_integer_or_index(type) && !type->format && type->kind != TYPE_SIZE)
        refuse(scanner->debugger, "only integers and floats can be compared, not '%s'",
               type_text(type));
    return type;
}

static void scan_right_side(Scanner *scanner, Condition *condition, const Type *type)
{
    Debugger *debugger = scanner->debugger;
    if (peek_value(scanner)) {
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
