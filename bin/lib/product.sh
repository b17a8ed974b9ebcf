# shellcheck shell=bash
# Builds the product, and gives the jar an example's settings. Needs common.sh.

JAR=$ROOT/oxphp-standalone/target/oxphp.jar
# shellcheck disable=SC2034 # For the scripts that start the jar.
JAVA=${JAVA_HOME:+$JAVA_HOME/bin/}java

need_maven() {
  command -v mvn >/dev/null || die "Maven is missing; install it and a JDK, 17 or later"
}

# Builds one module of the project, and what it needs.
build_module() {
  need_maven
  "$ROOT/bin/build-php" >/dev/null
  say "Building $1"
  (cd "$ROOT" && mvn -B -q -Dquick -pl "$1" -am package >&2)
}

# Builds the jar unless it is newer than all that goes into it.
need_jar() {
  local stamp=$JAR.inputs inputs
  inputs=$(
    cd "$ROOT" || exit
    echo "${PHP_CONFIG:-} ${OXPHP_TUNED:-}"
    find pom.xml oxphp-*/pom.xml oxphp-*/src/main src-php/{sapi,stubs} \
      bin/build-php bin/libexec/{build-bundled-extensions,build-runtime,bundle-php} -type f -printf '%p %T@\n' | sort
  )
  if [ -f "$JAR" ] && [ "$inputs" = "$(cat "$stamp" 2>/dev/null)" ]; then
    return
  fi
  build_module oxphp-standalone
  echo "$inputs" >"$stamp"
}

# Exports the NAME=value lines of a file, except for names that the environment already sets.
export_settings() {
  local name value
  while IFS='=' read -r name value; do
    if [[ $name =~ ^[A-Z_]+$ && -z ${!name+set} ]]; then
      export "$name=$value"
    fi
  done <"$1"
}

free_port() {
  "$("$("$ROOT/bin/build-php")" --php-binary)" -n -r \
    'echo explode(":", stream_socket_get_name(stream_socket_server("127.0.0.1:0"), false))[1];'
}
