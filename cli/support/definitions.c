/* The files of `--define`, and contexts that have them. */
#include "cli/support/cli.h"

pleat_status load_definitions(const Request *request)
{
    pleat_status status = PLEAT_OK;
    for (size_t i = 0; status == PLEAT_OK && i < request->definition_count; i++) {
        pleat_source *source = &request->definitions[i];
        Input input;
        status = read_source(source->name, 1, &input);
        *source = (pleat_source){source->name, input.bytes, input.length};
    }
    return status;
}

void free_definitions(const Request *request)
{
    for (size_t i = 0; i < request->definition_count; i++)
        free((char *)request->definitions[i].text);
    free(request->definitions);
}

const char *definitions_named(const Request *request, const char *name)
{
    for (size_t i = 0; i < request->definition_count; i++)
        if (strcmp(request->definitions[i].name, name) == 0)
            return request->definitions[i].text;
    return NULL;
}

pleat_status open_context(const Request *request, pleat_context **context)
{
    *context = required(pleat_context_create(&request->options));
    pleat_status status = PLEAT_OK;
    for (size_t i = 0; status == PLEAT_OK && i < request->definition_count; i++)
        status = pleat_define(*context, &request->definitions[i]);
    return status;
}
