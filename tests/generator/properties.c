/* What must hold of every valid program. */
#include <inttypes.h>
#include <stdio.h>

#include "attrs/lattice/range.h"
#include "interp/analysis/analysis.h"
#include "interp/equivalence/check.h"
#include "tests/generator/generator.h"

enum { INPUTS = 10, NARROW_INPUTS = 40, STEP_LIMIT = 5000 };

typedef struct Examiner {
    pleat_context *library;
    Context *context;
    String text;
    uint64_t seed;
    Examination *examination;
    /* The program twice, of which the first is analysed and run without shared slots. */
    pleat_module *plain, *original, *folded;
    /* Folded while the ops of one dialect were kept as text. */
    pleat_module *folded_in_disguise;
    /* NULL, or a copy that only ever runs with a toolchain. */
    pleat_module *compiled;
    pleat_analysis *analysis;
    /* The first value of this run that lay outside its fact. */
    char stray[512];
    /* The access that the run has just come to, if any, and its verdict. */
    const Op *access;
    pleat_verdict verdict;
} Examiner;

#define FAULT(examiner, ...) fail((examiner)->context, STATUS_FAILED, NOWHERE, __VA_ARGS__)

static void demand_success(const Examiner *examiner, pleat_status status, const char *what)
{
    size_t count;
    const pleat_diagnostic *error = pleat_diagnostics(examiner->library, &count);
    if (status != PLEAT_OK)
        FAULT(examiner, "%s fails: line %u: %s", what, error->line, error->message);
}

static pleat_module *read_text(const Examiner *examiner, String text, const char *what)
{
    pleat_module *module;
    pleat_source source = {"generated", text.bytes, text.length};
    /* All have one owner, so that they can be run on the same inputs. */
    demand_success(examiner, read_into(examiner->library, &source, &module), what);
    return module;
}

static void append(void *text, const char *bytes, size_t length)
{
    put_string(text, (String){bytes, length});
}

static String printed(const Examiner *examiner, pleat_module *module, unsigned flags)
{
    Text text = text_in(&examiner->context->arena);
    demand_success(examiner, pleat_print(module, flags, (pleat_sink){append, &text}), "printing");
    return text_string(&text);
}

/* The generic form hides nothing. Its names are left out, since the custom form does not keep those
 * in a body such as that of `linalg.map { arith.addi }`. */
static String whole_form(const Examiner *examiner, pleat_module *module)
{
    const char *rest = printed(examiner, module, PLEAT_PRINT_GENERIC).bytes;
    Text text = text_in(&examiner->context->arena);
    for (const char *name; (name = strchr(rest, '%'));) {
        put_string(&text, string_between(rest, name + 1));
        rest = name + strcspn(name, " ,:)#");
    }
    put(&text, rest);
    return text_string(&text);
}

/* Prints and reads a module, which must not change. */
static pleat_module *reread(const Examiner *examiner, pleat_module *module, unsigned flags)
{
    String text = printed(examiner, module, flags);
    pleat_module *copy = read_text(examiner, text, "reading the output");
    if (!string_equal(text, printed(examiner, copy, flags)) ||
        !string_equal(whole_form(examiner, module), whole_form(examiner, copy)))
        FAULT(examiner, "printing and reading gives another module");
    return copy;
}

/* Kept ops. */

/* In the names of ops, and not of types and attributes. */
static String with_prefix_replaced(const Examiner *examiner, String text, const char *prefix,
                                   const char *replacement)
{
    Text result = text_in(&examiner->context->arena);
    const char *rest = text.bytes;
    for (const char *at; (at = strstr(rest, prefix)); rest = at + strlen(prefix)) {
        put_string(&result, string_between(rest, at));
        put(&result, at == text.bytes || strchr(" \n\"", at[-1]) ? replacement : prefix);
    }
    put(&result, rest);
    return text_string(&result);
}

