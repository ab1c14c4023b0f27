package main

import (
	"runtime"
	"slices"
	"unsafe"
)

// The host reads and writes these buffers between calls, so they must stay reachable.
var (
	request                []byte
	response, responseBody []byte
	// responseHeader has the failure flag, and then the address and length of response and of responseBody.
	responseHeader [5]uint32
)

// Only the host calls the exports, which the linter cannot detect.
var _, _ = reserve, call

// reserve returns the address at which the host must write the method name,
// the JSON request and the body, concatenated.
//
//go:wasmexport reserve
func reserve(size uint32) uint32 {
	request = slices.Grow(request[:0], int(size))[:size]
	return getAddress(unsafe.SliceData(request))
}

// call handles the request in the reserved buffer, and returns the address of responseHeader.
//
//go:wasmexport call
func call(methodEnd, jsonEnd uint32) uint32 {
	var failed bool
	response, responseBody, failed = session.Call(string(request[:methodEnd]), request[methodEnd:jsonEnd], request[jsonEnd:])
	responseHeader = [5]uint32{
		0,
		getAddress(unsafe.SliceData(response)), uint32(len(response)),
		getAddress(unsafe.SliceData(responseBody)), uint32(len(responseBody)),
	}
	if failed {
		responseHeader[0] = 1
	}
	// Wasm has no preemption, so the garbage collector finishes only if this goroutine yields.
	runtime.Gosched()
	runtime.KeepAlive(ballast)
	return getAddress(&responseHeader)
}

func getAddress[T any](pointer *T) uint32 {
	return uint32(uintptr(unsafe.Pointer(pointer)))
}
