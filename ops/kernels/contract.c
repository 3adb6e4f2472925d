/* Sums of products, as a blocked matrix multiplication.
 *
 * The axes are sorted by which arrays move along them, into batches, rows, columns and the terms of
 * the sum. Each array is reached through tables of offsets, so layouts, transposes and sliding
 * windows cost nothing later. A thread takes a block of rows, one tile wide, through all its terms.
 */
#include <math.h>

#include "ops/kernels/kernels.h"
#include "ops/kernels/tiles.h"

enum { TARGET, LEFT, RIGHT, SIDES };

enum {
    /* The sums of a block stay in the second cache, and the right's factors in the first. */
    BLOCK_ROWS = 64 * TILE_ROWS,
    BLOCK_TERMS = PRODUCTS_IN_A_RUN,
    /* With so few rows, factors are not used often enough to be worth packing. */
    FEW_ROWS = 4 * TILE_ROWS,
    /* The products that are worth a thread. */
    THREAD_GRAIN = 1 << 19,
};

/* Some axes, counted through as one in row-major order. */
typedef struct AxisGroup {
    int64_t count;
    size_t rank;
    uint8_t axes[MAX_RANK];
} AxisGroup;

typedef struct Contraction {
    const Array *arrays[SIDES];
    AxisGroup batches, rows, columns, terms;
    Tile tile;
    size_t size;
    int64_t block_rows, block_columns;
    bool keeps_errors;
} Contraction;

/* A run of positions along some axes. */
typedef struct Run {
    const AxisGroup *axes;
    int64_t first;
    size_t count;
    /* The count, rounded up to whole tiles. */
    size_t padded;
} Run;

static int64_t count_blocks(int64_t count, int64_t block)
{
    return count <= block ? 1 : (count - 1) / block + 1;
}

static Run block_of(const AxisGroup *axes, int64_t number, int64_t block, int64_t tile)
{
    int64_t count = smaller(block, axes->count - number * block);
    return (Run){axes, number * block, (size_t)count, (size_t)(count_blocks(count, tile) * tile)};
}

static void list_evenly(int64_t *offsets, int64_t first, int64_t step, size_t count)
{
    for (size_t n = 0; n < count; n++)
        offsets[n] = first + (int64_t)n * step;
}

/* In bytes. Padding repeats the last position, and its sums are thrown away. */
static void list_offsets(const Array *array, Run run, int64_t *offsets)
{
    const AxisGroup *axes = run.axes;
    int64_t size = array->element->size;
    offsets[0] = 0;
    for (size_t n = 0; axes->rank > 0 && n < run.count;) {
        int64_t place = 0;
        int64_t rest = run.first + (int64_t)n;
        size_t length = run.count - n;
        for (size_t i = axes->rank; i-- > 1; rest /= array->extents[axes->axes[i]]) {
            int64_t extent = array->extents[axes->axes[i]];
            place += rest % extent * array->strides[axes->axes[i]];
            if (i + 1 == axes->rank)
                length = (size_t)smaller((int64_t)length, extent - rest % extent);
        }
        place += rest * array->strides[axes->axes[0]];
        list_evenly(offsets + n, place * size, array->strides[axes->axes[axes->rank - 1]] * size,
                    length);
        n += length;
    }
    list_evenly(offsets + run.count, offsets[run.count - 1], 0, run.padded - run.count);
}

/* A matrix within an array, and a packed copy whose rows are `pitch` bytes apart. */
typedef struct Matrix {
    uint8_t *base;
    const int64_t *rows, *columns;
    size_t row_count, column_count;
    uint8_t *packed;
    size_t pitch;
} Matrix;

/* How many of the first offsets are those of neighbouring elements. */
static size_t count_adjacent(const int64_t *offsets, size_t count, size_t size)
{
    size_t n = 1;
    while (n < count && offsets[n] == offsets[0] + (int64_t)(n * size))
        n++;
    return n;
}

