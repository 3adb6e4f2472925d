/* The command line. */
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum {
    OUTPUT = 'o',
    HELP = 'h',
    SCRIPT = 'x',
    VERSION = 256,
    ARGUMENT,
    ASSUME,
    ENTRY,
    ALL,
    NPY,
    JSON,
    HTML,
    WHY,
    TRACE,
    GENERIC,
    LOCATIONS,
    SPLIT,
    INPUTS,
    STEPS,
    SEED,
    TRY_POISON,
    INDEX_BITS,
    VSCALE,
    THREADS,
    TIMING,
    MEMORY_LIMIT,
};

static const struct option options[] = {
    {"output", required_argument, NULL, OUTPUT},
    {"help", no_argument, NULL, HELP},
    {"version", no_argument, NULL, VERSION},
    {"arg", required_argument, NULL, ARGUMENT},
    {"assume", required_argument, NULL, ASSUME},
    {"entry", required_argument, NULL, ENTRY},
    {"all", no_argument, NULL, ALL},
    {"npy", required_argument, NULL, NPY},
    {"json", no_argument, NULL, JSON},
    {"html", no_argument, NULL, HTML},
    {"why", required_argument, NULL, WHY},
    {"trace", no_argument, NULL, TRACE},
    {"script", required_argument, NULL, SCRIPT},
    {"generic", no_argument, NULL, GENERIC},
    {"locations", no_argument, NULL, LOCATIONS},
    {"split-input-file", no_argument, NULL, SPLIT},
    {"inputs", required_argument, NULL, INPUTS},
    {"steps", required_argument, NULL, STEPS},
    {"seed", required_argument, NULL, SEED},
    {"poison", no_argument, NULL, TRY_POISON},
    {"index-bits", required_argument, NULL, INDEX_BITS},
    {"vscale", required_argument, NULL, VSCALE},
    {"threads", required_argument, NULL, THREADS},
    {"timing", no_argument, NULL, TIMING},
    {"memory-limit", required_argument, NULL, MEMORY_LIMIT},
    {0},
};

static const char common_options[] = " output help version index-bits threads memory-limit timing ";

static const char common_help[] =
    "\nOptions of every command:\n"
    "  -o, --output FILE     write there, and only if all goes well\n"
    "  --index-bits N        the width of index (default 64)\n"
    "  --threads N           the most threads to use on large modules and arrays\n"
    "  --memory-limit MIB    the most memory to use (default 16384)\n"
    "  --timing              print how long each phase takes, except in the debugger\n"
    "  -h, --help            this text\n"
    "  --version             print the version\n"
    "\nFILE may be - or absent for standard input.\n"
    "Exit status: 0 done, 1 invalid input, 2 wrong usage, 3 the program failed,\n"
    "4 a limit was reached or an op cannot be run.\n";

static void print_help(FILE *stream, const Command *command)
{
    if (command) {
        fprintf(stream, "Usage: pleat %s %s [OPTIONS]\n%s.\n\n%s", command->name,
                command->takes_two_files ? "BEFORE AFTER" : "[FILE]", command->summary,
                command->help);
    } else {
        fputs("Usage: pleat COMMAND [FILE] [OPTIONS]\nFolds and runs MLIR.\n\nCommands:\n", stream);
        for (command = commands; command->name; command++)
            fprintf(stream, "  %-9s%s\n", command->name, command->summary);
        fputs("\nExamples:\n"
              "  pleat fold model.mlir -o folded.mlir\n"
              "  pleat run gcd.mlir --arg 270 --arg 192\n"
              "  pleat run --help\n",
              stream);
    }
    fputs(common_help, stream);
}

static _Noreturn void wrong_usage(const Command *command)
{
    fprintf(stderr, "Try 'pleat %s%s--help'.\n", command ? command->name : "", command ? " " : "");
    exit(PLEAT_USAGE);
}

static unsigned parse_count(const Request *request, const char *option, unsigned long most)
{
    char *end;
    errno = 0;
    unsigned long count = strtoul(optarg, &end, 10);
    if (errno || *end || count < 1 || count > most) {
        complain("--%s takes a number from 1 to %lu, not '%s'", option, most, optarg);
        wrong_usage(request->command);
    }
    return (unsigned)count;
}

pleat_argument parse_argument(char *word)
{
    char *equals = word[0] == '%' ? strchr(word, '=') : NULL;
    if (!equals)
        return (pleat_argument){.text = word};
    *equals = '\0';
    return (pleat_argument){.name = word, .text = equals + 1};
}

static const char *path_of(const char *word)
{
    return strcmp(word, "-") == 0 ? NULL : word;
}

