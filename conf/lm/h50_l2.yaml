defaults: [h100_l2, _self_]
hidden: 50
layers: 2
