/* Which variant of its callee a call is given. */
#include "interp/shapes/study.h"
#include "ops/ir/symbols.h"
#include "ops/shaped/dims.h"

/* Further calls share the latest variant, whose facts are then joined. */
enum { MOST_VARIANTS = 1024 };

const Type *type_refined(Context *context, const Type *type, Fact fact)
{
    bool is_open = (type->kind == TYPE_TENSOR || (type->kind == TYPE_MEMREF && type->rank > 0)) &&
                   !type_is_static(type);
    if (!is_open || !fact_is_shaped(fact) ||
        (type->rank != UNRANKED && type->rank != fact_rank(type, fact)))
        return type;
    Integers extents = static_extents(context, type, fact);
    bool is_same = type->rank != UNRANKED && integers_equal(extents, type_extents(type));
    return is_same ? type : type_with_extents(context, type, extents);
}

bool has_dynamic_type(Types types)
{
    for (size_t i = 0; i < types.count; i++)
        if (type_is_shaped(types.items[i]) && !type_is_static(types.items[i]))
            return true;
    return false;
}

static Variant **family_of(Study *study, const Function *original)
{
    String key = {(const char *)&original->op, sizeof(Op *)};
    return (Variant **)&table_insert(&study->context->arena, &study->families, key)->value;
}

Variant *variant_new(Study *study, Function *original, Function *function, const Fact *arguments)
{
    Context *context = study->context;
    Arena *arena = &context->arena;
    uint32_t step_count = function_code(study->solver.module, function)->step_count;
    Variant *variant = function->variant = NEW(arena, Variant);
    *variant = (Variant){
        .function = function,
        .original = original,
        .number = study->variants.count,
        .arguments = NEW_ARRAY(arena, Fact, function->argument_count),
        .callees = NEW_ARRAY(arena, Variant *, step_count),
        .constraints = NEW_ARRAY(arena, Constraint *, study->keeps_all ? step_count : 0),
    };
    LIST_PUSH(arena, &study->variants, variant);
    for (uint32_t i = 0; i < function->argument_count; i++)
        variant->arguments[i] = fact_retain(without_contents(context, arguments[i]));
    study->room -= step_count;
    return variant;
}

void variant_free(Context *context, Variant *variant)
{
    Function *function = variant->function;
    for (uint32_t i = 0; i < function->argument_count; i++)
        fact_release(context, variant->arguments[i]);
    function_forget_code(context, function);
    answer_clear(context, function, &function->general);
    answer_clear(context, function, &function->latest);
    function->variant = NULL;
}

/* Only a report tells symbols apart. A type cannot. */
static bool are_alike_numbers(const Study *study, Fact a, Fact b)
{
    if (a.kind == FACT_WORD || b.kind == FACT_WORD)
        return fact_equal(a, b);
    return !study->keeps_all ||
           symbolic_simplify(fact_symbolic(a)) == symbolic_simplify(fact_symbolic(b));
}

/* Whether two arguments have the same shape, and say the same of other shapes. */
static bool are_alike(const Study *study, const Type *type, Fact a, Fact b)
{
    Context *context = study->context;
    if (!type_is_shaped(type) && type->kind != TYPE_SHAPE)
        return !type_has_ranges(type) || are_alike_numbers(study, a, b);
    int rank = fact_rank(type, a);
    bool is_alike = rank == fact_rank(type, b);
    for (int axis = 0; is_alike && axis < rank; axis++)
        is_alike = are_alike_numbers(study, fact_extent(context, type, a, (size_t)axis),
                                     fact_extent(context, type, b, (size_t)axis));
    if (rank > 1 || (type->kind != TYPE_SHAPE && !type_has_ranges(type->element)))
        return is_alike;
    int64_t count = larger((int64_t)fact_tracked_count(a), (int64_t)fact_tracked_count(b));
    for (int64_t n = 0; is_alike && n < count; n++)
        is_alike = are_alike_numbers(study, fact_element(context, a, n), fact_element(context, b, n));
    return is_alike;
}

static bool suits(const Study *study, const Variant *variant, const Fact *arguments)
{
    Values parameters = block_arguments(op_body(variant->function->op, 0));
    for (size_t i = 0; i < parameters.count; i++)
        if (!are_alike(study, parameters.items[i]->type, variant->arguments[i], arguments[i]))
            return false;
    return true;
}

/* A recursive call stays in the variant that it comes from. */
static Variant *choose_variant(Study *study, Function *callee, const Fact *arguments)
{
    Variant *latest = *family_of(study, callee);
    uint32_t count = 0;
    for (Variant *variant = latest; variant; variant = variant->previous, count++)
        if (variant->function->active || suits(study, variant, arguments))
            return variant;
    if (latest && (count == MOST_VARIANTS || study->room <= 0))
        return latest;
    Function *function = NEW(&study->context->arena, Function);
    *function = (Function){callee->op, callee->argument_count, callee->result_count};
    Variant *variant = variant_new(study, callee, function, arguments);
    variant->previous = latest;
    variant->place = count;
    return *family_of(study, callee) = variant;
}

/* To be specialised, a callee must have a type to refine, and a call that can name its copy. */
static bool needs_variant(Study *study, const Op *call, Function *callee)
{
    if (study->keeps_all || *family_of(study, callee))
        return study->keeps_all || op_has(call, CALLS);
    const Code *code = function_code(study->solver.module, callee);
    return op_has(call, CALLS) && op_has(op_parent(callee->op), SYMBOL_TABLE) &&
           has_dynamic_type((Types){code->types, code->slot_count});
}

static Function *function_for(Activation *caller, const Step *step, Function *callee,
                              const Fact *arguments)
{
    Study *study = caller->solver->study;
    const Variant *owner = caller->function->variant;
    if (!owner || !step->callee)
        return callee;
    Variant **bound = &owner->callees[step->op->step - 1];
    if (!*bound && caller->summary && needs_variant(study, step->op, callee)) {
        *bound = choose_variant(study, callee, arguments);
        LIST_PUSH(&study->context->arena, &(*bound)->calls, step->op);
    }
    return *bound ? (*bound)->function : callee;
}

const Answer *study_call(Activation *caller, const Step *step, Function *callee,
                         const Fact *arguments)
{
    Study *study = caller->solver->study;
    Function *function = function_for(caller, step, callee, arguments);
    Call call = {study->call, step->op, function, is_always_reached(study, caller)};
    /* An answer that was worked out on a doubtful path has not had its violations reported. */
    if (call.is_always_reached && !function->latest.was_always_reached)
        function->latest.is_valid = false;
    study->call = &call;
    const Answer *answer = answer_call(caller, function, arguments);
    study->call = call.outer;
    function->latest.was_always_reached = call.is_always_reached;
    return answer;
}
