/* `contract` and `outerproduct`. */
#include "ops/common/iterators.h"
#include "ops/dialects/vector/combining.h"
#include "ops/dialects/vector/emit.h"
#include "ops/dialects/vector/lanes.h"
#include "ops/kernels/kernels.h"
#include "ops/kernels/totals.h"

/* An integer product with zero is zero, which may leave the accumulator as it is. */
static Folded fold_product(Eval *eval, UNUSED size_t result)
{
    const Op *op = eval->op;
    const Type *element = type_scalar(op_type(op));
    bool is_zero = type_is_integer_or_index(element) &&
                   (known_to_be(eval, op->operands[0], 0) || known_to_be(eval, op->operands[1], 0));
    Fact term = is_zero ? number_from_integer(eval->context, element, 0) : UNKNOWN;
    if (op_operand(op, "acc"))
        return fold_uniform_terms(eval, term, op_operand(op, "acc"));
    return fold_to_uniform(eval, term);
}

/* vector.contract. Its maps and its operands are both in the order lhs, rhs, acc. */

enum { LEFT, RIGHT, ACCUMULATOR, MAP_COUNT };
enum { PARALLEL, REDUCTION };

static const Enum iterator_enum = {"iterator", "#vector.iterator_type", .keywords = ITERATOR_TYPES};

static const AffineMap *indexing_map(const Op *op, size_t operand)
{
    return op_attr(op, "indexing_maps")->items[operand]->map;
}

static size_t iterator_count(const Op *op)
{
    return op_attr(op, "iterator_types")->count;
}

/* The iterator of each axis of an operand. */
static Integers iterator_list(Context *context, const Op *op, size_t operand)
{
    const AffineMap *map = indexing_map(op, operand);
    int64_t *iterators = SCRATCH(context, int64_t, map->result_count);
    for (size_t axis = 0; axis < map->result_count; axis++)
        iterators[axis] = map->results[axis]->value;
    return (Integers){iterators, map->result_count};
}

static void parse_traits(Parser *parser, OpState *state, UNUSED const char *const *fields)
{
    parse_iteration(parser, state, &iterator_enum);
}

static void print_traits(Printer *printer, const Op *op, UNUSED const char *const *fields)
{
    print(printer, "{");
    print_iteration(printer, op);
    print(printer, ", kind = %s<", combining_kind_enum.prefix);
    put_enum(printer->text, &combining_kind_enum, (uint64_t)op_number(op, "kind"));
    print(printer, ">}");
}

static const CustomDirective traits_directive = {"traits", parse_traits, print_traits};

/* The accumulator has the result's type, but that may be written out as well. */
static void parse_spare_type(Parser *parser, OpState *state, const char *const *fields)
{
    if (take(parser, ","))
        add_type(state, fields[0], parse_type(parser));
}

static void print_no_type(UNUSED Printer *printer, UNUSED const Op *op,
                          UNUSED const char *const *fields)
{
}

static const CustomDirective spare_type_directive = {"spare_type", parse_spare_type, print_no_type};

/* The mask's type, which has an axis for each iterator. */
static const Type *iteration_type(Context *context, const Op *op)
{
    int64_t extents[MAX_RANK];
    Type type = {TYPE_VECTOR, .element = type_bool(context), .rank = (int)iterator_count(op),
                 .extents = extents};
    for (size_t operand = LEFT; operand <= RIGHT; operand++) {
        const Type *vector = op->operands[operand]->type;
        const AffineMap *map = indexing_map(op, operand);
        for (size_t axis = 0; axis < map->result_count; axis++) {
            extents[map->results[axis]->value] = vector->extents[axis];
            type.scalable |= (uint64_t)type_is_scalable_at(vector, axis)
                             << map->results[axis]->value;
        }
    }
    return type_intern(context, &type);
}

static void require_indexing_maps(const Verify *verify, const Op *op)
{
    require_count(verify, "indexing maps", op_attr(op, "indexing_maps")->count, MAP_COUNT);
    REQUIRE(verify, iterator_count(op) <= MAX_RANK, "has more than %d iterators", MAX_RANK);
    for (size_t operand = 0; operand < MAP_COUNT; operand++) {
        const AffineMap *map = indexing_map(op, operand);
        require_count(verify, "dimensions of each map", map->dimension_count, iterator_count(op));
        REQUIRE(verify, affine_is_projected_permutation(map),
                "expects indexing map #%zu to be a projected permutation", operand);
        require_count(verify, "results of a map", map->result_count,
                      type_extents(op->operands[operand]->type).count);
    }
}

