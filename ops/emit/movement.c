/* Ops that only move elements, from their maps. */
#include "ops/common/movement.h"

#include "ops/common/layout.h"
#include "ops/emit/steps.h"

/* A buffer keeps its place, so its type must say how it is laid out. */
static CValue reshaped(Emitter *emitter, CValue source, size_t rank, CScalar **extents)
{
    if (source.is_buffer) {
        Layout layout;
        DECLINE_UNLESS(emitter, layout_of(emitter->result_types[0], &layout) &&
                                    count_dynamic(layout_strides(&layout)) == 0);
        require(emitter, c_is_packed(emitter, &source));
        CValue view = c_view(emitter, &source, rank, extents);
        view.strides = c_numbers(emitter, layout_strides(&layout));
        return view;
    }
    if (source.scalar)
        return c_view(emitter, &source, rank, extents);
    if (!c_is(c_is_packed(emitter, &source), true)) {
        bool is_small = lies_in_few_lanes(emitter, source.rank, source.extents);
        if (is_small || emitter->caution == CAUTIOUS)
            source = c_clone(emitter, &source);
        else
            require(emitter, c_is_packed(emitter, &source));
    }
    return c_packed_view(emitter, &source, rank, extents);
}

static CScalar **counts_of(Emitter *emitter, const Map *map, const Piece *piece)
{
    CScalar **counts = EMITTER_ARRAY(emitter, CScalar *, map->shape.rank);
    for (int axis = 0; axis < map->shape.rank; axis++)
        counts[axis] = c_extent(emitter, piece->to[axis].count);
    return counts;
}

static CValue source_of_piece(Emitter *emitter, const Map *map, const Piece *piece)
{
    const CValue *source = &emitter->operands[piece->operand];
    size_t rank = (size_t)map->shape.rank;
    DECLINE_UNLESS(emitter,
                   !piece->may_stick_out && source->element &&
                       source->element->size == emitter->result_types[map->result]->element->size);
    if (piece->is_reshape)
        return reshaped(emitter, *source, rank, counts_of(emitter, map, piece));
    CValue view = c_view(emitter, source, rank, counts_of(emitter, map, piece));
    for (size_t axis = 0; axis < source->rank; axis++) {
        const SourceAxis *from = &piece->from[axis];
        c_advance(emitter, &view, c_extent(emitter, from->start), source->strides[axis]);
        if (from->along != NO_AXIS)
            view.strides[from->along] =
                c_multiply(emitter, source->strides[axis], c_extent(emitter, from->step));
    }
    return view;
}

static CValue target_of_piece(Emitter *emitter, const Map *map, const Piece *piece,
                              const CValue *whole)
{
    CValue view = c_view(emitter, whole, whole->rank, counts_of(emitter, map, piece));
    for (size_t axis = 0; axis < whole->rank; axis++) {
        c_advance(emitter, &view, c_extent(emitter, piece->to[axis].start), whole->strides[axis]);
        view.strides[axis] =
            c_multiply(emitter, whole->strides[axis], c_extent(emitter, piece->to[axis].step));
    }
    return view;
}

/* What the pieces are copied into. It takes the first off the map if that covers the result. */
static CValue background_of(Emitter *emitter, Map *map)
{
    const Piece *first = map->pieces.items;
    if (piece_covers(map, first)) {
        map->pieces.items++;
        map->pieces.count--;
        if (piece_is_unmoved(map, first))
            return c_writable(emitter, first->operand);
        CValue source = source_of_piece(emitter, map, first);
        return c_clone(emitter, &source);
    }
    const Type *type = emitter->result_types[map->result];
    DECLINE_UNLESS(emitter, form_of(type) == AS_LANES);
    CValue poison = c_splat(emitter, c_poison(emitter, type->element), (size_t)type->rank,
                            c_extents(emitter, map->shape));
    return c_clone(emitter, &poison);
}

void emit_pieces_into(Emitter *emitter, const Map *map, CValue whole)
{
    for (uint32_t i = 0; i < map->pieces.count; i++) {
        const Piece *piece = &map->pieces.items[i];
        copy_elements(emitter, target_of_piece(emitter, map, piece, &whole),
                      source_of_piece(emitter, map, piece));
    }
    give_whole(emitter, map->result, whole);
}

static void emit_result(Emitter *emitter, size_t result)
{
    Map map = map_of(&emitter->eval, result);
    const Piece *first = map.pieces.items;
    DECLINE_UNLESS(emitter,
                   map.pieces.count > 0 && form_of(emitter->result_types[result]) != AS_OBJECT);
    if (map.pieces.count == 1 && piece_covers(&map, first)) {
        (first->is_reshape ? give_whole : give)(emitter, result,
                                                source_of_piece(emitter, &map, first));
        return;
    }
    CValue whole = background_of(emitter, &map);
    emit_pieces_into(emitter, &map, whole);
}

/* An op with a kernel of its own does more than its map says, unless it is a reshape. */
void emit_movement(Emitter *emitter)
{
    const Op *op = emitter->step->op;
    DECLINE_UNLESS(emitter, emitter->step->def->eval == eval_movement ||
                                movement_of(op)->map == map_reshape);
    emit_rule(emitter);
    for (size_t i = 0; i < emitter->step->result_count; i++)
        emit_result(emitter, i);
}

void emit_from_elements(Emitter *emitter)
{
    const Type *type = emitter->result_types[0];
    DECLINE_UNLESS(emitter, form_of(type) == AS_LANES);
    CScalar *count = c_number(emitter, emitter->step->operand_count);
    CValue lanes = c_new_array(emitter, type->element, 1, &count);
    for (uint32_t n = 0; n < emitter->step->operand_count; n++)
        copy_elements(emitter, c_row(emitter, &lanes, &(CScalar *){c_number(emitter, n)}, 1),
                      emitter->operands[n]);
    give(
        emitter, 0,
        c_packed_view(emitter, &lanes, (size_t)type->rank, c_numbers(emitter, type_extents(type))));
}
