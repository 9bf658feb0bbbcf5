static_library(yaml-cpp SMALL UNITY 40 SOURCES src/*.cpp FOLDERS include DEFINITIONS YAML_CPP_STATIC_DEFINE)
# Version 0.8.0 relies on another header to bring this one in.
target_compile_options(yaml-cpp PRIVATE -include cstdint)
install(DIRECTORY ${SOURCE}/include/yaml-cpp TYPE INCLUDE)
