/* Gives the values of a specialisation the types that their facts allow.
 *
 * Nothing here knows which ops can bear that: the verifier says. Every value first takes its new
 * type, and each op is asked whether it is still valid. If not, its results keep their old types,
 * and if that does not help either, so do its operands and its regions. Casts make up the
 * difference, so no op's answer depends on another's. The dialects' rewrites then remove most. */
#include "interp/rewrite/rewrite.h"
#include "interp/shapes/shapes.h"
#include "ops/defined/definitions.h"
#include "ops/eval/verifier.h"

static const Type *refined(Context *context, const Function *function, Slot slot)
{
    return type_refined(context, function->code->types[slot], function->summary.facts[slot]);
}

static Fact returned(Context *context, const Function *function, uint32_t result)
{
    const Code *code = function->code;
    Fact fact = UNREACHED;
    for (const Node *node = code->nodes; node < code->nodes + code->node_count; node++) {
        if (node->exit != EXIT_RETURN)
            continue;
        Slots values = edge_arguments(code, &node->edges[0]);
        fact = fact_join(context, fact,
                         result < values.count ? function->summary.facts[values.items[result]]
                                               : UNKNOWN);
    }
    return fact;
}

const Type *refined_signature(Context *context, const Function *function)
{
    Types old_results = function_type_of(function->op)->results;
    Values parameters = block_arguments(op_body(function->op, 0));
    const Type **inputs = SCRATCH(context, const Type *, parameters.count);
    const Type **results = SCRATCH(context, const Type *, old_results.count);
    for (size_t i = 0; i < parameters.count; i++)
        inputs[i] = refined(context, function, parameters.items[i]->slot);
    for (uint32_t i = 0; i < old_results.count; i++)
        results[i] = type_refined(context, old_results.items[i], returned(context, function, i));
    return type_function(context, (Types){inputs, parameters.count},
                         (Types){results, old_results.count});
}

typedef struct Refinement {
    Rewrite *rewrite;
    Context *context;
    const Specialisation *specialisation;
    /* By slot. */
    const Type *const *old_types;
    /* What the facts allow, and which of the two types the value ends up with. */
    const Type **new_types, **final_types;
    /* A cast of the value to the other of its two types. */
    Value **casts;
    /* By step. */
    bool *needs_old_operands;
} Refinement;

/* The ops that were decoded. Casts that are inserted later are thus never visited. */
static void list_ops(Context *context, OpList *ops, const Region *region)
{
    EACH_BLOCK (block, region) {
        EACH_OP (op, block) {
            if (op->step)
                LIST_PUSH(&context->scratch, ops, op);
            for (size_t i = 0; i < own_region_count(op); i++)
                list_ops(context, ops, op_region(op, i));
        }
    }
}

/* Adds to some values the arguments of a block, and those of the blocks after it. */
static Values with_arguments(Context *context, Values values, const Block *first)
{
    ValueList all = {0};
    append_values(context, &all, values);
    for (const Block *block = first; block; block = block->next)
        append_values(context, &all, block_arguments(block));
    return LIST_AS(Values, all);
}

static Values definitions_of(Context *context, const Op *op)
{
    Values values = op_results(context, op);
    for (size_t i = 0; i < own_region_count(op); i++)
        values = with_arguments(context, values, op_body(op, i));
    return values;
}

static void set_types(Values values, const Type *const *by_slot)
{
    for (size_t i = 0; i < values.count; i++)
        values.items[i]->type = by_slot[values.items[i]->slot];
}

static void propose_types(Refinement *refinement, Values values)
{
    for (size_t i = 0; i < values.count; i++) {
        Slot slot = values.items[i]->slot;
        if (!refinement->new_types[slot])
            refinement->new_types[slot] =
                refined(refinement->context, refinement->rewrite->function, slot);
        values.items[i]->type = refinement->final_types[slot] = refinement->new_types[slot];
    }
}

