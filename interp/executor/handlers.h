/* The handlers of the fast loop, by number. */
#pragma once

#include "ops/scalar/meaning.h"

typedef enum HandlerId {
    HANDLE_SLOW_PATH,
    HANDLE_COUNT,
    HANDLE_PASS,
    HANDLE_GUARD,
    HANDLE_CONSTANT,
    HANDLE_MOVE,
    HANDLE_JUMP,
    HANDLE_BRANCH,
    HANDLE_NEXT,
    HANDLE_ITERATION,
    HANDLE_IN_BOUNDS,
    HANDLE_CALL,
    HANDLE_RETURN,
    HANDLE_LOAD,
    HANDLE_STORE,
    HANDLE_ADDRESS_LOAD,
    HANDLE_ADDRESS_STORE,
    HANDLE_SELECT,
    HANDLE_EXTEND_SIGN,
    HANDLE_KEEP_LOW_BITS,
    /* Any other scalar step on words. */
    HANDLE_SCALAR,
    /* Add a Meaning to one of these. The first is for integers and for f64. */
    HANDLE_MEANING,
    HANDLE_MEANING_OF_SINGLES = HANDLE_MEANING + MEANING_COUNT,
} HandlerId;
