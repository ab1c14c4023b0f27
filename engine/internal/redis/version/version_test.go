package version

import (
	"slices"
	"testing"
)

func TestEveryFeatureDiffersBetweenTwoServers(t *testing.T) {
	versions := All()
	for feature := range featureCount {
		count := 0
		for _, v := range versions {
			if v.Has(feature) {
				count++
			}
		}
		if count == 0 || (count == len(versions)) != (feature == Always) {
			t.Errorf("feature %d is set on %d of %d servers", feature, count, len(versions))
		}
	}
}

func TestRowsListOnlyDifferencesFromTheirBase(t *testing.T) {
	versions := All()
	for _, r := range rows[1:] {
		base := findByName(versions, r.base)
		if base == nil {
			t.Fatalf("%s: unknown base %q", r.Name, r.base)
		}
		if i := slices.IndexFunc(r.added, base.Has); i >= 0 {
			t.Errorf("%s: added[%d] is already set on %s", r.Name, i, r.base)
		}
		for i, feature := range r.removed {
			if !base.Has(feature) {
				t.Errorf("%s: removed[%d] is not set on %s", r.Name, i, r.base)
			}
		}
	}
}

func TestEveryServerIsNearestToItsOwnReleases(t *testing.T) {
	for _, v := range All() {
		if actual, exact := Nearest(v.Product, v.Patch); actual.Name != v.Name || !exact {
			t.Errorf("Nearest(%s, %s) = %s, %t; expected %s, true", v.Product, v.Patch, actual.Name, exact, v.Name)
		}
		if actual, _ := Nearest(v.Product, v.MinRelease); actual.Name != v.Name {
			t.Errorf("Nearest(%s, %s) = %s, expected %s", v.Product, v.MinRelease, actual.Name, v.Name)
		}
	}
}
