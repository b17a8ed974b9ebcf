/* PHP's side of the switch between its stack and the host's. */
#pragma once

#include "oxphp.h"

#define OX_EXPORT __attribute__((visibility("default")))

char *ox_event_buffer(void);

/* Makes the host's oxphp_resume() return this many bytes of events, and waits for a command. */
ox_reader ox_switch_to_host(size_t event_bytes);

/* Lets other threads interrupt PHP through this flag; NULL before the flag is freed. */
void ox_accept_interrupts(zend_atomic_bool *flag);
