AC_INIT([cpsim], [0.1.0])
AC_CONFIG_SRCDIR([traces/trace.h])
AC_CONFIG_AUX_DIR([autotools])
AC_CONFIG_MACRO_DIRS([autotools])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
: "${AR_FLAGS=cr}" "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
AC_SEARCH_LIBS([ceil], [m])

AC_ARG_ENABLE([simulator], [AS_HELP_STRING([--disable-simulator],
    [build only cpsim-record, for a GPU node without SimGrid])],
    [], [enable_simulator=yes])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror],
    [treat warnings as errors])])
AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers],
    [build with ASan and UBSan])])

PKG_CHECK_MODULES([BASE], [glib-2.0 >= 2.70 zlib])

# GPU nodes often lack GLib, so cpsim-record carries its own where it can.
AC_MSG_CHECKING([whether GLib links statically])
LAUNCHER_LIBS=$($PKG_CONFIG --static --libs glib-2.0 zlib |
    sed -E 's/-l(glib-2.0|pcre2?(-8)?) /-l:lib\1.a /g')
other_libs=$LIBS
LIBS="$LAUNCHER_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_CALL([], [g_free])], [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no]); LAUNCHER_LIBS=$BASE_LIBS])
LIBS=$other_libs
AC_SUBST([LAUNCHER_LIBS])

AC_CHECK_HEADER([CL/cl_layer.h], [],
    [AC_MSG_ERROR([the OpenCL headers are missing (opencl-c-headers)])],
    [#define CL_TARGET_OPENCL_VERSION 300])
have_tests=no
AS_IF([test "$enable_simulator" = yes], [
    PKG_CHECK_MODULES([SIMULATOR], [simgrid >= 3.32 sqlite3 inih jansson])
    PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_tests=yes], [:])
])
PKG_CHECK_MODULES([OPENCL], [OpenCL], [have_opencl=yes], [have_tests=no])
AM_CONDITIONAL([SIMULATOR], [test "$enable_simulator" = yes])
AM_CONDITIONAL([EXAMPLES], [test "$have_opencl" = yes])
AM_CONDITIONAL([HAVE_TESTS], [test "$have_tests" = yes])

WARNINGS="-Wall -Wextra -Wshadow -Wconversion -Wmissing-prototypes"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

# ASan must be the first library of a process, so code that is loaded into other
# programs gets only UBSan.
AS_IF([test "$enable_sanitizers" = yes], [
    AC_SUBST([UBSAN], ["-fsanitize=undefined -fno-sanitize-recover=all"])
    AC_SUBST([ASAN], ["-fsanitize=address -fno-omit-frame-pointer"])
])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
