/* Builds the maps of ops that move elements, and runs them. */
#include "ops/common/movement.h"

static Piece *add_piece(Map *map, size_t operand)
{
    Context *context = map->rule->context;
    bool is_shaped = type_is_shaped(map->rule->op->operands[operand]->type);
    Piece piece = {operand, is_shaped ? rule_shape(map->rule, operand) : (Shape){0}};
    piece.to = SCRATCH_ROOM(context, ResultAxis, map->shape.rank);
    piece.from = SCRATCH_ROOM(context, SourceAxis, larger(piece.source.rank, 0));
    for (int axis = 0; axis < map->shape.rank; axis++)
        piece.to[axis] = (ResultAxis){extent_of(0), extent_of(1), map->shape.extents[axis]};
    for (int axis = 0; axis < piece.source.rank; axis++)
        piece.from[axis] =
            (SourceAxis){extent_of(0), extent_of(1),
                         (int)larger(map->shape.rank - piece.source.rank + axis, NO_AXIS)};
    LIST_PUSH(&context->scratch, &map->pieces, piece);
    return &LIST_LAST(map->pieces);
}

Piece *move_whole(Map *map, size_t operand)
{
    Piece *piece = add_piece(map, operand);
    piece->reaches_end = true;
    return piece;
}

Piece *move_part(Map *map, size_t operand)
{
    Piece *piece = add_piece(map, operand);
    int added = map->shape.rank - piece->source.rank;
    for (int axis = 0; axis < map->shape.rank; axis++)
        piece->to[axis].count = axis < added ? extent_of(1) : piece->source.extents[axis - added];
    return piece;
}

void move_broadcast(Map *map, size_t operand, const int64_t *axes)
{
    Piece *piece = move_whole(map, operand);
    for (int axis = 0; axis < piece->source.rank; axis++) {
        SourceAxis *from = &piece->from[axis];
        Extent extent = piece->source.extents[axis];
        from->along = axes ? (int)axes[axis] : from->along;
        if (rule_agree(map->rule, extent, map->shape.extents[from->along]))
            continue;
        if (extent_is(extent, 1))
            from->step = extent_of(0);
        else if (!extent_is_known(extent))
            from->step = UNKNOWN_EXTENT;
    }
}

void move_transposed(Map *map, size_t operand, const int64_t *permutation)
{
    Piece *piece = move_whole(map, operand);
    for (int axis = 0; axis < map->shape.rank; axis++)
        piece->from[permutation[axis]].along = axis;
}

void map_reshape(Map *map)
{
    move_whole(map, 0)->is_reshape = true;
}

void map_broadcast(Map *map)
{
    move_broadcast(map, 0, NULL);
}

Map map_of(const Eval *eval, size_t result)
{
    Map map = {eval->rule, result};
    if (!map.rule) {
        map.rule = SCRATCH_ROOM(eval->context, Rule, 1);
        apply_rule(map.rule, INFERRING, eval, eval->op->info->def.shape);
    }
    map.shape = map.rule->results[result];
    if (!map.rule->has_failed && map.shape.rank != UNRANKED)
        movement_of(eval->op)->map(&map);
    return map;
}

/* A box as long as the axis can only start at 0, unless it may stick out. */
bool spans_axis_of(Map *map, const Piece *piece, size_t axis)
{
    const ResultAxis *to = &piece->to[axis];
    bool starts_at_0 = extent_is(to->start, 0);
    if (starts_at_0 && piece->reaches_end && extent_is(to->step, 1))
        return true;
    return (starts_at_0 || (!extent_is_known(to->start) && !piece->may_stick_out)) &&
           (extent_is(to->step, 1) || extent_is(to->count, 1)) &&
           rule_agree(map->rule, to->count, map->shape.extents[axis]);
}

bool piece_covers(Map *map, const Piece *piece)
{
    for (int axis = 0; axis < map->shape.rank; axis++)
        if (!spans_axis_of(map, piece, (size_t)axis))
            return false;
    return true;
}

bool piece_is_unmoved(Map *map, const Piece *piece)
{
    if (piece->source.rank != map->shape.rank || !piece_covers(map, piece))
        return false;
    for (int axis = 0; axis < map->shape.rank; axis++) {
        const SourceAxis *from = &piece->from[axis];
        Extent extent = piece->source.extents[axis];
        bool is_in_order = from->along == axis && extent_is(from->step, 1) &&
                           (extent_is(from->start, 0) || !extent_is_known(from->start));
        if (!(piece->is_reshape || is_in_order || extent_is(extent, 1)) ||
            !(rule_agree(map->rule, extent, piece->to[axis].count) ||
              rule_agree(map->rule, extent, map->shape.extents[axis])))
            return false;
    }
    return true;
}

