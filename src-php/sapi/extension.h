#pragma once

#include "oxphp.h"

extern zend_module_entry oxphp_module_entry;
