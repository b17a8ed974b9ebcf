/*
 * A PharFileInfo points to its archive. PHP doesn't count that use for a directory or for a clone,
 * so the archive could be freed under the object. We make each object one user.
 */
#include "state/phar.h"
#include "state/state.h"
#include "symbols.h"

#include "ext/spl/spl_directory.h"

static zif_handler php_construct, php_destruct;
static zend_function *constructor;

static spl_filesystem_object *info_of(zend_object *object) {
    return (spl_filesystem_object *)((char *)object - offsetof(spl_filesystem_object, std));
}

static bool is_uncounted(const ox_archive_entry *entry) {
    return entry && entry->is_implied_directory;
}

static void open_again(spl_filesystem_object *original, spl_filesystem_object *clone) {
    clone->oth = NULL;
    if (original->oth && original->file_name) {
        zval path;
        ZVAL_STR(&path, original->file_name);
        zend_call_known_instance_method_with_1_params(constructor, &clone->std, NULL, &path);
    }
}

static ZEND_NAMED_FUNCTION(construct) {
    static const spl_other_handler cloning = {.clone = open_again};
    spl_filesystem_object *info = info_of(Z_OBJ_P(ZEND_THIS));
    bool is_new = !info->oth;
    php_construct(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    info->oth_handler = &cloning;
    if (is_new && is_uncounted(info->oth)) {
        ((ox_archive_entry *)info->oth)->archive->users++;
    }
}

static ZEND_NAMED_FUNCTION(destruct) {
    spl_filesystem_object *info = info_of(Z_OBJ_P(ZEND_THIS));
    ox_archive *used = is_uncounted(info->oth) ? ((ox_archive_entry *)info->oth)->archive : NULL;
    php_destruct(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (used && !info->oth) {
        /* phar_archive_delref() is private, but PHP calls it for a file's entry. */
        ox_archive_entry file = {.archive = used, .objects = 1};
        info->oth = &file;
        php_destruct(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        info->oth = NULL;
    }
}

void ox_phar_entries_startup(void) {
    zend_class_entry *class = zend_hash_str_find_ptr(CG(class_table), ZEND_STRL("pharfileinfo"));
    if (class) {
        constructor = class->constructor;
        php_construct = ox_replace_function(&class->function_table, "__construct", construct);
        php_destruct = ox_replace_function(&class->function_table, "__destruct", destruct);
    }
}
