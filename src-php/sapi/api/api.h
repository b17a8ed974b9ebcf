/* What PHP code can call, as src-php/stubs declares it. */
#pragma once

#include "oxphp.h"

void ox_worker_class_startup(zend_class_entry *worker, zend_class_entry *invalid_serve_context);
void ox_sleep_startup(void);
