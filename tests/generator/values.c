/* Finds or makes the values that templates ask for, and prints them. */
#include <fnmatch.h>
#include <stdlib.h>

#include "tests/generator/writer.h"

static const char *integer_literal(Writer *writer, int width)
{
    int64_t least = INT64_MIN >> (64 - smaller(width, 64));
    int64_t choices[] = {0,
                         1,
                         1,
                         2,
                         3,
                         4,
                         -1,
                         -2,
                         7,
                         8,
                         16,
                         least,
                         ~least,
                         least / 2,
                         ~least / 2 + (int64_t)below(writer, 3),
                         (int64_t)below(writer, 40),
                         (int64_t)next_random(&writer->random)};
    int64_t value = choices[below(writer, COUNT_OF(choices))];
    if (width == 1)
        return value & 1 ? "1" : "0";
    return formatted(writer, "%lld",
                     (long long)(value < least || value > ~least ? value % least : value));
}

const char *literal(Writer *writer, const char *type)
{
    static const char *const reals[] = {"0.0", "-0.0", "1.0",  "-1.0",
                                        "2.0", "0.5",  "3.25", "100.0"};
    if (type[0] != 'i')
        return reals[below(writer, COUNT_OF(reals))];
    return integer_literal(writer, is_digit(type[1]) ? (int)strtol(type + 1, NULL, 10) : 64);
}

/* What to write for a type that matches a pattern. The first that fits is taken. */
typedef struct Recipe {
    const char *pattern, *template;
} Recipe;

static const Recipe makers[] = {
    {"*strided*", "%=($T) = memref.cast %(memref<4x$S>) : memref<4x$S> to $T"},
    {"memref<[?]x*", "%=($T) = memref.cast %(memref<4x$S>) : memref<4x$S> to $T"},
    {"memref<*", "~m:($T) = memref.`alloc|!alloca`() : $T\n"
                 "`|||||// `linalg.fill ins(%($S) : $S) outs(~m : $T)"},
    {"tensor<[?]xindex>",
     "~c = shape.const_shape [`1|$A`, `1|$B`] : tensor<2xindex>\n"
     "%=($T) = `tensor.cast ~c : tensor<2xindex> to|shape.shape_of %($G) : $G ->|"
     "shape.shape_of %($G) : $G ->|shape.shape_of %($R) : $R ->` $T"},
    {"tensor<[?]xi*", "%=($T) = tensor.cast %(tensor<4x$S>) : tensor<4x$S> to $T"},
    {"tensor<*[?]*", "%=($T) = tensor.cast %(tensor<$Ax$Bx$S>) : tensor<$Ax$Bx$S> to $T"},
    {"tensor<1xi*",
     "~n = arith.index_cast %[`3|5`] : index to $S\n%=($T) = tensor.from_elements ~n : $T"},
    {"tensor<*", "%=($T) = `arith.constant dense<$3>|arith.constant dense<$0>|tensor.splat %($S)|"
                 "tensor.from_elements $2|tensor.from_elements $2` : $T"},
    {"vector<*", "%=($T) = `arith.constant dense<$3> :|arith.constant dense<$0> :|"
                 "vector.broadcast %($S) : $S to|vector.from_elements $2 :` $T"},
    {"complex<*", "%=($T) = complex.create %($F), %($F) : $T"},
    {"!shape.size", "%=($T) = shape.`const_size 0|const_size 1|const_size 3|index_to_size %[5]`"},
    {"!shape.shape", "%=($T) = shape.`const_shape [] : $T|const_shape [1, $B] : $T|"
                     "shape_of %($G) : $G -> $T|from_extents %[3], %[3] : index, index|"
                     "from_extent_tensor %(tensor<?xindex>) : tensor<?xindex>`"},
    {"*", "%=($T) = arith.constant $0 : $T"},
};

#define PRINT(type, op) "~p = " op "\nvector.print ~p : " type

static const Recipe showers[] = {
    {"[ifbv]*", "vector.print $O : $T"},
    {"complex<*", PRINT("$F", "complex.`re|im` $O : $T")},
    {"!shape.size", PRINT("index", "shape.size_to_index $O : $T")},
    {"!shape.shape", "~n = shape.num_elements $O : $T -> !shape.size\n" PRINT(
                         "index", "shape.size_to_index ~n : !shape.size")},
    {"tensor<[?]xindex>", PRINT("index", "shape.`rank|num_elements` $O : $T -> index")},
    {"*strided*", PRINT("$S", "memref.load $O[%[1]] : $T")},
    {"*<?x?x[if]*", PRINT("vector<$Ax$Bx$S>",
                          "vector.transfer_read $O[%[1], %[1]], %($S) : $T, vector<$Ax$Bx$S>")},
    {"*<?x[if]*", PRINT("vector<4x$S>", "vector.transfer_read $O[%[1]], %($S) : $T, vector<4x$S>")},
    {"*", ""},
};

const char *scalar_of(Writer *writer, const char *type)
{
    const char *start = strchr(type, '<');
    start = start ? start + 1 + strspn(start + 1, "0123456789?x") : type;
    return formatted(writer, "%.*s", (int)strcspn(start, ",>"), start);
}

static void follow_recipe(Writer *writer, const Recipe *recipe, Variable subject)
{
    while (fnmatch(recipe->pattern, subject.type, 0) != 0)
        recipe++;
    write_about(writer, recipe->template, subject);
}

void show_value(Writer *writer, Variable value)
{
    follow_recipe(writer, showers, value);
}

static const char *make_value(Writer *writer, const char *type)
{
    follow_recipe(writer, makers, (Variable){.type = type});
    uint32_t made = writer->scope.count - 1;
    while (strcmp(writer->scope.items[made].type, type) != 0)
        made--;
    return writer->scope.items[made].name;
}

/* Recent values are favoured, which makes chains. */
const char *value_of(Writer *writer, const char *type)
{
    const char *found = NULL;
    bool wants_new =
        one_in(&writer->random, strchr(type, '<') ? 12 : (writer->favours_constants ? 2 : 5));
    for (uint32_t i = writer->scope.count; !wants_new && i-- > 0;) {
        if (strcmp(writer->scope.items[i].type, type) != 0)
            continue;
        found = writer->scope.items[i].name;
        if (below(writer, 5) < 2)
            break;
    }
    return found ? found : make_value(writer, type);
}

const char *index_below(Writer *writer, const char *bound)
{
    bool is_constant = is_digit(bound[0]);
    if (is_constant && !one_in(&writer->random, writer->favours_constants ? 10 : 2))
        write_template(writer, formatted(writer, "%%=(index) = arith.constant %zu : index",
                                         below(writer, strtoul(bound, NULL, 10))));
    else if (!writer->for_runner && one_in(&writer->random, 60))
        return value_of(writer, "index");
    else if (is_constant)
        write_template(writer, formatted(writer,
                                         "~n = arith.constant %s : index\n"
                                         "%%=(index) = arith.remui %%(index), ~n : index",
                                         bound));
    else
        write_template(writer,
                       formatted(writer, "%%=(index) = arith.remui %%(index), %s : index", bound));
    return LIST_LAST(writer->scope).name;
}
