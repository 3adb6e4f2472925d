/* NumPy files as arguments and results. The library knows the format, and this the file system. */
#include "cli/support/cli.h"

pleat_status load_argument_files(pleat_argument *arguments, size_t count)
{
    pleat_status status = PLEAT_OK;
    for (size_t i = 0; i < count && status == PLEAT_OK; i++) {
        if (arguments[i].text[0] != '@')
            continue;
        Input input;
        status = read_bytes(++arguments[i].text, &input);
        arguments[i].npy = (pleat_bytes){input.bytes, input.length};
        arguments[i].is_lent = true;
    }
    return status;
}

void free_argument_files(const pleat_argument *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free((void *)arguments[i].npy.bytes);
}

void save_npy(const char *path, pleat_bytes header, pleat_bytes elements)
{
    Output output;
    open_output(path, &output);
    write_output(&output, header.bytes, header.length);
    write_output(&output, elements.bytes, elements.length);
    close_output(&output, true);
}

typedef struct ResultFiles {
    const char *prefix;
    /* Of the last one. */
    char *path;
} ResultFiles;

static const char *save_result(void *target, size_t result, pleat_bytes header,
                               pleat_bytes elements)
{
    ResultFiles *files = target;
    free(files->path);
    files->path = text_of("%s%zu.npy", files->prefix, result);
    save_npy(files->path, header, elements);
    return files->path;
}

pleat_status run_into_files(const Request *request, pleat_module *module, pleat_sink output)
{
    ResultFiles files = {.prefix = request->npy_prefix};
    pleat_status status =
        pleat_run_and_save(module, &request->call, output, (pleat_saver){save_result, &files});
    free(files.path);
    return status;
}
