/* Runs a structured op as a loop nest, where its body is a graph of scalar ops.
 *
 * Iterations that write different elements may run in any order, as long as no operand overlaps an
 * output. Those that write the same element keep their order, unless the body says `reassoc`. */
#include "ops/kernels/nest.h"

#include "ops/dialects/affine/affine.h"
#include "ops/dialects/linalg/kernel.h"
#include "ops/kernels/kernels.h"

/* The body. */

static BodyNode *read_affine(ScalarBody *body, const AffineMap *map, const AffineExpr *expr,
                             BodyNode *const *inputs)
{
    Context *context = body->eval->context;
    const Type *index = type_index(context);
    if (expr->kind == AFFINE_CONSTANT)
        return body_constant(body, index, fact_index(context, expr->value));
    if (!expr->left)
        return inputs[input_number(map, expr)];
    BodyNode *sides[] = {read_affine(body, map, expr->left, inputs),
                         read_affine(body, map, expr->right, inputs)};
    return body_step(body, (Scalar){affine_meaning(expr->kind), .from = index, .to = index}, sides);
}

static BodyNode *read_index_op(ScalarBody *body, const Op *op, BodyNode *const *inputs,
                               void *places)
{
    if (op_is(op, "linalg.index"))
        return body_counter(body, ((size_t *)places)[op_number(op, "dim")]);
    if (!op_is(op, "affine.apply"))
        return NULL;
    const AffineMap *map = op_attr(op, "map")->map;
    return read_affine(body, map, map->results[0], inputs);
}

static bool yields_may_reassociate(const ScalarBody *body)
{
    for (size_t i = 0; i < body->yields.count; i++)
        if (!(body->yields.items[i]->scalar.flags & MAY_REASSOCIATE))
            return false;
    return true;
}

/* Whether the order of the iterations matters. */

/* Whether each element is written in the same iterations as its neighbours are. */
static bool is_covered(Access access, const Array *array)
{
    size_t fixed_count = 0;
    for (size_t axis = 0; axis < access.count; axis++)
        fixed_count += access.items[axis].loop == NO_LOOP && array->extents[axis] == 1;
    return count_axes(access_loops(access)) + fixed_count == access.count;
}

static Axes reduced_loops(const Job *job)
{
    Axes reduced = 0;
    for (size_t i = 0; i < job->structure.output_count; i++)
        reduced |= ~access_loops(output_access(&job->structure, i));
    return reduced & axes_longer_than_one(job->loops);
}

/* An operand may be an output itself, if each iteration reads only the element that it writes. */
static bool is_hazard(const Job *job, const Nest *nest, size_t output)
{
    const Array *array = job->arrays[output];
    if (!array->storage->is_buffer)
        return false;
    for (size_t i = 0; i < job->eval->op->operand_count; i++)
        if (i != output && job->arrays[i] && arrays_may_overlap(job->arrays[i], array) &&
            (reduced_loops(job) || !array_equal(nest->views[i], nest->views[output])))
            return true;
    return array_may_overlap_itself(array);
}

/* False if the iterations must run one by one. */
static bool describe_nest(const Job *job, Nest *nest)
{
    const Eval *eval = job->eval;
    size_t count = eval->op->operand_count;
    *nest = (Nest){body_of_block(eval, op_body(eval->op, 0), read_index_op, job->places),
                   job->loops, SCRATCH(eval->context, Array *, count), job->structure.input_count};
    for (size_t i = 0; nest->body && i < count; i++) {
        if (type_is_shaped(argument_type(eval->op->operands[i]->type)) ||
            (job->arrays[i] && !is_strided(job, i)))
            return false;
        nest->body->arguments[i].value = eval->operands[i];
        nest->views[i] = job->arrays[i] ? view_over_loops(job, i, job->arrays[i]) : NULL;
    }
    for (size_t i = nest->first_output; nest->body && i < count; i++) {
        /* The op's lowerings may take its loops in any order, so they need not agree on this. */
        bool depends_on_order = is_hazard(job, nest, i);
        eval->host->has_chosen_freely |= depends_on_order;
        if (depends_on_order || !is_covered(job->structure.accesses[i], job->arrays[i]))
            return false;
    }
    return nest->body != NULL;
}

