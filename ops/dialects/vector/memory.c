/* Loads and stores of vectors: plain, masked, indexed and compressed. */
#include "ops/common/checks.h"
#include "ops/dialects/vector/access.h"
#include "ops/dialects/vector/emit.h"
#include "ops/dialects/vector/masks.h"

/* The type of the vector that is loaded or stored. */
static const Type *moved_type(const Op *op)
{
    return (op_operand(op, "valueToStore") ?: op_result(op, 0))->type;
}

static const Type *base_type(const Op *op)
{
    return op_operand(op, "base")->type;
}

/* Whether it has a vector of indices, one for each lane. */
static bool is_indexed(const Op *op)
{
    return find_field(op->info->signature->operands, "offsets");
}

static void require_access(Verify *verify, const Op *op)
{
    REQUIRE(verify, type_is_ranked(base_type(op)), "expects a base of known rank");
    Values position = op_group(op, is_indexed(op) ? "offsets" : "indices");
    require_count(verify, "indices", position.count, (size_t)base_type(op)->rank);
    verify_alignment(verify, op);
}

/* vector.load and vector.store */

/* Why the vector cannot be moved by a plain load or store; NULL if it can. */
static const char *plain_access_fault(const Type *base, const Type *vector)
{
    int64_t strides[MAX_RANK];
    int64_t offset;
    bool is_one_lane = !vector->scalable && type_element_count(vector) == 1;
    if (!is_one_lane && !(type_strides(base, strides, &offset) &&
                          (base->rank == 0 || strides[base->rank - 1] == 1)))
        return "expects the last axis of its base to have a stride of 1";
    if (base->element != vector && base->element != vector->element)
        return "expects the elements of its base to be the vector, or its lanes";
    if (base->element != vector && base->rank < vector->rank)
        return "expects its base to have at least the rank of the vector";
    return NULL;
}

static void verify_plain(Verify *verify, const Op *op)
{
    require_access(verify, op);
    const char *fault = plain_access_fault(base_type(op), moved_type(op));
    REQUIRE(verify, !fault, "%s", fault);
}

static const Schema load_schema = {
    .operands = "base: memref, indices*: index",
    .results = "result: vector",
    .attributes = "alignment?: i64, nontemporal?0: bool",
    .format = "$base[$indices] attrs : type($base), type($result)",
    .verify = verify_plain,
};

static const Schema store_schema = {
    .operands = "valueToStore: vector, base: memref, indices*: index",
    .attributes = "alignment?: i64, nontemporal?0: bool",
    .format = "$valueToStore, $base[$indices] attrs : type($base), type($valueToStore)",
    .verify = verify_plain,
};

/* What the ops with a mask share. */

static void require_lanes(const Verify *verify, const Op *op, const char *operand)
{
    const Type *type = op_operand(op, operand)->type;
    REQUIRE(verify, integers_equal(type_extents(type), type_extents(moved_type(op))),
            "expects '%s' to have the shape of '%s'", operand, type_text(moved_type(op)));
}

static void verify_masked(Verify *verify, const Op *op)
{
    require_access(verify, op);
    REQUIRE(verify, moved_type(op)->rank > 0, "cannot move a vector of rank 0");
    require_type(verify, "the lanes", moved_type(op)->element, base_type(op)->element);
    require_lanes(verify, op, "mask");
    if (is_indexed(op))
        require_lanes(verify, op, "indices");
}

static const Schema masked_load_schema = {
    .operands = "base: memref, indices*: index, mask: vector<i1>, pass_thru: =result",
    .results = "result: vector",
    .attributes = "alignment?: i64",
    .format = "$base[$indices], $mask, $pass_thru attrs : type($base), type($mask), "
              "type($pass_thru) into type($result)",
    .verify = verify_masked,
};

static const Schema masked_store_schema = {
    .operands = "base: memref, indices*: index, mask: vector<i1>, valueToStore: vector",
    .attributes = "alignment?: i64",
    .format = "$base[$indices], $mask, $valueToStore attrs : type($base), type($mask), "
              "type($valueToStore)",
    .verify = verify_masked,
};

/* The last operand. The verifier allows it to be scalable where the mask is not, so it is checked.
 */
static Array *eval_lanes(const Eval *eval)
{
    Array *lanes = eval_array_at(eval, eval->op->operand_count - 1);
    demand_same_extents(eval, eval_array(eval, "mask"), lanes);
    return lanes;
}

static Folded fold_masked_off(Eval *eval, UNUSED size_t result)
{
    const Op *op = eval->op;
    if (!mask_known_to_be(eval, op_operand(op, "mask"), false))
        return unchanged();
    return forward(op_operand(op, "pass_thru") ?: op_operand(op, "base"));
}

