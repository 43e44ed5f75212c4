# No other program links ncurses.
$(BUILD)/bin/folded-view$(EXE): private LIBS += $(NCURSES_LIBS)
