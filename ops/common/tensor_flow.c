#include "ops/common/tensor_flow.h"

/* A step takes a value, the address of its type, and perhaps that of a type that it must fit. */
static const Type *type_at(const Eval *eval, size_t operand)
{
    return (const Type *)eval->operands[operand].object;
}

static Slot flow_type(Flow *flow, const Type *type)
{
    return flow_number(flow, type_integer(flow_context(flow), 64), fact_word((uintptr_t)type));
}

static Extent given_extent(const Rule *rule, size_t axis)
{
    const Eval *eval = rule->eval;
    return extent_of_fact(rule,
                          fact_extent(rule->context, type_at(eval, 1), eval->operands[0], axis));
}

/* False, with an open constraint, if the rank is not known. */
static bool find_given_rank(Rule *rule, int *rank)
{
    *rank = fact_rank(type_at(rule->eval, 1), rule->eval->operands[0]);
    if (*rank == UNRANKED)
        demands_unknown(rule);
    return *rank != UNRANKED;
}

static void only_element_rule(Rule *rule)
{
    int rank;
    if (find_given_rank(rule, &rank))
        for (int axis = 0; axis < rank; axis++)
            rule_common(rule, given_extent(rule, (size_t)axis), extent_of(1),
                        "an extent of the condition");
}

static void eval_only_element(Eval *eval)
{
    const Array *array = eval_array_at(eval, 0);
    DEMAND(eval, array_count(array) == 1, "needs a tensor of one element to choose by");
    eval->results[0] = array_nth(eval->context, array, 0);
}

static void infer_only_element(Eval *eval)
{
    eval->results[0] = fact_element(eval->context, eval->operands[0], 0);
}

const OpDef only_element_step = {.traits = PURE | CHECKS_ITSELF,
                                 .eval = eval_only_element,
                                 .shape = only_element_rule,
                                 .infer = infer_only_element};

Slot flow_only_element(Flow *flow, const Op *op, const Value *tensor)
{
    Slot operands[] = {tensor->slot, flow_type(flow, tensor->type)};
    return flow_step(flow, op, &only_element_step, (Slots){operands, COUNT_OF(operands)},
                     tensor->type->element);
}

static void retyped_rule(Rule *rule)
{
    const Type *type = type_at(rule->eval, 2);
    int rank;
    if (!type_is_ranked(type) || !find_given_rank(rule, &rank))
        return;
    rule_common(rule, extent_of(rank), extent_of(type->rank),
                "the rank of a value that is passed on");
    for (int axis = 0; rank == type->rank && axis < rank; axis++)
        if (type->extents[axis] != DYNAMIC)
            rule_common(rule, given_extent(rule, (size_t)axis), extent_of(type->extents[axis]),
                        "an extent of a value that is passed on");
}

static void eval_retyped(Eval *eval)
{
    demand_type(eval, eval_array_at(eval, 0), type_at(eval, 2));
    eval->results[0] = eval->operands[0];
}

static void infer_retyped(Eval *eval)
{
    if (eval->operands[0].kind == FACT_PARTIAL)
        eval->results[0] = eval->operands[0];
    else if (type_is_ranked(type_at(eval, 1)))
        eval->results[0] = fact_with_extents(eval->context, type_extents(type_at(eval, 1)));
}

/* A value may pass to one whose type says more, and whose users rely on that. */
Slots flow_passed(Flow *flow, const Op *op, Values from, Values to)
{
    static const OpDef row = {.traits = PURE | CHECKS_ITSELF,
                              .eval = eval_retyped,
                              .shape = retyped_rule,
                              .infer = infer_retyped};
    Context *context = flow_context(flow);
    Slot *slots = SCRATCH(context, Slot, from.count);
    for (size_t i = 0; i < from.count; i++) {
        const Type *type = to.items[i]->type;
        slots[i] = from.items[i]->slot;
        if (from.items[i]->type == type)
            continue;
        Slot operands[] = {slots[i], flow_type(flow, from.items[i]->type), flow_type(flow, type)};
        slots[i] = flow_step(flow, op, &row, (Slots){operands, COUNT_OF(operands)}, type);
    }
    return (Slots){slots, from.count};
}