static void keep_old_types(Refinement *refinement, Values values)
{
    for (size_t i = 0; i < values.count; i++)
        refinement->final_types[values.items[i]->slot] =
            refinement->old_types[values.items[i]->slot];
}

/* The first pass: every value takes its new type. */

static const Specialisation *callee_of(const Refinement *refinement, const Op *op)
{
    return refinement->specialisation->callees[op->step - 1];
}

static void propose(Refinement *refinement, const Op *op)
{
    const Specialisation *callee = callee_of(refinement, op);
    for (size_t i = 0; callee && i < op->result_count; i++)
        refinement->new_types[op->results[i].slot] = callee->type->results.items[i];
    if (callee)
        op_attributes(op)[0] = callee->reference;
    propose_types(refinement, definitions_of(refinement->context, op));
}

/* The second pass: the verifier says which ops can bear the new types. */

static bool is_return(const Refinement *refinement, const Op *op)
{
    return op_has(op, TERMINATOR) && op->extras->successor_count == 0 &&
           op_parent(op) == refinement->rewrite->function->op &&
           op->operand_count == refinement->specialisation->type->results.count;
}

static bool has_changed(const Refinement *refinement, const Op *op)
{
    bool is_changed = op_region_count(op) > 0;
    for (size_t i = 0; i < op->operand_count; i++)
        is_changed |= op->operands[i]->type != refinement->old_types[op->operands[i]->slot];
    for (size_t i = 0; i < op->result_count; i++)
        is_changed |= op->results[i].type != refinement->old_types[op->results[i].slot];
    return is_changed;
}

/* Those of its operands, and then of its results. */
static Types old_types_of(const Refinement *refinement, const Op *op)
{
    const Type **types =
        SCRATCH(refinement->context, const Type *, op->operand_count + op->result_count);
    for (size_t i = 0; i < op->operand_count; i++)
        types[i] = refinement->old_types[op->operands[i]->slot];
    for (size_t i = 0; i < op->result_count; i++)
        types[op->operand_count + i] = refinement->old_types[op->results[i].slot];
    return (Types){types, op->operand_count + op->result_count};
}

static bool is_valid(const Refinement *refinement, const Op *op)
{
    Module *module = refinement->rewrite->host.module;
    if (op->extras->expansion)
        return can_retype_defined(module, op, old_types_of(refinement, op));
    return !op_has(op, FOREIGN) && op_is_valid(module, op);
}

static bool has_decoded_terminator(const Block *block)
{
    return block->last && op_has(block->last, TERMINATOR | FOREIGN) && block->last->step;
}

static bool has_valid_terminators(const Refinement *refinement, const Region *region)
{
    EACH_BLOCK (block, region)
        if (has_decoded_terminator(block) && !is_return(refinement, block->last) &&
            !is_valid(refinement, block->last))
            return false;
    return true;
}

static void keep_terminators(Refinement *refinement, const Region *region)
{
    EACH_BLOCK (block, region)
        if (has_decoded_terminator(block))
            refinement->needs_old_operands[block->last->step - 1] = true;
}

static bool is_valid_with_regions(const Refinement *refinement, const Op *op)
{
    bool is_whole = is_valid(refinement, op);
    for (size_t i = 0; is_whole && i < own_region_count(op); i++)
        is_whole = has_valid_terminators(refinement, op_region(op, i));
    return is_whole;
}

/* A terminator is decided with the op that it belongs to. */
static void decide(Refinement *refinement, const Op *op)
{
    if (op_has(op, TERMINATOR) || callee_of(refinement, op) || !has_changed(refinement, op) ||
        is_valid_with_regions(refinement, op))
        return;
    Values results = op_results(refinement->context, op);
    keep_old_types(refinement, results);
    set_types(results, refinement->old_types);
    bool is_enough = is_valid_with_regions(refinement, op);
    set_types(results, refinement->new_types);
    if (is_enough)
        return;
    refinement->needs_old_operands[op->step - 1] = true;
    keep_old_types(refinement, definitions_of(refinement->context, op));
    for (size_t i = 0; i < own_region_count(op); i++)
        keep_terminators(refinement, op_region(op, i));
}

