/* Loads, stores, `prefetch` and transfers. Each is its twin in `memref` or `vector`, with a map in
 * place of the indices. */
#include "ops/common/casts.h"
#include "ops/dialects/affine/simplify.h"
#include "ops/dialects/memref/memref.h"
#include "ops/dialects/vector/access.h"
#include "ops/dialects/vector/emit.h"

static void parse_address(Parser *parser, OpState *state, const char *const *fields)
{
    MapBuilder map = {parser->context};
    expect(parser, "[");
    parse_subscripts(parser, &map, "]");
    add_applied_map(state, fields[0], fields[1], &map);
}

static void print_brackets(Printer *printer, AppliedMap address)
{
    print(printer, "[");
    print_subscripts(printer, address, 0, address.map->result_count);
    print(printer, "]");
}

static void print_address(Printer *printer, const Op *op, const char *const *fields)
{
    print_brackets(printer, applied_to(op, fields[1], fields[0]));
}

static const CustomDirective address_directive = {"address", parse_address, print_address};

static AppliedMap address_of(const Op *op)
{
    return applied_to(op, "map", "indices");
}

/* The buffer is the operand just before the map's. */
static Value *buffer_at(AppliedMap address)
{
    return address.operands.items[-1];
}

static void require_subscripts(const Verify *verify, AppliedMap address)
{
    require_count(verify, "subscripts", address.map->result_count,
                  (size_t)buffer_at(address)->type->rank);
    name_subscripts(NULL, (Op *)verify->op);
}

/* The ops that only start or await a transfer may give a dimension as a symbol. */
static void require_loose_address(const Verify *verify, AppliedMap address)
{
    AffineMap loose = *address.map;
    loose.dimension_count += loose.symbol_count;
    loose.symbol_count = 0;
    require_inputs(verify, (AppliedMap){address.name, &loose, address.operands});
    require_subscripts(verify, address);
}

/* The buffer, and then its indices. */
static Slots flow_address(Flow *flow, AppliedMap address)
{
    return flow_join_slots(flow, (Slots){&buffer_at(address)->slot, 1}, flow_map(flow, address));
}

/* Loads and stores. */

static void verify_access(Verify *verify, const Op *op)
{
    require_inputs(verify, address_of(op));
    require_subscripts(verify, address_of(op));
}

static void verify_vector_access(Verify *verify, const Op *op)
{
    const Type *vector = op->result_count > 0 ? op_type(op) : op->operands[0]->type;
    verify_access(verify, op);
    REQUIRE(verify, vector->rank > 0, "needs a vector with at least one axis");
    require_type(verify, "the vector's elements", vector->element,
                 op_operand(op, "memref")->type->element);
}

#define ACCESS_SCHEMA(...)                                                          \
    {                                                                               \
        .attributes = "map: map", .custom = CUSTOM(&address_directive), __VA_ARGS__ \
    }
#define ADDRESS "$memref@address($indices, $map)"

static const Schema load_schema =
    ACCESS_SCHEMA(.operands = "memref: ranked_memref, indices*: index",
                  .results = "result: =element(memref)", .format = ADDRESS " attrs : type($memref)",
                  .verify = verify_access);

static const Schema store_schema =
    ACCESS_SCHEMA(.operands = "value: =element(memref), memref: ranked_memref, indices*: index",
                  .format = "$value, " ADDRESS " attrs : type($memref)", .verify = verify_access);

static const Schema vector_load_schema =
    ACCESS_SCHEMA(.operands = "memref: ranked_memref, indices*: index", .results = "result: vector",
                  .format = ADDRESS " attrs : type($memref), type($result)",
                  .verify = verify_vector_access);

static const Schema vector_store_schema =
    ACCESS_SCHEMA(.operands = "value: vector, memref: ranked_memref, indices*: index",
                  .format = "$value, " ADDRESS " attrs : type($memref), type($value)",
                  .verify = verify_vector_access);

static const OpDef vector_load_step = {"vector_load", .traits = READS | ACCESSES_LANES,
                                       .eval = eval_vector_load, .emit = emit_vector_load,
                                       .shape = vector_load_rule};
