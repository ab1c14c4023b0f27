#!/bin/sh
# Checks that the browsers and the server that the tests use are on PATH.
# Installs Debian's packages if that needs no password; otherwise prints the command.
set -eu

missing=
require_program() {
	package=$1
	for program; do
		command -v "$program" >/dev/null && return
	done
	missing="$missing $package"
}
require_program chromium chromium-browser google-chrome
require_program firefox-esr firefox
require_program redis-server
# The layout tests render Chinese text, and a minimal Debian system has no font for it.
if command -v apt-get >/dev/null && [ -z "$(fc-list :lang=zh 2>/dev/null)" ]; then
	missing="$missing fonts-wqy-microhei"
fi
[ -n "$missing" ] || exit 0

install="apt-get update && apt-get install -y --no-install-recommends$missing"
if command -v apt-get >/dev/null; then
	if [ "$(id -u)" = 0 ]; then
		DEBIAN_FRONTEND=noninteractive sh -c "$install" && exit
	elif sudo -n true 2>/dev/null; then
		sudo DEBIAN_FRONTEND=noninteractive sh -c "$install" && exit
	fi
fi
printf 'The tests need these packages:%s\nOn Debian, run:\n  sudo sh -c "%s"\n' "$missing" "$install" >&2
exit 1
