/* Lists of templates for statements, each ending in NULL. writer.h explains the notation. */
#pragma once

#include <stddef.h>

#define PREDICATE "`eq|ne|slt|sle|sgt|sge|ult|ule|ugt|uge`"
#define COMBINER "arith.`addi|muli|andi|ori|maxsi|minui`"
#define STEP "~s = arith.constant `1|1|2|3` : index\n"

extern const char *const affine_maps[], *const affine_control[];
extern const char *const buffers[], *const known_buffers[], *const views[], *const bufferizing[];
extern const char *const tensors[], *const grids[], *const structured[], *const shapes[];
extern const char *const vectors[], *const vector_grids[], *const transfers[];
