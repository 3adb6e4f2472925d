/* Pairs the functions of two modules, has each pair compared, and sums up. */
#include "interp/equivalence/check.h"

#include "interp/equivalence/digest.h"
#include "interp/equivalence/references.h"
#include "ops/ir/symbol_table.h"

enum { CHECK_VERDICTS = PLEAT_CHECK_NOT_COMPARED + 1 };

/* A function of the first module, and its namesake or NULL. */
typedef struct Namesakes {
    const Op *function, *counterpart;
    /* Of the function's module. */
    const References *references;
    /* The user's arguments are for this one. */
    bool is_chosen;
    /* NULL unless it is compared only for what that function leaves in their globals. */
    const Op *writer;
} Namesakes;

typedef struct Checker {
    Context *context;
    pleat_module *before, *after;
    pleat_check_options options;
    /* What the samplers of all functions start from. */
    Sampler sampler;
    pleat_sink sink;
    LIST(Namesakes) functions;
    /* By address: the functions that some op names. */
    Table named_functions;
    pleat_check_progress progress;
    /* How many functions came out each way, and the first that did. */
    size_t counts[CHECK_VERDICTS];
    const Op *firsts[CHECK_VERDICTS];
} Checker;

static bool is_defined_function(const Op *op)
{
    return op && op_has(op, FUNCTION) && has_body(op);
}

/* What the function was in an earlier version, which may be NULL. NULL if it was not there. */
static const Op *earlier_function(const pleat_module *version, const Op *function)
{
    if (!version)
        return NULL;
    const Op *op =
        symbol_in(version->module->context, version->module->top, unlowered_name(function));
    return is_defined_function(op) ? op : NULL;
}

static const Op *prototype_of(const Checker *checker, const Op *function)
{
    const Op *earlier =
        convention_of(function) ? earlier_function(checker->options.unlowered, function) : NULL;
    return earlier && !convention_of(earlier) ? earlier : function;
}

/* A function in a device's module is compared as part of those that launch or call it. */
static bool is_entry(const Checker *checker, const Op *op)
{
    bool is_on_device = op_parent(op)->info->dialect != checker->before->module->top->info->dialect;
    return is_public_function(op) && is_exported(op) &&
           !(is_on_device && table_find(&checker->named_functions, KEY_AT(&op)));
}

static Pair pair_of(const Checker *checker, const Op *op, const Op *counterpart)
{
    Module *first = checker->before->module;
    const Module *declarations =
        checker->options.unlowered ? checker->options.unlowered->module : first;
    Toolchain *toolchain = &checker->before->owner->toolchain;
    return (Pair){
        {first, op, .declarations = declarations, .toolchain = toolchain},
        {checker->after->module, counterpart, .declarations = declarations, .toolchain = toolchain},
        prototype_of(checker, op),
        .tolerance = checker->options.tolerance};
}

/* The type of a parameter for which no value can be made, or NULL. */
static const Type *undrawable_parameter(Context *context, const Pair *pair)
{
    Types parameters = subject_type(&pair->before)->inputs;
    for (size_t i = 0; i < parameters.count; i++)
        if (!can_draw(context, parameters.items[i]))
            return parameters.items[i];
    return NULL;
}

/* The other entries that may leave something in a global for this one to find. */
static PairList partners_of(const Checker *checker, const Namesakes *namesakes)
{
    Context *context = checker->context;
    PairList partners = {0};
    MemberSet sharers = {0};
    if (namesakes->writer)
        table_insert(&context->scratch, &sharers, symbol_name(namesakes->writer))->value =
            (Op *)namesakes->writer;
    else
        sharers = sharers_of_state(namesakes->references, namesakes->function);
    for (uint32_t i = 0; i < sharers.count; i++) {
        const Op *op = sharers.entries[i].value;
        const Op *counterpart =
            symbol_in(context, op_parent(namesakes->counterpart), symbol_name(op));
        if (op == namesakes->function || !is_entry(checker, op) ||
            !is_defined_function(counterpart))
            continue;
        Pair pair = pair_of(checker, op, counterpart);
        if (match_signatures(&pair) && !undrawable_parameter(context, &pair))
            LIST_PUSH(&context->scratch, &partners, pair);
    }
    return partners;
}

/* Arguments that keep to the shapes which both versions take. */
static pleat_call narrowing_call(Context *context, const Pair *pair)
{
    size_t count = subject_type(&pair->before)->inputs.count;
    pleat_argument *arguments = SCRATCH(context, pleat_argument, count);
    pleat_call call = {.arguments = arguments};
    for (size_t i = 0; i < count; i++) {
        const Type *type = narrowed_parameter(pair, i);
        arguments[i].text = type ? type_text(type) : "?";
        call.argument_count = type ? i + 1 : call.argument_count;
    }
    return call;
}

