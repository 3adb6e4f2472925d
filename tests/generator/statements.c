/* The statements of generated programs, by family. writer.h explains the notation. */
#include "tests/generator/writer.h"

#define FLAGS " `||||overflow<nsw>|overflow<nuw>|overflow<nsw, nuw>`"
#define PREDICATE "`eq|ne|slt|sle|sgt|sge|ult|ule|ugt|uge`"
#define COMBINER "arith.`addi|muli|andi|ori|maxsi|minui`"
#define UNDOER "`addi|subi|subi|xori|andi|ori|minsi|maxsi|maxui`"
#define TERM                                                                                \
    "`d0|d0 * 2|d0 * -3|d0 floordiv 2|d0 ceildiv 4|d0 mod 4|(d0 + d1) mod 3|(d0 * 4 + d1) " \
    "floordiv 4`"
#define EXPRESSION TERM " `+|-` `d1|d1 * 4|d1 mod 2|d0|1|5`"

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
};

/* Ops that undo one another, or only seem to. */
static const char *const inverses[] = {
    "~a:($I) = arith.addi %($I), %($I) : $I\n"
    "~b:($I) = arith.xori %($I), %($I) : $I\n"
    "~c = arith." UNDOER " `~a, ~b|~b, ~a` : $I\n"
    "~d:($I) = arith." UNDOER " `~a, ~c|~c, ~a` : $I\n"
    "vector.print ~d : $I",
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
};

static const char *const effects[] = {
    "vector.print %($P) : $P",
    "vector.print %($P) : $P",
    "~i = arith.index_cast %($E) : $E to index\nvector.print ~i : index",
};

static const char *const failures[] = {
    "~c = arith.cmpi `ne|ne|sle|uge`, %($I), %($I) : $I\ncf.assert ~c, \"generated\"",
    "%=($S) = ub.poison : $S",
};

static const char *const buffers[] = {
    "memref.store %($E), %(memref<4x$E>)[%[4]] : memref<4x$E>",
    "memref.store %($E), %(memref<4x$E>)[%[2]] : memref<4x$E>",
    "%=($E) = memref.load %(memref<4x$E>)[%[4]] : memref<4x$E>",
    "%=($E) = memref.load %(memref<4x$E>)[%[2]] : memref<4x$E>",
    "memref.store %($E), %(memref<?x$E>)[%[2]] : memref<?x$E>",
    "%=($E) = memref.load %(memref<?x$E>)[%[2]] : memref<?x$E>",
    "%=(index) = memref.dim %(memref<?x$E>), %[1] : memref<?x$E>",
    "%=(memref<?x$E>) = memref.cast %(memref<4x$E>) : memref<4x$E> to memref<?x$E>",
    "~m:(memref<4x$E>) = memref.alloc() : memref<4x$E>\n"
    "memref.copy %(memref<4x$E>), ~m : memref<4x$E> to memref<4x$E>",
    "linalg.fill ins(%($E) : $E) outs(%(memref<4x$E>) : memref<4x$E>)",
    "~v = memref.subview %(memref<4x$E>)[%[3]] [2] [1] : memref<4x$E> to "
    "memref<2x$E, strided<[1], offset: ?>>\n"
    "`memref.store %($E),|%=($E) = memref.load` ~v[%[2]] : memref<2x$E, strided<[1], offset: ?>>",
    "%=($E) = memref.atomic_rmw `addi|maxs|assign` %($E), %(memref<4x$E>)[%[4]] : "
    "($E, memref<4x$E>) -> $E",
    "%=(vector<4x$E>) = vector.load %(memref<4x$E>)[%[1]] : memref<4x$E>, vector<4x$E>",
    "vector.store %(vector<4x$E>), %(memref<4x$E>)[%[1]] : memref<4x$E>, vector<4x$E>",
    "%=(vector<4x$E>) = vector.transfer_read %(memref<4x$E>)[%[4]], %($E) : memref<4x$E>, "
    "vector<4x$E>",
    "vector.transfer_write %(vector<4x$E>), %(memref<4x$E>)[%[4]] : vector<4x$E>, memref<4x$E>",
};

