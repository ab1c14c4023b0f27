package app

import (
	"maps"

	"github.com/keyfall-dev/keyfall/engine/internal/input/conf"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// ApplyConfigFile overrides the settings of s with those of a redis.conf or of saved CONFIG GET output,
// as the server of s reads them. It returns notices about the lines that were ignored.
func ApplyConfigFile(s *scenario.Scenario, file InputFile) ([]*message.Message, error) {
	serverVersion, _, err := s.Settings()
	if err != nil {
		return nil, err
	}
	parsed, err := conf.Read(file.Name, file.Data, serverVersion)
	if err != nil {
		return nil, err
	}
	settings := scenario.Config{}
	maps.Copy(settings, s.Config)
	maps.Copy(settings, parsed.Values())
	s.Config = settings
	return parsed.Notices, nil
}

// ParseBytes parses a size in the syntax of redis.conf, such as 100 or 2kb.
func ParseBytes(text string) (scenario.Bytes, error) {
	size, err := config.ParseBytes(text)
	return scenario.Bytes(size), err
}
