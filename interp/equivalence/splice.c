#include "interp/equivalence/splice.h"

#include "interp/equivalence/check.h"
#include "interp/equivalence/digest.h"
#include "ops/defined/definitions.h"
#include "ops/eval/verifier.h"
#include "ops/ir/foreign.h"
#include "ops/ir/symbol_table.h"
#include "ops/syntax/patterns.h"
#include "ops/syntax/reader.h"

static Op *find_within(Context *context, const Op *table, String name)
{
    Op *symbol = symbol_in(context, table, name);
    for (const Op *op = op_body(table, 0)->first; op && !symbol; op = op->next)
        if (op_has(op, SYMBOL_TABLE) && op_body(op, 0))
            symbol = find_within(context, op, name);
    return symbol;
}

Op *find_symbol(const Module *module, String name)
{
    return find_within(module->context, module->top, name);
}

static DumpRange range_from(Context *context, const Log *log, const Dump *first)
{
    enum { RANGE_BYTES = 1 << 18 };
    const Dump *last = first;
    while (last < &LIST_LAST(log->dumps) &&
           string_end(last[1].text) - first->text.bytes < RANGE_BYTES)
        last++;
    String text = string_between(first->text.bytes, string_end(last->text));
    return (DumpRange){
        text, source_add(context, log->name, arena_string(&context->arena, text), first->line)};
}

/* What is read from it has positions in the source of the range. */
static Source source_of_dump(Context *context, const Log *log, size_t index, DumpRange *range)
{
    const Dump *dump = &log->dumps.items[index];
    if (!range->source || string_end(dump->text) > string_end(range->text))
        *range = range_from(context, log, dump);
    return (Source){log->name, arena_string(&context->arena, dump->text),
                    range->source->start + (Position)(dump->text.bytes - range->text.bytes),
                    dump->line};
}

static bool has_all_named(const Module *whole, const Module *part)
{
    NameList names = names_in(&whole->context->scratch, part->top);
    for (uint32_t i = 0; i < names.count; i++)
        if (!find_symbol(whole, names.items[i]))
            return false;
    return true;
}

/* To look for a symbol in other dumps is slow, and is needed only for one that a pass has added. */
Module *read_function_dump(const Module *whole, const Log *log, size_t index, DumpRange *range)
{
    Context *context = whole->context;
    Source source = source_of_dump(context, log, index, range);
    if (log->dumps.items[index].symbol.length == 0)
        fail(context, STATUS_INVALID, source.start,
             "this dump holds neither a module nor a symbol");
    Module *part = read_module(context, &source);
    if (!has_all_named(whole, part))
        part = read_dump(context, log, index, &source);
    bind_definitions(part, part->top);
    return part;
}

static void add_symbol(Context *context, Block *block, Op *before, Op *symbol)
{
    op_insert(block, before, symbol);
    symbol_enter(context, symbol);
}

void replace_symbol(Context *context, Op *old, Op *new)
{
    add_symbol(context, old->block, old, new);
    op_remove(old);
}

/* A pass on a function may add a global or a declaration that only its dump has. */
static bool add_missing_symbols(Context *context, const Op *table, const Op *part)
{
    bool has_added = false;
    EACH_OP (op, op_body(part, 0))
        if (symbol_name(op).length > 0 && !find_within(context, table, symbol_name(op))) {
            add_symbol(context, op_body(table, 0), NULL, op_clone(context, op));
            has_added = true;
        }
    return has_added;
}

static void list_namesakes(Context *context, const Op *table, const Op *model, OpList *found)
{
    const Op *symbol = symbol_in(context, table, symbol_name(model));
    if (symbol && strcmp(op_name(symbol), op_name(model)) == 0)
        LIST_PUSH(&context->scratch, found, symbol);
    EACH_OP (op, op_body(table, 0))
        if (op_has(op, SYMBOL_TABLE) && op_body(op, 0))
            list_namesakes(context, op, model, found);
}

/* A dump does not say which module its function is in, and outlined kernels share their names. One
 * that it has not changed will do for any. */
static Op *symbol_replaced_by(const Module *whole, const Op *new, bool is_flat)
{
    Context *context = whole->context;
    OpList found = {0};
    if (!is_flat)
        list_namesakes(context, whole->top, new, &found);
    if (found.count <= 1)
        return found.count == 1 ? (Op *)found.items[0] : find_symbol(whole, symbol_name(new));
    for (uint32_t i = 0; i < found.count; i++)
        if (digests_equal(op_digest(context, found.items[i]), op_digest(context, new)))
            return (Op *)found.items[i];
    fail(context, STATUS_LIMIT, new->position,
         "%u modules have an @%.*s; dump whole modules, with --mlir-print-ir-module-scope",
         found.count, SPREAD(symbol_name(new)));
}

