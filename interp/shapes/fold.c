/* pleat_fold. Given arguments, it makes each specialisation a function of its own, rewrites, and
 * drops the private functions that are no longer called. */
#include "interp/rewrite/rewrite.h"
#include "interp/shapes/shapes.h"
#include "ops/ir/symbol_table.h"

typedef LIST(Op *) EditableOps;

/* NULL unless the op calls a function by its name. */
static Op *callee_of(Context *context, const Op *op)
{
    const Attr *name = op_has(op, CALLS) ? op_attributes(op)[0] : NULL;
    return name && name->kind == ATTR_SYMBOL ? symbol_resolve(context, op, name) : NULL;
}

/* A private copy, which follows the function and is named after it. */
static Op *add_copy(Context *context, Op *function, uint32_t number)
{
    Op *table = op_parent(function);
    Text name = text_in(&context->scratch);
    do {
        name.length = 0;
        put_format(&name, "%.*s_%u", SPREAD(symbol_name(function)), number++);
    } while (symbol_in(context, table, text_string(&name)));
    Op *copy = op_clone(context, function);
    op_set_attr(copy, "sym_visibility", attr_string(context, string_of("private")));
    op_insert(function->block, function->next, copy);
    symbol_rename(context, copy, arena_string(&context->arena, text_string(&name)));
    return copy;
}

/* The entry's type is about to change, so whoever calls it is given a copy as it is now. */

static void find_calls(Context *context, const Op *within, const Op *callee, OpList *calls)
{
    OpList ops = ops_within(context, within);
    for (uint32_t i = 0; i < ops.count; i++)
        if (callee_of(context, ops.items[i]) == callee)
            LIST_PUSH(&context->scratch, calls, ops.items[i]);
}

/* The entry's type is about to change, so its callers are given a copy of it as it is now. */
static void divert_calls(Module *module, Op *entry)
{
    Context *context = module->context;
    const Type *type = function_type_of(entry);
    OpList calls = {0};
    if (has_dynamic_type(type->inputs) || has_dynamic_type(type->results))
        find_calls(context, module->top, entry, &calls);
    if (calls.count == 0)
        return;
    Op *copy = add_copy(context, entry, 0);
    find_calls(context, copy, entry, &calls);
    for (uint32_t i = 0; i < calls.count; i++)
        op_attributes(calls.items[i])[0] = attr_symbol(context, symbol_name(copy));
}

static Op *give_own_op(Context *context, Specialisation *specialisation)
{
    Op *copy = specialisation->function->op =
        add_copy(context, specialisation->original->op, specialisation->place);
    specialisation->reference = attr_new(context, ATTR_SYMBOL, NULL);
    specialisation->reference->text = symbol_name(copy);
    return copy;
}

/* Clears the `memo` of each function that is called from code that stays. A function whose `memo`
 * is set does not count as such code. */
static void unmark_called(Context *context, const Op *top)
{
    OpList pending = {0};
    LIST_PUSH(&context->scratch, &pending, top);
    while (pending.count > 0) {
        const Op *op = LIST_POP(pending);
        Op *callee = callee_of(context, op);
        if (callee && callee->memo) {
            callee->memo = false;
            LIST_PUSH(&context->scratch, &pending, callee);
        }
        for (size_t i = 0; i < op_region_count(op) && !(op_has(op, FUNCTION) && op->memo); i++)
            EACH_BLOCK (block, op_region(op, i))
                EACH_OP (inner, block)
                    LIST_PUSH(&context->scratch, &pending, inner);
    }
}

static void drop_uncalled(Context *context, const Op *top, EditableOps functions)
{
    for (uint32_t i = 0; i < functions.count; i++)
        functions.items[i]->memo = true;
    unmark_called(context, top);
    for (uint32_t i = 0; i < functions.count; i++) {
        if (!functions.items[i]->memo)
            continue;
        forget_functions(context, functions.items[i]);
        op_remove(functions.items[i]);
    }
}

