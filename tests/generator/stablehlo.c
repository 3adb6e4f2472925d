/* Statements of StableHLO and chlo. writer.h explains the notation.
 *
 * They share their tensors with the other families, which is how some elements and extents come to
 * be known and others not. */
#include "tests/generator/writer.h"

/* mlir-opt cannot read these dialects, so most seeds go without. */
enum { ONE_SEED_IN = 8, MOST_IN_A_ROW = 4 };

/* What the templates call the types. No name starts with another. */
static const struct {
    const char *name, *type;
} aliases[] = {
    {"!one", "tensor<$E>"},     {"!pair", "tensor<2x$E>"},     {"!row", "tensor<4x$E>"},
    {"!open", "tensor<?x$E>"},  {"!square", "tensor<2x2x$E>"}, {"!unsigned", "tensor<4xu$E>"},
    {"!reals", "tensor<4x$F>"}, {"!mask", "tensor<4xi1>"},     {"!truth", "tensor<i1>"},
    {"!count", "tensor<i32>"},  {"!list", "tensor<1xi32>"},
};

#define BITWISE "`add|multiply|maximum|minimum|and|or|xor`"
#define BINARY                                                                             \
    "`add|subtract|multiply|divide|remainder|power|maximum|minimum|and|or|xor|shift_left|" \
    "shift_right_arithmetic|shift_right_logical`"
#define UNARY "`not|negate|abs|sign|popcnt|count_leading_zeros`"
#define DIRECTION "`EQ|NE|GE|GT|LE|LT`"

static const char *const elementwise[] = {
    "%=(!one) = stablehlo." BINARY " %(!one), %(!one) : !one",
    "%=(!row) = stablehlo." BINARY " %(!row), %(!row) : !row",
    "%=(!square) = stablehlo." BINARY " %(!square), %(!square) : !square",
    "%=(!open) = stablehlo." BINARY " %(!open), %(!open) : !open",
    "%=(!open) = stablehlo." BINARY " %(!open), %(!row) : (!open, !row) -> !open",
    "%=(!row) = stablehlo." UNARY " %(!row) : !row",
    "%=(!open) = stablehlo." UNARY " %(!open) : !open",
    "%=(!mask) = stablehlo." BITWISE " %(!mask), %(!mask) : !mask",
    "~k = stablehlo.constant dense<`0|1|-1|-2`> : !row\n"
    "%=(!row) = stablehlo." BINARY " `~k, %(!row)|%(!row), ~k` : !row",
    "~a = stablehlo.`convert|bitcast_convert` %(!row) : (!row) -> !unsigned\n"
    "~b = stablehlo.convert %(!row) : (!row) -> !unsigned\n"
    "~c = stablehlo." BINARY " ~a, ~b : !unsigned\n"
    "%=(!mask) = stablehlo.compare " DIRECTION ", ~c, `~a|~c` : (!unsigned, !unsigned) -> !mask\n"
    "%=(tensor<4x$W>) = stablehlo.convert ~c : (!unsigned) -> tensor<4x$W>",
    "%=(!truth) = stablehlo.compare " DIRECTION ", %(!one), %(!one) : (!one, !one) -> !truth",
    "%=(!mask) = stablehlo.compare " DIRECTION ", %(!row), %(!row) : (!row, !row) -> !mask",
    "%=(!mask) = stablehlo.compare " DIRECTION ", %(!mask), %(!mask) : (!mask, !mask) -> !mask",
    "%=(!mask) = stablehlo.compare " DIRECTION ", %(!reals), %(!reals)`|, FLOAT|, TOTALORDER` : "
    "(!reals, !reals) -> !mask",
    "%=(!row) = stablehlo.select %(!mask), %(!row), %(!row) : !mask, !row",
    "%=(!row) = stablehlo.select %(!truth), %(!row), %(!row) : !truth, !row",
    "%=(!open) = stablehlo.select %(!truth), %(!open), %(!open) : !truth, !open",
    "%=(!row) = stablehlo.clamp %(!row), %(!row), %(!row) : !row",
    "%=(!row) = stablehlo.clamp %(!one), %(!row), %(!one) : (!one, !row, !one) -> !row",
    "%=(tensor<4x$N>) = stablehlo.convert %(tensor<4x$W>) : (tensor<4x$W>) -> tensor<4x$N>",
    "%=(tensor<4x$W>) = stablehlo.convert %(tensor<4x$N>) : (tensor<4x$N>) -> tensor<4x$W>",
    "%=(!mask) = stablehlo.convert %(!row) : (!row) -> !mask",
    "%=(!open) = stablehlo.convert %(!row) : (!row) -> !open",
    "%=(!reals) = stablehlo.convert %(!row) : (!row) -> !reals",
    "%=(!row) = stablehlo.convert `%(!mask) : (!mask)|%(!reals) : (!reals)|%(!open) : (!open)` "
    "-> !row",
    "%=(!reals) = stablehlo.`add|subtract|multiply|divide|remainder|power|maximum|minimum` "
    "%(!reals), %(!reals) : !reals",
    "%=(!reals) = stablehlo.`negate|abs|sign|floor|sqrt|real|imag` %(!reals) : !reals",
    "%=(!open) = chlo.broadcast_" BINARY " %(!open), %(!open) : (!open, !open) -> !open",
    "%=(!open) = chlo.broadcast_" BINARY " %(!one), %(!open) : (!one, !open) -> !open",
    "%=(!row) = chlo.mulhi %(!row), %(!row) : !row, !row -> !row",
    "%=(!open) = \"chlo.constant_like\"(%(!open)) {value = `0|1|-1` : $E} : (!open) -> !open",
};