static void fix_arguments(Search *search, pleat_module *module, const pleat_call *users)
{
    Context *context = search->sampler.context;
    const Op *function = search->pair.prototype;
    pleat_call narrowing = narrowing_call(context, &search->pair);
    const pleat_call *calls[] = {users, &narrowing};
    size_t count = function_type_of(function)->inputs.count;
    Fact *given = NULL;
    for (size_t k = 0; k < COUNT_OF(calls); k++) {
        if (calls[k]->argument_count == 0)
            continue;
        Fact *facts = bind_arguments(module->module, function_of(context, function), calls[k],
                                     search->sampler.vscale);
        for (size_t i = 0; given && i < count; i++)
            facts[i] = given[i].kind == FACT_UNKNOWN ? facts[i] : given[i];
        given = facts;
    }
    search->sampler.given = given;
    choose_sizes(&search->sampler, module, function, users->argument_count ? users : &narrowing);
}

static pleat_comparison compare_by_search(const Checker *checker, const Namesakes *namesakes,
                                          Pair pair)
{
    const pleat_check_options *options = &checker->options;
    const Op *function = pair.prototype;
    pleat_module *module =
        function == pair.before.function ? checker->before : (pleat_module *)options->unlowered;
    pleat_call call = {.arguments = options->arguments,
                       .argument_count = namesakes->is_chosen ? options->argument_count : 0};
    Search search = {pair,           checker->sampler,
                     options,        checker->progress,
                     checker->after, .partners = partners_of(checker, namesakes)};
    if (!options->forbids_overlap)
        search.overlappable =
            overlappable_parameters(function, earlier_function(options->origin, function));
    fix_arguments(&search, module, &call);
    search_for_difference(&search);
    return comparison_of(&search, &checker->before->owner->options);
}

/* A function of another dialect, or a later stage of a pipeline, may have a convention of its own.
 */
static pleat_comparison signature_mismatch(const Checker *checker, const Pair *pair)
{
    bool may_be_lowered = checker->options.origin || pair->before.function->info->dialect !=
                                                         pair->after.function->info->dialect;
    return (pleat_comparison){
        .verdict = may_be_lowered ? PLEAT_CHECK_NOT_COMPARED : PLEAT_CHECK_DIFFERS,
        .summary = may_be_lowered ? "not compared: the two types cannot be matched"
                                  : "differs in its type",
        .before = type_text(subject_type(&pair->before)),
        .after = type_text(subject_type(&pair->after)),
    };
}

static pleat_comparison not_compared(Context *context, const char *why, const char *name)
{
    Text text = text_in(&context->scratch);
    put_format(&text, "not compared: %s '%s'", why, name);
    return (pleat_comparison){.verdict = PLEAT_CHECK_NOT_COMPARED,
                              .summary = text_string(&text).bytes};
}

static pleat_comparison compare_functions(const Checker *checker, const Namesakes *namesakes)
{
    Context *context = checker->context;
    const Op *op = namesakes->function;
    const Op *counterpart = namesakes->counterpart;
    if (op_has(op, FOREIGN) || (counterpart && op_has(counterpart, FOREIGN)))
        return not_compared(context, "there are no semantics for",
                            op_name(op_has(op, FOREIGN) ? op : counterpart));
    if (!is_defined_function(counterpart))
        return (pleat_comparison){.verdict = PLEAT_CHECK_DIFFERS,
                                  .summary = "differs: the second module does not define it"};
    Pair pair = pair_of(checker, op, counterpart);
    if (!match_signatures(&pair))
        return signature_mismatch(checker, &pair);
    const Type *undrawable = undrawable_parameter(context, &pair);
    if (undrawable)
        return not_compared(context, "no value can be made for", type_text(undrawable));
    NonFinite assumed_away = assumed_away_by(&pair.before);
    NonFinite added = assumed_away_by(&pair.after) & ~assumed_away;
    if (added)
        return not_compared(context, "only the second version has the flag",
                            added & A_NAN ? "nnan" : "ninf");
    pair.excuses_non_finite = assumed_away;
    return compare_by_search(checker, namesakes, pair);
}

static void deliver(Checker *checker, const Op *op, const pleat_comparison *comparison)
{
    Text report = text_in(&checker->context->scratch);
    put_comparison(&report, comparison);
    if (checker->sink.write)
        checker->sink.write(checker->sink.target, report.bytes, report.length);
    if (checker->options.report)
        checker->options.report(comparison, checker->options.report_target);
    if (checker->counts[comparison->verdict]++ == 0)
        checker->firsts[comparison->verdict] = op;
}

