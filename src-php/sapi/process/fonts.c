/*
 * gd keeps the fonts that it has loaded by path, for the whole process, until some request ends.
 * It reads that cache outside its lock when a font won't load, so we empty it only between calls.
 */
#include "process/process.h"
#include "symbols.h"

#include <pthread.h>
#include <stdatomic.h>

static zif_handler php_measure_text, php_draw_text;
static zend_result (*php_empty_cache)(SHUTDOWN_FUNC_ARGS);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool may_hold_fonts;
static bool outdated;
static unsigned calls;

static void update(int more_calls, bool request_ended) {
    pthread_mutex_lock(&lock);
    calls += more_calls;
    outdated |= request_ended;
    if (outdated && calls == 0) {
        php_empty_cache(MODULE_PERSISTENT, 0);
        outdated = false;
        may_hold_fonts = false;
    } else if (calls > 0) {
        may_hold_fonts = true;
    }
    pthread_mutex_unlock(&lock);
}

static void use_font(zif_handler body, INTERNAL_FUNCTION_PARAMETERS) {
    volatile bool bailed_out = false;
    update(1, false);
    zend_try {
        body(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    }
    zend_catch {
        bailed_out = true;
    }
    zend_end_try();
    update(-1, false);
    if (bailed_out) {
        zend_bailout();
    }
}

static ZEND_NAMED_FUNCTION(measure_text) {
    use_font(php_measure_text, INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static ZEND_NAMED_FUNCTION(draw_text) {
    use_font(php_draw_text, INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

void ox_forget_fonts(void) {
    if (may_hold_fonts) {
        update(0, true);
    }
}

static zend_result end_request(SHUTDOWN_FUNC_ARGS) {
    ox_forget_fonts();
    return SUCCESS;
}

void ox_fonts_startup(void) {
    zend_module_entry *gd = ox_extension("gd");
    php_measure_text = ox_replace_function(CG(function_table), "imageftbbox", measure_text);
    php_draw_text = ox_replace_function(CG(function_table), "imagefttext", draw_text);
    if (gd && php_draw_text) {
        ox_replace_function(CG(function_table), "imagettfbbox", measure_text);
        ox_replace_function(CG(function_table), "imagettftext", draw_text);
        php_empty_cache = gd->request_shutdown_func;
        gd->request_shutdown_func = end_request;
    }
}
