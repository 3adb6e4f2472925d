/* Arithmetic, comparisons and casts. */
#include "ops/common/casts.h"
#include "ops/common/identities.h"
#include "ops/dialects/arith/arith.h"
#include "ops/dialects/llvm/llvm.h"

static const Enum overflow = {"overflow", .width = 32, .keywords = "nsw nuw", .is_flags = true};

#define BINARY(class) .operands = "lhs: =result, rhs: =result", .results = "result: like<" class ">"
#define BINARY_FORMAT "$lhs, $rhs attrs : type($result)"

static const Schema integer_schema = {BINARY("integer"), .format = BINARY_FORMAT};

static const Schema wrapping_schema = {
    BINARY("integer"),
    .attributes = "overflowFlags?0: overflow",
    .enums = ENUMS(&overflow),
    .format = "$lhs, $rhs {overflow<$overflowFlags>} attrs : type($result)",
};

static const Schema exact_schema = {
    BINARY("integer"),
    .attributes = "isExact?: unit",
    .format = "{exact $isExact} " BINARY_FORMAT,
};

static const Schema disjoint_schema = {
    BINARY("integer"),
    .attributes = "isDisjoint?: unit",
    .format = "{disjoint $isDisjoint} " BINARY_FORMAT,
};

static const Schema float_schema = {
    BINARY("float"),
    .attributes = FAST_MATH_FLAGS,
    .enums = ENUMS(&llvm_fastmath),
    .format = BINARY_FORMAT,
};

static const Schema negation_schema = {
    .operands = "operand: =result",
    .results = "result: like<float>",
    .attributes = FAST_MATH_FLAGS,
    .enums = ENUMS(&llvm_fastmath),
    .format = "$operand attrs : type($result)",
};

/* Comparisons and `select`. */

static const Enum integer_predicate = {"predicate", .width = 64, .keywords = INTEGER_PREDICATES};
static const Enum float_predicate = {
    "predicate", .width = 64,
    .keywords = "_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true"};

static void parse_predicate(Parser *parser, OpState *state, UNUSED const char *const *fields)
{
    const Field *field = &state->info->signature->attributes.items[0];
    const char *start = parser->at;
    uint64_t choice;
    if (!enum_find(field->enumeration, parse_string(parser), &choice))
        parse_fail_at(parser, start, "expected one of: %s", field->enumeration->keywords);
    add_field_attr(state, field, attr_enum(parser->context, field->enumeration, choice));
}

static void print_predicate(Printer *printer, const Op *op, UNUSED const char *const *fields)
{
    put_char(printer->text, '"');
    put_enum(printer->text, op_attributes(op)[0]->enumeration, op_attributes(op)[0]->choice);
    put_char(printer->text, '"');
}

static const CustomDirective predicate_directive = {"quoted", parse_predicate, print_predicate};

#define COMPARISON_OF(classes)                                                        \
    .operands = "lhs: like<" classes ">, rhs: =lhs", .results = "result: =bool(lhs)", \
    .format = "@quoted($predicate) $lhs, $rhs attrs : type($lhs)",                    \
    .custom = CUSTOM(&predicate_directive)

static const Schema integer_comparison_schema = {
    COMPARISON_OF("integer|address"),
    .attributes = "predicate: predicate",
    .enums = ENUMS(&integer_predicate),
};

static const Schema float_comparison_schema = {
    COMPARISON_OF("float"),
    .attributes = "predicate: predicate, " FAST_MATH_FLAGS,
    .enums = ENUMS(&float_predicate, &llvm_fastmath),
};

static const Schema select_schema = {
    .operands = "condition: like<i1>, true_value: =result, false_value: =result",
    .results = "result: any",
    .attributes = FAST_MATH_FLAGS,
    .enums = ENUMS(&llvm_fastmath),
    .format = "$condition, $true_value, $false_value attrs : type($condition), type($result)",
};

/* Casts. */

