/* Relations, bounds and accesses, as pleat.h gives them. */
#include "tests/unit/client.h"

static const char tiled[] = "func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {\n"
                            "  affine.for %i = 0 to %n step 16 {\n"
                            "    %size = affine.min affine_map<(i)[n] -> (n - i, 16)>(%i)[%n]\n"
                            "    %c0 = arith.constant 0 : index\n"
                            "    %c1 = arith.constant 1 : index\n"
                            "    scf.for %j = %c0 to %size step %c1 {\n"
                            "      %at = arith.addi %i, %j : index\n"
                            "      memref.store %x, %m[%at] : memref<?xf32>\n"
                            "    }\n"
                            "  }\n"
                            "  return\n"
                            "}\n";

typedef struct Tiled {
    pleat_analysis *analysis;
    const pleat_op *outer, *store;
    pleat_quantity m, n, x, i, j, size, at;
} Tiled;

static const pleat_block *body_of(const pleat_op *op)
{
    return pleat_region_first_block(pleat_op_region(op, 0));
}

static Tiled analyse_tiled(pleat_context *library)
{
    pleat_module *module;
    Tiled f = {0};
    CHECK_DONE(library, read_text(library, tiled, &module));
    CHECK_DONE(library, pleat_analyze(module, NULL, &f.analysis));
    const pleat_block *entry = body_of(pleat_block_first_op(body_of(pleat_module_op(module))));
    f.outer = pleat_block_first_op(entry);
    const pleat_op *min = pleat_block_first_op(body_of(f.outer));
    const pleat_block *inner = body_of(pleat_op_next(pleat_op_next(pleat_op_next(min))));
    f.store = pleat_op_next(pleat_block_first_op(inner));
    f.m = (pleat_quantity){pleat_block_argument(entry, 0), .is_extent = true};
    f.n.value = pleat_block_argument(entry, 1);
    f.x.value = pleat_block_argument(entry, 2);
    f.i.value = pleat_block_argument(body_of(f.outer), 0);
    f.j.value = pleat_block_argument(inner, 0);
    f.size.value = pleat_op_result(min, 0);
    f.at.value = pleat_op_operand(f.store, 2);
    return f;
}

static pleat_verdict verdict_of(const Tiled *f, pleat_quantity left, pleat_order order,
                                pleat_quantity right)
{
    pleat_verdict verdict;
    CU_ASSERT(pleat_compare(f->analysis, f->store, &(pleat_relation){left, order, right},
                            &verdict) == PLEAT_OK);
    return verdict;
}

LIBRARY_TEST(values_are_compared_where_an_op_is)
{
    Tiled f = analyse_tiled(library);
    CU_ASSERT(verdict_of(&f, f.at, PLEAT_LESS, f.n) == PLEAT_PROVED);
    CU_ASSERT(verdict_of(&f, f.at, PLEAT_UNEQUAL, f.n) == PLEAT_PROVED);
    CU_ASSERT(verdict_of(&f, f.j, PLEAT_AT_LEAST, f.size) == PLEAT_VIOLATED);
    CU_ASSERT(verdict_of(&f, f.at, PLEAT_LESS, f.m) == PLEAT_OPEN);
    CU_ASSERT(verdict_of(&f, f.at, PLEAT_AT_MOST, (pleat_quantity){f.i.value, 15}) == PLEAT_PROVED);
    CU_ASSERT(verdict_of(&f, f.at, PLEAT_AT_MOST, (pleat_quantity){f.i.value, 14}) == PLEAT_OPEN);
    CU_ASSERT(verdict_of(&f, f.size, PLEAT_GREATER, (pleat_quantity){0}) == PLEAT_PROVED);
}

LIBRARY_TEST(a_relation_that_makes_no_sense_is_refused)
{
    Tiled f = analyse_tiled(library);
    pleat_verdict verdict;
    pleat_quantity no_axis = {f.m.value, .is_extent = true, .axis = 1};
    CHECK_REFUSED(library,
                  pleat_compare(f.analysis, f.outer, &(pleat_relation){f.j, 0, f.n}, &verdict),
                  PLEAT_USAGE, "could use");
    CHECK_REFUSED(library,
                  pleat_compare(f.analysis, f.store, &(pleat_relation){f.x, 0, f.n}, &verdict),
                  PLEAT_USAGE, "must be an integer");
    CHECK_REFUSED(library,
                  pleat_compare(f.analysis, f.store, &(pleat_relation){no_axis, 0, f.n}, &verdict),
                  PLEAT_USAGE, "an axis");
    CU_ASSERT(verdict_of(&f, f.at, PLEAT_LESS, f.n) == PLEAT_PROVED);
}

static pleat_bound check_bound(const Tiled *f, pleat_bound_request request, const char *expected)
{
    pleat_bound bound;
    CU_ASSERT(pleat_find_bound(f->analysis, f->store, &request, &bound) == PLEAT_OK);
    const char *text = bound.text ? bound.text : "none";
    CHECK(strcmp(text, expected) == 0, "%s, and not %s", text, expected);
    return bound;
}

LIBRARY_TEST(a_bound_is_in_the_terms_that_were_asked_for)
{
    Tiled f = analyse_tiled(library);
    pleat_bound bound = check_bound(&f, (pleat_bound_request){f.at, true, &f.n, 1}, "n - 1");
    CU_ASSERT(bound.factors && bound.factors[0] == 1 && bound.constant == -1);
    bound = check_bound(&f, (pleat_bound_request){f.j, true, &f.n, 1}, "min(n - 1, 15)");
    CU_ASSERT(!bound.factors);
    check_bound(&f, (pleat_bound_request){f.at, true, &f.i, 1}, "%i + 15");
    check_bound(&f, (pleat_bound_request){f.size, false}, "1");
    check_bound(&f, (pleat_bound_request){f.at, true, &f.m, 1}, "none");
}

LIBRARY_TEST(an_open_access_has_its_condition)
{
    Tiled f = analyse_tiled(library);
    pleat_access access;
    CU_ASSERT(!pleat_op_access(f.analysis, f.outer, &access));
    CU_ASSERT(pleat_op_access(f.analysis, f.store, &access) && access.verdict == PLEAT_OPEN);
    CHECK(strcmp(access.condition, "m_0 >= n") == 0, "%s", access.condition);
}