INLINE void move_bytes(uint8_t *place, uint8_t *packed, size_t size, bool is_packing)
{
    memcpy(is_packing ? packed : place, is_packing ? place : packed, size);
}

/* Moves some neighbouring columns, `size` bytes of each row. */
INLINE void move_columns(const Matrix *matrix, int64_t offset, size_t start, size_t size,
                         bool is_packing)
{
    uint8_t *base = matrix->base + offset;
    uint8_t *packed = matrix->packed + start;
    const int64_t *rows = matrix->rows;
    size_t pitch = matrix->pitch;
    for (size_t row = 0, count = matrix->row_count; row < count; row++)
        move_bytes(base + rows[row], packed + row * pitch, size, is_packing);
}

INLINE void move_matrix(const Matrix *matrix, size_t size, bool is_packing)
{
    for (size_t column = 0, run; column < matrix->column_count; column += run) {
        run = count_adjacent(matrix->columns + column, matrix->column_count - column, size);
        int64_t offset = matrix->columns[column];
        if (run * size == WIDEST_TILE)
            move_columns(matrix, offset, column * size, WIDEST_TILE, is_packing);
        else if (run * size == sizeof(float))
            move_columns(matrix, offset, column * size, sizeof(float), is_packing);
        else if (run * size == sizeof(double))
            move_columns(matrix, offset, column * size, sizeof(double), is_packing);
        else
            move_columns(matrix, offset, column * size, run * size, is_packing);
    }
}

VECTORISED static void pack(const Matrix *matrix, size_t size)
{
    move_matrix(matrix, size, true);
}

VECTORISED static void unpack(const Matrix *matrix, size_t size)
{
    move_matrix(matrix, size, false);
}

/* One block of the target, and what a thread needs to compute it. */
typedef struct Workspace {
    _Alignas(CACHE_LINE) uint8_t sums[BLOCK_ROWS * WIDEST_TILE];
    uint8_t errors[BLOCK_ROWS * WIDEST_TILE];
    uint8_t right[BLOCK_TERMS * WIDEST_TILE];
    uint8_t left[BLOCK_TERMS * (BLOCK_ROWS * sizeof(uint64_t) + CACHE_LINE)];
    Run rows, columns;
    uint8_t *bases[SIDES];
    int64_t row_offsets[SIDES][BLOCK_ROWS];
    int64_t column_offsets[SIDES][WIDEST_TILE];
    int64_t term_offsets[SIDES][BLOCK_TERMS];
    int64_t packed_rows[BLOCK_ROWS];
} Workspace;

static void prepare_right(const Contraction *job, Workspace *space, TileJob *tile)
{
    const int64_t *columns = space->column_offsets[RIGHT];
    int64_t *terms = space->term_offsets[RIGHT];
    tile->right_terms = terms;
    if (space->rows.count <= FEW_ROWS &&
        count_adjacent(columns, space->columns.padded, job->size) == space->columns.padded) {
        tile->right = space->bases[RIGHT] + columns[0];
        return;
    }
    if (space->columns.count < space->columns.padded)
        memset(space->right, 0, tile->count * job->tile.bytes);
    pack(&(Matrix){space->bases[RIGHT], terms, columns, tile->count, space->columns.count,
                   space->right, job->tile.bytes},
         job->size);
    tile->right = space->right;
    list_evenly(terms, 0, (int64_t)job->tile.bytes, tile->count);
}

