#include "ops/eval/dispatch.h"

#include "attrs/array/paging.h"
#include "attrs/types/quantization.h"
#include "ops/eval/elementwise.h"
#include "ops/eval/rule.h"
#include "ops/eval/trace.h"
#include "ops/eval/undef.h"
#include "ops/scalar/ranges.h"
#include "ops/scalar/symbolic.h"

static bool has_meaning(const OpDef *def)
{
    return def->meaning || def->choose_meaning;
}

bool maps_elements(const OpDef *def)
{
    return def->traits & ELEMENTWISE || def->element || def->result_meanings || has_meaning(def);
}

static bool touches_scalable_vector(const Op *op)
{
    uint64_t scalable = 0;
    for (size_t i = 0; i < op->operand_count; i++)
        scalable |= op->operands[i]->type->scalable;
    for (size_t i = 0; i < op->result_count; i++)
        scalable |= op->results[i].type->scalable;
    return scalable;
}

static bool gives_foreign_encoding(const Op *op)
{
    for (size_t i = 0; i < op->result_count; i++)
        if (op->results[i].type->encoding && type_has_foreign_encoding(op->results[i].type))
            return true;
    return false;
}

bool computes_quantized(const Op *op)
{
    if (!op->info->dialect || !op->info->dialect->evaluate_instead)
        return false;
    bool is_quantized = false;
    for (size_t i = 0; i < op->operand_count; i++)
        is_quantized |= type_quantization(op->operands[i]->type) != NULL;
    for (size_t i = 0; i < op->result_count; i++)
        is_quantized |= type_quantization(op->results[i].type) != NULL;
    return is_quantized;
}

bool may_fold(const Op *op, const OpDef *def)
{
    if (def->traits & RUN_ONLY || !(def->traits & (PURE | READS | WRITES | ALLOCATES | CHECKS)))
        return false;
    if (gives_foreign_encoding(op))
        return false;
    if (def->eval)
        return def->traits & (CONSTANT | ELEMENTWISE) || !touches_scalable_vector(op);
    return def->element || has_meaning(def);
}

bool has_no_effect(const Op *op, const OpDef *def)
{
    return def->traits & (PURE | READS | ALLOCATES) || (def->traits & WRITES && !takes_buffer(op));
}

bool spread_errors(Eval *eval, size_t operand_count, size_t result_count)
{
    for (size_t i = 0; i < operand_count; i++) {
        Fact operand = eval->operands[i];
        bool is_poison = operand.kind == FACT_POISON ||
                         (operand.kind == FACT_ARRAY && array_has_poison(operand.array));
        if (!is_poison && operand.kind != FACT_ERROR)
            continue;
        for (size_t k = 0; k < result_count; k++) {
            const Type *type = eval->op->results[k].type;
            DEMAND(eval, is_poison || type_holds_errors(type),
                   "is given an error, which '%s' cannot hold", type_text(type));
            eval->results[k] = is_poison ? eval_poison(eval, type) : SHAPE_ERROR;
        }
        return true;
    }
    return false;
}

static void evaluate_by_rule(Eval eval, const OpDef *def)
{
    Rule rule;
    apply_rule(&rule, RUNNING, &eval, def->shape);
    eval.rule = &rule;
    if (!def->eval)
        unsupported(&eval, "has no semantics in Pleat, and cannot be run");
    def->eval(&eval);
}

void evaluate(Eval *eval, const OpDef *def, size_t operand_count, size_t result_count)
{
    if (def->traits & SPREADS_ERRORS && spread_errors(eval, operand_count, result_count))
        return;
    const Dialect *dialect = def == &eval->op->info->def ? eval->op->info->dialect : NULL;
    if (dialect && dialect->evaluate_instead && dialect->evaluate_instead(eval))
        return;
    if (def->traits & ELEMENTWISE && has_poison_extents(eval)) {
        for (size_t i = 0; i < result_count; i++)
            eval->results[i] = eval_poison(eval, eval->op->results[i].type);
    } else if (def->shape && !(def->traits & CHECKS_ITSELF)) {
        evaluate_by_rule(*eval, def);
    } else if (def->eval) {
        def->eval(eval);
    } else if (def->element) {
        map_element_hook(eval);
    } else if (has_meaning(def)) {
        Scalar scalar = op_scalar(eval->op);
        eval->results[0] = map_operands(eval, &scalar);
    } else if (def->traits & FOREIGN && def->data) {
        unsupported(eval, "%s", (const char *)def->data);
    } else {
        unsupported(eval, "has no semantics in Pleat, and cannot be run");
    }
}

typedef struct Evaluation {
    Eval *eval;
    const OpDef *def;
    size_t operand_count, result_count;
} Evaluation;

static void run_evaluation(void *data)
{
    const Evaluation *evaluation = data;
    evaluate(evaluation->eval, evaluation->def, evaluation->operand_count,
             evaluation->result_count);
}

