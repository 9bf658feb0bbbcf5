plain_library(z SOURCES adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c HEADERS zlib.h zconf.h)
