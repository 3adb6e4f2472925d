/* States refinement as a formula, and asks the solver for arguments that break it. */
#include "interp/equivalence/proof.h"

#include "interp/equivalence/smt.h"

/* The second is in Z3's own count of its work, so the outcome is the same on every machine. */
enum { MOST_TERMS = 20000, SOLVER_BUDGET = 6000000 };

typedef struct Prover {
    Smt smt;
    const Pair *pair;
    const Sampler *sampler;
    Terms *arguments;
    /* When the first version is defined, and when the second then fails to refine it. */
    Z3_ast is_defined, differs;
} Prover;

static Terms unknown_argument(const Prover *prover, Encoder *encoder, const Type *type)
{
    Smt *smt = encoder->smt;
    const Type *element = type_scalar(type);
    Terms terms = terms_new(encoder, type);
    for (size_t n = 0; n < terms.count; n++) {
        Z3_sort sort = Z3(smt, mk_bv_sort, element->width);
        terms.items[n] = term_of_bits(smt, element, Z3(smt, mk_fresh_const, "argument", sort));
        if (prover->sampler->draws_poison)
            terms.items[n].is_poison = Z3(smt, mk_fresh_const, "poison", Z3(smt, mk_bool_sort));
    }
    return terms;
}

/* The solver's own equality of floats takes all NaNs as one, and the two zeros as two. */
static Z3_ast value_differs(Smt *smt, Terms before, Terms after)
{
    Z3_ast any = smt->no;
    for (size_t n = 0; n < before.count; n++) {
        Term wanted = before.items[n];
        Term got = after.items[n];
        Z3_ast is_same = wanted.number ? Z3(smt, mk_eq, wanted.number, got.number)
                                       : Z3(smt, mk_eq, wanted.bits, got.bits);
        Z3_ast is_wrong = smt_or(smt, got.is_poison, smt_not(smt, is_same));
        any = smt_or(smt, any, smt_and(smt, smt_not(smt, wanted.is_poison), is_wrong));
    }
    return any;
}

static void state_refinement(Prover *prover)
{
    Smt *smt = &prover->smt;
    const Pair *pair = prover->pair;
    const Type *type = subject_type(&pair->before);
    Encoder first = {smt, pair->before.module, smt->no, smt->no, MOST_TERMS};
    Encoder second = {smt, pair->after.module, smt->no, smt->no, MOST_TERMS};
    prover->arguments = SCRATCH(smt->context, Terms, type->inputs.count);
    for (size_t i = 0; i < type->inputs.count; i++) {
        Fact given = given_value(prover->sampler, i);
        prover->arguments[i] = fact_is_constant(given)
                                   ? terms_of_fact(&first, type->inputs.items[i], given)
                                   : unknown_argument(prover, &first, type->inputs.items[i]);
    }
    PathState before = encode_call(&first, pair->before.function, smt->yes, prover->arguments);
    PathState after = encode_call(&second, pair->after.function, smt->yes, prover->arguments);
    Z3_ast wrong = smt->no;
    for (size_t i = 0; before.slots && after.slots && i < type->results.count; i++)
        wrong = smt_or(smt, wrong, value_differs(smt, before.slots[i], after.slots[i]));
    wrong = smt_and(smt, wrong, smt_not(smt, first.asserted));
    wrong = smt_or(smt, wrong, smt_not(smt, Z3(smt, mk_eq, first.asserted, second.asserted)));
    prover->is_defined = smt_not(smt, first.undefined);
    prover->differs = smt_and(smt, prover->is_defined, smt_or(smt, wrong, second.undefined));
}

static Fact element_in_model(Smt *smt, Z3_model model, const Type *type, Term term)
{
    Z3_ast value;
    if (Z3(smt, model_eval, model, term.is_poison, true, &value) && value == smt->yes)
        return POISON;
    return fact_of_numeral(smt, type,
                           Z3(smt, model_eval, model, term.bits, true, &value) ? value : term.bits);
}

static TrialInput input_in_model(Prover *prover, Z3_model model)
{
    Context *context = prover->smt.context;
    Types types = subject_type(&prover->pair->before)->inputs;
    TrialInput input = {SCRATCH(context, Fact, types.count + 1),
                        larger(prover->sampler->vscale, 1)};
    for (size_t i = 0; i < types.count; i++) {
        const Type *type = types.items[i];
        Array *array = array_new(context, type_scalar(type), type_extents(type));
        for (int64_t n = 0; n < array_count(array); n++)
            array_set(context, array, n,
                      element_in_model(&prover->smt, model, array->element,
                                       prover->arguments[i].items[n]));
        input.values[i] = type_is_shaped(type) ? fact_array(array) : array_get(context, array, 0);
    }
    return input;
}

/* Sets the input if the formula can hold. */
static Z3_lbool satisfy(Prover *prover, Z3_ast formula, TrialInput *input)
{
    Smt *smt = &prover->smt;
    Z3_solver solver = Z3(smt, mk_solver);
    Z3(smt, solver_inc_ref, solver);
    Z3_params params = Z3(smt, mk_params);
    Z3(smt, params_inc_ref, params);
    Z3(smt, params_set_uint, params, Z3(smt, mk_string_symbol, "rlimit"), SOLVER_BUDGET);
    /* Signals are the caller's to handle. */
    Z3(smt, params_set_bool, params, Z3(smt, mk_string_symbol, "ctrl_c"), false);
    Z3(smt, solver_set_params, solver, params);
    Z3(smt, params_dec_ref, params);
    Z3(smt, solver_assert, solver, formula);
    Z3_lbool answer = Z3(smt, solver_check, solver);
    Z3_model model = answer == Z3_L_TRUE ? Z3(smt, solver_get_model, solver) : NULL;
    if (model) {
        Z3(smt, model_inc_ref, model);
        *input = input_in_model(prover, model);
        Z3(smt, model_dec_ref, model);
    }
    Z3(smt, solver_dec_ref, solver);
    return answer;
}

static void decide(Prover *prover, bool wants_witness, Proof *proof)
{
    state_refinement(prover);
    Z3_lbool answer = satisfy(prover, prover->differs, &proof->input);
    proof->is_proved = answer == Z3_L_FALSE;
    if (answer == Z3_L_TRUE)
        proof->why_not = "the solver's counterexample shows no difference";
    else if (answer == Z3_L_UNDEF)
        proof->why_not = "a proof is past the solver's budget";
    else if (wants_witness)
        satisfy(prover, prover->is_defined, &proof->input);
}
DEFINE_JOB_3(decide, Prover *, bool, Proof *)

Proof prove(const Pair *pair, const Sampler *sampler, bool wants_witness)
{
    Context *context = sampler->context;
    Proof proof = {0};
    Prover prover = {.pair = pair, .sampler = sampler};
    if (!types_equal(subject_type(&pair->before)->inputs, subject_type(&pair->after)->inputs) ||
        !types_equal(subject_type(&pair->before)->results, subject_type(&pair->after)->results) ||
        pair->after.signature || !can_encode(pair->before.module, pair->before.function) ||
        !can_encode(pair->after.module, pair->after.function))
        return proof;
    if (!smt_open(&prover.smt, context))
        return (Proof){.why_not = "libz3 cannot be loaded"};
    Status status = attempt(context, JOB(decide, &prover, wants_witness, &proof));
    smt_close(&prover.smt);
    if (status != STATUS_OK)
        return (Proof){
            .why_not = arena_string(&context->scratch, string_of(context->failure.message)).bytes};
    return proof;
}
