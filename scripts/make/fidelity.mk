# Comparisons with real servers. See scripts/fidelity/README.md.

SCENARIO ?= shop
DURATION ?= 2m
SERVER ?= redis-server

.PHONY: fidelity score score-memory

# Sends a scenario's requests to a real server on loopback, in real time, and plots the result with the simulation's.
fidelity:
	mkdir -p build
	go run ./scripts/fidelity -server "$(SERVER)" -duration "$(DURATION)" -picture build/fidelity.svg "$(SCENARIO)"

# Compares keyfall replay with the recorded runs. SCORE holds the scorer's flags and case names.
score: build
	go run ./scripts/fidelity/score $(SCORE)

# Compares bytes per key with every row of memory.csv. make test checks a subset.
score-memory:
	go test -v -timeout 30m ./engine/internal/redis/command -run BytesPerKeyAreWithin -recording-stride 1
