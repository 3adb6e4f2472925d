/* The numbers that rules work with, and the demands that they make of them. */
#include "ops/eval/rule.h"

#include "attrs/lattice/symbolic_facts.h"
#include "ops/eval/extents.h"
#include "ops/eval/trace.h"

/* These know a number exactly or not at all, and do not ask the host where it came from. */
static bool is_concrete(const Rule *rule)
{
    return rule->use == VERIFYING || rule->use == RUNNING || rule->use == EMITTING;
}

static const RuleEmitter *emitter_of(const Rule *rule)
{
    return rule->eval->host->rule_emitter;
}

/* Returns unless the rule is being verified or run. */
static void refuse(Rule *rule, const char *message)
{
    const char *fault = rule->fault ? rule->fault : "";
    const char *colon = rule->fault ? ": " : "";
    if (rule->use == VERIFYING)
        reject(rule->verify, "%s%s%s", fault, colon, message);
    if (rule->use == RUNNING)
        undefined(rule->eval, "%s%s%s", fault, colon, message);
    rule->has_failed = true;
}

Extent extent_of_fact(const Rule *rule, Fact index)
{
    if (index.kind == FACT_WORD)
        return extent_of(word_signed(index.word, type_index(rule->context)->width));
    return index.kind == FACT_RANGE || index.kind == FACT_VARIABLE ? (Extent){index}
                                                                   : UNKNOWN_EXTENT;
}

Fact extent_as_fact(const Rule *rule, Extent extent)
{
    if (!extent_is_known(extent))
        return extent.fact;
    Fact index = fact_index(rule->context, extent_number(extent));
    return extent_is(extent_of_fact(rule, index), extent_number(extent)) ? index : UNKNOWN;
}

Extent extent_better(Extent a, Extent b)
{
    if (extent_is_known(b) && !extent_is_known(a))
        return b;
    Extent better = a.value ? a : b;
    better.fact = a.fact.kind == FACT_UNKNOWN ? b.fact : a.fact;
    return better;
}

Integers shape_numbers(Context *context, Shape shape)
{
    size_t rank = (size_t)larger(shape.rank, 0);
    int64_t *numbers = SCRATCH_ROOM(context, int64_t, rank);
    for (size_t axis = 0; axis < rank; axis++)
        numbers[axis] = extent_number(shape.extents[axis]);
    return (Integers){numbers, rank};
}

/* Operands. */

Extent rule_lanes(const Rule *rule, int64_t lanes, bool is_scalable)
{
    if (!is_scalable || lanes == 0)
        return lanes == DYNAMIC ? UNKNOWN_EXTENT : extent_of(lanes);
    if (rule->use == RUNNING)
        return extent_of(size_multiply(lanes, rule->eval->host->vscale));
    return (Extent){UNKNOWN, .lanes = lanes == (uint32_t)lanes ? (uint32_t)lanes : 0};
}

static Fact operand_fact(const Rule *rule, size_t operand)
{
    return rule->use == VERIFYING ? UNKNOWN : rule->eval->operands[operand];
}

Extent rule_extent(Rule *rule, size_t operand, size_t axis)
{
    Value *value = rule->op->operands[operand];
    const Type *type = value->type;
    Fact fact = operand_fact(rule, operand);
    if (rule->use == RUNNING && fact.kind == FACT_ARRAY)
        return extent_of(fact.array->extents[axis]);
    Extent extent;
    if (type_is_ranked(type) && type->extents[axis] != DYNAMIC)
        extent = rule_lanes(rule, type->extents[axis], type_is_scalable_at(type, axis));
    else if (rule->use == EMITTING)
        extent = (Extent){emitter_of(rule)->extent(rule, operand, axis)};
    else
        extent = extent_of_fact(rule, fact_extent(rule->context, type, fact, axis));
    extent.value = value;
    extent.axis = (uint32_t)axis;
    return extent;
}

