# Benchmarks Keyfall, libCacheSim and redis-server. CACHESIM is the path of libCacheSim's cachesim; BENCH holds other flags.

.PHONY: bench profile

bench: test-tools build
	go run -pgo=$(PROFILE) ./scripts/bench $(if $(CACHESIM),-cachesim $(CACHESIM)) $(BENCH)
	@echo
	node scripts/bench/page.ts

# Records the CPU profile for profile-guided optimization. A stale profile affects only speed.
profile:
	go test -trimpath ./engine/sim -run '^$$' -bench . -benchtime 2s -cpuprofile $(PROFILE) -o build/sim.test
