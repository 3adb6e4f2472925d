/* The inputs that a function is tried on: all of them in turn, or a sample that favours edges. */
#include <math.h>

#include "attrs/support/random.h"
#include "interp/equivalence/check.h"
#include "ops/ir/symbol_table.h"

enum { MOST_CONSTANTS = 4096, MOST_FROM_ARRAY = 8, LARGEST_TAME = 8 };
/* A larger parameter is refused. */
enum { MOST_DRAWN = 1 << 28 };
/* Larger constants are taken to be something other than tile sizes. */
enum { LARGEST_TILE = 512 };
/* A long array of floats gets about this many edge values, or every sum of it would be NaN. */
enum { EDGES_IN_ARRAY = 4 };

static void note_size(Sampler *sampler, int64_t size)
{
    if (size <= LARGEST_TILE)
        sampler->largest_tile = larger(sampler->largest_tile, size);
}

static void note_constant(Sampler *sampler, const Type *type, Fact number)
{
    Arena *arena = &sampler->context->scratch;
    if (!fact_is_number(number))
        return;
    if (type->kind == TYPE_FLOAT && sampler->floats.count < MOST_CONSTANTS)
        LIST_PUSH(arena, &sampler->floats, (Constant){type, number});
    if (type_is_integer_or_index(type) && sampler->integers.count < MOST_CONSTANTS)
        LIST_PUSH(arena, &sampler->integers, (Constant){type, number});
    if (type->kind == TYPE_INDEX)
        note_size(sampler, (int64_t)number.word);
}

static void note_affine(Sampler *sampler, const AffineExpr *expr)
{
    if (expr->kind == AFFINE_CONSTANT)
        note_size(sampler, expr->value);
    if (expr->left) {
        note_affine(sampler, expr->left);
        note_affine(sampler, expr->right);
    }
}

static void note_attribute(Sampler *sampler, const Attr *attr)
{
    Context *context = sampler->context;
    if (attr->kind == ATTR_INTEGER || attr->kind == ATTR_FLOAT)
        note_constant(sampler, attr->type, attr->value);
    for (size_t i = 0; attr->kind == ATTR_DENSE_ARRAY && i < attr->integers.count; i++)
        note_constant(sampler, type_index(context), fact_index(context, attr->integers.items[i]));
    for (size_t i = 0; attr->kind == ATTR_MAP && i < attr->map->result_count; i++)
        note_affine(sampler, attr->map->results[i]);
    if (attr->kind != ATTR_DENSE || attr->value.kind != FACT_ARRAY)
        return;
    const Array *array = attr->value.array;
    for (int64_t i = 0; i < smaller(array_count(array), MOST_FROM_ARRAY); i++)
        note_constant(sampler, array->element, array_nth(context, array, i));
}

static void note_type(Sampler *sampler, const Type *type)
{
    sampler->has_vscale |= type->scalable != 0;
    for (int axis = 0; type->kind == TYPE_VECTOR && axis < type->rank; axis++)
        note_size(sampler, type->extents[axis]);
}

static void survey_op(Op *op, void *data)
{
    Sampler *sampler = data;
    for (uint32_t i = 0; i < op->info->signature->attributes.count; i++)
        if (op_attributes(op)[i])
            note_attribute(sampler, op_attributes(op)[i]);
    for (uint32_t i = 0; i < op->operand_count; i++)
        note_type(sampler, op->operands[i]->type);
    /* A pure op that takes nothing, and still cannot be folded, asks the machine. */
    sampler->has_vscale |= op_has(op, RUN_ONLY) && op_has(op, PURE) && op->operand_count == 0;
}

void survey_module(Sampler *sampler, Module *module)
{
    op_walk_expanded(module->top, survey_op, sampler);
}

bool can_draw(const Context *context, const Type *type)
{
    if (type_is_token(context, type))
        return true;
    if (type_is_shaped(type))
        return type->element->kind != TYPE_MEMREF && can_draw(context, type->element) &&
               !(type_is_static(type) && type_element_count(type) > MOST_DRAWN);
    return type_is_integer_or_index(type) || type->kind == TYPE_FLOAT ||
           type->kind == TYPE_COMPLEX || type->kind == TYPE_SHAPE || type->kind == TYPE_SIZE;
}