static size_t largest_result(const Eval *eval, size_t operand_count)
{
    if (eval->host->largest_array)
        return eval->host->largest_array;
    size_t given = 0;
    for (size_t i = 0; i < operand_count; i++)
        if (eval->operands[i].kind == FACT_ARRAY)
            given += eval->operands[i].array->storage->size;
    /* Without the second bound, a chain of ops could double a constant again and again. */
    const Module *module = eval->host->module;
    return SMALL_CONSTANT + (size_t)(larger(INTERMEDIATE_GROWTH, module->growth) *
                                     smaller((int64_t)given, module->size));
}

/* What is computed from a resource is marked as one, and large arrays are paged out. */
static void track_weights(const Eval *eval, size_t operand_count, size_t result_count)
{
    bool has_resource = false;
    for (size_t i = 0; i < operand_count; i++) {
        if (eval->operands[i].kind != FACT_ARRAY)
            continue;
        has_resource |= eval->operands[i].array->storage->is_from_resource;
        page_out(eval->context, eval->operands[i].array);
    }
    for (size_t i = 0; i < result_count; i++) {
        if (eval->results[i].kind != FACT_ARRAY)
            continue;
        Storage *storage = eval->results[i].array->storage;
        if (has_resource && storage->object.references != PERMANENT)
            storage->is_from_resource = true;
        page_out(eval->context, eval->results[i].array);
    }
}

Status try_evaluate(Eval *eval, const OpDef *def, size_t operand_count, size_t result_count)
{
    Heap *heap = &eval->context->heap;
    heap->largest_array = largest_result(eval, operand_count);
    Status status = attempt(eval->context, run_evaluation,
                            &(Evaluation){eval, def, operand_count, result_count});
    heap->largest_array = SIZE_MAX;
    for (size_t i = 0; status != STATUS_OK && i < result_count; i++)
        eval->results[i] = UNKNOWN;
    track_weights(eval, operand_count, result_count);
    return status;
}

static const Type *narrowed(Context *context, const Type *type)
{
    return type->kind == TYPE_INDEX ? type_integer(context, 32) : type;
}

static Fact narrow(Context *context, const Type *type, Fact fact)
{
    if (type->kind != TYPE_INDEX || (fact.kind != FACT_WORD && fact.kind != FACT_RANGE))
        return fact;
    if (fact.kind == FACT_WORD)
        return fact_word((uint32_t)fact.word);
    Scalar truncation = {MEANS_resize_unsigned, .from = type, .to = narrowed(context, type)};
    return scalar_range(context, &truncation, &fact);
}

/* The same step as a machine with 32-bit indices would see it. */
static Scalar narrow_step(Context *context, const Scalar *scalar, const Fact *operands,
                          Fact *narrow_operands)
{
    for (size_t i = 0; i < meaning_laws[scalar->meaning].arity; i++)
        narrow_operands[i] = narrow(context, scalar->from, operands[i]);
    Scalar copy = *scalar;
    copy.from = narrowed(context, scalar->from);
    copy.to = narrowed(context, scalar->to);
    return copy;
}

static bool must_be_portable(const Host *host, const Op *op)
{
    return op_has(op, PORTABLE) && host->demands_portability;
}

/* Where the two widths disagree, a range still covers both. */
static Fact either_result(Context *context, const Type *type, Fact own, Fact narrow_result)
{
    bool are_words = own.kind == FACT_WORD && narrow_result.kind == FACT_WORD;
    return are_words ? fact_join_as(context, type, own, narrow_result) : UNKNOWN;
}

bool evaluate_scalar(const Host *host, const Op *op, const Scalar *scalar, const Fact *operands,
                     Fact *result)
{
    if (!scalar_apply(host->context, scalar, operands, result))
        return false;
    if (UNLIKELY(result->kind == FACT_POISON))
        *result = result_from_undef(host->context, scalar, operands, *result);
    if (UNLIKELY(must_be_portable(host, op))) {
        Fact narrow_operands[3];
        Fact narrow_result;
        Scalar narrow_scalar = narrow_step(host->context, scalar, operands, narrow_operands);
        if (!scalar_apply(host->context, &narrow_scalar, narrow_operands, &narrow_result))
            *result = UNKNOWN;
        else if (!fact_equal(narrow_result, narrow(host->context, scalar->to, *result)))
            *result = either_result(host->context, scalar->to, *result, narrow_result);
    }
    return true;
}

INLINE Consequence reason(Context *context, const Scalar *scalar, const Fact *operands,
                          bool are_same, bool wants_range)
{
    Consequence consequence = scalar_laws(context, scalar, operands, are_same);
    Fact fact = fact_copy(consequence.fact);
    if (wants_range && consequence.operand < 0 && fact.kind == FACT_UNKNOWN)
        fact = scalar_range(context, scalar, operands);
    return (Consequence){fact_copy(fact), consequence.operand};
}

