/* Reads through allocas that do not escape.
 *
 * An alloca is split into cells, one for each offset that is loaded or stored. A load becomes the
 * stored value if that is the same on every path to it, and the stores go when no load is left.
 * The alloca escapes if its address has any other use, or if two of its cells overlap. */
#include "ops/dialects/llvm/llvm.h"

/* Past these, allocas are left alone. The second bounds the cells times the blocks. */
enum { MOST_CELLS_IN_ALLOCA = 256, MOST_STATES = 1 << 22 };

typedef struct StackCell {
    int64_t offset, size;
    const Type *type;
    size_t number;
    bool is_loaded;
} StackCell;

typedef struct Alloca {
    int64_t size;
    LIST(StackCell *) cells;
    bool escapes;
} Alloca;

/* What a value points to. It has a cell once an access has used it. */
typedef struct Pointee {
    Alloca *alloca;
    int64_t offset;
    StackCell *cell;
} Pointee;

typedef struct Promotion {
    Rewriter *rewriter;
    DataLayout layout;
    BlockOrder order;
    /* By slot. NULL until an alloca is met. */
    Pointee *pointees;
    size_t cell_count;
    /* By block and cell: the value that it holds on entry, or NULL if that varies. */
    Value **entries;
    bool *is_reached;
} Promotion;

static Pointee *pointee_of(const Promotion *promotion, Value *value)
{
    return &promotion->pointees[current_value(promotion->rewriter, value)->slot];
}

/* Finding the cells. */

static void note_alloca(Promotion *promotion, const Op *op)
{
    Rewriter *rewriter = promotion->rewriter;
    Fact count = rewriter->host->known(rewriter->host, current_value(rewriter, op->operands[0]));
    if (count.kind != FACT_WORD || op_attr(op, "inalloca"))
        return;
    if (!promotion->pointees)
        promotion->pointees = SCRATCH(rewriter->context, Pointee, rewriter->notes.count);
    Alloca *alloca = SCRATCH(rewriter->context, Alloca, 1);
    alloca->size = size_multiply(
        footprint_of(&promotion->layout, op_attr(op, "elem_type")->type).size, (int64_t)count.word);
    promotion->pointees[op->results[0].slot].alloca = alloca;
}

/* NULL if the access is outside the alloca, or does not fit the cells that there are. */
static StackCell *find_cell(Promotion *promotion, const Pointee *pointee, const Type *type)
{
    Arena *scratch = &promotion->rewriter->context->scratch;
    Alloca *alloca = pointee->alloca;
    StackCell wanted = {pointee->offset, footprint_of(&promotion->layout, type).size, type,
                        promotion->cell_count};
    if (wanted.size <= 0 || wanted.offset < 0 || alloca->size < wanted.size ||
        wanted.offset > alloca->size - wanted.size || alloca->cells.count == MOST_CELLS_IN_ALLOCA)
        return NULL;
    for (uint32_t i = 0; i < alloca->cells.count; i++) {
        StackCell *cell = alloca->cells.items[i];
        if (cell->offset < wanted.offset + wanted.size && wanted.offset < cell->offset + cell->size)
            return cell->offset == wanted.offset && cell->type == type ? cell : NULL;
    }
    promotion->cell_count++;
    LIST_PUSH(scratch, &alloca->cells, COPY_ARRAY(scratch, &wanted, 1));
    return LIST_LAST(alloca->cells);
}

/* False if this use of the pointer lets it escape. */
static bool follow_use(Promotion *promotion, const Op *op, size_t operand, Pointee *pointee)
{
    if (op_has(op, ACCESSES_ADDRESS)) {
        if (operand + 1 < op->operand_count || op_attr(op, "volatile_") || op_attr(op, "ordering"))
            return false;
        pointee->cell =
            find_cell(promotion, pointee, op->result_count ? op_type(op) : op->operands[0]->type);
        return pointee->cell;
    }
    int64_t offset;
    if (!op_is(op, "llvm.getelementptr") ||
        !known_gep_offset(promotion->rewriter, &promotion->layout, op, &offset))
        return is_lifetime_marker(op);
    promotion->pointees[op->results[0].slot] =
        (Pointee){pointee->alloca, size_add(pointee->offset, offset)};
    return true;
}

static void note_uses(Op *op, void *data)
{
    Promotion *promotion = data;
    bool is_nested = op->block->region != promotion->order.blocks[0]->region;
    for (size_t i = 0; promotion->pointees && i < op->operand_count; i++) {
        Pointee *pointee = pointee_of(promotion, op->operands[i]);
        if (pointee->alloca && (is_nested || !follow_use(promotion, op, i, pointee)))
            pointee->alloca->escapes = true;
    }
    if (!is_nested && op_is(op, "llvm.alloca"))
        note_alloca(promotion, op);
}

/* The values inside an isolated op have slots of their own. */
static void note_op(Promotion *promotion, Op *op)
{
    note_uses(op, promotion);
    for (size_t i = 0; i < op_region_count(op) && !op_has(op, ISOLATED); i++)
        EACH_BLOCK (block, op_region(op, i))
            EACH_OP (inner, block)
                note_op(promotion, inner);
}

/* Following the contents. */

