#include "ops/ir/verify.h"

#include <stdio.h>

#include "ops/ir/location.h"
#include "ops/ir/symbol_table.h"

void fail_op(Context *context, Status status, Position position, const OpInfo *info,
             const char *format, va_list arguments)
{
    char message[sizeof context->failure.message];
    vsnprintf(message, sizeof message, format, arguments);
    fail(context, status, position, "'%s' op %s", info->def.name, message);
}

void fail_at_op(Context *context, Status status, const Op *op, const char *format,
                va_list arguments)
{
    Failure failure = {status, op->position, .location = op_location(op)};
    snprintf(failure.message, sizeof failure.message / 2, "'%s' op ", op->info->def.name);
    size_t start = strlen(failure.message);
    vsnprintf(failure.message + start, sizeof failure.message - start, format, arguments);
    context->failure = failure;
    fail_again(context);
}

void reject(const Verify *verify, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_op(verify->context, STATUS_INVALID, verify->op, format, arguments);
}

void require_type(const Verify *verify, const char *what, const Type *found, const Type *expected)
{
    REQUIRE(verify, found == expected, "expects %s to have type '%s', not '%s'", what,
            type_text(expected), type_text(found));
}

void require_count(const Verify *verify, const char *what, size_t found, size_t expected)
{
    REQUIRE(verify, found == expected, "expects the number of %s to be %zu, not %zu", what,
            expected, found);
}

void require_types(const Verify *verify, const char *what, Values found, Types expected)
{
    require_count(verify, what, found.count, expected.count);
    for (size_t i = 0; i < found.count; i++)
        REQUIRE(verify, found.items[i]->type == expected.items[i],
                "expects #%zu of the %s to have type '%s', not '%s'", i, what,
                type_text(expected.items[i]), type_text(found.items[i]->type));
}

void require_result_types(const Verify *verify, const char *what, Values found)
{
    require_types(verify, what, found, op_result_types(verify->context, verify->op));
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

void require_permutation(const Verify *verify, const char *what, Integers axes, size_t rank)
{
    uint64_t seen = 0;
    for (size_t i = 0; i < axes.count; i++)
        if (axes.items[i] >= 0 && axes.items[i] < smaller((int64_t)rank, MAX_RANK))
            seen |= 1ULL << axes.items[i];
    REQUIRE(verify, axes.count == rank && (size_t)__builtin_popcountll(seen) == rank,
            "expects %s to be a permutation of %zu axes", what, rank);
}

void verify_symbol(const Verify *verify, const Op *op)
{
    String name = symbol_name(op);
    if (!name.bytes || op->extras->kept)
        return;
    const Op *parent = op_parent(op);
    if (parent && op_has(parent, SYMBOL_TABLE))
        REQUIRE(verify, symbol_in(verify->context, parent, name) == op,
                "defines the symbol '@%.*s' again", SPREAD(name));
    if (op_has(op, FOREIGN))
        return;
    REQUIRE(verify, !parent || op_has(parent, SYMBOL_TABLE | FOREIGN),
            "is a symbol outside a symbol table");
    const Attr *visibility = op_attr(op, "sym_visibility");
    REQUIRE(verify,
            !visibility || string_is(visibility->text, "public") ||
                string_is(visibility->text, "private") || string_is(visibility->text, "nested"),
            "expects a visibility of public, private or nested");
}
