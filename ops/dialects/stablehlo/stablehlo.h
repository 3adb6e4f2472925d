/* What the files of `stablehlo`, `chlo` and `check` share.
 *
 * Every operand is a tensor, and a scalar is one of rank 0. Types need only be compatible, so a
 * result's type may say more or less than the operands imply. */
#pragma once

#include "attrs/array/axes.h"
#include "ops/common/prelude.h"
#include "ops/dialects/stablehlo/requirements.h"
#include "ops/eval/extents.h"

/* Element types. */

typedef enum Domain {
    BOOLEANS,
    /* Signless integers and indices count as signed. */
    SIGNED_INTEGERS,
    UNSIGNED_INTEGERS,
    FLOATS,
    COMPLEXES,
    /* Quantized types, and all others that StableHLO does not compute with, such as vectors. */
    OPAQUES,
    DOMAIN_COUNT,
} Domain;

/* Of a tensor's elements, or of a scalar. */
Domain domain_of(const Type *type);
/* Booleans count too. */
bool is_integral(const Type *type);

INLINE const Type *scalar_tensor(Context *context, const Type *element)
{
    return type_shaped(context, TYPE_TENSOR, (Integers){0}, element);
}

INLINE const Type *operand_element(const Op *op, size_t operand)
{
    return op->operands[operand]->type->element;
}

INLINE size_t operand_rank(const Op *op, size_t operand)
{
    return (size_t)op->operands[operand]->type->rank;
}

INLINE size_t result_rank(const Op *op)
{
    return (size_t)op_type(op)->rank;
}

/* The operands, and then the results. */

INLINE size_t op_value_count(const Op *op)
{
    return op->operand_count + op->result_count;
}

INLINE const Type *op_value_type(const Op *op, size_t n)
{
    return n < op->operand_count ? op->operands[n]->type : op->results[n - op->operand_count].type;
}

/* Lists of axes, in scratch memory. */

/* The axes below `rank` that are not in the set, in order. */
Integers axes_outside(Context *context, Axes set, size_t rank);
Integers axes_joined(Context *context, Integers first, Integers second);
/* An attribute that names an axis of an operand. A negative one counts from the end. */
int64_t wrapped_axis(const Op *op, const char *name, size_t operand);

/* Scalars. The operands are constants, and the meaning is defined for all of them. */

INLINE Fact compute_scalar(Context *context, Meaning meaning, const Type *from, const Type *to,
                           Fact a, Fact b)
{
    return scalar_result(context, &(Scalar){meaning, .from = from, .to = to}, a, b);
}

/* What `stablehlo.convert` does to one element that is not complex. */
Fact convert_element(Context *context, const Type *from, const Type *to, Fact number);
/* The same for any array. It is the array itself if it has that element already. */
Array *convert_array(const Eval *eval, Array *array, const Type *element);

/* Quantized types: see quantized.c. */

/* False, with nothing done, unless the op's kernel needs plain types in place of quantized ones. */
bool evaluate_quantized(Eval *eval);
/* As convert_array, where either element is quantized. */
Array *convert_quantized(const Eval *eval, Array *array, const Type *element);
void verify_quantizing(Verify *verify, const Op *op);

/* Kernels. */

/* Once demand_plain_arrays has passed. */
INLINE Array *operand_array(const Eval *eval, size_t operand)
{
    return eval->operands[operand].array;
}

/* Sets the first result, which must fit its type. */
void return_checked(const Eval *eval, Array *array);
/* Sets a result, converted to its own element type. */
void return_converted(const Eval *eval, size_t result, Array *array);
/* That every operand is an array, and that no operand or result has elements without values. */
void demand_plain_arrays(const Eval *eval);
/* The element of an operand of rank 0. */
Fact eval_scalar_at(const Eval *eval, size_t operand);

/* The `data` of an op that computes whole tensors from whole operands. */
typedef struct TensorOp {
    /* It is not called if every result is empty. */
    void (*kernel)(Eval *eval);
    /* For a dynamic op: its static form, and the attribute that its last operand becomes there. */
    const char *static_name, *attribute;
} TensorOp;

void eval_tensor_op(Eval *eval);
bool fix_last_operand(Rewriter *rewriter, Op *op);

/* The verifier checks all that does not depend on extents, and the rule relies on that. */
#define TENSOR_OP(verifier, rule, ...)                             \
    .verify = (verifier), .shape = (rule), .eval = eval_tensor_op, \
    .data = &((const TensorOp){__VA_ARGS__})
#define DYNAMIC_OP(...) TENSOR_OP(__VA_ARGS__), .rewrite = fix_last_operand

/* Building ops. */

/* Another op with the same results, the first operands, and the attributes that it also has. */
OpState *static_op_state(Rewriter *rewriter, const Op *op, const char *name, size_t operand_count);
/* Gives it an operand's value as an attribute, if it declares that. False unless it is constant. */
bool fix_operand(const Eval *eval, OpState *state, size_t operand, const char *attribute);
/* Adds a body that applies one op to all of its arguments, and returns the results. */
void build_reducer(OpState *state, OpState *applied, Types arguments, Types results);

/* Syntax. */

#define UNARY .operands = "operand: tensor", .results = "result: tensor"
#define BINARY .operands = "lhs: tensor, rhs: tensor", .results = "result: tensor"
#define ONE_TENSOR .operands = "operand: ranked_tensor", .results = "result: ranked_tensor"
#define TWO_TENSORS \
    .operands = "lhs: ranked_tensor, rhs: ranked_tensor", .results = "result: ranked_tensor"
#define MANY_TENSORS .operands = "operands*: ranked_tensor", .results = "results*: ranked_tensor"

/* `@same_type()`: the result's type if that implies the operands', or else a function type.
 * In `@same_type($first)`, the first operand has a type of its own, which is written before. */
extern const CustomDirective same_type_directive;
/* The two ends that most formats have. */
#define SAME_TYPES " attrs : @same_type()", .custom = CUSTOM(&same_type_directive)
#define ALL_TYPES " attrs : functional-type"

/* The list ends in NULL. */
bool string_is_among(String name, const char *const *names);
/* `(operand types) -> result types` */
void parse_all_types(Parser *parser, OpState *state);
void print_all_types(Printer *printer, const Op *op);

/* Rows. */

extern const Schema hlo_constant_schema;
void eval_hlo_constant(Eval *eval);

extern const OpDef hlo_arithmetic_rows[], hlo_compare_rows[], hlo_choice_rows[],
    hlo_conversion_rows[], hlo_view_rows[], hlo_slice_rows[], hlo_control_rows[], hlo_tuple_rows[],
    hlo_collective_rows[], hlo_dot_rows[], hlo_convolution_rows[], hlo_gather_rows[],
    hlo_scatter_rows[], hlo_reduction_rows[], hlo_window_rows[], hlo_sort_rows[], hlo_fft_rows[],
    hlo_solver_rows[], hlo_batch_norm_rows[], hlo_random_rows[], hlo_custom_call_rows[],
    chlo_dot_rows[], chlo_sort_rows[];

/* The targets of `stablehlo.custom_call` are rows too, named by the target and without a schema. A
 * call takes its traits and hooks from its target's row. custom_call.c has the list of them. */
extern const OpDef check_targets[], chlo_targets[], window_targets[], sort_targets[],
    random_targets[];

extern const Dialect stablehlo_dialect;

/* For the record of a dialect that goes with it. Each gains ops between MLIR's releases. */
#define LIKE_STABLEHLO                                                  \
    .is_open = true, .is_functional = true, .home = &stablehlo_dialect, \
    .evaluate_instead = evaluate_quantized
