/* Maps with their operands: how they are written, and the scalar steps that they stand for. */
#include "ops/dialects/affine/affine.h"

AppliedMap applied_at(const Op *op, const char *name, size_t first)
{
    const AffineMap *map = op_attr(op, name)->map;
    Values rest = values_from(op_operands(op), (size_t)smaller((int64_t)first, op->operand_count));
    if (rest.count > affine_input_count(map))
        rest.count = affine_input_count(map);
    return (AppliedMap){name, map, rest};
}

AppliedMap applied_to(const Op *op, const char *name, const char *group)
{
    return (AppliedMap){name, op_attr(op, name)->map, op_group(op, group)};
}

size_t position_in(Values values, const Value *value)
{
    size_t place = 0;
    while (place < values.count && values.items[place] != value)
        place++;
    return place;
}

size_t find_or_append(Context *context, ValueList *list, Value *value)
{
    size_t number = position_in(LIST_AS(Values, *list), value);
    if (number == list->count)
        LIST_PUSH(&context->scratch, list, value);
    return number;
}

const AffineExpr *map_input(MapBuilder *map, AffineKind kind, Value *value)
{
    ValueList *inputs = kind == AFFINE_SYMBOL ? &map->symbols : &map->dimensions;
    return affine_leaf(map->context, kind, (int64_t)find_or_append(map->context, inputs, value));
}

void map_add_result(MapBuilder *map, const AffineExpr *result)
{
    LIST_PUSH(&map->context->scratch, &map->results, result);
}

static const Attr *finish_map(const MapBuilder *builder, const bool *is_equality)
{
    AffineMap *map = affine_map(builder->context, builder->dimensions.count, builder->symbols.count,
                                builder->results.items, builder->results.count);
    map->is_equality = is_equality;
    return attr_map(builder->context, map);
}

static Values operands_of(const MapBuilder *map)
{
    size_t dimensions = map->dimensions.count;
    size_t count = dimensions + map->symbols.count;
    Value **operands = SCRATCH(map->context, Value *, count);
    for (size_t i = 0; i < count; i++)
        operands[i] =
            i < dimensions ? map->dimensions.items[i] : map->symbols.items[i - dimensions];
    return (Values){operands, count};
}

void add_applied_map(OpState *state, const char *group, const char *name, const MapBuilder *map)
{
    add_operands(state, group, operands_of(map));
    add_attr(state, name, finish_map(map, NULL));
}

void replace_map(Op *op, AppliedMap old, const MapBuilder *map)
{
    op_set_attr(op, old.name, finish_map(map, old.map->is_equality));
    if (old.operands.count > 0)
        splice_operands(map->context, op, old.operands, operands_of(map));
}

/* Syntax. */

const AffineMap *parse_applied(Parser *parser, OpState *state, const char *group, const char *name)
{
    const Attr *attr = parse_attr(parser);
    add_attr(state, name, attr);
    Values dimensions = parse_operands_in(parser, "(", ")");
    Values symbols = peek(parser) == '[' ? parse_operands_in(parser, "[", "]") : (Values){0};
    add_operands(state, group, dimensions);
    add_operands(state, group, symbols);
    if (dimensions.count != attr->map->dimension_count || symbols.count != attr->map->symbol_count)
        state_fail(state, "has %zu dimensions and %zu symbols, but its '%s' takes %u and %u",
                   dimensions.count, symbols.count, name, attr->map->dimension_count,
                   attr->map->symbol_count);
    return attr->map;
}

static Values symbols_of(AppliedMap applied)
{
    return values_from(applied.operands, applied.map->dimension_count);
}

void print_applied(Printer *printer, const Op *op, AppliedMap applied)
{
    print(printer, "%a(%V)", op_attr(op, applied.name),
          (Values){applied.operands.items, applied.map->dimension_count});
    if (applied.map->symbol_count > 0)
        print(printer, "[%V]", symbols_of(applied));
}

typedef struct Mention {
    const Value *value;
    const AffineExpr *leaf;
} Mention;

typedef struct Subscripts {
    MapBuilder *map;
    /* Within one list, a value keeps the role in which it first appears. */
    LIST(Mention) mentions;
} Subscripts;

/* leaf ::= value | `symbol` `(` value `)` */
static const AffineExpr *parse_leaf(Parser *parser, void *data)
{
    Subscripts *subscripts = data;
    bool is_symbol = take(parser, "symbol");
    if (is_symbol)
        expect(parser, "(");
    Value *value = parse_operand(parser);
    expect_type(parser, value, type_index(parser->context));
    if (is_symbol)
        expect(parser, ")");
    for (uint32_t i = 0; i < subscripts->mentions.count; i++)
        if (subscripts->mentions.items[i].value == value)
            return subscripts->mentions.items[i].leaf;
    const AffineExpr *leaf =
        map_input(subscripts->map, is_symbol ? AFFINE_SYMBOL : AFFINE_DIMENSION, value);
    LIST_PUSH(&parser->context->scratch, &subscripts->mentions, (Mention){value, leaf});
    return leaf;
}

