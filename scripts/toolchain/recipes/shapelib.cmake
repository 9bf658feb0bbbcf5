static_library(shp SMALL SOURCES shpopen.c dbfopen.c safileio.c HEADERS shapefil.h)
