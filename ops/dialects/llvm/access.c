/* The ops that read and write memory. An ordering only says that an access is atomic. */
#include "ops/dialects/llvm/llvm.h"
#include "ops/emit/views.h"
#include "ops/emit/virtual.h"

static const Enum ordering = {
    "ordering", .width = 64,
    .keywords = "not_atomic unordered monotonic consume acquire release acq_rel seq_cst"};

/* llvm.load and llvm.store */

/* `atomic syncscope("name") acquire`, or nothing. */
static void parse_atomic(Parser *parser, OpState *state, const char *const *fields)
{
    if (!take(parser, "atomic"))
        return;
    if (take(parser, "syncscope")) {
        expect(parser, "(");
        add_attr(state, fields[1], attr_string(parser->context, parse_string(parser)));
        expect(parser, ")");
    }
    add_attr(state, fields[0], parse_enum(parser, &ordering));
}

static void print_atomic(Printer *printer, const Op *op, const char *const *fields)
{
    const Attr *scope = op_attr(op, fields[1]);
    if (!op_attr(op, fields[0]))
        return;
    print(printer, scope ? "atomic syncscope(%a) " : "atomic ", scope);
    put_enum(printer->text, &ordering, op_attr(op, fields[0])->choice);
}

static const CustomDirective atomic_directive = {"atomic", parse_atomic, print_atomic};

#define ACCESS_ATTRIBUTES "alignment?: i64, volatile_?: unit, syncscope?: string, " ALIAS_ATTRIBUTES
#define PLAIN_ATTRIBUTES \
    "ordering?0: ordering, nontemporal?: unit, invariantGroup?: unit, " ACCESS_ATTRIBUTES

static const Schema load_schema = {
    .operands = "address: address",
    .results = "result: any",
    .attributes = PLAIN_ATTRIBUTES ", invariant?: unit, dereferenceable?: any",
    .enums = ENUMS(&ordering),
    .format =
        "{volatile $volatile_} $address @atomic($ordering, $syncscope) {invariant $invariant} "
        "{invariant_group $invariantGroup} attrs : type($address) -> type($result)",
    .custom = CUSTOM(&atomic_directive),
};

static const Schema store_schema = {
    .operands = "value: any, address: address",
    .attributes = PLAIN_ATTRIBUTES,
    .enums = ENUMS(&ordering),
    .format = "{volatile $volatile_} $value, $address @atomic($ordering, $syncscope) "
              "{invariant_group $invariantGroup} attrs : type($value), type($address)",
    .custom = CUSTOM(&atomic_directive),
};

/* From the first operand. */
static Fact load_aligned(const Eval *eval, const Type *type)
{
    Fact value = load_value(eval, type, eval->operands[0]);
    demand_alignment(eval, type, eval->operands[0]);
    return value;
}

static void eval_llvm_load(Eval *eval)
{
    eval->results[0] = load_aligned(eval, op_type(eval->op));
}

static void eval_llvm_store(Eval *eval)
{
    const Type *type = eval->op->operands[0]->type;
    demand_alignment(eval, type, eval->operands[1]);
    store_value(eval, type, eval->operands[0], eval->operands[1]);
}

static CValue accessed_bytes(Emitter *emitter, const Type *type, CScalar *address)
{
    DECLINE_UNLESS(emitter, form_of(type) != AS_OBJECT && form_of(type) != AS_VIEW);
    DataLayout layout = eval_data_layout(&emitter->eval);
    Footprint footprint = footprint_of(&layout, type);
    uint64_t size = form_of(type) == AS_MEMBERS ? (uint64_t)footprint.size : type->size;
    uint64_t alignment = stated_alignment(emitter->eval.op) ?: (uint64_t)footprint.alignment;
    return c_bytes_at(emitter, address, size, alignment);
}

static CValue loaded_value(Emitter *emitter, CValue bytes, int64_t offset, const Type *type)
{
    if (form_of(type) != AS_MEMBERS) {
        CValue view = c_stored_value(emitter, bytes, offset, type);
        if (form_of(type) == AS_LANES)
            return c_snapshot(emitter, &view);
        ready_to_read(emitter, &view);
        return c_word(c_read(emitter, &view, NULL));
    }
    DataLayout layout = eval_data_layout(&emitter->eval);
    CValue *members = EMITTER_ARRAY(emitter, CValue, type->member_count);
    for (int64_t i = 0; i < type->member_count; i++)
        members[i] = loaded_value(emitter, bytes, offset + member_offset(&layout, type, i),
                                  type_member(type, (size_t)i));
    return (CValue){.members = members};
}

