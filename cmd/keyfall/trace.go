package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/engine/app"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// newTraceScenario returns the scenario of a trace for which the user gave none.
func newTraceScenario() scenario.Scenario {
	return scenario.Scenario{Version: scenario.FormatVersion, Seed: 1}
}

// traceFlagNames lists the flags of addTraceFlags.
var traceFlagNames = []string{"refill", "value-size", "ttl", "sliding", "rate", "columns", "time-unit"}

// addTraceFlags adds the flags that specify how to parse a trace, and supply the values that it lacks.
func addTraceFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Bool("refill", false, "write a key after a read misses it (default: true unless the trace has its own refills)")
	flags.String("value-size", "", "the value size in `BYTES`, if the trace has none (default 100)")
	flags.String("ttl", "", "the `TIME` to live, if the trace has none (default: no TTL)")
	flags.Bool("sliding", false, "renew the TTL on each hit")
	flags.Float64("rate", 0, "`REQUESTS` per second, if the trace has no timestamps (default 1000)")
	flags.StringToString("columns", nil, "a table's columns by header name or number, as `key=2,time=1`; the other roles are op, size, key-size, ttl and count")
	flags.String("time-unit", "", "the `UNIT` of a table's timestamps: s, ms, us or ns (default: inferred from the header or the Unix time, else s)")
}

func parseTraceFlags(cmd *cobra.Command) (options app.TraceOptions, err error) {
	// The getters fail only for a flag that addTraceFlags does not declare.
	flags := cmd.Flags()
	options.Sliding, _ = flags.GetBool("sliding")
	options.Rate, _ = flags.GetFloat64("rate")
	options.Columns, _ = flags.GetStringToString("columns")
	options.TimeUnit, _ = flags.GetString("time-unit")
	if refill, _ := flags.GetBool("refill"); flags.Changed("refill") {
		options.Refill = &refill
	}
	if flag := cmd.Flag("value-size"); flag.Changed {
		size, err := app.ParseBytes(flag.Value.String())
		if err != nil {
			return options, app.ToMessage(err).Under("--value-size")
		}
		options.ValueSize = &size
	}
	if flag := cmd.Flag("ttl"); flag.Changed {
		if options.TTL, err = scenario.ParseDuration(flag.Value.String()); err != nil {
			return options, app.ToMessage(err).Under("--ttl")
		}
	}
	return options, nil
}

// feedTraceFile writes a FILE argument to replay, and closes replay. The bytes read, before decompression, are copied to progress.
func feedTraceFile(cmd *cobra.Command, arg string, replay *sim.Replay, progress io.Writer) error {
	source, name, err := openInput(cmd, arg)
	if err != nil {
		return err
	}
	defer source.Close()
	err = feedTraceStream(io.TeeReader(source, progress), replay)
	if _, hasPath := errors.AsType[*fs.PathError](err); err == nil || hasPath {
		return err
	}
	problem := app.ToMessage(err).InFile(name)
	switch problem.Code {
	case "trace.noKey":
		problem.Text += ", as in --columns key=2,time=1"
	case "other":
		problem.Text = "the compressed data is corrupt or truncated: " + problem.Text
	}
	return problem
}

func feedTraceStream(source io.Reader, replay *sim.Replay) error {
	const chunkSize = 256 << 10
	text, err := newDecompressor(bufio.NewReaderSize(source, chunkSize))
	if err != nil {
		return err
	}
	defer text.Close()
	for chunk := make([]byte, chunkSize); !replay.Done(); {
		n, readErr := text.Read(chunk)
		if _, err := replay.Write(chunk[:n]); err != nil {
			return err
		}
		if errors.Is(readErr, io.EOF) {
			break
		} else if readErr != nil {
			return readErr
		}
	}
	return replay.Close()
}

// newDecompressor detects the compression from the magic number, because stdin has no file extension.
func newDecompressor(source *bufio.Reader) (io.ReadCloser, error) {
	switch magic, _ := source.Peek(4); { // the first Read returns the same error
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		return gzip.NewReader(source)
	// The second magic number is that of the skippable frame that pzstd writes first.
	case string(magic) == "\x28\xb5\x2f\xfd", string(magic) == "\x50\x2a\x4d\x18":
		decoder, err := zstd.NewReader(source, zstd.WithDecoderMaxWindow(1<<31)) // the largest window of zstd --long
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return io.NopCloser(source), nil
}