/* The outputs. */

/* A view over the loops, with the axes of an output operand again. */
static Fact as_result(const Job *job, size_t operand, const Array *view)
{
    Access access = job->structure.accesses[operand];
    Array *result = array_view(job->eval->context, view, array_extents(job->arrays[operand]), NULL);
    for (size_t axis = 0; axis < access.count; axis++) {
        int loop = access.items[axis].loop;
        if (loop != NO_LOOP && view->extents[job->places[loop]] > 1)
            result->strides[axis] = view->strides[job->places[loop]];
    }
    return fact_array(result);
}

/* An array to write an output into, in which the loops that were cut short have one element. */
static Array *make_target(const Job *job, size_t operand, bool is_read)
{
    Context *context = job->eval->context;
    const Array *initial = job->arrays[operand];
    Access access = job->structure.accesses[operand];
    int64_t extents[MAX_RANK];
    for (size_t axis = 0; axis < access.count; axis++)
        extents[axis] = access.items[axis].loop == NO_LOOP
                            ? 1
                            : job->loops.items[job->places[access.items[axis].loop]];
    Integers shape = {extents, access.count};
    if (initial->storage->is_buffer || (is_read && integers_equal(shape, array_extents(initial))))
        return eval_writable_at(job->eval, operand);
    if (!is_read)
        return array_new(context, initial->element, shape);
    return array_clone(context, array_view(context, initial, shape, initial->strides));
}

/* Tensors that are only moved become views. */
static void return_views(const Job *job, const Nest *nest)
{
    for (size_t i = 0; i < job->eval->op->operand_count; i++)
        if (nest->views[i])
            nest->body->arguments[i].value = fact_array(nest->views[i]);
    for (size_t i = 0; i < job->eval->op->result_count; i++)
        job->eval->results[i] =
            as_result(job, nest->first_output + i,
                      node_over_tile(job->eval->context, nest->body->yields.items[i], job->loops));
}

/* Puts the loops that index the one output in the order of its axes, so that a tile is a run of
 * its elements. Each other loop keeps its place. */
static Job in_output_order(Job job)
{
    if (job.structure.output_count != 1 || !access_is_projection(output_access(&job.structure, 0)))
        return job;
    Access written = output_access(&job.structure, 0);
    int64_t *lengths = COPY_ARRAY(&job.eval->context->scratch, job.loops.items, job.loops.count);
    job.places = COPY_ARRAY(&job.eval->context->scratch, job.places, job.loops.count);
    for (size_t axis = 0; axis < written.count; axis++) {
        size_t place = axis_in_whole(~access_loops(written), axis);
        job.places[written.items[axis].loop] = place;
        lengths[place] = job.loops.items[written.items[axis].loop];
    }
    job.loops.items = lengths;
    return job;
}

bool run_as_nest(const Job *whole)
{
    /* A stop names its iteration by the op's own loops. */
    Job job = whole->eval->host->stop_on ? *whole : in_output_order(*whole);
    const Op *op = job.eval->op;
    Nest nest;
    if (!describe_nest(&job, &nest))
        return false;
    Axes reduced = reduced_loops(&job);
    if (op->result_count > 0 && !reduced && nest.body->steps.count == 0) {
        return_views(&job, &nest);
        return true;
    }
    /* A loop along which nothing changes runs once, and tensors are stretched along it after. */
    if (op->result_count > 0)
        job.loops =
            extents_along(job.eval->context, job.loops, reduced | nest_varying_loops(&nest));
    bool is_cut_short = !integers_equal(nest.loops, job.loops);
    nest.loops = job.loops;
    nest.may_reassociate = yields_may_reassociate(nest.body);
    for (size_t i = nest.first_output; i < op->operand_count; i++) {
        bool is_read = nest.body->arguments[i].use_count > 0;
        nest.views[i] = view_over_loops(&job, i, make_target(&job, i, is_read));
    }
    if (!run_nest_in_tiles(&nest, is_cut_short))
        return false;
    for (size_t i = 0; i < op->result_count; i++)
        job.eval->results[i] =
            as_result(&job, nest.first_output + i, nest.views[nest.first_output + i]);
    return true;
}
