"""The parts of `fusesim.sweep`: it builds here, simulates anywhere, and caches both."""