static const char *const movements[] = {
    "%=(!row) = stablehlo.iota dim = 0 : !row",
    "%=(!square) = stablehlo.iota dim = `0|1` : !square",
    "%=(!square) = stablehlo.reshape %(!row) : (!row) -> !square",
    "%=(!row) = stablehlo.reshape %(!square) : (!square) -> !row",
    "%=(!square) = stablehlo.`transpose|reverse|broadcast_in_dim` %(!square), "
    "dims = `[1, 0]|[0, 1]` : (!square) -> !square",
    "%=(!open) = stablehlo.reverse %(!open), dims = [`0|`] : !open",
    "%=(!row) = stablehlo.broadcast_in_dim %(!one), dims = [] : (!one) -> !row",
    "~s = stablehlo.slice %(!row) [`0:2|1:3|0:4:2|0:4:3`] : (!row) -> !pair\n"
    "%=(!square) = stablehlo.broadcast_in_dim ~s, dims = [`0|1`] : (!pair) -> !square\n"
    "%=(!row) = stablehlo.concatenate ~s, ~s, dim = 0 : (!pair, !pair) -> !row",
    "%=(!open) = stablehlo.concatenate %(!open), %(!open), dim = 0 : (!open, !open) -> !open",
    "%=(!open) = stablehlo.pad %(!open), %(!one), low = [`0|1|-1|2`], high = [`0|1|-1`], "
    "interior = [`0|0|1`] : (!open, !one) -> !open",
    "%=(!row) = stablehlo.pad %(!row), %(!one), `low = [1], high = [-1], interior = [0]|"
    "low = [-2], high = [-1], interior = [1]` : (!row, !one) -> !row",
    "~s = stablehlo.dynamic_slice %(!row), %(!one), sizes = [2] : (!row, !one) -> !pair\n"
    "%=(!row) = stablehlo.dynamic_update_slice %(!row), ~s, %(!one) : (!row, !pair, !one) -> !row",
    "%=(!open) = stablehlo.dynamic_update_slice %(!open), %(!open), %(!one) : "
    "(!open, !open, !one) -> !open",
    "~s = stablehlo.get_dimension_size %(!open), dim = 0 : (!open) -> !count\n"
    "%=(!list) = stablehlo.reshape ~s : (!count) -> !list",
    "~s = stablehlo.reshape %(!list) : (!list) -> !count\n"
    "%=(!open) = stablehlo.set_dimension_size %(!open), ~s, dim = 0 : (!open, !count) -> !open",
    "%=(!open) = stablehlo.dynamic_iota %(!list), dim = 0 : (!list) -> !open",
    "%=(!open) = stablehlo.dynamic_broadcast_in_dim %(!one), %(!list), dims = [] : "
    "(!one, !list) -> !open",
    "~l = shape.shape_of %(!open) : !open -> tensor<1xindex>\n"
    "%=(!open) = stablehlo.`dynamic_broadcast_in_dim %(!open), ~l, dims = [0]|"
    "dynamic_reshape %(!open), ~l` : (!open, tensor<1xindex>) -> !open",
    "~s = stablehlo.constant dense<`1|1|2`> : !list\n"
    "~a:(!list) = stablehlo.minimum %(!list), ~s : !list\n"
    "~e = stablehlo.`add|add|maximum` ~a, %(!list) : !list\n"
    "%=(!open) = stablehlo.real_dynamic_slice %(!open), ~a, ~e, ~s : "
    "(!open, !list, !list, !list) -> !open",
    "~c = stablehlo.`negate|abs` %(!list) : !list\n"
    "%=(!open) = stablehlo.dynamic_pad %(!open), %(!one), `%(!list), ~c|~c, %(!list)`, %(!list) : "
    "(!open, !one, !list, !list, !list) -> !open",
    "%=(!open) = \"stablehlo.gather\"(%(!row), %(!open)) {slice_sizes = array<i64: 1>, "
    "dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], "
    "index_vector_dim = 1>} : (!row, !open) -> !open",
    "~t = stablehlo.tuple %(!row), %(!row) : tuple<!row, !row>\n"
    "%=(!row) = stablehlo.get_tuple_element ~t[`0|1`] : (tuple<!row, !row>) -> !row",
    "%=(!open) = stablehlo.optimization_barrier %(!open) : !open",
};

