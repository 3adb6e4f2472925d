/* The owners of memory behind pleat.h: a user's context, and one for each of its modules. */
#include <stdlib.h>

#include "interp/api/api.h"
#include "ops/dialects/registry.h"
#include "ops/ir/import.h"

static pleat_context *new_owner(pleat_options options)
{
    pleat_context *owner = calloc(1, sizeof(pleat_context));
    Context *context = owner ? context_create(options.index_bits ? options.index_bits : 64) : NULL;
    if (!context) {
        free(owner);
        return NULL;
    }
    owner->root = owner;
    owner->context = context;
    owner->options = options;
    owner->references = 1;
    owner->notes.context = context;
    owner->toolchain = (Toolchain){owner->options.compiling, {context}};
    owner->log_arena.context = context;
    owner->parts_arena.context = context;
    context->threads = options.threads;
    context->cancelling.should_cancel = options.should_cancel;
    context->cancelling.target = options.cancel_target;
    if (options.memory_limit)
        context->blocks.limit = options.memory_limit;
    return owner;
}

pleat_context *pleat_context_create(const pleat_options *options)
{
    pleat_options chosen = options ? *options : (pleat_options){0};
    return chosen.index_bits <= 64 ? new_owner(chosen) : NULL;
}

static void destroy_owner(pleat_context *owner)
{
    if (owner->newer)
        owner->newer->older = owner->older;
    if (owner->older)
        owner->older->newer = owner->newer;
    toolchain_free(&owner->toolchain);
    context_destroy(owner->context);
    free(owner);
}

void pleat_context_destroy(pleat_context *context)
{
    if (!context)
        return;
    while (context->older)
        destroy_owner(context->older);
    destroy_owner(context);
}

void pleat_cancel(pleat_context *context)
{
    context->context->cancelling.requests |= CANCELLED;
}

void pleat_uncancel(pleat_context *context)
{
    context->context->cancelling.requests &= ~CANCELLED;
}

void pleat_poll(pleat_context *context)
{
    context->context->cancelling.requests |= POLLED;
}

static void fail_for_memory(void *context)
{
    fail(context, STATUS_LIMIT, NOWHERE, "out of memory for a module");
}

static void inherit_definitions(void *data)
{
    Context *context = data;
    const Context *root = context->root;
    EACH_DIALECT (dialect, root)
        if (dialect->is_users)
            add_dialect(context, dialect);
    for (uint32_t i = 0; i < root->definition_files.count; i++)
        LIST_PUSH(&context->arena, &context->definition_files, root->definition_files.items[i]);
    for (uint32_t i = 0; i < root->representations.count; i++)
        LIST_PUSH(&context->arena, &context->representations, root->representations.items[i]);
}

pleat_status owner_start(pleat_context *any, pleat_context **started)
{
    pleat_context *root = any->root;
    /* Else each of many modules would keep the spare memory of its reading. */
    if (root->older)
        context_drop_spares(root->older->context);
    pleat_context *owner = *started = new_owner(root->options);
    if (!owner)
        return api_attempt(root, fail_for_memory, root->context);
    context_join(owner->context, root->context);
    owner->root = root;
    owner->newer = root;
    owner->older = root->older;
    if (root->older)
        root->older->newer = owner;
    root->older = owner;
    return api_attempt(owner, inherit_definitions, owner->context);
}

void owner_release(pleat_context *owner)
{
    if (!owner || owner == owner->root || --owner->references > 0)
        return;
    for (size_t i = 0; i < owner->lender_count; i++)
        owner_release(owner->lenders[i]);
    destroy_owner(owner);
}

void owner_hold_diagnostics(pleat_context *root, pleat_context *owner)
{
    pleat_context *previous = root->last_failed;
    root->last_failed = owner;
    if (owner)
        owner->references++;
    owner_release(previous);
}

void pleat_module_free(pleat_module *module)
{
    if (!module)
        return;
    pleat_context *root = module->owner->root;
    forget_log(root, module->text);
    /* Diagnostics that may point into the module would keep its memory. */
    const pleat_context *failed = root->last_failed;
    if (failed && (failed == module->owner || failed->lender_count > 0))
        owner_hold_diagnostics(root, NULL);
    owner_release(module->owner);
}

static void import_modules(pleat_context *owner, pleat_module **modules, size_t count)
{
    Context *context = owner->context;
    for (size_t i = 0; i < count; i++) {
        const pleat_module *original = modules[i];
        if (!original)
            continue;
        if (original->owner->root != owner->root)
            fail(context, STATUS_USAGE, NOWHERE, "the two modules must be in one context");
        require_intact(context, original->owner);
        owner->lenders[owner->lender_count++] = original->owner;
        original->owner->references++;
        pleat_module *copy = modules[i] = NEW(&context->arena, pleat_module);
        *copy = (pleat_module){owner, .source = original->source, .text = original->text};
        copy->module = module_import(context, original->module, &copy->source);
    }
}
DEFINE_JOB_3(import_modules, pleat_context *, pleat_module **, size_t)

pleat_status gather_modules(pleat_module **modules, size_t count)
{
    assert(count <= MOST_LENDERS);
    pleat_context *owner;
    pleat_status status = owner_start(modules[0]->owner, &owner);
    if (status == PLEAT_OK)
        status = api_attempt(owner, JOB(import_modules, owner, modules, count));
    if (status != PLEAT_OK)
        owner_release(owner);
    return status;
}
