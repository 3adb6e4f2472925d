/* The handlers of the fast loop, by number. */
#pragma once

#include "ops/scalar/meaning.h"

/* Each scalar meaning has a handler for each of these. A float is 32 or 64 bits wide. */
typedef enum Variant {
    AT_64,
    AT_32,
    /* Any width of a word, with any flags. */
    AT_ANY,
    /* A comparison, and the branch on it that follows. */
    BRANCH_AT_64,
    BRANCH_AT_32,
    BRANCH_AT_ANY,
    VARIANT_COUNT,
} Variant;

/* Arithmetic leaves its result in a register as well as in its slot. So each of those handlers has
 * three ways in: it takes neither operand from that register, or the first, or the second. */
typedef enum Carry { CARRIES_NEITHER, CARRIES_A, CARRIES_B, CARRY_COUNT } Carry;

/* An access has a handler for each of these ranks, and for elements of 1, 2, 4 and 8 bytes. */
typedef enum AccessRank { RANK_ANY, RANK_1, RANK_2, ACCESS_RANKS } AccessRank;

typedef enum Handler {
    HANDLE_CAREFULLY,
    HANDLE_COUNT,
    HANDLE_GUARD,
    HANDLE_CONSTANT,
    HANDLE_MOVE,
    HANDLE_MOVE_TWICE,
    HANDLE_MOVE_AND_JUMP,
    HANDLE_JUMP,
    HANDLE_BRANCH,
    HANDLE_NEXT,
    HANDLE_NEXT_64,
    HANDLE_CALL,
    HANDLE_RETURN,
    HANDLE_SELECT,
    HANDLE_EXTEND_SIGN,
    HANDLE_KEEP_LOW_BITS,
    HANDLE_CONVERT,
    FIRST_LOAD,
    FIRST_STORE = FIRST_LOAD + 4 * ACCESS_RANKS,
    FIRST_SCALAR = FIRST_STORE + 4 * ACCESS_RANKS,
    HANDLER_COUNT = FIRST_SCALAR + MEANING_COUNT * VARIANT_COUNT * CARRY_COUNT,
} Handler;

#define SCALAR_HANDLER(meaning, variant) \
    (FIRST_SCALAR + ((meaning)*VARIANT_COUNT + (variant)) * CARRY_COUNT)
#define ACCESS_HANDLER(first, rank, size_log) ((first) + 4 * (rank) + (size_log))
