/* The bottom-up sweep: puts in constants, and removes dead ops. It meets every use before its
 * definition, so one pass is enough and nothing needs counting. */
#include "interp/rewrite/rewrite.h"
#include "ops/eval/dispatch.h"
#include "ops/ir/cfg.h"
#include "ops/ir/kept.h"

/* Where new constants go: the start of a function, or of a region that may be isolated too. */
typedef struct Pool {
    Block *block;
    struct Pool *outer;
    /* The constants that are words, by their type and bits. */
    Table words;
    /* Others, by their type and object. */
    Table others;
} Pool;

typedef struct Key {
    const void *owner;
    uint64_t word;
} Key;

/* A region that uses an outer value is not isolated, and may be one that admits no other op. */
static Pool *pool_for(Pool *pool, const Value *value)
{
    while (pool->outer && !op_is_within(value_block(value)->region->op, pool->block->region->op))
        pool = pool->outer;
    return pool;
}

static Value *pooled_constant(Rewrite *rewrite, Pool *pool, const Op *user, const Value *value,
                              Fact fact)
{
    Context *context = rewrite->host.context;
    pool = pool_for(pool, value);
    Key key = {value->type, fact.word};
    Table *table = fact.kind == FACT_WORD ? &pool->words : &pool->others;
    Value *constant = table_find(table, KEY_AT(&key));
    if (constant)
        return constant;
    Rewriter *rewriter = &rewrite->rewriter;
    Temporaries mark = temporaries_mark(context);
    rewriter->eval = &(Eval){.op = value->is_argument ? user : result_op(value)};
    rewriter->before = pool->block->first;
    constant = build_constant(rewriter, value->type, fact);
    temporaries_drop(context, mark);
    const Key *kept = COPY_ARRAY(&rewrite->arena, &key, 1);
    table_insert(&rewrite->arena, table, KEY_AT(kept))->value = constant;
    return constant;
}

/* Whether it only hides static extents, as the op does that build_cast makes in any dialect. */
static bool casts_to_dynamic(const Op *op)
{
    if (op->operand_count != 1 || type_is_static(op_type(op)))
        return false;
    const Type *from = op->operands[0]->type;
    const Dialect *dialect = op->info->dialect;
    bool is_cast =
        op_has(op, CASTS) || (dialect && dialect->cast_op && op_is(op, dialect->cast_op));
    return is_cast && type_is_static(from) && from->element == op_type(op)->element;
}

/* A constant of a dynamic type is a constant op and a cast. */
static bool is_constant_op(const Value *value)
{
    const Op *op = value_definition(value);
    if (op && casts_to_dynamic(op))
        op = value_definition(op->operands[0]);
    return op && op_has(op, CONSTANT);
}

/* Such an operand names the place to update, so no constant may replace it. */
static bool is_shared_output(const Op *op, size_t operand)
{
    return op_has(op, UPDATES_SHARED) && operand == 1;
}

static bool leaves_function(const Rewrite *rewrite, const Op *op)
{
    return op_has(op, TERMINATOR) && op->extras->successor_count == 0 &&
           op_parent(op) == rewrite->function->op;
}

static bool wants_constant(Rewrite *rewrite, const Op *op, size_t operand, Fact fact)
{
    const Value *value = op->operands[operand];
    if (is_shared_output(op, operand) || is_uncertain_operand(op, operand) ||
        is_constant_op(value) || !can_build_constant(rewrite->host.module, value->type, fact))
        return false;
    if (fact.kind != FACT_ARRAY)
        return true;
    if (!must_stay_writable(rewrite, op, operand))
        return !would_grow(rewrite, value, fact.array);
    note_of(rewrite, value)->is_destination = true;
    return false;
}

/* Without a pool, no constants are made. */
static void use_operands(Rewrite *rewrite, Pool *pool, Op *op)
{
    const Fact *uses = solved_uses(rewrite, op);
    for (size_t i = 0; i < op->operand_count; i++) {
        const Value *old = op->operands[i];
        Value *value = op->operands[i] = current_value(&rewrite->rewriter, op->operands[i]);
        Fact fact = operand_fact(rewrite, op, uses, i);
        /* A block's argument is replaced only after its users were folded, so they may fold now. */
        if (old != value && old->is_argument && !fact_is_constant(fact))
            rewrite->rewriter.has_restructured |= !leaves_function(rewrite, op);
        if (fact_is_constant(fact) && pool && wants_constant(rewrite, op, i, fact))
            value = op->operands[i] = pooled_constant(rewrite, pool, op, value, fact);
        note_of(rewrite, value)->is_used = true;
    }
}

