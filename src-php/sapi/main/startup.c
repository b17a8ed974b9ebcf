/* PHP's one start in this process. It is never shut down: in the JVM a redeploy needs it running.
 */
#include "main/startup.h"
#include "main/build_facts.h"
#include "main/built_in.h"
#include "main/extension.h"
#include "main/timers.h"
#include "request/log.h"
#include "request/sapi.h"
#include "state/environment.h"
#include "state/garbage.h"

#include "php_ini.h"
#include "php_main.h"
#include "rfc1867.h"
#include "zend_ini_scanner.h"

extern char *php_ini_opened_path;

static ox_reader defaults;
static char *ini_scan_dir;
static bool ini_is_broken;

static void apply_defaults(HashTable *configuration) {
    ox_accept_built_in_extensions();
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
        ini_is_broken = file.handle.fp && zend_parse_ini_file(&file, false, ZEND_INI_SCANNER_NORMAL,
                                                              ignore_entry, NULL) == FAILURE;
        zend_destroy_file_handle(&file);
    }
}

#ifdef ZTS
/* A new thread runs the ini handlers, ours too, before ts_resource() returns. */
static void find_thread_globals(void *unused) {
    ZEND_TSRMLS_CACHE_UPDATE();
}
#endif

/* Unlike php_embed_init(), this touches no signal and opens no request. */
bool ox_start_php(ox_reader ini, const ox_isolation *isolation) {
    ox_sapi.executable_location = strdup(ox_read_text(&ini).data);
    ox_sapi.php_ini_path_override = strdup(ox_read_text(&ini).data);
    ini_scan_dir = strdup(ox_read_text(&ini).data);
    ox_sapi.ini_entries = strdup(ox_read_text(&ini).data);
    defaults = ini;

    ox_set_starting(true);
    ox_isolated = isolation;
    isolation->before_start(ini_scan_dir);
    ox_replace_imports(php_module_startup, ox_timer_imports);
#ifdef ZTS
    php_tsrm_startup();
    ts_rsrc_id id;
    ts_allocate_id(&id, 1, find_thread_globals, NULL);
#endif
    ox_sapi.ini_defaults = apply_defaults;
    const char *fixed_entries = ox_sapi.ini_entries;
    sapi_startup(&ox_sapi);
    ox_sapi.ini_entries = fixed_entries;
    bool success = php_module_startup(&ox_sapi, &oxphp_module_entry) == SUCCESS;
    if (success) {
        sapi_module.name = ox_sapi.name;
        /* A body is complete before PHP sees it, so there is no upload progress to report. */
        php_rfc1867_callback = NULL;
        isolation->after_start();
        ox_environment_startup(ox_sapi.executable_location);
        ox_garbage_startup();
        ox_gather_build_facts();
    }
    ox_set_starting(false);
    return success && !ini_is_broken;
}
