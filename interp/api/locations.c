/* The lines of the program that the IR was made from: for users, and in diagnostics. */
#include "interp/api/api.h"
#include "ops/ir/location.h"

static const char *copy_of(Arena *arena, String string)
{
    return string.length > 0 ? arena_string(arena, string).bytes : "";
}

const pleat_location *api_location(Arena *arena, const Op *op)
{
    SourceStack stack = source_stack(arena->context, op_location(op));
    const char *label = copy_of(arena, stack.label);
    const pleat_location *caller = NULL;
    while (stack.frames.count > 0) {
        SourceFrame frame = LIST_POP(stack.frames);
        pleat_location location = {.file = copy_of(arena, frame.file),
                                   .line = frame.line,
                                   .column = frame.column,
                                   .function = copy_of(arena, frame.function),
                                   .label = stack.frames.count == 0 ? label : "",
                                   .caller = caller};
        caller = COPY_ARRAY(arena, &location, 1);
    }
    return caller;
}

static void find_location(pleat_context *owner, const Op *op, const pleat_location **location)
{
    Arena *arena = &owner->context->arena;
    const Location *key = op_location(op);
    *location = table_find(&owner->locations, KEY_AT(&key));
    if (*location || !key)
        return;
    const Location **kept = COPY_ARRAY(arena, &key, 1);
    *location = api_location(arena, op);
    table_insert(arena, &owner->locations, KEY_AT(kept))->value = (void *)*location;
}
DEFINE_JOB_3(find_location, pleat_context *, const Op *, const pleat_location **)

const pleat_location *pleat_op_location(pleat_module *module, const pleat_op *op)
{
    const pleat_location *location = NULL;
    api_attempt(module->owner, JOB(find_location, module->owner, op_of(op), &location));
    return location;
}

/* Diagnostics. */

static bool is_noted(const pleat_context *owner, SourceFrame frame)
{
    for (size_t i = 0; i < owner->diagnostic_count; i++) {
        const pleat_diagnostic *noted = &owner->diagnostics[i];
        if (noted->file && noted->line == frame.line && string_is(frame.file, noted->file))
            return true;
    }
    return false;
}

static String describe_frame(Context *context, const SourceStack *stack, size_t number)
{
    String function = stack->frames.items[number].function;
    Text text = text_in(&context->scratch);
    put(&text, number == 0 ? "from this line" : "called from this line");
    if (function.length > 0)
        put_format(&text, ", in %.*s", SPREAD(function));
    if (number == 0 && stack->label.length > 0)
        put_format(&text, ", as %.*s", SPREAD(stack->label));
    return text_string(&text);
}

/* A call and the ops that it leads to often share their call sites, which are then given once. */
void api_note_location(pleat_context *owner, const Location *location)
{
    enum { MOST_NOTED = 12 };
    SourceStack stack = source_stack(owner->context, location);
    for (uint32_t i = 0; i < stack.frames.count && i < MOST_NOTED; i++) {
        SourceFrame frame = stack.frames.items[i];
        if (is_noted(owner, frame) || owner->diagnostic_count >= MOST_DIAGNOSTICS / 2)
            continue;
        String message = describe_frame(owner->context, &stack, i);
        pleat_diagnostic note = {arena_string(&owner->notes, message).bytes,
                                 copy_of(&owner->notes, frame.file), frame.line, .source_line = ""};
        owner->diagnostics[owner->diagnostic_count++] = note;
    }
}
