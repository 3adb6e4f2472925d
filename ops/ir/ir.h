/* The IR: ops, values, blocks and regions, all in the context's arena.
 *
 * There are no use lists. They would double the size of an op, and the one pass that replaces
 * values visits every op anyway. */
#pragma once

#include "attrs/builtin/attr.h"

typedef struct Op Op;
typedef struct Block Block;
typedef struct Region Region;
typedef struct OpInfo OpInfo;
typedef struct KeptText KeptText;

/* It lies inside its Op or its Argument, and is never copied out. */
typedef struct Value {
    const Type *type;
    /* Which result or argument it is. */
    uint32_t number : 30;
    uint32_t is_argument : 1;
    /* Only while reading: it is neither, but stands for a value that is defined later. */
    uint32_t is_placeholder : 1;
    /* The `%` of its definition, or NOWHERE. */
    Position name;
    /* Its index in the side arrays of its function, counted from 1. A new value has 0. */
    uint32_t slot;
    /* Its index among the names of the printer. */
    uint32_t label;
} Value;

typedef struct Values {
    Value *const *items;
    size_t count;
} Values;

typedef LIST(Value *) ValueList;

/* What most ops do without. They all share one empty instance. */
typedef struct OpExtras {
    Region **regions;
    Block **successors;
    uint32_t region_count, successor_count;
    /* Where each group of operands ends, if more than one group varies in length. */
    uint32_t *group_ends;
    /* A dictionary of the attributes that the op's form does not declare. */
    const Attr *discardable;
    /* Of an op from another dialect. */
    const Attr *properties;
    /* Of an op whose custom syntax is not known: see kept.h. */
    const KeptText *kept;
    const Location *location;
    /* Of an op that the user has defined in MLIR: what it does, with its operands as arguments.
     * It is not among the regions, so it is decoded but is never printed or rewritten. */
    Region *expansion;
    /* The symbols in the op's region, once one has been looked up. */
    Table *symbols;
    /* What the interpreter keeps about a function, and whether it has met one inside this op. */
    struct Function *function;
    bool holds_functions;
    /* Those of the symbol tables inside it have been listed too. */
    bool has_all_symbols;
    /* Of an op from bytecode: about how many bytes it would take as text. Otherwise 0. */
    uint32_t size;
} OpExtras;

extern const OpExtras no_extras;

struct Op {
    const OpInfo *info;
    Op *next, *previous;
    Block *block;
    Value **operands;
    const OpExtras *extras;
    uint32_t operand_count, result_count;
    Position position;
    /* Increases along the block, while the block's `is_numbered` holds. */
    uint32_t order;
    /* Its index in the side arrays of its function, counted from 1. A new op has 0. */
    uint32_t step;
    /* Some use is valid only because this very op defines its value, so no rewrite replaces it. */
    bool is_pinned;
    /* Its results are printed with a name each, and never as `%r#1`. */
    bool has_lone_names;
    /* What the verifiers of its users have worked out about it. Rewriting resets it to 0. */
    uint8_t memo;
    /* The attributes follow them. */
    Value results[];
};

typedef struct Argument {
    Value value;
    Block *block;
    const Location *location;
} Argument;

struct Block {
    Region *region;
    Block *next;
    Op *first, *last;
    ValueList arguments;
    Position position;
    /* Scratch for whoever walks the region. */
    uint32_t index;
    /* The interval of its subtree in the dominator tree; empty if it cannot be reached. */
    uint32_t dominates_from, dominates_to;
    bool is_numbered;
    /* It is the body that its op's custom syntax stands for without spelling it out. */
    bool is_implied;
    /* Its last argument is unused and is not written, as the release that it is from has none. */
    bool has_implied_argument;
};

struct Region {
    Op *op;
    Block *first, *last;
    /* For a region that a kernel runs: where it starts in its function's code for running. */
    uint32_t entry_node;
    /* Kept for as long as it holds: whoever changes the edges between its blocks clears it. */
    struct BlockOrder *order;
};

