/* The top-down pass: folds each op, and runs the dialects' rewrites. */
#include "interp/rewrite/rewrite.h"
#include "ops/eval/dispatch.h"
#include "ops/eval/shortcuts.h"
#include "ops/ir/cfg.h"

static Fact *fact_place(Rewrite *rewrite, const Value *value)
{
    uint32_t old_count = rewrite->code->slot_count;
    if (value->slot < old_count)
        return &rewrite->summary.facts[value->slot];
    while (rewrite->new_facts.count <= value->slot - old_count)
        LIST_PUSH(&rewrite->arena, &rewrite->new_facts, UNKNOWN);
    return &rewrite->new_facts.items[value->slot - old_count];
}

static Fact rewrite_known(Host *host, const Value *value)
{
    return value_fact((Rewrite *)host, value);
}

/* A range holds only where its value is not poison, and the replacement may be so less often. */
static void forget_range(Rewrite *rewrite, const Op *op, size_t operand)
{
    Fact *uses = (Fact *)solved_uses(rewrite, op);
    if (uses && uses[operand].kind == FACT_RANGE)
        fact_assign(rewrite->host.context, &uses[operand], UNKNOWN);
}

/* Returns whether the op, or one that defines an operand, is no longer as the solver saw it. */
static bool update_operands(Rewrite *rewrite, Op *op)
{
    Rewriter *rewriter = &rewrite->rewriter;
    Note *notes = rewriter->notes.items;
    bool is_touched = !op->step;
    bool is_near_touched = false;
    for (size_t i = 0; i < op->operand_count; i++) {
        const Note *note = &notes[op->operands[i]->slot];
        is_near_touched |= note->is_touched;
        if (note->replacement) {
            op->operands[i] = current_value(rewriter, op->operands[i]);
            forget_range(rewrite, op, i);
            is_touched = true;
        }
    }
    for (size_t i = 0; is_touched && i < op->result_count; i++)
        notes[op->results[i].slot].is_touched = true;
    return is_touched || is_near_touched;
}

static void update_sealed(Op *op, void *rewrite)
{
    update_operands(rewrite, op);
}

static void learn(Rewrite *rewrite, const Value *value, Fact fact)
{
    fact_assign(rewrite->host.context, fact_place(rewrite, value), fact);
    note_of(rewrite, value)->is_touched = true;
}

/* Returns whether more is known of the operands than when the solver last saw the op. */
static bool prepare(Rewrite *rewrite, Op *op, Eval *eval)
{
    Context *context = rewrite->host.context;
    size_t count = (size_t)op->operand_count + op->result_count + 1;
    Fact *facts = SCRATCH_ROOM(context, Fact, count);
    *eval = (Eval){context, &rewrite->host, op, facts, facts + op->operand_count, 0};
    const Fact *uses = solved_uses(rewrite, op);
    bool is_better = !uses;
    for (size_t i = 0; i < op->operand_count; i++) {
        facts[i] = operand_fact(rewrite, op, uses, i);
        is_better = is_better || facts[i].kind != uses[i].kind;
    }
    for (size_t i = 0; i < op->result_count; i++)
        eval->results[i] = value_fact(rewrite, &op->results[i]);
    return is_better;
}

static bool can_evaluate(const Eval *eval)
{
    const Op *op = eval->op;

    for (size_t i = 0; i < op->result_count; i++)
        if (op->results[i].type->kind == TYPE_MEMREF)
            return false;
    /* A region cannot be run in a function that is half rewritten. */
    return op_region_count(op) == 0 && facts_are_constant(eval->operands, op->operand_count) &&
           may_fold(op, &op->info->def) &&
           !(op_has(op, PORTABLE) && eval->host->demands_portability);
}

static void evaluate_again(Rewrite *rewrite, const Eval *eval)
{
    const Op *op = eval->op;
    Eval fresh = *eval;
    fresh.results = eval_of(eval, op).results;
    if (!can_evaluate(eval) ||
        try_evaluate(&fresh, &op->info->def, op->operand_count, op->result_count) != STATUS_OK)
        infer(&fresh, &op->info->def, op->result_count);
    for (size_t i = 0; i < op->result_count; i++) {
        if (eval->results[i].kind != FACT_UNKNOWN && !fact_is_constant(fresh.results[i]))
            continue;
        eval->results[i] = fresh.results[i];
        learn(rewrite, &op->results[i], fresh.results[i]);
    }
}

