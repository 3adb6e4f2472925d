/* Gives a range to a sum over a bounded number of trips. */
#include "interp/solver/activation.h"
#include "interp/solver/drift.h"

/* Whether a parameter starts within bounds, and then varies. */
static bool may_be_bounded_sum(const Activation *activation, const Node *head, uint32_t parameter)
{
    const Type *type = parameter_type(activation->code, head, parameter);
    Fact start = activation->loop_starts[head->first_parameter + parameter];
    return type_is_integer_or_index(type) && type->is_word &&
           (start.kind == FACT_WORD || start.kind == FACT_RANGE) &&
           !fact_is_constant(incoming_of(activation, head)[parameter]);
}

static void narrow_sum(Activation *activation, const Node *head, uint32_t parameter, Drift total)
{
    unsigned width = parameter_type(activation->code, head, parameter)->width;
    Bounds start = fact_limits(width, activation->loop_starts[head->first_parameter + parameter]);
    Fact before = incoming_of(activation, head)[parameter];
    Range range = range_of(activation->context, width, before);
    range_wrap_into(
        activation->context, &range,
        (Interval){exact((__int128)start.min + total.min), exact((__int128)start.max + total.max)});
    set_incoming(activation, head, parameter,
                 range_fact_with(activation->context, range, fact_symbolic(before)));
}

void narrow_sums(Activation *activation, const OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    uint32_t first = head->counter.index != 0;
    uint32_t count = first;
    for (uint32_t i = first; i < head->parameter_count; i++)
        count += may_be_bounded_sum(activation, head, i);
    /* It takes one to count the trips, and another to be the sum. */
    if (count < 2)
        return;
    CoveredLoop covered = {activation->context,
                           activation->code,
                           activation->facts,
                           loop->head,
                           loop->has_followed_inside ? 0 : DEEPEST_DRIFT,
                           loop->followed_count};
    const Drift *drifts = loop_drifts(covered);
    for (uint32_t i = first; i < head->parameter_count; i++) {
        Drift total = total_drift(covered, drifts, incoming_of(activation, head), i);
        if (total.is_known && may_be_bounded_sum(activation, head, i))
            narrow_sum(activation, head, i, total);
    }
}
