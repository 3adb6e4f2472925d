#include "ops/kernels/planned_nests.h"

#include "attrs/array/stream.h"
#include "ops/kernels/kernels.h"
#include "ops/scalar/loops.h"

enum { MOST_LOOPS = 12, MOST_PRODUCTS = 1 << 22, MOST_TERMS = 1 << 12, MOST_NODES = 32 };

/* A view that is not counted, and so must not outlive its array. */
typedef struct LoopView {
    Array array;
    int64_t strides[MOST_LOOPS];
} LoopView;

static const Array *view_over(LoopView *view, const Array *array, Integers loops,
                              NestIndices indices)
{
    view->array = *array;
    view->array.rank = loops.count;
    view->array.extents = (int64_t *)loops.items;
    view->array.strides = memset(view->strides, 0, sizeof view->strides);
    const int64_t *steps = indices.steps;
    for (size_t axis = 0; axis < array->rank; axis++) {
        view->array.offset += *steps++ * array->strides[axis];
        for (size_t loop = 0; loop < loops.count; loop++)
            view->strides[loop] += *steps++ * array->strides[axis];
    }
    return &view->array;
}

/* Sums of products. */

typedef struct ProductPlan {
    OpPlan plan;
    PlannedNest nest;
} ProductPlan;

static bool run_products(const OpPlan *plan, Eval *eval)
{
    const PlannedNest *nest = &((const ProductPlan *)plan)->nest;
    const NestIndices *indices = nest->indices;
    const Type *type = op_type(eval->op);
    Array *sums = nest->starts_as_zeros
                      ? array_new(eval->context, type->element, type_extents(type))
                      : eval_writable_at(eval, indices[2].operand);
    LoopView views[3];
    for (size_t side = 0; side < 2; side++)
        view_over(&views[side], eval->operands[indices[side].operand].array, nest->loops,
                  indices[side]);
    array_contract(eval->context, view_over(&views[2], sums, nest->loops, indices[2]),
                   &views[0].array, &views[1].array, nest->may_reassociate);
    eval_return(eval, sums);
    return true;
}

const OpPlan *plan_products(const Eval *eval, Arena *arena, PlannedNest nest)
{
    const Op *op = eval->op;
    const Type *element = op_type(op)->element;
    int64_t products = extents_product(nest.loops);
    if (nest.count != 3 || nest.loops.count > MOST_LOOPS || products > MOST_PRODUCTS ||
        products / type_element_count(op_type(op)) > MOST_TERMS || !can_contract(element))
        return NULL;
    for (size_t side = 0; side < 2; side++) {
        const Type *type = op->operands[nest.indices[side].operand]->type;
        if (!type_is_shaped(type) || type->element != element)
            return NULL;
    }
    return KEEP_PLAN(arena, (&(ProductPlan){{run_products}, nest}));
}

/* Bodies, with all their iterations in one block. */

typedef struct PlannedStep {
    ElementLoop loop;
    uint8_t inputs[MOST_NODE_INPUTS];
} PlannedStep;

/* Its values are numbered: the arguments, the steps, and then the constants. */
typedef struct ElementPlan {
    OpPlan plan;
    PlannedNest nest;
    size_t count;
    PlannedStep *steps;
    size_t step_count, value_count, result;
    const void *constants[MOST_NODES];
} ElementPlan;

static const void *read_argument(const ElementPlan *own, const Eval *eval, size_t number,
                                 void *room)
{
    NestIndices indices = own->nest.indices[number];
    Fact operand = eval->operands[indices.operand];
    if (operand.kind == FACT_WORD) {
        pack_elements(room, &operand.word, 0, own->count,
                      eval->op->operands[indices.operand]->type->size);
        return room;
    }
    LoopView view;
    ArrayStream stream =
        stream_of(eval->context, view_over(&view, operand.array, own->nest.loops, indices));
    return stream_read(&stream, 0, own->count, room);
}

static bool run_elements(const OpPlan *plan, Eval *eval)
{
    const ElementPlan *own = (const ElementPlan *)plan;
    size_t arguments = own->nest.count;
    size_t pitch = own->count * sizeof(uint64_t);
    uint8_t *rooms = arena_allocate(&eval->context->scratch, (arguments + own->step_count) * pitch);
    const void *values[MOST_NODES];
    memcpy(values, own->constants, sizeof values);
    for (size_t i = 0; i < arguments; i++)
        if (!(own->plan.unread >> i & 1))
            values[i] = read_argument(own, eval, i, rooms + i * pitch);
    for (size_t i = 0; i < own->step_count; i++) {
        const PlannedStep *step = &own->steps[i];
        const void *inputs[] = {values[step->inputs[0]], values[step->inputs[1]],
                                values[step->inputs[2]]};
        values[arguments + i] = rooms + (arguments + i) * pitch;
        if (!run_element_loop(&step->loop, own->count, inputs, rooms + (arguments + i) * pitch))
            return false;
    }
    const Type *type = op_type(eval->op);
    Array *result = array_new_dirty(eval->context, type->element, type_extents(type));
    memcpy(array_data(result), values[own->result], own->count * type->element->size);
    eval_return(eval, result);
    return true;
}

/* MOST_NODES if there are too many, or it is a constant that is no word. */
static size_t number_node(ElementPlan *own, Arena *arena, const ScalarBody *body,
                          const BodyNode *node)
{
    ptrdiff_t argument = body_argument_number(body, node);
    if (argument >= 0) {
        own->plan.unread &= ~(1ULL << argument);
        return node->type->is_word ? (size_t)argument : MOST_NODES;
    }
    for (size_t i = 0; i < body->steps.count; i++)
        if (node == body->steps.items[i])
            return body->argument_count + i;
    if (own->value_count == MOST_NODES || node->value.kind != FACT_WORD)
        return MOST_NODES;
    void *block = arena_allocate(arena, own->count * node->type->size);
    pack_elements(block, &node->value.word, 0, own->count, node->type->size);
    own->constants[own->value_count] = block;
    return own->value_count++;
}

const OpPlan *plan_elements(const Eval *eval, Arena *arena, PlannedNest nest,
                            const ScalarBody *body)
{
    ElementPlan own = {{run_elements, .unread = UINT64_MAX},
                       .nest = nest,
                       .count = (size_t)extents_product(nest.loops),
                       .step_count = body->steps.count,
                       .value_count = body->argument_count + body->steps.count};
    if (own.count > LOOP_BLOCK || nest.loops.count > MOST_LOOPS || own.value_count > MOST_NODES)
        return NULL;
    own.steps = NEW_ARRAY(arena, PlannedStep, own.step_count);
    for (size_t i = 0; i < own.step_count; i++) {
        const BodyNode *node = body->steps.items[i];
        if (!node->scalar.meaning || !node->type->is_word ||
            !find_element_loop(eval->context, &node->scalar, (int64_t)own.count,
                               &own.steps[i].loop))
            return NULL;
        for (size_t k = 0; k < node->input_count; k++) {
            own.steps[i].inputs[k] = (uint8_t)number_node(&own, arena, body, node->inputs[k]);
            if (own.steps[i].inputs[k] == MOST_NODES)
                return NULL;
        }
    }
    own.result = number_node(&own, arena, body, body->yields.items[0]);
    return own.result < MOST_NODES ? KEEP_PLAN(arena, &own) : NULL;
}
