package form

import (
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Catalog lists the choices that the page's menus and forms offer for one server version.
// Each translatable text has an ID derived from the name of what it describes.
type Catalog struct {
	// Server is the version that Settings belongs to.
	Server   string         `json:"server"`
	Servers  []ServerEntry  `json:"servers"`
	Presets  []PresetEntry  `json:"presets"`
	Settings []SettingEntry `json:"settings"`
	Fields   []FieldEntry   `json:"fields"`
}

// ServerEntry describes a server version.
type ServerEntry struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	// SourceOnly marks a version that was checked against its source code but not measured.
	SourceOnly bool `json:"sourceOnly,omitzero"`
}

// PresetEntry describes a preset. Its IDs are preset.NAME.title and presetGroup.GROUP.
type PresetEntry struct {
	Name  string           `json:"name"`
	Title *message.Message `json:"title"`
	Group *message.Message `json:"group"`
}

// SettingEntry describes a config.Setting. Its ID is setting.NAME.help.
type SettingEntry struct {
	Name      string           `json:"name"`
	Alias     string           `json:"alias,omitzero"`
	Group     string           `json:"group"`
	Kind      string           `json:"kind"`
	Default   string           `json:"default"`
	Choices   []string         `json:"choices,omitempty"`
	StartOnly bool             `json:"startOnly,omitzero"`
	Help      *message.Message `json:"help"`
}

// FieldEntry describes a scenario.Field. Its IDs are field.PATH.label and field.PATH.help,
// where PATH is a dotted path such as workloads.burst.factor.
type FieldEntry struct {
	Name    string           `json:"name"`
	Label   *message.Message `json:"label"`
	Help    *message.Message `json:"help"`
	Kind    string           `json:"kind"`
	Max     float64          `json:"max"`
	Choices []string         `json:"choices,omitempty"`
	// ChoiceLabels has the translatable labels of the choices, by value. A choice without one is shown verbatim.
	ChoiceLabels map[string]*message.Message `json:"choiceLabels,omitempty"`
	Patterns     []string                    `json:"patterns,omitempty"`
	Fields       []FieldEntry                `json:"fields,omitempty"`
}

// NewCatalog returns the catalog for serverName, or for the default version if serverName is empty.
func NewCatalog(serverName string) (Catalog, error) {
	server, err := version.Lookup(serverName)
	if err != nil {
		return Catalog{}, err
	}
	catalog := Catalog{Server: server.Name, Settings: describeSettings(server), Fields: describeFields(scenario.Fields(), "")}
	for _, v := range version.All() {
		catalog.Servers = append(catalog.Servers, ServerEntry{Name: v.Name, Label: v.Label, SourceOnly: v.SourceOnly})
	}
	for _, preset := range listPresets() {
		catalog.Presets = append(catalog.Presets, PresetEntry{
			Name:  preset.Name,
			Title: newPresetLabel(preset.Name, "title", preset.Title),
			Group: message.NewLabel("presetGroup."+preset.Group, preset.Group),
		})
	}
	return catalog, nil
}

func describeSettings(server *version.Version) (entries []SettingEntry) {
	defaultServer, _ := version.Lookup(version.Default)
	for _, setting := range config.Settings(server) {
		// The ID uses the current name, also on a version that has an older one (ziplist for listpack).
		currentName := setting.Name
		if current, ok := config.Find(defaultServer, setting.Name); ok {
			currentName = current.Name
		}
		entries = append(entries, SettingEntry{
			Name: setting.Name, Alias: setting.Alias, Group: setting.Group, Kind: string(setting.Kind),
			Default: setting.Default, Choices: setting.Choices, StartOnly: setting.StartOnly,
			Help: message.NewLabel("setting."+currentName+".help", setting.Help),
		})
	}
	return entries
}

func describeFields(fields []scenario.Field, pathPrefix string) (entries []FieldEntry) {
	for _, field := range fields {
		path := pathPrefix + field.Name
		if isTopLevelField(field) {
			path = field.Name
		}
		entries = append(entries, FieldEntry{
			Name: field.Name, Kind: string(field.Kind), Max: field.Max, Choices: field.Choices, Patterns: field.Patterns,
			Label:  message.NewLabel("field."+path+".label", field.Label),
			Help:   message.NewLabel("field."+path+".help", field.Help),
			Fields: describeFields(field.Fields, path+"."), ChoiceLabels: labelChoices(field),
		})
	}
	return entries
}

// isTopLevelField is also true for a top-level field that variants reuse, so that it is translated once.
func isTopLevelField(field scenario.Field) bool {
	return slices.ContainsFunc(scenario.Fields(), func(topLevel scenario.Field) bool {
		return topLevel.Name == field.Name && topLevel.Label == field.Label && topLevel.Help == field.Help
	})
}
