/* Whether one behaviour refines another and, if not, the first thing in which they differ. */
#include <math.h>

#include "interp/equivalence/check.h"
#include "ops/ir/symbol_table.h"

enum { ELEMENTS_PER_STEP = 16 };
/* The largest of fewer floats than this may be small only because its terms cancel. */
enum { FEW_FLOATS = 8 };

/* Of a float's bits, the share that rounding errors must leave intact on a tame input. */
static const double intact_share = 0.6;
/* The same for printed numbers, which have six digits. */
static const double printed_rounding = 1e-4;

typedef struct BehaviourDiff {
    Context *context;
    const Pair *pair;
    const TrialInput *input;
    const Behaviour *before, *after;
    const TaintReach *reaches, *choices;
    Finding finding;
    int64_t element_count;

    /* Of the value that is being compared: whether rounding reaches it, by how much its floats may
     * differ, what each version made of it, and the position of the element that differs. */
    bool is_reached;
    double slack;
    const char *wanted, *got, *where;
} BehaviourDiff;

static bool differ(BehaviourDiff *diff, const char *wanted, const char *got)
{
    diff->wanted = wanted;
    diff->got = got;
    return false;
}

/* The gravest is kept, and comparing goes on. */
static bool cannot_tell(BehaviourDiff *diff, Verdict verdict, const char *why)
{
    if (verdict > diff->finding.verdict)
        diff->finding = (Finding){verdict, why};
    return true;
}

bool is_nan_of(const Type *type, Fact fact)
{
    return type->kind == TYPE_FLOAT && fact_is_number(fact) &&
           float_unpack(type->format, number_float_bits(fact)).class == FLOAT_NAN;
}

/* Rounding may tip a number over a pole, or out of a function's domain. */
static bool excuse_non_finite(BehaviourDiff *diff)
{
    if (!diff->is_reached || diff->pair->excuses_non_finite)
        return diff->is_reached;
    cannot_tell(diff, IS_INCONCLUSIVE,
                "they differ in a NaN or an infinity, where rounding is left open");
    diff->finding.is_off_scale = true;
    return true;
}

static bool is_close(BehaviourDiff *diff, const Type *type, Fact before, Fact after)
{
    if (type->kind != TYPE_FLOAT || (diff->slack == 0 && !diff->is_reached))
        return false;
    double wanted = number_to_double(type, before);
    double least_normal = ldexp(1, 1 - type->format->bias);
    if (!isfinite(wanted))
        return excuse_non_finite(diff);
    return fabs(wanted - number_to_double(type, after)) <= fmax(diff->slack, least_normal);
}

/* No op promises which NaN it gives, so all are alike. */
static bool number_refines(BehaviourDiff *diff, const Type *type, Fact before, Fact after)
{
    Context *context = diff->context;
    if (before.kind == FACT_POISON || fact_equal(before, after))
        return true;
    if (!fact_is_number(before) || !fact_is_number(after))
        return false;
    if (type->kind == TYPE_FUNCTION)
        return string_equal(symbol_name((const Op *)before.object),
                            symbol_name((const Op *)after.object));
    if (type->kind != TYPE_COMPLEX)
        return (is_nan_of(type, before) && is_nan_of(type, after)) ||
               is_close(diff, type, before, after);
    for (unsigned part = 0; part < 2; part++)
        if (!number_refines(diff, type->element, complex_part(context, type, before, part),
                            complex_part(context, type, after, part)))
            return false;
    return true;
}

bool scalar_refines(Context *context, const Type *type, Fact before, Fact after)
{
    return number_refines(&(BehaviourDiff){context}, type, before, after);
}

static bool value_refines(BehaviourDiff *diff, const Type *type, Fact before, Fact after);

static int64_t distinct_count(const Array *array)
{
    return array_is_splat(array) ? 1 : array_count(array);
}

static bool is_too_large(const BehaviourDiff *diff, int64_t count)
{
    int64_t steps = diff->pair->before.step_limit;
    return steps > 0 && count > steps * ELEMENTS_PER_STEP;
}

static bool have_same_bytes(const Array *a, const Array *b)
{
    size_t size = (size_t)array_count(a) * a->element->size;
    return size > 0 && a->element == b->element && array_is_packed(a) && array_is_packed(b) &&
           !b->storage->defined && !a->storage->holds_buffers &&
           memcmp(array_data(a), array_data(b), size) == 0;
}