static bool holds_when_narrow(Context *context, const Scalar *scalar, const Fact *operands,
                              bool are_same, bool wants_range, Consequence consequence)
{
    Fact narrow_operands[3];
    Scalar narrow_scalar = narrow_step(context, scalar, operands, narrow_operands);
    Consequence other = reason(context, &narrow_scalar, narrow_operands, are_same, wants_range);
    return other.operand == consequence.operand &&
           fact_equal(other.fact, narrow(context, scalar->to, consequence.fact));
}

/* A range is about this machine's indices. Only what would change the IR must hold of both. */
INLINE Consequence reason_portably(const Host *host, const Op *op, const Scalar *scalar,
                                   const Fact *operands, bool are_same, bool wants_range)
{
    Consequence consequence = reason(host->context, scalar, operands, are_same, wants_range);
    if (UNLIKELY(must_be_portable(host, op)) &&
        (consequence.operand >= 0 || fact_is_constant(consequence.fact)) &&
        !holds_when_narrow(host->context, scalar, operands, are_same, wants_range, consequence))
        return (Consequence){UNKNOWN, -1};
    return consequence;
}

Consequence reason_about_scalar(const Host *host, const Op *op, const Scalar *scalar,
                                const Fact *operands, bool are_same)
{
    Consequence consequence = reason_portably(host, op, scalar, operands, are_same, true);
    Algebra *algebra = algebra_of(operands, meaning_laws[scalar->meaning].arity);
    Fact fact = fact_copy(consequence.fact);
    if (consequence.operand >= 0)
        fact = operands[consequence.operand];
    else if (algebra)
        fact = scalar_symbolic(algebra, scalar, operands, fact);
    return (Consequence){fact_copy(fact), consequence.operand};
}

static bool last_two_are_same(const Op *op)
{
    size_t count = op->operand_count;
    return count > 1 && op->operands[count - 1] == op->operands[count - 2];
}

/* With a negative `n`, what holds of every element. */
static Fact infer_element(const Eval *eval, const Scalar *scalar, int64_t n)
{
    const Op *op = eval->op;
    Fact elements[3];
    bool are_constant = true;
    for (size_t i = 0; i < op->operand_count; i++) {
        const Type *type = op->operands[i]->type;
        elements[i] = n < 0 || !type_is_shaped(type)
                          ? fact_element_range(eval->context, type, eval->operands[i])
                          : fact_element(eval->context, eval->operands[i], n);
        are_constant &= fact_is_constant(elements[i]);
    }
    Fact result;
    if (!are_constant)
        return infer_scalar(eval->host, op, scalar, elements, last_two_are_same(op));
    return evaluate_scalar(eval->host, op, scalar, elements, &result) ? result : UNKNOWN;
}

/* Elements are taken one by one where some are known that way, as in a list of extents. */
static size_t elements_to_infer(const Eval *eval)
{
    enum { SHORT_LIST = 8 };
    for (size_t i = 0; i < eval->op->operand_count; i++) {
        size_t count = fact_tracked_count(eval->operands[i]);
        if (count > 1 && (count <= SHORT_LIST || eval->operands[i].kind == FACT_PARTIAL))
            return count;
    }
    return 1;
}

Fact infer_meaning(Eval *eval, const Scalar *scalar, size_t result)
{
    const Type *type = eval->op->results[result].type;
    if (!type_is_aggregate(type))
        return type->size > 0 ? infer_element(eval, scalar, -1) : UNKNOWN;
    if (selects_whole(eval->op) && type->kind != TYPE_MEMREF && !type_is_static(type))
        return fact_join_as(eval->context, type, eval->operands[1], eval->operands[2]);
    Fact shape = infer_extents(eval, result);
    int rank = fact_rank(type, shape);
    if (rank == UNRANKED || scalar->to->size == 0 || scalar->to->kind == TYPE_VECTOR)
        return shape;
    Fact *extents = SCRATCH(eval->context, Fact, rank);
    int64_t total = 1;
    for (size_t axis = 0; axis < (size_t)rank; axis++) {
        extents[axis] = fact_extent(eval->context, type, shape, axis);
        total = size_multiply(total, fact_static_extent(eval->context, type, shape, axis));
    }
    size_t count = (int64_t)elements_to_infer(eval) == total ? (size_t)total : 1;
    Fact *elements = SCRATCH(eval->context, Fact, count);
    for (size_t n = 0; n < count; n++)
        elements[n] = infer_element(eval, scalar, count == 1 ? -1 : (int64_t)n);
    if (count == 1 && elements[0].kind == FACT_UNKNOWN)
        return shape;
    if (type->scalable)
        return fact_with_elements(eval->context, type, 1, elements);
    return fact_shaped(eval->context, (size_t)rank, extents, scalar->to, count, elements);
}

