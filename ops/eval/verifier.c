#include "ops/eval/verifier.h"

#include "attrs/support/thread_pool.h"
#include "ops/eval/rule.h"
#include "ops/ir/cfg.h"
#include "ops/ir/chunks.h"

static void check_parent(const Verify *verify, const char *names)
{
    const Op *parent = op_parent(verify->op);
    REQUIRE(verify, parent && lists_word(names, parent->info->name),
            "must be directly inside one of: %s", names);
}

static void check_derived(const Verify *verify, const Op *op, const Field *field, Span span)
{
    const Field *source = field->source;
    Span sources = field_in(op, source);
    if (source->arity == MANY && field->arity == MANY)
        require_count(verify, field->name, span.count, sources.count);
    for (uint32_t n = 0; n < span.count && sources.count > 0; n++) {
        uint32_t at = sources.first + (source->arity == MANY ? n : 0);
        const Type *expected = field_type_at(op, source, at);
        if (field->derivation != SAME_TYPE)
            expected = derive_type(verify->context, field->derivation, expected);
        const Type *found = field_type_at(op, field, span.first + n);
        REQUIRE(verify, found == expected, "expects '%s' to have type '%s', not '%s'", field->name,
                expected ? type_text(expected) : "none", type_text(found));
    }
}

INLINE bool is_plainly_right(const Op *op, const Field *field)
{
    const Field *source = field->source;
    if (!field->is_fixed)
        return false;
    const Type *type = field_type_at(op, field, field->number);
    if (!source)
        return type_meets(type, &field->constraint);
    return field->derivation == SAME_TYPE && source->is_fixed &&
           type == field_type_at(op, source, source->number);
}

INLINE void check_types(const Verify *verify, const Op *op, Fields fields)
{
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        if (is_plainly_right(op, field))
            continue;
        Span span = field_in(op, field);
        if (field->source) {
            check_derived(verify, op, field, span);
            continue;
        }
        for (uint32_t n = 0; n < span.count; n++) {
            const Type *type = field_type_at(op, field, span.first + n);
            REQUIRE(verify, type_meets(type, &field->constraint),
                    "expects '%s' to be %.*s, not '%s'", field->name, SPREAD(field->demand),
                    type_text(type));
        }
    }
}

static void check_same_container(const Verify *verify, const Type *type, const Type *model)
{
    REQUIRE(verify,
            type == model || (type->kind == model->kind && type_shapes_compatible(type, model)),
            "works element by element, but '%s' and '%s' differ in shape", type_text(type),
            type_text(model));
}

static void check_elementwise(const Verify *verify, const Op *op)
{
    const Type *model = op_type(op);
    bool has_shaped_operand = false;
    for (size_t i = 0; i < op->operand_count; i++) {
        const Type *type = op->operands[i]->type;
        has_shaped_operand |= type_is_shaped(type);
        if (type_is_shaped(type))
            check_same_container(verify, type, model);
    }
    REQUIRE(verify, has_shaped_operand || !type_is_shaped(model),
            "has scalar operands, so its result cannot be '%s'", type_text(model));
}

INLINE bool is_earlier_in_block(const Value *value, const Op *op)
{
    return value_block(value) == op->block && op->block->is_numbered &&
           (value->is_argument || result_op(value)->order < op->order);
}

/* Any terminator that only hands values on may: JAX ends some with `stablehlo.return`. */
static bool ends_function(const Op *op)
{
    return op_has(op, TERMINATOR) && !op->info->def.flow && op_has(op_parent(op), FUNCTION);
}

static void check_uses(const Verify *verify, const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++) {
        const Value *value = op->operands[i];
        REQUIRE(verify,
                is_earlier_in_block(value, op) || value_dominates(verify->context, value, op),
                "uses %.*s (operand #%zu), whose definition does not dominate it",
                SPREAD(value_name(verify->context, value)), i);
    }
    for (size_t i = 0; i < op->extras->successor_count; i++)
        REQUIRE(verify, op->extras->successors[i] != op->block->region->first,
                "branches to the entry block of its region");
    bool must_be_last = op_has(op, TERMINATOR) || op->extras->successor_count > 0;
    REQUIRE(verify, !must_be_last || !op->next, "must be the last op in its block");
    if (ends_function(op))
        require_types(verify, "returned values", op_operands(op),
                      function_type_of(op_parent(op))->results);
}

