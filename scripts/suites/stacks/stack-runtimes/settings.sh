# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 source=/dev/null # shared with the lab
# stack-cases, for Go, Java and Node.

tier=all
options=(--icount --package "nodejs,openjdk-17-jre-headless" --timeout 1800)

prepare() {
	local go=/usr/lib/go-1.19/bin/go
	need javac:default-jdk-headless "$go:golang-1.19-go"
	source "$SUITE/../stack-cases/build.sh"
	prepare_callcheck "$1"
	javac --release 17 -d "$1" "$SUITE/cases/Work.java"
	GOARCH=$arch GOCACHE=$CACHE/go "$go" build -o "$1/work" "$SUITE/cases/work.go"
}
