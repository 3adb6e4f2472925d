/* Runs the functions that give a module's globals their values: see ops/common/globals.h. */
#include "interp/executor/machine.h"
#include "ops/ir/symbol_table.h"

static void list_initializers(Module *module)
{
    module->initializers.count = 0;
    EACH_OP (op, op_body(module->top, 0))
        if (op_is_initializer(op))
            LIST_PUSH(&module->context->arena, &module->initializers, op);
    module->has_listed_initializers = true;
}

void machine_initialize(Machine *machine)
{
    Host *host = &machine->host;
    Module *module = host->module;
    if (!module->has_listed_initializers)
        list_initializers(module);
    for (uint32_t i = 0; i < module->initializers.count; i++)
        *host_state(host, module->initializers.items[i]) = fact_word(true);
    for (uint32_t i = 0; i < module->initializers.count; i++)
        machine_call(machine, function_of(host->context, module->initializers.items[i]), NULL,
                     NULL);
}
