#include "ops/eval/eval.h"

#include "ops/ir/verify.h"

typedef struct State {
    const void *owner;
    size_t number;
    Fact fact;
    bool is_global;
} State;

/* A key of one word needs no hashing. */
static String key_of(const State *state)
{
    return state->number > 0 ? (String){(const char *)state, offsetof(State, fact)}
                             : KEY_AT(&state->owner);
}

static State *state_of(Host *host, const void *owner, size_t number)
{
    Arena *arena = host->state_arena ? host->state_arena : host->context->working;
    State wanted = {owner, number};
    State *state = table_find(&host->state, key_of(&wanted));
    if (!state) {
        state = COPY_ARRAY(arena, &wanted, 1);
        table_insert(arena, &host->state, key_of(state))->value = state;
    }
    return state;
}

Fact *host_state(Host *host, const void *owner)
{
    return host_item(host, owner, 0);
}

Fact *host_item(Host *host, const void *owner, size_t number)
{
    return &state_of(host, owner, number)->fact;
}

Array *host_memory(Host *host, size_t size)
{
    int64_t extent = (int64_t)size;
    Array *bytes = array_new(host->context, type_integer(host->context, 8), (Integers){&extent, 1});
    bytes->storage->is_buffer = true;
    return bytes;
}

Fact *host_global(Host *host, const Op *symbol)
{
    State *state = state_of(host, symbol, 0);
    state->is_global = true;
    return &state->fact;
}

const Op *host_global_at(const Host *host, uint32_t index)
{
    const State *state = host->state.entries[index].value;
    return state->is_global ? state->owner : NULL;
}

Fact *host_state_at(const Host *host, uint32_t index)
{
    return &((State *)host->state.entries[index].value)->fact;
}

void host_release_state(Host *host)
{
    host->races = NULL;
    host->allocations = NULL;
    for (uint32_t i = 0; i < host->state.count; i++)
        fact_assign(host->context, host_state_at(host, i), UNREACHED);
}

void undefined(const Eval *eval, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_op(eval->context, STATUS_FAILED, eval->op, format, arguments);
}

void unsupported(const Eval *eval, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_op(eval->context, STATUS_LIMIT, eval->op, format, arguments);
}

void eval_spend(const Eval *eval, int64_t steps)
{
    Host *host = eval->host;
    stop_if_cancelled(eval->context);
    if (!host->is_folding && !host->is_metered)
        return;
    if (steps >= 0 && steps <= host->fuel) {
        host->fuel -= steps;
        return;
    }
    host->has_lacked_fuel = true;
    if (host->is_folding)
        unsupported(eval, "takes too long to fold");
    host->fuel = -1;
    unsupported(eval, "reaches the step limit");
}

static size_t operand_number(const Eval *eval, const char *name)
{
    return (size_t)(eval_facts(eval, name) - eval->operands);
}

static _Noreturn void not_a_value(const Eval *eval, size_t operand)
{
    undefined(eval, "needs a value as operand #%zu, but is given %s", operand,
              eval->operands[operand].kind == FACT_ERROR ? "an error" : "poison");
}

int64_t eval_integer_at(const Eval *eval, size_t operand)
{
    int64_t integer;
    if (!fact_is_number(eval->operands[operand]))
        not_a_value(eval, operand);
    DEMAND(eval,
           number_to_integer(eval->op->operands[operand]->type, eval->operands[operand], &integer),
           "is given an operand that does not fit 64 bits");
    return integer;
}

int64_t eval_integer(const Eval *eval, const char *name)
{
    return eval_integer_at(eval, operand_number(eval, name));
}

Integers eval_integers(const Eval *eval, const char *group)
{
    Values values = op_group(eval->op, group);
    size_t first = (size_t)(values.items - eval->op->operands);
    int64_t *integers = SCRATCH(eval->context, int64_t, values.count);
    for (size_t i = 0; i < values.count; i++)
        integers[i] = eval_integer_at(eval, first + i);
    return (Integers){integers, values.count};
}

Array *eval_array_at(const Eval *eval, size_t operand)
{
    if (eval->operands[operand].kind != FACT_ARRAY)
        not_a_value(eval, operand);
    return eval->operands[operand].array;
}

