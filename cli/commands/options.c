/* The command line. */
#include <errno.h>
#include <getopt.h>

#include "cli/commands/options.h"

/* The table of options points into these. */
static Request request;
static bool wants_help, wants_version, is_generic, has_locations;
static unsigned mebibytes;

static void add_argument(void)
{
    pleat_call *call = &request.call;
    ((pleat_argument *)call->arguments)[call->argument_count++] = parse_argument(optarg);
}

static void add_assumption(void)
{
    pleat_call *call = &request.call;
    ((char **)call->assumptions)[call->assumption_count++] = optarg;
}

static _Noreturn __attribute__((format(printf, 1, 2))) void wrong_usage(const char *format, ...);

static void add_stop(void)
{
    unsigned kinds;
    if (!parse_stop_on(optarg, &kinds))
        wrong_usage("--stop-on takes nan, inf or nan,inf, not '%s'", optarg);
    request.call.stop_on |= kinds;
}

static void set_compiling(void)
{
    static const char *const words[] = {[PLEAT_COMPILE_NEVER] = "never",
                                        [PLEAT_COMPILE_HOT] = "hot",
                                        [PLEAT_COMPILE_ALWAYS] = "always"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcmp(optarg, words[i]) == 0) {
            request.options.compiling = (pleat_compiling)i;
            return;
        }
    }
    wrong_usage("--compile takes hot, never or always, not '%s'", optarg);
}

static void add_definitions(void)
{
    size_t count = ++request.definition_count;
    request.definitions = required(realloc(request.definitions, count * sizeof(pleat_source)));
    request.definitions[count - 1] = (pleat_source){optarg};
}

#define ARG_HELP                                                  \
    "its next argument; --arg %name=VALUE for one by name.\n"     \
    "5, -1.5, '[[1, 2], [3, 4]]', '5 : i32', 'tensor<3x?xf32>'\n" \
    "for a shape alone, @FILE for a NumPy file, or '?'.\n"        \
    "One that is left out is unknown"

