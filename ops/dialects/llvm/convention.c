/* The three ways in which MLIR lowers a function's signature to the llvm dialect.
 *
 * Each value has one lowered type. Several results are packed in a struct. A memref is passed as
 * the fields of its descriptor, as a bare pointer, or in the C interface as a pointer to the
 * descriptor. That interface also returns a struct through a pointer, which comes first. */
#include "ops/dialects/llvm/descriptors.h"
#include "ops/dialects/llvm/llvm.h"
#include "ops/ir/builder.h"
#include "ops/ir/symbol_table.h"

static const char c_prefix[] = "_mlir_ciface_";

typedef enum Style { WITH_DESCRIPTORS, WITH_BARE_POINTERS, WITH_C_INTERFACE } Style;

typedef struct CallLayout {
    Style style;
    /* The lowered type of each parameter and result, and what the function is passed. */
    TypeList parameters, results, passed;
    /* NULL unless the results are returned through a pointer. */
    const Type *indirect_result;
} CallLayout;

/* Types. */

/* Its lists of sizes and strides are flattened, which leaves their bytes where they are. */
static const Type *descriptor_type(Context *context, const Type *memref)
{
    const Type *pointer = llvm_pointer(context, 0);
    const Type *index = type_integer(context, type_index(context)->width);
    if (memref->rank == UNRANKED)
        return llvm_struct(context, (Types){(const Type *[]){index, pointer}, 2});
    size_t count = 3 + 2 * (size_t)memref->rank;
    const Type **fields = SCRATCH(context, const Type *, count);
    for (size_t i = 0; i < count; i++)
        fields[i] = i < 2 ? pointer : index;
    return llvm_struct(context, (Types){fields, count});
}

static const Type *lowered_type(Context *context, const Type *type, Style style);

static const Type *lowered_vector(Context *context, const Type *type, Style style)
{
    size_t outer_rank = (size_t)larger(type->rank - 1, 0);
    Type row = {.kind = TYPE_VECTOR,
                .element = lowered_type(context, type->element, style),
                .rank = 1,
                .extents = type->rank > 0 ? &type->extents[outer_rank] : &(int64_t){1},
                .scalable = type->scalable >> outer_rank};
    const Type *lowered = type_intern(context, &row);
    for (size_t axis = outer_rank; axis-- > 0;)
        lowered = llvm_array(context, type->extents[axis], lowered);
    return lowered;
}

static const Type *lowered_type(Context *context, const Type *type, Style style)
{
    if (type->kind == TYPE_MEMREF)
        return style == WITH_BARE_POINTERS ? llvm_pointer(context, 0)
                                           : descriptor_type(context, type);
    if (type->kind == TYPE_VECTOR)
        return lowered_vector(context, type, style);
    if (type->kind == TYPE_COMPLEX) {
        const Type *part = lowered_type(context, type->element, style);
        return llvm_struct(context, (Types){(const Type *[]){part, part}, 2});
    }
    bool is_small_float = type->kind == TYPE_FLOAT && type->width <= 8;
    return type_is_integer_or_index(type) || is_small_float ? type_integer(context, type->width)
                                                            : type;
}

static bool is_passed_by_pointer(Style style, const Type *parameter)
{
    return style == WITH_C_INTERFACE && parameter->kind == TYPE_MEMREF;
}

static CallLayout lay_out(Context *context, const Type *signature, Style style)
{
    Arena *scratch = &context->scratch;
    CallLayout layout = {style};
    for (size_t i = 0; i < signature->results.count; i++)
        LIST_PUSH(scratch, &layout.results,
                  lowered_type(context, signature->results.items[i], style));
    Types results = LIST_AS(Types, layout.results);
    if (style == WITH_C_INTERFACE &&
        (results.count > 1 || (results.count == 1 && is_llvm_struct(results.items[0])))) {
        layout.indirect_result = llvm_struct(context, results);
        LIST_PUSH(scratch, &layout.passed, llvm_pointer(context, 0));
    }
    for (size_t i = 0; i < signature->inputs.count; i++) {
        const Type *type = signature->inputs.items[i];
        const Type *lowered = lowered_type(context, type, style);
        LIST_PUSH(scratch, &layout.parameters, lowered);
        LIST_PUSH(scratch, &layout.passed,
                  is_passed_by_pointer(style, type) ? llvm_pointer(context, 0) : lowered);
    }
    return layout;
}

