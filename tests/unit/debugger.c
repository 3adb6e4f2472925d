/* The state at a step is the same however it is reached. */
#include <stdio.h>

#include "interp/debugger/debugger.h"
#include "tests/unit/client.h"

/* It has calls, a global, poison, wide integers, tensors, a kernel that makes calls, output, and
 * buffers that come and go. */
static const char program[] =
    "memref.global @table : memref<4xi128> = uninitialized\n"
    "func.func private @mix(%a: i128, %b: i128) -> i128 {\n"
    "  %k = arith.constant 6364136223846793005123 : i128\n"
    "  %product = arith.muli %a, %k : i128\n"
    "  %sum = arith.addi %product, %b : i128\n"
    "  return %sum : i128\n"
    "}\n"
    "func.func @main(%seed: i128, %flag: i1) -> i128 {\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %c1 = arith.constant 1 : index\n"
    "  %c4 = arith.constant 4 : index\n"
    "  %end = arith.constant 60 : index\n"
    "  %kept = memref.alloc() : memref<4xindex>\n"
    "  %first = tensor.generate {\n"
    "  ^bb0(%at: index):\n"
    "    %mixed = func.call @mix(%seed, %seed) : (i128, i128) -> i128\n"
    "    tensor.yield %mixed : i128\n"
    "  } : tensor<4xi128>\n"
    "  %last = scf.for %i = %c0 to %end step %c1 iter_args(%t = %first) -> tensor<4xi128> {\n"
    "    %slot = arith.remui %i, %c4 : index\n"
    "    %round = arith.divui %i, %c4 : index\n"
    "    %old = tensor.extract %t[%slot] : tensor<4xi128>\n"
    "    %new = func.call @mix(%old, %seed) : (i128, i128) -> i128\n"
    "    %brief = memref.alloc() : memref<60xindex>\n"
    "    memref.store %i, %brief[%i] : memref<60xindex>\n"
    "    memref.store %round, %kept[%slot] : memref<4xindex>\n"
    "    %table = memref.get_global @table : memref<4xi128>\n"
    "    %chosen = scf.if %flag -> index {\n"
    "      memref.store %new, %table[%slot] : memref<4xi128>\n"
    "      scf.yield %slot : index\n"
    "    } else {\n"
    "      scf.yield %c1 : index\n"
    "    }\n"
    "    memref.dealloc %brief : memref<60xindex>\n"
    "    vector.print %i : index\n"
    "    %next = tensor.insert %new into %t[%chosen] : tensor<4xi128>\n"
    "    scf.yield %next : tensor<4xi128>\n"
    "  }\n"
    "  %result = tensor.extract %last[%c1] : tensor<4xi128>\n"
    "  %unwritten = memref.alloca() : memref<i128>\n"
    "  %poison = memref.load %unwritten[] : memref<i128>\n"
    "  return %result : i128\n"
    "}\n";

enum { MOST_STEPS = 2000, JUMPS = 200 };

typedef struct Trial {
    Context *context;
    pleat_context *library;
    pleat_module *module;
    pleat_debugger *debugger;
    size_t live_objects;
    Text output;
    pleat_stop stop;
    const char *states[MOST_STEPS];
} Trial;

/* Checkpoints are close together, and so many that they have to be thinned. */
static Trial *begin_trial_of(Context *context, const char *text, const char *seed, const char *flag,
                             uint64_t spacing)
{
    Trial *trial = SCRATCH(context, Trial, 1);
    pleat_argument arguments[] = {{.text = seed}, {.text = flag}};
    pleat_debug_options options = {{write_to_text, &trial->output}, .history_limit = 64 << 10};
    trial->context = context;
    trial->output = text_in(&context->scratch);
    trial->library = pleat_context_create(NULL);
    CU_ASSERT_EQUAL_FATAL(read_text(trial->library, text, &trial->module), PLEAT_OK);
    trial->live_objects = trial->module->owner->context->heap.live_objects;
    pleat_call call = {.arguments = arguments, .argument_count = 2};
    CU_ASSERT_EQUAL_FATAL(pleat_debug_open(trial->module, &call, &options, &trial->debugger),
                          PLEAT_OK);
    trial->debugger->history.spacing = spacing;
    return trial;
}

static Trial *begin_trial(Context *context, const char *seed, const char *flag, uint64_t spacing)
{
    return begin_trial_of(context, program, seed, flag, spacing);
}

static void end_trial(Trial *trial)
{
    CU_ASSERT(pleat_debug_history(trial->debugger).bytes <= 64 << 10);
    pleat_debug_close(trial->debugger);
    CU_ASSERT_EQUAL(trial->module->owner->context->heap.live_objects, trial->live_objects);
    pleat_context_destroy(trial->library);
}

