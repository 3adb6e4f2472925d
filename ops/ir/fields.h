/* What an op's definition says of it: its name, its traits and its named fields. */
#pragma once

#include "ops/def/dialect.h"
#include "ops/def/signature.h"
#include "ops/def/spelling.h"
#include "ops/ir/ir.h"

/* NULL if there is no such op in a dialect that Pleat knows. */
const OpInfo *op_info(Module *module, String name);
/* The same, but a name that has no row stands for an op of which nothing is known. */
const OpInfo *op_info_foreign(Module *module, String name);
/* For an op that is kept as text, even if a row has its name. */
const OpInfo *op_info_kept(Module *module, String name);
/* The op in another spelling. For `clauses`, see spelling_compile. */
const OpInfo *op_info_spelled(Module *module, const Spelling *spelling, String clauses);

INLINE const char *op_name(const Op *op)
{
    return op->info->def.name;
}

INLINE bool op_is(const Op *op, const char *name)
{
    return op && string_is(op->info->name, name);
}

/* `dialect.`, for an op of a known dialect. */
INLINE String info_prefix(const OpInfo *info)
{
    return string_between(info->name.bytes, strchr(info->name.bytes, '.') + 1);
}

/* Whether it has any of these traits. */
INLINE bool op_has(const Op *op, Traits traits)
{
    return op->info->def.traits & traits;
}

/* The op that defines a value, if it has that name. */
INLINE Op *defined_by(const Value *value, const char *name)
{
    return op_is(value_definition(value), name) ? result_op(value) : NULL;
}

/* Whether the values in it may be used before they are defined. */
INLINE bool region_is_graph(const Region *region)
{
    return op_has(region->op, GRAPH | FOREIGN) && region->first == region->last &&
           !region->op->extras->expansion;
}

/* Fields by their names in the signature. The length of a literal is known when compiling. */

Values op_group_named(const Op *op, String name);
const Attr *op_attr_named(const Op *op, String name);

/* Empty if the op has no such group. */
INLINE Values op_group(const Op *op, const char *name)
{
    return op_group_named(op, string_of(name));
}

/* The first of a group; NULL if it is empty. */
INLINE Value *op_operand(const Op *op, const char *name)
{
    Values group = op_group(op, name);
    return group.count > 0 ? group.items[0] : NULL;
}

/* Declared or not; NULL if it is absent. */
INLINE const Attr *op_attr(const Op *op, const char *name)
{
    return op_attr_named(op, string_of(name));
}

/* The attribute that a constant op stands for. NULL for any other op, and for one without. */
INLINE const Attr *constant_attribute(const Op *op)
{
    bool has_value = op_has(op, CONSTANT) && op->info->signature->attributes.count > 0;
    return has_value ? op_attributes(op)[0] : NULL;
}

/* Replaces an attribute that the form declares. NULL removes it. */
void op_set_attr(Op *op, const char *name, const Attr *attr);

INLINE const Type *function_type_of(const Op *function)
{
    return op_attr(function, "function_type")->type;
}

/* Of the attribute that is declared first, without a search by name. */
INLINE Integers op_first_integers(const Op *op)
{
    return op_attributes(op)[0]->integers;
}

INLINE Integers op_integers(const Op *op, const char *name)
{
    return attr_integers(op_attr(op, name));
}

INLINE int64_t op_number(const Op *op, const char *name)
{
    return attr_number(op_attr(op, name));
}

/* Fields by their descriptions. */

INLINE Values field_operands(const Op *op, const Field *field)
{
    if (field->is_fixed)
        return (Values){op->operands + field->number, 1};
    const uint32_t *ends = op->extras->group_ends;
    if (ends) {
        uint32_t first = field->number > 0 ? ends[field->number - 1] : 0;
        return (Values){op->operands + first, ends[field->number] - first};
    }
    Span span = field_span(op->info->signature->operands, field, op->operand_count);
    return (Values){op->operands + span.first, span.count};
}

/* The operands, results, regions or successors of the op that belong to a field. */
Span field_in_general(const Op *op, const Field *field);

INLINE Span field_in(const Op *op, const Field *field)
{
    return field->is_fixed ? (Span){field->number, 1} : field_in_general(op, field);
}

INLINE const Type *field_type_at(const Op *op, const Field *field, uint32_t index)
{
    return field->kind == FIELD_OPERAND ? op->operands[index]->type : op->results[index].type;
}