mpz_ptr value_bound(Context *context, const Type *type)
{
    if (!type->representation || !type->bound)
        return NULL;
    mpz_ptr bound = big_new(context);
    mpz_set_str(bound, type->bound, 10);
    return mpz_sizeinbase(bound, 2) <= type->width ? bound : NULL;
}

static int64_t saturating_power(int64_t base, int64_t exponent)
{
    int64_t power = 1;
    for (int64_t i = 0; i < exponent && power < INT64_MAX && base > 1; i++)
        power = extents_product((Integers){(int64_t[]){power, base}, 2});
    return power;
}

static int64_t count_values(const Sampler *sampler, const Type *type)
{
    if (type_is_token(sampler->context, type))
        return 1;
    if (type->kind == TYPE_COMPLEX)
        return saturating_power(count_values(sampler, type->element), 2);
    if (type_is_shaped(type) && type_is_static(type) && !type->scalable && !type->layout)
        return saturating_power(count_values(sampler, type->element), type_element_count(type));
    mpz_ptr bound = value_bound(sampler->context, type);
    if (bound && type->is_word && mpz_sizeinbase(bound, 2) < 63)
        return mpz_get_si(bound) + sampler->draws_poison;
    bool is_number = type_is_integer_or_index(type) || type->kind == TYPE_FLOAT;
    return is_number && type->width < 63 ? (1LL << type->width) + sampler->draws_poison : INT64_MAX;
}

int64_t count_inputs(const Sampler *sampler, Types parameters)
{
    int64_t *counts = SCRATCH(sampler->context, int64_t, parameters.count);
    for (size_t i = 0; i < parameters.count; i++)
        counts[i] = fact_is_constant(given_value(sampler, i))
                        ? 1
                        : count_values(sampler, parameters.items[i]);
    return extents_product((Integers){counts, parameters.count});
}

static Fact next_digit(Sampler *sampler, const Type *type)
{
    uint64_t radix = (uint64_t)count_values(sampler, type);
    uint64_t digit = sampler->digits % radix;
    sampler->digits /= radix;
    return sampler->draws_poison && digit == radix - 1 ? POISON : fact_word(digit);
}

static int64_t between(Sampler *sampler, int64_t least, int64_t most)
{
    return least + (int64_t)random_below(&sampler->random, (size_t)(most - least + 1));
}

/* The number with these bits, or one of its two neighbours. */
static Fact near(Sampler *sampler, const Type *type, mpz_ptr bits)
{
    mpz_add_ui(bits, bits, one_in(&sampler->random, 4));
    mpz_sub_ui(bits, bits, one_in(&sampler->random, 4));
    return number_from_big(sampler->context, type, bits);
}

