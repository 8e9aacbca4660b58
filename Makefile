# These reach the recipes through the environment, where neither make nor the shell expands them.
override P := $(value P)
override CLIPBOARD := $(value CLIPBOARD)
override OPEN := $(value OPEN)
export P CLIPBOARD OPEN
# A shell may export the next names for other purposes, so they count only on the command line. The judge
# itself takes BIN from the environment, if it names a solution.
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
	echo 'Start a problem'
	echo '  make watch            take problems from the browser, and judge each save'
	echo '  make import           only take problems from the browser'
	echo '  make new P=name       start a problem by hand; SITE=atcoder names its site'
	echo '  make case             save stdin as a new case; ANSWER=… gives its answer,'
	echo '                        and FROM=big saves the failing test of the case big'
	echo 'Judge it'
	echo '  make run              build the solution, and run it on stdin'
	echo '  make test             judge every problem; CASE=sample-2 shows all of one case'
	echo '  make accept           save the output on a case as its answer; CASE= names it'
	echo '  make allow            accept other letter case, whitespace or last digits'
	echo '  make allow ANY=1      accept any output, where several answers are right'
	echo '  make checker          start a checker, where several answers are right'
	echo '  make interactor       start an interactor, for an interactive problem'
	echo '  make stress           look for a small failing input, then try the largest'
	echo 'Submit it'
	echo '  make copy             verify the file and copy it; FORCE=1 copies'
	echo '                        it even if a case fails'
	echo '  make bundle           write every verified file to target/submissions/'
	echo 'Work on the tools'
	echo '  make check            check the format, and run the lints and all tests'
	echo '  make bench            print the figures of docs/performance.md'
	echo 'Options'
	echo '  P=name                the problem; by default the one that you saved last,'
	echo '                        and in test and bundle every problem'
	echo "  P='cf1999*'           every problem that matches, in test and bundle"
	echo '  BIN=name              use src/bin/name.rs in place of the main solution'
	echo '  DEBUG=1               turn overflow checks on'
	echo '  ARGS=…                flags for the judge; in run, for the solution;'
	echo '                        in bundle and copy, for the bundler'
	echo '  OPEN=CMD              open each new solution, as in OPEN="code -r"'
	echo '  CLIPBOARD=CMD         the command to which copy gives the file'
	echo 'P, BIN, OPEN and CLIPBOARD may also come from the environment.'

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
# MALLOC_CONF makes rustc faster, as in scripts/tool.sh.
check: export MALLOC_CONF = thp:always
check:
	cargo fmt --all --check
	cargo fmt --all --check --manifest-path tools/Cargo.toml
	cargo clippy $(locked) --workspace --all-targets -- --deny warnings
	cargo clippy $(tools) --workspace --all-targets -- --deny warnings
	cargo test $(locked) --workspace
	cargo test $(tested_tools) --lib --config profile.tools.package.bundler.opt-level=0
	cargo test $(tested_tools) --test '*' -- --test-threads 5
	scripts/judge test
	scripts/judge bundle

bench:
	exec scripts/bench $(ARGS)
