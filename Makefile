# PG_CONFIG picks the server, PREFIX is where the command goes, and DESTDIR stages both.
# PG_MAJORS names the servers that "make package" builds for.
# IMAGE names the image of "make image", BASE_IMAGE its base, and IMAGE_OPTIONS holds flags for CONTAINER_ENGINE's build.
# PROCESSES=1 makes "make test" start a JVM for every call. TESTS picks the classes of "make test-docker".
# BENCH holds the flags of "make bench", whose default is a quick run.
# LAB holds the flags of "make measurements", "make prices", "make model", "make model-card", "make learn" and "make drift".
# SCALE holds the flags of "make bench-scale", such as --rows redesign,small-gains.
# WRITES holds the flags of "make bench-writes" and "make write-prices".
# LLM holds the --llm-* flags of "make demo-llm" and "make bench-llm". Without it a small model runs here.
# FAULTS counts those of "make soak" on each host, and SEED draws them. TRIES is for each parser in "make fuzz".
TRIES ?= 10000
FAULTS ?= 200
SEED ?= 1
PREFIX ?= /usr/local
BASH_COMPLETIONS ?= $(PREFIX)/share/bash-completion/completions
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions
IMAGE ?= amaze
BENCH ?= --scale 0.1 --cap 2s --time-limit 5s
MVN ?= mvn --batch-mode --no-transfer-progress
ifdef PG_CONFIG
export PG_CONFIG
endif

EXTENSION = $(MAKE) --no-print-directory -C pljava-ext DESTDIR='$(abspath $(DESTDIR))'
SOURCES := pom.xml $(shell find java bench sql -type f ! -path 'java/lab/*' ! -path '*/target/*' ! -path '*/src/test/*' ! -name '.*')
COMMAND = build/amaze.jar build/completion.bash build/completion.zsh
DEMO = scripts/cluster run shared_preload_libraries=pg_stat_statements,amaze shared_buffers=256MB work_mem=32MB random_page_cost=1.1 \
	max_parallel_workers_per_gather=0 jit=off -- bench/demo
