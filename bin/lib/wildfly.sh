# shellcheck shell=bash
# Sets up and runs WildFly, for the jakarta example and the benchmark. Needs common.sh and product.sh.

# Sets JBOSS_HOME, unless it is set, to a cached copy of the release that the tests use.
need_wildfly() {
  [ -z "${JBOSS_HOME:-}" ] || return 0
  local version
  version=$(sed -n 's|.*<wildfly.version>\(.*\)</wildfly.version>.*|\1|p' "$ROOT/oxphp-it/pom.xml")
  export JBOSS_HOME=$CACHE/wildfly-$version
  (
    lock_cache wildfly
    [ ! -d "$JBOSS_HOME" ] || exit 0
    need_maven
    say "Fetching WildFly $version"
    download=$(mktemp -d "$CACHE/wildfly.XXXXXX")
    trap 'rm -rf "$download"' EXIT
    cd "$ROOT" || exit
    mvn -B -q -N dependency:unpack -Dartifact="org.wildfly:wildfly-dist:$version:zip" \
      -DoutputDirectory="$download" -Dmdep.overWriteReleases -DmarkersDirectory="$download/markers" >&2
    mv "$download/wildfly-$version" "$JBOSS_HOME"
  )
}
