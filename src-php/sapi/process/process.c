#include "process/process.h"
#include "state/environment.h"

#include "zend_extensions.h"

static const ox_import environment_imports[] = {{"getenv", ox_getenv}, {NULL, NULL}};

void ox_contain(const void *address) {
    const ox_import *lists[] = {ox_exit_imports, ox_signal_imports, ox_child_imports,
                                ox_locale_imports, environment_imports};
    for (size_t i = 0; i < OX_COUNT(lists); i++) {
        ox_replace_imports(address, lists[i]);
    }
}

void ox_contain_extensions(void) {
    zend_module_entry *module;
    ZEND_HASH_FOREACH_PTR(&module_registry, module) {
        if (module->handle) {
            ox_contain(module->name);
        }
    }
    ZEND_HASH_FOREACH_END();
    for (zend_llist_element *entry = zend_extensions.head; entry; entry = entry->next) {
        ox_contain(((zend_extension *)entry->data)->name);
    }
    ox_replace_imports(zend_fiber_init_context, ox_stack_imports);
}
