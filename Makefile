# PG_CONFIG picks the server, PREFIX is where the command goes, and DESTDIR stages both.
PREFIX ?= /usr/local
MVN ?= mvn --batch-mode --no-transfer-progress
ifdef PG_CONFIG
export PG_CONFIG
endif

EXTENSION = $(MAKE) --no-print-directory -C pljava-ext DESTDIR='$(abspath $(DESTDIR))'
SOURCES := pom.xml $(shell find java bench sql -type f ! -path '*/target/*' ! -path '*/src/test/*' ! -name '.*')

.NOTPARALLEL:
.PHONY: all setup demo test format install uninstall clean

all: setup build/amaze.jar
	@$(EXTENSION) -s

setup:
	@scripts/setup build

build/amaze.jar: $(SOURCES)
	@echo "Building the engine. The first time, Maven downloads its libraries."
	@$(MVN) --quiet -Dmaven.test.skip package
	@touch $@

demo: all
	@scripts/cluster run shared_buffers=256MB work_mem=32MB random_page_cost=1.1 \
		max_parallel_workers_per_gather=0 jit=off -- bench/demo

test:
	@scripts/setup test
	shellcheck scripts/* bench/demo .ci/run
	$(EXTENSION) -s clean
	$(EXTENSION) -s WERROR=-Werror
	$(MVN) -Plint clean verify

format:
	$(MVN) --quiet spotless:apply

install: all
	$(EXTENSION) install
	install -D -m 644 build/amaze.jar '$(DESTDIR)$(PREFIX)/share/amaze/amaze.jar'
	install -D -m 755 scripts/amaze '$(DESTDIR)$(PREFIX)/bin/amaze'

uninstall:
	$(EXTENSION) uninstall
	rm -f '$(DESTDIR)$(PREFIX)/bin/amaze' '$(DESTDIR)$(PREFIX)/share/amaze/amaze.jar'
	[ ! -d '$(DESTDIR)$(PREFIX)/share/amaze' ] || rmdir '$(DESTDIR)$(PREFIX)/share/amaze'

clean:
	rm -rf build java/*/target bench/target pljava-ext/src/*.o pljava-ext/*.so
