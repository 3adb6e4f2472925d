/* What the text of a kept op says of its attributes and types. */
#include "ops/defined/binder.h"

static int32_t operand_in(const KeptText *kept, const KeptPiece *piece)
{
    if (piece->hole == HOLE_OPERAND)
        return (int32_t)piece->number;
    return piece->hole == HOLE_NAME ? kept->names[piece->number].operand : NO_NUMBER;
}

/* The reader puts a value that is defined further on last, and only once. */
bool order_kept_operands(Context *context, Op *op)
{
    KeptText *kept = (KeptText *)op->extras->kept;
    if (kept->certain_operands < op->operand_count)
        return false;
    ValueList operands = {0};
    for (KeptPiece *piece = kept->pieces;
         kept->name_count > 0 && piece < kept->pieces + kept->piece_count; piece++) {
        int32_t operand = operand_in(kept, piece);
        if (operand == NO_NUMBER)
            continue;
        *piece = (KeptPiece){piece->text, HOLE_OPERAND, operands.count};
        LIST_PUSH(&context->arena, &operands, op->operands[operand]);
    }
    if (operands.count > 0) {
        op->operands = operands.items;
        op->operand_count = kept->certain_operands = operands.count;
    }
    return true;
}

void put_kept_text(Text *text, const Op *op)
{
    const KeptText *kept = op->extras->kept;
    for (const KeptPiece *piece = kept->pieces; piece < kept->pieces + kept->piece_count; piece++) {
        put_string(text, piece->text);
        put_char(text, piece->hole == HOLE_OPERAND || piece->hole == HOLE_NAME ? '%' : ' ');
    }
}

static void read_dictionary(Parser *parser, void *attributes)
{
    *(const Attr **)attributes = parse_dictionary(parser);
}

static String without_keyword(String text, const char *keyword)
{
    text = trimmed(text);
    size_t length = strlen(keyword);
    bool has_it =
        text.length >= length && string_is((String){string_end(text) - length, length}, keyword);
    return has_it ? (String){text.bytes, text.length - length} : text;
}

/* Gives the text without its dictionary. */
static String take_attributes(Binder *binder, Use *use, String text)
{
    const char *open = find_outside(text, "{");
    if (!open)
        return text;
    const char *close = skip_unit(open, string_end(text));
    Source source = {"", arena_string(&binder->context->arena, string_between(open, close))};
    if (parse_aside(&binder->reader, &source, read_dictionary, &use->attributes) != STATUS_OK)
        return text;
    Text rest = text_in(&binder->context->scratch);
    put_string(&rest, without_keyword(string_between(text.bytes, open), "attributes"));
    put_string(&rest, string_between(close, string_end(text)));
    return text_string(&rest);
}

/* The last colon that is outside all brackets, or NULL. */
static const char *last_colon(String text)
{
    const char *last = NULL;
    for (const char *at; (at = find_outside(text, ":")); last = at)
        text = string_between(at + 1, string_end(text));
    return last;
}

/* Adds the types of a list to those that the use has written, and gives them. */
static Types read_types(Binder *binder, Use *use, String text)
{
    StringList parts = split_tuple(binder->context, text);
    TypeList types = {0};
    for (uint32_t i = 0; i < parts.count; i++) {
        const Type *type = parse_type_aside(&binder->reader, parts.items[i]);
        LIST_PUSH(&binder->context->scratch, &types, type);
        if (type)
            LIST_PUSH(&binder->context->scratch, &use->written, type);
    }
    return LIST_AS(Types, types);
}

/* A list that has no type for each value probably has one for them all. */
static void give_hints(const Type **hints, size_t count, Types types)
{
    for (size_t i = 0; i < count && types.count > 0; i++)
        hints[i] = types.items[types.count == count ? i : types.count - 1];
}

void read_kept_text(Binder *binder, Use *use)
{
    Context *context = binder->context;
    Text whole = text_in(&context->scratch);
    put_kept_text(&whole, use->op);
    String text = string_between(whole.bytes + use->op->info->written_name.length,
                                 string_end(text_string(&whole)));
    text = use->text =
        take_attributes(binder, use, expand_aliases(context, text, &binder->aliases));
    const char *colon = last_colon(text);
    String tail = colon ? string_between(colon + 1, string_end(text)) : text;
    const char *separator = "->";
    if (colon && !find_outside(tail, separator))
        separator = " to ";
    const char *arrow = find_outside(tail, separator);
    const char *end = string_end(text);
    Types inputs = {0};
    if (colon)
        inputs = read_types(binder, use, string_between(tail.bytes, arrow ?: end));
    Types results = inputs;
    if (arrow)
        results = read_types(binder, use, string_between(arrow + strlen(separator), end));
    use->head = string_between(text.bytes, colon ?: arrow ?: end);
    give_hints(use->operand_hints, use->operands.count, inputs);
    give_hints(use->result_hints, use->results.count, results);
}

/* Retyping. The text does not say which value a type is for, so all of one type must stay alike. */

static const Type *current_type(const Op *op, size_t i)
{
    return i < op->operand_count ? op->operands[i]->type : op->results[i - op->operand_count].type;
}

static bool is_written(const Op *op, const Type *type)
{
    const KeptText *kept = op->extras->kept;
    for (const KeptPiece *piece = kept->pieces; piece < kept->pieces + kept->piece_count; piece++)
        if (memmem(piece->text.bytes, piece->text.length, type->text.bytes, type->text.length))
            return true;
    return false;
}

bool can_retype_kept_text(const Op *op, Types old)
{
    for (size_t i = 0; i < old.count; i++) {
        if (current_type(op, i) != old.items[i] && !is_written(op, old.items[i]))
            return false;
        for (size_t k = 0; k < i; k++)
            if (old.items[k] == old.items[i] && current_type(op, k) != current_type(op, i))
                return false;
    }
    return true;
}

static String with_current_types(Context *context, const Op *op, Types old, String rest)
{
    Text text = text_in(&context->arena);
    while (rest.length > 0) {
        size_t i = 0;
        while (i < old.count &&
               !(type_is_shaped(old.items[i]) && take_prefix(&rest, type_text(old.items[i]))))
            i++;
        if (i < old.count) {
            put_string(&text, current_type(op, i)->text);
        } else {
            put_char(&text, *rest.bytes);
            rest = string_between(rest.bytes + 1, string_end(rest));
        }
    }
    return text_string(&text);
}

void retype_kept_text(Context *context, Op *op, Types old)
{
    if (!op_is_kept(op))
        return;
    KeptText *kept = COPY_ARRAY(&context->arena, op->extras->kept, 1);
    kept->pieces = COPY_ARRAY(&context->arena, kept->pieces, kept->piece_count);
    for (KeptPiece *piece = kept->pieces; piece < kept->pieces + kept->piece_count; piece++)
        piece->text = with_current_types(context, op, old, piece->text);
    op_own_extras(context, op)->kept = kept;
}
