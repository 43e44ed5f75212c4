# make bench [ROWS='NAME...'] [RUNS=5] [SCALE=10] [UPDATE=1]
bench: all
	@tests/bench/run.py --bin $(BUILD)/bin --data $(BUILD)/bench \
		$(RUNS:%=--runs %) $(SCALE:%=--scale %) $(if $(UPDATE),--update) $(ROWS)

.PHONY: bench
