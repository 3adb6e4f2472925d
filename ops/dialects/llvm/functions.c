/* Functions, calls and returns. */
#include "ops/dialects/func/func.h"
#include "ops/dialects/llvm/llvm.h"

/* llvm.func */

static const char *const function_keywords[] = {"linkage", "visibility_", "unnamed_addr", "CConv"};

/* `vscale_range(1, 2)` and `comdat(@a::@b)` */
static void parse_clauses(Parser *parser, OpState *state)
{
    Context *context = parser->context;
    if (take(parser, "vscale_range")) {
        Text text = text_in(&context->arena);
        expect(parser, "(");
        put_format(&text, "#llvm.vscale_range<minRange = %lld : i32",
                   (long long)parse_integer(parser));
        expect(parser, ",");
        put_format(&text, ", maxRange = %lld : i32>", (long long)parse_integer(parser));
        expect(parser, ")");
        Attr *range = attr_new(context, ATTR_OPAQUE, NULL);
        range->text = text_string(&text);
        add_attr(state, "vscale_range", range);
    }
    if (take(parser, "comdat")) {
        expect(parser, "(");
        add_attr(state, "comdat", parse_attr(parser));
        expect(parser, ")");
    }
}

static void parse_function(Parser *parser, OpState *state)
{
    Context *context = parser->context;
    for (size_t i = 0; i < COUNT_OF(function_keywords); i++)
        keyword_directive.parse(parser, state, &function_keywords[i]);
    add_attr(state, "sym_name", attr_string(context, parse_symbol_name(parser)));
    FunctionSignature signature = parse_signature(parser, state, true);
    if (signature.results.count > 1)
        state_fail(state, "can have at most one result");
    if (signature.results.count == 1 && string_is(signature.results.items[0]->text, "!llvm.void"))
        signature.results.count = 0;
    const Type *type =
        llvm_function(context, signature.inputs, signature.results, signature.is_variadic);
    add_attr(state, "function_type", attr_type(context, type));
    parse_clauses(parser, state);
    take_keyword_attrs(parser, state);
    parse_function_body(parser, state, &signature.parameters);
}

static void print_function(Printer *printer, const Op *op)
{
    const Type *type = function_type_of(op);
    for (size_t i = 0; i < COUNT_OF(function_keywords); i++) {
        print_space(printer);
        keyword_directive.print(printer, op, &function_keywords[i]);
    }
    print_space(printer);
    put_symbol(printer->text, symbol_name(op));
    print_signature(printer, op,
                    &(FunctionSignature){.inputs = type->inputs,
                                         type->results,
                                         type->variety == LLVM_VARIADIC_FUNCTION});
    if (op_attr(op, "comdat"))
        print(printer, " comdat(%a)", op_attr(op, "comdat"));
    print_keyword_attrs(printer, op,
                        "sym_name function_type arg_attrs res_attrs comdat linkage visibility_ "
                        "unnamed_addr CConv");
    print_function_body(printer, op);
}

static void require_entry_count(const Verify *verify, const char *name, size_t count)
{
    const Attr *list = op_attr(verify->op, name);
    if (list)
        require_count(verify, name, list->count, count);
}

static void complete_function(OpState *state)
{
    const Attr *type = state_attr(state, "function_type");
    if (type && !is_llvm_function(type->type))
        state_fail(state, "expects 'function_type' to be an '!llvm.func'");
}

static void verify_function(Verify *verify, const Op *op)
{
    const Type *type = function_type_of(op);
    require_entry_count(verify, "arg_attrs", type->inputs.count);
    require_entry_count(verify, "res_attrs", type->results.count);
    if (op_body(op, 0))
        require_types(verify, "arguments of its body", block_arguments(op_body(op, 0)),
                      type->inputs);
}

static const Schema llvm_function_schema = {
    .attributes =
        "sym_name: symbol_name, function_type: type, sym_visibility?: string, " ENTRY_ATTRIBUTES
        ", linkage?0: linkage, visibility_?0: visibility, unnamed_addr?: unnamed_addr, "
        "CConv?0: cconv, comdat?: symbol, personality?: symbol, alignment?: i64, "
        "always_inline?: unit, arm_in_za?: unit, arm_inout_za?: unit, arm_locally_streaming?: "
        "unit, "
        "arm_new_za?: unit, arm_out_za?: unit, arm_preserves_za?: unit, arm_streaming?: unit, "
        "arm_streaming_compatible?: unit, convergent?: unit, denormal_fp_math?: string, "
        "denormal_fp_math_f32?: string, dso_local?: unit, fp_contract?: string, "
        "frame_pointer?: any, function_entry_count?: i64, garbageCollector?: string, "
        "inline_hint?: unit, instrument_function_entry?: string, instrument_function_exit?: "
        "string, "
        "intel_reqd_sub_group_size?: i32, memory_effects?: any, no_infs_fp_math?: bool, "
        "no_inline?: unit, no_nans_fp_math?: bool, no_signed_zeros_fp_math?: bool, "
        "no_unwind?: unit, optimize_none?: unit, passthrough?: list, prefer_vector_width?: string, "
        "reciprocal_estimates?: string, reqd_work_group_size?: i32_array, section?: string, "
        "target_cpu?: string, target_features?: any, tune_cpu?: string, uwtable_kind?: any, "
        "vec_type_hint?: any, vscale_range?: any, will_return?: unit, "
        "work_group_size_hint?: i32_array",
    .regions = "body",
    .enums = ENUMS(&llvm_linkage, &llvm_visibility, &llvm_unnamed_addr, &llvm_cconv),
    .parse = parse_function,
    .print = print_function,
    .complete = complete_function,
    .verify = verify_function,
};

