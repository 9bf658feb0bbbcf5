set(PROJECT_VERSION 2.5)
set(PROJECT_VERSION_MAJOR 2)
set(PROJECT_VERSION_MINOR 5)
set(PROJECT_VERSION_PATCH 0)
set(GEOGRAPHICLIB_PRECISION 2)
set(GEOGRAPHICLIB_LIB_TYPE_VAL 0)
configure_file(${SOURCE}/include/GeographicLib/Config.h.in ${GENERATED}/GeographicLib/Config.h)

# MGRS, and what that needs.
set(parts EllipticFunction MGRS Math PolarStereographic TransverseMercator TransverseMercatorExact UTMUPS Utility)
list(TRANSFORM parts REPLACE ".+" "src/\\0.cpp")
static_library(GeographicLib SMALL UNITY 10 SOURCES ${parts} FOLDERS include)
install(DIRECTORY ${SOURCE}/include/GeographicLib ${GENERATED}/GeographicLib TYPE INCLUDE FILES_MATCHING
        PATTERN *.hpp PATTERN *.h)
