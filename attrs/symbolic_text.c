/* Expressions and conditions, written and read in Python's notation. */
#include "attrs/symbolic_sum.h"

/* Writing. */

static void put_wrapped(Text *text, const Symbolic *a, bool needs_parentheses)
{
    put(text, needs_parentheses ? "(" : "");
    put_symbolic(text, a);
    put(text, needs_parentheses ? ")" : "");
}

static bool is_division(const Symbolic *a)
{
    return a->kind == SYMBOLIC_QUOTIENT || a->kind == SYMBOLIC_REMAINDER;
}

static bool is_primary(const Symbolic *a)
{
    return a->kind == SYMBOLIC_NAME || a->kind == SYMBOLIC_MIN || a->kind == SYMBOLIC_MAX ||
           (symbolic_is_constant(a) && a->constant >= 0);
}

/* The sum with a quotient `a // d` put as `(a - a % d) / d`, or else as `a - (a + 1) // 2`. */
static Sum respelled(Sum sum, SymbolicPart term, bool as_remainder)
{
    const Symbolic *dividend = left_of(term.of);
    int64_t divisor = constant_divisor(term.of);
    int64_t factor = as_remainder ? term.factor / divisor : term.factor;
    sum.is_lost = as_remainder ? term.factor % divisor != 0 : divisor != 2;
    sum_add(&sum, term.of, -term.factor);
    sum_add(&sum, dividend, factor);
    sum_add(&sum,
            as_remainder ? symbolic_node(SYMBOLIC_REMAINDER, dividend, right_of(term.of))
                         : symbolic_node(SYMBOLIC_QUOTIENT, symbolic_linear(dividend, 1, 1),
                                         right_of(term.of)),
            -factor);
    return sum;
}

/* Leaves the normal form wherever that takes fewer terms. */
static Sum shortened(Sum sum)
{
    for (uint32_t i = 0; i < sum.count; i++) {
        for (int as_remainder = 1; as_remainder >= 0 && constant_divisor(sum.terms[i].of);
             as_remainder--) {
            Sum other = respelled(sum, sum.terms[i], as_remainder);
            if (!other.is_lost && other.count < sum.count)
                return shortened(other);
        }
    }
    return sum;
}

static void put_sign(Text *text, int64_t number, bool is_first)
{
    if (number < 0)
        put(text, is_first ? "-" : " - ");
    else
        put(text, is_first ? "" : " + ");
}

static void put_term(Text *text, SymbolicPart term, bool is_first)
{
    put_sign(text, term.factor, is_first);
    bool has_factor = magnitude(term.factor) != 1;
    if (has_factor)
        put_format(text, "%lld*", (long long)magnitude(term.factor));
    put_wrapped(text, term.of,
                is_division(term.of) && (has_factor || (is_first && term.factor < 0)));
}

/* What is added comes before what is taken away. */
static void put_sum(Text *text, const Sum *sum)
{
    size_t written = 0;
    for (uint32_t i = 0; i < sum->count; i++)
        if (sum->terms[i].factor > 0)
            put_term(text, sum->terms[i], written++ == 0);
    bool leads = written == 0 && (sum->constant > 0 || sum->count == 0);
    if (leads)
        put_signed(text, sum->constant);
    for (uint32_t i = 0; i < sum->count; i++)
        if (sum->terms[i].factor < 0)
            put_term(text, sum->terms[i], written++ == 0 && !leads);
    if (leads || sum->constant == 0)
        return;
    put_sign(text, sum->constant, false);
    put_signed(text, magnitude(sum->constant));
}

/* Each term goes to the side on which it is positive, and the constant to the right. */
static void put_comparison(Text *text, const Symbolic *condition)
{
    Sum whole = shortened(sum_of(left_of(condition)));
    bool is_reversed = true;
    for (uint32_t i = 0; i < whole.count; i++)
        is_reversed &= whole.terms[i].factor < 0;
    Sum sides[2] = {{whole.algebra}, {whole.algebra}};
    for (uint32_t i = 0; i < whole.count; i++)
        sum_add(&sides[whole.terms[i].factor < 0 && !is_reversed], whole.terms[i].of,
                magnitude(whole.terms[i].factor));
    sides[1].constant = is_reversed ? whole.constant : -whole.constant;
    put_sum(text, &sides[0]);
    if (condition->kind == SYMBOLIC_NOT_NEGATIVE)
        put(text, is_reversed ? " <= " : " >= ");
    else
        put(text, condition->kind == SYMBOLIC_ZERO ? " == " : " != ");
    put_sum(text, &sides[1]);
}