static const char *const tensors[] = {
    "%=($E) = tensor.extract %(tensor<4x$E>)[%[4]] : tensor<4x$E>",
    "%=($E) = tensor.extract %(tensor<?x$E>)[%[2]] : tensor<?x$E>",
    "%=(tensor<4x$E>) = tensor.insert %($E) into %(tensor<4x$E>)[%[4]] : tensor<4x$E>",
    "%=(tensor<?x$E>) = tensor.insert %($E) into %(tensor<?x$E>)[%[2]] : tensor<?x$E>",
    "%=(index) = tensor.dim %(tensor<?x$E>), %[1] : tensor<?x$E>",
    "~t = arith.constant 2 : index\n"
    "~n = arith.addi %[3], ~t : index\n"
    "%=(tensor<?x$E>) = `tensor.splat %($E)[~n] :|"
    "tensor.extract_slice %(tensor<4x$E>)[0] [~n] [1] : tensor<4x$E> to` tensor<?x$E>",
    "~s = tensor.extract_slice %(tensor<4x$E>)[`0|1|%[2]`] [2] [`1|2`] : tensor<4x$E> to "
    "tensor<2x$E>\n"
    "%=(tensor<4x$E>) = tensor.insert_slice ~s into %(tensor<4x$E>)[`0|1|%[2]`] [2] [`1|2`] : "
    "tensor<2x$E> into tensor<4x$E>",
    "%=(tensor<?x$E>) = tensor.concat dim(0) %(tensor<?x$E>), %(tensor<4x$E>) : "
    "(tensor<?x$E>, tensor<4x$E>) -> tensor<?x$E>",
    "%=(tensor<2x2x$E>) = tensor.expand_shape %(tensor<4x$E>) [[0, 1]] output_shape [2, 2] : "
    "tensor<4x$E> into tensor<2x2x$E>",
    "%=(tensor<4x$E>) = tensor.collapse_shape %(tensor<2x2x$E>) [[0, 1]] : "
    "tensor<2x2x$E> into tensor<4x$E>",
    "%=(tensor<2x2x$E>) = linalg.matmul ins(%(tensor<2x2x$E>), %(tensor<2x2x$E>) : tensor<2x2x$E>, "
    "tensor<2x2x$E>) outs(%(tensor<2x2x$E>) : tensor<2x2x$E>) -> tensor<2x2x$E>",
    "%=(tensor<2x2x$E>) = linalg.transpose ins(%(tensor<2x2x$E>) : tensor<2x2x$E>) "
    "outs(%(tensor<2x2x$E>) : tensor<2x2x$E>) permutation = `[1, 0]|[0, 1]`",
    "%=(tensor<?x$E>) = linalg.fill ins(%($E) : $E) outs(%(tensor<?x$E>) : tensor<?x$E>) -> "
    "tensor<?x$E>",
    "%=(tensor<?x$E>) = tensor.pad %(tensor<?x$E>) low[`0|1|%[2]`] high[`0|%[3]`] {\n"
    "^entry(%:(index): index):\n"
    "tensor.yield %($E) : $E\n"
    "} : tensor<?x$E> to tensor<?x$E>",
    "%=(tensor<4x$E>) = tensor.generate {\n"
    "^entry(~i: index):\n"
    "%:($E) = arith.index_cast ~i : index to $E\n"
    "~r = " COMBINER " %($E), %($E) : $E\n"
    "tensor.yield ~r : $E\n"
    "} : tensor<4x$E>",
    "%=(tensor<4x$E>) = linalg.generic {indexing_maps = [affine_map<(d0) -> (`d0|3 - d0`)>, "
    "affine_map<(d0) -> (d0)>], iterator_types = [\"parallel\"]} ins(%(tensor<4x$E>) : "
    "tensor<4x$E>) "
    "outs(%(tensor<4x$E>) : tensor<4x$E>) {\n"
    "^entry(%:($E): $E, %:($E): $E):\n"
    "%:($E) = " COMBINER " %($E), %($E) : $E\n"
    "linalg.yield %($E) : $E\n"
    "} -> tensor<4x$E>",
    "~s = shape.shape_of %(tensor<?x$E>) : tensor<?x$E> -> tensor<1xindex>\n"
    "%=(index) = `shape.num_elements ~s : tensor<1xindex>|"
    "shape.get_extent ~s, %[1] : tensor<1xindex>, index` -> index",
};

