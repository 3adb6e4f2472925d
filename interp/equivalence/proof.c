/* States refinement as a formula, and asks the solver for arguments that break it. */
#include "interp/equivalence/proof.h"

#include "attrs/support/parallel.h"
#include "interp/equivalence/encode.h"

/* The second is in Z3's own count of its work, so the outcome is the same on every machine. */
enum { MOST_TERMS = 100000, SOLVER_BUDGET = 6000000 };

/* One version, run on terms. */
typedef struct EncodedRun {
    Encoder encoder;
    const Terms *arguments;
    PathState end;
} EncodedRun;

typedef struct Prover {
    Smt smt;
    const Pair *pair;
    const Sampler *sampler;
    uint64_t overlappable;
    Arena arena;
    /* The elements of each argument. */
    Terms *input;
    EncodedRun before, after;
    /* When each argument is a value of its type. */
    Z3_ast is_valid;
    /* When the first version is defined, and when the second then fails to refine it. */
    Z3_ast is_defined, differs;
} Prover;

/* With DYNAMIC for any that neither the type nor the user has fixed. */
static Integers argument_extents(const Sampler *sampler, Types parameters, size_t i)
{
    const Type *type = parameters.items[i];
    size_t rank = type_extents(type).count;
    int64_t *extents = SCRATCH(sampler->context, int64_t, rank);
    for (size_t axis = 0; axis < rank; axis++)
        extents[axis] = fact_static_extent(sampler->context, type, given_value(sampler, i), axis);
    return (Integers){extents, rank};
}

static void assume_in_type(Prover *prover, const Type *type, Term term)
{
    Smt *smt = &prover->smt;
    mpz_ptr bound = value_bound(smt->context, type);
    if (!bound)
        return;
    Term limit = term_of_fact(smt, type, number_from_big(smt->context, type, bound));
    prover->is_valid = smt_and(smt, prover->is_valid, Z3(smt, mk_bvult, term.bits, limit.bits));
}

static Terms unknown_argument(Prover *prover, const Type *element, Integers extents)
{
    Smt *smt = &prover->smt;
    Terms terms = terms_new(&prover->before.encoder, extents);
    for (size_t n = 0; n < terms.count; n++) {
        Z3_sort sort = Z3(smt, mk_bv_sort, element->width);
        terms.items[n] = term_of_bits(smt, element, Z3(smt, mk_fresh_const, "argument", sort));
        assume_in_type(prover, element, terms.items[n]);
        if (prover->sampler->draws_poison)
            terms.items[n].is_poison = Z3(smt, mk_fresh_const, "poison", Z3(smt, mk_bool_sort));
    }
    return terms;
}

static void state_input(Prover *prover)
{
    Types types = subject_type(&prover->pair->before)->inputs;
    prover->is_valid = prover->smt.yes;
    prover->input =
        SCRATCH(prover->smt.context, Terms, subject_type(&prover->pair->after)->inputs.count);
    for (size_t i = 0; i < types.count; i++) {
        Fact given = given_value(prover->sampler, i);
        prover->input[i] = fact_is_constant(given)
                               ? terms_of_fact(&prover->before.encoder, types.items[i], given)
                               : unknown_argument(prover, type_scalar(types.items[i]),
                                                  argument_extents(prover->sampler, types, i));
    }
}

/* Each buffer has an allocation of its own. */
static Terms lay_out_buffer(Encoder *encoder, PathState *state, const Type *type, Terms elements)
{
    Context *context = encoder_context(encoder);
    Array *room = as_buffer(context, type, array_new(context, type->element, elements.extents));
    Terms buffer = new_allocation(encoder, state, type, room);
    Term *cells = writable_cells(encoder, state, buffer);
    Term poison = term_of_fact(encoder->smt, type->element, POISON);
    for (size_t n = 0; n < cell_count(encoder, buffer); n++)
        cells[n] = poison;
    set_elements(encoder, state, buffer, elements);
    return buffer;
}

static void start_run(Prover *prover, EncodedRun *run, const Subject *subject)
{
    Smt *smt = &prover->smt;
    Host host = {smt->context, subject->module, .vscale = 1, .state_arena = &prover->arena};
    run->encoder = (Encoder){smt, {host}, smt->no, smt->no, MOST_TERMS};
}

static void encode_run(Prover *prover, EncodedRun *run, const Subject *subject)
{
    Types types = subject_type(subject)->inputs;
    Terms *arguments = COPY_ARRAY(&prover->smt.context->scratch, prover->input, types.count);
    PathState start = {prover->smt.yes};
    for (size_t i = 0; i < types.count; i++) {
        if (types.items[i]->kind != TYPE_MEMREF)
            continue;
        arguments[i] = lay_out_buffer(&run->encoder, &start, types.items[i], arguments[i]);
        LIST_LAST(run->encoder.allocations).may_overlap = i < 64 && prover->overlappable >> i & 1;
    }
    run->arguments = arguments;
    run->end = encode_call(&run->encoder, subject->function, start, arguments);
}