static Fact random_bits(Sampler *sampler, const Type *type)
{
    size_t count = type->width / 64 + 1;
    uint64_t *words = SCRATCH(sampler->context, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        words[i] = next_random(&sampler->random);
    mpz_ptr bits = big_new(sampler->context);
    mpz_import(bits, count, -1, sizeof *words, 0, 0, words);
    return number_from_big(sampler->context, type, bits);
}

/* Around a power of two or its negative, and most often around the sign bit. */
static Fact edge_bits(Sampler *sampler, const Type *type)
{
    mpz_ptr bits = big_new(sampler->context);
    int64_t top = larger(type->width, 1) - 1;
    mpz_ui_pow_ui(bits, 2,
                  (unsigned long)(one_in(&sampler->random, 2) ? top : between(sampler, 0, top)));
    if (one_in(&sampler->random, 2))
        mpz_neg(bits, bits);
    return near(sampler, type, bits);
}

static Fact draw_any_integer(Sampler *sampler, const Type *type)
{
    Context *context = sampler->context;
    size_t choice = random_below(&sampler->random, 4);
    if (sampler->is_tame)
        return number_from_integer(
            context, type, between(sampler, 0, choice ? sampler->usual_extent : LARGEST_TAME));
    if (choice == 0 && sampler->integers.count > 0) {
        Constant known = sampler->integers.items[between(sampler, 0, sampler->integers.count - 1)];
        return near(sampler, type, number_to_big(context, known.type, known.number, true));
    }
    if (choice == 1)
        return number_from_integer(context, type, between(sampler, -2, 2));
    return choice == 2 ? random_bits(sampler, type) : edge_bits(sampler, type);
}

/* Small negative numbers come out just below the bound. */
static Fact draw_integer(Sampler *sampler, const Type *type)
{
    Context *context = sampler->context;
    Fact number = draw_any_integer(sampler, type);
    mpz_ptr bound = value_bound(context, type);
    if (!bound)
        return number;
    mpz_fdiv_r(bound, number_to_big(context, type, number, true), bound);
    return number_from_big(context, type, bound);
}

/* Quarters add and multiply exactly. The others use every bit of the precision. */
static double draw_tame_float(Sampler *sampler)
{
    double fraction = (double)(next_random(&sampler->random) >> 11) * 0x1p-53;
    if (sampler->spread == QUARTERS)
        return (double)between(sampler, -16, 16) / 4;
    if (sampler->spread == POSITIVE)
        return 2 * fraction;
    return (2 * fraction - 1) * (sampler->spread == WIDE ? LARGEST_TAME : 1);
}

static Fact draw_float(Sampler *sampler, const Type *type)
{
    static const double edges[] = {0.0, -0.0, 1.0, -1.0, 0.1, INFINITY, -INFINITY, NAN};
    Context *context = sampler->context;
    size_t choice = random_below(&sampler->random, 4);
    if (sampler->is_tame)
        return number_from_double(context, type, draw_tame_float(sampler));
    if (choice == 2)
        return random_bits(sampler, type);
    double value = edges[random_below(&sampler->random, COUNT_OF(edges))];
    if (choice == 0 && sampler->floats.count > 0) {
        Constant known = sampler->floats.items[between(sampler, 0, sampler->floats.count - 1)];
        value = number_to_double(known.type, known.number);
    }
    /* The neighbours of zero and infinity are the smallest and the largest numbers. */
    Fact number = number_from_double(context, type, value);
    return choice == 1 ? number : near(sampler, type, number_to_big(context, type, number, false));
}

static Fact draw_number(Sampler *sampler, const Type *type)
{
    if (sampler->is_exhaustive)
        return next_digit(sampler, type);
    if (sampler->draws_poison && !sampler->is_tame && one_in(&sampler->random, 16))
        return POISON;
    if (sampler->latest.type != type || !one_in(&sampler->random, 8))
        sampler->latest = (Constant){type, type->kind == TYPE_FLOAT ? draw_float(sampler, type)
                                                                    : draw_integer(sampler, type)};
    return sampler->latest.number;
}

static int64_t draw_extent(Sampler *sampler)
{
    bool is_usual = sampler->is_tame || one_in(&sampler->random, 2);
    return is_usual ? sampler->usual_extent : between(sampler, 0, 4);
}

/* `given` may say what some of them are. */
static Integers draw_extents(Sampler *sampler, const Type *type, Fact given)
{
    Context *context = sampler->context;
    int known_rank = type_is_shaped(type) ? fact_rank(type, given) : UNRANKED;
    size_t rank = (size_t)(known_rank != UNRANKED ? known_rank : between(sampler, 0, 3));
    int64_t *extents = SCRATCH(context, int64_t, rank);
    for (size_t axis = 0; axis < rank; axis++) {
        if (type_is_scalable_at(type, axis))
            extents[axis] = size_multiply(type->extents[axis], sampler->drawn_vscale);
        else
            extents[axis] =
                known_rank == UNRANKED ? DYNAMIC : fact_static_extent(context, type, given, axis);
        if (extents[axis] == DYNAMIC)
            extents[axis] = draw_extent(sampler);
    }
    return (Integers){extents, rank};
}

static Fact draw_value(Sampler *sampler, const Type *type);

static Fact draw_array(Sampler *sampler, const Type *element, Integers extents)
{
    Context *context = sampler->context;
    Array *array = array_new(context, element, extents);
    int64_t count = array_count(array);
    bool was_tame = sampler->is_tame;
    bool has_few_edges = !was_tame && !type_is_integer_or_index(element) && count > EDGES_IN_ARRAY;
    for (int64_t place = 0; place < count; place++) {
        Temporaries mark = temporaries_mark(context);
        if (has_few_edges)
            sampler->is_tame = between(sampler, 1, count) > EDGES_IN_ARRAY;
        sampler->latest = (Constant){0};
        array_set(context, array, place, draw_value(sampler, element));
        temporaries_drop(context, mark);
    }
    sampler->latest = (Constant){0};
    sampler->is_tame = was_tame;
    return fact_array(array);
}

static Fact draw_value(Sampler *sampler, const Type *type)
{
    Context *context = sampler->context;
    if (type_is_shaped(type))
        return draw_array(sampler, type->element, draw_extents(sampler, type, UNKNOWN));
    if (type_is_token(context, type))
        return fact_tuple(context, 0, NULL);
    if (type->kind == TYPE_SHAPE)
        return fact_array(array_of_indices(context, draw_extents(sampler, type, UNKNOWN)));
    if (type->kind == TYPE_SIZE)
        return fact_index(context, draw_extent(sampler));
    if (type->kind != TYPE_COMPLEX)
        return draw_number(sampler, type);
    Fact real = draw_number(sampler, type->element);
    return complex_from_parts(context, type, real, draw_number(sampler, type->element));
}

/* `sizes` has no items unless it says what the extents, or the index, are to be. */
static Fact draw_parameter(Sampler *sampler, const Type *type, Fact given, Integers sizes)
{
    Context *context = sampler->context;
    if (fact_is_constant(given))
        return is_buffer(given) ? fact_array(array_clone(context, given.array)) : given;
    if (type_is_shaped(type))
        return draw_array(sampler, type->element,
                          sizes.items ? sizes : draw_extents(sampler, type, given));
    return sizes.items && sampler->is_tame ? fact_index(context, sizes.items[0])
                                           : draw_value(sampler, type);
}

static int64_t draw_vscale(const Sampler *sampler, int64_t n)
{
    static const int64_t vscales[] = {1, 2, 4, 16, 8};
    if (sampler->vscale || !sampler->has_vscale)
        return larger(sampler->vscale, 1);
    return vscales[(size_t)n % COUNT_OF(vscales)];
}

/* Inputs come in pairs of a tame and a wild one. Two pairs in three take solved sizes. */
TrialInput draw_input(Sampler *sampler, Types parameters, int64_t n)
{
    static const int64_t extents[] = {2, 3, 1, 4, 8, 0, 5, 16, 7, 6, 12};
    size_t round = (size_t)n / 2;
    sampler->digits = (uint64_t)n;
    sampler->is_tame = n % 2 == 0 && !sampler->is_exhaustive;
    sampler->spread = (Spread)(round % SPREAD_COUNT);
    sampler->drawn_vscale = draw_vscale(sampler, n);
    sampler->usual_extent = extents[round % COUNT_OF(extents)];
    sampler->latest = (Constant){0};
    const SolvedSizes *sizes = NULL;
    if (sampler->sizes.count > 0 && round % 3 != 1)
        sizes = &sampler->sizes.items[(round - (round + 1) / 3) % sampler->sizes.count];
    TrialInput input = {SCRATCH(sampler->context, Fact, parameters.count),
                        sampler->drawn_vscale,
                        sampler->is_tame,
                        .gap = (int64_t)(round % 5 % 3),
                        .seed = 2 * sampler->random + (uint64_t)n,
                        .changes_globals = round % 2 == 1};
    for (size_t i = 0; i < parameters.count; i++)
        input.values[i] = draw_parameter(sampler, parameters.items[i], given_value(sampler, i),
                                         sizes ? sizes->of[i] : (Integers){0});
    return input;
}

Fact value_from_seed(Context *context, const Type *type, const TrialInput *input, uint64_t salt)
{
    Sampler sampler = {
        context,        .random = mix_word(input->seed, salt), .is_tame = input->seed % 2 == 0,
        .spread = WIDE, .drawn_vscale = input->vscale,         .usual_extent = 3};
    return draw_value(&sampler, type);
}

uint64_t mix_text(uint64_t salt, String text)
{
    for (size_t i = 0; i < text.length; i++)
        salt = mix_word(salt, (uint8_t)text.bytes[i]);
    return salt;
}

int64_t count_elements(const Fact *values, size_t count)
{
    int64_t elements = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i].kind == FACT_ARRAY)
            elements += smaller(array_count(values[i].array), INT32_MAX);
    return elements;
}
