/* The checks that op definitions build their verifiers from. */
#pragma once

#include "ops/ir/fields.h"

struct Verify {
    Context *context;
    Module *module;
    /* The op that messages blame. */
    const Op *op;
};

/* `'dialect.name' op MESSAGE` */
_Noreturn void fail_op(Context *context, Status status, Position position, const OpInfo *info,
                       const char *format, va_list arguments);
/* The same for an op that has been made, whose location the failure then has too. */
_Noreturn void fail_at_op(Context *context, Status status, const Op *op, const char *format,
                          va_list arguments);

_Noreturn void reject(const Verify *verify, const char *format, ...) PRINTF_LIKE(2);

/* The message's arguments are only evaluated when the condition fails. */
#define REQUIRE(verify, condition, ...) ((condition) ? (void)0 : reject(verify, __VA_ARGS__))

/* The rules of an op that defines a symbol. */
void verify_symbol(const Verify *verify, const Op *op);

/* In these, `what` is the subject of the message: "the result", "the yielded values". */
void require_type(const Verify *verify, const char *what, const Type *found, const Type *expected);
void require_types(const Verify *verify, const char *what, Values found, Types expected);
/* The types of `found` are those of the op's results. */
void require_result_types(const Verify *verify, const char *what, Values found);
void require_count(const Verify *verify, const char *what, size_t found, size_t expected);
/* That each is an axis of that rank, and that none is there twice. */
void require_axes(const Verify *verify, const char *what, Integers axes, int rank);
/* Each of 0 to rank - 1, once. */
void require_permutation(const Verify *verify, const char *what, Integers axes, size_t rank);
