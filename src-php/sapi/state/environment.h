/* The environment as PHP code sees it. The process's own, which is the JVM's, never changes. */
#pragma once

#include "oxphp.h"

/* Replaces putenv(), before threads copy the function table. */
void ox_environment_hooks(void);

/* Reads the process's environment, once PHP has started. */
void ox_environment_startup(void);

/* Names to values: the process's, with the bootstrap's changes and then the request's. */
zend_array *ox_environment(void);

/* Stands in for the C library's getenv(). */
char *ox_getenv(const char *name);

void ox_forget_environment(ox_request *request);