/* The left is read where it lies, unless its terms are far apart and its rows are adjacent. */
static void prepare_left(const Contraction *job, Workspace *space, TileJob *tile)
{
    int64_t *terms = space->term_offsets[LEFT];
    const int64_t *rows = space->row_offsets[LEFT];
    tile->left = space->bases[LEFT];
    tile->left_rows = rows;
    tile->left_terms = terms;
    if (space->rows.count <= FEW_ROWS || count_adjacent(rows, FEW_ROWS, job->size) < FEW_ROWS ||
        terms[tile->count > 1] - terms[0] < 8 * CACHE_LINE)
        return;
    /* An odd number of lines keeps the terms in different sets of the cache. */
    size_t pitch = whole_lines(space->rows.padded * job->size) | CACHE_LINE;
    pack(&(Matrix){space->bases[LEFT], terms, rows, tile->count, space->rows.padded, space->left,
                   pitch},
         job->size);
    list_evenly(terms, 0, (int64_t)pitch, tile->count);
    list_evenly(space->packed_rows, 0, (int64_t)job->size, space->rows.padded);
    tile->left = space->left;
    tile->left_rows = space->packed_rows;
}

static void add_terms(const Contraction *job, Workspace *space, Run terms)
{
    TileJob tile = {.count = terms.count};
    for (size_t side = LEFT; side <= RIGHT; side++)
        list_offsets(job->arrays[side], terms, space->term_offsets[side]);
    prepare_left(job, space, &tile);
    prepare_right(job, space, &tile);
    for (size_t row = 0; row < space->rows.padded; row += TILE_ROWS) {
        tile.sums = space->sums + row * job->tile.bytes;
        tile.errors =
            job->keeps_errors && terms.first > 0 ? space->errors + row * job->tile.bytes : NULL;
        job->tile.add(&tile);
        tile.left_rows += TILE_ROWS;
    }
}

#define ADD_ERRORS(Float)                                                                         \
    VECTORISED static void add_errors_##Float(Float sums[restrict], const Float errors[restrict], \
                                              size_t count)                                       \
    {                                                                                             \
        for (size_t i = 0; i < count; i++)                                                        \
            sums[i] = WITH_ERROR(sums[i], errors[i]);                                             \
    }

ADD_ERRORS(float)
ADD_ERRORS(double)

static void locate_block(const Contraction *job, Workspace *space, int64_t number)
{
    int64_t across = count_blocks(job->columns.count, job->block_columns);
    int64_t down = count_blocks(job->rows.count, job->block_rows);
    Run batch = block_of(&job->batches, number / across / down, 1, 1);
    space->rows = block_of(&job->rows, number / across % down, job->block_rows, TILE_ROWS);
    space->columns =
        block_of(&job->columns, number % across, job->block_columns, job->block_columns);
    for (size_t side = 0; side < SIDES; side++) {
        int64_t offset = 0;
        list_offsets(job->arrays[side], batch, &offset);
        space->bases[side] = (uint8_t *)array_data(job->arrays[side]) + offset;
        if (side != RIGHT)
            list_offsets(job->arrays[side], space->rows, space->row_offsets[side]);
        if (side != LEFT)
            list_offsets(job->arrays[side], space->columns, space->column_offsets[side]);
    }
}

static void compute_block(const Contraction *job, Workspace *space)
{
    Matrix target = {.base = space->bases[TARGET],
                     .rows = space->row_offsets[TARGET],
                     .columns = space->column_offsets[TARGET],
                     .row_count = space->rows.count,
                     .column_count = space->columns.count,
                     .packed = space->sums,
                     .pitch = job->tile.bytes};
    size_t bytes = space->rows.padded * job->tile.bytes;
    size_t filled =
        space->columns.count < space->columns.padded ? 0 : space->rows.count * job->tile.bytes;
    memset(space->sums + filled, 0, bytes - filled);
    pack(&target, job->size);
    if (job->keeps_errors)
        memset(space->errors, 0, bytes);
    for (int64_t i = 0; i < count_blocks(job->terms.count, BLOCK_TERMS); i++)
        add_terms(job, space, block_of(&job->terms, i, BLOCK_TERMS, 1));
    if (job->keeps_errors && job->size == sizeof(float))
        add_errors_float((float *)space->sums, (float *)space->errors, bytes / job->size);
    else if (job->keeps_errors)
        add_errors_double((double *)space->sums, (double *)space->errors, bytes / job->size);
    unpack(&target, job->size);
}