/* The first copy that is left takes the name of a function that has gone. */
static void inherit_name(Context *context, const Specialisation *specialisation)
{
    Op *copy = specialisation->function->op;
    String name = symbol_name(specialisation->original->op);
    if (!copy->block || symbol_in(context, op_parent(copy), name))
        return;
    symbol_rename(context, copy, name);
    specialisation->reference->text = name;
}

/* Those that only calls can reach. */
static EditableOps find_private_functions(const Solver *solver, const Function *entry)
{
    EditableOps found = {0};
    for (uint32_t i = 0; i < solver->functions.count; i++)
        if (!solver->functions.items[i]->takes_any_arguments && solver->functions.items[i] != entry)
            LIST_PUSH(&solver->context->arena, &found, solver->functions.items[i]->op);
    return found;
}

static void rewrite_all(ShapeAnalysis *shapes, EditableOps *private_functions)
{
    Solver *solver = &shapes->solver;
    for (uint32_t i = shapes->specialisations.count; i-- > 0;) {
        Specialisation *specialisation = shapes->specialisations.items[i];
        /* A function that is named other than by a call must keep its type. */
        bool is_fixed = i == 0 && (shapes->entry->is_named || solver->names_are_hidden);
        if (i > 0)
            LIST_PUSH(&shapes->context->arena, private_functions,
                      give_own_op(shapes->context, specialisation));
        specialisation->type = is_fixed
                                   ? function_type_of(specialisation->function->op)
                                   : refined_signature(shapes->context, specialisation->function);
    }
    for (uint32_t i = 1; i < shapes->specialisations.count; i++)
        rewrite_function(solver, shapes->specialisations.items[i]->function);
    for (uint32_t i = solver->functions.count; i-- > 0;)
        if (solver->functions.items[i]->was_recorded)
            rewrite_function(solver, solver->functions.items[i]);
}

static void specialise_module(void *data)
{
    ShapeAnalysis *shapes = data;
    Module *module = shapes->handle->module;
    Function *entry = find_entry(module, shapes->request->entry);
    Algebra *algebra = algebra_new(module->context);
    const Fact *arguments = bind_in_algebra(algebra, module, entry, shapes->request, 1, false);
    divert_calls(module, entry->op);
    shapes_start(shapes, algebra, false);
    EditableOps private_functions = find_private_functions(&shapes->solver, entry);
    shapes_solve(shapes, entry, arguments);
    fail_on_violation(shapes);
    rewrite_all(shapes, &private_functions);
    drop_uncalled(module->context, module->top, private_functions);
    for (uint32_t i = 1; i < shapes->specialisations.count; i++)
        inherit_name(module->context, shapes->specialisations.items[i]);
}

static void fold_whole(void *data)
{
    ShapeAnalysis *shapes = data;
    const pleat_module *handle = shapes->handle;
    fold_to_fixpoint(&shapes->solver, handle->module, handle->owner->options.index_bits == 0);
}

static void tidy_resources(void *module)
{
    add_folded_blobs(module);
    drop_dead_blobs(module);
}

static void check_may_fold(void *data)
{
    const pleat_context *owner = data;
    stop_if_cancelled(owner->context);
    if (owner->open_debuggers > 0)
        fail(owner->context, STATUS_USAGE, NOWHERE,
             "a module cannot be folded while a debugger is open on it");
}

pleat_status pleat_fold(pleat_module *module, const pleat_call *call)
{
    pleat_context *owner = module->owner;
    pleat_status status = api_attempt(owner, check_may_fold, owner);
    if (status != PLEAT_OK)
        return status;
    module->fold_count++;
    forget_parts(owner);
    module->module->has_listed_initializers = false;
    module->module->growth = (unsigned)larger(owner->options.growth, 1);
    ShapeAnalysis shapes = {.handle = module, .request = call};
    status = shapes_attempt(&shapes, call ? specialise_module : fold_whole);
    if (status == PLEAT_OK)
        status = api_attempt(owner, tidy_resources, module->module);
    owner->is_half_folded = status == PLEAT_LIMIT || status == PLEAT_CANCELLED;
    return status;
}