/* `section: { owner: { name: value } }` in a `{-# ... #-}`, each part as it was written. */
typedef struct Resource {
    String section, owner, name, value;
    /* Whether `dense_resource` can name it. */
    bool is_builtin;
    /* Bytecode gives the bytes of a blob, in place of a value. */
    String blob;
    uint32_t alignment;
    /* One that `fold` has made has its elements instead. */
    const Array *elements;
} Resource;

/* `#name = ...` or `!name = ...`, as it was written. */
typedef struct AliasDefinition {
    String text;
    bool is_location;
} AliasDefinition;

/* What lets a module be printed with the aliases that it was read with. */
typedef struct Aliases {
    LIST(AliasDefinition) definitions;
    /* By its address, the text of each type or attribute that is an alias or has one in it. */
    Table types, attributes;
    /* Some text that is printed as it was written may name the alias of a location. */
    bool names_locations;
} Aliases;

/* An op of the user's that stands for the constants of the types that match a pattern. */
typedef struct ConstantOp {
    const OpInfo *info;
    String pattern;
} ConstantOp;

/* One unit of input. */
typedef struct Module {
    Context *context;
    /* NULL unless this is a view of that one: see module_for_worker. */
    struct Module *original;
    Op *top;
    /* The bytes that it takes as text. The work that folding may do is in proportion to it. */
    int64_t size;
    /* An OpInfo for each op name in use. */
    Table infos;
    /* The `home` of a dialect that it uses, if any has one: see dialect.h. */
    const struct Dialect *home_dialect;
    /* A dialect that it uses in place of its twin, and in which new ops are therefore made. */
    const struct Dialect *twin_dialect;
    LIST(ConstantOp) constant_ops;
    LIST(Resource) resources;
    Aliases aliases;
    /* A large constant may be so many times the size of those that it replaces. */
    unsigned growth;
    /* Its parallel loops are decoded so that the host can choose their direction. */
    bool varies_loop_order;
    /* Its affine maps wrap where they would give poison. */
    bool wraps_maps;
    /* Its ops give poison where their operands break a hint, on which passes may rely. */
    bool trusts_hints;
    /* The functions that run before any other, in order. They are listed by the first run. */
    LIST(const Op *) initializers;
    bool has_listed_initializers;
} Module;

/* The same module, for a job to use in the context that it was given: see
 * attrs/support/thread_pool.h. */
INLINE Module module_for_worker(const Module *module, Context *context)
{
    /* Other jobs may be adding to `infos`, so it is not even read. */
    return (Module){.context = context,
                    .original = (Module *)module,
                    .top = module->top,
                    .size = module->size,
                    .home_dialect = module->home_dialect,
                    .twin_dialect = module->twin_dialect,
                    .constant_ops = module->constant_ops,
                    .resources = module->resources,
                    .aliases = module->aliases,
                    .growth = module->growth,
                    .varies_loop_order = module->varies_loop_order,
                    .wraps_maps = module->wraps_maps,
                    .trusts_hints = module->trusts_hints};
}

