/* Finds which elements of its operands any op read, in order to write one element.
 *
 * The op's kernel is run again while a journal records its copies, maps and nests: see observer.h.
 * Then a mark is put on the element, and is carried back through the journal, from each target to
 * its sources, until it rests on operands. */
#pragma once

#include "attrs/array/observer.h"

typedef struct Journal Journal;

/* It is the context's observer until it is stopped, and lasts until it is freed. */
Journal *journal_start(Context *context);
void journal_stop(Journal *journal);
void journal_free(Journal *journal);

/* These two say what is asked about: an element, or a scalar that the kernel has given. The second
 * is false if that was not taken from an array. */
void journal_mark(Journal *journal, const Array *element);
bool journal_mark_scalar(Journal *journal, Fact scalar);

/* False if some mark is lost, because the kernel wrote that element in some other way. `operands`
 * are the facts that the kernel was given. */
bool journal_carry_back(Journal *journal, const Fact *operands, size_t count);

/* What the marks have come to rest on. */
bool journal_has_marks(const Journal *journal, const Array *array);
bool journal_is_marked(const Journal *journal, const Array *array, int64_t place);
bool journal_used_scalar(const Journal *journal, Fact scalar);