static void check_function(Checker *checker, const Namesakes *namesakes)
{
    Context *context = checker->context;
    Temporaries mark = temporaries_mark(context);
    String name = symbol_name(namesakes->counterpart ?: namesakes->function);
    checker->progress.function = arena_string(&context->scratch, name).bytes;
    checker->progress.number++;
    pleat_comparison comparison = compare_functions(checker, namesakes);
    stop_if_cancelled(context);
    comparison.function = checker->progress.function;
    deliver(checker, namesakes->function, &comparison);
    temporaries_drop(context, mark);
}

/* Other modules can read it, whether or not a function here does. It is not reported if it
 * agrees. */
static void check_global(Checker *checker, const Op *global)
{
    Context *context = checker->context;
    Temporaries mark = temporaries_mark(context);
    Finding finding =
        compare_initial_contents(checker->before->module, checker->after->module, global);
    if (finding.verdict != AGREES) {
        bool differs = finding.verdict == DIFFERS;
        Text summary = text_in(&context->scratch);
        put(&summary, differs ? "differs from the start in " : "not compared: ");
        put(&summary, finding.what);
        pleat_comparison comparison = {
            .function = arena_string(&context->scratch, symbol_name(global)).bytes,
            .verdict = differs ? PLEAT_CHECK_DIFFERS : PLEAT_CHECK_NOT_COMPARED,
            .summary = text_string(&summary).bytes,
            .before = finding.before,
            .after = finding.after};
        deliver(checker, global, &comparison);
    }
    temporaries_drop(context, mark);
}

static bool is_module(const Op *op)
{
    return op && op_has(op, SYMBOL_TABLE) && op_has(op, GRAPH) && op_body(op, 0);
}

/* The next module without a name, from this op on. */
static const Op *next_unnamed_module(const Op *op)
{
    while (op && !(is_module(op) && symbol_name(op).length == 0))
        op = op->next;
    return op;
}

/* A wrapper that lowering has added must do what the function did, too. */
static void add_with_wrapper(Checker *checker, Namesakes namesakes)
{
    Context *context = checker->context;
    const Op *counterpart = namesakes.counterpart;
    LIST_PUSH(&context->scratch, &checker->functions, namesakes);
    if (!counterpart || !convention_of(counterpart) || convention_of(namesakes.function))
        return;
    Text name = text_in(&context->scratch);
    put(&name, convention_of(counterpart)->wrapper_prefix);
    put_string(&name, symbol_name(namesakes.function));
    namesakes.counterpart = symbol_in(context, op_parent(counterpart), text_string(&name));
    if (is_defined_function(namesakes.counterpart))
        LIST_PUSH(&context->scratch, &checker->functions, namesakes);
}

static void note_named_functions(Op *op, void *data)
{
    Checker *checker = data;
    for (uint32_t i = 0; i < op->info->signature->attributes.count; i++) {
        const Attr *attr = op_attributes(op)[i];
        const Op *named =
            attr && attr->kind == ATTR_SYMBOL ? symbol_resolve(checker->context, op, attr) : NULL;
        if (!named || !op_has(named, FUNCTION))
            continue;
        const Op **key = COPY_ARRAY(&checker->context->scratch, &named, 1);
        table_insert(&checker->context->scratch, &checker->named_functions, KEY_AT(key))->value =
            key;
    }
}

/* A function of another dialect cannot be run, so it passes only as it is. One that is gone was
 * most likely a script of transformations. */
static bool is_changed_foreign_function(Context *context, const Op *op, const Op *counterpart)
{
    bool has_code = op_has(op, FOREIGN) && op_region_count(op) > 0 && op_body(op, 0);
    return has_code && counterpart && !symbol_is_private(op) &&
           !digests_equal(op_digest(context, op), op_digest(context, counterpart));
}

static const References *new_references(Context *context, const Op *module)
{
    References references = references_in(context, &context->scratch, module);
    return COPY_ARRAY(&context->scratch, &references, 1);
}

/* Modules inside are paired by their names, or else in order. `other` may be NULL. */
static void pair_functions(Checker *checker, const Op *module, const Op *other)
{
    const Op *unnamed = other ? next_unnamed_module(op_body(other, 0)->first) : NULL;
    const References *references = new_references(checker->context, module);
    EACH_OP (op, op_body(module, 0)) {
        String name = symbol_name(op);
        const Op *counterpart =
            other && name.length ? symbol_in(checker->context, other, name) : NULL;
        if (is_module(op) && name.length == 0 && unnamed) {
            counterpart = unnamed;
            unnamed = next_unnamed_module(unnamed->next);
        }
        if (is_module(op))
            pair_functions(checker, op, is_module(counterpart) ? counterpart : NULL);
        else if (is_entry(checker, op) ||
                 is_changed_foreign_function(checker->context, op, counterpart))
            add_with_wrapper(checker, (Namesakes){op, counterpart, references});
    }
}

