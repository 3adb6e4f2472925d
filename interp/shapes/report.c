/* Turns a shape analysis into the report of pleat.h. */
#include "interp/shapes/shapes.h"
#include "ops/ir/symbol_table.h"

enum { LONGEST_LIST_SHOWN = 16 };

static bool is_told(Fact fact)
{
    return fact_is_constant(fact) || fact_symbolic(fact);
}

static bool put_list(Text *text, const Type *element, Fact list, int64_t count)
{
    Context *context = text->arena->context;
    bool tells_any = count == 0;
    for (int64_t n = 0; n < count && n < LONGEST_LIST_SHOWN; n++)
        tells_any |= fact_element(context, list, n).kind == FACT_WORD ||
                     fact_symbolic(fact_element(context, list, n));
    if (!tells_any || count > LONGEST_LIST_SHOWN)
        return false;
    put_char(text, '[');
    for (int64_t n = 0; n < count; n++) {
        put_separator(text, (size_t)n);
        put_fact(text, element, fact_element(context, list, n));
    }
    put_char(text, ']');
    return true;
}

bool put_contents(Text *text, const Type *type, Fact fact)
{
    Context *context = text->arena->context;
    const Type *element = type->kind == TYPE_SHAPE ? type_index(context) : type_scalar(type);
    int rank = fact_is_shaped(fact) ? fact_rank(type, fact) : 0;
    if (!type_has_ranges(element) || rank > 1)
        return false;
    if (rank == 1)
        return put_list(text, element, fact, fact_static_extent(context, type, fact, 0));
    Fact scalar = fact_is_shaped(fact) ? fact_element(context, fact, 0) : fact;
    if (is_told(scalar))
        put_fact(text, element, scalar);
    return is_told(scalar);
}

void put_shape(Text *text, const Type *type, Fact fact)
{
    Context *context = text->arena->context;
    int rank = type_is_shaped(type) && !type->scalable ? fact_rank(type, fact) : UNRANKED;
    if (rank == UNRANKED) {
        put_type(text, type);
        return;
    }
    put_type(text, type->element);
    put_char(text, '[');
    for (size_t axis = 0; axis < (size_t)rank; axis++) {
        put_separator(text, axis);
        put_fact(text, type_index(context), fact_extent(context, type, fact, axis));
    }
    put_char(text, ']');
}

const char *keep_text(Text *text)
{
    const char *kept = arena_string(&text->arena->context->arena, text_string(text)).bytes;
    text->length = 0;
    return kept;
}

static const char *expression_text(Text *text, const Symbolic *symbolic)
{
    if (!symbolic)
        return NULL;
    if (symbolic_is_constant(symbolic))
        put(text, symbolic->constant ? "True" : "False");
    else
        put_symbolic(text, symbolic);
    return keep_text(text);
}

static pleat_shape shape_of(Text *text, const Type *type, Fact fact)
{
    Context *context = text->arena->context;
    int rank = type_is_shaped(type) ? fact_rank(type, fact) : UNRANKED;
    pleat_extent *extents = NEW_ARRAY(&context->arena, pleat_extent, larger(rank, 0));
    for (size_t axis = 0; (int)axis < rank; axis++)
        extents[axis] = (pleat_extent){
            larger(fact_static_extent(context, type, fact, axis), -1),
            expression_text(text, fact_symbolic(fact_extent(context, type, fact, axis)))};
    pleat_shape shape = {
        .type = type_text(type_refined(context, type, fact)), .rank = rank, .extents = extents};
    shape.contents = put_contents(text, type, fact) ? keep_text(text) : NULL;
    put_shape(text, type, fact);
    shape.text = keep_text(text);
    return shape;
}

static pleat_shape named_shape_of(Context *context, const Value *value, Fact fact)
{
    Temporaries mark = temporaries_mark(context);
    Text text = text_in(&context->scratch);
    pleat_shape shape = shape_of(&text, value->type, fact);
    put_source_name(&text, value);
    shape.name = keep_text(&text);
    shape.line = line_of(context, value->name);
    temporaries_drop(context, mark);
    return shape;
}

