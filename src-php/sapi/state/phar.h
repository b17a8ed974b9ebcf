/* Phar's own structures, whose header isn't installed. */
#pragma once

#include "oxphp.h"

/* How struct _phar_archive_data starts. */
typedef struct {
    struct {
        char *text;
        uint32_t length;
    } path, extension;
    char *alias;
    uint32_t alias_length;
    char version[12];
    size_t halt_offset;
    HashTable tables[3];
    uint32_t flags, timestamps[2];
    php_stream *streams[2];
    int users;
} ox_archive;

/* phar_entry_info */
typedef struct {
    uint32_t header[6];
    zval metadata;
    zend_string *serialized_metadata;
    uint32_t name_length;
    char *name;
    int stream_kind;
    zend_long offsets[3];
    php_stream *streams[2];
    int stream_users;
    unsigned objects;
    char *mounted_path;
    ox_archive *archive;
    char *link;
    char tar_type;
    uint32_t position;
    unsigned short inode;
    uint32_t other_flags : 5;
    uint32_t is_implied_directory : 1;
    uint32_t formats : 2;
    uint32_t is_persistent : 1;
} ox_archive_entry;