static const char *const vectors[] = {
    "%=($E) = vector.extract %(vector<4x$E>)[`0|1|3|%[4]`] : $E from vector<4x$E>",
    "%=(vector<4x$E>) = vector.insert %($E), %(vector<4x$E>)[`0|1|3|%[4]`] : $E into vector<4x$E>",
    "%=(vector<4x$E>) = vector.shuffle %(vector<4x$E>), %(vector<4x$E>) [`0|4|3`, `1|5|0`, `2|6`, "
    "`3|7`] : "
    "vector<4x$E>, vector<4x$E>",
    "%=($E) = vector.reduction <`add|mul|and|or|xor|minsi|maxui`>, %(vector<4x$E>) : vector<4x$E> "
    "into $E",
    "%=(vector<4xi1>) = arith.cmpi " PREDICATE ", %(vector<4x$E>), %(vector<4x$E>) : vector<4x$E>",
    "%=(vector<4xi1>) = vector.create_mask %[6] : vector<4xi1>",
    "%=(vector<4x$E>) = arith.select %(vector<4xi1>), %(vector<4x$E>), %(vector<4x$E>) : "
    "vector<4xi1>, vector<4x$E>",
    "%=(vector<4x$W>) = arith.`extsi|extui` %(vector<4x$N>) : vector<4x$N> to vector<4x$W>",
    "~m = vector.shape_cast %(vector<4x$E>) : vector<4x$E> to vector<2x2x$E>\n"
    "~t = vector.transpose ~m, `[1, 0]|[0, 1]` : vector<2x2x$E> to vector<2x2x$E>\n"
    "%=(vector<4x$E>) = vector.shape_cast ~t : vector<2x2x$E> to vector<4x$E>",
    "~s = vector.extract_strided_slice %(vector<4x$E>) {offsets = [`0|1|2`], sizes = [2], "
    "strides = [1]} : vector<4x$E> to vector<2x$E>\n"
    "%=(vector<4x$E>) = vector.insert_strided_slice ~s, %(vector<4x$E>) {offsets = [`0|1|2`], "
    "strides = [1]} : vector<2x$E> into vector<4x$E>",
};

static const char *const affine_maps[] = {
    "%=(index) = affine.apply affine_map<(d0, d1) -> (" EXPRESSION ")>(%[9], %[20])",
    "~a:(index) = affine.apply affine_map<(d0, d1) -> (" EXPRESSION ")>(%[9], %[5])\n"
    "%=(index) = affine.apply affine_map<(d0, d1) -> (" EXPRESSION ")>(~a, `~a|%[7]`)",
    "%=(index) = affine.`min|max` affine_map<(d0, d1) -> (" EXPRESSION ", " TERM
    ", `0|4|d1`)>(%[9], %[5])",
    "%=(index), %=(index) = affine.delinearize_index %[12] into (`3, 4|4|6, 2`) : index, index",
    "%=(index) = affine.linearize_index `|disjoint` [%[3], %[4]] by (`3, 4|4`) : index",
};

static const char *const conditionals[] = {
    "scf.if %(i1) {\n...\n}",
    "%=($X), %=($Y) = scf.if %(i1) -> ($X, $Y) {\n...\nscf.yield %($X), %($Y) : $X, $Y\n"
    "} else {\n...\nscf.yield %($X), %($Y) : $X, $Y\n}",
    "~c:(i1) = arith.cmpi " PREDICATE ", %($I), %($I) : $I\n"
    "%=($I) = scf.if ~c -> $I {\n...\nscf.yield %($I) : $I\n} else {\n...\nscf.yield %($I) : $I\n}",
    "%=($X) = scf.index_switch `%[4]|%(index)` -> $X case `0|2` {\n...\nscf.yield %($X) : $X\n"
    "} case 1 {\nscf.yield %($X) : $X\n} default {\n...\nscf.yield %($X) : $X\n}",
    "%=($S) = scf.execute_region -> $S {\n"
    "~m:(memref<4x$E>) = memref.alloc() : memref<4x$E>\n"
    "linalg.fill ins(%($E) : $E) outs(~m : memref<4x$E>)\n...\n"
    "memref.dealloc ~m : memref<4x$E>\n"
    "scf.yield %($S) : $S\n}",
};

#define STEP "~s = arith.constant `1|1|2|3` : index\n"

static const char *const loops[] = {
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
    "~s = arith.constant `1|2|3` : i4\n"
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
};

/* The solver tracks a buffer only while all that goes into it is known, which seldom lasts by
 * chance. */
#define KNOWN_BUFFER                                            \
    STEP "~z = arith.constant `0|1` : index\n"                  \
         "~k:($E) = arith.constant 1 : $E\n"                    \
         "~m:(memref<4x$E>) = memref.alloca() : memref<4x$E>\n" \
         "linalg.fill ins(~k : $E) outs(~m : memref<4x$E>)\n"
