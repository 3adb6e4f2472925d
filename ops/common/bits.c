#include "ops/common/bits.h"

Array *view_bytes_as(Context *context, const Array *source, const Type *element, Integers extents)
{
    Array *view = array_view(context, source, extents, NULL);
    extents_strides(extents, view->strides);
    view->origin = (int64_t)array_byte(source, source->offset);
    view->offset = 0;
    view->element = element;
    return view;
}

Fact gather_lane(Context *context, const Array *source, const Type *type, int64_t n)
{
    if (type->width == 0)
        return fact_word(0);
    int64_t width = source->element->width;
    int64_t start = n * type->width;
    prove_room_for_number(context, type->size);
    mpz_ptr bits = big_new(context);
    mpz_set_ui(bits, 0);
    for (int64_t piece = (start + type->width - 1) / width; piece >= start / width; piece--) {
        Fact lane = array_nth(context, source, piece);
        if (lane.kind == FACT_POISON)
            return POISON;
        /* The sum moves to a fresh register, since an old one is soon handed out again. */
        mpz_mul_2exp(bits, bits, (mp_bitcnt_t)width);
        mpz_ptr sum = number_to_big(context, source->element, lane, false);
        mpz_add(sum, sum, bits);
        bits = sum;
    }
    mpz_fdiv_q_2exp(bits, bits, (mp_bitcnt_t)(start % width));
    return number_from_big(context, type, bits);
}

static bool fills_its_bytes(const Type *type)
{
    return element_bits(type) == 8 * (int64_t)type->size;
}

Array *cast_bits(const Eval *eval, const Array *source, Integers extents)
{
    Context *context = eval->context;
    const Type *element = op_type(eval->op)->element;
    if (fills_its_bytes(element) && fills_its_bytes(source->element))
        return view_bytes_as(context,
                             array_is_packed(source) ? source : array_pack(context, source),
                             element, extents);
    if (element->kind == TYPE_COMPLEX)
        unsupported(eval, "cannot give '%s' from bits", type_text(element));
    Array *result = array_new(context, element, extents);
    eval_spend(eval, larger(array_count(result), array_count(source)));
    for (int64_t n = 0, count = array_count(result); n < count; n++) {
        Temporaries mark = temporaries_mark(context);
        array_set(context, result, n, gather_lane(context, source, element, n));
        temporaries_drop(context, mark);
    }
    return result;
}
