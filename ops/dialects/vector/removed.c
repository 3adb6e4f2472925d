/* Ops that older releases have: single lanes, and matrices as flat vectors in column-major order.
 */
#include "ops/dialects/vector/lanes.h"

/* vector.extractelement and vector.insertelement. A position outside the vector gives poison. */

static void verify_lane(Verify *verify, const Op *op)
{
    const Type *vector = op->operands[vector_operand(op)]->type;
    REQUIRE(verify, vector->rank <= 1, "takes a vector of at most one axis");
    require_count(verify, "positions", op_group(op, "position").count, (size_t)vector->rank);
}

static const Schema extract_schema = {
    .operands = "vector: vector, position?: signless|index",
    .results = "result: =element(vector)",
    .format = "$vector[{$position : type($position)}] attrs : type($vector)",
    .verify = verify_lane,
};

static const Schema insert_schema = {
    .operands = "source: =element(result), dest: =result, position?: signless|index",
    .results = "result: vector",
    .format = "$source, $dest[{$position : type($position)}] attrs : type($result)",
    .verify = verify_lane,
};

/* False if the position is poison or outside the array. */
static bool eval_lane(const Eval *eval, const Array *array, int64_t *lane)
{
    const Value *position = op_operand(eval->op, "position");
    *lane = 0;
    return !position || (number_to_integer(position->type, eval_fact(eval, "position"), lane) &&
                         array_contains(array, lane));
}

static void eval_extract(Eval *eval)
{
    const Array *source = eval_array_at(eval, 0);
    int64_t lane;
    eval->results[0] =
        eval_lane(eval, source, &lane) ? array_at(eval->context, source, &lane) : POISON;
}

static Folded fold_extract(Eval *eval, UNUSED size_t result)
{
    Value *vector = eval->op->operands[0];
    Value *position = op_operand(eval->op, "position");
    Mixed lane = {0};
    if (position && !known_integer(eval, position, &lane.number)) {
        /* A trace needs an index, but every lane of a splat is the same. */
        if (position->type->kind != TYPE_INDEX)
            return forward(broadcast_source(vector));
        lane.value = position;
    } else if (position && (lane.number < 0 || lane.number >= vector->type->extents[0])) {
        return unchanged();
    }
    return fold_traced_lane(eval, trace_lanes(eval, vector, (MixedList){&lane, position != NULL}));
}

static void eval_insert(Eval *eval)
{
    Array *target = eval_writable_at(eval, 1);
    int64_t lane;
    if (!eval_lane(eval, target, &lane)) {
        eval->results[0] = eval_poison(eval, op_type(eval->op));
        return;
    }
    array_set(eval->context, target, array_place(target, &lane), eval->operands[0]);
    eval_return(eval, target);
}

static bool trace_insert(Eval *eval, Trace *trace)
{
    const Op *op = eval->op;
    const Value *position = op_operand(op, "position");
    int64_t written;
    int64_t wanted;
    if (!position || trace->position.count != 1 || !known_integer(eval, position, &written) ||
        !mixed_known(eval, trace->position.items[0], &wanted))
        return false;
    return written == wanted ? trace_to_position(trace, op->operands[0], (MixedList){0})
                             : trace_to_position(trace, op->operands[1], trace->position);
}

/* vector.flat_transpose and vector.matrix_multiply */

static void require_matrix(const Verify *verify, const Type *type, const char *rows,
                           const char *columns)
{
    int64_t height = op_number(verify->op, rows);
    int64_t width = op_number(verify->op, columns);
    REQUIRE(verify, height > 0 && !type->scalable && type->extents[0] == height * width,
            "expects '%s' to have '%s' times '%s' elements", type_text(type), rows, columns);
    require_type(verify, "the elements", type->element, op_type(verify->op)->element);
}

static void verify_transpose(Verify *verify, const Op *op)
{
    require_matrix(verify, op->operands[0]->type, "rows", "columns");
    require_matrix(verify, op_type(op), "columns", "rows");
}

static void verify_multiply(Verify *verify, const Op *op)
{
    require_matrix(verify, op->operands[0]->type, "lhs_rows", "lhs_columns");
    require_matrix(verify, op->operands[1]->type, "lhs_columns", "rhs_columns");
    require_matrix(verify, op_type(op), "lhs_rows", "rhs_columns");
}

#define FLAT_MATRIX "vector1<signless|index|float>"

static const Schema transpose_schema = {
    .operands = "matrix: " FLAT_MATRIX,
    .results = "res: " FLAT_MATRIX,
    .attributes = "columns: i32, rows: i32",
    .format = "$matrix attrs : type($matrix) -> type($res)",
    .verify = verify_transpose,
};

static const Schema multiply_schema = {
    .operands = "lhs: " FLAT_MATRIX ", rhs: " FLAT_MATRIX,
    .results = "res: " FLAT_MATRIX,
    .attributes = "lhs_columns: i32, lhs_rows: i32, rhs_columns: i32",
    .format = "$lhs, $rhs attrs : (type($lhs), type($rhs)) -> type($res)",
    .verify = verify_multiply,
};

static void eval_transpose(Eval *eval)
{
    Context *context = eval->context;
    int64_t extents[] = {op_number(eval->op, "columns"), op_number(eval->op, "rows")};
    Array *matrix = array_reshape(context, eval_array_at(eval, 0), (Integers){extents, 2});
    matrix = array_pack(context, array_transpose(context, matrix, (int64_t[]){1, 0}));
    eval_return(eval, array_reshape(context, matrix, eval_result_extents(eval)));
}

static Fact product_at(const Eval *eval, int64_t row, int64_t column)
{
    Context *context = eval->context;
    const Type *type = op_type(eval->op)->element;
    bool is_float = type->kind == TYPE_FLOAT;
    Scalar add = {is_float ? MEANS_float_add : MEANS_add, .from = type, .to = type};
    Scalar multiply = {is_float ? MEANS_float_multiply : MEANS_multiply, .from = type, .to = type};
    int64_t rows = op_number(eval->op, "lhs_rows");
    int64_t depth = op_number(eval->op, "lhs_columns");
    Fact sum = POISON;
    for (int64_t k = 0; k < depth; k++) {
        Fact left = array_nth(context, eval_array_at(eval, 0), k * rows + row);
        Fact right = array_nth(context, eval_array_at(eval, 1), column * depth + k);
        Fact term = scalar_result(context, &multiply, left, right);
        sum = k == 0 ? term : scalar_result(context, &add, sum, term);
    }
    return sum;
}

static void eval_multiply(Eval *eval)
{
    Context *context = eval->context;
    int64_t rows = op_number(eval->op, "lhs_rows");
    int64_t count = op_type(eval->op)->extents[0];
    eval_spend(eval, size_multiply(count, op_number(eval->op, "lhs_columns")));
    Array *product = array_new(context, op_type(eval->op)->element, eval_result_extents(eval));
    for (int64_t n = 0; n < count; n++)
        array_set(context, product, n, product_at(eval, n % rows, n / rows));
    eval_return(eval, product);
}

const OpDef vector_removed_rows[] = {
    {"vector.extractelement", &extract_schema, PURE, .eval = eval_extract, .fold = fold_extract},
    {"vector.insertelement", &insert_schema, PURE, .eval = eval_insert,
     .trace_element = trace_insert},
    {"vector.flat_transpose", &transpose_schema, PURE, .eval = eval_transpose},
    {"vector.matrix_multiply", &multiply_schema, PURE, .eval = eval_multiply},
    {0},
};
