/* Plans for structured ops on small tensors, such as a tiled loop runs again and again. */
#include "ops/dialects/linalg/kernel.h"
#include "ops/kernels/planned_nests.h"

/* A plan would keep the value that anything else had when it was made. */
static bool captures_only_constants(const Block *block)
{
    for (const Op *op = block->first; op; op = op->next) {
        for (size_t i = 0; i < op->operand_count; i++) {
            const Value *value = op->operands[i];
            const Op *source = value_definition(value);
            if (value_block(value) != block && !(source && op_has(source, CONSTANT)))
                return false;
        }
    }
    return true;
}

static NestIndices indices_of(const Job *job, Arena *arena, size_t operand)
{
    Access access = job->structure.accesses[operand];
    size_t loops = job->loops.count;
    int64_t *steps = NEW_ARRAY(arena, int64_t, access.count * (loops + 1));
    for (size_t axis = 0; axis < access.count; axis++) {
        steps[axis * (loops + 1)] = access.items[axis].offset;
        for (size_t loop = 0; loop < loops; loop++)
            if (job->loops.items[loop] > 1)
                steps[axis * (loops + 1) + 1 + loop] = access.items[axis].steps[loop];
    }
    return (NestIndices){operand, steps};
}

static bool is_step(const BodyNode *node, Meaning on_integers, Meaning on_floats)
{
    return !node->scalar.flags &&
           (node->scalar.meaning == on_integers || node->scalar.meaning == on_floats);
}

static bool adds_products(const ScalarBody *body)
{
    const BodyNode *term = body->argument_count == 3 ? body_term(body, 0, 2) : NULL;
    return term && body->steps.count == 2 &&
           is_step(body->yields.items[0], MEANS_add, MEANS_float_add) &&
           is_step(term, MEANS_multiply, MEANS_float_multiply) &&
           term->inputs[0] == &body->arguments[0] && term->inputs[1] == &body->arguments[1];
}

static bool is_in_order(Access access, size_t loop_count)
{
    for (size_t axis = 0; axis < access.count; axis++)
        if (access.items[axis].loop != (int)axis)
            return false;
    return access.count == loop_count;
}

const OpPlan *plan_structured(const Eval *eval, Arena *arena)
{
    const Op *op = eval->op;
    Job job = start_job((Eval *)eval);
    Access written = output_access(&job.structure, 0);
    const Block *block = op_body(op, 0);
    ScalarBody *body =
        captures_only_constants(block) ? body_of_block(eval, block, NULL, NULL) : NULL;
    if (!body || !access_is_projection(written))
        return NULL;
    NestIndices *indices = NEW_ARRAY(arena, NestIndices, op->operand_count);
    for (size_t i = 0; i < op->operand_count; i++) {
        if (type_is_shaped(argument_type(op->operands[i]->type)) || !is_strided(&job, i))
            return NULL;
        indices[i] = indices_of(&job, arena, i);
    }
    PlannedNest nest = {{COPY_ARRAY(arena, job.loops.items, job.loops.count), job.loops.count},
                        indices,
                        op->operand_count};
    if (adds_products(body))
        return plan_products(eval, arena, nest);
    return is_in_order(written, job.loops.count) ? plan_elements(eval, arena, nest, body) : NULL;
}
