/* Statements of the affine dialect. */
#include "tests/generator/families.h"

#define TERM                                                                                \
    "`d0|d0 * 2|d0 * -3|d0 floordiv 2|d0 ceildiv 4|d0 mod 4|(d0 + d1) mod 3|(d0 * 4 + d1) " \
    "floordiv 4`"
#define EXPRESSION TERM " `+|-` `d1|d1 * 4|d1 mod 2|d0|1|5`"

/* Any value may be a symbol of `apply`, unless it is a loop's index. */
#define SYMBOL "~s = arith.`xori|minsi` %(index), %(index) : index\n"

const char *const affine_maps[] = {
    "%=(index) = affine.apply affine_map<(d0, d1) -> (" EXPRESSION ")>(%[9], %[20])",
    "~a:(index) = affine.apply affine_map<(d0, d1) -> (" EXPRESSION ")>(%[9], %[5])\n"
    "%=(index) = affine.apply affine_map<(d0, d1) -> (" EXPRESSION ")>(~a, `~a|%[7]`)",
    "%=(index) = affine.`min|max` affine_map<(d0, d1) -> (" EXPRESSION ", " TERM
    ", `0|4|d1`)>(%[9], %[5])",
    "%=(index), %=(index) = affine.delinearize_index %[12] into (`3, 4|4|6, 2`) : index, index",
    "%=(index) = affine.linearize_index `|disjoint` [%[3], %[4]] by (`3, 4|4`) : index",
    SYMBOL "~a:(index) = affine.apply affine_map<(d0, d1)[s0] -> ($1)>(%(index), "
           "%(index))[~s]\n"
           "~b:(index) = affine.apply affine_map<(d0, d1)[s0] -> ($1)>(~a, %(index))[~s]\n"
           "vector.print ~b : index",
    "~a:(index) = affine.apply affine_map<(d0, d1)[s0] -> ($1)>(%(index), "
    "`%[9]|%(index)`)[%depth]\n"
    "~b:(index) = affine.`min|max` affine_map<(d0, d1)[s0] -> ($1, $1)>(`~a|%(index)`, "
    "~a)[%depth]\n"
    "vector.print ~b : index",
    "~r = arith.addi %[4], %[3] : index\n"
    "~n = arith.constant `1|2` : index\n"
    "~m = arith.addi ~r, ~n : index\n"
    "~a:(index), ~b:(index) = affine.delinearize_index %(index) into (`~m|4`) : index, index\n"
    "%=(index) = affine.linearize_index [`~a|~a|%(index)`, `~b|~b|%(index)`] by (`~m|4|2`) : "
    "index",
    NULL,
};

const char *const affine_control[] = {
    "%=($X) = affine.for %:(index) = `0|1|-2` to `0|1|3|5` step `1|2` iter_args(%:($X) = %($X)) -> "
    "$X {\n"
    "...\naffine.yield %($X) : $X\n}",
    "affine.for ~i:(index) = 0 to `1|2|4` {\n"
    "%:($E) = affine.load %(memref<4x$E>)[`~i|3 - ~i|~i floordiv 2`] : memref<4x$E>\n"
    "~r = affine.if affine_set<(d0) : (`d0 - 1 >= 0|d0 mod 2 == 0|2 - d0 >= 0|d0 >= 0`)>(~i) -> $E "
    "{\n"
    "...\naffine.yield %($E) : $E\n} else {\naffine.yield %($E) : $E\n}\n"
    "affine.store `~r|%($E)`, %(memref<4x$E>)[`~i|0|(~i + 1) mod 4`] : memref<4x$E>\n}",
    "~a = affine.apply affine_map<(d0, d1)[s0] -> ($1)>(%depth, %depth)[%depth]\n"
    "%=($I) = affine.if affine_set<(d0, d1)[s0] : ($1 `>=|>=|==` 0`|, d0 - d1 >= 0`)>(~a, "
    "%depth)[%depth] -> $I {\n"
    "...\n"
    "affine.yield %($I) : $I\n"
    "} else {\n"
    "affine.yield %($I) : $I\n"
    "}",
    "%=($Y) = affine.for ~i:(index) = max affine_map<(d0) -> (d0 `- 2|- 1|+ 0`, `d0|0|d0 - "
    "4`)>(%depth) to min affine_map<(d0) -> (d0 + `0|1|3`, `d0 + 2|4|d0 mod 4`)>(%depth) step "
    "`1|2` iter_args(%:($Y) = %($Y)) -> $Y {\n"
    "%:(index) = affine.apply affine_map<(d0, d1)[s0] -> ($1)>(~i, `~i|%depth`)[%depth]\n"
    "...\n"
    "affine.yield %($Y) : $Y\n"
    "}",
    "%=($E) = affine.parallel (~i:(index), ~j) = (0, `0|1`) to ($A, min($B, `2|%depth`)) "
    "reduce (\"`addi|muli|ori|andi`\") -> $E {\n"
    "~e = affine.load %($U)[~i, `~j|(~i + ~j) mod $B`] : $U\n"
    "affine.yield ~e : $E\n"
    "}",
    "~w:(vector<2x$E>) = affine.vector_load %(memref<4x$E>)[`0|1|%depth mod 3`] : "
    "memref<4x$E>, vector<2x$E>\n"
    "affine.vector_store ~w, %(memref<4x$E>)[`0|2|%depth mod 2`] : memref<4x$E>, vector<2x$E>",
    NULL,
};
