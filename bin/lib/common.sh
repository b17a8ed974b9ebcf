# shellcheck shell=bash
# What every script in bin/ shares: where things live, messages, and system packages.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${OXPHP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/oxphp}
export ROOT CACHE
# Debian keeps nginx, php-fpm and ldconfig out of an ordinary user's PATH.
PATH=$PATH:/usr/sbin:/sbin

# Messages go to standard error, which leaves standard output for a script's result.
say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

is_debian() { grep -qsx 'ID=debian' /etc/os-release; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

refresh_package_lists() {
  as_root apt-get -qq update >&2 || say "Some package lists could not be refreshed"
}

# Installs the missing ones of the named Debian packages. Without apt it can only name them.
need_packages() {
  local package missing=()
  if ! command -v apt-get >/dev/null; then
    say "No apt here. If the next step fails, install your system's equivalents of: $*"
    return
  fi
  for package; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "Installing ${missing[*]}"
  refresh_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -o DPkg::Lock::Timeout=600 install --no-install-recommends "${missing[@]}" >/dev/null ||
    die "could not install: ${missing[*]}. Install them as root and run this again."
}

# Unpacks the current folder's .deb files into it, and deletes them.
extract_debs() {
  local archive
  for archive in *.deb; do
    dpkg-deb --extract "$archive" .
  done
  rm ./*.deb
}

# Unpacks the named packages of this system's Debian into the current folder, and installs nothing.
unpack_packages() {
  apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$@" >&2
  extract_debs
}

# Holds a lock on one cache entry until the script ends, so two checkouts can share the cache.
lock_cache() {
  mkdir -p "$CACHE"
  exec 9>"$CACHE/$1.lock"
  flock -n 9 || { say "Waiting for another build of $1" && flock 9; }
}

# A short name for the given text, for cache keys.
digest() { sha256sum | cut -c1-12; }
