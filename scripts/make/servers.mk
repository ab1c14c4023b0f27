# Compares the model with other real servers than the redis-server on PATH, which make test uses.

# Each is PACKAGE-VERSION on conda-forge, installed in its own prefix: both packages provide bin/redis-server.
CONDA_SERVERS := build/servers/redis-server-8.8.0/bin/redis-server build/servers/valkey-server-9.1.0/bin/valkey-server

.PHONY: install-servers test-servers check-servers

install-servers: $(CONDA_SERVERS)

$(CONDA_SERVERS):
	@command -v micromamba >/dev/null || { echo 'micromamba is not on PATH. It is required to install $(@F) from conda-forge: see https://mamba.readthedocs.io, or use make check-servers SERVERS=... with your own builds.' >&2; exit 1; }
	prefix=$(abspath $(@D)/..); rm -rf "$$prefix"; \
		micromamba create -y -q -p "$$prefix" --override-channels -c conda-forge "$(@F)=$${prefix##*-}"

# Runs every package that has real-server tests, on the redis-server on PATH and on CONDA_SERVERS.
test-servers: test-tools install-servers
	KEYFALL_SERVERS="$$(echo redis-server $(abspath $(CONDA_SERVERS)) | tr ' ' :)" \
		go test -timeout 30m $(call find-go-packages,realserver\.ForEach)

# Runs more random command sequences, on the given binaries:
#   make check-servers SERVERS="/path/to/redis-server /path/to/valkey-server"
check-servers: test-tools
	@test -n "$(SERVERS)" || { echo 'SERVERS is empty. Usage: make check-servers SERVERS="/path/to/redis-server ..."' >&2; exit 2; }
	KEYFALL_SERVERS="$$(echo $(SERVERS) | tr ' ' :)" go test -timeout 30m ./engine/internal/redis/command -run 'RealServer' -sequences 100
