# The extension's PGXS build. The jars come from the Makefile above.
EXTENSION = amaze
MODULE_big = amaze
OBJS = $(patsubst %.c,%.o,$(wildcard src/*.c))
JAVA_FILES = ../build/amaze.jar ../build/amaze-loader.jar amaze.policy
DATA_built = $(patsubst ../sql/%,../build/%,$(wildcard ../sql/amaze--*.sql))
PG_CFLAGS = -Wall $(WERROR)
SHLIB_LINK = -ldl -lm

# Nothing here runs for each row of a query, so bitcode for the JIT would only need clang.
override with_llvm = no

PG_CONFIG ?= $(shell ../scripts/find-pg-config)
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

# A server from conda-forge names a compiler that does not come with it.
ifeq ($(shell command -v $(firstword $(CC))),)
CC = cc
endif

# Objects that were built against another server's headers must not be used again.
../build/server-version: FORCE
	@mkdir -p $(@D)
	@$(PG_CONFIG) --version --includedir-server | cmp -s - $@ || $(PG_CONFIG) --version --includedir-server >$@

$(OBJS): $(wildcard src/*.h) ../build/server-version

# A line "-- include: FILE" stands for that file, which may be one that the amaze command also runs.
$(DATA_built): ../build/%: ../sql/% $(wildcard ../sql/*.sql)
	@mkdir -p $(@D)
	awk 'function expand(file,  line) { \
		while ((getline line < file) > 0) if (sub(/^-- include: /, "../sql/", line)) expand(line); else print line; \
		if (close(file)) exit 1 } \
		BEGIN { expand("$<") }' >$@

install: install-jar
uninstall: uninstall-jar

install-jar: installdirs
	$(INSTALL_DATA) $(JAVA_FILES) '$(DESTDIR)$(pkglibdir)/'

uninstall-jar:
	rm -f $(addprefix '$(DESTDIR)$(pkglibdir)'/,$(notdir $(JAVA_FILES)))

.PHONY: install-jar uninstall-jar FORCE
