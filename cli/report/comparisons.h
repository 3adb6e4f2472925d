/* What `check` and `bisect` share: their options, the files that they save, and their JSON. */
#pragma once

#include "cli/support/cli.h"

typedef struct Comparer {
    const Request *request;
    Writer writer;
    /* The paths that were last given to the library, and that of the second version once saved. */
    char *argument_path, *harness_path, *after_path;
    size_t harness_count;
    /* How many functions are in the JSON list that is open. */
    size_t listed_count;
} Comparer;

void comparer_start(Comparer *comparer, const Request *request, pleat_sink output);
void comparer_finish(Comparer *comparer);
/* `saves_versions` is for modules that are in no file of their own. The replay line then names the
 * file that save_versions writes. */
pleat_check_options comparer_options(Comparer *comparer, bool saves_versions);
void save_versions(const Comparer *comparer, pleat_module *before, pleat_module *after);
/* Where the library's own report goes, which is nowhere if JSON takes its place. */
pleat_sink text_sink(const Comparer *comparer);
/* As an item of the JSON list that is open. The target is a Comparer. */
void write_comparison(const pleat_comparison *comparison, void *target);
/* "same", "differs" or "not compared" */
const char *status_word(pleat_status status);
