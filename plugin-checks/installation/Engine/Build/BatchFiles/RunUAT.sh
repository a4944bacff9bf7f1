#!/usr/bin/env bash
# Stands in for the automation tool's BuildPlugin. As that does, it empties the folder that it is given.
set -euo pipefail

[[ $1 == BuildPlugin && $2 == -Plugin=/*.uplugin && $3 == -Package=/* && " $* " == *" -Rocket "* ]]
[[ $STAND_IN_OUTCOME != CompileError ]]

package=${3#-Package=}
rm -rf "$package"
mkdir -p "$package"
cp "${2#-Plugin=}" "$package"
