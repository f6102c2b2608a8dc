# Keys of Lightning's Trainer. Add others with +trainer.KEY=VALUE.
accelerator: auto
devices: 1
num_nodes: 1
strategy: auto
precision: auto # bf16-mixed where the processor has bf16, else 32-true
max_epochs: 8
enable_progress_bar: true