Shape shape_new(Context *context, size_t rank)
{
    Shape shape = {SCRATCH_ROOM(context, Extent, rank), (int)rank};
    for (size_t axis = 0; axis < rank; axis++)
        shape.extents[axis] = UNKNOWN_EXTENT;
    return shape;
}

Shape rule_shape(Rule *rule, size_t operand)
{
    Value *value = rule->op->operands[operand];
    int rank = fact_rank(value->type, operand_fact(rule, operand));
    Shape shape = {SCRATCH_ROOM(rule->context, Extent, larger(rank, 0)), rank, value};
    for (int axis = 0; axis < rank; axis++)
        shape.extents[axis] = rule_extent(rule, operand, (size_t)axis);
    return shape;
}

Extent rule_index(Rule *rule, size_t operand)
{
    if (rule->use == RUNNING)
        return extent_of(eval_integer_at(rule->eval, operand));
    Extent index = extent_of_fact(rule, operand_fact(rule, operand));
    index.value = rule->op->operands[operand];
    return index;
}

static size_t operand_number(const Op *op, const char *group)
{
    return (size_t)(op_group(op, group).items - op->operands);
}

Shape rule_mixed(Rule *rule, const char *operands, Integers numbers)
{
    Shape list = {SCRATCH_ROOM(rule->context, Extent, numbers.count), (int)numbers.count};
    size_t next = operand_number(rule->op, operands);
    for (size_t i = 0; i < numbers.count; i++)
        list.extents[i] =
            numbers.items[i] == DYNAMIC ? rule_index(rule, next++) : extent_of(numbers.items[i]);
    return list;
}

/* An integer that is wider than a rule's numbers is clamped, where resizing would wrap it. */
static Extent element_of(Rule *rule, const Type *type, Fact whole, size_t n)
{
    Fact element = fact_element(rule->context, whole, (int64_t)n);
    if (fact_is_number(element))
        return extent_of(element_as_index(rule->eval, type->element, element));
    if (!type->element->is_word)
        return UNKNOWN_EXTENT;
    return extent_of_fact(
        rule, resize_integer(rule->eval, type->element, type_index(rule->context), element));
}

Extent rule_element(Rule *rule, const Value *value, size_t n)
{
    return is_concrete(rule) ? UNKNOWN_EXTENT
                             : element_of(rule, value->type, known(rule->eval, value), n);
}

Extent rule_operand_item(Rule *rule, size_t operand, size_t n)
{
    const Type *type = rule->op->operands[operand]->type;
    /* Only a run may read a buffer. */
    if (rule->use == RUNNING) {
        Fact item = array_nth(rule->context, eval_readable_at(rule->eval, operand), (int64_t)n);
        return extent_of(element_as_index(rule->eval, type->element, item));
    }
    if (rule->use == VERIFYING || type->kind == TYPE_MEMREF)
        return UNKNOWN_EXTENT;
    if (rule->use == EMITTING)
        return (Extent){emitter_of(rule)->item(rule, operand, n)};
    return element_of(rule, type, rule->eval->operands[operand], n);
}

Extent rule_any_item(Rule *rule, size_t operand)
{
    const Type *type = rule->op->operands[operand]->type;
    if (!type->element->is_word || type->element->width > type_index(rule->context)->width)
        return UNKNOWN_EXTENT;
    Fact range = fact_element_range(rule->context, type, rule->eval->operands[operand]);
    return extent_of_fact(
        rule, resize_integer(rule->eval, type->element, type_index(rule->context), range));
}

Extent rule_item(Rule *rule, const char *list, size_t n)
{
    if (!op_operand(rule->op, list))
        return extent_of(op_integers(rule->op, list).items[n]);
    return rule_operand_item(rule, operand_number(rule->op, list), n);
}

/* Arithmetic. */

