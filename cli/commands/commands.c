/* What each command does with a module that has been read. */
#include "cli/commands/options.h"

static pleat_status format(const Request *request, pleat_module *module, pleat_sink output)
{
    return pleat_print(module, request->print_flags, output);
}

static pleat_status fold(const Request *request, pleat_module *module, pleat_sink output)
{
    pleat_status status = pleat_fold(module, call_if_given(&request->call));
    lap(request->stopwatch, "fold");
    return status == PLEAT_OK ? format(request, module, output) : status;
}

static pleat_status run(const Request *request, pleat_module *module, pleat_sink output)
{
    if (request->traces)
        return pleat_trace(module, &request->call, output);
    if (request->npy_prefix)
        return run_into_files(request, module, output);
    return request->runs_all ? pleat_run_all_until(module, request->call.stop_on, output)
                             : pleat_run(module, &request->call, output);
}

const Command overview = {"COMMAND", "Folds and runs MLIR",
                          "\nExamples:\n"
                          "  pleat fold model.mlir -o folded.mlir\n"
                          "  pleat run gcd.mlir --arg 270 --arg 192\n"
                          "  pleat run --help\n"};

const Command commands[] = {
    {"fold", "Print the module with all that is known folded in",
     "\nExamples:\n"
     "  pleat fold model.mlir -o folded.mlir\n"
     "  pleat fold model.mlir --arg %batch=8\n",
     fold, "print", .prints_module = true},
    {"run", "Evaluate a function, and print one result a line",
     "\nExamples:\n"
     "  pleat run gcd.mlir --arg 270 --arg 192\n"
     "  pleat run model.mlir --arg @image.npy --npy out\n"
     "  pleat run shapes.mlir --entry broadcast --arg 'tensor<?x3xf32>'\n",
     run, "run"},
    {"check", "Look for an input on which the second module differs from the first",
     "\nExample:\n"
     "  mlir-opt -canonicalize model.mlir | pleat check model.mlir -\n",
     check_pair, "check", .takes_two_files = true},
    {"bisect", "Find the first pass of a pipeline that changes what a module does",
     "\nEach PATH is a module, a log of IR dumps, or a folder of either, in the order of the "
     "passes.\n"
     "\nExample:\n"
     "  mlir-opt -cse -inline -mlir-print-ir-after-all model.mlir 2> log\n"
     "  pleat bisect model.mlir log\n",
     .interact = bisect, .takes_many_paths = true},
    {"shapes", "Print the shape of every value, and which shape constraints hold",
     "\nExamples:\n"
     "  pleat shapes model.mlir\n"
     "  pleat shapes model.mlir --arg 'tensor<8x224x224x3xf32>'\n"
     "  pleat shapes model.mlir --arg 'shape(b, 16*p, 16*p, 3)' --assume 'p >= 1'\n",
     print_shapes, "solve and print"},
    {"analyze", "Print what is known of every value and block",
     "\nExamples:\n"
     "  pleat analyze kernel.mlir\n"
     "  pleat analyze kernel.mlir --html -o kernel.html\n"
     "  pleat analyze kernel.mlir --arg %n=8 --why %size\n",
     analyze, "solve and print"},
    {"repl", "Step through a function, forwards and backwards",
     "\nWithout FILE it is a calculator for ops. At its prompt, 'help' lists the commands.\n"
     "\nExample:\n"
     "  pleat repl gcd.mlir --arg 270 --arg 192\n",
     .interact = run_repl},
    {"dap", "Be the debugger of an editor, by the Debug Adapter Protocol",
     "\nIt speaks on standard input and output. The editor's launch request names the program.\n",
     .interact = serve_dap},
    {"fmt", "Read, verify and print the module",
     "\nExample:\n"
     "  pleat fmt --generic model.mlir\n",
     format, "print", .prints_module = true},
    {0},
};
