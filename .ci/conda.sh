# shellcheck shell=bash
# Sourced by the scripts in this folder.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/benchcol

# conda_install PACKAGE... sets $conda to a prefix that holds the packages. The
# prefix is named by them, so a change starts afresh.
conda_install() {
  conda=$cache/conda-$(echo "$*" | git hash-object --stdin | cut -c1-12)
  [ ! -e "$conda/installed" ] || return 0
  command -v micromamba >/dev/null || { echo "$0 installs $* with micromamba, which is not on PATH" >&2; exit 1; }
  rm -rf "$conda"
  (umask 022 && micromamba create --yes --quiet --prefix "$conda" --override-channels --channel conda-forge "$@")
  touch "$conda/installed"
}

# npm_install FOLDER sets $modules to a node_modules that holds the packages of the
# folder's lockfile, and is named by it. npm must be on PATH.
npm_install() {
  local prefix
  prefix=$cache/npm-$(git hash-object "$1/package-lock.json" | cut -c1-12)
  modules=$prefix/node_modules
  [ ! -e "$prefix/installed" ] || return 0
  mkdir -p "$prefix"
  cp "$1/package.json" "$1/package-lock.json" "$prefix"
  (cd "$prefix" && npm ci --no-audit --no-fund --silent "${@:2}")
  touch "$prefix/installed"
}

# The frameworks name peers that contradict each other, and that no test needs.
npm_install_frameworks() { npm_install dev/e2e/adapters --legacy-peer-deps --ignore-scripts; }

# pip_install FOLDER sets $venv to a virtual environment that holds the packages of
# the folder's requirements.txt, and is named by it and by the python3 on PATH.
pip_install() {
  venv=$cache/venv-$({ command -v python3; cat "$1/requirements.txt"; } | git hash-object --stdin | cut -c1-12)
  [ ! -e "$venv/installed" ] || return 0
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --no-deps --requirement "$1/requirements.txt"
  touch "$venv/installed"
}

# maven_install FOLDER sets $jars to a folder that holds the libraries of the folder's
# pom.xml, and is named by it. mvn must be on PATH.
maven_install() {
  jars=$cache/jars-$(git hash-object "$1/pom.xml" | cut -c1-12)
  [ ! -e "$jars/installed" ] || return 0
  mvn --batch-mode --quiet --file "$1/pom.xml" -Dmaven.repo.local="$cache/maven" -DoutputDirectory="$jars" \
    org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies >&2
  touch "$jars/installed"
}
