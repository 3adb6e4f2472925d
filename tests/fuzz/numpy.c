/* Any bytes as a NumPy file. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    if (length > 0)
        pass_through(bytes[0],
                     (pleat_argument){.text = "input.npy", .npy = {bytes + 1, length - 1}});
    return 0;
}
