/* The dialect's record, and the syntax that several of its ops share. */
#include "ops/dialects/llvm/llvm.h"

#include "ops/dialects/llvm/encoding.h"
#include "ops/dialects/llvm/library.h"

const Enum llvm_fastmath = {"fastmath", "#llvm.fastmath", .is_flags = true, .all = "fast",
                            .keywords = "nnan ninf nsz arcp contract afn reassoc"};
const Enum llvm_linkage = {"linkage", "#llvm.linkage",
                           .keywords = "external available_externally linkonce linkonce_odr weak "
                                       "weak_odr appending internal private extern_weak common"};
const Enum llvm_visibility = {"visibility", .width = 64, .keywords = "default hidden protected"};
const Enum llvm_unnamed_addr = {"unnamed_addr", .width = 64,
                                .keywords = "none local_unnamed_addr unnamed_addr"};
const Enum llvm_cconv = {
    "cconv", "#llvm.cconv",
    .keywords =
        "ccc fastcc coldcc cc_10 cc_11 anyregcc preserve_mostcc preserve_allcc swiftcc "
        "cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc x86_stdcallcc x86_fastcallcc arm_apcscc "
        "arm_aapcscc arm_aapcs_vfpcc msp430_intrcc x86_thiscallcc ptx_kernelcc ptx_devicecc "
        "spir_funccc spir_kernelcc intel_ocl_bicc x86_64_sysvcc win64cc x86_vectorcallcc hhvmcc "
        "hhvm_ccc x86_intrcc avr_intrcc avr_signalcc avr_builtincc amdgpu_vscc amdgpu_gscc "
        "amdgpu_pscc amdgpu_cscc amdgpu_kernelcc x86_regcallcc amdgpu_hscc msp430_builtincc "
        "amdgpu_lscc amdgpu_escc aarch64_vectorcallcc aarch64_sve_vectorcallcc "
        "wasm_emscripten_invokecc amdgpu_gfxcc m68k_intrcc"};

static void parse_keyword(Parser *parser, OpState *state, const char *const *fields)
{
    const Field *field = find_field(state->info->signature->attributes, fields[0]);
    uint64_t choice;
    bool is_written = enum_find(field->enumeration, peek_word(parser), &choice);
    if (is_written)
        parse_word(parser, "a keyword");
    add_field_attr(state, field,
                   attr_enum(parser->context, field->enumeration, is_written ? choice : 0));
}

static void print_keyword(Printer *printer, const Op *op, const char *const *fields)
{
    const Attr *attr = op_attr(op, fields[0]);
    if (attr && attr->choice != 0)
        put_enum(printer->text, attr->enumeration, attr->choice);
}

const CustomDirective keyword_directive = {"keyword", parse_keyword, print_keyword};

static void parse_bundles(Parser *parser, OpState *state, const char *const *fields)
{
    Context *context = parser->context;
    AttrList tags = {0};
    IntegerList sizes = {0};
    for (bool is_there = take(parser, "["); is_there && list_continues(parser, tags.count, "]");) {
        LIST_PUSH(&context->scratch, &tags, attr_string(context, parse_string(parser)));
        expect(parser, "(");
        Values operands = parse_typed_operands(parser);
        expect(parser, ")");
        add_operands(state, fields[0], operands);
        LIST_PUSH(&context->scratch, &sizes, (int64_t)operands.count);
    }
    add_attr(state, "op_bundle_sizes",
             attr_dense_array(context, type_integer(context, 32), LIST_AS(Integers, sizes)));
    if (tags.count > 0)
        add_attr(state, "op_bundle_tags", attr_list(context, tags.items, tags.count));
}

static void print_bundles(Printer *printer, const Op *op, const char *const *fields)
{
    const Attr *tags = op_attr(op, "op_bundle_tags");
    Integers sizes = op_integers(op, "op_bundle_sizes");
    Values rest = op_group(op, fields[0]);
    for (size_t i = 0; i < sizes.count; i++) {
        Values own = {rest.items, (size_t)sizes.items[i]};
        print(printer, i == 0 ? " [%a" : ", %a", tags->items[i]);
        print(printer, own.count > 0 ? "(%V : %Y)" : "()", own, own);
        rest = values_from(rest, own.count);
    }
    print(printer, sizes.count > 0 ? "]" : "");
}

const CustomDirective bundles_directive = {"bundles", parse_bundles, print_bundles};

void verify_bundles(Verify *verify, const Op *op)
{
    const Attr *tags = op_attr(op, "op_bundle_tags");
    Integers sizes = op_integers(op, "op_bundle_sizes");
    size_t total = 0;
    for (size_t i = 0; i < sizes.count; i++)
        total += (uint32_t)sizes.items[i];
    require_count(verify, "bundle tags", tags ? tags->count : 0, sizes.count);
    require_count(verify, "bundle operands", op_group(op, "bundled").count, total);
}

void eval_hint(UNUSED Eval *eval)
{
}

static bool is_llvm_number(const Type *type)
{
    if (type->kind == TYPE_FLOAT)
        return lists_word("f16 bf16 f32 f64 f80 f128", type->text);
    return type->kind == TYPE_INTEGER && type->signedness == SIGNLESS && type->width > 0;
}

static const char *constant_op(const Type *type, Fact value)
{
    const Type *lane = type->kind == TYPE_VECTOR && type->rank == 1 ? type->element : type;
    if (value.kind == FACT_POISON)
        return is_llvm_number(lane) || lane->variety ? "llvm.mlir.poison" : NULL;
    return is_llvm_number(lane) ? "llvm.mlir.constant" : NULL;
}

const Dialect llvm_dialect = {
    "llvm",
    .rows = ROWS(llvm_arithmetic_rows, llvm_intrinsic_rows, llvm_value_rows, llvm_member_rows,
                 llvm_vector_rows, llvm_pointer_rows, llvm_stack_rows, llvm_access_rows,
                 llvm_global_rows, llvm_function_rows, llvm_branch_rows, llvm_hint_rows),
    .is_open = true,
    .keeps_unread = true,
    .encodings = ENCODINGS(&llvm_encoding),
    .take_type = take_llvm_type,
    .constant_op = constant_op,
    .home = &llvm_dialect,
    .simplify_function = promote_allocas,
    .call_runtime = call_c_library,
    .convention = &llvm_convention,
};
