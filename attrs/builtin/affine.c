#include "attrs/builtin/affine.h"

// clang-format off
#define LEAF(kind, number) {kind, (kind) == AFFINE_DIMENSION, .value = (number)}
#define FOUR_LEAVES(kind, first) LEAF(kind, first), LEAF(kind, (first) + 1), LEAF(kind, (first) + 2), LEAF(kind, (first) + 3)
#define LEAVES(kind) [kind] = {FOUR_LEAVES(kind, -1), FOUR_LEAVES(kind, 3), FOUR_LEAVES(kind, 7), FOUR_LEAVES(kind, 11), FOUR_LEAVES(kind, 15)}
// clang-format on

/* Half of the nodes of all maps are among these, whose values start at -1. */
static const AffineExpr usual_leaves[][20] = {LEAVES(AFFINE_CONSTANT), LEAVES(AFFINE_DIMENSION),
                                              LEAVES(AFFINE_SYMBOL)};

const AffineExpr *affine_leaf(Context *context, AffineKind kind, int64_t value)
{
    if ((uint64_t)value + 1 < COUNT_OF(usual_leaves[kind]))
        return &usual_leaves[kind][value + 1];
    AffineExpr *expr = NEW(&context->arena, AffineExpr);
    *expr = (AffineExpr){.kind = kind, .has_dimension = kind == AFFINE_DIMENSION, .value = value};
    return expr;
}

static bool divide(AffineKind kind, int64_t left, int64_t right, int64_t *result)
{
    if (right == 0 || (right < 0 && kind == AFFINE_MOD) || (right == -1 && left == INT64_MIN))
        return false;
    int64_t remainder = left % right;
    bool is_below = remainder != 0 && (remainder < 0) != (right < 0);
    if (kind == AFFINE_MOD)
        *result = is_below ? remainder + right : remainder;
    else if (kind == AFFINE_FLOOR_DIVIDE)
        *result = left / right - is_below;
    else
        *result = left / right + (remainder != 0 && !is_below);
    return true;
}

bool affine_combine(AffineKind kind, int64_t left, int64_t right, int64_t *result)
{
    if (kind == AFFINE_ADD)
        *result = (int64_t)((uint64_t)left + (uint64_t)right);
    else if (kind == AFFINE_MULTIPLY)
        *result = (int64_t)((uint64_t)left * (uint64_t)right);
    else
        return divide(kind, left, right, result);
    return true;
}

/* Folds two constants, unless the result overflows or is INT64_MIN, which has no literal. */
static bool folds(AffineKind kind, int64_t left, int64_t right, int64_t *result)
{
    bool overflows = (kind == AFFINE_ADD && __builtin_add_overflow(left, right, result)) ||
                     (kind == AFFINE_MULTIPLY && __builtin_mul_overflow(left, right, result));
    return !overflows && affine_combine(kind, left, right, result) && *result != INT64_MIN;
}

static bool is_constant(const AffineExpr *expr, int64_t value)
{
    return expr->kind == AFFINE_CONSTANT && expr->value == value;
}

static bool belongs_on_right(AffineKind kind, const AffineExpr *left, const AffineExpr *right)
{
    if (kind != AFFINE_MULTIPLY || right->kind == AFFINE_CONSTANT)
        return false;
    return left->kind == AFFINE_CONSTANT || (!left->has_dimension && right->has_dimension);
}

const AffineExpr *affine_binary(Context *context, AffineKind kind, const AffineExpr *left,
                                const AffineExpr *right)
{
    int64_t value;
    if (left->kind == AFFINE_CONSTANT && right->kind == AFFINE_CONSTANT &&
        folds(kind, left->value, right->value, &value))
        return affine_leaf(context, AFFINE_CONSTANT, value);
    if (belongs_on_right(kind, left, right))
        return affine_binary(context, kind, right, left);
    if (kind == AFFINE_ADD && is_constant(left, 0))
        return right;
    if (kind != AFFINE_MOD && is_constant(right, kind == AFFINE_ADD ? 0 : 1))
        return left;

    int64_t depth = larger(left->depth, right->depth) + 1;
    if (depth > MAX_NESTING)
        fail(context, STATUS_LIMIT, NOWHERE, "an affine expression is deeper than the limit of %d",
             MAX_NESTING);
    AffineExpr *expr = NEW(&context->arena, AffineExpr);
    *expr = (AffineExpr){.kind = kind,
                         .has_dimension = left->has_dimension || right->has_dimension,
                         .depth = (uint16_t)depth,
                         .left = left,
                         .right = right};
    return expr;
}

const AffineExpr *affine_negate(Context *context, const AffineExpr *expr)
{
    return affine_binary(context, AFFINE_MULTIPLY, expr, affine_leaf(context, AFFINE_CONSTANT, -1));
}

static bool affine_equal(const AffineExpr *a, const AffineExpr *b)
{
    if (a->kind != b->kind || a->value != b->value)
        return false;
    return !a->left || (affine_equal(a->left, b->left) && affine_equal(a->right, b->right));
}

bool affine_evaluate(const AffineExpr *expr, const int64_t *dimensions, const int64_t *symbols,
                     int64_t *result)
{
    if (expr->kind == AFFINE_CONSTANT) {
        *result = expr->value;
        return true;
    }
    if (!expr->left) {
        *result = (expr->kind == AFFINE_DIMENSION ? dimensions : symbols)[expr->value];
        return true;
    }
    int64_t left;
    int64_t right;
    return affine_evaluate(expr->left, dimensions, symbols, &left) &&
           affine_evaluate(expr->right, dimensions, symbols, &right) &&
           affine_combine(expr->kind, left, right, result);
}

