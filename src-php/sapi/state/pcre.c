/*
 * PCRE's one ready-made place for a match. preg_replace_callback() marks it as taken, and puts the
 * mark back on return, which works only if calls nest. Those of overlapping requests don't, so it
 * is taken for good when a request suspends, and matches get a place of their own.
 */
#include "state/state.h"

#include "ext/pcre/php_pcre.h"

static __thread pcre2_match_data *ready_made;

OX_STEP(suspend) {
    zend_string *pattern = ZSTR_INIT_LITERAL("//", false);
    pcre_cache_entry *compiled = pcre_get_compiled_regex_cache(pattern);
    zend_string_release(pattern);
    pcre2_match_data *place = php_pcre_create_match_data(1, php_pcre_pce_re(compiled));
    if (own == boot) {
        ready_made = place;
    }
    if (own == boot || place != ready_made) {
        php_pcre_free_match_data(place);
    }
}

const ox_piece ox_pcre = {.suspend = suspend};
