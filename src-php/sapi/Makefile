# Builds liboxphp.so, the programs that load PHP, and PHP's command line. bin/libexec/build-runtime
# calls this with PHP_CONFIG, OUT and VERSION.

SOURCES := $(filter-out zend/layout_checks.c,$(wildcard */*.c */*/*.c))
THREAD_SAFE := $(shell grep '^.define ZTS 1' $(shell $(PHP_CONFIG) --include-dir)/main/php_config.h)
ifeq ($(THREAD_SAFE),)
SOURCES := $(filter-out threads/% main/in_jvm.c,$(SOURCES))
endif
OBJECTS := $(SOURCES:%.c=$(OUT)/%.o)
LAUNCHER := $(OUT)/main/launcher
CLI_START := $(OUT)/main/cli/cli.o

# PHP's headers count as the system's, so that the warnings are about our code. Its callbacks have
# fixed signatures, hence the unused parameters. -pthread changes the layout of its globals, and
# only a thread-safe PHP is compiled with it.
CPPFLAGS := -I. $(patsubst -I%,-isystem %,$(shell $(PHP_CONFIG) --includes)) -D_GNU_SOURCE \
	$(if $(THREAD_SAFE),-pthread) -DZEND_ENABLE_STATIC_TSRMLS_CACHE=1 -DOXPHP_VERSION='"$(VERSION)"'
CFLAGS ?= -O2 -g
override CFLAGS += -std=gnu11 -fPIC -fvisibility=hidden -ftls-model=initial-exec \
	-Wall -Wextra -Werror -Wno-unused-parameter -MMD -MP

.PHONY: all
all: $(OUT)/liboxphp.so $(OUT)/oxphp $(OUT)/php $(OUT)/oxphp-job

$(OUT)/oxphp: $(LAUNCHER)/launcher.o $(LAUNCHER)/load.o $(OUT)/channel/control.o
	$(CC) $(CFLAGS) -o $@ $^

$(OUT)/php: $(LAUNCHER)/php.o $(LAUNCHER)/load.o
	$(CC) $(CFLAGS) -o $@ $^

$(OUT)/oxphp-job: $(LAUNCHER)/job_keeper.o $(OUT)/main/process/sweep.o $(OUT)/channel/control.o
	$(CC) $(CFLAGS) -o $@ $^

# PHP's symbols come from the libphp that the host has loaded before.
$(OUT)/liboxphp.so: $(filter-out $(LAUNCHER)/% $(CLI_START),$(OBJECTS)) | check-layouts
	$(CC) $(CFLAGS) -shared -Wl,-z,now -Wl,-z,nodelete -o $@ $^

$(OUT)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

# The frames and their carriers know nothing of PHP, so they don't get its headers.
$(OUT)/channel/%.o: CPPFLAGS := -I. -D_GNU_SOURCE -pthread

include zend/layout_checks.mk
include main/cli/cli.mk

.PHONY: tidy
tidy: $(SOURCES:%=tidy/%)

tidy/%:
	clang-tidy --quiet $* -- $(CPPFLAGS) -std=gnu11

-include $(OBJECTS:.o=.d)
