/* Statements on vectors. */
#include "tests/generator/families.h"

#define KIND "<`add|mul|and|or|xor|minsi|maxui`>"

const char *const vectors[] = {
    "%=($E) = vector.extract %(vector<4x$E>)[`0|1|3|%[4]`] : $E from vector<4x$E>",
    "%=(vector<4x$E>) = vector.insert %($E), %(vector<4x$E>)[`0|1|3|%[4]`] : $E into vector<4x$E>",
    "%=(vector<4x$E>) = vector.shuffle %(vector<4x$E>), %(vector<4x$E>) [`0|4|3`, `1|5|0`, `2|6`, "
    "`3|7`] : "
    "vector<4x$E>, vector<4x$E>",
    "%=($E) = vector.reduction " KIND ", %(vector<4x$E>) : vector<4x$E> "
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
    "%=(vector<4xi1>) = vector.constant_mask [`0|1|3|4`] : vector<4xi1>",
    "%=(vector<4xi1>) = arith.`andi|ori|xori` %(vector<4xi1>), %(vector<4xi1>) : vector<4xi1>",
    "~s = vector.step : vector<4xindex>\n"
    "~b = vector.broadcast %[6] : index to vector<4xindex>\n"
    "%=(vector<4xi1>) = arith.cmpi " PREDICATE ", `~s, ~b|~b, ~s` : vector<4xindex>",
    "%=($E), %=($E), %=($E), %=($E) = vector.to_elements %(vector<4x$E>) : vector<4x$E>",
    "%=(vector<2x$E>), %=(vector<2x$E>) = vector.deinterleave %(vector<4x$E>) : vector<4x$E> "
    "-> vector<2x$E>",
    "%=(vector<4x$E>) = vector.interleave %(vector<2x$E>), %(vector<2x$E>) : vector<2x$E> -> "
    "vector<4x$E>",
    "%=(vector<2xi32>) = vector.bitcast %(vector<4xi16>) : vector<4xi16> to vector<2xi32>",
    "%=(vector<4xi16>) = vector.bitcast %(vector<2xi32>) : vector<2xi32> to vector<4xi16>",
    "%=(vector<4x$F>) = vector.fma %(vector<4x$F>), %(vector<4x$F>), %(vector<4x$F>) : "
    "vector<4x$F>",
    "~w = arith.addi %(vector<4x$E>), %(vector<4x$E>) : vector<4x$E>\n"
    "~a = arith.addi %($E), %($E) : $E\n"
    "%=($E) = vector.mask %(vector<4xi1>) { vector.reduction " KIND ", ~w`|, ~a` : vector<4x$E> "
    "into $E } : vector<4xi1> -> $E",
    NULL,
};

const char *const vector_grids[] = {
    "%=($E) = vector.extract %($V)[`0|!%[$A]`, `0|%[$B]`] : $E from $V",
    "%=(vector<$Bx$E>) = vector.extract %($V)[0] : vector<$Bx$E> from $V",
    "%=($V) = vector.insert %($E), %($V)[0, `0|%[$B]`] : $E into $V",
    "%=($V) = vector.insert %(vector<$Bx$E>), %($V)[0] : vector<$Bx$E> into $V",
    "!%=($V) = vector.insert %(vector<$Bx$E>), %($V)[%[$A]] : vector<$Bx$E> into $V",
    "%=($V) = vector.broadcast `%(vector<$Bx$E>) : vector<$Bx$E>|%(vector<$Ax1x$E>) : "
    "vector<$Ax1x$E>` to $V",
    "%=($V) = vector.shape_cast `%(vector<$Cx$E>) : vector<$Cx$E>|%(vector<$Bx$Ax$E>) : "
    "vector<$Bx$Ax$E>` to $V",
    "%=(vector<$Cx$E>) = vector.shape_cast %($V) : $V to vector<$Cx$E>",
    "%=(vector<$Bx$Ax$E>) = vector.transpose %($V), [1, 0] : $V to vector<$Bx$Ax$E>",
    "%=($V) = vector.transpose %(vector<$Bx$Ax$E>), [1, 0] : vector<$Bx$Ax$E> to $V",
    "%=($V) = arith.`addi|muli|xori` %($V), %($V) : $V",
    "%=(vector<$Ax1x$E>) = vector.extract_strided_slice %($V) {offsets = [0, 0], sizes = [$A, "
    "1], strides = [1, 1]} : $V to vector<$Ax1x$E>",
    "%=($V) = vector.insert_strided_slice %(vector<$Ax1x$E>), %($V) {offsets = [0, 0], strides "
    "= [1, 1]} : vector<$Ax1x$E> into $V",
    "~m = vector.create_mask %[4], %[4] : vector<$Ax$Bxi1>\n"
    "%=(vector<$Bxi1>) = vector.extract ~m[0] : vector<$Bxi1> from vector<$Ax$Bxi1>\n"
    "%=($V) = arith.select ~m, %($V), %($V) : vector<$Ax$Bxi1>, $V",
    "%=($V) = vector.outerproduct %(vector<$Ax$E>), %(vector<$Bx$E>)`|, %($V)` : "
    "vector<$Ax$E>, vector<$Bx$E>",
    "%=(vector<$Ax$E>) = vector.multi_reduction " KIND ", %($V), %(vector<$Ax$E>) [1] : $V to "
    "vector<$Ax$E>",
    "%=($E) = vector.multi_reduction " KIND ", %($V), %($E) [0, 1] : $V to $E",
    "!%=($V), %=(vector<$Bx$E>) = vector.scan " KIND ", %($V), %(vector<$Bx$E>) {inclusive = "
    "`true|false`, reduction_dim = 0} : $V, vector<$Bx$E>",
    "%=(vector<$Ax$E>) = vector.contract {indexing_maps = [affine_map<(i, j) -> (i, j)>, "
    "affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>], iterator_types = [\"parallel\", "
    "\"reduction\"]} %($V), %(vector<$Bx$E>), %(vector<$Ax$E>) : $V, vector<$Bx$E> into "
    "vector<$Ax$E>",
    NULL,
};

