#pragma once

#include "oxphp.h"

/* The whole life of a worker, on PHP's stack. `boot` is the host's first command. */
ZEND_NORETURN void ox_worker_main(ox_reader boot, char *stack, size_t stack_size);

/* Ends this worker from wherever it is, runs no more PHP code, and gives back what it holds. */
ZEND_NORETURN void ox_worker_die(const char *why);

/* On the host's stack, after the end: frees what the worker allocated outside PHP's heap. */
void ox_worker_free(ox_worker *worker);
