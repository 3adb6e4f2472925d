/* A verdict for each access, from what its shape rule demands. All accesses are judged when the
 * first is asked about. */
#include "attrs/support/thread_pool.h"
#include "interp/analysis/relating.h"

/* No address space holds a buffer with a longer axis. Without this, a loop over one that steps by
 * 16 could wrap round to a negative index. */
#define LARGEST_EXTENT (1LL << 60)

static bool is_access(const OpDef *def)
{
    return def->traits & (ACCESSES | LOADS | STORES | ACCESSES_ADDRESS);
}

/* The verifier has seen to the positions in a vector that are written as numbers. */
static bool is_access_op(const Op *op)
{
    return is_access(&op->info->def) &&
           !(op_has(op, MOVES_LANES) && op->operand_count == 1U + op_has(op, INSERTS));
}

/* Plain loads and stores are so many that they go without their rule, which takes far longer. */
typedef struct IndexUse {
    /* Operands of the step. */
    uint32_t array, index;
    int axis;
} IndexUse;

/* Which sides the solver's facts leave in doubt. */
enum { MAY_BE_NEGATIVE = 1, MAY_BE_PAST_END = 2 };

static int doubts_of(Context *context, const Function *function, const Step *step,
                     IndexUse subscript)
{
    const Type *type =
        function->code->types[step_operands(function->code, step).items[subscript.array]];
    unsigned width = type_index(context)->width;
    Bounds index = fact_limits(width, solved_operand(function, step, subscript.index));
    Fact extent = fact_extent(context, type, solved_operand(function, step, subscript.array),
                              (size_t)subscript.axis);
    return (index.min < 0 ? MAY_BE_NEGATIVE : 0) |
           (index.max >= fact_limits(width, extent).min ? MAY_BE_PAST_END : 0);
}

/* The verdicts of one function. Its relations are started when the facts first fall short. */
typedef struct Hearing {
    const Host *host;
    Algebra *algebra;
    SolvedPart *part;
    Solved *solved;
    Judgement judgement;
} Hearing;

static Relations *relations_for(Hearing *hearing)
{
    if (!hearing->judgement.relations) {
        Relations *relations = hearing->judgement.relations = &hearing->part->relations;
        relations_start(relations, hearing->host, hearing->solved->function, hearing->algebra);
        relations->largest_extent = LARGEST_EXTENT;
    }
    return hearing->judgement.relations;
}

static void judge_plain_access(Hearing *hearing, const Step *step)
{
    const Function *function = hearing->solved->function;
    const Slot *slots = step_operands(function->code, step).items;
    uint32_t array = step->def->traits & STORES ? 1 : 0;
    for (uint32_t i = array + 1; i < step->operand_count; i++) {
        IndexUse use = {array, i, (int)(i - array - 1)};
        int doubts = doubts_of(hearing->host->context, function, step, use);
        if (!doubts)
            continue;
        Relations *relations = relations_for(hearing);
        hearing->judgement.point = point_of_step(relations, step);
        const Symbolic *index = expression_of(relations, slots[i]);
        if (doubts & MAY_BE_NEGATIVE)
            judge_demand(&hearing->judgement, slack_condition(index), true);
        if (!(doubts & MAY_BE_PAST_END))
            continue;
        const Symbolic *room =
            symbolic_subtract(extent_expression(relations, slots[array], use.axis), index);
        judge_demand(&hearing->judgement, slack_condition(symbolic_linear(room, 1, -1)), true);
    }
}

static const char *condition_text(const Hearing *hearing)
{
    Context *context = hearing->host->context;
    const Symbolic *condition = hearing->judgement.condition;
    if (hearing->judgement.standing != MAY_BE_MET || !condition ||
        symbolic_is_constant(condition) || !name_variables(hearing->judgement.relations, condition))
        return NULL;
    Temporaries mark = temporaries_mark(context);
    Text text = text_in(&context->scratch);
    put_symbolic(&text, condition);
    const char *kept = arena_string(&hearing->part->arena, text_string(&text)).bytes;
    temporaries_drop(context, mark);
    return kept;
}

/* An op that has two such steps reads an element and writes it back, so the first says all. */
static void keep_verdict(const Hearing *hearing, const Step *step)
{
    static const pleat_access in_bounds = {PLEAT_PROVED};
    Arena *arena = &hearing->part->arena;
    Standing standing = hearing->judgement.standing;
    TableEntry *entry = table_insert(arena, &hearing->solved->accesses, KEY_AT(&step->op));
    if (entry->value)
        return;
    pleat_access access = {standing == NEVER_MET ? PLEAT_VIOLATED : PLEAT_OPEN,
                           condition_text(hearing)};
    entry->value = standing == ALWAYS_MET ? (void *)&in_bounds : COPY_ARRAY(arena, &access, 1);
}

