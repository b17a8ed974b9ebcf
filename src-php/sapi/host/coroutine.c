/*
 * A worker as the host sees it; NativeLibrary.java binds these functions.
 *
 * Native code never calls Java. A callback made from a Fiber's stack is lost by the JVM, and this
 * way no longjmp crosses a Java frame and nothing here refers to a class loader.
 */
#include "host/coroutine.h"
#include "host/frames.h"
#include "process/stacks.h"
#include "worker.h"

#include <pthread.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

#define STACK_SIZE ((size_t)8 << 20)
#define BUFFERS_SIZE (OX_COMMAND_CAPACITY + OX_EVENT_CAPACITY)

/* Boost.Context as libphp exports it. Unlike swapcontext(), it makes no system call. */
typedef struct {
    void *context;
    size_t value;
} transfer;
extern void *make_fcontext(void *top, size_t size, void (*entry)(transfer));
extern transfer jump_fcontext(void *context, size_t value);

typedef struct {
    ox_worker worker; /* first, so that `ox` points at the coroutine too */
    char *buffers;    /* commands, then events */
    char *stack;
    void *php;
    void *host;
    pthread_mutex_t interrupt_lock;
    zend_atomic_bool *interrupt;
} coroutine;

__thread ox_worker *ox;

#ifdef __SANITIZE_ADDRESS__
/* AddressSanitizer must know which stack is in use. PHP's may be that of any fiber. */
static __thread const void *other_stack;
static __thread size_t other_stack_size;
#define FIRST_STACK(bottom, size) (other_stack = (bottom), other_stack_size = (size))
#define LEAVING_STACK() __sanitizer_start_switch_fiber(NULL, other_stack, other_stack_size)
#define ON_NEW_STACK() __sanitizer_finish_switch_fiber(NULL, &other_stack, &other_stack_size)
#else
#define FIRST_STACK(bottom, size)
#define LEAVING_STACK()
#define ON_NEW_STACK()
#endif

static ox_reader arrive(transfer from_host) {
    ON_NEW_STACK();
    coroutine *self = (coroutine *)ox;
    self->host = from_host.context;
    return (ox_reader){self->buffers, self->buffers + MIN(from_host.value, OX_COMMAND_CAPACITY)};
}

static void enter(transfer from_host) {
    ox_worker_main(arrive(from_host), ((coroutine *)ox)->stack, STACK_SIZE);
}

char *ox_event_buffer(void) {
    return ((coroutine *)ox)->buffers + OX_COMMAND_CAPACITY;
}

ox_reader ox_switch_to_host(size_t event_bytes) {
    int error = errno;
    LEAVING_STACK();
    ox_reader command = arrive(jump_fcontext(((coroutine *)ox)->host, event_bytes));
    errno = error;
    return command;
}

void ox_accept_interrupts(zend_atomic_bool *flag) {
    coroutine *self = (coroutine *)ox;
    pthread_mutex_lock(&self->interrupt_lock);
    self->interrupt = flag;
    pthread_mutex_unlock(&self->interrupt_lock);
}

/* On the worker's thread, after OX_ENDED or before the first command. Frees all that is ours. */
OX_EXPORT void oxphp_destroy(coroutine *self) {
    ox_worker_free(&self->worker);
    ox_unmap_all_stacks();
    if (self->buffers != MAP_FAILED) {
        munmap(self->buffers, BUFFERS_SIZE);
    }
    pthread_mutex_destroy(&self->interrupt_lock);
    free(self);
}

/* On a thread that has never had a worker. NULL if there is no memory for one. */
OX_EXPORT coroutine *oxphp_create(void) {
    coroutine *self = calloc(1, sizeof(*self));
    if (!self) {
        return NULL;
    }
    pthread_mutex_init(&self->interrupt_lock, NULL);
    self->buffers =
        mmap(NULL, BUFFERS_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    self->stack = ox_map_stack(STACK_SIZE);
    if (self->buffers == MAP_FAILED || self->stack == MAP_FAILED) {
        oxphp_destroy(self);
        return NULL;
    }
    self->php = make_fcontext(self->stack + STACK_SIZE, STACK_SIZE, enter);
    FIRST_STACK(self->stack, STACK_SIZE);
    return self;
}

/* The command buffer, with the event buffer right behind it. They last until oxphp_destroy(). */
OX_EXPORT char *oxphp_buffers(coroutine *self) {
    return self->buffers;
}

/* On the worker's thread: runs PHP with a command, and returns the length of its events. */
OX_EXPORT uint32_t oxphp_resume(coroutine *self, uint32_t command_bytes) {
    ox = &self->worker;
    LEAVING_STACK();
    transfer from_php = jump_fcontext(self->php, command_bytes);
    ON_NEW_STACK();
    ox = NULL;
    self->php = from_php.context;
    return from_php.value;
}

/* On any thread: makes PHP ask OX_INTERRUPTED at its next loop or call. */
OX_EXPORT void oxphp_interrupt(coroutine *self) {
    pthread_mutex_lock(&self->interrupt_lock);
    if (self->interrupt) {
        zend_atomic_bool_store_ex(self->interrupt, true);
    }
    pthread_mutex_unlock(&self->interrupt_lock);
}
