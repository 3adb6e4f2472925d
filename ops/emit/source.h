/* The parts of the C that are the same for every module. */
#pragma once

#include "ops/scalar/meaning.h"

/* What each file opens with. */
void put_preamble(Text *text, bool has_halves);

/* A line of the .def files, as expressions of the carrier in preamble.h. */
typedef struct MeaningText {
    /* NULL for a meaning that has no such condition. */
    const char *defined;
    const char *result;
} MeaningText;

extern const MeaningText meaning_texts[MEANING_COUNT];
