/* Ops that the user types.
 *
 * One is read as the body of a function, after a stand-in for each value that it names. That
 * function is run on top of the program's frames, outside of history. */
#include "interp/debugger/breakpoints.h"
#include "ops/defined/definitions.h"
#include "ops/eval/verifier.h"
#include "ops/ir/fields.h"
#include "ops/syntax/reader.h"

typedef struct Typing {
    Debugger *debugger;
    const char *text;
    pleat_variables *results;
    /* The text that is read, and the op that it gave. */
    char *source;
    Op *op;
    /* What the results of the stand-ins stand for, in order. */
    ValueList inputs;
    /* The state of the program before the op. */
    Checkpoint *before;
    size_t depth;
    uint64_t op_count;
    Progress progress;
} Typing;

static void forget_symbols(Debugger *debugger)
{
    op_own_extras(debugger->context, debugger->module->top)->symbols = NULL;
}

static void parse_one_op(Parser *parser, void *data)
{
    Typing *typing = data;
    parser->block = op_body(parser->module->top, 0);
    parse_op(parser);
    typing->op = parser->block->last;
    if (peek(parser) != '\0')
        parse_expected(parser, "the end of the op");
    scope_close(parser);
    check_location_aliases(parser);
    resolve_placeholders(parser, typing->op);
    forget_symbols(typing->debugger);
    bind_definitions(parser->module, typing->op);
    verify_op(parser->module, typing->op);
}

static void read_into_module(Typing *typing, unsigned first_line)
{
    Debugger *debugger = typing->debugger;
    const Source *source =
        source_add(debugger->context, "<typed>", string_of(typing->source), first_line);
    debugger->first_typed = debugger->first_typed ? debugger->first_typed : source->start;
    with_parser(debugger->module, source, parse_one_op, typing);
    add_procedures(debugger, typing->op);
}

static void remove_from_module(Typing *typing)
{
    if (!typing->op)
        return;
    op_remove(typing->op);
    forget_symbols(typing->debugger);
}

static bool defines_symbol(Module *module, const char *text)
{
    const char *name = text + (*text == '"');
    const OpInfo *info = op_info(module, string_between(name, skip_suffix_name(name)));
    return info && find_field(info->signature->attributes, "sym_name");
}

static void define_symbol(void *data)
{
    Typing *typing = data;
    typing->source =
        (char *)arena_string(&typing->debugger->context->arena, string_of(typing->text)).bytes;
    read_into_module(typing, 1);
}

/* The next `%name` from `*at` on, up to `end`. Empty if there is none. */
static String next_name(const char **at, const char *end)
{
    const char *start = memchr(*at, '%', (size_t)(end - *at));
    *at = start ? skip_suffix_name(start + 1) : end;
    return start ? string_between(start, *at) : (String){0};
}

/* Where the names of the results end. */
static const char *end_of_names(const char *text)
{
    return *text == '%' ? text + strcspn(text, "=") : text;
}

static bool is_input(const Typing *typing, String name)
{
    for (uint32_t i = 0; i < typing->inputs.count; i++)
        if (string_equal(value_name(typing->debugger->context, typing->inputs.items[i]), name))
            return true;
    return false;
}

static void put_stand_in(Text *text, Typing *typing, String name)
{
    Debugger *debugger = typing->debugger;
    Arena *scratch = &debugger->context->scratch;
    TypeList types = {0};
    for (const Value *value;
         (value = find_value(debugger, selected_op(debugger), name, types.count));) {
        LIST_PUSH(scratch, &typing->inputs, (Value *)value);
        LIST_PUSH(scratch, &types, value->type);
    }
    if (types.count == 0)
        return;
    put_format(text, "%.*s:%u = \"typed.value\"() : () -> (", SPREAD(name), types.count);
    put_types(text, LIST_AS(Types, types));
    put(text, ") ");
}

/* What is added stands on a line of its own, so that the user's lines and columns hold. */
static size_t wrap(Typing *typing)
{
    Text text = text_in(&typing->debugger->context->arena);
    const char *at = end_of_names(typing->text);
    const char *end = at + strlen(at);
    put(&text, "func.func private @\"typed op\"() { ");
    for (String name; (name = next_name(&at, end)).bytes;)
        if (!is_input(typing, name))
            put_stand_in(&text, typing, name);
    put_char(&text, '\n');
    size_t start = text.length;
    put(&text, typing->text);
    put(&text, "\nfunc.return }");
    typing->source = (char *)text_string(&text).bytes;
    return start;
}

/* In `%x = arith.addi %x, %x`, the new %x goes by another name while it is being read. */
static void disguise_results(const Typing *typing, char *copy)
{
    static const char initials[] = "$._-";
    const Debugger *debugger = typing->debugger;
    const char *at = typing->text;
    size_t count = 0;
    for (String name; (name = next_name(&at, end_of_names(typing->text))).bytes;) {
        const Value *old = find_value(debugger, selected_op(debugger), name, 0);
        if (old && !binding_of(debugger, old))
            refuse(debugger, "%.*s is a value of the program; 'set' changes it", SPREAD(name));
        if (is_input(typing, name) && count < strlen(initials))
            copy[name.bytes + 1 - typing->text] = initials[count++];
    }
}

static void read_wrapped(void *data)
{
    read_into_module(data, 0);
}

static void read_op(Typing *typing)
{
    size_t start = wrap(typing);
    disguise_results(typing, typing->source + start);
    Status status = attempt(typing->debugger->context, read_wrapped, typing);
    memcpy(typing->source + start, typing->text, strlen(typing->text));
    if (status != STATUS_OK)
        fail_again(typing->debugger->context);
}

