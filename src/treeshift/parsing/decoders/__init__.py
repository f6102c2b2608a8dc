"""Each module has `Settings` and a `Decoder(input_size, config)`: see `network.Decoder`."""
