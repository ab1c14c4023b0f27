package form

import (
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func TestGeneratedRunNamesAreTranslated(t *testing.T) {
	catalog := message.Catalog{
		"strategy.timers": "定时器", "fix.noIndex": "不建索引", "runName.withStrategy": "{0}策略", "runName.combined": "{0} + {1}",
	}
	for name, expected := range map[string]string{
		"timers": "定时器", "strategy timers": "定时器策略", "no index": "不建索引", "mine + timers + no index": "mine + 定时器 + 不建索引", "my timers": "my timers",
	} {
		actual := name
		if label := LabelScenario(scenario.Scenario{Variants: []scenario.Variant{{Name: name}}}).RunNames[name]; label != nil {
			if actual = catalog.Format(label); label.Text != name {
				t.Errorf("the English label of %q is %q", name, label.Text)
			}
		}
		if actual != expected {
			t.Errorf("%q: actual %q, expected %q", name, actual, expected)
		}
	}
}
