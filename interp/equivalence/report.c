/* Turns what a search has found into a verdict, and a verdict into text. */
#include "attrs/array/npy.h"
#include "interp/api/data.h"
#include "interp/equivalence/check.h"
#include "ops/defined/definitions.h"
#include "ops/ir/symbol_table.h"

/* A longer argument goes to a NumPy file. If that cannot be, one up to the second size is spelled.
 */
enum { MOST_INLINE = 64, MOST_SPELLED = 4096 };

static void put_shell_word(Text *text, String word)
{
    bool is_plain = word.length > 0;
    for (size_t i = 0; i < word.length; i++)
        is_plain &= is_letter(word.bytes[i]) || is_digit(word.bytes[i]) ||
                    string_contains(string_of("_-./@"), word.bytes[i]);
    put(text, is_plain ? "" : "'");
    for (size_t i = 0; i < word.length; i++) {
        unsigned char byte = (unsigned char)word.bytes[i];
        if (byte == '\'')
            put(text, "'\\''");
        else if (byte < ' ' || byte == 0x7F)
            put_format(text, "'$'\\x%02X''", byte);
        else
            put_char(text, (char)byte);
    }
    put(text, is_plain ? "" : "'");
}

/* The name of the file, or NULL. */
static const char *save_argument(const Search *search, size_t i, const Array *array)
{
    Context *context = search->sampler.context;
    const pleat_saver *saver = &search->options->saver;
    if (!saver->save || !npy_can_hold(array->element) || array_has_poison(array))
        return NULL;
    array = array_pack(context, array);
    String header = npy_header(context, array);
    pleat_bytes elements = {array_data(array), (size_t)array_count(array) * array->element->size};
    return saver->save(saver->target, i, (pleat_bytes){header.bytes, header.length}, elements);
}

/* As `--arg` takes it. Empty if it is too long for a command line. */
static String argument_text(const Search *search, size_t i, const Type *type, Fact value)
{
    Text text = text_in(&search->sampler.context->scratch);
    int64_t count = count_elements(&value, 1);
    bool is_short = count <= MOST_INLINE || array_is_uniform(value.array);
    const char *file = is_short ? NULL : save_argument(search, i, value.array);
    if (file)
        put_format(&text, "@%s", file);
    else if (is_short || count <= MOST_SPELLED)
        put_typed_fact(&text, type, value);
    return text_string(&text);
}

/* Saves the second module with a caller of that name in it. Gives the file, or NULL. */
static const char *save_harness(const Search *search, String name)
{
    const Subject *after = &search->pair.after;
    const pleat_check_options *options = search->options;
    Op *caller = options->save_harness
                     ? convention_of(after->function)
                           ->build_caller(after->module, after->signature, after->function, name)
                     : NULL;
    if (!caller)
        return NULL;
    op_insert(after->function->block, NULL, caller);
    const char *file = options->save_harness(search->second_module, options->report_target);
    op_remove(caller);
    return file;
}

/* NULL if the debugger cannot be given the input. */
static const char *replay_command(const Search *search, const Behaviour *before,
                                  const pleat_options *options)
{
    Context *context = search->sampler.context;
    const Pair *pair = &search->pair;
    TrialInput input = with_out_parameters(pair, &search->counterexample, before);
    const Op *op = pair->after.function;
    const char *file = search->options->replay_file ?: source_place(context, op->position).file;
    Types types = function_type_of(op)->inputs;
    Text entry = text_in(&context->scratch);
    put_string(&entry, symbol_name(op));
    if (!takes_same_values(subject_type(&pair->after)->inputs, types)) {
        put(&entry, ".harness");
        types = subject_type(&pair->after)->inputs;
        file = save_harness(search, text_string(&entry));
    }
    if (!file)
        return NULL;
    Text text = text_in(&context->scratch);
    put(&text, "pleat repl ");
    put_shell_word(&text, string_of(file));
    put(&text, " --entry ");
    put_shell_word(&text, text_string(&entry));
    for (size_t i = 0; i < types.count; i++) {
        if (type_is_token(context, types.items[i]))
            continue;
        String argument = argument_text(search, i, types.items[i], input.values[i]);
        if (argument.length == 0)
            return NULL;
        put(&text, " --arg ");
        put_shell_word(&text, argument);
    }
    for (uint32_t i = 0; i < context->definition_files.count; i++) {
        put(&text, " --define ");
        put_shell_word(&text, string_of(definition_file_name(context, i)));
    }
    if (options->index_bits)
        put_format(&text, " --index-bits %u", options->index_bits);
    if (input.vscale != 1)
        put_format(&text, " --vscale %lld", (long long)input.vscale);
    return text_string(&text).bytes;
}

