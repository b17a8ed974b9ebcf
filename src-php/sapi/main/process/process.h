/*
 * Workers as processes. A parent starts PHP once and forks them, so they share its extensions and
 * OPcache and nothing else.
 */
#pragma once

#include "channel/control.h"
#include "state/isolation.h"

#include <sys/types.h>

/* isolation.c */
extern const ox_isolation ox_process_isolation;

/* worker_process.c: in a child that was just forked. */
_Noreturn void ox_become_worker(ox_worker_descriptors descriptors);

/* sweep.c: ends all descendants of the parent, and returns how many there were. */
unsigned ox_sweep(void);
/* The same for the process group of a worker that has died, and has not been reaped. */
unsigned ox_kill_group(pid_t worker);
/* Sends SIGTERM to those that ox_sweep() would end, and returns their number without waiting. */
unsigned ox_terminate_descendants(void);

/* standard_streams.c */
void ox_standard_streams_startup(void);
void ox_own_standard_streams(void);

/* signals.c */
void ox_ignore_stop_signals(void);
void ox_signals_startup(void);
/* Around the start of a program, which must not inherit that. */
void ox_lend_signals(void);
void ox_take_signals_back(void);

/* children.c */
void ox_children_startup(void);

/* environment.c */
void ox_set_real_variable(const char *name, const char *value);

/* temp_files.c */
void ox_temp_files_startup(void);

/* stacks.c */
void ox_stacks_startup(void);

/* apcu.c */
void ox_apcu_startup(void);

/* opcache.c */
void ox_shared_opcache_startup(void);
void ox_shared_opcache_enter(void);
void ox_shared_opcache_entered(void);
void ox_shared_opcache_leave(void);
uint32_t ox_shared_opcache_round(void);
uint32_t ox_shared_opcache_entry_round(void);