static void check_block_end(const Verify *verify, const Op *op, const Block *block)
{
    bool is_alone = block->region->first == block->region->last;
    if (is_alone && op_has(op, NO_TERMINATOR | FOREIGN))
        return;
    if (!block->last || !op_has(block->last, TERMINATOR | FOREIGN))
        fail(verify->context, STATUS_INVALID, block->last ? block->last->position : block->position,
             "this block of '%s' does not end in a terminator", op_name(op));
    const char *terminator = op->info->def.schema->terminator;
    REQUIRE(verify, !terminator || op_is(block->last, terminator),
            "expects its blocks to end in '%s', not '%s'", terminator, op_name(block->last));
}

static void check_regions(const Verify *verify, const Op *op)
{
    Fields fields = op->info->signature->regions;
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        Span span = field_in(op, field);
        for (uint32_t n = 0; n < span.count; n++) {
            const Region *region = op_region(op, span.first + n);
            bool is_single =
                region->first ? region->first == region->last : field->arity == OPTIONAL;
            REQUIRE(verify, is_single || !field->is_single_block,
                    "expects its region '%s' to have one block", field->name);
            EACH_BLOCK (block, region)
                check_block_end(verify, op, block);
        }
    }
}

static void check_dialect_attributes(Verify *verify, const Op *op)
{
    EACH_DIALECT (dialect, verify->context)
        if (dialect->verify_attributes)
            dialect->verify_attributes(verify, op);
}

static void check_op(Op *op, void *data)
{
    Verify *verify = data;
    const OpDef *def = &op->info->def;
    Temporaries mark = temporaries_mark(verify->context);
    verify->op = op;
    check_types(verify, op, op->info->signature->operands);
    check_types(verify, op, op->info->signature->results);
    if (op_has(op, ELEMENTWISE))
        check_elementwise(verify, op);
    if (op->block)
        check_uses(verify, op);
    if (op_has(op, FUNCTION | SYMBOL_TABLE) || (op->block && op_has(op_parent(op), SYMBOL_TABLE)))
        verify_symbol(verify, op);
    if (op_region_count(op) > 0)
        check_regions(verify, op);
    if (op->extras->discardable)
        check_dialect_attributes(verify, op);
    if (def->parents)
        check_parent(verify, def->parents);
    if (def->schema->verify)
        def->schema->verify(verify, op);
    if (def->verify)
        def->verify(verify, op);
    if (def->shape && !op_has(op, CHECKS_ITSELF))
        verify_by_rule(verify, def->shape);
    temporaries_drop(verify->context, mark);
}

void verify_op(Module *module, const Op *op)
{
    op_walk((Op *)op, check_op, &(Verify){module->context, module, op});
}

static void check_alone(void *data)
{
    check_op((Op *)((Verify *)data)->op, data);
}

bool op_is_valid(Module *module, const Op *op)
{
    return attempt(module->context, check_alone, &(Verify){module->context, module, op}) ==
           STATUS_OK;
}

typedef struct Verifying {
    const Module *module;
    OpChunks chunks;
} Verifying;

static void verify_chunk(Context *context, size_t index, void *data)
{
    const Verifying *verifying = data;
    Module view = module_for_worker(verifying->module, context);
    EACH_IN_CHUNK (op, verifying->chunks.items[index])
        verify_op(&view, op);
}

void verify_module(Module *module)
{
    check_op(module->top, &(Verify){module->context, module});
    Verifying verifying = {module, module_chunks(module)};
    share_jobs(module->context, verifying.chunks.count, verify_chunk, &verifying);
}
