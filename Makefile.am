ACLOCAL_AMFLAGS = -I autotools

AM_CPPFLAGS = -I$(srcdir) -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 \
	-DPKGLIBDIR='"$(pkglibdir)"' $(BASE_CFLAGS) $(SIMULATOR_CFLAGS)
# Contraction would make results depend on the processor.
GUEST_CFLAGS = -std=gnu11 -ffp-contract=off $(WARNINGS) $(UBSAN)
AM_CFLAGS = $(GUEST_CFLAGS) $(ASAN) $(LTO)

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
noinst_LIBRARIES =
BUILT_SOURCES =
CLEANFILES = $(BUILT_SOURCES)
EXTRA_DIST = LICENSE bootstrap docs traces/examples

# A folder in EXTRA_DIST brings along what builds and runs have left in it.
dist-hook:
	find $(distdir) \( -name '*.o' -o -name .deps -o -name .dirstamp \
		-o -name __pycache__ -o -name cpsim.db \) -prune -exec rm -rf {} +

include traces/Makefile.fragment
include traces/record/Makefile.fragment
if PROFILER
include traces/profile/Makefile.fragment
endif
if EXAMPLES
include devices/calibrate/Makefile.fragment
include traces/examples/Makefile.fragment
endif
if SIMULATOR
doc_DATA = README.md LICENSE
manualdir = $(docdir)/docs
manual_DATA = $(srcdir)/docs/*.md $(srcdir)/docs/*.png
include sim/Makefile.fragment
include devices/Makefile.fragment
include analysis/Makefile.fragment
include analysis/check/Makefile.fragment
include analysis/what_if/Makefile.fragment
include analysis/validation/Makefile.fragment
include analysis/sweep/Makefile.fragment
include analysis/figures/Makefile.fragment
include traces/import/Makefile.fragment
include analysis/export/Makefile.fragment
include tests/fuzz/Makefile.fragment
endif
if EXAMPLES
include tests/Makefile.fragment
include tests/applications/Makefile.fragment
include tests/applications/advice/Makefile.fragment
include tests/applications/unseen/Makefile.fragment
include tests/applications/overlap/Makefile.fragment
endif
