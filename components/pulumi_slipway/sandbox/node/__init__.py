"""The simulated node: it reports what a kubelet would, and runs a few known images as local processes."""