const Option options[] = {
    {"entry", "NAME", " fold run shapes analyze repl ",
     "the function (default @main, or the only public one)", .text = &request.call.entry},
    {"entry", "NAME", " check bisect ", "the one function to check (default: every public one)",
     .text = &request.call.entry},
    {"arg", "VALUE", " run ", ARG_HELP, .add = add_argument},
    {"arg", "VALUE", " fold shapes analyze repl ",
     ARG_HELP "\n'shape(b, 16*p, 3)' and 'n' have symbols for numbers", .add = add_argument},
    {"arg", "VALUE", " check bisect ",
     "fix the next argument, or its shape, as for 'run';\none that is left out is drawn",
     .add = add_argument},
    {"assume", "CONDITION", " fold shapes analyze repl ",
     "a fact about the symbols, such as 'p >= 1'", .add = add_assumption},
    {"growth", "N", " fold ",
     "let a constant above 64 KiB be N times the size of those\nthat it replaces (default 1)",
     .count = &request.options.growth, 1U << 20},
    {"generic", NULL, " fold fmt ", "print ops in generic form", &is_generic},
    {"locations", NULL, " fold fmt ", "print locations", &has_locations},
    {"split-input-file", NULL, " fold fmt check ",
     "treat the parts between '// -----' lines as separate modules", &request.splits_input},
    {"all", NULL, " run ", "run every public function that takes no arguments", &request.runs_all},
    {"npy", "PREFIX", " run ", "also save result i as the NumPy file PREFIXi.npy",
     .text = &request.npy_prefix},
    {"trace", NULL, " run ", "also print each op with its operands and results", &request.traces},
    {"stop-on", "nan|inf", " run repl ",
     "stop at the first op that makes one from operands that\nhave none", .add = add_stop},
    {"compile", "WHEN", " run check bisect ",
     "what the system's C compiler is given: hot code (the\ndefault), never any, or always all",
     .add = set_compiling},
    {"inputs", "N", " check bisect ",
     "the most inputs for a function (default: all of up to 131072,\nelse 1000)",
     .count = &request.check.inputs, UINT32_MAX},
    {"steps", "N", " check bisect ", "the most steps in one run (default: as its cost needs)",
     .count = &request.check.steps, UINT32_MAX},
    {"seed", "N", " check bisect ", "draw other random inputs", .count = &request.check.seed,
     UINT32_MAX},
    {"poison", NULL, " check bisect ", "also give poison as input", &request.check.tries_poison},
    {"tolerance", "R", " check bisect ",
     "let a float differ by R times the largest magnitude in\nits value",
     .text = &request.tolerance},
    {"no-overlap", NULL, " check bisect ", "never let two buffer arguments share memory",
     &request.check.forbids_overlap},
    {"no-proofs", NULL, " check bisect ", "only run, and never start the solver",
     &request.check.skips_proofs},
    {"save", "FOLDER", " check bisect ", "where the files of a difference go (default pleat-check)",
     .text = &request.save_folder},
    {"json", NULL, " check bisect ", "as JSON, instead of text", &request.prints_json},
    {"json", NULL, " shapes ", "as JSON, instead of a table", &request.prints_json},
    {"json", NULL, " analyze ", "as JSON, instead of comments in the source", &request.prints_json},
    {"html", NULL, " analyze ", "as one page, with a picture of the control flow",
     &request.prints_html},
    {"require-in-bounds", NULL, " analyze ", "exit with 3 unless every access is proved in bounds",
     &request.requires_in_bounds},
    {"why", "%NAME", " analyze ",
     "what keeps a value from being a constant;\n@FUNCTION:%NAME for the one in that function",
     .text = &request.why},
    {"script", "FILE", " repl ", "take the commands from there, and print a transcript",
     .text = &request.script_path, .letter = 'x'},
    {"vscale", "N", " run repl dap ", "what scalable vectors are scaled by (default 1)",
     .count = &request.options.vscale, 1024},
    {"vscale", "N", " check bisect ", "what scalable vectors are scaled by (default: several)",
     .count = &request.options.vscale, 1024},
    {"output", "FILE", NULL, "write there, and only if all goes well", .text = &request.output_path,
     .letter = 'o'},
    {"dump", "N", NULL, "of a log of IR dumps, the one to read (default the last)",
     .count = request.dumps, UINT32_MAX},
    {"define", "FILE", NULL,
     "give ops the meaning of the functions there that are\nnamed after them",
     .add = add_definitions},
    {"index-bits", "N", NULL, "the width of index (default 64)",
     .count = &request.options.index_bits, 64},
    {"threads", "N", NULL, "the most threads to use on large modules and arrays",
     .count = &request.options.threads, 1024},
    {"memory-limit", "MIB", NULL, "the most memory to use (default 16384)", .count = &mebibytes,
     1U << 30},
    {"timing", NULL, NULL, "print how long each phase takes, except in the debugger",
     &request.is_timed},
    {"help", NULL, NULL, "this text", &wants_help, .letter = 'h'},
    {"version", NULL, NULL, "print the version", &wants_version},
    {0},
};

const char closing_help[] =
    "FILE may be - or absent for standard input.\n"
    "Exit status: 0 done, 1 invalid input, 2 wrong usage, 3 the program failed,\n"
    "4 a limit was reached or an op cannot be run.";

bool is_listed_under(const Command *command, const Option *option)
{
    char spaced[32];
    snprintf(spaced, sizeof spaced, " %s ", command->name);
    return option->commands ? strstr(option->commands, spaced) != NULL : command == &overview;
}

const char *files_of(const Command *command)
{
    if (command->takes_many_paths)
        return "PATH...";
    return command->takes_two_files ? "BEFORE AFTER" : "[FILE]";
}

