/* Programs of nothing but index arithmetic, loops, conditions and accesses. They are meant for an
 * index of a few bits, where sums wrap all the time and a few inputs come near every case. */
#include "attrs/support/random.h"
#include "tests/generator/generator.h"

enum { MOST_NAMES = 512, DEEPEST = 3 };

typedef struct Author {
    Text text;
    uint64_t random;
    /* The numbers of the indices that are in scope. */
    unsigned scope[MOST_NAMES];
    size_t count;
    unsigned next_name, depth;
    int budget;
    /* A program that cannot fail shows all of what `fold` has changed. */
    bool may_fail;
} Author;

#define PICK(author, ...)                                            \
    ({                                                               \
        static const char *const choices[] = {__VA_ARGS__};          \
        choices[random_below(&(author)->random, COUNT_OF(choices))]; \
    })

/* The first names are the parameters, extents and constants that every program starts with. */
enum { EXTENT = 2, ZERO = 5, ONE = 6, FIXED_NAMES = 11 };

/* Recent values are the likeliest, so that they come to depend on one another. */
static unsigned any_index(Author *author)
{
    size_t reach = one_in(&author->random, 2) ? 4 : author->count;
    return author->scope[author->count - 1 - random_below(&author->random, reach)];
}

static unsigned small_constant(Author *author)
{
    return ONE + (unsigned)random_below(&author->random, 4);
}

static unsigned any_bound(Author *author)
{
    return one_in(&author->random, 2) ? EXTENT + (unsigned)random_below(&author->random, 3)
                                      : any_index(author);
}

static unsigned any_amount(Author *author)
{
    return one_in(&author->random, 2) ? small_constant(author) : any_index(author);
}

static unsigned enter(Author *author, unsigned name)
{
    return author->scope[author->count++] = name;
}

static unsigned write_binary(Author *author, const char *op, unsigned a, unsigned b,
                             const char *flags)
{
    put_format(&author->text, "%%v%u = arith.%s %%v%u, %%v%u %s: index\n", author->next_name, op, a,
               b, flags);
    return enter(author, author->next_name++);
}

static unsigned write_sum(Author *author, unsigned a, unsigned b)
{
    const char *op = PICK(author, "addi", "addi", "addi", "subi", "subi", "muli");
    return write_binary(author, op, a, b, one_in(&author->random, 6) ? "overflow<nsw> " : "");
}

