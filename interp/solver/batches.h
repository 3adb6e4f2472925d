/* A large module is cut into batches of functions that never call another batch's, and each gets a
 * solver and a share of the fuel. The cuts and the shares depend on the module alone, so the result
 * is the same on any number of threads. */
#pragma once

#include "interp/solver/solver.h"

typedef struct Batch {
    Solver solver;
    Module module;
    FunctionList functions;
    int64_t bytes;
} Batch;

typedef LIST(Batch *) Batches;

/* Leaves the solver only the functions that are connected with `top`, the module's own code. There
 * are no batches, and the solver keeps all, if there would be just one. */
Batches cut_into_batches(Solver *solver, Function *top, Arena *arena);

typedef void BatchWork(Solver *solver, size_t index, void *data);

/* Works on each batch with its own solver, on several threads, and charges the whole for that. */
void work_on_batches(Solver *whole, Batches batches, BatchWork *work, void *data);
/* Works on one of them again, with its share and all that the whole has left. */
void rework_batch(Solver *whole, Batches batches, size_t index, BatchWork *work, void *data);

/* Whether the function lacked fuel in its batch, and what the whole has left may be enough. */
bool may_use_spare_fuel(const Solver *whole, const Batch *batch, const Function *function);
