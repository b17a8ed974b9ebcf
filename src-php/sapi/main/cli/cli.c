/*
 * Gives PHP's own command line the server's ini settings. The Makefile compiles PHP's sapi/cli with
 * two names changed: its main() is ox_cli_main(), and it starts PHP through ox_cli_startup().
 */
#include "main/cli/cli.h"
#include "main/built_in.h"
#include "main/release_paths.h"

#include "php.h"
#include "SAPI.h"
#include "php_main.h"

#define SCAN_DIR "PHP_INI_SCAN_DIR"

int ox_cli_main(int count, char **arguments);

static const ox_cli_settings *settings;
static zif_handler php_chdir;

static void apply_defaults(HashTable *configuration) {
    ox_accept_built_in_extensions();
    for (const char *name = settings->defaults; *name;) {
        const char *value = name + strlen(name) + 1;
        zval text;
        ZVAL_NEW_STR(&text, zend_string_init(value, strlen(value), true));
        zend_hash_str_update(configuration, name, strlen(name), &text);
        name = value + strlen(value) + 1;
    }
}

/* A thread-safe PHP's working directory is only a string, and child processes get the real one. */
static ZEND_NAMED_FUNCTION(change_directory) {
    php_chdir(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    char path[MAXPATHLEN];
    if (VCWD_GETCWD(path, sizeof(path))) {
        php_ignore_value(chdir(path));
    }
}

static void make_chdir_real(void) {
    zend_function *function = zend_hash_str_find_ptr(CG(function_table), ZEND_STRL("chdir"));
    if (function) {
        php_chdir = function->internal_function.handler;
        function->internal_function.handler = change_directory;
    }
}

/* The options -c and -n come first. With no file of ours, PHP must not find the machine's. */
static bool choose_ini_file(sapi_module_struct *sapi) {
    if (sapi->php_ini_path_override || sapi->php_ini_ignore) {
        return true;
    }
    if (*settings->ini_file && access(settings->ini_file, R_OK) != 0) {
        perror(settings->ini_file);
        return false;
    }
    sapi->php_ini_path_override = *settings->ini_file ? settings->ini_file : "/nonexistent";
    return true;
}

static zend_result after_startup(void) {
    ox_pin_release_paths();
    return SUCCESS;
}

zend_result ox_cli_startup(sapi_module_struct *sapi, zend_module_entry *module) {
    static char *entries;
    const char *own = sapi->ini_entries ? sapi->ini_entries : "";
    if (!choose_ini_file(sapi) || asprintf(&entries, "%s%s", settings->fixed_entries, own) < 0) {
        return FAILURE;
    }
    sapi->ini_entries = entries;
    sapi->ini_defaults = apply_defaults;
    sapi->executable_location = settings->program;
    zend_post_startup_cb = after_startup;

    const char *inherited = getenv(SCAN_DIR);
    char *kept = inherited ? strdup(inherited) : NULL;
    setenv(SCAN_DIR, settings->scan_folder, true);
    zend_result result = php_module_startup(sapi, module);
    if (kept) {
        setenv(SCAN_DIR, kept, true);
    } else {
        unsetenv(SCAN_DIR);
    }
    free(kept);
    if (result == SUCCESS) {
        make_chdir_real();
    }
    return result;
}

__attribute__((visibility("default"))) int oxphp_run_cli(const ox_cli_settings *given, int count,
                                                         char **arguments) {
    settings = given;
    return ox_cli_main(count, arguments);
}
