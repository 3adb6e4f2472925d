/* Looks for an input on which two versions of a function differ: by trying them all, by asking the
 * solver, or by sampling until the work is spent. */
#include "attrs/support/random.h"
#include "interp/equivalence/check.h"
#include "interp/equivalence/proof.h"

enum { USUAL_INPUTS = 1000, USUAL_EXHAUSTIVE = 1 << 17, VSCALES = 5 };
/* Where the solver has spent its budget, so many more are cheap beside that. */
enum { INPUTS_AFTER_SOLVER = 50000 };
/* These are tried before the solver is started. The first few are tried whatever they cost. */
enum { QUICK_INPUTS = 64, LEAST_INPUTS = 2 };
/* The first version starts with this many steps for a run, and more for each element of its input.
 * If that is too few for its first input or a large one, that is tried again with far more. */
enum { LARGE_INPUT = 1024 };
enum { USUAL_STEPS = 1000000, STEPS_PER_ELEMENT = 64, ESCALATION = 64, BYTES_PER_STEP = 64 };
/* All the runs of one function may take this many times the usual steps: about a second. */
enum { STEP_LIMITS = 24 };
/* The second version may always take this many times the limits of the first. */
enum { SLOWDOWN = 4 };
/* Buffers that overlap get one part in this many of the inputs and of the work. */
enum { OVERLAP_SHARE = 4, SHIFTS = 3, MOST_EARLIER_CALLS = 2 };

typedef struct Budget {
    int64_t inputs, steps;
} Budget;

static Types parameters_of(const Search *search)
{
    return subject_type(&search->pair.before)->inputs;
}

void announce_activity(const Search *search, const char *activity)
{
    pleat_check_progress progress = search->progress;
    progress.tried = search->tried;
    progress.activity = activity;
    if (search->options->progress)
        search->options->progress(&progress, search->options->report_target);
}

static void raise_limits(Pair *pair, int64_t steps, int64_t bytes)
{
    pair->before.step_limit = larger(pair->before.step_limit, steps);
    pair->before.byte_limit = larger(pair->before.byte_limit, bytes);
    pair->after.step_limit = SLOWDOWN * pair->before.step_limit;
    pair->after.byte_limit = SLOWDOWN * pair->before.byte_limit;
}

/* Gives a function that is costly by nature the limits that it needs. */
static Finding try_with_room(Search *search, const TrialInput *input)
{
    Pair *pair = &search->pair;
    if (!pair->scales_limits)
        return try_input(pair, input);
    int64_t steps = STEPS_PER_ELEMENT * count_elements(input->values, parameters_of(search).count);
    raise_limits(pair, steps, steps * BYTES_PER_STEP / STEPS_PER_ELEMENT);
    Finding finding = try_input(pair, input);
    bool is_large = input->is_tame && steps > (int64_t)STEPS_PER_ELEMENT * LARGE_INPUT;
    if (finding.ending != RAN_OUT || search->is_endless || (search->tried > 0 && !is_large))
        return finding;
    Pair generous = *pair;
    raise_limits(&generous, (int64_t)ESCALATION * USUAL_STEPS,
                 (int64_t)ESCALATION * USUAL_STEPS * BYTES_PER_STEP);
    finding = try_input(&generous, input);
    search->is_endless = finding.ending == RAN_OUT;
    if (!search->is_endless)
        raise_limits(pair, 2 * finding.first_steps, generous.before.byte_limit);
    return finding;
}

/* If the variant says more than that the two agree, it replaces the input. */
static void try_variant(const Search *search, TrialInput *input, TrialInput variant,
                        Finding *finding)
{
    if (finding->verdict != AGREES)
        return;
    Finding other = try_input(&search->pair, &variant);
    finding->steps += other.steps;
    if (other.verdict == DIFFERS || other.verdict == IS_UNDECIDED) {
        *finding = other;
        *input = variant;
    }
}

/* A call of one of the partners, on arguments of its own. NULL if its first version fails on them.
 */
static const Prelude *draw_prelude(Search *search, const TrialInput *input, int64_t *steps)
{
    Context *context = search->sampler.context;
    Prelude *prelude = SCRATCH(context, Prelude, 1);
    /* Each partner gets a tame and a wild input in turn. */
    prelude->pair = search->partners.items[search->tried / 2 % search->partners.count];
    raise_limits(&prelude->pair, search->pair.before.step_limit, search->pair.before.byte_limit);
    Sampler sampler = search->sampler;
    sampler.given = NULL;
    sampler.sizes.count = 0;
    sampler.is_exhaustive = false;
    sampler.vscale = input->vscale;
    sampler.random = mix_word(sampler.random, (uint64_t)search->tried);
    TrialInput *first = &prelude->inputs[0];
    *first = draw_input(&sampler, subject_type(&prelude->pair.before)->inputs,
                        search->tried / 2 * 2 + !input->is_tame);
    const Behaviour *behaviour = observe(&prelude->pair.before, first);
    *steps += behaviour->steps;
    if (behaviour->ending != RETURNED || !second_accepts(&prelude->pair, first))
        return NULL;
    prelude->inputs[1] = with_out_parameters(&prelude->pair, first, behaviour);
    return prelude;
}

