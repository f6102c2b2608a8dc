defaults: [h100_l2, _self_]
hidden: 100
layers: 1