static void compute_blocks(void *data, void *workspace, size_t first, size_t end)
{
    for (size_t number = first; number < end; number++) {
        locate_block(data, workspace, (int64_t)number);
        compute_block(data, workspace);
    }
}

static AxisGroup *group_of(Contraction *job, size_t axis)
{
    if (job->arrays[TARGET]->strides[axis] == 0)
        return &job->terms;
    if (job->arrays[RIGHT]->strides[axis] == 0)
        return &job->rows;
    return job->arrays[LEFT]->strides[axis] == 0 ? &job->columns : &job->batches;
}

static void sort_axes(Contraction *job, const Array *target, const Array *left, const Array *right)
{
    *job = (Contraction){{target, left, right}, .size = target->element->size};
    job->batches.count = job->rows.count = job->columns.count = job->terms.count = 1;
    for (size_t axis = 0; axis < target->rank; axis++) {
        if (target->extents[axis] == 1)
            continue;
        AxisGroup *group = group_of(job, axis);
        group->axes[group->rank++] = (uint8_t)axis;
        if (__builtin_mul_overflow(group->count, target->extents[axis], &group->count))
            group->count = INT64_MAX;
    }
}

static bool runs_along(const Array *array, const AxisGroup *group)
{
    return group->rank > 0 && array->strides[group->axes[group->rank - 1]] == 1;
}

/* Products commute, so the columns may be the side that fills the vectors better or, failing that,
 * the one that is quicker to pack. */
static bool is_better_swapped(const Contraction *job)
{
    int64_t lanes = (int64_t)(CACHE_LINE / job->size);
    if (smaller(job->columns.count, job->rows.count) < lanes)
        return job->columns.count < job->rows.count;
    return runs_along(job->arrays[TARGET], &job->rows) && runs_along(job->arrays[LEFT], &job->rows);
}

/* Blocks of equal height, and enough of them that each thread has several. */
static int64_t choose_blocks(Context *context, Contraction *job, int64_t products)
{
    enum { BLOCKS_FOR_A_THREAD = 4 };
    job->tile = tile_for(job->arrays[TARGET]->element, job->columns.count);
    job->block_columns = (int64_t)(job->tile.bytes / job->size);
    int64_t panels = job->batches.count * count_blocks(job->columns.count, job->block_columns);
    int64_t down = count_blocks(job->rows.count, BLOCK_ROWS);
    if (products >= 2 * (int64_t)THREAD_GRAIN) {
        int64_t wanted = count_blocks(BLOCKS_FOR_A_THREAD * (int64_t)thread_count(context), panels);
        down = larger(down, smaller(wanted, job->rows.count / (2 * (int64_t)FEW_ROWS)));
    }
    job->block_rows = count_blocks(count_blocks(job->rows.count, down), TILE_ROWS) * TILE_ROWS;
    return panels * count_blocks(job->rows.count, job->block_rows);
}

static void compute_blocks_on_stack(void *data, size_t first, size_t end)
{
    Workspace space;
    compute_blocks(data, &space, first, end);
}

bool array_contract(Context *context, const Array *target, const Array *left, const Array *right,
                    bool may_reassociate)
{
    if (!can_contract(target->element) || array_has_poison(target) || array_has_poison(left) ||
        array_has_poison(right))
        return false;
    Contraction job;
    sort_axes(&job, target, left, right);
    if (is_better_swapped(&job))
        sort_axes(&job, target, right, left);
    job.keeps_errors =
        may_reassociate && target->element->kind == TYPE_FLOAT && job.terms.count > BLOCK_TERMS;
    int64_t products = array_count(target);
    int64_t blocks = choose_blocks(context, &job, products);
    if (products < THREAD_GRAIN)
        compute_blocks_on_stack(&job, 0, (size_t)blocks);
    else
        parallel_for_with_workspace(context, (size_t)blocks,
                                    (size_t)count_blocks(THREAD_GRAIN, products / blocks),
                                    sizeof(Workspace), compute_blocks, &job);
    return true;
}
