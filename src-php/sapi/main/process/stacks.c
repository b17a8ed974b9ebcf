/*
 * PHP frees a nested value by recursion, without checking its stack. A worker must also free what
 * PHP-FPM would drop with the whole heap, and its crash would fail the requests suspended on it. So
 * each request's stack has a reserve below it, which is only address space until a value needs it.
 */
#include "main/process/process.h"
#include "request/pieces.h"
#include "state/request.h"
#include "zend/imports.h"

#include <sys/mman.h>

#define RESERVE ((size_t)2 << 30)
#define MOST_RESERVES 1024
#define LAZY_MEMORY (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

static const void *unwanted_guard;

/* No request is current while the loop makes a fiber for one. The reserve goes with the process. */
static void *map_memory(void *address, size_t size, int protection, int flags, int descriptor,
                        off_t offset) {
    if (!(flags & MAP_STACK) || !ox || ox->current) {
        return mmap(address, size, protection, flags, descriptor, offset);
    }
    char *reserve = mmap(NULL, RESERVE + size, protection, LAZY_MEMORY | MAP_STACK, -1, 0);
    if (reserve == MAP_FAILED) {
        return MAP_FAILED;
    }
    if (mprotect(reserve, sysconf(_SC_PAGESIZE), PROT_NONE) != 0) {
        munmap(reserve, RESERVE + size);
        return MAP_FAILED;
    }
    madvise(reserve, RESERVE, MADV_NOHUGEPAGE);
    madvise(reserve, RESERVE, MADV_DONTDUMP);
    unwanted_guard = reserve + RESERVE;
    return reserve + RESERVE;
}

/* PHP's guard page for the stack that it has just mapped would cut the reserve off. */
static int protect_memory(void *address, size_t size, int protection) {
    bool unwanted = address == unwanted_guard;
    unwanted_guard = NULL;
    return unwanted ? 0 : mprotect(address, size, protection);
}

/* A recursion that went on into the reserve has left return addresses at its top. */
OX_STEP(empty_reserve) {
    static const char untouched[512];
    const ox_request *request = ox_looped_request();
    if (request) {
        char *top = (char *)zend_fiber_stack_limit(request->fiber.stack) - EG(reserved_stack_size);
        if (memcmp(top - sizeof(untouched), untouched, sizeof(untouched)) != 0) {
            madvise(top - RESERVE, RESERVE, MADV_DONTNEED);
        }
    }
}

/* Under strict overcommit or a limit on address space, the reserves would take the heap's room. */
static bool address_space_is_free(void) {
    void *room = mmap(NULL, MOST_RESERVES * RESERVE, PROT_READ | PROT_WRITE, LAZY_MEMORY, -1, 0);
    return room != MAP_FAILED && munmap(room, MOST_RESERVES * RESERVE) == 0;
}

void ox_stacks_startup(void) {
    static const ox_import imports[] = {
        {"mmap", map_memory}, {"mmap64", map_memory}, {"mprotect", protect_memory}, {NULL, NULL}};
    static const ox_piece piece = {.end = empty_reserve};
    if (address_space_is_free()) {
        ox_replace_imports(zend_fiber_init_context, imports);
        ox_add_piece(&piece);
    }
}