static Extent compute_numbers(Rule *rule, Meaning meaning, int64_t a, int64_t b)
{
    Orders orders = meaning_laws[meaning].orders;
    if (orders != NO_ORDER)
        return extent_of((orders & (a < b ? IF_LESS : a > b ? IF_GREATER : IF_EQUAL)) != 0);
    const Type *type = type_integer(rule->context, 64);
    Scalar scalar = {meaning, meaning_may_wrap(meaning) ? NO_SIGNED_WRAP : 0, .from = type,
                     .to = type};
    Fact result;
    if (scalar_apply(rule->context, &scalar, (Fact[]){fact_word(a), fact_word(b)}, &result) &&
        result.kind == FACT_WORD)
        return (Extent){result};
    refuse(rule, "has an extent that overflows");
    return UNKNOWN_EXTENT;
}

static bool is_neutral(Meaning meaning, Extent extent)
{
    Special neutral = meaning_laws[meaning].neutral;
    return (neutral == ZERO || neutral == ONE_VALUE) && extent_is(extent, neutral == ONE_VALUE);
}

Extent rule_compute(Rule *rule, Meaning meaning, Extent a, Extent b)
{
    /* This keeps where the other number comes from. */
    if (is_neutral(meaning, b))
        return a;
    if (is_neutral(meaning, a) && meaning_laws[meaning].commutes)
        return b;
    if (extent_is_known(a) && extent_is_known(b))
        return compute_numbers(rule, meaning, (int64_t)a.fact.word, (int64_t)b.fact.word);
    if (rule->use == EMITTING)
        return (Extent){emitter_of(rule)->compute(rule, meaning, type_integer(rule->context, 64),
                                                  a.fact, b.fact)};
    if (is_concrete(rule))
        return UNKNOWN_EXTENT;
    Fact result =
        extent_compute(rule->eval, meaning, extent_as_fact(rule, a), extent_as_fact(rule, b));
    return is_integer_predicate(meaning) ? (Extent){result} : extent_of_fact(rule, result);
}

Extent rule_product(Rule *rule, Shape shape)
{
    /* The other extents of an empty shape may be so large that they would overflow first. */
    for (int axis = 0; axis < shape.rank; axis++)
        if (extent_is(shape.extents[axis], 0))
            return extent_of(0);
    Extent product = shape.rank == UNRANKED ? UNKNOWN_EXTENT : extent_of(1);
    for (int axis = 0; axis < shape.rank; axis++)
        product = rule_multiply(rule, product, shape.extents[axis]);
    return product;
}

Extent rule_reach(Rule *rule, Extent count, Extent stride)
{
    return rule_multiply(rule, rule_subtract(rule, count, extent_of(1)), stride);
}

/* Truths. `deciding` is the value of one side that settles the answer. */
static Fact connect(Rule *rule, Meaning meaning, bool deciding, Fact p, Fact q)
{
    if (fact_is_word(p, deciding) || fact_is_word(q, !deciding))
        return p;
    if (fact_is_word(q, deciding) || fact_is_word(p, !deciding))
        return q;
    if (rule->use == EMITTING)
        return emitter_of(rule)->compute(rule, meaning, type_bool(rule->context), p, q);
    return is_concrete(rule) ? UNKNOWN : truth_compute(rule->eval, meaning, p, q);
}

Fact rule_both(Rule *rule, Fact p, Fact q)
{
    return connect(rule, MEANS_and, false, p, q);
}

Fact rule_either(Rule *rule, Fact p, Fact q)
{
    return connect(rule, MEANS_or, true, p, q);
}

Fact rule_is_below(Rule *rule, Extent index, Extent end)
{
    return rule_both(rule, rule_compare(rule, MEANS_greater_equal_signed, index, extent_of(0)),
                     rule_compare(rule, MEANS_less_signed, index, end));
}

static bool are_plainly_same(Extent a, Extent b)
{
    if (a.fact.kind == b.fact.kind && (extent_is_known(a) || a.fact.kind == FACT_VARIABLE))
        return a.fact.word == b.fact.word;
    return (a.lanes && a.lanes == b.lanes) || (a.value && a.value == b.value && a.axis == b.axis);
}

