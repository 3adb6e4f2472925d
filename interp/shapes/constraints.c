/* Judges what ops demand. */
#include "interp/shapes/shapes.h"
#include "ops/eval/extents.h"
#include "ops/eval/rule.h"
#include "ops/ir/symbol_table.h"

bool is_always_reached(const ShapeAnalysis *shapes, const Activation *activation)
{
    /* A loop's last pass stands for at least one iteration, so its uncertainty does not count. */
    uint32_t concluding = 0;
    for (uint32_t i = 0; i < activation->loop_count; i++)
        concluding += activation->loops[i].phase == CONCLUDING;
    return shapes->call->is_always_reached && activation->pending_count == 0 &&
           activation->uncertain_depth == concluding;
}

/* What an op demands here: `a` and `b` compare so or, without a comparison, `holds` is true. */
typedef struct Demand {
    const Eval *eval;
    Fact holds;
    const char *what;
    Meaning comparison;
    Fact a, b;
} Demand;

static const char *message_of(Context *context, const Demand *demand)
{
    Text text = text_in(&context->scratch);
    put(&text, demand->what);
    if (demand->comparison) {
        put(&text, ": ");
        put_fact(&text, type_index(context), demand->a);
        put_format(&text, " must be %s ", relation_text(demand->comparison));
        put_fact(&text, type_index(context), demand->b);
    }
    return keep_text(&text);
}

/* Of an op without one, the verifier has seen to all that concerns its types. */
static bool touches_dynamic_type(Context *context, const Op *op)
{
    return has_dynamic_type(types_of(context, op_operands(op))) ||
           has_dynamic_type(op_result_types(context, op));
}

/* An op that is met again, as in a loop, has the worst verdict of all its visits. */
static void keep(ShapeAnalysis *shapes, Constraint met, const Demand *demand)
{
    Context *context = shapes->context;
    uintptr_t words[] = {(uintptr_t)met.specialisation, (uintptr_t)met.op, met.number};
    String key = {(const char *)words, sizeof words};
    Constraint *kept = table_find(&shapes->by_place, key);
    if (!kept) {
        kept = NEW(&context->arena, Constraint);
        table_insert(&context->arena, &shapes->by_place, arena_string(&context->arena, key))
            ->value = kept;
        LIST_PUSH(&context->arena, &shapes->constraints, kept);
        LIST_PUSH(&context->arena, &((Specialisation *)met.specialisation)->constraints, kept);
    } else if (met.verdict == kept->verdict || met.verdict == PLEAT_PROVED ||
               kept->verdict == PLEAT_VIOLATED) {
        if (met.verdict == PLEAT_OPEN)
            kept->condition = symbolic_both(kept->condition, met.condition);
        return;
    }
    met.message = message_of(context, demand);
    *kept = met;
}

static void judge(ShapeAnalysis *shapes, const Demand *demand)
{
    const Activation *activation = shapes->solver.active;
    const Op *op = demand->eval->op;
    uint32_t number = shapes->demand_count++;
    bool is_proved = fact_is_word(demand->holds, true);
    if (shapes->violation.op || (is_proved && !shapes->is_for_report))
        return;
    Constraint met = {op,
                      activation->function->specialisation,
                      number,
                      .verdict = is_proved ? PLEAT_PROVED : PLEAT_OPEN,
                      .is_always_reached = is_always_reached(shapes, activation),
                      .condition = symbolic_of(shapes->algebra, 1, demand->holds)};
    if (met.is_always_reached && symbolic_is(met.condition, false)) {
        met.verdict = PLEAT_VIOLATED;
        shapes->violation = met;
        shapes->violation.message = message_of(shapes->context, demand);
        describe_violation(shapes, demand->eval);
    }
    met.verdict = symbolic_is(met.condition, true) ? PLEAT_PROVED : met.verdict;
    if (shapes->is_for_report && activation->summary && met.specialisation &&
        (!is_proved || op_has(op, CHECKS) || touches_dynamic_type(shapes->context, op)))
        keep(shapes, met, demand);
    if (met.is_always_reached)
        symbolic_assume(met.condition);
}

