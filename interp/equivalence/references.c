#include "interp/equivalence/references.h"

#include "interp/equivalence/check.h"
#include "ops/ir/symbol_table.h"

/* The usual number of inputs has room for a tame and a wild call of so many. */
enum { MOST_SHARERS = 500 };

typedef struct NameSearch {
    Arena *arena;
    NameList names;
} NameSearch;

static void note_names(Op *op, void *data)
{
    NameSearch *search = data;
    for (uint32_t i = 0; i < op->info->signature->attributes.count; i++) {
        const Attr *attr = op_attributes(op)[i];
        if (attr && attr->kind == ATTR_SYMBOL)
            LIST_PUSH(search->arena, &search->names, attr->text);
    }
}

NameList names_in(Arena *arena, const Op *member)
{
    NameSearch search = {arena};
    op_walk((Op *)member, note_names, &search);
    return search.names;
}

void add_references(References *references, const Op *member)
{
    String user = symbol_name(member);
    NameList names = user.length > 0 ? names_in(references->arena, member) : (NameList){0};
    for (uint32_t i = 0; i < names.count; i++) {
        TableEntry *entry = table_insert(references->arena, &references->users, names.items[i]);
        NameList *users = entry->value = entry->value ?: NEW(references->arena, NameList);
        if (users->count == 0 || !string_equal(LIST_LAST(*users), user))
            LIST_PUSH(references->arena, users, user);
    }
}

References references_in(Context *context, Arena *arena, const Op *table)
{
    References references = {context, arena, table};
    EACH_OP (op, op_body(table, 0))
        add_references(&references, op);
    return references;
}

static void add_member(const References *references, String name, MemberSet *set)
{
    Op *member = symbol_in(references->context, references->table, name);
    if (member)
        table_insert(references->arena, set, symbol_name(member))->value = member;
}

static void add_named(const References *references, const Op *member, MemberSet *set)
{
    NameList names = names_in(references->arena, member);
    for (uint32_t i = 0; i < names.count; i++)
        add_member(references, names.items[i], set);
}

void add_all_named(const References *references, const Op *member, MemberSet *set)
{
    uint32_t next = set->count;
    add_member(references, symbol_name(member), set);
    add_named(references, member, set);
    for (; next < set->count; next++)
        add_named(references, set->entries[next].value, set);
}

void add_all_users(const References *references, const Op *member, MemberSet *set, uint32_t most)
{
    uint32_t next = set->count;
    for (add_member(references, symbol_name(member), set); next < set->count; next++) {
        const NameList *users =
            table_find(&references->users, symbol_name(set->entries[next].value));
        for (uint32_t i = 0; users && i < users->count && set->count < most; i++)
            add_member(references, users->items[i], set);
    }
}

MemberSet sharers_of_state(const References *references, const Op *function)
{
    MemberSet named = {0};
    MemberSet sharers = {0};
    add_all_named(references, function, &named);
    for (uint32_t i = 0; i < named.count; i++) {
        const Op *member = named.entries[i].value;
        if (is_global(member) && can_change(member))
            add_all_users(references, member, &sharers, sharers.count + MOST_SHARERS);
    }
    return sharers;
}
