/* Reaching PHP's own functions, directives and extensions by name. */
#pragma once

#include "php.h"

/* At start-up: gives a built-in function a new body, and returns the old one, if there is one. */
zif_handler ox_replace_function(HashTable *functions, const char *name, zif_handler body);

/* This thread's entry for an ini directive, or NULL. */
zend_ini_entry *ox_directive(const char *name);

/* NULL if this PHP lacks the extension. */
zend_module_entry *ox_extension(const char *name);

/* This thread's globals of an extension that doesn't export them. */
static inline void *ox_globals(const zend_module_entry *extension) {
#ifdef ZTS
    return TSRMG_BULK_STATIC(*extension->globals_id_ptr, void *);
#else
    return extension->globals_ptr;
#endif
}

/* At start-up, for an extension that allocates its globals by hand: its directive leads to them. */
void ox_reveal_globals(const char *extension, const char *directive);

/* Silently calls a built-in function, unless it is disabled. Takes over the argument, if any. */
void ox_call_function(const char *name, zval *argument);

/* Calls one of OPcache's functions, whatever opcache.restrict_api says. Null if it is disabled. */
void ox_call_opcache(const char *name, zval *result, uint32_t count, zval *arguments);
void ox_drop_from_opcache(zend_string *path);

/* Empties the place first, since a destructor may look at it or never return. */
void ox_release(zval *value);

/* Keeps the warnings of our own housekeeping from the log and the application's error handler. */
typedef struct {
    int reported;
    int handled;
} ox_silence;

ox_silence ox_silence_errors(void);
void ox_end_silence(ox_silence before);
