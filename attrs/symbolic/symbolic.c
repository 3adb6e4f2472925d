/* Interning, sums, products, minima and maxima. */
#include "attrs/symbolic/sum.h"

enum { MOST_FORMS = 1 << 19, ALGEBRA_FUEL = 1 << 20 };

Algebra *algebra_new(Context *context)
{
    Algebra *algebra = NEW(context->working, Algebra);
    *algebra = (Algebra){context, context->working, .epoch = 1, .fuel = ALGEBRA_FUEL};
    return algebra;
}

static void link_form(Algebra *algebra, Symbolic *form)
{
    Symbolic **chain = &algebra->chains[form->hash & (algebra->chain_count - 1)];
    form->next_in_chain = *chain;
    *chain = form;
}

static void add_chains(Algebra *algebra)
{
    enum { FEWEST_CHAINS = 32 };
    Symbolic **old = algebra->chains;
    uint32_t old_count = algebra->chain_count;
    uint32_t count = old_count ? 4 * old_count : FEWEST_CHAINS;
    algebra->chains = NEW_ARRAY(algebra->arena, Symbolic *, count);
    algebra->chain_count = count;
    for (uint32_t i = 0; i < old_count; i++) {
        for (Symbolic *form = old[i], *next; form; form = next) {
            next = form->next_in_chain;
            link_form(algebra, form);
        }
    }
}

static Symbolic *first_in_chain(const Algebra *algebra, uint32_t hash)
{
    return algebra->chains ? algebra->chains[hash & (algebra->chain_count - 1)] : NULL;
}

static Symbolic *add_form(Algebra *algebra, Symbolic *form, uint32_t hash)
{
    if (algebra->form_count > algebra->chain_count)
        add_chains(algebra);
    form->hash = hash;
    link_form(algebra, form);
    return form;
}

static Symbolic *new_form(Algebra *algebra, SymbolicKind kind, uint32_t count)
{
    Symbolic *form = arena_zeroed(algebra->arena, sizeof(Symbolic) + count * sizeof(SymbolicPart));
    form->algebra = algebra;
    form->number = algebra->form_count++;
    form->size = 1;
    form->kind = kind;
    form->count = count;
    return form;
}

static bool has_parts(const Symbolic *form, const SymbolicPart *parts, uint32_t count)
{
    bool has_all = form->count == count;
    for (uint32_t i = 0; has_all && i < count; i++)
        has_all = form->parts[i].of == parts[i].of && form->parts[i].factor == parts[i].factor;
    return has_all;
}

static const Symbolic *intern(Algebra *algebra, SymbolicKind kind, int64_t constant,
                              const SymbolicPart *parts, uint32_t count)
{
    uint64_t mixed = mix_word(kind, (uint64_t)constant);
    uint32_t size = 1;
    for (uint32_t i = 0; i < count; i++) {
        mixed = mix_word(mixed + parts[i].of->number, (uint64_t)parts[i].factor);
        size += parts[i].of->size;
    }
    uint32_t hash = (uint32_t)(mixed >> 32);
    for (const Symbolic *form = first_in_chain(algebra, hash); form; form = form->next_in_chain)
        if (form->hash == hash && form->kind == kind && form->constant == constant &&
            has_parts(form, parts, count))
            return form;
    if (size > LARGEST_SYMBOLIC || (count > 0 && algebra->form_count > MOST_FORMS))
        return NULL;
    Symbolic *form = new_form(algebra, kind, count);
    form->size = size;
    form->constant = constant;
    for (uint32_t i = 0; i < count; i++) {
        form->parts[i] = parts[i];
        form->names |= parts[i].of->names;
    }
    return add_form(algebra, form, hash);
}

static bool is_small(int64_t number)
{
    return number >= -LARGEST_NUMBER && number <= LARGEST_NUMBER;
}

const Symbolic *symbolic_constant(Algebra *algebra, int64_t value)
{
    return is_small(value) ? intern(algebra, SYMBOLIC_SUM, value, NULL, 0) : NULL;
}

static Symbolic *new_name(Algebra *algebra, Bounds limits, int64_t divisor)
{
    Symbolic *form = new_form(algebra, SYMBOLIC_NAME, 0);
    form->names = 1ULL << algebra->name_count++ % 64;
    form->limits = limits;
    form->divisor = divisor;
    return form;
}

const Symbolic *symbolic_name(Algebra *algebra, String name, bool is_extent)
{
    Symbolic *form = table_find(&algebra->names, name);
    if (!form) {
        form = new_name(algebra, (Bounds){-UNBOUNDED, UNBOUNDED}, 1);
        form->name = arena_string(algebra->arena, name);
        table_insert(algebra->arena, &algebra->names, form->name)->value = form;
    }
    if (is_extent)
        form->limits.min = 0;
    algebra->epoch++;
    return form;
}

const Symbolic *symbolic_variable(Algebra *algebra, void *subject, Bounds limits, int64_t divisor)
{
    uint32_t hash = (uint32_t)(mix_word(0, (uintptr_t)subject) >> 32);
    for (const Symbolic *form = first_in_chain(algebra, hash); form; form = form->next_in_chain)
        if (form->kind == SYMBOLIC_NAME && form->subject == subject)
            return form;
    Symbolic *form = new_name(algebra, limits, divisor);
    form->subject = subject;
    return add_form(algebra, form, hash);
}

