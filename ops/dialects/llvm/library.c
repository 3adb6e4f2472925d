/* Finding a library function, and those of the heap and of strings. */
#include "ops/dialects/llvm/library.h"

#include "ops/dialects/llvm/llvm.h"

uint64_t argument_bits(const LibraryCall *call, size_t argument)
{
    Fact fact = call->eval->operands[argument];
    DEMAND(call->eval, fact.kind == FACT_WORD, "gives '@%.*s' %s as argument #%zu",
           SPREAD(call->name), poison_name(fact), argument);
    return fact.word;
}

static int64_t argument_size(const LibraryCall *call, size_t argument)
{
    return (int64_t)argument_bits(call, argument);
}

static const uint8_t *defined_bytes(const Eval *eval, Fact address, int64_t size)
{
    Bytes bytes = readable_bytes(eval, address, size);
    Fact missing = missing_bytes(bytes, (size_t)size);
    DEMAND(eval, missing.kind == FACT_WORD, "reads %s", poison_name(missing));
    eval_spend(eval, size / 64);
    return bytes_data(bytes);
}

/* How many bytes come before the first that has this value, among the first `most`. */
static uint64_t count_until(const Eval *eval, Fact address, uint8_t value, uint64_t most)
{
    if (most == 0)
        return 0;
    Bytes bytes = readable_bytes(eval, address, 1);
    uint64_t room = bytes.storage->size - bytes.start;
    const uint8_t *found = memchr(bytes_data(bytes), value, room < most ? room : most);
    uint64_t count = found ? (uint64_t)(found - bytes_data(bytes)) : room;
    defined_bytes(eval, address, (int64_t)(count < most ? count + 1 : most));
    return count < most ? count : most;
}

String string_at(const Eval *eval, Fact address, uint64_t most)
{
    uint64_t length = count_until(eval, address, '\0', most);
    return length == 0
               ? string_of("")
               : (String){(const char *)bytes_data(readable_bytes(eval, address, 1)), length};
}

/* The heap. */

/* Null, as in C, for a size that no allocation can have. */
static uint64_t allocate(const LibraryCall *call, int64_t size, bool is_zeroed)
{
    const Eval *eval = call->eval;
    uint64_t address = 0;
    if (size < 0 || size >= 1LL << (OFFSET_BITS - 1))
        return address;
    Array *bytes = is_zeroed ? allocate_bytes(eval, size, eval->op, &address)
                             : allocate_undef(eval, size, &address);
    bytes->storage->is_deallocatable = true;
    return address;
}

/* The size is the last argument. Every allocation is aligned as much as any can ask for. */
static uint64_t run_malloc(const LibraryCall *call)
{
    return allocate(call, argument_size(call, call->types.count - 1), false);
}

static uint64_t run_calloc(const LibraryCall *call)
{
    int64_t size = size_multiply(argument_size(call, 0), argument_size(call, 1));
    return allocate(call, size, true);
}

static uint64_t run_posix_memalign(const LibraryCall *call)
{
    enum { NO_MEMORY = 12 };
    uint64_t address = run_malloc(call);
    store_value(call->eval, call->types.items[0], fact_word(address), call->eval->operands[0]);
    return address ? 0 : NO_MEMORY;
}

static uint64_t run_free(const LibraryCall *call)
{
    if (argument_bits(call, 0))
        free_address(call->eval, call->eval->operands[0]);
    return 0;
}

static uint64_t run_realloc(const LibraryCall *call)
{
    const Eval *eval = call->eval;
    uint64_t address = run_malloc(call);
    if (!address || !argument_bits(call, 0))
        return address;
    Bytes old = readable_bytes(eval, eval->operands[0], 0);
    copy_memory(eval, fact_word(address), eval->operands[0],
                smaller((int64_t)(old.storage->size - old.start), argument_size(call, 1)));
    run_free(call);
    return address;
}

/* Bytes and strings. */

static uint64_t run_memcpy(const LibraryCall *call)
{
    const Fact *arguments = call->eval->operands;
    copy_distinct_memory(call->eval, arguments[0], arguments[1], argument_size(call, 2));
    return arguments[0].word;
}

static uint64_t run_memmove(const LibraryCall *call)
{
    const Fact *arguments = call->eval->operands;
    copy_memory(call->eval, arguments[0], arguments[1], argument_size(call, 2));
    return arguments[0].word;
}

static uint64_t run_memset(const LibraryCall *call)
{
    const Fact *arguments = call->eval->operands;
    fill_memory(call->eval, arguments[0], arguments[1], argument_size(call, 2));
    return arguments[0].word;
}

