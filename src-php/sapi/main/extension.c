/* The oxphp extension: its directives, and the moment at which each part hooks into PHP. */
#include "main/extension.h"
#include "api/api.h"
#include "async/async.h"
#include "hooks/hooks.h"
#include "jakarta/jakarta.h"
#include "main/startup.h"
#include "request/startup.h"
#include "state/environment.h"
#include "state/isolation.h"
#include "state/library_settings.h"

#include "ext/spl/spl_exceptions.h"
#include "zend_exceptions.h"
#include "main/oxphp_arginfo.h"

PHP_INI_BEGIN()
PHP_INI_ENTRY("oxphp.max_memory_limit", "1G", PHP_INI_SYSTEM, NULL)
PHP_INI_ENTRY("oxphp.overlap", "1", PHP_INI_ALL, NULL)
PHP_INI_ENTRY("oxphp.write_timeout", "60", PHP_INI_ALL, NULL)
PHP_INI_END()

static PHP_MINIT_FUNCTION(oxphp) {
    REGISTER_INI_ENTRIES();
    ox_check_ini_syntax();
    ox_isolated->extension_starts();
    /* OPcache stays off unless it knows the SAPI's name. It looks only until PHP has started. */
    sapi_module.name = "fastcgi";
    ox_api_startup(register_class_OxPHP_Server_Worker(),
                   register_class_OxPHP_Server_Exception_InvalidServeContextException(
                       spl_ce_RuntimeException));
    zend_class_entry *async = register_class_OxPHP_Async_AsyncException(zend_ce_exception);
    ox_async_startup(async, register_class_OxPHP_Async_TimeoutException(async),
                     register_class_OxPHP_Async_AggregateAsyncException(async));
    ox_hooks_startup();
    ox_jakarta_startup(register_class_OxPHP_Jakarta_Bean(),
                       register_class_OxPHP_Jakarta_JavaException(spl_ce_RuntimeException));
    ox_services_startup(register_class_OxPHP_Jakarta_Service());
    register_class_OxPHP_Jakarta_Request();
    register_class_OxPHP_Jakarta_Config();
    register_class_OxPHP_Jakarta_Transaction();
    ox_transaction_startup(
        register_class_OxPHP_Jakarta_TransactionException(spl_ce_RuntimeException));
    ox_span_startup(register_class_OxPHP_Jakarta_Span());
    ox_pdo_driver_startup();
    return ox_request_startup() ? SUCCESS : FAILURE;
}

/*
 * A debug PHP asserts that nothing is left half done, unless it knows of a fatal error. Any other
 * is not told, since it would then drop what the bootstrap's stream filters still hold.
 */
static PHP_RSHUTDOWN_FUNCTION(oxphp) {
    if (ZEND_DEBUG && ox && ox->outlived_bailout) {
        CG(unclean_shutdown) = true;
    }
    return SUCCESS;
}

static zend_result after_php_request(void) {
    if (ox) {
        ox_forget_environment(&ox->boot);
        ox_restore_settings();
    }
    return SUCCESS;
}

/* We change their functions and classes. Phar waits for bz2, and so would start after us. */
static const zend_module_dep dependencies[] = {ZEND_MOD_REQUIRED("session") ZEND_MOD_REQUIRED(
    "spl") ZEND_MOD_OPTIONAL("pdo") ZEND_MOD_OPTIONAL("phar") ZEND_MOD_END};

zend_module_entry oxphp_module_entry = {
    STANDARD_MODULE_HEADER_EX,
    .deps = dependencies,
    .name = "oxphp",
    .functions = ext_functions,
    .module_startup_func = PHP_MINIT(oxphp),
    .request_shutdown_func = PHP_RSHUTDOWN(oxphp),
    .version = OXPHP_VERSION,
    .post_deactivate_func = after_php_request,
    .build_id = ZEND_MODULE_BUILD_ID,
};
