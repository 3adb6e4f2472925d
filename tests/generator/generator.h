/* A seeded generator of valid programs, and the properties that each of them must have. */
#pragma once

#include "attrs/support/context.h"
#include "interp/pleat.h"

/* The program for a seed, in scratch memory. Its one public function is `@f_SEED`, unless it is
 * `for_runner`: then `@main_SEED` calls that on constants, and all of its ops lower to LLVM. */
String generate_program(Context *context, uint64_t seed, bool for_runner);

/* The same for a program of loops and accesses, which is meant for narrow_index_bits. */
String generate_loops(Context *context, uint64_t seed);

INLINE unsigned narrow_index_bits(uint64_t seed)
{
    return 4 + seed / 3 % 3;
}

typedef struct Examination {
    /* Empty if every property holds. */
    char fault[1024];
    /* On how many inputs the program was defined. */
    int defined_count;
    /* How many times a run came to an access that was said to be in bounds. */
    int64_t proved_count;
} Examination;

/* The text must end in a NUL. The properties of compiled code are checked if the options ask for
 * such code, which takes much longer. */
Examination examine_program(String text, uint64_t seed, pleat_options options);