/* A dialect under another name is one that Pleat does not know. */
static pleat_module *fold_in_disguise(const Examiner *examiner)
{
    static const char *const prefixes[] = {"cf.",     "memref.", "vector.", "affine.",
                                           "linalg.", "math.",   "scf.",    "tensor."};
    /* The last two are both in `scf.forall.in_parallel`, which holds no unknown op. */
    bool has_updates = strstr(examiner->text.bytes, "parallel_insert_slice");
    const char *prefix = prefixes[examiner->seed % (COUNT_OF(prefixes) - (has_updates ? 2 : 0))];
    String text = with_prefix_replaced(examiner, examiner->text, prefix, "disguised.");
    pleat_module *module = read_text(examiner, text, "reading kept ops");
    reread(examiner, module, 0);
    demand_success(examiner, pleat_fold(module, NULL), "folding around kept ops");
    text = with_prefix_replaced(examiner, printed(examiner, module, 0), "disguised.", prefix);
    return read_text(examiner, text, "reading what was folded around kept ops");
}

/* Facts. */

static bool fact_holds(Context *context, const Type *type, Fact fact, Fact value);

static bool shaped_fact_holds(Context *context, const Type *type, Fact fact, const Array *array)
{
    if (fact_rank(type, fact) != (int)array->rank)
        return false;
    for (size_t axis = 0; axis < array->rank; axis++)
        if (!fact_holds(context, type_index(context), fact_extent(context, type, fact, axis),
                        fact_index(context, array->extents[axis])))
            return false;
    /* A splat may have billions of elements. */
    int64_t count = smaller(array_count(array), MAX_TRACKED_ELEMENTS);
    for (int64_t n = 0; type->kind != TYPE_MEMREF && n < count; n++)
        if (!fact_holds(context, array->element, fact_element(context, fact, n),
                        array_nth(context, array, n)))
            return false;
    return true;
}

static bool members_hold(Context *context, Types types, const Fact *facts, const Fact *values)
{
    for (size_t i = 0; i < types.count; i++)
        if (!fact_holds(context, types.items[i], facts[i], values[i]))
            return false;
    return true;
}

static bool fact_holds(Context *context, const Type *type, Fact fact, Fact value)
{
    if (fact.kind == FACT_UNREACHED || fact.kind == FACT_UNKNOWN)
        return fact.kind == FACT_UNKNOWN;
    if (fact_is_shaped(fact) && value.kind == FACT_ARRAY)
        return shaped_fact_holds(context, type, fact, value.array);
    if (fact.kind == FACT_TUPLE && value.kind == FACT_TUPLE)
        return members_hold(context, type->inputs, fact.partial->facts, value.partial->facts);
    if (fact.kind != FACT_RANGE || !fact_is_number(value))
        return scalar_refines(context, type, value, fact);
    Range seen = range_of(context, type->width, value);
    return range_within(context, &seen, &fact.range->range);
}

static void check_operand(Examiner *examiner, const Op *op, size_t operand, Fact seen)
{
    Context *context = examiner->context;
    const Value *value = op->operands[operand];
    const Function *function = solved_around(examiner->analysis, op->block)->function;
    const Step *step = &function->code->steps[op->step - 1];
    Fact facts[] = {analysis_fact(examiner->analysis, value),
                    function->summary.uses[step->first_operand + operand]};
    for (size_t i = 0; i < COUNT_OF(facts) && !examiner->stray[0]; i++)
        if (!fact_holds(context, value->type, facts[i], seen))
            snprintf(examiner->stray, sizeof examiner->stray,
                     "line %u: %.*s is %s, outside its fact%s",
                     source_place(context, op->position).line, SPREAD(value_name(context, value)),
                     fact_text(context, value->type, seen), i == 0 ? "" : " at that use");
}

/* A value's home is only sure to hold it when an instruction is about to read it. */
static bool is_read_next(const Frame *frame, const Value *value)
{
    const Code *code = frame->routine->code;
    if (frame->at->kind != DO_STEP)
        return frame->at->kind == DO_RETURN;
    Slots slots = step_operands(code, &code->steps[frame->at->origin]);
    for (size_t i = 0; i < slots.count; i++)
        if (slots.items[i] == value->slot)
            return true;
    return false;
}