static void emit_load(Emitter *emitter)
{
    const Type *type = emitter->result_types[0];
    CValue bytes = accessed_bytes(emitter, type, emitter->operands[0].scalar);
    give(emitter, 0, loaded_value(emitter, bytes, 0, type));
}

static void store_members(Emitter *emitter, CValue bytes, int64_t offset, const Type *type,
                          const CValue *value)
{
    if (form_of(type) != AS_MEMBERS) {
        copy_elements(emitter, c_stored_value(emitter, bytes, offset, type), *value);
        return;
    }
    DataLayout layout = eval_data_layout(&emitter->eval);
    for (int64_t i = 0; i < type->member_count; i++)
        store_members(emitter, bytes, offset + member_offset(&layout, type, i),
                      type_member(type, (size_t)i), &value->members[i]);
}

static int64_t size_without_padding(const Type *type)
{
    int64_t size = form_of(type) == AS_MEMBERS ? 0 : type->size;
    for (int64_t i = 0; form_of(type) == AS_MEMBERS && i < type->member_count; i++)
        size += size_without_padding(type_member(type, (size_t)i));
    return size;
}

/* Members that leave no gap are marked all at once. */
static void emit_store(Emitter *emitter)
{
    const Type *type = emitter->operand_types[0];
    CScalar *address = emitter->operands[1].scalar;
    if (address->alloca) {
        store_virtually(emitter, address->alloca, type, &emitter->operands[0],
                        eval_size(&emitter->eval, type));
        return;
    }
    CValue bytes = accessed_bytes(emitter, type, address);
    ready_to_write(emitter, &bytes);
    CScalar *size = c_number(emitter, size_without_padding(type));
    bool is_one_run = form_of(type) == AS_MEMBERS && c_is(size, eval_size(&emitter->eval, type));
    CValue whole = c_packed_view(emitter, &bytes, 1, &size);
    bytes.may_hold_poison &= !is_one_run;
    store_members(emitter, bytes, 0, type, &emitter->operands[0]);
    if (is_one_run)
        mark_defined(emitter, &whole);
}

/* Atomic updates. */

static const Enum update = {
    "update", .width = 64,
    .keywords = "xchg add sub _and nand _or _xor max min umax umin fadd fsub "
                "fmax fmin uinc_wrap udec_wrap usub_cond usub_sat fmaximum fminimum"};

static const Schema update_schema = {
    .operands = "address: address, value: any",
    .results = "result: =value",
    .attributes = "bin_op: update, ordering: ordering, " ACCESS_ATTRIBUTES,
    .enums = ENUMS(&update, &ordering),
    .format = "{volatile $volatile_} $bin_op $address, $value {syncscope($syncscope)} $ordering "
              "attrs : type($address), type($value)",
};

static Fact updated(const Eval *eval, const Type *type, Fact old)
{
    enum { EXCHANGE = 0, NAND = 4 };
    // clang-format off
    static const Meaning meanings[] = {
        NO_MEANING, MEANS_add, MEANS_subtract, MEANS_and, MEANS_and, MEANS_or, MEANS_xor,
        MEANS_max_signed, MEANS_min_signed, MEANS_max_unsigned, MEANS_min_unsigned,
        MEANS_float_add, MEANS_float_subtract, MEANS_maximum_number, MEANS_minimum_number,
        NO_MEANING, NO_MEANING, NO_MEANING, NO_MEANING, MEANS_maximum, MEANS_minimum,
    };
    // clang-format on
    uint64_t kind = op_attributes(eval->op)[0]->choice;
    if (kind == EXCHANGE)
        return eval->operands[1];
    TypeKind wanted = meaning_is(meanings[kind], OF_FLOATS) ? TYPE_FLOAT : TYPE_INTEGER;
    if (!meanings[kind] || type->kind != wanted)
        unsupported(eval, "has no semantics in Pleat for this update of '%s'", type_text(type));
    Fact new = apply_meaning(eval, meanings[kind], type, old, eval->operands[1]);
    return kind == NAND ? apply_meaning(eval, MEANS_complement, type, new, new) : new;
}

static void eval_update(Eval *eval)
{
    const Type *type = op_type(eval->op);
    eval->results[0] = load_aligned(eval, type);
    store_value(eval, type, updated(eval, type, eval->results[0]), eval->operands[0]);
}

static const Type *exchange_result(Context *context, const Type *value)
{
    return llvm_struct(context, (Types){(const Type *[]){value, type_bool(context)}, 2});
}