/* The difference of the first bytes that differ. A string that has ended reads as zeros. */
static uint64_t compare_bytes(String a, String b)
{
    for (size_t i = 0; i < a.length || i < b.length; i++) {
        int left = i < a.length ? (uint8_t)a.bytes[i] : 0;
        int right = i < b.length ? (uint8_t)b.bytes[i] : 0;
        if (left != right)
            return (uint64_t)(int64_t)(left - right);
    }
    return 0;
}

static String argument_bytes(const LibraryCall *call, size_t argument, int64_t size)
{
    return (String){(const char *)defined_bytes(call->eval, call->eval->operands[argument], size),
                    (size_t)size};
}

static uint64_t run_memcmp(const LibraryCall *call)
{
    int64_t size = argument_size(call, 2);
    return size == 0 ? 0
                     : compare_bytes(argument_bytes(call, 0, size), argument_bytes(call, 1, size));
}

static uint64_t run_memchr(const LibraryCall *call)
{
    uint64_t size = argument_bits(call, 2);
    uint64_t count =
        count_until(call->eval, call->eval->operands[0], (uint8_t)argument_bits(call, 1), size);
    return count < size ? argument_bits(call, 0) + count : 0;
}

static String argument_string(const LibraryCall *call, size_t argument)
{
    return string_at(call->eval, call->eval->operands[argument], UINT64_MAX);
}

/* The same, cut to the limit that the last argument gives, if that is an integer. */
static String limited_string(const LibraryCall *call, size_t argument)
{
    size_t last = call->types.count - 1;
    bool has_limit = call->types.items[last]->kind == TYPE_INTEGER;
    return string_at(call->eval, call->eval->operands[argument],
                     has_limit ? argument_bits(call, last) : UINT64_MAX);
}

static uint64_t run_strlen(const LibraryCall *call)
{
    return limited_string(call, 0).length;
}

static uint64_t run_strcmp(const LibraryCall *call)
{
    return compare_bytes(limited_string(call, 0), limited_string(call, 1));
}

/* Copies the second argument, and then so many NULs. */
static uint64_t copy_string(const LibraryCall *call, Fact target, int64_t length, int64_t nuls)
{
    copy_distinct_memory(call->eval, target, call->eval->operands[1], length);
    fill_memory(call->eval, address_plus(target, length), fact_word(0), nuls);
    return argument_bits(call, 0);
}

static uint64_t run_strcpy(const LibraryCall *call)
{
    return copy_string(call, call->eval->operands[0], (int64_t)argument_string(call, 1).length, 1);
}

static uint64_t run_strncpy(const LibraryCall *call)
{
    int64_t length = (int64_t)limited_string(call, 1).length;
    return copy_string(call, call->eval->operands[0], length, argument_size(call, 2) - length);
}

static uint64_t run_strcat(const LibraryCall *call)
{
    Fact end = address_plus(call->eval->operands[0], (int64_t)argument_string(call, 0).length);
    return copy_string(call, end, (int64_t)limited_string(call, 1).length, 1);
}

static uint64_t run_strdup(const LibraryCall *call)
{
    int64_t length = (int64_t)limited_string(call, 0).length;
    uint64_t address = allocate(call, length + 1, true);
    copy_memory(call->eval, fact_word(address), call->eval->operands[0], length);
    return address;
}

/* The NUL at the end can be found too. */
static uint64_t find_character(const LibraryCall *call, bool wants_last)
{
    String string = argument_string(call, 0);
    uint64_t found = 0;
    for (size_t i = 0; i <= string.length && (wants_last || !found); i++)
        if (string.bytes[i] == (char)argument_bits(call, 1))
            found = argument_bits(call, 0) + i;
    return found;
}

static uint64_t run_strchr(const LibraryCall *call)
{
    return find_character(call, false);
}

static uint64_t run_strrchr(const LibraryCall *call)
{
    return find_character(call, true);
}

static uint64_t run_strstr(const LibraryCall *call)
{
    String whole = argument_string(call, 0);
    const char *found = strstr(whole.bytes, argument_string(call, 1).bytes);
    return found ? argument_bits(call, 0) + (uint64_t)(found - whole.bytes) : 0;
}

/* The rest. */

static uint64_t run_abs(const LibraryCall *call)
{
    Fact number = fact_word(argument_bits(call, 0));
    return apply_meaning(call->eval, MEANS_absolute, call->types.items[0], number, number).word;
}

static uint64_t run_abort(const LibraryCall *call)
{
    call->eval->host->has_aborted = true;
    undefined(call->eval, "aborts the program");
}

