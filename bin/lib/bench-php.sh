# shellcheck shell=bash
# What the workloads' prepare scripts do to their copy of an application, the current folder.

PHP=$("$("$ROOT/bin/build-php")" --php-binary)

# Usage: use_class_map SOURCE_FOLDER
# Replaces Debian's autoloaders, one for each package, with Composer's optimised class map.
use_class_map() {
  local composer
  composer=$("$ROOT/bin/libexec/fetch-php-libraries" composer jsonlint)
  # shellcheck disable=SC2016 # PHP expands these.
  "$PHP" -r '
    require "autoload.php";
    $declaring = fn (string $file): bool => !str_contains(basename($file), "autoload");
    echo json_encode(["config" => ["vendor-dir" => "composer"], "autoload" => [
        "classmap" => [realpath("vendor"), $argv[1], "runtime"],
        "files" => array_values(array_filter(get_included_files(), $declaring)),
    ]]);' "$1" >composer.json
  COMPOSER_HOME=$PWD/composer "$PHP" -d include_path="$composer/php" "$composer/../bin/composer" \
    dump-autoload --classmap-authoritative --no-interaction --quiet
  printf '<?php set_include_path(__DIR__ . "/vendor"); require __DIR__ . "/composer/autoload.php";' \
    >autoload.php
}

# Usage: add_catalogue SQLITE_FILE
add_catalogue() {
  # shellcheck disable=SC2016 # PHP expands these.
  "$PHP" -r '(new PDO("sqlite:$argv[1]"))->exec(file_get_contents($argv[2]));' \
    "$1" "$ROOT/bin/benchmarks/workloads/catalogue.sql"
}
