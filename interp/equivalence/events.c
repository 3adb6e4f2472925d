/* Calls of functions that are only declared. Each is an event: both versions must make the same
 * ones, in the same order, with the same values. */
#include "attrs/support/random.h"
#include "interp/equivalence/check.h"
#include "ops/eval/addresses.h"
#include "ops/ir/symbol_table.h"

static void put_argument(Eval *eval, Text *text, const Type *type, Fact value);

/* An address says nothing by itself, and no type says how much the callee may read or write. */
static void put_address(Eval *eval, Text *text, uint64_t address)
{
    Array *memory = buffer_at(eval, address);
    if (memory && !memory->storage->is_read_only)
        unsupported(eval, "passes a pointer to a function that has no body");
    if (memory)
        put_argument(eval, text, memory->element, fact_array(memory));
    put_format(text, " + %lld", (long long)address_offset(address));
}

/* A tensor and its buffer look alike, as do all NaNs. */
static void put_argument(Eval *eval, Text *text, const Type *type, Fact value)
{
    if (is_nan_of(type, value)) {
        put(text, "nan");
    } else if (type_is_address(type) && value.kind == FACT_WORD) {
        put_address(eval, text, value.word);
    } else if (value.kind != FACT_ARRAY) {
        eval->host->has_chosen_freely |= value.kind == FACT_POISON;
        put_fact(text, type, value);
    } else {
        const Array *array = value.array;
        DEMAND(eval, array_is_backed(array), "passes a buffer that has been freed");
        eval_spend(eval, size_multiply(array_count(array), 8));
        put_integers(text, array_extents(array));
        for (int64_t n = 0; n < array_count(array); n++) {
            Fact element = array_nth(eval->context, array, n);
            put(text, element.kind == FACT_POISON ? " poison" : " ");
            if (element.kind != FACT_POISON)
                put_argument(eval, text, array->element, element);
        }
    }
}

static String describe_call(Eval *eval, String name, Types parameters, const Fact *arguments)
{
    Text text = text_in(&eval->context->scratch);
    put(&text, "call ");
    put_symbol(&text, name);
    put_char(&text, '(');
    for (size_t i = 0; i < parameters.count; i++) {
        put_separator(&text, i);
        put_argument(eval, &text, parameters.items[i], arguments[i]);
    }
    put(&text, ")\n");
    return text_string(&text);
}

/* A buffer that stands for a tensor of the first version is left as it is. */
static void overwrite_buffers(const Eval *eval, Types parameters, const Fact *arguments,
                              const TrialInput *input, uint64_t *random)
{
    Context *context = eval->context;
    for (size_t i = 0; i < parameters.count; i++) {
        if (parameters.items[i]->kind != TYPE_MEMREF || !is_buffer(arguments[i]))
            continue;
        const Array *buffer = arguments[i].array;
        if (buffer->storage->is_read_only || !can_draw(context, buffer->element))
            continue;
        for (int64_t n = 0; n < array_count(buffer); n++)
            array_set(context, buffer, array_nth_place(buffer, n),
                      value_from_seed(context, buffer->element, input, next_random(random)));
    }
}

/* `first` is the function's earliest declaration, or NULL. */
static void answer_call(Eval *eval, const LoweredCall *call, const Op *first,
                        const TrialInput *input, uint64_t earlier_events)
{
    Context *context = eval->context;
    const Type *type = call->signature;
    String line =
        describe_call(eval, unlowered_name(call->function), type->inputs, call->arguments);
    put_string(eval->host->output, line);
    uint64_t random = mix_text(earlier_events, line);
    for (size_t i = 0; i < type->results.count; i++) {
        const Type *result = type->results.items[i];
        if (!can_draw(context, result))
            unsupported(eval, "calls a function that has no body, for a '%s'", type_text(result));
        call->results[i] = value_from_seed(context, result, input, next_random(&random));
        if (result->kind == TYPE_MEMREF)
            call->results[i].array = as_buffer(context, result, call->results[i].array);
    }
    bool is_alike = first && function_type_of(first)->inputs.count == type->inputs.count;
    overwrite_buffers(eval, (is_alike ? function_type_of(first) : type)->inputs, call->arguments,
                      input, &random);
}

void call_as_event(Eval *eval, const Op *declaration, const Module *declarations,
                   const TrialInput *input, uint64_t earlier_events)
{
    Context *context = eval->context;
    const Type *type = function_type_of(declaration);
    const Convention *convention = convention_of(declaration);
    if (op_attr(eval->op, "callee") && eval->op->operand_count > type->inputs.count)
        unsupported(eval, "passes variadic arguments to a function that has no body");
    /* An indirect call has its callee before the arguments. */
    size_t first_argument = eval->op->operand_count > type->inputs.count;
    Fact *arguments =
        COPY_ARRAY(&context->scratch, eval->operands + first_argument, type->inputs.count);
    const Op *first = symbol_in(context, declarations->top, unlowered_name(declaration));
    first = first && op_has(first, FUNCTION) ? first : NULL;
    const Type *signature = first && convention && !convention_of(first)
                                ? lowered_signature(context, function_type_of(first), declaration)
                                : NULL;
    if (!signature) {
        answer_call(eval, &(LoweredCall){eval, type, declaration, arguments, eval->results}, first,
                    input, earlier_events);
        return;
    }
    LoweredCall call = {eval,
                        signature,
                        declaration,
                        SCRATCH(context, Fact, signature->inputs.count),
                        SCRATCH(context, Fact, signature->results.count),
                        arguments,
                        eval->results};
    convention->raise_arguments(&call);
    answer_call(eval, &call, first, input, earlier_events);
    convention->lower_results(&call);
}
