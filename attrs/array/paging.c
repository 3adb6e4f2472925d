#include "attrs/array/paging.h"

/* An array of the second size has pages of its own: see blocks.c. */
enum { SMALLEST_INPUT = 256 << 20, SMALLEST_ARRAY = HUGE_PAGE / 2 };

void page_from_input(Context *context, String text)
{
    context->paged_input = text;
}

bool is_paging(const Context *context)
{
    return context->parent->paged_input.length >= SMALLEST_INPUT;
}

void page_out_input(const Context *context, String bytes)
{
    String input = context->parent->paged_input;
    size_t start = (uintptr_t)bytes.bytes - (uintptr_t)input.bytes;
    if (start >= input.length)
        return;
    /* Reading a page brings in those around it too. */
    size_t first = start > HUGE_PAGE ? start - HUGE_PAGE : 0;
    size_t ahead = is_paging(context) ? HUGE_PAGE : 0;
    size_t end = (size_t)smaller((int64_t)(start + bytes.length + ahead), (int64_t)input.length);
    if (bytes.length >= SMALLEST_ARRAY / 16)
        drop_file_pages(input.bytes + first, end - first);
}

void page_out_all_input(const Context *context)
{
    page_out_input(context, context->parent->paged_input);
}

/* Another thread may be reading a permanent array, so that one is not moved. */
void page_out(const Context *context, const Array *array)
{
    Storage *storage = array->storage;
    if (!is_paging(context) || storage->is_buffer)
        return;
    bool is_own = storage->object.references != PERMANENT && !storage->is_lent;
    if (is_own && !storage->is_in_file && storage->size >= SMALLEST_ARRAY)
        storage->is_in_file = move_pages_to_file(storage->bytes, storage->size);
    else if (storage->is_in_file)
        drop_file_pages(storage->bytes, storage->size);
    else
        page_out_input(context, (String){(const char *)storage->bytes, storage->size});
}
