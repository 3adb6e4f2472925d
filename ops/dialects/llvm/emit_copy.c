/* `memrefCopy` in compiled code. Lowering makes a call of it from each copy of a tile. */
#include "ops/dialects/llvm/descriptors.h"
#include "ops/dialects/llvm/llvm.h"
#include "ops/emit/virtual.h"

static CScalar **stored_words(Emitter *emitter, const CScalar *address, size_t count)
{
    DECLINE_UNLESS(emitter, address && address->alloca && address->alloca->words.count >= count);
    return address->alloca->words.items;
}

/* No stride is negative, so all elements lie between the first and the last. */
static CValue described_view(Emitter *emitter, const CScalar *unranked, const Type *element)
{
    CScalar **pair = stored_words(emitter, unranked, 2);
    DECLINE_UNLESS(emitter, c_is_constant(pair[0]) && pair[0]->known.word <= MAX_RANK);
    size_t rank = pair[0]->known.word;
    CScalar **fields = stored_words(emitter, pair[1], field_count(rank));
    CScalar **sizes = fields + FIRST_SIZE_FIELD;
    CScalar **strides = sizes + rank;
    CScalar *zero = c_number(emitter, 0);
    for (size_t axis = 0; axis < rank; axis++)
        require_that(emitter, MEANS_greater_signed, sizes[axis], zero);
    CValue layout = {.offset = zero, .rank = rank, .extents = sizes, .strides = strides};
    CScalar *span = c_last_place(emitter, &layout);
    CScalar *size = c_number(emitter, element->size);
    CScalar *first =
        c_add(emitter, fields[ALIGNED_FIELD], c_multiply(emitter, fields[OFFSET_FIELD], size));
    CScalar *last = c_add(emitter, first, c_exactly(emitter, MEANS_multiply, span, size));
    CValue bytes = c_bytes_at(emitter, first, element->size, 1);
    CValue end = c_bytes_at(emitter, last, element->size, 1);
    require_that(emitter, MEANS_equal, bytes.storage, end.storage);
    bytes.element = element;
    bytes.may_hold_poison |= end.may_hold_poison;
    CValue view = c_view(emitter, &bytes, rank, sizes);
    view.strides = strides;
    return view;
}

/* Views that overlap otherwise are copied in an order that only the interpreter knows. */
static void require_apart_or_same(Emitter *emitter, const CValue *a, const CValue *b)
{
    CScalar *is_same = c_apply(emitter, MEANS_equal, a->origin, b->origin);
    for (size_t axis = 0; axis < a->rank; axis++) {
        require_that(emitter, MEANS_equal, a->extents[axis], b->extents[axis]);
        is_same = c_apply(emitter, MEANS_and, is_same,
                          c_apply(emitter, MEANS_equal, a->strides[axis], b->strides[axis]));
    }
    CScalar *is_apart = c_apply(emitter, MEANS_not_equal, a->storage, b->storage);
    require(emitter, c_apply(emitter, MEANS_or, is_apart, is_same));
}

void emit_runner_copy(Emitter *emitter)
{
    const Step *step = emitter->step;
    DECLINE_UNLESS(emitter, string_is(symbol_name(step->callee), "memrefCopy") &&
                                step->operand_count == 3 && step->result_count == 0 &&
                                emitter->operand_types[0] == emitter->wide &&
                                emitter->caution != CAUTIOUS);
    const CScalar *size = emitter->operands[0].scalar;
    DECLINE_UNLESS(emitter, c_is(size, 1) || c_is(size, 2) || c_is(size, 4) || c_is(size, 8));
    const Type *element = type_integer(emitter->host.context, 8 * (unsigned)size->known.word);
    CValue source = described_view(emitter, emitter->operands[1].scalar, element);
    CValue target = described_view(emitter, emitter->operands[2].scalar, element);
    DECLINE_UNLESS(emitter, source.rank == target.rank);
    require_apart_or_same(emitter, &source, &target);
    copy_elements(emitter, target, source);
}
