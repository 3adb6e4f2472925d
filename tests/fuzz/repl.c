/* Any text as commands to `pleat repl`, none of which names a file. The first byte of the input
 * picks the program. */
#include "cli/repl/repl.h"
#include "tests/fuzz/fuzz.h"

typedef struct Program {
    const char *path;
    pleat_argument arguments[2];
    size_t argument_count;
} Program;

/* In the working folder, where fuzz_seeds.py puts them. */
static const Program programs[] = {
    {NULL},
    {"calls.mlir", {{.text = "4"}}, 1},
    {"calls.mlir"},
    {"arrays.mlir", {{.text = "1"}}, 1},
    {"overflow.mlir"},
    {"unknown.mlir", {{"%t", "shape(2*b + 1, 4)"}}, 1},
    {"histogram.mlir", {{.text = "[12, 70, 45, 100, 3, 88]"}, {.text = "100"}}, 2},
    {"histogram.mlir", {{"%top", "100"}}, 1},
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    if (length < 2)
        return 0;
    const Program *program = &programs[bytes[0] % (sizeof programs / sizeof *programs)];
    pleat_call call = {.arguments = program->arguments, .argument_count = program->argument_count};
    Request request = {.options = SMALL_OPTIONS};
    Repl repl = {fopen("/dev/null", "w")};
    if ((program->path && read_source(program->path, 1, &repl.input)) ||
        repl_open(&repl, "program", &request, program->path ? &call : NULL, &IMPATIENT))
        abort();
    FILE *script = fmemopen((void *)(bytes + 1), length - 1, "r");
    run_script(&repl, script);
    fclose(script);
    repl_close(&repl);
    fclose(repl.out);
    return 0;
}
