#include "ops/kernels/tiles.h"

#include "ops/kernels/kernels.h"

#define EACH_VECTOR(row, i, vectors)                 \
    for (size_t row = 0; (row) < TILE_ROWS; (row)++) \
        for (size_t i = 0; (i) < (vectors); (i)++)

#define TILE(name, Element, width, vectors, ...)                                           \
    __VA_ARGS__ static void name##_##width##x##vectors(const TileJob *restrict job)        \
    {                                                                                      \
        typedef Element Lanes __attribute__((vector_size(width), aligned(1), may_alias));  \
        Lanes(*sums)[vectors] = (void *)job->sums;                                         \
        Lanes(*errors)[vectors] = (void *)job->errors;                                     \
        Lanes tile[TILE_ROWS][vectors];                                                    \
        EACH_VECTOR (row, i, vectors)                                                      \
            tile[row][i] = errors ? -(Lanes){0} : sums[row][i];                            \
        for (size_t term = 0; term < job->count; term++) {                                 \
            const uint8_t *left = job->left + job->left_terms[term];                       \
            const Lanes *right = (const Lanes *)(job->right + job->right_terms[term]);     \
            EACH_VECTOR (row, i, vectors)                                                  \
                tile[row][i] += *(const Element *)(left + job->left_rows[row]) * right[i]; \
        }                                                                                  \
        EACH_VECTOR (row, i, vectors) {                                                    \
            if (IS_FLOAT(Element) && errors)                                               \
                ADD_WITH_ERROR(sums[row][i], errors[row][i], tile[row][i]);                \
            else                                                                           \
                sums[row][i] = tile[row][i];                                               \
        }                                                                                  \
    }

#define IS_FLOAT(Element) _Generic((Element)0, float : true, double : true, default : false)

enum { SHAPES = 6 };

/* Only the widest vectors come with enough registers for four in a row. */
#define TILES(name, Element)                                                         \
    TILE(name, Element, 16, 1, )                                                     \
    TILE(name, Element, 16, 2, )                                                     \
    TILE(name, Element, 32, 2, FOR_32_BYTE_VECTORS)                                  \
    TILE(name, Element, 64, 1, FOR_64_BYTE_VECTORS)                                  \
    TILE(name, Element, 64, 2, FOR_64_BYTE_VECTORS)                                  \
    TILE(name, Element, 64, 4, FOR_64_BYTE_VECTORS)                                  \
    static const Tile name##_tiles[SHAPES] = {{name##_16x1, 16},  {name##_16x2, 32}, \
                                              {name##_32x2, 64},  {name##_64x1, 64}, \
                                              {name##_64x2, 128}, {name##_64x4, 256}};

TILES(f32, float)
TILES(f64, double)
TILES(i8, uint8_t)
TILES(i16, uint16_t)
TILES(i32, uint32_t)
TILES(i64, uint64_t)

static const Tile *tiles_for(const Type *type)
{
    static const Tile *const on_integers[] = {i8_tiles, i16_tiles, i32_tiles, i64_tiles};
    static const Tile *const on_floats[] = {NULL, NULL, f32_tiles, f64_tiles};
    if (!type_fills_word(type))
        return NULL;
    if (type->kind == TYPE_FLOAT)
        return on_floats[__builtin_ctz(type->size)];
    return type_is_integer_or_index(type) ? on_integers[__builtin_ctz(type->size)] : NULL;
}

bool can_contract(const Type *element)
{
    return tiles_for(element) != NULL;
}

Tile tile_for(const Type *element, int64_t columns)
{
    const Tile *tiles = tiles_for(element);
    size_t widest = vector_bytes() == 64 ? SHAPES - 1 : vector_bytes() / 16;
    size_t shape = widest;
    while (shape > 0 && (int64_t)(tiles[shape - 1].bytes / element->size) >= columns)
        shape--;
    return tiles[shape];
}