static void add_out_parameters(Prover *prover)
{
    Types types = subject_type(&prover->pair->before)->results;
    const Terms *results = prover->before.end.slots;
    for (size_t i = 0; i < types.count; i++) {
        Outlet outlet = prover->pair->outlets[i];
        if (outlet.kind != IN_NEW_PARAMETER)
            continue;
        if (!results)
            give_up_proof(&prover->before.encoder, "it never returns");
        require_unmixed(&prover->before.encoder, results[i]);
        Array *room =
            array_splat(prover->smt.context, types.items[i]->element, results[i].extents, POISON);
        prover->input[outlet.number] =
            terms_of_fact(&prover->after.encoder, types.items[i], fact_array(room));
    }
}

/* The solver's own equality of floats takes all NaNs as one, and the two zeros as two. */
static Z3_ast elements_differ(Smt *smt, Terms before, Terms after)
{
    Z3_ast any = smt->no;
    for (size_t n = 0; n < before.count; n++) {
        Term wanted = before.items[n];
        Term got = after.items[n];
        if (wanted.bits == got.bits && wanted.is_poison == got.is_poison)
            continue;
        Z3_ast is_same = wanted.number ? Z3(smt, mk_eq, wanted.number, got.number)
                                       : Z3(smt, mk_eq, wanted.bits, got.bits);
        Z3_ast is_wrong = smt_or(smt, got.is_poison, smt_not(smt, is_same));
        any = smt_or(smt, any, smt_and(smt, smt_not(smt, wanted.is_poison), is_wrong));
    }
    return any;
}

static Z3_ast value_differs(Prover *prover, Terms before, Terms after)
{
    EncodedRun *first = &prover->before;
    EncodedRun *second = &prover->after;
    require_unmixed(&first->encoder, before);
    require_unmixed(&second->encoder, after);
    if (!integers_equal(before.extents, after.extents))
        return prover->smt.yes;
    if (is_freed_on(&first->end, before))
        return prover->smt.no;
    if (is_freed_on(&second->end, after))
        return prover->smt.yes;
    return elements_differ(&prover->smt, elements_of(&first->encoder, &first->end, before),
                           elements_of(&second->encoder, &second->end, after));
}

static Z3_ast result_differs(Prover *prover, const Type *type, size_t i)
{
    Terms result = prover->before.end.slots[i];
    Outlet outlet = prover->pair->outlets[i];
    if (outlet.kind == AS_RESULT)
        return value_differs(prover, result, prover->after.end.slots[outlet.number]);
    if (outlet.kind == IN_NEW_PARAMETER)
        return value_differs(prover, result, prover->after.arguments[outlet.number]);
    Types parameters = subject_type(&prover->pair->after)->inputs;
    Z3_ast in_none = prover->smt.yes;
    for (size_t k = 0; k < parameters.count; k++)
        if (types_correspond(type, parameters.items[k]))
            in_none = smt_and(&prover->smt, in_none,
                              value_differs(prover, result, prover->after.arguments[k]));
    return in_none;
}

/* Where both return. */
static Z3_ast outcome_differs(Prover *prover)
{
    Smt *smt = &prover->smt;
    const Type *type = subject_type(&prover->pair->before);
    Z3_ast any = smt->no;
    for (size_t i = 0; i < type->results.count; i++)
        any = smt_or(smt, any, result_differs(prover, type->results.items[i], i));
    for (size_t i = 0; i < type->inputs.count; i++)
        if (type->inputs.items[i]->kind == TYPE_MEMREF)
            any = smt_or(
                smt, any,
                value_differs(prover, prover->before.arguments[i], prover->after.arguments[i]));
    return any;
}

