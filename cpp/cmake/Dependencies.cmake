# Finds a library by its files, as dependency::NAME. Several of these install no CMake package, or a different one in
# each distribution, and this way serves the native and the WebAssembly build alike.
function(cairn_dependency name header)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "LIBRARY;FOLDER;NEEDS;DEFINITIONS")
  add_library(dependency::${name} INTERFACE IMPORTED)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${arg_FOLDER} REQUIRED)
  target_include_directories(dependency::${name} INTERFACE ${${name}_INCLUDE_DIR})
  target_compile_definitions(dependency::${name} INTERFACE ${arg_DEFINITIONS})
  if(arg_LIBRARY)
    find_library(${name}_LIBRARY NAMES ${arg_LIBRARY} REQUIRED)
    target_link_libraries(dependency::${name} INTERFACE ${${name}_LIBRARY})
  endif()
  # Only static libraries leave it to us to link what they use.
  if(${name}_LIBRARY MATCHES "\\.a$")
    foreach(needed ${arg_NEEDS})
      find_library(${needed}_LIBRARY ${needed} REQUIRED)
      target_link_libraries(dependency::${name} INTERFACE ${${needed}_LIBRARY})
    endforeach()
  endif()
endfunction()

cairn_dependency(cli11 CLI/CLI.hpp)
# Vector instructions would add in a different order on each platform.
cairn_dependency(eigen Eigen/Core FOLDER eigen3 DEFINITIONS EIGEN_DONT_VECTORIZE)
cairn_dependency(fast_float fast_float/fast_float.h)
cairn_dependency(json nlohmann/json.hpp)
if(EMSCRIPTEN)
  # Only fmt's headers are at hand. Its header-only mode would compile the whole formatter again in every file.
  cairn_dependency(fmt fmt/format.h)
  file(CONFIGURE OUTPUT fmt.cpp CONTENT [[
#include <fmt/format-inl.h>
template fmt::detail::thousands_sep_result<char> fmt::detail::thousands_sep_impl<char>(fmt::locale_ref);
template char fmt::detail::decimal_point_impl<char>(fmt::locale_ref);
]])
  add_library(fmt_formatter STATIC ${PROJECT_BINARY_DIR}/fmt.cpp)
  target_include_directories(fmt_formatter SYSTEM PRIVATE ${fmt_INCLUDE_DIR})
  target_compile_options(fmt_formatter PRIVATE -fwasm-exceptions -Wno-version-check)
  target_link_libraries(dependency::fmt INTERFACE fmt_formatter)
else()
  cairn_dependency(fmt fmt/format.h LIBRARY fmt)
endif()

cairn_dependency(geographiclib GeographicLib/MGRS.hpp LIBRARY GeographicLib)
cairn_dependency(geotiff geotiff.h FOLDER geotiff libgeotiff LIBRARY geotiff)
cairn_dependency(laszip laszip/laszip_api.h LIBRARY laszip)
cairn_dependency(png png.h LIBRARY png NEEDS z)
cairn_dependency(proj proj.h LIBRARY proj NEEDS sqlite3)
cairn_dependency(pugixml pugixml.hpp LIBRARY pugixml)
cairn_dependency(shapelib shapefil.h LIBRARY shp)
cairn_dependency(sqlite sqlite3.h LIBRARY sqlite3)
cairn_dependency(tiff tiffio.h LIBRARY tiff NEEDS Lerc z zstd)
cairn_dependency(webp webp/decode.h LIBRARY webpdecoder webp)
cairn_dependency(yaml yaml-cpp/yaml.h LIBRARY yaml-cpp)
cairn_dependency(zip zip.h LIBRARY zip NEEDS z)
cairn_dependency(zlib zlib.h LIBRARY z)
cairn_dependency(zstd zstd.h LIBRARY zstd)
target_link_libraries(dependency::geotiff INTERFACE dependency::proj dependency::tiff)
