/* Globals, their initial values, and the addresses of symbols. */
#include "ops/common/bits.h"
#include "ops/dialects/func/func.h"
#include "ops/dialects/llvm/llvm.h"
#include "ops/emit/steps.h"
#include "ops/eval/dispatch.h"

/* llvm.mlir.global */

static const Type *string_type(Context *context, const Attr *value)
{
    if (!value || value->kind != ATTR_STRING)
        return NULL;
    return llvm_array(context, (int64_t)value->text.length, type_integer(context, 8));
}

/* `: type { region }`. A string needs no type. */
static void parse_contents(Parser *parser, OpState *state, const char *const *fields)
{
    const Type *type = take(parser, ":") ? parse_type(parser)
                                         : string_type(parser->context, state_attr(state, "value"));
    if (!type)
        parse_expected(parser, "':' and the type of the global");
    add_attr(state, fields[0], attr_type(parser->context, type));
    parse_function_body(parser, state, NULL);
}

static void print_contents(Printer *printer, const Op *op, const char *const *fields)
{
    const Type *type = op_attr(op, fields[0])->type;
    if (type != string_type(printer->context, op_attr(op, "value")))
        print(printer, " : %t", type);
    print_function_body(printer, op);
}

static void parse_initial_value(Parser *parser, OpState *state, const char *const *fields)
{
    if (peek(parser) != ')')
        add_attr(state, fields[0], parse_attr(parser));
}

static void print_initial_value(Printer *printer, const Op *op, const char *const *fields)
{
    if (op_attr(op, fields[0]))
        put_attr(printer->text, op_attr(op, fields[0]));
}

static const CustomDirective contents_directive = {"contents", parse_contents, print_contents};
static const CustomDirective initial_directive = {"initial", parse_initial_value,
                                                  print_initial_value};

static const Schema global_schema = {
    .attributes = "sym_name: symbol_name, global_type: type, linkage: linkage, value?: any, "
                  "constant?: unit, addr_space?: i32, alignment?: i64, comdat?: symbol, "
                  "dbg_exprs?: any, dso_local?: unit, externally_initialized?: unit, "
                  "section?: string, target_specific_attrs?: list, thread_local_?: unit, "
                  "unnamed_addr?: unnamed_addr, visibility_?0: visibility",
    .regions = "initializer",
    .enums = ENUMS(&llvm_linkage, &llvm_unnamed_addr, &llvm_visibility),
    .format = "@keyword($linkage) @keyword($visibility_) {thread_local $thread_local_} "
              "@keyword($unnamed_addr) {constant $constant} $sym_name(@initial($value)) "
              "{comdat($comdat)} attrs @contents($global_type)",
    .custom = CUSTOM(&keyword_directive, &initial_directive, &contents_directive),
};

/* Initial values. */

/* Whether the elements lie in memory as they do in their array, so that they can be copied. */
static bool is_plain_array(const Eval *eval, const Type *type, const Array *elements)
{
    int64_t count = 1;
    for (; type->variety == LLVM_ARRAY; type = type_member(type, 0))
        count = size_multiply(count, type->member_count);
    return count == array_count(elements) && is_llvm_scalar(type) &&
           type->width == elements->element->width && eval_size(eval, type) == type->size;
}

static void initialize_by_value(const Eval *eval, const Type *type, const Attr *value,
                                const Array *bytes, Fact address)
{
    Context *context = eval->context;
    const Array *elements = constant_elements(context, value);
    if (elements && is_plain_array(eval, type, elements))
        array_copy(context,
                   view_bytes_as(context, bytes, elements->element, array_extents(elements)),
                   elements);
    else
        store_value(eval, type, constant_value(eval, type, value), address);
}

static Fact *fact_for(Context *context, Table *facts, const Value *value)
{
    const Value **key = COPY_ARRAY(&context->scratch, &value, 1);
    TableEntry *entry = table_insert(&context->scratch, facts, KEY_AT(key));
    if (!entry->value)
        entry->value = SCRATCH(context, Fact, 1);
    return entry->value;
}

/* An initializer's ops are evaluated when their values are asked for. */
typedef struct Initializer {
    const Eval *eval;
    Table facts;
} Initializer;

static Fact initializer_value(Initializer *initializer, const Value *value)
{
    Context *context = initializer->eval->context;
    const Op *op = value_definition(value);
    if (!op)
        unsupported(initializer->eval, "names a global whose initializer has arguments");
    Fact *place = fact_for(context, &initializer->facts, value);
    if (place->kind != FACT_UNREACHED)
        return *place;
    nesting_enter(context, op->position);
    Fact *facts = SCRATCH(context, Fact, op->operand_count + op->result_count);
    Eval eval = {context, initializer->eval->host, op, facts, facts + op->operand_count};
    if (!op_has(op, PURE) || op_region_count(op) > 0)
        unsupported(&eval, "cannot be part of an initial value");
    for (size_t i = 0; i < op->operand_count; i++)
        facts[i] = initializer_value(initializer, op->operands[i]);
    evaluate(&eval, &op->info->def, op->operand_count, op->result_count);
    nesting_leave(context);
    return *place = eval.results[value->number];
}

