defaults: [paper, _self_]
population: 5
generations: 5
mutation_rate: 1.0