/* Returns whether every result now has a constant or another value to stand for it. */
static bool fold_results(Rewrite *rewrite, Op *op, Eval *eval)
{
    bool is_replaced = op->result_count > 0;
    for (size_t i = 0; i < op->result_count; i++) {
        Value *result = &op->results[i];
        if (can_build_constant(rewrite->host.module, result->type, eval->results[i]))
            continue;
        Folded folded = fold_result(eval, i);
        if (folded.fact.kind != eval->results[i].kind)
            learn(rewrite, result, folded.fact);
        if (folded.value)
            replace_value(&rewrite->rewriter, result, folded.value);
        is_replaced &=
            folded.value || can_build_constant(rewrite->host.module, result->type, folded.fact);
    }
    return is_replaced;
}

static bool try_hook(Rewrite *rewrite, Op *op, Eval *eval, bool has_folded_regions)
{
    Rewriter *rewriter = &rewrite->rewriter;
    rewriter->eval = eval;
    rewriter->before = op;
    rewriter->has_folded_regions = has_folded_regions;
    /* A rewrite would take such a type for its representation. */
    if (op->result_count > 0 && op_region_count(op) == 0 && UNLIKELY(type_is_defined(op_type(op))))
        return false;
    return op->info->def.rewrite && !op->is_pinned && rewrite->hook_fuel > 0 &&
           op->info->def.rewrite(rewriter, op) && rewrite->hook_fuel--;
}

static bool has_open_regions(const Op *op)
{
    return op_region_count(op) > 0 && !op_has(op, ISOLATED | SEALED) && !wraps_one_op(op);
}

/* It has become a constant, and the sweep will drop it. */
static bool is_spent(const Rewrite *rewrite, const Op *op, uint8_t marks)
{
    return op->step && !(marks & HAS_FAILED) && op_has(op, PURE) && op->result_count == 1 &&
           op_region_count(op) == 0 &&
           can_build_constant(rewrite->host.module, op_type(op), value_fact(rewrite, op->results));
}

static void fold_region(Rewrite *rewrite, Region *region);

/* Returns whether a hook changed the op, which must then be looked at again. */
static bool fold_op(Rewrite *rewrite, Op *op)
{
    uint8_t marks = op_marks(rewrite, op);
    if (op_has(op, SEALED) || (op_has(op, FOREIGN) && wraps_one_op(op)))
        op_walk(op, update_sealed, rewrite);
    bool is_touched = update_operands(rewrite, op);
    if (is_spent(rewrite, op, marks) ||
        (marks & KEEPS_RESULT && !is_touched && !op->info->def.rewrite))
        return false;
    Eval eval;
    bool is_better = prepare(rewrite, op, &eval);
    bool is_left_alone = marks & HAS_FAILED || !(marks & WAS_REACHED);
    if (is_better && !is_left_alone)
        evaluate_again(rewrite, &eval);
    if (!is_left_alone && !op_has(op, CONSTANT)) {
        bool may_fold = !has_open_regions(op) && (is_touched || !(marks & KEEPS_RESULT));
        bool is_replaced = may_fold && fold_results(rewrite, op, &eval) && op_has(op, PURE);
        if (!is_replaced && try_hook(rewrite, op, &eval, false))
            return true;
    }
    if (!has_open_regions(op))
        return false;
    for (size_t i = 0; i < op_region_count(op); i++)
        fold_region(rewrite, op_region(op, i));
    /* A result could be forwarded to any value that the regions can see. */
    if (is_left_alone || op->is_pinned)
        return false;
    fold_results(rewrite, op, &eval);
    return try_hook(rewrite, op, &eval, true);
}

static void fold_block(Rewrite *rewrite, Block *block)
{
    Context *context = rewrite->host.context;
    for (Op *op = block->first; op;) {
        Temporaries mark = temporaries_mark(context);
        Op *previous = op->previous;
        if (!fold_op(rewrite, op))
            op = op->next;
        else
            op = previous ? previous->next : block->first;
        temporaries_drop(context, mark);
    }
}