static void state_refinement(Prover *prover)
{
    Smt *smt = &prover->smt;
    const Encoder *first = &prover->before.encoder;
    const Encoder *second = &prover->after.encoder;
    start_run(prover, &prover->before, &prover->pair->before);
    start_run(prover, &prover->after, &prover->pair->after);
    state_input(prover);
    encode_run(prover, &prover->before, &prover->pair->before);
    add_out_parameters(prover);
    encode_run(prover, &prover->after, &prover->pair->after);
    bool do_both_return = prover->before.end.slots && prover->after.end.slots;
    Z3_ast wrong = do_both_return ? outcome_differs(prover) : smt->no;
    wrong = smt_and(smt, wrong, smt_not(smt, first->asserted));
    if (first->asserted != second->asserted)
        wrong = smt_or(smt, wrong, smt_not(smt, Z3(smt, mk_eq, first->asserted, second->asserted)));
    if (first->undefined != second->undefined)
        wrong = smt_or(smt, wrong, second->undefined);
    prover->is_defined = smt_and(smt, prover->is_valid, smt_not(smt, first->undefined));
    prover->differs = smt_and(smt, prover->is_defined, wrong);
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
        Array *array = array_new(context, type_scalar(type), prover->input[i].extents);
        for (int64_t n = 0; n < array_count(array); n++)
            array_set(
                context, array, n,
                element_in_model(&prover->smt, model, array->element, prover->input[i].items[n]));
        input.values[i] = type_is_shaped(type) ? fact_array(array) : array_get(context, array, 0);
    }
    return input;
}

typedef struct SolverCall {
    Smt *smt;
    Z3_solver solver;
    Z3_lbool answer;
} SolverCall;

static void *call_solver(void *data)
{
    SolverCall *call = data;
    call->answer = Z3(call->smt, solver_check, call->solver);
    return NULL;
}

static void interrupt_solver(void *data)
{
    const SolverCall *call = data;
    Z3(call->smt, interrupt);
}

/* Sets the input if the formula can hold. */
static Z3_lbool satisfy(Prover *prover, Z3_ast formula, TrialInput *input)
{
    Smt *smt = &prover->smt;
    if (formula == smt->no)
        return Z3_L_FALSE;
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
    SolverCall call = {smt, solver};
    run_interruptibly(smt->context, call_solver, interrupt_solver, &call);
    Z3_lbool answer = is_cancelled(smt->context) ? Z3_L_UNDEF : call.answer;
    Z3_model model = answer == Z3_L_TRUE ? Z3(smt, solver_get_model, solver) : NULL;
    if (model) {
        Z3(smt, model_inc_ref, model);
        *input = input_in_model(prover, model);
        Z3(smt, model_dec_ref, model);
    }
    Z3(smt, solver_dec_ref, solver);
    stop_if_cancelled(smt->context);
    return answer;
}

static void decide(Prover *prover, bool wants_witness, Proof *proof)
{
    state_refinement(prover);
    Z3_lbool answer = satisfy(prover, prover->differs, &proof->input);
    proof->is_proved = answer == Z3_L_FALSE;
    proof->is_past_budget = answer == Z3_L_UNDEF;
    proof->assumes_no_overlap =
        prover->before.encoder.writes_overlapping || prover->after.encoder.writes_overlapping;
    if (answer == Z3_L_TRUE)
        proof->why_not = "the solver's counterexample shows no difference";
    else if (answer == Z3_L_UNDEF)
        proof->why_not = "a proof is past the solver's budget";
    else if (wants_witness)
        satisfy(prover, prover->is_defined, &proof->input);
}
DEFINE_JOB_3(decide, Prover *, bool, Proof *)

static bool can_encode_subject(const Subject *subject)
{
    const Type *own = function_type_of(subject->function);
    return takes_same_values(subject_type(subject)->inputs, own->inputs) &&
           takes_same_values(subject_type(subject)->results, own->results) &&
           can_encode(subject->module, subject->function);
}

static bool can_prove(const Pair *pair, const Sampler *sampler)
{
    Types parameters = subject_type(&pair->before)->inputs;
    if (!can_encode_subject(&pair->before) || !can_encode_subject(&pair->after))
        return false;
    for (size_t i = 0; i < parameters.count; i++)
        if (count_dynamic(argument_extents(sampler, parameters, i)) > 0)
            return false;
    return true;
}

Proof prove(const Search *search)
{
    Context *context = search->sampler.context;
    bool wants_witness = search->counts[AGREES] == 0;
    Proof proof = {0};
    Prover prover = {.pair = &search->pair,
                     .sampler = &search->sampler,
                     .overlappable = search->overlappable,
                     .arena.context = context};
    if (!can_prove(prover.pair, prover.sampler))
        return proof;
    if (!smt_open(&prover.smt, context))
        return (Proof){.why_not = "libz3 cannot be loaded"};
    Status status = attempt(context, JOB(decide, &prover, wants_witness, &proof));
    smt_close(&prover.smt);
    host_release_state(&prover.before.encoder.kernels.host);
    host_release_state(&prover.after.encoder.kernels.host);
    arena_free(&prover.arena);
    if (status != STATUS_OK)
        return (Proof){
            .why_not = arena_string(&context->scratch, string_of(context->failure.message)).bytes};
    return proof;
}
