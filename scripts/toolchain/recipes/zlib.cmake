static_library(z SOURCES *.c EXCEPT "/gz|infback" FOLDERS . HEADERS zlib.h zconf.h)
