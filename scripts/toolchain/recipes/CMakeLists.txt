# Builds Cairn's libraries as one project, natively or for WebAssembly. Their own builds spend minutes probing the
# compiler, and compile much that Cairn never calls.
#
# Each name in LIBRARIES has its source in the folder SOURCES/NAME, and its recipe in NAME.cmake. A recipe finds that
# folder in SOURCE, and writes what it generates to GENERATED.
cmake_minimum_required(VERSION 3.25)
project(Libraries C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-w -ffp-contract=off)
if(EMSCRIPTEN)
  # Everything that is linked together must agree on the exception model; see cpp/cmake/Targets.cmake.
  add_compile_options(-fwasm-exceptions -msimd128 -Wno-version-check)
else()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

# The paths that match any of the globs, which are relative to SOURCE unless they are absolute.
function(find_files result)
  list(TRANSFORM ARGN REPLACE "^([^/].*)" "${SOURCE}/\\1")
  file(GLOB ${result} ${ARGN})
  return(PROPAGATE ${result})
endfunction()

# Builds and installs a static library.
#   SOURCES, HEADERS  globs
#   EXCEPT            a regular expression for sources to leave out
#   FOLDERS           where it, and the libraries that NEED it, look for headers
#   UNITY             how many sources to compile as one, where their private names do not clash
#   SMALL             optimises for size in WebAssembly, for a library that is large and seldom hot
function(static_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg SMALL "EXCEPT;UNITY" "SOURCES;HEADERS;FOLDERS;DEFINITIONS;NEEDS")
  find_files(sources ${arg_SOURCES})
  find_files(headers ${arg_HEADERS})
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "(${arg_EXCEPT})[^/]*$")
  endif()
  list(TRANSFORM arg_FOLDERS PREPEND ${SOURCE}/)

  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${GENERATED} ${arg_FOLDERS})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
  target_link_libraries(${name} PRIVATE ${arg_NEEDS})
  if(arg_UNITY)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${arg_UNITY})
  endif()
  if(arg_SMALL AND EMSCRIPTEN)
    target_compile_options(${name} PRIVATE -Os)
  endif()
  install(TARGETS ${name})
  install(FILES ${headers} TYPE INCLUDE)
endfunction()

# Answers yes to a library's questions about the platform.
macro(have)
  foreach(feature ${ARGN})
    set(${feature} ON)
  endforeach()
endmacro()

foreach(library ${LIBRARIES})
  block()
    set(SOURCE ${SOURCES}/${library})
    set(GENERATED ${CMAKE_BINARY_DIR}/generated/${library})
    include(${library}.cmake)
  endblock()
endforeach()
