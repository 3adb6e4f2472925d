#include "ops/emit/virtual.h"

#include "ops/emit/steps.h"
#include "ops/eval/addresses.h"

#define NO_SUCH_NAME "virtual_address"

typedef struct VirtualScope {
    const Block *block;
    const CScalar *height;
    LIST(const VirtualAlloca *) allocas;
} VirtualScope;

static CScalar *unusable_result(Emitter *emitter)
{
    CScalar *result = c_variable(emitter, emitter->result_types[0]);
    result->text = NO_SUCH_NAME;
    return result;
}

bool uses_virtual_address(String source)
{
    return memmem(source.bytes, source.length, NO_SUCH_NAME, strlen(NO_SUCH_NAME));
}

static VirtualScope *present_scope(const Emitter *emitter)
{
    VirtualScope *scope = emitter->virtual_scope;
    return scope && scope->block == emitter->step->op->block ? scope : NULL;
}

/* A test inside the scope leaves for a place before it. */
CScalar *open_virtual_scope(Emitter *emitter)
{
    DECLINE_UNLESS(emitter,
                   !emitter->needs_real_allocas && !emitter->indices && !present_scope(emitter));
    emitter->spot.exit = emitter->spot.exit ?: emitter->exit_here(emitter);
    CScalar *height = unusable_result(emitter);
    emitter->virtual_scope = NEW(emitter->arena, VirtualScope);
    *emitter->virtual_scope = (VirtualScope){emitter->step->op->block, height};
    return height;
}

static uint64_t skip_one_address(const Eval *eval, UNUSED uint64_t argument)
{
    skip_address(eval);
    return 0;
}

/* Later addresses must be those that the interpreter would give. */
void close_virtual_scope(Emitter *emitter, const CScalar *height)
{
    const VirtualScope *scope = present_scope(emitter);
    DECLINE_UNLESS(emitter, scope && scope->height == height);
    for (uint32_t i = 0; i < scope->allocas.count; i++)
        emit_late_part(emitter, scope->allocas.items[i]->step, skip_one_address);
    emitter->virtual_scope = NULL;
}

CScalar *virtual_alloca(Emitter *emitter, int64_t size)
{
    enum { LARGEST = 4096 };
    VirtualScope *scope = present_scope(emitter);
    if (!scope)
        return NULL;
    DECLINE_UNLESS(emitter, size <= LARGEST);
    CScalar *address = unusable_result(emitter);
    address->alloca = COPY_ARRAY(emitter->arena, &((VirtualAlloca){emitter->step, size}), 1);
    LIST_PUSH(emitter->arena, &scope->allocas, address->alloca);
    return address;
}

static void add_words(Emitter *emitter, CScalarList *words, const Type *type, const CValue *value)
{
    if (form_of(type) == AS_MEMBERS) {
        for (size_t i = 0; i < (size_t)type->member_count; i++)
            add_words(emitter, words, type_member(type, i), &value->members[i]);
        return;
    }
    DECLINE_UNLESS(emitter, form_of(type) == AS_WORD && type->width == 64 &&
                                type->kind != TYPE_FLOAT &&
                                value->scalar->known.kind != FACT_POISON);
    LIST_PUSH(emitter->arena, words, value->scalar);
}

void store_virtually(Emitter *emitter, VirtualAlloca *alloca, const Type *type, const CValue *value,
                     int64_t size)
{
    CScalarList words = {0};
    add_words(emitter, &words, type, value);
    DECLINE_UNLESS(emitter, present_scope(emitter) && size <= alloca->size &&
                                (size_t)size == words.count * sizeof(uint64_t));
    alloca->words = words;
}