#define CAST(from, to) .operands = "in: like<" from ">", .results = "out: like<" to ">"
#define CAST_TYPES "attrs : type($in) to type($out)"
#define PLAIN_CAST(from, to) CAST(from, to), .format = "$in " CAST_TYPES
#define NON_NEGATIVE_CAST(to) \
    CAST("integer", to), .attributes = "nonNeg?: unit", .format = "{nneg $nonNeg} $in " CAST_TYPES

static const Schema sign_extend_schema = {PLAIN_CAST("integer", "integer")};
static const Schema zero_extend_schema = {NON_NEGATIVE_CAST("integer")};
static const Schema from_signed_schema = {PLAIN_CAST("integer", "float")};
static const Schema from_unsigned_schema = {NON_NEGATIVE_CAST("float")};
static const Schema to_integer_schema = {PLAIN_CAST("float", "integer")};
static const Schema resize_float_schema = {PLAIN_CAST("float", "float")};
static const Schema from_pointer_schema = {PLAIN_CAST("address", "integer")};
static const Schema address_space_schema = {PLAIN_CAST("address", "address")};
static const Schema bitcast_schema = {
    .operands = "in: any", .results = "out: any", .format = "$in " CAST_TYPES};

static const Schema truncate_schema = {
    CAST("integer", "integer"),
    .attributes = "overflowFlags?0: overflow",
    .enums = ENUMS(&overflow),
    .format = "$in {overflow<$overflowFlags>} " CAST_TYPES,
};

static const Schema to_pointer_schema = {
    CAST("integer", "address"),
    .attributes = "dereferenceable?: any",
    .format = "$in " CAST_TYPES,
};

/* A cast of a pointer has no meaning of its own in the table, lest it be merged with the resizings
 * of integers around it. */
static void eval_pointer_cast(Eval *eval)
{
    Scalar resize = {MEANS_resize_unsigned, .from = type_scalar(eval->op->operands[0]->type),
                     .to = type_scalar(op_type(eval->op))};
    eval->results[0] = map_scalar(eval, &resize, eval->operands);
}

static void flow_cast(Flow *flow, const Op *op)
{
    const Type *from = op->operands[0]->type;
    if (is_llvm_scalar(from) && from->is_word && from->width == op_type(op)->width)
        flow_copy(flow, op->results[0].slot, op->operands[0]->slot);
    else
        flow_kernel(flow, op);
}

static void eval_bitcast(Eval *eval)
{
    eval->results[0] =
        reinterpret_value(eval, eval->operands[0], eval->op->operands[0]->type, op_type(eval->op));
}

/* A constrained cast is run as if it raised no exceptions. */

static const Enum rounding = {"rounding", .width = 64,
                              .keywords = "towardzero tonearest upward downward tonearestaway "
                                          "unused5 unused6 dynamic"};
static const Enum exceptions = {"exceptions", .width = 64, .keywords = "ignore maytrap strict"};

static const Schema constrained_schema = {
    CAST("float", "float"),
    .attributes = "roundingmode: rounding, fpExceptionBehavior: exceptions",
    .enums = ENUMS(&rounding, &exceptions),
    .format = "$in $roundingmode $fpExceptionBehavior " CAST_TYPES,
};

static void truncate_as_asked(Eval *eval, const Fact *operands, Fact *results)
{
    static const Rounding modes[] = {ROUND_TOWARD_ZERO, ROUND_NEAREST_EVEN, ROUND_UP, ROUND_DOWN,
                                     ROUND_NEAREST_AWAY};
    uint64_t mode = op_attr(eval->op, "roundingmode")->choice;
    Scalar resize = {MEANS_resize_float, 0,
                     mode < COUNT_OF(modes) ? modes[mode] : ROUND_NEAREST_EVEN,
                     type_scalar(eval->op->operands[0]->type), type_scalar(op_type(eval->op))};
    results[0] = scalar_result(eval->context, &resize, operands[0], operands[0]);
}

#define INVERTIBLE .fold = fold_inverse
#define UNDOABLE .fold = fold_round_trip
#define POINTER_CAST PURE_SCALAR | RUN_ONLY, .eval = eval_pointer_cast, .flow = flow_cast

