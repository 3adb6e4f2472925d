/* Text, variables and tests. */
#include "ops/emit/emitter.h"

#include "ops/scalar/words.h"

const char *c_text(Emitter *emitter, const char *format, ...)
{
    Text text = text_in(emitter->arena);
    va_list arguments;
    va_start(arguments, format);
    put_format_with(&text, format, arguments);
    va_end(arguments);
    return text_string(&text).bytes;
}

void emit_line(Emitter *emitter, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_format_with(emitter->spot.text, format, arguments);
    va_end(arguments);
    put_char(emitter->spot.text, '\n');
}

void emit_effect(Emitter *emitter, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_format_with(emitter->spot.text, format, arguments);
    va_end(arguments);
    put_char(emitter->spot.text, '\n');
    emitter->has_effect = true;
    emitter->spot.exit = NULL;
}

const char *c_type(const Type *type)
{
    if (is_single(type) || is_double(type))
        return is_single(type) ? "float" : "double";
    static const char *const names[] = {
        [1] = "uint8_t", [2] = "uint16_t", [4] = "uint32_t", [8] = "uint64_t"};
    return names[type->size];
}

void decline_step(Emitter *emitter)
{
    fail(emitter->host.context, STATUS_LIMIT, NOWHERE, "a step cannot be written as C");
}

void need_exact_marks(Emitter *emitter)
{
    for (CLoop *loop = emitter->spot.loop; loop; loop = loop->preheader.loop)
        loop->needs_exact_marks = true;
}

const char *c_leave(Emitter *emitter)
{
    Spot *spot = &emitter->spot;
    DECLINE_UNLESS(emitter, spot->is_preheader || !emitter->has_effect);
    spot->exit = spot->exit ?: emitter->exit_here(emitter);
    spot->exit->is_used = true;
    need_exact_marks(emitter);
    Text text = text_in(emitter->arena);
    for (uint32_t i = 0; !spot->is_preheader && i < emitter->made.count; i++)
        put_format(&text, "release(run, %s); ", emitter->made.items[i]->text);
    return c_text(emitter, "{ %sgoto exit_%u; }", text_string(&text).bytes, spot->exit->number);
}

/* Variables. */

static CScalar *new_scalar(Emitter *emitter, CScalar scalar)
{
    return COPY_ARRAY(emitter->arena, &scalar, 1);
}

CScalar *c_constant(Emitter *emitter, const Type *type, uint64_t word)
{
    const char *bits = type->size == 8 ? "uint64_t" : "uint32_t";
    const char *text =
        is_single(type) || is_double(type)
            ? c_text(emitter, "PUN(%s, %s, %#llx)", bits, c_type(type), (unsigned long long)word)
            : c_text(emitter, "((%s)%lluU)", c_type(type), (unsigned long long)word);
    return new_scalar(emitter, (CScalar){text, type, fact_word(word)});
}

CScalar *c_poison(Emitter *emitter, const Type *type)
{
    return new_scalar(emitter, (CScalar){"0", type, POISON});
}

CScalar *c_number(Emitter *emitter, int64_t number)
{
    return c_constant(emitter, emitter->wide, (uint64_t)number);
}

CScalar *c_variable(Emitter *emitter, const Type *type)
{
    const char *name = c_text(emitter, "v%u", emitter->name_count++);
    put_format(emitter->declarations, "%s %s;\n", c_type(type), name);
    emitter->frame_size += sizeof(CCell);
    return new_scalar(emitter, (CScalar){name, type, UNKNOWN, emitter->spot.depth});
}

Spot move_to_preheader(Emitter *emitter)
{
    Spot here = emitter->spot;
    emitter->spot = here.loop->preheader;
    return here;
}

void **written_as(Emitter *emitter, const char *text)
{
    Table *written = emitter->spot.written;
    if (written && emitter->spot.nesting == 0)
        return &table_insert(emitter->arena, written, string_of(text))->value;
    void *found = written ? table_find(written, string_of(text)) : NULL;
    return COPY_ARRAY(emitter->arena, &found, 1);
}

CScalar *c_define(Emitter *emitter, const Type *type, const char *expression)
{
    CScalar *variable = c_variable(emitter, type);
    emit_line(emitter, "%s = %s;", variable->text, expression);
    return variable;
}

/* A header may change within a block, but not within a preheader. */
CScalar *c_derive(Emitter *emitter, const Type *type, const CScalar *source, bool reads_header,
                  const char *expression)
{
    Spot here = emitter->spot;
    while ((reads_header ? c_is_settled : c_is_invariant)(emitter, source))
        move_to_preheader(emitter);
    bool is_lasting = !reads_header || emitter->spot.is_preheader;
    CScalar *variable = is_lasting ? *written_as(emitter, expression) : NULL;
    variable = variable ?: c_define(emitter, type, expression);
    if (is_lasting)
        *written_as(emitter, expression) = variable;
    emitter->spot = here;
    return variable;
}