/* What the entry leaves in a private global shows only in the functions that read it. */
static void pair_entry(Checker *checker, const Op *entry)
{
    Context *context = checker->context;
    const Op *other = checker->after->module->top;
    const References *references = new_references(context, op_parent(entry));
    add_with_wrapper(checker, (Namesakes){entry, symbol_in(context, other, symbol_name(entry)),
                                          references, .is_chosen = true});
    MemberSet sharers = sharers_of_state(references, entry);
    for (uint32_t i = 0; i < sharers.count; i++) {
        const Op *op = sharers.entries[i].value;
        const Op *counterpart = symbol_in(context, other, symbol_name(op));
        if (op != entry && is_entry(checker, op) && counterpart)
            add_with_wrapper(checker, (Namesakes){op, counterpart, references, .writer = entry});
    }
}

static void conclude(const Checker *checker)
{
    Context *context = checker->context;
    size_t differing = checker->counts[PLEAT_CHECK_DIFFERS];
    size_t undecided = checker->counts[PLEAT_CHECK_NOT_COMPARED];
    if (differing > 0 && is_global(checker->firsts[PLEAT_CHECK_DIFFERS]))
        fail(context, STATUS_FAILED, checker->firsts[PLEAT_CHECK_DIFFERS]->position,
             "a public global differs");
    if (differing > 0)
        fail(context, STATUS_FAILED, checker->firsts[PLEAT_CHECK_DIFFERS]->position,
             "%zu function%s", differing, differing == 1 ? " differs" : "s differ");
    if (undecided > 0 && is_global(checker->firsts[PLEAT_CHECK_NOT_COMPARED]))
        fail(context, STATUS_LIMIT, checker->firsts[PLEAT_CHECK_NOT_COMPARED]->position,
             "a public global could not be compared");
    if (undecided > 0)
        fail(context, STATUS_LIMIT, checker->firsts[PLEAT_CHECK_NOT_COMPARED]->position,
             "%zu function%s could not be compared", undecided, undecided == 1 ? "" : "s");
    if (checker->counts[PLEAT_CHECK_PROVED] + checker->counts[PLEAT_CHECK_NO_DIFFERENCE] == 0)
        fail(context, STATUS_USAGE, NOWHERE, "there is no public function to check");
}

static void check_modules(void *data)
{
    Checker *checker = data;
    Module *before = checker->before->module;
    Module *after = checker->after->module;
    survey_module(&checker->sampler, before);
    survey_module(&checker->sampler, after);
    if (checker->options.entry || checker->options.argument_count > 0) {
        pair_entry(checker, find_entry(before, checker->options.entry)->op);
    } else {
        EACH_OP (op, op_body(before->top, 0))
            if (is_public_global(before, op))
                check_global(checker, op);
        op_walk(before->top, note_named_functions, checker);
        pair_functions(checker, before->top, after->top);
    }
    checker->progress.count = checker->functions.count;
    for (uint32_t i = 0; i < checker->functions.count; i++)
        check_function(checker, &checker->functions.items[i]);
    conclude(checker);
}

pleat_status pleat_check(pleat_module *before, pleat_module *after,
                         const pleat_check_options *options, pleat_sink sink)
{
    pleat_check_options chosen = options ? *options : (pleat_check_options){0};
    pleat_module *copies[] = {before, after, (pleat_module *)chosen.origin,
                              (pleat_module *)chosen.unlowered};
    pleat_status status = gather_modules(copies, COUNT_OF(copies));
    if (status != PLEAT_OK)
        return status;
    pleat_context *owner = copies[0]->owner;
    copies[0]->module->varies_loop_order = copies[1]->module->varies_loop_order = true;
    /* Passes regroup sums and products freely, which changes only where they overflow. */
    copies[1]->module->wraps_maps = true;
    copies[0]->module->trusts_hints = true;
    chosen.origin = copies[2];
    chosen.unlowered = copies[3];
    /* A scalable argument that is given fixes the scale. */
    int64_t vscale = larger(owner->options.vscale, chosen.argument_count > 0);
    Checker checker = {owner->context,
                       copies[0],
                       copies[1],
                       chosen,
                       {owner->context, vscale, chosen.tries_poison, chosen.seed},
                       sink};
    status = api_attempt(owner, check_modules, &checker);
    owner_release(owner);
    return status;
}
