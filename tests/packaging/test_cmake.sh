#!/usr/bin/env bash
# A separate project finds the installed package and has a target's sources checked as they are built.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

have nvcc || skip "there is no nvcc"
prefix="$scratch/the prefix"
expect_status 0 cmake --install "$1" --prefix "$prefix"

mkdir -p project/include
cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80)
project(consumer LANGUAGES CUDA)
find_package(tpcheck 0.1 REQUIRED)
foreach(target checked other)
  add_library(${target} OBJECT kernel.cu)
  target_include_directories(${target} PRIVATE include)
  target_compile_options(${target} PRIVATE --pre-include=condition.h)
endforeach()
target_compile_definitions(checked PRIVATE INDEX=${INDEX})
target_compile_definitions(other PRIVATE INDEX=threadIdx)
set_target_properties(checked PROPERTIES CUDA_COMPILER_LAUNCHER "${CMAKE_COMMAND};-E;time")
if(CHECK)
  tpcheck_target(checked ${OPTIONS})
endif()
END
write_kernel project/kernel.cu CONDITION
echo '#define CONDITION INDEX.x < 16' >project/include/condition.h

for generator in Ninja 'Unix Makefiles'; do
    rm -rf build
    expect_status 0 cmake -S project -B build -G "$generator" "-DCMAKE_PREFIX_PATH=$prefix" -DINDEX=threadIdx
    expect_status 0 cmake --build build

    # Objects that are already there get checked, and the finding stays until it is fixed.
    expect_status 0 cmake build -DCHECK=ON
    for _ in first second; do
        expect_status failure cmake --build build
        expect_output 'kernel.cu:5:9: error:'
    done

    expect_status 0 cmake build '-DOPTIONS=--fail-on;never'
    expect_status 0 cmake --build build
    expect_output '[divergent-barrier]'

    # The other target's flags make a bug of the same file, and must not count.
    expect_status 0 cmake build -DOPTIONS= -DINDEX=blockIdx
    expect_status 0 cmake --build build
    expect_no_output '[divergent-barrier]'
    expect_output 'Elapsed time'
done
