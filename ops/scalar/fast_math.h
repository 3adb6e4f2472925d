/* The bits of `#arith.fastmath`. */
#pragma once

typedef enum FastMath {
    FAST_REASSOC = 1 << 0,
    FAST_NNAN = 1 << 1,
    FAST_NSZ = 1 << 3,
    FAST_CONTRACT = 1 << 5,
} FastMath;
