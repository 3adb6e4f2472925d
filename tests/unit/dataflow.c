/* A user's analyses. The lattice is sets of marks, and an op `t.a` to `t.z` adds its own. */
#include "tests/unit/client.h"

typedef uint32_t Marks;

/* These stand for an unseen caller, and for deciding a branch. */
enum { OUTSIDE = 'o', CONTROL = 'c' };

typedef struct Marking {
    bool is_backward;
    size_t transfer_count;
    pleat_module *module;
    pleat_states *states;
    Text report;
    bool follows_control;
} Marking;

static Marks mark_of(int letter)
{
    return 1U << (letter - 'a');
}

static bool unite(void *into, const void *from, UNUSED void *user)
{
    Marks before = *(Marks *)into;
    return (*(Marks *)into |= *(const Marks *)from) != before;
}

static pleat_status pass_marks(const pleat_transfer *transfer)
{
    Marking *marking = transfer->user;
    const char *name = pleat_op_name(transfer->op);
    void *const *lists[] = {transfer->operands, transfer->results};
    size_t counts[] = {transfer->operand_count, transfer->result_count};
    Marks marks = strncmp(name, "t.", 2) == 0 ? mark_of(name[2]) : 0;
    marks |= strcmp(name, "my.effect") == 0 ? *(const Marks *)transfer->control : 0;
    for (size_t i = 0; i < counts[marking->is_backward]; i++)
        marks |= *(Marks *)lists[marking->is_backward][i];
    for (size_t i = 0; i < counts[!marking->is_backward]; i++)
        *(Marks *)lists[!marking->is_backward][i] = marks;
    marking->transfer_count++;
    return strcmp(name, "my.refused") == 0 ? PLEAT_FAILED : PLEAT_OK;
}

static void mark_boundary(UNUSED const pleat_value *value, void *state, UNUSED void *user)
{
    *(Marks *)state = mark_of(OUTSIDE);
}

static void mark_control(UNUSED const pleat_op *op, void *state, UNUSED void *user)
{
    *(Marks *)state = mark_of(CONTROL);
}

/* Reports each result whose name starts with a capital. */
static void report_marks(const pleat_op *op, void *data)
{
    Marking *marking = data;
    for (size_t i = 0; i < pleat_op_result_count(op); i++) {
        const char *name = pleat_value_name(marking->module, pleat_op_result(op, i));
        if (name[1] < 'A' || name[1] > 'Z')
            continue;
        Marks marks = *(const Marks *)pleat_value_state(marking->states, pleat_op_result(op, i));
        put_format(&marking->report, "%s%s=", marking->report.length ? " " : "", name + 1);
        for (int letter = 'a'; letter <= 'z'; letter++)
            if (marks & mark_of(letter))
                put_char(&marking->report, (char)letter);
    }
}

static pleat_status solve_text(pleat_context *library, const char *text, Marking *marking,
                               bool (*join)(void *, const void *, void *))
{
    pleat_dataflow dataflow = {
        marking->is_backward, sizeof(Marks), join,    pass_marks,
        mark_boundary,        mark_control,  marking, marking->follows_control};
    pleat_analysis *analysis;
    pleat_status status = read_text(library, text, &marking->module);
    status = status ? status : pleat_analyze(marking->module, NULL, &analysis);
    return status ? status : pleat_solve(analysis, &dataflow, &marking->states);
}

/* Returns how often the transfer function ran. */
static size_t check_marks(Context *context, const char *text, bool is_backward,
                          const char *expected)
{
    pleat_context *library = pleat_context_create(NULL);
    Marking marking = {is_backward, .report = text_in(&context->scratch)};
    CHECK_DONE(library, solve_text(library, text, &marking, unite));
    if (marking.states)
        pleat_walk(pleat_module_op(marking.module), report_marks, &marking);
    CHECK(string_is(text_string(&marking.report), expected), "%s", marking.report.bytes);
    pleat_context_destroy(library);
    return marking.transfer_count;
}

static const char loops[] =
    "func.func @main(%x: index) -> index {\n"
    "  %Lower = \"t.l\"() : () -> index\n"
    "  %Upper = \"t.u\"() : () -> index\n"
    "  %Step = \"t.s\"() : () -> index\n"
    "  %A = \"t.a\"() : () -> index\n"
    "  %R:3 = scf.for %i = %Lower to %Upper step %Step iter_args(%p = %x, %q = %x, %r = %x)\n"
    "      -> (index, index, index) {\n"
    "    %I = affine.apply affine_map<(d) -> (d mod 7 + 1)>(%i)\n"
    "    scf.yield %q, %A, %I : index, index, index\n"
    "  }\n"
    "  return %R#0 : index\n"
    "}\n";

TEST(states_go_round_loops)
{
    check_marks(context, loops, false, "Lower=l Upper=u Step=s A=a R#0=ao R#1=ao R#2=los I=ls");
    check_marks(context, loops, true, "Lower=c Upper=c Step=c A=o R#0=o R#1= R#2= I=");
}

