package command_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

// waitTimeout is the time that a real server may take to reach a state, even on a loaded machine.
const waitTimeout, pollInterval = 30 * time.Second, 10 * time.Millisecond

// deployment is a real primary, and an optional replica, that execute SIM commands.
type deployment struct {
	t                *testing.T
	flags            []string
	primary, replica *realserver.Server
	linked           bool
}

func startDeployment(t *testing.T, binary string, s scenario.Scenario) *deployment {
	d := &deployment{t: t, flags: []string{"--appendfsync", "always", "--repl-diskless-sync", "no"}}
	for name, value := range s.Config {
		d.flags = append(d.flags, "--"+name, value)
	}
	d.primary = realserver.StartForTest(t, binary, d.flags...)
	if s.Replica != nil {
		d.replica = realserver.StartForTest(t, binary, d.flags...)
		d.startReplication()
	}
	return d
}

func (d *deployment) do(line string) command.Reply {
	rest, simulated := strings.CutPrefix(line, "SIM ")
	if !simulated {
		return sendCommand(d.t, d.primary, line)
	}
	switch name, argument, _ := strings.Cut(rest, " "); name {
	case "REPLICA":
		return sendCommand(d.t, d.replica, argument)
	case "ADVANCE":
		d.advance(argument)
	case "CLIENTS":
		d.connectClients(argument)
	case "RESTART":
		d.requireNoError(d.primary.Restart(d.flags...))
	case "LINK":
		d.setLink(argument == "UP")
	case "RESYNC":
		// A replica with its own replication history cannot continue from the backlog.
		d.sendCommands(d.replica, "REPLICAOF NO ONE", "FLUSHALL")
		d.startReplication()
	case "PROMOTE":
		d.sendCommands(d.replica, "REPLICAOF NO ONE")
		d.primary, d.replica, d.linked = d.replica, nil, false
	default:
		d.t.Fatalf("no real counterpart of %s", line)
	}
	return command.OK()
}

func (d *deployment) requireNoError(err error) {
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *deployment) sendCommands(s *realserver.Server, lines ...string) {
	for _, line := range lines {
		if reply := sendCommand(d.t, s, line); reply.Failed() {
			d.t.Fatalf("%s: %s", line, reply)
		}
	}
}

func (d *deployment) getReplicationField(s *realserver.Server, field string) string {
	info, err := s.Info("replication")
	d.requireNoError(err)
	return info[field]
}

func (d *deployment) waitUntil(description string, condition func() bool) {
	for timeoutAt := time.Now().Add(waitTimeout); !condition(); time.Sleep(pollInterval) {
		if time.Now().After(timeoutAt) {
			d.t.Fatalf("timed out waiting for %s", description)
		}
	}
}

func (d *deployment) startReplication() {
	d.sendCommands(d.replica, fmt.Sprint("REPLICAOF 127.0.0.1 ", d.primary.Port))
	d.waitForLink()
}

func (d *deployment) waitForLink() {
	d.waitUntil("the link", func() bool { return d.getReplicationField(d.replica, "master_link_status") == "up" })
	d.linked = true
}

// setLink breaks the link by making the replica authenticate as a user that the primary does not have.
func (d *deployment) setLink(up bool) {
	if up {
		d.sendCommands(d.replica, `CONFIG SET masteruser ""`, `CONFIG SET masterauth ""`)
		d.waitForLink()
		return
	}
	d.sendCommands(d.replica, "CONFIG SET masteruser nobody", "CONFIG SET masterauth nothing", "CLIENT KILL TYPE master")
	d.linked = false
}

// advance first waits for the replica to reach the primary's offset, which the model's replica does immediately.
func (d *deployment) advance(text string) {
	if d.linked {
		d.waitUntil("the replica", func() bool {
			return d.getReplicationField(d.primary, "master_repl_offset") == d.getReplicationField(d.replica, "master_repl_offset")
		})
	}
	duration, err := time.ParseDuration(text)
	d.requireNoError(err)
	time.Sleep(duration)
}

func (d *deployment) connectClients(text string) {
	count, err := strconv.Atoi(text)
	d.requireNoError(err)
	for range count - 1 {
		conn, err := d.primary.Dial()
		d.requireNoError(err)
		d.t.Cleanup(func() { _ = conn.Close() })
	}
}