/* Tests. */

static void require_here(Emitter *emitter, CScalar *truth)
{
    void **tested = written_as(emitter, truth->text);
    if (!*tested)
        emit_line(emitter, "if (UNLIKELY(!%s)) %s", truth->text, c_leave(emitter));
    *tested = truth;
}

static Meaning with_sign(Meaning comparison)
{
    static const Meaning by_orders[] = {
        [IF_LESS] = MEANS_less_signed,
        [IF_LESS | IF_EQUAL] = MEANS_less_equal_signed,
        [IF_EQUAL] = MEANS_equal,
        [IF_GREATER | IF_EQUAL] = MEANS_greater_equal_signed,
        [IF_GREATER] = MEANS_greater_signed,
    };
    return by_orders[meaning_laws[comparison].orders];
}

/* Two linear numbers that are in some order on the first and last trips are so on every trip. That
 * holds without a sign too, if neither is ever negative. */
static void require_at_ends(Emitter *emitter, Meaning comparison, CScalar *const *sides)
{
    const Laws *laws = &meaning_laws[comparison];
    CScalar **ends[] = {ends_of(emitter, sides[0]), ends_of(emitter, sides[1])};
    for (size_t side = 0; comparison != with_sign(comparison) && side < 2; side++)
        require_that(emitter, MEANS_greater_equal_signed, sides[side],
                     c_constant(emitter, sides[side]->type, 0));
    comparison = with_sign(comparison);
    /* Only the trip on which the two come nearest needs the test. */
    Slope slope = slope_of(emitter, MEANS_subtract, sides);
    Slope nearing = (laws->orders & IF_GREATER ? IS_FLAT : MAY_RISE) |
                    (laws->orders & IF_LESS ? IS_FLAT : MAY_FALL);
    Spot here = move_to_preheader(emitter);
    if (slope != nearing || comparison == MEANS_equal)
        require_that(emitter, comparison, ends[0][0], ends[1][0]);
    if (slope & nearing)
        require_that(emitter, comparison, ends[0][1], ends[1][1]);
    emitter->spot = here;
}

void require(Emitter *emitter, CScalar *truth)
{
    Meaning meaning = truth->scalar.meaning;
    if (truth->known.kind != FACT_UNKNOWN) {
        DECLINE_UNLESS(emitter, c_is(truth, true));
    } else if (meaning == MEANS_and) {
        require(emitter, truth->operands[0]);
        require(emitter, truth->operands[1]);
    } else if (may_test_early(emitter) && c_is_invariant(emitter, truth)) {
        Spot here = move_to_preheader(emitter);
        require(emitter, truth);
        emitter->spot = here;
    } else if (is_integer_predicate(meaning) && meaning != MEANS_not_equal &&
               have_ends(emitter, truth->operands, 2)) {
        require_at_ends(emitter, meaning, truth->operands);
    } else {
        require_here(emitter, truth);
    }
}

void hand_over_unless(Emitter *emitter, CScalar *truth)
{
    if (truth->known.kind != FACT_UNKNOWN || emitter->indices) {
        require(emitter, truth);
        return;
    }
    CExit *usual = emitter->spot.exit;
    emitter->spot.exit = NULL;
    require_here(emitter, truth);
    if (emitter->spot.exit)
        emitter->spot.exit->is_expected = true;
    emitter->spot.exit = usual;
}

bool hopes_for(Emitter *emitter, CScalar *truth)
{
    bool is_early = may_test_early(emitter) && c_is_invariant(emitter, truth);
    if (is_early)
        require(emitter, truth);
    return is_early;
}

void require_that(Emitter *emitter, Meaning comparison, CScalar *a, CScalar *b)
{
    require(emitter, c_apply(emitter, comparison, a, b));
}

void require_below(Emitter *emitter, CScalar *index, CScalar *end)
{
    require_that(emitter, MEANS_less_unsigned, index, end);
    if ((index->ends[0] || index->range) && index->linear_in &&
        index->linear_in == emitter->spot.loop)
        emitter->spot.loop->is_short = true;
}

static bool is_plain_multiple(const CScalar *number, uint64_t factor)
{
    if (c_is_constant(number))
        return number->known.word % factor == 0;
    return number->scalar.meaning == MEANS_multiply && c_is_constant(number->operands[1]) &&
           is_plain_multiple(number->operands[1], factor);
}

void require_multiple(Emitter *emitter, CScalar *number, uint64_t factor)
{
    while (number->scalar.meaning == MEANS_add && is_plain_multiple(number->operands[1], factor))
        number = number->operands[0];
    CScalar *rest =
        c_apply(emitter, MEANS_and, number, c_constant(emitter, number->type, factor - 1));
    require_that(emitter, MEANS_equal, rest, c_constant(emitter, number->type, 0));
}