void shapes_note_demand(const Eval *eval, Meaning comparison, Fact a, Fact b, const char *what)
{
    Fact holds = comparison ? extent_compute(eval, comparison, a, b) : a;
    judge((ShapeAnalysis *)eval->host, &(Demand){eval, holds, what, comparison, a, b});
}

void shapes_skip(ShapeAnalysis *shapes, const Op *op, const char *why)
{
    Eval eval = {shapes->context, &shapes->solver.machine.host, op};
    shapes->demand_count = 0;
    judge(shapes, &(Demand){&eval, UNKNOWN, why});
}

static bool names_function(Context *context, const Op *user, const Attr *attr)
{
    if (!attr)
        return false;
    const Op *symbol = attr->kind == ATTR_SYMBOL ? symbol_resolve(context, user, attr) : NULL;
    bool is_found = symbol && has_body(symbol);
    for (size_t i = 0; attr->kind == ATTR_LIST && i < attr->count; i++)
        is_found |= names_function(context, user, attr->items[i]);
    for (size_t i = 0; attr->kind == ATTR_DICTIONARY && i < attr->count; i++)
        is_found |= names_function(context, user, attr->entries[i].value);
    return is_found;
}

/* An op of which nothing is known may check its extents, or call a function that does.
 * A check without a hook can only be decided by its kernel. */
static bool may_hide_constraints(Context *context, const Op *op)
{
    const OpDef *def = &op->info->def;
    if (op_has(op, PURE | READS | WRITES | ALLOCATES) || def->infer || def->shape || def->flow)
        return false;
    return op_has(op, CHECKS) || touches_dynamic_type(context, op) ||
           names_function(context, op, op->extras->discardable) ||
           names_function(context, op, op->extras->properties);
}

void shapes_before_inference(Eval *eval, const OpDef *def)
{
    ShapeAnalysis *shapes = (ShapeAnalysis *)eval->host;
    shapes->demand_count = 0;
    if (shapes->is_for_report && may_hide_constraints(eval->context, eval->op))
        shapes_skip(shapes, eval->op, "what it needs of its operands is not known");
    if (rule_of(eval->op, def))
        apply_rule(&(Rule){0}, CONSTRAINING, eval, rule_of(eval->op, def));
}

/* Any other failure, such as a division by zero, is not a matter of shapes. */
static bool makes_shapes(const Op *op)
{
    return op->result_count > 0 && !op_has(op, ELEMENTWISE) && op_region_count(op) == 0 &&
           type_is_shaped(op_type(op));
}

/* A kernel's message starts with the name of its op, which a constraint has already. */
static const char *without_op_name(Context *context, const char *message)
{
    const char *end = strstr(message, "' op ");
    return arena_string(&context->scratch, string_of(end ? end + strlen("' op ") : message)).bytes;
}

void shapes_after_kernel(const Eval *eval, Status status)
{
    ShapeAnalysis *shapes = (ShapeAnalysis *)eval->host;
    const Op *op = eval->op;
    bool has_passed = status == STATUS_OK && op_has(op, CHECKS);
    bool has_failed = status == STATUS_FAILED && (op_has(op, CHECKS) || makes_shapes(op));
    if (!has_passed && !has_failed)
        return;
    shapes->demand_count = 0;
    /* A check's own demand gives the better message. One that has failed is about to state it. */
    if (op_has(op, CHECKS) && op->info->def.shape) {
        if (has_passed && shapes->is_for_report)
            apply_rule(&(Rule){0}, CONSTRAINING, eval, op->info->def.shape);
        return;
    }
    const char *what = has_passed ? "the check passes"
                                  : without_op_name(eval->context, eval->context->failure.message);
    judge(shapes, &(Demand){eval, fact_word(has_passed), what});
}
