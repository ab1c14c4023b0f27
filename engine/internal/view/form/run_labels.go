package form

import (
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/analysis/findings"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// addGeneratedRunNames labels the runs of s that a comparison or a finding has named.
func (l ScenarioLabels) addGeneratedRunNames(s scenario.Scenario) {
	s = s.WithDefaults()
	names := []string{s.Name}
	for _, variant := range s.Variants {
		names = append(names, variant.Name)
	}
	for _, name := range names {
		if label := l.LabelRunName(name); label != nil {
			l.RunNames[name] = label
		}
	}
}

// LabelRunName returns the label of a run name that Keyfall generates, or nil for any other name. Such a name is
// one of l.RunNames, a strategy, the name of a finding's fix, or a variant's name followed by " + " and a fix.
func (l ScenarioLabels) LabelRunName(name string) *message.Message {
	fixLabels := findings.ListFixLabels()
	if i := slices.IndexFunc(fixLabels, func(label *message.Message) bool { return label.Text == name }); i >= 0 {
		return fixLabels[i]
	}
	if slices.Contains(strategies, name) {
		return server.Strategy(name).Label()
	}
	if strategy, ok := strings.CutPrefix(name, "strategy "); ok && slices.Contains(strategies, strategy) {
		return message.New("runName.withStrategy", "strategy {0}", server.Strategy(strategy).Label())
	}
	if variant, fix, ok := strings.CutLast(name, " + "); ok && l.RunNames[name] == nil {
		return message.New("runName.combined", "{0} + {1}", l.toNameArgument(variant), l.toNameArgument(fix))
	}
	return l.RunNames[name]
}

// toNameArgument returns the label of name or, if it has none, name itself.
func (l ScenarioLabels) toNameArgument(name string) any {
	if label := l.LabelRunName(name); label != nil {
		return label
	}
	return name
}

// labelChoices returns nil unless field is the strategy. The other choices are Redis's own names or scenario keywords.
func labelChoices(field scenario.Field) map[string]*message.Message {
	if field.Name != "strategy" {
		return nil
	}
	labels := map[string]*message.Message{}
	for _, name := range field.Choices {
		labels[name] = server.Strategy(name).Label()
	}
	return labels
}
