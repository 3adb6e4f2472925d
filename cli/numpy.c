/* NumPy files as arguments and results. The library knows the format, and this the file system. */
#include <stdlib.h>

#include "cli/cli.h"

bool load_argument_files(pleat_argument *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (arguments[i].text[0] != '@')
            continue;
        Input input;
        bool is_read = read_input(++arguments[i].text, &input);
        arguments[i].npy = (pleat_bytes){input.bytes, input.length};
        if (!is_read)
            return false;
    }
    return true;
}

void free_argument_files(const pleat_argument *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free((void *)arguments[i].npy.bytes);
}

typedef struct ResultFiles {
    const char *prefix;
    char path[FILENAME_MAX];
} ResultFiles;

static const char *save_result(void *target, size_t result, pleat_bytes header,
                               pleat_bytes elements)
{
    ResultFiles *files = target;
    int length = snprintf(files->path, sizeof files->path, "%s%zu.npy", files->prefix, result);
    if (length >= (int)sizeof files->path) {
        complain("the prefix of --npy is too long");
        return NULL;
    }
    Output output;
    if (!open_output(files->path, &output))
        return NULL;
    fwrite(header.bytes, 1, header.length, output.stream);
    fwrite(elements.bytes, 1, elements.length, output.stream);
    return close_output(&output, true) ? files->path : NULL;
}

pleat_status run_into_files(const Request *request, pleat_module *module, pleat_sink output)
{
    ResultFiles files = {.prefix = request->npy_prefix};
    return pleat_run_and_save(module, &request->call, output, (pleat_saver){save_result, &files});
}