static const OpDef vector_store_step = {"vector_store", .traits = WRITES | ACCESSES_LANES,
                                        .eval = eval_vector_store, .emit = emit_vector_store,
                                        .shape = vector_store_rule};

/* The `data` of the row is the step that does the access. */

static void flow_load(Flow *flow, const Op *op)
{
    Slots address = flow_address(flow, address_of(op));
    flow_copy(flow, op->results[0].slot,
              flow_step(flow, op, op->info->def.data, address, op_type(op)));
}

static void flow_store(Flow *flow, const Op *op)
{
    Slots value = {&op->operands[0]->slot, 1};
    Slots operands = flow_join_slots(flow, value, flow_address(flow, address_of(op)));
    flow_step(flow, op, op->info->def.data, operands, NULL);
}

static Folded fold_load(Eval *eval, UNUSED size_t result)
{
    const Op *global = constant_global(eval->context, eval->op->operands[0]);
    if (!global)
        return unchanged();
    Simplifier simplifier = simplifier_of(eval, APPLIES);
    Computations indices = flatten_map(&simplifier, address_of(eval->op));
    int64_t position[MAX_RANK];
    for (size_t axis = 0; axis < indices.count; axis++) {
        if (!symbolic_is_constant(indices.items[axis]->value))
            return fold_element_of(eval, global, NULL);
        position[axis] = indices.items[axis]->value->constant;
    }
    return fold_element_of(eval, global, position);
}

static bool simplify_access(Rewriter *rewriter, Op *op)
{
    return skip_casts(op, "memref") || simplify_map(rewriter, op, address_of(op), EVERY_RESULT);
}

/* affine.prefetch */

static void verify_prefetch(Verify *verify, const Op *op)
{
    require_loose_address(verify, address_of(op));
    verify_locality(verify, op);
}

static const Schema prefetch_schema = {
    .operands = "memref: ranked_memref, indices*: index",
    .attributes = "isWrite: bool, localityHint: i32, isDataCache: bool, map: map",
    .format = ADDRESS ", @hints($isWrite, $localityHint, $isDataCache) attrs : type($memref)",
    .custom = CUSTOM(&address_directive, &prefetch_directive),
    .verify = verify_prefetch,
};

/* affine.dma_start and affine.dma_wait. Their operands are one flat list: each buffer with its
 * address, and then some sizes. MLIR keeps their maps among the discardable attributes. */

enum { SOURCE, TARGET, TAG, ADDRESS_COUNT };

static const char *const dma_maps[ADDRESS_COUNT] = {"src_map", "dst_map", "tag_map"};

/* `dma_wait` has only the last address. */
static size_t first_address(const OpInfo *info)
{
    return string_is(info->name, "affine.dma_wait") ? TAG : SOURCE;
}

static AppliedMap dma_address(const Op *op, size_t which)
{
    size_t buffer =
        which > first_address(op->info) ? applied_end(op, dma_address(op, which - 1)) : 0;
    return applied_at(op, dma_maps[which], buffer + 1);
}

/* The count, and then any stride and elements per stride. */
static Values dma_sizes(const Op *op)
{
    return values_from(op_operands(op), applied_end(op, dma_address(op, TAG)));
}

static void parse_dma(Parser *parser, OpState *state)
{
    ValueList buffers = {0};
    for (size_t i = first_address(state->info); i < ADDRESS_COUNT; i++) {
        LIST_PUSH(&parser->context->scratch, &buffers, parse_operand(parser));
        add_operand(state, "operands", LIST_LAST(buffers));
        parse_address(parser, state, (const char *[]){"operands", dma_maps[i]});
        expect(parser, ",");
    }
    Values sizes = parse_operands(parser);
    for (size_t i = 0; i < sizes.count; i++)
        expect_type(parser, sizes.items[i], type_index(parser->context));
    add_operands(state, "operands", sizes);
    expect(parser, ":");
    expect_types(parser, LIST_AS(Values, buffers), parse_types(parser));
}

