plain_library(zstd SOURCES lib/common/*.c lib/compress/*.c lib/decompress/*.c HEADERS lib/zstd.h lib/zstd_errors.h
              DEFINITIONS ZSTD_DISABLE_ASM ZSTD_NO_INLINE)
target_compile_options(zstd PRIVATE -Os)
