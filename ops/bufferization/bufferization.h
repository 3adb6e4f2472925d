#pragma once

#include "ops/memref/memref.h"

extern const OpDef bufferization_dealloc_rows[];
