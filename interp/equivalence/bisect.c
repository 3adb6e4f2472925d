/* Compares each version of a module with the one before, up to the first that differs. A pipeline
 * may mend what it broke, so every step is taken in order. */
#include "interp/equivalence/check.h"
#include "ops/ir/symbol_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct Bisector {
    pleat_context *owner;
    pleat_check_options options;
    pleat_sink sink;
    pleat_bisection *bisection;
    LIST(pleat_step) steps;
    /* Of the last step. */
    LIST(pleat_comparison) comparisons;
    pleat_status keeping_status;
    /* The first version, and the latest with its digest. */
    pleat_module *origin, *latest;
    XXH128_hash_t digest;
    /* NULL until the functions have been lowered, and then the version before that. */
    pleat_module *unlowered;
    /* The pass that the last dump has announced, if that was printed before a pass. */
    const char *announced_pass;
} Bisector;

static void add_to_digest(void *state, const char *bytes, size_t length)
{
    XXH3_128bits_update(state, bytes, length);
}

/* Of its printed form, which may be too long to keep. */
static pleat_status take_digest(pleat_module *module, XXH128_hash_t *digest)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    pleat_status status = pleat_print(module, 0, (pleat_sink){add_to_digest, &state});
    *digest = XXH3_128bits_digest(&state);
    return status;
}

static void write_heading(const Bisector *bisector, const pleat_step *step, bool is_changed)
{
    Text heading = text_in(&bisector->owner->context->scratch);
    put_format(&heading, "after %s", step->pass);
    if (step->symbol)
        put_format(&heading, " on @%s", step->symbol);
    put(&heading, is_changed ? ":\n" : ": unchanged\n");
    if (bisector->sink.write)
        bisector->sink.write(bisector->sink.target, heading.bytes, heading.length);
}

static void start_step(Bisector *bisector, pleat_step step, bool is_changed)
{
    Arena *arena = &bisector->owner->context->arena;
    step.pass = arena_string(arena, string_of(step.pass)).bytes;
    write_heading(bisector, &step, is_changed);
    LIST_PUSH(arena, &bisector->steps, step);
    memset(&bisector->comparisons, 0, sizeof bisector->comparisons);
}
DEFINE_JOB_3(start_step, Bisector *, pleat_step, bool)

static void keep_comparison(Bisector *bisector, const pleat_comparison *comparison)
{
    Arena *arena = &bisector->owner->context->arena;
    LIST_PUSH(arena, &bisector->comparisons, comparison_copy(arena, *comparison));
    LIST_LAST(bisector->steps).comparisons = bisector->comparisons.items;
    LIST_LAST(bisector->steps).comparison_count = bisector->comparisons.count;
}
DEFINE_JOB_2(keep_comparison, Bisector *, const pleat_comparison *)

static void relay_comparison(const pleat_comparison *comparison, void *target)
{
    Bisector *bisector = target;
    if (bisector->keeping_status == PLEAT_OK)
        bisector->keeping_status =
            api_attempt(bisector->owner, JOB(keep_comparison, bisector, comparison));
    if (bisector->options.report)
        bisector->options.report(comparison, bisector->options.report_target);
}

static void relay_progress(const pleat_check_progress *progress, void *target)
{
    const Bisector *bisector = target;
    pleat_check_progress within_step = *progress;
    within_step.pass = LIST_LAST(bisector->steps).pass;
    if (bisector->options.progress)
        bisector->options.progress(&within_step, bisector->options.report_target);
}

static const char *relay_harness(pleat_module *harness, void *target)
{
    const Bisector *bisector = target;
    return bisector->options.save_harness(harness, bisector->options.report_target);
}

/* A public function at the top of the module can be checked alone. */
static bool is_entry(const pleat_module *module, const char *symbol)
{
    EACH_OP (op, op_body(module->module->top, 0))
        if (string_is(symbol_name(op), symbol))
            return is_public_function(op) && is_exported(op);
    return false;
}

static pleat_status check_step(Bisector *bisector, pleat_module *after)
{
    pleat_step *step = &LIST_LAST(bisector->steps);
    pleat_bisection *bisection = bisector->bisection;
    pleat_check_options options = bisector->options;
    options.origin = bisector->origin;
    options.unlowered = bisector->unlowered;
    options.report = relay_comparison;
    options.progress = relay_progress;
    options.save_harness = options.save_harness ? relay_harness : NULL;
    options.report_target = bisector;
    if (step->symbol && !options.entry && options.argument_count == 0 &&
        is_entry(bisector->latest, step->symbol))
        options.entry = step->symbol;
    step->status = pleat_check(bisector->latest, after, &options, bisector->sink);
    if (step->status == PLEAT_FAILED) {
        bisection->wrong_pass = step->pass;
        bisection->before = bisector->latest;
        bisection->after = after;
    }
    if (step->status == PLEAT_LIMIT && !bisection->uncompared_pass)
        bisection->uncompared_pass = step->pass;
    if (bisector->keeping_status != PLEAT_OK)
        return bisector->keeping_status;
    return step->status == PLEAT_LIMIT ? PLEAT_OK : step->status;
}

