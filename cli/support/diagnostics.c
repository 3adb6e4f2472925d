/* Diagnostics, laid out as clang's are. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/support/cli.h"

/* A longer line is cut down to this many bytes around the caret. */
enum { WIDEST_EXCERPT = 160 };

bool wants_colour(int descriptor)
{
    const char *refusal = getenv("NO_COLOR");
    return isatty(descriptor) && !(refusal && *refusal);
}

void set_colour(FILE *stream, const char *code)
{
    if (wants_colour(fileno(stream)))
        fprintf(stream, "\033[%sm", code);
}

static void write_to_stream(void *stream, const char *bytes, size_t length)
{
    fwrite(bytes, 1, length, stream);
}

pleat_sink stream_sink(FILE *stream)
{
    return (pleat_sink){write_to_stream, stream};
}

void print_safely(FILE *stream, Escape escape, const char *text, size_t length)
{
    Writer writer;
    writer_start(&writer, stream_sink(stream));
    write_escaped_bytes(&writer, escape, text, length);
    writer_flush(&writer);
}

static void print_excerpt(FILE *stream, const pleat_diagnostic *diagnostic)
{
    const char *line = diagnostic->source_line;
    size_t end = diagnostic->source_line_length;
    size_t caret = diagnostic->column - 1 < end ? diagnostic->column - 1 : end;
    size_t start =
        end > WIDEST_EXCERPT && caret > WIDEST_EXCERPT / 2 ? caret - WIDEST_EXCERPT / 2 : 0;
    bool is_cut = end > start + WIDEST_EXCERPT;
    if (is_cut)
        end = start + WIDEST_EXCERPT;
    while (start > 0 && continues_character(line[start]))
        start--;
    while (is_cut && end > caret && continues_character(line[end]))
        end--;

    fputs(start > 0 ? "..." : "", stream);
    print_safely(stream, FOR_TERMINAL, line + start, end - start);
    fputs(is_cut ? "...\n" : "\n", stream);
    fputs(start > 0 ? "   " : "", stream);
    for (size_t i = start; i < caret; i++)
        if (!continues_character(line[i]))
            fputc(line[i] == '\t' ? '\t' : ' ', stream);
    set_colour(stream, "1;32");
    fputc('^', stream);
    set_colour(stream, "0");
    fputc('\n', stream);
}

size_t without_location_alias(const char *line, size_t length)
{
    static const char opening[] = " loc(#";
    const char *hash = length > 0 && line[length - 1] == ')' ? memrchr(line, '#', length) : NULL;
    size_t end = hash ? (size_t)(hash + 1 - line) : 0;
    bool is_alias = end >= strlen(opening) && !memchr(hash, ')', length - end) &&
                    memcmp(line + end - strlen(opening), opening, strlen(opening)) == 0;
    return is_alias ? end - strlen(opening) : length;
}

char *read_line_of(const char *path, unsigned line)
{
    enum { LARGEST_PROGRAM = 64 << 20 };
    struct stat status;
    bool is_program = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
                      status.st_size <= LARGEST_PROGRAM;
    FILE *stream = is_program ? fopen(path, "r") : NULL;
    if (!stream)
        return NULL;
    char *text = NULL;
    size_t room = 0;
    unsigned count = 0;
    while (count < line && getline(&text, &room, stream) >= 0)
        count++;
    fclose(stream);
    if (count < line || !text) {
        free(text);
        return NULL;
    }
    text[strcspn(text, "\r\n")] = '\0';
    return text;
}

/* Tools differ in how they count columns, so there is no caret. */
static void print_source_line(FILE *stream, const pleat_diagnostic *diagnostic)
{
    char *line = read_line_of(diagnostic->file, diagnostic->line);
    if (!line)
        return;
    size_t length = strnlen(line, WIDEST_EXCERPT);
    while (continues_character(line[length]))
        length++;
    print_safely(stream, FOR_TERMINAL, line, length);
    fputs(line[length] ? "...\n" : "\n", stream);
    free(line);
}

static void print_diagnostic(FILE *stream, const pleat_diagnostic *diagnostic, bool is_error)
{
    set_colour(stream, "1");
    if (diagnostic->file) {
        print_safely(stream, FOR_TERMINAL, diagnostic->file, strlen(diagnostic->file));
        fprintf(stream, ":%u", diagnostic->line);
        fprintf(stream, diagnostic->column > 0 ? ":%u: " : ": ", diagnostic->column);
    } else if (is_error && stream == stderr) {
        fputs("pleat: ", stream);
    }
    set_colour(stream, is_error ? "1;31" : "1;36");
    fputs(is_error ? "error: " : "note: ", stream);
    set_colour(stream, is_error ? "0;1" : "0");
    print_safely(stream, FOR_TERMINAL, diagnostic->message, strlen(diagnostic->message));
    set_colour(stream, "0");
    fputc('\n', stream);
    if (diagnostic->file && diagnostic->column > 0)
        print_excerpt(stream, diagnostic);
    else if (diagnostic->file)
        print_source_line(stream, diagnostic);
}

void print_diagnostics(FILE *stream, const pleat_context *context)
{
    size_t count;
    const pleat_diagnostic *diagnostics = pleat_diagnostics(context, &count);
    fflush(stdout);
    bool has_source_lines = false;
    for (size_t i = 0; i < count; i++) {
        pleat_diagnostic diagnostic = diagnostics[i];
        has_source_lines |=
            i + 1 < count && diagnostics[i + 1].file && diagnostics[i + 1].column == 0;
        if (has_source_lines && diagnostic.file)
            diagnostic.source_line_length =
                without_location_alias(diagnostic.source_line, diagnostic.source_line_length);
        print_diagnostic(stream, &diagnostic, i == 0);
    }
}

void complain_with(const char *format, va_list arguments)
{
    char message[BUFSIZ];
    vsnprintf(message, sizeof message, format, arguments);
    hide_progress();
    print_diagnostic(stderr, &(pleat_diagnostic){.message = message}, true);
}

void complain_at(pleat_place place, const char *message)
{
    hide_progress();
    fflush(stdout);
    print_diagnostic(stderr,
                     &(pleat_diagnostic){message, place.line > 0 ? place.file : NULL, place.line,
                                         place.column, place.source_line, place.source_line_length},
                     true);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain_with(format, arguments);
    va_end(arguments);
}

pleat_status complain_of_file(const char *verb, const char *name)
{
    int error = errno;
    complain("cannot %s %s: %s", verb, name, strerror(error));
    errno = error;
    return error == ENOMEM ? PLEAT_LIMIT : PLEAT_INVALID;
}
