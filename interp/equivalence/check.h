/* The checker: runs two versions of a function on the same inputs, and compares what they do.
 *
 * The second must *refine* the first. It may give any value where the first gives poison, and do
 * anything where the first has undefined behaviour. Both modules are in one context, so they share
 * types, and one input serves both. All facts here are temporaries. */
#pragma once

#include "interp/api/api.h"
#include "interp/native/native.h"
#include "ops/eval/convention.h"
#include "ops/kernels/non_finite.h"

/* All that a caller, or the machine, can choose. */
typedef struct TrialInput {
    /* One for each parameter, with a plain array in place of each buffer. */
    Fact *values;
    int64_t vscale;
    /* Its numbers are finite and of moderate size, so rounding errors stay small. */
    bool is_tame;
    /* How many unused elements lie at each dynamic offset, and between those of a dynamic stride.
     */
    int64_t gap;
    /* Bit i is set if parameter i shares memory with the others of its element type. */
    uint64_t overlapping;
    /* How many elements each of those buffers starts after the one before. */
    int64_t shift;
    /* How often the function has been called with these values already. */
    int earlier_calls;
    /* The parallel loops of the second version run from their last iteration to their first. */
    bool runs_backwards;
    /* Varies the results of functions that are only declared, and the contents of external globals.
     * An odd one gives them extreme numbers too. */
    uint64_t seed;
    /* Other modules have written to the public globals that can change. */
    bool changes_globals;
    /* NULL, or a call of another function that comes first. */
    const struct Prelude *prelude;
} TrialInput;

/* inputs.c */

typedef struct Constant {
    const Type *type;
    Fact number;
} Constant;

/* Sizes that suit one another: by parameter, its extents, or the value of an index. */
typedef struct SolvedSizes {
    Integers *of;
} SolvedSizes;

typedef enum Spread { AROUND_ZERO, POSITIVE, QUARTERS, WIDE, SPREAD_COUNT } Spread;

/* Where inputs come from. */
typedef struct Sampler {
    Context *context;
    /* With 0, several are drawn if the modules can tell them apart. */
    int64_t vscale;
    bool draws_poison;
    uint64_t random;
    /* What the modules mention: numbers, their largest plausible tile size, and `vscale`. */
    LIST(Constant) integers, floats;
    int64_t largest_tile;
    bool has_vscale;
    /* NULL, or for each parameter what the user has fixed of it. */
    const Fact *given;
    LIST(SolvedSizes) sizes;

    /* When every input is enumerated: the digits of the input's number that are still unused. */
    bool is_exhaustive;
    uint64_t digits;
    /* Of the input that is being drawn. */
    bool is_tame;
    Spread spread;
    int64_t drawn_vscale;
    /* The extent that its dynamic axes tend to share, and the number that was drawn last. */
    int64_t usual_extent;
    Constant latest;
} Sampler;

void survey_module(Sampler *sampler, Module *module);
/* NULL unless the type has fewer values than its width allows. Else how many, as a temporary. */
mpz_ptr value_bound(Context *context, const Type *type);
bool can_draw(const Context *context, const Type *type);
/* How many lists of values there are, saturating at INT64_MAX. */
int64_t count_inputs(const Sampler *sampler, Types parameters);
TrialInput draw_input(Sampler *sampler, Types parameters, int64_t n);
/* A value that depends on the input's seed and scale, and on the salt, alone. */
Fact value_from_seed(Context *context, const Type *type, const TrialInput *input, uint64_t salt);
uint64_t mix_text(uint64_t salt, String text);
int64_t count_elements(const Fact *values, size_t count);

INLINE Fact given_value(const Sampler *sampler, size_t parameter)
{
    return sampler->given ? sampler->given[parameter] : UNKNOWN;
}

/* sizes.c */

/* Fills `sampler->sizes` with solutions of the function's shape constraints. This forgets what is
 * kept about the module's functions. */
void choose_sizes(Sampler *sampler, pleat_module *module, const Op *function,
                  const pleat_call *call);

/* buffers.c */

/* The arguments of a call: the input's values, with each buffer laid out in memory. */
Fact *lay_out_arguments(Context *context, Types parameters, const TrialInput *input);
/* The parameters of a function that may share memory, as in TrialInput. `origin` is NULL, or an
 * earlier version in which some of them were still tensors. */
uint64_t overlappable_parameters(const Op *function, const Op *origin);

/* behaviour.c */

typedef enum Ending {
    RETURNED,
    /* An assertion failed, which is a thing that a program may be meant to do. */
    ASSERTED,
    WENT_UNDEFINED,
    /* Of steps, memory or stack. */
    RAN_OUT,
    /* It reached an op without semantics. */
    GOT_STUCK,
} Ending;

