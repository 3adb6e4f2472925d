/* Runs both versions on one input. A difference stands only if the first version had no freedom to
 * do what the second did. */
#include "interp/equivalence/check.h"

/* A kernel's step, or an element, may become this many steps of loops, up to a bound on them all.
 */
enum { LOWERING_GROWTH = 2048, MOST_LOWERED_STEPS = 1 << 29, BYTES_PER_ELEMENT = 64 };

static const char *ending_text(Context *context, const char *prefix, const Behaviour *behaviour)
{
    if (behaviour->ending == RETURNED)
        return "it returns";
    Text text = text_in(&context->scratch);
    put(&text, prefix);
    if (behaviour->failure.position != NOWHERE) {
        Place place = source_place(context, behaviour->failure.position);
        /* The op may be in a file of definitions. */
        if (strcmp(place.file,
                   source_place(context, behaviour->subject->function->position).file) != 0)
            put_format(&text, "%s, ", place.file);
        put_format(&text, "line %u: ", place.line);
    }
    put(&text, behaviour->failure.message);
    return text_string(&text).bytes;
}

/* A result that is left open excuses only what it reaches. */
static void look_beyond_choices(const Pair *pair, const TrialInput *input,
                                const Behaviour *const *runs, const TaintReach *rounding,
                                Finding *finding)
{
    TrialInput forwards = *input;
    forwards.runs_backwards = false;
    TaintReach choices = choice_reach(&pair->before, choosers_of_run(&pair->before, &forwards));
    finding->steps += runs[0]->steps + choices.steps;
    if (choices.control || input->overlapping)
        return;
    Finding rest = compare_behaviours(pair, input, runs[0], runs[1], (Excuses){rounding, &choices});
    if (rest.verdict != DIFFERS)
        return;
    *finding = rest;
    finding->exceeds_choices = true;
}

static Finding compare(const Pair *pair, const TrialInput *input, const Behaviour *before,
                       const Behaviour *after)
{
    Context *context = pair->before.module->context;
    if (after->ending == RAN_OUT || after->ending == GOT_STUCK)
        return (Finding){IS_UNDECIDED,
                         ending_text(context, "the second version does not finish: ", after),
                         .after = "was cut short"};
    if (before->ending != after->ending)
        return (Finding){DIFFERS, "how it ends", ending_text(context, "", before),
                         ending_text(context, "", after)};
    Finding finding = compare_behaviours(pair, input, before, after, (Excuses){0});
    if (finding.verdict != DIFFERS)
        return finding;
    /* Flags that only the second version has excuse nothing. */
    TaintReach reaches[] = {rounding_reach(before, true), rounding_reach(after, false)};
    finding = compare_behaviours(pair, input, before, after, (Excuses){reaches});
    if (finding.verdict == DIFFERS && before->has_chosen_freely)
        look_beyond_choices(pair, input, (const Behaviour *[]){before, after}, reaches, &finding);
    finding.steps += reaches[0].steps + reaches[1].steps;
    return finding;
}

/* Whether the first version itself does something else when its parallel loops run backwards. */
static bool has_race(const Pair *pair, const TrialInput *input, const Behaviour *forwards)
{
    Pair itself = {pair->before, pair->before, pair->prototype, .tolerance = pair->tolerance};
    match_signatures(&itself);
    return compare(&itself, input, forwards, observe(&pair->before, input)).verdict != AGREES;
}

/* NULL unless the first version was free to do otherwise. */
static const char *freedom_of_first(const Pair *pair, const TrialInput *input,
                                    const Behaviour *before)
{
    TrialInput other = *input;
    other.runs_backwards = true;
    if (before->dependences & ON_LOOP_ORDER && has_race(pair, &other, before))
        return "they differ, but the first version depends on the order of a parallel loop";
    other.runs_backwards = false;
    GrayAreas areas = gray_areas_of_run(&pair->before, &other);
    if (areas & READS_NAN_BITS)
        return "they differ, but the bits of a NaN are left open";
    if (areas & MAP_DIVIDES_BY_NEGATIVE)
        return "they differ, but an affine map divides by a negative number";
    return NULL;
}