static void start_clause(Text *text, const char *words)
{
    put(text, text->length > 0 ? "; " : "");
    put(text, words);
}

static void put_input(Context *context, Text *text, const Type *type, Fact value)
{
    if (type_is_shaped(type) && array_count(value.array) <= MOST_INLINE)
        put_typed_fact(text, type, value);
    else
        put(text, fact_text(context, type, value));
}

static void put_prelude(Context *context, Text *text, const Prelude *prelude)
{
    Types types = subject_type(&prelude->pair.before)->inputs;
    start_clause(text, "an earlier call of ");
    put_symbol(text, symbol_name(prelude->pair.before.function));
    put_char(text, '(');
    for (size_t i = 0; i < types.count; i++) {
        put_separator(text, i);
        put_input(context, text, types.items[i], prelude->inputs[0].values[i]);
    }
    put_char(text, ')');
}

static void put_drawn_globals(Context *context, Text *text, const Behaviour *behaviour)
{
    for (uint32_t i = 0; i < behaviour->globals.count; i++) {
        const Global *global = behaviour->globals.entries[i].value;
        if (!global->type)
            continue;
        start_clause(text, "");
        put_symbol(text, symbol_name(global->symbol));
        put(text, " = ");
        put_input(context, text, global->type, global->input);
    }
}

/* What the difference takes beyond its arguments, none of which the debugger can set up. */
static const char *circumstances_of(Context *context, const TrialInput *input,
                                    const Behaviour *before)
{
    Text text = text_in(&context->scratch);
    put_drawn_globals(context, &text, before);
    if (input->prelude)
        put_prelude(context, &text, input->prelude);
    if (input->overlapping) {
        start_clause(&text, "buffer arguments that overlap, ");
        if (input->shift == 0)
            put(&text, "all at one address");
        else
            put_format(&text, "each %lld further on", (long long)input->shift);
        put(&text, " (--no-overlap rules that out)");
    }
    if (input->gap) {
        start_clause(&text, "dynamic strides and offsets that leave gaps of ");
        put_signed(&text, input->gap);
    }
    if (input->earlier_calls) {
        start_clause(&text, "the same call made ");
        put_format(&text, "%d times in a row", input->earlier_calls + 1);
    }
    if (input->runs_backwards)
        start_clause(&text, "the second version's parallel loops run backwards");
    return text.length > 0 ? text_string(&text).bytes : NULL;
}

static pleat_check_value value_as_data(Context *context, String name, const Type *type, Fact fact)
{
    return (pleat_check_value){arena_string(&context->scratch, name).bytes, type_text(type),
                               data_of_fact(context, type, fact)};
}

static pleat_check_values results_as_data(Context *context, const Behaviour *behaviour)
{
    Types types = subject_type(behaviour->subject)->results;
    size_t count = behaviour->ending == RETURNED ? types.count : 0;
    pleat_check_value *items = SCRATCH(context, pleat_check_value, count);
    for (size_t i = 0; i < count; i++)
        items[i] = value_as_data(context, string_of(""), types.items[i], behaviour->results[i]);
    return (pleat_check_values){items, count};
}

static void describe_input(const Search *search, pleat_comparison *comparison)
{
    Context *context = search->sampler.context;
    Values parameters = block_arguments(op_body(search->pair.prototype, 0));
    const char **lines = SCRATCH(context, const char *, parameters.count);
    pleat_check_value *arguments = SCRATCH(context, pleat_check_value, parameters.count);
    for (size_t i = 0; i < parameters.count; i++) {
        const Value *parameter = parameters.items[i];
        Fact value = search->counterexample.values[i];
        arguments[i] =
            value_as_data(context, value_name(context, parameter), parameter->type, value);
        Text line = text_in(&context->scratch);
        put_format(&line, "%s = ", arguments[i].name);
        put_input(context, &line, parameter->type, value);
        lines[i] = text_string(&line).bytes;
    }
    comparison->input = lines;
    comparison->input_count = parameters.count;
    comparison->arguments = (pleat_check_values){arguments, parameters.count};
}

