/* `convolution` and `dynamic_conv`: sums of products over strided views of the padded input. */
#include "ops/stablehlo/numbers.h"
#include "ops/stablehlo/products.h"
#include "ops/stablehlo/sliding.h"

enum { INPUT, KERNEL, PADDING };
/* The places in a layout. A kernel's output features stand where a batch does. */
enum { BATCH, FEATURE, SPATIAL };

typedef struct Convolution {
    const int64_t *input, *kernel, *output;
    size_t spatial_rank;
    int64_t feature_groups, batch_groups;
} Convolution;

static Convolution convolution_of(const Op *op)
{
    return (Convolution){op_axes(op, "input").items,           op_axes(op, "kernel").items,
                         op_axes(op, "output").items,          operand_rank(op, INPUT) - SPATIAL,
                         op_number(op, "feature_group_count"), op_number(op, "batch_group_count")};
}

static Sliding spatial_sliding(Rule *rule, const Convolution *convolution, size_t n)
{
    Fact size = rule_extent(rule, KERNEL, convolution->kernel[SPATIAL + n]);
    Sliding sliding = sliding_of(rule, n, size, "lhs_dilation", "rhs_dilation");
    if (rule->op->operand_count > PADDING) {
        sliding.low = rule_operand_item(rule, PADDING, 2 * n);
        sliding.high = rule_operand_item(rule, PADDING, 2 * n + 1);
    }
    return sliding;
}

static void convolution_rule(Rule *rule)
{
    Convolution convolution = convolution_of(rule->op);
    Fact *extents = rule->extents;
    Fact feature_groups = rule_number(rule, convolution.feature_groups);
    Fact batch_groups = rule_number(rule, convolution.batch_groups);
    Fact features = rule_share(rule, rule_extent(rule, INPUT, convolution.input[FEATURE]),
                               feature_groups, "the input features left over by groups");
    rule_common(rule, features, rule_extent(rule, KERNEL, convolution.kernel[FEATURE]),
                "the features of the input and the kernel");
    Fact outputs = rule_extent(rule, KERNEL, convolution.kernel[BATCH]);
    rule_share(rule, outputs, convolution.batch_groups > 1 ? batch_groups : feature_groups,
               "the output features left over by groups");
    extents[convolution.output[FEATURE]] = outputs;
    extents[convolution.output[BATCH]] =
        rule_share(rule, rule_extent(rule, INPUT, convolution.input[BATCH]), batch_groups,
                   "the batches left over by groups");
    for (size_t n = 0; n < convolution.spatial_rank; n++)
        extents[convolution.output[SPATIAL + n]] =
            sliding_count(rule, spatial_sliding(rule, &convolution, n),
                          rule_extent(rule, INPUT, convolution.input[SPATIAL + n]));
}

/* The kernel. All three arrays are first transposed to the order of their layouts. */

static void add_result_loops(Products *products, const Convolution *convolution,
                             const Sliding *slidings)
{
    const Array *sums = products->arrays[SUMS];
    const Array *input = products->arrays[LEFT_FACTORS];
    const Array *kernel = products->arrays[RIGHT_FACTORS];
    int64_t groups = convolution->feature_groups * convolution->batch_groups;
    int64_t outputs = sums->extents[FEATURE] / groups;
    size_t split = convolution->batch_groups > 1 ? BATCH : FEATURE;
    products_loop(products, groups,
                  (int64_t[]){outputs * sums->strides[FEATURE],
                              input->extents[split] / groups * input->strides[split],
                              outputs * kernel->strides[BATCH]});
    products_loop(products, sums->extents[BATCH],
                  (int64_t[]){sums->strides[BATCH], input->strides[BATCH], 0});
    for (size_t axis = SPATIAL; axis < sums->rank; axis++) {
        int64_t extent = sums->extents[axis];
        int64_t step = stride_by(extent, slidings[axis - SPATIAL].stride, input->strides[axis]);
        products_loop(products, extent, (int64_t[]){sums->strides[axis], step, 0});
    }
    products_loop(products, outputs,
                  (int64_t[]){sums->strides[FEATURE], 0, kernel->strides[BATCH]});
}

