population: 10 # N_p
generations: 10 # N_g
mutation_rate: 0.5 # α
top_k: 1
