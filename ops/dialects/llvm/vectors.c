/* The lanes of vectors, and reductions over them. */
#include "ops/dialects/llvm/llvm.h"
#include "ops/emit/views.h"

Fact lane_of(const Eval *eval, size_t operand, int64_t n)
{
    Fact vector = eval->operands[operand];
    return vector.kind == FACT_ARRAY ? array_nth(eval->context, vector.array, n) : POISON;
}

int64_t lane_count(const Eval *eval, const Type *vector)
{
    return extents_product(eval_extents(eval, vector, (Integers){0}));
}

Array *new_lanes(const Eval *eval)
{
    const Type *type = op_type(eval->op);
    eval_spend(eval, lane_count(eval, type) / 8);
    return array_new(eval->context, type->element, eval_extents(eval, type, (Integers){0}));
}

/* llvm.extractelement and llvm.insertelement */

static const Schema extract_schema = {
    .operands = "vector: vector, position: integer",
    .results = "result: =element(vector)",
    .format = "$vector[$position : type($position)] attrs : type($vector)",
};

static const Schema insert_schema = {
    .operands = "vector: vector, value: =element(vector), position: integer",
    .results = "result: =vector",
    .format = "$value, $vector[$position : type($position)] attrs : type($vector)",
};

/* The lane that the last operand names, or -1 if it is poison or too large. */
static int64_t named_lane(const Eval *eval)
{
    Fact position = eval->operands[eval->op->operand_count - 1];
    uint64_t count = (uint64_t)lane_count(eval, eval->op->operands[0]->type);
    if (position.kind == FACT_WIDE)
        unsupported(eval, "has a position of more than 64 bits");
    return position.kind == FACT_WORD && position.word < count ? (int64_t)position.word : -1;
}

static void eval_extract(Eval *eval)
{
    int64_t lane = named_lane(eval);
    eval->results[0] = lane < 0 ? POISON : lane_of(eval, 0, lane);
}

static void eval_insert(Eval *eval)
{
    int64_t lane = named_lane(eval);
    Array *lanes = new_lanes(eval);
    for (int64_t n = 0; n < array_count(lanes); n++) {
        Fact value = n == lane ? eval->operands[1] : lane_of(eval, 0, n);
        array_set(eval->context, lanes, n, lane < 0 ? POISON : value);
    }
    eval_return(eval, lanes);
}

static CValue emit_named_lane(Emitter *emitter, const CValue *vector)
{
    CScalar *position = emitter->operands[emitter->step->operand_count - 1].scalar;
    DECLINE_UNLESS(emitter, vector->element && position && vector->rank == 1);
    position = c_convert(emitter, MEANS_resize_unsigned, position, emitter->wide);
    require_below(emitter, position, vector->extents[0]);
    return c_row(emitter, vector, &position, 1);
}

static void emit_extract(Emitter *emitter)
{
    give(emitter, 0, emit_named_lane(emitter, &emitter->operands[0]));
}

static void emit_insert(Emitter *emitter)
{
    CValue lanes = c_writable(emitter, 0);
    copy_elements(emitter, emit_named_lane(emitter, &lanes), emitter->operands[1]);
    give(emitter, 0, lanes);
}

static Folded fold_extract(Eval *eval, UNUSED size_t result)
{
    const Op *insertion = defined_by(eval->op->operands[0], "llvm.insertelement");
    bool is_same = insertion && known_equal(eval, insertion->operands[2], eval->op->operands[1]);
    if (is_same)
        return forward(insertion->operands[1]);
    return folded_to(
        fact_element_range(eval->context, eval->op->operands[0]->type, eval->operands[0]));
}

/* llvm.shufflevector */

static const Type *shuffled_type(Context *context, const Type *source, const Attr *mask)
{
    return type_with_extents(context, source,
                             (Integers){&(int64_t){(int64_t)mask->integers.count}, 1});
}

