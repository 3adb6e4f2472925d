#include "ops/dialects/affine/simplify.h"

#include "attrs/lattice/symbolic_facts.h"
#include "attrs/symbolic/sum.h"

/* How many definitions deep each reach goes. Definitions are rewritten before their users, so an
 * `apply` has already absorbed what it can. */
static const int most_depth[] = {[NO_DEFINITIONS] = 0, [APPLIES] = 1, [INDEX_OPS_TOO] = 3};

/* Composing does not grow a map past this many nodes. */
enum { LARGEST_COMPOSED = 64 };

/* Far more steps than the maps of real programs need. */
enum { FUEL_PER_MAP = 4000 };

Simplifier simplifier_of(const Eval *eval, Reach reach)
{
    return (Simplifier){
        {eval->context, &eval->context->scratch, .epoch = 1, .fuel = FUEL_PER_MAP}, eval, reach};
}

static const Computation *flatten_leaf(Simplifier *simplifier, AffineKind role, Value *value,
                                       Fact fact)
{
    Context *context = simplifier->eval->context;
    find_or_append(context, &simplifier->inputs, value);
    if (role == AFFINE_SYMBOL)
        find_or_append(context, &simplifier->symbols, value);
    Bounds limits = fact_limits(value->type->width, fact);
    int64_t divisor =
        fact.kind == FACT_RANGE ? larger((int64_t)fact.range->range.divisor.low, 1) : 1;
    return computation_input(symbolic_variable(&simplifier->algebra, value, limits, divisor));
}

/* For what is only folded, and never written out as a map. */
static const Computation *value_alone(const Simplifier *simplifier, const Symbolic *value)
{
    return COPY_ARRAY(simplifier->algebra.arena, &(Computation){value}, 1);
}

static const Computation *flatten_expression(Simplifier *simplifier, const AppliedMap *applied,
                                             const AffineExpr *expr, AffineKind role);

static const Computation *flatten_definition(Simplifier *simplifier, const Value *value,
                                             AffineKind role)
{
    if (!defined_by(value, "affine.apply"))
        return value_alone(simplifier, flatten_index_op(simplifier, value));
    AppliedMap inner = applied_at(result_op(value), "map", 0);
    return flatten_expression(simplifier, &inner, inner.map->results[0], role);
}

bool is_index_op(const Op *op)
{
    return op_is(op, "affine.linearize_index") || op_is(op, "affine.delinearize_index");
}

static const Computation *flatten_value(Simplifier *simplifier, Value *value, Fact fact,
                                        AffineKind role)
{
    int64_t number;
    if (number_to_integer(value->type, fact, &number) &&
        fits_index(simplifier->eval->context, number)) {
        simplifier->has_substituted = true;
        return computation_constant(&simplifier->algebra, number);
    }
    bool is_apply = defined_by(value, "affine.apply");
    if (!is_apply && !is_index_op(value_definition(value)))
        return flatten_leaf(simplifier, role, value, fact);
    if (simplifier->depth == most_depth[simplifier->reach] ||
        (!is_apply && simplifier->reach != INDEX_OPS_TOO)) {
        simplifier->has_stopped_short = true;
        return flatten_leaf(simplifier, role, value, fact);
    }
    simplifier->has_substituted = true;
    simplifier->depth++;
    const Computation *definition = flatten_definition(simplifier, value, role);
    simplifier->depth--;
    return definition;
}

const Symbolic *affine_modulo(const Symbolic *a, const Symbolic *modulus)
{
    if (symbolic_bounds(modulus).min <= 0)
        symbolic_assume(symbolic_above(modulus, symbolic_linear(modulus, 0, 0)));
    return symbolic_bounds(modulus).max > 0 ? symbolic_modulo(a, modulus) : NULL;
}

static const Symbolic *(*const operators[])(const Symbolic *, const Symbolic *) = {
    [AFFINE_ADD] = symbolic_add,
    [AFFINE_MULTIPLY] = symbolic_multiply,
    [AFFINE_MOD] = affine_modulo,
    [AFFINE_FLOOR_DIVIDE] = symbolic_floor_divide,
    [AFFINE_CEIL_DIVIDE] = symbolic_ceil_divide,
};

