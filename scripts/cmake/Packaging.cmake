# What `cmake --install` installs, and the .deb that CPack makes of it.

include(GNUInstallDirs)

install(TARGETS lifecast-server lifecast)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/lifecast.service" DESTINATION lib/systemd/system)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)
install(FILES README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")

# Installs what a program prints as the file `path`, compressed if that ends in .gz.
function(lifecast_install_output path program arguments)
  cmake_path(GET path PARENT_PATH destination)
  cmake_path(GET path FILENAME name)
  set(file "${PROJECT_BINARY_DIR}/generated/${name}")
  if(name MATCHES "\\.gz$")
    set(filter "COMMAND gzip -9n")
  endif()
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:${program}>\" ${arguments} ${filter}
                                OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES "${file}" DESTINATION "${destination}")
  # Left behind by `sudo cmake --install`, it would be in the way of the user's next install.
  install(CODE "file(REMOVE \"${file}\")")
endfunction()

set(data "${CMAKE_INSTALL_DATADIR}")
lifecast_install_output("${CMAKE_INSTALL_MANDIR}/man1/lifecast.1.gz" lifecast "--man")
lifecast_install_output("${CMAKE_INSTALL_MANDIR}/man1/lifecast-server.1.gz" lifecast-server "--man")
lifecast_install_output("${data}/bash-completion/completions/lifecast" lifecast "--completion bash")
lifecast_install_output("${data}/zsh/vendor-completions/_lifecast" lifecast "--completion zsh")
lifecast_install_output("${data}/fish/vendor_completions.d/lifecast.fish" lifecast "--completion fish")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Lifecast authors")
set(CPACK_PACKAGE_DESCRIPTION
    "A server that runs Life and other cellular automata for many people at once,
who watch and edit from a web page, a terminal or a script.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS nats-server)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_LIST_DIR}/debian/postinst"
                                       "${CMAKE_CURRENT_LIST_DIR}/debian/prerm")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
