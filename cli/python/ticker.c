/* Python runs its signal handlers only when its main thread asks. While that thread is in the
 * library, a second one keeps polling the context, which then asks through should_stop. So Ctrl-C,
 * an alarm, and a handler that does not raise all do what they would in Python's own code.
 *
 * The ticker ends when it finds no call in progress, so an idle process has no thread of ours. */
#include "cli/python/engine.h"

#include <unistd.h>

/* Global, as the main thread is. */
static struct Ticker {
    /* Keeps the context from being destroyed while it is polled. */
    pthread_mutex_t lock;
    pleat_context *context;
    bool is_running;
} ticker = {PTHREAD_MUTEX_INITIALIZER};

static void *tick(void *unused)
{
    enum { PERIOD_IN_MICROSECONDS = 20000 };
    for (bool is_running = true; is_running;) {
        usleep(PERIOD_IN_MICROSECONDS);
        pthread_mutex_lock(&ticker.lock);
        is_running = ticker.context != NULL;
        ticker.is_running = is_running;
        if (is_running)
            pleat_poll(ticker.context);
        pthread_mutex_unlock(&ticker.lock);
    }
    return unused;
}

void poll_regularly(pleat_context *context)
{
    pthread_t thread;
    pthread_mutex_lock(&ticker.lock);
    ticker.context = context;
    if (context && !ticker.is_running)
        ticker.is_running = !pthread_create(&thread, NULL, tick, NULL) && !pthread_detach(thread);
    pthread_mutex_unlock(&ticker.lock);
}

static void forget_ticker(void)
{
    ticker = (struct Ticker){PTHREAD_MUTEX_INITIALIZER};
}

bool set_up_ticker(void)
{
    return pthread_atfork(NULL, NULL, forget_ticker) == 0 || PyErr_NoMemory();
}
