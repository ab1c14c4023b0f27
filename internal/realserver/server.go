// Package realserver starts a temporary Redis or Valkey server on loopback, so
// that tests and benchmarks can compare the model with it. Only tests and
// scripts import this package.
package realserver

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"
)

const replyTimeout = time.Minute

// Server is a running process and one connection to it.
type Server struct {
	redis.Conn
	// Name is the matching Keyfall server, such as "redis-7.0".
	Name string
	// Quantum is the spacing of the build's small size classes, or 0 if it does not use jemalloc.
	Quantum int
	Port    int
	// Directory holds the server's RDB and AOF files until Stop.
	Directory string

	binary  string
	process *exec.Cmd
}

var (
	versionPattern = regexp.MustCompile(`^(\w+) server v=(\d+\.\d+)`)
	quantumPattern = regexp.MustCompile(`Quantum size: (\d+)`)
)

// detectServerName returns the Keyfall name of a server binary, such as "valkey-9.1".
func detectServerName(binary string) (string, error) {
	versionText, err := exec.Command(binary, "--version").Output()
	if err != nil {
		return "", fmt.Errorf("%w (on Debian: apt-get install redis-server)", err)
	}
	match := versionPattern.FindSubmatch(versionText)
	if match == nil {
		return "", fmt.Errorf("%s is not a Redis or Valkey server", binary)
	}
	return strings.ToLower(string(match[1])) + "-" + string(match[2]), nil
}

// Start runs binary with extra flags, such as "--hz", "100". The server has no
// save points, accepts DEBUG, and has a constant used_memory while idle.
func Start(binary string, flags ...string) (*Server, error) {
	name, err := detectServerName(binary)
	if err != nil {
		return nil, err
	}
	directory, err := os.MkdirTemp("", "keyfall-server-")
	if err != nil {
		return nil, err
	}
	s := &Server{Name: name, Directory: directory, binary: binary}
	if err := s.startAndConnect(flags); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

// Restart kills the process and starts another on the same files, with new flags and a new port.
func (s *Server) Restart(flags ...string) error {
	s.Kill()
	return s.startAndConnect(flags)
}

// Kill terminates the process with SIGKILL, like a crash, and keeps its files.
func (s *Server) Kill() {
	if s.Conn != nil {
		_ = s.Close() // the server is killed next, so an error is irrelevant
	}
	if s.process != nil {
		_ = s.process.Process.Kill() // fails only if the process has already exited
		_ = s.process.Wait()         // returns the kill signal as an error
		s.process = nil
	}
}

// Stop terminates the process and removes its files.
func (s *Server) Stop() error {
	s.Kill()
	return os.RemoveAll(s.Directory)
}

// Addr is the server's host and port.
func (s *Server) Addr() string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(s.Port)) }

// Dial opens another connection.
func (s *Server) Dial() (redis.Conn, error) {
	return redis.Dial("tcp", s.Addr(), redis.DialReadTimeout(replyTimeout))
}

// Info returns the fields of one INFO section.
func (s *Server) Info(section string) (map[string]string, error) {
	text, err := redis.String(s.Do("INFO", section))
	return ParseInfo(text), err
}

// ParseInfo returns the fields of an INFO reply. It is independent of the engine's parser.
func ParseInfo(text string) map[string]string {
	fields := map[string]string{}
	for line := range strings.Lines(text) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), ":"); ok {
			fields[name] = value
		}
	}
	return fields
}

// CountKeys returns the number of keys in all databases, from the fields of INFO keyspace.
func CountKeys(fields map[string]string) (total int) {
	for name, value := range fields {
		var keyCount int
		if _, err := fmt.Sscanf(name+" "+value, "db%d keys=%d", new(int), &keyCount); err == nil {
			total += keyCount
		}
	}
	return total
}

func (s *Server) startAndConnect(extraFlags []string) (err error) {
	if s.Port, err = findFreePort(); err != nil {
		return err
	}
	flags := []string{"--bind", "127.0.0.1", "--port", strconv.Itoa(s.Port), "--dir", s.Directory, "--save", ""}
	// From 7.0, latency histograms and reply-buffer resizing change used_memory while the server is idle.
	isVersion7OrLater := !strings.HasPrefix(s.Name, "redis-5.") && !strings.HasPrefix(s.Name, "redis-6.")
	if isVersion7OrLater {
		flags = append(flags, "--latency-tracking", "no", "--enable-debug-command", "local")
	}
	if err := s.startProcess(append(flags, extraFlags...)); err != nil {
		return err
	}
	if s.Conn, err = s.Dial(); err != nil {
		return err
	}
	if isVersion7OrLater {
		if _, err := s.Do("DEBUG", "REPLYBUFFER", "RESIZING", "0"); err != nil {
			return err
		}
	}
	return s.readQuantum()
}

// startProcess returns once the process logs that it accepts connections, so
// that no command is sent to another process that bound the port first.
func (s *Server) startProcess(flags []string) error {
	process := exec.Command(s.binary, flags...)
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	process.Stderr = process.Stdout
	if err := process.Start(); err != nil {
		return err
	}
	s.process = process
	var log strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(strings.ToLower(lines.Text()), "ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, output) }() // a full pipe would block the server
			return nil
		}
		log.WriteString(lines.Text() + "\n")
	}
	return fmt.Errorf("%s did not start:\n%s", s.binary, log.String())
}

// readQuantum uses a separate connection, so that closing it frees the large reply buffer.
func (s *Server) readQuantum() error {
	conn, err := s.Dial()
	if err != nil {
		return err
	}
	stats, err := redis.String(conn.Do("MEMORY", "MALLOC-STATS"))
	if match := quantumPattern.FindStringSubmatch(stats); match != nil {
		var quantum int
		quantum, err = strconv.Atoi(match[1])
		s.Quantum = quantum
	}
	return errors.Join(err, conn.Close())
}

func findFreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
