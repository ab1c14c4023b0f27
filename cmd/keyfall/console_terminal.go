package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/keyfall-dev/keyfall/engine/app"
)

// runInteractiveConsole reads commands from a terminal, with line editing, history and completion.
func runInteractiveConsole(cmd *cobra.Command, console *app.Console) error {
	fmt.Printf("Simulated %s. Time advances only with SIM ADVANCE 1s; HELP lists the commands. Ctrl-D quits.\n", console.ServerLabel())
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stdout}, "")
	editor.AutoCompleteCallback = func(line string, cursor int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		line, cursor = completeWord(console, line, cursor)
		return line, cursor, true
	}
	for {
		editor.SetPrompt(console.FormatPrompt())
		line, err := readLine(editor)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if err == nil {
			err = console.Execute(os.Stdout, line)
			printNotices(cmd, console.TakeNotices()...)
		}
		if errors.Is(err, io.EOF) || errors.Is(err, app.ErrQuit) {
			fmt.Println()
			return nil
		}
		if err != nil {
			printNotices(cmd, err)
		}
	}
}

// readLine uses raw mode only while it reads, so that Ctrl-C can interrupt a long SIM ADVANCE.
func readLine(editor *term.Terminal) (string, error) {
	fd := int(os.Stdin.Fd())
	previousState, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer term.Restore(fd, previousState) //nolint:errcheck // a closed terminal need not be restored
	if width, height, err := term.GetSize(fd); err == nil && width > 0 {
		if err := editor.SetSize(width, height); err != nil {
			return "", err
		}
	}
	return editor.ReadLine()
}

// completeWord extends the word before cursor to the longest common prefix of its candidates.
func completeWord(console *app.Console, line string, cursor int) (newLine string, newCursor int) {
	start := strings.LastIndexByte(line[:cursor], ' ') + 1
	commonPrefix, found := "", false
	for _, candidate := range console.ListNextWords(line[:start]) {
		if candidate += " "; !strings.HasPrefix(strings.ToLower(candidate), strings.ToLower(line[start:cursor])) {
			continue
		}
		if !found {
			commonPrefix, found = candidate, true
		}
		for !strings.HasPrefix(candidate, commonPrefix) {
			commonPrefix = commonPrefix[:len(commonPrefix)-1]
		}
	}
	if !found {
		return line, cursor
	}
	return line[:start] + commonPrefix + line[cursor:], start + len(commonPrefix)
}
