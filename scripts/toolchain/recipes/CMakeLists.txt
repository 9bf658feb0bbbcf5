# Builds the library in SOURCE by the file RECIPE.cmake, where its own build is broken or slow under Emscripten.
cmake_minimum_required(VERSION 3.25)
project(Recipe C CXX)

# Installs a static library. SOURCES and HEADERS are globs, relative to SOURCE unless absolute.
function(plain_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;HEADERS;DEFINITIONS")
  foreach(list arg_SOURCES arg_HEADERS)
    list(TRANSFORM ${list} REPLACE "^([^/].*)" "${SOURCE}/\\1")
  endforeach()
  file(GLOB sources ${arg_SOURCES})
  file(GLOB headers ${arg_HEADERS})
  add_library(${name} STATIC ${sources})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
  install(TARGETS ${name})
  install(FILES ${headers} TYPE INCLUDE)
endfunction()

include(${RECIPE}.cmake)