static bool is_removable(const Rewrite *rewrite, const Op *op);

static bool has_removable_regions(const Rewrite *rewrite, const Op *op)
{
    for (size_t i = 0; i < op_region_count(op); i++) {
        const Region *region = op_region(op, i);
        if (region->first != region->last)
            return false;
        /* An effect is most often near the end, after all that computes its operands. */
        for (Op *inner = region->first ? region->first->last : NULL; inner; inner = inner->previous)
            if (!is_removable(rewrite, inner))
                return false;
    }
    return true;
}

typedef struct MarkSearch {
    const Rewrite *rewrite;
    uint8_t marks;
} MarkSearch;

static void gather_marks(Op *op, void *data)
{
    MarkSearch *search = data;
    search->marks |= op_marks(search->rewrite, op);
}

/* An expansion is not rewritten, so it still has the assertions that passed. */
static bool has_idle_expansion(const Rewrite *rewrite, const Op *op)
{
    MarkSearch search = {rewrite};
    op_walk_expanded((Op *)op, gather_marks, &search);
    bool was_watched = op->step && op_marks(rewrite, op) & WAS_REACHED;
    return (was_watched || op_has(op, PURE)) && !(search.marks & (HAS_FAILED | HAD_EFFECT));
}

static bool is_removable(const Rewrite *rewrite, const Op *op)
{
    if (UNLIKELY(op->extras->expansion))
        return has_idle_expansion(rewrite, op) && has_removable_regions(rewrite, op);
    uint8_t marks = op_marks(rewrite, op);
    if (op_has(op, CHECKS) && op->result_count == 1)
        return fact_is_word(value_fact(rewrite, op->results), true);
    if (marks & (HAS_FAILED | HAD_EFFECT))
        return false;
    bool was_watched = op->step && marks & WAS_REACHED;
    if (op_has(op, CALLS | MAY_NOT_END) && !was_watched)
        return false;
    if (!op_has(op, CALLS) && !has_no_effect(op, &op->info->def))
        return false;
    return has_removable_regions(rewrite, op);
}

/* The buffer that the op writes, if the op has no other effect. */
static Value *only_concern(const Rewrite *rewrite, const Op *op)
{
    Value *buffer = written_buffer(op);
    bool is_idle_otherwise =
        buffer && !(op_marks(rewrite, op) & HAS_FAILED) && has_removable_regions(rewrite, op);
    return is_idle_otherwise ? current_value(&rewrite->rewriter, buffer) : NULL;
}

static size_t count_used(const Rewrite *rewrite, const Op *op)
{
    size_t count = 0;
    for (size_t i = 0; i < op->result_count; i++)
        count += note_of(rewrite, &op->results[i])->is_used;
    return count;
}

/* Whether it holds only a terminator. An op whose region has just become so may fold further. */
static bool is_empty(const Region *region)
{
    return region->first == region->last &&
           (!region->first || region->first->first == region->first->last);
}

static void sweep_region(Rewrite *rewrite, Pool *pool, Region *region, bool is_sealed);