AffineMap *affine_map(Context *context, size_t dimension_count, size_t symbol_count,
                      const AffineExpr *const *results, size_t result_count)
{
    AffineMap *map = NEW(&context->arena, AffineMap);
    map->dimension_count = (uint32_t)dimension_count;
    map->symbol_count = (uint32_t)symbol_count;
    map->result_count = (uint32_t)result_count;
    map->results = COPY_ARRAY(&context->arena, results, result_count);
    return map;
}

const AffineMap *affine_identity(Context *context, size_t rank)
{
    const AffineExpr **results = SCRATCH(context, const AffineExpr *, rank);
    for (size_t i = 0; i < rank; i++)
        results[i] = affine_leaf(context, AFFINE_DIMENSION, (int64_t)i);
    return affine_map(context, rank, 0, results, rank);
}

bool affine_maps_equal(const AffineMap *a, const AffineMap *b)
{
    if (a->dimension_count != b->dimension_count || a->symbol_count != b->symbol_count ||
        a->result_count != b->result_count || !a->is_equality != !b->is_equality)
        return false;
    for (size_t i = 0; i < a->result_count; i++) {
        if (!affine_equal(a->results[i], b->results[i]))
            return false;
        if (a->is_equality && a->is_equality[i] != b->is_equality[i])
            return false;
    }
    return true;
}

bool affine_is_identity(const AffineMap *map)
{
    if (map->result_count != map->dimension_count)
        return false;
    for (size_t i = 0; i < map->result_count; i++)
        if (map->results[i]->kind != AFFINE_DIMENSION || map->results[i]->value != (int64_t)i)
            return false;
    return true;
}

bool affine_is_projected_permutation(const AffineMap *map)
{
    if (map->symbol_count > 0 || map->dimension_count > MAX_RANK)
        return false;
    uint64_t seen = 0;
    for (size_t i = 0; i < map->result_count; i++) {
        const AffineExpr *result = map->results[i];
        if (result->kind != AFFINE_DIMENSION || seen >> result->value & 1)
            return false;
        seen |= 1ULL << result->value;
    }
    return true;
}

static void put_factor(Text *text, const AffineExpr *expr, const AffineNamer *namer)
{
    if (expr->left)
        put_char(text, '(');
    put_affine_expr(text, expr, namer);
    if (expr->left)
        put_char(text, ')');
}

static void put_term(Text *text, const AffineExpr *expr, const AffineNamer *namer)
{
    (expr->kind == AFFINE_ADD ? put_factor : put_affine_expr)(text, expr, namer);
}

bool affine_is_negation(const AffineExpr *expr)
{
    return expr->kind == AFFINE_MULTIPLY && is_constant(expr->right, -1);
}

static void put_sum(Text *text, const AffineExpr *sum, const AffineNamer *namer)
{
    const AffineExpr *right = sum->right;
    put_affine_expr(text, sum->left, namer);
    if (right->kind == AFFINE_CONSTANT && right->value < 0 && right->value != INT64_MIN) {
        put(text, " - ");
        put_unsigned(text, -(uint64_t)right->value);
    } else {
        put(text, affine_is_negation(right) ? " - " : " + ");
        put_term(text, affine_is_negation(right) ? right->left : right, namer);
    }
}

void put_affine_expr(Text *text, const AffineExpr *expr, const AffineNamer *namer)
{
    static const char *const operators[] = {[AFFINE_MULTIPLY] = " * ",
                                            [AFFINE_MOD] = " mod ",
                                            [AFFINE_FLOOR_DIVIDE] = " floordiv ",
                                            [AFFINE_CEIL_DIVIDE] = " ceildiv "};
    if (is_constant(expr, INT64_MIN)) {
        /* A minus sign is an operator here, and the number after it has to fit. */
        put_format(text, "(%lld - 1)", (long long)-INT64_MAX);
    } else if (expr->kind == AFFINE_CONSTANT) {
        put_signed(text, expr->value);
    } else if (!expr->left && namer) {
        namer->put_leaf(namer->data, expr);
    } else if (!expr->left) {
        put_char(text, expr->kind == AFFINE_DIMENSION ? 'd' : 's');
        put_signed(text, expr->value);
    } else if (expr->kind == AFFINE_ADD) {
        put_sum(text, expr, namer);
    } else if (affine_is_negation(expr)) {
        put_char(text, '-');
        put_factor(text, expr->left, namer);
    } else {
        put_factor(text, expr->left, namer);
        put(text, operators[expr->kind]);
        put_factor(text, expr->right, namer);
    }
}

static void put_inputs(Text *text, char open, char prefix, size_t count, char close)
{
    put_char(text, open);
    for (size_t i = 0; i < count; i++) {
        put_separator(text, i);
        put_char(text, prefix);
        put_unsigned(text, i);
    }
    put_char(text, close);
}

void put_affine_map(Text *text, const AffineMap *map)
{
    put_inputs(text, '(', 'd', map->dimension_count, ')');
    if (map->symbol_count > 0)
        put_inputs(text, '[', 's', map->symbol_count, ']');
    put(text, map->is_equality ? " : (" : " -> (");
    for (size_t i = 0; i < map->result_count; i++) {
        put_separator(text, i);
        put_affine_expr(text, map->results[i], NULL);
        if (map->is_equality)
            put(text, map->is_equality[i] ? " == 0" : " >= 0");
    }
    put_char(text, ')');
}
