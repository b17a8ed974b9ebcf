/* Loads the bundled PHP into a program. */
#include "main/launcher/load.h"

#include "php_config.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

#ifdef ZTS
#define THREAD_SAFE 1
#else
#define THREAD_SAFE 0
#endif

void *ox_load(const char *folder, const char *name, int flags) {
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s", folder, name);
    void *library = dlopen(path, RTLD_NOW | flags);
    if (!library) {
        ox_fail(dlerror(), ". OxPHP needs the processor type of the system that built it, and a"
                           " glibc at least as new; else build it on this kind of system");
    }
    return library;
}

void ox_load_php(const char *folder) {
    dlopen("libstdc++.so.6", RTLD_NOW);
    if ((dlsym(ox_load(folder, "php-scope.so", 0), "tsrm_startup") != NULL) != THREAD_SAFE) {
        ox_fail(folder, "/libphp.so and OxPHP's engine are from different builds: one is not"
                        " thread-safe. Build both with the same OXPHP_TUNED and PHP_CONFIG");
    }
    ox_load(folder, "libphp.so", RTLD_GLOBAL);
}
