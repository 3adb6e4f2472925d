/* What a `rewrite` hook edits the IR with. The facts are final by then, and `rewriter->eval` gives
 * them. New ops are folded and rewritten in their turn, so a hook must make progress. */
#pragma once

#include "ops/eval/eval.h"
#include "ops/ir/builder.h"

/* What is noted about a slot while its function is rewritten. */
typedef struct Note {
    Value *replacement;
    bool is_used;
    /* An operand of its definition has been replaced, or is better known than it was. */
    bool is_touched;
    /* Whether some use does more than write to it or free it, and whether none did last time. */
    bool is_observed, is_dead_buffer;
    /* An op that stays writes its result over this tensor, once bufferized. */
    bool is_destination;
    /* Some op uses it that does not become a constant. */
    bool is_needed;
} Note;

struct Rewriter {
    Context *context;
    Module *module;
    Host *host;
    /* Of the op being rewritten. */
    Eval *eval;
    /* New ops go before this one: at first, the op being rewritten. */
    Op *before;
    /* An op with regions is tried before they are folded, and again afterwards. */
    bool has_folded_regions;

    /* By slot. New values are given slots at the end. */
    LIST(Note) notes;
    Arena *arena;
    /* Whether `is_used` has been worked out. */
    bool knows_uses;
    /* Whether anything was changed that another look at the function could build on. */
    bool has_restructured;
};

/* A new op at the position, and with the location, of the one being rewritten. */
OpState *new_op_state(Rewriter *rewriter, const char *op_name);
/* A copy of an op, with another type for its first result. */
OpState *copy_with_result(Rewriter *rewriter, const Op *op, const Type *type);
Op *rewriter_insert(Rewriter *rewriter, OpState *state);

/* An op with one result and no attributes. `type` may be NULL where the signature implies it. */
Value *build(Rewriter *rewriter, const char *op_name, Values operands, const Type *type);
#define VALUES(...)                          \
    ((Values){(Value *const[]){__VA_ARGS__}, \
              sizeof((Value *const[]){__VA_ARGS__}) / sizeof(Value *)})

/* Whether some op can stand for this constant. */
bool can_build_constant(const Module *module, const Type *type, Fact fact);
Value *build_constant(Rewriter *rewriter, const Type *type, Fact fact);
Value *build_index(Rewriter *rewriter, int64_t index);
/* The value itself if it has the type, else a cast of it. */
Value *build_cast(Rewriter *rewriter, Value *value, const Type *type);

/* Every use of `old` becomes one of `new`, which has the same type and dominates them all. */
void replace_value(Rewriter *rewriter, Value *old, Value *new);
/* These two remove the op, and return true so that a hook can end with them. */
bool replace_op(Rewriter *rewriter, Op *op, Values values);
/* Casts each result of the new op to the type that the old one had. */
bool replace_op_with(Rewriter *rewriter, Op *op, OpState *state);
/* What a value has been replaced by. Operands of ops not yet visited may be out of date. */
INLINE Value *current_value(const Rewriter *rewriter, Value *value)
{
    Note *notes = rewriter->notes.items;
    Value *end = value;
    while (notes[end->slot].replacement)
        end = notes[end->slot].replacement;
    /* Shortens the chain for the next time. */
    while (value != end) {
        Value *next = notes[value->slot].replacement;
        notes[value->slot].replacement = end;
        value = next;
    }
    return end;
}

/* False when in doubt. */
bool is_unused(const Rewriter *rewriter, const Value *value);

/* Moves a block's ops, but for its terminator, to the insertion point. Returns what it yields. */
Values inline_block(Rewriter *rewriter, Block *block, Values arguments);

/* Edits an op in place. It then counts as new, so that what was known of its old operands is not
 * taken for the new ones. Its results must keep their values. */
INLINE void set_operand(Op *op, size_t operand, Value *value)
{
    op->operands[operand] = value;
    op->step = 0;
}

/* The same for a run of operands inside one group, which must not be empty. */
void splice_operands(Context *context, Op *op, Values old, Values new);

/* Keeps the operands, or arguments, from `first` on for which `keep` is true. The op must have one
 * group of operands that varies, at the end. */
void keep_operands(Op *op, size_t first, const bool *keep);
void keep_arguments(Block *block, size_t first, const bool *keep);
/* Replaces the op by a new one with only the kept results. The others must have no uses left. */
bool keep_results(Rewriter *rewriter, Op *op, OpState *state, const bool *keep);
