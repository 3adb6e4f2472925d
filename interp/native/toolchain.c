#include "interp/native/toolchain.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The shell has a process group of its own, the folder as $0, and the options for the processor as
 * $1. It answers with the compiler's status. When the socket closes, even because this process was
 * killed, it stops the compiler and removes the folder. Floats are rounded once for each op, so
 * nothing may be contracted. The parameter has gcc compute both sides of a short branch, as LLVM
 * does. */
static const char script[] =
    "(cd \"$0\" && TMPDIR=. ${PLEAT_CC:-cc} -O2 $1 -ftree-vectorize -ffp-contract=off "
    "-fno-math-errno -fno-strict-aliasing -fno-stack-protector -ffreestanding "
    "-fno-asynchronous-unwind-tables "
    "--param=max-rtl-if-conversion-unpredictable-cost=100 -w -pipe -fPIC -shared -nostdlib unit.c "
    "-lm -lgcc -o unit.so >&2; "
    "echo $?) & read -r _; trap '' TERM; kill 0; wait; rm -rf \"$0\"";

Build *toolchain_find(Toolchain *toolchain, String source)
{
    Build *build = table_find(&toolchain->builds, source);
    if (build)
        return build;
    build = NEW(&toolchain->arena, Build);
    build->source = arena_string(&toolchain->arena, source);
    table_insert(&toolchain->arena, &toolchain->builds, build->source)->value = build;
    return build;
}

static void end_build(Toolchain *toolchain, BuildState state)
{
    if (!toolchain->present)
        return;
    /* A process that was forked from this one may have the socket too. */
    shutdown(toolchain->socket, SHUT_RDWR);
    close(toolchain->socket);
    toolchain->present->state = state;
    toolchain->present = NULL;
}

static void wait_for_shell(Toolchain *toolchain)
{
    while (toolchain->shell && waitpid(toolchain->shell, NULL, 0) < 0 && errno == EINTR)
        continue;
    toolchain->shell = 0;
}

static char *path_in(Toolchain *toolchain, const char *folder, const char *name)
{
    Text path = text_in(&toolchain->arena);
    put_format(&path, "%s/%s", folder, name);
    return (char *)text_string(&path).bytes;
}

static bool write_source(const char *path, String source)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    bool is_whole = fwrite(source.bytes, 1, source.length, file) == source.length;
    return fclose(file) == 0 && is_whole;
}

static bool spawn_shell(Toolchain *toolchain, int socket)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    sigset_t signals;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETSIGMASK);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    char *processor = (char *)options_for_processor();
    char *arguments[] = {"sh", "-c", (char *)script, toolchain->folder, processor, NULL};
    bool has_started =
        posix_spawn(&toolchain->shell, "/bin/sh", &files, &attributes, arguments, environ) == 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return has_started;
}

static bool start_shell(Toolchain *toolchain)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return false;
    bool has_started = spawn_shell(toolchain, sockets[1]);
    close(sockets[1]);
    toolchain->socket = sockets[0];
    if (!has_started)
        close(sockets[0]);
    return has_started;
}

static bool start_compiler(Toolchain *toolchain, String source)
{
    const char *temporary = getenv("TMPDIR");
    toolchain->folder = mkdtemp(
        path_in(toolchain, temporary && *temporary == '/' ? temporary : "/tmp", "pleat-XXXXXX"));
    if (!toolchain->folder)
        return false;
    const char *path = path_in(toolchain, toolchain->folder, "unit.c");
    if (write_source(path, source) && start_shell(toolchain))
        return true;
    unlink(path);
    rmdir(toolchain->folder);
    return false;
}

void toolchain_start(Toolchain *toolchain, Build *build)
{
    end_build(toolchain, NOT_BUILT);
    wait_for_shell(toolchain);
    toolchain->is_missing = toolchain->is_missing || !start_compiler(toolchain, build->source);
    build->state = toolchain->is_missing ? UNBUILDABLE : BEING_BUILT;
    toolchain->present = toolchain->is_missing ? NULL : build;
}

static bool load(Toolchain *toolchain, Build *build)
{
    build->library =
        dlopen(path_in(toolchain, toolchain->folder, "unit.so"), RTLD_NOW | RTLD_LOCAL);
    build->code = build->library ? (CompiledFunction *)dlsym(build->library, "function_0") : NULL;
    return build->code;
}

void toolchain_poll(Toolchain *toolchain, bool waits)
{
    if (!toolchain->present)
        return;
    char status[8] = "";
    if (recv(toolchain->socket, status, sizeof status - 1, waits ? 0 : MSG_DONTWAIT) < 0 &&
        (errno == EAGAIN || errno == EINTR))
        return;
    bool is_built = strcmp(status, "0\n") == 0 && load(toolchain, toolchain->present);
    /* The shell gives these two if it cannot find or start a command. */
    toolchain->is_missing = strcmp(status, "127\n") == 0 || strcmp(status, "126\n") == 0;
    end_build(toolchain, is_built ? BUILT : UNBUILDABLE);
}

void toolchain_free(Toolchain *toolchain)
{
    end_build(toolchain, NOT_BUILT);
    wait_for_shell(toolchain);
    for (uint32_t i = 0; i < toolchain->builds.count; i++) {
        const Build *build = toolchain->builds.entries[i].value;
        if (build->library)
            dlclose(build->library);
    }
    arena_free(&toolchain->arena);
    *toolchain = (Toolchain){toolchain->use, toolchain->arena};
}
