/* Finds the dumps in a log, by its lines alone.
 *
 * The printer indents all that is inside an op, so only the lines that start in the first column
 * say where a dump ends. After it may come diagnostics, timings, or the tool's own result. */
#include "ops/syntax/dumps.h"

static const char *end_of(String text)
{
    return text.bytes + text.length;
}

static bool starts_with(String text, const char *prefix)
{
    return take_prefix(&text, prefix);
}

/* Cuts the text at the first `marker`, and gives what follows that. Empty if there is none. */
static String cut_at(String *text, const char *marker)
{
    const char *end = end_of(*text);
    const char *at = memmem(text->bytes, text->length, marker, strlen(marker));
    if (!at)
        return string_of("");
    *text = string_between(text->bytes, at);
    return string_between(at + strlen(marker), end);
}

/* Without the space at its end. */
static String take_line(String *rest)
{
    const char *newline = memchr(rest->bytes, '\n', rest->length);
    String line = string_between(rest->bytes, newline ? newline : end_of(*rest));
    *rest = string_between(newline ? newline + 1 : end_of(*rest), end_of(*rest));
    while (line.length > 0 && (unsigned char)end_of(line)[-1] <= ' ')
        line.length--;
    return line;
}

static String first_word(String text)
{
    size_t length = 0;
    while (length < text.length && continues_identifier(text.bytes[length]))
        length++;
    return (String){text.bytes, length};
}

/* Headers. */

/* `Name (argument)` or `Name: argument{options}`. A name may open with `(anonymous namespace)`. */
static void read_pass(Dump *dump, String text)
{
    dump->argument = cut_at(&text, ": ");
    if (dump->argument.length == 0)
        dump->argument = cut_at(&text, " (");
    dump->argument.length = (size_t)smaller((int64_t)dump->argument.length,
                                            (int64_t)strcspn(dump->argument.bytes, "){ \n"));
    cut_at(&text, " Failed");
    dump->pass = text;
}

static bool read_header(Dump *dump, String line)
{
    if (!take_prefix(&line, "// -----// IR Dump ") && !take_prefix(&line, "// *** IR Dump "))
        return false;
    bool is_before = take_prefix(&line, "Before ");
    if (!is_before && !take_prefix(&line, "After "))
        return false;
    cut_at(&line, " //----- //");
    cut_at(&line, " ***");
    cut_at(&line, " ('");
    bool has_failed = memmem(line.bytes, line.length, " Failed", strlen(" Failed"));
    DumpTime after = has_failed ? DUMP_AFTER_FAILURE : DUMP_AFTER;
    *dump = (Dump){is_before ? DUMP_BEFORE : after};
    read_pass(dump, line);
    return true;
}

/* Lines. */

static bool is_alias_definition(String line)
{
    if (!take_prefix(&line, "#") && !take_prefix(&line, "!"))
        return false;
    return starts_with(string_between(skip_suffix_name(line.bytes), end_of(line)), " =");
}

static String op_named_in(String line)
{
    take_prefix(&line, "\"");
    return first_word(line);
}

static bool is_module(String op)
{
    return string_is(op, "module") || string_is(op, "builtin.module");
}

/* Other output may also open with a dotted word, such as the name of a file. */
static bool opens_op(String line)
{
    String op = op_named_in(line);
    String rest = string_between(end_of(op), end_of(line));
    if (!is_module(op) && !string_is(op, "func") && !string_contains(op, '.'))
        return false;
    if (line.bytes[0] == '"')
        return starts_with(rest, "\"(");
    return starts_with(rest, " ") && (string_contains(rest, '@') || end_of(rest)[-1] == '{');
}

static bool is_blank_or_comment(String line)
{
    return line.length == 0 || starts_with(line, "//");
}

static String symbol_named_in(String line)
{
    String generic = cut_at(&(String){line.bytes, line.length}, "sym_name = ");
    String name = line.bytes[0] == '"' ? generic : cut_at(&line, "@");
    if (!take_prefix(&name, "\""))
        return first_word(name);
    cut_at(&name, "\"");
    return name;
}

/* The extent of a dump. */

typedef enum Stage { BEFORE_OP, IN_OP, AFTER_OP, IN_METADATA, AFTER_GAP, AFTER_DUMP } Stage;

typedef struct Scan {
    Dump *dump;
    Stage stage;
} Scan;

static Stage stage_after_op_line(String line)
{
    cut_at(&line, " //");
    return end_of(line)[-1] == '{' ? IN_OP : AFTER_OP;
}

static Stage scan_before_op(Dump *dump, String line)
{
    if (line.length == 0 || (!starts_identifier(line.bytes[0]) && line.bytes[0] != '"'))
        return BEFORE_OP;
    dump->op = op_named_in(line);
    dump->symbol = symbol_named_in(line);
    return stage_after_op_line(line);
}

/* Someone may have pasted more functions under one header. A module is the tool's result. */
static Stage scan_after_op(Stage stage, String line)
{
    if (starts_with(line, "{-#"))
        return IN_METADATA;
    if (is_blank_or_comment(line))
        return AFTER_GAP;
    if (opens_op(line) && !is_module(op_named_in(line)))
        return stage_after_op_line(line);
    if (is_alias_definition(line))
        return stage;
    if (stage == AFTER_OP && strchr(" \t}", line.bytes[0]))
        return stage_after_op_line(line);
    return AFTER_DUMP;
}

static Stage next_stage(const Scan *scan, String line)
{
    switch (scan->stage) {
    case BEFORE_OP:
        return scan_before_op(scan->dump, line);
    case IN_OP:
        return starts_with(line, "}") ? stage_after_op_line(line) : IN_OP;
    case IN_METADATA:
        return starts_with(line, "#-}") ? AFTER_OP : IN_METADATA;
    case AFTER_DUMP:
        return AFTER_DUMP;
    default:
        return scan_after_op(scan->stage, line);
    }
}

static void scan_line(Scan *scan, String line)
{
    scan->stage = next_stage(scan, line);
    if (scan->stage < AFTER_GAP)
        scan->dump->text = string_between(scan->dump->text.bytes, end_of(line));
}

static bool opens_with_ir(String text)
{
    if (starts_with(text, "ML\xEFR"))
        return true;
    while (text.length > 0) {
        String line = take_line(&text);
        if (read_header(&(Dump){0}, line))
            return false;
        if (!is_blank_or_comment(line))
            return opens_op(line) || is_alias_definition(line);
    }
    return false;
}

Log log_of(Arena *arena, const char *name, String text, uint32_t first_line)
{
    Log log = {name};
    if (opens_with_ir(text))
        return log;
    Scan scan = {.stage = AFTER_DUMP};
    for (uint32_t number = first_line; text.length > 0; number++) {
        String line = take_line(&text);
        Dump dump;
        if (!read_header(&dump, line)) {
            scan_line(&scan, line);
            continue;
        }
        dump.text = line;
        dump.line = number;
        LIST_PUSH(arena, &log.dumps, dump);
        scan = (Scan){&LIST_LAST(log.dumps), BEFORE_OP};
    }
    return log;
}