static void complete_exchange(OpState *state)
{
    const Type *value = state_type_of(state, "value");
    if (value && state_group(state, "result")->types.count == 0)
        add_type(state, "result", exchange_result(state->context, value));
}

static void verify_exchange(Verify *verify, const Op *op)
{
    require_type(verify, "its result", op_type(op),
                 exchange_result(verify->context, op->operands[2]->type));
}

static const Schema exchange_schema = {
    .operands = "address: address, expected: =value, value: integer|address",
    .results = "result: any",
    .attributes =
        "success_ordering: ordering, failure_ordering: ordering, weak?: unit, " ACCESS_ATTRIBUTES,
    .enums = ENUMS(&ordering),
    .format =
        "{weak $weak} {volatile $volatile_} $address, $expected, $value {syncscope($syncscope)} "
        "$success_ordering $failure_ordering attrs : type($address), type($value)",
    .complete = complete_exchange,
    .verify = verify_exchange,
};

static void eval_exchange(Eval *eval)
{
    const Type *type = eval->op->operands[2]->type;
    Fact old = load_aligned(eval, type);
    DEMAND(eval, fact_is_number(old) && fact_is_number(eval->operands[1]), "compares poison");
    bool matches = fact_equal(old, eval->operands[1]);
    if (matches)
        store_value(eval, type, eval->operands[2], eval->operands[0]);
    eval->results[0] = fact_tuple(eval->context, 2, (Fact[]){old, fact_word(matches)});
}

static const Schema fence_schema = {
    .attributes = "ordering: ordering, syncscope?: string",
    .enums = ENUMS(&ordering),
    .format = "{syncscope($syncscope)} $ordering attrs",
};

/* Runs of bytes. */

#define RUN_ATTRIBUTES .attributes = "isVolatile: bool, " ALIAS_ATTRIBUTES ", " ENTRY_ATTRIBUTES

static const Schema copy_schema = {.operands = "target: address, source: address, size: integer",
                                   RUN_ATTRIBUTES};
static const Schema fill_schema = {.operands = "target: address, byte: i8, size: integer",
                                   RUN_ATTRIBUTES};
static const Schema prefetch_schema = {.operands = "address: address",
                                       .attributes = "rw: i32, hint: i32, cache: i32"};

static void eval_memcpy(Eval *eval)
{
    copy_distinct_memory(eval, eval->operands[0], eval->operands[1], eval_byte_count(eval, 2));
}

static void eval_memmove(Eval *eval)
{
    copy_memory(eval, eval->operands[0], eval->operands[1], eval_byte_count(eval, 2));
}

static void eval_memset(Eval *eval)
{
    fill_memory(eval, eval->operands[0], eval->operands[1], eval_byte_count(eval, 2));
}

/* Masked accesses. A load's operands are the addresses, the mask and perhaps what the other lanes
 * get. A store's are the value, the addresses and the mask. */

typedef enum Spacing { IN_PLACE, COMPRESSED } Spacing;

static void verify_masked(Verify *verify, const Op *op)
{
    const Type *lanes = op->result_count > 0 ? op_type(op) : op->operands[0]->type;
    for (size_t i = 0; i < op->operand_count; i++)
        if (type_is_shaped(op->operands[i]->type))
            REQUIRE(verify, type_shapes_compatible(op->operands[i]->type, lanes),
                    "expects all of its vectors to have as many lanes");
}

#define MASKED_LOAD(addresses)                                                        \
    .operands = "addresses: " addresses ", mask: vector<i1>, pass_through?: =result", \
    .results = "result: vector", .verify = verify_masked
#define MASKED_STORE(addresses) \
    .operands = "value: vector, addresses: " addresses ", mask: vector<i1>", .verify = verify_masked
#define LOAD_FORMAT .format = "$addresses, $mask{, $pass_through} attrs : functional-type"
#define STORE_FORMAT \
    .format = "$value, $addresses, $mask attrs : type($value), type($mask) into type($addresses)"

static const Schema masked_load_schema = {MASKED_LOAD("address"), LOAD_FORMAT,
                                          .attributes = "alignment: i32, nontemporal?: unit"};
static const Schema gather_schema = {MASKED_LOAD("vector<address>"), LOAD_FORMAT,
                                     .attributes = "alignment: i32"};
static const Schema expand_schema = {MASKED_LOAD("address"), .attributes = ENTRY_ATTRIBUTES};
static const Schema masked_store_schema = {MASKED_STORE("address"), STORE_FORMAT,
                                           .attributes = "alignment: i32"};