static bool elements_refine(BehaviourDiff *diff, const Array *before, const Array *after)
{
    Context *context = diff->context;
    int64_t count = larger(distinct_count(before), distinct_count(after));
    if (is_too_large(diff, count))
        return cannot_tell(diff, IS_INCONCLUSIVE,
                           "an array is too large to compare within the step limit");
    diff->element_count += count;
    if (have_same_bytes(before, after))
        return true;
    EACH_POSITION (cursor, array_extents(before)) {
        if (cursor.count == count)
            break;
        Temporaries mark = temporaries_mark(context);
        if (!value_refines(diff, before->element, array_at(context, before, cursor.position),
                           array_at(context, after, cursor.position))) {
            diff->where = integers_text(context, (Integers){cursor.position, before->rank});
            return false;
        }
        temporaries_drop(context, mark);
    }
    return true;
}

static bool members_refine(BehaviourDiff *diff, Types types, const Partial *before,
                           const Partial *after)
{
    for (size_t i = 0; i < types.count; i++)
        if (!value_refines(diff, types.items[i], before->facts[i], after->facts[i]))
            return false;
    return true;
}

static bool value_refines(BehaviourDiff *diff, const Type *type, Fact before, Fact after)
{
    Context *context = diff->context;
    if (before.kind == FACT_TUPLE && after.kind == FACT_TUPLE)
        return members_refine(diff, type->inputs, before.partial, after.partial);
    if (before.kind == FACT_ARRAY && after.kind == FACT_ARRAY &&
        integers_equal(array_extents(before.array), array_extents(after.array))) {
        if (!array_is_backed(before.array))
            return true;
        if (!array_is_backed(after.array))
            return differ(diff, "a live buffer", "a freed buffer");
        return elements_refine(diff, before.array, after.array);
    }
    return number_refines(diff, type, before, after) ||
           differ(diff, fact_text(context, type, before), fact_text(context, type, after));
}

/* Tolerances. */

/* Of the finite floats in a value. */
static double largest_magnitude(const BehaviourDiff *diff, const Type *type, Fact value)
{
    Context *context = diff->context;
    double largest = 0;
    if (value.kind == FACT_TUPLE) {
        for (size_t i = 0; i < type->inputs.count; i++)
            largest = fmax(largest,
                           largest_magnitude(diff, type->inputs.items[i], value.partial->facts[i]));
    } else if (value.kind == FACT_ARRAY) {
        const Array *array = value.array;
        int64_t count = array_is_backed(array) ? distinct_count(array) : 0;
        for (int64_t n = 0; n < count && !is_too_large(diff, count); n++)
            largest = fmax(largest,
                           largest_magnitude(diff, array->element, array_nth(context, array, n)));
    } else if (fact_is_number(value) && type->kind == TYPE_COMPLEX) {
        for (unsigned part = 0; part < 2; part++)
            largest = fmax(largest, largest_magnitude(diff, type->element,
                                                      complex_part(context, type, value, part)));
    } else if (fact_is_number(value) && type->kind == TYPE_FLOAT) {
        largest = fabs(number_to_double(type, value));
    }
    return isfinite(largest) ? largest : 0;
}

/* NULL if the type holds no floats. */
static const FloatFormat *format_in(const Type *type)
{
    while (type->element)
        type = type->element;
    return type->kind == TYPE_FLOAT ? type->format : NULL;
}

static double slack_for(const BehaviourDiff *diff, const Type *type, Fact value)
{
    const FloatFormat *format = format_in(type);
    if (diff->pair->tolerance == 0 && !diff->is_reached)
        return 0;
    double largest = largest_magnitude(diff, type, value);
    if (diff->pair->tolerance > 0 || !format)
        return diff->pair->tolerance * largest;
    if (count_elements(&value, 1) < FEW_FLOATS) {
        size_t count = subject_type(&diff->pair->before)->inputs.count;
        largest = fmax(largest, 4 * sqrt(1 + (double)count_elements(diff->input->values, count)));
    }
    double coarsest = fmax(diff->reaches[0].epsilon, diff->reaches[1].epsilon);
    return largest * pow(fmax(coarsest, ldexp(1, -format->fraction_bits)), intact_share);
}

