/* A PHP extension that stands for any other native code in the process. It links to SQLite. */
#include "php.h"

#include <dlfcn.h>
#include <sqlite3.h>

static const char *file_of(const void *address) {
    Dl_info info;
    return address && dladdr(address, &info) ? info.dli_fname : "none";
}

static PHP_MINIT_FUNCTION(neighbour) {
    void *global_scope = dlopen(NULL, RTLD_NOW);
    REGISTER_STRING_CONSTANT("LINKED_SQLITE", file_of(sqlite3_libversion), CONST_PERSISTENT);
    REGISTER_STRING_CONSTANT("GLOBAL_CURL", file_of(dlsym(global_scope, "curl_easy_init")),
                             CONST_PERSISTENT);
    return SUCCESS;
}

static zend_module_entry neighbour_module_entry = {
    STANDARD_MODULE_HEADER,    "neighbour", NULL, PHP_MINIT(neighbour), NULL, NULL, NULL, NULL, "1",
    STANDARD_MODULE_PROPERTIES};

ZEND_GET_MODULE(neighbour)
