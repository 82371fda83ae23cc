#!/usr/bin/env bash
# An old or absent libclang gets a message that says what to install.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

mkdir -p old/include/clang-c old/lib/clang/19/include
touch old/include/clang-c/Index.h old/lib/libclang.so old/lib/clang/19/include/__clang_cuda_runtime_wrapper.h

# CMake wraps its messages.
configure() {
    cmake -S "$root" -B build -G Ninja "-DLibClang_ROOT=$scratch/$1" 2>&1 | tr -s ' \n' ' '
}

expect_status 1 configure old
expect_output 'needs libclang 21 or later'
expect_output 'is version 19, which is too old'
expect_status 1 configure absent
expect_output 'Install libclang-22-dev'
