# What `cmake --install` copies: the program, the libraries with their headers, and the package for find_package(Cairn).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The program keeps finding the shared libraries that it was built with.
set_target_properties(cairn PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS cairn)

get_property(libraries GLOBAL PROPERTY CAIRN_LIBRARIES)
set_target_properties(cairn_options PROPERTIES EXPORT_NAME options)
target_compile_features(cairn_options INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
install(TARGETS cairn_options ${libraries} EXPORT CairnTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY cpp/cairn TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Cairn)
install(EXPORT CairnTargets NAMESPACE cairn:: DESTINATION ${package_folder})
write_basic_package_version_file(CairnConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cpp/cmake/CairnConfig.cmake CairnConfig.cmake @ONLY)
install(FILES cpp/cmake/Dependencies.cmake ${PROJECT_BINARY_DIR}/CairnConfig.cmake
              ${PROJECT_BINARY_DIR}/CairnConfigVersion.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)