/* These follow the operands of an op in generic form. A body may capture values. Its attribute
 * keeps it from being printed in short, without its names. */
#define BODY_START " ({\n^entry(~x:(!one): !one, ~y:(!one): !one):\n"
#define BODY                                                                    \
    BODY_START "~z = stablehlo." BINARY " `~x, ~y|~y, ~x|~x, %(!one)` : !one\n" \
               "~w = stablehlo." BITWISE " ~z, %(!one) : !one\n"                \
               "stablehlo.return `~z|~w|~w|~x|~y` {long} : !one\n}) "

static const char *const reductions[] = {
    "%=(!one) = stablehlo.reduce(%(!open) init: %(!one)) applies stablehlo." BITWISE
    " across dimensions = [0] : (!open, !one) -> !one",
    "%=(!one) = \"stablehlo.reduce\"(%(!square), %(!one))" BODY
    "{dimensions = array<i64: `0, 1|1, 0`>} : (!square, !one) -> !one",
    "%=(!open) = \"stablehlo.reduce_window\"(%(!open), %(!one))" BODY
    "{window_dimensions = array<i64: `1|2|3`>, window_strides = array<i64: `1|2`>, "
    "base_dilations = array<i64: `1|2`>, padding = dense<[[`0|1|-1`, `0|2`]]> : tensor<1x2xi64>} : "
    "(!open, !one) -> !open",
    "%=(!row) = \"stablehlo.map\"(%(!row), %(!row))" BODY
    "{dimensions = array<i64: 0>} : (!row, !row) -> !row",
    "%=(!open) = \"stablehlo.scatter\"(%(!open), %(!row), %(!row))" BODY
    "{scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], "
    "scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!open, !row, !row) -> !open",
    "%=(!open) = \"stablehlo.sort\"(%(!open))" BODY_START
    "~z = stablehlo.compare `LT|GT`, ~x, ~y : (!one, !one) -> !truth\n"
    "stablehlo.return ~z : !truth\n}) : (!open) -> !open",
    ("%=(!square) = stablehlo.dot_general %(!square), %(!square), "
     "contracting_dims = [`0|1`] x [`0|1`] : (!square, !square) -> !square"),
};

#define BRANCH "{\n...\nstablehlo.return %(!row), %(!open) : !row, !open\n}"

