plain_library(yaml-cpp SOURCES src/*.cpp DEFINITIONS YAML_CPP_STATIC_DEFINE)
target_include_directories(yaml-cpp PRIVATE ${SOURCE}/include)
# Version 0.8.0 relies on another header to bring this one in.
target_compile_options(yaml-cpp PRIVATE -Os -include cstdint)
install(DIRECTORY ${SOURCE}/include/yaml-cpp TYPE INCLUDE)
