/* Which op stands for a constant, or a cast, of each type. */
#include "ops/eval/rewriter.h"
#include "ops/syntax/patterns.h"

/* A view may stand for far more elements than it holds, and printing it would spell them out. */
static bool is_affordable(const Array *array, int64_t growth)
{
    int64_t size = size_multiply(array_count(array), array->element->size);
    return array_is_splat(array) ||
           (size >= 0 && size <= larger(SMALL_CONSTANT, growth * (int64_t)array->storage->size));
}

static bool is_all_poison(const Array *array)
{
    return array_has_poison(array) && array_is_uniform(array);
}

/* A tensor of poison is most often `tensor.empty`, which later passes expect to find. */
static bool can_build_array(const Type *type, const Array *array, int64_t growth)
{
    if (type->kind == TYPE_SHAPE)
        return !array_has_poison(array);
    if (!type_is_aggregate(type) || array->element->kind == TYPE_VECTOR ||
        type_has_foreign_encoding(type))
        return false;
    if (array_has_poison(array))
        return type->kind == TYPE_VECTOR && is_all_poison(array);
    return (!type->scalable || array_is_uniform(array)) && is_affordable(array, growth);
}

/* Of the dialects whose constants may stand anywhere. NULL if none has an op for it. */
static const Dialect *common_dialect(const Context *context, const Type *type, Fact value)
{
    EACH_DIALECT (dialect, context)
        if (dialect->constant_op && !dialect->home && dialect->constant_op(type, value))
            return dialect;
    return NULL;
}

static bool suits_home(const Module *module, const Type *type, Fact value)
{
    return module->home_dialect && module->home_dialect->constant_op(type, value);
}

/* The op that the user has defined for it, or NULL. */
static const OpInfo *users_constant(const Module *module, const Type *type, Fact value)
{
    bool has_literal =
        fact_is_number(value) || (value.kind == FACT_ARRAY && !array_has_poison(value.array));
    for (uint32_t i = 0; has_literal && i < module->constant_ops.count; i++)
        if (is_type_or_elements(module->context, module->constant_ops.items[i].pattern, type))
            return module->constant_ops.items[i].info;
    return NULL;
}

bool can_build_constant(const Module *module, const Type *type, Fact fact)
{
    if (fact.kind == FACT_ARRAY && !can_build_array(type, fact.array, module->growth))
        return false;
    if (UNLIKELY(type_is_defined(type)))
        return users_constant(module, type, fact) &&
               (!type_is_shaped(type) || type_is_static(type));
    bool is_scalar = fact_is_number(fact) || (fact.kind == FACT_POISON && !type_is_shaped(type));
    return (is_scalar || fact.kind == FACT_ARRAY) &&
           (common_dialect(module->context, type, fact) || suits_home(module, type, fact));
}

/* A functional dialect borrows its calls and returns, so they count as its own. */
static bool builds_at_home(const Rewriter *rewriter, const Type *type, Fact value)
{
    if (!suits_home(rewriter->module, type, value))
        return false;
    const Op *origin = rewriter->eval->op;
    return (origin->info->dialect && origin->info->dialect->home) ||
           (op_has(origin, CALLS | TERMINATOR) && rewriter->module->home_dialect->is_functional) ||
           !common_dialect(rewriter->context, type, UNKNOWN);
}

Value *build_cast(Rewriter *rewriter, Value *value, const Type *type)
{
    if (value->type == type)
        return value;
    const Dialect *caster =
        builds_at_home(rewriter, type, UNKNOWN) ? rewriter->module->home_dialect : NULL;
    EACH_DIALECT (dialect, rewriter->context)
        if (!caster && dialect->cast_op && !dialect->home && dialect->cast_kind == type->kind)
            caster = dialect;
    return build(rewriter, caster->cast_op, VALUES(value), type);
}

static Value *build_exactly(Rewriter *rewriter, const Type *type, Fact fact)
{
    Context *context = rewriter->context;
    bool is_users =
        type_is_defined(type) || (rewriter->eval->op->extras->expansion && !type_is_shaped(type));
    const OpInfo *info = is_users ? users_constant(rewriter->module, type, fact) : NULL;
    if (info) {
        OpState *state = op_state_of(rewriter->module, info, rewriter->eval->op->position);
        state->location = rewriter->eval->op->extras->location;
        add_attr(state, "value", attr_constant(context, type, fact));
        return op_result(rewriter_insert(rewriter, state), 0);
    }
    const Dialect *dialect = builds_at_home(rewriter, type, fact)
                                 ? rewriter->module->home_dialect
                                 : common_dialect(context, type, fact);
    OpState *state = new_op_state(rewriter, dialect->constant_op(type, fact));
    if (fact.kind != FACT_POISON)
        add_field_attr(state, &state->info->signature->attributes.items[0],
                       (dialect->constant_attr ?: attr_constant)(context, type, fact));
    set_all_results(state, (Types){&type, 1});
    return op_result(rewriter_insert(rewriter, state), 0);
}

Value *build_constant(Rewriter *rewriter, const Type *type, Fact fact)
{
    Context *context = rewriter->context;
    if (fact.kind != FACT_ARRAY || !type_is_shaped(type))
        return build_exactly(rewriter, type, fact);
    const Array *array = fact.array;
    if (array_has_poison(array))
        return build_exactly(rewriter, type, POISON);
    const Type *exact =
        type_is_static(type) ? type : type_with_extents(context, type, array_extents(array));
    /* That is how it would be read back, and folds can tell more of a splat. */
    if (!array_is_splat(array) && array_is_uniform(array))
        fact = fact_array(array_splat(context, array->element, array_extents(array),
                                      array_nth(context, array, 0)));
    return build_cast(rewriter, build_exactly(rewriter, exact, fact), type);
}

Value *build_index(Rewriter *rewriter, int64_t index)
{
    Context *context = rewriter->context;
    return build_constant(rewriter, type_index(context), fact_index(context, index));
}
