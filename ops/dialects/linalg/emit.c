/* Structured ops in compiled code. The outputs are computed in new arrays, so the C can still leave
 * from inside the body, and then copied to those that are buffers. */
#include "ops/dialects/linalg/structure.h"
#include "ops/emit/views.h"
#include "ops/scalar/fast_math.h"

/* The kernels for reductions are quicker on more iterations than this. */
enum { MOST_REDUCED = 1 << 15 };

typedef struct CNest {
    Emitter *emitter;
    const Structure *structure;
    CScalar **lengths;
    /* One for each operand, with an axis for each loop. */
    CValue *views;
} CNest;

static CValue view_over_loops(const CNest *nest, size_t operand, const CValue *array)
{
    Emitter *emitter = nest->emitter;
    Access access = nest->structure->accesses[operand];
    CValue view = c_view(emitter, array, nest->structure->loop_count, nest->lengths);
    for (size_t axis = 0; axis < access.count; axis++) {
        const Subscript *subscript = &access.items[axis];
        c_advance(emitter, &view, c_number(emitter, subscript->offset), array->strides[axis]);
        for (size_t loop = 0; loop < view.rank; loop++)
            view.strides[loop] = c_add(emitter, view.strides[loop],
                                       c_multiply(emitter, array->strides[axis],
                                                  c_number(emitter, subscript->steps[loop])));
    }
    return view;
}

/* What the ops in a body do that matters here. */
typedef struct BodyUse {
    const Value *argument;
    bool is_used, may_reassociate, takes_buffers;
} BodyUse;

static void note_op(Op *op, void *data)
{
    BodyUse *use = data;
    for (size_t i = 0; i < op->operand_count; i++)
        use->is_used |= op->operands[i] == use->argument;
    use->takes_buffers |= takes_buffer(op);
    use->may_reassociate |= op_attr(op, "fastmath") && op_number(op, "fastmath") & FAST_REASSOC;
}

static BodyUse use_in_body(const Op *op, size_t operand)
{
    BodyUse use = {op_body(op, 0)->arguments.items[operand]};
    EACH_OP (inner, op_body(op, 0))
        op_walk(inner, note_op, &use);
    return use;
}

static bool subscripts_equal(Access a, Access b)
{
    for (size_t axis = 0; axis < a.count; axis++)
        if (a.items[axis].loop != b.items[axis].loop)
            return false;
    return true;
}

/* No other operand may see what is written to a buffer before the op has ended. */
static void require_apart(const CNest *nest, size_t output)
{
    Emitter *emitter = nest->emitter;
    const Op *op = emitter->eval.op;
    Access written = nest->structure->accesses[output];
    for (size_t i = 0; i < op->operand_count; i++) {
        bool is_in_step = i < nest->structure->input_count &&
                          op->operands[i] == op->operands[output] &&
                          access_is_permutation(nest->structure, written) &&
                          subscripts_equal(nest->structure->accesses[i], written);
        if (i != output && !is_in_step && emitter->operands[i].is_buffer) {
            DECLINE_UNLESS(emitter, emitter->caution != CAUTIOUS);
            require_that(emitter, MEANS_not_equal, emitter->operands[i].storage,
                         emitter->operands[output].storage);
        }
    }
    require(emitter, c_has_distinct_places(emitter, &emitter->operands[output]));
}

