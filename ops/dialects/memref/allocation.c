/* The ops that make and free buffers. */
#include "ops/common/checks.h"
#include "ops/common/regions.h"
#include "ops/dialects/memref/memref.h"
#include "ops/emit/views.h"

/* memref.alloc and memref.alloca */

static size_t layout_symbol_count(const Type *type)
{
    const Attr *layout = type->layout;
    if (layout && layout->kind == ATTR_STRIDED)
        return (layout->offset == DYNAMIC) + count_dynamic(layout->integers);
    return layout && layout->kind == ATTR_MAP ? layout->map->symbol_count : 0;
}

void verify_allocation(Verify *verify, const Op *op)
{
    verify_sizes(verify, op);
    require_count(verify, "symbols", op_group(op, "symbols").count,
                  layout_symbol_count(op_type(op)));
}

static void verify_alloc(Verify *verify, const Op *op)
{
    verify_allocation(verify, op);
    verify_alignment(verify, op);
}

static const Schema alloc_schema = {
    .operands = "sizes*: index, symbols*: index",
    .results = "result: ranked_memref",
    .attributes = "alignment?: i64",
    .format = "($sizes){[$symbols]} attrs : type($result)",
    .verify = verify_alloc,
};

static void eval_alloca(Eval *eval)
{
    eval_return(eval, new_buffer(eval, op_type(eval->op), result_extents(eval, 0),
                                 eval_integers(eval, "symbols")));
}

static void eval_alloc(Eval *eval)
{
    eval_alloca(eval);
    eval->results[0].array->storage->is_deallocatable = true;
}

static void emit_allocation(Emitter *emitter)
{
    const Type *type = emitter->result_types[0];
    DECLINE_UNLESS(emitter, form_of(type) == AS_VIEW && !type->layout);
    emit_rule(emitter);
    CScalar **extents = c_extents(emitter, emitter->eval.rule->results[0]);
    bool is_on_heap = !op_has(emitter->eval.op, ON_STACK);
    give(emitter, 0, c_new_buffer(emitter, type->element, (size_t)type->rank, extents, is_on_heap));
}

static void verify_alloca(Verify *verify, const Op *op)
{
    while (op && !op_has(op, FUNCTION | FOREIGN) && !op_is(op, "memref.alloca_scope"))
        op = op_parent(op);
    REQUIRE(verify, op, "must be inside a function or another scope for allocations");
}

/* memref.realloc and memref.dealloc */

static void verify_realloc(Verify *verify, const Op *op)
{
    REQUIRE(verify, !op->operands[0]->type->layout && !op_type(op)->layout,
            "expects buffers without a layout");
    require_same_space(verify);
    require_same_element(verify);
    verify_sizes(verify, op);
    verify_alignment(verify, op);
}

static const Schema realloc_schema = {
    .operands = "source: memref1, sizes?: index",
    .results = "result: memref1",
    .attributes = "alignment?: i64",
    .format = "$source{($sizes)} attrs : type($source) to type($result)",
    .verify = verify_realloc,
};

static void eval_realloc(Eval *eval)
{
    Context *context = eval->context;
    const Array *old = eval_readable_at(eval, 0);
    Array *new = new_buffer(eval, op_type(eval->op), result_extents(eval, 0), (Integers){0});
    int64_t count = smaller(old->extents[0], new->extents[0]);
    Integers kept = {&count, 1};
    array_copy(context, array_view(context, new, kept, new->strides),
               array_view(context, old, kept, old->strides));
    free_buffer(eval, old);
    new->storage->is_deallocatable = true;
    eval_return(eval, new);
}

static const Schema dealloc_schema = {
    .operands = "memref: memref",
    .format = "$memref attrs : type($memref)",
};

static void eval_dealloc(Eval *eval)
{
    free_buffer(eval, eval_array_at(eval, 0));
}

/* memref.alloca_scope */

static const Schema scope_schema = {
    .results = "results*: any",
    .regions = "body: block",
    .terminator = "memref.alloca_scope.return",
    .format = "@arrow($results) $body attrs",
    .custom = CUSTOM(&arrow_directive),
    .verify = verify_branches,
};

static void flow_scope(Flow *flow, const Op *op)
{
    flow_bind(flow, flow_results(flow, op), flow_scope_body(flow, op_body(op, 0)));
}

static bool may_use_stack(const Op *op)
{
    if (op_is(op, "memref.alloca") || op_has(op, FOREIGN))
        return true;
    for (size_t i = 0; i < op_region_count(op); i++)
        EACH_BLOCK (block, op_region(op, i))
            EACH_OP (inner, block)
                if (!op_is(inner, "memref.alloca_scope") && may_use_stack(inner))
                    return true;
    return false;
}

/* A scope is idle if it has nothing to free, or if its function frees that straight afterwards. */
static bool inline_idle_scope(Rewriter *rewriter, Op *op)
{
    bool is_idle = op_is(op->next, "func.return") || !may_use_stack(op);
    return is_idle && replace_with_region(rewriter, op, 0, (Values){0});
}

const OpDef memref_allocation_rows[] = {
    {"memref.alloc", &alloc_schema, ALLOCATES | MOVES_ELEMENTS, .eval = eval_alloc,
     .emit = emit_allocation, SIZED_HOOKS},
    {"memref.alloca", &alloc_schema, ALLOCATES | MOVES_ELEMENTS | ON_STACK, .eval = eval_alloca,
     .emit = emit_allocation, SIZED_HOOKS, .verify = verify_alloca},
    {"memref.realloc", &realloc_schema, WRITES | MOVES_ELEMENTS, .eval = eval_realloc, SIZED_HOOKS},
    {"memref.dealloc", &dealloc_schema, WRITES | MOVES_ELEMENTS, .eval = eval_dealloc},
    {"memref.alloca_scope", &scope_schema, PURE, .flow = flow_scope, .fold = fold_common_yield,
     .rewrite = inline_idle_scope},
    {"memref.alloca_scope.return", &yield_schema, .traits = TERMINATOR | PURE,
     .parents = "memref.alloca_scope"},
    {0},
};