/* llvm.call */

static const Enum tail_kind = {"tail", "#llvm.tailcallkind",
                               .keywords = "none tail musttail notail"};

Values call_arguments(const Op *call)
{
    return values_from(op_group(call, "operands"), !op_attributes(call)[0]);
}

/* `@name(%a)` or `%pointer(%a)` */
static void parse_callee(Parser *parser, OpState *state, const char *const *fields)
{
    if (peek(parser) == '%')
        add_operand(state, fields[1], parse_operand(parser));
    else
        add_attr(state, fields[0], attr_symbol(parser->context, parse_symbol_name(parser)));
    add_operands(state, fields[1], parse_operands_in(parser, "(", ")"));
}

static void print_callee(Printer *printer, const Op *op, const char *const *fields)
{
    if (op_attr(op, fields[0]))
        put_attr(printer->text, op_attr(op, fields[0]));
    else
        print_value(printer, op->operands[0]);
    print(printer, "(%V)", call_arguments(op));
}

/* The type of any pointer, and then a signature. */
static void parse_call_types(Parser *parser, OpState *state, UNUSED const char *const *fields)
{
    Values operands = LIST_AS(Values, state_group(state, "operands")->values);
    if (!state_attr(state, "callee")) {
        expect_type(parser, operands.items[0], parse_type(parser));
        expect(parser, ",");
        operands = values_from(operands, 1);
    }
    FunctionSignature signature = parse_signature(parser, state, false);
    expect_types(parser, operands, signature.inputs);
    set_all_results(state, signature.results);
}

static void print_call_types(Printer *printer, const Op *op, UNUSED const char *const *fields)
{
    Context *context = printer->context;
    if (!op_attr(op, "callee"))
        print(printer, "%t, ", op->operands[0]->type);
    print_signature(printer, op,
                    &(FunctionSignature){.inputs = types_of(context, call_arguments(op)),
                                         op_result_types(context, op)});
    print(printer, op->result_count == 0 ? " -> ()" : "");
}

static const CustomDirective callee_directive = {"callee", parse_callee, print_callee};
static const CustomDirective types_directive = {"types", parse_call_types, print_call_types};

/* NULL unless it names a function whose syntax has been read. */
static const Op *named_callee(Context *context, const Op *call)
{
    const Attr *name = op_attributes(call)[0];
    const Op *callee = name ? symbol_resolve(context, call, name) : NULL;
    return callee && op_has(callee, FUNCTION) ? callee : NULL;
}

static bool call_fits(Context *context, const Op *call, const Type *type)
{
    Types given = types_of(context, call_arguments(call));
    if (type->variety == LLVM_VARIADIC_FUNCTION && given.count > type->inputs.count)
        given.count = type->inputs.count;
    return types_equal(given, type->inputs) &&
           types_equal(op_result_types(context, call), type->results);
}

static void verify_call(Verify *verify, const Op *op)
{
    Values operands = op_group(op, "operands");
    REQUIRE(verify,
            op_attributes(op)[0] ||
                (operands.count > 0 && type_is_address(operands.items[0]->type)),
            "needs a callee, or a pointer as its first operand");
    verify_bundles(verify, op);
    const Op *callee = named_callee(verify->context, op);
    REQUIRE(verify, !callee || call_fits(verify->context, op, function_type_of(callee)),
            "does not fit its callee's type, '%s'", type_text(function_type_of(callee)));
}

/* The custom syntax has one dictionary for each argument and result. */
static bool has_odd_entries(const Op *op)
{
    const Attr *arguments = op_attr(op, "arg_attrs");
    const Attr *results = op_attr(op, "res_attrs");
    return (arguments && arguments->count != call_arguments(op).count) ||
           (results && results->count != op->result_count);
}

static const Schema call_schema = {
    .operands = "operands*: any, bundled*: any",
    .results = "result?: any",
    .attributes = "callee?: symbol, CConv?0: cconv, TailCallKind?0: tail, var_callee_type?: type, "
                  "op_bundle_sizes?: i32_array, op_bundle_tags?: list, always_inline?: unit, "
                  "convergent?: unit, inline_hint?: unit, memory_effects?: any, no_inline?: unit, "
                  "no_unwind?: unit, will_return?: unit, " FAST_MATH_FLAGS ", " ALIAS_ATTRIBUTES
                  ", " ENTRY_ATTRIBUTES,
    .enums = ENUMS(&llvm_cconv, &tail_kind, &llvm_fastmath),
    .format = "@keyword($CConv) @keyword($TailCallKind) @callee($callee, $operands) "
              "{vararg($var_callee_type)} @bundles($bundled, $op_bundle_sizes, $op_bundle_tags) "
              "attrs : @types($arg_attrs, $res_attrs)",
    .custom = CUSTOM(&keyword_directive, &callee_directive, &bundles_directive, &types_directive),
    .needs_generic = has_odd_entries,
    .verify = verify_call,
};

