/* Making and freeing buffers. */
#include "ops/func/func.h"
#include "ops/memref/memref.h"
#include "ops/regions.h"
#include "ops/shaped/checks.h"

/* Layouts. */

static size_t layout_symbol_count(const Type *type)
{
    const Attr *layout = type->layout;
    if (layout && layout->kind == ATTR_STRIDED)
        return (layout->offset == DYNAMIC) + count_dynamic(layout->integers);
    return layout && layout->kind == ATTR_MAP ? layout->map->symbol_count : 0;
}

/* The offset's symbol comes first. */
static void bind_strided_layout(Array *layout, const int64_t *symbols)
{
    if (layout->offset == DYNAMIC)
        layout->offset = *symbols++;
    for (size_t axis = 0; axis < layout->rank; axis++)
        if (layout->strides[axis] == DYNAMIC)
            layout->strides[axis] = *symbols++;
}

/* The map is linear, so its values at the origin and one step along each axis say all. */
static void bind_map_layout(const Eval *eval, Array *layout, const AffineExpr *place,
                            const int64_t *symbols)
{
    int64_t position[MAX_RANK] = {0};
    bool is_defined = affine_evaluate(place, position, symbols, &layout->offset);
    for (size_t axis = 0; axis < layout->rank; axis++) {
        int64_t next = 0;
        position[axis] = 1;
        is_defined &= affine_evaluate(place, position, symbols, &next);
        position[axis] = 0;
        layout->strides[axis] = size_add(next, size_multiply(layout->offset, -1));
    }
    DEMAND(eval, is_defined, "has a layout that divides by zero");
}

/* Each stride that is open clears all that the fixed ones, and those to its right, reach. */
static void pack_open_layout(Array *layout)
{
    int64_t reach = 1;
    for (size_t axis = 0; axis < layout->rank; axis++)
        if (layout->strides[axis] != DYNAMIC)
            reach = larger(reach, size_multiply(layout->strides[axis], layout->extents[axis]));
    for (size_t axis = layout->rank; axis-- > 0;) {
        if (layout->strides[axis] != DYNAMIC)
            continue;
        layout->strides[axis] = reach;
        reach = size_multiply(reach, layout->extents[axis]);
    }
    if (layout->offset == DYNAMIC)
        layout->offset = 0;
}

/* False if the type has the usual layout, or one without strides, which no op can observe. */
static bool choose_layout(const Eval *eval, const Type *type, Integers symbols, Array *layout)
{
    if (!type->layout || !type_strides(type, layout->strides, &layout->offset))
        return false;
    if (symbols.count > 0 && type->layout->kind == ATTR_STRIDED)
        bind_strided_layout(layout, symbols.items);
    else if (symbols.count > 0 && type->layout->map->result_count == 1)
        bind_map_layout(eval, layout, type->layout->map->results[0], symbols.items);
    pack_open_layout(layout);
    return true;
}

/* Storage that reaches from place 0, or the lowest place if that is negative, to the highest. */
static Array *allocate_layout(const Eval *eval, const Array *layout)
{
    int64_t lowest = layout->offset;
    int64_t highest = layout->offset;
    for (size_t axis = 0; axis < layout->rank; axis++) {
        int64_t span = size_multiply(larger(layout->extents[axis] - 1, 0), layout->strides[axis]);
        int64_t *end = span < 0 ? &lowest : &highest;
        *end = size_add(*end, span);
    }
    int64_t before = size_multiply(smaller(lowest, 0), -1);
    int64_t count = size_add(size_add(highest, 1), before);
    if (count == DYNAMIC)
        unsupported(eval, "has a layout that reaches too far");
    Array *block = array_new_poison(eval->context, layout->element, (Integers){&count, 1});
    Array *buffer = array_view(eval->context, block, array_extents(layout), layout->strides);
    buffer->origin = before * layout->element->size;
    buffer->offset = layout->offset;
    return buffer;
}

/* Buffers. */

Array *new_buffer(const Eval *eval, const Type *type, Integers extents, Integers symbols)
{
    /* The solver could not follow a buffer that is stored in another. */
    bool holds_buffers = type->element->kind == TYPE_MEMREF && !eval->host->is_folding;
    int64_t strides[MAX_RANK];
    Array layout = {.element = holds_buffers ? type_integer(eval->context, 64) : type->element,
                    .rank = extents.count,
                    .extents = (int64_t *)extents.items,
                    .strides = strides};
    Array *buffer = choose_layout(eval, type, symbols, &layout)
                        ? allocate_layout(eval, &layout)
                        : array_new_poison(eval->context, layout.element, extents);
    buffer->storage->is_buffer = true;
    buffer->storage->holds_buffers = holds_buffers;
    return buffer;
}

