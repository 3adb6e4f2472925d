/* The attributes that bytecode stores in the dialect's own way: debug information and the
 * annotations of loops. Pleat keeps them as text, so each is only spelled out. */
#include <stdlib.h>

#include "ops/dialects/llvm/encoding.h"

/* The names of a set of constants, separated by spaces. They count up from 0, or from the last
 * number among them. A constant or a flag of 0 that has no name is left out. */
typedef struct NamedConstants {
    const char *kind, *prefix, *names;
    bool is_flags;
} NamedConstants;

static const NamedConstants named_constants[] = {
    {"tag", "DW_TAG_",
     "1 array_type class_type entry_point enumeration_type formal_parameter 8 imported_declaration "
     "10 label lexical_block 13 member 15 pointer_type reference_type compile_unit string_type "
     "structure_type 21 subroutine_type typedef union_type unspecified_parameters variant "
     "common_block common_inclusion inheritance inlined_subroutine module ptr_to_member_type "
     "set_type subrange_type with_stmt access_declaration base_type catch_block const_type "
     "constant enumerator file_type friend namelist namelist_item packed_type subprogram "
     "template_type_parameter template_value_parameter thrown_type try_block variant_part variable "
     "volatile_type dwarf_procedure restrict_type interface_type namespace imported_module "
     "unspecified_type partial_unit imported_unit 63 condition shared_type type_unit "
     "rvalue_reference_type template_alias coarray_type generic_subrange dynamic_type atomic_type "
     "75 immutable_type"},
    {"encoding", "DW_ATE_",
     "1 address boolean complex_float float signed signed_char unsigned unsigned_char "
     "imaginary_float packed_decimal numeric_string edited signed_fixed unsigned_fixed "
     "decimal_float UTF UCS ASCII"},
    {"language", "DW_LANG_",
     "1 C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 "
     "Ada95 Fortran95 PLI ObjC ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell "
     "C_plus_plus_03 C_plus_plus_11 OCaml Rust C11 Swift Julia Dylan C_plus_plus_14 Fortran03 "
     "Fortran08 RenderScript BLISS Kotlin Zig Crystal 42 C_plus_plus_17 C_plus_plus_20 C17 "
     "Fortran18 Ada2005 Ada2012 HIP Assembly C_sharp Mojo"},
    {"convention", "DW_CC_", "1 normal program nocall pass_by_reference pass_by_value"},
    {"operation", "DW_OP_",
     "6 deref 16 constu consts dup drop over pick swap rot xderef abs and div minus mod mul neg "
     "not or plus plus_uconst shl shr shra xor 41 eq ge gt le lt ne 48 lit0 lit1 148 deref_size "
     "xderef_size nop push_object_address 159 stack_value 4096 LLVM_fragment LLVM_convert "
     "LLVM_tag_offset LLVM_entry_value LLVM_implicit_pointer LLVM_arg LLVM_extract_bits_sext "
     "LLVM_extract_bits_zext"},
    {"emission", "", "None Full LineTablesOnly DebugDirectivesOnly"},
    {"name_table", "", "1 GNU None Apple"},
    {"flags", "",
     "Bit0 Bit1 FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped "
     "ObjcClassComplete ObjectPointer Vector StaticMember LValueReference RValueReference "
     "ExportSymbols SingleInheritance 18 IntroducedVirtual BitField NoReturn 22 TypePassByValue "
     "TypePassByReference EnumClass Thunk NonTrivial BigEndian LittleEndian AllCallsDescribed",
     true},
    {"subprogram_flags", "",
     "Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive MainSubprogram "
     "Deleted 11 ObjCDirect",
     true},
};

typedef enum MetadataCode {
    EXPRESSION_ELEMENT = 4,
    EXPRESSION = 5,
    SOURCE_FILE = 6,
} MetadataCode;

/* By code: the attribute's name, and then its fields as they are stored. A field without a kind is
 * an attribute that may be absent. */
static const char *const records[] = {
    "di_basic_type tag:tag name:string sizeInBits:number encoding:encoding",
    "di_compile_unit id:attr sourceLanguage:language file:attr producer isOptimized:bool "
    "emissionKind:emission nameTableKind:name_table",
    "di_composite_type recId isRecSelf:bool tag:tag name file line:number scope baseType "
    "flags:flags sizeInBits:number alignInBits:number dataLocation rank allocated associated "
    "elements:list",
    "di_derived_type tag:tag name baseType sizeInBits:number alignInBits:number "
    "offsetInBits:number dwarfAddressSpace:optional_number extraData",
    [SOURCE_FILE + 1] = "di_global_variable scope name linkageName file:attr line:number type:attr "
                        "isLocalToUnit:bool isDefined:bool alignInBits:number",
    "di_global_variable_expression var:attr expr",
    "di_imported_entity tag:tag scope:attr entity:attr file line:number name elements:list",
    "di_label scope:attr name file line:number",
    "di_lexical_block scope:attr file line:number column:number",
    "di_lexical_block_file scope:attr file discriminator:number",
    "di_local_variable scope:attr name file line:number arg:number alignInBits:number type "
    "flags:flags",
    "di_namespace name scope exportSymbols:bool",
    "di_subprogram recId isRecSelf:bool id compileUnit scope name linkageName file line:number "
    "scopeLine:number subprogramFlags:subprogram_flags type retainedNodes:list annotations:list",
    "di_subrange count lowerBound upperBound stride",
    "di_subroutine_type callingConvention:convention types:list",
    "loop_annotation disableNonforced vectorize interleave unroll unrollAndJam licm distribute "
    "pipeline peeled unswitch mustProgress isVectorized startLoc endLoc parallelAccesses:list",
};

