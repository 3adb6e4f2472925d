/* Compares each version of a module with the one before, up to the first that differs. A pipeline
 * may mend what it broke, so every step is taken in order. */
#include "interp/equivalence/check.h"
#include "interp/equivalence/digest.h"
#include "interp/equivalence/splice.h"
#include "ops/ir/symbol_table.h"

typedef struct Bisector {
    pleat_context *owner;
    pleat_check_options options;
    pleat_sink sink;
    pleat_bisection *bisection;
    LIST(pleat_step) steps;
    /* Of the last step. */
    LIST(pleat_comparison) comparisons;
    pleat_status keeping_status;
    /* The first version, and the latest. */
    pleat_module *origin, *latest;
    /* Of the latest, unless that is spliced. */
    Digest digest;
    /* NULL until the functions have been lowered, and then the version before that. */
    pleat_module *unlowered;
    /* The latest is a copy that takes the dumps of single functions in place. */
    bool is_spliced, is_flat, can_excerpt;
    References references;
    DumpRange range;
    /* The pass that the last dump has announced, if that was printed before a pass. The same by
     * function, since threads interleave their dumps. */
    const char *announced_pass;
    Table announced_passes;
} Bisector;

static void take_digest(const pleat_module *module, Digest *digest)
{
    *digest = module_digest(module->module);
    /* Looking a symbol up then takes no memory, so it cannot fail for another owner. */
    symbols_prepare(module->module->context, module->module->top);
}
DEFINE_JOB_2(take_digest, const pleat_module *, Digest *)

static void write_heading(const Bisector *bisector, const pleat_step *step, const char *remark)
{
    Text heading = text_in(&bisector->owner->context->scratch);
    put_format(&heading, "after %s", step->pass);
    if (step->symbol)
        put_format(&heading, " on @%s", step->symbol);
    put_format(&heading, ":%s%s\n", remark ? " " : "", remark ?: "");
    if (bisector->sink.write)
        bisector->sink.write(bisector->sink.target, heading.bytes, heading.length);
}

/* The remark is NULL if comparisons will follow. */
static void start_step(Bisector *bisector, pleat_step step, const char *remark)
{
    Arena *arena = &bisector->owner->context->arena;
    step.pass = arena_string(arena, string_of(step.pass)).bytes;
    write_heading(bisector, &step, remark);
    LIST_PUSH(arena, &bisector->steps, step);
    memset(&bisector->comparisons, 0, sizeof bisector->comparisons);
}
DEFINE_JOB_3(start_step, Bisector *, pleat_step, const char *)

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

/* What one step compares: whole modules, or excerpts of them. */
typedef struct Versions {
    pleat_module *before, *after, *origin, *unlowered;
    /* NULL, or the only function that has changed. */
    const char *entry;
} Versions;

