/* Statements on scalars and for control, and the choice among all the families. */
#include "tests/generator/families.h"
#include "tests/generator/writer.h"

#define FLAGS " `||||overflow<nsw>|overflow<nuw>|overflow<nsw, nuw>`"
#define UNDOER "`addi|subi|subi|xori|andi|ori|minsi|maxsi|maxui`"

static const char *const integers[] = {
    "%=($L) = arith.`addi|addi|subi|muli` %($L), %($L)" FLAGS " : $L",
    "%=($L) = arith.`addi|subi|muli|andi|ori|xori` %($L), %($L) : $L",
    "%=($L) = arith.`andi|ori|xori|minsi|maxsi|minui|maxui` %($L), %($L) : $L",
    "~o = arith.constant `1|1|2|0` : $E\n"
    "~d = arith.`ori|maxui` %($E), ~o : $E\n"
    "%=($E) = arith.`divsi|divui|remsi|remui|ceildivsi|ceildivui|floordivsi` %($E), ~d : $E",
    "~d = arith.constant `2|3|4|8|-1|-4` : index\n"
    "%=(index) = arith.`divsi|divui|remsi|remui|ceildivsi|floordivsi` %(index), ~d : index",
    "~m = arith.constant `1|3` : $E\n"
    "~s = arith.andi `~m|%($E)`, ~m : $E\n"
    "%=($E) = arith.`shli|shrsi|shrui` %($E), ~s : $E",
    "%=($E) = arith.shli %($E), %($E)" FLAGS " : $E",
    "%=(i1) = arith.cmpi " PREDICATE ", %($I), %($I) : $I",
    "%=(i1) = arith.cmpi " PREDICATE ", %($I), %($I) : $I",
    "%=($X) = arith.select %(i1), %($X), %($X) : $X",
    "~a:($I) = arith.addi %($I), %($I) : $I\n"
    "~b:($I) = arith.xori %($I), %($I) : $I\n"
    "~c = arith.cmpi " PREDICATE ", ~a, ~b : $I\n"
    "%=($I) = arith.select ~c, `~a, ~b|~b, ~a` : $I",
    "%=($W) = arith.`extsi|extui` %($N) : $N to $W",
    "%=($E) = arith.`extsi|extui` %(i1) : i1 to $E",
    "%=($N) = arith.trunci %($W)" FLAGS " : $W to $N",
    "%=(i1) = arith.trunci %($E) : $E to i1",
    "%=(index) = arith.`index_cast|index_castui` %($E) : $E to index",
    "%=($E) = arith.`index_cast|index_castui` %(index) : index to $E",
    "%=($E), %=($E) = arith.`mulsi_extended|mului_extended` %($E), %($E) : $E",
    "%=($E), %=(i1) = arith.addui_extended %($E), %($E) : $E, i1",
    "%=($E) = math.`absi|ctlz|cttz|ctpop` %($E) : $E",
    "%=(index) = index.`add|sub|mul|and|or|xor|maxs|maxu|mins|minu` %(index), %(index)",
    "%=(i1) = index.cmp " PREDICATE "(%(index), %(index))",
    "%=($E) = index.`casts|castu` %(index) : index to $E",
    "%=(index) = `index.sizeof|index.constant 4294967297|index.constant -3`",
    "%=(index) = index.`casts|castu` %($E) : $E to index",
    /* MLIR's lowering of `ceildivs` has the wrong sign on the least index. */
    "~d = index.constant `2|3|-4|4294967296`\n"
    "%=(index) = index.`divs|divu|rems|remu|!ceildivs|ceildivu|floordivs` %(index), ~d",
    "%=(index) = index.`shl|shrs|shru` %(index), %[40]",
    "!~c = builtin.unrealized_conversion_cast %($E) : $E to u$E\n"
    "%=($E) = builtin.unrealized_conversion_cast ~c : u$E to $E",
    NULL,
};

/* Ops that undo one another, or only seem to. */
static const char *const inverses[] = {
    "~a:($I) = arith.addi %($I), %($I) : $I\n"
    "~b:($I) = arith.xori %($I), %($I) : $I\n"
    "~c = arith." UNDOER " `~a, ~b|~b, ~a` : $I\n"
    "~d:($I) = arith." UNDOER " `~a, ~c|~c, ~a` : $I\n"
    "vector.print ~d : $I",
    NULL,
};

