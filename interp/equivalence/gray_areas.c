/* Watches a run for steps that Pleat gives a result, where MLIR's passes may assume another,
 * and for those that cost far less than their lowerings do. */
#include "interp/equivalence/check.h"
#include "ops/eval/elementwise.h"

enum { LARGE_TENSOR = 1 << 16 };

static bool holds_nan(Context *context, const Type *type, Fact value)
{
    if (value.kind != FACT_ARRAY)
        return is_nan_of(type, value);
    int64_t count = array_is_splat(value.array) ? 1 : array_count(value.array);
    for (int64_t n = 0; n < count; n++)
        if (is_nan_of(value.array->element, array_nth(context, value.array, n)))
            return true;
    return false;
}

/* The payload or the sign of a NaN which arithmetic has made. */
static bool reads_nan_bits(const Machine *machine, const Op *op)
{
    Meaning meaning = op_scalar(op).meaning;
    if (meaning != MEANS_reinterpret && meaning != MEANS_copy_sign)
        return false;
    const Value *operand = op->operands[op->operand_count - 1];
    const Op *maker = value_definition(operand);
    return maker && !op_has(maker, CONSTANT | LOADS) &&
           holds_nan(machine->host.context, operand->type,
                     machine_known((Host *)&machine->host, operand));
}

/* Of a scalar step that an op has spelled out, as it does an affine map. */
static GrayAreas gray_areas_of_map(const Machine *machine, const Step *step)
{
    const Frame *frame = top_frame(machine);
    Scalar scalar = step_scalar(frame->routine->code, step);
    if (scalar.to->kind != TYPE_INDEX || step->operand_count != 2)
        return 0;
    const Slot *locations = frame->routine->operands + step->first_operand;
    Fact a = machine_read(machine, frame, locations[0]);
    Fact b = machine_read(machine, frame, locations[1]);
    if (!fact_is_number(a) || !fact_is_number(b))
        return 0;
    if (scalar.meaning == MEANS_floor_divide_signed || scalar.meaning == MEANS_ceil_divide_signed ||
        scalar.meaning == MEANS_floor_modulo)
        return word_signed(b.word, scalar.to->width) < 0 ? MAP_DIVIDES_BY_NEGATIVE : 0;
    if (scalar.meaning != MEANS_add && scalar.meaning != MEANS_subtract &&
        scalar.meaning != MEANS_multiply)
        return 0;
    scalar.flags = NO_SIGNED_WRAP;
    return fact_is_number(scalar_result(machine->host.context, &scalar, a, b)) ? 0 : MAP_OVERFLOWS;
}

/* A splat, or another view that repeats elements, costs nothing until it is made a buffer. */
static bool takes_virtual_tensor(const Machine *machine, const Step *step)
{
    const Frame *frame = top_frame(machine);
    for (size_t i = 0; step->kind == STEP_EVALUATE && i < step->operand_count; i++) {
        Fact operand =
            machine_read(machine, frame, frame->routine->operands[step->first_operand + i]);
        if (operand.kind == FACT_ARRAY &&
            array_count(operand.array) >
                larger(LARGE_TENSOR, (int64_t)operand.array->storage->size))
            return true;
    }
    return false;
}

static void watch_step(const Machine *machine, void *data)
{
    GrayAreas *areas = data;
    const Frame *frame = top_frame(machine);
    if (frame->at->kind != DO_STEP)
        return;
    const Step *step = &frame->routine->code->steps[frame->at->origin];
    const OpDef *def = &step->op->info->def;
    *areas |= takes_virtual_tensor(machine, step) ? HAS_VIRTUAL_TENSOR : 0;
    if (def->meaning || def->choose_meaning)
        *areas |= reads_nan_bits(machine, step->op) ? READS_NAN_BITS : 0;
    else if (step->kind == STEP_SCALAR)
        *areas |= gray_areas_of_map(machine, step);
}

GrayAreas gray_areas_of_run(const Subject *subject, const TrialInput *input)
{
    GrayAreas areas = 0;
    Subject watched = *subject;
    watched.watcher = (Watcher){watch_step, &areas};
    observe(&watched, input);
    return areas;
}
