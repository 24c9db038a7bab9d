add_library(caif_compiler_driver OBJECT
    archive.c assembler.c build.c compile.c dependencies.c driver.c exact.c facts.c flagged.c
    front_end.c fusion.c link.c merged.c plan.c relink.c request.c screen.c startup.c)
target_link_libraries(caif_compiler_driver
    PUBLIC caif_driver_jobs caif_driver_scheduling caif_driver_solving caif_driver_ir)

# Each version of LLVM has its own fusion features, and warns of any other.
execute_process(
    COMMAND ${CAIF_LLVM_BINDIR}/clang -cc1 -triple riscv64 -target-feature +help -S -o - -x c
            /dev/null
    OUTPUT_QUIET ERROR_VARIABLE features)
string(REGEX MATCHALL "\n  [a-z0-9-]*fusion[a-z0-9-]*" features "${features}")
list(TRANSFORM features REPLACE "\n  (.*)" "\"\\1\",")
list(JOIN features "" features)
set_source_files_properties(fusion.c PROPERTIES
    COMPILE_DEFINITIONS "LLVM_FUSION_FEATURES=${features}")

# The driver's two forms, which launch.h explains. A sanitized library cannot live in a plain clang.
add_executable(caif_driver_program main.c)
set(drivers caif_driver_program)
if(NOT CAIF_SANITIZE)
    add_library(caif_driver_resident MODULE inside.c resident.c)
    list(APPEND drivers caif_driver_resident)
endif()
foreach(driver ${drivers})
    target_link_libraries(${driver} PRIVATE caif_compiler_driver ${CMAKE_DL_LIBS})
    set_target_properties(${driver} PROPERTIES PREFIX "" OUTPUT_NAME caif-driver
        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/caif
        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/caif)
endforeach()

file(REAL_PATH ${CAIF_LLVM_LIBRARY} llvm_file)
cmake_path(GET llvm_file FILENAME llvm_soname)

# The clang of the LLVM that libcaif was built against: no other is sure to share its IR.
function(caif_add_compiler name clang)
    add_executable(${name} launcher.c)
    target_compile_definitions(${name} PRIVATE
        COMMAND_NAME="${name}" CLANG_PATH="${CAIF_LLVM_BINDIR}/${clang}"
        LLVM_SONAME="${llvm_soname}")
    target_link_libraries(${name} PRIVATE caif_driver_common)
    add_dependencies(${name} ${drivers})
    add_dependencies(caif_commands ${name})
endfunction()

caif_add_compiler(caif-cc clang)
caif_add_compiler(caif-c++ clang++)

# CMake takes "caif-" for a cross compiler's prefix, and wants these to archive bitcode.
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(tool llvm-ar llvm-ranlib)
    file(CREATE_LINK ${CAIF_LLVM_BINDIR}/${tool} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/caif-${tool}
         SYMBOLIC)
endforeach()