static uint64_t run_failed_assertion(const LibraryCall *call)
{
    call->eval->host->has_aborted = true;
    undefined(call->eval, "aborts the program, since the assertion '%.*s' fails",
              SPREAD(argument_string(call, 0)));
}

static uint64_t run_exit(const LibraryCall *call)
{
    int status = (int)argument_bits(call, 0);
    DEMAND(call->eval, status == 0, "ends the program with status %d", status);
    call->eval->host->has_exited = true;
    unsupported(call->eval, "ends the program before it gives any results");
}

// clang-format off
static const LibraryFunction basic_functions[] = {
    {"malloc",         "i:p",   run_malloc},
    {"aligned_alloc",  "ii:p",  run_malloc},
    {"memalign",       "ii:p",  run_malloc},
    {"posix_memalign", "pii:i", run_posix_memalign},
    {"calloc",         "ii:p",  run_calloc},
    {"realloc",        "pi:p",  run_realloc},
    {"free",           "p:",    run_free},
    {"_mlir_memref_to_llvm_alloc",         "i:p",  run_malloc},
    {"_mlir_memref_to_llvm_aligned_alloc", "ii:p", run_malloc},
    {"_mlir_memref_to_llvm_free",          "p:",   run_free},

    {"memcpy",  "ppi:p", run_memcpy},
    {"memmove", "ppi:p", run_memmove},
    {"memset",  "pii:p", run_memset},
    {"memcmp",  "ppi:i", run_memcmp},
    {"bcmp",    "ppi:i", run_memcmp},
    {"memchr",  "pii:p", run_memchr},
    {"strlen",  "p:i",   run_strlen},
    {"strnlen", "pi:i",  run_strlen},
    {"strcmp",  "pp:i",  run_strcmp},
    {"strncmp", "ppi:i", run_strcmp},
    {"strcpy",  "pp:p",  run_strcpy},
    {"strncpy", "ppi:p", run_strncpy},
    {"strcat",  "pp:p",  run_strcat},
    {"strncat", "ppi:p", run_strcat},
    {"strdup",  "p:p",   run_strdup},
    {"strndup", "pi:p",  run_strdup},
    {"strchr",  "pi:p",  run_strchr},
    {"strrchr", "pi:p",  run_strrchr},
    {"strstr",  "pp:p",  run_strstr},

    {"abs",           "i:i",   run_abs},
    {"labs",          "i:i",   run_abs},
    {"llabs",         "i:i",   run_abs},
    {"abort",         ":",     run_abort},
    {"__assert_fail", "ppip:", run_failed_assertion},
    {"exit",          "i:",    run_exit},
    {0},
};
// clang-format on

static char letter_for(const Type *type)
{
    if (type_is_address(type))
        return 'p';
    if (type_is_integer_or_index(type) && type->is_word)
        return 'i';
    if (string_is(type->text, "f32"))
        return 'f';
    return string_is(type->text, "f64") ? 'd' : '?';
}

static bool fits_signature(const LibraryCall *call, const char *signature)
{
    for (size_t i = 0; i < call->types.count && *signature != '*'; i++)
        if (*signature++ != letter_for(call->types.items[i]))
            return false;
    signature += *signature == '*';
    const Op *op = call->eval->op;
    return *signature == ':' &&
           (op->result_count == 0 ||
            (op->result_count == 1 && signature[1] == letter_for(op_type(op))));
}

static const LibraryFunction *find_function(const LibraryCall *call)
{
    const LibraryFunction *lists[] = {runner_functions, basic_functions, output_functions};
    for (size_t i = 0; i < COUNT_OF(lists) && call->name.length > 0; i++)
        for (const LibraryFunction *at = lists[i]; at->name; at++)
            if (at->name[0] == call->name.bytes[0] && string_is(call->name, at->name) &&
                fits_signature(call, at->signature))
                return at;
    return NULL;
}

bool call_c_library(const Eval *eval, const Op *declaration)
{
    const Op *op = eval->op;
    bool is_indirect = !op_attr(op, "callee");
    Values arguments =
        op_is(op, "llvm.call") ? call_arguments(op) : values_from(op_operands(op), is_indirect);
    Eval direct = *eval;
    direct.operands += is_indirect;
    LibraryCall call = {&direct, .name = symbol_name(declaration),
                        .types = types_of(eval->context, arguments)};
    call.function = find_function(&call);
    if (!call.function)
        return call_libm(&call) || call_buffer_utility(&call);
    uint64_t result = call.function->run(&call);
    if (op->result_count > 0)
        eval->results[0] = fact_word(result & word_mask(op_type(op)->width));
    return true;
}
