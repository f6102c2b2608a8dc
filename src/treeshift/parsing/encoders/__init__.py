"""Each module has `Settings` and an `Encoder(input_size, settings)`: see `network.Encoder`."""
