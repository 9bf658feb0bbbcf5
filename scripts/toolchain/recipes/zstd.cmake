static_library(zstd SMALL UNITY 15 SOURCES lib/common/*.c lib/compress/*.c lib/decompress/*.c FOLDERS lib
               HEADERS lib/zstd.h lib/zstd_errors.h DEFINITIONS ZSTD_DISABLE_ASM ZSTD_NO_INLINE)
