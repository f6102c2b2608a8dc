defaults: [gpu, _self_]
devices: auto
strategy: ddp