static pleat_status check_step(Bisector *bisector, Versions versions)
{
    pleat_step *step = &LIST_LAST(bisector->steps);
    pleat_bisection *bisection = bisector->bisection;
    pleat_check_options options = bisector->options;
    options.origin = versions.origin;
    options.unlowered = versions.unlowered;
    options.report = relay_comparison;
    options.progress = relay_progress;
    options.save_harness = options.save_harness ? relay_harness : NULL;
    options.report_target = bisector;
    options.entry = options.entry ?: versions.entry;
    step->status = pleat_check(versions.before, versions.after, &options, bisector->sink);
    if (step->status == PLEAT_FAILED)
        bisection->wrong_pass = step->pass;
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

static pleat_status take_version(Bisector *bisector, pleat_module *module, const char *pass)
{
    pleat_status status = PLEAT_OK;
    if (bisector->is_spliced)
        status = api_attempt(bisector->latest->owner,
                             JOB(take_digest, bisector->latest, &bisector->digest));
    Digest previous = bisector->digest;
    status = status ?: api_attempt(module->owner, JOB(take_digest, module, &bisector->digest));
    if (!bisector->origin) {
        bisector->origin = bisector->latest = module;
        return status;
    }
    bool is_changed = !digests_equal(previous, bisector->digest);
    const char *remark = is_changed ? NULL : "unchanged";
    status = status ?: api_attempt(bisector->owner, JOB(start_step, bisector, {pass}, remark));
    if (status != PLEAT_OK || !is_changed) {
        drop_version(bisector, module);
        return status;
    }
    status = check_step(
        bisector, (Versions){bisector->latest, module, bisector->origin, bisector->unlowered});
    if (bisector->bisection->wrong_pass) {
        bisector->bisection->before = bisector->latest;
        bisector->bisection->after = module;
    }
    set_latest(bisector, module);
    bisector->is_spliced = false;
    return status;
}

/* Dumps of single functions. */

/* A step of a pass on one function. All but the two functions is in its arena. */
typedef struct Patch {
    Bisector *bisector;
    const char *symbol;
    Arena arena;
    Op *old, *new;
    bool is_changed, is_used;
    Versions versions;
} Patch;

static void index_latest(void *data)
{
    Bisector *bisector = data;
    Module *module = bisector->latest->module;
    bisector->references = references_in(module->context, &module->context->arena, module->top);
    bisector->is_flat = has_no_inner_module(module);
    bisector->can_excerpt =
        can_excerpt(module) && !bisector->options.entry && bisector->options.argument_count == 0;
}

static pleat_status start_splicing(Bisector *bisector)
{
    pleat_module *copy = bisector->latest;
    pleat_status status = gather_modules(&copy, 1);
    if (status != PLEAT_OK)
        return status;
    set_latest(bisector, copy);
    bisector->is_spliced = true;
    bisector->range = (DumpRange){0};
    return api_attempt(copy->owner, index_latest, bisector);
}

static bool is_entry(const Op *op)
{
    return is_public_function(op) && is_exported(op);
}

static void apply_patch(Patch *patch, size_t dump)
{
    Bisector *bisector = patch->bisector;
    Module *module = bisector->latest->module;
    Module *part = read_function_dump(module, &bisector->owner->root->log, dump, &bisector->range);
    Splice splice = splice_symbol(module, part, string_of(patch->symbol), bisector->is_flat);
    patch->old = splice.old;
    patch->new = splice.new;
    patch->is_changed = !digests_equal(op_digest(module->context, patch->old),
                                       op_digest(module->context, patch->new));
    if (op_parent(patch->new) == module->top)
        add_references(&bisector->references, patch->new);
}
DEFINE_JOB_2(apply_patch, Patch *, size_t)

/* The module must be without the patch, so that `before` can be copied from it. */
static void choose_excerpts(Patch *patch, MemberSet *names)
{
    const Bisector *bisector = patch->bisector;
    References references = bisector->references;
    references.arena = &patch->arena;
    *names = members_concerned(&references, patch->old);
    patch->is_used = false;
    for (uint32_t i = 0; i < names->count; i++)
        patch->is_used |= is_entry(names->entries[i].value);
    patch->versions.before = excerpt_of(&patch->arena, bisector->latest, names);
    patch->versions.origin = excerpt_of(&patch->arena, bisector->origin, names);
    patch->versions.unlowered = excerpt_of(&patch->arena, bisector->unlowered, names);
}

static void excerpt_versions(void *data)
{
    Patch *patch = data;
    Context *context = patch->arena.context;
    MemberSet names;
    replace_symbol(context, patch->new, patch->old);
    choose_excerpts(patch, &names);
    replace_symbol(context, patch->old, patch->new);
    patch->versions.after = excerpt_of(&patch->arena, patch->bisector->latest, &names);
}

DEFINE_JOB_3(replace_symbol, Context *, Op *, Op *)

/* A copy of the whole module as it was before the patch. */
static pleat_status copy_unpatched(const Patch *patch, pleat_module **copy)
{
    pleat_context *owner = patch->bisector->latest->owner;
    pleat_module *module = patch->bisector->latest;
    pleat_status status =
        api_attempt(owner, JOB(replace_symbol, owner->context, patch->new, patch->old));
    status = status ?: gather_modules(&module, 1);
    *copy = status == PLEAT_OK ? module : NULL;
    return status
               ?: api_attempt(owner, JOB(replace_symbol, owner->context, patch->old, patch->new));
}

static pleat_status check_patch(Patch *patch, const char *pass)
{
    Bisector *bisector = patch->bisector;
    pleat_module *latest = bisector->latest;
    pleat_module *whole = NULL;
    bool is_at_top = op_parent(patch->new) == latest->module->top;
    patch->versions = (Versions){NULL, latest, bisector->origin, bisector->unlowered};
    if (is_at_top && is_entry(patch->old) && bisector->options.argument_count == 0)
        patch->versions.entry = patch->symbol;
    pleat_status status = is_at_top && op_has(patch->old, FUNCTION) && bisector->can_excerpt
                              ? api_attempt(latest->owner, excerpt_versions, patch)
                              : copy_unpatched(patch, &whole);
    patch->versions.before = whole ?: patch->versions.before;
    const char *remark = patch->is_used ? NULL : "no public function uses it";
    status = status
                 ?: api_attempt(bisector->owner,
                                JOB(start_step, bisector, {pass, patch->symbol}, remark));
    if (status == PLEAT_OK && patch->is_used)
        status = check_step(bisector, patch->versions);
    if (bisector->bisection->wrong_pass && (whole || copy_unpatched(patch, &whole) == PLEAT_OK)) {
        bisector->bisection->before = whole;
        bisector->bisection->after = latest;
    }
    drop_version(bisector, whole);
    return status;
}

static pleat_status take_function(Bisector *bisector, const pleat_source *source, const char *pass,
                                  const char *symbol)
{
    pleat_status status = bisector->is_spliced ? PLEAT_OK : start_splicing(bisector);
    pleat_context *owner = bisector->latest->owner;
    Patch patch = {bisector, symbol, .arena.context = owner->context, .is_used = true};
    status = status ?: api_attempt(owner, JOB(apply_patch, &patch, source->dump - 1));
    if (status == PLEAT_OK && patch.is_changed)
        status = check_patch(&patch, pass);
    else if (status == PLEAT_OK)
        status =
            api_attempt(bisector->owner, JOB(start_step, bisector, {pass, symbol}, "unchanged"));
    arena_free(&patch.arena);
    return status;
}

/* Logs. */

/* What a dump shows. */
typedef struct DumpRole {
    const char *pass;
    /* Else it shows one symbol of the latest version. */
    bool is_whole;
} DumpRole;

static bool is_whole(const Bisector *bisector, const pleat_dump *dump)
{
    if (!bisector->latest)
        return true;
    if (strcmp(dump->op, "module") != 0 && strcmp(dump->op, "builtin.module") != 0)
        return false;
    const Module *latest = bisector->latest->module;
    const Op *inner = *dump->symbol ? find_symbol(latest, string_of(dump->symbol)) : NULL;
    return !inner || !op_has(inner, SYMBOL_TABLE) ||
           string_is(symbol_name(latest->top), dump->symbol);
}

/* A dump that is printed before a pass shows the work of the pass before. */
static void find_role(Bisector *bisector, const pleat_dump *dump, DumpRole *role)
{
    const char *own = *dump->argument ? dump->argument : dump->pass;
    role->is_whole = is_whole(bisector, dump);
    if (role->is_whole)
        bisector->announced_passes = (Table){0};
    TableEntry *on_symbol = table_insert(&bisector->owner->context->arena,
                                         &bisector->announced_passes, string_of(dump->symbol));
    bool is_before = dump->time == PLEAT_DUMP_BEFORE;
    role->pass = is_before ? on_symbol->value ?: bisector->announced_pass ?: "no pass" : own;
    bisector->announced_pass = on_symbol->value = is_before ? (char *)own : NULL;
}
DEFINE_JOB_3(find_role, Bisector *, const pleat_dump *, DumpRole *)

static pleat_status take_dump(Bisector *bisector, const pleat_source *source,
                              const pleat_dump *dump)
{
    DumpRole role = {0};
    pleat_status status = api_attempt(bisector->owner, JOB(find_role, bisector, dump, &role));
    if (status == PLEAT_OK && !role.is_whole)
        return take_function(bisector, source, role.pass, dump->symbol);
    if (!bisector->latest && dump->time != PLEAT_DUMP_BEFORE)
        bisector->bisection->first_pass = role.pass;
    pleat_module *module;
    status = status ?: pleat_read(bisector->owner, source, &module);
    return status ?: take_version(bisector, module, role.pass);
}

static pleat_status take_source(Bisector *bisector, pleat_source source)
{
    const pleat_dump *dumps;
    size_t count;
    pleat_module *module;
    pleat_status status = pleat_list_dumps(bisector->owner, &source, &dumps, &count);
    if (status == PLEAT_OK && count == 0) {
        status = pleat_read(bisector->owner, &source, &module);
        return status ? status : take_version(bisector, module, module->source->name);
    }
    bisector->range = (DumpRange){0};
    for (source.dump = 1; status == PLEAT_OK && source.dump <= count; source.dump++)
        status = take_dump(bisector, &source, &dumps[source.dump - 1]);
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