static const char *const floats[] = {
    "%=($F) = arith.`addf|subf|mulf|divf|maximumf|minimumf|maxnumf|minnumf` %($F), %($F) : $F",
    "%=($F) = `arith.negf|math.absf|math.floor|math.ceil|math.sqrt|math.roundeven` %($F) : $F",
    "%=(i1) = arith.cmpf `oeq|ogt|ole|one|ord|ueq|ult|uge|une|uno`, %($F), %($F) : $F",
    "%=($F) = arith.`sitofp|uitofp` %($E) : $E to $F",
    "%=($E) = arith.`fptosi|fptoui` %($F) : $F to $E",
    "%=(complex<$F>) = complex.`add|sub` %(complex<$F>), %(complex<$F>) : complex<$F>",
    "%=(complex<$F>) = complex.`neg|conj` %(complex<$F>) : complex<$F>",
    "%=($F) = complex.`re|im` %(complex<$F>) : complex<$F>",
    "%=(f32) = arith.bitcast %(i32) : i32 to f32",
    "!%=(i32) = arith.bitcast %(f32) : f32 to i32",
    "%=(f64) = arith.extf %(f32) : f32 to f64",
    "%=(f32) = arith.truncf %(f64) : f64 to f32",
    "!%=(f16) = arith.truncf %(f32) `|downward|toward_zero` : f32 to f16",
    "!%=(f32) = arith.extf %(f16) : f16 to f32",
    "!%=(complex<$F>) = complex.constant [`0.0|1.0` : $F, `0.0|-0.0|1.0` : $F] : complex<$F>",
    NULL,
};

static const char *const effects[] = {
    "vector.print %($P) : $P",
    "vector.print %($P) : $P",
    "~i = arith.index_cast %($E) : $E to index\nvector.print ~i : index",
    NULL,
};

static const char *const failures[] = {
    "~c = arith.cmpi `ne|ne|sle|uge`, %($I), %($I) : $I\ncf.assert ~c, \"generated\"",
    "%=($S) = ub.poison : $S",
    /* Poison that `fold` turns into a number, which must not make its users fail. */
    ("~k = arith.constant `4611686018427387904|9223372036854775807` : index\n"
     "~a = arith.addi %(index), ~k overflow<nsw> : index\n"
     "%=(index) = arith.subi ~a, ~k : index"),
    "~p = ub.poison : $I\n%=($I) = arith.select %(i1), ~p, %($I) : $I",
    NULL,
};

static const char *const conditionals[] = {
    "scf.if %(i1) {\n...\n}",
    "%=($X), %=($Y) = scf.if %(i1) -> ($X, $Y) {\n...\nscf.yield %($X), %($Y) : $X, $Y\n"
    "} else {\n...\nscf.yield %($X), %($Y) : $X, $Y\n}",
    "~c:(i1) = arith.cmpi " PREDICATE ", %($I), %($I) : $I\n"
    "%=($I) = scf.if ~c -> $I {\n...\nscf.yield %($I) : $I\n} else {\n...\nscf.yield %($I) : $I\n}",
    /* MLIR's lowering looks at only 32 bits of the index. */
    "!%=($I) = scf.index_switch %(index) -> $I case `0|-1|4294967296` {\nscf.yield %($I) : $I\n"
    "} default {\n...\nscf.yield %($I) : $I\n}",
    "%=($X) = scf.index_switch `%[4]|%[9]` -> $X case `0|2` {\n...\nscf.yield %($X) : $X\n"
    "} case 1 {\nscf.yield %($X) : $X\n} default {\n...\nscf.yield %($X) : $X\n}",
    "%=($S) = scf.execute_region -> $S {\n"
    "~m:(memref<4x$E>) = memref.alloc() : memref<4x$E>\n"
    "linalg.fill ins(%($E) : $E) outs(~m : memref<4x$E>)\n...\n"
    "memref.dealloc ~m : memref<4x$E>\n"
    "scf.yield %($S) : $S\n}",
    NULL,
};

/* An odd step meets every bound in the end. */
#define COUNTER_LIMITS                           \
    "~s = arith.constant `1|1|-1|3` : i4\n"      \
    "~l = arith.constant `0|0|1|7|-8|-1` : i4\n" \
    "~u = arith.index_cast `%(index)|%[6]` : index to i4\n"
