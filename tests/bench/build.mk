# make bench [ROWS='NAME...'] [RUNS=5] [SCALE=10]
bench: all
	@tests/bench/run.py --bin $(BUILD)/bin --data $(BUILD)/bench \
		$(RUNS:%=--runs %) $(SCALE:%=--scale %) $(ROWS)

.PHONY: bench
