/* The tables from which the parser, `--help`, the manual page and the completions are made. */
#pragma once

#include "cli/support/cli.h"

/* It sets one of `flag`, `text` and `count`, or calls `add`. An option has a row for each way in
 * which it is described. */
typedef struct Option {
    const char *name;
    /* What the help calls its value. NULL for a flag. */
    const char *value;
    /* The commands that take it, each between spaces. NULL for all of them. */
    const char *commands;
    const char *help;
    bool *flag;
    const char **text;
    /* From 1 to `most`. */
    unsigned *count;
    unsigned most;
    /* For an option that may be repeated. Its value is in `optarg`. */
    void (*add)(void);
    /* Its short form, if it has one. */
    char letter;
} Option;

/* Each list ends in a row without a name. */
extern const Option options[];
extern const Command commands[];
/* What is said of `pleat` before a command is chosen, and what ends all help. */
extern const Command overview;
extern const char closing_help[];

/* Whether the option is listed under the command. Those of all commands are under `overview`. */
bool is_listed_under(const Command *command, const Option *option);
/* What its usage line calls its files. */
const char *files_of(const Command *command);

#define EACH_OPTION(option, command)                                 \
    for (const Option *option = options; (option)->name; (option)++) \
        if (is_listed_under(command, option))