static void print_option(FILE *stream, const Option *option)
{
    enum { HELP_COLUMN = 24 };
    int column = fprintf(stream, option->letter ? "  -%c, " : "  ", option->letter);
    column += fprintf(stream, "--%s %s", option->name, option->value ? option->value : "");
    for (const char *line = option->help; *line; column = 0) {
        int length = (int)strcspn(line, "\n");
        fprintf(stream, "%*s%.*s\n", HELP_COLUMN - column, "", length, line);
        line += length + (line[length] == '\n');
    }
}

static void print_help(FILE *stream, const Command *command)
{
    fprintf(stream, "Usage: pleat %s %s [OPTIONS]\n%s.\n\n", command->name, files_of(command),
            command->summary);
    if (command == &overview) {
        fputs("Commands:\n", stream);
        for (const Command *each = commands; each->name; each++)
            fprintf(stream, "  %-9s%s\n", each->name, each->summary);
    } else {
        EACH_OPTION (option, command)
            print_option(stream, option);
    }
    fprintf(stream, "%s\nOptions of every command:\n", command->help);
    EACH_OPTION (option, &overview)
        print_option(stream, option);
    fprintf(stream, "\n%s\n", closing_help);
}

static _Noreturn __attribute__((format(printf, 1, 2))) void wrong_usage(const char *format, ...)
{
    const Command *command = request.command;
    va_list arguments;
    va_start(arguments, format);
    complain_with(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'pleat %s%s--help'.\n", command ? command->name : "", command ? " " : "");
    exit(PLEAT_USAGE);
}

static unsigned parse_count(const Option *option)
{
    char *end;
    errno = 0;
    unsigned long count = strtoul(optarg, &end, 10);
    if (errno || *end || count < 1 || count > option->most)
        wrong_usage("--%s takes a number from 1 to %u, not '%s'", option->name, option->most,
                    optarg);
    return (unsigned)count;
}

static double parse_tolerance(const char *word)
{
    char *end;
    double tolerance = strtod(word, &end);
    if (end == word || *end || !(tolerance >= 0 && tolerance <= 1))
        wrong_usage("--tolerance takes a number from 0 to 1, not '%s'", word);
    return tolerance;
}

pleat_argument parse_argument(char *word)
{
    char *equals = word[0] == '%' ? strchr(word, '=') : NULL;
    if (!equals)
        return (pleat_argument){.text = word};
    *equals = '\0';
    return (pleat_argument){.name = word, .text = equals + 1};
}

bool parse_stop_on(const char *text, unsigned *kinds)
{
    static const char separators[] = ", \t";
    *kinds = 0;
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        bool is_nan = length == 3 && strncasecmp(text, "nan", length) == 0;
        bool is_infinity = length == 3 && strncasecmp(text, "inf", length) == 0;
        if (!is_nan && !is_infinity)
            return false;
        *kinds |= is_nan ? PLEAT_NAN : PLEAT_INFINITY;
        text += length;
    }
    return *kinds != 0;
}

static const char *path_of(const char *word)
{
    return word && strcmp(word, "-") == 0 ? NULL : word;
}

/* The row that the chosen command has for it. */
static const Option *find_option(const char *name)
{
    const Command *command = request.command;
    for (const Option *option = options; option->name; option++)
        if (strcmp(option->name, name) == 0 &&
            (!option->commands || (command && is_listed_under(command, option))))
            return option;
    wrong_usage("--%s is not an option of '%s'", name, command ? command->name : "pleat");
}

static bool takes_two_files(void)
{
    return request.command && request.command->takes_two_files;
}

static void apply_option(const Option *option)
{
    if (option->count == request.dumps && request.dumps[0] && takes_two_files())
        request.dumps[1] = parse_count(option);
    else if (option->flag)
        *option->flag = true;
    else if (option->text)
        *option->text = optarg;
    else if (option->count)
        *option->count = parse_count(option);
    else
        option->add();
}

