/* What the structured ops of every dialect share: conditionals and counted loops that yield. */
#pragma once

#include "ops/common/prelude.h"

/* Syntax. */

/* `-> types`, if it is there, as the op's results. */
Types take_result_arrow(Parser *parser, OpState *state);
void print_result_arrow(Printer *printer, const Op *op);
/* The same in a format: `@arrow($results)`. */
extern const CustomDirective arrow_directive;
/* A region whose terminator may be left out. */
Region *parse_body(Parser *parser, OpState *state, const ParameterList *parameters);
/* A space, and then such a region. */
void print_body(Printer *printer, const Op *op, size_t region);
/* `(%i, %j)` */
ParameterList parse_indices(Parser *parser);
/* The end of a conditional's format. */
#define BRANCHES "@arrow($results) $then {else $else} attrs"
/* `keyword(%a = %x) -> (types)`, if it is there. Appends to the parameters and to the group. */
void take_carried(Parser *parser, OpState *state, const char *keyword, const char *group,
                  ParameterList *parameters);
/* The carried values are the last arguments of the body. */
void print_carried(Printer *printer, const Op *op, const char *keyword, Values initial);

/* Verification. */

/* Checks that each region has no arguments, and yields the op's results. */
void verify_branches(Verify *verify, const Op *op);
void require_indices(const Verify *verify, Values indices);
/* Checks the initial values, the carried arguments and the yields against the result types. */
void require_carried(const Verify *verify, Values initial);

/* Flow. */

Slot flow_mixed(Flow *flow, Mixed mixed);
/* Runs a region without arguments, and jumps to `exit` with its yields. It may be empty. */
void flow_arm(Flow *flow, const Op *op, size_t region, Target exit);
/* Region 0 if the condition holds, else region 1. */
void flow_branches(Flow *flow, const Op *op, Slot condition);
/* The body takes the counter and then the carried values. */
void flow_counted_loop(Flow *flow, const Op *op, Counter counter, Values initial);

/* Folds and rewrites. */

/* `fold`: a result for which every region yields the same value. */
Folded fold_common_yield(Eval *eval, size_t result);
/* Puts a region's ops in the op's place, with these arguments. The region may be empty. */
bool replace_with_region(Rewriter *rewriter, Op *op, size_t region, Values arguments);
/* Replaces a counted loop with one trip of its body. The group "initial" has its initial values. */
bool inline_one_trip(Rewriter *rewriter, Op *op, Value *index);
/* `rewrite`: drops the results that nothing uses from an op whose regions each yield them. */
bool drop_unused_results(Rewriter *rewriter, Op *op);
/* The same for a conditional, which also loses an `else` that does nothing. */
bool simplify_branches(Rewriter *rewriter, Op *op);
/* Drops the carried values of a counted loop that never change or are never used. `runs` says that
 * the body is known to run. */
bool simplify_carried(Rewriter *rewriter, Op *op, bool runs);
/* Drops the operands of a group for which `keep` is false. */
void keep_in_group(OpState *state, const char *group, const bool *keep);
bool is_defined_outside(const Value *value, const Op *op);

/* Terminators that only yield values: any number of them, and exactly one. */
extern const Schema yield_schema, yield_one_schema;

/* `(%a = %x) : (i32) -> i32 {...} do {...}` */
void parse_while_do(Parser *parser, OpState *state);
void print_while_do(Printer *printer, const Op *op);
/* `(%a: i32) {...}`, with `opening` for its first parenthesis. */
void print_parameters_and_body(Printer *printer, const Op *op, const char *opening);
