/* Stamps out each line of the scalar language as a solver's term, and adds poison and flags to it
 * as scalar_apply does. */
#include "interp/equivalence/term_carriers.h"
#include "ops/scalar/language.h"

/* Each line is stamped into a function whose solver is `smt`. */
#define LOGIC(name) LOGIC_##name
#define LOGIC_truth(constant) ((constant) ? smt->yes : smt->no)
#define LOGIC_negation(p) smt_not(smt, p)
#define LOGIC_both(p, q) smt_and(smt, p, q)
#define LOGIC_either(p, q) smt_or(smt, p, q)

static Term term_of_truth(Smt *smt, Z3_ast holds)
{
    return term_of_bits(smt, type_bool(smt->context),
                        smt_choose(smt, holds, smt_word(smt, 1, 1), smt_word(smt, 1, 0)));
}

/* Integers. */

#define PRIMITIVE(name, a) exact_##name
#define SELECT(p, x, y) exact_choose(p, x, y)

#define INTEGER_LINE(name, defined, exact)                                               \
    static IntegerTerm line_##name(UNUSED Smt *smt, IntegerTerm a, UNUSED IntegerTerm b, \
                                   Z3_ast *is_defined)                                   \
    {                                                                                    \
        UNUSED unsigned w = a.width;                                                     \
        *is_defined = defined;                                                           \
        return exact;                                                                    \
    }
#define INTEGER(name, arity, view, failure, defined, exact, ...) INTEGER_LINE(name, defined, exact)
#define COMPARE(name, view, holds, ...) \
    INTEGER_LINE(name, truth(true), select(holds, like(a, 1), like(a, 0)))
#include "ops/scalar/integer.def"

typedef IntegerTerm IntegerLine(Smt *smt, IntegerTerm a, IntegerTerm b, Z3_ast *is_defined);

static IntegerLine *const integer_lines[MEANING_COUNT] = {
#define INTEGER(name, ...) [MEANS_##name] = line_##name,
#define COMPARE(name, ...) [MEANS_##name] = line_##name,
#include "ops/scalar/integer.def"
};

static IntegerTerm apply_exactly(Smt *smt, Meaning meaning, const Type *type, const Z3_ast *bits,
                                 bool is_signed, Z3_ast *is_defined)
{
    return integer_lines[meaning](smt, exact_of(smt, type, bits[0], is_signed),
                                  exact_of(smt, type, bits[1], is_signed), is_defined);
}

static Z3_ast wraps(Smt *smt, const Scalar *scalar, const Z3_ast *bits, bool is_signed)
{
    if (!(scalar->flags & (is_signed ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP)))
        return smt->no;
    Z3_ast is_defined;
    IntegerTerm exact =
        apply_exactly(smt, scalar->meaning, scalar->from, bits, is_signed, &is_defined);
    return negation(fits(exact, scalar->from->width));
}

/* An exact division or shift is one that multiplying or shifting back undoes. */
static Z3_ast loses_bits(Smt *smt, const Scalar *scalar, const Z3_ast *bits, Z3_ast result)
{
    if (!(scalar->flags & IS_EXACT))
        return smt->no;
    bool is_shift = meaning_laws[scalar->meaning].failure == GIVES_POISON;
    Z3_ast restored = (is_shift ? smt->mk_bvshl : smt->mk_bvmul)(smt->z3, result, bits[1]);
    return negation(Z3(smt, mk_eq, restored, bits[0]));
}

static Term integer_term(Smt *smt, const Scalar *scalar, Term x, Term y, Z3_ast *undefined)
{
    const Laws *laws = &meaning_laws[scalar->meaning];
    const Type *type = scalar->from;
    /* A division of poison fails if that of any number would, and so if that of the least does. */
    if (laws->failure == IS_UNDEFINED) {
        Term least = term_of_fact(smt, type, special_value(smt->context, type, SIGNED_MIN));
        x.bits = smt_choose(smt, x.is_poison, least.bits, x.bits);
    }
    Z3_ast bits[] = {x.bits, y.bits};
    Z3_ast is_defined;
    IntegerTerm exact =
        apply_exactly(smt, scalar->meaning, type, bits, laws->view == VIEW_signed, &is_defined);
    Term result = term_of_bits(smt, scalar->to, resized(exact, scalar->to->width).bits);
    result.is_poison =
        either(either(wraps(smt, scalar, bits, true), wraps(smt, scalar, bits, false)),
               loses_bits(smt, scalar, bits, result.bits));
    if (laws->failure == IS_UNDEFINED)
        *undefined = either(y.is_poison, negation(is_defined));
    else
        result.is_poison = either(result.is_poison, negation(is_defined));
    return result;
}

/* Floats. */

#undef PRIMITIVE
#undef SELECT
#define PRIMITIVE(name, a) real_##name
#define SELECT(p, x, y) real_choose(p, x, y)
#define LIBRARY(name, ...)                          \
    real_library(#name, (FloatTerm[]){__VA_ARGS__}, \
                 sizeof((FloatTerm[]){__VA_ARGS__}) / sizeof(FloatTerm))