static void require_iterators(const Verify *verify, const Op *op)
{
    uint64_t reduced = 0;
    for (size_t i = 0; i < iterator_count(op); i++)
        reduced |= (uint64_t)(op_attr(op, "iterator_types")->items[i]->choice == REDUCTION) << i;
    Axes left = axes_listed(iterator_list(verify->context, op, LEFT));
    Axes right = axes_listed(iterator_list(verify->context, op, RIGHT));
    REQUIRE(verify, (left | right) == word_mask((unsigned)iterator_count(op)),
            "expects each iterator to index 'lhs' or 'rhs'");
    REQUIRE(verify, reduced & left & right,
            "expects a reduction that indexes both 'lhs' and 'rhs'");
}

/* MLIR lets an iterator be scalable in only some operands, which only works if vscale is 1. */
static void contract_rule(Rule *rule)
{
    const Type *space = iteration_type(rule->context, rule->op);
    bool scales = rule->use == RUNNING;
    for (size_t operand = 0; operand < MAP_COUNT; operand++) {
        const AffineMap *map = indexing_map(rule->op, operand);
        const Type *type = rule->op->operands[operand]->type;
        for (size_t axis = 0; axis < map->result_count; axis++) {
            size_t iterator = (size_t)map->results[axis]->value;
            rule_common(
                rule,
                rule_lanes(rule, type->extents[axis], scales && type_is_scalable_at(type, axis)),
                rule_lanes(rule, space->extents[iterator],
                           scales && type_is_scalable_at(space, iterator)),
                "the extents of an iterator");
        }
    }
}

static void verify_contract(Verify *verify, const Op *op)
{
    const Type *result = op_type(op);
    require_type(verify, "the lanes of 'rhs'", op->operands[RIGHT]->type->element,
                 op->operands[LEFT]->type->element);
    REQUIRE(verify, !type_is_shaped(result) || (result->kind == TYPE_VECTOR && result->rank > 0),
            "expects its result to be a scalar, or a vector with axes");
    require_combiner(verify, type_scalar(result));
    require_indexing_maps(verify, op);
    require_iterators(verify, op);
}

static const Schema contract_schema = {
    .operands = "lhs: vector<signless|index|float>, rhs: vector, acc: =result",
    .results = "result: any",
    .attributes = "indexing_maps: map_list, iterator_types: [iterator], kind?0: kind",
    .enums = ENUMS(&iterator_enum, &combining_kind_enum),
    .format = "@traits($indexing_maps, $iterator_types, $kind) $lhs, $rhs, $acc attrs : "
              "type($lhs), type($rhs)@spare_type($acc) into type($result)",
    .custom = CUSTOM(&traits_directive, &spare_type_directive),
    .verify = verify_contract,
};

static Array *promoted(const Eval *eval, Array *array, const Type *element)
{
    static const Meaning conversions[2][2] = {{MEANS_resize_signed, MEANS_signed_to_float},
                                              {MEANS_float_to_signed, MEANS_resize_float}};
    if (array->element == element)
        return array;
    Scalar conversion = {
        conversions[array->element->kind == TYPE_FLOAT][element->kind == TYPE_FLOAT],
        .from = array->element, .to = element};
    return map_scalar(eval, &conversion, (Fact[]){fact_array(array)}).array;
}

/* An operand, with an axis for each iterator. */
static Array *spread_operand(const Eval *eval, size_t operand, Integers space)
{
    Array *array = promoted(eval, eval_array_at(eval, operand), type_scalar(op_type(eval->op)));
    return array_broadcast(eval->context, array, space,
                           iterator_list(eval->context, eval->op, operand).items);
}