/* NULL unless the op loads or stores a cell of an alloca that does not escape. */
static StackCell *accessed_cell(const Promotion *promotion, const Op *op)
{
    if (!op_has(op, ACCESSES_ADDRESS))
        return NULL;
    const Pointee *pointee = pointee_of(promotion, op->operands[op->operand_count - 1]);
    return pointee->alloca && !pointee->alloca->escapes ? pointee->cell : NULL;
}

static void apply_op(const Promotion *promotion, const Op *op, Value **contents)
{
    const StackCell *cell = accessed_cell(promotion, op);
    if (cell && op->result_count == 0)
        contents[cell->number] = current_value(promotion->rewriter, op->operands[0]);
    const Alloca *made =
        op_has(op, ON_STACK) ? promotion->pointees[op->results[0].slot].alloca : NULL;
    for (uint32_t i = 0; made && i < made->cells.count; i++)
        contents[made->cells.items[i]->number] = NULL;
}

static Value **entry_of(const Promotion *promotion, const Block *block)
{
    return promotion->entries + block->index * promotion->cell_count;
}

/* True if that changes what the block is entered with. */
static bool merge_into(const Promotion *promotion, const Block *block, Value *const *contents)
{
    Value **entry = entry_of(promotion, block);
    bool is_first = !promotion->is_reached[block->index];
    bool has_changed = is_first;
    promotion->is_reached[block->index] = true;
    for (size_t i = 0; i < promotion->cell_count; i++) {
        Value *merged = is_first || entry[i] == contents[i] ? contents[i] : NULL;
        has_changed |= merged != entry[i];
        entry[i] = merged;
    }
    return has_changed;
}

static void solve_entries(const Promotion *promotion, Value **contents)
{
    for (bool has_changed = promotion->order.count > 1; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < promotion->order.count; i++) {
            const Block *block = promotion->order.blocks[i];
            memcpy(contents, entry_of(promotion, block), promotion->cell_count * sizeof(void *));
            EACH_OP (op, block)
                apply_op(promotion, op, contents);
            for (size_t k = 0; block->last && k < block->last->extras->successor_count; k++)
                has_changed |= merge_into(promotion, block->last->extras->successors[k], contents);
        }
    }
}

/* Rewriting. */

static bool forward_loads(const Promotion *promotion, Block *block)
{
    Value **contents = entry_of(promotion, block);
    bool has_changed = false;
    EACH_OP (op, block) {
        apply_op(promotion, op, contents);
        StackCell *cell = op->result_count > 0 ? accessed_cell(promotion, op) : NULL;
        if (cell && contents[cell->number])
            has_changed |=
                replace_op(promotion->rewriter, op,
                           VALUES(current_value(promotion->rewriter, contents[cell->number])));
        else if (cell)
            cell->is_loaded = true;
    }
    return has_changed;
}

static bool is_idle_marker(const Promotion *promotion, const Op *op)
{
    const Alloca *alloca =
        is_lifetime_marker(op) ? pointee_of(promotion, op->operands[0])->alloca : NULL;
    for (uint32_t i = 0; alloca && i < alloca->cells.count; i++)
        if (alloca->cells.items[i]->is_loaded)
            return false;
    return alloca && !alloca->escapes;
}

static bool drop_idle_writes(const Promotion *promotion, Block *block)
{
    bool has_changed = false;
    EACH_OP (op, block) {
        const StackCell *cell = accessed_cell(promotion, op);
        if ((cell && !cell->is_loaded) || is_idle_marker(promotion, op))
            has_changed |= replace_op(promotion->rewriter, op, (Values){0});
    }
    return has_changed;
}

static size_t count_blocks(const Region *region)
{
    size_t count = 0;
    EACH_BLOCK (block, region)
        count++;
    return count;
}

bool promote_allocas(Rewriter *rewriter, Region *body)
{
    Context *context = rewriter->context;
    Promotion promotion = {
        rewriter, data_layout_at(body->op), {.blocks = &body->first, .count = 1}};
    if (body->first != body->last)
        promotion.order = region_order(context, body);
    size_t block_count = promotion.order.count;
    /* Blocks that cannot be reached are about to go, and then this is tried again. */
    if (!op_has(body->op, FUNCTION) || block_count != count_blocks(body) ||
        !data_layout_is_supported(&promotion.layout))
        return false;
    for (size_t i = 0; i < block_count; i++) {
        promotion.order.blocks[i]->index = (uint32_t)i;
        EACH_OP (op, promotion.order.blocks[i])
            note_op(&promotion, op);
    }
    if (promotion.cell_count == 0 || promotion.cell_count * block_count > MOST_STATES)
        return false;
    promotion.entries = SCRATCH(context, Value *, promotion.cell_count * block_count);
    promotion.is_reached = SCRATCH(context, bool, block_count);
    solve_entries(&promotion, SCRATCH(context, Value *, promotion.cell_count));
    bool has_changed = false;
    for (size_t i = 0; i < block_count; i++)
        has_changed |= forward_loads(&promotion, promotion.order.blocks[i]);
    for (size_t i = 0; i < block_count; i++)
        has_changed |= drop_idle_writes(&promotion, promotion.order.blocks[i]);
    return has_changed;
}