static void complete_shuffle(OpState *state)
{
    const Type *source = state_type_of(state, "first");
    const Attr *mask = state->attributes[0];
    if (!mask || mask->integers.count == 0 || !source || source->kind != TYPE_VECTOR)
        state_fail(state, "expects vectors, and a mask with at least one lane");
    if (state_group(state, "result")->types.count == 0)
        add_type(state, "result", shuffled_type(state->context, source, mask));
}

static void verify_shuffle(Verify *verify, const Op *op)
{
    require_type(verify, "its result", op_type(op),
                 shuffled_type(verify->context, op->operands[0]->type, op_attributes(op)[0]));
}

static const Schema shuffle_schema = {
    .operands = "first: vector, second: =first",
    .results = "result: vector",
    .attributes = "mask: i32_array",
    .format = "$first, $second $mask attrs : type($first)",
    .complete = complete_shuffle,
    .verify = verify_shuffle,
};

/* The mask of a scalable vector has one value throughout. */
static void eval_shuffle(Eval *eval)
{
    Integers mask = op_integers(eval->op, "mask");
    int64_t count = lane_count(eval, eval->op->operands[0]->type);
    Array *lanes = new_lanes(eval);
    for (int64_t n = 0; n < array_count(lanes); n++) {
        int64_t source = mask.items[(size_t)n % mask.count];
        bool exists = source >= 0 && source < 2 * count;
        array_set(eval->context, lanes, n,
                  exists ? lane_of(eval, source >= count, source % count) : POISON);
    }
    eval_return(eval, lanes);
}

/* How many lanes from `first` on come from evenly spaced lanes of one operand. */
static size_t run_length(Integers mask, size_t first, int64_t count)
{
    const int64_t *run = mask.items + first;
    size_t length = 1;
    while (first + length < mask.count && run[length] >= 0 &&
           run[length] / count == run[0] / count &&
           run[length] - run[length - 1] == run[1] - run[0])
        length++;
    return length;
}

static void emit_shuffle(Emitter *emitter)
{
    const Type *type = emitter->result_types[0];
    Integers mask = op_integers(emitter->eval.op, "mask");
    DECLINE_UNLESS(emitter, form_of(type) == AS_LANES && emitter->operands[0].rank == 1);
    int64_t count = emitter->operand_types[0]->extents[0];
    CValue lanes = c_new_array(emitter, type->element, 1, c_numbers(emitter, type_extents(type)));
    for (size_t n = 0, length; n < mask.count; n += length) {
        int64_t first = mask.items[n];
        bool exists = first >= 0 && first < 2 * count;
        length = exists ? run_length(mask, n, count) : 1;
        CScalar *extent = c_number(emitter, (int64_t)length);
        CValue given =
            exists ? emitter->operands[first / count] : c_word(c_poison(emitter, type->element));
        CValue source = c_view(emitter, &given, 1, &extent);
        if (exists) {
            c_advance(emitter, &source, c_number(emitter, first % count), given.strides[0]);
            source.strides[0] =
                c_multiply(emitter, given.strides[0],
                           c_number(emitter, length > 1 ? mask.items[n + 1] - first : 0));
        }
        if (length == mask.count) {
            lanes = source;
            break;
        }
        CValue target = c_packed_view(emitter, &lanes, 1, &extent);
        target.offset = c_number(emitter, (int64_t)n);
        copy_elements(emitter, target, source);
    }
    give(emitter, 0, lanes);
}

/* Reductions. They go in the order of the lanes, from a start value if the op has one. */

static const Schema integer_reduction = {.operands = "vector: vector<integer>",
                                         .results = "result: =element(vector)"};
static const Schema extreme_reduction = {.operands = "vector: vector<float>",
                                         .results = "result: =element(vector)",
                                         .format = "($vector) attrs : functional-type",
                                         WITH_FAST_MATH};
static const Schema float_reduction = {.operands = "start: =element(vector), vector: vector<float>",
                                       .results = "result: =element(vector)",
                                       WITH_FAST_MATH};