/* The body may remove the current op. */
#define EACH_OP(op, block)                                                            \
    for (Op *op = (block)->first, *op##_next; (op) && (op##_next = (op)->next, true); \
         (op) = op##_next)
#define EACH_BLOCK(block, region) \
    for (Block *block = (region)->first; block; (block) = (block)->next)

INLINE Values op_operands(const Op *op)
{
    return (Values){op->operands, op->operand_count};
}

INLINE Value *op_result(const Op *op, size_t number)
{
    return (Value *)&op->results[number];
}

/* One for each attribute that the form declares; NULL where it is absent. */
INLINE const Attr **op_attributes(const Op *op)
{
    return (const Attr **)(op->results + op->result_count);
}

INLINE const Type *op_type(const Op *op)
{
    return op->results[0].type;
}

INLINE size_t op_region_count(const Op *op)
{
    return op->extras->region_count;
}

INLINE Region *op_region(const Op *op, size_t number)
{
    return op->extras->regions[number];
}

/* These two take its expansion, if it has one, for one more region. */
INLINE size_t expanded_region_count(const Op *op)
{
    return op_region_count(op) + (op->extras->expansion != NULL);
}

INLINE Region *expanded_region(const Op *op, size_t number)
{
    return number < op_region_count(op) ? op_region(op, number) : op->extras->expansion;
}

/* The entry block of a region; NULL if it is empty. */
INLINE Block *op_body(const Op *op, size_t region)
{
    return op_region(op, region)->first;
}

INLINE Op *op_parent(const Op *op)
{
    return op->block ? op->block->region->op : NULL;
}

INLINE Values block_arguments(const Block *block)
{
    return LIST_AS(Values, block->arguments);
}

INLINE Values written_arguments(const Block *block)
{
    return (Values){block->arguments.items, block->arguments.count - block->has_implied_argument};
}

/* What a block's terminator is given. */
INLINE Values block_yields(const Block *block)
{
    return op_operands(block->last);
}

INLINE Op *result_op(const Value *result)
{
    return (Op *)((const char *)(result - result->number) - offsetof(Op, results));
}

/* NULL for a block argument. */
INLINE Op *value_definition(const Value *value)
{
    return value->is_argument ? NULL : result_op(value);
}

INLINE Block *value_block(const Value *value)
{
    return value->is_argument ? ((const Argument *)value)->block : result_op(value)->block;
}

INLINE bool is_argument_of(const Value *value, const Block *block)
{
    return value->is_argument && value_block(value) == block;
}

INLINE Values values_from(Values values, size_t first)
{
    return (Values){values.items + first, values.count - first};
}

/* These lists are in scratch memory. */
Values op_results(Context *context, const Op *op);
Types op_result_types(Context *context, const Op *op);
Types types_of(Context *context, Values values);

/* `%name` as it was written, without any `#1`. Empty if it has none. */
String value_name(const Context *context, const Value *value);

/* The op with its results and attributes. Its operands are still those of the original. */
Op *op_copy_head(Arena *arena, const Op *op);
/* Gives the op extras of its own. */
OpExtras *op_own_extras(Context *context, Op *op);

/* Inserts at the end if `before` is NULL. */
INLINE void op_insert(Block *block, Op *before, Op *op)
{
    op->block = block;
    op->next = before;
    op->previous = before ? before->previous : block->last;
    *(op->previous ? &op->previous->next : &block->first) = op;
    *(before ? &before->previous : &block->last) = op;
    if (before)
        block->is_numbered = false;
    else
        op->order = op->previous ? op->previous->order + 1 : 0;
}

void op_remove(Op *op);
/* Whether some operand is a memref. */
bool takes_buffer(const Op *op);
/* Whether `op` is `ancestor`, or inside it. */
bool op_is_within(const Op *op, const Op *ancestor);

/* A copy of an isolated op and all inside it, in no block yet. Slots and steps are kept. */
Op *op_clone(Context *context, const Op *op);

/* The same for a region that uses no outer value. It is given to `owner`, but not listed there. */
Region *region_clone(Context *context, const Region *region, Op *owner);

Region *region_new(Context *context);
Block *block_new(Context *context, Position position);
/* The same in room that the caller has taken from the context's arena. */
Block *block_start(Block *room, Position position);
void region_append(Region *region, Block *block);
Value *block_add_argument(Context *context, Block *block, const Type *type);

/* Visits an op and then all that is inside it. The visitor may remove the op that it is given. */
void op_walk(Op *op, void (*visit)(Op *op, void *data), void *data);
/* The same, and all that is in their expansions. */
void op_walk_expanded(Op *op, void (*visit)(Op *op, void *data), void *data);
/* The innermost op whose expansion holds this one, or NULL. */
Op *expanded_op(const Op *op);
/* How many expansions it is in. */
size_t expansion_depth(const Op *op);
/* The op itself or, if it is in an expansion, the one in the user's module that it is there for. */
const Op *visible_op(const Op *op);
