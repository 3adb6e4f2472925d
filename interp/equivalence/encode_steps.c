/* The terms of one step. Nothing here knows an op: each is taken by its meaning or its traits. */
#include "interp/equivalence/encode.h"
#include "ops/common/movement.h"
#include "ops/eval/dispatch.h"
#include "ops/eval/elementwise.h"

enum { MOST_OPERANDS = 3 };

typedef enum Encoding {
    NOT_ENCODED,
    BY_MEANING,
    /* A function of scalars that is written in C. */
    AS_OPAQUE,
    AS_ASSERTION,
    AS_LOAD,
    AS_STORE,
    /* Only of integers, for which the order does not matter. */
    AS_REDUCTION,
    BY_TRACING,
    ON_CONSTANTS,
} Encoding;

static bool has_only_numbers_as_attributes(const Op *op)
{
    for (uint32_t i = 0; i < op->info->signature->attributes.count; i++) {
        const Attr *attr = op_attributes(op)[i];
        if (attr && attr->kind != ATTR_ENUM && attr->kind != ATTR_UNIT)
            return false;
    }
    return true;
}

static bool touches_buffer(const Code *code, const Step *step)
{
    for (size_t i = 0; i < step->operand_count; i++)
        if (step_operand_type(code, step, i)->kind == TYPE_MEMREF)
            return true;
    return step->result_count > 0 && code->types[step->first_result]->kind == TYPE_MEMREF;
}

static bool takes_only_indices(const Code *code, const Step *step)
{
    for (size_t i = 0; i < step->operand_count; i++)
        if (step_operand_type(code, step, i)->kind != TYPE_INDEX)
            return false;
    return true;
}

static bool only_moves(const Step *step)
{
    const OpDef *def = step->def;
    if (def->traits & IS_LOOP_NEST) {
        Values elements = block_arguments(op_body(step->op, 0));
        for (size_t i = 0; i < elements.count; i++)
            if (!has_terms(elements.items[i]->type))
                return false;
        return true;
    }
    return def->traits & MOVES_ELEMENTS ||
           (def->traits & PURE && !(def->traits & UPDATES_SHARED) &&
            (def->eval == eval_movement ||
             def->traits & (MOVES_LANES | RESHAPES | CASTS | INSERTS)));
}

/* Of a pure op that touches no buffer, and has neither regions nor a mask. */
static Encoding encoding_of_arithmetic(const Step *step)
{
    const Op *op = step->op;
    const OpDef *def = step->def;
    if (def->traits & (TAKES_POISON | SPREADS_ERRORS))
        return NOT_ENCODED;
    if (def->result_meanings)
        return BY_MEANING;
    if (def->choose_combiner)
        return type_is_integer_or_index(op_type(op)) ? AS_REDUCTION : NOT_ENCODED;
    if (def->eval || step->operand_count > MOST_OPERANDS || step->result_count != 1)
        return NOT_ENCODED;
    if (def->element)
        return has_only_numbers_as_attributes(op) ? AS_OPAQUE : NOT_ENCODED;
    return op_scalar(op).meaning ? BY_MEANING : NOT_ENCODED;
}

static Encoding encoding_of(const Code *code, const Step *step)
{
    const Op *op = step->op;
    const OpDef *def = step->def;
    bool is_pure = def->traits & PURE && may_fold(op, def);
    bool is_own = def == &op->info->def && step->operand_count == op->operand_count;
    if (def->traits & (LOADS | STORES))
        return def->traits & LOADS ? AS_LOAD : AS_STORE;
    if (def->traits & PURE && touches_buffer(code, step))
        return is_pure && is_own ? ON_CONSTANTS : NOT_ENCODED;
    if (only_moves(step))
        return has_plain_sources(code, step) ? BY_TRACING : NOT_ENCODED;
    if (is_pure && (step->operand_count == 0 || step->result_count == 0))
        return def == &op->info->def && op_region_count(op) > 0 ? NOT_ENCODED : ON_CONSTANTS;
    if (!is_own || op_region_count(op) > 0)
        return NOT_ENCODED;
    if (def->traits & CHECKS && step->result_count == 0 && step->operand_count == 1 &&
        type_is_signless(op->operands[0]->type, 1))
        return AS_ASSERTION;
    if (!is_pure)
        return NOT_ENCODED;
    Encoding encoding = encoding_of_arithmetic(step);
    return !encoding && (def->traits & GIVES_EXTENT || takes_only_indices(code, step))
               ? ON_CONSTANTS
               : encoding;
}

