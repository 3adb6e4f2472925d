/* Z3, and the terms that stand for scalars. */
#pragma once

#include <z3.h>

#include "interp/executor/function.h"

// clang-format off
#define EACH_Z3_FUNCTION(X) \
    X(mk_config) X(del_config) X(mk_context) X(del_context) X(set_error_handler) \
    X(mk_solver) X(solver_inc_ref) X(solver_dec_ref) X(solver_set_params) X(solver_assert) \
    X(solver_check) X(interrupt) X(solver_get_model) X(model_inc_ref) X(model_dec_ref) X(model_eval) \
    X(mk_params) X(params_inc_ref) X(params_dec_ref) X(params_set_uint) X(params_set_bool) \
    X(mk_string_symbol) X(get_numeral_string) X(get_sort) X(get_ast_hash) X(simplify) X(is_numeral_ast) \
    X(mk_bool_sort) X(mk_bv_sort) X(mk_fpa_sort) X(mk_fresh_const) X(mk_func_decl) X(mk_app) \
    X(mk_true) X(mk_false) X(mk_not) X(mk_and) X(mk_or) X(mk_eq) X(mk_ite) \
    X(mk_numeral) X(mk_unsigned_int64) X(mk_extract) X(mk_concat) X(mk_sign_ext) X(mk_zero_ext) \
    X(mk_bvadd) X(mk_bvsub) X(mk_bvmul) X(mk_bvudiv) X(mk_bvsdiv) X(mk_bvsrem) X(mk_bvand) \
    X(mk_bvor) X(mk_bvxor) X(mk_bvnot) X(mk_bvshl) X(mk_bvlshr) X(mk_bvashr) X(mk_bvult) \
    X(mk_bvslt) X(mk_fpa_rne) X(mk_fpa_rtn) X(mk_fpa_rtp) X(mk_fpa_rtz) X(mk_fpa_rna) \
    X(mk_fpa_add) X(mk_fpa_sub) X(mk_fpa_mul) X(mk_fpa_div) X(mk_fpa_neg) X(mk_fpa_abs) \
    X(mk_fpa_lt) X(mk_fpa_leq) X(mk_fpa_eq) X(mk_fpa_is_nan) X(mk_fpa_is_infinite) \
    X(mk_fpa_round_to_integral) X(mk_fpa_to_ieee_bv) X(mk_fpa_to_fp_bv) X(mk_fpa_to_fp_float) \
    X(mk_fpa_to_fp_signed) X(mk_fpa_to_fp_unsigned) X(mk_fpa_to_sbv) X(mk_fpa_to_ubv)
// clang-format on

typedef struct Smt {
    Context *context;
    Z3_context z3;
    Z3_ast yes, no;
#define MEMBER(name) __typeof__(Z3_##name) *(name);
    EACH_Z3_FUNCTION(MEMBER)
#undef MEMBER
} Smt;

/* Calls `Z3_name` in the context. */
#define Z3(smt, name, ...) (smt)->name((smt)->z3 __VA_OPT__(, ) __VA_ARGS__)

/* smt.c */

/* False if the library cannot be loaded. */
bool smt_open(Smt *smt, Context *context);
void smt_close(Smt *smt);

Z3_ast smt_not(Smt *smt, Z3_ast p);
Z3_ast smt_and(Smt *smt, Z3_ast p, Z3_ast q);
Z3_ast smt_or(Smt *smt, Z3_ast p, Z3_ast q);
Z3_ast smt_choose(Smt *smt, Z3_ast p, Z3_ast x, Z3_ast y);
Z3_ast smt_word(Smt *smt, unsigned width, uint64_t word);
/* An uninterpreted function. Its name and the sorts say which. */
Z3_ast smt_apply(Smt *smt, const char *name, const Z3_ast *operands, size_t count, Z3_sort result);

/* A scalar value. */
typedef struct Term {
    Z3_ast bits;
    /* NULL except for a float of a format that the solver knows. */
    Z3_ast number;
    Z3_ast is_poison;
    /* Unknown unless it is a constant. */
    Fact fact;
} Term;

bool has_terms(const Type *type);
bool is_solver_float(const Type *type);
Z3_sort float_sort(Smt *smt, const Type *type);
Term term_of_bits(Smt *smt, const Type *type, Z3_ast bits);
Term term_of_number(Smt *smt, const Type *type, Z3_ast number);
/* Of a number, or of poison. */
Term term_of_fact(Smt *smt, const Type *type, Fact fact);
Term term_choose(Smt *smt, Z3_ast p, Term x, Term y);
/* Of an i1. */
Z3_ast term_is_set(Smt *smt, Term term);
/* Of a bit-vector numeral. */
Fact fact_of_numeral(Smt *smt, const Type *type, Z3_ast numeral);

/* terms.c */

/* The result of a meaning, as scalar_apply gives it. `undefined` is set to when that fails. */
Term term_of_scalar(Smt *smt, const Scalar *scalar, const Term *operands, Z3_ast *undefined);
/* A result of which nothing is known but that equal names and operands give equal ones. */
Term opaque_term(Smt *smt, const char *name, const Term *operands, size_t count, const Type *type);
