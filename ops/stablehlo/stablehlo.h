/* What the files of `stablehlo`, `chlo` and `check` share.
 *
 * Every operand is a tensor, and a scalar is one of rank 0. Types need only be compatible, so a
 * result's type may say more or less than the operands imply: kernels end with return_checked. */
#pragma once

#include "ops/dialect.h"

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

INLINE const Type *operand_element(const Op *op, size_t operand)
{
    return op->operands[operand]->type->element;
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

/* Scalars. The operands are constants, and the meaning is defined for all of them. */

Fact compute_scalar(Context *context, Meaning meaning, const Type *from, const Type *to, Fact a,
                    Fact b);
/* What `stablehlo.convert` does to one element. */
Fact convert_element(Context *context, const Type *from, const Type *to, Fact number);
/* The same for all of an array. It is the array itself if it has that element already. */
Array *convert_array(const Eval *eval, Array *array, const Type *element);

/* Kernels. */

/* Sets the first result, which must fit its type. */
void return_checked(const Eval *eval, Array *array);
/* That every operand is an array, and that no operand or result is of the OPAQUES. */
void demand_plain_arrays(const Eval *eval);
/* The element of an operand of rank 0. */
Fact eval_scalar_at(const Eval *eval, size_t operand);
/* An integer element, read as its type says and clamped to the range of the result. */
int64_t element_as_index(const Eval *eval, const Type *type, Fact number);

/* The kernel and the extent hook of an op whose results are its operands. */
void eval_passed_on(Eval *eval);
bool trace_passed_on(Eval *eval, Trace *trace);

/* Rewrites. */

/* The elements of an operand, if it is constant and has no poison. Its rule bounds their number. */
bool constant_indices(const Eval *eval, size_t operand, Integers *indices);
/* Another op with the same results, the first operands, and the attributes that it also has. */
Draft *draft_static_form(Rewriter *rewriter, const Op *op, const char *name, size_t operand_count);

/* Verification. */

/* That one value could have both types. */
void require_compatible(const Verify *verify, const char *what, const Type *found,
                        const Type *expected);
void require_all_compatible(const Verify *verify, const char *what, Values found, Types expected);
/* The same for values that are passed on, of which only a tensor's extents may differ. */
void require_passable(const Verify *verify, const char *what, Values found, Types expected);
/* That two tensors have the same element type, unless one is quantized. */
void require_like_elements(const Verify *verify, const Type *a, const Type *b);
/* That a tensor has rank 0. */
void require_scalar(const Verify *verify, const char *what, const Type *type);
/* That its elements are integers, which booleans are not. */
void require_integer_elements(const Verify *verify, const char *what, const Type *type);
/* That each is an axis of that rank, and that none is there twice. */
void require_axes(const Verify *verify, const char *what, Integers axes, int rank);

/* Syntax. */

/* `@same_type()`: one type that every operand and the result have, or else a function type. */
extern const Hook same_type_hook;
/* The end of a format, for an op with `.hooks = HOOKS(&same_type_hook)`. */
#define SAME_TYPES " attrs : @same_type()"
#define ALL_TYPES " attrs : functional-type"

/* Reads `(operand types) -> result types`, if it is there. */
bool take_all_types(Parser *parser, Draft *draft);
void print_all_types(Printer *printer, const Op *op);
/* Gives every operand that has been read this type. */
void expect_operand_types(Parser *parser, Draft *draft, const Type *type);

/* Rows. */

extern const Form hlo_constant_form;
void eval_hlo_constant(Eval *eval);

extern const OpDef hlo_view_rows[], hlo_slice_rows[], hlo_control_rows[], hlo_tuple_rows[],
    hlo_collective_rows[];
extern const OpDef hlo_arithmetic_rows[], hlo_choice_rows[], hlo_conversion_rows[],
    hlo_custom_call_rows[];

/* The targets of `stablehlo.custom_call` are rows too, named by the target and without a form. A
 * call takes its traits and hooks from its target's row. custom_call.c has the list of them. */
extern const OpDef check_targets[], chlo_targets[];

/* The ops that follow a Ruled. */
extern const OpDef hlo_dot_rows[], hlo_convolution_rows[], hlo_indexing_rows[],
    hlo_reduction_rows[], hlo_window_rows[], hlo_sort_rows[], hlo_fft_rows[], hlo_solver_rows[],
    hlo_batch_norm_rows[], hlo_random_rows[], chlo_dot_rows[], chlo_sort_rows[], window_targets[],
    sort_targets[], random_targets[];