static void apply_number(Request *request, const struct option *option)
{
    switch (option->val) {
    case INPUTS:
        request->check.inputs = parse_count(request, option->name, UINT32_MAX);
        break;
    case STEPS:
        request->check.steps = parse_count(request, option->name, UINT32_MAX);
        break;
    case SEED:
        request->check.seed = parse_count(request, option->name, UINT32_MAX);
        break;
    case INDEX_BITS:
        request->options.index_bits = parse_count(request, option->name, 64);
        break;
    case VSCALE:
        request->options.vscale = parse_count(request, option->name, 1024);
        break;
    case THREADS:
        request->options.threads = parse_count(request, option->name, 1024);
        break;
    default:
        request->options.memory_limit = (size_t)parse_count(request, option->name, 1UL << 30) << 20;
    }
}

static void apply_option(Request *request, const struct option *option, pleat_argument *arguments)
{
    switch (option->val) {
    case OUTPUT:
        request->output_path = path_of(optarg);
        break;
    case HELP:
        print_help(stdout, request->command);
        exit(PLEAT_OK);
    case VERSION:
        puts("pleat " PLEAT_VERSION);
        exit(PLEAT_OK);
    case ARGUMENT:
        arguments[request->call.argument_count++] = parse_argument(optarg);
        break;
    case ASSUME:
        ((const char **)request->call.assumptions)[request->call.assumption_count++] = optarg;
        break;
    case ENTRY:
        request->call.entry = optarg + (optarg[0] == '@');
        break;
    case ALL:
        request->runs_all = true;
        break;
    case NPY:
        request->npy_prefix = optarg;
        break;
    case JSON:
        request->prints_json = true;
        break;
    case HTML:
        request->prints_html = true;
        break;
    case WHY:
        request->why = optarg;
        break;
    case TRACE:
        request->traces = true;
        break;
    case SCRIPT:
        request->script_path = optarg;
        break;
    case GENERIC:
        request->print_flags |= PLEAT_PRINT_GENERIC;
        break;
    case LOCATIONS:
        request->print_flags |= PLEAT_PRINT_LOCATIONS;
        break;
    case SPLIT:
        request->splits_input = true;
        break;
    case TRY_POISON:
        request->check.tries_poison = true;
        break;
    case TIMING:
        request->is_timed = true;
        break;
    default:
        apply_number(request, option);
    }
}

static bool lists(const char *names, const char *name)
{
    char spaced[64];
    snprintf(spaced, sizeof spaced, " %s ", name);
    return strstr(names, spaced);
}

static void parse_options(Request *request, int count, char **words, pleat_argument *arguments)
{
    const Command *command = request->command;
    for (int key; (key = getopt_long_only(count, words, ":o:hx:", options, NULL)) != -1;) {
        const struct option *option = options;
        while (option->name && option->val != key)
            option++;
        if (key == ':')
            complain("%s needs a value", words[optind - 1]);
        else if (!option->name)
            complain("there is no option %s", words[optind - 1]);
        else if (!lists(common_options, option->name) &&
                 !(command && lists(command->options, option->name)))
            complain("--%s is not an option of '%s'", option->name,
                     command ? command->name : "pleat");
        else {
            apply_option(request, option, arguments);
            continue;
        }
        wrong_usage(command);
    }
}

static const Command *find_command(const char *name)
{
    for (const Command *command = commands; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    complain("there is no command '%s'", name);
    wrong_usage(NULL);
}

static void parse_files(Request *request, int count, char **words)
{
    const Command *command = request->command;
    request->input_path = count > 0 ? path_of(words[0]) : NULL;
    request->second.name = count > 1 ? path_of(words[1]) : NULL;
    if (!command->takes_two_files && count > 1)
        complain("'%s' takes one file, but is also given '%s'", command->name, words[1]);
    else if (command->takes_two_files && count != 2)
        complain("'%s' takes two files", command->name);
    else if (command->takes_two_files && !request->input_path && !request->second.name)
        complain("only one of the two files can be standard input");
    else
        return;
    wrong_usage(command);
}

Request parse_command_line(int count, char **words, pleat_argument *arguments,
                           const char **assumptions)
{
    Request request = {.call.arguments = arguments, .call.assumptions = assumptions};
    if (count > 1 && words[1][0] != '-') {
        request.command = find_command(words[1]);
        count--;
        words++;
    }
    parse_options(&request, count, words, arguments);
    if (!request.command) {
        print_help(stderr, NULL);
        exit(PLEAT_USAGE);
    }
    parse_files(&request, count - optind, words + optind);
    if (request.runs_all &&
        (request.call.entry || request.call.argument_count > 0 || request.npy_prefix)) {
        complain("--all goes with none of --entry, --arg and --npy");
        wrong_usage(request.command);
    }
    if (request.prints_json + request.prints_html + (request.why != NULL) > 1) {
        complain("choose one of --json, --html and --why");
        wrong_usage(request.command);
    }
    if (request.traces && (request.runs_all || request.npy_prefix)) {
        complain("--trace goes with neither --all nor --npy");
        wrong_usage(request.command);
    }
    request.has_input = optind < count;
    return request;
}