static const Schema scatter_schema = {MASKED_STORE("vector<address>"), STORE_FORMAT,
                                      .attributes = "alignment: i32"};
static const Schema compress_schema = {MASKED_STORE("address"), .attributes = ENTRY_ATTRIBUTES};

/* A walk over the lanes. The mask is the operand after the addresses. */
typedef struct MaskedWalk {
    size_t addresses;
    const Type *element;
    int64_t enabled_count;
} MaskedWalk;

/* False if the mask leaves the lane out. */
static bool find_lane(const Eval *eval, MaskedWalk *walk, int64_t n, Fact *address)
{
    Fact is_enabled = lane_of(eval, walk->addresses + 1, n);
    DEMAND(eval, is_enabled.kind == FACT_WORD, "has poison in lane %lld of its mask", (long long)n);
    if (!is_enabled.word)
        return false;
    bool is_compressed = *(const Spacing *)eval->op->info->def.data == COMPRESSED;
    int64_t place = is_compressed ? walk->enabled_count++ : n;
    if (type_is_shaped(eval->op->operands[walk->addresses]->type))
        *address = lane_of(eval, walk->addresses, n);
    else if (walk->element->width % 8 == 0)
        *address =
            address_plus(eval->operands[walk->addresses], place * (walk->element->width / 8));
    else
        unsupported(eval, "has lanes that do not fill bytes");
    Fact given = eval->operands[walk->addresses];
    if (stated_alignment(eval->op))
        demand_alignment(eval, walk->element, given.kind == FACT_ARRAY ? *address : given);
    return true;
}

static void eval_masked_load(Eval *eval)
{
    Array *lanes = new_lanes(eval);
    MaskedWalk walk = {0, lanes->element};
    for (int64_t n = 0; n < array_count(lanes); n++) {
        Fact address;
        Fact lane = eval->op->operand_count > 2 ? lane_of(eval, 2, n) : POISON;
        if (find_lane(eval, &walk, n, &address))
            lane = load_value(eval, walk.element, address);
        array_set(eval->context, lanes, n, lane);
    }
    eval_return(eval, lanes);
}

static void eval_masked_store(Eval *eval)
{
    const Type *type = eval->op->operands[0]->type;
    MaskedWalk walk = {1, type->element};
    for (int64_t n = 0, count = lane_count(eval, type); n < count; n++) {
        Fact address;
        if (find_lane(eval, &walk, n, &address))
            store_value(eval, walk.element, lane_of(eval, 0, n), address);
    }
}

#define LOADS_LANES(spacing) .eval = eval_masked_load, .data = (&(const Spacing){spacing})
#define STORES_LANES(spacing) .eval = eval_masked_store, .data = (&(const Spacing){spacing})

// clang-format off
const OpDef llvm_access_rows[] = {
    {"llvm.load",      &load_schema,     ACCESSES_ADDRESS, .eval = eval_llvm_load, .emit = emit_load},
    {"llvm.store",     &store_schema,    ACCESSES_ADDRESS, .eval = eval_llvm_store, .emit = emit_store},
    {"llvm.atomicrmw", &update_schema,   ATOMIC, .eval = eval_update},
    {"llvm.cmpxchg",   &exchange_schema, ATOMIC, .eval = eval_exchange},
    {"llvm.fence",     &fence_schema,    .eval = eval_hint},

    {"llvm.intr.memcpy",   &copy_schema,     .eval = eval_memcpy},
    {"llvm.intr.memmove",  &copy_schema,     .eval = eval_memmove},
    {"llvm.intr.memset",   &fill_schema,     .eval = eval_memset},
    {"llvm.intr.prefetch", &prefetch_schema, .eval = eval_hint},

    {"llvm.intr.masked.load",          &masked_load_schema,  LOADS_LANES(IN_PLACE)},
    {"llvm.intr.masked.gather",        &gather_schema,       LOADS_LANES(IN_PLACE)},
    {"llvm.intr.masked.expandload",    &expand_schema,       LOADS_LANES(COMPRESSED)},
    {"llvm.intr.masked.store",         &masked_store_schema, STORES_LANES(IN_PLACE)},
    {"llvm.intr.masked.scatter",       &scatter_schema,      STORES_LANES(IN_PLACE)},
    {"llvm.intr.masked.compressstore", &compress_schema,     STORES_LANES(COMPRESSED)},
    {0},
};
// clang-format on
