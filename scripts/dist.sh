#!/bin/sh
# Builds in dist/ a static archive for each OS/ARCH given, the npm package, the
# wheel, and their checksums.
set -eu
cd "$(dirname "$0")/.."
rm -rf dist
mkdir dist

for platform in "$@"; do
  os=${platform%/*} arch=${platform#*/}
  name=benchcol_${os}_$arch
  echo "building $name"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags '-s -w' -o "dist/$name/" ./cmd/benchcol
  cp -R LICENSE NOTICE README.md docs configs "dist/$name"
  rm "dist/$name"/configs/*.go
  if [ "$os" = windows ]; then
    (cd dist && zip -qr "$name.zip" "$name")
  else
    tar -C dist -czf "dist/$name.tar.gz" "$name"
  fi
  rm -r "dist/$name"
done

sh scripts/npm.sh dist
sh scripts/wheel.sh dist

cd dist
if command -v sha256sum >/dev/null; then sha256sum benchcol*; else shasum -a 256 benchcol*; fi >checksums.txt
cat checksums.txt
