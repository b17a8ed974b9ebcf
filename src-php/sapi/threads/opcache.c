/*
 * Lets OPcache restart only while no thread of this process is inside a PHP request.
 *
 * A restart wipes the shared memory that running code lives in. OPcache does it when a request
 * starts, if a file lock shows no other user; but those locks are held by processes, so its threads
 * never see each other. We answer that question instead.
 *
 * A scheduled restart opens a round. Every pool in the JVM sees the round's number change and
 * recycles its workers, and for a short window threads that want to start a request wait for the
 * others to leave. If one stays too long they go on without the cache, and a later round tries
 * again. This lives here, not in Java, because the pools of two WARs share no class.
 */
#include "threads/isolation.h"

#include "zend/opcache_restart.h"

#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static bool pending;
static bool restarting;
static zend_hrtime_t round_start;
static atomic_uint round_number;
static unsigned inside;
static unsigned inside_since_earlier_round;

static __thread bool is_inside;
static __thread unsigned entry_round;

static void open_round(void) {
    round_start = zend_hrtime();
    inside_since_earlier_round = inside;
    round_number++;
}

static void on_restart_scheduled(int reason) {
    pthread_mutex_lock(&lock);
    if (!pending) {
        pending = true;
        open_round();
    }
    pthread_mutex_unlock(&lock);
}

/* False once the window has closed. */
static bool wait_within(zend_hrtime_t window) {
    zend_hrtime_t end = round_start + window;
    struct timespec deadline = {(time_t)(end / ZEND_NANO_IN_SEC), (long)(end % ZEND_NANO_IN_SEC)};
    return zend_hrtime() < end &&
           pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &deadline) == 0;
}

void ox_opcache_enter(void) {
    zend_hrtime_t window = OX_RESTART_WINDOW(ox->beside_workers);
    pthread_mutex_lock(&lock);
    while (pending && inside > 0 && wait_within(window)) {
    }
    while (restarting) {
        pthread_cond_wait(&changed, &lock);
    }
    restarting = ox_may_restart_opcache = pending && inside == 0;
    inside++;
    is_inside = true;
    entry_round = round_number;
    pthread_mutex_unlock(&lock);
}

void ox_opcache_entered(void) {
    if (ox_may_restart_opcache) {
        ox_may_restart_opcache = false;
        pthread_mutex_lock(&lock);
        pending = restarting = false;
        pthread_cond_broadcast(&changed);
        pthread_mutex_unlock(&lock);
    }
}

void ox_opcache_leave(void) {
    if (is_inside) {
        is_inside = false;
        pthread_mutex_lock(&lock);
        inside_since_earlier_round -= entry_round != round_number;
        if (--inside == 0 && pending) {
            pthread_cond_broadcast(&changed);
        }
        pthread_mutex_unlock(&lock);
    }
}

/* On any thread, and often: a worker that entered in an earlier round than this should leave. */
OX_EXPORT uint32_t oxphp_opcache_round(void) {
    pthread_mutex_lock(&lock);
    if (pending && inside_since_earlier_round == 0 &&
        zend_hrtime() - round_start > OX_PAUSE_BETWEEN_RESTART_ROUNDS) {
        open_round();
    }
    pthread_mutex_unlock(&lock);
    return round_number;
}

uint32_t ox_opcache_round(void) {
    return round_number;
}

uint32_t ox_opcache_entry_round(void) {
    return entry_round;
}

void ox_opcache_startup(void) {
    ox_control_opcache_restarts(on_restart_scheduled);
}
