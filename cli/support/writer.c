#include "cli/support/writer.h"

#include <stdarg.h>
#include <stdio.h>

void writer_start(Writer *writer, pleat_sink sink)
{
    writer->sink = sink;
    writer->length = 0;
}

void writer_flush(Writer *writer)
{
    if (writer->length > 0)
        writer->sink.write(writer->sink.target, writer->bytes, writer->length);
    writer->length = 0;
}

void write_number(Writer *writer, uint64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    write_bytes(writer, digits + start, sizeof digits - start);
}

void write_format(Writer *writer, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    write_text(writer, text);
}

/* The length of the character that starts with a byte above ASCII; 0 if it is not UTF-8. */
static size_t wide_length(const unsigned char *at, size_t room)
{
    size_t length = at[0] < 0xE0 ? 2 : 3 + (at[0] >= 0xF0);
    if (at[0] < 0xC2 || at[0] > 0xF4 || length > room)
        return 0;
    uint32_t code = at[0] & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!continues_character((char)at[i]))
            return 0;
        code = code << 6 | (at[i] & 0x3F);
    }
    bool is_overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    bool is_surrogate = code >= 0xD800 && code < 0xE000;
    return is_overlong || is_surrogate || code > 0x10FFFF ? 0 : length;
}

static void write_special_ascii(Writer *writer, Escape escape, unsigned char byte)
{
    if (escape == FOR_JSON)
        write_format(writer, byte == '"' || byte == '\\' ? "\\%c" : "\\u%04x", byte);
    else if (byte == '\t' || (byte == '\n' && escape == FOR_TERMINAL_LINES))
        write_bytes(writer, (const char *)&byte, 1);
    else if (byte < ' ' || byte == 0x7F)
        write_text(writer, "?");
    else
        write_text(writer, byte == '<' ? "&lt;" : (byte == '&' ? "&amp;" : "&quot;"));
}

/* Returns how many bytes it took. */
static size_t write_special(Writer *writer, Escape escape, const unsigned char *at, size_t room)
{
    if (at[0] < 0x80) {
        write_special_ascii(writer, escape, at[0]);
        return 1;
    }
    size_t length = wide_length(at, room);
    if (length == 0)
        write_text(writer, "\xEF\xBF\xBD");
    else if (at[0] == 0xC2 && at[1] < 0xA0)
        write_format(writer, escape == FOR_JSON ? "\\u%04x" : "?", at[1]);
    else
        write_bytes(writer, (const char *)at, length);
    return length > 0 ? length : 1;
}

/* Sixteen bytes are tested at once, since a line may hold megabytes of a constant. */
typedef signed char Lanes __attribute__((vector_size(16)));

/* Bytes above ASCII are negative, and so count as special too. */
#define IS_SPECIAL(bytes, marks)                                                               \
    (((bytes) < ' ') | ((bytes) == 0x7F) | ((bytes) == (marks)[0]) | ((bytes) == (marks)[1]) | \
     ((bytes) == (marks)[2]))

static size_t plain_length(Escape escape, const char *bytes, size_t length)
{
    static const signed char marks[][3] = {[FOR_JSON] = {'"', '\\'},
                                           [FOR_HTML] = {'"', '<', '&'},
                                           [FOR_TERMINAL] = {0},
                                           [FOR_TERMINAL_LINES] = {0}};
    size_t plain = 0;
    for (; plain + sizeof(Lanes) <= length; plain += sizeof(Lanes)) {
        Lanes lanes;
        memcpy(&lanes, bytes + plain, sizeof lanes);
        if ((__int128)IS_SPECIAL(lanes, marks[escape]))
            break;
    }
    while (plain < length && !IS_SPECIAL((signed char)bytes[plain], marks[escape]))
        plain++;
    return plain;
}

void write_escaped_bytes(Writer *writer, Escape escape, const char *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        size_t plain = plain_length(escape, bytes + done, length - done);
        write_bytes(writer, bytes + done, plain);
        done += plain;
        if (done < length)
            done +=
                write_special(writer, escape, (const unsigned char *)bytes + done, length - done);
    }
}

void write_escaped(Writer *writer, Escape escape, const char *text)
{
    text = or_empty(text);
    write_escaped_bytes(writer, escape, text, strlen(text));
}

void write_json_string(Writer *writer, const char *text)
{
    if (!text) {
        write_text(writer, "null");
        return;
    }
    write_text(writer, "\"");
    write_escaped(writer, FOR_JSON, text);
    write_text(writer, "\"");
}

void write_json_member(Writer *writer, const char *key, const char *text)
{
    write_format(writer, ", \"%s\": ", key);
    write_json_string(writer, text);
}
