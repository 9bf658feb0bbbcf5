# Upstream ships the single-file form of SQLite; from Debian's tree, the host has to generate it.
if(EXISTS ${SOURCE}/main.mk)
  execute_process(COMMAND sh -c "CC=clang ./configure --disable-tcl && make sqlite3.c"
                  WORKING_DIRECTORY ${SOURCE} COMMAND_ERROR_IS_FATAL ANY)
endif()
plain_library(sqlite3 SOURCES sqlite3.c HEADERS sqlite3.h
              DEFINITIONS SQLITE_THREADSAFE=0 SQLITE_OMIT_LOAD_EXTENSION SQLITE_OMIT_JSON SQLITE_OMIT_WAL)
target_compile_options(sqlite3 PRIVATE -Os)
