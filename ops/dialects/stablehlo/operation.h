/* Elementwise ops whose meaning depends on the element type. A row's data is an Operation. */
#pragma once

#include "ops/dialects/stablehlo/stablehlo.h"
#include "ops/emit/steps.h"
#include "ops/scalar/complex.h"

typedef enum Giving { GIVES_SAME, GIVES_PART, GIVES_BOOL, GIVES_COMPLEX } Giving;

typedef struct Operation {
    /* It accepts the domains that have a meaning here, and those in `computed`. */
    Meaning meanings[DOMAIN_COUNT];
    /* For an operation whose meaning also depends on attributes. */
    Meaning (*choose)(const Op *op);
    /* A set of domains, in which `compute` gives each element. */
    unsigned computed;
    /* `type` is the operands' element. They are numbers. Without it, `on_complexes` applies. */
    Fact (*compute)(const Eval *eval, const Type *type, const Fact *operands);
    ComplexFunction on_complexes;
    /* The result's element. A part of a float is a float. */
    Giving gives;
    /* For a `compute` that several operations share. */
    const void *data;
    /* Does what `compute` does, to whole arrays at once. NULL if it cannot. */
    Array *(*compute_arrays)(const Eval *eval, Array *const *operands);
} Operation;

#define IN(domain) (1U << (domain))
#define ALL_NUMBERS (~IN(OPAQUES))
#define ON_FLOATS(name) .meanings[FLOATS] = MEANS_##name
#define ON_COMPLEXES(name) .computed = IN(COMPLEXES), .on_complexes = COMPLEX_##name
#define COMPLEXES_BY(function) .computed = IN(COMPLEXES), .compute = (function)

INLINE const Operation *operation_of(const Op *op)
{
    return op->info->def.data;
}

/* NO_MEANING where the elements are computed one by one. */
Meaning operation_meaning(const Op *op);
void compute_operation(Eval *eval, const Fact *operands, Fact *results);
void eval_operation(Eval *eval);
void infer_operation(Eval *eval);
/* Applies a loop to the operands, or gives NULL as map_loop does. The loop may be NULL too. */
Array *map_dense(const Eval *eval, DenseLoop *dense, const Type *result, Array *const *operands,
                 size_t count);
/* Checks the element types. */
void verify_operation(Verify *verify, const Op *op);

#define OPERATION(operation)                                                                       \
    PURE | ELEMENTWISE | FUSES, .choose_meaning = operation_meaning, .element = compute_operation, \
                                .eval = eval_operation, .infer = infer_operation,                  \
                                .emit = emit_elementwise, .verify = verify_operation,              \
                                .data = (operation)
#define COMPUTES(...) OPERATION((&(const Operation){__VA_ARGS__}))

/* Those that `chlo` also has with broadcasting. */
extern const Operation hlo_add, hlo_subtract, hlo_multiply, hlo_divide, hlo_remainder, hlo_power,
    hlo_maximum, hlo_minimum, hlo_atan2, hlo_and, hlo_or, hlo_xor, hlo_shift_left,
    hlo_shift_right_arithmetic, hlo_shift_right_logical, hlo_complex, hlo_compare;

extern const Schema hlo_unary_schema;

/* Whether the elements are f8E8M0FNU, which has no sign and no zero. */
INLINE bool is_scale(const Type *type)
{
    return domain_of(type) == FLOATS && type_scalar(type)->format->is_scale;
}

/* Floats are in their total order, and complex numbers by real part and then imaginary. */
bool element_precedes(Context *context, const Type *type, Fact a, Fact b);
/* The place of a float in IEEE 754's total order, in which -0 is just before +0. */
__int128 float_order(const Type *type, Fact number);

typedef struct Comparison {
    /* Where it holds. */
    Orders orders;
    View view;
    /* False for floats that are compared as numbers. */
    bool is_total;
} Comparison;

/* False unless the op is a `compare` of integers or floats. */
bool read_comparison(const Op *op, Comparison *comparison);

/* The keywords of a comparison's two attributes. */
#define COMPARISON_DIRECTIONS "EQ NE GE GT LE LT"
#define COMPARISON_TYPES "NOTYPE FLOAT TOTALORDER SIGNED UNSIGNED"

/* The kernel of `select`, whose predicate may have rank 0. */
void eval_hlo_select(Eval *eval);
