# Declared in every build, so that clang-tidy knows how to compile it, but it links only with CAIRN_SANITIZE.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cairn-fuzz EXCLUDE_FROM_ALL ${sources})
target_include_directories(cairn-fuzz PRIVATE ..)
target_link_libraries(cairn-fuzz PRIVATE cairn::maze cairn::obstacles cairn::rover cairn::variation test_files)

if(CAIRN_SANITIZE)
  target_link_options(cairn-fuzz PRIVATE -fsanitize=fuzzer)
  # Only the libraries that read files report their coverage: it would slow the planner's tests for nothing.
  foreach(library base files floorplan geo maze obstacles terrain variation)
    target_compile_options(cairn_${library} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()
