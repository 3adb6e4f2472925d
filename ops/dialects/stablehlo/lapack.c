/* The decompositions that JAX calls on a CPU and on a TPU, through LAPACKE. Its results vary with
 * the processor, so `fold` never computes them. The library is loaded when one is first run.
 *
 * LAPACK stops the process when an argument is wrong, so each is checked before. */
#include <lapacke.h>

#include "ops/dialects/stablehlo/batched.h"
#include "ops/dialects/stablehlo/doubles.h"

#define LIBRARY "liblapacke.so.3"

static bool is_complex(const Problem *problem)
{
    return problem->element->kind == TYPE_COMPLEX;
}

/* The letter that LAPACK's names have for the element type. */
static char type_letter(const Problem *problem)
{
    if (is_complex(problem))
        return problem->element->element->width == 32 ? 'c' : 'z';
    return problem->element->width == 32 ? 's' : 'd';
}

static void *find_routine(const Problem *problem, const char *prefix, const char *name)
{
    Text symbol = text_in(&problem->eval->context->scratch);
    put_format(&symbol, "%s%c%s", prefix, type_letter(problem), name);
    void *routine = library_symbol(LIBRARY, text_string(&symbol).bytes);
    if (!routine)
        unsupported(problem->eval, "needs '%s' of LAPACKE, which `make deps` installs",
                    text_string(&symbol).bytes);
    return routine;
}

static int checked(const Problem *problem, int status)
{
    if (status == LAPACK_WORK_MEMORY_ERROR)
        unsupported(problem->eval, "lacks the memory that LAPACK needs");
    return status;
}

