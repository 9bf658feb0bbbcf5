find_package(Catch2 3 REQUIRED)
include(Catch)

# The fuzzers read the fixtures too.
add_library(test_files STATIC support/files.cpp)
target_include_directories(test_files PRIVATE .)
target_link_libraries(test_files PRIVATE cairn::terrain Catch2::Catch2)
target_compile_definitions(test_files PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/native-tests/(bench/|fuzz/|support/files)")
add_executable(cairn-tests ${sources})
target_include_directories(cairn-tests PRIVATE .)
target_link_libraries(cairn-tests PRIVATE cairn::obstacles cairn::rover cairn::badlands cairn::variation Catch2::Catch2WithMain)
target_link_libraries(cairn-tests PRIVATE cairn::maze dependency::eigen test_files)
target_compile_options(cairn-tests PRIVATE -O1)
catch_discover_tests(cairn-tests)

add_subdirectory(fuzz)