static const char *const control[] = {
    "%=(!row), %=(!open) = \"stablehlo.if\"(%(!truth)) (" BRANCH ", " BRANCH
    ") : (!truth) -> (!row, !open)",
    "~p = stablehlo.reshape %(!list) : (!list) -> !count\n"
    "%=(!row), %=(!open) = \"stablehlo.case\"(~p) (" BRANCH ", {\n"
    "stablehlo.return %(!open), %(!row) : !open, !row\n}, " BRANCH ") : (!count) -> (!row, !open)",
    "~s = stablehlo.constant dense<`1|2`> : !list\n"
    "~l = stablehlo.add %(!list), ~s : !list\n"
    "%=(!list), %=(!row), %=(!open) = stablehlo.while(~i = %(!list), ~a = %(!row), "
    "~b = %(!open)) : !list, !row, !open cond {\n"
    "~c = stablehlo.compare `LT|LE`, ~i, ~l : (!list, !list) -> tensor<1xi1>\n"
    "~t = stablehlo.reshape ~c : (tensor<1xi1>) -> !truth\n"
    "stablehlo.return ~t : !truth\n} do {\n"
    "~j:(!list) = stablehlo.add ~i, ~s : !list\n"
    "%:(!row) = stablehlo." BINARY " ~a, %(!row) : !row\n"
    "%:(!open) = stablehlo.not ~b : !open\n...\n"
    "stablehlo.return ~j, `~a|%(!row)`, `~b|%(!open)` : !list, !row, !open\n}",
};

static const char *without_aliases(Writer *writer, const char *template)
{
    Text text = text_in(writer->arena);
    for (const char *at = template; *at;) {
        if (*at != '!') {
            put_char(&text, *at++);
            continue;
        }
        size_t i = 0;
        while (strncmp(at, aliases[i].name, strlen(aliases[i].name)) != 0)
            i++;
        put(&text, aliases[i].type);
        at += strlen(aliases[i].name);
    }
    return text_string(&text).bytes;
}

#define ONE_OF(writer, templates) (templates)[below(writer, COUNT_OF(templates))]

static const char *choose_statement(Writer *writer)
{
    size_t share = below(writer, 10);
    if (share < 4)
        return ONE_OF(writer, elementwise);
    if (share < 8)
        return ONE_OF(writer, movements);
    return share == 8 ? ONE_OF(writer, reductions) : ONE_OF(writer, control);
}

/* A wrong tensor shows only if something reads it. */
static void print_elements(Writer *writer, Variable tensor)
{
    const char *scalar = scalar_of(writer, tensor.type);
    bool is_square = strstr(tensor.type, "<2x2x");
    if (strncmp(tensor.type, "tensor<", strlen("tensor<")) != 0 || scalar[0] != 'i')
        return;
    const char *before = "";
    const char *position = "";
    if (strchr(tensor.type, 'x')) {
        before = formatted(writer,
                           "~z = arith.constant 0 : index\n~o = arith.constant 1 : index\n"
                           "~d = tensor.dim %s, ~z : %s\nscf.for ~i = ~z to ~d step ~o {\n",
                           tensor.name, tensor.type);
        position = is_square ? "~i, `~z|~o`" : "~i";
    }
    write_template(writer,
                   formatted(writer, "%s~e = tensor.extract %s[%s] : %s\nvector.print ~e : %s%s",
                             before, tensor.name, position, tensor.type, scalar,
                             before[0] ? "\n}" : ""));
}

bool has_stablehlo(const Writer *writer)
{
    return !writer->for_runner && writer->seed % ONE_SEED_IN == 0;
}

void write_stablehlo(Writer *writer)
{
    for (size_t count = 1 + below(writer, MOST_IN_A_ROW); count > 0; count--) {
        uint32_t first = writer->scope.count;
        write_template(writer, without_aliases(writer, choose_statement(writer)));
        for (uint32_t i = first; i < writer->scope.count; i++)
            if (one_in(&writer->random, 2))
                print_elements(writer, writer->scope.items[i]);
    }
}