/* Calls a routine with the prototype of `model`, since its other types differ only in pointers. */
#define CALL_AS(problem, model, name, ...)                                                     \
    checked(problem, ((__typeof__(LAPACKE_##model) *)find_routine(problem, "LAPACKE_", name))( \
                         LAPACK_COL_MAJOR, __VA_ARGS__))
#define CALL(problem, name, ...) CALL_AS(problem, d##name, #name, __VA_ARGS__)
/* For a routine that has another name for complex numbers. */
#define CALL_EITHER(problem, name, complex_name, ...) \
    CALL_AS(problem, d##name, is_complex(problem) ? #complex_name : #name, __VA_ARGS__)

/* Arguments. */

static int size(const Problem *problem, char letter)
{
    int64_t extent = extent_number(problem->sizes->of[(unsigned char)letter]);
    if (extent > INT32_MAX)
        unsupported(problem->eval, "has a matrix that is too large for LAPACK");
    return (int)extent;
}

static int leading(const Array *matrix)
{
    return (int)larger(smaller(matrix->extents[0], INT32_MAX), 1);
}

/* A matrix is two arguments. */
#define MATRIX(array) array_data(array), leading(array)

/* A setting that is one of LAPACK's letters. */
static char option(const Problem *problem, const char *name, const char *letters)
{
    int64_t letter = call_number(problem->eval->op, name);
    if (letter < 'A' || letter > 'Z' || !strchr(letters, (int)letter))
        unsupported(problem->eval, "can only be run if '%s' is a letter of \"%s\"", name, letters);
    return (char)letter;
}

/* Factors and solves. */

static int solve_potrf(const Problem *problem)
{
    return CALL(problem, potrf_work, option(problem, "uplo", "LU"), size(problem, 'n'),
                MATRIX(problem->operands[0]));
}

static int solve_getrf(const Problem *problem)
{
    return CALL(problem, getrf_work, size(problem, 'm'), size(problem, 'n'),
                MATRIX(problem->operands[0]), array_data(problem->results[1]));
}

/* Its pivots count from 0, and it also gives the permutation that they add up to. */
static int solve_lu_decomposition(const Problem *problem)
{
    int32_t *pivots = array_data(problem->results[1]);
    int32_t *rows = array_data(problem->results[2]);
    solve_getrf(problem);
    for (int i = 0; i < size(problem, 'm'); i++)
        rows[i] = i;
    for (int i = 0; i < size(problem, 'k'); i++) {
        int32_t row = rows[--pivots[i]];
        rows[pivots[i]] = rows[i];
        rows[i] = row;
    }
    return 0;
}

static void relate_trsm(Rule *rule, Sizes *sizes)
{
    rule_common(rule, sizes->of['s'], sizes->of[call_number(rule->op, "side") == 'L' ? 'm' : 'n'],
                "the extents of the matrices");
}

/* It is a part of BLAS, which LAPACKE loads but does not wrap. Fortran ends the arguments with the
 * length of each string. */
typedef void Trsm(const char *side, const char *uplo, const char *transpose, const char *diagonal,
                  const int *m, const int *n, const void *alpha, const void *a, const int *lda,
                  void *b, const int *ldb, size_t, size_t, size_t, size_t);

static int solve_trsm(const Problem *problem)
{
    Context *context = problem->eval->context;
    const char options[] = {option(problem, "side", "LR"), option(problem, "uplo", "LU"),
                            option(problem, "trans_x", "NTC"), option(problem, "diag", "NU")};
    const Array *a = problem->operands[0];
    const Array *b = problem->operands[1];
    const Array *one = array_splat(context, a->element, (Integers){0},
                                   element_from_double(context, a->element, 1));
    Trsm *trsm = (Trsm *)find_routine(problem, "", "trsm_");
    trsm(&options[0], &options[1], &options[2], &options[3], &(int){size(problem, 'm')},
         &(int){size(problem, 'n')}, array_data(one), array_data(a), &(int){leading(a)},
         array_data(b), &(int){leading(b)}, 1, 1, 1, 1);
    return 0;
}

/* The first entry of the lower diagonal is padding. */
static int solve_gtsv(const Problem *problem)
{
    Array *const *operands = problem->operands;
    if (size(problem, 'n') == 0)
        return 0;
    void *lower = (char *)array_data(operands[0]) + problem->element->size;
    return CALL(problem, gtsv_work, size(problem, 'n'), size(problem, 'p'), lower,
                array_data(operands[1]), array_data(operands[2]), MATRIX(operands[3]));
}

/* Householder reflectors. */

static int solve_geqrf(const Problem *problem)
{
    return CALL(problem, geqrf, size(problem, 'm'), size(problem, 'n'),
                MATRIX(problem->operands[0]), array_data(problem->results[1]));
}

static int solve_geqp3(const Problem *problem)
{
    return CALL(problem, geqp3, size(problem, 'm'), size(problem, 'n'),
                MATRIX(problem->operands[0]), array_data(problem->operands[1]),
                array_data(problem->results[2]));
}

static void demand_reflectors(Rule *rule, const Sizes *sizes, Extent most)
{
    rule_demand(rule, MEANS_less_equal_signed, sizes->of['k'], most,
                "the number of reflectors and the matrix's extent");
}

static void relate_orgqr(Rule *rule, Sizes *sizes)
{
    rule_demand(rule, MEANS_less_equal_signed, sizes->of['n'], sizes->of['m'],
                "the numbers of columns and of rows");
    demand_reflectors(rule, sizes, sizes->of['n']);
}

static int solve_orgqr(const Problem *problem)
{
    return CALL_EITHER(problem, orgqr, ungqr, size(problem, 'm'), size(problem, 'n'),
                       size(problem, 'k'), MATRIX(problem->operands[0]),
                       array_data(problem->operands[1]));
}

static void relate_ormqr(Rule *rule, Sizes *sizes)
{
    rule_common(rule, sizes->of['s'], sizes->of[call_number(rule->op, "left") ? 'm' : 'n'],
                "the extents of the matrices");
    demand_reflectors(rule, sizes, rule_min(rule, sizes->of['s'], sizes->of['q']));
}

static int solve_ormqr(const Problem *problem)
{
    const Op *op = problem->eval->op;
    char side = call_number(op, "left") ? 'L' : 'R';
    char adjoint = is_complex(problem) ? 'C' : 'T';
    return CALL_EITHER(problem, ormqr, unmqr, side, call_number(op, "transpose") ? adjoint : 'N',
                       size(problem, 'm'), size(problem, 'n'), size(problem, 'k'),
                       MATRIX(problem->operands[0]), array_data(problem->operands[1]),
                       MATRIX(problem->operands[2]));
}

static int solve_gehrd(const Problem *problem)
{
    int n = size(problem, 'n');
    if (call_number(problem->eval->op, "low") != 1 || call_number(problem->eval->op, "high") != n)
        unsupported(problem->eval, "can only reduce a whole matrix");
    return CALL(problem, gehrd, n, 1, n, MATRIX(problem->operands[0]),
                array_data(problem->results[1]));
}

static int solve_sytrd(const Problem *problem)
{
    Array *const *results = problem->results;
    return CALL_EITHER(problem, sytrd, hetrd, option(problem, "uplo", "LU"), size(problem, 'n'),
                       MATRIX(results[0]), array_data(results[1]), array_data(results[2]),
                       array_data(results[3]));
}

/* Singular values. Where the vectors are not computed, only the results' types give their shapes.
 */

static void relate_svd(Rule *rule, Sizes *sizes)
{
    int64_t mode = call_number(rule->op, "mode");
    sizes->of['u'] = mode == 'N' ? UNKNOWN_EXTENT : sizes->of[mode == 'A' ? 'm' : 'k'];
    sizes->of['v'] = mode == 'N' ? UNKNOWN_EXTENT : sizes->of[mode == 'A' ? 'n' : 'k'];
}

static int solve_gesdd(const Problem *problem)
{
    Array *const *results = problem->results;
    return CALL(problem, gesdd, option(problem, "mode", "ASN"), size(problem, 'm'),
                size(problem, 'n'), MATRIX(results[0]), array_data(results[1]), MATRIX(results[2]),
                MATRIX(results[3]));
}

static int solve_gesvd(const Problem *problem)
{
    Array *const *results = problem->results;
    char mode = option(problem, "mode", "ASN");
    double *unconverged = SCRATCH(problem->eval->context, double, size(problem, 'k') + 1);
    return CALL(problem, gesvd, mode, mode, size(problem, 'm'), size(problem, 'n'),
                MATRIX(results[0]), array_data(results[1]), MATRIX(results[2]), MATRIX(results[3]),
                unconverged);
}

/* Eigenvalues. */

static int call_syevd(const Problem *problem, char mode, char triangle)
{
    return CALL_EITHER(problem, syevd, heevd, mode, triangle, size(problem, 'n'),
                       MATRIX(problem->results[0]), array_data(problem->results[1]));
}

static int solve_syevd(const Problem *problem)
{
    return call_syevd(problem, option(problem, "mode", "NV"), option(problem, "uplo", "LU"));
}

/* Its configuration is a string that starts with 1 if the lower triangle is the one to read. */
static int solve_eigh(const Problem *problem)
{
    const Attr *config = op_attr(problem->eval->op, "backend_config");
    bool is_upper = config && config->kind == ATTR_STRING && config->text.length > 0 &&
                    config->text.bytes[0] == '0';
    return call_syevd(problem, 'V', is_upper ? 'U' : 'L') == 0 ? 0 : -1;
}

static double real_at(const Problem *problem, const Array *array, int64_t n)
{
    return number_to_double(array->element, array_nth(problem->eval->context, array, n));
}

/* LAPACK gives a conjugate pair of vectors as two real ones: the real and the imaginary part. */
static void unpack_vectors(const Problem *problem, const Array *packed, const Array *vectors)
{
    Context *context = problem->eval->context;
    int64_t n = size(problem, 'n');
    for (int64_t column = 0; column < n; column++) {
        Temporaries mark = temporaries_mark(context);
        double imaginary = real_at(problem, problem->results[1], column);
        int sign = (imaginary > 0 && column + 1 < n) - (imaginary < 0 && column > 0);
        int64_t first = (column - (sign < 0)) * n;
        for (int64_t row = 0; row < n; row++) {
            Double entry =
                __builtin_complex(real_at(problem, packed, first + row),
                                  sign ? sign * real_at(problem, packed, first + n + row) : 0.0);
            array_set(context, vectors, array_place(vectors, (int64_t[]){row, column}),
                      element_from_double(context, vectors->element, entry));
        }
        temporaries_drop(context, mark);
    }
}

static int solve_real_geev(const Problem *problem)
{
    Context *context = problem->eval->context;
    Array *const *results = problem->results;
    Array *left = array_new(context, problem->element, array_extents(results[2]));
    Array *right = array_new(context, problem->element, array_extents(results[3]));
    int status = CALL(problem, geev, option(problem, "compute_left", "NV"),
                      option(problem, "compute_right", "NV"), size(problem, 'n'),
                      MATRIX(problem->operands[0]), array_data(results[0]), array_data(results[1]),
                      MATRIX(left), MATRIX(right));
    unpack_vectors(problem, left, results[2]);
    unpack_vectors(problem, right, results[3]);
    return status;
}

static int solve_complex_geev(const Problem *problem)
{
    Array *const *results = problem->results;
    return CALL_AS(problem, zgeev, "geev", option(problem, "compute_left", "NV"),
                   option(problem, "compute_right", "NV"), size(problem, 'n'),
                   MATRIX(problem->operands[0]), array_data(results[0]), MATRIX(results[1]),
                   MATRIX(results[2]));
}

static int solve_real_gees(const Problem *problem)
{
    Array *const *results = problem->results;
    return CALL(problem, gees, option(problem, "mode", "NV"), option(problem, "sort", "N"), NULL,
                size(problem, 'n'), MATRIX(results[0]), array_data(results[4]),
                array_data(results[2]), array_data(results[3]), MATRIX(results[1]));
}

static int solve_complex_gees(const Problem *problem)
{
    Array *const *results = problem->results;
    return CALL_AS(problem, zgees, "gees", option(problem, "mode", "NV"),
                   option(problem, "sort", "N"), NULL, size(problem, 'n'), MATRIX(results[0]),
                   array_data(results[3]), array_data(results[2]), MATRIX(results[1]));
}

#define ITERATES .iterates = true

// clang-format off
static const Decomposition
    potrf = {{"tnn"},                   {"0", "i"},                    .solve = solve_potrf},
    getrf = {{"tmn"},                   {"0", "ik", "i"},              .solve = solve_getrf},
    lu    = {{"tmn"},                   {"0", "ik", "im"},             .solve = solve_lu_decomposition},
    trsm  = {{"tss", "tmn"},            {"1"},                         solve_trsm, relate_trsm},
    gtsv  = {{"tn", "tn", "tn", "tnp"}, {"0", "1", "2", "3", "i"},     .solve = solve_gtsv},
    geqrf = {{"tmn"},                   {"0", "tk"},                   .solve = solve_geqrf},
    geqp3 = {{"tmn", "in"},             {"0", "1", "tk"},              .solve = solve_geqp3},
    orgqr = {{"tmn", "tk"},             {"0"},                         solve_orgqr, relate_orgqr},
    ormqr = {{"tsq", "tk", "tmn"},      {"2"},                         solve_ormqr, relate_ormqr},
    gehrd = {{"tnn"},                   {"0", "te", "i"},              .solve = solve_gehrd},
    sytrd = {{"tnn"},                   {"0", "rn", "re", "te", "i"},  .solve = solve_sytrd},
    gesdd = {{"tmn"},                   {"0", "rk", "tmu", "tvn", "i"}, solve_gesdd, relate_svd, ITERATES},
    gesvd = {{"tmn"},                   {"0", "rk", "tmu", "tvn", "i"}, solve_gesvd, relate_svd, ITERATES},
    syevd = {{"tnn"},                   {"0", "rn", "i"},              solve_syevd, ITERATES},
    eigh  = {{"tnn"},                   {"0", "rn"},                   solve_eigh, ITERATES},
    real_geev    = {{"rnn"}, {"rn", "rn", "cnn", "cnn", "i"},    solve_real_geev, ITERATES},
    complex_geev = {{"cnn"}, {"cn", "cnn", "cnn", "i"},          solve_complex_geev, ITERATES},
    real_gees    = {{"rnn"}, {"0", "rnn", "rn", "rn", "i", "i"}, solve_real_gees, ITERATES},
    complex_gees = {{"cnn"}, {"0", "cnn", "cn", "i", "i"},       solve_complex_gees, ITERATES};

#define TARGET(name, routine) \
    {name, NULL, PURE | RUN_ONLY, .eval = eval_batched, .shape = batched_rule, .data = &(routine)}
#define REAL(name, routine) \
    TARGET("lapack_s" name "_ffi", routine), TARGET("lapack_d" name "_ffi", routine)
#define COMPLEX(name, routine) \
    TARGET("lapack_c" name "_ffi", routine), TARGET("lapack_z" name "_ffi", routine)

const OpDef lapack_targets[] = {
    REAL("potrf", potrf),     COMPLEX("potrf", potrf),
    REAL("getrf", getrf),     COMPLEX("getrf", getrf),
    REAL("trsm", trsm),       COMPLEX("trsm", trsm),
    REAL("gtsv", gtsv),       COMPLEX("gtsv", gtsv),
    REAL("geqrf", geqrf),     COMPLEX("geqrf", geqrf),
    REAL("geqp3", geqp3),     COMPLEX("geqp3", geqp3),
    REAL("orgqr", orgqr),     COMPLEX("ungqr", orgqr),
    REAL("ormqr", ormqr),     COMPLEX("unmqr", ormqr),
    REAL("gehrd", gehrd),     COMPLEX("gehrd", gehrd),
    REAL("sytrd", sytrd),     COMPLEX("hetrd", sytrd),
    REAL("gesdd", gesdd),     COMPLEX("gesdd", gesdd),
    REAL("gesvd", gesvd),     COMPLEX("gesvd", gesvd),
    REAL("syevd", syevd),     COMPLEX("heevd", syevd),
    REAL("geev", real_geev),  COMPLEX("geev", complex_geev),
    REAL("gees", real_gees),  COMPLEX("gees", complex_gees),
    TARGET("LuDecomposition", lu),
    TARGET("Qr", geqrf),
    TARGET("ProductOfElementaryHouseholderReflectors", orgqr),
    TARGET("Eigh", eigh),
    {0},
};
// clang-format on
