# shellcheck shell=bash
# Builds and starts the sides that bin/benchmarks/rates compares. Needs bench.sh and wildfly.sh.
#
# A side is today's product under process or thread isolation, a commit under its defaults, fpm,
# fpm-kept, or the empty servlet. The workload is in the variables that table.txt's columns fill.
# shellcheck disable=SC2154 # Those variables.

declare -A pid url tree

# Usage: build_side SIDE WORKLOAD_NAMES. A commit is built once, in the cache.
build_side() {
  local commit
  if [[ $1 = process || $1 = thread ]]; then
    tree[$1]=$ROOT
    [[ $2 != *wildfly* ]] || build_module oxphp-war
    need_jar
    return
  fi
  if [[ $1 = */* ]] || ! commit=$(git -C "$ROOT" rev-parse --quiet --verify "$1^{commit}"); then
    die "BENCH_SIDES has $1, which is not process, thread, peer or a commit with no / in its name"
  fi
  tree[$1]=$CACHE/commit-$commit
  (
    lock_cache commit
    [ ! -f "${tree[$1]}/complete" ] || exit 0
    say "Building commit $1"
    mkdir -p "${tree[$1]}"
    cd "${tree[$1]}" || exit
    git -C "$ROOT" archive "$commit" | tar -x
    mvn -B -q -Dquick -pl oxphp-standalone,oxphp-war -am package >&2
    touch complete
  )
}

# Usage: stage FOLDER TREE
# Every side has today's application. An example's adapters and settings are those of its own commit.
stage() {
  mkdir -p "$1"
  if [ ! -f "$WORKLOADS/$application/microprofile-config.properties" ]; then
    "$ROOT/bin/libexec/stage-example" "$application" "$1"
    cp "$2/src-php/examples/$application/microprofile-config.properties" "$1"
    if [ -d "$1/runtime" ]; then
      rm -r "$1/runtime"
      cp -pR "$2/src-php/runtime/src" "$1/runtime"
    fi
  fi
  [ ! -d "$WORKLOADS/$application" ] || cp -pR "$WORKLOADS/$application/." "$1"
  [ ! -f "$1/prepare" ] || (cd "$1" && ./prepare >&2)
}

# An application that needs a database has a script that starts it, and then the command.
run_application() {
  [ ! -f serve ] || exec ./serve "$@"
  exec "$@"
}

serve_standalone() { LISTEN_ADDR=127.0.0.1:$1 run_application "$JAVA" -jar "$JAR"; }

serve_undertow() {
  compile ../classes "$JAR" "$WORKLOADS"/servlet/*.java
  exec "$JAVA" -cp "$JAR:../classes" bench.InUndertow "$1" ../..
}

serve_wildfly() { serve_in_wildfly "$1" hello ../.. "$WORKLOADS/servlet/EmptyServlet.java"; }

# Usage: serve SIDE FOLDER PORT
serve() {
  cd "$2" || exit
  if [[ $1 = fpm* ]]; then
    [ ! -f php.ini ] || export FPM_INI_FILE=php.ini
    [ "$1" = fpm ] || export FPM_KEPT_CONNECTIONS=$CONNECTIONS
    run_application "$ROOT/bin/libexec/serve-fpm" public "$3" "$WORKERS"
  fi
  JAR=${JAR/#"$ROOT"/${tree[$1]}} WAR=${WAR/#"$ROOT"/${tree[$1]}}
  [[ $1 != process && $1 != thread ]] || export WORKER_ISOLATION=$1
  export "${LIKE_FPM[@]}"
  # shellcheck disable=SC2086,SC2163 # These are NAME=value words.
  [ -z "$settings" ] || export $settings
  export_settings microprofile-config.properties
  "serve_$kind" "$3"
}

# Writes a Cookie header's value for each visitor that the workload asks for.
begin_sessions() {
  local visitor
  [[ $settings =~ VISITORS=([0-9]+) ]] || return 0
  for ((visitor = BASH_REMATCH[1]; visitor > 0; visitor--)); do
    curl -fs --noproxy '*' -o /dev/null -c - "${url[$1]}" | awk -F'\t' '
      NF == 7 { cookies = cookies $6 "=" $7 "; " } END { print cookies; exit !cookies }' ||
      fail "$1" "began no session"
  done
}

# Starts a side on its own copy of the application. The empty servlet is in the first side's JVM.
start() {
  local folder port
  if [ "$1" = servlet ]; then
    pid[$1]=${pid[${SIDES[0]}]} url[$1]=${url[${SIDES[0]}]}empty
    ln -sf "${SIDES[0]}.log" "$work/$1.log"
  else
    folder=$(mktemp -d "$work/site.XXXXXX")/WEB-INF/php
    stage "$folder" "${tree[$1]:-$ROOT}"
    port=$(free_port)
    start_server "$1" serve "$1" "$folder" "$port"
    # shellcheck disable=SC2034 # For the benchmark.
    pid[$1]=$server
    url[$1]=http://127.0.0.1:$port$path
    await_server "$1" answers "${url[$1]}"
  fi
  begin_sessions "$1" >"$work/$1.cookies"
}
