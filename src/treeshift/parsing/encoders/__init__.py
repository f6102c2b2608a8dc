"""Each module has `Settings` and an `Encoder(input_size, config)`: see `network.Encoder`."""
