package affine

// project consumes s, and yields systems whose union is its projection, and which have hidden columns only in
// strides. It returns false if it stopped early, because yield said so or the budget is spent.
func (s *system) project(yield func(*system) bool) bool {
	x, exact := s.nextColumn()
	for ; exact; x, exact = s.nextColumn() {
		s.eliminate(x, realShadow)
	}
	switch {
	case s.contradicted:
		return true
	case s.spent():
		return false
	case x == 0:
		return yield(s)
	}

	dark := s.clone()
	if exact := dark.eliminate(x, darkShadow); exact {
		return dark.project(yield)
	}
	if s.hasNoShadow() {
		return true
	}
	cuts := s.splinters(x)
	if band := s.narrowBand(x, planesIn(cuts)); band.planes <= planesIn(cuts) {
		cuts = []cut{band}
	} else if !dark.project(yield) {
		return false
	}
	for _, c := range cuts {
		for distance := range c.planes {
			plane := s.clone()
			plane.add(s.affine(1, c.bound, -distance), true)
			if s.spent() || !plane.project(yield) {
				return false
			}
		}
	}
	return true
}

// provedEmpty consumes s, and reports whether it certainly has no point.
func (s *system) provedEmpty() bool {
	s.hideAll()
	return s.project(func(*system) bool { return false })
}

// hasNoShadow is a test for emptiness that never splits, and so may miss it.
func (s *system) hasNoShadow() bool {
	shadow := s.clone()
	shadow.hideAll()
	shadow.castShadow()
	return shadow.contradicted
}
