package app

import (
	"github.com/keyfall-dev/keyfall/engine/internal/view/lesson"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func lessonMethods() []Method {
	return []Method{
		newMethod("lesson.evaluate", (*Session).evaluateLesson),
		newMethod("lesson.setControl", (*Session).setLessonControl),
		newMethod("lesson.runMyth", (*Session).runMyth),
	}
}

type evaluateLessonRequest struct {
	Lesson lesson.Spec `json:"lesson"`
	// Scenario is the scenario on the charts.
	Scenario scenario.Scenario `json:"scenario"`
	// Cache is from the lesson's previous evaluation. The page holds it, because it cancels a call by terminating the worker.
	Cache lesson.Cache `json:"cache,omitzero"`
}

func (*Session) evaluateLesson(request evaluateLessonRequest) (lesson.Evaluation, error) {
	return request.Lesson.Evaluate(request.Scenario, request.Cache)
}

type setLessonControlRequest struct {
	Scenario scenario.Scenario `json:"scenario"`
	Name     string            `json:"name"`
	Text     string            `json:"text"`
}

func (*Session) setLessonControl(request setLessonControlRequest) (scenario.Scenario, error) {
	return lesson.SetControl(request.Scenario, request.Name, request.Text)
}

func (*Session) runMyth(myth lesson.MythSpec) (lesson.Evidence, error) { return myth.Run() }
