/* Chooses dynamic extents that meet a function's shape constraints. Each solution starts from sizes
 * that are unequal, some of them beyond any tile, and repairs one broken constraint at a time. */
#include "attrs/support/random.h"
#include "interp/equivalence/check.h"
#include "interp/shapes/shapes.h"

enum { PLAIN_SOLUTIONS = 23, SOLUTIONS = 47, BOUNDARY_TRIES = 8 };
enum { LARGEST_SHORT = 7, LEAST_TILE = 16, LARGEST_REPAIR = 4096 };
enum { REPAIRS_PER_UNKNOWN = 8, MOST_ELEMENTS = 1 << 18, MOST_WORK = 20000000 };

/* A dynamic extent, or an index. */
typedef struct Unknown {
    const Symbolic *name;
    int64_t value;
    bool is_extent;
} Unknown;

typedef struct SizeProblem {
    Sampler *sampler;
    ShapeAnalysis shapes;
    const Op *function;
    const pleat_call *call;
    /* By parameter, with an expression for each size that is not fixed. */
    const Fact *arguments;
    LIST(Unknown) unknowns;
    LIST(const Symbolic *) conditions;
    int64_t work_left;
} SizeProblem;

static Unknown *unknown_named(const SizeProblem *problem, const Symbolic *name)
{
    for (uint32_t i = 0; i < problem->unknowns.count; i++)
        if (problem->unknowns.items[i].name == name)
            return &problem->unknowns.items[i];
    return NULL;
}

static int64_t combine(const Symbolic *whole, int64_t so_far, int64_t part)
{
    int64_t result = DYNAMIC;
    switch (whole->kind) {
    case SYMBOLIC_PRODUCT:
    case SYMBOLIC_BOTH:
        return size_multiply(so_far, part);
    case SYMBOLIC_QUOTIENT:
        return affine_combine(AFFINE_FLOOR_DIVIDE, so_far, part, &result) ? result : DYNAMIC;
    case SYMBOLIC_REMAINDER:
        return affine_combine(AFFINE_MOD, so_far, part, &result) ? result : DYNAMIC;
    case SYMBOLIC_MIN:
        return smaller(so_far, part);
    case SYMBOLIC_MAX:
    case SYMBOLIC_EITHER:
        return larger(so_far, part);
    default:
        return size_add(so_far, part);
    }
}

/* 0 or 1 for a condition. DYNAMIC if it overflows, or names something other than a parameter. */
static int64_t current_value(SizeProblem *problem, const Symbolic *expression)
{
    problem->work_left--;
    if (expression->kind == SYMBOLIC_NAME) {
        const Unknown *unknown = unknown_named(problem, expression);
        return unknown ? unknown->value : DYNAMIC;
    }
    bool is_sum = expression->kind == SYMBOLIC_SUM;
    int64_t value = is_sum ? expression->constant : 0;
    for (uint32_t i = 0; i < expression->count && value != DYNAMIC; i++) {
        SymbolicPart part = expression->parts[i];
        int64_t term = size_multiply(part.factor, current_value(problem, part.of));
        value = term == DYNAMIC || (i == 0 && !is_sum) ? term : combine(expression, value, term);
    }
    if (value == DYNAMIC)
        return DYNAMIC;
    if (expression->kind == SYMBOLIC_NOT_NEGATIVE)
        return value >= 0;
    if (expression->kind == SYMBOLIC_ZERO || expression->kind == SYMBOLIC_NOT_ZERO)
        return (value == 0) == (expression->kind == SYMBOLIC_ZERO);
    return value;
}

/* Setting the problem. */

static size_t size_count(const Type *type, Fact argument)
{
    if (type->kind == TYPE_TENSOR || type->kind == TYPE_MEMREF)
        return (size_t)larger(fact_rank(type, argument), 0);
    return type->kind == TYPE_INDEX;
}

static Fact size_at(Context *context, const Type *type, Fact argument, size_t axis)
{
    return type_is_shaped(type) ? fact_extent(context, type, argument, axis) : argument;
}

static void add_unknowns(SizeProblem *problem, const Symbolic *size, bool is_extent)
{
    if (size && size->kind == SYMBOLIC_NAME && !unknown_named(problem, size))
        LIST_PUSH(&problem->sampler->context->scratch, &problem->unknowns,
                  (Unknown){size, .is_extent = is_extent});
    for (uint32_t i = 0; size && i < size->count; i++)
        add_unknowns(problem, size->parts[i].of, is_extent);
}

static void analyse_shapes(void *data)
{
    SizeProblem *problem = data;
    Context *context = problem->sampler->context;
    ShapeAnalysis *shapes = &problem->shapes;
    shapes_start(shapes, algebra_new(context), true);
    Function *entry = function_of(context, problem->function);
    problem->arguments =
        bind_in_algebra(shapes->algebra, shapes->handle->module, entry, problem->call, 1, true);
    shapes_solve(shapes, entry, problem->arguments);
}

static void state_problem(SizeProblem *problem, Types parameters)
{
    Context *context = problem->sampler->context;
    for (size_t i = 0; i < parameters.count; i++) {
        const Type *type = parameters.items[i];
        for (size_t axis = 0; axis < size_count(type, problem->arguments[i]); axis++)
            add_unknowns(problem,
                         fact_symbolic(size_at(context, type, problem->arguments[i], axis)),
                         type_is_shaped(type));
    }
    for (uint32_t i = 0; i < problem->shapes.constraints.count; i++) {
        const Constraint *constraint = problem->shapes.constraints.items[i];
        if (constraint->condition && constraint->is_always_reached &&
            !symbolic_is_constant(constraint->condition))
            LIST_PUSH(&context->scratch, &problem->conditions, constraint->condition);
    }
}