static void describe_difference(Search *search, const pleat_options *options,
                                pleat_comparison *comparison, Text *summary)
{
    Context *context = search->sampler.context;
    TrialInput *input = &search->counterexample;
    announce_activity(search, "shrinking");
    shrink_input(&search->pair, &search->sampler, input);
    Finding finding = try_input(&search->pair, input);
    if (finding.verdict != DIFFERS)
        fail(context, STATUS_LIMIT, search->pair.before.function->position,
             "a difference does not show again: %s", finding.what ? finding.what : "they agree");
    put_format(summary, "differs in %s", finding.what);
    describe_input(search, comparison);
    comparison->before_results = results_as_data(context, finding.runs[0]);
    comparison->after_results = results_as_data(context, finding.runs[1]);
    comparison->circumstances = circumstances_of(context, input, finding.runs[0]);
    comparison->before = finding.before;
    comparison->after = finding.after;
    comparison->replay = replay_command(search, finding.runs[0], options);
}

static pleat_check_verdict verdict_of(const Search *search)
{
    if (search->counts[DIFFERS] > 0)
        return PLEAT_CHECK_DIFFERS;
    if (search->counts[IS_UNDECIDED] > 0 || !search->has_full_agreement || search->tame_balance < 0)
        return PLEAT_CHECK_NOT_COMPARED;
    bool has_tried_all = search->was_exhaustive && search->counts[IS_INCONCLUSIVE] == 0 &&
                         !search->dependences && !search->overlappable;
    return has_tried_all || search->is_proved_by_solver ? PLEAT_CHECK_PROVED
                                                        : PLEAT_CHECK_NO_DIFFERENCE;
}

/* Empty if every input was decided, and some were of use. */
static const char *shortfall_of(const Search *search)
{
    if (search->counts[IS_UNDECIDED] > 0)
        return search->reasons[IS_UNDECIDED];
    if (search->counts[AGREES] > 0 && !search->has_full_agreement)
        return "only empty arrays were defined";
    if (search->counts[IS_INCONCLUSIVE] > 0)
        return search->reasons[IS_INCONCLUSIVE];
    return search->counts[AGREES] == 0 ? search->reasons[IS_VACUOUS] : "";
}

static int64_t count_undecided(const Search *search)
{
    return search->counts[IS_UNDECIDED] + search->counts[IS_INCONCLUSIVE];
}

static pleat_check_method method_of(const Search *search)
{
    if (search->is_proved_by_solver || search->is_refuted_by_solver)
        return PLEAT_BY_SOLVER;
    bool is_cut_short = !search->was_exhaustive && search->counts[DIFFERS] == 0;
    return search->sampler.is_exhaustive && !is_cut_short ? PLEAT_BY_ENUMERATION
                                                          : PLEAT_BY_SAMPLING;
}

static void summarise(const Search *search, pleat_check_verdict verdict, Text *text)
{
    static const char *const openings[] = {[PLEAT_CHECK_PROVED] = "proved on all",
                                           [PLEAT_CHECK_NO_DIFFERENCE] = "no difference on",
                                           [PLEAT_CHECK_NOT_COMPARED] = "not compared:"};
    if (verdict == PLEAT_CHECK_PROVED && search->is_proved_by_solver) {
        put(text, "proved by the solver");
        return;
    }
    int64_t undecided = count_undecided(search);
    put_format(text, "%s %lld input%s, %lld defined", openings[verdict], (long long)search->tried,
               search->tried == 1 ? "" : "s", (long long)search->counts[AGREES]);
    if (undecided > 0)
        put_format(text, ", %lld undecided", (long long)undecided);
    if (*shortfall_of(search))
        put_format(text, " (%s)", shortfall_of(search));
    if (search->why_unproved && verdict == PLEAT_CHECK_NO_DIFFERENCE)
        put_format(text, "; only sampled, as %s", search->why_unproved);
    if (search->is_proved_apart && verdict == PLEAT_CHECK_NO_DIFFERENCE)
        put(text, "; the solver rules one out only for buffers that do not overlap");
}

