#include "zend/opcache_restart.h"

#include "zend/imports.h"

#include "zend_extensions.h"

#include <fcntl.h>

__thread bool ox_may_restart_opcache;

/* OPcache asks who uses it. A failure reads as "someone", and names nobody to kill. */
static int control_lock(int descriptor, int command, struct flock *range) {
    if (command == F_GETLK && !ox_may_restart_opcache) {
        errno = EAGAIN;
        return -1;
    }
    return fcntl(descriptor, command, range);
}

void ox_control_opcache_restarts(void (*on_scheduled)(int reason)) {
    static const ox_import imports[] = {
        {"fcntl", control_lock}, {"fcntl64", control_lock}, {NULL, NULL}};
    const zend_extension *opcache = zend_get_extension("Zend OPcache");
    if (opcache) {
        ox_replace_imports(opcache->name, imports);
        zend_accel_schedule_restart_hook = on_scheduled;
    }
}
