/* Watches a run for steps that Pleat gives a result, where MLIR's passes may assume another,
 * and for those that cost far less than their lowerings do. */
#include "interp/equivalence/check.h"
#include "ops/eval/elementwise.h"

enum { LARGE_TENSOR = 1 << 16, LONG_LOOP = 1 << 8 };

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

/* How many iterations the loops over it take, if those of an empty axis are innermost. */
static int64_t loop_length(const Array *array)
{
    int64_t length = 1;
    for (size_t axis = 0; axis < array->rank; axis++)
        length =
            extents_product((Integers){(int64_t[]){length, larger(array->extents[axis], 1)}, 2});
    return length;
}

/* A splat, another view that repeats elements, or a long and empty tensor costs nothing until it is
 * made a buffer. */
static bool takes_virtual_tensor(const Machine *machine, const Step *step)
{
    const Frame *frame = top_frame(machine);
    for (size_t i = 0; step->kind == STEP_EVALUATE && i < step->operand_count; i++) {
        Fact operand =
            machine_read(machine, frame, frame->routine->operands[step->first_operand + i]);
        if (operand.kind == FACT_ARRAY &&
            loop_length(operand.array) >
                larger(LARGE_TENSOR, (int64_t)operand.array->storage->size))
            return true;
    }
    return false;
}

typedef struct AreaWatch {
    GrayAreas areas;
    /* NULL, or the op whose latest step has found one of its loops to be long. */
    const Op *long_nest;
} AreaWatch;

/* A nest is skipped if any of its loops is empty. Its lowering still goes round those outside. */
static bool skips_long_nest(AreaWatch *watch, const Machine *machine, const Step *step)
{
    const Frame *frame = top_frame(machine);
    watch->long_nest = watch->long_nest == step->op ? step->op : NULL;
    if (step->kind != STEP_SCALAR || step->meaning != MEANS_less_signed ||
        op_region_count(step->op) == 0)
        return false;
    const Slot *locations = frame->routine->operands + step->first_operand;
    unsigned width = type_index(machine->host.context)->width;
    int64_t lower = word_signed(machine_read(machine, frame, locations[0]).word, width);
    int64_t upper = word_signed(machine_read(machine, frame, locations[1]).word, width);
    if (upper > lower && (uint64_t)upper - (uint64_t)lower > LONG_LOOP)
        watch->long_nest = step->op;
    return upper <= lower && watch->long_nest;
}

static void watch_step(const Machine *machine, void *data)
{
    AreaWatch *watch = data;
    GrayAreas *areas = &watch->areas;
    const Frame *frame = top_frame(machine);
    if (frame->at->kind != DO_STEP)
        return;
    const Step *step = &frame->routine->code->steps[frame->at->origin];
    const OpDef *def = &step->op->info->def;
    *areas |= takes_virtual_tensor(machine, step) ? HAS_VIRTUAL_TENSOR : 0;
    *areas |= skips_long_nest(watch, machine, step) ? SKIPS_LONG_NEST : 0;
    if (def->meaning || def->choose_meaning)
        *areas |= reads_nan_bits(machine, step->op) ? READS_NAN_BITS : 0;
    else if (step->kind == STEP_SCALAR)
        *areas |= gray_areas_of_map(machine, step);
}

GrayAreas gray_areas_of_run(const Subject *subject, const TrialInput *input)
{
    AreaWatch watch = {0};
    Subject watched = *subject;
    watched.watcher = (Watcher){watch_step, &watch};
    observe(&watched, input);
    return watch.areas;
}

typedef struct ChoiceWatch {
    Arena arena;
    OpList choosers;
    const Op *latest;
} ChoiceWatch;

/* It may have been the kernel around the op that chose. */
static void note_chooser(ChoiceWatch *watch)
{
    for (const Op *op = watch->latest; op && !op_has(op, FUNCTION); op = op_parent(op)) {
        bool is_wanted = op == watch->latest || !op->info->def.flow;
        for (uint32_t i = 0; is_wanted && i < watch->choosers.count; i++)
            is_wanted = watch->choosers.items[i] != op;
        if (is_wanted)
            LIST_PUSH(&watch->arena, &watch->choosers, op);
    }
}

static void watch_choices(const Machine *machine, void *data)
{
    ChoiceWatch *watch = data;
    if (machine->host.has_chosen_freely)
        note_chooser(watch);
    ((Machine *)machine)->host.has_chosen_freely = false;
    watch->latest = frame_op(top_frame(machine));
}

OpList choosers_of_run(const Subject *subject, const TrialInput *input)
{
    Context *context = subject->module->context;
    ChoiceWatch watch = {.arena.context = context};
    Subject watched = *subject;
    watched.watcher = (Watcher){watch_choices, &watch};
    if (observe(&watched, input)->has_chosen_freely)
        note_chooser(&watch);
    OpList choosers = {COPY_ARRAY(&context->scratch, watch.choosers.items, watch.choosers.count),
                       watch.choosers.count};
    arena_free(&watch.arena);
    return choosers;
}
