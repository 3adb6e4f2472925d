/* What the unit tests share. Each file defines one suite, and main.c lists them. */
#pragma once

#include <CUnit/Basic.h>

#include "attrs/number.h"
#include "attrs/support/random.h"

/* A fresh context for each test. A failure that the test does not catch fails the test. */
typedef void Test(Context *context);

void run_in_context(Test *test);

#define TEST(name)                   \
    static Test name##_body;         \
    static void name(void)           \
    {                                \
        run_in_context(name##_body); \
    }                                \
    static void name##_body(UNUSED Context *context)

#define CASE(name)  \
    {               \
#name, name \
    }

/* Property tests check millions of cases, so only a failure is recorded, with what it was about. */
#define CHECK(condition, ...) \
    ((condition) ? (void)0 : report_failure(__FILE__, __LINE__, __VA_ARGS__))
void report_failure(const char *file, unsigned line, const char *format, ...) PRINTF_LIKE(3);

/* Random bits, which are often one of the type's edge values or close to one. */
Fact random_number(Context *context, const Type *type, uint64_t *state);
