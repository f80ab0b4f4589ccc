from markov_exact.cli import main

main()
