# Builds the release artifacts, and tests their installation outside the checkout.

RELEASE := build/release

.PHONY: dist test-packages

dist: build
	rm -rf $(RELEASE)
	mkdir -p $(RELEASE)
	npm pack --loglevel warn --pack-destination $(RELEASE)
	tar -czf $(RELEASE)/keyfall-site.tar.gz -C dist .
	cp bin/keyfall $(RELEASE)/keyfall
	@ls $(RELEASE)/*

test-packages: test-tools dist
	$(NODE_TEST) $(sort $(wildcard web/test/packages/*.test.*))