/* One version of the function. */
typedef struct Subject {
    Module *module;
    const Op *function;
    /* With 0 there is no limit, and the fast loop is used. */
    int64_t step_limit;
    /* The most bytes in one array, or 0 for no limit. */
    int64_t byte_limit;
    /* As in Machine. */
    Watcher watcher;
    /* An early version of the module, whose declarations say what a callee is given. */
    const Module *declarations;
    /* NULL unless the function is lowered, and is called by this signature instead of its own. */
    const Type *signature;
    /* NULL, or what compiles its hot code. */
    Toolchain *toolchain;
} Subject;

typedef struct Global {
    const Op *symbol;
    Fact contents;
    /* Unknown, and NULL, unless the input has given it its first contents. */
    Fact input;
    const Type *type;
} Global;

/* What a run has met that its arguments do not decide. */
typedef enum Dependence {
    ON_STATE = 1 << 0,
    ON_LOOP_ORDER = 1 << 1,
    /* On a function that is only declared, or a global that other modules set. */
    ON_OTHER_MODULES = 1 << 2,
} Dependence;

typedef struct Behaviour {
    const Subject *subject;
    Ending ending;
    /* Unless it returned. */
    Failure failure;
    int64_t steps;
    /* Some op allowed any result, so other runs would be right too. */
    bool has_chosen_freely;
    /* Its assertion was a call of `abort`. */
    bool has_aborted;
    Dependence dependences;
    /* The ops that combined floats in an order of their own choice. */
    OpList reordering_ops;
    /* What it printed, and a line for each call of a declared function. */
    String output;
    /* The arguments are as the run left them. */
    Fact *arguments, *results;
    /* By name, a Global for each that the run has used and that other modules can see. */
    Table globals;
} Behaviour;

INLINE const Type *subject_type(const Subject *subject)
{
    return subject->signature ? subject->signature : function_type_of(subject->function);
}

const Behaviour *observe(const Subject *subject, const TrialInput *input);

/* globals.c */

/* Of a global. NULL for most other ops. */
const Type *declared_type(const Op *global);
bool is_global(const Op *op);
bool can_change(const Op *global);
bool is_public_global(const Module *module, const Op *op);
/* NULL unless a value of this type can stand for what other modules leave in the global. */
const Type *type_from_outside(const Subject *subject, const Op *global, bool is_external);
Fact contents_from_outside(Context *context, const Op *global, const Type *type,
                           const TrialInput *input);
/* Unknown if the module does not say. */
Fact initial_contents(Module *module, const Op *global);

/* events.c */

/* Stands in for a function that has no body: notes the call in the output, and gives results that
 * depend on the arguments, and on how many such calls came before. */
void call_as_event(Eval *eval, const Op *declaration, const Module *declarations,
                   const TrialInput *input, uint64_t earlier_events);

/* signatures.c */

/* Where the second version puts a result of the first. */
typedef struct Outlet {
    enum { AS_RESULT, IN_NEW_PARAMETER, IN_SOME_ARGUMENT } kind;
    size_t number;
} Outlet;

typedef struct Pair {
    Subject before, after;
    /* The first version or, if that is lowered, what it was lowered from. */
    const Op *prototype;
    /* One for each result of the first version. */
    const Outlet *outlets;
    /* A float may differ by this times the largest magnitude in its value. */
    double tolerance;
    /* The second version's limits grow with what the first has done. */
    bool scales_limits;
    /* The first version's flags let anything stand for its NaNs or its infinities. */
    bool excuses_non_finite;
} Pair;

typedef struct Prelude {
    Pair pair;
    /* For each of its versions. */
    TrialInput inputs[2];
} Prelude;

/* Whether the two hold the same elements, as a tensor and its buffer do, or a defined type and its
 * representation. */
bool types_correspond(const Type *before, const Type *after);
/* Whether the types are the same, but for integers in place of indices. */
bool takes_same_values(Types given, Types taken);
/* Whether other modules can name a function or a global. */
bool is_exported(const Op *symbol);
/* The name of a lowered function, or of the one that it wraps. */
String unlowered_name(const Op *function);
/* The signature by which a lowered function can be called in place of one of that type, or NULL. */
const Type *lowered_signature(Context *context, const Type *type, const Op *function);
/* Sets the signatures and the outlets. False if the second signature is no lowering of the first.
 */
bool match_signatures(Pair *pair);
/* NULL unless the second version takes fewer shapes for that parameter. Else those that both take.
 */
const Type *narrowed_parameter(const Pair *pair, size_t i);
/* Whether the arguments have shapes that the second version takes. */
bool second_accepts(const Pair *pair, const TrialInput *input);
/* The input, with room for each result that the second version writes to a parameter. */
TrialInput with_out_parameters(const Pair *pair, const TrialInput *input, const Behaviour *before);

/* taint.c */

/* The parts of a behaviour that may depend on the results of some ops. */
typedef struct TaintReach {
    bool *results, *arguments;
    bool output, globals;
    /* Those results may decide which ops run. */
    bool control;
    /* The gap above 1 in the coarsest format that a loose op rounds to. */
    double epsilon;
    int64_t steps;
} TaintReach;