static bool simplify_access(Rewriter *rewriter, Op *op)
{
    return drop_if_masked_off(rewriter, op) || skip_base_cast(rewriter, op);
}

/* With every lane enabled, it is a plain load or store. */
static bool simplify_masked(Rewriter *rewriter, Op *op)
{
    if (!mask_known_to_be(rewriter->eval, op_operand(op, "mask"), true) ||
        plain_access_fault(base_type(op), moved_type(op)))
        return simplify_access(rewriter, op);
    OpState *state = new_op_state(rewriter, op->result_count > 0 ? "vector.load" : "vector.store");
    add_operand(state, "base", op_operand(op, "base"));
    add_operands(state, "indices", op_group(op, "indices"));
    add_attr(state, "alignment", op_attr(op, "alignment"));
    if (op->result_count > 0)
        add_type(state, "result", op_type(op));
    else
        add_operand(state, "valueToStore", op_operand(op, "valueToStore"));
    return replace_op_with(rewriter, op, state);
}

/* vector.maskedload and vector.maskedstore */

static void eval_masked(Eval *eval)
{
    Array *lanes = eval_lanes(eval);
    Window window;
    window_open_for(eval, &window, 0, lanes);
    window.mask = eval_mask(eval);
    if (op_has(eval->op, WRITES))
        window_write(eval, &window, lanes);
    else
        eval_return(eval, array_reshape(eval->context, window_read(eval, &window, lanes),
                                        array_extents(lanes)));
}

/* vector.expandload and vector.compressstore */

/* In each row, the enabled lanes lie side by side. */
static void eval_compressed(Eval *eval)
{
    const Array *lanes = eval_lanes(eval);
    const Array *mask = eval_mask(eval);
    Window window;
    window_open_for(eval, &window, 0, lanes);
    size_t rank = window.base->rank;
    int64_t *places = places_new(eval, array_count(lanes));
    int64_t position[MAX_RANK];
    int64_t taken = 0;
    EACH_POSITION (cursor, window_extents(&window)) {
        taken = cursor.position[rank - 1] > 0 ? taken : 0;
        if (!lane_is_on(eval, mask, cursor.count))
            continue;
        for (size_t axis = 0; axis < rank; axis++)
            position[axis] =
                size_add(window.start[axis], axis + 1 < rank ? cursor.position[axis] : taken);
        places[cursor.count] = eval_place(eval, window.base, (Integers){position, rank});
        taken++;
    }
    if (op_has(eval->op, WRITES))
        write_places(eval, window.base, places, lanes);
    else
        eval_return(eval, read_places(eval, window.base, places, lanes));
}

/* vector.gather and vector.scatter */

static const Schema gather_schema = {
    .operands = "base: tensor|memref, offsets*: index, indices: vector<integer|index>, "
                "mask: vector<i1>, pass_thru: =result",
    .results = "result: vector",
    .attributes = "alignment?: i64",
    .format = "$base[$offsets] [$indices], $mask, $pass_thru attrs : type($base), type($indices), "
              "type($mask), type($pass_thru) into type($result)",
    .verify = verify_masked,
};

static void verify_scatter(Verify *verify, const Op *op)
{
    bool is_tensor = base_type(op)->kind == TYPE_TENSOR;
    REQUIRE(verify, op->result_count == 0 || (is_tensor && op_type(op) == base_type(op)),
            "may only have a result of the type of the tensor that it writes");
}

static const Schema scatter_schema = {
    .operands = "base: tensor|memref, offsets*: index, indices: vector<integer|index>, "
                "mask: vector<i1>, valueToStore: vector",
    .results = "result?: ranked_tensor",
    .attributes = "alignment?: i64",
    .format = "$base[$offsets] [$indices], $mask, $valueToStore attrs : type($base), "
              "type($indices), type($mask), type($valueToStore) {-> type($result)}",
    .verify = verify_masked,
};

/* An index that leaves its row runs on into the other rows, as vectorisers expect. */
static int64_t indexed_place(const Eval *eval, const Array *base, Integers offsets, int64_t index)
{
    int64_t n = 0;
    for (size_t axis = 0; axis < base->rank; axis++) {
        int64_t offset = offsets.items[axis];
        bool is_inside = axis + 1 == base->rank || (offset >= 0 && offset < base->extents[axis]);
        n = is_inside ? size_add(size_multiply(n, base->extents[axis]), offset) : DYNAMIC;
    }
    n = size_add(n, index);
    DEMAND(eval, n >= 0 && n < array_count(base),
           "is out of bounds: position %s, index %lld, extents %s",
           integers_text(eval->context, offsets), (long long)index,
           integers_text(eval->context, array_extents(base)));
    return array_nth_place(base, n);
}

