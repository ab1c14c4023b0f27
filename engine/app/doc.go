// Package app implements the use cases of both hosts, the page and the command
// line, so that a host contains only its transport, files and display.
//
// The command line calls functions: [RunScenario], [ReplayTrace], [Diagnose],
// [NewSizingSearch] and [NewConsole]. The page cannot block, so it performs the
// same workflows in steps, by calling the methods of a [Session].
//
// To add a page call, write its request and response types and its handler, and
// add a newMethod line to the list at the top of the same file.
// scripts/gentypes derives the TypeScript types from that line.
package app
