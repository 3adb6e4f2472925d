/* What the suites that test through pleat.h share. */
#pragma once

#include "interp/pleat.h"
#include "tests/unit/unit.h"

/* A test that is also given a context of the library, with the default options. */
#define LIBRARY_TEST(name)                                             \
    static void name##_with(Context *context, pleat_context *library); \
    TEST(name)                                                         \
    {                                                                  \
        pleat_context *library = pleat_context_create(NULL);           \
        name##_with(context, library);                                 \
        pleat_context_destroy(library);                                \
    }                                                                  \
    static void name##_with(UNUSED Context *context, pleat_context *library)

INLINE void write_to_text(void *text, const char *bytes, size_t length)
{
    put_string(text, (String){bytes, length});
}

INLINE pleat_status read_text(pleat_context *library, const char *text, pleat_module **module)
{
    return pleat_read(library, &(pleat_source){"test.mlir", text, strlen(text)}, module);
}

INLINE const pleat_diagnostic *last_error(const pleat_context *library)
{
    size_t count;
    return pleat_diagnostics(library, &count);
}

/* The call fails with that status, and with those words in its message. */
#define CHECK_REFUSED(library, call, status, words)                                \
    CHECK((call) == (status) && strstr(last_error(library)->message, words), "%s", \
          last_error(library)->message)

#define CHECK_DONE(library, call) CHECK((call) == PLEAT_OK, "%s", last_error(library)->message)
