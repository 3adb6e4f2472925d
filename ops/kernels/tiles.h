/* The innermost loops of a matrix product, which keep a tile of sums in registers. Vectors hold
 * different sums, never parts of one, and no product is fused with its addition. So the results do
 * not depend on the processor. */
#pragma once

#include "attrs/types/type.h"

enum { TILE_ROWS = 6, WIDEST_TILE = 256 };

/* A tile of packed sums, and the terms to add to it. Offsets are in bytes. */
typedef struct TileJob {
    uint8_t *sums;
    /* Laid out like the sums. Unless it is NULL, the terms are summed apart, and the error of
     * adding that to the sums is added here. */
    uint8_t *errors;
    /* A factor for each row and term. */
    const uint8_t *left;
    const int64_t *left_rows, *left_terms;
    /* A packed row of factors for each term. */
    const uint8_t *right;
    const int64_t *right_terms;
    size_t count;
} TileJob;

typedef struct Tile {
    void (*add)(const TileJob *job);
    /* Of one of its rows. */
    size_t bytes;
} Tile;

/* The widest that so many columns have a use for. The type is one that can_contract. */
Tile tile_for(const Type *element, int64_t columns);
