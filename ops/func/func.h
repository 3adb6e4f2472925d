/* What other dialects share with `func`. */
#pragma once

#include "ops/dialect.h"

/* `attrs %a, %b : i32, f32`: the form of every terminator that only hands values on. */
#define YIELD_FORM(...)                                                                            \
    {                                                                                              \
        .operands = "operands*: any", .format = "attrs {$operands : type($operands)}", __VA_ARGS__ \
    }

/* The form of `func.func`. */
extern const Form function_form;

/* The flow of `func.return`. */
void flow_return_operands(Flow *flow, const Op *op);

INLINE const Type *function_type_of(const Op *function)
{
    return op_attr(function, "function_type")->type;
}

/* The step that stands for a call to one of MLIR's runner utilities; NULL for any other. */
const OpDef *runner_utility(const Op *declaration);
/* The part of that for the utilities that take buffers. */
const OpDef *buffer_utility(String name, const Type *function);

/* A scalar as `vector.print` and the runner utilities write it. */
void put_as_runner(Text *text, const Type *type, Fact scalar, bool is_unsigned);

/* For an op whose first attribute names the function that it calls with its operands. */
void verify_direct_call(Verify *verify, const Op *op);
void flow_direct_call(Flow *flow, const Op *op);
