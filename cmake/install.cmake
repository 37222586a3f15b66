# The library with its headers, CMake package and pkg-config file; the program with its manual.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/talus)
file(GLOB public_headers ${PROJECT_SOURCE_DIR}/include/talus/*.h)
install(FILES ${public_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/talus)
install(TARGETS talus EXPORT talus INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT talus NAMESPACE talus:: FILE talusConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(talusConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/talusConfigVersion.cmake DESTINATION ${package_dir})

# Relative to the file itself, so that it holds under any prefix and in an unpacked tarball.
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(TALUS_STATIC)
    get_target_property(pc_libraries talus LINK_LIBRARIES)
    list(TRANSFORM pc_libraries PREPEND -l REGEX "^[a-z]")
    list(JOIN pc_libraries " " pc_libraries)
endif()
configure_file(${CMAKE_CURRENT_LIST_DIR}/talus.pc.in talus.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/talus.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY doc DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN talus.1 EXCLUDE)

if(TALUS_PROGRAM)
    file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(talus_program PROPERTIES
        INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${bin_to_lib}")
    install(TARGETS talus_program)
    install(FILES doc/talus.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(DIRECTORY resources/ DESTINATION ${CMAKE_INSTALL_DATADIR}/talus PATTERN shaders EXCLUDE
        PATTERN pictures.sh EXCLUDE)
    # The font is built in, and its licence asks for its notice to go with every copy.
    install(FILES /usr/share/doc/fonts-dejavu-core/copyright OPTIONAL
        DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright-dejavu)
    # OpenGL's drivers are loaded at run time, where dpkg-shlibdeps cannot see them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl-mesa0 | libegl-vendor, libgl1-mesa-dri")
    set(recommended "libdecor-0-plugin-1-cairo | libdecor-0-plugin-1")
endif()

# So is GDAL, whose package is named after its soname.
if(TALUS_GDAL_SONAME MATCHES "^libgdal\\.so\\.([0-9]+)$")
    list(APPEND recommended "libgdal${CMAKE_MATCH_1} | libgdal${CMAKE_MATCH_1}t64")
endif()
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
if(WIN32)
    install(DIRECTORY ${CMAKE_PREFIX_PATH}/licences DESTINATION ${CMAKE_INSTALL_DOCDIR})
    set(CPACK_GENERATOR ZIP)
else()
    set(CPACK_GENERATOR TGZ DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The Talus contributors")
set(CPACK_PACKAGE_DESCRIPTION "Fly over an elevation file, export its mesh, or use libtalus in a program.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