/* `role` is that of the whole expression. If it is a symbol, so are all of its inputs. */
static const Computation *flatten_expression(Simplifier *simplifier, const AppliedMap *applied,
                                             const AffineExpr *expr, AffineKind role)
{
    Algebra *algebra = &simplifier->algebra;
    if (!algebra_spend(algebra))
        return value_alone(simplifier, NULL);
    if (expr->kind == AFFINE_CONSTANT)
        return computation_constant(algebra, expr->value);
    if (!expr->left) {
        Value *value = applied->operands.items[input_number(applied->map, expr)];
        return flatten_value(simplifier, value, known(simplifier->eval, value),
                             role == AFFINE_SYMBOL ? role : expr->kind);
    }
    AffineOperands operands = affine_operands(expr);
    const Computation *left = flatten_expression(simplifier, applied, operands.left, role);
    const Computation *right = flatten_expression(simplifier, applied, operands.right, role);
    const Symbolic *value = operands.subtracts ? symbolic_subtract(left->value, right->value)
                                               : operators[expr->kind](left->value, right->value);
    return computation_step(algebra,
                            (Computation){value, expr->kind, operands.subtracts, left, right});
}

const Symbolic *flatten_mixed(Simplifier *simplifier, Mixed mixed)
{
    if (!algebra_spend(&simplifier->algebra))
        return NULL;
    if (!mixed.value)
        return computation_constant(&simplifier->algebra, mixed.number)->value;
    Fact fact = known(simplifier->eval, mixed.value);
    return flatten_value(simplifier, mixed.value, fact, AFFINE_DIMENSION)->value;
}

Computations flatten_map(Simplifier *simplifier, AppliedMap applied)
{
    size_t count = applied.map->result_count;
    const Computation **items = SCRATCH(simplifier->eval->context, const Computation *, count);
    for (size_t i = 0; i < count; i++)
        items[i] =
            flatten_expression(simplifier, &applied, applied.map->results[i], AFFINE_DIMENSION);
    return (Computations){items, count};
}

static Bounds difference_bounds(const Computation *a, const Computation *b)
{
    return symbolic_bounds(symbolic_subtract(a->value, b->value));
}

/* Whether another result is sure to equal or beat this one. */
static bool is_redundant(Algebra *algebra, Computations results, size_t i, WantedResults wanted)
{
    for (size_t k = 0; k < results.count && algebra_spend(algebra); k++) {
        if (k == i)
            continue;
        Bounds difference = difference_bounds(results.items[k], results.items[i]);
        if (wanted == LEAST_RESULT ? difference.max <= 0 : difference.min >= 0)
            return true;
    }
    return false;
}

static Computations flatten_wanted(Simplifier *simplifier, AppliedMap applied, WantedResults wanted)
{
    Computations results = flatten_map(simplifier, applied);
    for (size_t i = results.count; wanted != EVERY_RESULT && i-- > 0;)
        if (is_redundant(&simplifier->algebra, results, i, wanted))
            memmove(results.items + i, results.items + i + 1,
                    (--results.count - i) * sizeof(void *));
    return results;
}

Bounds span_between(Algebra *algebra, Computations lower, Computations upper)
{
    Bounds span = {UNBOUNDED, UNBOUNDED};
    for (size_t i = 0; i < lower.count; i++) {
        for (size_t k = 0; k < upper.count; k++) {
            if (!algebra_spend(algebra))
                return (Bounds){-UNBOUNDED, span.max};
            Bounds pair = difference_bounds(upper.items[k], lower.items[i]);
            span = (Bounds){smaller(span.min, pair.min), smaller(span.max, pair.max)};
        }
    }
    return span;
}

/* Folding. */

Folded fold_symbolic(const Symbolic *a)
{
    if (symbolic_is_constant(a) && fits_index(a->algebra->context, a->constant))
        return folded_to(fact_index(a->algebra->context, a->constant));
    return forward(a ? a->subject : NULL);
}