/* From the run's reordering ops and, with `counts_flags`, from ops with `fastmath` flags. */
TaintReach rounding_reach(const Behaviour *behaviour, bool counts_flags);
/* The numbers that some `fastmath` flag of the function, or of one that it calls, rules out. */
NonFinite assumed_away_by(const Subject *subject);
/* From ops that may give any result. */
TaintReach choice_reach(const Subject *subject, OpList choosers);

/* refinement.c */

typedef enum Verdict {
    AGREES,
    /* The first version has undefined behaviour. */
    IS_VACUOUS,
    /* The input shows nothing: it is too costly for the first version, or leaves that a choice. */
    IS_INCONCLUSIVE,
    /* A difference may hide here, so the function cannot pass. */
    IS_UNDECIDED,
    DIFFERS,
    VERDICT_COUNT,
} Verdict;

typedef struct Finding {
    Verdict verdict;
    /* What differs and what each version made of it, or only why there is no agreement. */
    const char *what, *before, *after;
    /* They differ by more than rounding, which only a tame input can show. */
    bool exceeds_rounding;
    /* They differ in a value that no free choice of the first version reaches. */
    bool exceeds_choices;
    /* They differ only where loose arithmetic has given the first a NaN or an infinity. */
    bool is_off_scale;
    /* How the first version ended, and what either depends on. */
    Ending ending;
    Dependence dependences;
    /* The work of the first version's run, and all the work. */
    int64_t first_steps, steps;
    /* What the two did, if both were run. */
    const Behaviour *runs[2];
} Finding;

bool is_nan_of(const Type *type, Fact fact);
bool scalar_refines(Context *context, const Type *type, Fact before, Fact after);
/* What may differ between two runs. Either may be NULL. */
typedef struct Excuses {
    /* For each version, what may be rounded otherwise. */
    const TaintReach *rounding;
    /* What the first version was free to choose, which is not compared. */
    const TaintReach *choices;
} Excuses;

/* Compares what two runs that ended alike have left. */
Finding compare_behaviours(const Pair *pair, const TrialInput *input, const Behaviour *before,
                           const Behaviour *after, Excuses excuses);
/* Compares what a public global holds at first. */
Finding compare_initial_contents(Module *first, Module *second, const Op *global);

/* output.c */

/* The first line that the second has printed otherwise, if there is one. Numbers with a fraction
 * may differ by `tolerance` times the largest in their line. */
Finding compare_outputs(Context *context, String before, String after, double tolerance);

/* gray_areas.c */

typedef enum GrayAreas {
    READS_NAN_BITS = 1 << 0,
    MAP_DIVIDES_BY_NEGATIVE = 1 << 1,
    MAP_OVERFLOWS = 1 << 2,
    HAS_VIRTUAL_TENSOR = 1 << 3,
    SKIPS_LONG_NEST = 1 << 4,
} GrayAreas;

/* These run the function again to find them, or the ops that choose freely. */
GrayAreas gray_areas_of_run(const Subject *subject, const TrialInput *input);
OpList choosers_of_run(const Subject *subject, const TrialInput *input);

/* trial.c */

/* Runs both versions. */
Finding try_input(const Pair *pair, const TrialInput *input);

/* shrink.c */

/* Makes an input on which the two differ simpler, in place. It keeps what the user has fixed. */
void shrink_input(const Pair *pair, const Sampler *sampler, TrialInput *input);

/* search.c */

typedef LIST(Pair) PairList;

/* What has been found out about one function. */
typedef struct Search {
    Pair pair;
    Sampler sampler;
    const pleat_check_options *options;
    pleat_check_progress progress;
    pleat_module *second_module;
    uint64_t overlappable;
    /* Other functions that use some of the same globals. */
    PairList partners;

    int64_t tried, counts[VERDICT_COUNT];
    /* Why the first input of each kind came out so. */
    char reasons[VERDICT_COUNT][256];
    Dependence dependences;
    /* A run of the first version has outlasted even the most generous limits. */
    bool is_endless;
    /* Some input on which they agree has elements in all of its arrays. */
    bool has_full_agreement;
    /* Of the tame inputs, how many more have agreed than were off the scale. */
    int64_t tame_balance;
    /* Every input was tried, or the solver has shown that none differs. */
    bool was_exhaustive, is_proved_by_solver;
    /* It has shown that at least for buffers that do not overlap. */
    bool is_proved_apart;
    bool is_refuted_by_solver;
    /* NULL unless the solver was asked and could not tell. */
    const char *why_unproved;
    /* If one differs. */
    TrialInput counterexample;
} Search;

void search_for_difference(Search *search);
void announce_activity(const Search *search, const char *activity);

/* report.c. What they return is in scratch memory. */

pleat_comparison comparison_of(Search *search, const pleat_options *options);
void put_comparison(Text *text, const pleat_comparison *comparison);
/* A copy with all that it points to in the arena. */
pleat_comparison comparison_copy(Arena *arena, pleat_comparison comparison);
