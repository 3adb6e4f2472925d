/* generate examine FIRST COUNT   checks the properties of the programs of some seeds
 * generate loops FIRST COUNT     does the same for programs of loops, with a narrow index
 * generate compile FIRST COUNT   checks the properties of compiled code too
 * generate compile-loops FIRST COUNT
 * generate print-loops FIRST COUNT
 * generate print FIRST COUNT     prints those programs, with `// -----` after each
 * generate drive FIRST COUNT     prints programs for mlir-runner in the same way
 * generate file PATH SEED        checks the properties of one program, such as a reduced one */
#include <stdio.h>
#include <stdlib.h>

#include "ops/dialects/registry.h"
#include "tests/generator/generator.h"

typedef struct Job {
    Context *context;
    const char *mode, *path;
    unsigned long long first, count;
    unsigned long long faults, defined_runs;
} Job;

static void examine(Job *job, String text, unsigned long long seed, unsigned index_bits)
{
    pleat_compiling compiling =
        strstr(job->mode, "compile") ? PLEAT_COMPILE_ALWAYS : PLEAT_COMPILE_NEVER;
    Examination examination =
        examine_program(text, seed, (pleat_options){index_bits, .compiling = compiling});
    bool has_fault = examination.fault[0] != '\0';
    if (has_fault)
        printf("seed %llu (%zu bytes): %s\n", seed, text.length, examination.fault);
    fflush(stdout);
    job->faults += has_fault;
    job->defined_runs += (unsigned)examination.defined_count;
}

static void examine_file(void *data)
{
    Job *job = data;
    Text text = text_in(&job->context->scratch);
    FILE *stream = fopen(job->path, "rb");
    if (!stream)
        fail(job->context, STATUS_USAGE, NOWHERE, "cannot read %s", job->path);
    for (int byte; (byte = fgetc(stream)) != EOF;)
        put_char(&text, (char)byte);
    fclose(stream);
    examine(job, text_string(&text), job->count, 0);
}

static void generate_each(void *data)
{
    Job *job = data;
    bool has_loops = strstr(job->mode, "loops");
    bool examines = !strstr(job->mode, "print") && strcmp(job->mode, "drive") != 0;
    for (unsigned long long seed = job->first; seed < job->first + job->count; seed++) {
        Temporaries mark = temporaries_mark(job->context);
        String text = has_loops
                          ? generate_loops(job->context, seed)
                          : generate_program(job->context, seed, strcmp(job->mode, "drive") == 0);
        if (examines)
            examine(job, text, seed, has_loops ? narrow_index_bits(seed) : 0);
        else
            printf("%s// -----\n", text.bytes);
        temporaries_drop(job->context, mark);
    }
    if (examines)
        printf("%llu programs, %llu defined runs, %llu faults\n", job->count, job->defined_runs,
               job->faults);
}

int main(int count, char **words)
{
    if (count != 4) {
        fputs("Usage: generate MODE FIRST COUNT, or generate file PATH SEED\n"
              "Modes: examine, loops, compile, compile-loops, print, print-loops, drive\n",
              stderr);
        return STATUS_USAGE;
    }
    Job job = {context_create(64), words[1], words[2], strtoull(words[2], NULL, 10),
               strtoull(words[3], NULL, 10)};
    Status status =
        attempt(job.context, strcmp(job.mode, "file") == 0 ? examine_file : generate_each, &job);
    if (status != STATUS_OK)
        fprintf(stderr, "%s\n", job.context->failure.message);
    context_destroy(job.context);
    return status != STATUS_OK || job.faults > 0;
}