static CValue new_output(const CNest *nest, size_t operand)
{
    Emitter *emitter = nest->emitter;
    CValue given = emitter->operands[operand];
    Access access = nest->structure->accesses[operand];
    BodyUse use = use_in_body(emitter->eval.op, operand);
    DECLINE_UNLESS(emitter, given.element && access_is_projection(access));
    if (given.is_buffer) {
        DECLINE_UNLESS(emitter, !use.takes_buffers);
        require_apart(nest, operand);
    }
    bool is_reduced = !access_is_permutation(nest->structure, access);
    DECLINE_UNLESS(emitter, !is_reduced || !use.may_reassociate);
    if (is_reduced && !is_slow_nest(emitter->eval.op))
        hand_over_unless(emitter,
                         c_apply(emitter, MEANS_less_equal_signed,
                                 c_count(emitter, nest->structure->loop_count, nest->lengths),
                                 c_number(emitter, MOST_REDUCED)));
    CValue output = c_new_array(emitter, given.element, given.rank, given.extents);
    if (use.is_used || is_reduced) {
        ready_to_read(emitter, &given);
        copy_elements(emitter, output, given);
    }
    return output;
}

static void emit_iterations(const CNest *nest)
{
    Emitter *emitter = nest->emitter;
    const Op *op = emitter->eval.op;
    const Structure *structure = nest->structure;
    CValue *outputs = nest->views + structure->input_count;
    bool *is_read = EMITTER_ARRAY(emitter, bool, op->operand_count);
    for (size_t i = 0; i < op->operand_count; i++) {
        is_read[i] = use_in_body(op, i).is_used;
        (is_read[i] ? ready_to_read : ready_to_read_some)(emitter, &nest->views[i]);
    }
    CScalar **position = structure->output_count == 1
                             ? open_loops_for(emitter, outputs)
                             : open_loops(emitter, structure->loop_count, nest->lengths);
    CScalar **arguments = EMITTER_ARRAY(emitter, CScalar *, op->operand_count);
    for (size_t i = 0; i < op->operand_count; i++)
        arguments[i] = is_read[i] ? c_read(emitter, &nest->views[i], position)
                                  : c_poison(emitter, nest->views[i].element);
    CScalar **yields = EMITTER_ARRAY(emitter, CScalar *, structure->output_count);
    emitter->indices = position;
    emitter->emit_region(emitter, op_region(op, 0), arguments, yields);
    emitter->indices = NULL;
    for (size_t i = 0; i < structure->output_count; i++) {
        DECLINE_UNLESS(emitter, yields[i]);
        c_write(emitter, &outputs[i], position, yields[i]);
    }
    close_loops(emitter, structure->loop_count, nest->lengths);
}

void emit_structured(Emitter *emitter)
{
    const Op *op = emitter->eval.op;
    DECLINE_UNLESS(emitter, !emitter->indices);
    emit_rule(emitter);
    const Structure *structure = emitter->eval.rule->notes;
    size_t first = structure->input_count;
    CNest nest = {emitter, structure, c_extents(emitter, structure->lengths),
                  EMITTER_ARRAY(emitter, CValue, op->operand_count)};
    CValue *outputs = EMITTER_ARRAY(emitter, CValue, structure->output_count);
    for (size_t i = 0; i < op->operand_count; i++) {
        DECLINE_UNLESS(emitter, form_of(argument_type(op->operands[i]->type)) == AS_WORD);
        if (i >= first)
            outputs[i - first] = new_output(&nest, i);
        nest.views[i] =
            view_over_loops(&nest, i, i < first ? &emitter->operands[i] : &outputs[i - first]);
    }
    CValue *targets =
        COPY_ARRAY(emitter->arena, emitter->operands + first, structure->output_count);
    for (size_t i = 0; op->result_count == 0 && i < structure->output_count; i++)
        ready_to_write(emitter, &targets[i]);
    emit_iterations(&nest);
    for (size_t i = 0; i < structure->output_count; i++) {
        if (op->result_count > 0)
            give(emitter, i, outputs[i]);
        else
            copy_elements(emitter, targets[i], outputs[i]);
    }
}

void emit_index(Emitter *emitter)
{
    DECLINE_UNLESS(emitter, emitter->indices);
    CScalar *index = emitter->indices[op_number(emitter->eval.op, "dim")];
    give(emitter, 0,
         c_word(c_convert(emitter, MEANS_resize_signed, index, emitter->result_types[0])));
}