static unsigned write_comparison(Author *author, unsigned a, unsigned b)
{
    put_format(
        &author->text, "%%p%u = arith.cmpi %s, %%v%u, %%v%u : index\n", author->next_name,
        PICK(author, "slt", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge", "eq", "ne"), a,
        b);
    return author->next_name++;
}

static unsigned write_condition(Author *author)
{
    unsigned a = any_index(author);
    unsigned first =
        write_comparison(author, a, one_in(&author->random, 5) ? ZERO : any_bound(author));
    if (!one_in(&author->random, 4))
        return first;
    unsigned second = write_condition(author);
    put_format(&author->text, "%%p%u = arith.%s %%p%u, %%p%u : i1\n", author->next_name,
               PICK(author, "andi", "andi", "ori", "xori"), first, second);
    return author->next_name++;
}

static void write_arithmetic(Author *author)
{
    unsigned a = any_index(author);
    unsigned b = any_amount(author);
    switch (random_below(&author->random, 8)) {
    case 0:
        write_binary(author, PICK(author, "minsi", "maxsi", "minui", "maxui", "andi"), a, b, "");
        break;
    case 1:
        b = author->may_fail ? b : small_constant(author);
        write_binary(author,
                     PICK(author, "divsi", "divui", "remsi", "remui", "floordivsi", "ceildivsi",
                          "ceildivui", "shli", "shrsi", "shrui"),
                     a, b, "");
        break;
    case 2: {
        unsigned condition = write_condition(author);
        put_format(&author->text, "%%v%u = arith.select %%p%u, %%v%u, %%v%u : index\n",
                   author->next_name, condition, a, b);
        enter(author, author->next_name++);
        break;
    }
    case 3:
        put_format(&author->text, "%%v%u = affine.%s(%%v%u, %%v%u)\n", author->next_name,
                   PICK(author, "min affine_map<(a, b) -> (b - a, 2)>",
                        "min affine_map<(a, b) -> (a + 4, b, 7)>",
                        "max affine_map<(a, b) -> (a - 1, b, 0)>",
                        "min affine_map<(a, b) -> ((a floordiv 2) * 2, b + a mod 4)>"),
                   a, any_bound(author));
        enter(author, author->next_name++);
        break;
    default:
        write_sum(author, a, b);
    }
}

static void write_cast(Author *author)
{
    unsigned name = author->next_name++;
    const char *type = PICK(author, "i3", "i4", "i8");
    put_format(&author->text, "%%n%u = arith.index_cast %%v%u : index to %s\n", name,
               any_index(author), type);
    put_format(&author->text, "%%v%u = arith.%s %%n%u : %s to index\n", name,
               PICK(author, "index_cast", "index_castui"), name, type);
    enter(author, name);
}

static void write_access(Author *author)
{
    unsigned name = author->next_name++;
    unsigned a = any_index(author);
    unsigned b = any_index(author);
    Text *text = &author->text;
    switch (random_below(&author->random, 8)) {
    case 0:
        put_format(text, "%%x%u = tensor.extract %%t[%%v%u, %%v%u] : tensor<?x?xi8>\n", name, a, b);
        break;
    case 1:
        put_format(text,
                   "%%x%u = memref.subview %%m[%%v%u] [%%v%u] [1] : memref<?xi8> to "
                   "memref<?xi8, strided<[1], offset: ?>>\n"
                   "%%v%u = memref.dim %%x%u, %%v%d : memref<?xi8, strided<[1], offset: ?>>\n",
                   name, a, b, name, name, ZERO);
        enter(author, name);
        break;
    case 2:
        put_format(
            text,
            "%%k%u = vector.create_mask %%v%u : vector<2xi1>\nvector.print %%k%u : vector<2xi1>\n"
            "vector.maskedstore %%m[%%v%u], %%k%u, %%pair : memref<?xi8>, vector<2xi1>, "
            "vector<2xi8>\n",
            name, a, name, b, name);
        break;
    default:
        put_format(text, "%%x%u = memref.load %%m[%%v%u] : memref<?xi8>\n", name, a);
    }
}

static void write_statement(Author *author);

/* The caller leaves the scope. */
static void write_body(Author *author)
{
    author->depth++;
    for (size_t n = 1 + random_below(&author->random, 5); n > 0 && author->budget > 0; n--)
        write_statement(author);
    author->depth--;
}

/* What a loop or a branch passes on for a value: often that value, moved a little. */
static unsigned write_successor(Author *author, unsigned value)
{
    if (one_in(&author->random, 4))
        return one_in(&author->random, 2) ? value : any_index(author);
    return write_sum(author, value, any_amount(author));
}

static void write_branch(Author *author)
{
    unsigned condition = write_condition(author);
    unsigned result = author->next_name++;
    unsigned passed = any_index(author);
    size_t count = author->count;
    put_format(&author->text, "%%v%u = scf.if %%p%u -> index {\n", result, condition);
    for (int side = 0; side < 2; side++) {
        write_body(author);
        unsigned yielded = write_successor(author, passed);
        put_format(&author->text, "scf.yield %%v%u : index\n}%s\n", yielded, side ? "" : " else {");
        author->count = count;
    }
    enter(author, result);
}

static unsigned any_start(Author *author)
{
    return one_in(&author->random, 2) ? ZERO : any_index(author);
}

static void write_for(Author *author)
{
    unsigned result = author->next_name;
    unsigned lower = any_start(author);
    unsigned upper = any_bound(author);
    unsigned step = one_in(&author->random, 2) ? ONE : small_constant(author);
    unsigned start = any_start(author);
    size_t count = author->count;
    author->next_name += 3;
    put_format(&author->text,
               "%%v%u = scf.for %s%%v%u = %%v%u to %%v%u step %%v%u iter_args(%%v%u = %%v%u) -> "
               "index {\n",
               result, one_in(&author->random, 10) ? "unsigned " : "", result + 1, lower, upper,
               step, result + 2, start);
    enter(author, result + 2);
    enter(author, result + 1);
    write_body(author);
    unsigned yielded = write_successor(author, result + 2);
    put_format(&author->text, "scf.yield %%v%u : index\n}\n", yielded);
    author->count = count;
    enter(author, result);
}

/* Its test is at the top, or at the bottom as an optimiser leaves it. */
static void write_while(Author *author)
{
    unsigned name = author->next_name;
    unsigned counter = name + 2;
    unsigned sum = name + 3;
    unsigned bound = any_bound(author);
    unsigned start = any_start(author);
    bool is_rotated = one_in(&author->random, 3);
    size_t count = author->count;
    author->next_name += 6;
    put_format(&author->text,
               "%%v%u, %%v%u = scf.while (%%v%u = %%v%u, %%v%u = %%v%u) : (index, index) -> "
               "(index, index) {\n",
               name, name + 1, counter, start, sum, any_start(author));
    for (int is_after = 0; is_after < 2; is_after++) {
        enter(author, sum);
        enter(author, counter);
        if (is_after != is_rotated) {
            write_body(author);
            sum = write_successor(author, sum);
            counter = write_sum(author, counter, small_constant(author));
        }
        if (is_after) {
            put_format(&author->text, "scf.yield %%v%u, %%v%u : index, index\n}\n", counter, sum);
        } else {
            unsigned condition = write_comparison(author, counter, bound);
            put_format(&author->text,
                       "scf.condition(%%p%u) %%v%u, %%v%u : index, index\n} do {\n"
                       "^bb0(%%v%u: index, %%v%u: index):\n",
                       condition, counter, sum, name + 4, name + 5);
        }
        author->count = count;
        counter = name + 4;
        sum = name + 5;
    }
    enter(author, name);
    enter(author, name + 1);
}

static void write_statement(Author *author)
{
    static void (*const nests[])(Author *) = {write_branch, write_branch, write_for, write_for,
                                              write_while};
    size_t kind = random_below(&author->random, 20);
    author->budget--;
    if (kind < 5 && author->depth < DEEPEST) {
        nests[kind](author);
    } else if (kind < 8 && author->may_fail) {
        write_access(author);
    } else if (kind < 12) {
        unsigned condition = write_condition(author);
        bool asserts = author->may_fail && one_in(&author->random, 4);
        put_format(&author->text, asserts ? "cf.assert %%p%u, \"\"\n" : "vector.print %%p%u : i1\n",
                   condition);
    } else {
        (kind == 12 ? write_cast : write_arithmetic)(author);
        put_format(&author->text, "vector.print %%v%u : index\n", any_index(author));
    }
}

String generate_loops(Context *context, uint64_t seed)
{
    static const int constants[] = {0, 1, 2, 3, 4, -1};
    Author author = {text_in(&context->scratch), seed, .next_name = FIXED_NAMES, .budget = 24,
                     .may_fail = seed % 3 > 0};
    put_format(&author.text,
               "func.func @f_%llu(%%v0: index, %%v1: index, %%m: memref<?xi8>, "
               "%%t: tensor<?x?xi8>) {\n%%pair = arith.constant dense<1> : vector<2xi8>\n",
               (unsigned long long)seed);
    for (unsigned i = 0; i < COUNT_OF(constants); i++)
        put_format(&author.text, "%%v%u = arith.constant %d : index\n", ZERO + i, constants[i]);
    put_format(&author.text,
               "%%v2 = memref.dim %%m, %%v%d : memref<?xi8>\n"
               "%%v3 = tensor.dim %%t, %%v%d : tensor<?x?xi8>\n"
               "%%v4 = tensor.dim %%t, %%v%d : tensor<?x?xi8>\n",
               ZERO, ZERO, ONE);
    for (unsigned name = FIXED_NAMES; name-- > 0;)
        enter(&author, name);
    while (author.budget > 0)
        write_statement(&author);
    put(&author.text, "return\n}\n");
    return text_string(&author.text);
}