/* A body is encoded after its kernel has run, so it must not see what that writes. */
bool can_encode_step(const Code *code, const Step *step)
{
    if (step->is_detached && touches_buffer(code, step))
        return false;
    if (step->kind == STEP_SCALAR)
        return step->meaning != NO_MEANING && !touches_buffer(code, step);
    return step->kind != STEP_EVALUATE || encoding_of(code, step) != NOT_ENCODED;
}

/* Room for a result of an elementwise step. */
static Terms elementwise_result(const StepSite *site, size_t result)
{
    const Type *type = result_type(site, result);
    Integers extents = type_extents(type);
    for (size_t i = 0; i < site->step->operand_count; i++) {
        Terms operand = operand_at(site, i);
        if (!type_is_shaped(operand_type(site, i)))
            continue;
        if (count_dynamic(extents) > 0 &&
            integers_equal(extents, type_extents(operand_type(site, i))))
            extents = operand.extents;
        if (!integers_equal(extents, operand.extents) &&
            (operand.count != 1 || !type_is_static(type) || !type_is_static(operand_type(site, i))))
            give_up_proof(site->encoder, "it has an elementwise op on unlike shapes");
    }
    return terms_new(site->encoder, extents);
}

/* Scalar operands are repeated. */
static void gather_elements(const StepSite *site, size_t n, Term *elements)
{
    for (size_t i = 0; i < site->step->operand_count; i++) {
        Terms operand = operand_at(site, i);
        elements[i] = operand.items[operand.count == 1 ? 0 : n];
    }
}

static void encode_meaning(const StepSite *site, Scalar scalar, size_t result)
{
    Terms terms = elementwise_result(site, result);
    for (size_t n = 0; n < terms.count; n++) {
        Term elements[MOST_OPERANDS];
        Z3_ast undefined;
        gather_elements(site, n, elements);
        terms.items[n] = term_of_scalar(site->encoder->smt, &scalar, elements, &undefined);
        note_undefined(site->encoder, site->state, undefined);
    }
    set_result(site, result, terms);
}

static void encode_meanings(const StepSite *site)
{
    const Meaning *meanings = site->step->def->result_meanings;
    if (!meanings)
        encode_meaning(site, op_scalar(site->step->op), 0);
    for (size_t i = 0; meanings && i < site->step->result_count; i++)
        encode_meaning(site,
                       (Scalar){meanings[i], .from = type_scalar(operand_type(site, 0)),
                                .to = type_scalar(result_type(site, i))},
                       i);
}

static const char *opaque_name(const StepSite *site, const char *prefix)
{
    const Op *op = site->step->op;
    Text name = text_in(&site->encoder->smt->context->scratch);
    put_format(&name, "%s %s %s", prefix, op_name(op), type_text(type_scalar(op_type(op))));
    for (size_t i = 0; i < op->operand_count; i++)
        put_format(&name, " %s", type_text(type_scalar(op->operands[i]->type)));
    for (uint32_t i = 0; i < op->info->signature->attributes.count; i++) {
        const Attr *attr = op_attributes(op)[i];
        put_format(&name, " %lld",
                   attr ? 1 + (long long)(attr->kind == ATTR_ENUM ? attr->choice : 0) : 0);
    }
    return text_string(&name).bytes;
}