/* The products are summed first, and the accumulator comes last. */
static void eval_contract(Eval *eval)
{
    Scalar combiner = eval_combiner(eval, type_scalar(op_type(eval->op)));
    Integers space = eval_extents(eval, iteration_type(eval->context, eval->op), (Integers){0});
    Reduction terms = {combiner.meaning, spread_operand(eval, LEFT, space),
                       spread_operand(eval, RIGHT, space), eval_mask(eval),
                       .may_reassociate = true};
    Integers kept = iterator_list(eval->context, eval->op, ACCUMULATOR);
    Fact accumulator = eval_accumulator(eval);
    if (meaning_laws[combiner.meaning].on_itself == ITSELF) {
        eval->results[0] = reduce_terms(eval, terms, kept, accumulator);
        return;
    }
    Fact start = neutral_value(eval, &combiner);
    if (accumulator.kind == FACT_ARRAY)
        start = fact_array(
            array_splat(eval->context, combiner.to, array_extents(accumulator.array), start));
    eval->results[0] =
        combine(eval, &combiner, reduce_terms(eval, terms, kept, start), accumulator);
}

static CValue emit_spread(Emitter *emitter, const CValue *value, size_t operand, const Type *space)
{
    DECLINE_UNLESS(emitter, value->element == type_scalar(emitter->result_types[0]));
    return c_spread(emitter, value, (size_t)space->rank, c_numbers(emitter, type_extents(space)),
                    iterator_list(emitter->host.context, emitter->eval.op, operand).items);
}

/* Only for the sums that the kernel adds in order. */
static void emit_contract(Emitter *emitter)
{
    const Eval *eval = &emitter->eval;
    const Type *type = emitter->result_types[0];
    const Type *space = iteration_type(eval->context, eval->op);
    Scalar combiner = eval_combiner(eval, type_scalar(type));
    CValue *accumulator = &emitter->operands[ACCUMULATOR];
    DECLINE_UNLESS(emitter,
                   form_of(type) != AS_OBJECT && !space->scalable && can_contract(combiner.to));
    int64_t term_count =
        type_element_count(space) / (type_is_shaped(type) ? type_element_count(type) : 1);
    CValue *mask = emit_outer_mask(emitter);
    int64_t most_in_order = mask ? MOST_TERMS_IN_ORDER : PRODUCTS_IN_ORDER;
    DECLINE_UNLESS(emitter, combiner.meaning == MEANS_add || (combiner.meaning == MEANS_float_add &&
                                                              term_count <= most_in_order));
    CScalar *neutral = c_constant(emitter, combiner.to, neutral_value(eval, &combiner).word);
    CValue start = c_splat(emitter, neutral, accumulator->rank, accumulator->extents);
    CValue totals = c_clone(emitter, &start);
    CValue factors = emit_spread(emitter, &emitter->operands[RIGHT], RIGHT, space);
    reduce_elements(emitter, combiner.meaning, emit_spread(emitter, &totals, ACCUMULATOR, space),
                    emit_spread(emitter, &emitter->operands[LEFT], LEFT, space), &factors, mask);
    map_elements(emitter, totals, combiner, (CValue[]){totals, *accumulator});
    give(emitter, 0, totals);
}

/* vector.outerproduct */

/* NULL unless `lhs` has one axis, and `rhs` has one or is a scalar. */
static const Type *outer_product_type(Context *context, const Type *lhs, const Type *rhs)
{
    if (lhs->kind != TYPE_VECTOR || lhs->rank != 1 || (rhs->kind == TYPE_VECTOR && rhs->rank != 1))
        return NULL;
    if (rhs->kind != TYPE_VECTOR)
        return lhs;
    int64_t extents[] = {lhs->extents[0], rhs->extents[0]};
    return type_intern(context,
                       &(Type){TYPE_VECTOR, .element = lhs->element, .rank = 2, .extents = extents,
                               .scalable = lhs->scalable | rhs->scalable << 1});
}

static void complete_outer_product(OpState *state)
{
    const Type *type = outer_product_type(state->context, state_type_of(state, "lhs"),
                                          state_type_of(state, "rhs"));
    if (!type)
        state_fail(state, "multiplies a vector of one axis by another, or by a scalar");
    if (state_group(state, "result")->types.count == 0)
        add_type(state, "result", type);
}

static void verify_outer_product(Verify *verify, const Op *op)
{
    const Type *lhs = op->operands[LEFT]->type;
    const Type *rhs = op->operands[RIGHT]->type;
    require_type(verify, "the lanes of 'rhs'", rhs->kind == TYPE_VECTOR ? rhs->element : rhs,
                 lhs->element);
    REQUIRE(verify, rhs->kind != TYPE_VECTOR || rhs->scalable || !lhs->scalable,
            "expects 'rhs' to be scalable if 'lhs' is");
    require_type(verify, "its result", op_type(op), outer_product_type(verify->context, lhs, rhs));
    require_combiner(verify, lhs->element);
}

