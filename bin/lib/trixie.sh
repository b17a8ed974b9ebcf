# shellcheck shell=bash
# Downloads from Debian 13 (trixie) through an apt state of our own, so that the system's apt
# set-up stays as it is. Needs common.sh.

debian_mirror() {
  if [ -n "${DEBIAN_MIRROR:-}" ]; then
    echo "$DEBIAN_MIRROR"
    return
  fi
  # shellcheck disable=SC2016 # apt expands these fields.
  apt-get indextargets --format '$(ORIGIN) $(RELEASE) $(REPO_URI)' |
    awk '$1 == "Debian" && $2 !~ /-/ && !found { print $3; found = 1 }'
}

trixie_apt() {
  local state=$CACHE/apt tool=$1
  shift
  # apt would fail rather than wait for another script.
  flock "$state.lock" "$tool" \
    -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::State="$state" -o Dir::State::Status="$state/status" -o Dir::Cache="$state/cache" \
    -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none -o Acquire::Retries=3 "$@"
}

# Refreshes the private package lists; call it before trixie_apt.
trixie_update() {
  local state=$CACHE/apt mirror keys=/usr/share/keyrings/debian-archive-keyring.gpg
  command -v apt-get >/dev/null || die "this step downloads Debian packages; install apt first"
  need_packages debian-archive-keyring
  mirror=$(debian_mirror)
  if [ -z "$mirror" ] && is_debian; then
    as_root apt-get -qq update >&2 || true
    mirror=$(debian_mirror)
  fi
  [ -n "$mirror" ] || die "no Debian mirror is configured; set DEBIAN_MIRROR to the URL of one"
  mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
  touch "$state/status"
  printf '%s [signed-by=%s] %s trixie main\n' deb "$keys" "$mirror" deb-src "$keys" "$mirror" |
    flock "$state.lock" tee "$state/sources.list" >/dev/null
  trixie_apt apt-get -qq update >&2
}

# Usage: trixie_unpack FOLDER PACKAGE...
# Unpacks packages anew into a folder that stands for /, and enters it. Call trixie_update first.
trixie_unpack() {
  rm -rf "$1"
  mkdir -p "$1"
  cd "$1" || exit
  trixie_apt apt-get -qq download "${@:2}" >&2
  extract_debs
  rm -rf usr/share/{doc,locale,man}
}

# Prints apt's line for each package that installing the named ones would bring, as "Inst NAME …".
trixie_closure() {
  trixie_apt apt-get --simulate install --no-install-recommends "$@" | grep '^Inst '
}