static Term float_line(Smt *smt, Meaning meaning, FloatTerm a, FloatTerm b, FloatTerm c)
{
    switch (meaning) {
#define FLOAT(name, arity, result, ...) \
    case MEANS_##name:                  \
        return real_in(result, a.type, ROUND_NEAREST_EVEN).term;
#define FLOAT_COMPARE(name, holds) \
    case MEANS_##name:             \
        return term_of_truth(smt, holds);
#include "ops/scalar/float.def"
    default:
        return a.term;
    }
}

/* Conversions and choices. */

#undef PRIMITIVE
#undef SELECT
#define PRIMITIVE(name, a) cast_##name
#define SELECT(p, x, y) term_choose(smt, p, x, y)

static Term poison_unless(Smt *smt, Z3_ast is_defined, Term term)
{
    term.is_poison = either(term.is_poison, negation(is_defined));
    return term;
}

static Term conversion_line(Smt *smt, const Scalar *scalar, const Term *operands)
{
    switch (scalar->meaning) {
#define CONVERT(name, from, to, defined, result)                         \
    case MEANS_##name: {                                                 \
        TermCast a = {smt, scalar, VIEW_##from, VIEW_##to, operands[0]}; \
        return poison_unless(smt, defined, result);                      \
    }
#define CHOICE(name, result)                                                \
    case MEANS_##name: {                                                    \
        Z3_ast a = term_is_set(smt, operands[0]);                           \
        Term b = operands[1];                                               \
        Term c = operands[2];                                               \
        return poison_unless(smt, negation(operands[0].is_poison), result); \
    }
#include "ops/scalar/convert.def"
    default:
        return operands[0];
    }
}

/* All meanings. */

Term opaque_term(Smt *smt, const char *name, const Term *operands, size_t count, const Type *type)
{
    Z3_ast *bits = SCRATCH(smt->context, Z3_ast, count);
    for (size_t i = 0; i < count; i++)
        bits[i] = operands[i].bits;
    Term result = term_of_bits(smt, type,
                               smt_apply(smt, name, bits, count, Z3(smt, mk_bv_sort, type->width)));
    result.is_poison = smt_apply(smt, name, bits, count, Z3(smt, mk_bool_sort));
    return result;
}

static bool is_unknown_float(const Type *type)
{
    return type->kind == TYPE_FLOAT && !is_solver_float(type);
}

static Term term_in_unknown_format(Smt *smt, const Scalar *scalar, const Term *operands)
{
    const Laws *laws = &meaning_laws[scalar->meaning];
    Text name = text_in(&smt->context->scratch);
    put_format(&name, "%s %s %s %d", laws->name, type_text(scalar->from), type_text(scalar->to),
               scalar->rounding);
    return opaque_term(smt, text_string(&name).bytes, operands, laws->arity, scalar->to);
}

/* What the line gives if no operand is poison. */
static Term line_term(Smt *smt, const Scalar *scalar, const Term *operands, Z3_ast *undefined)
{
    const Laws *laws = &meaning_laws[scalar->meaning];
    const Type *type = scalar->from;
    Term x = operands[0];
    Term y = operands[laws->arity > 1];
    /* One order for both versions spares the solver a proof that multipliers commute. */
    if (laws->commutes && Z3(smt, get_ast_hash, x.bits) > Z3(smt, get_ast_hash, y.bits)) {
        x = operands[1];
        y = operands[0];
    }
    if (laws->family & OF_INTEGERS)
        return integer_term(smt, scalar, x, y, undefined);
    if (laws->view != VIEW_bits && (is_unknown_float(type) || is_unknown_float(scalar->to)))
        return term_in_unknown_format(smt, scalar, operands);
    if (laws->family == CONVERSION)
        return conversion_line(smt, scalar, operands);
    return float_line(smt, scalar->meaning, (FloatTerm){smt, type, x}, (FloatTerm){smt, type, y},
                      (FloatTerm){smt, type, operands[laws->arity - 1]});
}

static bool fold_constants(Smt *smt, const Scalar *scalar, const Term *operands, Term *result)
{
    size_t arity = meaning_laws[scalar->meaning].arity;
    Fact facts[3];
    Fact folded;
    for (size_t i = 0; i < arity; i++)
        facts[i] = operands[i].fact;
    if (!facts_are_constant(facts, arity) || !scalar_apply(smt->context, scalar, facts, &folded))
        return false;
    *result = term_of_fact(smt, scalar->to, folded);
    return true;
}

Term term_of_scalar(Smt *smt, const Scalar *scalar, const Term *operands, Z3_ast *undefined)
{
    const Laws *laws = &meaning_laws[scalar->meaning];
    Term result;
    *undefined = smt->no;
    if (fold_constants(smt, scalar, operands, &result))
        return result;
    if (laws->family == SELECTION) {
        result = conversion_line(smt, scalar, operands);
        result.fact = operands[0].is_poison == smt->no ? result.fact : UNKNOWN;
        return result;
    }
    result = line_term(smt, scalar, operands, undefined);
    for (size_t i = 0; i < laws->arity; i++)
        result.is_poison = either(result.is_poison, operands[i].is_poison);
    result.fact = UNKNOWN;
    return result;
}