/* Moves past the word and the character that ends it. */
static String next_word(const char **at, const char *endings)
{
    String word = {*at, strcspn(*at, endings)};
    *at += word.length + ((*at)[word.length] != '\0');
    return word;
}

static bool put_constant_name(Text *text, const NamedConstants *constants, uint64_t value)
{
    uint64_t number = 0;
    for (const char *at = constants->names; *at;) {
        String word = next_word(&at, " ");
        if (is_digit(word.bytes[0])) {
            number = strtoull(word.bytes, NULL, 10);
        } else if (number++ == value) {
            put_format(text, "%s%.*s", constants->prefix, SPREAD(word));
            return true;
        }
    }
    return false;
}

/* False if it has no name. */
static bool put_constant(Text *text, String kind, uint64_t value)
{
    const NamedConstants *constants = named_constants;
    while (!string_is(kind, constants->kind))
        constants++;
    if (!constants->is_flags)
        return put_constant_name(text, constants, value) || value == 0;
    for (uint64_t rest = value; rest; rest &= rest - 1) {
        put_char(text, rest == value ? '"' : '|');
        if (!put_constant_name(text, constants, (uint64_t)__builtin_ctzll(rest)))
            return false;
    }
    put(text, value ? "\"" : "");
    return true;
}

static void put_optional_attr(Text *text, Stream *stream)
{
    const Attr *attr = stream_optional_attr(stream);
    if (attr)
        put_attr(text, attr);
}

static void put_optional_number(Text *text, Stream *stream)
{
    bool is_present;
    uint64_t number = stream_flagged(stream, &is_present);
    if (is_present)
        put_format(text, "%llu", (unsigned long long)number);
}

static uint32_t list_length(Stream *stream)
{
    return stream_byte(stream) ? stream_count(stream) : 0;
}

/* It puts nothing if the field is absent. False at a constant that has no name. */
static bool put_value(Text *text, Stream *stream, String kind)
{
    if (kind.length == 0) {
        put_optional_attr(text, stream);
    } else if (string_is(kind, "attr")) {
        put_attr(text, stream_attr(stream));
    } else if (string_is(kind, "string")) {
        put_quoted(text, stream_string(stream));
    } else if (string_is(kind, "bool")) {
        put(text, stream_byte(stream) ? "true" : "false");
    } else if (string_is(kind, "number")) {
        put_format(text, "%llu", (unsigned long long)stream_varint(stream));
    } else if (string_is(kind, "optional_number")) {
        put_optional_number(text, stream);
    } else if (string_is(kind, "list")) {
        for (uint32_t i = 0, count = list_length(stream); i < count; i++) {
            put_separator(text, i);
            put_optional_attr(text, stream);
        }
    } else {
        return put_constant(text, kind, stream_varint(stream));
    }
    return true;
}

static bool put_record(Text *text, Stream *stream, const char *fields)
{
    String name = next_word(&fields, " ");
    put_format(text, "%.*s<", SPREAD(name));
    for (size_t printed = 0; *fields;) {
        String field = next_word(&fields, ": ");
        String kind = fields[-1] == ':' ? next_word(&fields, " ") : string_of("");
        Text value = text_in(&stream->context->scratch);
        if (!put_value(&value, stream, kind))
            return false;
        if (value.length == 0)
            continue;
        put_separator(text, printed++);
        put_format(text, "%.*s = ", SPREAD(field));
        put_string(text, text_string(&value));
    }
    return true;
}

/* `DW_OP_plus_uconst(4)` */
static bool put_expression_element(Text *text, Stream *stream)
{
    put(text, "di_expression_elem<");
    if (!put_constant(text, string_of("operation"), stream_varint(stream)))
        return false;
    uint32_t count = list_length(stream);
    for (uint32_t i = 0; i < count; i++)
        put_format(text, "%s%llu", i > 0 ? ", " : "(", (unsigned long long)stream_varint(stream));
    put(text, count > 0 ? ")" : "");
    return true;
}

static void put_expression(Text *text, Stream *stream)
{
    put(text, "di_expression<");
    uint32_t count = list_length(stream);
    for (uint32_t i = 0; i < count; i++) {
        const Attr *element = stream_optional_attr(stream);
        if (!element)
            stream_fail(stream, "an expression lacks an element");
        put(text, i > 0 ? ", " : "[");
        put_string(text, attr_inside(stream, element, "#llvm.di_expression_elem<"));
    }
    put(text, count > 0 ? "]" : "");
}

static void put_source_file(Text *text, Stream *stream)
{
    put(text, "di_file<");
    put_quoted(text, stream_string(stream));
    put(text, " in ");
    put_quoted(text, stream_string(stream));
}

const Attr *stream_llvm_metadata(Stream *stream, uint64_t code)
{
    Text text = text_in(&stream->context->scratch);
    bool is_known = true;
    put(&text, "#llvm.");
    if (code == EXPRESSION_ELEMENT)
        is_known = put_expression_element(&text, stream);
    else if (code == EXPRESSION)
        put_expression(&text, stream);
    else if (code == SOURCE_FILE)
        put_source_file(&text, stream);
    else
        is_known = code < COUNT_OF(records) && put_record(&text, stream, records[code]);
    put_char(&text, '>');
    return is_known ? shared_attr(stream, &text) : NULL;
}