TEST(states_take_only_the_edges_that_may_be_taken)
{
    static const char text[] = "func.func @main(%x: i8) -> i8 {\n"
                               "  %A = \"t.a\"() : () -> i8\n"
                               "  %B = \"t.b\"() : () -> i8\n"
                               "  %no = arith.constant false\n"
                               "  cf.cond_br %no, ^join(%A : i8), ^test\n"
                               "^test:\n"
                               "  %K = \"t.k\"() : () -> i8\n"
                               "  cf.switch %K : i8, [default: ^join(%B : i8), 1: ^join(%x : i8)]\n"
                               "^join(%j: i8):\n"
                               "  %J = arith.addi %j, %j : i8\n"
                               "  return %J : i8\n"
                               "}\n";
    check_marks(context, text, false, "A=a B=b K=k J=bo");
    check_marks(context, text, true, "A= B=o K=c J=o");
}

TEST(states_go_through_calls_and_recursion)
{
    static const char text[] = "func.func private @outside(i8) -> i8\n"
                               "func.func private @turn(%c: i1, %p: i8, %q: i8, %r: i8) -> i8 {\n"
                               "  cf.cond_br %c, ^again, ^done\n"
                               "^again:\n"
                               "  %d = \"t.d\"() : () -> i1\n"
                               "  %v = call @turn(%d, %q, %p, %r) : (i1, i8, i8, i8) -> i8\n"
                               "  return %v : i8\n"
                               "^done:\n"
                               "  return %p : i8\n"
                               "}\n"
                               "func.func @main(%c: i1) -> i8 {\n"
                               "  %A = \"t.a\"() : () -> i8\n"
                               "  %B = \"t.b\"() : () -> i8\n"
                               "  %Z = \"t.z\"() : () -> i8\n"
                               "  %T = call @turn(%c, %A, %B, %Z) : (i1, i8, i8, i8) -> i8\n"
                               "  %U = call @outside(%T) : (i8) -> i8\n"
                               "  return %U : i8\n"
                               "}\n";
    check_marks(context, text, false, "A=a B=b Z=z T=ab U=ab");
    check_marks(context, text, true, "A=o B=o Z= T=o U=o");
}

TEST(states_go_through_regions_and_branches_that_are_opaque)
{
    static const char text[] = "func.func @main() -> tensor<?xi8> {\n"
                               "  %N = \"t.n\"() : () -> index\n"
                               "  %A = \"t.a\"() : () -> i8\n"
                               "  \"my.branch\"(%A)[^next] : (i8) -> ()\n"
                               "^next(%passed: i8):\n"
                               "  %F = \"my.scope\"(%passed) ({\n"
                               "  ^entry(%inner: i8):\n"
                               "    %b = \"t.b\"(%inner) : (i8) -> i8\n"
                               "    \"my.yield\"(%b) : (i8) -> ()\n"
                               "  }) : (i8) -> i8\n"
                               "  %G = tensor.generate %N {\n"
                               "  ^entry(%i: index):\n"
                               "    tensor.yield %F : i8\n"
                               "  } : tensor<?xi8>\n"
                               "  return %G : tensor<?xi8>\n"
                               "}\n";
    check_marks(context, text, false, "N=n A=a F=ab G=abn");
    check_marks(context, text, true, "N=o A=bo F=o G=o");
}

/* A mark moves along a chain against the order of the text, and one op reads the whole chain. */
static const char *shift_register(Context *context, int length)
{
    Text text = text_in(&context->arena);
    Text values = text_in(&context->arena);
    Text types = text_in(&context->arena);
    put(&text, "func.func @main() {\n  \"my.graph\"() ({\n");
    for (int i = 0; i < length; i++) {
        put_format(&text, "%%v%d = \"my.copy\"(%%v%d) : (i8) -> i8\n", i, i + 1);
        put_format(&values, "%s%%v%d", i ? ", " : "", i);
        put(&types, i ? ", i8" : "i8");
    }
    put_format(&text, "%%v%d = \"t.a\"() : () -> i8\n", length);
    put_format(&text, "%%All = \"my.all\"(%s) : (%s) -> i8\n", text_string(&values).bytes,
               text_string(&types).bytes);
    put(&text, "}) : () -> ()\n  return\n}\n");
    return text_string(&text).bytes;
}

TEST(work_grows_with_the_code)
{
    enum { LENGTH = 5000 };
    CU_ASSERT(check_marks(context, shift_register(context, LENGTH), false, "All=a") <
              2 * LENGTH + 10);
}

static bool count_up(void *into, UNUSED const void *from, UNUSED void *user)
{
    return ++*(Marks *)into;
}

LIBRARY_TEST(a_bad_lattice_or_a_failed_transfer_is_a_status)
{
    Marking marking = {0};
    CHECK_REFUSED(library, solve_text(library, loops, &marking, count_up), PLEAT_LIMIT, "widen");
    CHECK_REFUSED(library, solve_text(library, loops, &marking, NULL), PLEAT_USAGE, "`join`");
    CHECK_REFUSED(library, solve_text(library, "\n\"my.refused\"() : () -> ()", &marking, unite),
                  PLEAT_FAILED, "'my.refused'");
    CU_ASSERT(last_error(library)->line == 2 && !marking.states);
}

