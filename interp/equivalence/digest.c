#include "interp/equivalence/digest.h"

#include "ops/syntax/printer.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static void add_to_digest(void *state, const char *bytes, size_t length)
{
    XXH3_128bits_update(state, bytes, length);
}

Digest module_digest(const Module *module)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    print_module(module, (PrintOptions){0}, (Sink){add_to_digest, &state});
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return (Digest){hash.low64, hash.high64};
}

Digest op_digest(Context *context, const Op *op)
{
    return module_digest(&(Module){.context = context, .top = (Op *)op});
}
