/*
 * Takes OPcache's restart over. It wipes its shared memory when a request starts, if a file lock
 * shows no other user; if the lock shows one for too long, it kills that process.
 */
#pragma once

#include "php.h"
#include "zend_hrtime.h"

/* How long a worker that wants to start a request waits for the others to leave theirs. A booting
 * one holds no request up; a traditional one waits with a request in its hands. */
#define OX_RESTART_WINDOW(beside_workers)                                                          \
    ((beside_workers) ? (zend_hrtime_t)3 * ZEND_NANO_IN_SEC : (zend_hrtime_t)ZEND_NANO_IN_SEC / 4)
#define OX_PAUSE_BETWEEN_RESTART_ROUNDS ((zend_hrtime_t)10 * ZEND_NANO_IN_SEC)

/* OPcache finds itself unused only on a thread that has set this. */
extern __thread bool ox_may_restart_opcache;

/* At start-up. It does nothing if PHP has no OPcache. */
void ox_control_opcache_restarts(void (*on_scheduled)(int reason));
