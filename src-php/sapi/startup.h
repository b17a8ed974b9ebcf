#pragma once

#include "oxphp.h"

/* Whether this is the thread that starts PHP. Only that thread may call the rest. */
bool ox_is_starting(void);

char *ox_ini_scan_dir(void);
void ox_check_ini_syntax(void);
void ox_startup_message(const char *message);
ZEND_NORETURN void ox_finish_startup(bool success);
