# The extension's PGXS build. The jar comes from the Makefile above.
EXTENSION = amaze
MODULE_big = amaze
OBJS = src/amaze.o src/events.o src/request.o src/settings.o src/sidecar.o src/worker.o
DATA_built = $(patsubst ../sql/%,../build/%,$(wildcard ../sql/amaze--*.sql))
PG_CFLAGS = -Wall $(WERROR)
SHLIB_LINK = -ldl

# Nothing here runs inside a query's hot loop, so bitcode for the JIT would only need clang.
override with_llvm = no

PG_CONFIG ?= $(shell ../scripts/find-pg-config)
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

# Objects that were built against another server's headers must not be used again.
../build/server-version: FORCE
	@mkdir -p $(@D)
	@$(PG_CONFIG) --version --includedir-server | cmp -s - $@ || $(PG_CONFIG) --version --includedir-server >$@

$(OBJS): src/amaze.h ../build/server-version

# A line "-- include: FILE" stands for that file, which may be one that the amaze command also runs.
$(DATA_built): ../build/%: ../sql/% $(wildcard ../sql/*.sql)
	@mkdir -p $(@D)
	awk '$$2 == "include:" { while ((getline line < ("../sql/" $$3)) > 0) print line; next } 1' $< >$@

install: install-jar
uninstall: uninstall-jar

install-jar: installdirs
	$(INSTALL_DATA) ../build/amaze.jar '$(DESTDIR)$(pkglibdir)/amaze.jar'

uninstall-jar:
	rm -f '$(DESTDIR)$(pkglibdir)/amaze.jar'

.PHONY: install-jar uninstall-jar FORCE
