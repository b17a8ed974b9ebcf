/*
 * readfile(), fpassthru() and stream copies map a file into memory. If someone truncates it
 * meanwhile, the next read is a SIGBUS, which ends the JVM. Refused a mapping, they use read().
 */
#include "process/process.h"

static int (*php_set_option)(php_stream *stream, int option, int value, void *parameter);

static int set_option(php_stream *stream, int option, int value, void *parameter) {
    return option == PHP_STREAM_OPTION_MMAP_API ? PHP_STREAM_OPTION_RETURN_NOTIMPL
                                                : php_set_option(stream, option, value, parameter);
}

void ox_refuse_mapped_files(void) {
    php_set_option = php_stream_stdio_ops.set_option;
    php_stream_stdio_ops.set_option = set_option;
}
