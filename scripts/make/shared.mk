# Runs the tests that need third-party data, which is in ../shared/inputs and not in the repository.

.PHONY: check-shared

check-shared: test-tools
	go test -tags shared $(call find-go-packages,^//go:build shared)
