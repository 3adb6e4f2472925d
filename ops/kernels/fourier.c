/* Stockham's form of the fast Fourier transform, which needs no reordering. Several rows are
 * transformed side by side, one in each lane of a vector. */
#include "ops/kernels/fourier.h"

#include <complex.h>
#include <math.h>

const Type *double_type(Context *context)
{
    return type_intern(context, &(Type){TYPE_COMPLEX, .element = type_float(context, "f64")});
}

enum {
    /* A length with a larger prime factor is transformed as a convolution. */
    LARGEST_RADIX = 61,
    MOST_LANES = 8,
    /* The elements that are worth a thread. */
    THREAD_GRAIN = 1 << 13,
};

/* exp(-2 pi i k / n), which is exact on the axes. */
static Double root_of_unity(int64_t k, int64_t n)
{
    static const Double quarters[] = {1, -I, -1, I};
    double angle = M_PI_2 * (double)(4 * k % n) / (double)n;
    return quarters[4 * k / n] * __builtin_complex(cos(angle), -sin(angle));
}

/* 0 if it has no small factor. */
static int64_t next_radix(int64_t length)
{
    if (length % 4 == 0)
        return 4;
    for (int64_t radix = 2; radix <= LARGEST_RADIX; radix++)
        if (length % radix == 0)
            return radix;
    return 0;
}

/* The rows of an array along an axis. */
typedef struct FourierRows {
    const Array *array;
    size_t axis;
    /* The stride is in bytes. */
    int64_t length, stride;
    bool is_complex, is_single;
} FourierRows;

/* What the transforms of all the rows along an axis share. */
typedef struct Transform {
    FourierRows input, output;
    int64_t length, row_count, lanes;
    bool is_inverse;
    /* The length that is split into factors: the same, or a power of two for the convolution. */
    int64_t size;
    Double *roots;
    /* For the convolution. */
    Double *chirp, *filter;
} Transform;

/* Element k of row r is at k * lanes + r. */
typedef struct Signal {
    double *re, *im;
} Signal;

INLINE Signal signal_at(Signal signal, int64_t place)
{
    return (Signal){signal.re + place, signal.im + place};
}

INLINE void put_product(Signal to, int64_t i, double re, double im, Double factor)
{
    to.re[i] = re * creal(factor) - im * cimag(factor);
    to.im[i] = re * cimag(factor) + im * creal(factor);
}

/* One pass. Each of `count` butterflies has its inputs `count` runs apart, and its outputs in
 * neighbouring runs. Butterfly p turns its output k by root number p * k * `step`. */
typedef struct Pass {
    Signal from, to;
    int64_t radix, count, run, step;
    const Double *roots;
} Pass;

VECTORISED static void pass_of_four(Pass pass)
{
    int64_t gap = pass.count * pass.run;
    for (int64_t p = 0; p < pass.count; p++) {
        Signal x = signal_at(pass.from, p * pass.run);
        Signal y = signal_at(pass.to, 4 * p * pass.run);
        Double turns[] = {pass.roots[p * pass.step], pass.roots[2 * p * pass.step],
                          pass.roots[3 * p * pass.step]};
        INDEPENDENT_ITERATIONS
        for (int64_t i = 0; i < pass.run; i++) {
            double even[2][2] = {{x.re[i] + x.re[i + 2 * gap], x.im[i] + x.im[i + 2 * gap]},
                                 {x.re[i] - x.re[i + 2 * gap], x.im[i] - x.im[i + 2 * gap]}};
            double odd[2][2] = {
                {x.re[i + gap] + x.re[i + 3 * gap], x.im[i + gap] + x.im[i + 3 * gap]},
                {x.im[i + gap] - x.im[i + 3 * gap], x.re[i + 3 * gap] - x.re[i + gap]}};
            y.re[i] = even[0][0] + odd[0][0];
            y.im[i] = even[0][1] + odd[0][1];
            put_product(y, i + pass.run, even[1][0] + odd[1][0], even[1][1] + odd[1][1], turns[0]);
            put_product(y, i + 2 * pass.run, even[0][0] - odd[0][0], even[0][1] - odd[0][1],
                        turns[1]);
            put_product(y, i + 3 * pass.run, even[1][0] - odd[1][0], even[1][1] - odd[1][1],
                        turns[2]);
        }
    }
}

INLINE void add_turned(Signal sums, Signal terms, int64_t count, Double turn)
{
    INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; i++) {
        sums.re[i] += terms.re[i] * creal(turn) - terms.im[i] * cimag(turn);
        sums.im[i] += terms.re[i] * cimag(turn) + terms.im[i] * creal(turn);
    }
}

