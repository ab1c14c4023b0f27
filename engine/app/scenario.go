package app

import (
	"cmp"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/internal/view/chart"
	"github.com/keyfall-dev/keyfall/engine/internal/view/form"
	"github.com/keyfall-dev/keyfall/engine/internal/view/lesson"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func scenarioMethods() []Method {
	return []Method{
		newBinaryMethod("scenario.load", (*Session).loadScenario),
		newMethod("scenario.share", (*Session).shareScenario),
	}
}

// pageView is a scenario's view with its times in milliseconds, for the page's arithmetic.
type pageView struct {
	scenario.View
	Time milliseconds `json:"moment,omitzero"`
	From milliseconds `json:"from,omitzero"`
	To   milliseconds `json:"to,omitzero"`
}

// viewedScenario is a scenario as the page stores it, with the view separate.
type viewedScenario struct {
	Scenario scenario.Scenario `json:"scenario"`
	View     pageView          `json:"view,omitzero"`
}

func (v viewedScenario) toDocument() scenario.Scenario {
	view := v.View.View
	view.Time = scenario.Duration(v.View.Time.toDuration())
	view.From, view.To = scenario.Duration(v.View.From.toDuration()), scenario.Duration(v.View.To.toDuration())
	v.Scenario.View = &view
	return v.Scenario
}

// loadScenarioRequest names one source. With none, the default preset is loaded.
type loadScenarioRequest struct {
	Scenario *scenario.Scenario `json:"scenario,omitzero"`
	// InBody means that the body is a file. It is sent as bytes so that Parse can check its encoding.
	InBody bool    `json:"inBody,omitzero"`
	Text   *string `json:"text,omitzero"`
	Link   string  `json:"link,omitzero"`
	Preset string  `json:"preset,omitzero"`
	// File is the file name for error messages.
	File string `json:"file,omitzero"`
	// Previous is the scenario that the source was edited from, if any.
	Previous scenario.Scenario `json:"previous,omitzero"`
}

// loadedScenario is a valid scenario, with the values that the page needs to play it.
type loadedScenario struct {
	Scenario scenario.Scenario `json:"scenario"`
	View     pageView          `json:"view"`
	Duration milliseconds      `json:"duration"`
	// RunNames has the name of the base run, and then of each variant.
	RunNames []string `json:"runNames"`
	// EventTimes has the time of the first occurrence of each event.
	EventTimes []milliseconds `json:"eventTimes"`
	// VariantEventTimes has the same for the events of each variant.
	VariantEventTimes [][]milliseconds    `json:"variantEventTimes,omitempty"`
	Labels            form.ScenarioLabels `json:"labels"`
	Form              form.State          `json:"form"`
	// WorkloadScopes has the chart scope of each workload.
	WorkloadScopes []metrics.Scope `json:"workloadScopes"`
}

func (*Session) loadScenario(request loadScenarioRequest, body []byte) (loadedScenario, []byte, error) {
	s, err := request.readScenario(body)
	if err == nil {
		err = checkView(s)
	}
	if err != nil {
		return loadedScenario{}, nil, message.FromError(err).InFile(request.File)
	}
	if request.Previous.Version != 0 {
		s = form.ResetStaleNames(request.Previous, s)
	}
	s = lesson.UpdateTitle(s)
	return newLoadedScenario(form.RemoveInheritedDescription(s, request.Previous)), nil, nil
}

func (r loadScenarioRequest) readScenario(body []byte) (scenario.Scenario, error) {
	switch {
	case r.Scenario != nil:
		return *r.Scenario, nil
	case r.InBody:
		return scenario.Parse(body)
	case r.Text != nil:
		return scenario.Parse([]byte(*r.Text))
	case r.Link != "":
		return scenario.Decode(r.Link)
	default:
		s, err := scenario.Preset(cmp.Or(r.Preset, scenario.DefaultPreset))
		if err != nil {
			return s, message.FromError(err).Under("preset")
		}
		return s, nil
	}
}

func newLoadedScenario(s scenario.Scenario) loadedScenario {
	s = form.RemovePresetDescription(s)
	runs := s.Runs()
	duration := runs[0].Duration
	loaded := loadedScenario{Duration: toMilliseconds(duration), Labels: form.LabelScenario(s), Form: form.NewState(s)}
	if v := s.View; v != nil {
		loaded.View = pageView{View: *v, Time: toMilliseconds(v.Time)}
		if to := min(cmp.Or(v.To, duration), duration); v.From < to && to-v.From < duration {
			loaded.View.From, loaded.View.To = toMilliseconds(v.From), toMilliseconds(to)
		}
	}
	s.View, s.Server = nil, cmp.Or(s.Server, version.Default)
	loaded.Scenario = s
	for _, run := range runs {
		loaded.RunNames = append(loaded.RunNames, run.Name)
	}
	for _, name := range s.WorkloadNames() {
		loaded.WorkloadScopes = append(loaded.WorkloadScopes, metrics.WorkloadScope(name))
	}
	loaded.EventTimes = listEventTimes(s.Events)
	for _, variant := range s.Variants {
		loaded.VariantEventTimes = append(loaded.VariantEventTimes, listEventTimes(variant.Events))
	}
	return loaded
}

func listEventTimes(events []scenario.Event) (times []milliseconds) {
	for _, event := range events {
		times = append(times, toMilliseconds(event.At))
	}
	return times
}

type shareScenarioResponse struct {
	// Fragment is the part of a link after "#".
	Fragment string `json:"fragment"`
	// Text is the content of a scenario file.
	Text string `json:"text"`
}

func (*Session) shareScenario(request viewedScenario) (shareScenarioResponse, error) {
	s := request.toDocument()
	fragment, err := scenario.Encode(s)
	if err != nil {
		return shareScenarioResponse{}, err
	}
	text, err := s.Format()
	return shareScenarioResponse{fragment, string(text)}, err
}

// SelectCharts sets the charts of s to chartIDs, if there are any, and validates the result.
// parameterName is the location in an error about chartIDs.
func SelectCharts(s *scenario.Scenario, chartIDs []string, parameterName string) error {
	s.View = cmp.Or(s.View, &scenario.View{})
	if err := chart.ValidateIDs(chartIDs); err != nil {
		return message.FromError(err).Under(parameterName)
	}
	if len(chartIDs) > 0 {
		s.View.Charts = chartIDs
	}
	return checkView(*s)
}

// checkView validates the charts and the variant that the view of s refers to.
func checkView(s scenario.Scenario) error {
	if s.View == nil {
		return nil
	}
	if index := s.View.Variant; index != nil && *index > len(s.Variants) {
		return message.New("scenario.range", "{0} is not between {1} and {2}", *index, 0, len(s.Variants)).Under("view.variant")
	}
	if err := chart.ValidateIDs(s.View.Charts); err != nil {
		return message.FromError(err).Under("view.charts")
	}
	return nil
}