/* A function as a value is the address of its op. */
static void eval_find_callee(Eval *eval)
{
    const Op *call = eval->op;
    if (op_attributes(call)[0])
        unsupported(eval, "calls a function that is not in this module");
    Fact address = eval->operands[0];
    const Allocation *allocation = address.kind == FACT_WORD && buffer_at(eval, address.word)
                                       ? allocation_at(eval->host, address.word)
                                       : NULL;
    DEMAND(eval,
           allocation && op_has(allocation->maker, FUNCTION) && address_offset(address.word) == 0,
           "calls a pointer that is not the address of a function");
    const Op *callee = allocation->maker;
    DEMAND(eval, call_fits(eval->context, call, function_type_of(callee)),
           "does not fit the type of '@%.*s', which is '%s'", SPREAD(symbol_name(callee)),
           type_text(function_type_of(callee)));
    eval->results[0] = fact_word((uintptr_t)callee);
}

/* An argument with `llvm.byval` points to a copy, which lasts until the call returns. */

static const Type *copied_type(const Op *owner, size_t argument)
{
    const Attr *list = owner ? op_attr(owner, "arg_attrs") : NULL;
    const Attr *type =
        list && argument < list->count ? attr_find(list->items[argument], "llvm.byval") : NULL;
    return type && type->kind == ATTR_TYPE ? type->type : NULL;
}

static void eval_copy_argument(Eval *eval)
{
    int64_t size = (int64_t)eval->operands[1].word;
    uint64_t address;
    allocate_bytes(eval, size, eval->op, &address);
    eval->results[0] = fact_word(address);
    copy_memory(eval, eval->results[0], eval->operands[0], size);
}

static void eval_drop_argument(Eval *eval)
{
    storage_free(eval->context, buffer_at(eval, eval->operands[0].word)->storage);
}

static Slot flow_argument(Flow *flow, const Op *op, const Op *callee, size_t number)
{
    static const OpDef copy_step = {"copy", .eval = eval_copy_argument};
    const Value *argument = call_arguments(op).items[number];
    const Type *type = copied_type(op, number) ?: copied_type(callee, number);
    if (!type || !type_is_address(argument->type))
        return argument->slot;
    DataLayout layout = data_layout_at(op);
    Slot size =
        flow_constant(flow, type_integer(flow_context(flow), 64), footprint_of(&layout, type).size);
    return flow_step(flow, op, &copy_step, (Slots){(Slot[]){argument->slot, size}, 2},
                     argument->type);
}

static void flow_llvm_call(Flow *flow, const Op *op)
{
    static const OpDef find_step = {"find", .eval = eval_find_callee};
    static const OpDef drop_step = {"drop", .eval = eval_drop_argument};
    Context *context = flow_context(flow);
    const Op *callee = named_callee(context, op);
    Values arguments = call_arguments(op);
    /* A body cannot read more arguments than it names. */
    if (callee && op_body(callee, 0))
        arguments.count = function_type_of(callee)->inputs.count;
    Slot *slots = SCRATCH(context, Slot, arguments.count + 1);
    if (!callee)
        slots[0] = flow_step(flow, op, &find_step, flow_slots(flow, op_operands(op)),
                             type_function(context, (Types){0}, (Types){0}));
    for (size_t i = 0; i < arguments.count; i++)
        slots[i + 1] = flow_argument(flow, op, callee, i);
    flow_call(flow, callee, slots_from((Slots){slots, arguments.count + 1}, callee != NULL));
    for (size_t i = 0; i < arguments.count; i++)
        if (slots[i + 1] != arguments.items[i]->slot)
            flow_step(flow, op, &drop_step, (Slots){&slots[i + 1], 1}, NULL);
}

/* llvm.return. It also ends the initializer of a global, and bodies of other dialects. */

static bool leaves_function(const Op *op)
{
    return op_has(op_parent(op), FUNCTION);
}

static void verify_llvm_return(Verify *verify, const Op *op)
{
    if (leaves_function(op))
        verify_return(verify, op);
}

static const Schema return_schema = {
    .operands = "value?: any",
    .format = "attrs {$value : type($value)}",
    .verify = verify_llvm_return,
};

static void flow_llvm_return(Flow *flow, const Op *op)
{
    if (leaves_function(op))
        flow_return_operands(flow, op);
    else
        flow_stop(flow);
}

const OpDef llvm_function_rows[] = {
    {"llvm.func", &llvm_function_schema, .traits = FUNCTION | ISOLATED},
    {"llvm.call", &call_schema, CALLS, .flow = flow_llvm_call, .emit = emit_runner_copy},
    {"llvm.return", &return_schema, TERMINATOR | PURE, .flow = flow_llvm_return},
    {0},
};
