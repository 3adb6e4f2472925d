/* Linked into the command, in place of each function that it gets memory from. With STARVE=N only
 * the Nth call fails, and with STARVE=-N so does every later one. With STARVE=0 none does, and the
 * calls are counted on standard error. */
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static atomic_long call_count;
/* What runs after the command, such as the writer of a profile, is left alone. */
static bool has_ended;

static long chosen_call(void)
{
    const char *text = getenv("STARVE");
    return text ? strtol(text, NULL, 10) : 0;
}

static bool must_fail(void)
{
    long number = ++call_count;
    long chosen = chosen_call();
    if (has_ended || (chosen < 0 ? number < -chosen : number != chosen))
        return false;
    errno = ENOMEM;
    return true;
}

/* The command keeps the C locale, but a program that uses the library may not. */
__attribute__((constructor)) static void take_the_users_locale(void)
{
    setlocale(LC_NUMERIC, "");
}

__attribute__((destructor)) static void print_count(void)
{
    has_ended = true;
    if (getenv("STARVE") && chosen_call() == 0)
        fprintf(stderr, "%ld\n", call_count);
}

/* fuzz.mk finds the names here. */
#define STARVE(name, Result, failure, parameters, arguments)    \
    Result real_##name parameters __asm__("__real_" #name);     \
    Result starved_##name parameters __asm__("__wrap_" #name);  \
    Result starved_##name parameters                            \
    {                                                           \
        return must_fail() ? (failure) : real_##name arguments; \
    }

STARVE(malloc, void *, NULL, (size_t size), (size))
STARVE(calloc, void *, NULL, (size_t count, size_t size), (count, size))
STARVE(realloc, void *, NULL, (void *block, size_t size), (block, size))
STARVE(strdup, char *, NULL, (const char *text), (text))
STARVE(vasprintf, int, -1, (char **text, const char *format, va_list list), (text, format, list))
STARVE(fopen, FILE *, NULL, (const char *path, const char *mode), (path, mode))
STARVE(fdopen, FILE *, NULL, (int file, const char *mode), (file, mode))
STARVE(open_memstream, FILE *, NULL, (char **text, size_t *length), (text, length))
STARVE(mmap, void *, MAP_FAILED,
       (void *at, size_t size, int access, int flags, int file, off_t offset),
       (at, size, access, flags, file, offset))
STARVE(pthread_create, int, EAGAIN,
       (pthread_t * thread, const pthread_attr_t *settings, void *(*work)(void *), void *data),
       (thread, settings, work, data))
