#include "interp/executor/function.h"

#include "interp/executor/routine.h"

Function *function_of(Context *context, const Op *op)
{
    if (op->extras->function)
        return op->extras->function;
    Function *function = NEW(context->working, Function);
    function->op = (Op *)op;
    function->argument_count = op_body(op, 0)->arguments.count;
    if (op_has(op, FUNCTION))
        function->result_count = (uint32_t)function_type_of(op)->results.count;
    op_own_extras(context, function->op)->function = function;
    if (context->working != &context->arena) {
        function->made_before = context->newest_function;
        context->newest_function = function;
    }
    for (Op *outer = op_parent(op); outer && !outer->extras->holds_functions;
         outer = op_parent(outer))
        op_own_extras(context, outer)->holds_functions = true;
    return function;
}

const Code *function_code(Module *module, Function *function)
{
    if (!function->code)
        function->code = decode(module, function->op, FOR_SOLVING);
    return function->code;
}

void function_start_summary(Module *module, Function *function)
{
    if (function->summary.facts)
        return;
    const Code *code = function_code(module, function);
    size_t fact_count = (size_t)code->slot_count + code->operand_count;
    Fact *facts = block_allocate(module->context, fact_count * sizeof(Fact) + code->step_count);
    function->summary = (Summary){facts, facts + code->slot_count, (uint8_t *)(facts + fact_count)};
}

static void release_facts(Context *context, Fact *facts, size_t count)
{
    for (size_t i = 0; facts && i < count; i++)
        fact_assign(context, &facts[i], UNREACHED);
}

void answer_clear(Context *context, const Function *function, Answer *answer)
{
    release_facts(context, answer->arguments, function->argument_count);
    release_facts(context, answer->results, function->result_count);
    answer->is_valid = false;
}

static void forget_summary(Context *context, Function *function)
{
    const Code *code = function->code;
    if (code)
        release_facts(context, function->summary.facts,
                      (size_t)code->slot_count + code->operand_count);
    block_free(context, function->summary.facts);
    block_free(context, function->use_counts);
    function->summary = (Summary){0};
    function->use_counts = NULL;
}

void function_forget_facts(Context *context, Function *function)
{
    forget_summary(context, function);
    answer_clear(context, function, &function->general);
    answer_clear(context, function, &function->latest);
    function->takes_any_arguments = function->is_externally_callable;
    function->was_recorded = function->has_general_answer = false;
}

void function_forget_code(Context *context, Function *function)
{
    forget_summary(context, function);
    block_free(context, function->live_ranges);
    block_free(context, function->decisions);
    block_free(context, function->code);
    routine_free(context, function->routine);
    function->live_ranges = NULL;
    function->decisions = NULL;
    function->code = NULL;
    function->routine = NULL;
}

void function_forget(Context *context, Function *function)
{
    function_forget_code(context, function);
    answer_clear(context, function, &function->general);
    answer_clear(context, function, &function->latest);
}

void forget_functions(Context *context, Op *top)
{
    Function *function = top->extras->function;
    if (function) {
        function_forget(context, function);
        op_own_extras(context, top)->function = NULL;
    }
    for (size_t i = 0; top->extras->holds_functions && i < op_region_count(top); i++)
        EACH_BLOCK (block, op_region(top, i))
            EACH_OP (op, block)
                if (op_region_count(op) > 0)
                    forget_functions(context, op);
}

void forget_working_functions(Context *context)
{
    for (Function *each = context->newest_function; each; each = each->made_before) {
        function_forget(context, each);
        op_own_extras(context, each->op)->function = NULL;
    }
    context->newest_function = NULL;
}
