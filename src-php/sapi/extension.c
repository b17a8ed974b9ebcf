/* The oxphp extension: its directives, and the moment at which each part hooks into PHP. */
#include "extension.h"
#include "api/api.h"
#include "async/async.h"
#include "faults/faults.h"
#include "hooks/hooks.h"
#include "host/questions.h"
#include "jakarta/jakarta.h"
#include "process/process.h"
#include "request/fibers.h"
#include "startup.h"
#include "state/environment.h"
#include "state/filesystem.h"
#include "state/state.h"
#include "symbols.h"

#include "ext/spl/spl_exceptions.h"
#include "zend_exceptions.h"
#include "oxphp_arginfo.h"

PHP_INI_BEGIN()
PHP_INI_ENTRY("oxphp.max_memory_limit", "1G", PHP_INI_SYSTEM, NULL)
PHP_INI_ENTRY("oxphp.overlap", "1", PHP_INI_ALL, NULL)
PHP_INI_ENTRY("oxphp.write_timeout", "60", PHP_INI_ALL, NULL)
PHP_INI_END()

static void warn_of_unsafe_extensions(void) {
    static const char *const unsafe[] = {"imap",     "imagick", "newrelic",
                                         "parallel", "pcntl",   "pcov"};
    for (size_t i = 0; i < OX_COUNT(unsafe); i++) {
        if (ox_extension(unsafe[i])) {
            zend_error(E_CORE_WARNING,
                       "The %s extension is unsafe in threads and can crash the JVM", unsafe[i]);
        }
    }
}

static PHP_MINIT_FUNCTION(oxphp) {
    REGISTER_INI_ENTRIES();
    ox_worker_class_startup(register_class_OxPHP_Server_Worker(),
                            register_class_OxPHP_Server_Exception_InvalidServeContextException(
                                spl_ce_RuntimeException));
    zend_class_entry *async = register_class_OxPHP_Async_AsyncException(zend_ce_exception);
    ox_async_startup(async, register_class_OxPHP_Async_TimeoutException(async),
                     register_class_OxPHP_Async_AggregateAsyncException(async));
    ox_check_ini_syntax();
    warn_of_unsafe_extensions();
    ox_contain_extensions();
    ox_refuse_mapped_files();
    ox_fonts_startup();
    ox_opcache_startup();
    ox_errors_startup();
    ox_suspended_fibers_startup();
    ox_memory_startup();
    ox_questions_startup();
    ox_fibers_startup();
    ox_sleep_startup();
    ox_waits_startup();
    ox_clients_startup();
    ox_environment_hooks();
    ox_directory_hooks();
    ox_body_startup();
    ox_session_startup();
    ox_assertions_startup();
    ox_phar_entries_startup();
    ox_jakarta_startup(register_class_OxPHP_Jakarta_Bean(),
                       register_class_OxPHP_Jakarta_JavaException(spl_ce_RuntimeException));
    register_class_OxPHP_Jakarta_Request();
    register_class_OxPHP_Jakarta_Config();
    return ox_state_startup() ? SUCCESS : FAILURE;
}

static zend_result after_php_request(void) {
    if (ox) {
        ox_forget_environment(&ox->boot);
    }
    return SUCCESS;
}

static const zend_module_dep dependencies[] = {ZEND_MOD_REQUIRED("session") ZEND_MOD_REQUIRED("spl")
                                                   ZEND_MOD_END};

zend_module_entry oxphp_module_entry = {
    STANDARD_MODULE_HEADER_EX,
    .deps = dependencies,
    .name = "oxphp",
    .functions = ext_functions,
    .module_startup_func = PHP_MINIT(oxphp),
    .version = OXPHP_VERSION,
    .post_deactivate_func = after_php_request,
    .build_id = ZEND_MODULE_BUILD_ID,
};