#define NEXT_COUNT(counter) \
    "~n = arith.`addi|addi|subi` " counter ", ~s `|||overflow<nsw>|overflow<nuw>` : i4\n"
#define GOES_ON "`slt|slt|ult|sgt|ugt|ne`"

#define COUNTING_BLOCKS(predicates, successors)                         \
    COUNTER_LIMITS                                                      \
    "%=(index), %=($Y) = scf.execute_region -> (index, $Y) {\n"         \
    "cf.br ^head(~l, %($Y) : i4, $Y)\n"                                 \
    "^head(~i: i4, ~a:($Y): $Y):\n"                                     \
    "~c = arith.cmpi " predicates ", ~i, ~u : i4\n"                     \
    "cf.cond_br ~c, " successors "\n"                                   \
    "^body:\n"                                                          \
    "~b = scf.execute_region -> $Y {\n"                                 \
    "%:(index) = arith.`index_cast|index_castui` ~i : i4 to index\n"    \
    "...\nscf.yield `~a|%($Y)` : $Y\n}\n" NEXT_COUNT(                   \
        "~i") "cf.br ^head(~n, ~b : i4, $Y)\n"                          \
              "^end:\n"                                                 \
              "~r = arith.`index_cast|index_castui` ~i : i4 to index\n" \
              "scf.yield ~r, ~a : index, $Y\n}"

static const char *const loops[] = {
    COUNTER_LIMITS
    "~r, %=($Y) = scf.while (~i = ~l, ~a = %($Y)) : (i4, $Y) -> (i4, $Y) {\n"
    "~c = arith.cmpi " GOES_ON ", ~i, ~u : i4\n"
    "scf.condition(~c) ~i, ~a : i4, $Y\n"
    "} do {\n^entry(~j: i4, ~b:($Y): $Y):\n"
    "%:(index) = arith.`index_cast|index_castui` ~j : i4 to index\n"
    "...\n" NEXT_COUNT("~j") "scf.yield ~n, `~b|%($Y)` : i4, $Y\n}\n"
                             "%=(index) = arith.`index_cast|index_castui` ~r : i4 to index",
    COUNTING_BLOCKS(GOES_ON, "^body, ^end"),
    COUNTING_BLOCKS("`sge|uge|sle|eq`", "^end, ^body"),
    /* Each carried value is still needed after its successor has been computed. */
    STEP "%=($I), %=($I) = scf.for ~i = %[2] to %[6] step ~s "
         "iter_args(~a:($I) = %($I), ~b:($I) = %($I)) -> ($I, $I) {\n...\n"
         "~x = " COMBINER " `~a|~b`, %($I) : $I\n"
         "~y = arith.subi `~a|~b`, %($I) : $I\n"
         "scf.yield `~x, ~y|~y, ~x|~b, ~x|~x, ~a` : $I, $I\n}",
    STEP "scf.for %:(index) = %[3] to %[6] step ~s {\n...\n}",
    STEP "%=($X) = scf.for %:(index) = %[3] to `%[6]|%[6]|%[40]` step ~s iter_args(%:($X) = %($X)) "
         "-> $X {\n"
         "...\nscf.yield %($X) : $X\n}",
    STEP
    "%=($X), %=($X), %=($Y) = scf.for %:(index) = %[2] to %[6] step ~s iter_args(%:($X) = %($X), "
    "%:($X) = %($X), %:($Y) = %($Y)) -> ($X, $X, $Y) {\n"
    "...\nscf.yield %($X), %($X), %($Y) : $X, $X, $Y\n}",
    /* MLIR's lowering lets the index wrap, and may then never end. */
    "~s = arith.constant `1|!2|!3` : i4\n"
    "~l = arith.index_cast %(index) : index to i4\n"
    "~u = arith.index_cast %(index) : index to i4\n"
    "%=($Y) = scf.for `|unsigned` ~i = ~l to ~u step ~s iter_args(%:($Y) = %($Y)) -> $Y : i4 {\n"
    "%:(index) = arith.`index_cast|index_castui` ~i : i4 to index\n"
    "...\nscf.yield %($Y) : $Y\n}",
    STEP "~u = arith.addi %[9], %[20] : index\n"
         "%=(index), %=($X), %=($Y) = scf.while (~i:(index) = %[3], %:($X) = %($X)) : (index, $X) "
         "-> (index, $X, $Y) {\n"
         "...\n~c = arith.cmpi `ult|slt|sle`, ~i, `~u|%[7]` : index\n"
         "~b = arith.andi ~c, `~c|~c|%(i1)` : i1\n"
         "scf.condition(~b) ~i, %($X), %($Y) : index, $X, $Y\n"
         "} do {\n^entry(~j:(index): index, %:($X): $X, %:($Y): $Y):\n"
         "...\n~n = arith.addi ~j, ~s : index\nscf.yield ~n, %($X) : index, $X\n}",
    STEP "%=($E) = scf.parallel (~i) = (%[2]) to (%[5]) step (~s) init (%($E)) -> $E {\n"
         "%:($E) = arith.index_cast ~i : index to $E\n"
         "scf.reduce(%($E) : $E) {\n^entry(~a: $E, ~b: $E):\n"
         "~r = " COMBINER " ~a, ~b : $E\nscf.reduce.return ~r : $E\n}\n}",
    NULL,
};

