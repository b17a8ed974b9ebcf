/* PHP's one start in this process. It is never shut down, so that a redeploy finds it running. */
#include "startup.h"
#include "build_facts.h"
#include "extension.h"
#include "faults/faults.h"
#include "host/coroutine.h"
#include "host/frames.h"
#include "process/process.h"
#include "request/sapi.h"
#include "state/environment.h"

#include "php_ini.h"
#include "php_main.h"
#include "rfc1867.h"
#include "zend_ini_scanner.h"

#include <pthread.h>
#include <semaphore.h>

#define STACK_SIZE ((size_t)8 << 20)

ZEND_TSRMLS_CACHE_DEFINE()

extern char *php_ini_opened_path;

static ox_reader defaults;
static char *scan_dir;
static char messages[8192];
static bool failed;
static sem_t done;
static __thread bool starting;

bool ox_is_starting(void) {
    return starting;
}

char *ox_ini_scan_dir(void) {
    return scan_dir;
}

void ox_startup_message(const char *message) {
    strlcat(messages, message, sizeof(messages));
    strlcat(messages, "\n", sizeof(messages));
}

/* The thread stays, idle: PHP frees its main thread's globals if another thread gets that id. */
void ox_finish_startup(bool success) {
    failed |= !success;
    sem_post(&done);
    for (;;) {
        pause();
    }
}

static void apply_defaults(HashTable *configuration) {
    while (defaults.at < defaults.end) {
        ox_text name = ox_read_text(&defaults);
        ox_text value = ox_read_text(&defaults);
        zval text;
        ZVAL_NEW_STR(&text, zend_string_init(value.data, value.length, true));
        zend_hash_str_update(configuration, name.data, name.length, &text);
    }
}

static void ignore_entry(zval *name, zval *value, zval *offset, int kind, void *context) {}

/* PHP only prints a syntax error in php.ini, and then runs with half of the file. */
void ox_check_ini_syntax(void) {
    if (php_ini_opened_path) {
        zend_file_handle file;
        zend_stream_init_fp(&file, fopen(php_ini_opened_path, "re"), php_ini_opened_path);
        failed |= file.handle.fp && zend_parse_ini_file(&file, false, ZEND_INI_SCANNER_NORMAL,
                                                        ignore_entry, NULL) == FAILURE;
        zend_destroy_file_handle(&file);
    }
}

/* A new thread runs the ini handlers, ours too, before ts_resource() returns. */
static void find_thread_globals(void *unused) {
    ZEND_TSRMLS_CACHE_UPDATE();
}

/* Unlike php_embed_init(), this touches no signal and opens no request. */
static void *start(void *unused) {
    starting = true;
    pthread_setname_np(pthread_self(), "oxphp-main");
    ox_contain((void *)php_module_startup);
    php_tsrm_startup();
    ts_rsrc_id id;
    ts_allocate_id(&id, 1, find_thread_globals, NULL);
    ox_sapi.ini_defaults = apply_defaults;
    const char *fixed_entries = ox_sapi.ini_entries;
    sapi_startup(&ox_sapi);
    ox_sapi.ini_entries = fixed_entries;
    bool success = php_module_startup(&ox_sapi, &oxphp_module_entry) == SUCCESS;
    if (success) {
        sapi_module.name = ox_sapi.name;
        /* A body is complete before PHP sees it, so there is no upload progress to report. */
        php_rfc1867_callback = NULL;
        ox_initialise_libraries();
        ox_environment_startup();
        ox_garbage_startup();
        ox_gather_build_facts();
    }
    ox_finish_startup(success);
}

/*
 * On any thread, once in a process. The frame holds php.ini's path, the scan folder, ini text that
 * php.ini can't override, and then names and values of defaults. The caller keeps the frame.
 */
OX_EXPORT bool oxphp_start(char *frame, uint32_t length) {
    ox_reader reader = {frame, frame + length};
    ox_sapi.php_ini_path_override = strdup(ox_read_text(&reader).data);
    scan_dir = strdup(ox_read_text(&reader).data);
    ox_sapi.ini_entries = strdup(ox_read_text(&reader).data);
    defaults = reader;

    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sem_init(&done, 0, 0);
    int error = pthread_create(&thread, &attributes, start, NULL);
    pthread_attr_destroy(&attributes);
    if (error) {
        ox_startup_message(strerror(error));
        return false;
    }
    while (sem_wait(&done) != 0) {
    }
    return !failed;
}

/* What PHP logged while it started, a line each. */
OX_EXPORT const char *oxphp_startup_messages(void) {
    return messages;
}
