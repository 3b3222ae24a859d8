package traps

func store(p *int64, v int64)
func pause()