/* A tensor without elements is a constant, whatever it is made from. */
static Fact as_empty(const Eval *eval, const Type *type, Fact fact)
{
    if (type->kind != TYPE_TENSOR || type->rank == UNRANKED || type->element->size == 0)
        return fact;
    int64_t extents[MAX_RANK];
    bool is_empty = false;
    for (size_t axis = 0; axis < (size_t)type->rank; axis++) {
        extents[axis] = fact_static_extent(eval->context, type, fact, axis);
        if (extents[axis] < 0)
            return fact;
        is_empty |= extents[axis] == 0;
    }
    if (!is_empty || !op_has(eval->op, PURE) || !may_fold(eval->op, &eval->op->info->def))
        return fact;
    return fact_array(
        array_new(eval->context, type->element, (Integers){extents, (size_t)type->rank}));
}

void infer(Eval *eval, const OpDef *def, size_t result_count)
{
    if ((has_meaning(def) || def->element) && computes_quantized(eval->op)) {
        infer_shapes(eval, result_count);
        return;
    }
    bool is_by_meaning = !def->infer && has_meaning(def);
    if (def->infer) {
        def->infer(eval);
    } else if (is_by_meaning) {
        Scalar scalar = op_scalar(eval->op);
        eval->results[0] = infer_meaning(eval, &scalar, 0);
    }
    if (!is_by_meaning)
        infer_shapes(eval, result_count);
    for (size_t i = 0; i < result_count; i++)
        if (!fact_is_constant(eval->results[i]))
            eval->results[i] = as_empty(eval, eval->op->results[i].type, eval->results[i]);
}

/* Poison elements leave the extents defined, which no constant of a dynamic type can say. */
static bool loses_extents_as_poison(const Eval *eval, const Type *type)
{
    for (size_t i = 0; i < eval->op->operand_count; i++)
        if (eval->operands[i].kind == FACT_POISON)
            return false;
    return type_is_shaped(type) && !type_is_static(type);
}

Folded fold_by_laws(Eval *eval, const Scalar *scalar, size_t result)
{
    const Op *op = eval->op;
    const Type *type = op->results[result].type;
    size_t count = op->operand_count;
    bool is_whole = selects_whole(op);
    Fact elements[3];
    for (size_t i = 0; i < count; i++)
        elements[i] =
            is_whole ? eval->operands[i] : fact_every_element(eval->context, eval->operands[i]);
    Consequence consequence =
        reason_portably(eval->host, op, scalar, elements, last_two_are_same(op), false);
    if (consequence.operand >= 0)
        return forward(op->operands[consequence.operand]);
    if (consequence.fact.kind == FACT_POISON)
        return loses_extents_as_poison(eval, type) ? unchanged()
                                                   : folded_to(eval_poison(eval, type));
    if (is_whole || !type_is_shaped(type) || consequence.fact.kind == FACT_UNKNOWN)
        return folded_to(consequence.fact);
    return folded_to(fact_with_elements(eval->context, type, 1, &consequence.fact));
}

static Fact better(Fact first, Fact second)
{
    bool is_second_better = first.kind == FACT_UNKNOWN || fact_is_constant(second);
    return is_second_better && !fact_is_constant(first) ? second : first;
}

/* The op may say more than is known of the value elsewhere, as `dim` does of a size's sign. */
static Fact forwarded_fact(const Eval *eval, const Value *value, Fact own)
{
    Fact general = known(eval, value);
    bool is_sharper = general.kind == FACT_RANGE && own.kind == FACT_RANGE &&
                      general.range != own.range &&
                      range_within(eval->context, &own.range->range, &general.range->range);
    return is_sharper ? own : better(general, own);
}

void fold_by_hook(Eval *eval, size_t result, Folded *folded)
{
    const OpDef *def = &eval->op->info->def;
    const Value *value = op_result(eval->op, result);
    Fact fact = fact_copy(folded->fact);
    if (!folded->value && !fact_is_constant(fact) && def->fold) {
        Folded own = def->fold(eval, result);
        fact = better(fact, own.fact);
        folded->value = own.value;
    }
    if (folded->value == value || (folded->value && folded->value->type != value->type))
        folded->value = NULL;
    if (folded->value)
        fact = forwarded_fact(eval, folded->value, fact);
    folded->fact = fact_copy(better(eval->results[result], fact));
}

Folded fold_result(Eval *eval, size_t result)
{
    Folded folded = unchanged();
    if (has_meaning(&eval->op->info->def) && !computes_quantized(eval->op)) {
        Scalar scalar = op_scalar(eval->op);
        folded = fold_by_laws(eval, &scalar, result);
    }
    fold_by_hook(eval, result, &folded);
    return folded;
}
