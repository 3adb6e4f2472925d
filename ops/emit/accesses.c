/* Loads and stores, by indices and by addresses. */
#include "ops/emit/steps.h"
#include "ops/eval/addresses.h"

void emit_element_access(Emitter *emitter)
{
    Traits traits = emitter->step->def->traits;
    size_t base = traits & LOADS ? 0 : 1;
    const CValue *whole = &emitter->operands[base];
    DECLINE_UNLESS(emitter,
                   whole->element && base + 1 + whole->rank == emitter->step->operand_count);
    CScalar **indices = emit_indices(emitter, base + 1, whole->rank);
    for (size_t axis = 0; axis < whole->rank; axis++)
        require_below(emitter, indices[axis], whole->extents[axis]);
    if (traits & LOADS) {
        give(emitter, 0, c_row(emitter, whole, indices, whole->rank));
        return;
    }
    CValue target = c_writable(emitter, base);
    copy_elements(emitter, c_row(emitter, &target, indices, whole->rank), emitter->operands[0]);
    if (traits & INSERTS)
        give_whole(emitter, 0, target);
}

/* The address that another was made from by adding offsets. It is more often invariant. */
static CScalar *base_of(CScalar *address)
{
    while (address->scalar.meaning == MEANS_add && type_is_address(address->operands[0]->type))
        address = address->operands[0];
    return address;
}

static CScalar *look_up(Emitter *emitter, const CScalar *source, const char *call)
{
    return c_derive(emitter, emitter->wide, source, true, call);
}

/* All bytes of the allocation of an address, and the address of the first. */
static CValue allocation_of(Emitter *emitter, CScalar *address, CScalar **start)
{
    CScalar *base = base_of(address);
    *start = c_derive(emitter, emitter->wide, base, false,
                      c_text(emitter, "allocation_start(%s)", base->text));
    *start = c_usual_address(emitter, *start);
    return (CValue){
        .storage = look_up(emitter, *start, c_text(emitter, "storage_at(run, %s)", (*start)->text)),
        .is_buffer = true,
        .is_bounded = true,
        .may_hold_poison = true};
}

static CScalar *bytes_between(Emitter *emitter, CScalar *start, CScalar *address)
{
    return emit_scalar(emitter,
                       (Scalar){MEANS_subtract, .from = emitter->wide, .to = emitter->wide},
                       (CScalar *[]){address, start});
}

/* A freed storage has no bytes. */
static void require_inside(Emitter *emitter, const CScalar *storage, CScalar *byte, uint64_t size)
{
    const char *places =
        c_text(emitter, "places_in(%s, %llu, 0)", storage->text, (unsigned long long)size);
    require_below(emitter, byte, look_up(emitter, storage, places));
}

/* What is allocated with room for aligning it keeps poison at its two ends. Within those margins
 * an access needs no test but that of its bounds. */
static void require_inside_margins(Emitter *emitter, CValue *view, uint64_t size)
{
    const char *storage = view->storage->text;
    CScalar *margin =
        look_up(emitter, view->storage, c_text(emitter, "first_margin(run, %s)", storage));
    const char *places = c_text(emitter, "places_in(%s, %llu, FIELD(CCell, %s, POISON_COUNT))",
                                storage, (unsigned long long)size, storage);
    margin = c_hope_below(emitter, margin, 1ULL << OFFSET_BITS);
    require_that(emitter, MEANS_greater_equal_signed, margin, c_number(emitter, 0));
    require_below(emitter, bytes_between(emitter, margin, view->origin),
                  look_up(emitter, view->storage, places));
    view->may_hold_poison = false;
    view->bytes =
        look_up(emitter, view->storage, c_text(emitter, "FIELD(uint64_t, %s, BYTES)", storage));
}

CValue c_bytes_at(Emitter *emitter, CScalar *address, uint64_t size, uint64_t alignment)
{
    DECLINE_UNLESS(emitter, __builtin_popcountll(alignment) == 1);
    CScalar *start;
    require_multiple(emitter, address, alignment);
    CValue bytes = allocation_of(emitter, address, &start);
    bytes.origin = bytes_between(emitter, start, address);
    bytes.element = type_integer(emitter->host.context, 8);
    CScalar *base = base_of(address);
    base->is_clean |= base->is_unseen && emitter->step->result_count > 0;
    if (c_is_settled(emitter, bytes.storage) &&
        (base->is_clean || !(emitter->expects_poison || base->is_unseen)))
        require_inside_margins(emitter, &bytes, size);
    else
        require_inside(emitter, bytes.storage, bytes.origin, size);
    return bytes;
}

CValue c_stored_value(Emitter *emitter, CValue bytes, int64_t offset, const Type *type)
{
    const Type *lane = type_scalar(type);
    DECLINE_UNLESS(emitter,
                   (form_of(type) == AS_WORD || (form_of(type) == AS_LANES && type->rank == 1)) &&
                       lane->width == 8 * lane->size);
    bytes.element = lane;
    bytes.origin = c_add(emitter, bytes.origin, c_number(emitter, offset));
    return c_packed_view(emitter, &bytes, type_extents(type).count,
                         c_numbers(emitter, type_extents(type)));
}

/* The usual case of stays_in_bounds: both addresses are in one allocation that is alive. */
void emit_in_bounds(Emitter *emitter)
{
    DECLINE_UNLESS(emitter, emitter->caution != CAUTIOUS);
    CScalar *start;
    CValue allocation = allocation_of(emitter, emitter->operands[0].scalar, &start);
    for (size_t i = 0; i < 2; i++)
        require_inside(emitter, allocation.storage,
                       bytes_between(emitter, start, emitter->operands[i].scalar), 0);
    give(emitter, 0, emitter->operands[1]);
}
