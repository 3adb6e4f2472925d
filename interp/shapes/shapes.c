#include "interp/shapes/shapes.h"

/* The user has asked for this very call to be followed, which is worth more fuel than usual. */
enum { FUEL_FACTOR = 4, SPECIALISATION_STEPS = 1000000 };

/* Enough for any list of extents, and too little for a tensor's contents. */
enum { LARGEST_SHAPE_BYTES = 2048 };

void shapes_start(ShapeAnalysis *shapes, Algebra *algebra, bool is_for_report)
{
    pleat_module *handle = shapes->handle;
    Module *module = handle->module;
    *shapes = (ShapeAnalysis){.handle = handle,
                              .request = shapes->request,
                              .report = shapes->report,
                              .context = module->context,
                              .algebra = algebra,
                              .is_for_report = is_for_report,
                              .room = SPECIALISATION_STEPS + module->size};
    solver_start(&shapes->solver, module, !is_for_report && handle->owner->options.index_bits == 0);
    shapes->solver.machine.host.largest_array = is_for_report ? LARGEST_SHAPE_BYTES : 0;
}

static void watch(ShapeAnalysis *shapes, const Call *call)
{
    static const SolverObserver observer = {shapes_answer_call, shapes_after_kernel,
                                            shapes_before_inference};
    Host *host = &shapes->solver.machine.host;
    shapes->call = call;
    shapes->solver.observer = call ? &observer : NULL;
    host->note_demand = call ? shapes_note_demand : NULL;
    host->infer_body = call ? solve_body : NULL;
}

static const Fact *simplified(Context *context, const Fact *facts, size_t count)
{
    Fact *copies = SCRATCH(context, Fact, count);
    for (size_t i = 0; i < count; i++)
        copies[i] = fact_simplified(context, facts[i]);
    return copies;
}

void shapes_solve(ShapeAnalysis *shapes, Function *entry, const Fact *arguments)
{
    uint32_t premise_count = shapes->algebra->premises.count;
    shapes->entry = entry;
    shapes->arguments = arguments;
    shapes->solver.path_fuel *= shapes->is_for_report ? FUEL_FACTOR : 1;
    /* A report is about this call alone, whoever else may call the entry. */
    entry->is_named &= !shapes->is_for_report;
    specialisation_new(shapes, entry, entry);
    watch(shapes, &(Call){.callee = entry, .is_always_reached = true});
    const Fact *results = solve_specialised(&shapes->solver, entry, arguments);
    shapes->results = simplified(shapes->context, results, entry->result_count);
    algebra_keep_premises(shapes->algebra, premise_count);
    /* Other functions may call a specialisation, so calls must still be observed. */
    watch(shapes, &(Call){0});
    if (!shapes->is_for_report && !shapes->violation.op)
        solve_entry_points(&shapes->solver);
    /* Calls that were too deep to follow have left their callees here. */
    while (shapes->is_for_report && shapes->solver.worklist.count > 0)
        solve_for_any_arguments(&shapes->solver, LIST_POP(shapes->solver.worklist));
    watch(shapes, NULL);
}

void shapes_finish(ShapeAnalysis *shapes)
{
    while (shapes->specialisations.count > 0) {
        Function *function = LIST_POP(shapes->specialisations)->function;
        function_forget(shapes->context, function);
        function->specialisation = NULL;
    }
    relations_finish(&shapes->relations);
    solver_finish(&shapes->solver);
    shapes->solver.module = NULL;
}

static void add_remarks(void *data)
{
    const ShapeAnalysis *shapes = data;
    for (uint32_t i = 0; i < shapes->remarks.count; i++)
        api_add_note(shapes->handle->owner, shapes->remarks.items[i].position,
                     string_of(shapes->remarks.items[i].message));
}

pleat_status shapes_attempt(ShapeAnalysis *shapes, void (*job)(void *shapes))
{
    pleat_status status = api_attempt(shapes->handle->owner, job, shapes);
    shapes_finish(shapes);
    if (status == PLEAT_FAILED)
        attempt(shapes->handle->owner->context, add_remarks, shapes);
    return status;
}
