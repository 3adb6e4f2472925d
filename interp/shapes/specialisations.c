/* Which specialisation of its callee a call is given. */
#include "interp/shapes/shapes.h"
#include "ops/common/dims.h"

const Type *type_refined(Context *context, const Type *type, Fact fact)
{
    bool is_open = (type->kind == TYPE_TENSOR || (type->kind == TYPE_MEMREF && type->rank > 0)) &&
                   !type_is_static(type) && !type->representation;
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

static Specialisation **latest_of(ShapeAnalysis *shapes, const Function *original)
{
    String key = {(const char *)&original->op, sizeof(Op *)};
    return (Specialisation **)&table_insert(&shapes->context->arena, &shapes->latest_by_op, key)
        ->value;
}

Specialisation *specialisation_new(ShapeAnalysis *shapes, Function *original, Function *function)
{
    Arena *arena = &shapes->context->arena;
    uint32_t step_count = function_code(shapes->solver.module, function)->step_count;
    Specialisation *specialisation = function->specialisation = NEW(arena, Specialisation);
    *specialisation = (Specialisation){
        .function = function,
        .original = original,
        .number = shapes->specialisations.count,
        .callees = NEW_ARRAY(arena, Specialisation *, step_count),
    };
    LIST_PUSH(arena, &shapes->specialisations, specialisation);
    shapes->room -= step_count;
    return specialisation;
}

static void add_word(Text *key, uint64_t word)
{
    put_string(key, (String){(const char *)&word, sizeof word});
}

/* A report tells symbolic extents apart. Folding does not, since a type cannot hold them. */
static void add_number(const ShapeAnalysis *shapes, Text *key, char role, int64_t place, Fact fact)
{
    const Symbolic *symbolic =
        shapes->is_for_report ? symbolic_simplify(fact_symbolic(fact)) : NULL;
    if (fact.kind != FACT_WORD && !symbolic)
        return;
    put_char(key, role);
    put_char(key, symbolic ? 's' : 'n');
    add_word(key, (uint64_t)place);
    add_word(key, symbolic ? (uintptr_t)symbolic : fact.word);
}

/* Adds an argument's shape, and what it says of other shapes. */
static void add_argument(const ShapeAnalysis *shapes, Text *key, const Type *type, Fact fact)
{
    Context *context = shapes->context;
    put_char(key, ',');
    if (!type_is_shaped(type) && type->kind != TYPE_SHAPE) {
        add_number(shapes, key, '=', 0, type_has_ranges(type) ? fact : UNKNOWN);
        return;
    }
    int rank = fact_rank(type, fact);
    add_word(key, (uint64_t)rank);
    for (int axis = 0; axis < rank; axis++)
        add_number(shapes, key, 'x', axis, fact_extent(context, type, fact, (size_t)axis));
    bool is_list = rank <= 1 && (type->kind == TYPE_SHAPE || type_has_ranges(type->element));
    for (int64_t n = 0; is_list && n < (int64_t)fact_tracked_count(fact); n++)
        add_number(shapes, key, '=', n, fact_element(context, fact, n));
}

/* Calls with the same key share a specialisation. */
static String key_of(const ShapeAnalysis *shapes, const Function *callee, const Fact *arguments)
{
    Values parameters = block_arguments(op_body(callee->op, 0));
    Text key = text_in(&shapes->context->scratch);
    add_word(&key, (uintptr_t)callee->op);
    for (size_t i = 0; i < parameters.count; i++)
        add_argument(shapes, &key, parameters.items[i]->type, arguments[i]);
    return text_string(&key);
}

/* A recursive call stays in the specialisation that it comes from. When there is no more room,
 * calls share the latest specialisation, whose facts are then joined. */
static Specialisation *choose_specialisation(ShapeAnalysis *shapes, Function *callee,
                                             const Fact *arguments)
{
    for (const Call *call = shapes->call; call->op; call = call->outer)
        if (call->callee->op == callee->op && call->callee->specialisation)
            return call->callee->specialisation;
    Arena *arena = &shapes->context->arena;
    String key = key_of(shapes, callee, arguments);
    Specialisation *specialisation = table_find(&shapes->by_shapes, key);
    Specialisation *latest = *latest_of(shapes, callee);
    if (specialisation || (latest && shapes->room <= 0))
        return specialisation ? specialisation : latest;
    Function *function = NEW(arena, Function);
    *function = (Function){callee->op, callee->argument_count, callee->result_count};
    specialisation = specialisation_new(shapes, callee, function);
    specialisation->place = latest ? latest->place + 1 : 0;
    table_insert(arena, &shapes->by_shapes, arena_string(arena, key))->value = specialisation;
    return *latest_of(shapes, callee) = specialisation;
}

/* To be specialised, a callee must have a type to refine, and a call that can name its copy. */
static bool needs_specialisation(ShapeAnalysis *shapes, const Op *call, Function *callee)
{
    if (shapes->is_for_report)
        return true;
    if (!op_has(call, CALLS))
        return false;
    if (*latest_of(shapes, callee))
        return true;
    const Code *code = function_code(shapes->solver.module, callee);
    return op_has(op_parent(callee->op), SYMBOL_TABLE) &&
           has_dynamic_type((Types){code->types, code->slot_count});
}

static Function *function_for(Activation *caller, const Step *step, Function *callee,
                              const Fact *arguments)
{
    ShapeAnalysis *shapes = (ShapeAnalysis *)caller->solver;
    const Specialisation *owner = caller->function->specialisation;
    if (!owner || (!step->callee && !shapes->is_for_report))
        return callee;
    /* An indirect call may have another callee each time. */
    Specialisation *target = NULL;
    Specialisation **bound = step->callee ? &owner->callees[step->op->step - 1] : &target;
    if (!*bound && caller->summary && needs_specialisation(shapes, step->op, callee)) {
        *bound = choose_specialisation(shapes, callee, arguments);
        if ((*bound)->calls.count == 0 || LIST_LAST((*bound)->calls) != step->op)
            LIST_PUSH(&shapes->context->arena, &(*bound)->calls, step->op);
    }
    return *bound ? (*bound)->function : callee;
}

static const Answer *answer_known_call(Activation *caller, const Step *step, Function *callee,
                                       const Fact *arguments)
{
    ShapeAnalysis *shapes = (ShapeAnalysis *)caller->solver;
    Function *function = function_for(caller, step, callee, arguments);
    Call call = {shapes->call, step->op, function, is_always_reached(shapes, caller)};
    /* Violations are reported only on paths that every run takes, so solve it again on this one. */
    if (call.is_always_reached && !function->latest.was_always_reached)
        function->latest.is_valid = false;
    shapes->call = &call;
    const Answer *answer = answer_call(caller, step->op, function, arguments);
    shapes->call = call.outer;
    function->latest.was_always_reached = call.is_always_reached;
    return answer;
}

static void note_unseen_call(Activation *caller, const Step *step, const Op *callee,
                             const Fact *arguments)
{
    ShapeAnalysis *shapes = (ShapeAnalysis *)caller->solver;
    if (!shapes->is_for_report)
        return;
    shapes_skip(shapes, step->op, callee ? "the callee has no body" : "the callee is not known");
    /* It may call any function of its type whose address is taken, but none is sure to run. */
    caller->uncertain_depth++;
    for (uint32_t i = 0; !callee && i < shapes->solver.functions.count; i++) {
        Function *target = shapes->solver.functions.items[i];
        if (target->is_named && op_has(target->op, FUNCTION) &&
            function_type_of(target->op) == step->op->operands[0]->type)
            answer_known_call(caller, step, target, arguments);
    }
    caller->uncertain_depth--;
}

const Answer *shapes_answer_call(Activation *caller, const Step *step, const Op *callee,
                                 const Fact *arguments)
{
    if (callee && has_body(callee))
        return answer_known_call(caller, step, function_of(caller->context, callee), arguments);
    note_unseen_call(caller, step, callee, arguments);
    return NULL;
}
