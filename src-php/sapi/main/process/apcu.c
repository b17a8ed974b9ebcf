/*
 * Lets APCu outlive a worker that is killed in it. Its two locks become robust mutexes, which tell
 * the next taker that their holder has died.
 *
 * Under the cache's lock, an entry that is already whole is linked or unlinked by one store, so the
 * next taker just goes on. Under the allocator's lock a free list may be left in pieces. Then the
 * allocator refuses all work, and the memory is put back as it was when PHP started.
 *
 * APCu also reads and fills entries under no lock. So each of its functions runs in a seat, which
 * is a robust mutex too, and the memory is only put back by a worker that has taken all the seats.
 */
#include "main/process/process.h"
#include "request/log.h"
#include "state/worker.h"
#include "zend/imports.h"
#include "zend/symbols.h"
#include "zend/wrappers.h"

#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

/* Workers that can be inside APCu at once. The kernel frees up to 2,048 mutexes of a dead one. */
#define SEATS 1024
#define CACHE_LINE 64
/* A lock is mostly held for less time than it takes to go to sleep. */
#define TRIES_BEFORE_SLEEP 100

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(pthread_rwlock_t), "one must fit in the other");

typedef struct {
    atomic_bool damaged;
    struct {
        _Alignas(CACHE_LINE) pthread_mutex_t lock;
    } seats[SEATS];
} shared_state;

/* A part of APCu's memory that was not zeros when PHP had started. */
typedef struct page {
    struct page *next;
    size_t offset, size;
    char bytes[];
} page;

static zend_module_entry *apcu;
static HashTable bodies;
static shared_state *shared;
static char *memory;
static size_t memory_size;
static page *first_pages;
static pthread_mutex_t *allocator_lock;

/* This worker's. */
static unsigned seat;
static unsigned depth;
static double request_time;

static int make_lock(pthread_mutex_t *lock, int type) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, type);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    int error = pthread_mutex_init(lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
    return error;
}

static int wait_for(pthread_mutex_t *lock) {
    for (int tries = 0; tries < TRIES_BEFORE_SLEEP; tries++) {
        int error = pthread_mutex_trylock(lock);
        if (error != EBUSY) {
            return error;
        }
    }
    return pthread_mutex_lock(lock);
}

static int inherit(pthread_mutex_t *lock, int error) {
    return error == EOWNERDEAD ? pthread_mutex_consistent(lock) : error;
}

static int take(pthread_mutex_t *lock) {
    return inherit(lock, wait_for(lock));
}

/* Recursive, since an iterator that holds it for reading may unserialize, and so run any code. */
static int make_cache_lock(pthread_mutex_t *lock, const void *unused) {
    return make_lock(lock, PTHREAD_MUTEX_RECURSIVE);
}

static int make_allocator_lock(pthread_mutex_t *lock, const void *unused) {
    allocator_lock = lock;
    return make_lock(lock, PTHREAD_MUTEX_NORMAL);
}

static int lock_allocator(pthread_mutex_t *lock) {
    int error = wait_for(lock);
    if (error == EOWNERDEAD) {
        shared->damaged = true;
    }
    error = inherit(lock, error);
    if (!error && shared->damaged) {
        pthread_mutex_unlock(lock);
        return ENOTRECOVERABLE;
    }
    return error;
}

/* A store that is refused for that reason is only a miss, and no error of the application's. */
static void warn(const char *reference, const char *parameters, int type, const char *format,
                 va_list arguments) {
    if (!shared->damaged) {
        php_verror(reference, parameters, type, format, arguments);
    }
}

/* The kernel marks the lock at the death, so most calls learn of it before they have begun. */
static bool is_damaged(void) {
    return (__atomic_load_n(&allocator_lock->__data.__lock, __ATOMIC_RELAXED) & FUTEX_OWNER_DIED) ||
           shared->damaged;
}

/* If this worker dies half-way, the flag is still set and the next one starts over. */
static void repair(void) {
    for (unsigned i = 0; i < SEATS; i++) {
        take(&shared->seats[i].lock);
    }
    bool is_needed = is_damaged();
    if (is_needed) {
        shared->damaged = true;
        if (madvise(memory, memory_size, MADV_REMOVE) != 0) {
            memset(memory, 0, memory_size);
        }
        for (const page *each = first_pages; each; each = each->next) {
            memcpy(memory + each->offset, each->bytes, each->size);
        }
        shared->damaged = false;
    }
    for (unsigned i = 0; i < SEATS; i++) {
        pthread_mutex_unlock(&shared->seats[i].lock);
    }
    if (is_needed) {
        ox_log("A worker died while it was changing APCu's memory; the cache has been emptied",
               LOG_WARNING);
    }
}

