# Read by find_package(Cairn). The libraries are static, so their user links what they depend on as well.
if(NOT TARGET cairn::base)
  include(CMakeFindDependencyMacro)
  find_dependency(Threads)
  include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/CairnTargets.cmake)
endif()