static bool is_empty(const Map *map, const Piece *piece)
{
    for (int axis = 0; axis < map->shape.rank; axis++)
        if (extent_is(piece->to[axis].count, 0))
            return true;
    return false;
}

Value *unmoved_operand(const Eval *eval, size_t result)
{
    Map map = map_of(eval, result);
    size_t count = map.pieces.count;
    while (count > 1 && is_empty(&map, &map.pieces.items[count - 1]))
        count--;
    const Piece *last = count > 0 ? &map.pieces.items[count - 1] : NULL;
    return last && piece_is_unmoved(&map, last) ? eval->op->operands[last->operand] : NULL;
}

Folded fold_movement(Eval *eval, size_t result)
{
    for (size_t i = 0; i < source_count(eval->op); i++)
        if (eval->op->operands[i]->type == eval->op->results[result].type)
            return forward(unmoved_operand(eval, result));
    return unchanged();
}

/* The kernel. Every number is known by now. */

/* How many of the places start, start + step, ... come before the end, up to `most`. */
static int64_t count_before(__int128 start, __int128 step, int64_t end, int64_t most)
{
    __int128 count = start >= end ? 0 : (end - start + step - 1) / step;
    return count < most ? (int64_t)count : most;
}

/* Copies the source to the given starts and steps of the target, and drops what sticks out. */
static void place_clipped(Context *context, const Array *target, const Array *source,
                          const int64_t *starts, const int64_t *steps)
{
    int64_t skipped[MAX_RANK];
    int64_t kept[MAX_RANK];
    int64_t firsts[MAX_RANK];
    for (size_t axis = 0; axis < source->rank; axis++) {
        int64_t count = source->extents[axis];
        skipped[axis] = count_before(starts[axis], steps[axis], 0, count);
        kept[axis] =
            count_before(starts[axis], steps[axis], target->extents[axis], count) - skipped[axis];
        if (kept[axis] <= 0)
            return;
        firsts[axis] = (int64_t)(starts[axis] + (__int128)skipped[axis] * steps[axis]);
    }
    array_copy(context, array_slice(context, target, firsts, kept, steps),
               array_slice(context, source, skipped, kept, NULL));
}

bool is_splat_of(Context *context, Fact whole, Fact element)
{
    if (whole.kind != FACT_ARRAY)
        return fact_equal(whole, element);
    return array_is_splat(whole.array) && fact_equal(array_nth(context, whole.array, 0), element);
}

Array *pad_array(Context *context, const Array *source, Fact filler, Integers extents,
                 const int64_t *starts, const int64_t *steps)
{
    Array *padded = array_splat(context, source->element, extents, filler);
    if (!is_splat_of(context, fact_array((Array *)source), filler)) {
        padded = array_clone(context, padded);
        place_clipped(context, padded, source, starts, steps);
    }
    return padded;
}

/* The elements of a piece, with its counts for extents. */
static Array *view_of_piece(const Eval *eval, const Map *map, const Piece *piece)
{
    Context *context = eval->context;
    int64_t counts[MAX_RANK];
    for (int axis = 0; axis < map->shape.rank; axis++)
        counts[axis] = extent_number(piece->to[axis].count);
    Integers extents = {counts, (size_t)map->shape.rank};
    Fact fact = eval->operands[piece->operand];
    if (fact.kind != FACT_ARRAY)
        return array_splat(context, given_type(eval->op, map->result)->element, extents, fact);
    if (piece->is_reshape)
        return array_reshape(context, fact.array, extents);
    Array *view = array_view(context, fact.array, extents, NULL);
    for (size_t axis = 0; axis < fact.array->rank; axis++) {
        const SourceAxis *from = &piece->from[axis];
        int64_t stride = fact.array->strides[axis];
        view->offset += extent_number(from->start) * stride;
        if (from->along != NO_AXIS && counts[from->along] > 1)
            view->strides[from->along] = extent_number(from->step) * stride;
    }
    return view;
}

