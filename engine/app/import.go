package app

import (
	"github.com/keyfall-dev/keyfall/engine/internal/input/detect"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// ImportMethods returns the methods that identify a file, and diagnose INFO output and configuration files.
func ImportMethods() []Method {
	return []Method{
		newBinaryMethod("import.identifyKind", (*Session).identifyKind),
		newBinaryMethod("import.diagnose", (*Session).diagnoseFiles),
	}
}

type identifyKindRequest struct {
	Name string `json:"name"`
}

// identifyKind takes the start of the file as its body.
func (*Session) identifyKind(request identifyKindRequest, head []byte) (detect.Kind, []byte, error) {
	if len(head) == 0 {
		return "", nil, message.New("import.emptyFile", "the file is empty").InFile(request.Name)
	}
	return detect.IdentifyKind(request.Name, head), nil, nil
}

type diagnoseRequest struct {
	// Files describes the files that are concatenated in the body.
	Files []fileHeader `json:"files"`
	// Corrections replaces assumptions, by name.
	Corrections map[string]string `json:"corrections"`
}

type fileHeader struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

// diagnoseResponse has a list of problems instead of one error, because a redis.conf can have several.
type diagnoseResponse struct {
	Diagnosis *Diagnosis         `json:"diagnosis,omitzero"`
	Problems  []*message.Message `json:"problems"`
}

func (*Session) diagnoseFiles(request diagnoseRequest, body []byte) (diagnoseResponse, []byte, error) {
	var files []InputFile
	for _, header := range request.Files {
		files, body = append(files, InputFile{Name: header.Name, Data: body[:header.Size]}), body[header.Size:]
	}
	diagnosis, err := Diagnose(files, request.Corrections)
	if err != nil {
		return diagnoseResponse{Problems: flattenErrors(err)}, nil, nil
	}
	return diagnoseResponse{Diagnosis: diagnosis}, nil, nil
}

func flattenErrors(err error) (messages []*message.Message) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []*message.Message{message.FromError(err)}
	}
	for _, inner := range joined.Unwrap() {
		messages = append(messages, flattenErrors(inner)...)
	}
	return messages
}
