/*
 * PHP is written to own its process. This one is an application server's, so the C library's
 * functions that act on all of it are replaced, for PHP and its extensions only.
 */
#pragma once

#include "oxphp.h"
#include "process/imports.h"

/* Applies all the replacements to the library at this address. */
void ox_contain(const void *address);

/* The same for the extensions that PHP has loaded by the time ours starts. */
void ox_contain_extensions(void);

extern const ox_import ox_exit_imports[], ox_signal_imports[], ox_child_imports[],
    ox_stack_imports[], ox_locale_imports[];

/* exits.c: the mutexes that this thread has locked, which other workers need too. */
bool ox_holds_mutex(void);
void ox_unlock_held_mutexes(void);

/* first_use.c */
void ox_initialise_libraries(void);

/* fonts.c */
void ox_fonts_startup(void);
void ox_forget_fonts(void);

/* mapped_files.c */
void ox_refuse_mapped_files(void);

/* locale.c */
void ox_locale_begin(void);
void ox_locale_end(void);

/* opcache.c: around each PHP request. `entered` follows its start, and both it and `leave` may be
 * called again. */
void ox_opcache_startup(void);
void ox_opcache_enter(void);
void ox_opcache_entered(void);
void ox_opcache_leave(void);

/* The current round of restarting, and the one in which this thread entered its PHP request. */
uint32_t ox_opcache_round(void);
uint32_t ox_opcache_entry_round(void);