static void copy_piece(const Eval *eval, const Map *map, const Piece *piece, const Array *target)
{
    Context *context = eval->context;
    Temporaries mark = temporaries_mark(context);
    int64_t starts[MAX_RANK];
    int64_t steps[MAX_RANK];
    for (int axis = 0; axis < map->shape.rank; axis++) {
        starts[axis] = extent_number(piece->to[axis].start);
        steps[axis] = extent_number(piece->to[axis].step);
    }
    const Array *source = view_of_piece(eval, map, piece);
    if (piece->may_stick_out)
        place_clipped(context, target, source, starts, steps);
    else
        array_copy(context, array_slice(context, target, starts, source->extents, steps), source);
    temporaries_drop(context, mark);
}

/* Drops the pieces that are empty, or that a later one hides altogether. */
static void drop_unseen(Map *map)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < map->pieces.count; i++) {
        const Piece *piece = &map->pieces.items[i];
        if (kept > 0 && piece_covers(map, piece))
            kept = 0;
        if (!is_empty(map, piece))
            map->pieces.items[kept++] = *piece;
    }
    map->pieces.count = kept;
}

/* Whether the pieces are apart, and have as many elements together as the result. */
static bool are_tiles(const Map *map, int64_t element_count)
{
    for (uint32_t i = 0; i < map->pieces.count; i++) {
        const Piece *piece = &map->pieces.items[i];
        int64_t count = piece->is_apart;
        for (int axis = 0; axis < map->shape.rank; axis++)
            count = size_multiply(count, extent_number(piece->to[axis].count));
        element_count = size_add(element_count, -larger(count, 0));
    }
    return element_count == 0;
}

static bool all_repeat(const Eval *eval, const Map *map, Fact element)
{
    for (uint32_t i = 0; i < map->pieces.count; i++)
        if (!is_splat_of(eval->context, eval->operands[map->pieces.items[i].operand], element))
            return false;
    return true;
}

/* What the first piece makes of the result, if it covers all of it. It is then taken off. */
static Array *take_first_piece(const Eval *eval, Map *map)
{
    const Piece *first = map->pieces.items;
    if (map->pieces.count == 0 || !piece_covers(map, first))
        return NULL;
    map->pieces.items++;
    map->pieces.count--;
    Fact source = eval->operands[first->operand];
    /* This comes before any view is made, which would count as a second owner. */
    if (source.kind == FACT_ARRAY && piece_is_unmoved(map, first))
        return map->pieces.count == 0 || array_is_splat(source.array)
                   ? source.array
                   : eval_writable_at(eval, first->operand);
    Array *view = view_of_piece(eval, map, first);
    return map->pieces.count == 0 || array_is_splat(view) ? view : array_clone(eval->context, view);
}

Array *move_pieces(const Eval *eval, Map *map, Array *background)
{
    Context *context = eval->context;
    const Type *element = given_type(eval->op, map->result)->element;
    Integers extents = result_extents(eval, map->result);
    if (extents_product(extents) == 0)
        return array_new(context, element, extents);
    drop_unseen(map);
    Array *result = take_first_piece(eval, map) ?: background;
    if (!result && are_tiles(map, extents_product(extents))) {
        Fact first =
            fact_element(context, fact_array(view_of_piece(eval, map, map->pieces.items)), 0);
        result = all_repeat(eval, map, first) ? array_splat(context, element, extents, first)
                                              : array_new(context, element, extents);
    }
    result = result ?: array_splat(context, element, extents, POISON);
    if (array_is_splat(result) && all_repeat(eval, map, array_nth(context, result, 0)))
        return result;
    if (array_is_splat(result))
        result = array_clone(context, result);
    for (uint32_t i = 0; i < map->pieces.count; i++)
        copy_piece(eval, map, &map->pieces.items[i], result);
    return result;
}

void eval_movement(Eval *eval)
{
    const Op *op = eval->op;
    for (size_t i = 0; i < given_count(op); i++) {
        const Type *type = given_type(op, i);
        if (source_count(op) == 1 && eval->operands[0].kind == FACT_POISON) {
            eval->results[i] = eval_poison(eval, type);
            continue;
        }
        for (size_t k = 0; k < source_count(op); k++)
            if (type_scalar(op->operands[k]->type) != type->element || type->element->size == 0)
                unsupported(eval, "has no semantics in Pleat for '%s'", type_text(type));
        Map map = map_of(eval, i);
        eval->results[i] = fact_array(move_pieces(eval, &map, NULL));
    }
}
