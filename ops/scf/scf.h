#pragma once

#include "ops/regions.h"

extern const OpDef scf_loop_rows[], scf_parallel_rows[];
