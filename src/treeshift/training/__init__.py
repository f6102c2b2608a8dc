"""Training with Lightning: the modules, their data, and the devices that they run on."""