Splice splice_symbol(Module *whole, Module *part, String name, bool is_flat)
{
    Context *context = whole->context;
    bool is_inner_module = string_equal(symbol_name(part->top), name);
    const Op *new = is_inner_module ? part->top : find_symbol(part, name);
    Op *old = new ? symbol_replaced_by(whole, new, is_flat) : NULL;
    if (!old)
        fail(context, STATUS_USAGE, new ? new->position : NOWHERE,
             "there is no @%.*s to replace; give the whole module first", SPREAD(name));
    Op *copy = op_clone(context, new);
    replace_symbol(context, old, copy);
    bool has_added =
        !is_inner_module && add_missing_symbols(context, op_parent(copy), op_parent(new));
    if (!has_added && op_has(old, FUNCTION) && op_has(copy, FUNCTION) &&
        function_type_of(old) == function_type_of(copy))
        verify_op(whole, copy);
    else
        verify_module(whole);
    if (op_has(copy, FOREIGN))
        isolate_foreign_symbols(whole);
    return (Splice){old, copy};
}

bool has_no_inner_module(const Module *module)
{
    EACH_OP (op, op_body(module->top, 0))
        if (op_has(op, SYMBOL_TABLE))
            return false;
    return true;
}

bool can_excerpt(const Module *module)
{
    EACH_OP (op, op_body(module->top, 0))
        if (symbol_name(op).length == 0 || op_has(op, FOREIGN))
            return false;
    return true;
}

MemberSet members_concerned(const References *references, const Op *member)
{
    MemberSet users = {0};
    add_all_users(references, member, &users, is_exported(member) ? 1 : UINT32_MAX);
    MemberSet concerned = {0};
    for (uint32_t i = 0; i < users.count; i++) {
        MemberSet sharers = sharers_of_state(references, users.entries[i].value);
        add_all_named(references, users.entries[i].value, &concerned);
        for (uint32_t k = 0; k < sharers.count; k++)
            add_all_named(references, sharers.entries[k].value, &concerned);
    }
    return concerned;
}

static Op *empty_copy(Arena *arena, const Op *top)
{
    Op *copy = op_copy_head(arena, top);
    Region *region = NEW(arena, Region);
    OpExtras *extras = COPY_ARRAY(arena, top->extras, 1);
    extras->regions = COPY_ARRAY(arena, &region, 1);
    copy->extras = extras;
    region->op = copy;
    region_append(region, NEW(arena, Block));
    return copy;
}

pleat_module *excerpt_of(Arena *arena, const pleat_module *module, const MemberSet *names)
{
    if (!module)
        return NULL;
    Module *whole = module->module;
    References references = {whole->context, arena, whole->top};
    MemberSet members = {0};
    for (uint32_t i = 0; i < names->count; i++) {
        const Op *member =
            symbol_in(whole->context, whole->top, symbol_name(names->entries[i].value));
        if (member)
            add_all_named(&references, member, &members);
    }
    pleat_module *excerpt = COPY_ARRAY(arena, module, 1);
    excerpt->module = COPY_ARRAY(arena, whole, 1);
    excerpt->module->top = empty_copy(arena, whole->top);
    for (uint32_t i = 0; i < members.count; i++)
        op_insert(op_body(excerpt->module->top, 0), NULL,
                  op_copy_head(arena, members.entries[i].value));
    return excerpt;
}

static void splice(pleat_module *whole, pleat_module *part, const char *name)
{
    splice_symbol(whole->module, part->module, string_of(name), false);
}
DEFINE_JOB_3(splice, pleat_module *, pleat_module *, const char *)

pleat_status pleat_with_symbol(pleat_module *whole, pleat_module *part, const char *name,
                               pleat_module **result)
{
    *result = NULL;
    pleat_module *copies[] = {whole, part};
    pleat_status status = gather_modules(copies, COUNT_OF(copies));
    if (status != PLEAT_OK)
        return status;
    status = api_attempt(copies[0]->owner, JOB(splice, copies[0], copies[1], name));
    if (status == PLEAT_OK)
        *result = copies[0];
    else
        owner_release(copies[0]->owner);
    return status;
}
