/* Reading the input, and writing the output whole or not at all. */
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

/* Faulting memory in, small page by small page, takes longer than to fill it. So a large file is
 * read into huge pages, and the heap is given more of them for the work that follows. */
static char *allocate_for_reading(size_t size)
{
    enum { LARGE_FILE = 256 << 10, HUGE_PAGE = 2 << 20, ROOM_FOR_WORK = 24 << 20 };
    void *bytes = NULL;
    if (size < LARGE_FILE)
        return NULL;
    size_t room = (size + ROOM_FOR_WORK) / HUGE_PAGE * HUGE_PAGE;
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 2 * ROOM_FOR_WORK);
    if (posix_memalign(&bytes, HUGE_PAGE, room) == 0)
        madvise(bytes, room, MADV_HUGEPAGE);
    return bytes;
}

static bool read_stream(FILE *stream, Input *input)
{
    struct stat status;
    bool has_size = fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode);
    size_t capacity = has_size ? (size_t)status.st_size + 1 : BUFSIZ;
    input->bytes = allocate_for_reading(capacity + 1);
    for (;; capacity *= 2) {
        char *bytes = realloc(input->bytes, capacity + 1);
        if (!bytes)
            return false;
        input->bytes = bytes;
        input->length += fread(bytes + input->length, 1, capacity - input->length, stream);
        bytes[input->length] = '\0';
        if (input->length < capacity)
            return !ferror(stream);
    }
}

bool read_input(const char *path, Input *input)
{
    *input = (Input){0};
    FILE *stream = path ? fopen(path, "rb") : stdin;
    bool is_read = stream && read_stream(stream, input);
    if (!is_read)
        complain("cannot read %s: %s", path ? path : "standard input", strerror(errno));
    if (stream && path)
        fclose(stream);
    return is_read;
}

static mode_t usual_permissions(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return (S_IRUSR | S_IWUSR | S_IRGRP | S_IWGRP | S_IROTH | S_IWOTH) & ~mask;
}

/* For when the process exits before the output is closed. Otherwise the name is gone already. */
static void remove_unfinished(int status, void *path)
{
    if (status == PLEAT_LIMIT && path)
        unlink(path);
    free(path);
}

/* Beside the file that the path leads to, so that a link stays a link and renaming is atomic. */
static FILE *open_temporary(Output *output, const struct stat *existing)
{
    output->final_path = existing ? realpath(output->path, NULL) : strdup(output->path);
    if (!output->final_path ||
        asprintf(&output->temporary_path, "%s.XXXXXX", output->final_path) < 0)
        return NULL;
    int descriptor = mkstemp(output->temporary_path);
    if (descriptor < 0)
        return NULL;
    on_exit(remove_unfinished, strdup(output->temporary_path));
    fchmod(descriptor, existing ? existing->st_mode & ALLPERMS : usual_permissions());
    return fdopen(descriptor, "wb");
}

bool open_output(const char *path, Output *output)
{
    *output = (Output){.stream = stdout, .path = path};
    if (!path)
        return true;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        output->stream = fopen(path, "wb");
    else
        output->stream = open_temporary(output, exists ? &status : NULL);
    if (output->stream)
        return true;
    complain("cannot write %s: %s", path, strerror(errno));
    free(output->final_path);
    free(output->temporary_path);
    return false;
}

static void write_to_stream(void *stream, const char *bytes, size_t length)
{
    hide_progress();
    fwrite(bytes, 1, length, stream);
}

pleat_sink output_sink(const Output *output)
{
    return (pleat_sink){write_to_stream, output->stream};
}

bool close_output(Output *output, bool is_whole)
{
    bool is_written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (output->path)
        is_written &= fclose(output->stream) == 0;
    if (output->temporary_path && is_written && is_whole)
        is_written = rename(output->temporary_path, output->final_path) == 0;
    if (!is_written)
        complain("cannot write %s: %s", output->path ? output->path : "standard output",
                 strerror(errno));
    if (output->temporary_path && !(is_written && is_whole))
        unlink(output->temporary_path);
    free(output->final_path);
    free(output->temporary_path);
    return is_written;
}
