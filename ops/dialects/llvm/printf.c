/* `printf` and the other functions of standard output. */
#include "ops/common/c_format.h"
#include "ops/dialects/llvm/library.h"

static uint64_t take_argument(FormatArguments *arguments, bool is_float, unsigned width)
{
    const LibraryCall *call = arguments->source;
    size_t number = arguments->next++;
    DEMAND(call->eval, number < call->types.count, "gives its format too few arguments");
    const Type *type = call->types.items[number];
    DEMAND(call->eval,
           type->is_word && (type->kind == TYPE_FLOAT) == is_float && type->width >= width,
           "gives its format a '%s' as argument #%zu, which it does not ask for", type_text(type),
           number);
    return argument_bits(call, number);
}

/* That argument is the format, and the rest are for it. */
static String formatted(const LibraryCall *call, size_t argument)
{
    const Eval *eval = call->eval;
    return c_format(&(FormatArguments){eval, take_argument, string_at, call, argument + 1},
                    string_at(eval, eval->operands[argument], UINT64_MAX).bytes);
}

static uint64_t run_printf(const LibraryCall *call)
{
    String string = formatted(call, 0);
    put_string(call->eval->host->output, string);
    return string.length;
}

/* Writes at most `room` bytes to the first argument, with the NUL. */
static uint64_t print_to_memory(const LibraryCall *call, String string, uint64_t room)
{
    if (room == 0)
        return string.length;
    size_t length = string.length < room ? string.length : room - 1;
    char *ended = memcpy(SCRATCH(call->eval->context, char, length + 1), string.bytes, length);
    write_memory(call->eval, call->eval->operands[0], ended, length + 1);
    return string.length;
}

static uint64_t run_sprintf(const LibraryCall *call)
{
    return print_to_memory(call, formatted(call, 1), UINT64_MAX);
}

static uint64_t run_snprintf(const LibraryCall *call)
{
    return print_to_memory(call, formatted(call, 2), argument_bits(call, 1));
}

/* The function's data follows the string. */
static uint64_t run_puts(const LibraryCall *call)
{
    String string = string_at(call->eval, call->eval->operands[0], UINT64_MAX);
    put_string(call->eval->host->output, string);
    put(call->eval->host->output, call->function->data);
    return string.length + 1;
}

static uint64_t run_putchar(const LibraryCall *call)
{
    uint8_t byte = (uint8_t)argument_bits(call, 0);
    put_char(call->eval->host->output, (char)byte);
    return byte;
}

/* Output is flushed after every op. */
static uint64_t run_fflush(UNUSED const LibraryCall *call)
{
    return 0;
}

const LibraryFunction output_functions[] = {
    {"printf", "p*:i", run_printf},       {"sprintf", "pp*:i", run_sprintf},
    {"snprintf", "pip*:i", run_snprintf}, {"puts", "p:i", run_puts, "\n"},
    {"printString", "p:", run_puts, ""},  {"putchar", "i:i", run_putchar},
    {"fflush", "p:i", run_fflush},        {0},
};
