# php-cli.so is PHP's own sapi/cli, compiled from the source that layout_checks.mk has found. Its
# other symbols come from the libphp that the `php` program has loaded before.

CLI_NAMES := php_cli php_cli_process_title php_cli_server php_http_parser ps_title
CLI_OBJECTS := $(CLI_NAMES:%=$(OUT)/php-src/%.o) $(CLI_START) $(OUT)/main/built_in.o \
	$(OUT)/main/release_paths.o

# A library other than libphp has no copy of the thread's pointer to PHP's globals.
$(CLI_OBJECTS): CPPFLAGS += -UZEND_ENABLE_STATIC_TSRMLS_CACHE

ifneq ($(CHECKED_SOURCE),)
all: $(OUT)/php-cli.so

$(OUT)/php-cli.so: $(CLI_OBJECTS)
	$(CC) $(CFLAGS) -shared -Wl,-z,now -Wl,-Bsymbolic-functions -o $@ $^

$(OUT)/php-src/%.o: $(CHECKED_SOURCE)/sapi/cli/%.c Makefile main/cli/cli.mk
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) -idirafter $(CHECKED_SOURCE) $(CFLAGS) -w \
		-Dmain=ox_cli_main -Dphp_module_startup=ox_cli_startup -c -o $@ $<
else
all:
	@echo "warning: without PHP's source in PHP_SOURCE, this build has no php command and no jobs" >&2
endif
