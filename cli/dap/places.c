/* `pleat dap`: files and columns, as the editor writes them. */
#include <ctype.h>
#include <limits.h>

#include "cli/dap/dap.h"

static const char scheme[] = "file://";

/* A host before the path is left out. */
static char *path_of_uri(const char *uri)
{
    const char *at = uri + strlen(scheme) + strcspn(uri + strlen(scheme), "/");
    char *path = text_of("%s", at);
    char *end = path;
    for (; *at; at++) {
        bool is_escape =
            at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *end++ = is_escape ? (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at;
        at += is_escape ? 2 : 0;
    }
    *end = '\0';
    return path;
}

char *plain_path(const char *given)
{
    return starts_with(given, scheme) ? path_of_uri(given) : text_of("%s", given);
}

char *real_path(const char *given)
{
    char *path = plain_path(given);
    char real[PATH_MAX];
    bool exists = realpath(path, real);
    free(path);
    return exists ? text_of("%s", real) : NULL;
}

static json_t *uri_of_path(const char *path)
{
    char uri[sizeof scheme + 3 * (size_t)PATH_MAX];
    char *end = stpcpy(uri, scheme);
    for (; *path; path++) {
        unsigned char byte = *path;
        end += sprintf(end, isalnum(byte) || strchr("/-._~", byte) ? "%c" : "%%%02X", byte);
    }
    return json_string(uri);
}

json_t *send_listing(Adapter *adapter, const json_t *arguments)
{
    (void)arguments;
    pleat_source source = pleat_module_source(adapter->repl.module);
    return json_pack("{so}", "content", json_bytes(source.text, source.length));
}

static json_t *describe_file(const Adapter *adapter, const char *path)
{
    return json_pack("{so so}", "name", json_text(basename(path)), "path",
                     adapter->uses_uris ? uri_of_path(path) : json_text(path));
}

/* A relative path is looked for in the working folder, and then beside the program. */
json_t *describe_other_source(const Adapter *adapter, const char *file)
{
    char *beside =
        text_of("%.*s%s", (int)(basename(adapter->path) - adapter->path), adapter->path, file);
    char *path = real_path(file) ?: real_path(beside);
    json_t *source =
        path ? describe_file(adapter, path)
             : json_pack("{so ss}", "name", json_text(file), "presentationHint", "deemphasize");
    free(path);
    free(beside);
    return source;
}

/* An editor cannot show a file of bytecode, so it is told to ask for the listing. */
json_t *describe_source(const Adapter *adapter)
{
    if (pleat_is_bytecode(adapter->repl.input.bytes))
        return json_pack("{so si}", "name", json_text(basename(adapter->path)), "sourceReference",
                         LISTING_REFERENCE);
    return describe_file(adapter, adapter->path);
}

/* The protocol counts in units of UTF-16, of which a character of four bytes takes two. */
int column_for_editor(const Adapter *adapter, const pleat_frame *frame)
{
    int column = 1 - adapter->column_shift;
    for (size_t i = 0; i + 1 < frame->column; i++) {
        char byte = frame->source_line[i];
        column += !continues_character(byte) + ((unsigned char)byte >= 0xF0);
    }
    return column;
}
