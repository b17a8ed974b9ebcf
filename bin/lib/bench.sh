# shellcheck shell=bash
# What the benchmarks share. Needs common.sh and product.sh.
# shellcheck disable=SC2034 # The benchmarks read these variables.

export LC_ALL=C.UTF-8
WORKLOADS=$ROOT/bin/benchmarks/workloads
ROUNDS=${BENCH_ROUNDS:-5}
WORKERS=${BENCH_WORKERS:-$(nproc)}
CONNECTIONS=${BENCH_CONNECTIONS:-64}
WAR=$ROOT/oxphp-war/target/oxphp.war
# A static pool, and every request may wait its turn.
LIKE_FPM=(PHP_WORKERS="$WORKERS" QUEUE_CAPACITY=4096 QUEUE_WAIT_TIMEOUT_MS=0)
servers=()

require_numbers() {
  local number
  for number; do
    [[ $number =~ ^[1-9][0-9]*$ ]] || die "the BENCH_ settings take whole numbers from 1, not $number"
  done
}

# Makes $work, which goes with the servers when the script ends.
begin_work() {
  work=$(mktemp -d)
  trap 'stop_servers; rm -rf "$work"' EXIT
}

# Usage: start_server NAME COMMAND...
# Runs the command in the background with $work/NAME.log as its output, and sets $server to its id.
start_server() {
  "${@:2}" >"$work/$1.log" 2>&1 &
  server=$!
  servers+=("$server")
}

# Usage: await_server NAME COMMAND...
# Tries the command until it succeeds, for as long as the server that was started last lives.
await_server() {
  until "${@:2}"; do
    kill -0 "$server" 2>/dev/null || fail "$1" "did not start"
    sleep 0.2
  done
}

answers() { curl -fs --noproxy '*' -o /dev/null "$1"; }

stop_servers() {
  kill "${servers[@]}" 2>/dev/null || true
  wait || true
  servers=()
}

fail() {
  tail -n 20 "$work/$1.log" >&2
  die "$1 $2"
}

# Usage: summarize FORMAT. Prints the median of its input's lines, then "least-greatest".
summarize() {
  sort -g | awk -v format="$1" '{ v[NR] = $1 } END {
    median = (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2
    printf format " " format "-" format "\n", median, v[1], v[NR]
  }'
}

median() { summarize "$1" | cut -d' ' -f1; }

with_spread() { summarize "$1" | sed 's/ \(.*\)/ (\1)/'; }

# Usage: run_wrk SERVER_NAME URL SECONDS [NAME=value...]
# Prints the requests a second, the p99 in milliseconds and the count. The settings are load.lua's.
run_wrk() {
  local rate p99 count failures
  read -r _ rate p99 count failures < <(
    env "${@:4}" wrk -t1 -c"$CONNECTIONS" -d"$3" --timeout 30 -s "$WORKLOADS/load.lua" "$2" | tail -n 1
  ) || fail "$1" "could not be reached"
  [ "$failures" = 0 ] || fail "$1" "failed $failures requests for $2, or gave them a wrong answer"
  echo "$rate $p99 $count"
}

# Prints the /proc folders of a process and its descendants, except for a database.
processes_of() {
  local child
  grep -qsx mariadbd "/proc/$1/comm" || echo "/proc/$1"
  for child in $(pgrep -P "$1"); do
    processes_of "$child"
  done
}

# Usage: read_each PID FILE. A worker that is being recycled may have ended since it was listed.
read_each() { processes_of "$1" | xargs -I{} cat "{}/$2" 2>/dev/null || true; }

# The proportional set size, in which shared pages count once.
resident_kibibytes() {
  read_each "$1" smaps_rollup | awk '$1 == "Pss:" { sum += $2 } END { print sum + 0 }'
}

# User and system time, with that of children that have ended.
cpu_microseconds() {
  read_each "$1" stat | sed 's/.*) //' | awk -v hertz="$(getconf CLK_TCK)" '
    { sum += $12 + $13 + $14 + $15 } END { printf "%.0f\n", sum * 1e6 / hertz }'
}

# Usage: compile FOLDER CLASS_PATH SOURCE...
compile() {
  "${JAVA}c" -proc:none -Xlint:all,-classfile,-path -Werror -d "$1" -cp "$2" "${@:3}"
}

# Usage: serve_in_wildfly PORT NAME FOLDER JAVA_SOURCE...
# Serves the ready WAR at /NAME, with FOLDER's WEB-INF and the compiled sources added. Needs
# wildfly.sh.
serve_in_wildfly() {
  local apis war=$work/$2.war
  apis=$(find "$JBOSS_HOME/modules/system/layers/base/jakarta" -name '*.jar' -printf '%p:')
  compile "$3/WEB-INF/classes" "$apis$ROOT/oxphp-servlet/target/classes" "${@:4}"
  cp "$WAR" "$war"
  "${JAVA%java}jar" -uf "$war" -C "$3" WEB-INF
  exec "$ROOT/bin/libexec/serve-wildfly" "$work/wildfly-$1" "$war" /dev/null \
    -Djboss.http.port="$1" -Djboss.https.port=0 -Djboss.management.http.port=0
}

describe_machine() {
  echo "OxPHP on PHP $("$("$ROOT/bin/build-php")" --version), $("$JAVA" --version | sed -n 1p)"
  echo "$(nproc) cores of$(sed -n '/^model name/{s/.*://p;q}' /proc/cpuinfo), shared with the client"
}
