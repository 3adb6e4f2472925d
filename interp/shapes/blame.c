/* Explains a violated constraint.
 *
 * A number does not say where it came from, but a symbol does. So the entry is analysed again with
 * a symbol for each number that it was given. The violated constraint is then open, and its
 * condition names the arguments that are to blame. */
#include "interp/api/symbols.h"
#include "interp/shapes/shapes.h"
#include "ops/ir/symbol_table.h"

enum { MOST_OPERANDS_SHOWN = 8, MOST_CALLS_SHOWN = 8 };

static void put_value_name(Text *text, const Value *value)
{
    if (value->name == NOWHERE)
        put(text, "%?");
    else
        put_source_name(text, value);
}

static void remark(ShapeAnalysis *shapes, Position position, Text *text)
{
    LIST_PUSH(&shapes->context->arena, &shapes->remarks, (Remark){position, keep_text(text)});
}

static void remark_on_operands(ShapeAnalysis *shapes, const Eval *eval)
{
    Text text = text_in(&shapes->context->scratch);
    for (size_t i = 0; i < eval->op->operand_count && i < MOST_OPERANDS_SHOWN; i++) {
        const Value *operand = eval->op->operands[i];
        put(&text, i == 0 ? "with " : ", ");
        put_value_name(&text, operand);
        put(&text, " = ");
        if (!put_contents(&text, operand->type, eval->operands[i]))
            put_shape(&text, operand->type, eval->operands[i]);
    }
    if (text.length > 0)
        remark(shapes, NOWHERE, &text);
}

void describe_violation(ShapeAnalysis *shapes, const Eval *eval)
{
    remark_on_operands(shapes, eval);
    if (visible_op(eval->op) != eval->op) {
        Text text = text_in(&shapes->context->scratch);
        put_format(&text, "in the definition of '%s', used here", op_name(visible_op(eval->op)));
        remark(shapes, visible_op(eval->op)->position, &text);
    }
    const Call *call = shapes->call;
    for (int shown = 0; call->op && shown < MOST_CALLS_SHOWN; call = call->outer, shown++) {
        Text text = text_in(&shapes->context->scratch);
        put(&text, "in ");
        put_symbol(&text, symbol_name(call->callee->op));
        put(&text, ", called here");
        remark(shapes, call->op->position, &text);
    }
}

/* An extent of an argument, or an integer argument, and the symbol that stands in for it. */
typedef struct Suspect {
    const Value *parameter;
    int axis;
    const Symbolic *symbol, *value;
} Suspect;

typedef LIST(Suspect) SuspectList;

static Fact stand_in(Algebra *algebra, SuspectList *suspects, Suspect suspect, Fact fact)
{
    const Type *type =
        suspect.axis == NO_AXIS ? suspect.parameter->type : type_index(algebra->context);
    suspect.value = symbolic_of(algebra, type->width, fact);
    if (!suspect.value)
        return fact;
    suspect.symbol = parameter_symbol(algebra, suspect.parameter, suspect.axis);
    LIST_PUSH(&algebra->context->scratch, suspects, suspect);
    return symbol_fact(type, suspect.symbol);
}

static Fact with_stand_ins(Algebra *algebra, SuspectList *suspects, const Value *parameter,
                           Fact fact)
{
    Context *context = algebra->context;
    const Type *type = parameter->type;
    if (may_be_size(type))
        return stand_in(algebra, suspects, (Suspect){parameter, NO_AXIS}, fact);
    if (!type_is_shaped(type) || type_is_static(type) || !fact_is_shaped(fact))
        return fact;
    int rank = fact_rank(type, fact);
    Fact *extents = SCRATCH(context, Fact, rank);
    for (int axis = 0; axis < rank; axis++) {
        extents[axis] = fact_extent(context, type, fact, (size_t)axis);
        if (type->rank == UNRANKED || type->extents[axis] == DYNAMIC)
            extents[axis] = stand_in(algebra, suspects, (Suspect){parameter, axis}, extents[axis]);
    }
    return fact_shaped(context, (size_t)rank, extents, NULL, 0, NULL);
}

/* The condition of the op that the true values make false. NULL if none is found. */
static const Symbolic *broken_condition(const ShapeAnalysis *again, const Op *op,
                                        SuspectList suspects)
{
    for (uint32_t i = 0; i < suspects.count; i++)
        symbolic_assume(symbolic_equal(suspects.items[i].symbol, suspects.items[i].value));
    for (uint32_t i = 0; i < again->constraints.count; i++) {
        const Constraint *constraint = again->constraints.items[i];
        if (constraint->op == op && symbolic_is(symbolic_simplify(constraint->condition), false))
            return constraint->condition;
    }
    return NULL;
}

static void accuse(ShapeAnalysis *shapes, Suspect suspect)
{
    Text text = text_in(&shapes->context->scratch);
    put(&text, "it depends on ");
    if (suspect.axis != NO_AXIS)
        put_format(&text, "axis %d of ", suspect.axis);
    put(&text, "the argument ");
    put_value_name(&text, suspect.parameter);
    put(&text, ", which is ");
    put_symbolic(&text, suspect.value);
    remark(shapes, suspect.parameter->name, &text);
}

static void blame_arguments(ShapeAnalysis *shapes)
{
    ShapeAnalysis first = *shapes;
    shapes_finish(shapes);
    shapes_start(shapes, first.algebra, true);
    Function *entry = function_of(shapes->context, first.entry->op);
    Values parameters = block_arguments(op_body(entry->op, 0));
    Fact *arguments = SCRATCH(shapes->context, Fact, parameters.count);
    SuspectList suspects = {0};
    for (size_t i = 0; i < parameters.count; i++)
        arguments[i] =
            with_stand_ins(shapes->algebra, &suspects, parameters.items[i], first.arguments[i]);
    shapes_solve(shapes, entry, arguments);
    shapes->remarks = first.remarks;
    const Symbolic *condition = broken_condition(shapes, first.violation.op, suspects);
    for (uint32_t i = 0; i < suspects.count; i++)
        if (symbolic_mentions(condition, suspects.items[i].symbol))
            accuse(shapes, suspects.items[i]);
}

void fail_on_violation(ShapeAnalysis *shapes)
{
    Constraint violation = shapes->violation;
    if (!violation.op)
        return;
    blame_arguments(shapes);
    undefined(&(Eval){shapes->context, .op = violation.op}, "violates a shape constraint: %s",
              violation.message);
}