static bool have_same_origin(const Rule *rule, Extent a, Extent b)
{
    return !is_concrete(rule) && a.value && b.value && !extent_is_known(a) && !extent_is_known(b) &&
           traces_agree(rule->eval, (Trace){a.value, a.axis}, (Trace){b.value, b.axis});
}

bool rule_agree(Rule *rule, Extent a, Extent b)
{
    return are_plainly_same(a, b) || have_same_origin(rule, a, b) ||
           (fact_symbolic(a.fact) && rule_proves(rule, MEANS_equal, a, b));
}

/* Demands. */

void rule_demand_truth(Rule *rule, Fact truth, const char *what)
{
    if (rule_reports_demands(rule))
        rule->eval->host->note_demand(rule->eval, NO_MEANING, truth, UNKNOWN, what);
    if (rule->use == EMITTING)
        emitter_of(rule)->demand(rule, truth);
    if (fact_is_word(truth, false))
        refuse(rule, what);
}

const char *relation_text(Meaning comparison)
{
    static const char *const texts[] = {
        [IF_EQUAL] = "equal to",       [IF_LESS | IF_GREATER] = "other than",
        [IF_LESS] = "less than",       [IF_LESS | IF_EQUAL] = "at most",
        [IF_GREATER] = "greater than", [IF_GREATER | IF_EQUAL] = "at least"};
    return texts[meaning_laws[comparison].orders];
}

void rule_demand(Rule *rule, Meaning comparison, Extent a, Extent b, const char *what)
{
    if (rule_reports_demands(rule)) {
        if (comparison == MEANS_equal && !fact_symbolic(a.fact) && have_same_origin(rule, a, b))
            rule_demand_truth(rule, fact_word(true), what);
        else
            rule->eval->host->note_demand(rule->eval, comparison, extent_as_fact(rule, a),
                                          extent_as_fact(rule, b), what);
    }
    if (rule->use == EMITTING)
        rule_demand_truth(rule, rule_compare(rule, comparison, a, b), what);
    if (!extent_is_known(a) || !extent_is_known(b) || rule_proves(rule, comparison, a, b))
        return;
    Text text = text_in(&rule->context->scratch);
    put_format(&text, "%s: %lld must be %s %lld", what, (long long)a.fact.word,
               relation_text(comparison), (long long)b.fact.word);
    rule->fault = rule->fault ?: "breaks a constraint";
    refuse(rule, text_string(&text).bytes);
}

void rule_demand_at_least(Rule *rule, Extent number, int64_t least, const char *what)
{
    rule_demand(rule, MEANS_greater_equal_signed, number, extent_of(least), what);
}

void rule_demand_unless(Rule *rule, Fact enough, const char *what)
{
    bool is_told =
        fact_is_word(enough, true) || (rule->use == BOUNDING && !fact_is_constant(enough));
    rule->asks_too_much = true;
    rule_demand_truth(rule, is_told ? enough : UNKNOWN, what);
    rule->asks_too_much = false;
}

void rule_demand_length(Rule *rule, const char *list, size_t length)
{
    if (op_operand(rule->op, list))
        rule_common(rule, rule_extent(rule, operand_number(rule->op, list), 0),
                    extent_of((int64_t)length), "the length of a list and the rank");
    else if (rule->use == VERIFYING)
        require_count(rule->verify, list, op_integers(rule->op, list).count, length);
}

/* In a step of a flow, the indices are not operands of the op. */
void rule_demand_position(Rule *rule, size_t operand)
{
    size_t rank = type_extents(rule->op->operands[operand]->type).count;
    for (size_t axis = 0; rule_checks(rule) && axis < rank; axis++) {
        Extent index = extent_of_fact(rule, operand_fact(rule, operand + 1 + axis));
        rule_demand_truth(rule, rule_is_below(rule, index, rule_extent(rule, operand, axis)),
                          "an index must be inside the extent that it is in");
    }
}