TEST(running_out_of_memory_while_solving_is_a_status)
{
    const char *text = shift_register(context, 1000);
    pleat_status status = PLEAT_LIMIT;
    for (size_t limit = 1; status == PLEAT_LIMIT; limit += 20011) {
        pleat_context *library = pleat_context_create(&(pleat_options){.memory_limit = limit});
        status = solve_text(library, text, &(Marking){0}, unite);
        pleat_context_destroy(library);
    }
    CU_ASSERT_EQUAL(status, PLEAT_OK);
}

static void check_control(Context *context, const char *text, const char *expected)
{
    pleat_context *library = pleat_context_create(NULL);
    Marking marking = {.report = text_in(&context->scratch), .follows_control = true};
    CHECK_DONE(library, solve_text(library, text, &marking, unite));
    pleat_walk(pleat_module_op(marking.module), report_marks, &marking);
    CHECK(string_is(text_string(&marking.report), expected), "%s", marking.report.bytes);
    pleat_context_destroy(library);
}

static const char nested_branches[] = "func.func private @inner() {\n"
                                      "  %Called = \"my.effect\"() : () -> i8\n"
                                      "  return\n"
                                      "}\n"
                                      "func.func @main() {\n"
                                      "  %a = \"t.a\"() : () -> i1\n"
                                      "  %b = \"t.b\"() : () -> i1\n"
                                      "  %x = \"t.x\"() : () -> i8\n"
                                      "  %Chosen = scf.if %a -> i8 {\n"
                                      "    %Within = \"my.effect\"() : () -> i8\n"
                                      "    scf.if %b {\n"
                                      "      func.call @inner() : () -> ()\n"
                                      "    }\n"
                                      "    %Rejoined = \"my.effect\"() : () -> i8\n"
                                      "    scf.yield %x : i8\n"
                                      "  } else {\n"
                                      "    %zero = arith.constant 0 : i8\n"
                                      "    scf.yield %zero : i8\n"
                                      "  }\n"
                                      "  %After = \"my.effect\"() : () -> i8\n"
                                      "  return\n"
                                      "}\n";

TEST(a_decision_flows_to_what_it_decides_and_no_further)
{
    check_control(context, nested_branches, "Called=ab Chosen=ax Within=a Rejoined=a After=");
    check_control(context,
                  "func.func @main() {\n"
                  "  %zero = arith.constant 0 : i8\n"
                  "  cf.br ^head(%zero : i8)\n"
                  "^head(%i: i8):\n"
                  "  %Again = \"my.effect\"() : () -> i8\n"
                  "  %next = \"my.step\"(%i) : (i8) -> i8\n"
                  "  %done = \"t.d\"() : () -> i1\n"
                  "  cf.cond_br %done, ^exit, ^head(%next : i8)\n"
                  "^exit:\n"
                  "  %Count = arith.addi %i, %i : i8\n"
                  "  %After = \"my.effect\"() : () -> i8\n"
                  "  %spin = \"t.s\"() : () -> i1\n"
                  "  cf.cond_br %spin, ^forever, ^end\n"
                  "^forever:\n"
                  "  %Stuck = \"my.effect\"() : () -> i8\n"
                  "  cf.br ^forever\n"
                  "^end:\n"
                  "  return\n"
                  "}\n",
                  "Again=d Count=d After= Stuck=s");
}

static void report_decision(const pleat_op *op, void *data)
{
    Marking *marking = data;
    const Marks *marks = pleat_op_decision(marking->states, op);
    if (marks)
        put_format(&marking->report, "%s:%u ", pleat_op_name(op), *marks);
}

LIBRARY_TEST(a_forward_analysis_sees_what_decides_a_branch)
{
    Marking marking = {.report = text_in(&context->scratch)};
    CHECK_DONE(library, solve_text(library, nested_branches, &marking, unite));
    pleat_walk(pleat_module_op(marking.module), report_decision, &marking);
    CU_ASSERT_STRING_EQUAL(text_string(&marking.report).bytes, "scf.if:1 scf.if:2 ");
}

LIBRARY_TEST(an_op_that_is_defined_in_mlir_is_transferred_whole)
{
    static const char definitions[] = "func.func @t.m(%a: i8, %b: i8) -> i8 { return %a : i8 }";
    CHECK_DONE(library,
               pleat_define(library, &(pleat_source){NULL, definitions, strlen(definitions)}));
    Marking marking = {.report = text_in(&context->scratch)};
    CHECK_DONE(library, solve_text(library,
                                   "func.func @main(%x: i8) {\n"
                                   "  %b = \"t.b\"() : () -> i8\n"
                                   "  %R = t.m %x, %b : i8\n"
                                   "  return\n"
                                   "}",
                                   &marking, unite));
    pleat_walk(pleat_module_op(marking.module), report_marks, &marking);
    CU_ASSERT_STRING_EQUAL(text_string(&marking.report).bytes, "R=bmo");
    /* The function itself is the third op. */
    CHECK(marking.transfer_count == 3, "%zu transfers", marking.transfer_count);
}
