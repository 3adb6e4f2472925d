/* Brings what relations have decided into the summary, before anything is rewritten. */
#include "interp/relations/relations.h"
#include "interp/rewrite/rewrite.h"

static void learn_constant(Rewrite *rewrite, Slot slot, Fact fact)
{
    fact_assign(rewrite->host.context, &rewrite->summary.facts[slot], fact);
    rewrite->rewriter.notes.items[slot].is_touched = true;
}

/* The result of the step equals one of its operands. */
static void pass_operand(Rewrite *rewrite, const Step *step, size_t operand)
{
    Op *op = (Op *)step->op;
    Fact fact = rewrite->summary.facts[step_operands(rewrite->code, step).items[operand]];
    if (fact_is_number(fact))
        learn_constant(rewrite, step->first_result, fact);
    else if (step->kind == STEP_SCALAR && op->step == step - rewrite->code->steps + 1)
        replace_value(&rewrite->rewriter, op->results, op->operands[operand]);
}

static StepDecision decision_in_flow(Host *host, const Op *op, size_t number)
{
    const Rewrite *rewrite = (Rewrite *)host;
    const Code *code = rewrite->code;
    for (uint32_t i = op->step; op->step && i < code->step_count && code->steps[i].op == op; i++)
        if (is_decidable(&code->steps[i]) && number-- == 0)
            return rewrite->function->decisions[i];
    return UNDECIDED;
}

bool apply_decisions(Rewrite *rewrite)
{
    const Code *code = rewrite->code;
    decide_by_relations(&rewrite->host, rewrite->function, NULL);
    if (!rewrite->function->decisions)
        return false;
    rewrite->host.decision = decision_in_flow;
    for (uint32_t i = 0; i < code->step_count; i++) {
        const Step *step = &code->steps[i];
        StepDecision decision = rewrite->function->decisions[i];
        if (decision == ALWAYS_FALSE || decision == ALWAYS_TRUE)
            learn_constant(rewrite, step->first_result, fact_word(decision == ALWAYS_TRUE));
        else if (decision != UNDECIDED)
            pass_operand(rewrite, step, decision == ALWAYS_SECOND);
        else if (step->kind == STEP_COPY && rewrite->summary.facts[step->first_result].kind)
            pass_operand(rewrite, step, 0);
    }
    return true;
}
