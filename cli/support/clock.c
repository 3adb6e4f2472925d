/* Where the time goes: `--timing`, and the line that shows a long command to be alive. */
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "cli/support/cli.h"

/* With the time before it, the line fits a terminal of 80 columns. */
enum { ACTIVITY_COLUMNS = 62 };

void lap(Stopwatch *stopwatch, const char *phase)
{
    if (!stopwatch)
        return;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double milliseconds = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
    hide_progress();
    if (phase)
        fprintf(stderr, "%10.1f ms  %s\n", milliseconds - stopwatch->last, phase);
    stopwatch->last = milliseconds;
}

/* Global for the signal handler. */
static volatile sig_atomic_t seconds_passed, is_shown, is_started;
/* The handler reads the one that is current, while the other is being written. */
static char activities[2][ACTIVITY_COLUMNS + 1];
static volatile sig_atomic_t current_activity;

static void write_to_terminal(const char *text)
{
    is_shown = write(STDERR_FILENO, text, strlen(text)) > 0;
}

/* It cannot call printf, which the signal may have interrupted. */
static void show_progress(int signal_number)
{
    (void)signal_number;
    char seconds[] = "pleat:       s, ";
    char *digit = strrchr(seconds, 's') - 1;
    for (int rest = ++seconds_passed; rest > 0 && digit[-2] == ' '; rest /= 10)
        *--digit = (char)('0' + rest % 10);
    const char *activity = activities[current_activity];
    write_to_terminal(seconds);
    write_to_terminal(*activity ? activity : "still working");
    write_to_terminal("\033[K\r");
}

void describe_progress(const char *format, ...)
{
    if (!is_started)
        return;
    char *activity = activities[!current_activity];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(activity, sizeof activities[0], format, arguments);
    va_end(arguments);
    for (char *at = activity; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = '?';
    current_activity = !current_activity;
}

void hide_progress(void)
{
    if (is_shown)
        write_to_terminal("\033[K");
    is_shown = false;
}

void start_progress(void)
{
    if (!isatty(STDERR_FILENO))
        return;
    is_started = true;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = show_progress, .sa_flags = SA_RESTART},
              NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{.tv_sec = 1}, {.tv_sec = 1}}, NULL);
}

void stop_progress(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    hide_progress();
}
