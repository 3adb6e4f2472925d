#include "ops/dialects/stablehlo/batched.h"

#include <math.h>

#include "ops/dialects/stablehlo/doubles.h"

/* Words. */

static size_t word_count(const char *const *words)
{
    size_t count = 0;
    while (count < MOST_MATRICES && words[count])
        count++;
    return count;
}

static const char *result_word(const Decomposition *routine, size_t result)
{
    const char *word = routine->results[result];
    return is_digit(word[0]) ? routine->operands[word[0] - '0'] : word;
}

static int own_rank(const char *word)
{
    return (int)strlen(word) - 1;
}

static int batch_rank(const Op *op)
{
    const Decomposition *routine = op->info->def.data;
    return op->operands[0]->type->rank - own_rank(routine->operands[0]);
}

static bool fits_word(const Op *op, const Type *type, const char *word)
{
    const Type *first = operand_element(op, 0);
    if (type->kind != TYPE_TENSOR || type->rank != batch_rank(op) + own_rank(word))
        return false;
    switch (word[0]) {
    case 't':
        return type->element == first;
    case 'r':
        return type->element == type_part(first);
    case 'c':
        return type->element->kind == TYPE_COMPLEX && type->element->element == type_part(first);
    default:
        return type_is_signless(type->element, 32);
    }
}

static bool fits_routine(const Op *op)
{
    const Decomposition *routine = op->info->def.data;
    bool fits = call_input_count(op) == word_count(routine->operands) &&
                op->result_count == word_count(routine->results) &&
                op->operands[0]->type->kind == TYPE_TENSOR && batch_rank(op) >= 0;
    for (size_t i = 0; fits && i < call_input_count(op); i++)
        fits = fits_word(op, op->operands[i]->type, routine->operands[i]);
    for (size_t i = 0; fits && i < op->result_count; i++)
        fits = fits_word(op, op->results[i].type, result_word(routine, i));
    return fits;
}

/* The rule. */

static void read_sizes(Rule *rule, const Decomposition *routine, Shape batch, Sizes *sizes)
{
    bool is_read[COUNT_OF(sizes->of)] = {0};
    Extent *of = sizes->of;
    for (size_t i = 0; i < word_count(routine->operands); i++) {
        Shape shape = rule_shape(rule, i);
        for (int axis = 0; i > 0 && axis < batch.rank; axis++)
            batch.extents[axis] = rule_common(rule, batch.extents[axis], shape.extents[axis],
                                              "the extents of the batches");
        for (int axis = batch.rank; axis < shape.rank; axis++) {
            int letter = (unsigned char)routine->operands[i][1 + axis - batch.rank];
            of[letter] = is_read[letter] ? rule_common(rule, of[letter], shape.extents[axis],
                                                       "the extents of the matrices")
                                         : shape.extents[axis];
            is_read[letter] = true;
        }
    }
    if (!is_read['m'])
        of['m'] = of['n'];
    if (!is_read['k'])
        of['k'] = rule_min(rule, of['m'], of['n']);
    of['e'] = rule_max(rule, rule_subtract(rule, of['n'], extent_of(1)), extent_of(0));
}

void batched_rule(Rule *rule)
{
    const Decomposition *routine = rule->op->info->def.data;
    if (!fits_routine(rule->op))
        return;
    Sizes *sizes = rule->notes = SCRATCH(rule->context, Sizes, 1);
    Shape batch = rule_shape(rule, 0);
    batch.rank = batch_rank(rule->op);
    read_sizes(rule, routine, batch, sizes);
    if (routine->relate)
        routine->relate(rule, sizes);
    for (size_t i = 0; i < rule->op->result_count; i++) {
        const char *letters = result_word(routine, i) + 1;
        for (int axis = 0; axis < rule->results[i].rank; axis++)
            rule->results[i].extents[axis] =
                axis < batch.rank ? batch.extents[axis]
                                  : sizes->of[(unsigned char)letters[axis - batch.rank]];
    }
}

/* The kernel. */