/* NULL unless the second version has dropped the layout of that buffer. */
static const Type *without_layout(const Pair *pair, size_t i)
{
    const Type *before = subject_type(&pair->before)->inputs.items[i];
    const Type *after = subject_type(&pair->after)->inputs.items[i];
    bool has_own_layout = !pair->after.signature && before->kind == TYPE_MEMREF && before->layout;
    return has_own_layout && after->kind == TYPE_MEMREF && !after->layout ? after : NULL;
}

static void put_narrowing(const Pair *pair, Text *text)
{
    Context *context = pair->before.module->context;
    Values parameters = block_arguments(op_body(pair->prototype, 0));
    const char *opening = "; only where ";
    for (size_t i = 0; i < parameters.count; i++) {
        const Type *type = narrowed_parameter(pair, i) ?: without_layout(pair, i);
        if (!type)
            continue;
        put_format(text, "%s%.*s is a %s", opening,
                   SPREAD(value_name(context, parameters.items[i])), type_text(type));
        opening = " and ";
    }
    put(text, *opening == ';' ? "" : ", as the second version requires");
}

pleat_comparison comparison_of(Search *search, const pleat_options *options)
{
    Text summary = text_in(&search->sampler.context->scratch);
    pleat_comparison comparison = {.verdict = verdict_of(search),
                                   .tried = search->tried,
                                   .defined = search->counts[AGREES],
                                   .method = method_of(search),
                                   .undecided = count_undecided(search)};
    if (comparison.verdict == PLEAT_CHECK_DIFFERS)
        describe_difference(search, options, &comparison, &summary);
    else
        summarise(search, comparison.verdict, &summary);
    if (comparison.verdict != PLEAT_CHECK_DIFFERS)
        put_narrowing(&search->pair, &summary);
    comparison.summary = text_string(&summary).bytes;
    return comparison;
}

static void put_detail(Text *text, const char *label, const char *detail)
{
    if (detail)
        put_format(text, "  %-7s %s\n", label, detail);
}

void put_comparison(Text *text, const pleat_comparison *comparison)
{
    put_symbol(text, string_of(comparison->function));
    put_format(text, ": %s\n", comparison->summary);
    for (size_t i = 0; i < comparison->input_count; i++)
        put_detail(text, i == 0 ? "input:" : "", comparison->input[i]);
    put_detail(text, "with:", comparison->circumstances);
    put_detail(text, "before:", comparison->before);
    put_detail(text, "after:", comparison->after);
    put_detail(text, "replay:", comparison->replay);
}

static const char *text_copy(Arena *arena, const char *text)
{
    return text ? arena_string(arena, string_of(text)).bytes : NULL;
}

static pleat_check_values values_copy(Arena *arena, pleat_check_values values)
{
    pleat_check_value *items = NEW_ARRAY(arena, pleat_check_value, values.count);
    for (size_t i = 0; i < values.count; i++)
        items[i] = (pleat_check_value){text_copy(arena, values.items[i].name),
                                       text_copy(arena, values.items[i].type),
                                       data_copy(arena, values.items[i].data)};
    return (pleat_check_values){items, values.count};
}

pleat_comparison comparison_copy(Arena *arena, pleat_comparison comparison)
{
    const char **texts[] = {&comparison.function, &comparison.summary, &comparison.circumstances,
                            &comparison.before,   &comparison.after,   &comparison.replay};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = text_copy(arena, *texts[i]);
    const char **input = NEW_ARRAY(arena, const char *, comparison.input_count);
    for (size_t i = 0; i < comparison.input_count; i++)
        input[i] = text_copy(arena, comparison.input[i]);
    comparison.input = input;
    comparison.arguments = values_copy(arena, comparison.arguments);
    comparison.before_results = values_copy(arena, comparison.before_results);
    comparison.after_results = values_copy(arena, comparison.after_results);
    return comparison;
}