/* A worker moves on from a seat that it finds taken, so each soon has one to itself. */
static void take_seat(void) {
    for (unsigned tried = 0; tried < SEATS; tried++, seat = (seat + 1) % SEATS) {
        pthread_mutex_t *lock = &shared->seats[seat].lock;
        if (inherit(lock, pthread_mutex_trylock(lock)) == 0) {
            return;
        }
    }
    take(&shared->seats[seat].lock);
}

static void enter(void) {
    for (take_seat(); is_damaged(); take_seat()) {
        pthread_mutex_unlock(&shared->seats[seat].lock);
        repair();
    }
    /* Under apc.use_request_time, APCu's clock stands still until it hears of a new request. */
    if (ox_looped_request() && ox->current->time != request_time) {
        request_time = ox->current->time;
        apcu->request_startup_func(apcu->type, apcu->module_number);
    }
}

static ZEND_NAMED_FUNCTION(call_in_seat) {
    if (depth++ == 0) {
        enter();
    }
    bool returned = ox_run_wrapped(&bodies, INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (--depth == 0) {
        pthread_mutex_unlock(&shared->seats[seat].lock);
    }
    if (!returned) {
        zend_bailout();
    }
}

static void *map_memory(void *address, size_t size, int access, int flags, int file, off_t offset) {
    memory_size = size;
    return memory = mmap(address, size, access, flags, file, offset);
}

/* Reading a page that APCu has never touched would make it resident. */
static void keep_first_pages(void) {
    size_t page_size = sysconf(_SC_PAGESIZE);
    size_t count = (memory_size + page_size - 1) / page_size;
    unsigned char *resident = pemalloc(count, true);
    if (mincore(memory, memory_size, resident) != 0) {
        memset(resident, 1, count);
    }
    for (size_t i = 0; i < count; i++) {
        const char *start = memory + i * page_size;
        size_t size = MIN(page_size, memory_size - i * page_size);
        if ((resident[i] & 1) && (*start || memcmp(start, start + 1, size - 1) != 0)) {
            page *kept = pemalloc(sizeof(*kept) + size, true);
            *kept = (page){first_pages, i * page_size, size};
            memcpy(kept->bytes, start, size);
            first_pages = kept;
        }
    }
    free(resident);
}

static void apcu_has_started(void) {
    /* With apc.enabled=0 it has neither. */
    if (!memory || !allocator_lock) {
        return;
    }
    keep_first_pages();
    for (unsigned i = 0; i < SEATS; i++) {
        make_lock(&shared->seats[i].lock, PTHREAD_MUTEX_NORMAL);
    }
    zend_class_entry *iterator = zend_hash_str_find_ptr(CG(class_table), ZEND_STRL("apcuiterator"));
    ox_wrap_functions(&iterator->function_table, apcu, call_in_seat, &bodies);
    ox_wrap_functions(CG(function_table), apcu, call_in_seat, &bodies);
}

void ox_apcu_startup(void) {
    static const ox_import imports[] = {{"mmap", map_memory},
                                        {"mmap64", map_memory},
                                        {"pthread_rwlock_init", make_cache_lock},
                                        {"pthread_rwlock_rdlock", take},
                                        {"pthread_rwlock_wrlock", take},
                                        {"pthread_rwlock_unlock", pthread_mutex_unlock},
                                        {"pthread_mutex_init", make_allocator_lock},
                                        {"pthread_mutex_lock", lock_allocator},
                                        {"php_verror", warn},
                                        {NULL, NULL}};
    apcu = ox_extension("apcu");
    /* One that is compiled into PHP has started by now, and has PHP's imports. */
    if (!apcu || !apcu->handle) {
        return;
    }
    shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        zend_error_noreturn(E_CORE_ERROR, "The machine refused shared memory: %s", strerror(errno));
    }
    ox_replace_imports(apcu->name, imports);
    ox_after_extensions_start(apcu_has_started);
}