static void eval_reduction(Eval *eval)
{
    Meaning meaning = *(const Meaning *)eval->op->info->def.data;
    size_t vector = eval->op->operand_count - 1;
    int64_t count = lane_count(eval, eval->op->operands[vector]->type);
    eval_spend(eval, count);
    Fact total = vector > 0 ? eval->operands[0] : lane_of(eval, vector, 0);
    for (int64_t n = vector > 0 ? 0 : 1; n < count; n++)
        total = apply_meaning(eval, meaning, op_type(eval->op), total, lane_of(eval, vector, n));
    eval->results[0] = total;
}

static void emit_reduction(Emitter *emitter)
{
    Meaning meaning = *(const Meaning *)emitter->eval.op->info->def.data;
    size_t vector = emitter->step->operand_count - 1;
    CValue terms = emitter->operands[vector];
    DECLINE_UNLESS(emitter, terms.rank == 1);
    ready_to_read(emitter, &terms);
    CScalar *total = vector > 0 ? emitter->operands[0].scalar : NULL;
    for (int64_t n = 0; n < emitter->operand_types[vector]->extents[0]; n++) {
        CScalar *term = c_read(emitter, &terms, &(CScalar *){c_number(emitter, n)});
        total = total ? c_apply(emitter, meaning, total, term) : term;
    }
    give(emitter, 0, c_word(total));
}

/* Masked reductions. They take the lanes below a length for which the mask is true. */

#define MASKED_REDUCTION(class)                                                              \
    .operands =                                                                              \
        "start: =element(vector), vector: vector<" class ">, mask: vector<i1>, length: i32", \
    .results = "result: =element(vector)", .verify = verify_masked_reduction

static void verify_masked_reduction(Verify *verify, const Op *op)
{
    REQUIRE(verify, type_shapes_compatible(op->operands[1]->type, op->operands[2]->type),
            "expects its mask to have as many lanes as its vector");
}

static const Schema masked_integer_reduction = {MASKED_REDUCTION("integer")};
static const Schema masked_float_reduction = {MASKED_REDUCTION("float")};

static void eval_masked_reduction(Eval *eval)
{
    enum { START, VECTOR, MASK, LENGTH };
    Meaning meaning = *(const Meaning *)eval->op->info->def.data;
    int64_t length = eval_integer_at(eval, LENGTH);
    DEMAND(eval, length >= 0 && length <= lane_count(eval, eval->op->operands[VECTOR]->type),
           "is given a length above its number of lanes");
    eval_spend(eval, length);
    Fact total = eval->operands[START];
    for (int64_t n = 0; n < length; n++) {
        Fact is_enabled = lane_of(eval, MASK, n);
        Fact term = is_enabled.kind == FACT_WORD ? lane_of(eval, VECTOR, n) : POISON;
        if (!fact_is_word(is_enabled, false))
            total = apply_meaning(eval, meaning, op_type(eval->op), total, term);
    }
    eval->results[0] = total;
}

/* What scalable vectors are made with. */

static const Schema vscale_schema = {.results = "result: integer"};
static const Schema step_schema = {.results = "result: vector<integer>",
                                   .format = "attrs : type($result)"};

static void eval_vscale(Eval *eval)
{
    eval->results[0] = number_from_integer(eval->context, op_type(eval->op), eval->host->vscale);
}

static void eval_step(Eval *eval)
{
    Array *lanes = new_lanes(eval);
    for (int64_t n = 0; n < array_count(lanes); n++)
        array_set(eval->context, lanes, n, number_from_integer(eval->context, lanes->element, n));
    eval_return(eval, lanes);
}