static bool needs_parentheses(const Symbolic *a, uint32_t place)
{
    const Symbolic *part = a->parts[place].of;
    if (a->kind >= SYMBOLIC_BOTH)
        return part->kind >= SYMBOLIC_BOTH && part->kind != a->kind;
    return a->kind != SYMBOLIC_MIN && a->kind != SYMBOLIC_MAX && !is_primary(part);
}

static void put_parts(Text *text, const Symbolic *a)
{
    static const char *const separators[] = {
        [SYMBOLIC_PRODUCT] = "*",   [SYMBOLIC_QUOTIENT] = " // ", [SYMBOLIC_REMAINDER] = " % ",
        [SYMBOLIC_MIN] = ", ",      [SYMBOLIC_MAX] = ", ",        [SYMBOLIC_BOTH] = " and ",
        [SYMBOLIC_EITHER] = " or ",
    };
    for (uint32_t i = 0; i < a->count; i++) {
        put(text, i > 0 ? separators[a->kind] : "");
        put_wrapped(text, a->parts[i].of, needs_parentheses(a, i));
    }
}

void put_symbolic(Text *text, const Symbolic *a)
{
    if (a->kind == SYMBOLIC_NAME) {
        put_string(text, a->name);
    } else if (a->kind == SYMBOLIC_SUM) {
        Sum sum = shortened(sum_of(a));
        put_sum(text, &sum);
    } else if (a->kind == SYMBOLIC_MIN || a->kind == SYMBOLIC_MAX) {
        put(text, a->kind == SYMBOLIC_MIN ? "min(" : "max(");
        put_parts(text, a);
        put_char(text, ')');
    } else if (a->kind >= SYMBOLIC_NOT_NEGATIVE && a->kind <= SYMBOLIC_NOT_ZERO) {
        put_comparison(text, a);
    } else {
        put_parts(text, a);
    }
}

/* Reading. */

static Position position_of(const SymbolicReader *reader)
{
    return reader->source->start + (Position)(reader->at - reader->source->text.bytes);
}

void symbolic_reader_fail(const SymbolicReader *reader, const char *message)
{
    fail(reader->algebra->context, STATUS_USAGE, position_of(reader), "%s", message);
}

static char next_char(SymbolicReader *reader)
{
    reader->at += strspn(reader->at, " \t\r\n");
    return *reader->at;
}

static bool continues_name(char c)
{
    return starts_identifier(c) || is_digit(c);
}

bool symbolic_reader_take(SymbolicReader *reader, const char *text)
{
    size_t length = strlen(text);
    bool is_there = next_char(reader) && strncmp(reader->at, text, length) == 0 &&
                    !(starts_identifier(*text) && continues_name(reader->at[length]));
    reader->at += is_there ? length : 0;
    return is_there;
}

void symbolic_reader_expect(SymbolicReader *reader, const char *text)
{
    if (!symbolic_reader_take(reader, text))
        fail(reader->algebra->context, STATUS_USAGE, position_of(reader), "expected '%s'", text);
}

void symbolic_reader_finish(SymbolicReader *reader)
{
    if (next_char(reader))
        symbolic_reader_fail(reader, "expected the end of the expression");
}

static const Symbolic *checked(const SymbolicReader *reader, const Symbolic *a)
{
    if (!a)
        symbolic_reader_fail(reader, "the expression is too large, or divides by zero");
    return a;
}

typedef struct Operator {
    const char *text;
    const Symbolic *(*apply)(const Symbolic *a, const Symbolic *b);
} Operator;

static const Operator *take_operator(SymbolicReader *reader, const Operator *choices)
{
    while (choices->text && !symbolic_reader_take(reader, choices->text))
        choices++;
    return choices->text ? choices : NULL;
}

static const Symbolic *read_number(SymbolicReader *reader)
{
    const Symbolic *number = symbolic_constant(reader->algebra, 0);
    for (; is_digit(*reader->at); reader->at++)
        number = checked(reader, symbolic_linear(number, 10, *reader->at - '0'));
    return number;
}

