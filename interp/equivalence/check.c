/* Pairs the functions of two modules, has each pair compared, and sums up. */
#include "interp/equivalence/check.h"

#include "ops/ir/symbol_table.h"

enum { CHECK_VERDICTS = PLEAT_CHECK_NOT_COMPARED + 1 };

/* A function of the first module, and its namesake or NULL. */
typedef struct Namesakes {
    const Op *function, *counterpart;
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

static pleat_comparison compare_by_search(const Checker *checker, Pair pair)
{
    const pleat_check_options *options = &checker->options;
    const Op *function = pair.prototype;
    pleat_module *module =
        function == pair.before.function ? checker->before : (pleat_module *)options->unlowered;
    pleat_call call = {.arguments = options->arguments, .argument_count = options->argument_count};
    Search search = {pair, checker->sampler, options, checker->progress, checker->after};
    if (call.argument_count > 0)
        search.sampler.given = bind_arguments(
            module->module, function_of(checker->context, function), &call, search.sampler.vscale);
    if (!options->forbids_overlap)
        search.overlappable =
            overlappable_parameters(function, earlier_function(options->origin, function));
    choose_sizes(&search.sampler, module, function, &call);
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

static pleat_comparison compare_functions(const Checker *checker, const Op *op,
                                          const Op *counterpart)
{
    if (counterpart && op_has(counterpart, FOREIGN))
        return not_compared(checker->context, "there are no semantics for", op_name(counterpart));
    if (!is_defined_function(counterpart))
        return (pleat_comparison){.verdict = PLEAT_CHECK_DIFFERS,
                                  .summary = "differs: the second module does not define it"};
    Module *first = checker->before->module;
    const Module *declarations =
        checker->options.unlowered ? checker->options.unlowered->module : first;
    Toolchain *toolchain = &checker->before->owner->toolchain;
    Pair pair = {
        {first, op, .declarations = declarations, .toolchain = toolchain},
        {checker->after->module, counterpart, .declarations = declarations, .toolchain = toolchain},
        prototype_of(checker, op),
        .tolerance = checker->options.tolerance};
    if (!match_signatures(&pair))
        return signature_mismatch(checker, &pair);
    Types parameters = subject_type(&pair.before)->inputs;
    for (size_t i = 0; i < parameters.count; i++)
        if (!can_draw(parameters.items[i]))
            return not_compared(checker->context, "no value can be made for",
                                type_text(parameters.items[i]));
    return compare_by_search(checker, pair);
}

static void check_function(Checker *checker, const Op *op, const Op *counterpart)
{
    Context *context = checker->context;
    Temporaries mark = temporaries_mark(context);
    String name = symbol_name(counterpart ? counterpart : op);
    checker->progress.function = arena_string(&context->scratch, name).bytes;
    checker->progress.number++;
    pleat_comparison comparison = compare_functions(checker, op, counterpart);
    stop_if_cancelled(context);
    comparison.function = checker->progress.function;
    Text report = text_in(&context->scratch);
    put_comparison(&report, &comparison);
    if (checker->sink.write)
        checker->sink.write(checker->sink.target, report.bytes, report.length);
    if (checker->options.report)
        checker->options.report(&comparison, checker->options.report_target);
    if (checker->counts[comparison.verdict]++ == 0)
        checker->firsts[comparison.verdict] = op;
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

static void add_pair(Checker *checker, const Op *function, const Op *counterpart)
{
    LIST_PUSH(&checker->context->scratch, &checker->functions, (Namesakes){function, counterpart});
}

/* A wrapper that lowering has added must do what the function did, too. */
static void add_with_wrapper(Checker *checker, const Op *function, const Op *counterpart)
{
    Context *context = checker->context;
    add_pair(checker, function, counterpart);
    if (!counterpart || !convention_of(counterpart) || convention_of(function))
        return;
    Text name = text_in(&context->scratch);
    put(&name, convention_of(counterpart)->wrapper_prefix);
    put_string(&name, symbol_name(function));
    const Op *wrapper = symbol_in(context, op_parent(counterpart), text_string(&name));
    if (is_defined_function(wrapper))
        add_pair(checker, function, wrapper);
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

/* A function in a device's module is compared as part of those that launch or call it. */
static bool is_entry(const Checker *checker, const Op *op)
{
    bool is_on_device = op_parent(op)->info->dialect != checker->before->module->top->info->dialect;
    return is_public_function(op) && is_exported(op) &&
           !(is_on_device && table_find(&checker->named_functions, KEY_AT(&op)));
}

/* Modules inside are paired by their names, or else in order. `other` may be NULL. */
static void pair_functions(Checker *checker, const Op *module, const Op *other)
{
    const Op *unnamed = other ? next_unnamed_module(op_body(other, 0)->first) : NULL;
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
        else if (is_entry(checker, op))
            add_with_wrapper(checker, op, counterpart);
    }
}

static void conclude(const Checker *checker)
{
    Context *context = checker->context;
    size_t differing = checker->counts[PLEAT_CHECK_DIFFERS];
    size_t undecided = checker->counts[PLEAT_CHECK_NOT_COMPARED];
    if (differing > 0)
        fail(context, STATUS_FAILED, checker->firsts[PLEAT_CHECK_DIFFERS]->position,
             "%zu function%s", differing, differing == 1 ? " differs" : "s differ");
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
        const Op *entry = find_entry(before, checker->options.entry)->op;
        const Op *counterpart = symbol_in(checker->context, after->top, symbol_name(entry));
        add_with_wrapper(checker, entry, counterpart);
    } else {
        op_walk(before->top, note_named_functions, checker);
        pair_functions(checker, before->top, after->top);
    }
    checker->progress.count = checker->functions.count;
    for (uint32_t i = 0; i < checker->functions.count; i++)
        check_function(checker, checker->functions.items[i].function,
                       checker->functions.items[i].counterpart);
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
