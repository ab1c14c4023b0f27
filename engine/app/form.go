package app

import (
	"github.com/keyfall-dev/keyfall/engine/internal/view/form"
)

func formMethods() []Method {
	return []Method{
		newMethod("form.getCatalog", (*Session).getCatalog),
		newMethod("form.applyEdit", (*Session).applyEdit),
		newMethod("form.compareAll", (*Session).compareAll),
		newMethod("form.protectVariant", (*Session).protectVariant),
		newMethod("form.describeEvent", (*Session).describeEvent),
		newMethod("form.parseEvent", (*Session).parseEvent),
	}
}

type catalogRequest struct {
	Server string `json:"server,omitzero"`
}

func (*Session) getCatalog(request catalogRequest) (form.Catalog, error) {
	return form.NewCatalog(request.Server)
}

type applyEditRequest struct {
	Draft form.Draft `json:"draft"`
	Edit  form.Edit  `json:"edit"`
}

func (*Session) applyEdit(request applyEditRequest) (form.Draft, error) {
	return form.ApplyEdit(request.Draft, request.Edit)
}
