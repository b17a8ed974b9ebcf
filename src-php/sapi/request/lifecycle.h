#pragma once

#include "oxphp.h"

/* Runs the current request, in its fiber, from setting up its state to clearing it. */
void ox_run_request(zend_fcall_info_cache *handler);