void rule_demand_axis(Rule *rule, Fact axis, int rank)
{
    Fact is_axis = rule_is_below(rule, extent_of_fact(rule, axis), extent_of(rank));
    if (rank == UNRANKED || axis.kind != FACT_WORD || !fact_is_word(is_axis, true))
        rule_demand_truth(rule, rank == UNRANKED ? UNKNOWN : is_axis,
                          "the axis must be below the rank");
}

void rule_demand_stretch(Rule *rule, Extent from, Extent to)
{
    Extent one = extent_of(1);
    if (rule_proves(rule, MEANS_equal, from, one))
        return;
    if (rule_proves(rule, MEANS_not_equal, from, one) || rule_proves(rule, MEANS_equal, from, to) ||
        rule_proves(rule, MEANS_equal, to, one))
        rule_common(rule, from, to, "an extent and the one that it is broadcast to");
    else if (rule->use == CONSTRAINING || rule->use == EMITTING)
        rule_demand_truth(rule,
                          rule_either(rule, rule_compare(rule, MEANS_equal, from, one),
                                      rule_compare(rule, MEANS_equal, from, to)),
                          "an extent that is broadcast is 1 or the result's");
}

void rule_require_exactly(Rule *rule, const char *what, const Type *type, Shape shape)
{
    if (rule->use == VERIFYING)
        require_type(rule->verify, what, type,
                     type_with_extents(rule->context, type, shape_numbers(rule->context, shape)));
}

Extent rule_common(Rule *rule, Extent a, Extent b, const char *what)
{
    if (!are_plainly_same(a, b))
        rule_demand(rule, MEANS_equal, a, b, what);
    return extent_better(a, b);
}

Shape rule_common_shape(Rule *rule, Shape a, Shape b)
{
    if (a.value && a.value == b.value)
        return a;
    if (a.rank == UNRANKED || b.rank == UNRANKED) {
        rule_demand_truth(rule, UNKNOWN, "the shape of an unranked operand must fit");
        return a.rank == UNRANKED && b.rank != UNRANKED ? b : a;
    }
    rule_common(rule, extent_of(a.rank), extent_of(b.rank), "the ranks");
    for (int axis = 0; a.rank == b.rank && axis < a.rank; axis++)
        a.extents[axis] =
            rule_common(rule, a.extents[axis], b.extents[axis], "the extents of the operands");
    return a;
}

Shape rule_shared_shape(Rule *rule, size_t first, size_t count)
{
    Shape shape = rule_shape(rule, first);
    for (size_t i = first + 1; i < first + count; i++)
        shape = rule_common_shape(rule, shape, rule_shape(rule, i));
    return shape;
}

Extent rule_share(Rule *rule, Extent extent, Extent count, const char *what)
{
    if (!extent_is(count, 1))
        rule_demand(rule, MEANS_equal, rule_compute(rule, MEANS_floor_modulo, extent, count),
                    extent_of(0), what);
    return rule_compute(rule, MEANS_floor_divide_signed, extent, count);
}

/* Neither is known to be 1. */
static Extent stretched_extent(Rule *rule, Extent a, Extent b)
{
    if (is_concrete(rule))
        return extent_is_known(a) ? a : extent_is_known(b) ? b : UNKNOWN_EXTENT;
    return extent_of_fact(rule, broadcast_extent(rule->eval, extent_as_fact(rule, a),
                                                 extent_as_fact(rule, b), &(Fact){FACT_UNKNOWN}));
}

Extent rule_broadcast(Rule *rule, Extent a, Extent b)
{
    if (extent_is(a, 1) || extent_is(b, 1) || are_plainly_same(a, b))
        return extent_is(a, 1) ? b : a;
    Extent joint = stretched_extent(rule, a, b);
    Extent sides[] = {a, b};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (joint.fact.kind == FACT_UNKNOWN || !fact_equal(sides[i].fact, joint.fact))
            rule_demand_stretch(rule, sides[i], joint);
    return joint;
}
