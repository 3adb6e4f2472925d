#include "attrs/support/platform.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

/* Pages. */

/* Linux aligns a mapping whose size is a multiple of the huge page. */
size_t mapped_size(size_t size)
{
    return (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

/* With small pages, the faults on a large input cost as much as parsing it. A huge page pays once
 * a quarter of it is used. */
void *map_pages(size_t size)
{
    void *pages =
        mmap(NULL, mapped_size(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, size % HUGE_PAGE < HUGE_PAGE / 4 ? size : mapped_size(size), MADV_HUGEPAGE);
    return pages;
}

void unmap_pages(void *pages, size_t size)
{
    munmap(pages, mapped_size(size));
}

bool share_tile(char *pages, size_t size, size_t tile)
{
    int file = memfd_create("pleat", MFD_CLOEXEC);
    if (file < 0)
        return false;
    bool is_shared = write(file, pages + tile, tile) == (ssize_t)tile;
    for (size_t at = 2 * tile; is_shared && at < size; at += tile)
        is_shared = mmap(pages + at, size - at < tile ? size - at : tile, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED;
    close(file);
    return is_shared;
}

static String whole_pages(const void *bytes, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t skipped = -(uintptr_t)bytes % page;
    return (String){(const char *)bytes + skipped,
                    size > skipped ? (size - skipped) / page * page : 0};
}

/* /tmp is often in memory, and /var/tmp is not. */
bool move_pages_to_file(void *bytes, size_t size)
{
    String pages = whole_pages(bytes, size);
    int file = open(secure_getenv("TMPDIR") ?: "/var/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    size_t done = 0;
    for (ssize_t count = 1; done < pages.length && count > 0; done += count > 0 ? (size_t)count : 0)
        count = write(file, pages.bytes + done, pages.length - done);
    bool has_moved =
        done == pages.length && mmap((void *)pages.bytes, pages.length, PROT_READ | PROT_WRITE,
                                     MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED;
    close(file);
    return has_moved;
}

void drop_file_pages(const void *bytes, size_t size)
{
    String pages = whole_pages(bytes, size);
    madvise((void *)pages.bytes, pages.length, MADV_DONTNEED);
}

/* Libraries. */

void *library_symbol(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!handle)
        return NULL;
    void *symbol = dlsym(handle, name);
    dlclose(handle);
    return symbol;
}

/* Compilers. */

const char *options_for_processor(void)
{
    /* gcc 12 miscompiles the one use of that extension, a count of ones, on vectors of two. */
    if (vector_bytes() == 64)
        return "-march=native -mno-avx512vpopcntdq";
    return vector_bytes() == 32 ? "-march=haswell -mtune=native" : "";
}

/* Threads. */

unsigned processor_count(void)
{
    cpu_set_t processors;
    return sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : 1;
}

/* Linux may queue a new thread behind its creator for milliseconds while another processor is idle,
 * so the thread is kept off the creator's processor. */
bool start_thread(pthread_t *thread, void *(*work)(void *data), void *data)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    cpu_set_t others;
    if (sched_getaffinity(0, sizeof others, &others) == 0 && CPU_COUNT(&others) > 1) {
        CPU_CLR(sched_getcpu(), &others);
        pthread_attr_setaffinity_np(&attributes, sizeof others, &others);
    }
    bool has_started = pthread_create(thread, &attributes, work, data) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

bool join_thread_soon(pthread_t thread)
{
    enum { WAIT = 10000000, SECOND = 1000000000 };
    /* This thread only waits, so the other need not keep off its processor. */
    cpu_set_t all;
    if (sched_getaffinity(0, sizeof all, &all) == 0)
        pthread_setaffinity_np(thread, sizeof all, &all);
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_sec += (end.tv_nsec + WAIT) / SECOND;
    end.tv_nsec = (end.tv_nsec + WAIT) % SECOND;
    return pthread_timedjoin_np(thread, NULL, &end) == 0;
}

/* Stacks. */

enum { GUARD_SIZE = 64 << 10, ENOUGH_STACK = STACK_SIZE / 8 * 7 };

/* For this thread, glibc would read /proc/self/maps, which is slow. Linux puts the name of the
 * program at the top of the stack. */
static void measure_main_stack(LargeStack *stack)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_STACK, &limit);
    stack->high = getauxval(AT_EXECFN);
    stack->low = stack->high - (limit.rlim_cur < 2 * STACK_SIZE ? limit.rlim_cur : 2 * STACK_SIZE);
}

static void measure_stack(LargeStack *stack)
{
    if (gettid() == getpid()) {
        measure_main_stack(stack);
        return;
    }
    pthread_attr_t attributes;
    void *low = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
    }
    stack->low = (uintptr_t)low;
    stack->high = (uintptr_t)low + size;
}

/* A thread is identified by its CPU clock, since a pthread_t may be reused. A coroutine's stack is
 * outside the thread's bounds, and so counts as too small. */
static bool has_enough_stack(LargeStack *stack)
{
    clockid_t thread = 0;
    pthread_getcpuclockid(pthread_self(), &thread);
    if (thread != stack->thread)
        measure_stack(stack);
    stack->thread = thread;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here < stack->high && here > stack->low + ENOUGH_STACK;
}

static void *map_stack(void)
{
    void *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        return NULL;
    mprotect(stack, GUARD_SIZE, PROT_NONE);
    return stack;
}

typedef struct StackBounds {
    const void *low;
    size_t size;
} StackBounds;

/* AddressSanitizer must know which stack is in use, or a failure leaves false marks on it. */
static void leave_stack(UNUSED void **saved, UNUSED const void *low, UNUSED size_t size)
{
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_start_switch_fiber(saved, low, size);
#endif
}

/* Returns the stack that was left. */
static StackBounds arrive_on_stack(UNUSED void *saved)
{
    StackBounds left = {0};
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_finish_switch_fiber(saved, &left.low, &left.size);
#endif
    return left;
}

static void work_on_own_stack(void (*work)(void *data), void *data)
{
    StackBounds callers = arrive_on_stack(NULL);
    work(data);
    leave_stack(NULL, callers.low, callers.size);
}

bool run_on_large_stack(LargeStack *stack, void (*work)(void *data), void *data)
{
    if (has_enough_stack(stack)) {
        work(data);
        return true;
    }
    if (!stack->own)
        stack->own = map_stack();
    if (!stack->own)
        return false;
    ucontext_t caller;
    ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack->own, .ss_size = STACK_SIZE};
    callee.uc_link = &caller;
    makecontext(&callee, (void (*)(void))work_on_own_stack, 2, work, data);
    void *saved = NULL;
    leave_stack(&saved, stack->own, STACK_SIZE);
    bool has_run = swapcontext(&caller, &callee) == 0;
    arrive_on_stack(saved);
    return has_run;
}

void large_stack_free(const LargeStack *stack)
{
    if (stack->own)
        unmap_pages(stack->own, STACK_SIZE);
}

/* Clocks. */

static uint64_t read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t coarse_clock(void)
{
    return read_clock(CLOCK_MONOTONIC_COARSE);
}

uint64_t fine_clock(void)
{
    return read_clock(CLOCK_MONOTONIC);
}
