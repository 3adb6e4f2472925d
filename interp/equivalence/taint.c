/* Finds the values that loosely specified ops reach: those with `fastmath` flags and sums whose
 * order is open, or else those that may give any result. It follows uses, regions, branches, calls,
 * buffers and globals to a fixpoint. */
#include <math.h>

#include "interp/equivalence/check.h"
#include "interp/equivalence/references.h"
#include "ops/ir/symbol_table.h"

/* Which values an op passes it on to. One that only moves floats cannot change an integer. */
typedef enum Extent { TO_NONE, TO_FLOATS, TO_ALL } Extent;

typedef struct Taint {
    Context *context;
    /* By address: the values and globals that are reached, and the loose ops. */
    Table members;
    bool counts_flags, has_changed;
    /* Which results of a loose op are reached. */
    Extent loose_extent;
    TaintReach reach;
} Taint;

static bool is_member(const Taint *taint, const void *item)
{
    return table_find(&taint->members, KEY_AT(&item)) != NULL;
}

static void add_member(Taint *taint, const void *item)
{
    if (is_member(taint, item))
        return;
    Arena *scratch = &taint->context->scratch;
    const void **key = COPY_ARRAY(scratch, &item, 1);
    table_insert(scratch, &taint->members, KEY_AT(key))->value = key;
    taint->has_changed = true;
}

static bool holds_floats(const Value *value)
{
    return !type_is_integer_or_index(type_scalar(value->type));
}

/* A buffer, a pointer, or a struct that may have one. */
static bool leads_to_memory(const Type *type)
{
    return type->kind == TYPE_MEMREF || type_is_address(type) || type->member_count > 0;
}

static Extent extent_from(const Taint *taint, Values values, Extent extent)
{
    for (size_t i = 0; i < values.count && extent != TO_ALL; i++)
        if (is_member(taint, values.items[i]))
            extent = holds_floats(values.items[i]) ? TO_FLOATS : TO_ALL;
    return extent;
}

static void spread(Taint *taint, Values values, Extent extent, bool only_buffers)
{
    for (size_t i = 0; i < values.count && extent != TO_NONE; i++) {
        const Value *value = values.items[i];
        if ((extent == TO_ALL || holds_floats(value)) &&
            (!only_buffers || leads_to_memory(value->type)))
            add_member(taint, value);
    }
}

/* What leaves the regions of an op, or is written there to a buffer that came in. */
static Extent extent_from_regions(const Taint *taint, const Op *op, Extent extent)
{
    for (size_t i = 0; i < expanded_region_count(op); i++) {
        EACH_BLOCK (block, expanded_region(op, i)) {
            extent = extent_from(taint, block_arguments(block), extent);
            if (block->last)
                extent = extent_from_regions(taint, block->last,
                                             extent_from(taint, block_yields(block), extent));
        }
    }
    return extent;
}

static void spread_to_regions(Taint *taint, const Op *op, Extent extent)
{
    for (size_t i = 0; i < expanded_region_count(op); i++)
        EACH_BLOCK (block, expanded_region(op, i))
            spread(taint, block_arguments(block), extent, false);
}

/* NULL unless the op has some flag. */
static const Attr *fast_math_of(const Op *op)
{
    Fields fields = op->info->signature->attributes;
    for (uint32_t i = 0; i < fields.count; i++) {
        const Enum *enumeration = fields.items[i].enumeration;
        if (enumeration && strcmp(enumeration->name, "fastmath") == 0 && op_attributes(op)[i])
            return op_attributes(op)[i]->choice != 0 ? op_attributes(op)[i] : NULL;
    }
    return NULL;
}

typedef struct FlagSearch {
    Context *context;
    NonFinite assumed_away;
} FlagSearch;

/* Each dialect has its own bits for them, but all spell them alike. */
static void note_flags(Op *op, void *data)
{
    FlagSearch *search = data;
    if (!fast_math_of(op))
        return;
    Text text = text_in(&search->context->scratch);
    put_attr(&text, fast_math_of(op));
    const char *flags = text_string(&text).bytes;
    bool has_all = strstr(flags, "<fast>");
    search->assumed_away |= has_all || strstr(flags, "nnan") ? A_NAN : 0;
    search->assumed_away |= has_all || strstr(flags, "ninf") ? AN_INFINITY : 0;
}

NonFinite assumed_away_by(const Subject *subject)
{
    Context *context = subject->module->context;
    MemberSet members = {0};
    add_all_named(&(References){context, &context->scratch, op_parent(subject->function)},
                  subject->function, &members);
    FlagSearch search = {context};
    for (uint32_t i = 0; i < members.count; i++)
        op_walk_expanded(members.entries[i].value, note_flags, &search);
    return search.assumed_away;
}

static bool is_loose(const Taint *taint, const Op *op)
{
    return is_member(taint, op) || (taint->counts_flags && fast_math_of(op));
}

static void note_precision(Taint *taint, const Op *op)
{
    const Type *type = op->result_count > 0 ? type_scalar(op_type(op)) : NULL;
    if (type && type->kind == TYPE_FLOAT && is_loose(taint, op))
        taint->reach.epsilon = fmax(taint->reach.epsilon, ldexp(1, -type->format->fraction_bits));
}