static void add_window_loops(Products *products, const Sliding *slidings)
{
    const Array *input = products->arrays[LEFT_FACTORS];
    const Array *kernel = products->arrays[RIGHT_FACTORS];
    Integers reversed = op_integers(products->eval->op, "window_reversal");
    for (size_t n = 0; SPATIAL + n < kernel->rank; n++) {
        int64_t size = kernel->extents[SPATIAL + n];
        int64_t step = stride_by(size, slidings[n].window_dilation, input->strides[SPATIAL + n]);
        if (reversed.count > 0 && reversed.items[n]) {
            products->offsets[LEFT_FACTORS] += (size - 1) * step;
            step = -step;
        }
        products_loop(products, size, (int64_t[]){0, step, kernel->strides[SPATIAL + n]});
    }
    products_loop(products, kernel->extents[FEATURE],
                  (int64_t[]){0, input->strides[FEATURE], kernel->strides[FEATURE]});
}

static void eval_convolution(Eval *eval, Rule *rule)
{
    Context *context = eval->context;
    Convolution convolution = convolution_of(eval->op);
    Sliding slidings[MAX_RANK];
    for (size_t n = 0; n < convolution.spatial_rank; n++)
        slidings[n] = spatial_sliding(rule, &convolution, n);
    Products products =
        products_start(rule, operand_array(eval, INPUT), operand_array(eval, KERNEL));
    Array **arrays = products.arrays;
    Array *sums = arrays[SUMS];
    Array *base = sliding_base(rule, arrays[LEFT_FACTORS],
                               (Integers){convolution.input + SPATIAL, convolution.spatial_rank},
                               slidings, array_nth(context, sums, 0));
    arrays[SUMS] = array_transpose(context, sums, convolution.output);
    arrays[LEFT_FACTORS] = array_transpose(context, base, convolution.input);
    arrays[RIGHT_FACTORS] = array_transpose(context, arrays[RIGHT_FACTORS], convolution.kernel);
    add_result_loops(&products, &convolution, slidings);
    add_window_loops(&products, slidings);
    products_add(&products);
    arrays[SUMS] = sums;
    eval_return(eval, products_total(&products));
}

static void verify_convolution(Verify *verify, const Op *op)
{
    size_t rank = op_axes(op, "input").count;
    require_permutation(verify, "the input's layout", op_axes(op, "input"), rank);
    require_permutation(verify, "the kernel's layout", op_axes(op, "kernel"), rank);
    require_permutation(verify, "the output's layout", op_axes(op, "output"), rank);
    require_rank(verify, "the input", op->operands[INPUT]->type, rank);
    require_rank(verify, "the kernel", op->operands[KERNEL]->type, rank);
    require_rank(verify, "the result", op_type(op), rank);
    Convolution convolution = convolution_of(op);
    REQUIRE(verify, smaller(convolution.feature_groups, convolution.batch_groups) == 1,
            "expects positive group counts, of which at most one is above 1");
    require_like_elements(verify, op->operands[INPUT]->type, op->operands[KERNEL]->type);
    verify_precision(verify, op);
    verify_sliding(verify, convolution.spatial_rank,
                   (const char *[]){"window_strides", "lhs_dilation", "rhs_dilation", NULL});
    size_t reversals = op_integers(op, "window_reversal").count;
    if (reversals > 0)
        require_count(verify, "reversals", reversals, convolution.spatial_rank);
    if (op->operand_count > PADDING)
        require_integers(verify, "the padding", op->operands[PADDING]->type,
                         (Integers){(int64_t[]){(int64_t)convolution.spatial_rank, 2}, 2});
}

static bool fix_padding(Rewriter *rewriter, Op *op)
{
    Integers pairs;
    if (!known_elements(rewriter->eval, PADDING, &pairs))
        return false;
    Draft *draft = draft_static_form(rewriter, op, "stablehlo.convolution", PADDING);
    draft_attr(draft, "padding", padding_attr(rewriter->context, pairs));
    return replace_op_with(rewriter, op, draft);
}

/* `{stride = [2], pad = [[0, 1]], reverse = [true]}`. The hook's fields are in this order. */

static const char *const window_keys[] = {"stride", "pad", "lhs_dilate", "rhs_dilate", "reverse"};
enum { PAD_KEY = 1, REVERSE_KEY = 4 };