static pleat_shape_table table_of(ShapeAnalysis *shapes, const Specialisation *specialisation)
{
    Context *context = shapes->context;
    bool has_counters = start_counters(shapes, specialisation);
    if (has_counters)
        judge_with_counters(shapes, specialisation);
    const Fact *facts = specialisation->function->summary.facts;
    ValueList values = region_values(context, op_region(specialisation->function->op, 0));
    LIST(pleat_shape) rows = {0};
    for (uint32_t i = 0; facts && i < values.count; i++) {
        const Value *value = values.items[i];
        Fact fact = facts[value->slot];
        if (fact.kind == FACT_UNREACHED || value->name == NOWHERE)
            continue;
        fact = has_counters ? with_counters(shapes, value, fact) : fact;
        LIST_PUSH(&context->arena, &rows, named_shape_of(context, value, fact));
    }
    unsigned *lines = NEW_ARRAY(&context->arena, unsigned, specialisation->calls.count);
    for (uint32_t i = 0; i < specialisation->calls.count; i++)
        lines[i] = line_of(context, specialisation->calls.items[i]->position);
    return (pleat_shape_table){
        arena_string(&context->arena, symbol_name(specialisation->function->op)).bytes, lines,
        specialisation->calls.count, rows.items, rows.count};
}

static pleat_constraint constraint_of(Text *text, const Constraint *constraint)
{
    return (pleat_constraint){
        .verdict = constraint->verdict,
        .line = line_of(text->arena->context, visible_op(constraint->op)->position),
        .table = constraint->specialisation->number,
        .op = op_name(visible_op(constraint->op)),
        .message = constraint->message,
        .condition =
            expression_text(text, constraint->verdict == PLEAT_OPEN ? constraint->condition : NULL),
        .is_always_reached = constraint->is_always_reached,
    };
}

static pleat_shape_report report_of(ShapeAnalysis *shapes)
{
    Context *context = shapes->context;
    Text text = text_in(&context->scratch);
    const Op *entry = shapes->entry->op;
    Types types = op_has(entry, FUNCTION) ? function_type_of(entry)->results : (Types){0};
    pleat_shape *results = NEW_ARRAY(&context->arena, pleat_shape, types.count);
    for (size_t i = 0; i < types.count; i++)
        results[i] = shape_of(&text, types.items[i], shapes->results[i]);
    pleat_shape_table *tables =
        NEW_ARRAY(&context->arena, pleat_shape_table, shapes->specialisations.count);
    for (uint32_t i = 0; i < shapes->specialisations.count; i++)
        tables[i] = table_of(shapes, shapes->specialisations.items[i]);
    pleat_constraint *constraints =
        NEW_ARRAY(&context->arena, pleat_constraint, shapes->constraints.count);
    for (uint32_t i = 0; i < shapes->constraints.count; i++)
        constraints[i] = constraint_of(&text, shapes->constraints.items[i]);
    return (pleat_shape_report){results,
                                types.count,
                                tables,
                                shapes->specialisations.count,
                                constraints,
                                shapes->constraints.count,
                                shapes->algebra->assumes_no_overflow};
}

static void make_report(void *data)
{
    ShapeAnalysis *shapes = data;
    Module *module = shapes->handle->module;
    shapes_start(shapes, algebra_new(module->context), true);
    Function *entry = find_any_entry(module, shapes->request->entry);
    shapes_solve(shapes, entry,
                 bind_in_algebra(shapes->algebra, module, entry, shapes->request, 1, true));
    *shapes->report = report_of(shapes);
    fail_on_violation(shapes);
}

pleat_status pleat_shapes(pleat_module *module, const pleat_call *call, pleat_shape_report *report)
{
    ShapeAnalysis shapes = {
        .handle = module, .request = call ? call : &(pleat_call){0}, .report = report};
    *report = (pleat_shape_report){0};
    return shapes_attempt(&shapes, make_report);
}
