# shellcheck shell=bash
# Packs native files in the form that the engine's RuntimeFiles unpacks. Needs common.sh.

# Usage: link_scope FOLDER NAME LIBRARY...
# Links a library with no code, which only loads the named ones from its own folder. They then see
# each other's symbols, and nothing else in the process does. Unlike a RUNPATH, an RPATH wins over
# LD_LIBRARY_PATH.
link_scope() {
  local folder=$1 name=$2 libraries=("${@:3}")
  # shellcheck disable=SC2016 # The loader expands $ORIGIN.
  cc -shared -nostdlib -o "$folder/$name" -Wl,-soname,"$name" -Wl,-z,noexecstack \
    -Wl,--disable-new-dtags,-rpath,'$ORIGIN' -L"$folder" -Wl,--no-as-needed "${libraries[@]/#/-l:}"
}

# Usage: pack FOLDER TARGET
# Writes files.zip, and an index: the hash of all the content, then each file's size and name.
pack() {
  local folder=$1 target=$2
  mkdir -p "$target"
  (cd "$folder" && zip -q -X - ./*) >"$target/files.zip"
  (cd "$folder" && sha256sum ./* | digest && stat -c '%s %n' -- *) >"$target/index"
}
