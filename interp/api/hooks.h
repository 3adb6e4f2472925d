/* An op or a function that the user defines in C is a row whose hooks call the user's. */
#pragma once

#include "interp/api/api.h"

typedef struct UserDefinition {
    UserFunction function;
    /* With the zeroed row that ends a dialect's list. */
    OpDef row, end;
    pleat_definition given;
    /* NULL if any will do. */
    const Type *type;
} UserDefinition;
STARTS_WITH(UserDefinition, function);

/* The hooks of such a row. */
void eval_user_op(Eval *eval);
Folded fold_user_op(Eval *eval, size_t result);
void infer_user_op(Eval *eval);
void call_user_function(const UserFunction *function, Eval *eval, const Op *declaration);
