/* Any text as the value of `--arg`. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    if (length == 0)
        return 0;
    char *text = strndup((const char *)bytes + 1, length - 1);
    pass_through(bytes[0], (pleat_argument){.text = text});
    free(text);
    return 0;
}