static void parse_window_item(Parser *parser, size_t key, IntegerList *items)
{
    Arena *scratch = &parser->context->scratch;
    if (key == PAD_KEY) {
        const char *start = parser->at;
        Integers pair = parse_integer_list(parser);
        if (pair.count != 2)
            parse_fail_at(parser, start, "expected a low and a high padding");
        LIST_PUSH(scratch, items, pair.items[0]);
        LIST_PUSH(scratch, items, pair.items[1]);
    } else if (key == REVERSE_KEY) {
        LIST_PUSH(scratch, items, (int64_t)parse_number(parser, type_bool(parser->context)).word);
    } else {
        LIST_PUSH(scratch, items, parse_integer(parser));
    }
}

static const Attr *parse_window_list(Parser *parser, size_t key)
{
    Context *context = parser->context;
    IntegerList items = {0};
    for (expect(parser, "["); list_continues(parser, items.count, "]");)
        parse_window_item(parser, key, &items);
    if (key == PAD_KEY)
        return padding_attr(context, LIST_AS(Integers, items));
    return attr_dense_array(context, type_integer(context, key == REVERSE_KEY ? 1 : 64),
                            LIST_AS(Integers, items));
}

static void parse_window(Parser *parser, Draft *draft, const char *const *fields)
{
    for (expect(parser, "{"); !take(parser, "}"); take(parser, ",")) {
        size_t key = 0;
        while (draft_find_attr(draft, fields[key]) || !take(parser, window_keys[key]))
            if (++key == COUNT_OF(window_keys))
                parse_expected(parser, "another field of the window");
        expect(parser, "=");
        draft_attr(draft, fields[key], parse_window_list(parser, key));
    }
}

static void put_window_list(Printer *printer, size_t key, const Attr *list)
{
    size_t count = key == PAD_KEY ? (size_t)list->type->extents[0] : list->integers.count;
    for (int64_t i = 0; i < (int64_t)count; i++) {
        put_separator(printer->text, (size_t)i);
        if (key == PAD_KEY)
            print(printer, "[%d, %d]", array_nth(printer->context, list->value.array, 2 * i).word,
                  array_nth(printer->context, list->value.array, 2 * i + 1).word);
        else if (key == REVERSE_KEY)
            put(printer->text, list->integers.items[i] ? "true" : "false");
        else
            put_signed(printer->text, list->integers.items[i]);
    }
}

static void print_window(Printer *printer, const Op *op, const char *const *fields)
{
    print(printer, "{");
    for (size_t key = 0, count = 0; key < COUNT_OF(window_keys); key++) {
        const Attr *list = op_attr(op, fields[key]);
        if (!list)
            continue;
        put_separator(printer->text, count++);
        print(printer, "%s = [", window_keys[key]);
        put_window_list(printer, key, list);
        print(printer, "]");
    }
    print(printer, "}");
}

static const Hook window_hook = {"window", parse_window, print_window};

#define CONVOLUTION_ATTRIBUTES                                                           \
    "dimension_numbers: any, window_strides?: i64_array, lhs_dilation?: i64_array, "     \
    "rhs_dilation?: i64_array, window_reversal?: bool_array, feature_group_count: i64, " \
    "batch_group_count: i64, precision_config?: [precision]"

static const Form convolution_form = {
    .operands = "lhs: ranked_tensor, rhs: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes = CONVOLUTION_ATTRIBUTES ", padding?: dense",
    .enums = ENUMS(&precision_enum),
    .format = "($lhs, $rhs) dim_numbers = @layouts($dimension_numbers), window = "
              "@window($window_strides, $padding, $lhs_dilation, $rhs_dilation, "
              "$window_reversal)" ALL_TYPES,
    .hooks = HOOKS(&layouts_hook, &window_hook),
    .complete = decode_layouts,
};

static const Form dynamic_conv_form = {
    .operands = "lhs: ranked_tensor, rhs: ranked_tensor, d_padding: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes = CONVOLUTION_ATTRIBUTES,
    .enums = ENUMS(&precision_enum),
    .complete = decode_layouts,
};

#define CONVOLUTION PURE, RULED(verify_convolution, convolution_rule, eval_convolution)

const OpDef hlo_convolution_rows[] = {
    {"stablehlo.convolution", &convolution_form, CONVOLUTION},
    {"stablehlo.dynamic_conv", &dynamic_conv_form, CONVOLUTION, .rewrite = fix_padding},
    {0},
};
