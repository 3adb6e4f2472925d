/* The functions of the C library, and of MLIR's runner libraries, that a program may declare and
 * call. They act only on the program's own memory and on its standard output. */
#pragma once

#include "ops/dialects/llvm/memory.h"

typedef struct LibraryFunction LibraryFunction;

typedef struct LibraryCall {
    /* Its operands are the arguments, whatever kind of call its op is. */
    const Eval *eval;
    const LibraryFunction *function;
    String name;
    Types types;
} LibraryCall;

struct LibraryFunction {
    const char *name;
    /* A letter for each argument, and after a colon one for the result, which the declaration may
     * leave out. `p` is a pointer, `i` an integer, `f` an f32 and `d` an f64. `*` allows more. */
    const char *signature;
    /* An integer result is cut to its declared width. */
    uint64_t (*run)(const LibraryCall *call);
    const char *data;
};

/* Each list ends in a zeroed item. */
extern const LibraryFunction output_functions[], runner_functions[];

/* False if there is no such function, or it is declared with other types. */
bool call_c_library(const Eval *eval, const Op *declaration);
/* The same for libm, and for the families of functions that print or compare buffers. */
bool call_libm(const LibraryCall *call);
bool call_buffer_utility(const LibraryCall *call);

/* An argument's bits. Poison is undefined behaviour. */
uint64_t argument_bits(const LibraryCall *call, size_t argument);
/* The bytes at an address up to the first NUL, or up to `most` of them. */
String string_at(const Eval *eval, Fact address, uint64_t most);
