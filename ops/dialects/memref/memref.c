/* Loads, stores, copies and hints. */
#include "ops/dialects/memref/memref.h"
#include "ops/common/checks.h"
#include "ops/common/dims.h"
#include "ops/kernels/kernels.h"

void eval_nothing(UNUSED Eval *eval)
{
}

/* memref.load and memref.store */

#define ACCESS_ATTRIBUTES "nontemporal?0: bool, alignment?: i64"

static const Schema load_schema = {
    .operands = "memref: ranked_memref, indices*: index",
    .results = "result: =element(memref)",
    .attributes = ACCESS_ATTRIBUTES,
    .format = "$memref[$indices] attrs : type($memref)",
    .verify = verify_indices,
};

static const Schema store_schema = {
    .operands = "value: =element(memref), memref: ranked_memref, indices*: index",
    .attributes = ACCESS_ATTRIBUTES,
    .format = "$value, $memref[$indices] attrs : type($memref)",
    .verify = verify_indices,
};

/* This serves unknown indices, and globals that are too large to be made while folding. */
static Folded fold_load(Eval *eval, UNUSED size_t result)
{
    const Op *global = constant_global(eval->context, eval->op->operands[0]);
    if (!global)
        return unchanged();
    int64_t position[MAX_RANK];
    for (size_t axis = 0; axis + 1 < eval->op->operand_count; axis++)
        if (!known_integer(eval, eval->op->operands[1 + axis], &position[axis]))
            return fold_element_of(eval, global, NULL);
    return fold_element_of(eval, global, position);
}

/* memref.copy */

static const Schema copy_schema = {
    .operands = "source: memref, target: memref",
    .format = "$source, $target attrs : type($source) to type($target)",
    .verify = verify_same_shape,
};

void eval_copy(Eval *eval)
{
    const Array *source = eval_readable_at(eval, 0);
    const Array *target = eval_writable_at(eval, 1);
    eval_spend(eval, array_count(target) / 64);
    note_copy(eval, target, source);
    /* Nothing says in which order the elements go. */
    eval->host->has_chosen_freely |=
        arrays_may_overlap(source, target) && !array_equal(source, target);
    array_copy(eval->context, target, source);
}

static bool drop_idle_copy(Rewriter *rewriter, Op *op)
{
    bool is_idle = op->operands[0] == op->operands[1];
    for (size_t side = 0; side < 2; side++)
        is_idle |= extents_product(known_extents(rewriter->eval, op->operands[side])) == 0;
    return is_idle && replace_op(rewriter, op, (Values){0});
}

/* memref.prefetch */

static const Attr *parse_either(Parser *parser, const char *yes, const char *no)
{
    bool is_yes = take(parser, yes);
    if (!is_yes && !take(parser, no))
        parse_fail_at(parser, parser->at, "expected '%s' or '%s'", yes, no);
    return attr_bool(parser->context, is_yes);
}

static void parse_hints(Parser *parser, OpState *state, const char *const *fields)
{
    Context *context = parser->context;
    add_attr(state, fields[0], parse_either(parser, "write", "read"));
    expect(parser, ",");
    expect(parser, "locality");
    expect(parser, "<");
    int64_t locality = parse_integer(parser);
    add_attr(state, fields[1], attr_integer(context, type_integer(context, 32), locality));
    expect(parser, ">");
    expect(parser, ",");
    add_attr(state, fields[2], parse_either(parser, "data", "instr"));
}

static void print_hints(Printer *printer, const Op *op, const char *const *fields)
{
    print(printer, "%s, locality<%d>, %s", op_number(op, fields[0]) ? "write" : "read",
          op_number(op, fields[1]), op_number(op, fields[2]) ? "data" : "instr");
}

const CustomDirective prefetch_directive = {"hints", parse_hints, print_hints};

void verify_locality(Verify *verify, const Op *op)
{
    REQUIRE(verify, (uint64_t)op_number(op, "localityHint") <= 3, "expects a locality of 0 to 3");
}

static const Schema prefetch_schema = {
    .operands = "memref: ranked_memref, indices*: index",
    .attributes = "isWrite: bool, localityHint: i32, isDataCache: bool",
    .format = "$memref[$indices], @hints($isWrite, $localityHint, $isDataCache) attrs : "
              "type($memref)",
    .custom = CUSTOM(&prefetch_directive),
    .verify = verify_indices,
};

/* Promises: each result is the operand in the same place. */

static const Schema assume_alignment_schema = {
    .operands = "memref: ranked_memref",
    .results = "result: =memref",
    .attributes = "alignment: i32",
    .format = "$memref, $alignment attrs : type($memref)",
    .verify = verify_alignment,
};

static const Schema distinct_objects_schema = {
    .operands = "operands*: ranked_memref",
    .results = "results*: =operands",
    .format = "$operands attrs : type($operands)",
    .verify = verify_has_operands,
};

static void eval_promise(Eval *eval)
{
    memcpy(eval->results, eval->operands, eval->op->result_count * sizeof(Fact));
}

static Folded fold_assume_alignment(Eval *eval, UNUSED size_t result)
{
    const Op *inner = defined_by(eval->op->operands[0], "memref.assume_alignment");
    bool is_implied = inner && op_number(inner, "alignment") >= op_number(eval->op, "alignment");
    return forward(is_implied ? eval->op->operands[0] : NULL);
}

/* memref.extract_aligned_pointer_as_index */

static const Schema pointer_schema = {
    .operands = "source: memref",
    .results = "result: index",
    .format = "$source : type($source) -> type($result) attrs",
};

static void eval_pointer(Eval *eval)
{
    uint64_t address = buffer_address(eval, eval_array_at(eval, 0));
    eval->results[0] = fact_index(eval->context, (int64_t)address);
}

static const OpDef rows[] = {
    {"memref.load", &load_schema, READS | LOADS, .eval = eval_load, .fold = fold_load,
     .verify = verify_alignment},
    {"memref.store", &store_schema, WRITES | STORES, .eval = eval_store,
     .verify = verify_alignment},
    {"memref.copy", &copy_schema, WRITES | MOVES_ELEMENTS | COPIES, .eval = eval_copy,
     .rewrite = drop_idle_copy, .shape = like_all_operands},
    /* It counts as a write, so that it stays for as long as its buffer does. */
    {"memref.prefetch", &prefetch_schema, WRITES, .eval = eval_nothing, .verify = verify_locality},
    {"memref.assume_alignment", &assume_alignment_schema, PURE, .eval = eval_promise,
     .fold = fold_assume_alignment, .shape = like_each_operand},
    {"memref.distinct_objects", &distinct_objects_schema, PURE, .eval = eval_promise,
     .shape = like_each_operand},
    {"memref.extract_aligned_pointer_as_index", &pointer_schema, PURE | RUN_ONLY,
     .eval = eval_pointer},
    {0},
};

const Dialect memref_dialect = {
    "memref",
    .rows = ROWS(rows, memref_allocation_rows, memref_global_rows, memref_atomic_rows,
                 memref_dma_rows, memref_view_rows, memref_subview_rows, memref_metadata_rows),
    .cast_op = "memref.cast",
    .cast_kind = TYPE_MEMREF,
    .declare_symbol = declare_global,
};