static const char *state_of(const Trial *trial)
{
    Text text = text_in(&trial->context->scratch);
    for (size_t i = 0; i < pleat_debug_frame_count(trial->debugger); i++) {
        pleat_frame frame;
        pleat_variables locals;
        pleat_debug_select(trial->debugger, i, &frame);
        pleat_debug_variables(trial->debugger, PLEAT_LOCALS, &locals);
        put_format(&text, "line %u:", frame.line);
        for (size_t k = 0; k < locals.count; k++)
            put_format(&text, " %s %s", locals.items[k].value, locals.items[k].remark);
    }
    pleat_debug_select(trial->debugger, 0, &(pleat_frame){0});
    return text_string(&text).bytes;
}

static pleat_stop_reason move(Trial *trial, pleat_motion motion)
{
    CHECK(pleat_debug_move(trial->debugger, motion, &trial->stop) == PLEAT_OK, "a move failed");
    return trial->stop.reason;
}

/* It goes through the body of a kernel, which leaves no trace on the steps that follow. */
static pleat_stop_reason make_step(Trial *trial)
{
    uint64_t step = trial->stop.step;
    while (move(trial, PLEAT_STEP) == PLEAT_STOP_STEPPED && trial->stop.step == step)
        continue;
    return trial->stop.reason;
}

/* Returns the last step. With `random` it makes edits on the way. */
static uint64_t record(Trial *trial, uint64_t *random)
{
    do {
        char number[32];
        if (random && next_random(random) % 100 == 0) {
            snprintf(number, sizeof number, "%u", (unsigned)next_random(random));
            pleat_debug_set(trial->debugger, number[1] & 1 ? "%seed" : "%kept[2]", number);
        }
        trial->states[trial->stop.step] = state_of(trial);
        if (make_step(trial) == PLEAT_STOP_UNDECIDED)
            move(trial, trial->stop.step > MOST_STEPS / 4 ? PLEAT_PICK_TRUE : PLEAT_NEXT);
    } while (trial->stop.reason == PLEAT_STOP_STEPPED);
    CU_ASSERT_EQUAL_FATAL(trial->stop.reason, PLEAT_STOP_AT_END);
    trial->states[trial->stop.step] = state_of(trial);
    return trial->stop.step;
}

static void check_state(const Trial *trial, const Trial *recorded, uint64_t step)
{
    Temporaries mark = temporaries_mark(trial->context);
    const char *state = state_of(trial);
    CHECK(trial->stop.step == step && strcmp(state, recorded->states[step]) == 0,
          "at step %llu: %s, but it was %s", (unsigned long long)step, state,
          recorded->states[step]);
    temporaries_drop(trial->context, mark);
}

static void go_and_check(Trial *trial, const Trial *recorded, uint64_t step)
{
    pleat_debug_go_to(trial->debugger, step, &trial->stop);
    check_state(trial, recorded, step);
}

TEST(the_state_at_a_step_is_the_same_forwards_and_backwards)
{
    static const char *const arguments[][2] = {
        {"7", "true"}, {"-3", "false"}, {"5", "?"}, {"?", "?"}};
    for (uint64_t seed = 0; seed < 2 * COUNT_OF(arguments); seed++) {
        uint64_t random = seed;
        Trial *trial =
            begin_trial(context, arguments[seed / 2][0], arguments[seed / 2][1], 3 + 9 * seed);
        uint64_t last = record(trial, seed % 2 ? &random : NULL);
        size_t printed = trial->output.length;
        for (uint64_t step = last; step-- > 0;) {
            move(trial, PLEAT_REVERSE_STEP);
            check_state(trial, trial, step);
        }
        for (int i = 0; i < JUMPS; i++)
            go_and_check(trial, trial, next_random(&random) % (last + 1));
        CU_ASSERT(printed > 0 && trial->output.length == printed);
        end_trial(trial);
    }
}

TEST(the_fast_loop_stops_where_single_steps_do)
{
    uint64_t random = 1;
    Trial *stepped = begin_trial(context, "7", "true", NEVER);
    Trial *hurried = begin_trial(context, "7", "true", NEVER);
    uint64_t last = record(stepped, NULL);
    for (int i = 0; i < JUMPS; i++) {
        move(hurried, PLEAT_RESTART);
        go_and_check(hurried, stepped, last - next_random(&random) % (last / 2));
    }
    end_trial(hurried);
    end_trial(stepped);
}

/* A watchpoint stops after the change going forwards, and before it going backwards. */
static void check_stops_both_ways(Trial *trial, uint64_t lag, size_t expected_count)
{
    uint64_t stops[MOST_STEPS];
    size_t count = 0;
    while (move(trial, PLEAT_CONTINUE) != PLEAT_STOP_AT_END)
        stops[count++] = trial->stop.step;
    CU_ASSERT_EQUAL(count, expected_count);
    while (move(trial, PLEAT_REVERSE_CONTINUE) != PLEAT_STOP_AT_START)
        CHECK(count > 0 && trial->stop.step + lag == stops[--count], "an extra stop at %llu",
              (unsigned long long)trial->stop.step);
    CU_ASSERT_EQUAL(count, 0);
}