static Fact inserted_address(const Eval *eval, const Op *insertion, Fact address)
{
    DataLayout layout = eval_data_layout(eval);
    Integers position = op_integers(insertion, "position");
    const Type *type = op_type(insertion);
    for (size_t i = 0; i < position.count; i++) {
        address = address_plus(address, member_offset(&layout, type, position.items[i]));
        type = type_member(type, (size_t)position.items[i]);
    }
    return address;
}

/* A chain of insertions becomes a store for each, since making its values would take quadratic
 * time. Memory starts as zeros, so `is_fresh` saves writing those. */
static void store_initial(Initializer *initializer, const Value *value, Fact address, bool is_fresh)
{
    const Eval *eval = initializer->eval;
    LIST(const Op *) insertions = {0};
    nesting_enter(eval->context, eval->op->position);
    for (; defined_by(value, "llvm.insertvalue"); value = result_op(value)->operands[0])
        LIST_PUSH(&eval->context->scratch, &insertions, result_op(value));
    if (!is_fresh || !(defined_by(value, "llvm.mlir.zero") || defined_by(value, "llvm.mlir.undef")))
        store_value(eval, value->type, initializer_value(initializer, value), address);
    while (insertions.count > 0) {
        const Op *insertion = LIST_POP(insertions);
        store_initial(initializer, insertion->operands[1],
                      inserted_address(eval, insertion, address), false);
    }
    nesting_leave(eval->context);
}

/* False unless the host says what other modules have left there. */
static bool take_outside_contents(const Eval *eval, const Op *global, const Array *bytes)
{
    bool is_declaration =
        !op_attr(global, "value") && !op_body(global, 0) && op_number(global, "linkage") == 0;
    Fact contents = eval_outside_contents(
        eval, global, is_declaration || op_attr(global, "externally_initialized"));
    if (contents.kind != FACT_ARRAY)
        return false;
    int64_t size = array_count(contents.array) * contents.array->element->size;
    if (size != array_count(bytes))
        unsupported(eval, "names a global whose layout is not known");
    if (size > 0)
        memcpy(array_data(bytes), array_data(contents.array), (size_t)size);
    return true;
}

static void initialize(const Eval *eval, const Op *global, const Array *bytes, Fact address)
{
    const Type *type = op_attr(global, "global_type")->type;
    const Block *body = op_body(global, 0);
    if (op_attr(global, "value"))
        initialize_by_value(eval, type, op_attr(global, "value"), bytes, address);
    else if (body && !body->next && op_is(body->last, "llvm.return") &&
             body->last->operand_count == 1)
        store_initial(&(Initializer){eval}, body->last->operands[0], address, true);
    else if (body || op_number(global, "linkage") == 0 || op_attr(global, "externally_initialized"))
        unsupported(eval, "names a global whose contents are not in this module");
}

/* Constructors are not run, so a module that has any cannot say what its globals hold. */
static void demand_no_constructors(const Eval *eval, const Block *globals)
{
    Fact *is_checked = host_state(eval->host, globals);
    if (is_checked->kind == FACT_WORD)
        return;
    EACH_OP (op, globals)
        if (op_is(op, "llvm.mlir.global_ctors") || op_is(op, "llvm.mlir.global_dtors"))
            unsupported(eval, "names a global of a module with constructors or destructors");
    *is_checked = fact_word(true);
}

/* The address is known before the contents are, since they may point back to it. */
static uint64_t symbol_address(const Eval *eval, const Op *symbol)
{
    Fact *place = host_global(eval->host, symbol);
    if (place->kind == FACT_ARRAY)
        return address_of(eval, place->array, symbol);
    bool is_global = op_is(symbol, "llvm.mlir.global");
    if (!is_global && !op_has(symbol, FUNCTION))
        unsupported(eval, "names neither a global nor a function");
    if (is_global)
        demand_no_constructors(eval, symbol->block);
    int64_t size = is_global ? eval_size(eval, op_attr(symbol, "global_type")->type) : 0;
    uint64_t address;
    Array *bytes = allocate_bytes(eval, size, symbol, &address);
    fact_assign(eval->context, place, fact_array(bytes));
    if (is_global && !take_outside_contents(eval, symbol, bytes))
        initialize(eval, symbol, bytes, fact_word(address));
    bytes->storage->is_read_only = !is_global || op_attr(symbol, "constant");
    return address;
}

Array *global_bytes(const Eval *eval, const Op *global)
{
    return buffer_at(eval, symbol_address(eval, global));
}

/* llvm.mlir.addressof */

static const Schema address_schema = {
    .results = "result: address",
    .attributes = "global_name: symbol",
    .format = "$global_name attrs : type($result)",
};

static void eval_address(Eval *eval)
{
    const Op *symbol = symbol_resolve(eval->context, eval->op, op_attributes(eval->op)[0]);
    if (!symbol)
        unsupported(eval, "names a symbol that is not in this module");
    eval->results[0] = fact_word(symbol_address(eval, symbol));
}

static const Schema flags_schema = {.attributes = "flags: list", .format = "$flags attrs"};

const OpDef llvm_global_rows[] = {
    {"llvm.mlir.global", &global_schema, ISOLATED | DEFERS_ELEMENTS, .eval = eval_hint},
    {"llvm.mlir.addressof", &address_schema, PURE | RUN_ONLY, .eval = eval_address,
     .emit = emit_once},
    {"llvm.module_flags", &flags_schema, .eval = eval_hint},
    {0},
};
