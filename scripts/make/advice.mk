# Compares sizing recommendations, and scenarios derived from INFO, with a real server, in real time.

.PHONY: check-advice

check-advice:
	go run ./scripts/advice $(if $(SERVER),-server $(SERVER))