static const int64_t *indexed_places(const Eval *eval, const Array *base)
{
    const Array *mask = eval_mask(eval);
    const Array *indices = eval_array(eval, "indices");
    demand_same_extents(eval, indices, eval_lanes(eval));
    Integers offsets = eval_integers(eval, "offsets");
    int64_t count = array_count(indices);
    int64_t *places = places_new(eval, count);
    for (int64_t lane = 0; lane < count; lane++) {
        if (!lane_is_on(eval, mask, lane))
            continue;
        Fact number = array_nth(eval->context, indices, lane);
        int64_t index;
        DEMAND(eval, number_to_integer(indices->element, number, &index),
               "cannot use %s as the index of lane %lld",
               fact_text(eval->context, indices->element, number), (long long)lane);
        places[lane] = indexed_place(eval, base, offsets, index);
    }
    return places;
}

static void eval_gather(Eval *eval)
{
    Array *base = eval_readable_at(eval, 0);
    eval_return(eval, read_places(eval, base, indexed_places(eval, base), eval_lanes(eval)));
}

static void eval_scatter(Eval *eval)
{
    Array *base = eval_writable_at(eval, 0);
    Array *lanes = eval_lanes(eval);
    const int64_t *places = indexed_places(eval, base);
    Table seen = {0};
    for (int64_t lane = 0, count = array_count(lanes); lane < count; lane++) {
        TableEntry *entry = table_insert(&eval->context->scratch, &seen, KEY_AT(&places[lane]));
        DEMAND(eval, !entry->value || places[lane] == NO_PLACE,
               "is given the same index in two enabled lanes");
        entry->value = base;
    }
    write_places(eval, base, places, lanes);
    eval_return(eval, base);
}

/* What indexed_place checks, for all lanes alike and whatever the mask. */
static void gather_rule(Rule *rule)
{
    if (!rule_reports_demands(rule) || mask_known_to_be(rule->eval, mask_of(rule->op), false))
        return;
    Shape base = rule_shape(rule, 0);
    Fact fits = fact_word(true);
    Extent n = extent_of(0);
    for (int axis = 0; axis < base.rank; axis++) {
        Extent offset = rule_index(rule, 1 + (size_t)axis);
        if (axis + 1 < base.rank)
            fits = rule_both(rule, fits, rule_is_below(rule, offset, base.extents[axis]));
        n = rule_add(rule, rule_multiply(rule, n, base.extents[axis]), offset);
    }
    n = rule_add(rule, n, rule_any_item(rule, 1 + (size_t)base.rank));
    rule_demand_unless(rule,
                       rule_both(rule, fits, rule_is_below(rule, n, rule_product(rule, base))),
                       LANES_INSIDE);
}

static void scatter_rule(Rule *rule)
{
    like_first_operand(rule);
    gather_rule(rule);
    if (rule->use == CONSTRAINING)
        rule_demand_truth(rule, UNKNOWN, "no two enabled lanes may have the same index");
}

const OpDef vector_memory_rows[] = {
    {"vector.load", &load_schema, READS | ACCESSES_LANES, .eval = eval_vector_load,
     .emit = emit_vector_load, .rewrite = skip_base_cast, .shape = vector_load_rule},
    {"vector.store", &store_schema, WRITES | ACCESSES_LANES, .eval = eval_vector_store,
     .emit = emit_vector_store, .rewrite = skip_base_cast, .shape = vector_store_rule},
    {"vector.maskedload", &masked_load_schema, READS | ACCESSES_LANES, .eval = eval_masked,
     .emit = emit_masked_access, .fold = fold_masked_off, .rewrite = simplify_masked,
     .shape = vector_load_rule},
    {"vector.maskedstore", &masked_store_schema, WRITES | ACCESSES_LANES, .eval = eval_masked,
     .emit = emit_masked_access, .rewrite = simplify_masked, .shape = vector_load_rule},
    {"vector.expandload", &masked_load_schema, READS | ACCESSES_LANES, .eval = eval_compressed,
     .fold = fold_masked_off, .rewrite = simplify_masked, .shape = vector_load_rule},
    {"vector.compressstore", &masked_store_schema, WRITES | ACCESSES_LANES, .eval = eval_compressed,
     .rewrite = simplify_masked, .shape = vector_load_rule},
    {"vector.gather", &gather_schema, READS | CHECKS_ITSELF | ACCESSES, .eval = eval_gather,
     .emit = emit_gather, .fold = fold_masked_off, .rewrite = simplify_access,
     .data = &(const Maskable){result_mask_type, "pass_thru", false}, .shape = gather_rule},
    {"vector.scatter", &scatter_schema, WRITES | CHECKS_ITSELF | ACCESSES, .eval = eval_scatter,
     .fold = fold_masked_off, .rewrite = simplify_access, .shape = scatter_rule,
     .verify = verify_scatter},
    {0},
};