/* Pointers of all address spaces are alike. */
static void add_leaf_types(Context *context, TypeList *leaves, const Type *type)
{
    if (!has_members(type))
        LIST_PUSH(&context->scratch, leaves,
                  type_is_address(type) ? llvm_pointer(context, 0) : type);
    for (size_t i = 0; i < (size_t)type->member_count; i++)
        add_leaf_types(context, leaves, type_member(type, i));
}

static Types leaf_types(Context *context, Types types)
{
    TypeList leaves = {0};
    for (size_t i = 0; i < types.count; i++)
        add_leaf_types(context, &leaves, types.items[i]);
    return LIST_AS(Types, leaves);
}

static bool layout_fits(Context *context, const CallLayout *layout, const Type *type)
{
    Types returned = layout->indirect_result ? (Types){0} : LIST_AS(Types, layout->results);
    return types_equal(leaf_types(context, LIST_AS(Types, layout->passed)),
                       leaf_types(context, type->inputs)) &&
           types_equal(leaf_types(context, returned), leaf_types(context, type->results));
}

static CallLayout likeliest_layout(Context *context, const Type *signature, const Op *function)
{
    String name = symbol_name(function);
    if (take_prefix(&name, c_prefix))
        return lay_out(context, signature, WITH_C_INTERFACE);
    CallLayout layout = lay_out(context, signature, WITH_DESCRIPTORS);
    return layout_fits(context, &layout, function_type_of(function))
               ? layout
               : lay_out(context, signature, WITH_BARE_POINTERS);
}

static bool fits(Context *context, const Type *signature, const Op *function)
{
    CallLayout layout = likeliest_layout(context, signature, function);
    return layout_fits(context, &layout, function_type_of(function));
}

/* Values. */

static void convert(const LoweredCall *call, TypeConversion conversion)
{
    if (conversion.to.count > 0 && !convert_values(call->eval, &conversion))
        unsupported(call->eval, "cannot be matched with the signature '%s'",
                    type_text(call->signature));
}

static Fact converted(const LoweredCall *call, const Type *from, Fact value, const Type *to)
{
    Fact result = value;
    if (from != to)
        convert(call, (TypeConversion){{&from, 1}, {&to, 1}, &value, &result});
    return result;
}

static Fact new_object(const Eval *eval, const Type *type, Fact value)
{
    uint64_t address;
    allocate_bytes(eval, eval_size(eval, type), eval->op, &address);
    store_value(eval, type, value, fact_word(address));
    return fact_word(address);
}

static CallLayout layout_of(const LoweredCall *call)
{
    return likeliest_layout(call->eval->context, call->signature, call->function);
}

static void lower_arguments(const LoweredCall *call)
{
    CallLayout layout = layout_of(call);
    Fact *passed = SCRATCH(call->eval->context, Fact, layout.passed.count);
    Fact *next = passed;
    if (layout.indirect_result)
        *next++ = new_object(call->eval, layout.indirect_result, POISON);
    for (size_t i = 0; i < layout.parameters.count; i++) {
        const Type *type = call->signature->inputs.items[i];
        const Type *lowered = layout.parameters.items[i];
        Fact value = converted(call, type, call->arguments[i], lowered);
        *next++ = is_passed_by_pointer(layout.style, type) ? new_object(call->eval, lowered, value)
                                                           : value;
    }
    convert(call, (TypeConversion){LIST_AS(Types, layout.passed),
                                   function_type_of(call->function)->inputs, passed,
                                   call->lowered_arguments});
}

static void raise_arguments(const LoweredCall *call)
{
    CallLayout layout = layout_of(call);
    Fact *passed = SCRATCH(call->eval->context, Fact, layout.passed.count);
    convert(call, (TypeConversion){function_type_of(call->function)->inputs,
                                   LIST_AS(Types, layout.passed), call->lowered_arguments, passed});
    passed += layout.indirect_result != NULL;
    for (size_t i = 0; i < layout.parameters.count; i++) {
        const Type *type = call->signature->inputs.items[i];
        const Type *lowered = layout.parameters.items[i];
        Fact value = is_passed_by_pointer(layout.style, type)
                         ? load_value(call->eval, lowered, passed[i])
                         : passed[i];
        call->arguments[i] = converted(call, lowered, value, type);
    }
}

