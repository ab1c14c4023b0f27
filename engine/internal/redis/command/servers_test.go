package command_test

import (
	"testing"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

func split(t testing.TB, line string) [][]byte {
	t.Helper()
	args, err := command.Split(line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return args
}

// model is a simulated server with one client.
type model struct {
	t      testing.TB
	node   *server.Node
	client *command.Client
}

func newModel(t testing.TB, options server.Options) model {
	t.Helper()
	node, err := server.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return model{t, node, command.NewClient(node)}
}

func newMatchingModel(t testing.TB, actual *realserver.Server) model {
	t.Helper()
	return newModel(t, server.Options{Server: actual.Name, Quantum: actual.Quantum, Epoch: time.Now().UnixMilli()})
}

func (m model) do(line string) command.Reply { return m.client.Do(split(m.t, line)) }

func itemTexts(array command.Reply) (all []string) {
	for _, item := range array.Items {
		all = append(all, item.Text)
	}
	return all
}

// sendCommand runs a command on a real server.
func sendCommand(t testing.TB, conn redis.Conn, line string) command.Reply {
	t.Helper()
	args := split(t, line)
	reply, err := conn.Do(string(args[0]), redis.Args{}.AddFlat(args[1:])...)
	if reply == nil && err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return convertReply(reply)
}

func convertReply(reply any) command.Reply {
	switch reply := reply.(type) {
	case string:
		return command.Status(reply)
	case redis.Error:
		return command.Error(string(reply))
	case int64:
		return command.Int(reply)
	case []byte:
		return command.Bulk(string(reply))
	case []any:
		array := command.Array()
		for _, item := range reply {
			array.Items = append(array.Items, convertReply(item))
		}
		return array
	}
	return command.Nil()
}
