/* Everything that the definition of an op is written with. */
#pragma once

#include "ops/elementwise.h"
#include "ops/flow.h"
#include "ops/ir/cfg.h"
#include "ops/ir/symbols.h"
#include "ops/rewriter.h"
#include "ops/syntax/format.h"
#include "ops/trace.h"
#include "ops/verify.h"
