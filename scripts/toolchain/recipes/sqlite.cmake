# Upstream ships the single-file form of SQLite. From Debian's tree, the host has to generate it.
set(folder ${SOURCE})
if(EXISTS ${SOURCE}/main.mk)
  set(folder ${GENERATED})
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/sqlite3.c ${folder}/sqlite3.h WORKING_DIRECTORY ${folder}
                     COMMAND env CC=clang CFLAGS=-O0 ${SOURCE}/configure --disable-tcl --quiet
                     COMMAND make --silent sqlite3.c)
endif()
add_custom_target(sqlite_header DEPENDS ${folder}/sqlite3.h)

static_library(sqlite3 SMALL DEFINITIONS SQLITE_OMIT_LOAD_EXTENSION SQLITE_OMIT_JSON SQLITE_OMIT_WAL)
add_dependencies(sqlite3 sqlite_header)
target_sources(sqlite3 PRIVATE ${folder}/sqlite3.c)
target_include_directories(sqlite3 PUBLIC ${folder})
if(EMSCRIPTEN)
  target_compile_definitions(sqlite3 PRIVATE SQLITE_THREADSAFE=0)
else()
  target_compile_options(sqlite3 PRIVATE -Os)
endif()
install(FILES ${folder}/sqlite3.h TYPE INCLUDE)
