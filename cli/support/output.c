/* Writing the output whole or not at all. */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/support/cli.h"

enum { LARGE_BLOCK = 256 << 10 };

/* The newest output that has a temporary file. It is global for the signal handler. */
static const Output *volatile unfinished;

void remove_unfinished(void)
{
    for (const Output *output = unfinished; output; output = output->older)
        unlink(output->temporary_path);
}

static void end_by_signal(int number)
{
    remove_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that the caller has turned off, as `nohup` does, stays off. */
static void clean_up_at_the_end(void)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ};
    static bool is_arranged;
    if (is_arranged)
        return;
    is_arranged = true;
    atexit(remove_unfinished);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (signal(signals[i], end_by_signal) == SIG_IGN)
            signal(signals[i], SIG_IGN);
}

static mode_t usual_permissions(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

/* The path of another name in the same folder. The caller frees it. */
static char *beside(const char *path, const char *name)
{
    return text_of("%.*s%s", (int)(basename(path) - path), path, name);
}

static Descriptor descriptor_named(const char *path)
{
    char *folder = beside(path, ".");
    Descriptor descriptor = descriptors_in(folder);
    free(folder);
    return descriptor;
}

/* Where the links lead, whether or not there is a file yet. The caller frees it. */
static char *follow_links(const char *start)
{
    char *path = text_of("%s", start);
    for (;;) {
        char target[PATH_MAX] = "";
        if (readlink(path, target, sizeof target - 1) < 0 ||
            descriptor_named(path) != NO_DESCRIPTOR)
            return path;
        char *next = beside(target[0] == '/' ? "" : path, target);
        free(path);
        path = next;
    }
}

/* It is made beside the link's target, so that a link stays a link and renaming is atomic. */
static FILE *open_temporary(Output *output, const struct stat *existing)
{
    if (existing && access(output->final_path, W_OK) != 0)
        return NULL;
    output->temporary_path = beside(output->final_path, ".pleat-XXXXXX");
    clean_up_at_the_end();
    output->older = unfinished;
    unfinished = output;
    int descriptor = mkstemp(output->temporary_path);
    if (descriptor < 0) {
        unfinished = output->older;
        return NULL;
    }
    if (existing)
        (void)!fchown(descriptor, geteuid() == 0 ? existing->st_uid : (uid_t)-1, existing->st_gid);
    fchmod(descriptor, existing ? existing->st_mode & ALLPERMS : usual_permissions());
    return fdopen(descriptor, "wb");
}

/* Exits at once, since the program that is writing may never end. */
static _Noreturn void give_up(const Output *output)
{
    exit(complain_of_file("write", output->path ? output->path : "standard output"));
}

static FILE *open_path(Output *output)
{
    struct stat status;
    bool exists = stat(output->path, &status) == 0;
    if (!exists && errno != ENOENT)
        return NULL;
    output->final_path = follow_links(output->path);
    if (!exists)
        return open_temporary(output, NULL);
    /* Opening it again would lose its position. */
    Descriptor descriptor = descriptor_named(output->final_path);
    if (descriptor == OUR_DESCRIPTOR)
        return fdopen(dup((int)strtol(basename(output->final_path), NULL, 10)), "wb");
    if (descriptor == OTHER_DESCRIPTOR)
        return fopen(output->path, "ab");
    return S_ISREG(status.st_mode) ? open_temporary(output, &status) : fopen(output->path, "wb");
}

void open_output(const char *path, Output *output)
{
    *output = (Output){.path = path};
    output->stream = path ? open_path(output) : stdout;
    if (!output->stream)
        give_up(output);
    output->is_escaped = isatty(fileno(output->stream));
}

/* The kernel stores a file in far fewer pieces if each write is large, and aligned to its size. */
void write_in_large_blocks(Output *output)
{
    static char buffer[LARGE_BLOCK];
    if (!output->is_escaped)
        setvbuf(output->stream, buffer, _IOFBF, sizeof buffer);
    /* With room reserved, ext4 may not write a file out before a rename makes it replace another.
     */
    output->reserves_blocks = !output->is_escaped && !output->temporary_path;
}

/* The bytes at the end that start a character and do not finish it. */
static size_t unfinished_length(const char *text, size_t length)
{
    for (size_t back = 1; back <= 3 && back <= length; back++) {
        unsigned char byte = (unsigned char)text[length - back];
        size_t needed = 1 + (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
        if (!continues_character((char)byte))
            return back < needed ? back : 0;
    }
    return 0;
}

/* A UTF-8 character may be split between two writes, so an unfinished one is held back. */
static void write_escaped_output(Output *output, const char *bytes, size_t length)
{
    size_t total = output->held_length + length;
    char *text = required(malloc(total + 1));
    memcpy(mempcpy(text, output->held, output->held_length), bytes, length);
    size_t whole = total - unfinished_length(text, total);
    print_safely(output->stream, FOR_TERMINAL_LINES, text, whole);
    output->held_length = total - whole;
    memcpy(output->held, text + whole, output->held_length);
    free(text);
}

void write_output(void *target, const char *bytes, size_t length)
{
    Output *output = target;
    hide_progress();
    if (output->reserves_blocks)
        output->reserves_blocks = reserve_block(output->stream, LARGE_BLOCK, length);
    if (output->is_escaped)
        write_escaped_output(output, bytes, length);
    else
        fwrite(bytes, 1, length, output->stream);
    if (ferror(output->stream))
        give_up(output);
}

void close_output(Output *output, bool is_whole)
{
    print_safely(output->stream, FOR_TERMINAL, output->held, output->held_length);
    if (fflush(output->stream) != 0 || ferror(output->stream) ||
        (output->path && fclose(output->stream) != 0))
        give_up(output);
    if (output->temporary_path) {
        if (!is_whole)
            unlink(output->temporary_path);
        else if (rename(output->temporary_path, output->final_path) != 0)
            give_up(output);
        unfinished = output->older;
    }
    free(output->final_path);
    free(output->temporary_path);
}
