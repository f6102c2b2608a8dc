defaults: [paper, _self_]
population: 20
generations: 20
mutation_rate: 1.0