const Symbolic *symbolic_node(SymbolicKind kind, const Symbolic *a, const Symbolic *b)
{
    return a ? intern(a->algebra, kind, 0, (SymbolicPart[]){{1, a}, {1, b}}, b ? 2 : 1) : NULL;
}

bool symbolic_mentions(const Symbolic *a, const Symbolic *part)
{
    if (a && part && part->names & ~a->names)
        return false;
    for (uint32_t i = 0; a && i < a->count; i++)
        if (symbolic_mentions(a->parts[i].of, part))
            return true;
    return a == part;
}

/* Sums. */

INLINE void add_product(Sum *sum, int64_t *place, int64_t a, int64_t b)
{
    int64_t total;
    if (UNLIKELY(__builtin_mul_overflow(a, b, &total) ||
                 __builtin_add_overflow(total, *place, &total) || !is_small(total)))
        sum->has_failed = true;
    *place = sum->has_failed ? 0 : total;
}

/* Most terms are added at the end, or cancel the last one, so the search starts there. */
INLINE void add_term(Sum *sum, SymbolicPart term, int64_t factor)
{
    uint32_t at = sum->count;
    while (at > 0 && sum->terms[at - 1].of->number >= term.of->number)
        at--;
    SymbolicPart *place = &sum->terms[at];
    if (at == sum->count || place->of != term.of) {
        sum->has_failed |= sum->count == MOST_TERMS;
        if (sum->has_failed)
            return;
        if (at < sum->count++)
            memmove(place + 1, place, (sum->count - 1 - at) * sizeof *place);
        *place = (SymbolicPart){0, term.of};
    }
    add_product(sum, &place->factor, term.factor, factor);
    if (place->factor == 0 && at < --sum->count)
        memmove(place, place + 1, (sum->count - at) * sizeof *place);
}

void sum_add(Sum *sum, const Symbolic *a, int64_t factor)
{
    if (!a) {
        sum->has_failed = true;
    } else if (a->kind != SYMBOLIC_SUM) {
        add_term(sum, (SymbolicPart){1, a}, factor);
    } else {
        add_product(sum, &sum->constant, a->constant, factor);
        for (uint32_t i = 0; i < a->count; i++)
            add_term(sum, a->parts[i], factor);
    }
}

/* Leaves the terms unset: clearing them would cost more than most sums do. */
static void sum_start(Sum *sum, Algebra *algebra, int64_t constant)
{
    sum->algebra = algebra;
    sum->has_failed = !is_small(constant);
    sum->constant = constant;
    sum->count = 0;
}

Sum sum_of(const Symbolic *a)
{
    Sum sum;
    sum_start(&sum, a->algebra, a->constant);
    if (a->kind != SYMBOLIC_SUM)
        sum.terms[sum.count++] = (SymbolicPart){1, a};
    for (; a->kind == SYMBOLIC_SUM && sum.count < a->count; sum.count++)
        sum.terms[sum.count] = a->parts[sum.count];
    return sum;
}

const Symbolic *sum_finish(const Sum *sum)
{
    if (sum->has_failed || !is_small(sum->constant))
        return NULL;
    if (sum->count == 1 && sum->terms[0].factor == 1 && sum->constant == 0)
        return sum->terms[0].of;
    return intern(sum->algebra, SYMBOLIC_SUM, sum->constant, sum->terms, sum->count);
}

int64_t sum_divisor(const Sum *sum, int64_t start)
{
    for (uint32_t i = 0; i < sum->count; i++) {
        for (int64_t other = magnitude(sum->terms[i].factor); other != 0;) {
            int64_t rest = start % other;
            start = other;
            other = rest;
        }
    }
    return start;
}

void sum_divide(Sum *sum, int64_t divisor)
{
    for (uint32_t i = 0; i < sum->count; i++)
        sum->terms[i].factor /= divisor;
    sum->constant = divide_down(sum->constant, divisor);
}

/* Replaces `a % b` with `a - b*(a // b)` where that cancels against other terms. */
static void cancel_remainders(Sum *sum)
{
    for (uint32_t i = sum->count; i-- > 0;) {
        if (i >= sum->count || sum->terms[i].of->kind != SYMBOLIC_REMAINDER)
            continue;
        SymbolicPart term = sum->terms[i];
        const Symbolic *quotient =
            symbolic_node(SYMBOLIC_QUOTIENT, left_of(term.of), right_of(term.of));
        Sum expanded = *sum;
        sum_add(&expanded, term.of, -term.factor);
        sum_add(&expanded, left_of(term.of), term.factor);
        sum_add(&expanded, symbolic_multiply(quotient, right_of(term.of)), -term.factor);
        if (!expanded.has_failed && expanded.count < sum->count)
            *sum = expanded;
    }
}