Array *eval_array(const Eval *eval, const char *name)
{
    return eval_array_at(eval, operand_number(eval, name));
}

static void demand_backed(const Eval *eval, const Array *array)
{
    DEMAND(eval, !array->storage->is_freed, "uses a buffer after %s",
           array->storage->is_deallocatable ? "it was freed" : "the scope of its alloca has ended");
    DEMAND(eval, array_is_backed(array),
           "reaches outside an allocation of %zu bytes: offset %lld, sizes %s, strides %s",
           array->storage->size, (long long)array->offset,
           integers_text(eval->context, array_extents(array)),
           integers_text(eval->context, (Integers){array->strides, array->rank}));
}

static void demand_own_layout(const Eval *eval, const Array *array)
{
    if (array->storage->has_foreign_vectors && array->element->kind == TYPE_VECTOR)
        unsupported(eval, "is given vectors in memory that only lowered ops can lay out");
}

Array *eval_readable_at(const Eval *eval, size_t operand)
{
    Array *array = eval_array_at(eval, operand);
    demand_own_layout(eval, array);
    if (array->storage->holds_buffers)
        unsupported(eval, "is given a buffer of buffers, which can only be loaded and stored");
    if (array->storage->is_buffer)
        demand_backed(eval, array);
    return array;
}

bool eval_owns(const Eval *eval, size_t operand)
{
    const Array *array = eval->operands[operand].array;
    for (size_t i = 0; i < eval->op->operand_count; i++)
        if (i != operand && eval->operands[i].kind == FACT_ARRAY &&
            eval->operands[i].array == array)
            return false;
    return operand < 64 && eval->last_uses >> operand & 1 && array->object.references == 1 &&
           array->storage->object.references == 1 && !array->storage->is_lent;
}

Array *eval_writable_at(const Eval *eval, size_t operand)
{
    Array *array = eval_readable_at(eval, operand);
    array_compute(eval->context, array);
    if (array->storage->is_buffer) {
        DEMAND(eval, !array->storage->is_read_only, "writes to a buffer that is constant");
        return array;
    }
    if (eval_owns(eval, operand) && array_is_packed(array))
        return array;
    Array *copy = array_clone(eval->context, array);
    /* A slice may be all that has forced this copy, and a loop would take another. So the next
     * slices are copied instead, until they have cost as much as this did. */
    if (operand < 64 && eval->last_uses >> operand & 1 && array->storage->object.references > 1)
        copy->storage->copy_budget = copy->storage->size;
    return copy;
}

Array *eval_writable(const Eval *eval, const char *name)
{
    return eval_writable_at(eval, operand_number(eval, name));
}

Integers eval_elements(const Eval *eval, const Array *array)
{
    int64_t count = array_count(array);
    if (count > MAX_EXPANSION)
        unsupported(eval, "is given a list of %lld integers, which is too long", (long long)count);
    eval_spend(eval, count / 8);
    int64_t *integers = SCRATCH(eval->context, int64_t, count);
    for (int64_t i = 0; i < count; i++)
        DEMAND(eval,
               number_to_integer(array->element, array_nth(eval->context, array, i), &integers[i]),
               "needs an integer as element %lld of an operand, but is given poison", (long long)i);
    return (Integers){integers, (size_t)count};
}

void demand_extents(const Eval *eval, Integers extents)
{
    for (size_t axis = 0; axis < extents.count; axis++)
        DEMAND(eval, extents.items[axis] >= 0, "is given the negative extent %lld",
               (long long)extents.items[axis]);
}

Integers eval_extents(const Eval *eval, const Type *type, Integers dynamic)
{
    size_t rank = type_extents(type).count;
    int64_t *extents = SCRATCH(eval->context, int64_t, rank);
    for (size_t axis = 0, next = 0; axis < rank; axis++) {
        int64_t extent = type->extents[axis];
        if (extent == DYNAMIC && next < dynamic.count)
            extent = dynamic.items[next++];
        demand_extents(eval, (Integers){&extent, 1});
        extents[axis] =
            type_is_scalable_at(type, axis) ? size_multiply(extent, eval->host->vscale) : extent;
    }
    return (Integers){extents, rank};
}

