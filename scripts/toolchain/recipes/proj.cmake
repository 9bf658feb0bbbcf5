have(HAVE_LOCALECONV HAVE_STRERROR)
configure_file(${SOURCE}/cmake/proj_config.cmake.in ${GENERATED}/proj_config.h)

# These two transformations read model files that Cairn does not ship.
set(unused "defmodel|tinshift")
file(READ ${SOURCE}/src/pj_list.h operations)
string(REGEX REPLACE "PROJ_HEAD\\((${unused}),[^\n]*" "" operations "${operations}")
file(CONFIGURE OUTPUT ${GENERATED}/pj_list.h CONTENT "@operations@" @ONLY)
configure_file(${SOURCE}/src/list.cpp ${GENERATED}/list.cpp COPYONLY)

# Most of PROJ's files are a page of code after three seconds' worth of headers. This writes NAME.cpp, which compiles
# many of them as one, and removes each file's macros after it. With APART, each also gets a namespace of its own.
function(proj_unit name)
  cmake_parse_arguments(PARSE_ARGV 1 arg APART EXCEPT "SOURCES;HEADERS;DEFINITIONS")
  list(TRANSFORM arg_SOURCES PREPEND src/)
  find_files(paths ${arg_SOURCES})
  if(arg_EXCEPT)
    list(FILTER paths EXCLUDE REGEX "/(${arg_EXCEPT})\\.cpp$")
  endif()
  set_source_files_properties(${GENERATED}/${name}.cpp PROPERTIES COMPILE_DEFINITIONS "FROM_PROJ_CPP;${arg_DEFINITIONS}")
  foreach(header ${arg_HEADERS})
    string(APPEND text "#include <${header}>\n")
  endforeach()
  foreach(path ${paths})
    cmake_path(GET path STEM stem)
    if(arg_APART)
      string(APPEND text "namespace file_${stem} {\n#include \"${path}\"\n}\n")
    else()
      string(APPEND text "#include \"${path}\"\n")
    endif()
    file(READ ${path} code)
    string(REGEX MATCHALL "#[ \t]*define[ \t]+[A-Za-z0-9_]+" macros "${code}")
    list(FILTER macros EXCLUDE REGEX "FROM_PROJ_CPP|_GNU_SOURCE")
    list(TRANSFORM macros REPLACE ".*define(.*)" "#undef\\1\n")
    string(APPEND text ${macros})
  endforeach()
  file(CONFIGURE OUTPUT ${GENERATED}/${name}.cpp CONTENT "@text@" @ONLY)
endfunction()

# The files of a unit that is not APART have no private names in common.
proj_unit(text SOURCES iso19111/io.cpp iso19111/c_api.cpp iso19111/crs.cpp)
proj_unit(database SOURCES iso19111/*.cpp EXCEPT "io|c_api|crs")
proj_unit(pipelines SOURCES iso19111/operation/*.cpp)
proj_unit(core SOURCES *.cpp EXCEPT "datums|inv|list|networkfilemanager|wkt2_parser" DEFINITIONS PJ_LIB__)
proj_unit(rest SOURCES datums.cpp inv.cpp networkfilemanager.cpp wkt2_parser.cpp transformations/vgridshift.cpp
          DEFINITIONS PJ_LIB__)
proj_unit(projections APART SOURCES projections/*.cpp conversions/*.cpp transformations/*.cpp
          EXCEPT "${unused}|[hv]gridshift" DEFINITIONS PJ_LIB__
          HEADERS algorithm cassert cmath complex cstdint errno.h float.h limits map memory stdio.h string.h time.h
                  geodesic.h proj_internal.h grids.hpp mlfn.hpp)

static_library(proj SOURCES ${GENERATED}/*.cpp src/*.c src/transformations/hgridshift.cpp
               FOLDERS src include NEEDS sqlite3
               HEADERS src/proj.h src/proj_experimental.h src/proj_constants.h src/geodesic.h
               DEFINITIONS MUTEX_pthread HAVE_PTHREAD_MUTEX_RECURSIVE PROJ_DATA="${PROJ_DATA}")
target_compile_options(proj PRIVATE -Os)
