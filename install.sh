#!/bin/sh
# Installs the txlens executable on Linux or macOS, and adds it to the MCP clients that it finds.
#   TXLENS_RELEASE_URL  the address of the folder that holds the archives and SHA256SUMS
#   TXLENS_INSTALL_DIR  where the executable goes; the default is ~/.local/bin
set -eu

# A release's copy has its own address here.
stamped=''

say() {
  case "${LC_ALL:-${LC_MESSAGES:-${LANG:-}}}" in
    zh*) printf '%s\n' "$2" >&2 ;;
    *) printf '%s\n' "$1" >&2 ;;
  esac
}

fail() {
  say "$1 Nothing was changed." "$2未做任何更改。"
  exit 1
}

has() { command -v "$1" >/dev/null; }

download() {
  if has curl; then
    curl --fail --location --silent --show-error --connect-timeout 30 --speed-time 60 --output "$work/$1" "$release/$1"
  else
    wget --no-verbose --timeout 60 --tries 1 --output-document "$work/$1" "$release/$1"
  fi || fail "Cannot download $release/$1. Check the address and https_proxy, and try again." \
    "无法下载 $release/$1。请检查地址和 https_proxy 后重试。"
}

sha256() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

platform() {
  case "$(uname -m)" in
    x86_64 | amd64) arch=x64 ;;
    aarch64) arch=arm64 ;;
    *) arch=$(uname -m) ;;
  esac
  # A shell under Rosetta reports Intel.
  if [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then arch=arm64; fi
  echo "$(uname -s | tr '[:upper:]' '[:lower:]')-$arch"
}

main() {
  release=${TXLENS_RELEASE_URL:-$stamped}
  release=${release%/}
  [ -n "$release" ] || fail "This copy of the installer names no release. Set TXLENS_RELEASE_URL to the address of one." \
    "此安装脚本未指定发布地址。请将 TXLENS_RELEASE_URL 设为发布地址。"
  has curl || has wget || fail "Install curl or wget first." "请先安装 curl 或 wget。"

  folder=${TXLENS_INSTALL_DIR:-$HOME/.local/bin}
  # Beside its target, so that one rename replaces the executable, even while it runs.
  { mkdir -p "$folder" && folder=$(CDPATH='' cd "$folder" && pwd) && work=$(mktemp -d "$folder/.txlens.XXXXXX"); } ||
    fail "Cannot write to $folder. Set TXLENS_INSTALL_DIR to a folder of your own." \
      "无法写入 ${folder}。请将 TXLENS_INSTALL_DIR 设为你有写权限的目录。"
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM

  archive="txlens-$(platform).tar.gz"
  download SHA256SUMS
  expected=$(tr -d '\r*' <"$work/SHA256SUMS" | awk -v name="$archive" '$2 == name { print tolower($1) }')
  [ -n "$expected" ] || fail "$release/SHA256SUMS does not list $archive. On this system, use the npm package." \
    "$release/SHA256SUMS 中没有 ${archive}。在此系统上请使用 npm 包。"
  say "Downloading $release/$archive" "正在下载 $release/$archive"
  download "$archive"
  [ "$(sha256 <"$work/$archive")" = "$expected" ] ||
    fail "$archive does not match its checksum. Try again, and if it still differs, do not use this release." \
      "$archive 与校验和不符。请重试；若仍不符，请勿使用此发布版本。"

  tar -xzof "$work/$archive" -C "$work" txlens ||
    fail "Cannot unpack $archive. Check the free space in $folder." "无法解压 ${archive}。请检查 $folder 的剩余空间。"
  version=$("$work/txlens" --version) ||
    fail "The executable does not start here. On Linux it needs glibc 2.28 or later, and libatomic." \
      "可执行文件无法在本机启动。在 Linux 上需要 glibc 2.28 或更高版本，以及 libatomic。"
  mv -f "$work/txlens" "$folder/"
  say "Installed TxLens $version as $folder/txlens" "已将 TxLens $version 安装到 $folder/txlens"

  found=$(command -v txlens || true)
  if [ "$found" != "$folder/txlens" ]; then
    [ -z "$found" ] || say "Your PATH finds $found first." "你的 PATH 会先找到 ${found}。"
    say "To run it as txlens, add this line to your shell's profile:" "若要直接运行 txlens，请将下面这行加入 shell 的启动文件："
    printf "  export PATH='%s':\"\$PATH\"\n" "$(printf %s "$folder" | sed "s/'/'\\\\''/g")" >&2
  fi
  "$folder/txlens" install
}

# Last, so that a script that was cut short runs nothing. When piped, stdin is the script itself.
main </dev/null