// clang-format off
const OpDef llvm_arithmetic_rows[] = {
    {"llvm.add",  &wrapping_schema, PURE_SCALAR, MEANS_add,             INVERTIBLE},
    {"llvm.sub",  &wrapping_schema, PURE_SCALAR, MEANS_subtract,        INVERTIBLE},
    {"llvm.mul",  &wrapping_schema, PURE_SCALAR, MEANS_multiply},
    {"llvm.sdiv", &exact_schema,    PURE_SCALAR, MEANS_divide_signed},
    {"llvm.udiv", &exact_schema,    PURE_SCALAR, MEANS_divide_unsigned},
    {"llvm.srem", &integer_schema,  PURE_SCALAR, MEANS_remainder_signed},
    {"llvm.urem", &integer_schema,  PURE_SCALAR, MEANS_remainder_unsigned},
    {"llvm.and",  &integer_schema,  PURE_SCALAR, MEANS_and,             INVERTIBLE},
    {"llvm.or",   &disjoint_schema, PURE_SCALAR, MEANS_or},
    {"llvm.xor",  &integer_schema,  PURE_SCALAR, MEANS_xor,             INVERTIBLE},
    {"llvm.shl",  &wrapping_schema, PURE_SCALAR, MEANS_shift_left},
    {"llvm.lshr", &exact_schema,    PURE_SCALAR, MEANS_shift_right_unsigned},
    {"llvm.ashr", &exact_schema,    PURE_SCALAR, MEANS_shift_right_signed},

    {"llvm.fneg", &negation_schema, PURE_SCALAR, MEANS_float_negate,    INVERTIBLE},
    {"llvm.fadd", &float_schema,    PURE_SCALAR, MEANS_float_add},
    {"llvm.fsub", &float_schema,    PURE_SCALAR, MEANS_float_subtract},
    {"llvm.fmul", &float_schema,    PURE_SCALAR, MEANS_float_multiply},
    {"llvm.fdiv", &float_schema,    PURE_SCALAR, MEANS_float_divide},
    {"llvm.frem", &float_schema,    PURE_SCALAR, MEANS_float_remainder},

    {"llvm.icmp",   &integer_comparison_schema, PURE_SCALAR, .choose_meaning = choose_integer_comparison},
    {"llvm.fcmp",   &float_comparison_schema,   PURE_SCALAR, .choose_meaning = choose_float_comparison},
    {"llvm.select", &select_schema,             PURE_SCALAR, MEANS_select},

    {"llvm.sext",    &sign_extend_schema,   PURE_SCALAR, MEANS_resize_signed,   UNDOABLE},
    {"llvm.zext",    &zero_extend_schema,   PURE_SCALAR, MEANS_resize_unsigned, UNDOABLE},
    {"llvm.trunc",   &truncate_schema,      PURE_SCALAR, MEANS_resize_unsigned, UNDOABLE},
    {"llvm.fpext",   &resize_float_schema,  PURE_SCALAR, MEANS_resize_float},
    {"llvm.fptrunc", &resize_float_schema,  PURE_SCALAR, MEANS_resize_float},
    {"llvm.sitofp",  &from_signed_schema,   PURE_SCALAR, MEANS_signed_to_float},
    {"llvm.uitofp",  &from_unsigned_schema, PURE_SCALAR, MEANS_unsigned_to_float},
    {"llvm.fptosi",  &to_integer_schema,    PURE_SCALAR, MEANS_float_to_signed},
    {"llvm.fptoui",  &to_integer_schema,    PURE_SCALAR, MEANS_float_to_unsigned},

    {"llvm.ptrtoint",      &from_pointer_schema,  POINTER_CAST},
    {"llvm.inttoptr",      &to_pointer_schema,    POINTER_CAST},
    {"llvm.addrspacecast", &address_space_schema, POINTER_CAST},
    {"llvm.bitcast",       &bitcast_schema,       PURE, .eval = eval_bitcast, .flow = flow_cast, .fold = fold_to_operand},

    {"llvm.intr.experimental.constrained.fptrunc", &constrained_schema, ELEMENTWISE, .element = truncate_as_asked},
    {0},
};
// clang-format on
