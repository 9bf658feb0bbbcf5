find_package(Catch2 3 REQUIRED)
include(Catch)

add_library(test_options INTERFACE)
target_include_directories(test_options INTERFACE .)
target_link_libraries(test_options INTERFACE Catch2::Catch2)

add_library(test_files STATIC support/files.cpp)
target_link_libraries(test_files PUBLIC test_options PRIVATE cairn::terrain)
target_compile_definitions(test_files PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")

add_library(test_sites STATIC support/sites.cpp)
target_link_libraries(test_sites PUBLIC test_files cairn::rover)

# Makes the program test-NAME of the folder NAME, so that one library's tests build and run alone.
add_custom_target(tests)
function(cairn_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(test-${name} ${sources})
  cairn_unity(test-${name})
  add_dependencies(tests test-${name})
  target_link_libraries(test-${name} PRIVATE cairn::${name} test_options Catch2::Catch2WithMain ${ARGN})
  target_compile_options(test-${name} PRIVATE -O1)
  catch_discover_tests(test-${name} PROPERTIES LABELS ${name})
endfunction()

cairn_tests(base cairn::badlands)
cairn_tests(files test_files)
cairn_tests(search)
cairn_tests(obstacles test_sites)
cairn_tests(maze test_files dependency::eigen)
cairn_tests(floorplan test_files cairn::variation)
cairn_tests(variation test_files)
cairn_tests(geo test_files)
cairn_tests(terrain test_sites)
cairn_tests(rover test_sites cairn::obstacles)

add_subdirectory(fuzz)