VECTORISED static void pass_of_any(Pass pass)
{
    for (int64_t p = 0; p < pass.count; p++) {
        for (int64_t k = 0; k < pass.radix; k++) {
            Signal x = signal_at(pass.from, p * pass.run);
            Signal y = signal_at(pass.to, (pass.radix * p + k) * pass.run);
            INDEPENDENT_ITERATIONS
            for (int64_t i = 0; i < pass.run; i++)
                put_product(y, i, x.re[i], x.im[i], pass.roots[p * k * pass.step]);
            for (int64_t j = 1, power = 0; j < pass.radix; j++) {
                power += power + k < pass.radix ? k : k - pass.radix;
                int64_t root = power * pass.count + p * k;
                root -= root < pass.radix * pass.count ? 0 : pass.radix * pass.count;
                add_turned(y, signal_at(x, j * pass.count * pass.run), pass.run,
                           pass.roots[root * pass.step]);
            }
        }
    }
}

/* The forward transform of the first signal. The two may be swapped to leave it there. */
static void run_passes(const Transform *job, Signal signals[2], int64_t lanes)
{
    for (int64_t step = 1, radix; step < job->size; step *= radix) {
        radix = next_radix(job->size / step);
        Pass pass = {.from = signals[0],
                     .to = signals[1],
                     .radix = radix,
                     .count = job->size / step / radix,
                     .run = step * lanes,
                     .step = step,
                     .roots = job->roots};
        if (radix == 4)
            pass_of_four(pass);
        else
            pass_of_any(pass);
        signals[0] = pass.to;
        signals[1] = pass.from;
    }
}

/* Multiplies the first `count` elements, or their conjugates, by the factors. */
static void multiply(const Transform *job, Signal signal, const Double *factors, int64_t count,
                     bool conjugates)
{
    for (int64_t k = 0; k < count; k++)
        for (int64_t i = k * job->lanes; i < (k + 1) * job->lanes; i++)
            put_product(signal, i, signal.re[i], conjugates ? -signal.im[i] : signal.im[i],
                        factors[k]);
}

/* Bluestein's method. */
static void convolve(const Transform *job, Signal signals[2])
{
    size_t padding = (size_t)((job->size - job->length) * job->lanes) * sizeof(double);
    multiply(job, signals[0], job->chirp, job->length, false);
    memset(signals[0].re + job->length * job->lanes, 0, padding);
    memset(signals[0].im + job->length * job->lanes, 0, padding);
    run_passes(job, signals, job->lanes);
    multiply(job, signals[0], job->filter, job->size, true);
    run_passes(job, signals, job->lanes);
    multiply(job, signals[0], job->chirp, job->length, true);
}

/* Reading and writing rows. */

/* Where the first element of a row is. */
static uint8_t *row_start(const FourierRows *rows, int64_t row)
{
    const Array *array = rows->array;
    int64_t place = array->offset;
    for (size_t axis = array->rank; axis-- > 0;) {
        if (axis == rows->axis)
            continue;
        place += row % array->extents[axis] * array->strides[axis];
        row /= array->extents[axis];
    }
    return array->storage->bytes + array_byte(array, place);
}

INLINE double read_part(const FourierRows *rows, const uint8_t *element, size_t part)
{
    if (part > 0 && !rows->is_complex)
        return 0;
    return rows->is_single ? ((const float *)element)[part] : ((const double *)element)[part];
}

INLINE void write_part(const FourierRows *rows, uint8_t *element, size_t part, double value)
{
    if (part > 0 && !rows->is_complex)
        return;
    if (rows->is_single)
        ((float *)element)[part] = (float)value;
    else
        ((double *)element)[part] = value;
}

/* What a short row lacks is its mirror image, as in a real signal's spectrum. Spare lanes repeat
 * the last row. */
static void read_rows(const Transform *job, Signal signal, int64_t first)
{
    const FourierRows rows = job->input;
    const uint8_t *starts[MOST_LANES];
    for (int64_t lane = 0; lane < job->lanes; lane++)
        starts[lane] = row_start(&rows, smaller(first + lane, job->row_count - 1));
    for (int64_t k = 0, lanes = job->lanes; k < job->length; k++) {
        int64_t offset = (k < rows.length ? k : job->length - k) * rows.stride;
        double sign = k < rows.length ? 1 : -1;
        for (int64_t lane = 0; lane < lanes; lane++) {
            signal.re[k * lanes + lane] = read_part(&rows, starts[lane] + offset, 0);
            signal.im[k * lanes + lane] = sign * read_part(&rows, starts[lane] + offset, 1);
        }
    }
}