/* One that takes more than half of the bits, and so may overflow in a product of two. */
static bool has_huge_index(const Subject *subject, const TrialInput *input)
{
    Types types = subject_type(subject)->inputs;
    for (size_t i = 0; i < types.count; i++) {
        unsigned width = types.items[i]->width;
        uint64_t word = input->values[i].word;
        if (types.items[i]->kind == TYPE_INDEX && input->values[i].kind == FACT_WORD &&
            word_signed(word, width) != word_signed(word, (width + 1) / 2))
            return true;
    }
    return false;
}

/* Passes take affine arithmetic to be exact. */
static bool overflows_on_huge_index(const Subject *second, const TrialInput *input)
{
    return second->module->wraps_maps && has_huge_index(second, input) &&
           gray_areas_of_run(second, input) & MAP_OVERFLOWS;
}

/* NULL unless a finding against the second version shows nothing. */
static const char *excuse_for(const Pair *pair, const TrialInput *input, Finding finding,
                              const Behaviour *before, const Behaviour *after)
{
    if (finding.verdict != DIFFERS && finding.verdict != IS_UNDECIDED)
        return NULL;
    if (overflows_on_huge_index(after->subject, input))
        return "they differ, but an affine map overflows on a huge index";
    if (finding.verdict == DIFFERS && before->has_chosen_freely && !finding.exceeds_choices)
        return "they differ, but an op leaves its result open";
    if (finding.verdict == DIFFERS)
        return freedom_of_first(pair, input, before);
    /* On a tame input the size is the program's own, and it must be compared at that size. */
    if (after->ending != RAN_OUT || input->is_tame)
        return NULL;
    GrayAreas areas = gray_areas_of_run(&pair->before, input);
    if (areas & HAS_VIRTUAL_TENSOR)
        return "a tensor is too large for a buffer";
    return areas & SKIPS_LONG_NEST ? "an empty nest of loops has a huge bound" : NULL;
}

static const Subject *second_version(const Pair *pair, const TrialInput *input,
                                     const Behaviour *before)
{
    if (!pair->scales_limits)
        return &pair->after;
    Subject *after = COPY_ARRAY(&pair->after.module->context->scratch, &pair->after, 1);
    const Type *type = subject_type(&pair->before);
    int64_t elements = count_elements(input->values, type->inputs.count) +
                       count_elements(before->results, type->results.count);
    int64_t lowered = smaller(LOWERING_GROWTH * (before->steps + elements), MOST_LOWERED_STEPS);
    after->step_limit = larger(after->step_limit, lowered);
    after->byte_limit = larger(after->byte_limit, BYTES_PER_ELEMENT * elements);
    return after;
}

static Finding try_second(const Pair *pair, const TrialInput *input, const Behaviour *before)
{
    const Type *type = subject_type(&pair->before);
    if (count_elements(before->results, type->results.count) > pair->before.byte_limit &&
        subject_type(&pair->after) != type)
        return (Finding){IS_INCONCLUSIVE, "a result is too large for a buffer"};
    TrialInput extended = with_out_parameters(pair, input, before);
    const Behaviour *after = observe(second_version(pair, input, before), &extended);
    Finding finding = compare(pair, input, before, after);
    const char *excuse = excuse_for(pair, &extended, finding, before, after);
    if (excuse)
        finding = (Finding){IS_INCONCLUSIVE, excuse};
    finding.steps += after->steps;
    finding.dependences = after->dependences;
    finding.runs[0] = before;
    finding.runs[1] = after;
    return finding;
}

Finding try_input(const Pair *pair, const TrialInput *input)
{
    static const Verdict unfinished[] = {
        [WENT_UNDEFINED] = IS_VACUOUS, [RAN_OUT] = IS_INCONCLUSIVE, [GOT_STUCK] = IS_UNDECIDED};
    Context *context = pair->before.module->context;
    if (!second_accepts(pair, input))
        return (Finding){IS_VACUOUS, "the second version takes other shapes", .steps = 1};
    TrialInput forwards = *input;
    forwards.runs_backwards = false;
    const Behaviour *before = observe(&pair->before, &forwards);
    Finding finding = before->ending == RETURNED || before->ending == ASSERTED
                          ? try_second(pair, input, before)
                          : (Finding){unfinished[before->ending], ending_text(context, "", before)};
    finding.ending = before->ending;
    finding.dependences |= before->dependences;
    finding.first_steps = before->steps;
    finding.steps +=
        before->steps + count_elements(input->values, subject_type(&pair->before)->inputs.count);
    return finding;
}
