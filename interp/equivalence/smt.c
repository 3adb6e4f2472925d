/* Loads Z3, and builds its simplest terms. */
#include "interp/equivalence/smt.h"

enum { WIDEST = 256 };

static bool find_functions(Smt *smt)
{
    bool has_all = true;
#define FIND(name) has_all &= (smt->name = LIBRARY_FUNCTION("libz3.so.4", Z3_##name)) != NULL;
    EACH_Z3_FUNCTION(FIND)
#undef FIND
    return has_all;
}

bool smt_open(Smt *smt, Context *context)
{
    *smt = (Smt){context};
    if (!find_functions(smt))
        return false;
    Z3_config config = smt->mk_config();
    smt->z3 = smt->mk_context(config);
    smt->del_config(config);
    /* The default handler exits. */
    Z3(smt, set_error_handler, NULL);
    smt->yes = Z3(smt, mk_true);
    smt->no = Z3(smt, mk_false);
    return true;
}

void smt_close(Smt *smt)
{
    Z3(smt, del_context);
}

Z3_ast smt_not(Smt *smt, Z3_ast p)
{
    if (p == smt->yes || p == smt->no)
        return p == smt->yes ? smt->no : smt->yes;
    return Z3(smt, mk_not, p);
}

Z3_ast smt_and(Smt *smt, Z3_ast p, Z3_ast q)
{
    if (p == smt->yes || q == smt->no)
        return q;
    return q == smt->yes || p == smt->no ? p : Z3(smt, mk_and, 2, (Z3_ast[]){p, q});
}

Z3_ast smt_or(Smt *smt, Z3_ast p, Z3_ast q)
{
    if (p == smt->no || q == smt->yes)
        return q;
    return q == smt->no || p == smt->yes ? p : Z3(smt, mk_or, 2, (Z3_ast[]){p, q});
}

Z3_ast smt_choose(Smt *smt, Z3_ast p, Z3_ast x, Z3_ast y)
{
    if (p == smt->yes || x == y)
        return x;
    return p == smt->no ? y : Z3(smt, mk_ite, p, x, y);
}

Z3_ast smt_word(Smt *smt, unsigned width, uint64_t word)
{
    return Z3(smt, mk_unsigned_int64, word, Z3(smt, mk_bv_sort, width));
}

Z3_ast smt_apply(Smt *smt, const char *name, const Z3_ast *operands, size_t count, Z3_sort result)
{
    Z3_sort *sorts = SCRATCH(smt->context, Z3_sort, count);
    for (size_t i = 0; i < count; i++)
        sorts[i] = Z3(smt, get_sort, operands[i]);
    Z3_symbol symbol = Z3(smt, mk_string_symbol, name);
    Z3_func_decl function = Z3(smt, mk_func_decl, symbol, (unsigned)count, sorts, result);
    return Z3(smt, mk_app, function, (unsigned)count, operands);
}

bool has_terms(const Type *type)
{
    return (type_is_integer_or_index(type) || type->kind == TYPE_FLOAT) && type->width > 0 &&
           type->width <= WIDEST;
}

/* Z3 cannot compute with more bits of exponent than of significand. */
bool is_solver_float(const Type *type)
{
    const FloatFormat *format = type->kind == TYPE_FLOAT ? type->format : NULL;
    return format && format->specials == SPECIALS_IEEE && !format->has_integer_bit &&
           format->exponent_bits <= format->fraction_bits + 1;
}

Z3_sort float_sort(Smt *smt, const Type *type)
{
    return Z3(smt, mk_fpa_sort, type->format->exponent_bits, type->format->fraction_bits + 1U);
}

Term term_of_bits(Smt *smt, const Type *type, Z3_ast bits)
{
    Z3_ast number =
        is_solver_float(type) ? Z3(smt, mk_fpa_to_fp_bv, bits, float_sort(smt, type)) : NULL;
    return (Term){bits, number, smt->no, UNKNOWN};
}

/* Arithmetic gives the one default NaN. */
Term term_of_number(Smt *smt, const Type *type, Z3_ast number)
{
    Term nan = term_of_fact(smt, type, special_value(smt->context, type, NOT_A_NUMBER));
    Z3_ast bits = smt_choose(smt, Z3(smt, mk_fpa_is_nan, number), nan.bits,
                             Z3(smt, mk_fpa_to_ieee_bv, number));
    return (Term){bits, number, smt->no, UNKNOWN};
}

static Z3_ast numeral_of(Smt *smt, const Type *type, Fact fact)
{
    if (fact.kind != FACT_WIDE)
        return smt_word(smt, type->width, fact.kind == FACT_WORD ? fact.word : 0);
    char digits[WIDEST];
    mpz_get_str(digits, 10, number_to_big(smt->context, type, fact, false));
    return Z3(smt, mk_numeral, digits, Z3(smt, mk_bv_sort, type->width));
}

Term term_of_fact(Smt *smt, const Type *type, Fact fact)
{
    Term term = term_of_bits(smt, type, numeral_of(smt, type, fact));
    term.is_poison = fact_is_number(fact) ? smt->no : smt->yes;
    term.fact = fact;
    return term;
}

Term term_choose(Smt *smt, Z3_ast p, Term x, Term y)
{
    if (p == smt->yes || p == smt->no)
        return p == smt->yes ? x : y;
    return (Term){smt_choose(smt, p, x.bits, y.bits), smt_choose(smt, p, x.number, y.number),
                  smt_choose(smt, p, x.is_poison, y.is_poison),
                  fact_equal(x.fact, y.fact) ? x.fact : UNKNOWN};
}

Z3_ast term_is_set(Smt *smt, Term term)
{
    if (term.fact.kind == FACT_WORD)
        return term.fact.word ? smt->yes : smt->no;
    return Z3(smt, mk_eq, term.bits, smt_word(smt, 1, 1));
}

Fact fact_of_numeral(Smt *smt, const Type *type, Z3_ast numeral)
{
    mpz_ptr bits = big_new(smt->context);
    if (mpz_set_str(bits, Z3(smt, get_numeral_string, numeral), 10) != 0)
        mpz_set_ui(bits, 0);
    return number_from_big(smt->context, type, bits);
}