TEST(breakpoints_and_watchpoints_stop_at_the_same_places_both_ways)
{
    static const char *const watched[] = {"%round", "%kept[3]"};
    pleat_breakpoint breakpoint;
    for (size_t i = 0; i <= COUNT_OF(watched); i++) {
        Trial *trial = begin_trial(context, "7", "true", 5);
        pleat_debug_run_to(trial->debugger, "23", &trial->stop);
        if (i < COUNT_OF(watched))
            pleat_debug_watch(trial->debugger, watched[i], &breakpoint);
        else
            pleat_debug_break(trial->debugger, "memref.store", "%slot == 2", &breakpoint);
        move(trial, PLEAT_RESTART);
        check_stops_both_ways(trial, i < COUNT_OF(watched), i < COUNT_OF(watched) ? 15 : 45);
        end_trial(trial);
    }
}

/* Once a call has returned, no frame holds the value that was last seen. */
TEST(a_watchpoint_in_a_recursion_does_not_depend_on_the_checkpoints)
{
    static const char recursion[] = "func.func @main(%n: i32, %is_outer: i1) {\n"
                                    "  %no = arith.constant false\n"
                                    "  %other = arith.constant 1 : i32\n"
                                    "  scf.if %is_outer {\n"
                                    "    func.call @main(%other, %no) : (i32, i1) -> ()\n"
                                    "    func.call @main(%other, %no) : (i32, i1) -> ()\n"
                                    "  }\n"
                                    "  return\n"
                                    "}\n";
    pleat_breakpoint breakpoint;
    for (uint64_t spacing = 1; spacing < 12; spacing++) {
        Trial *trial = begin_trial_of(context, recursion, "7", "true", spacing);
        record(trial, NULL);
        pleat_debug_go_to(trial->debugger, 0, &trial->stop);
        pleat_debug_watch(trial->debugger, "%n", &breakpoint);
        check_stops_both_ways(trial, 1, 1);
        end_trial(trial);
    }
}

TEST(an_edit_that_runs_out_of_memory_is_not_made)
{
    Trial *recorded = begin_trial(context, "7", "true", NEVER);
    uint64_t last = record(recorded, NULL);
    pleat_status status = PLEAT_LIMIT;
    for (size_t room = 0; status == PLEAT_LIMIT; room += 64 + room / 8) {
        Trial *trial = begin_trial(context, "7", "true", NEVER);
        Blocks *blocks = &trial->library->context->blocks;
        pleat_debug_run_to(trial->debugger, "23", &trial->stop);
        uint64_t step = trial->stop.step;
        blocks->limit = blocks->bytes + room;
        status = pleat_debug_set(trial->debugger, "%kept[3]", "99");
        blocks->limit = DEFAULT_MEMORY_LIMIT;
        CU_ASSERT(status == PLEAT_LIMIT || (status == PLEAT_OK && room > 0));
        if (status == PLEAT_LIMIT) {
            go_and_check(trial, recorded, step);
            go_and_check(trial, recorded, last);
        }
        pleat_context_destroy(trial->library);
    }
    end_trial(recorded);
}

TEST(the_fast_loop_passes_only_the_ops_whose_condition_fails)
{
    static const struct {
        const char *condition;
        size_t count;
    } cases[] = {{"%i == 7", 1},  {"%i != 7", 59},
                 {"%i < 7", 7},   {"%i <= 7", 8},
                 {"%i > 7", 52},  {"%i >= 7", 53},
                 {"%i > -1", 60}, {"%i < -1", 0},
                 {"%flag", 60},   {"%i > 7 && %slot == 0", 13}};
    pleat_breakpoint breakpoint;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Trial *trial = begin_trial(context, "7", "true", NEVER);
        pleat_debug_break(trial->debugger, "21", cases[i].condition, &breakpoint);
        check_stops_both_ways(trial, 0, cases[i].count);
        end_trial(trial);
    }
}

TEST(the_module_can_be_run_while_it_is_being_debugged)
{
    Trial *trial = begin_trial(context, "7", "true", NEVER);
    Text ran = text_in(&context->scratch);
    pleat_argument arguments[] = {{.text = "7"}, {.text = "true"}};
    pleat_variables results;
    pleat_debug_run_to(trial->debugger, "@mix", &trial->stop);
    pleat_run(trial->module, &(pleat_call){.arguments = arguments, .argument_count = 2},
              (pleat_sink){write_to_text, &ran});
    CU_ASSERT_EQUAL(move(trial, PLEAT_CONTINUE), PLEAT_STOP_AT_END);
    pleat_debug_variables(trial->debugger, PLEAT_PRODUCED, &results);
    put_format(&trial->output, "%s\n", results.items[0].value);
    CU_ASSERT_STRING_EQUAL(text_string(&trial->output).bytes, text_string(&ran).bytes);
    end_trial(trial);
}