static const Op *called_function(Context *context, const Op *op)
{
    const Attr *callee = op_has(op, CALLS) ? op_attr(op, "callee") : NULL;
    return callee && callee->kind == ATTR_SYMBOL ? symbol_resolve(context, op, callee) : NULL;
}

/* A write through a view is a write to the buffer that it came from. */
static void spread_to_sources(Taint *taint, const Op *op)
{
    for (size_t i = 0; i < op->result_count; i++)
        if (leads_to_memory(op->results[i].type) && is_member(taint, &op->results[i]))
            spread(taint, op_operands(op), TO_ALL, true);
}

/* What one function leaves in a global, another may find there. */
static Extent exchange_with_global(Taint *taint, const Op *op, Extent extent)
{
    const Attr *name = op->info->signature->attributes.count > 0 ? op_attributes(op)[0] : NULL;
    const Op *global = name && name->kind == ATTR_SYMBOL ? named_symbol(taint->context, op) : NULL;
    if (!is_global(global))
        return extent;
    if (extent != TO_NONE || (op->result_count > 0 && is_member(taint, op->results)))
        add_member(taint, global);
    taint->reach.globals |= is_member(taint, global);
    return is_member(taint, global) ? TO_ALL : extent;
}

static bool steers(const Op *op)
{
    return op_has(op, CHECKS | GIVES_EXTENT) || op->extras->successor_count > 1 ||
           (op->info->def.flow && expanded_region_count(op) > 0) ||
           (op_has(op, TERMINATOR) && op_parent(op)->info->def.flow);
}

static void visit(Op *op, void *data)
{
    Taint *taint = data;
    taint->reach.steps += 4;
    taint->reach.control |= steers(op) && extent_from(taint, op_operands(op), TO_NONE) != TO_NONE;
    if (op_has(op, ISOLATED | GIVES_EXTENT))
        return;
    const Op *callee = called_function(taint->context, op);
    const Op *holder = callee && has_body(callee) ? callee : op;
    Extent extent =
        extent_from(taint, op_operands(op), is_loose(taint, op) ? taint->loose_extent : TO_NONE);
    extent = exchange_with_global(taint, op, extent);
    extent = extent_from_regions(taint, holder, extent);
    spread_to_sources(taint, op);
    note_precision(taint, op);
    if (extent == TO_NONE)
        return;
    bool computes = expanded_region_count(holder) == 0 && !op_has(op, TERMINATOR);
    spread(taint, op_results(taint->context, op), computes ? TO_ALL : extent, false);
    spread_to_regions(taint, holder, extent);
    for (size_t i = 0; i < op->extras->successor_count; i++)
        spread(taint, block_arguments(op->extras->successors[i]), extent, false);
    if (!op_has(op, PURE | READS | TERMINATOR))
        spread(taint, op_operands(op), extent, true);
    taint->reach.output |= computes && !op_has(op, PURE | READS | WRITES | ALLOCATES | CHECKS);
}

static void note_results(Taint *taint, const Op *function, size_t count)
{
    EACH_BLOCK (block, op_region(function, 0)) {
        if (!block->last || block->last->extras->successor_count > 0)
            continue;
        for (size_t i = 0; i < count && i < block->last->operand_count; i++)
            taint->reach.results[i] |= is_member(taint, block->last->operands[i]);
    }
}

/* A lowered function packs its values, so what reaches one of them is taken to reach all. */
static TaintReach unpacked(Context *context, TaintReach reach, const Subject *subject)
{
    const Type *own = function_type_of(subject->function);
    const Type *signature = subject->signature;
    bool reaches_argument = memchr(reach.arguments, true, own->inputs.count);
    bool reaches_result = reaches_argument || memchr(reach.results, true, own->results.count);
    reach.arguments = SCRATCH(context, bool, signature->inputs.count);
    reach.results = SCRATCH(context, bool, signature->results.count);
    memset(reach.arguments, reaches_argument, signature->inputs.count);
    memset(reach.results, reaches_result, signature->results.count);
    return reach;
}

static TaintReach reach_of(const Subject *subject, OpList loose, Extent extent, bool counts_flags)
{
    Context *context = subject->module->context;
    Values parameters = block_arguments(op_body(subject->function, 0));
    size_t result_count = function_type_of(subject->function)->results.count;
    Taint taint = {
        context, .counts_flags = counts_flags, .has_changed = counts_flags, .loose_extent = extent,
        .reach = {SCRATCH(context, bool, result_count), SCRATCH(context, bool, parameters.count)}};
    for (uint32_t i = 0; i < loose.count; i++)
        add_member(&taint, loose.items[i]);
    while (taint.has_changed) {
        taint.has_changed = false;
        op_walk_expanded(subject->module->top, visit, &taint);
    }
    note_results(&taint, subject->function, result_count);
    for (size_t i = 0; i < parameters.count; i++)
        taint.reach.arguments[i] = is_member(&taint, parameters.items[i]);
    return subject->signature ? unpacked(context, taint.reach, subject) : taint.reach;
}

TaintReach rounding_reach(const Behaviour *behaviour, bool counts_flags)
{
    return reach_of(behaviour->subject, behaviour->reordering_ops, TO_FLOATS, counts_flags);
}

TaintReach choice_reach(const Subject *subject, OpList choosers)
{
    return reach_of(subject, choosers, TO_ALL, false);
}
