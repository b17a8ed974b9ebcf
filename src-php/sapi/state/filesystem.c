/* The working directory, the umask and the stat cache. */
#include "state/filesystem.h"
#include "state/state.h"
#include "zend/symbols.h"

#include "ext/standard/basic_functions.h"
#include "ext/standard/php_filestat.h"

#include <sys/stat.h>

typedef struct {
    zend_string *directory; /* NULL if it is the bootstrap's */
    bool has_umask;
    mode_t umask;
} filesystem;

void ox_call_with_path(const char *function, zend_string *path) {
    char *base_directories = PG(open_basedir);
    PG(open_basedir) = NULL;
    zval argument;
    ZVAL_STR_COPY(&argument, path);
    ox_call_function(function, &argument);
    PG(open_basedir) = base_directories;
}

/* NULL if the working directory is `usual`, and empty if it is a real one that has been removed. */
static zend_string *working_directory_unless(const zend_string *usual) {
    char path[MAXPATHLEN];
    if (!VCWD_GETCWD(path, sizeof(path))) {
        return ZSTR_EMPTY_ALLOC();
    }
    if (usual && strcmp(path, ZSTR_VAL(usual)) == 0) {
        return NULL;
    }
    return zend_string_init(path, strlen(path), false);
}

OX_STEP(suspend) {
    filesystem *state = own;
    zend_string *home = ((const filesystem *)boot)->directory;
    state->directory = working_directory_unless(home);
    if (state->directory && home) {
        /* Through chdir() itself, which OPcache watches to resolve relative includes. */
        ox_call_with_path("chdir", home);
    }
    /* umask() notes here the mask that it found first. */
    state->has_umask = own != boot && BG(umask) != -1;
    if (state->has_umask) {
        state->umask = umask(BG(umask));
    }
    BG(umask) = -1;
    php_clear_stat_cache(false, NULL, 0);
}

OX_STEP(resume) {
    filesystem *state = own;
    if (state->directory) {
        ox_call_with_path("chdir", state->directory);
        zend_string_release(state->directory);
        state->directory = NULL;
    }
    if (state->has_umask) {
        BG(umask) = (int)umask(state->umask);
    }
}

OX_STEP(end) {
    filesystem *state = own;
    suspend(own, boot, globals);
    if (state->directory) {
        zend_string_release(state->directory);
        state->directory = NULL;
    }
}

const ox_piece ox_filesystem = {
    .size = sizeof(filesystem), .suspend = suspend, .resume = resume, .end = end};
