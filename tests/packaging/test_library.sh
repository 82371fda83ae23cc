#!/usr/bin/env bash
# A separate C project links the installed libtpverify, through CMake and through pkg-config.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

[[ -e $1/tpverify ]] || skip "tpverify was not built"
expect_status 0 cmake --install "$1" --prefix "$scratch/first"
mv first moved

mkdir project
cat >project/main.c <<'END'
#include <stdio.h>
#include <tpverify.h>
int main(void) { printf("mode %d\n", (int)tpv_get_sync_debug_mode()); }
END
cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES C)
find_package(tpcheck REQUIRED)
add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE tpcheck::tpverify)
END

# Having the commands on PATH is enough for CMake.
PATH=$scratch/moved/bin:$PATH expect_status 0 cmake -S project -B build -G Ninja
expect_status 0 cmake --build build
expect_status 0 build/consumer
expect_output 'mode 0'

PKG_CONFIG_PATH=$(dirname "$(find "$scratch/moved" -name tpverify.pc)")
export PKG_CONFIG_PATH
read -ra flags <<<"$(pkg-config --cflags --libs tpverify)"
expect_status 0 "${CC:-cc}" project/main.c "${flags[@]}" "-Wl,-rpath,$(pkg-config --variable=libdir tpverify)"
expect_status 0 ./a.out
expect_output 'mode 0'