void flow_to_exit(Flow *flow, const Op *op, size_t region, Target exit)
{
    const Block *body = op_body(op, region);
    flow_body(flow, body);
    flow_jump(flow, exit,
              flow_passed(flow, op, block_yields(body), op_results(flow_context(flow), op)));
}

static Values build_casts(Rewriter *rewriter, Values values, Values models)
{
    Value **casts = SCRATCH(rewriter->context, Value *, values.count);
    for (size_t i = 0; i < values.count; i++)
        casts[i] = build_cast(rewriter, values.items[i], models.items[i]->type);
    return (Values){casts, values.count};
}

bool replace_with_branch(Rewriter *rewriter, Op *op, size_t region, Values inputs)
{
    Block *branch = op_body(op, region);
    Values yields =
        inline_block(rewriter, branch, build_casts(rewriter, inputs, block_arguments(branch)));
    return replace_op(rewriter, op,
                      build_casts(rewriter, yields, op_results(rewriter->context, op)));
}

static bool have_same_types(Values a, Values b)
{
    for (size_t i = 0; i < a.count; i++)
        if (a.items[i]->type != b.items[i]->type)
            return false;
    return true;
}

/* Values that need no check go along the branch's edge. The loop's head then lets go of them, so
 * that the body can update them in place. */
static Slots passed_on_edge(Flow *flow, Values from, Values to)
{
    return have_same_types(from, to) ? flow_slots(flow, from) : NO_SLOTS;
}

static void flow_arrive(Flow *flow, const Op *op, Target target, Values from, Values to)
{
    flow_place(flow, target);
    if (!have_same_types(from, to))
        flow_bind(flow, flow_slots(flow, to), flow_passed(flow, op, from, to));
}

void flow_tensor_while(Flow *flow, const Op *op)
{
    const Block *condition = op_body(op, 0);
    const Block *body = op_body(op, 1);
    Values carried = block_arguments(condition);
    Values inner = block_arguments(body);
    Values results = op_results(flow_context(flow), op);
    Target head = flow_target(flow, flow_arguments(flow, condition));
    Target again = flow_target(flow, passed_on_edge(flow, inner, carried));
    Target done = flow_target(flow, passed_on_edge(flow, results, carried));
    flow_jump(flow, head, flow_passed(flow, op, op_operands(op), carried));
    flow_place(flow, head);
    flow_body(flow, condition);
    flow_branch(flow, flow_only_element(flow, op, block_yields(condition).items[0]), again,
                passed_on_edge(flow, carried, inner), done, passed_on_edge(flow, carried, results));
    flow_arrive(flow, op, again, carried, inner);
    flow_body(flow, body);
    flow_jump(flow, head, flow_passed(flow, op, block_yields(body), carried));
    flow_arrive(flow, op, done, carried, results);
}

/* A value that the body passes on as it came. */
Folded fold_tensor_while(Eval *eval, size_t result)
{
    const Block *body = op_body(eval->op, 1);
    bool is_constant = block_yields(body).items[result] == body->arguments.items[result];
    return forward(is_constant ? eval->op->operands[result] : NULL);
}

bool skip_tensor_while(Rewriter *rewriter, Op *op)
{
    Block *condition = op_body(op, 0);
    if (!known_to_be(rewriter->eval, current_value(rewriter, block_yields(condition).items[0]), 0))
        return false;
    inline_block(rewriter, condition,
                 build_casts(rewriter, op_operands(op), block_arguments(condition)));
    return replace_op(rewriter, op,
                      build_casts(rewriter, op_operands(op), op_results(rewriter->context, op)));
}