/* Solving it. */

/* Moves an unknown to the nearest value at which the condition holds, if there is one. */
static bool satisfy(SizeProblem *problem, const Symbolic *condition, Unknown *unknown)
{
    int64_t start = unknown->value;
    for (int64_t distance = 1; distance <= LARGEST_REPAIR; distance++) {
        unknown->value = start + distance;
        if (current_value(problem, condition) == 1)
            return true;
        unknown->value = start - distance;
        if (unknown->value >= unknown->is_extent && current_value(problem, condition) == 1)
            return true;
    }
    unknown->value = start;
    return false;
}

/* Later unknowns mostly yield to earlier ones, so that a chain of equations settles. */
static void repair(SizeProblem *problem, const Symbolic *condition)
{
    for (uint32_t i = problem->unknowns.count; i-- > 0;) {
        Unknown *unknown = &problem->unknowns.items[i];
        if (symbolic_mentions(condition, unknown->name) && !one_in(&problem->sampler->random, 8) &&
            satisfy(problem, condition, unknown))
            return;
    }
}

static bool solve(SizeProblem *problem)
{
    int64_t repairs_left = REPAIRS_PER_UNKNOWN * (int64_t)problem->unknowns.count;
    for (bool is_solved = false; !is_solved;) {
        is_solved = true;
        for (uint32_t i = 0; i < problem->conditions.count; i++) {
            if (current_value(problem, problem->conditions.items[i]) != 0)
                continue;
            if (repairs_left-- == 0 || problem->work_left < 0)
                return false;
            repair(problem, problem->conditions.items[i]);
            is_solved = false;
        }
    }
    return true;
}

/* One of the modules' own sizes or a neighbour of it, at which a test may tip. 0 if this finds
 * none.
 */
static int64_t boundary_size(Sampler *sampler)
{
    if (sampler->integers.count == 0)
        return 0;
    Constant known =
        sampler->integers.items[random_below(&sampler->random, sampler->integers.count)];
    if (known.type->kind != TYPE_INDEX || known.number.word > LARGEST_REPAIR)
        return 0;
    return (int64_t)(known.number.word + random_below(&sampler->random, 3)) - 1;
}

static void start_at_boundaries(SizeProblem *problem)
{
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        int64_t size = 0;
        for (int tries = 0; tries < BOUNDARY_TRIES && size < 2; tries++)
            size = boundary_size(problem->sampler);
        if (size >= 2)
            problem->unknowns.items[i].value = size;
    }
}

/* With a `rarity` of n, one size in n is more than two tiles long. */
static void start_anywhere(SizeProblem *problem, size_t rarity)
{
    uint64_t *random = &problem->sampler->random;
    int64_t tile = larger(problem->sampler->largest_tile, LEAST_TILE);
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        int64_t length = 2 + (int64_t)random_below(random, LARGEST_SHORT - 1);
        problem->unknowns.items[i].value = length + (one_in(random, rarity) ? 2 * tile - 1 : 0);
    }
}

/* Unless some array would be too large. */
static void keep_solution(SizeProblem *problem, Types parameters)
{
    Context *context = problem->sampler->context;
    SolvedSizes sizes = {SCRATCH(context, Integers, parameters.count)};
    for (size_t i = 0; i < parameters.count; i++) {
        const Type *type = parameters.items[i];
        size_t count = size_count(type, problem->arguments[i]);
        int64_t *items = SCRATCH(context, int64_t, count);
        int64_t chosen = 1;
        for (size_t axis = 0; axis < count; axis++) {
            Fact size = size_at(context, type, problem->arguments[i], axis);
            const Symbolic *expression = fact_symbolic(size);
            items[axis] = expression ? current_value(problem, expression) : (int64_t)size.word;
            chosen = size_multiply(chosen, expression ? items[axis] : 1);
            if ((!expression && size.kind != FACT_WORD) || chosen < 0 || chosen > MOST_ELEMENTS)
                return;
        }
        sizes.of[i] = (Integers){count > 0 ? items : NULL, count};
    }
    LIST_PUSH(&context->scratch, &problem->sampler->sizes, sizes);
}

static bool has_dynamic_array(Types parameters)
{
    for (size_t i = 0; i < parameters.count; i++)
        if (type_is_shaped(parameters.items[i]) && !type_is_static(parameters.items[i]))
            return true;
    return false;
}

void choose_sizes(Sampler *sampler, pleat_module *module, const Op *function,
                  const pleat_call *call)
{
    static const size_t rarities[] = {64, 1, 2, 64, 4};
    Types parameters = function_type_of(function)->inputs;
    if (!has_dynamic_array(parameters))
        return;
    SizeProblem problem = {
        sampler, {.handle = module, .request = call}, function, call, .work_left = MOST_WORK};
    /* Without an analysis, the sampler falls back on extents that are all alike. */
    bool is_analysed = attempt(sampler->context, analyse_shapes, &problem) == STATUS_OK;
    if (is_analysed)
        state_problem(&problem, parameters);
    shapes_finish(&problem.shapes);
    forget_functions(sampler->context, module->module->top);
    for (size_t n = 0; is_analysed && n < SOLUTIONS && problem.work_left > 0; n++) {
        start_anywhere(&problem, rarities[n % COUNT_OF(rarities)]);
        if (n >= PLAIN_SOLUTIONS)
            start_at_boundaries(&problem);
        if (solve(&problem))
            keep_solution(&problem, parameters);
    }
}
