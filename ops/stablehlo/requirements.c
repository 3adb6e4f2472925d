#include "ops/stablehlo/requirements.h"

#include "ops/stablehlo/stablehlo.h"

static bool elements_compatible(const Type *a, const Type *b)
{
    return a->element == b->element || a->element->kind == TYPE_OPAQUE ||
           b->element->kind == TYPE_OPAQUE;
}

static bool types_compatible(const Type *a, const Type *b)
{
    if (a->kind == TYPE_TENSOR && b->kind == TYPE_TENSOR)
        return elements_compatible(a, b) && type_shapes_compatible(a, b);
    return a == b;
}

void require_compatible(const Verify *verify, const char *what, const Type *found,
                        const Type *expected)
{
    REQUIRE(verify, types_compatible(found, expected), "expects %s to fit the type '%s', not '%s'",
            what, type_text(expected), type_text(found));
}

void require_all_compatible(const Verify *verify, const char *what, Values found, Types expected)
{
    require_count(verify, what, found.count, expected.count);
    for (size_t i = 0; i < found.count; i++)
        REQUIRE(verify, types_compatible(found.items[i]->type, expected.items[i]),
                "expects #%zu of the %s to fit the type '%s', not '%s'", i, what,
                type_text(expected.items[i]), type_text(found.items[i]->type));
}

void require_passable(const Verify *verify, const char *what, Values found, Types expected)
{
    require_all_compatible(verify, what, found, expected);
    for (size_t i = 0; i < found.count; i++) {
        const Type *type = found.items[i]->type;
        const Type *wanted = expected.items[i];
        REQUIRE(verify,
                type == wanted || (type->kind == TYPE_TENSOR && type->element == wanted->element &&
                                   type->rank == wanted->rank),
                "expects #%zu of the %s to have type '%s', not '%s'", i, what, type_text(wanted),
                type_text(type));
    }
}

void require_like_elements(const Verify *verify, const Type *a, const Type *b)
{
    REQUIRE(verify, elements_compatible(a, b), "expects '%s' and '%s' to have one element type",
            type_text(a), type_text(b));
}

void require_scalar(const Verify *verify, const char *what, const Type *type)
{
    REQUIRE(verify, type->kind == TYPE_TENSOR && type->rank == 0,
            "expects %s to be a tensor of rank 0, not '%s'", what, type_text(type));
}

void require_integer_elements(const Verify *verify, const char *what, const Type *type)
{
    REQUIRE(verify, domain_of(type) == SIGNED_INTEGERS || domain_of(type) == UNSIGNED_INTEGERS,
            "expects integers as %s, not '%s'", what, type_text(type));
}

void require_axes(const Verify *verify, const char *what, Integers axes, int rank)
{
    uint64_t seen = 0;
    for (size_t i = 0; i < axes.count; i++) {
        int64_t axis = axes.items[i];
        REQUIRE(verify, axis >= 0 && axis < (rank == UNRANKED ? MAX_RANK : rank),
                "has %lld in %s, which is not an axis", (long long)axis, what);
        REQUIRE(verify, !(seen >> axis & 1), "has the axis %lld twice in %s", (long long)axis,
                what);
        seen |= 1ULL << axis;
    }
}

void require_rank(const Verify *verify, const char *what, const Type *type, size_t rank)
{
    REQUIRE(verify, type->rank == (int)rank, "expects %s to have rank %zu, not the type '%s'", what,
            rank, type_text(type));
}

void require_integers(const Verify *verify, const char *what, const Type *type, Integers extents)
{
    require_integer_elements(verify, what, type);
    REQUIRE(verify, integers_equal(type_extents(type), extents),
            "expects %s to be integers with the extents %s, not '%s'", what,
            integers_text(verify->context, extents), type_text(type));
}

void require_ranked_tensors(const Verify *verify)
{
    const Op *op = verify->op;
    for (size_t i = 0; i < op_value_count(op); i++) {
        const Type *type = op_value_type(op, i);
        REQUIRE(verify, type->kind == TYPE_TENSOR && type_is_ranked(type),
                "expects ranked tensors, not '%s'", type_text(type));
    }
}

void verify_same_rank(Verify *verify, const Op *op)
{
    require_count(verify, "axes of its result", result_rank(op), operand_rank(op, 0));
}

void require_axis(const Verify *verify, const char *name, size_t rank)
{
    int64_t axis = op_number(verify->op, name);
    require_axes(verify, name, (Integers){&axis, 1}, (int)rank);
}
