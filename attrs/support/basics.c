#include "attrs/support/basics.h"

enum { IN_BOTH = IN_IDENTIFIER | IN_SUFFIX_NAME };

const uint8_t character_classes[256] = {
    ['a' ... 'z'] = IN_BOTH, ['A' ... 'Z'] = IN_BOTH, ['0' ... '9'] = IN_BOTH, ['_'] = IN_BOTH,
    ['.'] = IN_BOTH,         ['$'] = IN_BOTH,         ['-'] = IN_SUFFIX_NAME,
};
