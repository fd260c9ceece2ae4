"""What every layer needs to do its work: compiled kernels, jobs, errors and safe writes."""
