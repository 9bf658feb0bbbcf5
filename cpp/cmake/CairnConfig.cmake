# Read by find_package(Cairn). The libraries are static, so their user links what they depend on as well.
if(NOT TARGET cairn::base)
  include(CMakeFindDependencyMacro)
  find_dependency(Threads)
  block()
    # The copies that Cairn was compiled against come first.
    list(PREPEND CMAKE_PREFIX_PATH "@CMAKE_PREFIX_PATH@")
    include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
  endblock()
  include(${CMAKE_CURRENT_LIST_DIR}/CairnTargets.cmake)
endif()
