static_library(pugixml SOURCES src/pugixml.cpp HEADERS src/*.hpp)