/* Returns the first op that the user wrote. */
static const Op *enter(Typing *typing)
{
    Debugger *debugger = typing->debugger;
    Machine *machine = &debugger->machine;
    Fact *facts = SCRATCH(debugger->context, Fact, typing->inputs.count);
    for (uint32_t i = 0; i < typing->inputs.count; i++)
        facts[i] = stored_fact(debugger, selected_frame(debugger), typing->inputs.items[i]);
    Frame *frame = machine_push(machine, function_of(debugger->context, typing->op));
    debugger->aside_depth = machine->depth;
    debugger->now.is_finished = false;
    const Op *op = op_body(typing->op, 0)->first;
    for (uint32_t i = 0; i < typing->inputs.count; op = op->next) {
        for (size_t k = 0; k < op->result_count; k++, i++) {
            machine_write(machine, frame, op->results[k].slot, facts[i]);
            debugger->now.has_unknowns |=
                !fact_is_constant(as_far_as_known(debugger->context, facts[i]));
        }
    }
    frame->at = start_of(debugger, op);
    return op;
}

static void unbind(Debugger *debugger, String name)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < debugger->bindings.count; i++) {
        TypedValue binding = debugger->bindings.items[i];
        if (string_equal(value_name(debugger->context, binding.value), name))
            fact_release(debugger->context, binding.fact);
        else
            debugger->bindings.items[kept++] = binding;
    }
    debugger->bindings.count = kept;
}

static void bind_results(Typing *typing, const Op *first)
{
    Debugger *debugger = typing->debugger;
    const Frame *frame = top_frame(&debugger->machine);
    ValueList results = {0};
    for (const Op *op = first; op; op = op->next)
        append_values(debugger->context, &results, op_results(debugger->context, op));
    for (uint32_t i = 0; i < results.count; i++)
        unbind(debugger, value_name(debugger->context, results.items[i]));
    for (uint32_t i = 0; i < results.count; i++)
        if (results.items[i]->name != NOWHERE)
            LIST_PUSH(&debugger->arena, &debugger->bindings,
                      (TypedValue){results.items[i],
                                   fact_retain(read_value(debugger, frame, results.items[i]))});
    *typing->results = describe_values(debugger, frame, LIST_AS(Values, results));
}

static bool is_at_its_end(Debugger *debugger, void *data)
{
    const Typing *typing = data;
    return next_op(debugger) == op_body(typing->op, 0)->last;
}

static void run_op(void *data)
{
    Typing *typing = data;
    Debugger *debugger = typing->debugger;
    read_op(typing);
    if (debugger->entry)
        typing->before = checkpoint_take(&debugger->machine,
                                         snapshot_before(debugger, debugger->now.step)->checkpoint);
    const Op *first = enter(typing);
    set_trap(debugger, op_body(typing->op, 0)->last);
    RunOptions options = {NEVER, JOIN, .may_pause = true, .sees = is_at_its_end, .data = typing};
    if (first->next && drive(debugger, options) == PLEAT_STOP_PAUSED)
        fail(debugger->context, STATUS_LIMIT, NOWHERE, "the op was interrupted");
    bind_results(typing, first);
}

/* What the op did to the program's memory is an edit, unless it failed. */
static void leave(Typing *typing, bool has_run)
{
    Debugger *debugger = typing->debugger;
    Machine *machine = &debugger->machine;
    text_flush(&debugger->output);
    while (machine->depth > typing->depth)
        machine_pop(machine);
    Progress after = debugger->now;
    machine->kernel_depth = 0;
    machine->op_count = typing->op_count;
    debugger->aside_depth = 0;
    debugger->is_torn = false;
    debugger->now = typing->progress;
    if (!typing->before)
        return;
    Checkpoint *now = checkpoint_take(machine, typing->before);
    bool is_edit = has_run && checkpoint_changes_memory(now, typing->before);
    checkpoint_free(debugger->context, now);
    if (is_edit && !debugger->visit.is_inside) {
        debugger->now.has_unknowns = after.has_unknowns;
        debugger->now.globals_escaped = after.globals_escaped;
        history_note_edit(debugger, NULL, 0);
        prime_watches(debugger);
    } else {
        checkpoint_restore(machine, typing->before);
    }
    checkpoint_free(debugger->context, typing->before);
    if (is_edit)
        require_outside(debugger, "write to memory inside");
}

static void evaluate_typed(void *data)
{
    Typing *typing = data;
    Debugger *debugger = typing->debugger;
    typing->depth = debugger->machine.depth;
    typing->op_count = debugger->machine.op_count;
    typing->progress = debugger->now;
    bool is_symbol = defines_symbol(debugger->module, typing->text);
    Status status = attempt(debugger->context, is_symbol ? define_symbol : run_op, typing);
    Failure failure = debugger->context->failure;
    if (!is_symbol || status != STATUS_OK)
        remove_from_module(typing);
    leave(typing, status == STATUS_OK);
    debugger->context->failure = failure;
    if (status != STATUS_OK)
        fail_again(debugger->context);
}

pleat_status pleat_debug_evaluate(pleat_debugger *debugger, const char *text,
                                  pleat_variables *results)
{
    Typing typing = {debugger, text + strspn(text, " \t\r\n"), results};
    *results = (pleat_variables){0};
    return debugger_attempt(debugger, evaluate_typed, &typing);
}