/* The inverse is the forward transform, read backwards and scaled. */
static void write_rows(const Transform *job, Signal signal, int64_t first)
{
    const FourierRows rows = job->output;
    int64_t lanes = smaller(job->lanes, job->row_count - first);
    uint8_t *starts[MOST_LANES];
    for (int64_t lane = 0; lane < lanes; lane++)
        starts[lane] = row_start(&rows, first + lane);
    for (int64_t i = 0; job->is_inverse && i < job->length * job->lanes; i++) {
        signal.re[i] /= (double)job->length;
        signal.im[i] /= (double)job->length;
    }
    for (int64_t k = 0; k < rows.length; k++) {
        Signal from =
            signal_at(signal, (job->is_inverse && k > 0 ? job->length - k : k) * job->lanes);
        for (int64_t lane = 0; lane < lanes; lane++) {
            write_part(&rows, starts[lane] + k * rows.stride, 0, from.re[lane]);
            write_part(&rows, starts[lane] + k * rows.stride, 1, from.im[lane]);
        }
    }
}

/* The parts are an odd number of cache lines apart, so that they do not evict one another. */
static size_t part_bytes(const Transform *job, int64_t lanes)
{
    enum { SKEW = 5 * CACHE_LINE };
    return whole_lines((size_t)(job->size * lanes) * sizeof(double)) + SKEW;
}

static void place_signals(Signal signals[2], void *workspace, size_t bytes)
{
    size_t part = bytes / sizeof(double);
    signals[0] = (Signal){workspace, (double *)workspace + part};
    signals[1] = signal_at(signals[0], 2 * (int64_t)part);
}

static void transform_rows(void *data, void *workspace, size_t first, size_t end)
{
    const Transform *job = data;
    Signal signals[2];
    place_signals(signals, workspace, part_bytes(job, job->lanes));
    for (int64_t group = (int64_t)first; group < (int64_t)end; group++) {
        read_rows(job, signals[0], group * job->lanes);
        if (job->chirp)
            convolve(job, signals);
        else
            run_passes(job, signals, job->lanes);
        write_rows(job, signals[0], group * job->lanes);
    }
}

/* Planning. */

static Double *new_row(Context *context, int64_t length)
{
    return array_data(array_new(context, double_type(context), (Integers){&length, 1}));
}

/* The filter is kept conjugated and scaled, which turns the second transform into an inverse. */
static void plan_convolution(Context *context, Transform *job)
{
    job->chirp = new_row(context, job->length);
    job->filter = new_row(context, job->size);
    Signal signals[2];
    size_t bytes = part_bytes(job, 1);
    place_signals(signals, new_row(context, (int64_t)(4 * bytes / sizeof(Double))), bytes);
    for (int64_t k = 0; k < job->length; k++) {
        int64_t turn = 2 * job->length;
        int64_t mirror = (job->size - k) % job->size;
        job->chirp[k] = root_of_unity((int64_t)((__int128)k * k % turn), turn);
        signals[0].re[k] = signals[0].re[mirror] = creal(job->chirp[k]);
        signals[0].im[k] = signals[0].im[mirror] = -cimag(job->chirp[k]);
    }
    run_passes(job, signals, 1);
    for (int64_t k = 0; k < job->size; k++)
        job->filter[k] = __builtin_complex(signals[0].re[k] / (double)job->size,
                                           -signals[0].im[k] / (double)job->size);
}

static void plan_roots(Context *context, Transform *job)
{
    int64_t rest = job->length;
    while (next_radix(rest))
        rest /= next_radix(rest);
    job->size = rest > 1 ? 1LL << (64 - __builtin_clzll((uint64_t)(2 * job->length))) : job->length;
    job->roots = new_row(context, job->size);
    for (int64_t k = 0; k < job->size; k++)
        job->roots[k] = root_of_unity(k, job->size);
    if (rest > 1)
        plan_convolution(context, job);
}

static FourierRows rows_of(const Array *array, size_t axis)
{
    const Type *type = array->element;
    return (FourierRows){.array = array,
                         .axis = axis,
                         .length = array->extents[axis],
                         .stride = array->strides[axis] * type->size,
                         .is_complex = type->kind == TYPE_COMPLEX,
                         .is_single = type_part(type)->width == 32};
}

void fourier_transform(const Eval *eval, const Array *input, const Array *output, size_t axis,
                       bool is_inverse)
{
    Context *context = eval->context;
    Transform job = {rows_of(input, axis), rows_of(output, axis), .is_inverse = is_inverse};
    job.length = larger(job.input.length, job.output.length);
    job.row_count = array_count(output) / job.output.length;
    job.lanes = smaller(job.row_count, MOST_LANES);
    eval_spend(eval, 8 * job.row_count * job.length);
    plan_roots(context, &job);
    parallel_for_with_workspace(context, (size_t)divide_up(job.row_count, job.lanes),
                                (size_t)(THREAD_GRAIN / job.lanes / job.size),
                                4 * part_bytes(&job, job.lanes), transform_rows, &job);
}
