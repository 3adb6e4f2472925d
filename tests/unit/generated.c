/* A quick slice of the generated programs. `make test-generated` runs many more. */
#include "tests/generator/generator.h"
#include "tests/unit/unit.h"

TEST(every_property_holds_of_generated_programs)
{
    enum { PROGRAMS = 1000 };
    int defined_count = 0;
    for (unsigned seed = 1; seed <= PROGRAMS; seed++) {
        Temporaries mark = temporaries_mark(context);
        Examination examination =
            examine_program(generate_program(context, seed, false), seed, (pleat_options){0});
        CHECK(examination.fault[0] == '\0', "seed %u: %s", seed, examination.fault);
        defined_count += examination.defined_count;
        temporaries_drop(context, mark);
    }
    /* Programs that were mostly undefined would have every property, and show nothing. */
    CU_ASSERT(defined_count > 5 * PROGRAMS);
}

TEST(relations_and_verdicts_hold_where_indices_wrap)
{
    enum { PROGRAMS = 300 };
    Examination total = {0};
    for (unsigned seed = 1; seed <= PROGRAMS; seed++) {
        Temporaries mark = temporaries_mark(context);
        Examination examination = examine_program(generate_loops(context, seed), seed,
                                                  (pleat_options){narrow_index_bits(seed)});
        CHECK(examination.fault[0] == '\0', "seed %u: %s", seed, examination.fault);
        total.defined_count += examination.defined_count;
        total.proved_count += examination.proved_count;
        temporaries_drop(context, mark);
    }
    CU_ASSERT(total.defined_count > 5 * PROGRAMS);
    CU_ASSERT(total.proved_count > PROGRAMS);
}
