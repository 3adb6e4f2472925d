/* What StableHLO adds to the ops that only move elements. */
#pragma once

#include "ops/common/planned_moves.h"
#include "ops/dialects/stablehlo/stablehlo.h"

void verify_movement(Verify *verify, const Op *op);
/* Replaces a dynamic op whose lists are known by its static form. */
bool make_static(Rewriter *rewriter, Op *op);

#define MOVEMENT(...) \
    PURE | FUSES, MOVES(__VA_ARGS__), .fold = fold_movement, .verify = verify_movement
#define VIEW(rule, map) MOVEMENT(rule, map, 1), .plan = plan_view
#define MOVES_AS(name, ...) MOVEMENT(__VA_ARGS__, .static_name = (name)), .rewrite = make_static

/* A signature's demand of an operand that is a list of integers. */
#define INTEGER_LIST ": tensor1<integer|index>"