#define REDUCES(name) \
    PURE, .eval = eval_reduction, .emit = emit_reduction, .data = (&(const Meaning){MEANS_##name})

#define REDUCES_MASKED(name) \
    PURE, .eval = eval_masked_reduction, .data = (&(const Meaning){MEANS_##name})

// clang-format off
const OpDef llvm_vector_rows[] = {
    {"llvm.extractelement",  &extract_schema, PURE, .eval = eval_extract, .emit = emit_extract, .fold = fold_extract},
    {"llvm.insertelement",   &insert_schema,  PURE, .eval = eval_insert, .emit = emit_insert},
    {"llvm.shufflevector",   &shuffle_schema, PURE, .eval = eval_shuffle, .emit = emit_shuffle},
    {"llvm.intr.vscale",     &vscale_schema,  PURE | RUN_ONLY, .eval = eval_vscale},
    {"llvm.intr.stepvector", &step_schema,    PURE, .eval = eval_step},

    {"llvm.intr.vector.reduce.add",      &integer_reduction, REDUCES(add)},
    {"llvm.intr.vector.reduce.mul",      &integer_reduction, REDUCES(multiply)},
    {"llvm.intr.vector.reduce.and",      &integer_reduction, REDUCES(and)},
    {"llvm.intr.vector.reduce.or",       &integer_reduction, REDUCES(or)},
    {"llvm.intr.vector.reduce.xor",      &integer_reduction, REDUCES(xor)},
    {"llvm.intr.vector.reduce.smax",     &integer_reduction, REDUCES(max_signed)},
    {"llvm.intr.vector.reduce.smin",     &integer_reduction, REDUCES(min_signed)},
    {"llvm.intr.vector.reduce.umax",     &integer_reduction, REDUCES(max_unsigned)},
    {"llvm.intr.vector.reduce.umin",     &integer_reduction, REDUCES(min_unsigned)},
    {"llvm.intr.vector.reduce.fadd",     &float_reduction,   REDUCES(float_add)},
    {"llvm.intr.vector.reduce.fmul",     &float_reduction,   REDUCES(float_multiply)},
    {"llvm.intr.vector.reduce.fmax",     &extreme_reduction, REDUCES(maximum_number)},
    {"llvm.intr.vector.reduce.fmin",     &extreme_reduction, REDUCES(minimum_number)},
    {"llvm.intr.vector.reduce.fmaximum", &extreme_reduction, REDUCES(maximum)},
    {"llvm.intr.vector.reduce.fminimum", &extreme_reduction, REDUCES(minimum)},

    {"llvm.intr.vp.reduce.add",  &masked_integer_reduction, REDUCES_MASKED(add)},
    {"llvm.intr.vp.reduce.mul",  &masked_integer_reduction, REDUCES_MASKED(multiply)},
    {"llvm.intr.vp.reduce.and",  &masked_integer_reduction, REDUCES_MASKED(and)},
    {"llvm.intr.vp.reduce.or",   &masked_integer_reduction, REDUCES_MASKED(or)},
    {"llvm.intr.vp.reduce.xor",  &masked_integer_reduction, REDUCES_MASKED(xor)},
    {"llvm.intr.vp.reduce.smax", &masked_integer_reduction, REDUCES_MASKED(max_signed)},
    {"llvm.intr.vp.reduce.smin", &masked_integer_reduction, REDUCES_MASKED(min_signed)},
    {"llvm.intr.vp.reduce.umax", &masked_integer_reduction, REDUCES_MASKED(max_unsigned)},
    {"llvm.intr.vp.reduce.umin", &masked_integer_reduction, REDUCES_MASKED(min_unsigned)},
    {"llvm.intr.vp.reduce.fadd", &masked_float_reduction,   REDUCES_MASKED(float_add)},
    {"llvm.intr.vp.reduce.fmul", &masked_float_reduction,   REDUCES_MASKED(float_multiply)},
    {"llvm.intr.vp.reduce.fmax", &masked_float_reduction,   REDUCES_MASKED(maximum_number)},
    {"llvm.intr.vp.reduce.fmin", &masked_float_reduction,   REDUCES_MASKED(minimum_number)},
    {0},
};
// clang-format on