static void encode_opaque(const StepSite *site)
{
    Smt *smt = site->encoder->smt;
    size_t count = site->step->operand_count;
    const Type *type = type_scalar(result_type(site, 0));
    const char *name = opaque_name(site, "result of");
    const char *failure = opaque_name(site, "failure of");
    Terms terms = elementwise_result(site, 0);
    for (size_t n = 0; n < terms.count; n++) {
        Term elements[MOST_OPERANDS];
        Z3_ast has_poison = smt->no;
        gather_elements(site, n, elements);
        for (size_t i = 0; i < count; i++)
            has_poison = smt_or(smt, has_poison, elements[i].is_poison);
        terms.items[n] = opaque_term(smt, name, elements, count, type);
        terms.items[n].is_poison = smt_or(smt, terms.items[n].is_poison, has_poison);
        Z3_ast fails = opaque_term(smt, failure, elements, count, type).is_poison;
        note_undefined(site->encoder, site->state, smt_and(smt, fails, smt_not(smt, has_poison)));
    }
    set_result(site, 0, terms);
}

static void encode_assertion(const StepSite *site)
{
    Encoder *encoder = site->encoder;
    Smt *smt = encoder->smt;
    Term condition = operand_at(site, 0).items[0];
    Z3_ast holds = term_is_set(smt, condition);
    note_undefined(encoder, site->state, condition.is_poison);
    encoder->asserted =
        smt_or(smt, encoder->asserted, smt_and(smt, site->state->guard, smt_not(smt, holds)));
    site->state->guard = smt_and(smt, site->state->guard, holds);
}

static void encode_reduction(const StepSite *site)
{
    const Type *type = result_type(site, 0);
    Scalar combiner = {site->step->def->choose_combiner(site->step->op), .from = type, .to = type};
    Terms total = terms_new(site->encoder, (Integers){0});
    Z3_ast never;
    *total.items = operand_at(site, 0).items[0];
    for (size_t i = 0; i < site->step->operand_count; i++) {
        Terms terms = operand_at(site, i);
        for (size_t n = i == 0; n < terms.count; n++)
            *total.items = term_of_scalar(site->encoder->smt, &combiner,
                                          (Term[]){*total.items, terms.items[n]}, &never);
    }
    set_result(site, 0, total);
}

static void encode_callee(const StepSite *site)
{
    const Step *step = site->step;
    Terms *arguments = SCRATCH(site->encoder->smt->context, Terms, step->operand_count);
    for (size_t i = 0; i < step->operand_count; i++)
        arguments[i] = operand_at(site, i);
    PathState returned = encode_call(site->encoder, step->callee, *site->state, arguments);
    resume_after(site->state, returned);
    for (size_t i = 0; returned.slots && i < step->result_count; i++)
        set_result(site, i, returned.slots[i]);
}

static void check_operands(const StepSite *site)
{
    for (size_t i = 0; i < site->step->operand_count; i++) {
        require_unmixed(site->encoder, operand_at(site, i));
        if (is_freed_on(site->state, operand_at(site, i)))
            give_up_proof(site->encoder, "it uses a buffer that has been freed");
    }
}

void encode_step(const StepSite *site)
{
    static void (*const encodings[])(const StepSite *site) = {
        [BY_MEANING] = encode_meanings,    [AS_OPAQUE] = encode_opaque,
        [AS_ASSERTION] = encode_assertion, [AS_LOAD] = encode_load,
        [AS_STORE] = encode_store,         [AS_REDUCTION] = encode_reduction,
        [BY_TRACING] = encode_by_tracing,  [ON_CONSTANTS] = encode_on_constants};
    const Code *code = site->code;
    const Step *step = site->step;
    if (step->kind == STEP_EVALUATE)
        check_operands(site);
    if (step->kind == STEP_CONSTANT)
        set_result(site, 0,
                   terms_of_fact(site->encoder, result_type(site, 0), step_constant(code, step)));
    else if (step->kind == STEP_COPY)
        set_result(site, 0, operand_at(site, 0));
    else if (step->kind == STEP_SCALAR)
        encode_meaning(site, step_scalar(code, step), 0);
    else if (step->kind == STEP_CALL)
        encode_callee(site);
    else if (step->kind == STEP_EVALUATE)
        encodings[encoding_of(code, step)](site);
}