#define UPDATE                                           \
    "~a:($E) = memref.load ~m[~z] : memref<4x$E>\n...\n" \
    "~b = arith.`addi|subi` ~a, `~k|%($E)` : $E\n"       \
    "memref.store ~b, `~m|~m|%(memref<4x$E>)`[~z] : memref<4x$E>\n"
#define SHOW "~p = arith.index_cast ~c : $E to index\nvector.print ~p : index"

static const char *const known_buffers[] = {
    KNOWN_BUFFER "`scf.if %(i1)|scf.for ~i = %[2] to %[6] step ~s` {\n" UPDATE "}\n...\n"
                 "~c:($E) = memref.load ~m[~z] : memref<4x$E>\n" SHOW,
    KNOWN_BUFFER "~c = scf.for ~i = %[2] to %[6] step ~s iter_args(~d:($E) = ~k) -> $E {\n" UPDATE
                 "vector.print ~d : $E\nscf.yield ~a : $E\n}\n" SHOW,
};

static const char *const affine_control[] = {
    "%=($X) = affine.for %:(index) = `0|1|-2` to `0|1|3|5` step `1|2` iter_args(%:($X) = %($X)) -> "
    "$X {\n"
    "...\naffine.yield %($X) : $X\n}",
    "affine.for ~i:(index) = 0 to `1|2|4` {\n"
    "%:($E) = affine.load %(memref<4x$E>)[`~i|3 - ~i|~i floordiv 2`] : memref<4x$E>\n"
    "~r = affine.if affine_set<(d0) : (`d0 - 1 >= 0|d0 mod 2 == 0|2 - d0 >= 0|d0 >= 0`)>(~i) -> $E "
    "{\n"
    "...\naffine.yield %($E) : $E\n} else {\naffine.yield %($E) : $E\n}\n"
    "affine.store `~r|%($E)`, %(memref<4x$E>)[`~i|0|(~i + 1) mod 4`] : memref<4x$E>\n}",
    STEP "%=($E) = scf.parallel (~i) = (%[2]) to (%[5]) step (~s) init (%($E)) -> $E {\n"
         "%:($E) = arith.index_cast ~i : index to $E\n"
         "scf.reduce(%($E) : $E) {\n^entry(~a: $E, ~b: $E):\n"
         "~r = " COMBINER " ~a, ~b : $E\nscf.reduce.return ~r : $E\n}\n}",
};

typedef struct Family {
    /* Either templates, or a function. */
    const char *const *templates;
    size_t count;
    void (*write)(Writer *writer);
    unsigned weight;
    bool nests, stops_runner;
} Family;

#define TEMPLATES(list) list, COUNT_OF(list)

static const Family families[] = {
    {TEMPLATES(integers), .weight = 12},
    {TEMPLATES(inverses), .weight = 2},
    {TEMPLATES(floats), .weight = 2},
    {TEMPLATES(effects), .weight = 3},
    {TEMPLATES(failures), .weight = 1, .stops_runner = true},
    {TEMPLATES(buffers), .weight = 10},
    {TEMPLATES(tensors), .weight = 5},
    {TEMPLATES(vectors), .weight = 3},
    {TEMPLATES(affine_maps), .weight = 2},
    {TEMPLATES(conditionals), .weight = 5, .nests = true},
    {TEMPLATES(loops), .weight = 5, .nests = true},
    {TEMPLATES(known_buffers), .weight = 2, .nests = true},
    {TEMPLATES(affine_control), .weight = 2, .nests = true},
    {.write = write_call, .weight = 3},
    {.write = write_region_of_blocks, .weight = 2, .nests = true, .stops_runner = true},
    {.write = write_stablehlo, .weight = 12, .nests = true, .stops_runner = true},
};

/* Each program leaves some families out and dwells on others, which reaches rare combinations
 * sooner than one even mix would. */
void choose_weights(Writer *writer)
{
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        bool is_barred = writer->for_runner && families[i].stops_runner;
        writer->weights[i] = is_barred ? 0 : families[i].weight * (unsigned)below(writer, 3);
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

/* A wrong value shows only if it is used, and most are not. */
static void print_newest(Writer *writer)
{
    Variable newest = LIST_LAST(writer->scope);
    if (newest.type[0] == 'i')
        put_format(&writer->text, "vector.print %s : %s\n", newest.name, newest.type);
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
            write_template(writer, family->templates[below(writer, family->count)]);
        writer->nesting--;
        if (writer->prints_often && one_in(&writer->random, 2))
            print_newest(writer);
    }
}
