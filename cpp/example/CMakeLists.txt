# A project of its own, built against an installed Cairn. See docs/cpp.md.
cmake_minimum_required(VERSION 3.25)
project(PlanRoute LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Cairn 0.1 REQUIRED)

add_executable(plan-route plan_route.cpp)
target_link_libraries(plan-route PRIVATE cairn::rover)