void parse_subscripts(Parser *parser, MapBuilder *map, const char *close)
{
    AffineLeaves leaves = {parse_leaf, &(Subscripts){map}};
    for (size_t i = 0; close ? list_continues(parser, i, close) : i == 0; i++)
        map_add_result(map, parse_affine_expr(parser, &leaves));
}

typedef struct Naming {
    Printer *printer;
    AppliedMap applied;
} Naming;

/* A value in both roles is written as a symbol, since `%n * symbol(%n)` would not read back. */
static void print_leaf(void *data, const AffineExpr *leaf)
{
    const Naming *naming = data;
    const Value *value = naming->applied.operands.items[input_number(naming->applied.map, leaf)];
    Values symbols = symbols_of(naming->applied);
    bool is_symbol = position_in(symbols, value) < symbols.count;
    print(naming->printer, is_symbol ? "symbol(%v)" : "%v", value);
}

void print_subscripts(Printer *printer, AppliedMap applied, size_t first, size_t count)
{
    AffineNamer namer = {print_leaf, &(Naming){printer, applied}};
    for (size_t i = 0; i < count; i++) {
        put_separator(printer->text, i);
        put_affine_expr(printer->text, applied.map->results[first + i], &namer);
    }
}

void name_subscripts(UNUSED Rewriter *rewriter, Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (op->operands[i]->type->kind == TYPE_INDEX && !op->operands[i]->is_argument)
            result_op(op->operands[i])->has_lone_names = true;
}

/* Flow. */

Meaning affine_meaning(AffineKind kind)
{
    static const Meaning meanings[] = {[AFFINE_ADD] = MEANS_add,
                                       [AFFINE_MULTIPLY] = MEANS_multiply,
                                       [AFFINE_MOD] = MEANS_floor_modulo,
                                       [AFFINE_FLOOR_DIVIDE] = MEANS_floor_divide_signed,
                                       [AFFINE_CEIL_DIVIDE] = MEANS_ceil_divide_signed};
    return meanings[kind];
}

AffineOperands affine_operands(const AffineExpr *expr)
{
    if (expr->kind == AFFINE_ADD && affine_is_negation(expr->right))
        return (AffineOperands){expr->left, expr->right->left, .subtracts = true};
    if (expr->kind == AFFINE_ADD && affine_is_negation(expr->left))
        return (AffineOperands){expr->right, expr->left->left, .subtracts = true};
    return (AffineOperands){expr->left, expr->right};
}

static Slot flow_expression(Flow *flow, const AppliedMap *applied, const AffineExpr *expr)
{
    if (expr->kind == AFFINE_CONSTANT)
        return flow_constant(flow, type_index(flow_context(flow)), expr->value);
    if (!expr->left)
        return applied->operands.items[input_number(applied->map, expr)]->slot;
    AffineOperands operands = affine_operands(expr);
    Slot left = flow_expression(flow, applied, operands.left);
    Slot right = flow_expression(flow, applied, operands.right);
    Meaning meaning = operands.subtracts ? MEANS_subtract : affine_meaning(expr->kind);
    /* The simplifier reasons about integers, and so must not be given a number that has wrapped. */
    bool may_overflow = expr->kind == AFFINE_ADD || expr->kind == AFFINE_MULTIPLY;
    if (may_overflow)
        return flow_without_overflow(flow, meaning, left, right);
    return flow_scalar(flow, meaning, left, right);
}

Slot flow_result(Flow *flow, AppliedMap applied, size_t result)
{
    return flow_expression(flow, &applied, applied.map->results[result]);
}

Slots flow_map(Flow *flow, AppliedMap applied)
{
    Slot *results = SCRATCH(flow_context(flow), Slot, applied.map->result_count);
    for (size_t i = 0; i < applied.map->result_count; i++)
        results[i] = flow_result(flow, applied, i);
    return (Slots){results, applied.map->result_count};
}

Slot flow_reduce(Flow *flow, Meaning meaning, Slots slots)
{
    Slot total = slots.items[0];
    for (size_t i = 1; i < slots.count; i++)
        total = flow_scalar(flow, meaning, total, slots.items[i]);
    return total;
}

bool drop_decided_results(Rewriter *rewriter, Op *op, AppliedMap applied, size_t first)
{
    const AffineMap *map = applied.map;
    const AffineExpr **kept = SCRATCH(rewriter->context, const AffineExpr *, map->result_count);
    size_t count = 0;
    for (size_t i = 0; i < map->result_count; i++) {
        StepDecision decision = i > 0 ? known_decision(rewriter->eval, first + i - 1) : UNDECIDED;
        count = decision == ALWAYS_SECOND ? 0 : count;
        if (decision != ALWAYS_FIRST)
            kept[count++] = map->results[i];
    }
    if (count == map->result_count)
        return false;
    op_set_attr(op, applied.name,
                attr_map(rewriter->context, affine_map(rewriter->context, map->dimension_count,
                                                       map->symbol_count, kept, count)));
    op->step = 0;
    return true;
}
