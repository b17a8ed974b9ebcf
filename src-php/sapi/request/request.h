/* A request as the host describes it. */
#pragma once

#include "oxphp.h"

/* Makes `request` the one in the frame, of which it keeps a copy. */
void ox_read_request(ox_request *request, ox_reader frame);

/* Tells PHP's SAPI layer about the current request, before it is activated. */
void ox_describe_request(void);

/* The value that the host gave a $_SERVER variable of the current request, or NULL. */
char *ox_request_variable(const char *name, size_t length);

/* Tells the host that this worker takes requests from now. */
void ox_note_ready(void);

/* Tells the host that the request is over. */
void ox_note_end(const ox_request *request, size_t fiber_stack_bytes);

void ox_free_request(ox_request *request);