/* NULL after the last one. */
static const Option *next_option(int count, char **words)
{
    enum { FIRST_LONG_KEY = 256 };
    struct option known[sizeof options / sizeof *options] = {0};
    int known_count = 0;
    /* Rows of one name are adjacent. To list a name twice would make its prefixes ambiguous. */
    for (int i = 0; options[i].name; i++)
        if (i == 0 || strcmp(options[i].name, options[i - 1].name) != 0)
            known[known_count++] =
                (struct option){options[i].name, options[i].value ? required_argument : no_argument,
                                .val = options[i].letter ? options[i].letter : FIRST_LONG_KEY + i};
    int key = getopt_long_only(count, words, ":o:hx:", known, NULL);
    if (key == -1)
        return NULL;
    for (int i = 0; i < known_count; i++)
        if (known[i].val == key)
            return find_option(known[i].name);
    wrong_usage(key == ':' ? "%s needs a value" : "there is no option %s", words[optind - 1]);
}

static void parse_options(int count, char **words)
{
    for (const Option *option; (option = next_option(count, words));) {
        apply_option(option);
        if (wants_help)
            print_help(stdout, request.command ? request.command : &overview);
        if (wants_version)
            puts("pleat " PLEAT_VERSION);
        if (wants_help || wants_version)
            exit(PLEAT_OK);
    }
    request.output_path = path_of(request.output_path);
    if (request.tolerance)
        request.check.tolerance = parse_tolerance(request.tolerance);
    if (request.call.entry && request.call.entry[0] == '@')
        request.call.entry++;
    request.print_flags =
        (is_generic ? PLEAT_PRINT_GENERIC : 0) | (has_locations ? PLEAT_PRINT_LOCATIONS : 0);
    request.options.memory_limit = (size_t)mebibytes << 20;
}

static const Command *find_command(const char *name)
{
    for (const Command *command = commands; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    wrong_usage("there is no command '%s'", name);
}

static void parse_files(int count, char **words)
{
    const Command *command = request.command;
    request.has_input = count > 0;
    request.input_path = count > 0 ? path_of(words[0]) : NULL;
    request.second_path = count > 1 ? path_of(words[1]) : NULL;
    request.paths = words;
    request.path_count = (size_t)count;
    if (command->takes_many_paths && count == 0)
        wrong_usage("'%s' takes one or more files or folders", command->name);
    if (!command->takes_two_files && !command->takes_many_paths && count > 1)
        wrong_usage("'%s' takes one file, but is also given '%s'", command->name, words[1]);
    if (command->takes_two_files && count != 2)
        wrong_usage("'%s' takes two files", command->name);
    if (command->takes_two_files && !request.input_path && !request.second_path)
        wrong_usage("only one of the two files can be standard input");
}

static void check_combination(void)
{
    if (request.runs_all &&
        (request.call.entry || request.call.argument_count > 0 || request.npy_prefix))
        wrong_usage("--all goes with none of --entry, --arg and --npy");
    if (request.prints_json + request.prints_html + (request.why != NULL) > 1)
        wrong_usage("choose one of --json, --html and --why");
    if (request.traces && (request.runs_all || request.npy_prefix))
        wrong_usage("--trace goes with neither --all nor --npy");
}

Request parse_command_line(int count, char **words, pleat_argument *arguments,
                           const char **assumptions)
{
    request = (Request){.call.arguments = arguments,
                        .call.assumptions = assumptions,
                        .options.compiling = PLEAT_COMPILE_HOT};
    if (count > 1 && words[1][0] != '-') {
        request.command = find_command(words[1]);
        count--;
        words++;
    }
    parse_options(count, words);
    if (!request.command) {
        print_help(stderr, &overview);
        exit(PLEAT_USAGE);
    }
    parse_files(count - optind, words + optind);
    check_combination();
    return request;
}
