defaults: [offline, _self_]
mode: none
