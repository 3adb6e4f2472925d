#include "interp/executor/stop_on.h"

#include "ops/eval/dispatch.h"

static TypedFact operand_of(const Code *code, const Step *step, const Eval *eval, size_t i)
{
    return (TypedFact){code->types[step_operands(code, step).items[i]], eval->operands[i]};
}

/* What an address or a tuple holds is not looked at, so any number may have come from there. */
static bool has_hidden_inputs(const Code *code, const Step *step, const Eval *eval)
{
    for (uint32_t i = 0; i < step->operand_count; i++) {
        TypedFact operand = operand_of(code, step, eval, i);
        if (type_is_address(type_scalar(operand.type)) || operand.fact.kind == FACT_TUPLE)
            return true;
    }
    return false;
}

static bool writes_buffers(const Step *step)
{
    return step->kind == STEP_EVALUATE && step->def->traits & COMPUTES_OUTPUTS &&
           takes_buffer(step->op);
}

static bool only_moves(const Step *step)
{
    const OpDef *def = step->def;
    if (def->traits & COMPUTES_OUTPUTS)
        return false;
    return def->traits & (CONSTANT | LOADS) || def->trace_element || def->meaning == MEANS_select ||
           takes_buffer(step->op);
}

static bool gives_floats(const Code *code, const Step *step)
{
    for (uint32_t i = 0; i < step->result_count; i++)
        if (may_be_non_finite(code->types[step->first_result + i]))
            return true;
    return writes_buffers(step);
}

static bool may_make(const Code *code, const Step *step, const Eval *eval)
{
    return step->operand_count > 0 && gives_floats(code, step) &&
           !(step->kind == STEP_EVALUATE && only_moves(step)) &&
           !has_hidden_inputs(code, step, eval);
}

/* An operand gets a second owner, so that no kernel overwrites it. A buffer is overwritten all the
 * same, and so is looked at now. */
StepCheck start_check(Machine *machine, const Step *step, const Eval *eval)
{
    const Code *code = top_frame(machine)->routine->code;
    StepCheck check = {0, ++machine->checked_steps};
    if (!may_make(code, step, eval))
        return check;
    check.kinds = machine->host.stop_on;
    for (uint32_t i = 0; i < step->operand_count; i++) {
        TypedFact operand = operand_of(code, step, eval, i);
        fact_temporary(eval->context, fact_retain(operand.fact));
        if (is_buffer(operand.fact))
            check.kinds &= ~non_finite_in(eval->context, operand, check.kinds);
    }
    return check;
}

static void add_input(Context *context, Computed *computed, const Type *type, Fact fact)
{
    LIST_PUSH(&context->scratch, &computed->inputs, (TypedFact){type, fact});
}

/* What the regions capture, and the constants in them. */
static void add_region_inputs(const Eval *eval, Computed *computed)
{
    Context *context = eval->context;
    ValueList captures = op_captures(context, eval->op);
    for (uint32_t i = 0; i < captures.count; i++)
        add_input(context, computed, captures.items[i]->type, known(eval, captures.items[i]));
    OpList ops = ops_within(context, eval->op);
    for (uint32_t i = 1; i < ops.count; i++) {
        const Op *op = ops.items[i];
        if (!op_has(op, CONSTANT) || !op->info->def.eval || !may_be_non_finite(op_type(op)))
            continue;
        Fact constant = UNKNOWN;
        evaluate(&(Eval){context, eval->host, op, NULL, &constant}, &op->info->def, 0, 1);
        add_input(context, computed, op_type(op), constant);
    }
}

static bool is_elementwise(const Code *code, const Step *step)
{
    if (step->kind == STEP_CALL)
        return !type_is_shaped(code->types[step->first_result]);
    return step->kind == STEP_SCALAR || maps_elements(step->def);
}

static void check_output(const Eval *eval, Computed *computed, TypedFact output, const char *name,
                         NonFinite kinds)
{
    computed->result = output;
    computed->name = name;
    stop_if_made(eval, computed, kinds);
}

static const char *numbered(Context *context, const char *what, uint32_t number)
{
    Text text = text_in(&context->scratch);
    put_format(&text, "%s #%u", what, number);
    return text_string(&text).bytes;
}

/* If the executor has run a region for the op, each step of that has been checked already. */
void finish_check(Machine *machine, const Step *step, const Eval *eval, StepCheck check)
{
    if (!check.kinds || machine->checked_steps != check.steps_before)
        return;
    Context *context = eval->context;
    const Code *code = top_frame(machine)->routine->code;
    Computed computed = {.is_elementwise = is_elementwise(code, step)};
    for (uint32_t i = 0; i < step->operand_count; i++)
        if (!is_buffer(eval->operands[i]))
            LIST_PUSH(&context->scratch, &computed.inputs, operand_of(code, step, eval, i));
    if (step->kind == STEP_EVALUATE && step->def == &step->op->info->def &&
        op_region_count(step->op) > 0)
        add_region_inputs(eval, &computed);
    for (uint32_t i = 0; i < step->result_count; i++)
        check_output(eval, &computed,
                     (TypedFact){code->types[step->first_result + i], eval->results[i]},
                     step->result_count > 1 ? numbered(context, "result", i) : NULL, check.kinds);
    for (uint32_t i = 0; writes_buffers(step) && i < step->operand_count; i++)
        if (is_buffer(eval->operands[i]))
            check_output(eval, &computed, operand_of(code, step, eval, i),
                         numbered(context, "operand", i), check.kinds);
}
