/* Such a comparator is `key(a) < key(b)`, or that `or` (`key(a) == key(b)` `and` another). */
#include "ops/dialects/stablehlo/comparators.h"

#include "ops/dialects/stablehlo/operation.h"
#include "ops/eval/elementwise.h"

/* Bounds the search, in which a node may be met many times. */
enum { MOST_VISITS = 4096 };

typedef struct KeySearch {
    ScalarBody *body;
    size_t visits;
    struct {
        /* As a function of the first arguments of each pair. */
        const BodyNode *node;
        Comparison comparison;
    } keys[MAX_RANK];
    size_t key_count;
} KeySearch;

static bool are_same_step(const BodyNode *a, const BodyNode *b)
{
    return a->scalar.meaning && a->scalar.meaning == b->scalar.meaning && a->type == b->type &&
           a->scalar.from == b->scalar.from && !a->scalar.flags && !b->scalar.flags &&
           a->scalar.rounding == b->scalar.rounding &&
           meaning_laws[a->scalar.meaning].failure == NEVER;
}

/* Whether `a` is a function of the first of each pair of arguments, and `b` is the same function of
 * the first (0) or the second (1). */
static bool are_alike(KeySearch *search, const BodyNode *a, const BodyNode *b, ptrdiff_t side)
{
    ptrdiff_t first = body_argument_number(search->body, a);
    ptrdiff_t second = body_argument_number(search->body, b);
    if (++search->visits > MOST_VISITS || a->input_count != b->input_count)
        return false;
    if (first >= 0 || second >= 0)
        return first >= 0 && first % 2 == 0 && second == first + side;
    if (a->input_count == 0)
        return a->type == b->type && fact_is_number(a->value) && fact_equal(a->value, b->value);
    for (size_t i = 0; i < a->input_count; i++)
        if (!are_alike(search, a->inputs[i], b->inputs[i], side))
            return false;
    return are_same_step(a, b);
}

/* The key that a node compares, with the orders in which it holds as those of the first argument to
 * the second. NULL if it is no such comparison. */
static const BodyNode *compared_key(KeySearch *search, const BodyNode *node, Comparison *comparison)
{
    if (node->input_count != 2 || !read_comparison(node->op, comparison))
        return NULL;
    if (are_alike(search, node->inputs[0], node->inputs[1], 1))
        return node->inputs[0];
    Orders orders = comparison->orders;
    comparison->orders = (orders & IF_EQUAL) | (orders & IF_LESS ? IF_GREATER : 0) |
                         (orders & IF_GREATER ? IF_LESS : 0);
    return are_alike(search, node->inputs[1], node->inputs[0], 1) ? node->inputs[1] : NULL;
}

static bool add_key(KeySearch *search, const BodyNode *node)
{
    Comparison comparison;
    const BodyNode *key = compared_key(search, node, &comparison);
    if (!key || search->key_count == COUNT_OF(search->keys) ||
        (comparison.orders != IF_LESS && comparison.orders != IF_GREATER))
        return false;
    search->keys[search->key_count].node = key;
    search->keys[search->key_count++].comparison = comparison;
    return true;
}

static bool is_tie_of_last_key(KeySearch *search, const BodyNode *node)
{
    Comparison comparison;
    const BodyNode *key = compared_key(search, node, &comparison);
    const Comparison *last = &search->keys[search->key_count - 1].comparison;
    return key && comparison.orders == IF_EQUAL && comparison.is_total == last->is_total &&
           are_alike(search, key, search->keys[search->key_count - 1].node, 0);
}

static bool find_keys(KeySearch *search, const BodyNode *node)
{
    if (node->scalar.meaning != MEANS_or)
        return add_key(search, node);
    size_t side = node->inputs[0]->scalar.meaning == MEANS_and;
    const BodyNode *rest = node->inputs[!side];
    if (rest->scalar.meaning != MEANS_and || !add_key(search, node->inputs[side]))
        return false;
    for (size_t i = 0; i < 2; i++)
        if (is_tie_of_last_key(search, rest->inputs[i]))
            return find_keys(search, rest->inputs[!i]);
    return false;
}

static Fact compute_key(const Eval *eval, const ScalarBody *body, const BodyNode *node,
                        Array *const *inputs)
{
    ptrdiff_t argument = body_argument_number(body, node);
    if (argument >= 0)
        return fact_array(inputs[argument / 2]);
    if (node->input_count == 0)
        return node->value;
    Fact operands[MOST_NODE_INPUTS];
    for (size_t i = 0; i < node->input_count; i++)
        operands[i] = compute_key(eval, body, node->inputs[i], inputs);
    return map_scalar(eval, &node->scalar, operands);
}

/* Outside the total order the two zeros are equal, and a NaN leaves no order at all. NULL then. */
static Array *in_total_order(const Eval *eval, Array *values)
{
    Context *context = eval->context;
    const Type *type = values->element;
    Fact pair[] = {fact_array(values), fact_array(values)};
    Array *nans =
        map_scalar(eval, &(Scalar){MEANS_unordered, .from = type, .to = type_bool(context)}, pair)
            .array;
    if (memchr(array_data(array_pack(context, nans)), 1, (size_t)array_count(nans)))
        return NULL;
    pair[1] = special_value(context, type, ZERO);
    return map_scalar(eval, &(Scalar){MEANS_float_add, .from = type, .to = type}, pair).array;
}

SortKeys comparator_keys(ScalarBody *comparator, Array *const *inputs)
{
    Eval eval = *comparator->eval;
    eval.may_defer = !eval.host->is_folding;
    KeySearch search = {comparator};
    SortKeys keys = {0};
    if (comparator->region.host || !find_keys(&search, comparator->yields.items[0]))
        return keys;
    for (size_t i = 0; i < search.key_count; i++) {
        Comparison comparison = search.keys[i].comparison;
        Fact key = compute_key(&eval, comparator, search.keys[i].node, inputs);
        Array *values = key.kind == FACT_ARRAY ? key.array : NULL;
        if (!values || array_has_poison(values) ||
            !can_sort_by_key(values->element, values->extents[values->rank - 1]))
            return (SortKeys){0};
        values = comparison.is_total ? values : in_total_order(&eval, values);
        if (!values)
            return (SortKeys){0};
        LIST_PUSH(&eval.context->scratch, &keys,
                  (SortKey){values, comparison.view, comparison.orders == IF_GREATER});
    }
    return keys;
}
