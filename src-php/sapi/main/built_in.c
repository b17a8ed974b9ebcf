/*
 * A php.ini from a distribution has a line such as extension=mbstring for much that our PHP has
 * built in. PHP looks for a library all the same, and would warn that it has found none.
 */
#include "main/built_in.h"

#include "php.h"

#define NO_LIBRARY "PHP Startup: Unable to load dynamic library '"

static void (*next_error_callback)(int type, zend_string *file, const uint32_t line,
                                   zend_string *message);

/* With a folder before it, the name is that of the user's own build, and matches none. */
static bool is_built_in(const char *quoted) {
    size_t length = strcspn(quoted, "'");
    if (length > 3 && strncmp(quoted + length - 3, ".so", 3) == 0) {
        length -= 3;
    }
    return zend_hash_str_find_ptr_lc(&module_registry, quoted, length) != NULL;
}

static void on_error(int type, zend_string *file, const uint32_t line, zend_string *message) {
    if (type != E_CORE_WARNING || !zend_string_starts_with_literal(message, NO_LIBRARY) ||
        !is_built_in(ZSTR_VAL(message) + strlen(NO_LIBRARY))) {
        next_error_callback(type, file, line, message);
    }
}

void ox_accept_built_in_extensions(void) {
    next_error_callback = zend_error_cb;
    zend_error_cb = on_error;
}