typedef struct Family {
    /* Either templates, or a function. */
    const char *const *templates;
    void (*write)(Writer *writer);
    unsigned weight;
    bool nests, stops_runner;
} Family;

static const Family families[] = {
    {integers, .weight = 12},
    {inverses, .weight = 2},
    {floats, .weight = 2},
    {effects, .weight = 3},
    {failures, .weight = 2, .stops_runner = true},
    {buffers, .weight = 10},
    {tensors, .weight = 5},
    {vectors, .weight = 3},
    {views, .weight = 3},
    {bufferizing, .weight = 1},
    {grids, .weight = 3},
    {structured, .weight = 3},
    {shapes, .weight = 3},
    {vector_grids, .weight = 3},
    {transfers, .weight = 2},
    {affine_maps, .weight = 3},
    {.write = write_from_table, .weight = 4, .stops_runner = true},
    {conditionals, .weight = 5, .nests = true},
    {loops, .weight = 5, .nests = true},
    {known_buffers, .weight = 2, .nests = true},
    {affine_control, .weight = 2, .nests = true},
    {.write = write_call, .weight = 3},
    {.write = write_region_of_blocks, .weight = 2, .nests = true},
    {.write = write_stablehlo, .weight = 12, .nests = true},
};

/* Each program leaves some families out and dwells on others, which reaches rare combinations
 * sooner than one even mix would. */
void choose_weights(Writer *writer)
{
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        bool is_barred = writer->for_runner && families[i].stops_runner;
        bool is_left_out = is_barred || one_in(&writer->random, 2);
        if (families[i].write == write_stablehlo)
            is_left_out = !has_stablehlo(writer);
        writer->weights[i] =
            is_left_out ? 0 : families[i].weight * (1 + (unsigned)below(writer, 2));
    }
    writer->weights[0] += 2;
    writer->prints_often = one_in(&writer->random, 2);
    writer->favours_constants = one_in(&writer->random, 3);
}

static const Family *choose_family(Writer *writer)
{
    enum { HEAVIEST = 26, DEEPEST = 3 };
    for (;;) {
        size_t i = below(writer, COUNT_OF(families));
        if (below(writer, HEAVIEST) < writer->weights[i] &&
            !(families[i].nests && writer->nesting == DEEPEST))
            return &families[i];
    }
}

static const char *choose_template(Writer *writer, const char *const *templates)
{
    size_t count = 0;
    while (templates[count])
        count++;
    const char *template = NULL;
    while (!template)
        template = if_allowed(writer, templates[below(writer, count)]);
    return template;
}

void write_statements(Writer *writer, size_t most)
{
    for (size_t count = below(writer, most + 1); count > 0 && writer->budget > 0; count--) {
        const Family *family = choose_family(writer);
        writer->budget--;
        writer->nesting++;
        if (family->write)
            family->write(writer);
        else
            write_template(writer, choose_template(writer, family->templates));
        writer->nesting--;
        if (writer->prints_often && one_in(&writer->random, 2))
            show_value(writer, LIST_LAST(writer->scope));
    }
}
