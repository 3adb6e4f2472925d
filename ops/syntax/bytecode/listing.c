/* A listing is what `pleat fmt` prints, line for line, but without the weights. The module may
 * have been folded by the time that one is needed, so the file is read again. The printed text is
 * then read too, which tells where each op, block and value is in it. */
#include "ops/syntax/bytecode/listing.h"

#include "ops/syntax/bytecode/file.h"
#include "ops/syntax/printer.h"

enum { MOST_LISTED_BYTES = 8 << 10 };

static void elide_weights(Op *op, void *context)
{
    Fields fields = op->info->signature->attributes;
    for (uint32_t i = 0; i < fields.count; i++) {
        const Attr *attr = op_attributes(op)[i];
        if (!attr || attr->kind != ATTR_DENSE ||
            attr->value.array->storage->size <= MOST_LISTED_BYTES)
            continue;
        Attr *elided = attr_new(context, ATTR_ELEMENTS, attr->type);
        elided->text = string_of("dense_resource<__elided__>");
        elided->value = UNKNOWN;
        if (attr_meets(elided, fields.items[i].attribute))
            op_attributes(op)[i] = elided;
    }
}

static void append_to_text(void *text, const char *bytes, size_t length)
{
    put_string(text, (String){bytes, length});
}

static String listed_text(Module *module, bool is_generic)
{
    Text text = text_in(&module->context->arena);
    op_walk(module->top, elide_weights, module->context);
    module->resources.count = 0;
    print_module(module, (PrintOptions){.is_generic = is_generic}, (Sink){append_to_text, &text});
    return text_string(&text);
}

typedef struct Matching {
    Position *positions;
    Position outline_start;
} Matching;

static void match(const Matching *matching, Position in_outline, Position in_listing)
{
    if (in_outline != NOWHERE && in_listing != NOWHERE)
        matching->positions[in_outline - matching->outline_start] = in_listing;
}

static void match_ops(const Matching *matching, const Op *stored, const Op *listed);

static void match_blocks(const Matching *matching, const Block *stored, const Block *listed)
{
    match(matching, stored->position, listed->position);
    for (uint32_t i = 0; i < stored->arguments.count && i < listed->arguments.count; i++)
        match(matching, stored->arguments.items[i]->name, listed->arguments.items[i]->name);
    for (const Op *a = stored->first, *b = listed->first; a && b; a = a->next, b = b->next)
        match_ops(matching, a, b);
}

static void match_ops(const Matching *matching, const Op *stored, const Op *listed)
{
    match(matching, stored->position, listed->position);
    if (stored->result_count > 0 && listed->result_count > 0)
        match(matching, stored->results[0].name, listed->results[0].name);
    for (size_t i = 0; i < op_region_count(stored) && i < op_region_count(listed); i++)
        for (const Block *a = op_body(stored, i), *b = op_body(listed, i); a && b;
             a = a->next, b = b->next)
            match_blocks(matching, a, b);
}

static void make_listing(Context *context, Listing *listing, const char *name)
{
    Source *outline;
    Module *stored = decode_module(context, name, listing->bytecode, &outline);
    Source *source = source_add(context, name, listed_text(stored, !listing->is_valid), 1);
    Position *positions = NEW_ARRAY(&context->arena, Position, outline->text.length + 1);
    positions[0] = source->start;
    match_ops(&(Matching){positions, outline->start}, stored->top,
              read_module(context, source)->top);
    /* What the syntax leaves out, such as an implied body, is where the thing before it is. */
    for (size_t i = 1; i <= outline->text.length; i++)
        positions[i] = positions[i] ? positions[i] : positions[i - 1];
    listing->positions = positions;
    listing->source = source;
}

static Source *find_in_listing(Context *context, const Source *outline, Position *position)
{
    Listing *listing = outline->listing;
    if (!listing->source)
        make_listing(context, listing, outline->name);
    *position = listing->positions[*position - outline->start];
    return listing->source;
}

static void copy_listing(Context *context, const Source *outline, Source *copy)
{
    attach_listing(context, copy, outline->listing->bytecode);
    copy->listing->is_valid = outline->listing->is_valid;
}

void attach_listing(Context *context, Source *outline, String bytecode)
{
    outline->listing = NEW(&context->arena, Listing);
    outline->listing->bytecode = bytecode;
    outline->find_in_listing = find_in_listing;
    outline->copy_listing = copy_listing;
}