/* What a caller can see. */

/* Compares one value, in which only rounding errors are excused if it `is_reached`. */
static bool place_refines(BehaviourDiff *diff, const Type *type, Fact before, Fact after,
                          bool is_reached)
{
    diff->is_reached = is_reached;
    diff->slack = slack_for(diff, type, before);
    diff->where = NULL;
    if (value_refines(diff, type, before, after))
        return true;
    if (is_reached && !diff->input->is_tame)
        return cannot_tell(diff, IS_INCONCLUSIVE,
                           "they differ on extreme floats, where rounding is left open");
    if (is_reached && !format_in(type))
        return cannot_tell(diff, IS_UNDECIDED,
                           "they differ in an integer that depends on rounding that is left open");
    return false;
}

static bool name_difference(BehaviourDiff *diff, const char *kind, size_t number, String name)
{
    Text text = text_in(&diff->context->scratch);
    put(&text, kind);
    if (name.length > 0)
        put_string(&text, name);
    else
        put_unsigned(&text, number);
    if (diff->where)
        put_format(&text, " at %s", diff->where);
    diff->finding =
        (Finding){DIFFERS, text_string(&text).bytes, diff->wanted, diff->got, diff->is_reached};
    return false;
}

/* Whether the second version left result `i` in that argument. */
static bool argument_holds_result(BehaviourDiff *diff, size_t argument, size_t i)
{
    const TaintReach *reaches = diff->reaches;
    return place_refines(diff, subject_type(&diff->pair->before)->results.items[i],
                         diff->before->results[i], diff->after->arguments[argument],
                         reaches && (reaches[0].results[i] || reaches[1].arguments[argument]));
}

static bool result_refines(BehaviourDiff *diff, const Type *type, size_t i)
{
    const TaintReach *reaches = diff->reaches;
    Outlet outlet = diff->pair->outlets[i];
    if (outlet.kind == AS_RESULT)
        return place_refines(
            diff, type, diff->before->results[i], diff->after->results[outlet.number],
            reaches && (reaches[0].results[i] || reaches[1].results[outlet.number]));
    if (outlet.kind == IN_NEW_PARAMETER)
        return argument_holds_result(diff, outlet.number, i);
    Types parameters = subject_type(&diff->pair->after)->inputs;
    for (size_t k = 0; k < parameters.count; k++)
        if (types_correspond(type, parameters.items[k]) && argument_holds_result(diff, k, i))
            return true;
    return false;
}

static bool results_refine(BehaviourDiff *diff)
{
    Types types = subject_type(&diff->pair->before)->results;
    for (size_t i = 0; i < types.count; i++)
        if (!(diff->choices && diff->choices->results[i]) &&
            !result_refines(diff, types.items[i], i))
            return name_difference(diff, "result ", i, (String){0});
    return true;
}

static bool buffers_refine(BehaviourDiff *diff)
{
    const TaintReach *reaches = diff->reaches;
    Values parameters = block_arguments(op_body(diff->pair->prototype, 0));
    for (size_t i = 0; i < parameters.count; i++) {
        const Value *parameter = parameters.items[i];
        if (parameter->type->kind == TYPE_MEMREF &&
            !(diff->choices && diff->choices->arguments[i]) &&
            !place_refines(diff, parameter->type, diff->before->arguments[i],
                           diff->after->arguments[i],
                           reaches && (reaches[0].arguments[i] || reaches[1].arguments[i])))
            return name_difference(diff, "buffer ", i, value_name(diff->context, parameter));
    }
    return true;
}

/* A lowered global is only bytes. */
static Array *read_like(Context *context, Array *bytes, const Array *model)
{
    if (bytes->rank != 1 || !type_is_signless(bytes->element, 8) ||
        array_count(bytes) != array_count(model) * model->element->size)
        return bytes;
    int64_t strides[MAX_RANK];
    extents_strides(array_extents(model), strides);
    Array *view = array_view(context, bytes, array_extents(model), strides);
    view->element = model->element;
    return view;
}

