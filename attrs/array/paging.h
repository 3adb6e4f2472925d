/* Keeps the weights of a large model out of memory while they are not in use.
 *
 * This is on only while the input is a mapped file. Its pages are given back once they have been
 * read. If it is huge, a large array that is made moves to an unnamed temporary
 * file, at the same address. Either is read in again when it is touched, so no other code needs to
 * know. */
#pragma once

#include "attrs/array/array.h"

/* The text must be a mapping of a file that is never written. */
void page_from_input(Context *context, String text);
/* Whether the input is so large that arrays move to files. */
bool is_paging(const Context *context);

/* Does nothing unless the bytes lie in the input. */
void page_out_input(const Context *context, String bytes);
/* For when much of its code has been read, or printed. */
void page_out_all_input(const Context *context);
/* Call it when the array has been made or read. */
void page_out(const Context *context, const Array *array);
