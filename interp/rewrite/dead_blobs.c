/* Drops the builtin resources that nothing names any more. Another dialect's attribute or type may
 * name one in any way, so every word in its text counts. */
#include "interp/rewrite/rewrite.h"
#include "ops/ir/kept.h"

static bool is_in_word(char byte)
{
    return is_digit(byte) || is_letter(byte) || byte == '_' || byte == '$' || byte == '.';
}

/* A quoted name is known by its first word. */
static String next_word(const char *at, const char *end)
{
    while (at < end && !is_in_word(*at))
        at++;
    const char *start = at;
    while (at < end && is_in_word(*at))
        at++;
    return string_between(start, at);
}

typedef struct SeenWords {
    Arena arena;
    Table seen;
} SeenWords;

static void note_text(SeenWords *words, String text)
{
    const char *end = text.bytes + text.length;
    for (String word = next_word(text.bytes, end); word.length > 0;
         word = next_word(word.bytes + word.length, end))
        table_insert(&words->arena, &words->seen, word)->value = words;
}

static void note_attr(SeenWords *words, const Attr *attr)
{
    if (!attr)
        return;
    if ((attr->kind == ATTR_ELEMENTS && !attr_is_deferred(attr)) || attr->kind == ATTR_OPAQUE)
        note_text(words, attr->text);
    for (size_t i = 0; attr->kind == ATTR_LIST && i < attr->count; i++)
        note_attr(words, attr->items[i]);
    for (size_t i = 0; attr->kind == ATTR_DICTIONARY && i < attr->count; i++)
        note_attr(words, attr->entries[i].value);
}

static void note_op(Op *op, void *words)
{
    note_attr(words, op->extras->discardable);
    note_attr(words, op->extras->properties);
    for (uint32_t i = 0; op_is_kept(op) && i < op->extras->kept->piece_count; i++)
        note_text(words, op->extras->kept->pieces[i].text);
    for (uint32_t i = 0; i < op->info->signature->attributes.count; i++)
        note_attr(words, op_attributes(op)[i]);
}

void drop_dead_blobs(Module *module)
{
    if (module->resources.count == 0)
        return;
    SeenWords words = {{module->context}};
    op_walk(module->top, note_op, &words);
    const Table *types = &module->context->types;
    for (uint32_t i = 0; i < types->count; i++)
        note_text(&words, ((const Type *)types->entries[i].value)->text);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < module->resources.count; i++) {
        Resource resource = module->resources.items[i];
        String word = next_word(resource.name.bytes, resource.name.bytes + resource.name.length);
        if (!resource.is_builtin || word.length == 0 || table_find(&words.seen, word))
            module->resources.items[kept++] = resource;
    }
    module->resources.count = kept;
    arena_free(&words.arena);
}