static bool contents_refine(BehaviourDiff *diff, const Op *global, Fact before, Fact after)
{
    Context *context = diff->context;
    bool are_arrays = before.kind == FACT_ARRAY && after.kind == FACT_ARRAY;
    if (before.kind == FACT_POISON)
        return true;
    if (are_arrays)
        after.array = read_like(context, after.array, before.array);
    if (are_arrays
            ? before.array->element != after.array->element
            : !fact_is_number(before) || !(fact_is_number(after) || after.kind == FACT_POISON))
        return cannot_tell(diff, IS_UNDECIDED, "a public global is not alike in the two");
    const Type *type = are_arrays ? type_shaped(context, TYPE_MEMREF, array_extents(before.array),
                                                before.array->element)
                                  : declared_type(global);
    if (place_refines(diff, type, before, after,
                      diff->reaches && (diff->reaches[0].globals || diff->reaches[1].globals)))
        return true;
    Text name = text_in(&context->scratch);
    put_symbol(&name, symbol_name(global));
    return name_difference(diff, "global ", 0, text_string(&name));
}

/* What a run has left in a global, which this or the other has used. */
static Fact left_in(const Behaviour *behaviour, const Global *used)
{
    Module *module = behaviour->subject->module;
    const Global *own = table_find(&behaviour->globals, symbol_name(used->symbol));
    if (own)
        return own->contents;
    if (used->type)
        return used->input;
    const Op *symbol = symbol_in(module->context, module->top, symbol_name(used->symbol));
    return symbol ? initial_contents(module, symbol) : UNKNOWN;
}

static bool global_refines(BehaviourDiff *diff, const Global *global)
{
    const Module *first = diff->pair->before.module;
    const Op *symbol = symbol_in(diff->context, first->top, symbol_name(global->symbol));
    if (!is_global(symbol) || !can_change(symbol) || !(global->type || is_exported(symbol)))
        return true;
    return contents_refine(diff, symbol, left_in(diff->before, global),
                           left_in(diff->after, global));
}

/* Compares the globals that one run has used. Call it for the first run first. */
static bool globals_refine(BehaviourDiff *diff, const Behaviour *user)
{
    if (diff->choices && diff->choices->globals)
        return true;
    for (uint32_t i = 0; i < user->globals.count; i++) {
        const Global *global = user->globals.entries[i].value;
        bool is_compared =
            user != diff->before && table_find(&diff->before->globals, symbol_name(global->symbol));
        if (!is_compared && !global_refines(diff, global))
            return false;
    }
    return true;
}

static bool output_refines(BehaviourDiff *diff)
{
    if (diff->choices && diff->choices->output)
        return true;
    bool is_reached = diff->reaches && (diff->reaches[0].output || diff->reaches[1].output);
    double tolerance = fmax(diff->pair->tolerance, is_reached ? printed_rounding : 0);
    String output = diff->after->output;
    /* A lowered assertion prints its message. */
    if (diff->after->has_aborted && !diff->before->has_aborted)
        output.length =
            (size_t)smaller((int64_t)output.length, (int64_t)diff->before->output.length);
    Finding finding = compare_outputs(diff->context, diff->before->output, output, tolerance);
    if (finding.verdict == AGREES)
        return true;
    if (is_reached && !diff->input->is_tame)
        return cannot_tell(diff, IS_INCONCLUSIVE,
                           "they print other floats, where rounding is left open");
    diff->finding = finding;
    diff->finding.exceeds_rounding = is_reached;
    return false;
}

Finding compare_behaviours(const Pair *pair, const TrialInput *input, const Behaviour *before,
                           const Behaviour *after, Excuses excuses)
{
    BehaviourDiff diff = {pair->before.module->context,
                          pair,
                          input,
                          before,
                          after,
                          excuses.rounding,
                          excuses.choices};
    if (output_refines(&diff) && before->ending == RETURNED && results_refine(&diff) &&
        buffers_refine(&diff) && globals_refine(&diff, before))
        globals_refine(&diff, after);
    diff.finding.steps = diff.element_count;
    return diff.finding;
}

Finding compare_initial_contents(Module *first, Module *second, const Op *global)
{
    BehaviourDiff diff = {first->context, &(Pair){0}, &(TrialInput){0}};
    const Op *counterpart = symbol_in(diff.context, second->top, symbol_name(global));
    Fact before = is_global(counterpart) ? initial_contents(first, global) : UNKNOWN;
    if (fact_is_constant(before))
        contents_refine(&diff, global, before, initial_contents(second, counterpart));
    return diff.finding;
}
