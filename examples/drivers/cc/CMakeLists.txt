add_library(compiler_driver OBJECT
    build.c command.c compile.c job.c plan.c process.c request.c response.c)
target_link_libraries(compiler_driver PUBLIC driver_ir)

# The clang of the LLVM that libcaif was built against: no other is sure to share its IR.
function(add_compiler name clang)
    add_executable(${name} main.c)
    target_compile_definitions(${name} PRIVATE
        COMMAND_NAME="${name}" CLANG_PATH="${CAIF_LLVM_BINDIR}/${clang}")
    target_link_libraries(${name} PRIVATE compiler_driver)
    add_dependencies(commands ${name})
endfunction()

add_compiler(caif-cc clang)
add_compiler(caif-c++ clang++)