Array *copy_to_buffer(const Eval *eval, const Type *type, const Array *source)
{
    demand_type(eval, source, type);
    Array *buffer = new_buffer(eval, type, array_extents(source), (Integers){0});
    eval_spend(eval, array_count(source) / 64);
    array_copy(eval->context, buffer, source);
    return buffer;
}

void free_buffer(const Eval *eval, const Array *buffer)
{
    DEMAND(eval, !buffer->storage->is_freed, "frees a buffer twice");
    DEMAND(eval, buffer->storage->is_deallocatable,
           "frees a buffer that was not allocated on the heap");
    storage_free(eval->context, buffer->storage);
}

/* A run has no other use for `birth`, so it keeps the address. The module keeps the last one. */
uint64_t buffer_address(const Eval *eval, const Array *buffer)
{
    enum { PAGE = 4096 };
    Storage *storage = buffer->storage;
    if (storage->birth == 0) {
        Fact *end = host_state(eval->host, eval->host->module->top);
        storage->birth = (end->word / PAGE + 1) * PAGE;
        *end = fact_word(storage->birth + storage->size);
    }
    return storage->birth + (uint64_t)buffer->origin;
}

/* memref.alloc and memref.alloca */

static void verify_alloc(Verify *verify, const Op *op)
{
    verify_sizes(verify, op);
    require_count(verify, "symbols", op_group(op, "symbols").count,
                  layout_symbol_count(op_type(op)));
    verify_alignment(verify, op);
}

static const Form alloc_form = {
    .operands = "sizes*: index, symbols*: index",
    .results = "result: ranked_memref",
    .attributes = "alignment?: i64",
    .format = "($sizes){[$symbols]} attrs : type($result)",
    .verify = verify_alloc,
};

static void eval_alloca(Eval *eval)
{
    eval_return(eval, new_buffer(eval, op_type(eval->op), eval_sizes(eval),
                                 eval_integers(eval, "symbols")));
}

static void eval_alloc(Eval *eval)
{
    eval_alloca(eval);
    eval->results[0].array->storage->is_deallocatable = true;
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

static const Form realloc_form = {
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
    Array *new = new_buffer(eval, op_type(eval->op), eval_sizes(eval), (Integers){0});
    int64_t count = smaller(old->extents[0], new->extents[0]);
    Integers kept = {&count, 1};
    array_copy(context, array_view(context, new, kept, new->strides),
               array_view(context, old, kept, old->strides));
    free_buffer(eval, old);
    new->storage->is_deallocatable = true;
    eval_return(eval, new);
}

static const Form dealloc_form = {
    .operands = "memref: memref",
    .format = "$memref attrs : type($memref)",
};

static void eval_dealloc(Eval *eval)
{
    free_buffer(eval, eval_array_at(eval, 0));
}

/* memref.alloca_scope */

static void parse_scope(Parser *parser, Draft *draft)
{
    take_result_arrow(parser, draft);
    parse_body(parser, draft, NULL);
    take_attrs(parser, draft);
}

static void print_scope(Printer *printer, const Op *op)
{
    print_result_arrow(printer, op);
    print_body(printer, op, 0);
    print_attrs(printer, op, "");
}

static const Form scope_form = {
    .results = "results*: any",
    .regions = "body: block",
    .terminator = "memref.alloca_scope.return",
    .parse = parse_scope,
    .print = print_scope,
    .verify = verify_branches,
};

static void flow_scope(Flow *flow, const Op *op)
{
    flow_bind(flow, flow_results(flow, op), flow_body(flow, op_body(op, 0)));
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

static void verify_scope_return(Verify *verify, UNUSED const Op *op)
{
    require_parent(verify, "memref.alloca_scope");
}

static const Form scope_return_form = YIELD_FORM(.verify = verify_scope_return);

const OpDef memref_allocation_rows[] = {
    {"memref.alloc", &alloc_form, ALLOCATES, .eval = eval_alloc, SIZED_HOOKS},
    {"memref.alloca", &alloc_form, ALLOCATES, .eval = eval_alloca, SIZED_HOOKS,
     .verify = verify_alloca},
    {"memref.realloc", &realloc_form, WRITES, .eval = eval_realloc, SIZED_HOOKS},
    {"memref.dealloc", &dealloc_form, WRITES, .eval = eval_dealloc},
    {"memref.alloca_scope", &scope_form, PURE, .flow = flow_scope, .fold = fold_common_yield,
     .rewrite = inline_idle_scope},
    {"memref.alloca_scope.return", &scope_return_form, .traits = TERMINATOR | PURE},
    {0},
};