const char *const transfers[] = {
    "%=(vector<4x$E>) = vector.transfer_read %($R)[`%[1]|%[4]`], %($E)`|, %(vector<4xi1>)` : "
    "$R, vector<4x$E>",
    /* MLIR's bufferization loses the elements that a mask leaves alone. */
    "%=($R) = vector.transfer_write %(vector<4x$E>), %($R)[`%[1]|%[4]`]`|!, %(vector<4xi1>)` : "
    "vector<4x$E>, $R",
    "%=($V) = vector.transfer_read %($G)[%[1], `%[1]|%[$B]`], %($E) : $G, $V",
    "%=($G) = vector.transfer_write %($V), %($G)[%[1], `%[1]|%[$B]`] : $V, $G",
    "%=($V) = vector.transfer_read %($M)[%[1], %[1]], %($E) {permutation_map = affine_map<(i, "
    "j) -> (`j, i|i, j`)>} : $M, $V",
    "%=($V) = vector.transfer_read %($U)[%[$A], %[1]], %($E) {in_bounds = [true, true], "
    "permutation_map = affine_map<(i, j) -> (0, j)>} : $U, $V",
    "vector.transfer_write %($V), %($U)[%[$A], %[1]] {permutation_map = affine_map<(i, j) -> "
    "(`j, i|i, j`)>} : $V, $U",
    "%=(vector<4x$E>) = vector.`maskedload|expandload` %(memref<4x$E>)[%[1]], %(vector<4xi1>), "
    "%(vector<4x$E>) : memref<4x$E>, vector<4xi1>, vector<4x$E> into vector<4x$E>",
    "vector.`maskedstore|compressstore` %(memref<4x$E>)[%[1]], %(vector<4xi1>), "
    "%(vector<4x$E>) : memref<4x$E>, vector<4xi1>, vector<4x$E>",
    "~i = `vector.step|vector.from_elements %[4], %[4], %[4], %[4]` : vector<4xindex>\n"
    "%=(vector<4x$E>) = vector.gather %(memref<4x$E>)[%[1]] [~i], %(vector<4xi1>), "
    "%(vector<4x$E>) : memref<4x$E>, vector<4xindex>, vector<4xi1>, vector<4x$E> into "
    "vector<4x$E>",
    "~i = `vector.step|arith.constant dense<[2, 0, 3, 1]>` : vector<4xindex>\n"
    "vector.scatter %(memref<4x$E>)[%[1]] [~i], %(vector<4xi1>), %(vector<4x$E>) : "
    "memref<4x$E>, vector<4xindex>, vector<4xi1>, vector<4x$E>",
    "%=(vector<4x$E>) = vector.mask %(vector<4xi1>) { vector.transfer_read "
    "%(tensor<4x$E>)[%[2]], %($E) : tensor<4x$E>, vector<4x$E> } : vector<4xi1> -> vector<4x$E>",
    NULL,
};
