/* Sums up an array that is too large to show. */
#include <math.h>

#include "interp/debugger/expression.h"
#include "ops/kernels/kernels.h"

enum { CHUNK = 2048 };

typedef struct Statistics {
    int64_t finite_count, nan_count, infinity_count, poison_count;
    /* Of the finite elements: the numbers, in row-major order, of the least and the greatest. */
    int64_t least, greatest;
    double low, high;
    /* Each term is scaled down first, so that the sum cannot overflow. */
    double scale, sum;
} Statistics;

/* An infinity if it is one, and never just for being too large. */
static double as_double(Context *context, const Type *type, Fact number)
{
    if (type->kind == TYPE_COMPLEX) {
        double real = as_double(context, type->element, complex_part(context, type, number, 0));
        double other = as_double(context, type->element, complex_part(context, type, number, 1));
        return isnan(real) || (isinf(real) && !isnan(other)) ? real : other;
    }
    if (type->format && float_unpack(type->format, number_float_bits(number)).class != FLOAT_FINITE)
        return number_to_double(type, number);
    double value = type->format
                       ? number_to_double(type, number)
                       : mpz_get_d(number_to_big(context, type, number, prints_signed(type)));
    return isinf(value) ? copysign(__DBL_MAX__, value) : value;
}

static void read_chunk(Context *context, const Array *packed, int64_t first, size_t count,
                       double *values)
{
    const Type *type = packed->element;
    const uint8_t *bytes = (const uint8_t *)array_data(packed) + first * type->size;
    if (type->is_word && type->format) {
        floats_to_doubles(type->format, type->size, count, bytes, values);
        return;
    }
    Temporaries mark = temporaries_mark(context);
    for (size_t i = 0; i < count; i++) {
        Fact number = number_load(context, type, bytes + i * type->size);
        if (type->is_word && type->kind != TYPE_COMPLEX)
            values[i] = prints_signed(type) ? (double)word_signed(number.word, type->width)
                                            : (double)number.word;
        else
            values[i] = as_double(context, type, number);
    }
    temporaries_drop(context, mark);
}

static bool is_poison_at(const Array *packed, int64_t n)
{
    const uint8_t *defined = packed->storage->defined;
    return defined &&
           memchr(defined + array_byte(packed, packed->offset + n), 0, packed->element->size);
}

INLINE void add_value(Statistics *statistics, int64_t n, double value)
{
    if (!isfinite(value)) {
        statistics->nan_count += isnan(value) != 0;
        statistics->infinity_count += isinf(value) != 0;
        return;
    }
    statistics->finite_count++;
    statistics->sum += value * statistics->scale;
    if (UNLIKELY(value < statistics->low)) {
        statistics->low = value;
        statistics->least = n;
    }
    if (UNLIKELY(value > statistics->high)) {
        statistics->high = value;
        statistics->greatest = n;
    }
}

static Statistics statistics_of(Context *context, const Array *packed)
{
    int64_t total = array_count(packed);
    Statistics statistics = {.low = INFINITY, .high = -INFINITY};
    statistics.scale = ldexp(1, -1 - ilogb((double)total));
    if (packed->storage->defined && packed->storage->poison_count == packed->storage->size)
        return (Statistics){.poison_count = total};
    for (int64_t first = 0; first < total; first += CHUNK) {
        double values[CHUNK];
        int64_t count = smaller(CHUNK, total - first);
        read_chunk(context, packed, first, (size_t)count, values);
        for (int64_t i = 0; i < count; i++)
            if (is_poison_at(packed, first + i))
                statistics.poison_count++;
            else
                add_value(&statistics, first + i, values[i]);
    }
    return statistics;
}

static void put_count(Text *text, int64_t count, const char *one, const char *several)
{
    if (count > 0)
        put_format(text, ", %lld %s", (long long)count, count == 1 ? one : several);
}

/* What a broadcast repeats is read once. */
static void put_statistics(Text *text, const Array *array)
{
    Context *context = text->arena->context;
    const Type *type = array->element;
    const Array *packed = array_pack(context, array_without_repeats(context, array));
    int64_t repeats = array_count(array) / array_count(packed);
    Statistics statistics = statistics_of(context, packed);
    if (statistics.finite_count > 0 && type->kind != TYPE_COMPLEX) {
        put(text, " from ");
        put_fact(text, type, array_nth(context, packed, statistics.least));
        put(text, " to ");
        put_fact(text, type, array_nth(context, packed, statistics.greatest));
        put_format(text, ", mean %.6g",
                   statistics.sum / (double)statistics.finite_count / statistics.scale);
    }
    put_count(text, statistics.nan_count * repeats, "NaN", "NaNs");
    put_count(text, statistics.infinity_count * repeats, "infinity", "infinities");
    put_count(text, statistics.poison_count * repeats, "poison", "poison");
}

void put_summary(Text *text, const Array *array)
{
    Context *context = text->arena->context;
    const Type *type = array->element;
    uint32_t held = temporaries_mark(context).count;
    put_size(text, array_count(array));
    put(text, " elements");
    if (type->format || type->kind == TYPE_COMPLEX || type_is_integer_or_index(type))
        put_statistics(text, array);
    /* A packed copy goes, but not scratch memory, where the text may be. */
    temporaries_drop(context, (Temporaries){held, arena_mark(&context->scratch)});
}
