/* Any text as what an editor sends to `pleat dap`. Each line that starts with a brace is given a
 * header, and any other is sent as it is. */
#include <errno.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/cli.h"
#include "tests/fuzz/fuzz.h"

/* The linker puts the first two in place of the adapter's own calls. */
pleat_status read_if_here(const char *path, size_t longest,
                          Input *input) __asm__("__wrap_read_input");
bool is_impatient(void) __asm__("__wrap_wire_is_abandoned");
pleat_status read_anywhere(const char *path, size_t longest,
                           Input *input) __asm__("__real_read_input");

/* The adapter writes no file, and opens none but through this. */
pleat_status read_if_here(const char *path, size_t longest, Input *input)
{
    char here[PATH_MAX];
    char real[PATH_MAX];
    if (getcwd(here, sizeof here) && realpath(path, real) &&
        strncmp(real, here, strlen(here)) == 0 && strrchr(real, '/') == real + strlen(here))
        return read_anywhere(real, longest, input);
    *input = (Input){0};
    errno = EACCES;
    return PLEAT_INVALID;
}

/* The program may never end. */
bool is_impatient(void)
{
    return true;
}

static void put_on_standard_input(const char *text, const char *end)
{
    FILE *file = fdopen(memfd_create("requests", 0), "w+");
    for (size_t length; text < end; text += length) {
        const char *line_end = memchr(text, '\n', (size_t)(end - text));
        length = (size_t)((line_end ? line_end + 1 : end) - text);
        if (*text == '{')
            fprintf(file, "Content-Length: %zu\r\n\r\n", length);
        fwrite(text, 1, length, file);
    }
    dup2(fileno(file), STDIN_FILENO);
    fclose(file);
    rewind(stdin);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    put_on_standard_input((const char *)bytes, (const char *)bytes + length);
    serve_dap(&(Request){.options = SMALL_OPTIONS});
    return 0;
}