/* The custom syntax has no place for other attributes. */
static bool needs_generic_form(const Op *op)
{
    return op->extras->discardable->count > ADDRESS_COUNT - first_address(op->info);
}

static void print_dma(Printer *printer, const Op *op)
{
    ValueList buffers = {0};
    for (size_t i = first_address(op->info); i < ADDRESS_COUNT; i++) {
        LIST_PUSH(&printer->context->scratch, &buffers, buffer_at(dma_address(op, i)));
        print(printer, " %v", LIST_LAST(buffers));
        print_brackets(printer, dma_address(op, i));
        print(printer, ",");
    }
    print(printer, " %V", dma_sizes(op));
    print(printer, " : %Y", LIST_AS(Values, buffers));
}

static void verify_dma(Verify *verify, const Op *op)
{
    size_t next = 0;
    for (size_t i = first_address(op->info); i < ADDRESS_COUNT; i++) {
        const Attr *map = op_attr(op, dma_maps[i]);
        REQUIRE(verify, map && map->kind == ATTR_MAP, "requires the map '%s'", dma_maps[i]);
        const Type *type = next < op->operand_count ? op->operands[next]->type : NULL;
        REQUIRE(verify, type && type->kind == TYPE_MEMREF && type->rank != UNRANKED,
                "expects a ranked memref as operand #%zu", next);
        require_loose_address(verify, dma_address(op, i));
        next = applied_end(op, dma_address(op, i));
    }
    Values sizes = dma_sizes(op);
    REQUIRE(verify, sizes.count == 1 || (sizes.count == 3 && first_address(op->info) == SOURCE),
            "cannot take %zu operands after its tag", sizes.count);
    for (size_t i = 0; i < sizes.count; i++)
        require_type(verify, "each count and stride", sizes.items[i]->type,
                     type_index(verify->context));
}

static const Schema dma_schema = {
    .operands = "operands*: any",
    .parse = parse_dma,
    .print = print_dma,
    .needs_generic = needs_generic_form,
    .verify = verify_dma,
};

static void eval_dma(Eval *eval)
{
    const Op *op = eval->op;
    transfer_by_dma(eval, buffer_at(dma_address(op, SOURCE))->type,
                    buffer_at(dma_address(op, TARGET))->type, dma_sizes(op).count > 1);
}

static void flow_dma_start(Flow *flow, const Op *op)
{
    static const OpDef step = {"transfer", .traits = WRITES | RUN_ONLY, .eval = eval_dma,
                               .shape = demands_unknown};
    Slots sizes = flow_slots(flow, dma_sizes(op));
    Slots operands = flow_address(flow, dma_address(op, SOURCE));
    operands = flow_join_slots(flow, operands, flow_address(flow, dma_address(op, TARGET)));
    operands = flow_join_slots(flow, operands, (Slots){sizes.items, 1});
    operands = flow_join_slots(flow, operands, flow_address(flow, dma_address(op, TAG)));
    flow_step(flow, op, &step, flow_join_slots(flow, operands, slots_from(sizes, 1)), NULL);
}

#define ADDRESSED .rewrite = simplify_access, .repair = name_subscripts

const OpDef affine_memory_rows[] = {
    {"affine.load", &load_schema, READS | ACCESSES, .flow = flow_load, .fold = fold_load, ADDRESSED,
     .data = &load_step},
    {"affine.store", &store_schema, WRITES | ACCESSES, .flow = flow_store, ADDRESSED,
     .data = &store_step},
    {"affine.vector_load", &vector_load_schema, READS | ACCESSES, .flow = flow_load, ADDRESSED,
     .data = &vector_load_step},
    {"affine.vector_store", &vector_store_schema, WRITES | ACCESSES, .flow = flow_store, ADDRESSED,
     .data = &vector_store_step},
    {"affine.prefetch", &prefetch_schema, WRITES, .eval = eval_nothing, ADDRESSED},
    {"affine.dma_start", &dma_schema, WRITES | RUN_ONLY | ACCESSES, .flow = flow_dma_start,
     .repair = name_subscripts},
    {"affine.dma_wait", &dma_schema, .eval = eval_nothing, .repair = name_subscripts},
    {0},
};
