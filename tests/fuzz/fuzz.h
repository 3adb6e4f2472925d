/* What the libFuzzer targets share. Each has a context of its own for every input. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "interp/pleat.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

#define SMALL_OPTIONS ((pleat_options){.threads = 1, .memory_limit = 256 << 20})

static inline pleat_context *small_context(void)
{
    return pleat_context_create(&SMALL_OPTIONS);
}

static inline void discard(void *target, const char *bytes, size_t length)
{
    (void)target, (void)bytes, (void)length;
}

#define NOWHERE_SINK ((pleat_sink){discard, NULL})

static inline bool always(void *unused)
{
    (void)unused;
    return true;
}

/* The program may never end. */
#define IMPATIENT ((pleat_debug_options){.should_pause = always})

/* Gives an argument to a function that returns it. The first byte of the input picks its type. */
static inline void pass_through(uint8_t choice, pleat_argument argument)
{
    // clang-format off
    static const char *const sources[] = {
#define IDENTITY(type) "func.func @f(%x: " type ") -> " type " { return %x : " type " }",
        IDENTITY("i1") IDENTITY("i7") IDENTITY("i128") IDENTITY("index") IDENTITY("f32")
        IDENTITY("f8E4M3FN") IDENTITY("f80") IDENTITY("complex<f32>") IDENTITY("!shape.shape")
        IDENTITY("!shape.size") IDENTITY("tensor<?x?xf32>") IDENTITY("tensor<*xi8>")
        IDENTITY("tensor<*xf32>") IDENTITY("tensor<?xi1>") IDENTITY("tensor<*xcomplex<f64>>")
        IDENTITY("vector<[2]xi16>") IDENTITY("memref<*xi64>")
        IDENTITY("memref<?x?xf32, strided<[?, 2], offset: 3>>")
    };
    // clang-format on
    const char *text = sources[choice % (sizeof sources / sizeof *sources)];
    pleat_context *context = small_context();
    pleat_module *module;
    if (pleat_read(context, &(pleat_source){"identity", text, strlen(text)}, &module) != PLEAT_OK)
        abort();
    pleat_call call = {.arguments = &argument, .argument_count = 1};
    if (pleat_fold(module, &call) == PLEAT_OK)
        pleat_print(module, 0, NOWHERE_SINK);
    pleat_read(context, &(pleat_source){"identity", text, strlen(text)}, &module);
    if (module)
        pleat_run(module, &call, NOWHERE_SINK);
    pleat_context_destroy(context);
}
