/* How bytecode stores the llvm dialect. Its types, and most of its attributes, are text there. */
#pragma once

#include "ops/syntax/bytecode/encoding.h"

extern const DialectEncoding llvm_encoding;

/* NULL if the code, or a constant in the attribute, is not known. */
const Attr *stream_llvm_metadata(Stream *stream, uint64_t code);
