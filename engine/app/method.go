package app

// Method is one call that the page can make.
type Method struct {
	name    string
	handler handler
}

type handler func(s *Session, request, body []byte) (response, responseBody []byte, err error)

// empty is the request or response of a method that has none.
type empty struct{}

// newMethod declares a method whose request and response are JSON. name must be a constant, for scripts/gentypes.
func newMethod[Request, Response any](name string, handle func(*Session, Request) (Response, error)) Method {
	return Method{name, func(s *Session, text, _ []byte) ([]byte, []byte, error) {
		var request Request
		if err := decodeJSON(text, &request); err != nil {
			return nil, nil, err
		}
		response, err := handle(s, request)
		return encodeResponse(response, nil, err)
	}}
}

// newBinaryMethod is newMethod for a method that also takes or returns a binary body. handle must not retain
// the request body. The host copies the response body at once, so handle may reuse that buffer.
func newBinaryMethod[Request, Response any](name string, handle func(*Session, Request, []byte) (Response, []byte, error)) Method {
	return Method{name, func(s *Session, text, body []byte) ([]byte, []byte, error) {
		var request Request
		if err := decodeJSON(text, &request); err != nil {
			return nil, nil, err
		}
		return encodeResponse(handle(s, request, body))
	}}
}

func encodeResponse(response any, body []byte, err error) ([]byte, []byte, error) {
	if err != nil {
		return nil, nil, err
	}
	text, err := encodeJSON(response)
	return text, body, err
}
