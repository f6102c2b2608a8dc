"""Each module has `Settings` and a `Decoder(input_size, settings)`: see `network.Decoder`."""
