set(LIBGEOTIFF_MAJOR_VERSION 1)
set(LIBGEOTIFF_MINOR_VERSION 7)
set(LIBGEOTIFF_PATCH_VERSION 4)
set(LIBGEOTIFF_REV_VERSION 0)
set(LIBGEOTIFF_VERSION 1740)
set(LIBGEOTIFF_STRING_VERSION 1.7.4)
have(GEOTIFF_HAVE_STRINGS_H)
configure_file(${SOURCE}/geotiff.h.in ${GENERATED}/geotiff.h)
configure_file(${SOURCE}/cmake/geo_config.h.in ${GENERATED}/geo_config.h)

static_library(geotiff SOURCES *.c libxtiff/xtiff.c EXCEPT "print|trans" FOLDERS . libxtiff NEEDS proj tiff
               HEADERS *.h *.inc libxtiff/xtiffio.h ${GENERATED}/*.h)