const Symbolic *symbolic_add_multiple(const Symbolic *a, const Symbolic *b, int64_t factor)
{
    if (!a || symbolic_is(b, 0))
        return a;
    if (symbolic_is(a, 0) && factor == 1)
        return b;
    Sum sum = sum_of(a);
    sum_add(&sum, b, factor);
    cancel_remainders(&sum);
    return sum_finish(&sum);
}

const Symbolic *symbolic_add(const Symbolic *a, const Symbolic *b)
{
    return symbolic_add_multiple(a, b, 1);
}

const Symbolic *symbolic_subtract(const Symbolic *a, const Symbolic *b)
{
    return symbolic_add_multiple(a, b, -1);
}

const Symbolic *symbolic_linear(const Symbolic *a, int64_t factor, int64_t constant)
{
    if (!a || (factor == 1 && constant == 0))
        return a;
    Sum sum;
    sum_start(&sum, a->algebra, constant);
    sum_add(&sum, a, factor);
    return sum_finish(&sum);
}

/* Products. */

typedef struct Atoms {
    uint32_t count;
    SymbolicPart items[2 * MOST_TERMS];
} Atoms;

static void add_atoms(Atoms *atoms, const Symbolic *term)
{
    for (uint32_t i = 0; i < atom_count(term); i++) {
        const Symbolic *atom = atom_of(term, i);
        uint32_t at = atoms->count++;
        for (; at > 0 && atoms->items[at - 1].of->number > atom->number; at--)
            atoms->items[at] = atoms->items[at - 1];
        atoms->items[at] = (SymbolicPart){1, atom};
    }
}

static const Symbolic *product_of(Algebra *algebra, const Atoms *atoms)
{
    if (atoms->count <= 1)
        return atoms->count == 1 ? atoms->items[0].of : symbolic_constant(algebra, 1);
    return atoms->count > MOST_TERMS
               ? NULL
               : intern(algebra, SYMBOLIC_PRODUCT, 0, atoms->items, atoms->count);
}

const Symbolic *term_divide(const Symbolic *term, const Symbolic *divisor)
{
    Atoms all = {0};
    Atoms taken = {0};
    Atoms left = {0};
    add_atoms(&all, term);
    add_atoms(&taken, divisor);
    uint32_t found = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        if (found < taken.count && taken.items[found].of == all.items[i].of)
            found++;
        else
            left.items[left.count++] = all.items[i];
    }
    return found == taken.count ? product_of(term->algebra, &left) : NULL;
}

static const Symbolic *multiply_by_term(const Sum *sum, const Symbolic *term)
{
    Sum product = {sum->algebra};
    sum_add(&product, term, sum->constant);
    for (uint32_t i = 0; i < sum->count; i++) {
        Atoms atoms = {0};
        add_atoms(&atoms, sum->terms[i].of);
        add_atoms(&atoms, term);
        sum_add(&product, product_of(sum->algebra, &atoms), sum->terms[i].factor);
    }
    return sum_finish(&product);
}

const Symbolic *symbolic_multiply(const Symbolic *a, const Symbolic *b)
{
    if (!a || !b)
        return NULL;
    if (symbolic_is_constant(b))
        return symbolic_linear(a, b->constant, 0);
    Sum left = sum_of(a);
    Sum right = sum_of(b);
    Sum product = {a->algebra};
    sum_add(&product, a, right.constant);
    for (uint32_t i = 0; i < right.count && !product.has_failed; i++)
        sum_add(&product, multiply_by_term(&left, right.terms[i].of), right.terms[i].factor);
    return sum_finish(&product);
}

/* Minima and maxima. */

static const Symbolic *extremum(SymbolicKind kind, const Symbolic *a, const Symbolic *b)
{
    if (!a || !b)
        return NULL;
    Bounds lead = symbolic_bounds(symbolic_subtract(a, b));
    if (lead.min >= 0 || lead.max <= 0)
        return (lead.min >= 0) == (kind == SYMBOLIC_MAX) ? a : b;
    bool is_in_order =
        symbolic_is_constant(b) || (!symbolic_is_constant(a) && a->number < b->number);
    return is_in_order ? symbolic_node(kind, a, b) : symbolic_node(kind, b, a);
}

const Symbolic *symbolic_min(const Symbolic *a, const Symbolic *b)
{
    return extremum(SYMBOLIC_MIN, a, b);
}

const Symbolic *symbolic_max(const Symbolic *a, const Symbolic *b)
{
    return extremum(SYMBOLIC_MAX, a, b);
}

const Symbolic *symbolic_opposite(const Symbolic *a)
{
    const Symbolic *term = a && a->kind == SYMBOLIC_SUM && a->count == 1 ? left_of(a) : a;
    if (!term || (term->kind != SYMBOLIC_MIN && term->kind != SYMBOLIC_MAX) ||
        factor_in(a, term) != 1)
        return symbolic_linear(a, -1, 0);
    return extremum(term->kind == SYMBOLIC_MIN ? SYMBOLIC_MAX : SYMBOLIC_MIN,
                    symbolic_opposite(symbolic_linear(left_of(term), 1, a->constant)),
                    symbolic_opposite(symbolic_linear(right_of(term), 1, a->constant)));
}
