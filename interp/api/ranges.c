/* Ranges as pleat.h has them. */
#include "attrs/lattice/partial.h"
#include "attrs/lattice/range.h"
#include "interp/api/data.h"

/* 0 unless it has a pleat_range. */
static unsigned narrow_width(const Type *type)
{
    type = type_is_aggregate(type) ? type->element : type;
    return type_has_ranges(type) && type->width <= 64 ? type->width : 0;
}

bool range_of_fact(Context *context, const Type *type, Fact fact, pleat_range *range)
{
    if (narrow_width(type) == 0)
        return false;
    Fact scalar = type_is_aggregate(type) ? fact_element_range(context, type, fact) : fact;
    Range wide = range_of(context, narrow_width(type), scalar);
    *range = (pleat_range){.smin = (int64_t)wide.as_signed.min.low,
                           .smax = (int64_t)wide.as_signed.max.low,
                           .umin = wide.as_unsigned.min.low,
                           .umax = wide.as_unsigned.max.low,
                           .known_zero = wide.zeros.low,
                           .known_one = wide.ones.low,
                           .multiple_of = wide.divisor.low};
    return true;
}

Fact fact_of_range(Context *context, const Type *type, const pleat_range *range)
{
    unsigned width = narrow_width(type);
    if (width == 0 || (type_is_aggregate(type) && type->rank == UNRANKED))
        return UNKNOWN;
    Range wide = range_full(context, width);
    wide.as_signed =
        interval_meet(wide.as_signed, (Interval){exact(range->smin), exact(range->smax)});
    wide.as_unsigned =
        interval_meet(wide.as_unsigned, (Interval){exact(range->umin), exact(range->umax)});
    wide.zeros = exact(range->known_zero & word_mask(width));
    wide.ones = exact(range->known_one & word_mask(width));
    range_add_divisor(context, &wide, exact(range->multiple_of));
    Fact scalar = range_fact(context, wide);
    if (scalar.kind == FACT_POISON)
        return UNKNOWN;
    return type_is_aggregate(type) ? fact_with_elements(context, type, 1, &scalar) : scalar;
}
