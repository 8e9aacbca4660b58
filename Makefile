# These reach the recipes through the environment, where neither make nor the shell expands them.
override P := $(value P)
override CLIPBOARD := $(value CLIPBOARD)
override OPEN := $(value OPEN)
export P CLIPBOARD OPEN
# Shells export these names for other ends, so they count only on the command line. The judge itself
# takes BIN from the environment, if it names a solution.
is_given = $(and $(filter command,$(origin $1)),$(value $1))
define export_unexpanded
override $1 := $$(value $1)
export $1
endef
site := $(if $(call is_given,SITE),--site="$$SITE")
bin := $(if $(call is_given,BIN),--solution="$$BIN")
case := $(if $(call is_given,CASE),--case="$$CASE")
from := $(if $(call is_given,FROM),--from="$$FROM")
answer := $(if $(call is_given,ANSWER),--answer="$$ANSWER")
any := $(if $(filter 1,$(call is_given,ANY)),--any)
force := $(if $(filter 1,$(call is_given,FORCE)),--force)
$(foreach name,SITE BIN CASE FROM ANSWER,$(if $(call is_given,$(name)),$(eval $(call export_unexpanded,$(name)))))
MAKEFLAGS += --no-print-directory

problem_if_any = $${P:+"$$P"}
debug = $(if $(filter 1,$(DEBUG)),--debug)
locked = $(if $(LOCKED),--locked)
# The tools are checked in the profile that the scripts use, so that they are compiled only once.
tools = $(locked) --manifest-path tools/Cargo.toml --profile tools --target-dir "$${CARGO_TARGET_DIR:-target}"
tested_tools = $(tools) --workspace --exclude bench

.PHONY: help watch copy run test case accept allow stress bundle new checker interactor import check bench
.SILENT:

help:
	echo 'make watch             import problems, and judge and bundle one at each save'
	echo 'make copy [P=name]     put the verified file on the clipboard; FORCE=1 even if it fails'
	echo 'make run [P=name]      build a solution and run it on stdin'
	echo 'make test [P=name]     judge solutions on testdata/; CASE=sample-2 shows all of one case'
	echo 'make case [P=name]     save stdin as the next own-N.in, and show the output; FROM=big saves its failing test'
	echo 'make accept CASE=own-1 save the output as the expected one'
	echo 'make allow [P=name]    accept answers that differ only in case, whitespace or last digits'
	echo 'make stress [P=name]   look for the smallest input that fails, then try the largest'
	echo 'make bundle [P=name]   write and verify target/submissions/<name>.rs'
	echo 'make new P=name        start a problem from template/; SITE=atcoder adds what that site needs'
	echo 'make checker [P=name]  start a checker, for a problem with several right answers'
	echo 'make interactor [P=…]  start an interactor, for an interactive problem'
	echo 'make import            start problems from the Competitive Companion extension'
	echo 'make check             for whoever changes the tools: format, lints and every test'
	echo 'make bench             print the figures in docs/performance.md'
	echo
	echo 'Without P, a command takes the problem that was saved last; plain test and bundle take all.'
	echo "P='lc-*'       takes all that match, in test and bundle"
	echo 'BIN=name       takes src/bin/name.rs in place of the main solution'
	echo 'DEBUG=1        turns overflow checks on'
	echo 'ARGS=…         goes to the solution in run, to the bundler in bundle and copy, else to the judge'
	echo 'OPEN=CMD       opens each new solution, as in OPEN="code -r"'
	echo 'CLIPBOARD=CMD  names the command that copy gives the file to'
	echo 'P, BIN, OPEN and CLIPBOARD may come from the environment.'

watch:
	exec scripts/judge watch $(debug) $(ARGS)

copy:
	exec scripts/judge copy $(force) $(bin) -- "$$P" $(ARGS)

run:
ifdef bin
	exec scripts/judge run $(debug) $(bin) $(problem_if_any) -- $(ARGS)
else
	exec scripts/run "$$P" '$(debug)' $(ARGS)
endif

test:
	exec scripts/judge test $(debug) $(bin) $(case) $(problem_if_any) $(ARGS)

case:
	exec scripts/judge case $(debug) $(bin) $(from) $(answer) $(problem_if_any) $(ARGS)

accept:
	exec scripts/judge accept $(debug) $(bin) $(case) $(problem_if_any) $(ARGS)

allow:
	exec scripts/judge allow $(any) $(bin) $(problem_if_any)

stress:
	exec scripts/judge stress $(debug) $(bin) $(problem_if_any) $(ARGS)

bundle:
	exec scripts/judge bundle $(bin) -- "$$P" $(ARGS)

new:
	exec scripts/judge new $(site) $(ARGS) -- "$${P:?name the problem, as in make new P=cf1999a}"

checker interactor:
	exec scripts/judge $@ $(problem_if_any)

import:
	exec scripts/judge import $(ARGS)

# Optimising the bundler a second time, for its unit tests, would take far longer than they do.
# Many of the other tests wait for a time limit, so more of those run at once than there are cores.
check:
	cargo fmt --all --check
	cargo fmt --all --check --manifest-path tools/Cargo.toml
	cargo clippy $(locked) --workspace --all-targets -- --deny warnings
	cargo clippy $(tools) --workspace --all-targets -- --deny warnings
	cargo test $(locked) --workspace
	cargo test $(tested_tools) --lib --config profile.tools.package.bundler.opt-level=0
	cargo test $(tested_tools) --test '*' -- --test-threads 5
	cargo test $(tested_tools) --doc
	scripts/judge test
	scripts/judge bundle

bench:
	exec scripts/bench $(ARGS)
