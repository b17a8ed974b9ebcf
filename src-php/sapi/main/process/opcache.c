/*
 * Brings about the moment that an OPcache restart needs, in which no worker is in a PHP request.
 *
 * Left alone, OPcache would wait for ever for workers of worker mode, and then kill them. Here a
 * scheduled restart opens a round. The host learns its number when a request ends and recycles the
 * workers, and for a short window those that want to start a request wait for the others to leave.
 * If one stays too long they go on without the cache, and a later round tries again.
 *
 * Who is inside is kept as file locks, which a process that dies gives up: each holds a read lock
 * from the byte of its round upwards, and the one that restarts a write lock.
 */
#include "main/process/process.h"
#include "state/worker.h"
#include "zend/opcache_restart.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>

#define RETRY_MICROSECONDS 2000

typedef struct {
    atomic_uint round;
    _Atomic zend_hrtime_t round_start; /* zero unless a restart is pending */
} restarts;

static restarts *shared;
static int lock_file;
static bool is_inside;
static uint32_t entry_round;

static bool lock_from_entry_round(int command, short type) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = entry_round};
    int result;
    do {
        result = fcntl(lock_file, command, &range);
    } while (result != 0 && errno == EINTR);
    return result == 0;
}

static void open_round(zend_hrtime_t previous_start) {
    if (atomic_compare_exchange_strong(&shared->round_start, &previous_start, zend_hrtime())) {
        shared->round++;
    }
}

static void on_restart_scheduled(int reason) {
    open_round(0);
}

void ox_shared_opcache_enter(void) {
    zend_hrtime_t window = OX_RESTART_WINDOW(ox->beside_workers);
    for (;;) {
        entry_round = shared->round;
        zend_hrtime_t start = shared->round_start;
        ox_may_restart_opcache = start != 0 && lock_from_entry_round(F_SETLK, F_WRLCK);
        if (ox_may_restart_opcache || start == 0 || zend_hrtime() >= start + window) {
            break;
        }
        usleep(RETRY_MICROSECONDS);
    }
    if (!ox_may_restart_opcache) {
        lock_from_entry_round(F_SETLKW, F_RDLCK);
    }
    is_inside = true;
}

void ox_shared_opcache_entered(void) {
    if (ox_may_restart_opcache) {
        ox_may_restart_opcache = false;
        shared->round_start = 0;
        lock_from_entry_round(F_SETLK, F_RDLCK);
    }
}

void ox_shared_opcache_leave(void) {
    is_inside = false;
    lock_from_entry_round(F_SETLK, F_UNLCK);
}

static bool anyone_entered_before(uint32_t round) {
    struct flock range = {F_WRLCK, SEEK_SET, .l_start = 0, .l_len = round};
    return (is_inside && entry_round != round) || fcntl(lock_file, F_GETLK, &range) != 0 ||
           range.l_type != F_UNLCK;
}

uint32_t ox_shared_opcache_round(void) {
    zend_hrtime_t start = shared->round_start;
    if (start != 0 && zend_hrtime() > start + OX_PAUSE_BETWEEN_RESTART_ROUNDS &&
        !anyone_entered_before(shared->round)) {
        open_round(start);
    }
    return shared->round;
}

uint32_t ox_shared_opcache_entry_round(void) {
    return entry_round;
}

void ox_shared_opcache_startup(void) {
    shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    lock_file = memfd_create("oxphp-opcache", MFD_CLOEXEC);
    if (shared == MAP_FAILED || lock_file < 0) {
        zend_error_noreturn(E_CORE_ERROR, "The machine refused shared memory: %s", strerror(errno));
    }
    ox_control_opcache_restarts(on_restart_scheduled);
}
