# A program that uses an installed Bruit:  cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(poiseuille LANGUAGES CXX)

find_package(bruit 0.1 REQUIRED)
add_executable(poiseuille poiseuille.cpp)
target_link_libraries(poiseuille PRIVATE bruit::bruit)
