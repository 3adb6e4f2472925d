/* The command's settings for memory and files that are particular to Linux and glibc. They apply to
 * the whole process, so the library does not make them. */
#include <fcntl.h>
#include <gmp.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "cli/support/cli.h"

/* GMP and MPFR have no way to report a failure, and by default they abort. */
static void *resize_or_exit(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    return required(realloc(block, size));
}

static void *allocate_or_exit(size_t size)
{
    return resize_or_exit(NULL, 0, size);
}

/* Global for the signal handler. */
static uintptr_t stack_top;
static struct sigaction usual_action;

/* A fault just below the stack means that it could not grow. Any other fault recurs once this
 * returns, and gets the usual action. */
static void handle_fault(int number, siginfo_t *fault, void *unused)
{
    static const char message[] = "pleat: error: out of memory for the stack\n";
    enum { LARGEST_STACK = 64 << 20 };
    (void)unused;
    sigaction(number, &usual_action, NULL);
    if (stack_top - (uintptr_t)fault->si_addr > LARGEST_STACK)
        return;
    remove_unfinished();
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(PLEAT_LIMIT);
}

/* When the stack cannot grow, the only sign is a SIGSEGV. */
static void watch_the_stack(void)
{
    static char spare_stack[64 << 10];
    stack_top = (uintptr_t)__builtin_frame_address(0);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    sigaction(
        SIGSEGV,
        &(struct sigaction){.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
        &usual_action);
}

void set_up_memory(void)
{
    watch_the_stack();
    mp_set_memory_functions(allocate_or_exit, resize_or_exit, NULL);
    /* Kernels make and drop the same temporaries again and again. By default the allocator would
     * hand their pages back each time, and faulting them in again costs as much as the work. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
}

enum { HUGE_PAGE = 2 << 20 };

enum { LARGE_FILE = 256 << 10 };

/* Faulting memory in, small page by small page, takes longer than to fill it. So the heap is given
 * huge pages: for these bytes, and for the work that follows once they have been shrunk to fit. */
static char *allocate_huge(size_t size)
{
    enum { ROOM_FOR_WORK = 24 << 20 };
    void *bytes = NULL;
    size_t room = (size + ROOM_FOR_WORK) / HUGE_PAGE * HUGE_PAGE;
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 2 * ROOM_FOR_WORK);
    if (posix_memalign(&bytes, HUGE_PAGE, room) == 0)
        madvise(bytes, room, MADV_HUGEPAGE);
    return bytes;
}

char *allocate_for_reading(size_t size)
{
    return size < LARGE_FILE ? NULL : allocate_huge(size);
}

static void *fault_in(void *data)
{
    const struct iovec *pages = data;
    madvise(pages->iov_base, pages->iov_len, MADV_POPULATE_WRITE);
    return NULL;
}

/* Page faults can cost more than the copying, above all in a virtual machine. So while the first
 * half of a huge file is read, a second thread faults in the pages for the rest. */
size_t fill(char *bytes, size_t size, FILE *stream, unsigned threads)
{
    enum { HUGE_FILE = 8 << 20 };
    if (size < HUGE_FILE || threads == 1)
        return fread(bytes, 1, size, stream);
    size_t skipped = size / 2 - (uintptr_t)(bytes + size / 2) % HUGE_PAGE;
    struct iovec later = {bytes + skipped, size - skipped};
    pthread_t helper;
    bool has_helper = pthread_create(&helper, NULL, fault_in, &later) == 0;
    size_t length = fread(bytes, 1, size, stream);
    if (has_helper)
        pthread_join(helper, NULL);
    return length;
}

/* The file goes over a longer run of zeros, so that a NUL follows it whatever its length. */
static char *map_with_nul(int descriptor, size_t length)
{
    char *zeros = mmap(NULL, length + 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (zeros == MAP_FAILED)
        return NULL;
    if (mmap(zeros, length, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) != MAP_FAILED)
        return zeros;
    munmap(zeros, length + 1);
    return NULL;
}

bool map_file(const char *path, bool maps_text, Input *input)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size < LARGE_FILE)
        return false;
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        return false;
    size_t length = (size_t)status.st_size;
    *input = (Input){map_with_nul(descriptor, length), length, true};
    close(descriptor);
    if (!input->bytes)
        return false;
    /* UTF-16 has a NUL before its first newline. */
    if (!pleat_is_bytecode(input->bytes) && !(maps_text && strchr(input->bytes, '\n'))) {
        release_input(*input);
        return false;
    }
    free(allocate_huge(0));
    return true;
}

void release_input(Input input)
{
    if (input.is_mapped)
        munmap(input.bytes, input.length + 1);
    else
        free(input.bytes);
}

/* Left alone, a file system accounts for each page by itself, which takes a third of the time of a
 * write. Only a block that is about to be written whole is reserved, so none is left over. */
bool reserve_block(FILE *stream, size_t block_size, size_t length)
{
    if (__fpending(stream) + length <= block_size)
        return true;
    off_t offset = lseek(fileno(stream), 0, SEEK_CUR);
    return offset >= 0 &&
           fallocate(fileno(stream), FALLOC_FL_KEEP_SIZE, offset, (off_t)block_size) == 0;
}

Descriptor descriptors_in(const char *folder)
{
    struct stat its;
    struct stat ours;
    if (stat(folder, &its) != 0 || stat("/proc/self/fd", &ours) != 0 || its.st_dev != ours.st_dev)
        return NO_DESCRIPTOR;
    return its.st_ino == ours.st_ino ? OUR_DESCRIPTOR : OTHER_DESCRIPTOR;
}
