/* Ops that only move elements. Beside its shape rule, such an op states one map from the positions
 * of a result to those of its operands. Its kernel, what is known of its elements, the folds of
 * extracts through it, and its fold to an operand all follow from that map.
 *
 * A map is a list of pieces, each a box of the result that one operand fills. A later piece hides
 * an earlier one, and what no piece covers is poison. */
#pragma once

#include "ops/common/prelude.h"

/* A piece covers the indices start + i * step of an axis of the result, for i below `count`. */
typedef struct ResultAxis {
    Extent start, step, count;
} ResultAxis;

enum { NO_AXIS = -1 };

/* The index along an axis of the operand is start + i * step, for the i of the result's axis
 * `along`. With NO_AXIS for that, it is always the start. */
typedef struct SourceAxis {
    Extent start, step;
    int along;
} SourceAxis;

typedef struct Piece {
    /* A shaped operand, or a scalar. */
    size_t operand;
    Shape source;
    ResultAxis *to;
    SourceAxis *from;
    /* In place of `from`: the elements keep their row-major order. */
    bool is_reshape;
    /* What lies outside the result is dropped, where it would otherwise be an error. */
    bool may_stick_out;
    /* No earlier piece overlaps it. */
    bool is_apart;
    /* The piece goes on to the result's end along each axis, even if its counts are not known. */
    bool reaches_end;
} Piece;

typedef struct Map {
    /* It has been applied already. */
    Rule *rule;
    size_t result;
    Shape shape;
    LIST(Piece) pieces;
} Map;

#define EVERY_OPERAND SIZE_MAX

/* The `data` of the op's row. */
typedef struct Movement {
    /* NULL for an op on single elements, which has a quicker `trace_element` of its own. */
    void (*map)(Map *map);
    /* How many of the first operands give it elements. The others say where those go. */
    size_t sources;
    /* For an op with lists as operands: the one that has attributes in their place. */
    const char *static_name;
} Movement;

INLINE const Movement *movement_of(const Op *op)
{
    return op->info->def.data;
}

INLINE size_t source_count(const Op *op)
{
    return movement_of(op)->sources == EVERY_OPERAND ? op->operand_count : movement_of(op)->sources;
}

/* For maps. A new piece has its starts at 0 and its steps at 1, and the operand's axes lie along
 * the last ones of the result. The pointer is good until the next piece is added. */

/* A piece that covers the whole result. */
Piece *move_whole(Map *map, size_t operand);
/* A piece of the operand's own size. */
Piece *move_part(Map *map, size_t operand);
/* The whole result, with the operand's axes of extent 1 repeated. `axes` says where each of its
 * axes goes, or is NULL. */
void move_broadcast(Map *map, size_t operand, const int64_t *axes);
/* The whole result, whose axis i is axis permutation[i] of the operand. */
void move_transposed(Map *map, size_t operand, const int64_t *permutation);

/* Whole maps. */
void map_reshape(Map *map);
void map_broadcast(Map *map);

/* The hooks. */

void eval_movement(Eval *eval);
void infer_movement(Eval *eval);
bool trace_movement(Eval *eval, Trace *trace);
Folded fold_movement(Eval *eval, size_t result);

/* The arguments are the shape rule, and then the fields of the Movement. */
#define MAPS(rule, ...) \
    .shape = (rule), .trace_element = trace_movement, .data = &((const Movement){__VA_ARGS__})
#define MOVES(...) MAPS(__VA_ARGS__), .eval = eval_movement, .infer = infer_movement

/* Their parts, for an op that has more to do. */

/* With the rule applied to facts, or to values if a kernel is running. */
Map map_of(const Eval *eval, size_t result);
/* The result, with `background` wherever no piece is. It may be NULL, or a splat, or is written. */
Array *move_pieces(const Eval *eval, Map *map, Array *background);
/* The operand that the result equals, though its type may say more or less. Or NULL. */
Value *unmoved_operand(const Eval *eval, size_t result);

typedef enum Whereabouts { INSIDE, OUTSIDE, EITHER } Whereabouts;
/* Whether a position is in some piece. If so, the trace is moved to that piece's operand. */
Whereabouts trace_in_map(Map *map, Trace *trace);

/* The source at the start and steps of a larger array of `filler`. It may stick out. */
Array *pad_array(Context *context, const Array *source, Fact filler, Integers extents,
                 const int64_t *starts, const int64_t *steps);
/* Whether a constant, scalar or shaped, is that one element throughout. */
bool is_splat_of(Context *context, Fact whole, Fact element);
/* Whether a piece covers an axis of the result, index for index. */
bool spans_axis_of(Map *map, const Piece *piece, size_t axis);
/* The same for every axis. */
bool piece_covers(Map *map, const Piece *piece);
/* Whether it is all of its operand, unmoved. */
bool piece_is_unmoved(Map *map, const Piece *piece);
