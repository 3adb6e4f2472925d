/* Compiles units with the system's C compiler, one at a time and in the background, and loads them.
 * What has been loaded is found again by its source, and so serves later runs too. */
#pragma once

#include <sys/types.h>

#include "attrs/support/context.h"
#include "interp/pleat.h"
#include "ops/emit/runtime.h"

typedef enum BuildState { NOT_BUILT, BEING_BUILT, BUILT, UNBUILDABLE } BuildState;

typedef struct Build {
    String source;
    BuildState state;
    void *library;
    CompiledFunction *code;
} Build;

/* Zeroed but for its use and its arena's context, it is ready. */
typedef struct Toolchain {
    pleat_compiling use;
    Arena arena;
    /* Each Build, by its source. */
    Table builds;
    /* The one that is being built, with its folder and a socket to the shell that builds it. */
    Build *present;
    char *folder;
    int socket;
    /* The last shell, until it has been waited for. */
    pid_t shell;
    /* The compiler could not be started, so it is not tried again. */
    bool is_missing;
    /* How many runs have used it. */
    CCell run_count;
} Toolchain;

Build *toolchain_find(Toolchain *toolchain, String source);
/* Gives up any other build first. */
void toolchain_start(Toolchain *toolchain, Build *build);
/* Loads the present build, if it is done. */
void toolchain_poll(Toolchain *toolchain, bool waits);
/* Leaves no process and no file behind. */
void toolchain_free(Toolchain *toolchain);