static void sweep_op(Rewrite *rewrite, Pool *pool, Op *op, bool is_sealed)
{
    size_t used = count_used(rewrite, op);
    if (used == 0 && !is_sealed && !op_has(op, TERMINATOR) && is_removable(rewrite, op)) {
        op_remove(op);
        return;
    }
    Value *written = is_sealed ? NULL : only_concern(rewrite, op);
    if (written && is_dead_buffer(rewrite, written)) {
        op_remove(op);
        return;
    }
    use_operands(rewrite, pool, op);
    op->memo = 0;
    rewrite->kept_ops++;
    rewrite->has_control_flow |=
        op_region_count(op) + op->extras->successor_count > 0 || op_has(op, CALLS);
    rewrite->has_unsolved_loop |= !op->step && op_has(op, MAY_NOT_END);
    if (op->info->def.repair)
        LIST_PUSH(&rewrite->arena, &rewrite->repairs, op);
    note_buffer_uses(rewrite, op, written);
    for (size_t i = 0; i < own_region_count(op); i++) {
        Pool own = {op_body(op, i), pool};
        bool was_empty = is_empty(op_region(op, i));
        if (wraps_one_op(op))
            sweep_region(rewrite, NULL, op_region(op, i), true);
        else
            sweep_region(rewrite, op_has(op, FOREIGN | KEEPS_CONSTANTS) ? &own : pool,
                         op_region(op, i), is_sealed || op_has(op, SEALED));
        rewrite->rewriter.has_restructured |= !was_empty && is_empty(op_region(op, i));
    }
    if (op->info->def.rewrite && op_region_count(op) > 0 && used < op->result_count)
        rewrite->has_unused_edges = true;
}

static void sweep_block(Rewrite *rewrite, Pool *pool, Block *block, bool is_sealed)
{
    for (Op *op = block->last; op;) {
        Op *next = op->next;
        sweep_op(rewrite, pool, op, is_sealed);
        /* Constants may have been put before it meanwhile. */
        op = op->block ? op->previous : next ? next->previous : block->last;
    }
    for (uint32_t i = 0; block != block->region->first && i < block->arguments.count; i++)
        rewrite->has_unused_edges |= !note_of(rewrite, block->arguments.items[i])->is_used;
}

static void keep_later_definitions(Rewrite *rewrite, const Op *top, const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++) {
        const Value *value = current_value(&rewrite->rewriter, op->operands[i]);
        Note *note = note_of(rewrite, value);
        if (!value->is_argument && result_op(value)->block == top->block &&
            result_op(value)->order >= top->order)
            note->is_used = note->is_observed = true;
    }
    for (size_t i = 0; i < own_region_count(op); i++)
        EACH_BLOCK (block, op_region(op, i))
            EACH_OP (inner, block)
                keep_later_definitions(rewrite, top, inner);
}

/* In a graph region a use may come first, and the sweep would meet it too late. */
static void scan_graph(Rewrite *rewrite, Block *block)
{
    uint32_t order = 0;
    EACH_OP (op, block)
        op->order = order++;
    EACH_OP (op, block)
        keep_later_definitions(rewrite, op, op);
}

static void sweep_region(Rewrite *rewrite, Pool *pool, Region *region, bool is_sealed)
{
    if (!region->first)
        return;
    if (region->first == region->last) {
        if (region_is_graph(region))
            scan_graph(rewrite, region->first);
        sweep_block(rewrite, pool, region->first, is_sealed);
        return;
    }
    Context *context = rewrite->host.context;
    Temporaries mark = temporaries_mark(context);
    BlockOrder order = region_order(context, region);
    /* A foreign op keeps the blocks that cannot be reached, and so all that they use. */
    if (order.omits_blocks && op_has(region->op, FOREIGN))
        EACH_BLOCK (block, region)
            if (block->dominates_to == 0)
                sweep_block(rewrite, NULL, block, true);
    for (size_t i = order.count; i-- > 0;)
        sweep_block(rewrite, pool, visit_block(&order, i, BACKWARDS), is_sealed);
    temporaries_drop(context, mark);
}

static void sweep_once(Rewrite *rewrite)
{
    rewrite->repairs.count = 0;
    rewrite->kept_ops = 0;
    Note *notes = rewrite->rewriter.notes.items;
    for (uint32_t slot = 0; slot < rewrite->rewriter.notes.count; slot++)
        notes[slot].is_used = notes[slot].is_observed = false;
    rewrite->has_dead_buffers = rewrite->has_control_flow = rewrite->has_unsolved_loop = false;
    Region *body = op_region(rewrite->function->op, 0);
    sweep_region(rewrite, &(Pool){.block = body->first}, body, false);
}

/* The writes to a dead buffer may have been all that read another. */
void sweep_function(Rewrite *rewrite)
{
    enum { MOST_SWEEPS = 8 };
    int sweeps = 0;
    do
        sweep_once(rewrite);
    while (rewrite->has_dead_buffers && ++sweeps < MOST_SWEEPS);
    rewrite->rewriter.knows_uses = true;
}