/* Varies whatever else the runs have turned out to depend on. */
static Finding try_thoroughly(Search *search, TrialInput *input)
{
    Finding finding = try_with_room(search, input);
    TrialInput variant = *input;
    variant.runs_backwards = true;
    if (finding.dependences & ON_LOOP_ORDER)
        try_variant(search, input, variant, &finding);
    variant.runs_backwards = false;
    while (finding.dependences & ON_STATE && variant.earlier_calls++ < MOST_EARLIER_CALLS)
        try_variant(search, input, variant, &finding);
    variant.earlier_calls = 0;
    if (finding.dependences & ON_STATE && search->partners.count > 0 && finding.verdict == AGREES)
        variant.prelude = draw_prelude(search, input, &finding.steps);
    if (variant.prelude)
        try_variant(search, input, variant, &finding);
    return finding;
}

/* Empty arrays say little, unless their types or the user ask for them. */
static bool is_full(const Search *search, const TrialInput *input)
{
    Types types = parameters_of(search);
    for (size_t i = 0; i < types.count; i++)
        if (type_is_shaped(types.items[i]) && array_count(input->values[i].array) == 0 &&
            count_equal(type_extents(types.items[i]), 0) == 0 &&
            given_value(&search->sampler, i).kind == FACT_UNKNOWN)
            return false;
    return true;
}

static void count_finding(Search *search, const TrialInput *input, Finding finding)
{
    char *reason = search->reasons[finding.verdict];
    search->tried++;
    search->dependences |= finding.dependences;
    search->has_full_agreement |= finding.verdict == AGREES && is_full(search, input);
    if (input->is_tame)
        search->tame_balance += (finding.verdict == AGREES) - finding.is_off_scale;
    if (search->counts[finding.verdict]++ == 0 && finding.what)
        strncat(reason, finding.what, sizeof search->reasons[0] - 1);
    if (finding.verdict == DIFFERS)
        search->counterexample = *input;
}

/* Tries the inputs from `first` on, and returns the number of the next. */
static int64_t sample(Search *search, int64_t first, Budget *budget, uint64_t overlapping)
{
    Context *context = search->sampler.context;
    int64_t n = first;
    for (; n < budget->inputs && (budget->steps > 0 || n < LEAST_INPUTS); n++) {
        if (search->counts[DIFFERS] > 0)
            break;
        announce_activity(search, "sampling");
        Temporaries mark = temporaries_mark(context);
        TrialInput input = draw_input(&search->sampler, parameters_of(search), n);
        input.overlapping = overlapping;
        input.shift = overlapping ? n % SHIFTS : 0;
        Finding finding = try_thoroughly(search, &input);
        count_finding(search, &input, finding);
        budget->steps -= finding.steps;
        if (finding.verdict != DIFFERS)
            temporaries_drop(context, mark);
    }
    return n;
}

/* An input of the solver's counts only once the interpreter has run it. */
static void ask_solver(Search *search, Budget *budget)
{
    announce_activity(search, "proving");
    Proof proof = prove(search);
    search->is_proved_apart = proof.is_proved;
    search->is_proved_by_solver = proof.is_proved && !proof.assumes_no_overlap;
    search->why_unproved = proof.why_not;
    if (proof.is_past_budget && !search->options->inputs)
        budget->inputs = INPUTS_AFTER_SOLVER;
    if (proof.input.values)
        count_finding(search, &proof.input, try_input(&search->pair, &proof.input));
    search->is_refuted_by_solver = search->counts[DIFFERS] > 0;
}

static bool is_open(const Search *search)
{
    return search->counts[DIFFERS] == 0 && search->counts[IS_UNDECIDED] == 0;
}

/* Enumerated inputs are not tame, so loose floats leave them undecided. Nor do they exhaust what
 * else a run depends on. */
static bool needs_samples_too(const Search *search, int64_t possible)
{
    return (search->counts[IS_INCONCLUSIVE] > 0 && possible > 1) ||
           search->dependences & ON_OTHER_MODULES ||
           (search->dependences & ON_STATE && search->partners.count > 0);
}

static void sample_after_enumerating(Search *search, Budget budget)
{
    search->sampler.is_exhaustive = search->was_exhaustive = false;
    sample(search, 0, &budget, 0);
}

void search_for_difference(Search *search)
{
    Sampler *sampler = &search->sampler;
    const pleat_check_options *options = search->options;
    int64_t steps = options->steps ? options->steps : USUAL_STEPS;
    search->pair.scales_limits = !options->steps;
    raise_limits(&search->pair, steps, steps * BYTES_PER_STEP);

    int64_t possible = count_inputs(sampler, parameters_of(search));
    bool has_few = possible <= (options->inputs ? options->inputs : USUAL_EXHAUSTIVE);
    bool varies_vscale = sampler->has_vscale && !sampler->vscale;
    Budget usual = {options->inputs ? options->inputs : USUAL_INPUTS, STEP_LIMITS * steps};
    Budget whole = usual;
    sampler->is_exhaustive = has_few && !varies_vscale;
    if (has_few)
        whole.inputs = varies_vscale ? smaller(whole.inputs, VSCALES * possible) : possible;
    Budget shared = {larger(whole.inputs / OVERLAP_SHARE, SHIFTS), whole.steps / OVERLAP_SHARE};

    Budget quick = {sampler->is_exhaustive ? possible : smaller(whole.inputs, QUICK_INPUTS),
                    whole.steps};
    int64_t next = sample(search, 0, &quick, 0);
    search->was_exhaustive = sampler->is_exhaustive && next == possible;
    if (!search->was_exhaustive && !options->skips_proofs && is_open(search))
        ask_solver(search, &whole);
    whole.steps = quick.steps;
    if (!search->is_proved_apart)
        sample(search, next, &whole, 0);
    if (has_few && is_open(search) && !search->is_proved_apart &&
        needs_samples_too(search, possible))
        sample_after_enumerating(search, usual);
    if (search->overlappable)
        sample(search, 0, &shared, search->overlappable);
}
