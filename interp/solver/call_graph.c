/* Builds the call graph: a module's functions, its connected components, and which functions are
 * externally callable. */
#include "attrs/support/thread_pool.h"
#include "interp/solver/solver.h"
#include "ops/ir/chunks.h"
#include "ops/ir/fields.h"
#include "ops/ir/symbol_table.h"

/* `user` names the function `body`. Without a user, this is the function's definition. */
typedef struct Reference {
    const Op *body, *user;
    bool is_call;
    /* Of a definition: it holds nothing but the definitions of other symbols. */
    bool only_holds_symbols;
} Reference;

typedef struct ChunkScan {
    Context *context;
    LIST(Reference) references;
    bool names_are_hidden;
} ChunkScan;

static void find_names(ChunkScan *scan, const Op *user, const Attr *attr, bool is_call)
{
    if (!attr)
        return;
    if (attr->kind == ATTR_SYMBOL) {
        const Op *symbol = symbol_resolve(scan->context, user, attr);
        if (symbol && symbol != user && has_body(symbol))
            LIST_PUSH(scan->context->working, &scan->references,
                      (Reference){symbol, user, is_call});
    }
    for (size_t i = 0; attr->kind == ATTR_LIST && i < attr->count; i++)
        find_names(scan, user, attr->items[i], is_call);
    for (size_t i = 0; attr->kind == ATTR_DICTIONARY && i < attr->count; i++)
        find_names(scan, user, attr->entries[i].value, is_call);
    if (attr->kind == ATTR_OPAQUE && !is_call && may_hide_function(scan->context, attr->text))
        scan->names_are_hidden = true;
}

static bool is_definition(const Op *op)
{
    return op->result_count == 0 &&
           (op_has(op, ISOLATED) || (op_region_count(op) == 0 && symbol_name(op).bytes));
}

static bool holds_only_definitions(const Op *holder)
{
    EACH_OP (op, op_body(holder, 0))
        if (!is_definition(op))
            return false;
    return op_has(holder, SYMBOL_TABLE);
}

static void scan_op(Op *op, void *data)
{
    ChunkScan *scan = data;
    if (op->extras != &no_extras) {
        if (has_body(op))
            LIST_PUSH(scan->context->working, &scan->references,
                      (Reference){op, .only_holds_symbols = holds_only_definitions(op)});
        find_names(scan, op, op->extras->discardable, false);
        find_names(scan, op, op->extras->properties, false);
        /* A module's own attributes may name the symbols inside it. */
        if (op_has(op, SYMBOL_TABLE) && op_body(op, 0) && op_body(op, 0)->first)
            find_names(scan, op_body(op, 0)->first, op->extras->discardable, false);
    }
    const Signature *signature = op->info->signature;
    for (uint32_t i = 0; signature->may_name_symbols && i < signature->attributes.count; i++)
        if (op_attributes(op)[i])
            find_names(scan, op, op_attributes(op)[i], op_has(op, CALLS));
}

typedef struct ModuleScan {
    OpChunks chunks;
    ChunkScan *scans;
} ModuleScan;

static void scan_chunk(Context *context, size_t index, void *data)
{
    const ModuleScan *module = data;
    ChunkScan scan = {context};
    EACH_IN_CHUNK (op, module->chunks.items[index])
        op_walk(op, scan_op, &scan);
    module->scans[index] = scan;
}

Function *component_of(Function *function)
{
    while (function->component_link) {
        if (function->component_link->component_link)
            function->component_link = function->component_link->component_link;
        function = function->component_link;
    }
    return function;
}

static void unite_components(Function *a, Function *b)
{
    if (component_of(a) != component_of(b))
        component_of(b)->component_link = component_of(a);
}

static Function *function_around(Solver *solver, const Op *op)
{
    while (op != solver->module->top && !has_body(op = op_parent(op)))
        continue;
    return function_of(solver->context, op);
}

static void note_reference(Solver *solver, Reference reference)
{
    Function *function = function_of(solver->context, reference.body);
    Function *around = function_around(solver, reference.user ? reference.user : reference.body);
    function->call_count += reference.is_call;
    function->only_holds_symbols |= reference.only_holds_symbols;
    if (!reference.user)
        LIST_PUSH(solver->context->working, &solver->functions, function);
    else if (!reference.is_call)
        function->is_named = true;
    /* The module solves a function only if it calls it, so holding or naming one is no edge. */
    if (reference.is_call || around->op != solver->module->top)
        unite_components(around, function);
}

static void note_scan(Solver *solver, const ChunkScan *scan)
{
    for (uint32_t i = 0; i < scan->references.count; i++)
        note_reference(solver, scan->references.items[i]);
    solver->names_are_hidden |= scan->names_are_hidden;
}

static bool has_unseen_callers(const Solver *solver, const Function *function)
{
    /* Any op but a module may use the functions inside it as it likes. */
    const Op *op = function->op;
    return function->is_named || !op_has(op, FUNCTION) || !symbol_is_private(op) ||
           !op_has(op_parent(op), GRAPH) || solver->names_are_hidden;
}

/* Any op may bring a type, but there are few types and each is interned once. */
static bool some_type_names_a_symbol(const Context *context)
{
    for (uint32_t i = 0; i < context->types.count; i++)
        if (string_contains(((const Type *)context->types.entries[i].value)->text, '@'))
            return true;
    return false;
}

void build_call_graph(Solver *solver)
{
    Context *context = solver->context;
    Temporaries mark = temporaries_mark(context);
    ChunkScan top = {context, .names_are_hidden = some_type_names_a_symbol(context)};
    scan_op(solver->module->top, &top);
    note_scan(solver, &top);
    ModuleScan module = {module_chunks(solver->module)};
    module.scans = SCRATCH(context, ChunkScan, module.chunks.count);
    share_jobs(context, module.chunks.count, scan_chunk, &module);
    for (uint32_t i = 0; i < module.chunks.count; i++)
        note_scan(solver, &module.scans[i]);
    for (uint32_t i = 0; i < solver->functions.count; i++) {
        Function *function = solver->functions.items[i];
        function->is_externally_callable = function->takes_any_arguments =
            has_unseen_callers(solver, function);
    }
    temporaries_drop(context, mark);
}