static void raise_results(const LoweredCall *call)
{
    CallLayout layout = layout_of(call);
    Types types = LIST_AS(Types, layout.results);
    Fact *results = SCRATCH(call->eval->context, Fact, types.count);
    if (layout.indirect_result)
        results = load_value(call->eval, layout.indirect_result, call->lowered_arguments[0])
                      .partial->facts;
    else
        convert(call, (TypeConversion){function_type_of(call->function)->results, types,
                                       call->lowered_results, results});
    for (size_t i = 0; i < types.count; i++)
        call->results[i] =
            converted(call, types.items[i], results[i], call->signature->results.items[i]);
}

static void lower_results(const LoweredCall *call)
{
    Context *context = call->eval->context;
    CallLayout layout = layout_of(call);
    Types types = LIST_AS(Types, layout.results);
    Fact *results = SCRATCH(context, Fact, types.count);
    for (size_t i = 0; i < types.count; i++)
        results[i] =
            converted(call, call->signature->results.items[i], call->results[i], types.items[i]);
    if (layout.indirect_result)
        store_value(call->eval, layout.indirect_result, fact_tuple(context, types.count, results),
                    call->lowered_arguments[0]);
    else
        convert(call, (TypeConversion){types, function_type_of(call->function)->results, results,
                                       call->lowered_results});
}

/* Callers. */

static Op *append(Block *block, OpState *state)
{
    Op *op = create_op(state);
    op_insert(block, NULL, op);
    return op;
}

static Values cast_to_parameters(Module *module, Block *block, Value *argument, Types parameters)
{
    OpState *cast = op_state_named(module, "builtin.unrealized_conversion_cast", NOWHERE);
    add_operand(cast, "inputs", argument);
    add_types(cast, "outputs", parameters);
    return op_results(module->context, append(block, cast));
}

static Op *build_caller(Module *module, const Type *signature, const Op *function, String name)
{
    Context *context = module->context;
    const Type *own = function_type_of(function);
    CallLayout layout = likeliest_layout(context, signature, function);
    if (layout.style == WITH_C_INTERFACE)
        return NULL;
    OpState *caller = op_state_named(module, "func.func", NOWHERE);
    add_attr(caller, "sym_name", attr_string(context, name));
    add_attr(caller, "function_type",
             attr_type(context, type_function(context, signature->inputs, own->results)));
    Block *body = block_new(context, NOWHERE);
    region_append(add_region(caller), body);
    OpState *call = op_state_named(module, "llvm.call", NOWHERE);
    add_attr(call, "callee", attr_symbol(context, symbol_name(function)));
    add_types(call, "result", own->results);
    for (size_t i = 0, next = 0; i < signature->inputs.count; i++) {
        const Type *type = signature->inputs.items[i];
        int64_t fields = type->kind == TYPE_MEMREF ? layout.parameters.items[i]->member_count : 0;
        Types parameters = {own->inputs.items + next, (size_t)larger(fields, 1)};
        next += parameters.count;
        if (next > own->inputs.count)
            return NULL;
        Value *argument = block_add_argument(context, body, type);
        add_operands(call, "operands", cast_to_parameters(module, body, argument, parameters));
    }
    OpState *exit = op_state_named(module, "func.return", NOWHERE);
    add_operands(exit, "operands", op_results(context, append(body, call)));
    append(body, exit);
    return create_op(caller);
}

static bool is_internal(const Op *symbol)
{
    enum { INTERNAL = 7, PRIVATE = 8 };
    const Attr *linkage = op_attr(symbol, "linkage");
    return linkage && (linkage->choice == INTERNAL || linkage->choice == PRIVATE);
}

const Convention llvm_convention = {
    .wrapper_prefix = c_prefix,
    .fits = fits,
    .lower_arguments = lower_arguments,
    .raise_results = raise_results,
    .raise_arguments = raise_arguments,
    .lower_results = lower_results,
    .build_caller = build_caller,
    .is_internal = is_internal,
    .global_bytes = global_bytes,
};