static void judge_step(Hearing *hearing, const Step *step)
{
    const OpDef *def = step->kind == STEP_EVALUATE ? step->def : &step->op->info->def;
    if (!is_access(def) || step->operand_count == 0)
        return;
    hearing->judgement.standing = ALWAYS_MET;
    bool is_reached =
        hearing->solved->function->summary.uses[step->first_operand].kind != FACT_UNREACHED;
    if (is_reached && step->kind == STEP_EVALUATE && def->traits & (LOADS | STORES)) {
        judge_plain_access(hearing, step);
    } else if (is_reached) {
        relations_for(hearing);
        judge_by_rule(&hearing->judgement, step, def, BOUNDING);
    }
    keep_verdict(hearing, step);
}

static void judge_function(Hearing *hearing)
{
    const Code *code = hearing->solved->function->code;
    for (const Step *step = code->steps; step < code->steps + code->step_count; step++)
        if ((step->kind == STEP_EVALUATE || step->kind == STEP_CAPTURE) && is_access_op(step->op))
            judge_step(hearing, step);
    relations_finish(&hearing->part->relations);
}

static void judge_part(Context *context, size_t index, void *data)
{
    const pleat_analysis *analysis = data;
    SolvedPart *part = &analysis->parts[index];
    Module view = module_for_worker(analysis->module, context);
    Host host = analysis->host;
    host.context = part->arena.context = context;
    host.module = &view;
    for (uint32_t i = 0; i < part->functions.count; i++)
        judge_function(&(Hearing){&host, analysis->algebra, part,
                                  solved_of(analysis, part->functions.items[i])});
}

static void judge_module(void *data)
{
    pleat_analysis *analysis = data;
    /* An earlier attempt may have failed half way. */
    for (size_t i = 0; i < analysis->part_count; i++)
        relations_finish(&analysis->parts[i].relations);
    share_jobs(analysis->context, analysis->part_count, judge_part, analysis);
    analysis->has_verdicts = true;
}

static bool verdict_of(pleat_analysis *analysis, const Op *op, pleat_access *access)
{
    if (!is_access_op(op))
        return false;
    if (!analysis->has_verdicts)
        api_attempt(analysis->owner, judge_module, analysis);
    const pleat_access *found =
        table_find(&solved_around(analysis, op->block)->accesses, KEY_AT(&op));
    /* One that was never decoded is in a dead block, or in a region that cannot be looked into. */
    *access = found ? *found
                    : (pleat_access){analysis_marks(analysis, op) & WAS_REACHED ? PLEAT_OPEN
                                                                                : PLEAT_PROVED};
    return true;
}

/* The accesses of a definition count as those of the op that has it. */
typedef struct DefinedAccess {
    pleat_analysis *analysis;
    const Op *op;
    bool has_access;
    pleat_verdict verdict;
    /* What would be enough for the accesses so far, unless one of them has no condition. */
    const char *condition;
    bool lacks_condition;
} DefinedAccess;

static void put_conjunct(Text *text, const char *condition)
{
    put_format(text, strstr(condition, " or ") ? "(%s)" : "%s", condition);
}

static void conjoin(DefinedAccess *defined, const char *condition)
{
    Text both = text_in(&defined->analysis->arena);
    put_conjunct(&both, defined->condition);
    put(&both, " and ");
    put_conjunct(&both, condition);
    defined->condition = text_string(&both).bytes;
}
DEFINE_JOB_2(conjoin, DefinedAccess *, const char *)

static void add_condition(DefinedAccess *defined, const char *condition)
{
    if (!condition || !defined->condition)
        defined->condition = condition;
    else if (strcmp(condition, defined->condition) != 0 &&
             api_attempt(defined->analysis->owner, JOB(conjoin, defined, condition)) != PLEAT_OK)
        defined->condition = NULL;
    defined->lacks_condition |= !defined->condition;
}

static void add_defining_op(Op *inner, void *data)
{
    DefinedAccess *defined = data;
    pleat_access access;
    if (visible_op(inner) != defined->op || !verdict_of(defined->analysis, inner, &access))
        return;
    defined->has_access = true;
    if (access.verdict != PLEAT_PROVED)
        add_condition(defined, access.condition);
    bool always_runs = inner->block == defined->op->extras->expansion->first;
    if (access.verdict == PLEAT_VIOLATED && always_runs)
        defined->verdict = PLEAT_VIOLATED;
    else if (access.verdict != PLEAT_PROVED && defined->verdict == PLEAT_PROVED)
        defined->verdict = PLEAT_OPEN;
}

bool pleat_op_access(pleat_analysis *analysis, const pleat_op *handle, pleat_access *access)
{
    const Op *op = op_of(handle);
    if (!op->extras->expansion)
        return verdict_of(analysis, op, access);
    DefinedAccess defined = {analysis, op, .verdict = PLEAT_PROVED};
    op_walk_expanded((Op *)op, add_defining_op, &defined);
    *access = (pleat_access){defined.verdict, defined.lacks_condition ? NULL : defined.condition};
    return defined.has_access;
}
