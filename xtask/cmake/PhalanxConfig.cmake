# Defines Phalanx::Phalanx: the static library with its headers and the system libraries that it needs.

# find_package fixes the case of the variables that it reads.
# cmake-lint: disable=C0103
set(_phalanx_system "")
if(WIN32 AND NOT MINGW)
  set(_phalanx_library Win64/phalanx.lib)
  set(_phalanx_system kernel32 ntdll userenv ws2_32 dbghelp)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Darwin")
  set(_phalanx_library Mac/libphalanx.a)
  set(_phalanx_system iconv)
elseif(CMAKE_SYSTEM_NAME STREQUAL "iOS")
  set(_phalanx_library IOS/libphalanx.a)
  set(_phalanx_system iconv)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Android" AND CMAKE_ANDROID_ARCH_ABI STREQUAL "arm64-v8a")
  set(_phalanx_library Android/arm64-v8a/libphalanx.a)
  set(_phalanx_system dl log m)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
  set(_phalanx_library Linux/libphalanx.a)
  set(_phalanx_system util rt pthread m dl)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  set(_phalanx_library LinuxArm64/libphalanx.a)
  set(_phalanx_system util rt pthread m dl)
endif()
get_filename_component(_phalanx_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT _phalanx_system)
  set(Phalanx_FOUND FALSE)
  set(Phalanx_NOT_FOUND_MESSAGE
      "Phalanx is packaged for Win64 with MSVC, macOS, iOS, Android on ARM64, and Linux on x86-64 and ARM64 only.")
elseif(NOT EXISTS "${_phalanx_root}/lib/${_phalanx_library}")
  string(REGEX MATCH "^[^/]+" _phalanx_platform "${_phalanx_library}")
  set(Phalanx_FOUND FALSE)
  set(Phalanx_NOT_FOUND_MESSAGE
      "It lacks lib/${_phalanx_library}. Run `cargo xtask package --out DIR --target ${_phalanx_platform}`.")
elseif(NOT TARGET Phalanx::Phalanx)
  add_library(Phalanx::Phalanx STATIC IMPORTED)
  set_target_properties(
    Phalanx::Phalanx
    PROPERTIES IMPORTED_LOCATION "${_phalanx_root}/lib/${_phalanx_library}"
               INTERFACE_COMPILE_FEATURES cxx_std_17
               INTERFACE_INCLUDE_DIRECTORIES "${_phalanx_root}/include"
               INTERFACE_LINK_LIBRARIES "${_phalanx_system}")
endif()

unset(_phalanx_library)
unset(_phalanx_platform)
unset(_phalanx_root)
unset(_phalanx_system)