/* The last pass: casts make up the difference. */

static Value *cast_before(Refinement *refinement, Op *place, Value *value, const Type *type)
{
    Rewriter *rewriter = &refinement->rewrite->rewriter;
    rewriter->before = place;
    return build_cast(rewriter, value, type);
}

/* One cast, right after the definition, serves every use. */
static Value *shared_cast(Refinement *refinement, Op *user, Value *value, const Type *type)
{
    Op *place = value->is_argument ? value_block(value)->first : result_op(value)->next;
    if (value->type == type || !place)
        return cast_before(refinement, user, value, type);
    Value **cast = &refinement->casts[value->slot];
    return *cast = *cast ? *cast : cast_before(refinement, place, value, type);
}

/* NULL unless the op is a call of a specialisation, or a return. */
static const Type *const *signature_types(const Refinement *refinement, const Op *op)
{
    const Specialisation *callee = callee_of(refinement, op);
    if (callee)
        return callee->type->inputs.items;
    return is_return(refinement, op) ? refinement->specialisation->type->results.items : NULL;
}

static void cast_operands(Refinement *refinement, Op *op)
{
    const Type *const *wanted = signature_types(refinement, op);
    const Type *const *types = refinement->needs_old_operands[op->step - 1] ? refinement->old_types
                                                                            : refinement->new_types;
    Types old = op->extras->expansion ? old_types_of(refinement, op) : (Types){0};
    refinement->rewrite->rewriter.eval = &(Eval){.op = op};
    for (size_t i = 0; i < op->operand_count; i++) {
        Value *value = op->operands[i];
        op->operands[i] = wanted ? cast_before(refinement, op, value, wanted[i])
                                 : shared_cast(refinement, op, value, types[value->slot]);
    }
    if (op->extras->expansion)
        retype_kept_text(refinement->context, op, old);
}

void refine_types(Rewrite *rewrite)
{
    Context *context = rewrite->host.context;
    const Function *function = rewrite->function;
    const Code *code = function->code;
    Region *body = op_region(function->op, 0);
    Refinement refinement = {rewrite,
                             context,
                             function->specialisation,
                             code->types,
                             SCRATCH(context, const Type *, code->slot_count),
                             SCRATCH(context, const Type *, code->slot_count),
                             SCRATCH(context, Value *, code->slot_count),
                             SCRATCH(context, bool, code->step_count)};
    op_set_attr(function->op, "function_type", attr_type(context, function->specialisation->type));
    Values parameters = block_arguments(body->first);
    Values arguments = with_arguments(context, (Values){0}, body->first);
    OpList ops = {0};
    list_ops(context, &ops, body);
    propose_types(&refinement, arguments);
    for (size_t i = 0; i < parameters.count; i++)
        if (parameters.items[i]->type != function->specialisation->type->inputs.items[i])
            keep_old_types(&refinement, (Values){&parameters.items[i], 1});
    for (uint32_t i = 0; i < ops.count; i++)
        propose(&refinement, ops.items[i]);
    for (uint32_t i = 0; i < ops.count; i++)
        decide(&refinement, ops.items[i]);
    if (!has_valid_terminators(&refinement, body)) {
        keep_terminators(&refinement, body);
        keep_old_types(&refinement, with_arguments(context, (Values){0}, body->first->next));
    }
    set_types(arguments, refinement.final_types);
    for (uint32_t i = 0; i < ops.count; i++)
        set_types(definitions_of(context, ops.items[i]), refinement.final_types);
    for (uint32_t i = 0; i < ops.count; i++)
        cast_operands(&refinement, (Op *)ops.items[i]);
}