int64_t eval_place(const Eval *eval, const Array *array, Integers position)
{
    DEMAND(eval, position.count == array->rank && array_contains(array, position.items),
           "is out of bounds: position %s, extents %s", integers_text(eval->context, position),
           integers_text(eval->context, array_extents(array)));
    if (!array->storage->is_buffer)
        return array_place(array, position.items);
    demand_own_layout(eval, array);
    Array element = *array;
    element.rank = 0;
    for (size_t axis = 0; axis < array->rank; axis++)
        element.offset =
            size_add(element.offset, size_multiply(position.items[axis], array->strides[axis]));
    if (!array_is_backed(&element))
        demand_backed(eval, array);
    return element.offset;
}

void demand_same_extents(const Eval *eval, const Array *a, const Array *b)
{
    DEMAND(eval, integers_equal(array_extents(a), array_extents(b)),
           "is given mismatched extents: %s and %s", integers_text(eval->context, array_extents(a)),
           integers_text(eval->context, array_extents(b)));
}

void demand_type(const Eval *eval, const Array *array, const Type *type)
{
    if (!type_is_ranked(type) || type->scalable)
        return;
    Type actual = {.kind = type->kind, .rank = (int)array->rank, .extents = array->extents};
    DEMAND(eval, type_shape_fits(&actual, type), "has extents %s, which do not fit '%s'",
           integers_text(eval->context, array_extents(array)), type_text(type));
}

Fact eval_poison(const Eval *eval, const Type *type)
{
    if (!type_is_aggregate(type) || !type_is_static(type) || type->element->size == 0)
        return POISON;
    return fact_array(
        array_splat(eval->context, type->element, eval_extents(eval, type, (Integers){0}), POISON));
}

/* The op's own operands come first: at this use, more may be known of them than in general. */
Fact known(const Eval *eval, const Value *value)
{
    enum { MOST_SEARCHED = 16 };
    /* An op that has been edited has no step, and `operands` holds the facts of its old ones. */
    bool has_operands = eval->operands && eval->op->step;
    for (size_t i = 0; has_operands && i < eval->op->operand_count && i < MOST_SEARCHED; i++)
        if (eval->op->operands[i] == value)
            return eval->operands[i];
    return eval->host->known(eval->host, value);
}

bool known_integer(const Eval *eval, const Value *value, int64_t *integer)
{
    return number_to_integer(value->type, known(eval, value), integer);
}

bool known_to_be(const Eval *eval, const Value *value, int64_t integer)
{
    Fact fact = fact_every_element(eval->context, known(eval, value));
    const Type *type = type_scalar(value->type);
    return fact_is_number(fact) && type->kind != TYPE_COMPLEX &&
           fact_equal(fact, number_from_integer(eval->context, type, integer));
}

bool known_equal(const Eval *eval, const Value *a, const Value *b)
{
    if (a == b || a->type != b->type)
        return a == b;
    Fact fact = known(eval, a);
    return fact_is_constant(fact) && fact_equal(fact, known(eval, b));
}

int known_rank(const Eval *eval, const Value *value)
{
    return fact_rank(value->type, known(eval, value));
}

Fact known_extent(const Eval *eval, const Value *value, size_t axis)
{
    return fact_extent(eval->context, value->type, known(eval, value), axis);
}

int64_t known_static_extent(const Eval *eval, const Value *value, size_t axis)
{
    return fact_static_extent(eval->context, value->type, known(eval, value), axis);
}

Eval eval_of(const Eval *eval, const Op *op)
{
    Fact *facts = SCRATCH(eval->context, Fact, op->operand_count + op->result_count + 1);
    for (size_t i = 0; i < op->operand_count; i++)
        facts[i] = eval->host->known(eval->host, op->operands[i]);
    for (size_t i = 0; i < op->result_count; i++)
        facts[op->operand_count + i] = UNKNOWN;
    return (Eval){eval->context, eval->host, op, facts, facts + op->operand_count, 0};
}