static const Schema outer_product_schema = {
    .operands = "lhs: vector1, rhs: any, acc?: =result",
    .results = "result: vector",
    .attributes = "kind?0: kind",
    .enums = ENUMS(&combining_kind_enum),
    .format = "$lhs, $rhs{, $acc} attrs : type($lhs), type($rhs)",
    .complete = complete_outer_product,
    .verify = verify_outer_product,
};

/* A sum of floats is fused with the product. */
static Fact accumulate_product(const Eval *eval, const Type *element, const Fact *operands)
{
    Scalar multiplier = {element->kind == TYPE_FLOAT ? MEANS_float_multiply : MEANS_multiply,
                         .from = element, .to = element};
    Scalar combiner = eval_combiner(eval, element);
    if (eval->op->operand_count <= ACCUMULATOR)
        return map_scalar(eval, &multiplier, operands);
    if (combiner.meaning != MEANS_float_add)
        return combine(eval, &combiner, map_scalar(eval, &multiplier, operands),
                       operands[ACCUMULATOR]);
    combiner.meaning = MEANS_fused_multiply_add;
    return map_scalar(eval, &combiner, operands);
}

static void eval_outer_product(Eval *eval)
{
    const Type *type = op_type(eval->op);
    Integers extents = eval_result_extents(eval);
    Fact operands[MAP_COUNT] = {0};
    memcpy(operands, eval->operands, eval->op->operand_count * sizeof(Fact));
    for (int64_t axis = 0; axis < type->rank; axis++)
        operands[axis].array =
            array_broadcast(eval->context, eval_array_at(eval, (size_t)axis), extents, &axis);
    Array *result = accumulate_product(eval, type->element, operands).array;
    Array *mask = outer_operand(eval, OUTER_MASK);
    if (mask && eval->op->operand_count > ACCUMULATOR)
        result = select_lanes(eval, mask, result, eval_array(eval, "acc"));
    eval_return(eval, result);
}

static void emit_outer_product(Emitter *emitter)
{
    const Op *op = emitter->eval.op;
    const Type *type = op_type(op);
    Scalar combiner = eval_combiner(&emitter->eval, type->element);
    DECLINE_UNLESS(emitter, form_of(type) == AS_LANES);
    CValue result = c_new_array(emitter, type->element, (size_t)type->rank,
                                c_numbers(emitter, type_extents(type)));
    CValue operands[MAP_COUNT];
    for (int64_t i = 0; i < op->operand_count; i++)
        operands[i] = c_spread(emitter, &emitter->operands[i], result.rank, result.extents,
                               i < ACCUMULATOR ? &i : NULL);
    bool accumulates = op->operand_count > ACCUMULATOR;
    Scalar product = {type->element->kind == TYPE_FLOAT ? MEANS_float_multiply : MEANS_multiply,
                      .from = type->element, .to = type->element};
    if (accumulates && combiner.meaning == MEANS_float_add)
        product.meaning = MEANS_fused_multiply_add;
    map_elements(emitter, result, product, operands);
    if (accumulates && combiner.meaning != MEANS_float_add)
        map_elements(emitter, result, combiner, (CValue[]){result, operands[ACCUMULATOR]});
    const CValue *mask = emit_outer_mask(emitter);
    if (mask && accumulates)
        map_elements(emitter, result,
                     (Scalar){MEANS_select, .from = type->element, .to = type->element},
                     (CValue[]){*mask, result, operands[ACCUMULATOR]});
    give(emitter, 0, result);
}

const OpDef vector_product_rows[] = {
    {"vector.contract", &contract_schema, PURE, .eval = eval_contract, .emit = emit_contract,
     .shape = contract_rule, .fold = fold_product,
     .data = &(const Maskable){iteration_type, "acc", false}},
    {"vector.outerproduct", &outer_product_schema, PURE, .eval = eval_outer_product,
     .emit = emit_outer_product, .fold = fold_product,
     .data = &(const Maskable){result_mask_type, "acc", false}},
    {0},
};
