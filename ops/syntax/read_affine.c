/* Affine expressions, maps and sets. */
#include "ops/syntax/reader.h"

/* factor ::= `(` expression `)` | `-` factor | integer | leaf */
static const AffineExpr *parse_factor(Parser *parser, const AffineLeaves *leaves)
{
    Context *context = parser->context;
    const AffineExpr *factor;
    nesting_enter(context, parser_position(parser));
    if (take(parser, "(")) {
        factor = parse_affine_expr(parser, leaves);
        expect(parser, ")");
    } else if (take(parser, "-")) {
        factor = affine_negate(context, parse_factor(parser, leaves));
    } else if (is_digit(peek(parser))) {
        factor = affine_leaf(context, AFFINE_CONSTANT, parse_integer(parser));
    } else {
        factor = leaves->parse(parser, leaves->data);
    }
    nesting_leave(context);
    return factor;
}

static bool take_product_operator(Parser *parser, AffineKind *kind)
{
    static const char *const operators[] = {[AFFINE_MULTIPLY] = "*",
                                            [AFFINE_MOD] = "mod",
                                            [AFFINE_FLOOR_DIVIDE] = "floordiv",
                                            [AFFINE_CEIL_DIVIDE] = "ceildiv"};
    for (*kind = AFFINE_MULTIPLY; *kind <= AFFINE_CEIL_DIVIDE; ++*kind)
        if (take(parser, operators[*kind]))
            return true;
    return false;
}

/* term ::= factor ((`*` | `mod` | `floordiv` | `ceildiv`) factor)* */
static const AffineExpr *parse_term(Parser *parser, const AffineLeaves *leaves)
{
    const AffineExpr *term = parse_factor(parser, leaves);
    AffineKind kind;
    for (const char *start = parser->at; take_product_operator(parser, &kind); start = parser->at) {
        const AffineExpr *right = parse_factor(parser, leaves);
        if (!affine_may_scale(kind, term, right))
            parse_fail_at(parser, start,
                          "this is not affine: its right side must be constant or symbolic");
        term = affine_binary(parser->context, kind, term, right);
    }
    return term;
}

/* expression ::= term ((`+` | `-`) term)* */
const AffineExpr *parse_affine_expr(Parser *parser, const AffineLeaves *leaves)
{
    Context *context = parser->context;
    const AffineExpr *sum = parse_term(parser, leaves);
    while (peek(parser) == '+' || peek(parser) == '-') {
        bool is_subtracted = peek(parser) == '-';
        parser_move_to(parser, parser->at + 1);
        const AffineExpr *term = parse_term(parser, leaves);
        sum = affine_binary(context, AFFINE_ADD, sum,
                            is_subtracted ? affine_negate(context, term) : term);
    }
    return sum;
}

static const AffineExpr *parse_named_leaf(Parser *parser, void *names)
{
    String name = parse_word(parser, "an affine expression");
    const AffineExpr *leaf = table_find(names, name);
    if (!leaf)
        parse_fail_at(parser, name.bytes, "'%.*s' is not a dimension or symbol of this map",
                      SPREAD(name));
    return leaf;
}

static size_t parse_inputs(Parser *parser, Table *names, AffineKind kind, const char *close)
{
    size_t count = 0;
    for (; list_continues(parser, count, close); count++) {
        String name = parse_word(parser, "the name of a dimension or symbol");
        TableEntry *entry = table_insert(&parser->context->scratch, names, name);
        if (entry->value)
            parse_fail_at(parser, name.bytes, "'%.*s' is declared twice", SPREAD(name));
        entry->value = (void *)affine_leaf(parser->context, kind, (int64_t)count);
    }
    return count;
}

/* Reads `a >= b`, `a <= b` or `a == b` as an expression that is compared with zero. */
static const AffineExpr *parse_constraint(Parser *parser, const AffineLeaves *leaves,
                                          bool *is_equality)
{
    Context *context = parser->context;
    const AffineExpr *left = parse_affine_expr(parser, leaves);
    *is_equality = take(parser, "=");
    bool is_flipped = !*is_equality && take(parser, "<");
    if (!*is_equality && !is_flipped && !take(parser, ">"))
        parse_expected(parser, "'>=', '<=' or '=='");
    expect(parser, "=");
    const AffineExpr *right = parse_affine_expr(parser, leaves);
    return affine_binary(context, AFFINE_ADD, is_flipped ? right : left,
                         affine_negate(context, is_flipped ? left : right));
}

const AffineMap *parse_affine_map(Parser *parser)
{
    Context *context = parser->context;
    Table names = {0};
    AffineLeaves leaves = {parse_named_leaf, &names};
    expect(parser, "(");
    size_t dimensions = parse_inputs(parser, &names, AFFINE_DIMENSION, ")");
    size_t symbols = take(parser, "[") ? parse_inputs(parser, &names, AFFINE_SYMBOL, "]") : 0;
    bool is_set = take(parser, ":");
    if (!is_set)
        expect(parser, "->");

    AffineList results = {0};
    LIST(bool) equalities = {0};
    expect(parser, "(");
    while (list_continues(parser, results.count, ")")) {
        bool is_equality = false;
        LIST_PUSH(&context->scratch, &results,
                  is_set ? parse_constraint(parser, &leaves, &is_equality)
                         : parse_affine_expr(parser, &leaves));
        LIST_PUSH(&context->scratch, &equalities, is_equality);
    }
    AffineMap *map = affine_map(context, dimensions, symbols, results.items, results.count);
    if (is_set)
        map->is_equality = COPY_ARRAY(&context->arena, equalities.items, equalities.count);
    return map;
}
