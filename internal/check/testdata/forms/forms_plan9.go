package forms

func (f *Forms) reset() { f.elsewhere = 0 }