/* Unless the bisection has it. This keeps the diagnostics, as pleat_module_free would not. */
static void drop_version(const Bisector *bisector, pleat_module *module)
{
    const pleat_bisection *bisection = bisector->bisection;
    if (module && module != bisection->before && module != bisection->after)
        owner_release(module->owner);
}

static bool is_lowered(const pleat_module *module)
{
    EACH_OP (op, op_body(module->module->top, 0))
        if (is_public_function(op) && convention_of(op))
            return true;
    return false;
}

static void set_latest(Bisector *bisector, pleat_module *module)
{
    if (module && !bisector->unlowered && is_lowered(module))
        bisector->unlowered = bisector->latest;
    else if (bisector->latest != bisector->origin)
        drop_version(bisector, bisector->latest);
    bisector->latest = module;
}

/* `symbol` is NULL unless the pass ran on that one alone. */
static pleat_status take_version(Bisector *bisector, pleat_module *module, const char *pass,
                                 const char *symbol)
{
    XXH128_hash_t previous = bisector->digest;
    pleat_status status = take_digest(module, &bisector->digest);
    if (!bisector->origin) {
        bisector->origin = bisector->latest = module;
        return status;
    }
    bool is_changed = !XXH128_isEqual(previous, bisector->digest);
    if (status == PLEAT_OK)
        status =
            api_attempt(bisector->owner, JOB(start_step, bisector, {pass, symbol}, is_changed));
    if (status != PLEAT_OK || !is_changed) {
        drop_version(bisector, module);
        return status;
    }
    status = check_step(bisector, module);
    set_latest(bisector, module);
    return status;
}

static pleat_status take_dump(Bisector *bisector, pleat_module *module, const pleat_dump *dump)
{
    const char *own = *dump->argument ? dump->argument : dump->pass;
    const char *pass = own;
    if (dump->time == PLEAT_DUMP_BEFORE)
        pass = bisector->announced_pass ? bisector->announced_pass : "no pass";
    bisector->announced_pass = dump->time == PLEAT_DUMP_BEFORE ? own : NULL;
    bool is_whole = strcmp(dump->op, "module") == 0 || strcmp(dump->op, "builtin.module") == 0;
    if (is_whole || !bisector->latest)
        return take_version(bisector, module, pass, NULL);
    pleat_module *whole;
    pleat_status status = pleat_with_symbol(bisector->latest, module, dump->symbol, &whole);
    drop_version(bisector, module);
    if (status != PLEAT_OK)
        return status;
    owner_skip_copies(whole->owner);
    return take_version(bisector, whole, pass, dump->symbol);
}

static pleat_status take_source(Bisector *bisector, pleat_source source)
{
    const pleat_dump *dumps;
    size_t count;
    pleat_module *module;
    pleat_status status = pleat_list_dumps(bisector->owner, &source, &dumps, &count);
    if (status == PLEAT_OK && count == 0) {
        status = pleat_read(bisector->owner, &source, &module);
        return status ? status : take_version(bisector, module, module->source->name, NULL);
    }
    for (source.dump = 1; status == PLEAT_OK && source.dump <= count; source.dump++) {
        status = pleat_read(bisector->owner, &source, &module);
        status = status ? status : take_dump(bisector, module, &dumps[source.dump - 1]);
    }
    return status;
}

static void conclude(void *data)
{
    const Bisector *bisector = data;
    Context *context = bisector->owner->context;
    if (bisector->steps.count == 0)
        fail(context, STATUS_USAGE, NOWHERE, "there are not two versions to compare");
    if (bisector->bisection->uncompared_pass)
        fail(context, STATUS_LIMIT, NOWHERE, "the step of '%s' could not be compared",
             bisector->bisection->uncompared_pass);
}

pleat_status pleat_bisect(pleat_context *context, const pleat_source *sources, size_t source_count,
                          const pleat_check_options *options, pleat_sink sink,
                          pleat_bisection *bisection)
{
    *bisection = (pleat_bisection){0};
    Bisector bisector = {context, options ? *options : (pleat_check_options){0}, sink, bisection};
    pleat_status status = PLEAT_OK;
    for (size_t i = 0; status == PLEAT_OK && i < source_count; i++)
        status = take_source(&bisector, sources[i]);
    set_latest(&bisector, NULL);
    if (bisector.unlowered != bisector.origin)
        drop_version(&bisector, bisector.unlowered);
    drop_version(&bisector, bisector.origin);
    forget_log(context, context->log_source.text);
    bisection->steps = bisector.steps.items;
    bisection->step_count = bisector.steps.count;
    return status ? status : api_attempt(context, conclude, &bisector);
}
