/* The callback of assert_options() and assert.callback, which may hold a request's objects. */
#include "state/state.h"
#include "zend/layouts.h"
#include "zend/symbols.h"

/* PHP doesn't export these globals, but their directives lead to them. */
static zval *callback(void) {
    static __thread ox_assert_globals *found;
    if (!found) {
        void *mh_arg2 = ox_directive("assert.active")->mh_arg2;
        found = (ox_assert_globals *)ZEND_INI_GET_BASE();
    }
    return &found->callback;
}

static ZEND_INI_MH((*php_on_callback));

/* PHP frees the old callback in place, and a fatal error in a destructor would leave it there. */
static ZEND_INI_MH(on_callback) {
    zval old = {0};
    if (EG(current_execute_data)) {
        ZVAL_COPY(&old, callback());
    }
    int result = php_on_callback(entry, new_value, mh_arg1, mh_arg2, mh_arg3, stage);
    zval_ptr_dtor(&old);
    return result;
}

static void startup(void) {
    zend_ini_entry *directive = ox_directive("assert.callback");
    php_on_callback = directive->on_modify;
    directive->on_modify = on_callback;
}

static bool follows_request(const zval *boot) {
    return Z_TYPE_P(callback()) >= IS_STRING &&
           (Z_TYPE_P(callback()) != Z_TYPE_P(boot) || Z_COUNTED_P(callback()) != Z_COUNTED_P(boot));
}

OX_STEP(suspend) {
    if (own == boot) {
        ZVAL_COPY((zval *)own, callback());
    } else if (follows_request(boot)) {
        ZVAL_COPY_VALUE((zval *)own, callback());
        ZVAL_COPY(callback(), (const zval *)boot);
    }
}

OX_STEP(resume) {
    if (own != boot && !Z_ISUNDEF_P((zval *)own)) {
        OX_SWAP(*callback(), *(zval *)own);
    }
    ox_release(own);
}

OX_STEP(release) {
    zval used = *callback();
    ZVAL_COPY(callback(), (const zval *)boot);
    zval_ptr_dtor(&used);
}

const ox_piece ox_assertions = {.size = sizeof(zval),
                                .startup = startup,
                                .suspend = suspend,
                                .resume = resume,
                                .release = release};