BENCHMARK = "$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -XX:+UseSerialGC -jar build/amaze-bench.jar run $(BENCH)
LABORATORY = "$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -XX:+UseSerialGC -jar build/amaze-lab.jar
SCRIPTS = $(shell grep -rlE '^.!/.*sh$$' scripts packaging docker bench/demo bench/local-model bench/sampler .ci java/*/src)
# Unlike --quiet, it shows the warnings that -Werror fails on.
WARNINGS_ONLY = -Dorg.slf4j.simpleLogger.defaultLogLevel=warn
PLJAVA_PROFILE = $(if $(wildcard $(shell $(or $(PG_CONFIG),$$(scripts/find-pg-config)) --sharedir)/extension/pljava.control),-Ppljava)
# Runs a command and the linters side by side, and fails if either does.
beside_lint = $(MAKE) -s lint & lint=$$!; $(1); status=$$?; wait $$lint && exit $$status

.NOTPARALLEL:
.DELETE_ON_ERROR:
.PHONY: all setup command demo demo-llm bench bench-llm bench-learned bench-scale bench-tenants bench-snapshot bench-sampler bench-writes measurements prices write-prices model model-card learn drift jmh month soak sanitize fuzz lint check test test-package test-docker format image base-image clean
.PHONY: install install-command uninstall uninstall-command package deb archive dist

all: setup build/amaze-loader.jar $(COMMAND)
	@$(EXTENSION) -s

setup:
	@scripts/setup build

command:
	@scripts/setup engine
	@$(MAKE) -s $(COMMAND)

build/amaze.jar build/amaze-loader.jar &: $(SOURCES)
	@echo "Building the engine. The first time, Maven downloads its libraries."
	@$(MVN) --quiet -Dmaven.test.skip package
	@touch build/amaze.jar build/amaze-loader.jar

build/amaze-lab.jar: build/amaze.jar $(shell find java/lab/pom.xml java/lab/src/main -type f)
	@$(MVN) --quiet -Plab -Dmaven.test.skip package
	@touch $@

build/completion.%: build/amaze.jar
	@scripts/amaze completion $* >$@

demo: all
	@$(DEMO)

demo-llm: all
	@$(if $(LLM),,bench/local-model) $(DEMO) $(LLM)

bench: all
	@$(BENCHMARK)

bench-llm: all
	@$(if $(LLM),,bench/local-model) $(BENCHMARK) $(LLM)

bench-learned: all build/amaze-lab.jar
	@$(BENCHMARK) $(if $(findstring --advisors,$(BENCH)),,--advisors amaze,extend,mcts,learned)

bench-scale: all
	@"$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -XX:+UseSerialGC -jar build/amaze-bench.jar scale $(SCALE)

bench-tenants: all
	@"$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -XX:+UseSerialGC -jar build/amaze-bench.jar tenants $(TENANTS)

bench-snapshot: all
	@"$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -XX:+UseSerialGC -jar build/amaze-bench.jar snapshot $(SNAPSHOT)

bench-sampler: all
	@bench/sampler

bench-writes: all
	@"$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -XX:+UseSerialGC -jar build/amaze-bench.jar writes $(WRITES)

write-prices: all
	@"$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -XX:+UseSerialGC -jar build/amaze-bench.jar write-prices $(WRITES)

learn: all build/amaze-lab.jar
	@$(LABORATORY) learn $(LAB)

measurements: all build/amaze-lab.jar
	@$(LABORATORY) collect $(LAB)

prices: all build/amaze-lab.jar
	@$(LABORATORY) prices $(LAB)

model: command build/amaze-lab.jar
	@$(LABORATORY) train $(LAB)

drift: all build/amaze-lab.jar
	@$(LABORATORY) drift $(LAB)

model-card: command build/amaze-lab.jar
	@$(LABORATORY) evaluate $(LAB)

jmh:
	@scripts/setup engine
	@rm -rf bench/target/test-classes bench/target/generated-test-sources
	$(MVN) --quiet -Pjmh -DskipTests test

lint:
	shellcheck -x $(SCRIPTS)
	scripts/version
	$(MVN) $(WARNINGS_ONLY) -Plint,lab compile

check:
	@scripts/setup check
	@$(call beside_lint,$(MVN) --quiet --threads 2 -Plab test)

test:
	@scripts/setup test
	$(EXTENSION) -s clean
	$(EXTENSION) -s WERROR=-Werror
	@rm -rf build/lint
	@[ -n '$(PLJAVA_PROFILE)' ] || echo "Skipping the round of tests on PL/Java, because this server does not have it."
	@$(call beside_lint,$(MVN) --threads 2 -Plab $(PLJAVA_PROFILE) clean verify $(if $(PROCESSES),-Damaze.processes=true))
	packaging/check-copyright

month: all
	$(MVN) --quiet $(PLJAVA_PROFILE) -pl java/testing -am verify -Damaze.full=true -Damaze.forks=1 -Dit.test=MonthIT,McpIT,ReplicaMonthIT,RecoveryIT -Dtest=ShiftTest \
		-Dsurefire.failIfNoSpecifiedTests=false -Dfailsafe.failIfNoSpecifiedTests=false

soak: all
	$(MVN) --quiet $(PLJAVA_PROFILE) -pl java/testing -am verify -Damaze.faults=$(FAULTS) -Damaze.seed=$(SEED) -Dit.test=SoakIT -Dtest=None \
		-Dsurefire.failIfNoSpecifiedTests=false -Dfailsafe.failIfNoSpecifiedTests=false

sanitize: all
	@scripts/sanitize

fuzz:
	@scripts/setup engine
	$(MVN) --quiet -pl java/hosts -am test -Djqwik.tries.default=$(TRIES) -Dtest='*FuzzTest' -Dsurefire.failIfNoSpecifiedTests=false

test-package: package
	@scripts/setup lintian
	lintian --fail-on error,warning build/packages/*.deb
	packaging/test-archive

test-docker: image
	@scripts/setup engine
	$(MVN) -Ppljava -pl java/testing -am verify -Damaze.image='$(IMAGE)' $(if $(TESTS),-Dit.test='$(TESTS)') \
		-Dtest=None -Dsurefire.failIfNoSpecifiedTests=false -Dfailsafe.failIfNoSpecifiedTests=false

format:
	$(MVN) --quiet -Plab spotless:apply

install: all install-command
	$(EXTENSION) install

install-command: command
	install -D -m 644 build/amaze.jar '$(DESTDIR)$(PREFIX)/share/amaze/amaze.jar'
	install -D -m 755 scripts/amaze '$(DESTDIR)$(PREFIX)/bin/amaze'
	install -D -m 644 packaging/amaze.1 '$(DESTDIR)$(PREFIX)/share/man/man1/amaze.1'
	install -D -m 644 build/completion.bash '$(DESTDIR)$(BASH_COMPLETIONS)/amaze'
	install -D -m 644 build/completion.zsh '$(DESTDIR)$(ZSH_COMPLETIONS)/_amaze'

uninstall: uninstall-command
	$(EXTENSION) uninstall

uninstall-command:
	rm -f '$(DESTDIR)$(PREFIX)/bin/amaze' '$(DESTDIR)$(PREFIX)/share/amaze/amaze.jar' \
		'$(DESTDIR)$(PREFIX)/share/man/man1/amaze.1' \
		'$(DESTDIR)$(BASH_COMPLETIONS)/amaze' '$(DESTDIR)$(ZSH_COMPLETIONS)/_amaze'
	[ ! -d '$(DESTDIR)$(PREFIX)/share/amaze' ] || rmdir '$(DESTDIR)$(PREFIX)/share/amaze'

package: deb archive dist

deb:
	@packaging/build-debs $(PG_MAJORS)

archive: command
	@packaging/build-archive

dist:
	@packaging/build-dist

image:
	engine=$$(docker/find-engine) && "$$engine" build --file docker/Dockerfile --tag '$(IMAGE)' \
		$(if $(BASE_IMAGE),--build-arg BASE_IMAGE='$(BASE_IMAGE)') $(IMAGE_OPTIONS) .

base-image:
	docker/base/build '$(or $(BASE_IMAGE),amaze-base)' $(IMAGE_OPTIONS)

clean:
	@for file in build/bench/*/cluster build/lab/cluster build/drift/cluster; do \
		[ ! -e "$$file" ] || scripts/cluster stop "$$(cat "$$file")" || true; done
	rm -rf build java/*/target bench/target pljava-ext/src/*.o pljava-ext/*.so
