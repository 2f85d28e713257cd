cmake_minimum_required(VERSION 3.25)
project(hunt LANGUAGES CXX)

find_package(Wary REQUIRED)

add_executable(hunt hunt.cpp)
target_compile_features(hunt PRIVATE cxx_std_20)  # For designated initialisers.
target_link_libraries(hunt PRIVATE Wary::client)
