/* A solver's start, its fuel and its end. */
#include "interp/solver/activation.h"

/* In steps: a fixed part, so that small modules fold their loops, and a part for each byte. */
enum { PATH_FUEL = 400000, BYTES_PER_PATH_STEP = 8, JOIN_FUEL = 1000000, KERNEL_FUEL = 1000000 };

/* The share of the fuel for `bytes` of a module's text. */
static Fuel fuel_for(const Module *module, int64_t bytes)
{
    int64_t size = larger(module->size, 1);
    int64_t share = bytes == module->size ? size : bytes;
    return (Fuel){PATH_FUEL * share / size + bytes / BYTES_PER_PATH_STEP,
                  JOIN_FUEL * share / size + bytes, KERNEL_FUEL * share / size + bytes};
}

Fuel solver_fuel(const Solver *solver)
{
    return (Fuel){solver->path_fuel, solver->join_fuel, solver->machine.host.fuel,
                  solver->spare_bytes};
}

void solver_give_fuel(Solver *solver, Fuel fuel)
{
    solver->path_fuel = fuel.path;
    solver->join_fuel = fuel.join;
    solver->machine.host.fuel = fuel.kernel;
    solver->spare_bytes = fuel.spare_bytes;
}

static void start_on(Solver *solver, Module *module, bool demands_portability, int64_t bytes)
{
    *solver = (Solver){.context = module->context,
                       .module = module,
                       .given = fuel_for(module, bytes),
                       .least_wanted = INT64_MAX,
                       .oldest_change = UINT64_MAX};
    machine_start(&solver->machine, module);
    use_solver_as_host(solver);
    Host *host = &solver->machine.host;
    host->is_folding = true;
    host->demands_portability = demands_portability;
    host->vscale = 1;
    solver_give_fuel(solver, solver->given);
}

void solver_start(Solver *solver, Module *module, bool demands_portability)
{
    start_on(solver, module, demands_portability, module->size);
    build_call_graph(solver);
}

void solver_start_share(Solver *part, Module *view, const Solver *whole, int64_t bytes)
{
    start_on(part, view, whole->machine.host.demands_portability, bytes);
    part->spare_bytes = part->given.spare_bytes =
        whole->spare_bytes * bytes / larger(view->size, 1);
    part->names_are_hidden = whole->names_are_hidden;
}

void solver_lend_fuel(const Solver *whole, Solver *part)
{
    Fuel spare = solver_fuel(whole);
    part->given.path += larger(spare.path, 0);
    part->given.join += larger(spare.join, 0);
    part->given.kernel += larger(spare.kernel, 0);
    part->given.spare_bytes = larger(part->given.spare_bytes, spare.spare_bytes);
    solver_give_fuel(part, part->given);
}

void solver_charge(Solver *whole, const Solver *part)
{
    Fuel given = part->given;
    whole->kept_ops += part->kept_ops;
    whole->path_fuel -= given.path - larger(part->path_fuel, 0);
    whole->join_fuel -= given.join - larger(part->join_fuel, 0);
    whole->spare_bytes -= given.spare_bytes - larger(part->spare_bytes, 0);
    whole->machine.host.fuel -= given.kernel - larger(part->machine.host.fuel, 0);
}

void solver_finish(Solver *solver)
{
    if (!solver->module)
        return;
    machine_finish(&solver->machine);
    forget_functions(solver->context, solver->module->top);
}