Folded fold_map(const Eval *eval, AppliedMap applied, WantedResults wanted)
{
    static const Reach reaches[] = {NO_DEFINITIONS, APPLIES, INDEX_OPS_TOO};
    for (size_t i = 0; i < COUNT_OF(reaches); i++) {
        Simplifier simplifier = simplifier_of(eval, reaches[i]);
        Computations results = flatten_wanted(&simplifier, applied, wanted);
        Folded folded = results.count == 1 ? fold_symbolic(results.items[0]->value) : unchanged();
        if (folded.value || fact_is_constant(folded.fact) || !simplifier.has_stopped_short)
            return folded;
    }
    return unchanged();
}

/* Rewriting. */

static const AffineExpr *expression_of(MapBuilder *map, Values symbols, const Computation *step)
{
    Context *context = map->context;
    if (step->kind == AFFINE_CONSTANT)
        return affine_leaf(context, AFFINE_CONSTANT, step->constant);
    if (!step->left) {
        Value *input = step->value->subject;
        bool is_symbol = position_in(symbols, input) < symbols.count;
        return map_input(map, is_symbol ? AFFINE_SYMBOL : AFFINE_DIMENSION, input);
    }
    const AffineExpr *left = expression_of(map, symbols, step->left);
    const AffineExpr *right = expression_of(map, symbols, step->right);
    if (step->subtracts)
        right = affine_negate(context, right);
    /* MLIR puts the constant of a sum last. */
    bool swaps = step->kind == AFFINE_ADD && left->kind == AFFINE_CONSTANT;
    return affine_binary(context, step->kind, swaps ? right : left, swaps ? left : right);
}

static int64_t expression_size(const AffineExpr *expr)
{
    if (!expr->left)
        return 1;
    AffineOperands operands = affine_operands(expr);
    return 1 + expression_size(operands.left) + expression_size(operands.right);
}

static bool is_progress(const Simplifier *simplifier, AppliedMap old, int64_t size)
{
    int64_t old_size = 0;
    for (size_t i = 0; i < old.map->result_count; i++)
        old_size += expression_size(old.map->results[i]);
    bool has_other_inputs =
        simplifier->has_substituted || simplifier->inputs.count < old.operands.count;
    return size < old_size || (has_other_inputs && size <= larger(old_size, LARGEST_COMPOSED));
}

static bool simplify_within(Simplifier *simplifier, Op *op, AppliedMap applied,
                            WantedResults wanted)
{
    Computations results = flatten_wanted(simplifier, applied, wanted);
    if (simplifier->algebra.fuel < 0)
        return false;
    int64_t size = 0;
    for (size_t i = 0; i < results.count; i++) {
        results.items[i] = regroup(&simplifier->algebra, results.items[i]);
        size += results.items[i]->size;
    }
    if (!is_progress(simplifier, applied, size))
        return false;
    MapBuilder map = {simplifier->eval->context};
    Values symbols = LIST_AS(Values, simplifier->symbols);
    for (size_t i = 0; i < results.count; i++)
        map_add_result(&map, expression_of(&map, symbols, results.items[i]));
    replace_map(op, applied, &map);
    return true;
}

/* Most maps only list constants and their inputs in order, and have nothing to substitute. */
static bool is_trivial(const Eval *eval, AppliedMap applied, WantedResults wanted)
{
    size_t used = 0;
    for (size_t i = 0; i < applied.map->result_count; i++) {
        const AffineExpr *result = applied.map->results[i];
        if (result->kind == AFFINE_CONSTANT)
            continue;
        if (result->left || input_number(applied.map, result) != used)
            return false;
        const Value *input = applied.operands.items[used];
        if (position_in(applied.operands, input) < used++ || fact_is_number(known(eval, input)) ||
            defined_by(input, "affine.apply"))
            return false;
    }
    return used == applied.operands.count &&
           (wanted == EVERY_RESULT || applied.map->result_count == 1);
}

bool simplify_map(Rewriter *rewriter, Op *op, AppliedMap applied, WantedResults wanted)
{
    if (is_trivial(rewriter->eval, applied, wanted))
        return false;
    Simplifier composing = simplifier_of(rewriter->eval, APPLIES);
    if (simplify_within(&composing, op, applied, wanted))
        return true;
    if (!composing.has_substituted)
        return false;
    Simplifier plain = simplifier_of(rewriter->eval, NO_DEFINITIONS);
    return simplify_within(&plain, op, applied, wanted);
}
