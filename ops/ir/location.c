/* The reader has checked that no location is cyclic, or expands past the limits. */
#include "ops/ir/location.h"

#include "ops/ir/fields.h"

enum { MOST_FRAMES = 64 };

static bool names_line(const Location *location)
{
    for (uint32_t i = 0; i < location->children.count; i++)
        if (names_line(location->children.items[i]))
            return true;
    return location->kind == LOCATION_FILE && location->numbers[0] > 0;
}

const Location *op_location(const Op *op)
{
    for (const Op *outer = op; outer && (outer == op || !op_has(outer, ISOLATED));
         outer = op_parent(outer))
        if (outer->extras->location && names_line(outer->extras->location))
            return outer->extras->location;
    return NULL;
}

static const Location *without_aliases(const Location *location)
{
    while (location->kind == LOCATION_ALIAS && location->children.count > 0)
        location = location->children.items[0];
    return location;
}

/* A name right around a line is that line's function. One further out is the op's label. */
static void add_frames(Context *context, SourceStack *stack, const Location *location,
                       String function)
{
    location = without_aliases(location);
    if (stack->frames.count == MOST_FRAMES)
        return;
    if (location->kind == LOCATION_FILE && location->numbers[0] > 0)
        LIST_PUSH(
            &context->scratch, &stack->frames,
            (SourceFrame){location->text, function, location->numbers[0], location->numbers[1]});
    uint32_t first = stack->frames.count;
    for (uint32_t i = 0; i < location->children.count; i++) {
        const Location *child = without_aliases(location->children.items[i]);
        bool is_name = location->kind == LOCATION_NAME;
        if (is_name && child->kind != LOCATION_FILE && first == 0 && stack->label.length == 0)
            stack->label = location->text;
        if (location->kind != LOCATION_FUSED || stack->frames.count == first)
            add_frames(context, stack, child, is_name ? location->text : (String){0});
    }
}

SourceStack source_stack(Context *context, const Location *location)
{
    SourceStack stack = {0};
    if (location)
        add_frames(context, &stack, location, (String){0});
    return stack;
}

void visit_lines(const Location *location, LineVisitor *visit, void *data)
{
    if (location && location->kind == LOCATION_FILE && location->numbers[0] > 0)
        visit(location, data);
    for (uint32_t i = 0; location && i < location->children.count; i++)
        visit_lines(location->children.items[i], visit, data);
}