static void watch_values(const Machine *machine, void *data)
{
    Examiner *examiner = data;
    const Frame *frame = top_frame(machine);
    const Op *op = frame_op(frame);
    Temporaries mark = temporaries_mark(examiner->context);
    /* After a free choice, the solver may have made another. */
    for (size_t i = 0; op->step && !machine->host.has_chosen_freely && i < op->operand_count; i++)
        if (is_read_next(frame, op->operands[i]))
            check_operand(examiner, op, i, machine_known((Host *)&machine->host, op->operands[i]));
    temporaries_drop(examiner->context, mark);
}

/* Accesses. */

/* These give poison, where others fail. */
static bool survives_bad_position(const Op *op)
{
    return op_has(op, MOVES_LANES) || op_is(op, "vector.load") || op_is(op, "affine.vector_load");
}

static void watch_accesses(const Machine *machine, void *data)
{
    Examiner *examiner = data;
    const Op *last = examiner->access;
    const Op *op = frame_op(top_frame(machine));
    if (last && last != op && examiner->verdict == PLEAT_VIOLATED && !survives_bad_position(last) &&
        !machine->host.has_chosen_freely)
        snprintf(examiner->stray, sizeof examiner->stray,
                 "line %u: an access that is out of bounds succeeds",
                 line_of(examiner->context, last->position));
    pleat_access access = {PLEAT_OPEN};
    examiner->access = pleat_op_access(examiner->analysis, op_handle(op), &access) ? op : NULL;
    examiner->verdict = access.verdict;
    examiner->examination->proved_count += access.verdict == PLEAT_PROVED;
}

static void check_accesses(Examiner *examiner, Subject subject, const TrialInput *input)
{
    subject.watcher = (Watcher){watch_accesses, examiner};
    examiner->access = NULL;
    examiner->stray[0] = '\0';
    const Behaviour *run = observe(&subject, input);
    if (examiner->stray[0])
        FAULT(examiner, "%s", examiner->stray);
    if (run->ending == WENT_UNDEFINED && examiner->verdict == PLEAT_PROVED &&
        !run->has_chosen_freely && strstr(run->failure.message, "out of bounds"))
        FAULT(examiner, "line %u: an access that is in bounds fails: %s",
              line_of(examiner->context, examiner->access->position), run->failure.message);
}

/* Runs. */

static Subject subject_of(pleat_module *module, int64_t step_limit)
{
    return (Subject){module->module, find_entry(module->module, NULL)->op, step_limit,
                     64 * step_limit};
}

static bool agrees(const Examiner *examiner, Subject before, Subject after, const TrialInput *input,
                   const char *what)
{
    Pair pair = {before, after, before.function};
    match_signatures(&pair);
    Finding finding = try_input(&pair, input);
    if (finding.verdict == DIFFERS)
        FAULT(examiner, "%s changes %s from %s to %s", what, finding.what, finding.before,
              finding.after);
    if (finding.verdict == IS_UNDECIDED && finding.after)
        FAULT(examiner, "%s keeps it from ending: %s", what, finding.what);
    return finding.verdict == AGREES;
}

/* Where `check` gives up must not depend on what is compiled. */
static void compare_steps(const Examiner *examiner, const TrialInput *input, int64_t step_limit)
{
    Subject interpreted = subject_of(examiner->original, step_limit);
    Subject compiled = subject_of(examiner->compiled, step_limit);
    compiled.toolchain = &examiner->library->toolchain;
    const Behaviour *wanted = observe(&interpreted, input);
    const Behaviour *got = observe(&compiled, input);
    if (got->steps != wanted->steps || got->ending != wanted->ending)
        FAULT(examiner,
              "compiled code ends as %d after %" PRId64 " steps, not as %d after %" PRId64,
              got->ending, got->steps, wanted->ending, wanted->steps);
    agrees(examiner, interpreted, compiled, input, "compiled code");
    if (step_limit == STEP_LIMIT && wanted->steps > 1)
        compare_steps(examiner, input, wanted->steps / 2);
}