static void fold_region(Rewrite *rewrite, Region *region)
{
    if (region->first == region->last) {
        if (region->first)
            fold_block(rewrite, region->first);
        return;
    }
    Context *context = rewrite->host.context;
    Temporaries mark = temporaries_mark(context);
    BlockOrder order = region_order(context, region);
    for (size_t i = 0; i < order.count; i++)
        fold_block(rewrite, visit_block(&order, i, FORWARDS));
    EACH_DIALECT (dialect, context)
        if (dialect->simplify_region)
            rewrite->rewriter.has_restructured |=
                dialect->simplify_region(&rewrite->rewriter, region);
    temporaries_drop(context, mark);
}

static void simplify_function(Rewrite *rewrite)
{
    const Dialect *home = rewrite->host.module->home_dialect;
    if (!home || !home->simplify_function)
        return;
    Temporaries mark = temporaries_mark(rewrite->host.context);
    rewrite->rewriter.has_restructured |=
        home->simplify_function(&rewrite->rewriter, op_region(rewrite->function->op, 0));
    temporaries_drop(rewrite->host.context, mark);
}

static void fold_forwards(Rewrite *rewrite)
{
    enum { TRACE_FUEL_PER_STEP = 32, SPARE_TRACE_FUEL = 1 << 19 };
    int64_t fuel = (int64_t)rewrite->code->step_count * TRACE_FUEL_PER_STEP + SPARE_TRACE_FUEL;
    rewrite->host.shortcuts = &(Shortcuts){&rewrite->rewriter, fuel};
    fold_region(rewrite, op_region(rewrite->function->op, 0));
    rewrite->host.shortcuts = NULL;
}

void rewrite_function(Solver *solver, Function *function)
{
    /* The bounds are far from what real code needs. They keep a faulty rewrite from looping. */
    enum { MOST_ROUNDS = 8, HOOKS_PER_STEP = 16, SPARE_HOOKS = 1000 };
    Context *context = solver->context;
    Rewrite rewrite = {.host = solver->machine.host,
                       .arena.context = context,
                       .function = function,
                       .code = function->code,
                       .summary = function->summary};
    rewrite.host.known = rewrite_known;
    rewrite.hook_fuel = (int64_t)function->code->step_count * HOOKS_PER_STEP + SPARE_HOOKS;
    Rewriter *rewriter = &rewrite.rewriter;
    *rewriter = (Rewriter){.context = context,
                           .module = solver->module,
                           .host = &rewrite.host,
                           .arena = &rewrite.arena};
    Temporaries mark = temporaries_mark(context);
    rewriter->notes.count = rewriter->notes.capacity = function->code->slot_count;
    rewriter->notes.items = SCRATCH(context, Note, rewriter->notes.count);

    bool has_decisions = apply_decisions(&rewrite);
    if (function->specialisation)
        refine_types(&rewrite);
    bool has_learned = false;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        int64_t hook_fuel = rewrite.hook_fuel;
        rewriter->has_restructured = false;
        simplify_function(&rewrite);
        fold_forwards(&rewrite);
        bool has_changed = rewriter->has_restructured || hook_fuel != rewrite.hook_fuel;
        rewrite.has_unused_edges = false;
        sweep_function(&rewrite);
        /* The first round only carries out what the solver knew. */
        has_learned |= round > 0 && has_changed;
        if (!rewriter->has_restructured &&
            !(rewrite.has_unused_edges && (round == 0 || has_changed)))
            break;
    }

    while (rewrite.repairs.count > 0) {
        Op *op = LIST_POP(rewrite.repairs);
        op->info->def.repair(rewriter, op);
    }

    solver->machine.host.fuel = rewrite.host.fuel;
    for (uint32_t i = 0; i < rewrite.new_facts.count; i++)
        fact_release(context, rewrite.new_facts.items[i]);
    temporaries_drop(context, mark);
    arena_free(&rewrite.arena);
    function_forget_code(context, function);
    solver->kept_ops += function->was_rewritten ? 0 : rewrite.kept_ops;
    function->was_rewritten = true;
    function->may_fold_further =
        has_decisions || (has_learned && rewrite.has_control_flow) || rewrite.has_unsolved_loop;
}
