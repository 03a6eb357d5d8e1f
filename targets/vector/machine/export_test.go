package machine

// Signature returns the parameters and the results of the Go function that calls k.
func (k *Kernel) Signature() (params, results string) {
	w := newWrapper(k)
	return w.Params.Declarations(), w.Results.Declarations()
}