static void run_on(Examiner *examiner, const TrialInput *input)
{
    Subject plain = subject_of(examiner->plain, STEP_LIMIT);
    check_accesses(examiner, plain, input);
    Subject watched = plain;
    watched.watcher = (Watcher){watch_values, examiner};
    examiner->stray[0] = '\0';
    if (examiner->compiled)
        compare_steps(examiner, input, STEP_LIMIT);
    if (!agrees(examiner, watched, subject_of(examiner->folded, 4L * STEP_LIMIT), input, "folding"))
        return;
    if (examiner->stray[0])
        FAULT(examiner, "%s", examiner->stray);
    agrees(examiner, plain, subject_of(examiner->original, 0), input, "the fast loop");
    agrees(examiner, plain, subject_of(examiner->folded_in_disguise, 4L * STEP_LIMIT), input,
           "folding around kept ops");
    examiner->examination->defined_count++;
}

/* A narrow index cannot count the elements of a long axis. */
static bool fits_index(const Context *context, Types types, const TrialInput *input)
{
    int64_t most = fact_limits(type_index(context)->width, UNKNOWN).max;
    for (size_t i = 0; i < types.count; i++)
        for (size_t axis = 0;
             input->values[i].kind == FACT_ARRAY && axis < input->values[i].array->rank; axis++)
            if (input->values[i].array->extents[axis] > most)
                return false;
    return true;
}

static void run_on_inputs(Examiner *examiner)
{
    Module *module = examiner->plain->module;
    EACH_OP (op, op_body(module->top, 0))
        if (has_body(op))
            function_of(examiner->context, op)->is_stepped = true;
    Sampler sampler = {examiner->context, 1, .draws_poison = true, .random = examiner->seed};
    Subject subject = subject_of(examiner->plain, 0);
    survey_module(&sampler, module);
    for (int64_t n = 0; n < (examiner->library->options.index_bits ? NARROW_INPUTS : INPUTS); n++) {
        TrialInput input = draw_input(&sampler, subject_type(&subject)->inputs, n);
        if (fits_index(examiner->context, subject_type(&subject)->inputs, &input))
            run_on(examiner, &input);
    }
    forget_functions(examiner->context, examiner->folded->module->top);
}

static void examine(void *data)
{
    Examiner *examiner = data;
    examiner->plain = read_text(examiner, examiner->text, "reading");
    examiner->original =
        reread(examiner, examiner->plain, examiner->seed % 2 ? PLEAT_PRINT_GENERIC : 0);
    if (examiner->library->options.compiling)
        examiner->compiled = reread(examiner, examiner->plain, 0);
    pleat_module *module = read_text(examiner, examiner->text, "reading");
    demand_success(examiner, pleat_fold(module, NULL), "folding");
    examiner->folded = reread(examiner, module, 0);
    examiner->folded_in_disguise = fold_in_disguise(examiner);
    demand_success(examiner, pleat_analyze(examiner->plain, NULL, &examiner->analysis), "analysis");
    run_on_inputs(examiner);

    demand_success(examiner, pleat_fold(examiner->folded, NULL), "folding again");
    if (!string_equal(printed(examiner, module, 0), printed(examiner, examiner->folded, 0)))
        FAULT(examiner, "folding again changes it");
}

Examination examine_program(String text, uint64_t seed, pleat_options options)
{
    Examination examination = {0};
    pleat_context *library = pleat_context_create(&options);
    Examiner examiner = {library, library->context, text, seed, &examination};
    if (attempt(examiner.context, examine, &examiner) != STATUS_OK)
        memcpy(examination.fault, examiner.context->failure.message, sizeof examination.fault);
    pleat_context_destroy(library);
    return examination;
}
