#include "interp/executor/plans.h"

#include "ops/eval/dispatch.h"
#include "ops/eval/elementwise.h"
#include "ops/eval/plan.h"

/* A plan is made when a step has run this often. Most steps run once. */
enum { RUNS_BEFORE_PLANNING = 2 };

typedef struct StepPlan {
    const OpPlan *plan;
    uint8_t runs;
    bool may_defer;
} StepPlan;

static bool are_usual(const Fact *operands, size_t count, uint64_t unread)
{
    for (size_t i = 0; i < count; i++) {
        if (operands[i].kind == FACT_WORD || (i < 64 && unread >> i & 1))
            continue;
        const Storage *storage = operands[i].kind == FACT_ARRAY ? operands[i].array->storage : NULL;
        if (!storage || storage->defined || storage->is_buffer)
            return false;
    }
    return true;
}

/* An op without a kernel is only mapped over its operands. */
static bool may_fuse(const Op *op)
{
    return (op_has(op, FUSES) || (!op->info->def.eval && is_meaning_alone(op))) &&
           !computes_quantized(op);
}

/* Plans are a cache, and no part of what a routine means. */
static StepPlan *plans_of(Routine *routine)
{
    if (!routine->plans)
        routine->plans = NEW_ARRAY(&routine->arena, StepPlan, routine->code->step_count);
    return routine->plans;
}

void evaluate_with_plan(Machine *machine, const Code *code, const Step *step, Eval *eval)
{
    Routine *owner = machine->apart ? function_of(eval->context, code->function)->routine
                                    : (Routine *)top_frame(machine)->routine;
    assert(owner->code == code);
    StepPlan *own = &plans_of(owner)[step - code->steps];
    bool is_whole_op = step->def == &step->op->info->def;
    if (own->runs == 0)
        own->may_defer = is_whole_op && may_fuse(step->op);
    /* Compiled code reads the bytes of what it is given. */
    eval->may_defer = own->may_defer && !machine->apart;
    if (!own->may_defer)
        compute_facts(eval->context, eval->operands, step->operand_count);
    if (own->plan && are_usual(eval->operands, step->operand_count, own->plan->unread) &&
        own->plan->run(own->plan, eval))
        return;
    /* Planning may fail as the kernel would, and at the same op. */
    if (own->runs <= RUNS_BEFORE_PLANNING && own->runs++ == RUNS_BEFORE_PLANNING && is_whole_op)
        own->plan = plan_op(eval, &owner->arena);
    evaluate(eval, step->def, step->operand_count, step->result_count);
}