static const Symbolic *read_name(SymbolicReader *reader)
{
    String name = {reader->at, 0};
    while (continues_name(name.bytes[name.length]))
        name.length++;
    if (reader->new_name == NAMES_AN_ERROR && !table_find(&reader->algebra->names, name))
        fail(reader->algebra->context, STATUS_USAGE, position_of(reader),
             "no argument has the symbol '%.*s'", SPREAD(name));
    reader->at += name.length;
    return symbolic_name(reader->algebra, name, reader->new_name == NAMES_AN_EXTENT);
}

static const Symbolic *read_call(SymbolicReader *reader, const Operator *function)
{
    symbolic_reader_expect(reader, "(");
    const Symbolic *first = read_symbolic(reader);
    symbolic_reader_expect(reader, ",");
    const Symbolic *value = function->apply(first, read_symbolic(reader));
    symbolic_reader_expect(reader, ")");
    return checked(reader, value);
}

/* primary ::= number | name | function `(` sum `,` sum `)` | `(` sum `)` */
static const Symbolic *read_primary(SymbolicReader *reader)
{
    static const Operator functions[] = {
        {"min", symbolic_min},
        {"max", symbolic_max},
        {"floordiv", symbolic_floor_divide},
        {"ceildiv", symbolic_ceil_divide},
        {"mod", symbolic_modulo},
        {0},
    };
    const Operator *function = take_operator(reader, functions);
    if (function)
        return read_call(reader, function);
    if (is_digit(next_char(reader)))
        return read_number(reader);
    if (starts_identifier(next_char(reader)))
        return read_name(reader);
    if (!symbolic_reader_take(reader, "("))
        symbolic_reader_fail(reader, "expected a number, a symbol or '('");
    const Symbolic *inner = read_symbolic(reader);
    symbolic_reader_expect(reader, ")");
    return inner;
}

/* factor ::= `-`* primary */
static const Symbolic *read_factor(SymbolicReader *reader)
{
    int64_t sign = 1;
    while (symbolic_reader_take(reader, "-"))
        sign = -sign;
    nesting_enter(reader->algebra->context, position_of(reader));
    const Symbolic *primary = read_primary(reader);
    nesting_leave(reader->algebra->context);
    return checked(reader, symbolic_linear(primary, sign, 0));
}

static const Symbolic *read_chain(SymbolicReader *reader, const Operator *operators,
                                  const Symbolic *(*read_operand)(SymbolicReader *))
{
    const Symbolic *value = read_operand(reader);
    for (const Operator *found; (found = take_operator(reader, operators));)
        value = checked(reader, found->apply(value, read_operand(reader)));
    return value;
}

static const Symbolic *read_product(SymbolicReader *reader)
{
    static const Operator operators[] = {
        {"*", symbolic_multiply}, {"//", symbolic_floor_divide}, {"%", symbolic_modulo}, {0}};
    return read_chain(reader, operators, read_factor);
}

const Symbolic *read_symbolic(SymbolicReader *reader)
{
    static const Operator operators[] = {{"+", symbolic_add}, {"-", symbolic_subtract}, {0}};
    return read_chain(reader, operators, read_product);
}

/* comparisons ::= sum (relation sum)+ */
static const Symbolic *read_comparisons(SymbolicReader *reader)
{
    static const Operator relations[] = {
        {"==", symbolic_equal},
        {"!=", symbolic_unequal},
        {">=", symbolic_at_least},
        {"<=", symbolic_at_most},
        {">", symbolic_above},
        {"<", symbolic_below},
        {0},
    };
    const Symbolic *left = read_symbolic(reader);
    const Symbolic *all = NULL;
    for (const Operator *relation; (relation = take_operator(reader, relations));) {
        const Symbolic *right = read_symbolic(reader);
        const Symbolic *link = relation->apply(left, right);
        all = checked(reader, all ? symbolic_both(all, link) : link);
        left = right;
    }
    if (!all)
        symbolic_reader_fail(reader, "expected a comparison, such as '>='");
    return all;
}

static const Symbolic *read_conjunction(SymbolicReader *reader)
{
    return read_chain(reader, (Operator[]){{"and", symbolic_both}, {0}}, read_comparisons);
}

const Symbolic *read_symbolic_condition(SymbolicReader *reader)
{
    return read_chain(reader, (Operator[]){{"or", symbolic_either}, {0}}, read_conjunction);
}
