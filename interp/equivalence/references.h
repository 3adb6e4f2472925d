/* Which members of a symbol table name which. All goes by name, so a member may be replaced. */
#pragma once

#include "ops/ir/ir.h"

typedef struct References {
    Context *context;
    /* Holds all that is made for them. The names are borrowed. */
    Arena *arena;
    const Op *table;
    /* By name, a list of the names of the members that name it, or once did. */
    Table users;
} References;

typedef LIST(String) NameList;

/* The members that an op, or one inside it, names. */
NameList names_in(Arena *arena, const Op *member);

References references_in(Context *context, Arena *arena, const Op *table);
/* For a member that is new, or has been replaced. */
void add_references(References *references, const Op *member);

/* Members, by name and in the order of their finding. It is in the arena of the references. */
typedef Table MemberSet;

/* Each adds the member too. */
void add_all_named(const References *references, const Op *member, MemberSet *set);
/* It stops once the set has `most` members. */
void add_all_users(const References *references, const Op *member, MemberSet *set, uint32_t most);
/* Those that use a global which can change, and which the function uses too. */
MemberSet sharers_of_state(const References *references, const Op *function);