/* Zeroed, with each matrix packed in column-major order. */
static Array *new_matrices(const Eval *eval, const Type *element, Integers extents)
{
    Context *context = eval->context;
    size_t rank = extents.count;
    if (rank > (size_t)batch_rank(eval->op) &&
        extents_product((Integers){extents.items + batch_rank(eval->op),
                                   rank - (size_t)batch_rank(eval->op)}) > INT32_MAX)
        unsupported(eval, "has a matrix that is too large for LAPACK");
    if (rank - (size_t)batch_rank(eval->op) < 2)
        return array_new(context, element, extents);
    int64_t order[MAX_RANK];
    int64_t swapped[MAX_RANK];
    for (size_t axis = 0; axis < rank; axis++) {
        order[axis] = (int64_t)(axis < rank - 2 ? axis : 2 * rank - 3 - axis);
        swapped[axis] = extents.items[order[axis]];
    }
    return array_transpose(context, array_new(context, element, (Integers){swapped, rank}), order);
}

static bool is_finite(const Eval *eval, Array *matrix)
{
    const Double *numbers = doubles_read(eval, matrix);
    for (int64_t i = 0, count = array_count(matrix); i < count; i++)
        if (!isfinite(__real__ numbers[i]) || !isfinite(__imag__ numbers[i]))
            return false;
    return true;
}

static void report_status(const Problem *problem, const Decomposition *routine, int status)
{
    Context *context = problem->eval->context;
    size_t count = word_count(routine->results);
    for (size_t i = 0; status < 0 && i < count; i++) {
        const Array *result = problem->results[i];
        if (!is_integral(result->element))
            array_fill(context, result,
                       element_from_double(context, result->element,
                                           __builtin_complex((double)NAN, (double)NAN)));
    }
    const Array *last = problem->results[count - 1];
    if (strcmp(routine->results[count - 1], "i") == 0)
        array_fill(context, last, number_from_integer(context, last->element, status));
}

static void solve_member(const Problem *batch, const Decomposition *routine, Integers position)
{
    const Eval *eval = batch->eval;
    Problem problem = *batch;
    for (size_t i = 0; i < word_count(routine->operands); i++)
        problem.operands[i] = array_row(eval->context, batch->operands[i], position);
    for (size_t i = 0; i < word_count(routine->results); i++)
        problem.results[i] = array_row(eval->context, batch->results[i], position);
    eval_spend(eval,
               1 + array_count(problem.operands[0]) * extent_number(batch->sizes->of['k']) / 64);
    bool is_safe = !routine->iterates || is_finite(eval, problem.operands[0]);
    report_status(&problem, routine, is_safe ? routine->solve(&problem) : -1);
}

void eval_batched(Eval *eval)
{
    Context *context = eval->context;
    const Op *op = eval->op;
    const Decomposition *routine = op->info->def.data;
    String real = eval->rule->notes ? type_part(operand_element(op, 0))->text : (String){"", 0};
    if (!string_is(real, "f32") && !string_is(real, "f64"))
        unsupported(eval, "calls '@%.*s', which has no semantics in Pleat for these types",
                    SPREAD(op_attr(op, "call_target_name")->text));
    Problem batch = {eval, eval->rule->notes, operand_element(op, 0)};
    for (size_t i = 0; i < call_input_count(op); i++) {
        const Array *given = eval_array_at(eval, i);
        DEMAND(eval, !array_has_poison(given), "is given poison");
        batch.operands[i] = new_matrices(eval, given->element, array_extents(given));
        array_copy(context, batch.operands[i], given);
    }
    for (size_t i = 0; i < op->result_count; i++) {
        char first = routine->results[i][0];
        batch.results[i] = is_digit(first) ? batch.operands[first - '0']
                                           : new_matrices(eval, op->results[i].type->element,
                                                          result_extents(eval, i));
        eval->results[i] = fact_array(batch.results[i]);
    }
    Integers extents = {batch.operands[0]->extents, (size_t)batch_rank(op)};
    EACH_POSITION (cursor, extents) {
        Temporaries mark = temporaries_mark(context);
        solve_member(&batch, routine, (Integers){cursor.position, extents.count});
        temporaries_drop(context, mark);
    }
}
