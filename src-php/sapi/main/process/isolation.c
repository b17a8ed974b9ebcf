/* A worker owns its process, so what PHP keeps for its thread is handed on to the C library. */
#include "main/process/process.h"
#include "main/release_paths.h"
#include "request/pieces.h"
#include "state/library_settings.h"
#include "zend/symbols.h"

#include <locale.h>

#define SCAN_DIR "PHP_INI_SCAN_DIR"

static char *inherited_scan_dir;
static zif_handler php_chdir;
static zend_module_entry *gd;

static void before_start(const char *ini_scan_dir) {
    const char *inherited = getenv(SCAN_DIR);
    inherited_scan_dir = inherited ? strdup(inherited) : NULL;
    ox_set_real_variable(SCAN_DIR, ini_scan_dir);
    ox_signals_startup();
    ox_standard_streams_startup();
    ox_temp_files_startup();
}

/* A thread-safe PHP's working directory is only a string, and C libraries use the real one. */
static void directory_changed(void) {
    char path[MAXPATHLEN];
    if (VCWD_GETCWD(path, sizeof(path))) {
        php_ignore_value(chdir(path));
    }
}

static ZEND_NAMED_FUNCTION(change_directory) {
    php_chdir(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    directory_changed();
}

static void extension_starts(void) {
    php_chdir = ox_replace_function(CG(function_table), "chdir", change_directory);
    /* A PHP that is not thread-safe has it for its command line. It would last for later requests.
     */
    zend_disable_functions("chroot");
    gd = ox_extension("gd");
    ox_pin_release_paths();
    ox_stacks_startup();
    ox_children_startup();
    ox_shared_opcache_startup();
    ox_apcu_startup();
    ox_gettext_startup();
    ox_ldap_startup();
    ox_add_piece(&ox_library_settings);
}

static void after_start(void) {
    ox_set_real_variable(SCAN_DIR, inherited_scan_dir);
    free(inherited_scan_dir);
}

static void forget_fonts(void) {
    if (gd && gd->request_shutdown_func) {
        gd->request_shutdown_func(gd->type, gd->module_number);
    }
}

/* The parent's globals are the worker's, and its OPcache is as new as the deployment. */
static void nothing_to_do(void) {}

const ox_isolation ox_process_isolation = {
    .before_start = before_start,
    .extension_starts = extension_starts,
    .after_start = after_start,
    .worker_begins = nothing_to_do,
    .forget_replaced_scripts = nothing_to_do,
    .forget_fonts = forget_fonts,
    .directory_changed = directory_changed,
    .set_variable = ox_set_real_variable,
    .set_locale = setlocale,
    .opcache_enter = ox_shared_opcache_enter,
    .opcache_entered = ox_shared_opcache_entered,
    .opcache_leave = ox_shared_opcache_leave,
    .opcache_round = ox_shared_opcache_round,
    .opcache_entry_round = ox_shared_opcache_entry_round,
};
